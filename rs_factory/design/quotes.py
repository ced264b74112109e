"""Draws a customer's words on a card, with their stars and name."""

from dataclasses import replace

import numpy as np

from rs_factory.catalogue.testimonials import Testimonial
from rs_factory.design import outlines, plates, titles
from rs_factory.design.cards import LEFT, Card, Span
from rs_factory.design.colours import Colour, mixed
from rs_factory.design.geometry import Box
from rs_factory.design.parts import Element, Figure, Part, TextRun
from rs_factory.design.style import Style
from rs_factory.design.wrapping import cut_to_fit, join_phrases, wrap

_GOLD: Colour = (255, 184, 18)
_LARGEST, _SMALLEST = 116, 40
_PADDING, _STAR, _SIGNATURE = 44, 62, 72


def stars(
    rating: float, left: float, top: float, side: float, empty: Colour, full: Colour | None = None
) -> list[list[Figure]]:
    """Draw each of five stars, filled as far as the rating goes. A rating of 0 has none."""
    found = []
    for number in range(5 if rating else 0):
        box = Box(0, 0, side, side).moved(left + number * side * 1.08, top)
        points, share = outlines.star(box, 5, 0.5), min(rating - number, 1)
        # Dense, so that cutting it off at a share of its width leaves a straight edge.
        dense = np.linspace(points, np.roll(points, -1, axis=0), 12, axis=1).reshape(-1, 2)
        filled = np.minimum(dense, (box.left + share * side, np.inf))
        found.append(
            [Figure(points, (empty,))] * (share < 1) + [Figure(filled, (full or _GOLD,))] * (share > 0)
        )
    return found


def quote_card(style: Style, region: Box, testimonial: Testimonial, words: str) -> list[Element]:
    """Set some of a testimonial's words at the top of a region, its best marked. Return nothing if they do not fit."""
    card, inner = Card.paper(style), region.grown(-_PADDING - 12)
    above, below = (_STAR + 20) * bool(testimonial.stars), (_SIGNATURE + 26) * bool(testimonial.name)
    before, _, after = testimonial.words.partition(words)
    opening = "“…" if before.rstrip()[-1:] not in ".!?" else "“"
    closing = "…”" if after and words[-1] not in ".!?" else "”"
    runs = _rows(
        card,
        opening + words.rstrip(",;") + closing,
        replace(inner, top=inner.top + above, bottom=inner.bottom - below),
    )
    if not runs:
        return []
    bottom = runs[-1].y + runs[-1].size * 0.3
    parts: list[Part] = [*card.plate(replace(inner, bottom=bottom + below).grown(_PADDING), 36)]
    for star in stars(testimonial.stars, inner.left, inner.top, _STAR, mixed(card.fill, card.ink, 0.18)):
        parts += star
    parts += _marker(
        runs, style.shown(testimonial.highlight) if len(testimonial.highlight) < len(words) - 1 else "", card
    )
    parts += runs
    if testimonial.name:
        disc = Box(0, 0, _SIGNATURE, _SIGNATURE).moved(inner.left, bottom + 26)
        parts += plates.icon("person", disc, card.ink, card.fill)
        beside = replace(disc, left=disc.right + 18, right=inner.right)
        forms = titles.shortened(style, testimonial.name)
        parts += next(
            filter(None, (card.set([Span(form, strong=False)], beside, 50, LEFT) for form in forms)), []
        )
    return [Element.of("text", parts, 1.5)]


def _rows(card: Card, text: str, box: Box) -> list[TextRun]:
    """Wrap a text at the largest size that fits the box."""
    style, font = card.style, card.style.font
    # Only a word that is too long at the smallest size is cut.
    longest = box.width / _SMALLEST / 1.7
    pieces = [part for piece in style.pieces(text) for part in cut_to_fit(piece, longest, font.width)]
    pieces = join_phrases(pieces, box.width / _SMALLEST / 1.4, font.width)
    for size in range(min(_LARGEST, round(box.width / 6.4)), _SMALLEST - 1, -4):
        ems = box.width / size
        rows = ["".join(pieces[row.start : row.stop]) for row in wrap(pieces, ems, font.width)]
        ink = font.shape("".join(rows)).ink
        pitch = max(ink.height + 0.05, 1.22) * size
        if len(rows) * pitch <= box.height and max(font.width(row.strip()) for row in rows) <= ems:
            first = TextRun(
                "", font, size, (card.ink,), box.left, box.top - ink.top * size, behind=(card.fill,)
            )
            return [replace(first, text=row).moved(0, n * pitch) for n, row in enumerate(rows)]
    return []


def _marker(runs: list[TextRun], phrase: str, card: Card) -> list[Figure]:
    """Draw a highlighter's stroke under a phrase, which may run over several rows."""
    start, strokes = "".join(run.text for run in runs).find(phrase) if phrase else -1, []
    for run in runs if start >= 0 else ():
        before, upto = run.text[: max(start, 0)], run.text[: max(start + len(phrase), 0)].rstrip()
        if len(upto) > len(before):
            left, right = (run.x + run.font.width(text) * run.size for text in (before, upto))
            bar = Box(left - 8, run.y - 0.8 * run.size, right + 8, run.y + 0.24 * run.size)
            strokes.append(Figure(outlines.rounded(bar, 10), (Card.gold(card.style).fill,)))
        start -= len(run.text)
    return strokes
