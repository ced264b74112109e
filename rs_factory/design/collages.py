"""Fills a frame with several views at once: a whole product, with its other photos or its macro beside it."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace

from rs_factory.design import crops, motion, outlines
from rs_factory.design.cards import split
from rs_factory.design.crops import Crop
from rs_factory.design.geometry import Box
from rs_factory.design.parts import Element
from rs_factory.design.photos import Picture

Cell = tuple[Crop, Box]

_GAP = 20
# The shares of a window that its first cell may take.
_SHARES = tuple(0.25 + 0.025 * step for step in range(19))
# The shares of its window's height that a collage may take. Photos that are all product fit few shapes.
_HEIGHTS = 1, 0.86, 0.72, 0.58
# A cell that is smaller, or longer for its width, shows too little to recognise.
_LEAST_SIDE, _LONGEST = 300, 2.5
# A product that is this many times wider than high is a strip.
_STRIP = 1.9


def collage(window: Box, photos: Sequence[Picture], *, mirrored: bool = False) -> list[Element]:
    """Fill the window with up to three photos of a product, or else return nothing.

    A lone photo is joined by its macro, but only if it is so wide that it would be a strip.
    """
    if len(photos) == 1 and photos[0].box.width < photos[0].box.height * _STRIP:
        return []
    for share in _HEIGHTS:
        divisions = _divisions(replace(window, bottom=window.top + window.height * share), mirrored=mirrored)
        ways = (_cells(boxes, photos) for boxes in divisions if len(boxes) <= max(len(photos), 2))
        if best := max(filter(None, ways), key=_worth, default=None):
            return elements(best, 30)
    return []


def row(window: Box, photos: Sequence[Picture]) -> list[Element]:
    """Fill the window with two photos side by side, or else with one."""
    ways = (
        _cells(split(window, [1] * count, _GAP, across=True), photos)
        for count in range(min(len(photos), 2), 0, -1)
    )
    return elements(next(filter(None, ways), []))


def elements(cells: Sequence[Cell], radius: float = 0) -> list[Element]:
    """Return an element for each cell. They snap into place one after another."""
    found = []
    for number, (crop, box) in enumerate(cells):
        bitmap = crop.bitmap(box, outlines.rounded(box, radius) if radius else None)
        snaps = motion.delayed(motion.punch, 0.12 * number)
        # Only the first pushes in, and only if its product has room to grow.
        is_tight = crop.shows_all(box) and not box.holds(crop.product.zoomed(motion.ZOOM))
        found.append(Element("product", (bitmap,), box, motion=snaps if number or is_tight else None))
    return found


def _divisions(window: Box, *, mirrored: bool) -> Iterator[list[Box]]:
    """Yield the ways to divide a window into a first cell, and one or two more under it or beside it."""
    for across in (False, True):
        for share in _SHARES:
            if across and share < 0.42:
                continue
            step = -1 if across and mirrored else 1
            first, rest = split(window, (share, 1 - share)[::step], _GAP, across=across)[::step]
            for count in (1, 2):
                cells = split(rest, [1] * count, _GAP, across=not across)
                short, long = sorted((cells[0].width, cells[0].height))
                if short >= _LEAST_SIDE and long <= short * _LONGEST:
                    yield [first, *cells]


def _cells(boxes: Sequence[Box], photos: Sequence[Picture]) -> list[Cell]:
    """Fill a box with each photo, and one more with the first photo's macro. Return nothing if one stays empty."""
    cells: list[Cell] = []
    # Most divisions fail on the shape of their first box, which is quick to tell.
    (width, height), product = photos[0].size, photos[0].box.zoomed(0.95)
    if not product.width / height <= boxes[0].width / boxes[0].height <= width / product.height:
        return []
    for box, photo in itertools.zip_longest(boxes, photos[: len(boxes)]):
        crop = crops.filling(photo, box) if photo else crops.macro(photos[0], box, cells[0][0].zoom)
        if not crop or crop.zoom > crops.SOFT or (photo and not _has_enough(crop, box, is_first=not cells)):
            return []
        cells.append((crop, box))
    return cells


def _has_enough(crop: Crop, box: Box, *, is_first: bool = False) -> bool:
    """Return whether a box has all of a photo's product, or most of a close-up that is not the first view."""
    least = 0.6 if crop.picture.box.area > 0.85 * crop.picture.whole.area else 0.85
    is_most = box.intersection(crop.product).area > least * crop.product.area
    return crop.shows_all(box) or (is_most and not (is_first or crop.picture.shows_all))


def _worth(cells: Sequence[Cell]) -> float:
    """Score a collage by how large it shows each product, the first above all, and by a macro's shorter side."""
    sizes = [
        crop.product.area**0.5 if _has_enough(crop, box) else min(box.width, box.height) / 2
        for crop, box in cells
    ]
    return float(sum(size**0.5 for size in sizes) + sizes[0] ** 0.5 / 2)
