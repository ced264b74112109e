"""Reads a row's cells into the video's product, and runs the checks that come before any purchase."""

import re
from collections.abc import Mapping
from datetime import datetime
from pathlib import Path

from rs_factory import text as languages
from rs_factory.catalogue import products
from rs_factory.catalogue.notices import with_notices_left_out
from rs_factory.catalogue.testimonials import Testimonial, testimonial_to_show
from rs_factory.engine.factory import Factory
from rs_factory.engine.ledger.assignments import Order, Sources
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
from rs_factory.text import clean_line
from rs_factory.values import LONGEST_VIDEO, SHORTEST_VIDEO
from rs_factory.videos import variants
from rs_factory.videos.cell_text import notes_on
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


def take_snapshot(work: Work) -> VideoProduct:
    """The row, its brand and its photos, as they stood when the run began."""
    settings, order = work.settings, work.order
    product = read_order(settings, work.row_id, order, work.scratch, work.now())
    if product.variant_of:
        number = variants.variant_number(work.factory.ledger.key_values, product.variant_of, product.id)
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
    inherited = variants.inherited_cells(typed, sources)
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
    items, item_notes = variants.read_items(sources, settings, moment, scratch)
    own = with_notices_left_out(own, localised)
    items = tuple(with_notices_left_out(each, localised) for each in items)
    item_notes += tuple(
        products.in_the_row(each.id, each.notes[-1]) for each in items if each.pasted_description
    )
    listed = variants.with_earliest_end(own, items) if items else own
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
