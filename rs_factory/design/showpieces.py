"""Composes the showpieces: a giant word behind a cut-out, a light sweep, a macro, a lens and a spot."""

import math
from dataclasses import replace

from rs_factory.design import crops, motion, outlines, products
from rs_factory.design.backdrops import Pattern
from rs_factory.design.checks import hides_a_letter
from rs_factory.design.colours import BLACK
from rs_factory.design.compositions import staged
from rs_factory.design.geometry import Box
from rs_factory.design.layout import Block, Canvas, Layout
from rs_factory.design.motion import Pose
from rs_factory.design.parts import Bitmap, Element, Figure
from rs_factory.design.photos import Picture
from rs_factory.design.regions import Division, divide, usual_side
from rs_factory.design.stands import body_at
from rs_factory.values import Shape

_GIANT, _LARGE = 160, 104


def giant_word(canvas: Canvas, cutout: Picture, block: Block, pattern: Pattern = "plain") -> Layout | None:
    """Stand the product in front of the block's last row and its echoes, as high as hides no letter."""
    division = divide(canvas, block, "top")
    if not division or canvas.safe.shape is Shape.WIDE:
        return None
    *_, last = division.words
    if not last.runs or max(run.size for run in last.runs) < _GIANT:
        return None
    run, region = max(last.runs, key=lambda run: run.size), division.product.grown(-30)
    for share in (0.5, 0.42, 0.34, 0.26, 0.18, 0.1, 0, -0.2):
        top = last.box.bottom - run.size * share
        zoom = min(
            region.width / cutout.box.width, (region.bottom - top) / cutout.box.height, crops.SHARP * 1.4
        )
        box = Box.centred(region.middle, 0, cutout.box.width * zoom, cutout.box.height * zoom)
        box = box.moved(0, top - box.top)
        product = replace(body_at(canvas.style, cutout, box), upright=box)
        if not any(hides_a_letter(product, row) for row in division.words):
            break
    # A low product would hang under the words, over an empty floor.
    if box.height < region.height * 0.6:
        return None
    faint = replace(run, colours=(canvas.style.palette.stress,), outline=0, depth=0)
    pitch = run.ink.height + run.size * 0.22
    echoes = [replace(faint, opacity=0.17 - 0.04 * n).moved(0, pitch * (n + 1)) for n in range(3)]
    sinking = Element.of("decor", echoes).moving(lambda seconds: Pose(down=round(36 * min(seconds, 1.6))))
    # Behind a broad product, only scraps of them would show.
    has_echoes = pattern == "plain" and box.width < run.ink.width * 0.75
    # It does not grow, which would hide more of the word.
    rising = product.moving(motion.shining(motion.slide(down=420), 0.9))
    return staged(canvas, [*([sinking] if has_echoes else []), *division.words, rising], box, pattern)


def light_sweep(canvas: Canvas, cutout: Picture, block: Block) -> Layout | None:
    """Run the product, very large, off the right edge, where a band of light crosses it."""
    frame, solid = canvas.frame, cutout.box
    division = divide(canvas, block, "left")
    # Words that a column would make small go above.
    if not division or max(run.size for row in division.words for run in row.runs) < _LARGE:
        division = divide(canvas, block, "top") if frame.height > frame.width else None
    if not division:
        return None
    region = division.product
    across, down = (0.66, 0.92) if division.side == "left" else (1, 1.2)
    zoom = min(region.height * down / solid.height, region.width / across / solid.width, crops.SHARP)
    box = Box.centred(*region.centre, solid.width * zoom, solid.height * zoom)
    if box.height < frame.height * 0.42:
        return None
    product = body_at(canvas.style, cutout, box)
    left = max(region.left - product.box.left, 0) if division.side == "left" else frame.width * 0.2
    product = product.moved(left, max(region.top - product.box.top, 0))
    product = product.moving(motion.shining(motion.push_in(1.7, motion.slide(across=500))))
    return staged(canvas, [product, *division.words], product.box.intersection(frame), "beam")


def macro(canvas: Canvas, cutout: Picture, block: Block) -> Layout | None:
    """Show the top of the product very large, running off the bottom of the frame."""
    if not (division := _beside_or_under(canvas, block)):
        return None
    region, solid = division.product, cutout.box
    fits = min(region.width / solid.width, region.height / solid.height)
    zoom = min(region.height * 1.6 / solid.height, region.width * 1.05 / solid.width, crops.SHARP)
    if zoom < fits * 1.25 or solid.height * zoom < region.height * 1.12:
        return None
    box = Box.centred(region.middle, 0, solid.width * zoom, solid.height * zoom)
    product = body_at(canvas.style, cutout, box)
    across = max(region.left - product.box.left, 0) * (division.side == "left")
    product = product.moved(across, region.top - product.box.top)
    product = product.moving(motion.shining(motion.push_in(1.7, motion.slide(down=300))))
    return staged(canvas, [product, *division.words], region, "plain")


