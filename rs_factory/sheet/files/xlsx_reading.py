"""Reads one worksheet's XML into a grid, with numbers as their cells show them."""

import io
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from urllib.parse import unquote
from xml.etree.ElementTree import Element, iterparse

from openpyxl.styles.numbers import BUILTIN_FORMATS, is_date_format
from openpyxl.utils.cell import column_index_from_string, range_boundaries

from rs_factory.sheet.grid import (
    Area,
    Grid,
    Place,
    check_row_count,
    link_behind,
    link_in_formula,
    with_strikes,
)
from rs_factory.sheet.times import serial_text

ESCAPED = re.compile(r"_x([0-9A-Fa-f]{4})_")

# Thai Excel has built-in date formats of its own, and 5 to 8 and 42 to 44 show the reader's own currency.
_BUILT_IN = {n: code.replace('"$"', "") for n, code in BUILTIN_FORMATS.items()} | dict.fromkeys(
    (71, 72, 73, 74, 77, 81), "d/m/yyyy"
)
_LITERAL = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\_*].')
# The groups capture the text that a format shows literally. Colours, locales and padding show nothing.
_SHOWN = re.compile(r'"([^"]*)"|\[\$([^\]-]*)[^\]]*\]|\\(.)|([$€£¥฿ ])|\[[^\]]*\]|[_*].')
_DAYS_FROM_1900_TO_1904 = 1462


@dataclass(frozen=True)
class Lookups:
    """What a worksheet's cells refer to elsewhere in the workbook."""

    strings: list[Element]
    formats: list[str]
    struck_styles: set[int]
    links: dict[str, str]
    from_1904: bool


def read_grid(name: str, xml: bytes, lookups: Lookups) -> Grid:
    grid, row, arrays = Grid(name, []), -1, []
    for _, element in iterparse(io.BytesIO(xml)):
        if element.tag.endswith("main}row"):
            row = int(element.get("r") or row + 2) - 1
            arrays += _read_row(grid, row, element, lookups)
            element.clear()
    # The last element to end is the worksheet itself.
    for link in element.iterfind("{*}hyperlinks/{*}hyperlink"):
        target = lookups.links.get(relation_id(link), "")
        target = target if target.startswith("http") else unquote(target).removeprefix("file:///")
        for place in _places(link.attrib["ref"], grid):
            if behind := link_behind(grid.text(*place), target):
                grid.links[place] = behind
    grid.merged = [corners(merge.attrib["ref"]) for merge in element.iterfind("{*}mergeCells/{*}mergeCell")]
    grid.spilled = {place for area in arrays for place in _places(area, grid)}
    return grid


def _read_row(grid: Grid, row: int, element: Element, lookups: Lookups) -> list[str]:
    """Read one row into the grid, and return the areas that its array formulas fill."""
    space = element.tag.removesuffix("row")
    cells: list[str] = []
    column, arrays = -1, []
    for cell in element.iterfind(f"{space}c"):
        column = column_of(cell.get("r"), column)
        runs, formula = _runs(cell, space, lookups), cell.find(f"{space}f")
        if formula is not None:
            grid.formulas.add((row, column))
            if link := link_in_formula(formula.text or ""):
                grid.links[row, column] = link
            if formula.get("t") == "array" and ":" in formula.get("ref", ""):
                arrays.append(formula.attrib["ref"])
        if text := "".join([text for text, _ in runs]):
            if any(struck for _, struck in runs):
                grid.struck[row, column] = with_strikes(runs)
            cells += [""] * (column + 1 - len(cells))
            cells[column] = text
    if cells:  # formatting alone often runs to the last of a million rows
        check_row_count(grid.name, row + 1)
        grid.rows += [[] for _ in range(row + 1 - len(grid.rows))]
        grid.rows[row] = cells
    return arrays


def _runs(cell: Element, space: str, lookups: Lookups) -> list[tuple[str, bool]]:
    """Return the pieces of a cell's text, and whether each is struck through."""
    kind, stored, style = cell.get("t") or "n", cell.findtext(f"{space}v", ""), int(cell.get("s") or 0)
    struck = style in lookups.struck_styles
    if (inline := cell.find(f"{space}is")) is not None:
        return _rich_text(inline, space, struck=struck)
    if not stored.strip():
        return []
    if kind == "s":
        return _rich_text(lookups.strings[int(stored)], space, struck=struck)
    if kind == "b":
        stored = "TRUE" if stored in ("1", "true") else "FALSE"
    elif kind == "n":
        code = lookups.formats[style] if 0 <= style < len(lookups.formats) else "General"
        with suppress(ValueError):  # some programs store text without saying that it is text
            stored = number_text(stored, code, from_1904=lookups.from_1904)
    return [(_unescaped(stored), struck)]


