"""A tab's cells by position, in the one form that every kind of sheet is read into."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import NamedTuple

from rs_factory.errors import SetupError
from rs_factory.sheet.cells import trimmed

MOST_ROWS = 200_000
_LINK_FORMULA = re.compile(r'=?\s*(?:_xlfn\.)?(?:HYPERLINK|IMAGE)\(\s*"([^"]+)"\s*[,;)]', re.IGNORECASE)

# Row and column, counted from 0.
Place = tuple[int, int]
Changes = dict[Place, str]


class Area(NamedTuple):
    """The rows and columns at the edges of a range, counted from 0."""

    top: int
    left: int
    bottom: int
    right: int


@dataclass
class Grid:
    """A tab's cells. `rows` is the text on show, and may be ragged. The other fields hold what lies behind it."""

    name: str
    rows: list[list[str]]
    links: dict[Place, str] = field(default_factory=dict)
    numbers: dict[Place, float] = field(default_factory=dict)
    formulas: set[Place] = field(default_factory=set)
    # Cells that one formula fills together: writing to any of them would break them all.
    spilled: set[Place] = field(default_factory=set)
    merged: list[Area] = field(default_factory=list)
    # The text again, with ~~ around what is struck through.
    struck: dict[Place, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        check_row_count(self.name, len(self.rows))

    def text(self, row: int, column: int) -> str:
        cells = self.rows[row] if row < len(self.rows) else []
        return trimmed(cells[column]) if column < len(cells) else ""

    def used_height(self) -> int:
        filled = (n for n in range(len(self.rows), 0, -1) if any(map(trimmed, self.rows[n - 1])))
        return max([next(filled, 0), *(row + 1 for row, _ in self.formulas)])

    def used_columns(self, from_row: int) -> set[int]:
        filled = {column for cells in self.rows[from_row:] for column, text in enumerate(cells) if text}
        for area in (area for area in self.merged if area.bottom >= from_row):
            filled.update(range(area.left, area.right + 1))
        return filled | {column for row, column in self.formulas if row >= from_row}

    def changed(self, changes: Changes) -> "Grid":
        rows = [list(cells) for cells in self.rows]
        for (row, column), text in changes.items():
            rows += [[] for _ in range(row + 1 - len(rows))]
            rows[row] += [""] * (column + 1 - len(rows[row]))
            rows[row][column] = text
        return replace(self, rows=rows)


def by_row(changes: Changes) -> dict[int, dict[int, str]]:
    """Group changes by their row, and then by their column."""
    rows: dict[int, dict[int, str]] = {}
    for (row, column), text in changes.items():
        rows.setdefault(row, {})[column] = text
    return rows


def link_behind(shown: str, link: str) -> str:
    """Return the link that a cell's display text stands for, or "".

    An address on show wins, as a retyped cell may keep its old link. So does a file name such as cup.mov, which
    Sheets takes for a web site.
    """
    shown = trimmed(shown)
    guessed = link.rstrip("/") == f"http://{shown}" and not shown.startswith(("www.", "drive.google."))
    return "" if not shown or "://" in shown or guessed else link


def with_strikes(runs: Iterable[tuple[str, bool]]) -> str:
    """Join pieces of text, and mark those that are struck through: "~~$50~~ $35"."""
    pieces = []
    for struck, alike in groupby((run for run in runs if run[0]), key=lambda run: run[1]):
        text = "".join(text for text, _ in alike)
        pieces.append(re.sub(r"\S(?:.*\S)?", r"~~\g<0>~~", text) if struck else text)
    return "".join(pieces)


def link_in_formula(formula: str) -> str:
    found = _LINK_FORMULA.match(formula)
    return found[1] if found else ""


def check_row_count(name: str, count: int) -> None:
    if count > MOST_ROWS:
        raise SetupError(
            f"{name} has more than {MOST_ROWS:,} rows. Move old rows to another file.",
            f"{name} มีเกิน {MOST_ROWS:,} แถว กรุณาย้ายแถวเก่าไปไว้ในไฟล์อื่น",
        )


def letters(column: int) -> str:
    """Return a column's letters: 0 is A, and 26 is AA."""
    return (letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)
