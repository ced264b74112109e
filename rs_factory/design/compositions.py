"""Composes a block of words with a product: over its own photo, or on the theme's stage."""

import itertools
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from rs_factory.design import crops, outlines, products, scrims
from rs_factory.design.backdrops import Backdrop, Pattern
from rs_factory.design.crops import Crop
from rs_factory.design.geometry import Box, Side
from rs_factory.design.layout import Block, Canvas, Layout
from rs_factory.design.motion import ZOOM, punch
from rs_factory.design.particles import scattered
from rs_factory.design.parts import Element, Figure
from rs_factory.design.photos import Picture
from rs_factory.design.regions import HEIGHTS, Division, divide, sides_for
from rs_factory.values import Shape

# What the words stand on: the photo under a scrim, or a panel of the ground's colour.
Cover = Literal["fade", "panel"]

_SEAM, _SLIVER = 12, 240
# The most that a panel grows to meet its photo, and the height of the panel under a photo that is too short for that.
_MOST_GROWN, _FOOT = 200, 400
# The shares of their usual height that words give up in turn, since smaller words are better than a small photo.
_COMPACT_IN_TALL, _COMPACT = (0.8, 0.6), (0.66,)
# The least share of the product's region that a busy photo fills by itself.
_LEAST_REAL = 0.72
_OPPOSITE: dict[Side, Side] = {"top": "bottom", "bottom": "top", "left": "right", "right": "left"}


def over_photo(
    canvas: Canvas,
    picture: Picture,
    block: Block,
    *,
    side: Side | None = None,
    cover: Cover = "fade",
    close: int | None = None,
    height: float | None = None,
) -> Layout | None:
    """Set the block clear of a photo's product. With `close`, which counts the close-ups so far, punch in.

    A photo that can neither be extended over the frame nor end at a panel is cut out or framed.
    """
    side = side or sides_for(canvas.safe, picture, on_photo=True)[0]
    layout = edge_to_edge(canvas, picture, block, side=side, cover=cover, close=close, height=height)
    if layout or close is not None:
        return layout
    # In a tall frame, a framed photo beside a column is small.
    side = "top" if canvas.safe.shape is Shape.TALL and not picture.cutout else side
    tries = (
        on_stage(canvas, picture, block, side=side, height=less)
        for less in _heights(canvas, block, side, height)[1::-1]
    )
    return next(filter(None, tries), None)


def edge_to_edge(
    canvas: Canvas,
    picture: Picture,
    block: Block,
    *,
    side: Side,
    cover: Cover = "fade",
    close: int | None = None,
    height: float | None = None,
) -> Layout | None:
    """Set the block with a photo that spans the frame: on the photo, or on a panel that ends it."""
    # A scrim in the accent would be mud, so that ground is seen as a panel.
    covers = (_at_a_panel, full_bleed) if canvas.style.ground == "accent" else (full_bleed, _at_a_panel)
    # A photo may have more backdrop under its product than over it, but a tall frame's foot is the apps'.
    sides: list[Side] = [side, "bottom"] if side == "top" and canvas.safe.shape is not Shape.TALL else [side]
    ways = itertools.product(
        _heights(canvas, block, side, height), sides, covers if cover == "fade" else [_at_a_panel]
    )
    tries = (lay_out(canvas, picture, block, at, close, less) for less, at, lay_out in ways)
    return next(filter(None, tries), None)


def _heights(canvas: Canvas, block: Block, side: Side, height: float | None) -> list[float | None]:
    """List the heights to try for the words: that given or the usual one, and then any less that leaves them large."""
    heights, shape = [height], canvas.safe.shape
    shares, least = (_COMPACT_IN_TALL, 78) if shape is Shape.TALL else (_COMPACT, 60)
    for share in shares if side in ("top", "bottom") and not height else ():
        division = divide(canvas, block, side, HEIGHTS[shape] * share)
        words = division.words if division else []
        largest = max((run.size for one in words for run in one.runs), default=0)
        is_cut = any(run.text.endswith("…") for one in words for run in one.runs)
        if largest >= least and not is_cut and all(one.kind != "price" for one in words):
            heights.append(HEIGHTS[shape] * share)
    return heights


