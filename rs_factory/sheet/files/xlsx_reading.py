"""One worksheet's XML, read into a grid."""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import unquote
from xml.etree.ElementTree import Element, iterparse

from openpyxl.utils.cell import column_index_from_string, range_boundaries

from rs_factory.sheet.files.xlsx_numbers import number_text
from rs_factory.sheet.grid import Grid, Place, check_row_count, link_behind, link_in_formula

ESCAPED = re.compile(r"_x([0-9A-Fa-f]{4})_")


@dataclass(frozen=True)
class Lookups:
    """What a worksheet's cells refer to elsewhere in the workbook."""

    strings: list[str]
    formats: list[str]
    links: dict[str, str]
    from_1904: bool


def read_grid(name: str, xml: bytes, lookups: Lookups) -> Grid:
    grid, row, arrays = Grid(name, []), -1, []
    for _, element in iterparse(io.BytesIO(xml)):
        if element.tag.endswith("main}row"):
            row = int(element.get("r", row + 2)) - 1
            arrays += _read_row(grid, row, element, lookups)
            element.clear()
    # The last element to end is the worksheet itself.
    for link in element.iterfind("{*}hyperlinks/{*}hyperlink"):
        target = lookups.links.get(relation_id(link), "")
        target = target if target.startswith("http") else unquote(target).removeprefix("file:///")
        for place in _places(link.attrib["ref"], grid):
            if behind := link_behind(grid.text(*place), target):
                grid.links[place] = behind
    for merge in element.iterfind("{*}mergeCells/{*}mergeCell"):
        _, left, bottom, right = corners(merge.attrib["ref"])
        grid.merged |= {(bottom, column) for column in range(left, right + 1)}
    grid.spilled = {place for area in arrays for place in _places(area, grid)}
    return grid


def _read_row(grid: Grid, row: int, element: Element, lookups: Lookups) -> list[str]:
    """Returns the areas that the row's array formulas fill."""
    space = element.tag.removesuffix("row")
    cells: list[str] = []
    column, arrays = -1, []
    for cell in element.iterfind(f"{space}c"):
        column = column_of(cell.get("r"), column)
        text, formula = _text(cell, space, lookups), cell.find(f"{space}f")
        if formula is not None:
            grid.formulas.add((row, column))
            if link := link_in_formula(formula.text or ""):
                grid.links[row, column] = link
            if formula.get("t") == "array" and ":" in formula.get("ref", ""):
                arrays.append(formula.attrib["ref"])
        if text:
            cells += [""] * (column + 1 - len(cells))
            cells[column] = text
    if cells:  # formatting alone often runs to the last of a million rows
        check_row_count(grid.name, row + 1)
        grid.rows += [[] for _ in range(row + 1 - len(grid.rows))]
        grid.rows[row] = cells
    return arrays


def _text(cell: Element, space: str, lookups: Lookups) -> str:
    kind, stored = cell.get("t", "n"), cell.findtext(f"{space}v")
    if kind == "inlineStr" and (inline := cell.find(f"{space}is")) is not None:
        return rich_text(inline)
    if not stored:
        return ""
    if kind == "s":
        return lookups.strings[int(stored)]
    if kind == "b":
        return "TRUE" if stored in ("1", "true") else "FALSE"
    if kind == "n":
        style = int(cell.get("s", 0))
        code = lookups.formats[style] if style < len(lookups.formats) else "General"
        return number_text(stored, code, from_1904=lookups.from_1904)
    return _unescaped(stored)


def rich_text(item: Element) -> str:
    """Plain text and formatted runs, without any pronunciation guide."""
    pieces = (piece for part in item if not part.tag.endswith("}rPh") for piece in part.iter())
    return _unescaped("".join(piece.text or "" for piece in pieces if piece.tag.endswith("}t")))


def _unescaped(text: str) -> str:
    if "_x" not in text:
        return text
    halves = ESCAPED.sub(lambda found: chr(int(found[1], 16)), text)
    return halves.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")


def relation_id(element: Element) -> str:
    return next((value for name, value in element.items() if name.endswith("}id")), "")


def column_of(reference: str | None, previous: int) -> int:
    """A cell with no reference follows the one before it."""
    return column_index_from_string(reference.rstrip("0123456789")) - 1 if reference else previous + 1


def corners(area: str) -> tuple[int, int, int, int]:
    """Top, left, bottom and right, counted from 0."""
    left, top, right, bottom = range_boundaries(area)
    return (top or 1) - 1, (left or 1) - 1, (bottom or 2**20) - 1, (right or 2**14) - 1


def _places(area: str, grid: Grid) -> Iterator[Place]:
    top, left, bottom, right = corners(area)
    for row in range(top, min(bottom + 1, len(grid.rows))):
        yield from ((row, column) for column in range(left, right + 1))
