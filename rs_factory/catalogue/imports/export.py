"""An export's file, read into lines: one for each product, variant or extra picture."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, dropwhile, islice, pairwise, zip_longest
from pathlib import Path

from rs_factory.catalogue import money
from rs_factory.catalogue.imports.layouts import FIELDS, KNOWN, Layout, header_key, plain_layout
from rs_factory.catalogue.imports.sizes import PriceColumn, is_size_word, price_column
from rs_factory.catalogue.units import read_quantity
from rs_factory.errors import SetupError
from rs_factory.sheet.cells import trimmed
from rs_factory.sheet.columns import Columns
from rs_factory.sheet.files import saving
from rs_factory.sheet.files.csv_sheet import CsvText, decode
from rs_factory.sheet.grid import Grid
from rs_factory.sheet.header import DEEPEST_HEADER
from rs_factory.sheet.times import day_first, months_come_first

# The text of each field that is not blank. A column for one size or quantity gives a field such as "price:S".
Line = dict[str, str]

MOST_LINES = 1_000_000
_CODE = re.compile(r"[\w.+-]*\d[\w.+-]*", re.ASCII)
_ROUNDED_BY_EXCEL = re.compile(r"\d([.,]\d+)?E\+\d\d")
# A program that took the id 11 for a number has saved it as 11.0.
_ADDED_POINT = re.compile(r"^(\d+)\.0$")
_HEADERS_SHOWN = 60
# As in "Price (USD)", "Price in THB" or "ราคา/บาท".
_CURRENCY_IN_HEADER = re.compile(
    rf"\( ?({money.SIGN_BEFORE}|{money.SIGN_AFTER}) ?\)|(?: in |[ /_]|(?<=ราคา))({money.SIGN_AFTER})$",
    re.IGNORECASE,
)
_ORDER_HEADERS = ("order", "order id", "order no", "customer", "ลูกค้า", "ชื่อลูกค้า", "ออเดอร์", "เลขที่ออเดอร์")
_OF_ORDERS = frozenset(map(header_key, _ORDER_HEADERS))


@dataclass(frozen=True)
class Export:
    layout: Layout
    # The header of each field that the file has. It says nothing of the others, which is not the same as blank.
    fields: Mapping[str, str]
    lines: list[Line]
    unread_tabs: Sequence[str] = ()

    @cached_property
    def kinds(self) -> frozenset[str]:
        """Return the names of the fields, with "price:S" as "price"."""
        return frozenset(name.partition(":")[0] for name in self.fields)

    @cached_property
    def labels(self) -> tuple[str, ...]:
        """The sizes or quantities that have price columns of their own."""
        return tuple(dict.fromkeys(name.partition(":")[2] for name in self.fields if ":" in name))


@dataclass(frozen=True)
class _Header:
    layout: Layout
    # The rows that it takes: two, where sizes stand under a merged "Price".
    rows: range
    titles: Sequence[str]
    column_indexes: dict[str, list[int]]


def read_export(path: Path, columns: Columns, chosen: Mapping[str, str], code_page: str = "") -> Export:
    """Read a file. `columns` are the sheet's, and `chosen` gives the header of some fields."""
    layouts = [replace(layout, chosen=chosen) for layout in (*KNOWN, plain_layout(columns))]
    if not path.is_file():
        raise SetupError(f"There is no file {path}.")
    if path.stat().st_size > saving.MOST_BYTES:
        raise SetupError(f"{path.name} holds more than {saving.MOST_BYTES // 10**6} MB. Export it in parts.")
    try:
        tabs = {
            title: (list(islice(rows, DEEPEST_HEADER)), rows)
            for title, rows in _tabs(path, layouts, code_page).items()
        }
        headers = {title: found for title, (top, _) in tabs.items() if (found := _find_header(top, layouts))}
        if not headers:
            raise _no_header_error(path, [top for top, _ in tabs.values()], layouts[-1])
        title = min(headers, key=lambda title: not headers[title].layout.prefix)
        header, (top, rest) = headers.pop(title), tabs[title]
        lines = _lines(path, header, chain(top[header.rows.stop :], rest))
    except saving.Damaged as damage:
        raise SetupError(f"{path.name} cannot be read: {damage}. Export it again.") from None
    fields = {name: trimmed(header.titles[indexes[0]]) for name, indexes in header.column_indexes.items()}
    if _sizes_are_counted(fields, lines):
        fields = {name: title for name, title in fields.items() if ":" not in name}
    return Export(header.layout, fields, lines, list(headers))


