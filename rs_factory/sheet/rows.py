"""Reads a pipeline's rows from a grid, and plans the cells that a batch of edits would change."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from rs_factory.errors import Language, PassingError, SetupError
from rs_factory.sheet.cells import key, tidy, trimmed
from rs_factory.sheet.columns import FOR_SHOW, Columns
from rs_factory.sheet.grid import Area, Changes, Grid, Place, by_row, check_row_count, letters
from rs_factory.sheet.header import Header, HeaderNames
from rs_factory.sheet.table import Edit, Row, Table
from rs_factory.sheet.times import day_first, months_come_first, serial_text
from rs_factory.sheet.words import language_of, status_value, status_word

_TIME_COLUMNS = ("created_at", "finished_at", "offer_ends")
# In post_at, the order of day and month is never guessed from the other rows.
_SERIAL_COLUMNS = (*_TIME_COLUMNS, "post_at")
_PLACEHOLDERS = frozenset(("-", "--", "–", "—", "n/a", "N/A"))
_STRUCK_COLUMNS = ("price", "description")
# A web shop's two prices, which serve a row that has no price of its own.
_SALE_PRICE, _REGULAR_PRICE = (
    frozenset(map(key, headers.split()))
    for headers in ("sale_price ราคาโปร ราคาพิเศษ", "regular_price ราคาปกติ")
)


@dataclass
class Batch:
    """One write: its cells, and the edits that have landed once they are written."""

    changes: Changes = field(default_factory=dict)
    landed: list[Edit] = field(default_factory=list)
    # Merged ranges to take apart first.
    split: list[Area] = field(default_factory=list)
    new_rows: range = range(0)


class Rows:
    def __init__(self, grid: Grid, table: Table) -> None:
        self.grid, self._columns, self._names = grid, table.columns, HeaderNames(table)
        self.header, self._shops_cells = self._names.find(grid), table.shops_cells
        self._merges = Merges(grid, self.header, self._columns)

    @cached_property
    def rows(self) -> list[Row]:
        columns = sorted(self.header.columns.items(), key=lambda item: item[1])
        width = columns[-1][1] + 1
        title = self._columns.title
        titled, status = (self.grid.text(self.header.row, self.header.columns[c]) for c in (title, "status"))
        may_be_blank = [column.name for column in self._columns.all if column.dash_is_blank]
        hidden, web_prices = self._with_strikes_and_merges(self._hidden_values()), self._web_price_places()
        rows = []
        for index in range(self.header.row + 1, len(self.grid.rows)):
            shown = self.grid.rows[index]
            if len(shown) < width:
                shown = shown + [""] * (width - len(shown))
            cells = {
                name: text for name, place in columns if shown[place] and (text := trimmed(shown[place]))
            }
            if index in hidden:
                cells = {name: text for name, text in (cells | hidden[index]).items() if text}
            for name in may_be_blank:
                if cells.get(name) in _PLACEHOLDERS:
                    del cells[name]
            if theirs := self._shops_cells.get(cells.get("id", "")):
                cells = {name: text for name, text in cells.items() if theirs.get(name) != text}
            if any(web_prices) and cells and "price" not in cells:
                cells = self._web_prices(index, web_prices) | cells
            if typed := cells.pop("status", ""):
                if typed == status and cells.get(title) == titled:
                    continue  # the header, repeated further down
                if value := status_value(typed):
                    cells["status"] = value
            if cells:
                rows.append(Row(index + 1, cells))
        return rows

    def _hidden_values(self) -> dict[int, dict[str, str]]:
        """Return the cells to read in place of those shown: links for display text, and dates in a fixed order."""
        names = {place: name for name, place in self.header.columns.items()}
        hidden: dict[int, dict[str, str]] = defaultdict(dict)
        linked = {column.name for column in self._columns.all if column.holds_links}
        for (row, column), link in self.grid.links.items():
            if names.get(column) in linked:
                hidden[row][names[column]] = trimmed(link)
        for place in (place for place, name in names.items() if name in _TIME_COLUMNS):
            shown = {row: cells[place] for row, cells in enumerate(self.grid.rows) if place < len(cells)}
            slashed = {row: trimmed(text) for row, text in shown.items() if "/" in text}
            if months_come_first(slashed.values()):
                for row, text in slashed.items():
                    hidden[row][names[place]] = day_first(text)
        for (row, column), days in self.grid.numbers.items():
            if names.get(column) in _SERIAL_COLUMNS and 10_000 < days < 1_000_000:
                hidden[row][names[column]] = serial_text(days)
        return hidden

    def _with_strikes_and_merges(self, hidden: dict[int, dict[str, str]]) -> dict[int, dict[str, str]]:
        names = {place: name for name, place in self.header.columns.items()}
        title = self.header.columns[self._columns.title]
        for (row, column), text in self.grid.struck.items():
            # A row that is struck through from its name on has been ticked off, not corrected.
            if names.get(column) in _STRUCK_COLUMNS and not self.grid.struck.get((row, title), "").startswith(
                "~~"
            ):
                hidden[row][names[column]] = trimmed(text)
        for area, sharing in self._merges.sharing.items():
            name = names[area.left]
            for row in sharing:
                hidden[row][name] = hidden[area.top].get(name) or self.grid.text(area.top, area.left)
        return hidden

    def _web_price_places(self) -> list[list[int]]:
        headers = self.grid.rows[self.header.row] if "price" in self._columns.names else []
        free = {n: key(text) for n, text in enumerate(headers) if n not in self.header.columns.values()}
        return [[n for n in free if free[n] in words][:1] for words in (_SALE_PRICE, _REGULAR_PRICE)]

    def _web_prices(self, row: int, places: list[list[int]]) -> dict[str, str]:
        """Return the sale price with the regular one as the old price, or else the regular one alone."""
        texts = (self.grid.text(row, place) for found in places for place in found)
        given = dict.fromkeys(text for text in texts if text.strip("0.,") and text not in _PLACEHOLDERS)
        return dict(zip(("price", "old_price"), given, strict=False))

    @cached_property
    def status_language(self) -> Language:
        """The language of most status words in use, since a sheet's filters and dropdowns are built on those."""
        place = self.header.columns["status"]
        typed = Counter(self.grid.text(row.number - 1, place) for row in self.rows if row.status)
        lead = sum(count if language_of(word) == "th" else -count for word, count in typed.items())
        return self.header.language if lead == 0 else "th" if lead > 0 else "en"

    def plan(self, edits: Sequence[Edit]) -> Batch:
        """Plan the batch for `Sheet.write`."""
        wanted, landed = self._wanted(edits)
        return self._batch(wanted, landed)

    def plan_all(self, edits: Sequence[Edit], new_rows: Sequence[Mapping[str, str]]) -> Batch:
        """Plan the batch for `Sheet.write_all`."""
        wanted, landed = self._wanted(edits)
        if len(landed) < len(edits):
            raise PassingError(
                "Somebody has just changed the same cells in the sheet. Try again.",
                "มีคนเพิ่งแก้ช่องเดียวกันในชีต กรุณาลองใหม่",
            )
        there = {row["id"] for row in self.rows}
        lacking = [cells for cells in new_rows if cells["id"] not in there]
        first = self.grid.used_height()
        places = range(first, first + len(lacking))
        check_row_count(f"With these rows, {self.grid.name}", places.stop)
        for row, cells in zip(places, lacking, strict=True):
            wanted |= {(row, name): tidy(text) for name, text in cells.items() if text}
        return self._batch(wanted, landed, places)

    def _batch(
        self, wanted: Mapping[tuple[int, str], str], landed: list[Edit], new_rows: range = range(0)
    ) -> Batch:
        changes = self._placed(wanted) if wanted else {}
        split = self._merges.in_the_way(changes)
        return Batch(self._merges.copies(split, self.grid) | changes, landed, split, new_rows)

    def _wanted(self, edits: Sequence[Edit]) -> tuple[dict[tuple[int, str], str], list[Edit]]:
        finder = _RowFinder(self.rows)
        wanted: dict[tuple[int, str], str] = {}
        landed = []
        for edit in edits:
            new = {column: tidy(text) for column, text in edit.cells.items()}
            row = finder.find(edit.row, new)
            # New text already in place is no conflict: a write whose answer was lost gets repeated.
            if row and all(row[column] in (edit.row[column], text) for column, text in new.items()):
                wanted |= {(row.number - 1, name): text for name, text in new.items() if row[name] != text}
                landed.append(edit)
        return wanted, landed

    def _placed(self, wanted: Mapping[tuple[int, str], str]) -> Changes:
        named = list(dict.fromkeys(column for _, column in wanted))
        new = set(named) - self.header.columns.keys()
        named += [column.name for column in self._columns.all if column.comes_with in new]
        columns, changes = self._names.extend(self.grid, self.header, (*self._columns.added, *named))
        for (row, column), text in wanted.items():
            place = row, columns[column]
            is_formula = place in self.grid.formulas or place in self.grid.spilled
            if is_formula and (column in self._columns.texts or column in FOR_SHOW):
                continue  # a formula there is a person's own
            if place in self.grid.spilled:
                raise self._spill_error(place, column)
            changes[place] = status_word(text, self.status_language) if column == "status" else text
        return changes

    def _spill_error(self, place: Place, column: str) -> SetupError:
        cell = f"{letters(place[1])}{place[0] + 1}"
        return SetupError(
            f"In {self.grid.name}, an array formula fills {cell}, where the factory must write the {column}. "
            "Replace that formula with plain values.",
            f"ใน {self.grid.name} ช่อง {cell} มาจากสูตรอาร์เรย์ แต่ระบบต้องเขียน {column} ลงช่องนี้ "
            "กรุณาเปลี่ยนสูตรนั้นเป็นค่าธรรมดา",
        )


