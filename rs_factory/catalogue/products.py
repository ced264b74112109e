"""Reads a product and its offer's end from its row, and gives the product as it is at any moment."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import date, datetime, time, timedelta, tzinfo
from functools import lru_cache
from pathlib import Path
from typing import Self

from rs_factory.catalogue.prices import ASK, PRICE_COLUMNS, Price, read_old_price, read_price
from rs_factory.catalogue.stock import can_be_bought, is_available, read_stock, says_sold_out
from rs_factory.errors import RowError, Text
from rs_factory.sheet.cells import means_none, quoted
from rs_factory.sheet.times import parse_time
from rs_factory.text import plain_name, plain_text
from rs_factory.values import MediaFile, Value

_URL = re.compile(
    r"(?i)(https?://)?(?:[^\W_][\w\u0e31-\u0e4e-]{0,62}\.){1,8}[^\W\d_]{2,24}(?::\d{1,5})?([/?#][^\s<>\"]*)?"
)
_LOCAL_URL = re.compile(r"(?i)https?://[\w.-]{1,100}(?::\d{1,5})?(?:[/?#][^\s<>\"]*)?")
# Addresses that a shop keeps for its own use: its files, its photos and its back office.
_NOT_A_PAGE = re.compile(
    r"(?i)\b(?:drive|docs)\.google\.com/(?!forms)|/wp-admin/|//(?:admin|seller\w*)\.|\.(?:jpe?g|png|webp)$"
)
_LONGEST_URL, _LONGEST_CATEGORY = 2000, 200
_LEFT_OUT = Text(
    "the product is sold out or cancelled, so it was left out.", "สินค้าหมดหรือถูกยกเลิกแล้ว จึงไม่ได้ใส่ไว้"
)
_ZERO = Text(
    "The price is 0, so none is given. Type the price, or the word Free.",
    "ราคาเป็น 0 จึงไม่ได้บอกราคา กรุณาพิมพ์ราคา หรือพิมพ์คำว่า ฟรี",
)
_LONGEST = 120
_UNTIL = re.compile(
    r"(?i)^(?:(?:(?:offer|sale|valid) )?(?:until|till|through|ends?(?: on)?|expires?)"
    r"|(?:โปร)?(?:จน)?ถึง|ภายใน|หมดเขต|หมดโปร|สิ้นสุด):?|(?:only|เท่านั้น)$"
)
_NO_END = re.compile(
    r"(?i)\(?(?:\bor |หรือ)?(?:while (?:stocks?|supplies) lasts?|until (?:sold out|further notice)|no end(?: date)?"
    r"|ongoing|(?:จน)?กว่า(?:สินค้า|ของ)?จะหมด|จน(?:สินค้า|ของ)หมด|ไม่มีกำหนด|ไม่จำกัด(?:เวลา)?)\)?"
)
_END_OF_DAY = re.compile(r"(?i)(?:at |เวลา ?)?(?:(?<!\d)24[:.]00(?::00)?(?: ?น\.?)?|midnight|เที่ยงคืน)$")
# A spreadsheet gives a date cell as its midnight, with the seconds.
_DATE_CELL = re.compile(r"[ T]0?0:00:00$|(?i: 12:00:00 am$)")
_OPENING_HOUR = re.compile(r"(?<= )\d\d?[:.]\d\d ?(?:น\.? ?)?[-–] ?(?=\d\d?[:.]\d\d(?: ?น\.?)?$)")
_BETWEEN = re.compile(r"(?i)[-–—~]|\.\.|\b(?:to|until|till|through)\b|ถึง|/(?=\d{4}-)")
_MONTH_FIRST_SPAN = re.compile(r"(?i)^([a-z]{3,9}\.? )\d\d? ?[-–] ?(?=\d\d?,? \d{4})")


class Product(Value):
    id: str
    name: str
    description: str = ""
    # The description with its notices, if any were taken out. Take keys hash this.
    pasted_description: str = ""
    price: Price = Price()
    # The first moment without the offer, in the shop's zone.
    offer_ends: datetime | None = None
    # What it costs from then on, if the row says.
    usual_price: Price | None = None
    # As typed. Blank when the cell makes no sense.
    stock: str = ""
    available: bool = True
    url: str = ""
    category: str = ""
    # What was left out while the row was read.
    notes: tuple[Text, ...] = ()
    # Fetched by the pipeline that shows them.
    photos: tuple[MediaFile, ...] = ()
    # The cells of its own row.
    facts: dict[str, str] = {}
    # The cells that its price and offer were read from, which take keys hash as typed.
    price_cells: dict[str, str] = {}

    @property
    def photo(self) -> Path | None:
        return self.photos[0] if self.photos else None

    @property
    def last_day(self) -> date | None:
        return last_day(self.offer_ends) if self.offer_ends else None

    def offer_has_ended(self, now: datetime) -> bool:
        return self.offer_ends is not None and now >= self.offer_ends

    def at(self, now: datetime) -> Self:
        """Return the product as it is at `now`. After its offer has ended, it costs its old price or has none."""
        if not self.offer_ends or not self.offer_has_ended(now):
            return self
        price = self.usual_price or (self.price if self.price.kind == "none" else ASK)
        notes = (*self.notes, _ended_note(self.offer_ends, self.usual_price))
        cells = {"price": price.shown("th")}
        return self.replace(price=price, price_cells=cells, notes=notes, offer_ends=None, usual_price=None)


def read_product(row_id: str, cells: Mapping[str, str], zone: tzinfo) -> Product:
    """Read a row of the Products table. Raises RowError if its price or its offer's end is in doubt."""
    typed, old = cells.get("price", ""), cells.get("old_price", "")
    price, stock = read_price(typed, old), cells.get("stock", "")
    ends = read_offer_end(cells.get("offer_ends", ""), zone)
    url, category = _url(cells.get("product_url", "")), _category(cells.get("category", ""))
    is_sold_out = price.kind == "none" and says_sold_out(plain_text(typed))
    return Product(
        id=row_id,
        name=plain_name(cells.get("product", "")),
        description=plain_text(cells.get("description", "")),
        price=price,
        offer_ends=ends,
        usual_price=_usual_price(price, old) if ends else None,
        stock="" if read_stock(stock) is None else stock,
        available=is_available(stock) and not is_sold_out,
        url=url,
        category=category,
        facts=dict(cells),
        price_cells={name: cells[name] for name in PRICE_COLUMNS if name in cells},
        notes=tuple(_notes(cells, price, url=url, category=category, is_sold_out=is_sold_out)),
    )


