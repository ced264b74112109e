"""Sets text in rows, as large as its region allows. Elements come centred on x = 0."""

import functools
import itertools
import math
import re
from collections.abc import Iterator, Sequence

from rs_factory.design.fonts import Font
from rs_factory.design.geometry import Box
from rs_factory.design.parts import Element
from rs_factory.design.style import SMALLEST, Style
from rs_factory.design.wrapping import (
    DOUBTFUL,
    SURE,
    break_cost,
    cut_to_fit,
    fit,
    join_loanwords,
    join_phrases,
    join_qualifiers,
    wrap,
)
from rs_factory.text import thai
from rs_factory.text.headlines import width as letters_in

# The width that outlines, markers and slanted letters add to a row, in ems.
EXTRA_EMS = 0.3
_MAX_CHARS = 160
# The width of a narrow column of large type.
_COLUMN_EMS = 5.4
# Below this type size, a worse line break is accepted if it makes the type larger.
_COMFORTABLE = 84
# Type shrinks as far as this to keep a Thai phrase on one row, and further where a break might split a word.
_LEGIBLE, _LEGIBLE_AT_WORST = 64, 56


def plain(
    style: Style,
    text: str,
    width: float,
    size: float,
    *,
    rows: int = 1,
    strong: bool = False,
    least: float = 0.62,
) -> Element | None:
    """Set the text in at most so many rows, at that size or down to the share `least` of it."""
    font = style.font if strong else style.text_font
    found = best_rows(style.pieces(text), font, width, max(size, SMALLEST), rows, max(size * least, SMALLEST))
    if found is None:
        return None
    runs, top = [], 0.0
    for run in (style.run(row, font, found[0]) for row in found[1]):
        # Rows are stacked by their ink, so that Thai marks clear the row above, but are no lower than a capital.
        capital = Box(0, -0.7 * run.size, 0, 0.1 * run.size)
        box = Box.around((run.bounds.grown(0, -run.outline * 0.6), capital))
        runs.append(run.moved(-run.ink.middle, top - box.top))
        top += box.height + run.size * 0.24
    return Element.of("text", runs)


def breaks_well(style: Style, text: str, ems: float = _COLUMN_EMS) -> bool:
    """Return whether the text can be set in rows of that width with no doubtful break inside a Thai phrase."""
    pieces, phrase = style.pieces(text), ""
    for piece, following in itertools.pairwise([*pieces, ""]):
        phrase += piece
        if style.title_font.width(phrase.strip()) + EXTRA_EMS > ems:
            return False
        if not thai.RUN.match(piece) or break_cost(piece, following) <= SURE:
            phrase = ""
    return True


def shortened(style: Style, text: str) -> list[str]:
    """Return the text and then ever shorter forms of it, for a name that may not fit."""
    pieces, forms = style.pieces(text[:_MAX_CHARS]), [text]
    for count in (18, 14, *range(12, 0, -1)):
        if count < len(pieces) and (break_cost(pieces[count - 1]) < 1 or count == 1):
            forms.append("".join(pieces[:count]).rstrip(" ,;:-–(/") + "…")
    return forms


def flush_left(text: Element) -> Element:
    return Element.of(text.kind, (run.moved(-run.ink.left, 0) for run in text.runs))


def in_capitals(piece: str) -> str:
    """Put a word in capitals, unless it is an address or a unit such as mAh."""
    if re.search(r"@|[^\W\d]\.\w", piece):
        return piece
    if re.search(r"\d", piece):
        return re.sub(r"\b[a-z]{4,}\b", lambda word: word[0].upper(), piece)
    return piece.upper()


def best_rows(
    pieces: list[str],
    font: Font,
    width: float,
    size: float,
    max_rows: int,
    least: float,
    height: float = math.inf,
) -> tuple[float, list[str]] | None:
    """Return the best type size and rows for the text. An extra row must make the type clearly larger."""
    return _best_rows(tuple(pieces), font, width, size, max_rows, least, height)


