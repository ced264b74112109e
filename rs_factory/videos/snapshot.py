"""Reads a row, and any rows that it is made from, into the video's product, and checks it before any purchase."""

import re
from collections.abc import Mapping
from datetime import datetime
from itertools import count
from pathlib import Path

from rs_factory import text as languages
from rs_factory.catalogue import products
from rs_factory.catalogue.facts import says_the_same
from rs_factory.catalogue.notices import with_notices_left_out
from rs_factory.catalogue.products import Product, available_products, blaming
from rs_factory.catalogue.testimonials import Testimonial, testimonial_to_show
from rs_factory.engine.factory import Factory
from rs_factory.engine.ledger.assignments import Order, Sources
from rs_factory.engine.ledger.key_values import KeyValues
from rs_factory.engine.row_inputs import fetch_brand, fetch_photos
from rs_factory.engine.sources import check_sources
from rs_factory.engine.work import Work
from rs_factory.errors import Language, Text
from rs_factory.settings import Settings
from rs_factory.settings.brands import find_brand
from rs_factory.settings.sample_brand import left_out_notes
from rs_factory.sheet import cells
from rs_factory.sheet.cells import means_none, quoted
from rs_factory.sheet.table import Row
from rs_factory.text import clean_line, cleaning_notes, detect
from rs_factory.values import LONGEST_VIDEO, SHORTEST_VIDEO
from rs_factory.videos.columns import COLUMNS
from rs_factory.videos.costs import price_to_finish
from rs_factory.videos.ingredients import check_own_files
from rs_factory.videos.previews import settings_for
from rs_factory.videos.render import formats
from rs_factory.videos.values import VideoProduct

_NO_SOURCES = Sources()
_FOR_VIDEOS = ("clips", "voice", "music", "footage_prompt", "video_seconds")
_SHOWN = {"photos", "clips", "description", "footage_prompt"}

_LONGEST_HOOK = 120
_THAI_TESTIMONIAL = Text(
    "The testimonial was left out, because it is in Thai and the row is in English. To use it, set language to th.",
    "ไม่ได้ใช้รีวิวลูกค้า เพราะรีวิวเป็นภาษาไทยแต่แถวนี้เป็นภาษาอังกฤษ หากต้องการใช้ กรุณาตั้งภาษาเป็น th",
)

_LENGTH = re.compile(
    r"(?:(?P<minutes>\d{1,2}(?:\.\d+)?) ?(?::|m|mins?|minutes?|นาที))? ?"
    r"(?:(?:\d{1,3} ?[-–] ?)?(?P<seconds>\d{1,3}(?:\.\d+)?) ?(?:s|secs?\.?|seconds?|วินาที|วิ\.?)?)?",
    re.IGNORECASE,
)
# What a column called "hook" holds in a shop that sells things with hooks.
_NOT_A_LINE = re.compile(r"(?i)y|n|yes|true|false|n/?a|มี|ใช่|https?://\S+|#\S+|[\W\d_]*")
_UNTITLED = Text("Our picks", "สินค้าแนะนำ")
# An item has one short scene.
_PHOTOS_AN_ITEM = 2
_UNUSED_PROMPT = Text(
    "footage_prompt was not used, because AI footage is switched off. Ask whoever set up the factory.",
    "ไม่ได้ใช้คำสั่งภาพ (footage_prompt) เพราะยังไม่ได้เปิดใช้คลิปจาก AI กรุณาแจ้งผู้ดูแลระบบ",
)


def take_snapshot(work: Work) -> VideoProduct:
    """The row, its brand and its photos, as they stood when the run began."""
    settings, order = work.settings, work.order
    product = read_order(settings, work.row_id, order, work.scratch, work.now())
    if product.variant_of:
        number = _variant_number(work.factory.ledger.key_values, product.variant_of, product.id)
        product = product.replace(variant=number)
    if order.delivers and (usd := price_to_finish(work.factory, product, work.scratch)):
        work.require_ready_to_buy(usd)
        for name in settings_for(work).needed_keys:
            settings.key(name)
        check_own_files(work, product)
    return product


def price_row(factory: Factory, row_id: str, order: Order, scratch: Path) -> float:
    product = read_order(factory.settings, row_id, order, scratch, factory.clock.now())
    return price_to_finish(factory, product, scratch)


