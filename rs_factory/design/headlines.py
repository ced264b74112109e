"""Sets a headline: a few rows of large type that fill their region, with the key words stressed."""

import functools
import itertools
import re
from dataclasses import replace
from typing import Literal

from rs_factory.design import motion, outlines, titles
from rs_factory.design.colours import Colour, readable
from rs_factory.design.geometry import Box
from rs_factory.design.parts import Element, Figure, TextRun
from rs_factory.design.style import Style
from rs_factory.design.wrapping import break_cost
from rs_factory.text.headlines import width as letters_in

# The last row lies on a ribbon, or has the stress colour; or every row lies on a label.
Stress = Literal["ribbon", "colour", "labels"]

_LEAST_SIZE, _LEAD_SIZE, _USUAL_SIZE = 46, 84, 230
# A short row grows by up to this much, toward the width of the longest, which makes a block of them.
_MOST_GROWTH = 1.32
# A text of no more letters than this is all set large, unless its key is to be giant.
_SHORT = 20
# A last full stop, but not that of "a.m." or of a Thai abbreviation.
_FULL_STOP = re.compile(r"(?<=[A-Za-z\d%])(?<!\.[A-Za-z])\.$|,$")
_POINTED = re.compile(r"(?i)[%!?]|baht|free|บาท|ฟรี")


def headline(
    style: Style,
    text: str,
    region: Box,
    *,
    key: str = "",
    stress: Stress = "ribbon",
    centred: bool = False,
    size: float = _USUAL_SIZE,
    cut: bool = False,
) -> list[Element]:
    """Set the text from the region's top, an element a row. If `key` is a part of it, the rest is set smaller.

    A text that does not fit is cut short if it may be `cut`, and else is not set.
    """
    forms = titles.shortened(style, text) if cut else [text]
    keys = dict.fromkeys((key, ""))
    tries = (_set(style, form, region, one, stress, size, centred=centred) for form in forms for one in keys)
    return list(next(filter(None, tries), []))


@functools.lru_cache(maxsize=512)
def _set(
    style: Style, text: str, region: Box, key: str, stress: Stress, size: float, *, centred: bool
) -> list[Element]:
    pieces = style.pieces(_FULL_STOP.sub("", text.strip()))
    parts = _around(pieces, style.shown(key) if letters_in(text) > _SHORT or size > _USUAL_SIZE else "")
    if style.theme.capitals:
        parts = [list(map(titles.in_capitals, part)) for part in parts]
    for scale in (0.94**step for step in range(9)):
        if not (rows := _rows(style, parts, region, size, scale, stress)):
            break
        elements = _stacked(style, rows, stress, centred=centred, bleeds=region.left < 200 and not centred)
        box = Box.around(element.box for element in elements)
        if box.width <= region.width and box.height <= region.height:
            across = region.middle - box.middle if centred else region.left - box.left
            return [element.moved(across, region.top - box.top) for element in elements]
    return []


def _around(pieces: list[str], key: str) -> list[list[str]]:
    """Split the pieces into those before the key, the key's and those after it. With no key, all are the key's."""
    text = "".join(pieces)
    at, ends = text.casefold().find(key.casefold()), list(itertools.accumulate(map(len, pieces)))
    if not key or at < 0 or letters_in(text) - letters_in(key) < 4:
        return [[], pieces, []]
    first, last = sum(end <= at for end in ends), sum(end < at + len(key) for end in ends) + 1
    # "With a" leads in to the key, and would dangle at the end of a row.
    while first and pieces[first - 1].isascii() and break_cost(pieces[first - 1]) == 1:
        first -= 1
    # "A" is too little for a row.
    first = first if letters_in("".join(pieces[:first]).strip()) > 3 else 0
    return [pieces[:first], pieces[first:last], pieces[last:]]