def _tabs(path: Path, layouts: Sequence[Layout], code_page: str) -> dict[str, Iterator[list[str]]]:
    content = path.read_bytes()
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        from rs_factory.sheet.files.workbook import Workbook

        book = Workbook(path.name, content)
        return {title: iter(_as_shown(book.grid(title))) for title in book.tabs}

    def score(top: list[list[str]]) -> float:
        header = _find_header(top, layouts)
        return len(header.column_indexes) if header else -1 / (1 + len(top[0] if top else ()))

    text = decode(content, code_page)[0]
    if text.lstrip().startswith(("<", '{"', "[{")):
        raise saving.Damaged("it is XML, HTML or JSON, and only CSV and xlsx are read")
    return {"": (row for row, _ in CsvText(text, score).rows())}


def _as_shown(grid: Grid) -> list[list[str]]:
    """Return the rows with links in place of their text, struck text marked, and merged cells filled down."""
    grid = grid.changed(grid.struck | grid.links)
    last = len(grid.rows) - 1
    covered = {
        (row, area.left): grid.text(area.top, area.left)
        for area in grid.merged
        for row in range(area.top + 1, min(area.bottom, last) + 1)
    }
    return grid.changed(covered).rows


def _find_header(top: Sequence[Sequence[str]], layouts: Sequence[Layout]) -> _Header | None:
    for layout in layouts:
        for number, row in enumerate(top):
            if max(map(len, row), default=0) > 200 or not layout.fits(row):
                continue
            header: _Header | None
            if layout.prefix:
                header = _Header(layout, range(number, number + 1), row, layout.column_indexes(row))
            else:
                header = _table_header(layout, top, number)
            if header and all(header.column_indexes.values()):
                return header
    return None


def _table_header(layout: Layout, top: Sequence[Sequence[str]], number: int) -> _Header | None:
    joined = _joined(top[number], top[number + 1] if number + 1 < len(top) else ())
    titles = joined or top[number]
    bare = [_CURRENCY_IN_HEADER.sub("", " ".join(title.split())) for title in titles]
    sized = {} if "price" in layout.chosen else _price_columns(bare, layout)
    named = {header_key(header) for header in layout.chosen.values()}
    others = [
        "" if index in sized else title if header_key(title) in named else bare[index]
        for index, title in enumerate(titles)
    ]
    indexes = layout.column_indexes(others) | {f"{each.field}:{each.label}": [n] for n, each in sized.items()}
    has = {name.partition(":")[0] for name in indexes} & {"description", "price", "photos"}
    # A list of orders or customers has a name and perhaps a price, so it takes more to be a catalogue.
    is_price_list = (sized or "size" in indexes) and _OF_ORDERS.isdisjoint(map(header_key, titles))
    if "product" in indexes and (layout.chosen or len(has) > 1 or ("price" in has and is_price_list)):
        return _Header(layout, range(number, number + 1 + bool(joined)), titles, indexes)
    return None


def _joined(upper: Sequence[str], lower: Sequence[str]) -> list[str]:
    """Make one header of two rows, if the lower holds only sizes or quantities. Else return nothing."""
    pairs = [(trimmed(above), trimmed(below)) for above, below in zip_longest(upper, lower, fillvalue="")]
    sizes = [below for above, below in pairs if below not in ("", above)]
    if len(sizes) < 2 or not all(len(size) < 40 and price_column(f"price {size}") for size in sizes):
        return []
    titles, heading = [], ""
    for above, below in pairs:
        heading = above or heading
        titles.append(above if below in ("", above) else f"{heading} {below}")
    return titles


