"""Divides a frame into a region for the words and one for the product, so that the two never overlap."""

from dataclasses import dataclass, replace

from rs_factory.design import crops
from rs_factory.design.geometry import Box, Side
from rs_factory.design.layout import Block, Canvas
from rs_factory.design.parts import Element
from rs_factory.design.photos import Picture
from rs_factory.design.safe_area import SafeArea
from rs_factory.values import Shape

# The usual height of words above or below the product, and the width of words beside it.
HEIGHTS = {Shape.TALL: 570, Shape.PORTRAIT: 430, Shape.SQUARE: 360, Shape.WIDE: 300}
# Cards need more height than words do. A tall frame is narrower below this, where the apps have buttons.
CARD_HEIGHTS = {Shape.TALL: 570, Shape.PORTRAIT: 560, Shape.SQUARE: 470, Shape.WIDE: 470}
_WIDTHS = {Shape.TALL: 440, Shape.PORTRAIT: 480, Shape.SQUARE: 500, Shape.WIDE: 820}
_GAP, _EDGE = 36, 24


@dataclass(frozen=True)
class Division:
    """Words that are set on one side of a frame, and the region that they leave for the product."""

    side: Side
    words: list[Element]
    text: Box
    product: Box


def divide(canvas: Canvas, block: Block, side: Side, height: float | None = None) -> Division | None:
    """Set the block on one side, no higher than `height` if it is above or below. Return None if it does not fit."""
    region = text_region(canvas.safe, side, height)
    if not (words := block(canvas.style, region)):
        return None
    text = Box.around(element.box for element in words)
    share = {"top": 0, "bottom": 1}.get(side, 0.45)
    down = region.top + (region.height - text.height) * share - text.top
    text = text.moved(0, down)
    return Division(side, [one.moved(0, down) for one in words], text, _rest(canvas.safe, text, side))


def text_region(safe: SafeArea, side: Side, height: float | None = None) -> Box:
    box, height, width = safe.box, height or HEIGHTS[safe.shape], _WIDTHS[safe.shape]
    region = {
        "top": replace(box, bottom=box.top + height),
        "bottom": replace(box, top=box.bottom - (min(height, 400) if safe.shape is Shape.TALL else height)),
        "left": replace(box, right=box.left + width),
        "right": replace(box, left=box.right - width),
    }[side].intersection(box)
    return replace(region, right=min(region.right, safe.right_above(region.bottom)))


def usual_side(safe: SafeArea) -> Side:
    """Return where the words go whatever the product's shape: beside it in a wide frame, and else above it."""
    return "left" if safe.shape is Shape.WIDE else "top"


def sides_for(safe: SafeArea, picture: Picture, *, on_photo: bool) -> list[Side]:
    """List the sides on which words leave the product large, and its photo filling the frame. The best is first."""
    frame, is_tall = safe.frame, safe.shape is Shape.TALL

    def worth(side: Side) -> float:
        region, box = _rest(safe, text_region(safe, side), side), picture.box
        size = min(region.width / box.width, region.height / box.height)
        if on_photo:
            crop = crops.whole(picture, region, frame)
            size = crop.zoom**0.8 * crop.coverage(region) ** 1.5 * (0.6 + crop.coverage(frame) * is_tall)
        # Words in a narrow region are small.
        return float(size * (text_region(safe, side).width / safe.box.width) ** (0.7 if is_tall else 0.1))

    across: list[Side] = ["left"] if is_tall else ["left", "right"]
    down: list[Side] = ["top", "bottom"] if on_photo and not is_tall else ["top"]
    worths = {
        side: worth(side) for side in (across if safe.shape is Shape.WIDE and not on_photo else down + across)
    }
    ranked = sorted(worths, key=lambda side: -worths[side])
    return [side for side in ranked if worths[side] >= worths[ranked[0]] * 0.86]


def _rest(safe: SafeArea, text: Box, side: Side) -> Box:
    frame, taken = safe.frame.grown(-_EDGE), text.grown(_GAP)
    if safe.shape is Shape.TALL and side != "top":
        # The apps' tabs lie along the top.
        frame = replace(frame, top=safe.box.top * 0.85)
    edge = {"top": taken.bottom, "bottom": taken.top, "left": taken.right, "right": taken.left}[side]
    return replace(frame, **{side: edge})
