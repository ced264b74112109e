"""Splits a line of the narration into the pages of captions that are on screen in turn."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from rs_factory.design.wrapping import Measure, break_cost, cut_to_fit, fit, row_width, wrap
from rs_factory.videos.values import Word


@dataclass(frozen=True)
class CaptionPage:
    rows: tuple[tuple[Word, ...], ...]
    size: float

    @property
    def words(self) -> list[Word]:
        return [word for row in self.rows for word in row]


def cut_up(line: Sequence[Word], ems: float, measure: Measure) -> list[Word]:
    """Split each word that is far too wide for a row into several, which share its time."""
    found = []
    for word in line:
        parts = cut_to_fit(word.text, ems, measure)
        each = (word.end - word.start) / len(parts)
        found += [
            Word(text=part, line=word.line, start=word.start + each * n, end=word.start + each * (n + 1))
            for n, part in enumerate(parts)
        ]
    return found


def pages_of(
    line: Sequence[Word], width: float, size: float, measure: Measure, rows: int = 2
) -> list[CaptionPage]:
    """Split a line into few pages, none too brief to read, that turn at the ends of phrases."""
    texts, ems = [word.text for word in line], width / size
    best: list[tuple[float, list[slice]]] = [(0, [])]
    for end in range(1, len(line) + 1):
        choice: tuple[float, list[slice]] = (math.inf, [])
        for start in reversed(range(end)):
            if len(wrap(texts[start:end], ems, measure)) > rows:
                break
            empty = 1 - min(row_width(texts[start:end], measure) / (rows * ems), 1)
            hurry = max(0.9 - (line[end - 1].end - line[start].start), 0)
            broken = break_cost(texts[start - 1], texts[start]) if start else 0
            cost = best[start][0] + 0.6 + empty**2 + 3 * hurry + 2 * broken
            if cost < choice[0]:
                choice = cost, [*best[start][1], slice(start, end)]
        best.append(choice)
    return [one_page(line[part], width, size, measure, rows) for part in best[-1][1]]


def one_page(words: Sequence[Word], width: float, size: float, measure: Measure, rows: int) -> CaptionPage:
    size, found = fit([word.text for word in words], width, measure, size=size, rows=rows)
    return CaptionPage(tuple(tuple(words[row.start : row.stop]) for row in found), size)
