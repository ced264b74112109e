"""Finding the header row, and which column is which."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import count

from rs_factory.errors import Language, SetupError
from rs_factory.sheet.cells import key
from rs_factory.sheet.grid import Changes, Grid, letters
from rs_factory.sheet.table import FACTORY_COLUMNS, TEXT_COLUMNS
from rs_factory.sheet.words import PRODUCT_HEADERS, PUBLISHED_HEADERS, language_of

DEEPEST_HEADER = 100
ADDED_COLUMNS = ("id", *TEXT_COLUMNS, *FACTORY_COLUMNS)
_ASIDE = re.compile(r"[(\[].*", re.DOTALL)


@dataclass(frozen=True)
class Header:
    row: int
    columns: dict[str, int]
    language: Language


class Names:
    """The headers that one kind of tab may have. One `chosen` in the settings is its column's only name."""

    def __init__(self, known: Mapping[str, str], needed: Sequence[str], chosen: Mapping[str, str]) -> None:
        self._known, self._needed, self._chosen = known, needed, chosen
        self._columns = {
            key(word): column
            for column, words in known.items()
            if column not in chosen
            for word in (column, *words.split())
        } | {key(word): column for column, word in chosen.items()}

    def word(self, column: str, language: Language) -> str:
        return self._chosen.get(column) or (self._known[column].split()[0] if language == "th" else column)

    def claims(self, cells: Sequence[str]) -> dict[str, list[int]]:
        """The places in a row that bear each column's name. "Price (THB)" counts when "Price" is absent."""
        plain: dict[str, list[int]] = {}
        with_aside: dict[str, list[int]] = {}
        for place, text in enumerate(cells):
            if not key(text):
                continue
            if column := self._columns.get(key(text)):
                plain.setdefault(column, []).append(place)
            elif (column := self._columns.get(key(_ASIDE.sub("", text)))) and column not in ADDED_COLUMNS:
                with_aside.setdefault(column, []).append(place)
        return with_aside | plain

    def best_row(self, rows: Sequence[Sequence[str]]) -> tuple[int, dict[str, list[int]]]:
        """The first row with the needed headers, or else the one that comes nearest."""
        best: tuple[int, dict[str, list[int]]] = 0, {}
        for number, cells in enumerate(rows[:DEEPEST_HEADER]):
            claims = self.claims(cells)
            if all(column in claims for column in self._needed):
                return number, claims
            if len(claims) > len(best[1]):
                best = number, claims
        return best

    def fit(self, grid: Grid) -> bool:
        return self.best_row(grid.rows)[1].keys() >= set(self._needed)

    def find(self, grid: Grid) -> Header:
        row, claims = self.best_row(grid.rows)
        for column in (*self._needed, *(name for name in self._chosen if name not in ADDED_COLUMNS)):
            if column not in claims:
                raise SetupError(
                    f'{grid.name} has no "{self.word(column, "en")}" column. '
                    "Add that header, or name yours under [sheet.columns] in factory.toml.",
                    f'{grid.name} ไม่มีคอลัมน์ "{self.word(column, "th")}" '
                    "กรุณาเพิ่มหัวคอลัมน์นี้ หรือระบุชื่อที่ใช้ไว้ใต้ [sheet.columns] ใน factory.toml",
                )
        for column, places in claims.items():
            if len(places) > 1:
                one, other = (f'{letters(n)} ("{" ".join(grid.text(row, n).split())}")' for n in places[:2])
                raise SetupError(
                    f"In {grid.name}, columns {one} and {other} both mean {column}. Rename one of them.",
                    f"ใน {grid.name} คอลัมน์ {one} และ {other} หมายถึง {column} ทั้งคู่ กรุณาเปลี่ยนชื่อคอลัมน์ใดคอลัมน์หนึ่ง",
                )
        columns = {column: places[0] for column, places in claims.items()}
        thai = sum(language_of(grid.text(row, place)) == "th" for place in columns.values())
        return Header(row, columns, "th" if thai * 2 >= len(columns) else "en")

    def extend(self, grid: Grid, header: Header, wanted: Iterable[str]) -> tuple[dict[str, int], Changes]:
        """Every column's place once the missing ones are added, and the new headers.

        They take the nearest empty columns: one beyond a gap would be left behind when people sort.
        """
        missing = [column for column in dict.fromkeys(wanted) if column not in header.columns]
        used = grid.used_columns(header.row) if missing else set()
        free = (place for place in count(max(header.columns.values(), default=-1) + 1) if place not in used)
        added = dict(zip(missing, free, strict=False))
        headers = {(header.row, place): self.word(column, header.language) for column, place in added.items()}
        return header.columns | added, headers


def product_names(chosen: Mapping[str, str]) -> Names:
    for column in chosen:
        if column not in PRODUCT_HEADERS:
            example = (get_close_matches(column, PRODUCT_HEADERS, n=1) or ["product"])[0]
            raise SetupError(
                f'factory.toml: "{column}" under [sheet.columns] is not one of the factory\'s columns. '
                f'Write a line such as: {example} = "your header"'
            )
    if len({key(word) for word in chosen.values()} - {""}) < len(chosen):
        raise SetupError("factory.toml: each line under [sheet.columns] needs a header of its own.")
    return Names(PRODUCT_HEADERS, ("product", "status"), chosen)


def published_names() -> Names:
    return Names(PUBLISHED_HEADERS, ("link",), {})