def available_products(
    rows: Mapping[str, Mapping[str, str]], zone: tzinfo, now: datetime
) -> tuple[list[Product], list[Text]]:
    """Read the products of a collection or an article as they are now, and the notes on them.

    One that cannot be bought is left out. Raises RowError if that leaves none.
    """
    products, notes = [], []
    for row_id, cells in rows.items():
        if not can_be_bought(cells):
            notes.append(in_the_row(row_id, _LEFT_OUT))
            continue
        with blaming(row_id):
            products.append(product := named(read_product(row_id, cells, zone).at(now)))
        notes += (in_the_row(row_id, note) for note in product.notes)
    if rows and not products:
        raise RowError.to_mend(
            "Every product in made_from is sold out or cancelled. Name others there, or correct their stock",
            "สินค้าทุกชิ้นในช่อง made_from หมดหรือถูกยกเลิกแล้ว กรุณาระบุสินค้าอื่น หรือแก้สต็อก",
        )
    return products, notes


def named(product: Product) -> Product:
    """Return the product, or raise RowError if it has no name."""
    if not product.name:
        raise RowError.to_mend(
            "The product cell is empty. Type the product's name", "ยังไม่ได้ใส่ชื่อสินค้า กรุณาพิมพ์ชื่อสินค้า"
        )
    return product


@contextmanager
def blaming(row_id: str) -> Iterator[None]:
    """Add a source row's id to any RowError raised inside, since the error is shown on another row."""
    try:
        yield
    except RowError as error:
        text = in_the_row(row_id, error.text)
        raise RowError.of(text, error.detail) from None


def in_the_row(row_id: str, text: Text) -> Text:
    return Text(f"In the row {row_id}: {text.en}", f"ในแถว {row_id}: {text.th}")


def _usual_price(price: Price, old_price_cell: str) -> Price | None:
    if price.on_sale():
        return price.before_sale()
    # "2 for $15" has no amount to strike through, yet its row may say what it costs afterwards.
    usual = read_old_price(old_price_cell) if price.kind == "text" else Price()
    return usual if usual.options else None


def _url(cell: str) -> str:
    if len(cell) > _LONGEST_URL or _NOT_A_PAGE.search(cell):
        return ""
    if found := _URL.fullmatch(cell):
        # Without a scheme, "cup.jpg" is a file.
        return cell if found[1] else f"https://{cell}" if found[2] or cell.lower().startswith("www.") else ""
    return cell if _LOCAL_URL.fullmatch(cell) else ""


def _category(cell: str) -> str:
    is_words = (
        len(cell) <= _LONGEST_CATEGORY and re.search(r"[^\W\d_]", cell) and not re.match(r"#|\w+://", cell)
    )
    return plain_name(cell) if is_words else ""