def _price_columns(titles: Sequence[str], layout: Layout) -> dict[int, PriceColumn]:
    """Find the columns that hold the price of one size or quantity."""
    found = {index: column for index, title in enumerate(titles) if (column := price_column(title))}
    if not found:
        return {}
    has_plain = "price" in layout.column_indexes(
        ["" if n in found else title for n, title in enumerate(titles)]
    )
    # Beside a price, a bare "S" heads the stock of that size, or its height.
    if has_plain or any(column.says_price for column in found.values()):
        found = {n: each for n, each in found.items() if each.says_price or read_quantity(each.label)}
    return found if len(found) + has_plain > 1 else {}


def _sizes_are_counted(fields: Mapping[str, str], lines: Sequence[Line]) -> bool:
    """Tell stock from prices under bare headers such as S, M and L: prices go up or down with the size."""
    bare = [name for name, title in fields.items() if ":" in name and is_size_word(title)]
    rows = ([money.read_amount(line.get(name, "")) for name in bare] for line in lines if bare)
    steps = [b > a for row in rows for a, b in pairwise(n for n in row if n is not None) if a != b]
    return min(sum(steps), len(steps) - sum(steps)) * 5 > len(steps)


def _currency_in(title: str) -> str:
    named = _CURRENCY_IN_HEADER.search(" ".join(title.split()))
    return named[1] or named[2] if named else ""


def _lines(path: Path, header: _Header, rows: Iterable[list[str]]) -> list[Line]:
    columns = [(name, index) for name, indexes in header.column_indexes.items() for index in indexes]
    prices = [index for name, index in columns if name.partition(":")[0] == "price"]
    currency = max((_currency_in(header.titles[index]) for index in prices), default="")
    lines: list[Line] = []
    for row in rows:
        line: Line = {}
        for name, index in columns:
            if index < len(row) and row[index] and (text := trimmed(row[index])):
                line[name] = f"{line[name]}\n{text}" if name in line else text
        if line and row != header.titles:
            lines.append(line)
        if len(lines) > MOST_LINES:
            raise SetupError(f"{path.name} has more than {MOST_LINES:,} lines. Export it in parts.")
    if header.layout.has_instructions:
        lines = list(dropwhile(_is_instruction, lines))
    _check_ids(path, lines)
    dates = [(line, name) for line in lines for name in ("sale_starts", "sale_ends") if name in line]
    if months_come_first(line[name] for line, name in dates):
        for line, name in dates:
            line[name] = day_first(line[name])
    if currency:
        for line in lines:
            line.setdefault("currency", currency)
    return lines


def _is_instruction(line: Line) -> bool:
    if "id" in line:
        return not _CODE.fullmatch(line["id"])
    return not money.read_amount(line.get("price", ""))


def _check_ids(path: Path, lines: list[Line]) -> None:
    """Strip an added ".0" from ids, and refuse ids that a spreadsheet rounded: those would merge products."""
    for line in lines:
        for name in line.keys() & {"id", "group"}:
            line[name] = _ADDED_POINT.sub(r"\1", line[name])
        if rounded := _ROUNDED_BY_EXCEL.fullmatch(line.get("group") or line.get("id", "")):
            raise SetupError(
                f"{path.name} has the id {rounded[0]}: a spreadsheet has rounded its long numbers. "
                "Import the file as it was exported, without saving it again."
            )


def _no_header_error(path: Path, tops: list[list[list[str]]], plain: Layout) -> SetupError:
    rows = ([text for cell in row if (text := " ".join(cell.split()))] for top in tops for row in top)
    found: list[str] = max(rows, key=len, default=[])
    if not found:
        return SetupError(f"{path.name} is empty.")
    listed = ", ".join(text[:40] for text in found[:_HEADERS_SHOWN]) + ", …" * (len(found) > _HEADERS_SHOWN)
    known = plain.column_indexes(found)
    if lacking := [name for name, indexes in known.items() if not indexes]:
        return SetupError(
            f'{path.name} has no column "{plain.chosen[lacking[0]]}". Its headers are: {listed}.'
        )
    product = found[known.get("product", [0])[0]]
    return SetupError(
        f"{path.name} is not an export of Shopify, WooCommerce, Shopee or Lazada, nor a Google Merchant feed. "
        f'Its headers are: {listed}. Say which is which, as in --column "product={product[:40]}". '
        f"These can be named: {', '.join(FIELDS)}."
    )
