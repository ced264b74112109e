"""Reads and writes a pipeline's tab and Published: one request to read and three to write, at any size."""

import json
import zlib
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from rs_factory.errors import PassingError
from rs_factory.services.google.sheets import Json, NoSuchTab, SheetsApi, tabs_in
from rs_factory.settings import Settings
from rs_factory.sheet import published
from rs_factory.sheet.columns import Columns
from rs_factory.sheet.google import updates
from rs_factory.sheet.google.tab import READ_FIELDS, Tab, fields, read_tab, read_tab_to_write
from rs_factory.sheet.grid import Changes, Grid, Place, by_row
from rs_factory.sheet.header import DEEPEST_HEADER, Header, require_tab
from rs_factory.sheet.rows import Batch, Rows
from rs_factory.sheet.table import Edit, Row, Table
from rs_factory.values import DeliveredFile

_TRIES = 3
_STAMP_KEY = "rs_factory_stamp"
_Index = dict[tuple[str, ...], list[int]]


class _Read(NamedTuple):
    reply: bytes
    table: Table
    rows: list[Row]
    tab_id: int
    stamp: str


# Most passes get the same reply as the last, and parsing a large reply is slow.
_last_reads: dict[Columns, _Read] = {}


class GoogleSheet:
    def __init__(self, settings: Settings, table: Table, before_request: Callable[[], None]) -> None:
        self._api = SheetsApi(settings, table.source, before_request)
        self._table, self._title, self._language = table, table.tab, settings.shop.language

    def read(self) -> list[Row]:
        reply = self._describe(READ_FIELDS)
        last = _last_reads.get(self._table.columns)
        if last is None or (last.reply, last.table) != (reply, self._table):
            tab = read_tab(tabs_in(reply)[0])
            marks = {
                each["metadataKey"]: each.get("metadataValue", "")
                for each in tab.described.get("developerMetadata", ())
            }
            last = _Read(
                reply, self._table, Rows(tab.grid, self._table).rows, tab.id, marks.get(_STAMP_KEY, "")
            )
        self._read = _last_reads[self._table.columns] = last
        return list(last.rows)

    def stamp(self) -> str:
        return self._read.stamp

    def swap_stamp(self, old: str, new: str) -> bool:
        """Swap the stamp in the tab's developer metadata, the one thing in Sheets that can be changed conditionally."""
        if not old:
            # Sheets refuses a second entry with the same id, so only one factory can create the stamp.
            mark = {
                "metadataId": zlib.crc32(f"{_STAMP_KEY}/{self._read.tab_id}".encode()) >> 1 or 1,
                "location": {"sheetId": self._read.tab_id},
                "visibility": "DOCUMENT",
                "metadataKey": _STAMP_KEY,
                "metadataValue": new,
            }
            return bool(self._api.update([{"createDeveloperMetadata": {"developerMetadata": mark}}]))
        change = {
            "dataFilters": [{"developerMetadataLookup": {"metadataKey": _STAMP_KEY, "metadataValue": old}}],
            "developerMetadata": {"metadataValue": new},
            "fields": "metadataValue",
        }
        replies = self._api.update([{"updateDeveloperMetadata": change}])
        return any(reply.get("updateDeveloperMetadata", {}).get("developerMetadata") for reply in replies)

    def write(self, edits: Sequence[Edit]) -> list[Edit]:
        return self._write(lambda rows: rows.plan(edits)) if edits else []

    def write_all(self, edits: Sequence[Edit], new_rows: Sequence[Mapping[str, str]]) -> None:
        if edits or new_rows:
            self._write(lambda rows: rows.plan_all(edits, new_rows))

    def _write(self, plan: Callable[[Rows], Batch]) -> list[Edit]:
        tab = read_tab_to_write(tabs_in(self._describe(fields()))[0])
        restored: dict[Place, Json] = {}
        undone: dict[Place, str] = {}
        for _ in range(_TRIES):
            rows = Rows(tab.grid.changed(undone) if undone else tab.grid, self._table)
            try:
                batch = plan(rows)
            except PassingError:
                if restored:
                    self._api.update(updates.put(tab, restored))
                raise
            changes = {place: text for place, text in batch.changes.items() if place[0] not in batch.new_rows}
            cells = restored | updates.text_cells(changes)
            # New rows get no link formats, which would double the size of the one request that must hold them all.
            new = {
                place: updates.plain_cell(text)
                for place, text in batch.changes.items()
                if place not in changes
            }
            if not (cells or new):
                return batch.landed
            self._api.update(
                updates.unmerge(tab, batch.split)
                + updates.widen(tab, cells | new)
                + updates.put(tab, cells)
                + (updates.append(tab, new) if new else [])
                + updates.widen_filter(tab, cells)
            )
            if not cells:
                return batch.landed
            before, tab = tab, read_tab_to_write(tabs_in(self._describe(fields()))[0])
            strays = MisplacedWrites(rows.grid, rows.header, tab.grid).strays(undone | changes)
            if not strays:
                return batch.landed
            undone = {place: rows.grid.text(*was) if was else "" for place, was in strays.items()}
            restored = {
                place: restored.get(was, _as_it_was(before, was)) if was else {}
                for place, was in strays.items()
            }
        self._api.update(updates.put(tab, restored))
        raise PassingError(
            "The sheet's rows keep moving. It will be written once they rest.",
            "แถวในชีตยังถูกย้ายอยู่ ระบบจะเขียนให้เมื่อหยุดย้ายแล้ว",
        )

    def publish(self, files: Sequence[DeliveredFile]) -> None:
        if not files:
            return
        title, requests = self._table.published_tab, []
        try:
            tab = read_tab(self._api.tabs(READ_FIELDS, title)[0])
        except NoSuchTab:
            tab, create = updates.new_tab(title)
            requests = [create]
        if cells := updates.text_cells(published.additions(tab.grid, self._table, files, self._language)):
            height = tab.grid.used_height()
            headers = {place: cell for place, cell in cells.items() if place[0] < height}
            new = {place: cell for place, cell in cells.items() if place not in headers}
            self._api.update(
                requests + updates.widen(tab, cells) + updates.put(tab, headers) + updates.append(tab, new)
            )

    def _describe(self, wanted: str) -> bytes:
        try:
            return self._api.describe(wanted, self._title)
        except NoSuchTab:
            every = {tab["properties"]["title"]: tab for tab in self._api.tabs(wanted)}
            self._title = require_tab(self._table, list(every), lambda title: read_tab(every[title]).grid)
            return json.dumps({"sheets": [every[self._title]]}).encode()


