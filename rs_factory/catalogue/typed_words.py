"""The guard's rules for words that people typed. The factory never changes those, so they outlast the facts."""

import zlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice

from rs_factory.catalogue.facts import OWN, RECORDING, BrandFacts, Facts
from rs_factory.catalogue.mends import mends, still_quoted, still_said
from rs_factory.catalogue.objections import Objection, ObjectionKind
from rs_factory.catalogue.products import Product
from rs_factory.catalogue.testimonials import testimonial_to_show
from rs_factory.catalogue.typed_amounts import Amounts
from rs_factory.catalogue.typed_brand import (
    has_lost_a_contact,
    newly_banned,
    old_brand_facts,
    replaced_contacts,
    unknown_phones,
)
from rs_factory.catalogue.typed_offers import changed_offers, unavailable_offers
from rs_factory.errors import RowError, Text
from rs_factory.text import plain_text

# Fact cells that go out word for word.
_TITLES = ("product", "topic", "hook")
_OLD_RECORDING = Text(
    "is a recording from before a price, a product or a contact changed, and may still give the old one",
    "เป็นเสียงที่อัดไว้ก่อนที่ราคา สินค้า หรือช่องทางติดต่อจะเปลี่ยน จึงอาจยังพูดข้อมูลเดิม",
)

_NOW_BANNED = Text('says "{}", which the brand now bans', 'มีคำว่า "{}" ซึ่งแบรนด์ห้ามใช้แล้ว')


@dataclass(frozen=True)
class Words:
    """A row's texts by column, and the row's earlier prices and brand versions."""

    typed: Mapping[str, str]
    # What the factory last wrote, even where a person has since changed it.
    written: Mapping[str, str] = field(default_factory=dict)
    # Each product's earlier price cells, and the brand's earlier versions.
    former_prices: Mapping[str, Sequence[str]] = field(default_factory=dict)
    former_brands: Sequence[BrandFacts] = ()
    # The subjects of the doubts that a person has approved.
    accepted: Sequence[str] = ()


def objections_to_words(used: Facts | None, current: Facts, words: Words) -> list[Objection]:
    try:
        products = current.products()
    except RowError:
        return []  # the run names the cell that cannot be read
    # A variant shows its source's hook.
    cells = current.cells if current.is_list else next(iter(current.product_cells().values()))
    texts = {column: cells[column] for column in _TITLES if column in cells} | dict(words.typed)
    if quote := _quote(current):
        texts["testimonial"] = quote
    if "body" in words.typed and "title" in words.written:
        texts.setdefault("title", words.written["title"])  # beside a person's body, it is not written afresh
    earlier = _products_as_made(used)
    former = {key: list(prices) for key, prices in words.former_prices.items()}
    for key, before in used.product_cells().items() if used else ():
        former.setdefault(key, []).append(before.get("price", ""))
    amounts = Amounts(current, products, former)
    found = []
    for column, typed in texts.items():
        text = typed if column == "body" else plain_text(typed)
        untrue = [
            *unavailable_offers(text, current, products, may_be_a_kind=column in (*_TITLES, "title")),
            *amounts.old_prices(text, is_name=column == "product"),
            *old_brand_facts(text, current.brand, words.former_brands),
        ]
        found += [_untrue(column, what) for what in untrue[:1]]
        # One of each kind, so that an approved doubt hides no later one.
        doubts = (
            amounts.doubts(text, is_name=column == "product"),
            map(_NOW_BANNED.format, newly_banned(text, used.brand if used else None, current.brand)),
            unknown_phones(text, current),
            changed_offers(text, products, earlier, current.moment),
        )
        found += [_doubtful(column, why, current) for kind in doubts if not untrue for why in islice(kind, 1)]
    # An article repeats its facts cell, unless a person has typed its body. The run checks the cell's prices.
    if (facts := cells.get("facts")) and "body" not in words.typed:
        untrue = [
            *unavailable_offers(facts, current, products, may_be_a_kind=True),
            *old_brand_facts(facts, current.brand, words.former_brands),
        ]
        found += [_untrue("facts", what) for what in untrue[:1]]
    found += [_doubtful(column, why, current) for column, why in _dropped_words(used, current, words)]
    outgoing = "\n".join({**words.written, **words.typed}.values())
    replaced = replaced_contacts(outgoing, current.brand, words.former_brands)
    found += [_doubtful("brand", why, current) for why in islice(replaced, 1)]
    if used and _keeps_an_old_recording(used, current, words):
        now = {key: product.at(current.moment) for key, product in products.items()}
        if _has_lost_a_price(earlier, now) or has_lost_a_contact(used.brand, current.brand):
            found.append(_doubtful("voice", _OLD_RECORDING, current))
    return [each for each in found if each.subject not in words.accepted]


