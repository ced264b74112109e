"""Checks layouts for the quality gate, on the same geometry and pictures that are drawn."""

import functools
import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace

import cv2
import numpy as np

from rs_factory.design.colours import READABLE, contrast
from rs_factory.design.drawing import draw
from rs_factory.design.layout import Layout
from rs_factory.design.parts import Element, TextRun
from rs_factory.design.pixels import COARSE, Pixels, least_contrast
from rs_factory.design.safe_area import SafeArea
from rs_factory.design.style import SMALLEST
from rs_factory.text import thai
from rs_factory.values import Check

CHECK_NAMES = ("product_clear", "text_whole", "contrast", "type_size", "safe_zone")
# The share of a letter that a cut-out may hide. One hidden loop turns ม into บ, so Thai and figures lose nothing.
_MOST_HIDDEN, _MOST_HIDDEN_IF_EXACT = 0.1, 0.004
_SCALE = 0.25


def check_layouts(layouts: Sequence[Layout], safe: SafeArea) -> tuple[Check, ...]:
    """Return one Check for each of CHECK_NAMES, in that order. Elements are measured where they come to rest."""
    found: dict[str, str] = {}
    for number, layout in enumerate(layouts, 1):
        for name, fault in faults(layout, safe):
            found.setdefault(name, f"{fault}, in layout {number}")
    return tuple(
        Check(name=name, passed=name not in found, measured=found.get(name, "all")) for name in CHECK_NAMES
    )


@functools.lru_cache(maxsize=256)
def faults(layout: Layout, safe: SafeArea) -> tuple[tuple[str, str], ...]:
    """Return the name of each check that the layout fails, with what is wrong."""
    return tuple(
        (name, f"{mark.label} {fault}")
        for index, mark in enumerate(layout.elements)
        if mark.is_mark
        for name, fault in _faults_of(mark, layout, index, safe)
    )


def hides_a_letter(product: Element, words: Element) -> bool:
    """Return whether a product that stands in front of some words hides enough of a letter to change it."""
    if not words.box.overlaps(product.box):
        return False
    if words.tilt or not words.runs:
        return True
    sprite = draw(replace(product, parts=product.parts[-1:]), _SCALE)
    # A letter that the product only touches is harder to read too.
    solid = cv2.dilate(sprite.pixels[..., 3], np.ones((3, 3), np.uint8)) > 40
    for run in words.runs:
        is_exact = thai.RUN.search(run.text) or any(map(str.isdigit, run.text))
        shaped, most = run.font.shape(run.text), _MOST_HIDDEN_IF_EXACT if is_exact else _MOST_HIDDEN
        x, y = run.x * _SCALE - sprite.left, run.y * _SCALE - sprite.top
        for glyph in shaped.glyphs:
            letter = replace(shaped, glyphs=(glyph,))
            hidden = letter.mask(run.size * _SCALE, x, y, solid.shape)[solid].sum()
            side = round(run.size * _SCALE * 3)
            ink = letter.mask(side / 3, side / 3 * (1 - glyph.x), side * 0.6, (side, side)).sum()
            if hidden > ink * most:
                return True
    return False


def _faults_of(mark: Element, layout: Layout, index: int, safe: SafeArea) -> Iterator[tuple[str, str]]:
    under, above = layout.elements[:index], layout.elements[index + 1 :]
    if any(one.kind == "product" and one.overlaps(mark) for one in under):
        yield "product_clear", "covers the product"
    is_clipped = not safe.frame.holds(mark.box) or not all(mark.upright.holds(run.ink) for run in mark.runs)
    rows_touch = any(a.y != b.y and a.ink.overlaps(b.ink) for a, b in itertools.combinations(mark.runs, 2))
    if is_clipped or rows_touch or any(one.is_mark and one.overlaps(mark) for one in under):
        yield "text_whole", "is clipped or collides"
    if any(one.kind == "product" and hides_a_letter(one, mark) for one in above):
        yield "text_whole", "is partly hidden by the product"
    if (least := min((_contrast(layout, mark, run) for run in mark.runs), default=21)) < READABLE - 0.01:
        yield "contrast", f"has {least:.1f} to 1"
    if (size := min((run.size for run in mark.runs), default=SMALLEST)) < SMALLEST - 0.01:
        yield "type_size", f"is {size:.1f} px"
    if not safe.holds(mark.box):
        yield "safe_zone", "is outside it"


def _contrast(layout: Layout, mark: Element, run: TextRun) -> float:
    if run.behind:
        return min(contrast(colour, behind) for colour in run.colours for behind in run.behind)
    return least_contrast(_without_words(layout), run.colours, mark.tilted(run.ink))


@functools.lru_cache(maxsize=1)
def _without_words(layout: Layout) -> Pixels:
    """Draw coarsely what the words stand on: all but the marks, and any product in front of them."""
    last = max(index for index, element in enumerate(layout.elements) if element.is_mark)
    under = [one for one in layout.elements[:last] if not one.is_mark and one.kind != "particle"]
    frame = layout.backdrop.frame.scaled(COARSE)
    return replace(layout, elements=under).pixels((round(frame.width), round(frame.height)))
