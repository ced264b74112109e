"""Composes a block of words with a product: over its own photo, or on the theme's stage."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from rs_factory.design import crops, outlines, products, scrims
from rs_factory.design.backdrops import Backdrop, Pattern
from rs_factory.design.crops import Crop
from rs_factory.design.geometry import Box, Side
from rs_factory.design.layout import Block, Canvas, Layout
from rs_factory.design.motion import ZOOM, still
from rs_factory.design.particles import scattered
from rs_factory.design.parts import Element, Figure, Wash
from rs_factory.design.photos import Picture
from rs_factory.design.regions import HEIGHTS, Division, divide, sides_for
from rs_factory.values import Shape

# What the words stand on: the photo under a scrim, or a panel of the ground's colour.
Cover = Literal["fade", "panel"]

_SEAM = 12
_FAR = 1e5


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
    """Fill the frame with a photo, and set the block clear of its product. `close` numbers a detail to show large."""
    frame, side = canvas.frame, side or sides_for(canvas.safe, picture, on_photo=True)[0]
    if not (division := divide(canvas, block, side, height)):
        return None
    window, crop = _cropped(canvas, picture, division, cover, close)
    if crop is None:
        return None
    # In a short frame, smaller words are better than a photo that falls far short of its width.
    is_narrow = side in ("top", "bottom") and crop.photo.width < frame.width * 0.85
    has_a_badge = any(one.kind == "price" and one.box.height > 150 for one in division.words)
    if is_narrow and not (height or has_a_badge) and canvas.safe.shape is not Shape.TALL:
        less = HEIGHTS[canvas.safe.shape] * 0.66
        if compact := over_photo(canvas, picture, block, side=side, cover=cover, close=close, height=less):
            return compact
    if cover == "fade":
        style, is_light = canvas.style, scrims.is_light(crop, frame, division.text)
        is_bright = style.ground == "accent" or (style.outlined and style.ground in ("second", "third"))
        # A coloured scrim makes a light wall look dirty, and a pale or bright one stains any other photo.
        if is_light and style.ground != "ink" and (style.palette.is_dark or is_bright):
            return over_photo(canvas, picture, block, side=side, cover="panel", close=close, height=height)
        if is_light == style.palette.is_dark or is_bright:
            canvas = canvas.on("paper" if is_light else "deep")
            division = divide(canvas, block, side, height) or division
        between = [scrims.scrim(crop, frame, canvas.style.palette, division.words, side)]
    else:
        edges = Wash(scrims.surround(crop, frame), frame)
        between = [Element("decor", (edges,), frame), _panel(canvas, side, window)]
    seen = crop.photo.intersection(window)
    product = crop.product.intersection(seen).zoomed(1 if picture.filmed else ZOOM).intersection(window)
    photo = Element("product", (crop.bitmap(seen),), product)
    return Layout(Backdrop(canvas.style, frame, frame, "flat"), [photo, *between, *division.words])


def between_views(canvas: Canvas, picture: Picture, block: Block, other: Picture) -> Layout | None:
    """Set the block on a band across a tall frame, under the whole product and over a close view of `other`."""
    frame, layout = canvas.frame, over_photo(canvas, picture, block, side="bottom", cover="panel")
    if not layout:
        return None
    top, lean = max(one.box.bottom for one in layout.elements if one.is_mark) + 24, _lean(canvas)
    window = replace(frame, top=top)
    if (
        window.height < 500
        or not (crop := crops.close(other, window, window, 0))
        or crop.coverage(window) < 0.999
    ):
        return None
    points = outlines.polygon(
        (0, top + lean), (frame.right, top), (frame.right, frame.bottom), (0, frame.bottom)
    )
    below = Element("product", (crop.bitmap(window, points),), replace(window, top=top + lean)).moving(still)
    seam = Element.of("decor", [Figure(points[:2], (canvas.style.palette.plate,), line=_SEAM)])
    return replace(layout, elements=[*layout.elements[:3], below, seam, *layout.elements[3:]])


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


def _cropped(
    canvas: Canvas, picture: Picture, division: Division, cover: Cover, close: int | None
) -> tuple[Box, Crop | None]:
    """Return the window that the photo should cover, and its crop."""
    side, region, window = division.side, division.product, canvas.frame
    inward = 1 if side in ("top", "left") else -1
    edge = getattr(region, side) + inward * 18 * (cover == "panel")
    if cover == "panel":
        window, region = (
            replace(window, **{side: edge}),
            replace(region, **{side: edge + inward * _lean(canvas)}),
        )
    if close is None:
        crop = crops.whole(picture, region, window)
        # A photo that cannot fill its window lies against the panel, as far as its product allows.
        gaps = (
            getattr(one, side) - getattr(other, side)
            for one, other in ((crop.photo, window), (crop.product.zoomed(ZOOM), region))
        )
        back = -inward * max(min(gap * inward for gap in gaps), 0) * (cover == "panel")
        return window, crop.moved(*((0, back) if side in ("top", "bottom") else (back, 0)))
    # A panel hides what lies under it. A scrim does not, so there the product must stop short of the words.
    inside = replace(window.grown(_FAR), **{side: edge + inward * 30}) if cover == "fade" else None
    return window, crops.close(picture, region, window, close, inside=inside)


def _lean(canvas: Canvas) -> float:
    """Return how far the slanted edge of a panel reaches into the photo."""
    return _SEAM + 16 * abs(canvas.style.theme.tilt)


def _panel(canvas: Canvas, side: Side, window: Box) -> Element:
    palette, frame = canvas.style.palette, canvas.frame.grown(8)
    edge, lean = getattr(window, side), _lean(canvas)
    inward = 1 if side in ("top", "left") else -1
    # The edge rises to the right, as tilted words do.
    near, far = (edge + inward * reach for reach in (lean - _SEAM / 2, _SEAM / 2)[::inward])
    outer = getattr(frame, side)
    points = outlines.polygon(
        (frame.left, near), (frame.right, far), (frame.right, outer), (frame.left, outer)
    )
    if side in ("left", "right"):
        points = outlines.polygon(
            (near, frame.top), (far, frame.bottom), (outer, frame.bottom), (outer, frame.top)
        )
    fill = Figure(points, (palette.ground, palette.soft_glow)[::inward])
    return Element("decor", (fill, Figure(points[:2], (palette.plate,), line=_SEAM)), outlines.bounds(points))