class _RowFinder:
    """Finds rows that were read earlier, wherever they have moved, and never gives one row to two of them."""

    def __init__(self, rows: list[Row]) -> None:
        self._rows = rows
        self._by_id: dict[str, list[Row]] = defaultdict(list)
        for row in rows:
            self._by_id[row["id"]].append(row)
        self._found: dict[tuple[int, frozenset[tuple[str, str]]], Row | None] = {}

    @cached_property
    def _unmatched(self) -> dict[frozenset[tuple[str, str]], dict[int, Row]]:
        alike: dict[frozenset[tuple[str, str]], dict[int, Row]] = defaultdict(dict)
        for row in reversed(self._rows):
            alike[frozenset(row.cells.items())][row.number] = row
        return alike

    def find(self, read: Row, new: Mapping[str, str]) -> Row | None:
        renamed = new.get("id", read["id"]) != read["id"]
        # An id that is being replaced was shared, so the row that still has it may be the other one.
        if read["id"] and not renamed and len(self._by_id[read["id"]]) == 1:
            return self._by_id[read["id"]][0]
        before = frozenset(read.cells.items())
        after = frozenset(item for item in {**read.cells, **new}.items() if item[1])
        if (read.number, before) not in self._found:
            self._found[read.number, before] = self._match(
                read.number, *((after, before) if renamed else (before, after))
            )
        return self._found[read.number, before]

    def _match(self, number: int, *forms: frozenset[tuple[str, str]]) -> Row | None:
        groups = [self._unmatched[form] for form in forms]
        for alike in groups:
            if number in alike:
                return alike.pop(number)
        return next((alike.popitem()[1] for alike in groups if alike), None)


