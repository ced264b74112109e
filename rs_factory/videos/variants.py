"""Rows that are made from other rows: a variant of one, or a collection of several."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from decimal import Decimal
from itertools import count
from pathlib import Path

from rs_factory.engine.ledger.claims import Sources
from rs_factory.engine.ledger.key_values import KeyValues
from rs_factory.engine.row_inputs import fetch_photos
from rs_factory.errors import Language, RowError, Text
from rs_factory.settings import Settings
from rs_factory.sheet import cells
from rs_factory.sheet.offers import highest_amount, offer_end, reduction
from rs_factory.sheet.table import Row
from rs_factory.text import detect, shown_price
from rs_factory.videos.cell_text import read_cell_text
from rs_factory.videos.columns import COLUMNS
from rs_factory.videos.values import Item

_UNTITLED = Text("Our picks", "สินค้าแนะนำ")
# An item has one short scene.
_PHOTOS_AN_ITEM = 2
_CEILING = re.compile(
    r"(?i)(?:under|below|less than|ต่ำกว่า|ไม่ถึง|(?P<or_equal>ไม่เกิน)) ?[฿$€£]?"
    r"(?P<amount>(?>\d[\d,]*(?:\.\d+)?))(?! ?(?:k|cm|ซม))"
)
# With one of these of its own, a variant says something else than its source's recording does.
# Not `script`: beside a recording that is its captions, and an approval fills it.
_SAID = ("product", "description", "price", "old_price", "offer_ends", "hook", "language", "brand")


def inherited_cells(own: Mapping[str, str], sources: Sources, settings: Settings) -> dict[str, str]:
    """What stands in for the row's blank cells."""
    rows = list(sources.rows.values())
    if len(rows) < 2:
        theirs = dict(rows[0]) if rows else {}
        if any(own.get(column) not in (None, theirs.get(column)) for column in _SAID):
            theirs.pop("voice", None)
        return theirs
    words = " ".join(row.get("product", "") for row in (own, *rows))
    language = cells.parse_language(own.get("language", "")) or detect(own.get("script") or words)
    ends = (offer_end(row.get("offer_ends", ""), settings.shop.timezone)[0] for row in rows)
    shared = {
        "product": _UNTITLED[language],
        "language": language,
        "brand": sources.inherited("brand"),
        "platform": sources.inherited("platform"),
        # After that day, one of its prices is wrong.
        "offer_ends": str(min(filter(None, ends), default="")),
    }
    return {column: text for column, text in shared.items() if text}


def read_items(
    sources: Sources, language: Language, settings: Settings, scratch: Path
) -> tuple[tuple[Item, ...], tuple[Text, ...]]:
    """With what was left out of them. Empty unless there are several sources."""
    rows = sources.rows if len(sources.rows) > 1 else {}
    read = [_item(row_id, Row(0, row), language, settings, scratch) for row_id, row in rows.items()]
    notes = (_in_the_row(item.id, note) for item, notes in read for note in notes)
    return tuple(item for item, _ in read), tuple(notes)


def price_notes(title: str, items: tuple[Item, ...]) -> tuple[Text, ...]:
    """A title such as "gifts under 500" is a claim, which a change of price can make false."""
    if not (found := _CEILING.search(title)):
        return ()
    ceiling = Decimal(found["amount"].replace(",", ""))
    return tuple(
        Text(
            f'The video says "{found[0]}", but {item.name} is {item.price}. Check it before you post.',
            f'วิดีโอบอกว่า "{found[0]}" แต่ {item.name} ราคา {item.price} กรุณาตรวจก่อนโพสต์',
        )
        for item in items
        if (most := highest_amount(item.price) or 0) > ceiling or (most == ceiling and not found["or_equal"])
    )


def without_ceilings(text: str) -> str:
    """The 500 of "gifts under 500" is no item's price."""
    return _CEILING.sub(" ", text)


def variant_number(key_values: KeyValues, source: str, row_id: str) -> int:
    """From 1, and the same on every run. It is what makes each variant of a row open in its own way."""
    return next(n for n in count(1) if key_values.remember(f"variant/{source}/{n}", row_id) == row_id)


@contextmanager
def blaming(row_id: str) -> Iterator[None]:
    """The cell to mend is in another row than the one that shows the error."""
    try:
        yield
    except RowError as error:
        text = _in_the_row(row_id, error.text)
        raise RowError(text.en, text.th, detail=error.detail) from None


def _in_the_row(row_id: str, text: Text) -> Text:
    return Text(f"In the row {row_id}: {text.en}", f"ในแถว {row_id}: {text.th}")


def _item(
    row_id: str, row: Row, language: Language, settings: Settings, scratch: Path
) -> tuple[Item, tuple[Text, ...]]:
    # No fewer than the row's generated shots started from, or those would not be found.
    most = max(_PHOTOS_AN_ITEM, settings.footage.shots)
    with blaming(row_id):
        cells.check_cells(row, COLUMNS)
        text = read_cell_text(row, settings)
        photos = fetch_photos(settings, "\n".join(cells.references(row["photos"])[:most]), scratch)
    price = shown_price(text.price, language)
    offer = reduction(row["old_price"], price, language)
    item = Item(
        id=row_id,
        name=text.name,
        description=text.description,
        price=price,
        old_price=offer.old_price,
        saving_percent=offer.percent,
        photos=photos[:most],
        footage_prompt=row["footage_prompt"],
        clips=cells.references(row["clips"])[:1],
        facts=dict(row.cells),
    )
    return item, (*offer.notes, *offer_end(row["offer_ends"], settings.shop.timezone)[1])