def read_order(settings: Settings, row_id: str, order: Order, scratch: Path, now: float) -> VideoProduct:
    stands_alone = "product" in order.cells and order.cells.keys() & _SHOWN
    notes = check_sources(order, needed=not stands_alone)
    product = read_product(settings, row_id, order.cells, scratch, order.sources, now)
    return product.replace(notes=product.notes + notes, post_code=order.post_code)


def read_product(
    settings: Settings,
    product_id: str,
    typed: Mapping[str, str],
    scratch: Path,
    sources: Sources = _NO_SOURCES,
    now: float | None = None,
) -> VideoProduct:
    """Read a row as it is at `now`, which is the present unless it is given."""
    zone = settings.shop.timezone
    moment = datetime.fromtimestamp(now, zone) if now else datetime.now(zone)
    inherited = _inherited_cells(typed, sources)
    unused = _FOR_VIDEOS if (is_pictures := bool(cells.picture_format(typed))) else ()
    row = Row(0, {name: text for name, text in (inherited | dict(typed)).items() if name not in unused})
    cells.check_cells(row, COLUMNS)
    own = products.named(products.read_product(product_id, row.cells, zone).at(moment))
    platforms = cells.parse_platforms(row["platform"]) or (settings.shop.default_platform,)
    words = languages.plain_text(row["script"]) or f"{own.name} {own.description}"
    language = cells.parse_language(row["language"]) or languages.detect(words)
    brand = find_brand(settings, row["brand"])
    localised = fetch_brand(settings, brand, language, scratch)
    hook, hook_notes = read_hook(row["hook"])
    testimonial, testimonial_notes = _testimonial(row.cells, language)
    seconds, seconds_notes = read_video_seconds(row["video_seconds"])
    video_format, format_notes = read_format(row.cells)
    items, item_notes = _read_items(sources, settings, moment, scratch)
    own = with_notices_left_out(own, localised)
    items = tuple(with_notices_left_out(each, localised) for each in items)
    item_notes += tuple(
        products.in_the_row(each.id, each.notes[-1]) for each in items if each.pasted_description
    )
    listed = _with_earliest_end(own, items) if items else own
    return VideoProduct(
        **{name: value for name, value in listed if name not in ("photos", "notes", "facts")},
        language=language,
        brand=localised,
        platforms=platforms,
        photos=fetch_photos(settings, row["photos"], scratch),
        footage_prompt=row["footage_prompt"],
        clips=cells.references(row["clips"]),
        voice="" if sources.inherited("voice") and cells.means_none(row["voice"]) else row["voice"],
        music=row["music"],
        script=row["script"],
        post_text=row["post_text"],
        hook=hook,
        testimonial=None if is_pictures else testimonial,
        quote=testimonial if is_pictures else None,
        format=video_format,
        theme=row["theme"],
        video_seconds=None if is_pictures else seconds or brand.file.video_seconds,
        variant_of="" if items else next(iter(sources.rows), ""),
        items=items,
        notes=(
            *brand.notes,
            *left_out_notes(localised),
            *notes_on(row, settings),
            *own.notes,
            *hook_notes,
            *testimonial_notes,
            *seconds_notes,
            *format_notes,
            *item_notes,
        ),
        facts=COLUMNS.facts_of(typed),
        inherited=inherited,
    )


def read_hook(typed: str) -> tuple[str, tuple[Text, ...]]:
    """Read the opening line. One that makes no sense earns a note, never an error."""
    if not typed or means_none(typed):
        return "", ()
    line = clean_line(typed)
    if len(line) <= _LONGEST_HOOK and not _NOT_A_LINE.fullmatch(line):
        return line, ()
    note = Text(
        f'hook "{quoted(typed)}" was left out. Type an opening line of up to {_LONGEST_HOOK} characters.',
        f'ไม่ได้ใช้ประโยคเปิด "{quoted(typed)}" กรุณาพิมพ์เป็นประโยคที่ยาวไม่เกิน {_LONGEST_HOOK} ตัวอักษร',
    )
    return "", (note,)


def _testimonial(row: Mapping[str, str], language: Language) -> tuple[Testimonial | None, tuple[Text, ...]]:
    found, notes = testimonial_to_show(row)
    if found and language == "en" and languages.detect(found.words) == "th":
        return None, (_THAI_TESTIMONIAL,)
    return found, notes


