"""Reads a row's cells into a Topic, and runs the checks that come before any purchase."""

from datetime import datetime
from pathlib import Path

from rs_factory.articles.columns import COLUMNS
from rs_factory.articles.costs import needed_keys, price_to_finish
from rs_factory.articles.values import Topic
from rs_factory.catalogue.notices import with_notices_left_out
from rs_factory.catalogue.price_owners import PriceOwners
from rs_factory.catalogue.products import Product, available_products, blaming, in_the_row
from rs_factory.engine.factory import Factory
from rs_factory.engine.ledger.assignments import Order, Sources
from rs_factory.engine.row_inputs import fetch_brand, fetch_photos
from rs_factory.engine.sources import check_sources
from rs_factory.engine.work import Work
from rs_factory.errors import Language, RowError, Text
from rs_factory.settings.brands import find_brand
from rs_factory.settings.sample_brand import left_out_notes
from rs_factory.sheet import cells
from rs_factory.sheet.columns import Column, Columns
from rs_factory.sheet.table import Row
from rs_factory.text import cleaning_notes, detect, plain_name, without_markup
from rs_factory.values import Brand

# A product need not have been made into a video, so nothing has checked its cells yet.
_PRODUCT_CELLS = Columns(
    (
        Column("product", "fact", "", longest=500),
        Column("description", "fact", ""),
        Column("price", "fact", "", longest=500),
    ),
    usual_tab="",
)


def take_snapshot(work: Work) -> Topic:
    """The row, its brand and its products, as they stood when the run began."""
    topic = read_topic(work.factory, work.row_id, work.order, work.scratch)
    if work.order.delivers and (usd := price_to_finish(work.factory, topic, work.scratch)):
        work.require_ready_to_buy(usd)
        for name in needed_keys(work.settings, topic, preview=work.preview):
            work.settings.key(name)
    return topic


def price_row(factory: Factory, row_id: str, order: Order, scratch: Path) -> float:
    return price_to_finish(factory, read_topic(factory, row_id, order, scratch), scratch)


def read_topic(factory: Factory, row_id: str, order: Order, scratch: Path) -> Topic:
    settings, row = factory.settings, Row(0, order.cells)
    cells.check_cells(row, COLUMNS)
    if not (subject := plain_name(row["topic"]) or plain_name(row["title"])):
        raise RowError.to_mend(
            "The topic cell is empty. Type what the article is about", "ยังไม่ได้ใส่หัวข้อ กรุณาพิมพ์หัวข้อของบทความ"
        )
    # Here the cell has no other use, so an id that is not found is a slip.
    notes = [*check_sources(order, needed=True)]
    for note in cleaning_notes(description=row["facts"]):
        notes.append(Text(f"facts: {note.en}", f"facts: {note.th}"))
    language = cells.parse_language(row["language"]) or detect(row["body"] or f"{subject} {row['facts']}")
    brand = find_brand(settings, order.sources.brand_of(row))
    localised = fetch_brand(settings, brand, language, scratch)
    notes += (*brand.notes, *left_out_notes(localised))
    items, about_items = _items(factory, order.sources, localised, scratch)
    notes += about_items
    if not row["body"]:
        _require_one_price(items, localised, row["facts"], language)
    return Topic(
        id=row_id,
        subject=subject,
        language=language,
        brand=localised,
        post_code=order.post_code,
        keyword=plain_name(row["keyword"].replace("\n", ",").strip(", ").partition(",")[0]),
        facts=row["facts"],
        items=tuple(items),
        photos=fetch_photos(settings, row["photos"], scratch),
        title=row["title"],
        body=row["body"],
        cells=COLUMNS.facts_of(row.cells),
        notes=tuple(notes),
    )


def _require_one_price(items: list[Product], brand: Brand, typed: str, language: Language) -> None:
    """Stop the row if words that an article is made from give one of its products another price."""
    texts = (
        (Text("The facts cell", "ช่องข้อเท็จจริง (facts)"), typed, True),
        (Text("The brand's public.md", "ไฟล์ public.md ของแบรนด์"), brand.public, False),
        (Text("The brand's brand.toml", "ไฟล์ brand.toml ของแบรนด์"), "\n".join(brand.facts), False),
    )
    owners = PriceOwners(items)
    for place, text, is_on_these in texts:
        for item, sentence in owners.other_prices(text, is_on_these=is_on_these):
            price, said = item.price.shown(language), sentence[:120]
            raise RowError(
                f'{place.en} says "{said}", but the price of {item.name} ({item.id}) is {price}. Take the amount '
                "out, since the article gives the price itself, or say what else it is the price of. "
                "Then set the status to pending.",
                f'{place.th} ระบุว่า "{said}" แต่ราคาของ {item.name} ({item.id}) คือ {price} กรุณาลบราคานั้นออก '
                "เพราะบทความแสดงราคาให้อยู่แล้ว หรือระบุว่าเป็นราคาของอะไร แล้วตั้งสถานะเป็น รอทำ",
            )


def _items(
    factory: Factory, sources: Sources, brand: Brand, scratch: Path
) -> tuple[list[Product], list[Text]]:
    """Read the products that can be bought now, each with two photos, and notes on what was left out."""
    settings, zone = factory.settings, factory.settings.shop.timezone
    for product_id, typed in sources.rows.items():
        with blaming(product_id):
            cells.check_cells(Row(0, typed), _PRODUCT_CELLS)
    listed, notes = available_products(sources.rows, zone, datetime.fromtimestamp(factory.clock.now(), zone))
    items = []
    for item in listed:
        row = Row(0, item.facts)
        with blaming(item.id):
            photos = fetch_photos(settings, "\n".join(cells.references(row["photos"])[:2]), scratch)
        # A draft's take key holds the description in this form.
        whole = item.replace(description=without_markup(row["description"]), photos=photos[:2])
        items.append(with_notices_left_out(whole, brand))
        left_out = (
            *cleaning_notes(description=row["description"], price=row["price"]),
            *items[-1].notes[len(item.notes) :],
        )
        notes += (in_the_row(item.id, note) for note in left_out)
    return items, notes