def _notes(
    cells: Mapping[str, str], price: Price, *, url: str, category: str, is_sold_out: bool
) -> Iterator[Text]:
    def is_filled(column: str) -> bool:
        return bool(cells.get(column)) and not means_none(cells[column])

    def left_out(column: str, en: str, th: str) -> Text:
        cell = quoted(cells[column])
        return Text(f'{column} "{cell}" was left out. {en}', f'ไม่ได้ใช้ช่อง {column} "{cell}" {th}')

    if is_sold_out:
        yield left_out(
            "price",
            "The product counts as sold out until a price is typed there.",
            "และถือว่าสินค้าหมดจนกว่าจะใส่ราคา",
        )
    elif price.kind == "none" and re.search("[0๐]", plain_text(cells.get("price", ""))):
        yield _ZERO
    elif is_filled("old_price") and not price.on_sale():
        cell = quoted(cells["old_price"])
        yield Text(
            f'old_price "{cell}" was left out. To show an offer, type it in the same form as price, '
            "with a higher amount for each one there.",
            f'ไม่ได้ใช้ราคาเดิม "{cell}" หากต้องการแสดงส่วนลด กรุณาพิมพ์ในรูปแบบเดียวกับช่องราคา '
            "โดยใส่ราคาเดิมที่สูงกว่าให้ครบทุกราคา",
        )
    if read_stock(cells.get("stock", "")) is None:
        yield left_out("stock", 'Type a count, or "sold out".', 'กรุณาใส่จำนวน หรือคำว่า "หมด"')
    if is_filled("product_url") and not url:
        yield left_out(
            "product_url",
            "Type the address of the product's page, from https:// on.",
            "กรุณาใส่ลิงก์หน้าสินค้าที่ขึ้นต้นด้วย https://",
        )
    if is_filled("category") and not category:
        yield left_out("category", "Type a word or two for its kind.", "กรุณาใส่ชื่อหมวดหมู่สั้น ๆ")


def _ended_note(ends: datetime, usual: Price | None) -> Text:
    day = last_day(ends)
    if usual:
        return Text(
            f"The offer ended on {day}, so the old price is given. For a new offer, change offer_ends.",
            f"โปรหมดไปแล้วเมื่อ {day} จึงใช้ราคาเดิม หากมีโปรใหม่ กรุณาแก้วันหมดโปร",
        )
    return Text(
        f"The offer ended on {day}, so no price is given. Type today's price, and empty offer_ends.",
        f"โปรหมดไปแล้วเมื่อ {day} จึงไม่แสดงราคา กรุณาใส่ราคาปัจจุบัน และลบวันหมดโปร",
    )


@lru_cache(maxsize=1024)
def read_offer_end(cell: str, zone: tzinfo) -> datetime | None:
    """Return the first moment without the offer, or None if it has no end. A day lasts until midnight.

    Raises RowError for a date with no year, and for anything else that cannot be read.
    """
    if not cell or means_none(cell):
        return None
    text = _NO_END.sub("", " ".join(cell[: _LONGEST + 1].split())).strip(" ,!")
    if not text.strip("."):
        return None
    text = _MONTH_FIRST_SPAN.sub(r"\1", _OPENING_HOUR.sub("", _UNTIL.sub("", text).strip()))
    # A range gives its end.
    for start in (0, *(between.end() for between in _BETWEEN.finditer(text))):
        if len(cell) <= _LONGEST and (moment := _moment(text[start:].strip(), zone)):
            return moment
    raise RowError(
        f'The offer_ends cell, "{quoted(cell)}", is not a date with its year. Type the offer\'s last day, '
        'such as "31/12/2027" or "31 Dec 2027 18:00", or empty the cell. Then set the status to pending.',
        f'ช่อง offer_ends ("{quoted(cell)}") ไม่ใช่วันที่ที่มีปี กรุณาพิมพ์วันสุดท้ายของโปร เช่น "31/12/2570" '
        'หรือ "31 ธ.ค. 2570 18:00" หรือลบช่องนี้ แล้วตั้งสถานะเป็น รอทำ',
    )


def last_day(ends: datetime) -> date:
    """Return the last day on which the offer holds, if only for a part of it."""
    return (ends - timedelta(microseconds=1)).date()


def _moment(text: str, zone: tzinfo) -> datetime | None:
    text = _DATE_CELL.sub("", _END_OF_DAY.sub("", text))
    # "1-5/12" is a span of days with no year.
    if re.fullmatch(r"\d+ ?- ?\d+/\d+|\d+/\d+ ?- ?\d+", text):
        return None
    moment = parse_time(text, zone)
    # A five-digit code reads as a spreadsheet's count of days, and most of those fall in another century.
    if not moment or not 2020 <= moment.year < 2100:
        return None
    has_time = moment.time() != time.min or re.search(r"(?i)[:.][0๐]{2}(?!\d)|\d ?am\b", text)
    return moment.astimezone(zone) if has_time else moment + timedelta(days=1)