# A scene tries many layouts, which set the same words in the same few regions.
@functools.lru_cache(maxsize=2048)
def _best_rows(
    pieces: Sequence[str], font: Font, width: float, size: float, max_rows: int, least: float, height: float
) -> tuple[float, list[str]] | None:
    if not pieces or sum(map(len, pieces)) > _MAX_CHARS or width < 2 * least:
        return None
    pieces = [part for piece in pieces for part in cut_to_fit(piece, width / least / 1.9, font.width)]
    pieces = join_loanwords(pieces, width / least * 0.8, font.width)
    pieces = join_qualifiers(pieces, width / least * 0.8, font.width)
    pieces = join_phrases(pieces, width / max(least, min(size * 0.8, _LEGIBLE)) - EXTRA_EMS, font.width)
    smallest = max(least, min(size * 0.62, _LEGIBLE_AT_WORST))
    pieces = join_phrases(pieces, width / smallest - EXTRA_EMS, font.width, DOUBTFUL - 0.1)
    choices = []
    for found in _candidate_rows(pieces, font, width * 0.94, size, max_rows):
        texts = ["".join(pieces[row.start : row.stop]).strip() for row in found]
        ems_high = sum(max(font.shape(text).ink.height, 0.85) + 0.16 for text in texts)
        largest = min(size, width / (max(map(font.width, texts)) + EXTRA_EMS), height / ems_high)
        if largest >= max(least, SMALLEST):
            worth = largest * min(largest / min(size, _COMFORTABLE), 1) ** 1.5
            choices.append((worth * math.exp(-_awkwardness(pieces, found)), largest, texts))
    return max(choices)[1:] if choices else None


def _awkwardness(pieces: Sequence[str], rows: list[range]) -> float:
    """Score these line breaks, as roughly the share of its size that a title would give up to avoid them."""
    costs = [break_cost(pieces[row.stop - 1], pieces[row.stop]) for row in rows[:-1]]
    if "".join(pieces).replace("'s", "").istitle():
        # Where every word has a capital, two of them are not for that reason one name.
        costs = [cost if cost == 1 else min(cost, 0.4) for cost in costs]
    # A row that runs on from one phrase into the next reads badly if phrases are broken too.
    pairs = (pair for row in rows for pair in itertools.pairwise(pieces[row.start : row.stop]))
    run_on = sum(break_cost(*pair) == 0 for pair in pairs)
    # The last row is stressed, and one word torn from its phrase is seldom the point. Nor is a short first one.
    is_long = len(rows) > 2 or (len(rows) > 1 and "".join(pieces).count(" ") > 2)
    torn = is_long * (
        (len(rows[-1]) == 1 and costs[-1:] > [0.3])
        + (len(rows[0]) == 1 and (costs[:1] > [0] or "," in pieces[0])) / 2
    )
    breaks = sum(0.06 + 0.9 * cost**4 for cost in costs) + 0.1 * max(len(rows) - 3, 0)
    # One short word looks lost among longer rows.
    letters = [letters_in("".join(pieces[row.start : row.stop]).strip()) for row in rows]
    is_lost = min(letters) <= min(5, max(letters) * 0.6)
    # So does "A low," over the rest of its sentence.
    is_stub = letters[0] < max(letters) * (0.4 if "," in pieces[rows[0].stop - 1] else 0.3)
    lost = is_lost * (0.5 if len(rows) > 2 else 0.15) + 0.4 * is_stub
    return breaks + 0.3 * run_on * any(costs) + 0.22 * torn + lost


def _candidate_rows(
    pieces: Sequence[str], font: Font, width: float, size: float, max_rows: int
) -> Iterator[list[range]]:
    ends = [n for n, pair in enumerate(itertools.pairwise(pieces), 1) if break_cost(*pair) == 0]
    phrases = list(itertools.pairwise([0, *ends, len(pieces)]))
    for ems in (width / size * 1.12**step for step in range(12)):
        by_phrase = [
            range(start + row.start, start + row.stop)
            for start, end in phrases
            for row in wrap(pieces[start:end], ems, font.width)
        ]
        yield from (found for found in (wrap(pieces, ems, font.width), by_phrase) if len(found) <= max_rows)
    yield fit(pieces, width, font.width, size=size, rows=max_rows)[1]