def full_bleed(
    canvas: Canvas,
    picture: Picture,
    block: Block,
    side: Side,
    close: int | None = None,
    height: float | None = None,
) -> Layout | None:
    """Set the block on a photo that fills the frame, if need be by an extension of its backdrop."""
    frame = canvas.frame

    def placed(on: Canvas) -> tuple[Division, Crop] | None:
        if picture.transparent or not (division := divide(on, block, side, height)):
            return None
        room = picture, division.product, frame
        crop = crops.whole(*room) if close is None else crops.close(*room, side, close)
        return (division, _settled(crop, division, frame)) if crop else None

    if not (first := placed(canvas)):
        return None
    is_pale = scrims.is_pale(first[1], frame, first[0].text)
    shaded = canvas.on("paper") if is_pale else canvas if canvas.style.palette.is_dark else canvas.on("ink")
    # On another ground the words may lose their outline, and so change size.
    if not (found := first if shaded is canvas else placed(shaded)):
        return None
    division, crop = found
    if crop.product.overlaps(division.text.grown(20)) or not scrims.can_extend(crop, frame, side):
        return None
    # Words hide an extension, but in a tall frame they fill only the top.
    is_bare = side != "top" and canvas.safe.shape is Shape.TALL
    if (is_bare or not picture.plain) and crop.coverage(frame if is_bare else division.product) < _LEAST_REAL:
        return None
    scrim = scrims.scrim(crop, frame, shaded.style.palette, division.words, side)
    photo = _photo(crop, crop.photo.intersection(frame), division.product, close=close is not None)
    return _flat(shaded, [photo, scrim, *division.words])


def _at_a_panel(
    canvas: Canvas, picture: Picture, block: Block, side: Side, close: int | None, height: float | None
) -> Layout | None:
    if not (division := divide(canvas, block, side, height)):
        return None
    if not (shown := _with_panel(canvas, picture, side, division.product, close=close)):
        return None
    # Words follow a photo that starts low, as far as the apps' buttons let them.
    lowest = min(shown[0].parts[0].bounds.top - 110, canvas.safe.buttons_top - 10)
    down = max(lowest - division.text.bottom, 0) if side == "top" else 0
    return _flat(canvas, [*shown, *(one.moved(0, down) for one in division.words)])


def photo_alone(canvas: Canvas, picture: Picture) -> Layout | None:
    """Fill the frame with a photo or a clip, and no words."""
    frame = canvas.frame
    crop = crops.filling(picture, frame) if picture.filmed else crops.tight(picture, frame)
    if picture.transparent or not crop or not crop.is_clean(frame) or crop.zoom > crops.SHARP:
        return None
    return _flat(canvas, [_photo(crop, frame, frame, close=picture.filmed)])


def between_views(canvas: Canvas, block: Block, upper: Picture, lower: Picture) -> Layout | None:
    """Set the block on a band across a tall frame, between two photos that each show the whole product."""
    if canvas.safe.shape is not Shape.TALL or not (division := divide(canvas, block, "bottom")):
        return None
    frame, text = canvas.frame, division.text
    rest = replace(division.product, top=text.bottom + 12, bottom=frame.bottom - 24)
    above = _with_panel(canvas, upper, "bottom", division.product)
    below = _with_panel(canvas, lower, "top", rest, reach=text.top)
    if not (above and below) or min(above[0].box.width, below[0].box.width) < frame.width * 0.45:
        return None
    return _flat(canvas, [*above, *below, *division.words])


def on_stage(
    canvas: Canvas,
    picture: Picture | Sequence[Picture],
    block: Block,
    *,
    side: Side | None = None,
    pattern: Pattern = "",
    stand: bool = True,
    height: float | None = None,
) -> Layout | None:
    """Show a product, or several together, on the theme's ground beside the block. A photo gets a frame."""
    style, pictures = canvas.style, [picture] if isinstance(picture, Picture) else picture
    first = pictures[0].cutout or pictures[0]
    is_wide = canvas.frame.width > canvas.frame.height
    side = side or (
        sides_for(canvas.safe, first, on_photo=False)[0] if len(pictures) == 1 or is_wide else "top"
    )
    if not (division := divide(canvas, block, side, height)):
        return None
    region = division.product.grown(-26, -16)
    if len(pictures) > 1:
        shown = products.together(style, pictures, region)
    elif first.transparent and not stand:
        shown = products.cut_out(style, first, region.grown(0, -0.025 * region.height))
    else:
        shown = products.show(style, first, region)
    return staged(canvas, [*shown, *division.words], region, pattern)


def staged(canvas: Canvas, elements: Sequence[Element], region: Box, pattern: Pattern = "") -> Layout:
    """Put elements on the ground, which is lit around `region`, among the theme's particles."""
    taken = [element.box for element in elements]
    text = [element.box for element in elements if element.runs and element.is_mark]
    backdrop = Backdrop(canvas.style, canvas.frame, region, pattern, Box.around(text) if text else None)
    return Layout(backdrop, [*scattered(canvas.style, canvas.frame, taken), *elements])