def lens(canvas: Canvas, picture: Picture, block: Block, turn: int) -> Layout | None:
    """Enlarge a detail in a circle, tied by a line to its place on the whole cut-out."""
    if not (division := _beside_or_under(canvas, block)):
        return None
    region, (x, y) = division.product.grown(-30, -10), picture.details[turn % len(picture.details)]
    side = min(region.width * 0.6, region.height * 0.8)
    circle = Box(0, 0, side, side).moved(region.left, region.top + region.height * 0.02)
    # Below the lens, the product may reach under it.
    is_high, solid = region.height > side * 1.6, picture.box
    rest = replace(region, left=region.left + side * (0.72 if is_high else 1.02), bottom=region.bottom - 30)
    rest = replace(rest, top=region.top + side * 0.72 * is_high)
    if is_high and solid.width > solid.height * 1.3:
        rest = replace(rest, left=region.left + side * 0.3, top=circle.bottom + 30)
    *shadow, product = products.cut_out(canvas.style, picture, rest)
    body = product.parts[-1]
    assert isinstance(body, Bitmap)
    small = body.product
    scale = small.width / solid.width
    zoom = min(scale * 2.8, crops.SHARP * 1.15)
    if zoom < scale * 1.7 or picture.share_filled(Box.centred(x, y, side / zoom, side / zoom)) <= 0.45:
        return None
    source = small.left + (x - solid.left) * scale, small.top + (y - solid.top) * scale
    ring, back = Box.centred(*source, 64, 64), 32 / max(math.dist(source, circle.centre), 32)
    end = (source[0] + (circle.middle - source[0]) * back, source[1] + (circle.centre[1] - source[1]) * back)
    tie = [
        Figure(points, (canvas.style.palette.ribbon,), line=7)
        for points in (outlines.polygon(circle.centre, end), outlines.ellipse(ring))
    ]
    crop = crops.Crop(picture, picture.whole, zoom, circle.middle - x * zoom, circle.centre[1] - y * zoom)
    line = Element.of("decor", tie).moving(motion.rise(0.15))
    elements = [*shadow, product.moving(motion.still), line, *_in_a_ring(canvas, crop, circle)]
    return staged(canvas, [*elements, *division.words], region, "plain")


def spot(canvas: Canvas, picture: Picture, block: Block) -> Layout | None:
    """Show the whole product in a large circle on rays."""
    if picture.transparent or not (division := _beside_or_under(canvas, block)):
        return None
    side = min(division.product.width, division.product.height) - 50
    circle = Box.centred(*division.product.centre, side, side)
    if side < 560 or not (crop := _whole_in(circle, picture)):
        return None
    return staged(canvas, [*_in_a_ring(canvas, crop, circle), *division.words], circle, "rays")


def _whole_in(circle: Box, picture: Picture) -> crops.Crop | None:
    # A product seldom reaches the corners of its box, so those may touch the ring.
    box = picture.box.scaled(circle.width / math.hypot(picture.box.width, picture.box.height))
    crop = crops.whole(picture, Box.centred(*circle.centre, box.width * 1.1, box.height * 1.1), circle)
    reach = max(math.dist(corner, circle.centre) for corner in outlines.corners(crop.product))
    return crop if crop.covers(circle) and 0.36 < reach / circle.width < 0.51 else None


def _in_a_ring(canvas: Canvas, crop: crops.Crop, circle: Box) -> list[Element]:
    palette, rim = canvas.style.palette, circle.grown(12)
    ring = (
        Figure(outlines.ellipse(rim.moved(0, 14)), (BLACK,), 0.3, 16),
        Figure(outlines.ellipse(rim), (palette.ribbon,)),
        Figure(outlines.ellipse(circle), (palette.paper,)),
    )
    photo = Element("product", (crop.bitmap(circle, outlines.ellipse(circle)),), circle)
    # It is there at once, so that no frame is without a picture.
    grows = motion.pop(-0.08)
    return [Element("decor", ring, circle).moving(grows), photo.moving(motion.push_in(1.7, grows))]


def _beside_or_under(canvas: Canvas, block: Block) -> Division | None:
    return divide(canvas, block, usual_side(canvas.safe))
