"""The guard, which decides whether what was made from some facts may go out under the facts as they are now.

`objections` is pure. It is asked before a run starts, before delivery, in every pass, just before publishing, by
`status` and by Dagster's checks.
"""

import functools
from collections.abc import Iterator
from dataclasses import dataclass

from rs_factory.catalogue.facts import OWN, BrandFacts, Cells, Facts
from rs_factory.catalogue.objections import Objection, ObjectionKind
from rs_factory.catalogue.prices import PRICE_COLUMNS, read_price
from rs_factory.catalogue.stock import can_be_bought
from rs_factory.catalogue.testimonials import read_testimonial
from rs_factory.catalogue.typed_brand import newly_banned
from rs_factory.catalogue.typed_words import Words, objections_to_words
from rs_factory.errors import RowError, Text
from rs_factory.sheet.cells import means_none, picture_format, video_format
from rs_factory.sheet.columns import LISTING_NAMES
from rs_factory.text.forbidden import repeated_notes

# A change to one of these makes a post untrue. A change to any other only makes it look different.
_STATED = {"product", "description", *PRICE_COLUMNS, "product_url", "hook", "testimonial"}
_STATED |= {"topic", "facts", "made_from"}
# All that a collection or an article takes from a product's row.
_OF_AN_ITEM = {"product", "description", *PRICE_COLUMNS, "photos", "clips", "footage_prompt"}


@dataclass(frozen=True)
class Outgoing:
    """The words that are about to be published, and what they were written from."""

    words: str
    # The notes as they were then: a line that has since been deleted is no less private.
    knowledge: str
    # All that may be published, then or now.
    public: str
    # The texts that the row had when it was made, and those that the factory wrote.
    typed: str
    written: str


def objections(
    used: Facts | None, current: Facts, words: Words | None = None, outgoing: Outgoing | None = None
) -> list[Objection]:
    """Say what stands against publishing. `used` is None for a row that has not been made."""
    found = _reasons_to_hold(current)
    if used is not None:
        if used.cells != current.cells or used.sources != current.sources:
            found += _changed_cells(used, current)
        if current.sources or "offer_ends" in current.cells:
            found += _ended_offers(used, current)
        if used.brand and current.brand and used.brand is not current.brand:
            found += _changed_brand(used.brand, current.brand)
            said = (*words.written.values(), *words.typed.values(), used.brand.tagline) if words else ()
            if newly_banned("\n".join(said), used.brand, current.brand):
                found.append(_changed_in_brand("banned_claims")._replace(needs_texts=True))
        if used.files != current.files:
            changed = (name for name, version in used.files.items() if current.files[name] != version)
            found += [_changed(name.en, name.th)._replace(is_file=True) for name in changed]
    if words:
        found += objections_to_words(used, current, words)
    if outgoing:
        found += _private_notes(outgoing)
    return found


def _reasons_to_hold(current: Facts) -> list[Objection]:
    found = []
    if current.brand and current.brand.sample_parts:
        text = _still_the_sample(current.brand.sample_parts)
        found.append(Objection(ObjectionKind.HELD, "sample", text, is_sample=True))
    if current.is_product_row and not can_be_bought(current.product_cells().get(OWN, current.cells)):
        found.append(Objection(ObjectionKind.HELD, "stock", _SOLD_OUT, is_stated=True))
    return found


def _private_notes(outgoing: Outgoing) -> list[Objection]:
    """Name a private line that the words repeat, unless a person typed it there.

    A new draft is checked as it is written. This is for stored words, which may be older than that rule.
    """
    # Approval turns the factory's words into typed ones.
    theirs = repeated_notes(outgoing.typed, outgoing.knowledge, f"{outgoing.public}\n{outgoing.written}")
    repeated = repeated_notes(outgoing.words, outgoing.knowledge, outgoing.public)
    ours = [line for line in repeated if line not in theirs]
    return [Objection(ObjectionKind.HELD, "knowledge", _REPEATS.format(ours[0][:60]))] if ours else []


def _changed_cells(used: Facts, current: Facts) -> Iterator[Objection]:
    own = _differences(used.cells, current.cells)
    yield from (_changed(column, is_stated=column in _STATED)._replace(column=column) for column in own)
    if "made_from" in own:
        return
    for source in {**current.sources, **used.sources}:
        before, now = used.sources.get(source), current.sources.get(source)
        if before is None or now is None:
            yield _changed(source, is_stated=True)
            continue
        if current.is_list and not (can_be_bought(before) or can_be_bought(now)):
            continue  # it was left out, and still is
        for column in _differences(before, now):
            if _takes_from_its_source(current, column):
                yield _changed(f"{column} of {source}", f"{column} ของ {source}", column in _STATED, column)
        if current.is_list and can_be_bought(before) != can_be_bought(now):
            yield _changed(f"stock of {source}", f"สต็อกของ {source}", can_be_bought(before), "stock")


