"""Shows a product in its region: cut out, on a stand, in a frame, as a tile, or beside others."""

import math
from collections.abc import Sequence
from dataclasses import replace

from rs_factory.design import crops, outlines
from rs_factory.design.frames import framed
from rs_factory.design.geometry import Box
from rs_factory.design.parts import Element
from rs_factory.design.photos import Picture
from rs_factory.design.stands import cut_out, on_stand
from rs_factory.design.style import Style

__all__ = ["MOST_TOGETHER", "cells", "cut_out", "show", "tile", "together"]

MOST_TOGETHER = 6


def show(style: Style, picture: Picture, region: Box) -> list[Element]:
    """Lay out one product whole: on the theme's stand if it is cut out, and else in the theme's frame."""
    return on_stand(style, picture.cutout, region) if picture.cutout else framed(style, picture, region)


def tile(picture: Picture, box: Box, radius: float = 0) -> Element:
    """Fill a box with a photo, cropped around its product. A product that cannot be whole then is centred."""
    crop = crops.filling(picture, box)
    return Element("product", (crop.bitmap(box, outlines.rounded(box, radius) if radius else None),), box)


def together(style: Style, pictures: Sequence[Picture], region: Box) -> list[Element]:
    pictures = pictures[:MOST_TOGETHER]
    return [
        element
        for turn, (picture, cell) in enumerate(zip(pictures, cells(len(pictures), region), strict=True))
        for element in framed(style, picture, cell.grown(-10), turn, alone=False)
    ]


def cells(count: int, region: Box) -> list[Box]:
    """Divide a region into cells. Three are one large and two small; any other number fills rows, shortest first."""
    if count == 3:
        split, half = region.left + region.width * 0.6, region.centre[1]
        small = replace(region, left=split)
        return [replace(region, right=split), replace(small, bottom=half), replace(small, top=half)]

    def misshapen(rows: int) -> float:
        return abs(math.log(region.width / math.ceil(count / rows) / (region.height / rows) / 0.8))

    # Two stand side by side, as a choice.
    rows = 1 if count == 2 else min(range(1, count + 1), key=misshapen)
    counts = [(count + row) // rows for row in range(rows)]
    # Rows of fewer cells are taller, so that all cells have one shape.
    unit = min(region.height / sum(1 / across for across in counts), region.width * 2)
    top, found = region.centre[1] - sum(unit / across for across in counts) / 2, []
    for across in counts:
        cell = Box(0, 0, region.width / across, unit / across)
        found += [cell.moved(region.left + n * cell.width, top) for n in range(across)]
        top += cell.height
    return found
