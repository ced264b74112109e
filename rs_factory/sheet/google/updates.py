"""Builds the requests that change a tab's cells."""

import re
import zlib
from collections.abc import Mapping, Sequence
from itertools import groupby

from rs_factory.services.google.sheets import Json
from rs_factory.sheet.cells import utf16_length
from rs_factory.sheet.google.tab import Tab
from rs_factory.sheet.grid import Area, Changes, Grid, Place

_WRITTEN = "userEnteredValue,textFormatRuns,userEnteredFormat.textFormat.link"


def text_cell(text: str) -> Json:
    """Build a cell whose links can be clicked. Its text is stored raw, whatever it begins with."""
    if not text:
        return {}
    runs: list[Json] = []
    for link in re.finditer(r"https?://\S+", text):
        runs.append({"startIndex": utf16_length(text[: link.start()]), "format": {"link": {"uri": link[0]}}})
        if link.end() < len(text):
            runs.append({"startIndex": utf16_length(text[: link.end()]), "format": {}})
    return plain_cell(text) | ({"textFormatRuns": runs} if runs else {})


def plain_cell(text: str) -> Json:
    return {"userEnteredValue": {"stringValue": text}}


def text_cells(changes: Changes) -> dict[Place, Json]:
    return {place: text_cell(text) for place, text in changes.items()}


def new_tab(title: str) -> tuple[Tab, Json]:
    """Return a new tab and the request that adds it. Its id is chosen here, so that the same batch can fill it."""
    tab = Tab(title, zlib.crc32(title.encode()) >> 1, 1000, 26, Grid(f"Google Sheet ({title})", []), {})
    size = {"rowCount": tab.height, "columnCount": tab.width, "frozenRowCount": 1}
    return tab, {"addSheet": {"properties": {"sheetId": tab.id, "title": title, "gridProperties": size}}}


def widen(tab: Tab, cells: Mapping[Place, Json]) -> list[Json]:
    lacking = max((column + 1 for _, column in cells), default=0) - tab.width
    request = {"appendDimension": {"sheetId": tab.id, "dimension": "COLUMNS", "length": lacking}}
    return [request] if lacking > 0 else []


def unmerge(tab: Tab, areas: Sequence[Area]) -> list[Json]:
    return [
        {
            "unmergeCells": {
                "range": {"sheetId": tab.id, "startRowIndex": top, "endRowIndex": bottom + 1}
                | {"startColumnIndex": left, "endColumnIndex": right + 1}
            }
        }
        for top, left, bottom, right in areas
    ]


def put(tab: Tab, cells: Mapping[Place, Json]) -> list[Json]:
    """Build one request for each unbroken run of cells down a column."""
    ordered = enumerate(sorted(cells, key=lambda place: place[::-1]))
    requests = []
    for _, run in groupby(ordered, lambda item: (item[1][1], item[1][0] - item[0])):
        places = [place for _, place in run]
        start = {"sheetId": tab.id, "rowIndex": places[0][0], "columnIndex": places[0][1]}
        rows = [{"values": [cells[place]]} for place in places]
        requests.append({"updateCells": {"start": start, "rows": rows, "fields": _WRITTEN}})
    return requests


def append(tab: Tab, cells: Mapping[Place, Json]) -> list[Json]:
    """Build the request that appends whole rows, which Sheets itself places below the last row in use."""
    width = max(column + 1 for _, column in cells)
    rows = [
        {"values": [cells.get((row, column), {}) for column in range(width)]}
        for row in sorted({row for row, _ in cells})
    ]
    return [{"appendCells": {"sheetId": tab.id, "rows": rows, "fields": _WRITTEN}}]


def widen_filter(tab: Tab, cells: Mapping[Place, Json]) -> list[Json]:
    """Take new headers into the tab's Table or filter, or sorting with it would leave their columns behind."""
    tables, old = tab.described.get("tables", []), tab.described.get("basicFilter", {})
    # Only the last Table can grow to the right without running into another.
    table: Json = max(tables, key=lambda each: each["range"]["endColumnIndex"], default={})
    if "range" in old and "tableId" not in old:
        table = {}  # the rows are under a plain filter, and the Table is something else
    area = (table or old).get("range", {})
    end = max((column + 1 for row, column in cells if row == area.get("startRowIndex", 0)), default=0)
    if end <= area.get("endColumnIndex", end):
        return []
    wider = {"range": area | {"endColumnIndex": end}}
    if table:
        return [{"updateTable": {"table": {"tableId": table["tableId"]} | wider, "fields": "range"}}]
    # Sending its sort order back would sort the rows again.
    kept = {"filterSpecs": old["filterSpecs"]} if "filterSpecs" in old else {}
    return [{"setBasicFilter": {"filter": kept | wider}}]
