"""A tab's cells by position, in the one form that every kind of sheet is read into."""

from dataclasses import dataclass, field

from rs_factory.errors import SetupError
from rs_factory.sheet.cells import trimmed

MOST_ROWS = 200_000

# Row and column, counted from 0.
Place = tuple[int, int]
Changes = dict[Place, str]


@dataclass
class Grid:
    """`rows` is the text on show, and may be ragged. The rest is what lies behind some of it."""

    name: str
    rows: list[list[str]]
    links: dict[Place, str] = field(default_factory=dict)
    numbers: dict[Place, float] = field(default_factory=dict)
    formulas: set[Place] = field(default_factory=set)
    # Cells that one formula fills together: writing to any of them would break them all.
    spilled: set[Place] = field(default_factory=set)
    merged_width: int = 0

    def __post_init__(self) -> None:
        check_row_count(self.name, len(self.rows))

    def text(self, row: int, column: int) -> str:
        cells = self.rows[row] if row < len(self.rows) else []
        return trimmed(cells[column]) if column < len(cells) else ""

    def used_height(self) -> int:
        filled = (n for n in range(len(self.rows), 0, -1) if any(map(trimmed, self.rows[n - 1])))
        return max([next(filled, 0), *(row + 1 for row, _ in self.formulas)])

    def used_width(self) -> int:
        width = max([self.merged_width, *(column + 1 for _, column in self.formulas)])
        for cells in self.rows:
            width = next((n for n in range(len(cells), width, -1) if cells[n - 1].strip()), width)
        return width


def check_row_count(name: str, count: int) -> None:
    if count > MOST_ROWS:
        raise SetupError(
            f"{name} has more than {MOST_ROWS:,} rows. Move old rows to another file.",
            f"{name} มีเกิน {MOST_ROWS:,} แถว กรุณาย้ายแถวเก่าไปไว้ในไฟล์อื่น",
        )


def letters(column: int) -> str:
    """0 is A, and 26 is AA."""
    return (letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)