def _settled(crop: Crop, division: Division, frame: Box) -> Crop:
    """Raise a low product out from under the apps' captions. Failing that, close a narrow gap opposite the words."""
    side, region = division.side, division.product
    low = min(crop.product.centre[1] - region.top - region.height * 0.42, crop.product.top - region.top - 60)
    if side == "top" and low > 0 and scrims.can_extend(raised := crop.moved(0, -low), frame, None):
        return raised
    shift = getattr(frame, _OPPOSITE[side]) - getattr(crop.photo, _OPPOSITE[side])
    gap = shift * (1 if side in ("top", "left") else -1)
    return crop.toward(side, -gap) if 0 < gap < _SLIVER else crop


def _flat(canvas: Canvas, elements: Sequence[Element]) -> Layout:
    return Layout(Backdrop(canvas.style, canvas.frame, canvas.frame, "flat"), elements)


def _photo(crop: Crop, window: Box, region: Box, *, close: bool) -> Element:
    """Return the photo in its window. It pushes in only if the product has room to grow."""
    product = crop.product.intersection(window)
    grown = product.zoomed(1 if crop.picture.filmed else ZOOM)
    if close or crop.picture.filmed or region.grown(20).holds(grown):
        return Element("product", (crop.bitmap(window),), grown.intersection(window))
    return Element("product", (crop.bitmap(window),), product).moving(punch)


def _with_panel(
    canvas: Canvas,
    picture: Picture,
    side: Side,
    region: Box,
    *,
    close: int | None = None,
    reach: float | None = None,
) -> list[Element]:
    """Return a photo and the panel that ends it on `side`, or nothing if the photo cannot meet one."""
    inward, far = 1 if side in ("top", "left") else -1, _OPPOSITE[side]
    edge = getattr(region, side) + inward * 12
    may_be_a_band = side == "top" and canvas.safe.shape is Shape.TALL and not reach
    # A slanted edge hides more of the photo, which may have too little around its product for that.
    for lean in (_SEAM + 16 * abs(canvas.style.theme.tilt), _SEAM):
        window = replace(canvas.frame, **{side: edge})
        clear = replace(region, **{side: edge + inward * (lean + 20)})
        if close is not None:
            part = crops.close(picture, clear, window, side, close)
            # The panel grows to meet a photo whose product is at its very edge.
            meets = (
                replace(window, **{side: getattr(part.photo.intersection(window), side)}) if part else window
            )
            if part and part.covers(meets) and (meets == window or lean == _SEAM):
                return [_photo(part, meets, clear, close=True), _panel(canvas, side, meets, lean, reach)]
            continue
        crop = crops.whole(picture, clear, window)
        seen = crop.photo.intersection(window)
        before = (getattr(seen, side) - edge) * inward
        after = (getattr(window, far) - getattr(seen, far)) * inward
        # A photo that is a little short lets the panel grow. A shorter one would sink under the apps' captions.
        is_a_band = may_be_a_band and before + after > _MOST_GROWN
        crop = crop.toward(side, min(before, _FOOT - after) if is_a_band else -after)
        seen = crop.photo.intersection(window)
        headroom = (getattr(crop.product, side) - getattr(seen, side)) * inward - lean
        strip = replace(window, **{one: getattr(seen, one) for one in (side, far)})
        spans = crop.covers(strip) or (
            may_be_a_band
            and not picture.filmed
            and scrims.can_extend(crop, canvas.frame, None, sideways=True)
        )
        is_large = seen.height > seen.width * 0.4 if is_a_band else before + after < _SLIVER * 1.4
        if spans and is_large and (picture.filmed or headroom > 6 or lean == _SEAM):
            sides = [] if crop.covers(strip) else [scrims.extension(crop, canvas.frame)]
            foot = [_panel(canvas, far, strip, _SEAM)] if is_a_band else []
            return [
                _photo(crop, seen, clear, close=False),
                *sides,
                _panel(canvas, side, strip, lean, reach),
                *foot,
            ]
    return []


def _panel(canvas: Canvas, side: Side, window: Box, lean: float, reach: float | None = None) -> Element:
    """Fill the frame on one side of a window, as far as `reach`. The edge leans that far into the window."""
    palette, frame, edge = canvas.style.palette, canvas.frame.grown(8), getattr(window, side)
    inward = 1 if side in ("top", "left") else -1
    # The edge rises to the right, as tilted words do.
    near, far = (edge + inward * depth for depth in (lean - _SEAM / 2, _SEAM / 2 - 1)[::inward])
    outer = reach or getattr(frame, side)
    points = outlines.polygon(
        (frame.left, near), (frame.right, far), (frame.right, outer), (frame.left, outer)
    )
    if side in ("left", "right"):
        points = outlines.polygon(
            (near, frame.top), (far, frame.bottom), (outer, frame.bottom), (outer, frame.top)
        )
    fill = Figure(points, (palette.soft_glow,) if reach else (palette.ground, palette.soft_glow)[::inward])
    return Element("decor", (fill, Figure(points[:2], (palette.plate,), line=_SEAM)), outlines.bounds(points))