def read_format(row: Mapping[str, str]) -> tuple[str, tuple[Text, ...]]:
    """Read which video format the row asks for. A word that is no format earns a note, never an error."""
    typed = row.get("format", "")
    name = cells.video_format(row) or next(
        (name for name in formats.NAMES if cells.key(name) == cells.key(typed)), ""
    )
    if name or not typed or means_none(typed) or cells.picture_format(row):
        return name, ()
    known = ", ".join((*formats.NAMES, "carousel", "poster"))
    note = Text(
        f'There is no format "{quoted(typed)}", so the factory chose one. The formats are: {known}.',
        f'ไม่มีรูปแบบ "{quoted(typed)}" ระบบจึงเลือกให้ รูปแบบที่มีคือ {known}',
    )
    return "", (note,)


def read_video_seconds(typed: str) -> tuple[int | None, tuple[Text, ...]]:
    """Read a length in seconds, with a note if it is unusable. A range such as 15-20 gives its upper end."""
    if not typed or means_none(typed):
        return None, ()
    if found := _LENGTH.fullmatch(typed):
        seconds = round(60 * float(found["minutes"] or 0) + float(found["seconds"] or 0))
        if SHORTEST_VIDEO <= seconds <= LONGEST_VIDEO:
            return seconds, ()
    note = Text(
        f'video_seconds "{quoted(typed)}" was left out. Type a number from {SHORTEST_VIDEO} to {LONGEST_VIDEO}.',
        f'ไม่ได้ใช้ความยาววิดีโอ "{quoted(typed)}" กรุณาใส่จำนวนวินาทีตั้งแต่ {SHORTEST_VIDEO} ถึง {LONGEST_VIDEO}',
    )
    return None, (note,)


def _inherited_cells(own: Mapping[str, str], sources: Sources) -> dict[str, str]:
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


def _read_items(
    sources: Sources, settings: Settings, now: datetime, scratch: Path
) -> tuple[tuple[Product, ...], tuple[Text, ...]]:
    """Read a collection's products, and notes on what was left out. There are none unless it has several sources."""
    rows = sources.rows if len(sources.rows) > 1 else {}
    for row_id, row in rows.items():
        with blaming(row_id):
            cells.check_cells(Row(0, row), COLUMNS)
    items, notes = available_products(rows, settings.shop.timezone, now)
    return tuple(_with_photos(item, settings, scratch) for item in items), tuple(notes)


def _with_earliest_end(own: Product, items: tuple[Product, ...]) -> Product:
    """End a collection's offer with the first of its items' offers, after which one of its prices is wrong."""
    ends = {each.offer_ends: each for each in (*items, own) if each.offer_ends}
    # A typed "none" keeps the date out of the video.
    if not ends or cells.means_none(own.price_cells.get("offer_ends", "")):
        return own
    typed = {"offer_ends": ends[min(ends)].price_cells["offer_ends"]}
    return own.replace(offer_ends=min(ends), price_cells=own.price_cells | typed)


def _variant_number(key_values: KeyValues, source: str, row_id: str) -> int:
    """Number a variant among its source's, from 1 and the same on every run, so that each opens differently."""
    return next(n for n in count(1) if key_values.remember(f"variant/{source}/{n}", row_id) == row_id)


def _with_photos(item: Product, settings: Settings, scratch: Path) -> Product:
    # No fewer than the row's generated shots started from, or those would not be found.
    most = max(_PHOTOS_AN_ITEM, settings.footage.shots)
    with blaming(item.id):
        links = "\n".join(cells.references(item.facts.get("photos", ""))[:most])
        return item.replace(photos=fetch_photos(settings, links, scratch)[:most])


def notes_on(row: Row, settings: Settings) -> tuple[Text, ...]:
    """Say what cleaning left out of the cells, and that a `footage_prompt` will not be used."""
    notes = cleaning_notes(name=row["product"], description=row["description"], price=row["price"])
    prompt = row["footage_prompt"]
    is_unused = prompt and not means_none(prompt) and settings.footage.provider == "photos"
    return (*notes, _UNUSED_PROMPT) if is_unused else notes
