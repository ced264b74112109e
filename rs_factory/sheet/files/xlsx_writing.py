"""Changes cells in a worksheet's XML as text, since an XML library would rename or drop its namespaces."""

import re
from collections.abc import Sequence
from html import unescape
from xml.sax.saxutils import escape, quoteattr

from openpyxl.formula.translate import Translator

from rs_factory.sheet.files.xlsx_reading import ESCAPED, column_of, corners
from rs_factory.sheet.grid import Area, Changes, by_row, letters


def _element(name: str) -> re.Pattern[str]:
    return re.compile(
        rf"""<(?P<prefix>(?:\w+:)?){name}(?=[\s/>])(?P<attributes>(?:[^>"'/]++|"[^"]*+"|'[^']*+')*+)"""
        rf"(?:/>|>(?P<inside>.*?)</(?P=prefix){name}>)",
        re.DOTALL,
    )


_DATA, _ROW, _CELL, _FORMULA, _COLUMN = map(_element, ("sheetData", "row", "c", "f", "col"))
_DIMENSION, _FILTER, _LINK, _LINKS = map(_element, ("dimension", "autoFilter", "hyperlink", "hyperlinks"))
_MERGE, _MERGES = map(_element, ("mergeCell", "mergeCells"))
_TABLE, _TABLE_COLUMNS, _TABLE_COLUMN = map(_element, ("table", "tableColumns", "tableColumn"))


def _attribute(element: re.Match[str] | None, name: str) -> str:
    found = element and re.search(rf"""\s{name}\s*=\s*["']([^"']*)""", element["attributes"])
    return found[1] if found else ""


def patch(xml: str, changes: Changes) -> str:
    data = _DATA.search(xml)
    if not data:
        raise ValueError("a worksheet has no cells")
    head, tail, prefix = xml[: data.start()], xml[data.end() :], data["prefix"]
    rows = _Rows(prefix, head).patched(data["inside"] or "", changes)
    bottom, right = max(row for row, _ in changes), max(column for _, column in changes)
    head = _DIMENSION.sub(lambda size: _reaching(size, bottom, right), head)
    tail = _FILTER.sub(lambda area: _filter_over_new_headers(area, changes), tail)
    written = {f"{letters(column)}{row + 1}" for row, column in changes}
    tail = _LINK.sub(lambda link: "" if _attribute(link, "ref") in written else link[0], tail)
    tail = _LINKS.sub(lambda links: links[0] if (links["inside"] or "").strip() else "", tail)
    return f"{head}<{prefix}sheetData>{rows}</{prefix}sheetData>{tail}"


def widen_table(xml: str, changes: Changes) -> str:
    """Take new headers into the table beside them, or sorting it would leave their columns behind."""
    table, columns = _TABLE.search(xml), _TABLE_COLUMNS.search(xml)
    if not table or not columns or _attribute(table, "headerRowCount") == "0":
        return xml
    top, left, _, right = corners(_attribute(table, "ref"))
    prefix, inside = columns["prefix"], columns["inside"]
    last_id = max(int(_attribute(column, "id")) for column in _TABLE_COLUMN.finditer(inside))
    while (top, right + 1) in changes:
        right, last_id = right + 1, last_id + 1
        inside += f'<{prefix}tableColumn id="{last_id}" name={quoteattr(changes[top, right])}/>'
    if inside == columns["inside"]:
        return xml
    listed = f'<{prefix}tableColumns count="{right - left + 1}">{inside}</{prefix}tableColumns>'
    xml = xml.replace(columns[0], listed)
    for holder in (_TABLE, _FILTER):
        xml = holder.sub(lambda area: _reaching(area, top, right), xml)
    return xml


def lengthen(xml: str, new_rows: range) -> str:
    """Take new rows into a table or filter that ends just above them, or sorting would leave them out."""

    def longer(area: re.Match[str]) -> str:
        ends_above = corners(_attribute(area, "ref") or "A1").bottom + 1 in new_rows
        return _reaching(area, new_rows[-1], 0) if ends_above else area[0]

    if not new_rows or _attribute(_TABLE.search(xml), "totalsRowCount") not in ("", "0"):
        return xml
    return _FILTER.sub(longer, _TABLE.sub(longer, xml))