def _rich_text(item: Element, space: str, *, struck: bool) -> list[tuple[str, bool]]:
    """Return a string's runs, without any pronunciation guide. A run with no font of its own has the cell's."""
    runs = [(_unescaped(item.findtext(f"{space}t", "")), struck)]
    for run in item.findall(f"{space}r"):
        font = run.find(f"{space}rPr")
        runs.append((_unescaped(run.findtext(f"{space}t", "")), struck if font is None else _strikes(font)))
    return runs


def struck_styles(styles: Element) -> set[int]:
    fonts = {str(n) for n, font in enumerate(styles.iterfind("{*}fonts/{*}font")) if _strikes(font)}
    return {n for n, style in enumerate(styles.iterfind("{*}cellXfs/{*}xf")) if style.get("fontId") in fonts}


def _strikes(font: Element) -> bool:
    return any(strike.get("val") not in ("0", "false") for strike in font.iterfind("{*}strike"))


def _unescaped(text: str) -> str:
    if "_x" not in text:
        return text
    halves = ESCAPED.sub(lambda found: chr(int(found[1], 16)), text)
    return halves.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")


def relation_id(element: Element) -> str:
    return next((value for name, value in element.items() if name.endswith("}id")), "")


def column_of(reference: str | None, previous: int) -> int:
    """Return a cell's column. A cell with no reference follows the one before it."""
    return column_index_from_string(reference.rstrip("0123456789")) - 1 if reference else previous + 1


def corners(area: str) -> Area:
    left, top, right, bottom = range_boundaries(area)
    return Area((top or 1) - 1, (left or 1) - 1, (bottom or 2**20) - 1, (right or 2**14) - 1)


def _places(area: str, grid: Grid) -> Iterator[Place]:
    top, left, bottom, right = corners(area)
    for row in range(top, min(bottom + 1, len(grid.rows))):
        yield from ((row, column) for column in range(left, right + 1))


def number_formats(styles: Element) -> list[str]:
    """Return the number format of each cell style."""
    own = {
        int(f.get("numFmtId") or 0): f.get("formatCode", "") for f in styles.iterfind("{*}numFmts/{*}numFmt")
    }
    codes = _BUILT_IN | own
    return [
        codes.get(int(xf.get("numFmtId") or 0)) or "General" for xf in styles.iterfind("{*}cellXfs/{*}xf")
    ]


def number_text(stored: str, code: str, *, from_1904: bool) -> str:
    # Excel shows 15 digits, which hides the error in a binary fraction.
    number = Decimal(f"{float(stored):.15g}")
    if code in ("General", "@") or not abs(number) < 10**15:
        return f"{number:f}"
    if number == 0 and '"-"' in "".join(code.split(";")[2:3]):
        return "-"  # the accounting formats' zero
    code = code.partition(";")[0]
    if is_date_format(code):
        days = float(stored) + from_1904 * _DAYS_FROM_1900_TO_1904
        return serial_text(days).removesuffix(" 00:00:00") if 1 <= days < 1_000_000 else f"{number:f}"
    digits = _LITERAL.sub("", code)
    if "%" in digits:
        return f"{_rounded(number * 100, digits)}%"
    mask = re.sub(r'[\\"]', "", code)
    if re.fullmatch(r"[A-Za-z-]*0[0 -]*", mask) and number >= 0:
        return _in_mask(_rounded(number, mask), mask)
    return _labelled(_rounded(number, digits), code)


def _labelled(figures: str, code: str) -> str:
    """Add the currency or unit that the format puts around a number: 20 in `0 "USD"` is not 20 baht."""
    bare = _LITERAL.sub(lambda literal: " " * len(literal[0]), code)
    at = len(re.split("[0#?]|General", bare)[0])
    before, after = ("".join(map("".join, _SHOWN.findall(side))) for side in (code[:at], code[at:]))
    return f"{before}{figures}{after}".strip()


def _rounded(number: Decimal, digits: str) -> str:
    if not re.search("[0#]", digits) or re.search("[Ee/]", digits):
        return f"{number:f}"
    places = re.search(r"\.([0#]{1,12})", digits)
    rounded = number.quantize(Decimal(10) ** -(len(places[1]) if places else 0), ROUND_HALF_UP)
    return f"{rounded:f}" if rounded % 1 else str(int(rounded))


def _in_mask(figures: str, mask: str) -> str:
    """Fill a mask with digits: 7 in "0000" is 0007, and in "TR-000" is TR-007."""
    figures = figures.zfill(mask.count("0"))
    spare = len(figures) - mask.count("0") + 1
    pieces = iter([figures[:spare], *figures[spare:]])
    return re.sub("0", lambda _: next(pieces), mask)
