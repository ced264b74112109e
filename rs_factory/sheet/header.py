"""Finds a table's tab, its header row, and which column is which."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import count

from rs_factory.errors import Language, SetupError
from rs_factory.settings.mistakes import nearest
from rs_factory.sheet.cells import key, trimmed
from rs_factory.sheet.grid import Changes, Grid, letters
from rs_factory.sheet.table import Table
from rs_factory.sheet.words import language_of

DEEPEST_HEADER = 100
_ASIDE = re.compile(r"[(\[].*", re.DOTALL)


@dataclass(frozen=True)
class Header:
    row: int
    columns: dict[str, int]
    language: Language


class HeaderNames:
    """The headers that one kind of tab may have. A header named in the settings is its column's only one."""

    def __init__(self, table: Table, *, published: bool = False) -> None:
        columns = table.columns
        known = columns.published if published else {column.name: column.headers for column in columns.all}
        chosen = {} if published else _chosen(table)
        self._known, self._chosen, self._added = known, chosen, {*columns.added, *columns.outputs}
        self._needed = ("link",) if published else (columns.title, "status")
        self._lenient = {column.name for column in columns.all if column.lenient}
        self._setting = f"[{table.section}.columns]"
        self._columns = {
            key(word): column
            for column, words in known.items()
            if column not in chosen
            for word in (column, *words.split())
        } | {key(word): column for column, word in chosen.items()}

    def word(self, column: str, language: Language) -> str:
        return self._chosen.get(column) or (self._known[column].split()[0] if language == "th" else column)

    def matches(self, cells: Sequence[str]) -> dict[str, list[int]]:
        """Return the places in a row that bear each column's name. "Price (THB)" counts when "Price" is absent."""
        plain: dict[str, list[int]] = {}
        with_aside: dict[str, list[int]] = {}
        for place, text in enumerate(cells):
            if not key(text):
                continue
            if column := self._columns.get(key(text)):
                plain.setdefault(column, []).append(place)
            elif (column := self._columns.get(key(_ASIDE.sub("", text)))) and column not in self._added:
                with_aside.setdefault(column, []).append(place)
        return with_aside | plain

    def best_row(self, rows: Sequence[Sequence[str]]) -> tuple[int, dict[str, list[int]]]:
        """Find the first row with the needed headers, or else the row that comes nearest."""
        best: tuple[int, dict[str, list[int]]] = 0, {}
        for number, cells in enumerate(rows[:DEEPEST_HEADER]):
            matches = self.matches(cells)
            if all(column in matches for column in self._needed):
                return number, matches
            if len(matches) > len(best[1]):
                best = number, matches
        return best

    def fit(self, grid: Grid) -> bool:
        return self.best_row(grid.rows)[1].keys() >= set(self._needed)

    def find(self, grid: Grid) -> Header:
        row, matches = self.best_row(grid.rows)
        for column in (*self._needed, *(name for name in self._chosen if name not in self._added)):
            if column not in matches:
                raise SetupError(
                    f'{grid.name} has no "{self.word(column, "en")}" column. '
                    f"Add that header, or name yours under {self._setting} in factory.toml.",
                    f'{grid.name} ไม่มีคอลัมน์ "{self.word(column, "th")}" '
                    f"กรุณาเพิ่มหัวคอลัมน์นี้ หรือระบุชื่อที่ใช้ไว้ใต้ {self._setting} ใน factory.toml",
                )
        for column, places in matches.items():
            if column in self._lenient:
                # Prefer the header that is the column's own name, or else take the first.
                own = [place for place in places if key(grid.text(row, place)) == key(column)]
                places[:] = own or places
            elif len(places) > 1:
                one, other = (f'{letters(n)} ("{" ".join(grid.text(row, n).split())}")' for n in places[:2])
                raise SetupError(
                    f"In {grid.name}, columns {one} and {other} both mean {column}. Rename one of them.",
                    f"ใน {grid.name} คอลัมน์ {one} และ {other} หมายถึง {column} ทั้งคู่ กรุณาเปลี่ยนชื่อคอลัมน์ใดคอลัมน์หนึ่ง",
                )
        columns = {column: places[0] for column, places in matches.items()}
        ours = [grid.text(row, place) for column, place in columns.items() if column not in self._lenient]
        thai = sum(language_of(text) == "th" for text in ours)
        return Header(row, columns, "th" if thai * 2 >= len(ours) else "en")

    def extend(self, grid: Grid, header: Header, wanted: Iterable[str]) -> tuple[dict[str, int], Changes]:
        """Return every column's place once the missing ones are added, and the new headers.

        They take the nearest empty columns: one beyond a gap would be left behind when people sort.
        """
        missing = [column for column in dict.fromkeys(wanted) if column not in header.columns]
        used = grid.used_columns(header.row) if missing else set()
        free = (place for place in count(max(header.columns.values(), default=-1) + 1) if place not in used)
        added = dict(zip(missing, free, strict=False))
        headers = {(header.row, place): self.word(column, header.language) for column, place in added.items()}
        return header.columns | added, headers


def _chosen(table: Table) -> Mapping[str, str]:
    names, setting = table.columns.names, f"[{table.section}.columns]"
    for column in table.headers:
        if column not in names:
            raise SetupError(
                f'factory.toml: "{column}" under {setting} is not one of the factory\'s columns. '
                f'Write a line such as: {nearest(column, names) or table.columns.title} = "your header"'
            )
    if len({key(word) for word in table.headers.values()} - {""}) < len(table.headers):
        raise SetupError(f"factory.toml: each line under {setting} needs a header of its own.")
    return table.headers


def tab_named(wanted: str, titles: Iterable[str]) -> str | None:
    return next((title for title in titles if trimmed(title).casefold() == wanted.casefold()), None)


def find_tab(table: Table, titles: Sequence[str], read_tab: Callable[[str], Grid]) -> str | None:
    """Find the tab that the settings name. If the default name is missing, find the tab by its headers."""
    if named := tab_named(table.tab, titles):
        return named
    if table.tab != table.columns.usual_tab:
        return None
    others = [title for title in titles if title != tab_named(table.published_tab, titles)]
    fitting = [title for title in others if HeaderNames(table).fit(read_tab(title))]
    if len(fitting) > 1:
        raise _no_tab(table, fitting)
    return fitting[0] if fitting else None


def require_tab(table: Table, titles: Sequence[str], read_tab: Callable[[str], Grid]) -> str:
    if (title := find_tab(table, titles, read_tab)) is None:
        raise _no_tab(table, titles)
    return title


def _no_tab(table: Table, titles: Sequence[str]) -> SetupError:
    listed, setting, title = ", ".join(titles), f"{table.section}.{table.tab_key}", table.columns.title
    return SetupError(
        f'The sheet has no "{table.tab}" tab. Give that name to the tab with the {title} and status '
        f"columns, or set {setting} in factory.toml. Tabs found: {listed}.",
        f'ไม่พบแท็บ "{table.tab}" กรุณาตั้งชื่อนี้ให้แท็บที่มีคอลัมน์{HeaderNames(table).word(title, "th")}และสถานะ '
        f"หรือตั้งค่า {setting} ใน factory.toml แท็บที่พบ: {listed}",
    )