class Merges:
    """The merged ranges of a table, and the rows that share each one's text.

    Facts are shared. So is a status or other request, but only among rows with names of their own: a block under
    one merged name is one product, to be made once. An id, a text or an output is one row's alone.
    """

    def __init__(self, grid: Grid, header: Header, columns: Columns) -> None:
        self._areas = [area for area in grid.merged if area.top > header.row]
        names = {place: name for name, place in header.columns.items()}
        title, last = header.columns[columns.title], len(grid.rows) - 1
        # A heading across the table fills nothing to its right, so only a range's first column counts.
        below = {area: range(area.top + 1, min(area.bottom, last) + 1) for area in self._areas}
        covered = {(row, area.left) for area, rows in below.items() for row in rows}

        def shares(row: int, name: str) -> bool:
            if name in columns.facts:
                return any(grid.text(row, place) for place in names if (row, place) not in covered)
            is_request = name != "id" and name in columns.having("control")
            return is_request and bool(grid.text(row, title)) and (row, title) not in covered

        # The rows under a range's first that show its text.
        self.sharing: dict[Area, list[int]] = {
            area: sharing
            for area, rows in below.items()
            if area.left in names and (sharing := [row for row in rows if shares(row, names[area.left])])
        }

    def in_the_way(self, changes: Changes) -> list[Area]:
        """Return the merged ranges in which a write would be hidden, or would show in other rows too."""
        written = by_row(changes) if self._areas else {}
        last = max(written, default=0)
        return [
            area
            for area in self._areas
            if any(
                area.left <= column <= area.right and (area in self.sharing or (row, column) != area[:2])
                for row in range(area.top, min(area.bottom, last) + 1)
                for column in written.get(row, ())
            )
        ]

    def copies(self, areas: list[Area], grid: Grid) -> Changes:
        """Return the writes that give each sharing row its own copy of these ranges' text."""
        return {
            (row, area.left): grid.links.get(area[:2]) or grid.struck.get(area[:2]) or grid.text(*area[:2])
            for area in areas
            for row in self.sharing.get(area, ())
        }
