"""Reads rows that are made from other rows: a variant of one, or a collection of several."""

from collections.abc import Mapping
from datetime import datetime
from itertools import count
from pathlib import Path

from rs_factory.catalogue.facts import says_the_same
from rs_factory.catalogue.products import Product, available_products, blaming
from rs_factory.engine.ledger.assignments import Sources
from rs_factory.engine.ledger.key_values import KeyValues
from rs_factory.engine.row_inputs import fetch_photos
from rs_factory.errors import Text
from rs_factory.settings import Settings
from rs_factory.sheet import cells
from rs_factory.sheet.table import Row
from rs_factory.text import detect
from rs_factory.videos.columns import COLUMNS

_UNTITLED = Text("Our picks", "สินค้าแนะนำ")
# An item has one short scene.
_PHOTOS_AN_ITEM = 2


def inherited_cells(own: Mapping[str, str], sources: Sources) -> dict[str, str]:
    """Return the cells that the source rows give to the row's blank ones."""
    rows = list(sources.rows.values())
    if len(rows) < 2:
        theirs = dict(rows[0]) if rows else {}
        if not says_the_same(own, theirs):
            theirs.pop("voice", None)
        return theirs
    words = " ".join(row.get("product", "") for row in (own, *rows))
    language = cells.parse_language(own.get("language", "")) or detect(own.get("script") or words)
    shared = {
        "product": _UNTITLED[language],
        "language": language,
        "brand": sources.inherited("brand"),
        "platform": sources.inherited("platform"),
    }
    return {column: text for column, text in shared.items() if text}


def read_items(
    sources: Sources, settings: Settings, now: datetime, scratch: Path
) -> tuple[tuple[Product, ...], tuple[Text, ...]]:
    """Read a collection's products, and notes on what was left out. There are none unless it has several sources."""
    rows = sources.rows if len(sources.rows) > 1 else {}
    for row_id, row in rows.items():
        with blaming(row_id):
            cells.check_cells(Row(0, row), COLUMNS)
    items, notes = available_products(rows, settings.shop.timezone, now)
    return tuple(_with_photos(item, settings, scratch) for item in items), tuple(notes)


def with_earliest_end(own: Product, items: tuple[Product, ...]) -> Product:
    """End a collection's offer with the first of its items' offers, after which one of its prices is wrong."""
    ends = {each.offer_ends: each for each in (*items, own) if each.offer_ends}
    # A typed "none" keeps the date out of the video.
    if not ends or cells.means_none(own.price_cells.get("offer_ends", "")):
        return own
    typed = {"offer_ends": ends[min(ends)].price_cells["offer_ends"]}
    return own.replace(offer_ends=min(ends), price_cells=own.price_cells | typed)


def variant_number(key_values: KeyValues, source: str, row_id: str) -> int:
    """Number a variant among its source's, from 1 and the same on every run, so that each opens differently."""
    return next(n for n in count(1) if key_values.remember(f"variant/{source}/{n}", row_id) == row_id)


def _with_photos(item: Product, settings: Settings, scratch: Path) -> Product:
    # No fewer than the row's generated shots started from, or those would not be found.
    most = max(_PHOTOS_AN_ITEM, settings.footage.shots)
    with blaming(item.id):
        links = "\n".join(cells.references(item.facts.get("photos", ""))[:most])
        return item.replace(photos=fetch_photos(settings, links, scratch)[:most])
