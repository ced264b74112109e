"""Composes a block of words with a product: over its own photo, or on the theme's stage."""

import itertools
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from rs_factory.design import collages, crops, outlines, panels, products, scrims
from rs_factory.design.backdrops import Backdrop, Pattern
from rs_factory.design.crops import Crop
from rs_factory.design.geometry import OPPOSITE, Box, Side
from rs_factory.design.layout import Block, Canvas, Layout
from rs_factory.design.particles import scattered
from rs_factory.design.parts import Element, Figure
from rs_factory.design.photos import Picture
from rs_factory.design.regions import HEIGHTS, Division, divide, sides_for, usual_side
from rs_factory.values import Shape

# What the words stand on: the photo under a scrim, or a panel of the ground's colour.
Cover = Literal["fade", "panel"]

# The shares of their usual height that words give up in turn, since smaller words are better than a small photo.
_COMPACT_IN_TALL, _COMPACT = (0.8, 0.6), (0.66,)
# The least share of the product's region that a busy photo fills by itself.
_LEAST_REAL = 0.72
# The least share of the frame that a framed photo takes by itself.
_LEAST_FRAMED = 0.2


def over_photo(
    canvas: Canvas,
    picture: Picture,
    block: Block,
    *,
    side: Side | None = None,
    cover: Cover = "fade",
    close: int | None = None,
    height: float | None = None,
    others: Sequence[Picture] = (),
) -> Layout | None:
    """Set the block clear of a photo's product. With `close`, which counts the close-ups so far, punch in.

    A photo that can neither be extended over the frame nor end at a panel is cut out or framed. If it is then small,
    the `others` or its macro join it.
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
    framed = next(filter(None, tries), None)
    if picture.cutout or (framed and framed.share_shown > _LEAST_FRAMED):
        return framed
    return in_a_collage(canvas, [picture, *others], block, side, height) or framed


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
    # A scrim in the accent or in a vivid colour would be mud, so such a ground is seen as a panel.
    is_vivid = canvas.style.ground == "accent" or canvas.style.theme.tone == "vivid"
    covers = (_at_a_panel, full_bleed) if is_vivid else (full_bleed, _at_a_panel)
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
    photo = panels.photo(crop, crop.photo.intersection(frame), division.product, close=close is not None)
    return _flat(shaded, [photo, scrim, *division.words])


def _at_a_panel(
    canvas: Canvas, picture: Picture, block: Block, side: Side, close: int | None, height: float | None
) -> Layout | None:
    if not (division := divide(canvas, block, side, height)):
        return None
    if not (shown := panels.with_panel(canvas, picture, side, division.product, close=close)):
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
    return _flat(canvas, [panels.photo(crop, frame, frame, close=picture.filmed)])


def over_macro(canvas: Canvas, picture: Picture, block: Block) -> Layout | None:
    """Set the block on a panel, and fill the rest of the frame with the photo's macro."""
    side = usual_side(canvas.safe)
    if not (division := divide(canvas, block, side)):
        return None
    window = replace(canvas.frame, **{side: getattr(division.product.grown(-12), side)})
    if not (crop := crops.macro(picture, window)):
        return None
    shown = collages.elements([(crop, window)])
    return _flat(canvas, [*shown, panels.panel(canvas, side, window), *division.words])


def in_a_collage(
    canvas: Canvas,
    pictures: Sequence[Picture],
    block: Block,
    side: Side,
    height: float | None = None,
    *,
    mirrored: bool = False,
) -> Layout | None:
    """Set the block on the ground, beside a collage of the first picture with the others or with its macro."""
    for less in _heights(canvas, block, side, height)[:2]:
        division = divide(canvas, block, side, less)
        if division and (shown := collages.collage(division.product, pictures, mirrored=mirrored)):
            # A low collage is centred, as far as the apps' buttons let its words follow.
            spare = division.product.bottom - max(one.box.bottom for one in shown)
            down = max(min(spare / 2, canvas.safe.buttons_top - 10 - division.text.bottom), 0)
            down = down if side == "top" else 0
            elements = [one.moved(0, down) for one in (*shown, *division.words)]
            return staged(canvas, elements, division.product, "plain")
    return None


def between_views(canvas: Canvas, block: Block, upper: Picture, others: Sequence[Picture]) -> Layout | None:
    """Set the block on a band across a tall frame, under the whole product and over its other photos."""
    if canvas.safe.shape is not Shape.TALL or not (division := divide(canvas, block, "bottom")):
        return None
    above = panels.with_panel(canvas, upper, "bottom", division.product)
    if not above or above[0].box.width < canvas.frame.width * 0.45:
        return None
    up = max(division.text.top - above[0].parts[0].bounds.bottom - 56, 0)
    window = replace(canvas.frame, top=division.text.bottom - up + 60)
    if not (below := collages.row(window, others)):
        return None
    palette, seam = canvas.style.palette, replace(window, top=window.top - panels.SEAM)
    under = Element.of(
        "decor",
        [
            Figure(outlines.corners(seam), (palette.plate,)),
            Figure(outlines.corners(window), (palette.paper,)),
        ],
    )
    return _flat(canvas, [*above, under, *below, *(one.moved(0, -up) for one in division.words)])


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
    shift = getattr(frame, OPPOSITE[side]) - getattr(crop.photo, OPPOSITE[side])
    gap = shift * (1 if side in ("top", "left") else -1)
    return crop.toward(side, -gap) if 0 < gap < panels.SLIVER else crop


def _flat(canvas: Canvas, elements: Sequence[Element]) -> Layout:
    return Layout(Backdrop(canvas.style, canvas.frame, canvas.frame, "flat"), elements)
