"""Reads one tab, as Sheets describes it, into a grid."""

from dataclasses import dataclass

from rs_factory.services.google.sheets import Json
from rs_factory.sheet.cells import utf16_length
from rs_factory.sheet.grid import Area, Grid, Place, link_behind, link_in_formula, with_strikes

_CELL = (
    "formattedValue,hyperlink,textFormatRuns(startIndex,format(link/uri,strikethrough)),"
    "userEnteredFormat/textFormat/strikethrough,"
    "chipRuns(startIndex,chip/richLinkProperties/uri)"
)
_FORMAT_FIELDS = frozenset(("userEnteredFormat", "hyperlink", "textFormatRuns", "chipRuns"))
_PROPERTIES = "properties(sheetId,title,gridProperties(rowCount,columnCount))"


def fields(*, tab: str = "merges,basicFilter,tables", cell: str = "userEnteredValue") -> str:
    """Return the field mask for reading a tab. By default it asks for all that a write needs."""
    return f"{_PROPERTIES},{tab},data/rowData/values({_CELL},{cell})"


# A read leaves out the typed text, which would nearly double its size.
READ_FIELDS = fields(
    tab="merges,developerMetadata(metadataKey,metadataValue)",
    cell="userEnteredValue(numberValue,formulaValue)",
)


@dataclass(frozen=True)
class Tab:
    title: str
    id: int
    height: int
    width: int
    grid: Grid
    described: Json

    def cell(self, row: int, column: int) -> Json:
        rows = _row_data(self.described)
        cells = rows[row].get("values", []) if row < len(rows) else []
        return cells[column] if column < len(cells) else {}

    def is_typed(self, column: int) -> bool:
        """Return whether a Table gives this column a type. Sheets then refuses a dropdown or a number format there."""
        return any(
            table["range"].get("startColumnIndex", 0) + each.get("columnIndex", 0) == column
            for table in self.described.get("tables", ())
            for each in table.get("columnProperties", ())
            if each.get("columnType", "COLUMN_TYPE_UNSPECIFIED") != "COLUMN_TYPE_UNSPECIFIED"
        )


def read_tab(described: Json) -> Tab:
    properties, rows = described["properties"], [row.get("values", ()) for row in _row_data(described)]
    title, size = properties["title"], properties.get("gridProperties", {})
    grid = Grid(
        f"Google Sheet ({title})", [[cell.get("formattedValue", "") for cell in cells] for cells in rows]
    )
    for row, cells in enumerate(rows):
        for column, cell in enumerate(cells):
            if cell.get("userEnteredValue") or not _FORMAT_FIELDS.isdisjoint(cell):
                _read_hidden_values(grid, (row, column), cell)
    for merge in described.get("merges", ()):
        top, left = merge.get("startRowIndex", 0), merge.get("startColumnIndex", 0)
        grid.merged.append(Area(top, left, merge["endRowIndex"] - 1, merge["endColumnIndex"] - 1))
    return Tab(
        title,
        properties.get("sheetId", 0),
        size.get("rowCount", 0),
        size.get("columnCount", 0),
        grid,
        described,
    )


def read_tab_to_write(described: Json) -> Tab:
    """Read a tab, and also mark the cells that array formulas fill, which must not be written."""
    tab = read_tab(described)
    for row, cells in enumerate(_row_data(described)):
        for column, cell in enumerate(cells.get("values", ())):
            if cell.get("formattedValue") and "userEnteredValue" not in cell:
                tab.grid.spilled.add((row, column))
                tab.grid.spilled |= {(row - 1, column)} & tab.grid.formulas
    return tab


def _row_data(described: Json) -> list[Json]:
    return described["data"][0].get("rowData", []) if described.get("data") else []


def _read_hidden_values(grid: Grid, place: Place, cell: Json) -> None:
    link, entered = "", cell.get("userEnteredValue", {})
    if "numberValue" in entered:
        grid.numbers[place] = entered["numberValue"]
    if "formulaValue" in entered:
        grid.formulas.add(place)
        link = link_in_formula(entered["formulaValue"])
    if "textFormatRuns" in cell or "chipRuns" in cell:
        link = link or _with_links(cell)
    if "hyperlink" in cell:
        link = link or link_behind(cell.get("formattedValue", ""), cell["hyperlink"])
    if link:
        grid.links[place] = link
    if ("userEnteredFormat" in cell or "textFormatRuns" in cell) and (struck := _struck(cell)):
        grid.struck[place] = struck


def _struck(cell: Json) -> str:
    """Return a cell's text with its struck parts marked, or blank if it has none."""
    whole = cell.get("userEnteredFormat", {}).get("textFormat", {}).get("strikethrough", False)
    struck_from = {0: whole} | {
        run.get("startIndex", 0): run.get("format", {}).get("strikethrough", whole)
        for run in cell.get("textFormatRuns", ())
    }
    if not any(struck_from.values()):
        return ""
    units = cell.get("formattedValue", "").encode("utf-16-le", "surrogatepass")
    spans = zip(struck_from, [*list(struck_from)[1:], len(units)], strict=True)
    return with_strikes(
        (units[2 * a : 2 * b].decode("utf-16-le", "ignore"), struck_from[a]) for a, b in spans
    )


def _with_links(cell: Json) -> str:
    """Return a cell's lines, with links in place of each line that has any, or blank if none has."""
    shown = cell.get("formattedValue", "")
    # A chip's place is counted in the entered text, where it is one character, so only its order is sure.
    if chips := [uri for run in cell.get("chipRuns", ()) if (uri := _uri(run, "chip", "richLinkProperties"))]:
        return "\n".join(chips + [word for word in shown.split() if "://" in word and word not in chips])
    runs = cell.get("textFormatRuns", [])
    starts = [run.get("startIndex", 0) for run in runs]
    spans = list(zip(starts, [*starts[1:], utf16_length(shown)], runs, strict=False))
    lines: list[str] = []
    start = 0
    for line in shown.split("\n"):
        end = start + utf16_length(line)
        links = [
            link_behind(line, _uri(run, "format", "link")) for a, b, run in spans if a < end and b > start
        ]
        lines += dict.fromkeys(filter(None, links)) or [line]
        start = end + 1
    return "" if lines == shown.split("\n") else "\n".join(lines)


def _uri(run: Json, outer: str, inner: str) -> str:
    return str(run.get(outer, {}).get(inner, {}).get("uri", ""))