def _quote(facts: Facts) -> str:
    cells = facts.cells if facts.is_list else facts.product_cells()[OWN]
    found, _ = testimonial_to_show(cells)
    return found.words if found else ""


def _products_as_made(used: Facts | None) -> dict[str, Product]:
    try:
        return {key: each.at(used.moment) for key, each in used.products().items()} if used else {}
    except RowError:
        return {}


def _keeps_an_old_recording(used: Facts, current: Facts, words: Words) -> bool:
    """Tell whether a recording is used again with no typed captions that vouch for what it says."""
    if not current.recording or used.recording != current.recording or RECORDING in current.files:
        return False
    return "script" not in words.typed or words.typed["script"] != used.cells.get("script")


def _has_lost_a_price(earlier: Mapping[str, Product], now: Mapping[str, Product]) -> bool:
    """Tell whether a price that was true is no longer, or its product is gone."""
    return any(
        key not in now or not now[key].available or set(each.price.amounts()) - set(now[key].price.amounts())
        for key, each in earlier.items()
        if each.available
    )


def _dropped_words(used: Facts | None, current: Facts, words: Words) -> Iterator[tuple[str, Text]]:
    """Find a word that was mended in one cell, and that another text still has."""
    edited = (column for column in words.typed if column in ("script", "body"))
    changes = {column: (words.written.get(column, ""), words.typed[column]) for column in edited}
    if used:
        changes["description"] = (used.descriptions(), current.descriptions())
        changes["testimonial"] = (_quote(used), _quote(current))
    # The factory mends its own post text. A title is part of the article's file.
    others = {"title": words.written.get("title", "")} | dict(words.typed)
    for mended_in, (before, now) in changes.items():
        if not before or before == now:
            continue
        made, is_description = mends(before, now), mended_in in ("description", "testimonial")
        for column, text in others.items():
            # After a change of description, the factory writes its own title afresh.
            if column == mended_in or (is_description and column not in words.typed):
                continue
            # A description that was written anew has no sentence like the old one.
            quoted = still_quoted(text, before, now) if is_description else []
            if said := ", ".join((still_said(text, made) or quoted)[:3]):
                why = Text(
                    f'still says "{said}", which was taken out of {mended_in}',
                    f'ยังมีคำว่า "{said}" ซึ่งถูกแก้ออกจากช่อง {mended_in} แล้ว',
                )
                yield column, why


def _untrue(column: str, what: Text) -> Objection:
    text = Text(
        f"{column} still gives {what.en}. Correct or clear that cell.",
        f"ช่อง {column} ยังมี{what.th} กรุณาแก้หรือลบช่องนั้น",
    )
    return Objection(ObjectionKind.UNTRUE, column, text)


def _doubtful(column: str, why: Text, current: Facts) -> Objection:
    """Build a doubt whose subject hashes the reason and prices, so an approval lapses if they change."""
    prices = [cells.get("price", "") for cells in current.product_cells().values()]
    subject = f"{column}/{zlib.crc32(repr((why.en, prices, current.ended_offers())).encode())}"
    text = Text(
        f"{column} {why.en}. Correct it if it is wrong, then set the status to approved.",
        f"ช่อง {column} {why.th} หากไม่ถูกต้องกรุณาแก้ไข แล้วตั้งสถานะเป็น อนุมัติ",
    )
    return Objection(ObjectionKind.DOUBTFUL, subject, text)