def _rows(
    style: Style, parts: list[list[str]], region: Box, size: float, scale: float, stress: Stress
) -> list[tuple[TextRun, bool]]:
    """Break the text into rows, and say of each whether it is stressed."""
    font, width, is_column = style.title_font, region.width * scale, region.height > region.width * 0.75
    lead_size = min(_LEAD_SIZE, region.height / 4.6) * scale
    small = [
        titles.best_rows(part, font, width, lead_size, 1, lead_size * 0.76)
        or titles.best_rows(part, font, width, lead_size, 2 + is_column, _LEAST_SIZE)
        for part in parts[::2]
    ]
    if any(part and not found for part, found in zip(parts[::2], small, strict=True)):
        return []
    lead_size = min((found[0] for found in small if found), default=0)
    height = region.height * scale - sum(len(found[1]) for found in small if found) * lead_size * 1.25
    size = min(size, lead_size * 1.8) if lead_size and size <= _USUAL_SIZE else size
    least = max(_LEAST_SIZE, lead_size * 1.3)
    if not (large := titles.best_rows(parts[1], font, width, size, 4 + 2 * is_column, least, height)):
        return []
    base, texts = large[0], [_FULL_STOP.sub("", row) if row.endswith(".") else row for row in large[1]]
    before, after = (
        [(style.run(row, font, lead_size), False) for row in one[1]] if one else [] for one in small
    )
    # The rows grow only into height that is left over.
    growth = min(max(height / (len(texts) * base * 1.12), 1), _MOST_GROWTH)
    fills = [min(width / (font.width(row) + titles.EXTRA_EMS), size) for row in texts]
    last = min(fills[-1], base * max(growth, 1.2))
    # No row outshouts the stressed one by much.
    sizes = [*(min(fill, base * growth, last * 1.15) for fill in fills[:-1]), last]
    stresses = [stress == "colour" and bool(before or after)] * (len(texts) - 1) + [True]
    # A size or one short word that is left over is not the point of the row before it.
    if (
        len(texts) > 1
        and letters_in(texts[-1]) * 2.6 < letters_in(texts[-2])
        and not _POINTED.search(texts[-1])
    ):
        stresses[-2:], sizes[-1] = [True, stresses[0] and len(texts) > 2], min(sizes[-2:])
    rows = [
        (style.run(row, font, at, stressed=stressed), stressed)
        for row, at, stressed in zip(texts, sizes, stresses, strict=True)
    ]
    return [*before, *rows, *after]


def _stacked(
    style: Style, rows: list[tuple[TextRun, bool]], stress: Stress, *, centred: bool, bleeds: bool
) -> list[Element]:
    """Stack the rows by their ink, so that Thai marks clear the row above, and tilt them as one."""
    palette, tilt, top, elements = style.palette, style.theme.tilt, 0.0, []
    for number, (run, stressed) in enumerate(rows):
        row, gap = Element.of("title", [run]), 0.05 if style.outlined else 0.11
        if stress == "labels":
            colours = (palette.ribbon, palette.on_ribbon) if stressed else (palette.paper, palette.deep)
            row, gap = _on_label(run, *colours), 0.04
        elif stress == "ribbon" and stressed and style.theme.lettering == "marker":
            row = _on_label(run, palette.ribbon, palette.on_ribbon)
        elif stress == "ribbon" and stressed:
            row = _on_ribbon(style, run, bleeds=bleeds)
        body = Box.around((row.upright, Box(run.ink.left, -0.62 * run.size, run.ink.left, 0.04 * run.size)))
        row = row.moved(-body.middle if centred else -body.left, top - body.top)
        top += body.height + max(run.size * gap, 18 if gap > 0.05 else 4)
        ((x, y),) = outlines.turned(outlines.polygon(row.upright.centre), tilt, (0, 0))
        # Rows keep their left edge upright, or a tall block would lose width to its lean.
        row = replace(row.centred(row.upright.middle if not centred else x, y), tilt=tilt)
        slides = bleeds and len(row.parts) > 1 and stress == "ribbon"
        elements.append(
            row.moving(motion.slide(0.09 * number, -900) if slides else motion.slam(0.09 * number))
        )
    return elements


def _band(run: TextRun, colour: Colour, ink: Colour) -> tuple[TextRun, Box]:
    """Return the run in ink for a band of the colour, and the band's box."""
    size = run.size
    box = Box.around(
        (run.ink.grown(0, size * 0.09), Box(run.ink.left, -0.8 * size, run.ink.right, 0.17 * size))
    )
    return run.on(colour, readable(ink, on=colour)), box


def _on_label(run: TextRun, colour: Colour, ink: Colour) -> Element:
    lettered, box = _band(run, colour, ink)
    return Element.of(
        "title", (Figure(outlines.rounded(box.grown(0.2 * run.size, 0), 12), (colour,)), lettered)
    )


def _on_ribbon(style: Style, run: TextRun, *, bleeds: bool) -> Element:
    """Put a row on a swallow-tailed ribbon, which runs in from the frame's edge if it `bleeds`."""
    palette = style.palette
    lettered, box = _band(run, palette.ribbon, palette.on_ribbon)
    held, tail, middle = box.grown(0.16 * run.size, 0), min(0.26 * run.size, 36), box.centre[1]
    left, right = held.left - (260 if bleeds else tail), held.right + tail
    points = outlines.polygon(
        *((left, box.top), (right, box.top), (held.right, middle)),
        *((right, box.bottom), (left, box.bottom), (left + tail, middle)),
    )
    shadow = Figure(points, (palette.deep,), 0.3, 7).moved(0, 8)
    held = replace(held, left=box.left) if bleeds else held
    return Element("title", (shadow, Figure(points, (palette.ribbon,)), lettered), held)
