"""Finds where a write went if rows or columns moved just before it, since Sheets is written by position."""

from collections import defaultdict
from collections.abc import Sequence

from rs_factory.sheet.grid import Changes, Grid, Place, by_row
from rs_factory.sheet.header import DEEPEST_HEADER, Header

_Index = dict[tuple[str, ...], list[int]]


class MisplacedWrites:
    """Compares the grid that a write was planned on with the grid that was read back."""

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
