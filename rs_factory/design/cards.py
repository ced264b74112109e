"""Sets single lines of text on a card: a filled shape that brings its own ground, so it reads on any picture."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

from rs_factory.design import outlines
from rs_factory.design.colours import BLACK, WHITE, Colour, contrast, readable, text_on
from rs_factory.design.geometry import Box
from rs_factory.design.outlines import Points
from rs_factory.design.parts import Figure, Part, TextRun
from rs_factory.design.style import SMALLEST, Style

LEFT, CENTRE, RIGHT = 0, 0.5, 1
_AMOUNT = re.compile(r"(\D*?)(\d[\d,.]*(?: ?[-–] ?\D{0,3}\d[\d,.]*)?)(.*)")


class Span(NamedTuple):
    """Part of a line, set at a share of the line's size."""

    text: str
    share: float = 1
    strong: bool = True


Line = Sequence[Span]


def amount(shown: str) -> Line:
    """Make a line of an amount, with its digits large and its currency and unit small."""
    found = _AMOUNT.fullmatch(re.sub(r"(\d[\d,.–-]*) (?:บาท|baht)", r"฿\1", shown))
    if not found:
        return [Span(shown)]
    return [Span(found[1].strip(), 0.58), Span(found[2]), Span(found[3].strip(), 0.36, strong=False)]


@dataclass(frozen=True)
class Card:
    style: Style
    fill: Colour

    @classmethod
    def paper(cls, style: Style) -> Self:
        """Return the cream card, or a white one where the ground is itself pale."""
        palette = style.palette
        return cls(style, palette.paper if contrast(palette.paper, palette.ground) > 1.25 else WHITE)

    @classmethod
    def opposite(cls, style: Style) -> Self:
        """Return the cream card for a dark ground, and a dark one for a pale ground."""
        return cls.paper(style) if style.palette.is_dark else cls(style, style.palette.deep)

    @classmethod
    def gold(cls, style: Style) -> Self:
        """Return the card in the accent colour, made light enough for dark text."""
        return cls(style, readable(style.palette.accent, on=style.palette.deep, ratio=5.5))

    @classmethod
    def red(cls, style: Style) -> Self:
        """Return the card for an offer, which is gold where the ground is red too."""
        return cls(style, style.palette.badge).unless_lost(cls.gold(style))

    def unless_lost(self, other: Self) -> Self:
        """Return this card, or the other if this one's colour is too near the ground's."""
        return other if math.dist(self.fill, self.style.palette.ground) < 75 else self

    @property
    def ink(self) -> Colour:
        return WHITE if text_on(self.fill) == WHITE else readable(self.style.palette.deep, on=self.fill)

    def shape(self, points: Points) -> list[Part]:
        """Fill an outline, over a soft shadow."""
        return [Figure(points, (BLACK,), 0.24, 12).moved(0, 9), Figure(points, (self.fill,))]

    def plate(self, box: Box, radius: float = 26) -> list[Part]:
        return self.shape(outlines.rounded(box, radius))

    def width(self, line: Line, size: float) -> float:
        return max((run.ink.right for run in self._runs(line, size, self.ink)), default=0)

    def size_for(self, lines: Iterable[Line], box: Box, largest: float) -> float:
        """Return the largest size at which each of the lines fits the box, or 0 if that is too small to read."""
        size = max(largest, SMALLEST)
        for line in lines:
            while size and (runs := self._runs(line, size, self.ink)):
                ink = Box.around(run.ink for run in runs)
                if ink.width <= box.width and ink.height <= box.height:
                    break
                size = max(size * 0.96, SMALLEST) if size > SMALLEST else 0
        return size

    def set(
        self, line: Line, box: Box, size: float, align: float = CENTRE, colour: Colour | None = None
    ) -> list[TextRun]:
        """Set a line in a box, as near to `size` as fits. Return nothing if it cannot be read there."""
        size = self.size_for([line], box, size)
        if not size or not (runs := self._runs(line, size, readable(colour or self.ink, on=self.fill))):
            return []
        ink = Box.around(run.ink for run in runs)
        # Centred on the letters' bodies, so that lines with and without Thai marks share a baseline.
        baseline = min(max(box.centre[1] + 0.31 * size, box.top - ink.top), box.bottom - ink.bottom)
        return [run.moved(box.left + (box.width - ink.width) * align - ink.left, baseline) for run in runs]

    def _runs(self, line: Line, size: float, colour: Colour) -> list[TextRun]:
        runs, left = [], 0.0
        for text, share, strong in line:
            if shown := self.style.shown(text):
                font = self.style.font if strong else self.style.text_font
                run = TextRun(shown, font, max(size * share, SMALLEST), (colour,), behind=(self.fill,))
                runs.append(run.moved(left - run.ink.left, 0))
                left += run.ink.width + size * (0.05 if share < 1 else 0.14 + 0.2 * text.endswith(" "))
        return runs


def struck(runs: Sequence[TextRun]) -> list[Part]:
    """Return an old price with a line through it. That is thin and slanted, since a heavier one hides the digits."""
    parts: list[Part] = [*runs]
    for run in runs:
        y, lean = run.y - run.size * 0.32, run.size * 0.14
        stroke = outlines.polygon((run.ink.left - 4, y + lean), (run.ink.right + 4, y - lean))
        parts.append(Figure(stroke, run.colours[:1], line=run.size * 0.06))
    return parts


def split(box: Box, shares: Sequence[float], gap: float = 0, *, across: bool = False) -> list[Box]:
    """Divide a box into rows, or into columns, whose sizes are in proportion to the shares."""
    start, length = (box.left, box.width) if across else (box.top, box.height)
    unit, parts = (length - gap * (len(shares) - 1)) / sum(shares), []
    for share in shares:
        end = start + share * unit
        parts.append(Box(start, box.top, end, box.bottom) if across else Box(box.left, start, box.right, end))
        start = end + gap
    return parts