def unmerge(xml: str, areas: Sequence[Area]) -> str:
    undone = set(areas)

    def rest(merges: re.Match[str]) -> str:
        every, prefix = _MERGE.finditer(merges["inside"] or ""), merges["prefix"]
        kept = "".join(merge[0] for merge in every if corners(_attribute(merge, "ref")) not in undone)
        return f"<{prefix}mergeCells>{kept}</{prefix}mergeCells>" if kept else ""

    return _MERGES.sub(rest, xml) if undone else xml


def _filter_over_new_headers(area: re.Match[str], changes: Changes) -> str:
    top = corners(_attribute(area, "ref") or "A1")[0]
    return _reaching(area, top, max((column for row, column in changes if row == top), default=0))


def _reaching(element: re.Match[str], row: int, column: int) -> str:
    """Return an element with its range grown to take in a cell."""
    if not (area := _attribute(element, "ref")):
        return element[0]
    top, left, bottom, right = corners(area)
    grown = f"{letters(left)}{top + 1}:{letters(max(right, column))}{max(bottom, row) + 1}"
    return re.sub(r"""(\sref\s*=\s*["'])[^"']*""", rf"\g<1>{grown}", element[0], count=1)


class _Rows:
    def __init__(self, prefix: str, head: str) -> None:
        self._prefix = prefix
        self._column_styles = [
            (range(int(_attribute(column, "min")) - 1, int(_attribute(column, "max"))), style)
            for column in _COLUMN.finditer(head)
            if (style := _attribute(column, "style"))
        ]
        # Excel stores a filled-down formula in its first cell only. These groups have lost that cell.
        self._orphaned: dict[str, Translator] = {}

    def patched(self, xml: str, changes: Changes) -> str:
        left = by_row(changes)
        rows, row = {}, -1
        for old in _ROW.finditer(xml):
            row = int(_attribute(old, "r") or row + 2) - 1
            touched = row in left or (self._orphaned and "shared" in old[0])
            rows[row] = self._row(row, old, left.pop(row, {})) if touched else old[0]
        rows |= {row: self._row(row, None, texts) for row, texts in left.items()}
        return "".join(rows[row] for row in sorted(rows))

    def _row(self, row: int, old: re.Match[str] | None, texts: dict[int, str]) -> str:
        inside, cells, styles, column = (old and old["inside"]) or "", {}, {}, -1
        for cell in _CELL.finditer(inside):
            column = column_of(_attribute(cell, "r"), column)
            styles[column] = _attribute(cell, "s")
            cells[column] = self._unshared(cell[0], f"{letters(column)}{row + 1}", replaced=column in texts)
        for column, text in texts.items():
            style = styles[column] if column in styles else self._inherited_style(old, column)
            cells[column] = self._cell(f"{letters(column)}{row + 1}", style, text)
        attributes = (
            re.sub(r"""\sspans=["'][^"']*["']""", "", old["attributes"]) if old else f' r="{row + 1}"'
        )
        ordered = "".join(cells[column] for column in sorted(cells))
        return f"<{self._prefix}row{attributes}>{ordered}{_CELL.sub('', inside)}</{self._prefix}row>"

    def _unshared(self, cell: str, reference: str, *, replaced: bool) -> str:
        formula = _FORMULA.search(cell) if "shared" in cell else None
        if not formula or _attribute(formula, "t") != "shared":
            return cell
        group = _attribute(formula, "si")
        if replaced and formula["inside"]:
            self._orphaned[group] = Translator(f"={unescape(formula['inside'])}", reference)
        if group not in self._orphaned:
            return cell
        own = escape(self._orphaned[group].translate_formula(reference)[1:])
        return cell.replace(formula[0], f"<{self._prefix}f>{own}</{self._prefix}f>")

    def _inherited_style(self, row: re.Match[str] | None, column: int) -> str:
        if _attribute(row, "customFormat") in ("1", "true"):
            return _attribute(row, "s")
        return next((style for columns, style in self._column_styles if column in columns), "")

    def _cell(self, reference: str, style: str, text: str) -> str:
        p = self._prefix
        start = f'<{p}c r="{reference}"' + (f' s="{style}"' if style else "")
        if not text:
            return f"{start}/>"
        stored = escape(re.sub(f"(?={ESCAPED.pattern})_", "_x005F_", text))
        return f'{start} t="inlineStr"><{p}is><{p}t xml:space="preserve">{stored}</{p}t></{p}is></{p}c>'