def _takes_from_its_source(facts: Facts, column: str) -> bool:
    if not facts.is_list:
        return column not in facts.cells
    if column == "product_url":
        # A video does not link to each product.
        return not facts.is_product_row or bool(picture_format(facts.cells))
    inherited = ("brand", "platform") if facts.is_product_row else ("brand",)
    return column in _OF_AN_ITEM or (column in inherited and column not in facts.cells)


def _differences(before: Cells, now: Cells) -> list[str]:
    """Name the columns that differ. A count of stock, a category and a first link make nothing untrue."""
    ignored = LISTING_NAMES - {"product_url"} if before.get("product_url") else LISTING_NAMES
    edited = (name for name in {**now, **before} if now.get(name) != before.get(name))
    columns = [
        name for name in edited if name not in ignored and _meaning(name, before) != _meaning(name, now)
    ]
    if {"price", "old_price"}.intersection(columns) and _is_the_same_price(before, now):
        return [name for name in columns if name not in ("price", "old_price")]
    return columns


def _meaning(column: str, cells: Cells) -> object:
    """Return what a cell asks for. A column of the shop's own may hold words that ask for nothing."""
    if column == "format":
        return picture_format(cells) or video_format(cells)
    cell = cells.get(column, "")
    return read_testimonial(cell)[0] if column == "testimonial" and not (cell and means_none(cell)) else cell


def _is_the_same_price(*rows: Cells) -> bool:
    """Tell whether prices differ only in spelling, as when a spreadsheet saves "1,250" as "1250"."""
    try:
        before, now = (read_price(row.get("price", ""), row.get("old_price", "")) for row in rows)
    except RowError:
        return False
    return bool(now.options) and before.replace(typed=now.typed) == now


def _ended_offers(used: Facts, current: Facts) -> list[Objection]:
    try:
        ended = current.ended_offers()
    except RowError as error:
        return [Objection(ObjectionKind.HELD, "offer_ends", error.text)]
    try:
        known = used.ended_offers() if ended else []
    except RowError:
        known = []
    return [
        _changed(f"the end of {key}'s offer", f"โปรของ {key} หมดแล้ว", True, "offer_ends")
        if key
        else _changed("the end of the offer", "โปรหมดแล้ว", is_stated=True)
        for key in ended
        if key not in known
    ]


@functools.lru_cache(maxsize=64)
def _changed_brand(used: BrandFacts, current: BrandFacts) -> tuple[Objection, ...]:
    """Object to what the brand changed or withdrew. A new fact or contact makes nothing untrue."""
    if used.key != current.key:
        return (_changed("the brand", "แบรนด์", is_stated=True),)
    wording = ("name", "tagline", "call_to_action")
    said = {name: (getattr(used, name), getattr(current, name)) for name in wording}
    said |= {name: (before, getattr(current.contacts, name)) for name, before in used.contacts}
    names = [name for name, (before, now) in said.items() if before and before != now]
    names += ["facts"] if set(used.facts) - set(current.facts) else []
    if current.public is not None and set(used.public or ()) - set(current.public):
        names.append("public.md")
    return tuple(map(_changed_in_brand, names))


def _changed_in_brand(key: str) -> Objection:
    return _changed(f"the brand's {key}", f"{key} ของแบรนด์", is_stated=True)


def _changed(subject: str, in_thai: str = "", is_stated: bool = False, source_column: str = "") -> Objection:
    text = Text(subject, in_thai or subject)
    return Objection(ObjectionKind.CHANGED, subject, text, is_stated, source_column=source_column)


_SOLD_OUT = Text(
    "The product is sold out or withdrawn, so nothing that offers it is posted. Change stock when it is back.",
    "สินค้าหมดหรือเลิกขายแล้ว จึงไม่โพสต์สินค้านี้ เมื่อมีสินค้าอีกครั้งกรุณาแก้ช่องสต็อก",
)

_REPEATS = Text(
    "It repeats the brand's private knowledge.md (\"{}\"). Take that out of the row's text, or copy the "
    "line into public.md if it may be published, then set the status to pending.",
    'มีข้อความจากไฟล์ knowledge.md ซึ่งเป็นข้อมูลภายใน ("{}") กรุณาลบข้อความนี้ออกจากแถว '
    "หรือคัดลอกบรรทัดนั้นไปไว้ใน public.md หากเผยแพร่ได้ แล้วตั้งสถานะเป็น รอทำ",
)


def _still_the_sample(parts: tuple[Text, ...]) -> Text:
    return Text(
        f"It would go out with the sample's made-up {', '.join(part.en for part in parts)}. "
        "Set up your own shop with `rs-factory brand`, and name that brand in the row.",
        f"โพสต์นี้ยังใช้{' '.join(part.th for part in parts)}ของร้านตัวอย่าง "
        "กรุณาตั้งค่าร้านของคุณด้วยคำสั่ง `rs-factory brand` แล้วระบุแบรนด์นั้นในแถว",
    )
