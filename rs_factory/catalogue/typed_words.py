"""The guard's rules for words that people typed. The factory never changes those, so they outlast the facts."""

import re
import zlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from itertools import islice

from rs_factory.catalogue.facts import OWN, RECORDING, BrandFacts, Facts
from rs_factory.catalogue.mends import mends, still_quoted, still_said
from rs_factory.catalogue.notices import discounts_in, sale_words
from rs_factory.catalogue.objections import Objection, ObjectionKind
from rs_factory.catalogue.products import Product
from rs_factory.catalogue.terms import dates_in
from rs_factory.catalogue.testimonials import testimonial_to_show
from rs_factory.catalogue.typed_amounts import Amounts
from rs_factory.catalogue.typed_brand import (
    has_lost_a_contact,
    newly_banned,
    old_brand_facts,
    replaced_contacts,
    unknown_phones,
)
from rs_factory.errors import RowError, Text
from rs_factory.text import plain_text
from rs_factory.text.months import MONTHS
from rs_factory.text.numerals import numbers

# Fact cells that go out word for word.
_TITLES = ("product", "topic", "hook")
_OLD_RECORDING = Text(
    "is a recording from before a price, a product or a contact changed, and may still give the old one",
    "เป็นเสียงที่อัดไว้ก่อนที่ราคา สินค้า หรือช่องทางติดต่อจะเปลี่ยน จึงอาจยังพูดข้อมูลเดิม",
)

_NOW_BANNED = Text('says "{}", which the brand now bans', 'มีคำว่า "{}" ซึ่งแบรนด์ห้ามใช้แล้ว')
Products = Mapping[str, Product]
# Where a title counts its items: "Three awards", "Cups: three picks", "Top 3", "ถ้วย 3 แบบ".
_COUNT = re.compile(
    r"(?i)(?:^|: |\btop )(\w+)(?= |$)(?! ?(?:inch|[cm]m\b|นิ้ว|ซม))|(\d+) ?(?:แบบ|อย่าง|รุ่น|อันดับ)"
)

_NO_LONGER = Text('says "{}", but that offer has ended or changed', 'บอกว่า "{}" แต่โปรนั้นหมดหรือเปลี่ยนไปแล้ว')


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
            *_unavailable_offers(text, current, products, may_be_a_kind=column in (*_TITLES, "title")),
            *amounts.old_prices(text, is_name=column == "product"),
            *old_brand_facts(text, current.brand, words.former_brands),
        ]
        found += [_untrue(column, what) for what in untrue[:1]]
        # One of each kind, so that an approved doubt hides no later one.
        doubts = (
            amounts.doubts(text, is_name=column == "product"),
            map(_NOW_BANNED.format, newly_banned(text, used.brand if used else None, current.brand)),
            unknown_phones(text, current),
            _changed_offers(text, products, earlier, current.moment),
        )
        found += [_doubtful(column, why, current) for kind in doubts if not untrue for why in islice(kind, 1)]
    # An article repeats its facts cell, unless a person has typed its body. The run checks the cell's prices.
    if (facts := cells.get("facts")) and "body" not in words.typed:
        untrue = [
            *_unavailable_offers(facts, current, products, may_be_a_kind=True),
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


def _unavailable_offers(
    text: str, current: Facts, products: Products, *, may_be_a_kind: bool
) -> Iterator[Text]:
    """Find an offer that has ended, and an item of a list that can no longer be bought."""
    yield from _ended_offers(text, products, current.moment)
    on_sale = sorted((each.name for each in products.values() if each.available), key=len, reverse=True)
    if may_be_a_kind and current.is_list and not all(each.available for each in products.values()):
        for count in _COUNT.finditer(text):
            if len(current.sources) in numbers(count[1] or count[2]):
                yield Text("a count with a product that is sold out", "จำนวนที่นับรวมสินค้าที่หมดแล้ว")
    for product in products.values() if current.is_list else ():
        if product.available or not (name := product.name):
            continue
        # "Gold Cup" is not named by "Large Gold Cup". In a title, it may be the kind of which that is one.
        longer = [re.escape(other) for other in on_sale if name.casefold() in other.casefold()]
        rest = re.sub("|".join(longer), " ", text, flags=re.IGNORECASE) if longer else text
        is_named = re.search(rf"(?i)(?<![a-z\d]){re.escape(name)}(?:e?s)?(?![a-z\d])", rest)
        if is_named and not (longer and may_be_a_kind):
            yield Text(f"{name}, which is sold out or withdrawn", f"{name} ซึ่งหมดหรือเลิกขายแล้ว")


def _ended_offers(text: str, products: Products, now: datetime) -> Iterator[Text]:
    """Find the last day of an offer that the row still has, and that has ended."""
    running = {each.at(now).last_day for each in products.values()}
    for product in products.values():
        if (day := product.last_day) and day not in running and _day_as_typed(text, day):
            name = product.name
            yield Text(
                f"the offer{name and ' on '}{name}, which has ended",
                f"โปร{name and f'ของ {name} '}ซึ่งหมดไปแล้ว",
            )


def _changed_offers(text: str, products: Products, as_made: Products, now: datetime) -> Iterator[Text]:
    """Find a discount, a last day or words of a sale that may belong to an offer which is no longer there."""
    current = [each.at(now) for each in products.values() if each.available]
    earlier = [*products.values(), *as_made.values()]
    lost = set().union(*map(_percents_off, earlier)).difference(*map(_percents_off, current))
    for off in discounts_in(text) if lost else ():
        if off.high in lost:
            yield _NO_LONGER.format(off.words)
    for day in sorted({each.last_day for each in earlier if each.last_day} - {e.last_day for e in current}):
        if typed := _day_as_typed(text, day):
            yield _NO_LONGER.format(typed)
    if any(map(_is_on_offer, earlier)) and not any(map(_is_on_offer, current)):
        yield from map(_NO_LONGER.format, filter(None, [sale_words(text)]))


def _is_on_offer(product: Product) -> bool:
    return product.price.on_sale() or product.offer_ends is not None


def _percents_off(product: Product) -> set[int]:
    """Return each discount as people round it: down, to the nearest, or to the nearest five."""
    exact = [100 - each.amount * 100 / each.was for each in product.price.options if each.was]
    return {percent for each in exact for percent in (int(each), round(each), 5 * round(each / 5))}


def _day_as_typed(text: str, day: date) -> str:
    """Return the words in which a text gives a day, such as "14 ม.ค." or "Jan 14th", or blank."""
    for named in dates_in(text):
        if named.high == day.day and named.unit == MONTHS[day.month - 1].en:
            return named.words
    years = "|".join(f"(?:{year // 100})?{year % 100:02}" for year in (day.year, day.year + 543))
    forms = (
        rf"0?{day.day}[/.-]0?{day.month}[/.-](?:{years})(?!\d)",
        # With no year and no such word, "1/2" is a half.
        rf"(?:until|till|ends|ถึง|หมดเขต)(?:วันที่)? ?0?{day.day}/0?{day.month}(?![\d/])",
        day.isoformat(),
    )
    found = re.search(rf"(?i)(?<!\d)(?:{'|'.join(forms)})", text)
    return found[0] if found else ""
