"""Ends a photo at a panel of the ground's colour, on which words can stand."""

from dataclasses import replace

from rs_factory.design import crops, outlines, scrims
from rs_factory.design.crops import Crop
from rs_factory.design.geometry import OPPOSITE, Box, Side
from rs_factory.design.layout import Canvas
from rs_factory.design.motion import ZOOM, punch
from rs_factory.design.parts import Element, Figure
from rs_factory.design.photos import Picture
from rs_factory.values import Shape

# The line between a panel and a photo, and the widest gap beside a photo that is better closed than filled.
SEAM, SLIVER = 12, 240
# The most that a panel grows to meet its photo, and the height of the panel under a photo that is too short for that.
_MOST_GROWN, _FOOT = 200, 400


def photo(crop: Crop, window: Box, region: Box, *, close: bool) -> Element:
    """Return the photo in its window. It pushes in only if the product has room to grow."""
    product = crop.product.intersection(window)
    grown = product.zoomed(1 if crop.picture.filmed else ZOOM)
    if close or crop.picture.filmed or region.grown(20).holds(grown):
        return Element("product", (crop.bitmap(window),), grown.intersection(window))
    return Element("product", (crop.bitmap(window),), product).moving(punch)


def with_panel(
    canvas: Canvas, picture: Picture, side: Side, region: Box, *, close: int | None = None
) -> list[Element]:
    """Return a photo and the panel that ends it on `side`, or nothing if the photo cannot meet one."""
    inward = 1 if side in ("top", "left") else -1
    edge = getattr(region, side) + inward * 12
    window = replace(canvas.frame, **{side: edge})
    # A slanted edge hides more of the photo, which may have too little around its product for that.
    for lean in (SEAM + 16 * abs(canvas.style.theme.tilt), SEAM):
        clear = replace(region, **{side: edge + inward * (lean + 20)})
        if close is None:
            found = _whole(canvas, crops.whole(picture, clear, window), side, window, clear, lean)
        else:
            found = _close(
                canvas, crops.close(picture, clear, window, side, close), side, window, clear, lean
            )
        if found:
            return found
    return []


def _close(
    canvas: Canvas, crop: Crop | None, side: Side, window: Box, clear: Box, lean: float
) -> list[Element]:
    # The panel grows to meet a photo whose product is at its very edge.
    meets = replace(window, **{side: getattr(crop.photo.intersection(window), side)}) if crop else window
    if not crop or not crop.covers(meets) or (meets != window and lean != SEAM):
        return []
    return [photo(crop, meets, clear, close=True), panel(canvas, side, meets, lean)]


def _whole(canvas: Canvas, crop: Crop, side: Side, window: Box, clear: Box, lean: float) -> list[Element]:
    inward, far, is_filmed = 1 if side in ("top", "left") else -1, OPPOSITE[side], crop.picture.filmed
    may_be_a_band = side == "top" and canvas.safe.shape is Shape.TALL
    seen = crop.photo.intersection(window)
    before = (getattr(seen, side) - getattr(window, side)) * inward
    after = (getattr(window, far) - getattr(seen, far)) * inward
    # A photo that is a little short lets the panel grow. A shorter one would sink under the apps' captions.
    is_a_band = may_be_a_band and before + after > _MOST_GROWN
    crop = crop.toward(side, min(before, _FOOT - after) if is_a_band else -after)
    seen = crop.photo.intersection(window)
    headroom = (getattr(crop.product, side) - getattr(seen, side)) * inward - lean
    strip = replace(window, **{one: getattr(seen, one) for one in (side, far)})
    spans = crop.covers(strip) or (
        may_be_a_band and not is_filmed and scrims.can_extend(crop, canvas.frame, None, sideways=True)
    )
    is_large = seen.height > seen.width * 0.4 if is_a_band else before + after < SLIVER * 1.4
    if not (spans and is_large and (is_filmed or headroom > 6 or lean == SEAM)):
        return []
    sides = [] if crop.covers(strip) else [scrims.extension(crop, canvas.frame)]
    foot = [panel(canvas, far, strip)] if is_a_band else []
    return [photo(crop, seen, clear, close=False), *sides, panel(canvas, side, strip, lean), *foot]


def panel(canvas: Canvas, side: Side, window: Box, lean: float = SEAM) -> Element:
    """Fill the frame on one side of a window. The edge leans that far into the window."""
    palette, frame, edge = canvas.style.palette, canvas.frame.grown(8), getattr(window, side)
    inward = 1 if side in ("top", "left") else -1
    # The edge rises to the right, as tilted words do.
    near, far = (edge + inward * depth for depth in (lean - SEAM / 2, SEAM / 2 - 1)[::inward])
    outer = getattr(frame, side)
    points = outlines.polygon(
        (frame.left, near), (frame.right, far), (frame.right, outer), (frame.left, outer)
    )
    if side in ("left", "right"):
        points = outlines.polygon(
            (near, frame.top), (far, frame.bottom), (outer, frame.bottom), (outer, frame.top)
        )
    fill = Figure(points, (palette.ground, palette.soft_glow)[::inward])
    return Element("decor", (fill, Figure(points[:2], (palette.plate,), line=SEAM)), outlines.bounds(points))