def _as_it_was(tab: Tab, place: Place) -> Json:
    entered = tab.cell(*place).get("userEnteredValue", {})
    if entered and "stringValue" not in entered:
        return {"userEnteredValue": entered}
    return updates.text_cell(tab.grid.links.get(place) or entered.get("stringValue", ""))


class MisplacedWrites:
    """Finds where a write went if rows or columns moved just before it, since Sheets is written by position.

    It compares the grid that the write was planned on with the grid that was read back.
    """

    def __init__(self, before: Grid, header: Header, after: Grid) -> None:
        self._before, self._header, self._after = before, header, after
        titles = [before.text(header.row, column) for column in range(len(before.rows[header.row]))]
        self._header_row = max(
            range(min(len(after.rows), DEEPEST_HEADER)),
            key=lambda row: len(set(before.rows[header.row]) & set(after.rows[row]) - {""}),
            default=0,
        )
        self._was = self._match_columns(titles)
        self._now = {was: now for now, was in self._was.items()}
        self._indexes: dict[tuple[int, ...], tuple[_Index, _Index]] = {}

    def strays(self, written: Changes) -> dict[Place, Place | None]:
        """Map each cell that was written by mistake to where it was before, or to None if it is new."""
        strays: dict[Place, Place | None] = {}
        for row, texts in by_row(written).items():
            columns = list(texts)
            if any(self._after.text(row, column) != texts[column] for column in columns):
                continue  # moved or typed over after the write, which was in time
            sources = [self._source_column(column) for column in columns]
            origin = self._source_row(row, sources)
            if origin != row or sources != columns:
                for column, source in zip(columns, sources, strict=True):
                    strays[row, column] = None if origin is None or source is None else (origin, source)
        return strays

    def _match_columns(self, titles: list[str]) -> dict[int, int]:
        width = len(self._after.rows[self._header_row]) if self._after.rows else 0
        now = [self._after.text(self._header_row, column) for column in range(width)]
        single = [title for title in titles if title and titles.count(title) == now.count(title) == 1]
        return {now.index(title): titles.index(title) for title in single}

    def _source_column(self, column: int) -> int | None:
        """Return where a column was before. One with no header has moved as far as its left-hand neighbour."""
        if column in self._was:
            return self._was[column]
        left = max((now for now in self._was if now < column), default=None)
        source = column if left is None else self._was[left] + column - left
        return None if source in self._now else source

    def _source_row(self, row: int, overwritten: Sequence[int | None]) -> int | None:
        if row <= self._header_row:
            source = row - self._header_row + self._header.row
            return source if source >= 0 else None
        intact = tuple(c for c in self._header.columns.values() if c in self._now and c not in overwritten)
        ids = tuple(column for column in intact if column == self._header.columns.get("id"))
        for columns in (intact, ids):
            found = self._read(self._after, row, [self._now[column] for column in columns])
            if any(found) and found == self._read(self._before, row, columns):
                return row
            if any(found) and (alike := self._index(columns)[0].get(found)):
                return min(alike, key=lambda other: abs(other - row))
        # Nothing like it was there before: a new row, unless it is ours with something just typed into it.
        blank = not any(self._after.text(row, self._now[column]) for column in intact)
        aimed_at = self._read(self._before, row, intact)
        if blank:
            return None if any(aimed_at) else row
        return None if aimed_at in self._index(intact)[1] else row

    def _index(self, columns: tuple[int, ...]) -> tuple[_Index, _Index]:
        """Index the rows, before and after the write, by what they hold in some columns."""
        if columns not in self._indexes:
            before, after = self._indexes[columns] = defaultdict(list), defaultdict(list)
            moved = [self._now[column] for column in columns]
            for row in range(len(self._before.rows)):
                before[self._read(self._before, row, columns)].append(row)
            for row in range(len(self._after.rows)):
                after[self._read(self._after, row, moved)].append(row)
        return self._indexes[columns]

    @staticmethod
    def _read(grid: Grid, row: int, columns: Sequence[int]) -> tuple[str, ...]:
        return tuple(grid.text(row, column) for column in columns)
