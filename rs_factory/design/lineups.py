"""Composes a product several times over, or several products: to scale, in a grid, in a mosaic or on a podium."""

from collections.abc import Sequence
from dataclasses import replace

from rs_factory.design import motion, outlines, products
from rs_factory.design.cards import Card, Span, split
from rs_factory.design.colours import BLACK, WHITE, Colour, mixed
from rs_factory.design.compositions import staged
from rs_factory.design.geometry import Box
from rs_factory.design.layout import Block, Canvas, Layout
from rs_factory.design.palette import Ground
from rs_factory.design.parts import Bitmap, Element, Figure
from rs_factory.design.photos import Picture
from rs_factory.design.regions import CARD_HEIGHTS, Division, divide
from rs_factory.design.stands import body_at
from rs_factory.values import Shape

# Slender neighbours in a line-up overlap by this share of their widths, as handles do on a shelf.
_OVERLAP = 0.22
_PANELS: tuple[Ground, ...] = "second", "paper", "third", "deep"


def to_scale(
    canvas: Canvas, cutout: Picture, block: Block, scales: Sequence[float], lit: int | None
) -> Layout | None:
    """Stand the cut-out on one floor at each of the scales. The one at `lit` stands in the light."""
    if not (division := _divided(canvas, block)):
        return None
    region, frame, palette = division.product, canvas.frame, canvas.style.palette
    aspect = cutout.box.width / cutout.box.height
    is_slender = cutout.thumbnail[..., 3].mean() / 255 * cutout.whole.area < cutout.box.area * 0.6
    overlap = _OVERLAP if is_slender else -0.04
    overlaps = overlap * (sum(scales) - (scales[0] + scales[-1]) / 2)
    tallest = min(region.height * 0.88, region.width / aspect / (sum(scales) - overlaps))
    if tallest < region.height * 0.3:
        return None
    floor = region.top + tallest + (region.height - tallest) * 0.42
    left = region.middle - tallest * aspect * (sum(scales) - overlaps) / 2
    shade = (
        mixed(palette.glow, WHITE, 0.06) if palette.is_dark and not canvas.style.outlined else palette.deep
    )
    ground = replace(frame, top=floor - tallest * 0.1).grown(4)
    scenery = [Figure(outlines.corners(ground), (shade, mixed(shade, BLACK, 0.5)))]
    bodies = []
    for index, scale in enumerate(scales):
        left -= overlap / 2 * tallest * aspect * scale * bool(index)
        box = Box(left, floor - tallest * scale, left + tallest * aspect * scale, floor)
        left = box.right - overlap / 2 * box.width
        line = Box(region.left, box.top, box.middle, box.top)
        for dash in split(line, [1] * max(round(line.width / 26), 1), 11, across=True):
            scenery.append(Figure(outlines.corners(dash)[:2], (palette.text,), 0.45, line=2.5))
        body = replace(body_at(canvas.style, cutout, box), upright=box)
        if lit == index:
            scenery += _spotlight(box, region.top - 40 if division.side == "top" else -60, palette.accent)
        elif lit is not None and isinstance(picture := body.parts[-1], Bitmap):
            body = replace(
                body,
                parts=(
                    picture,
                    replace(
                        picture, effect="silhouette", colour=mixed(palette.ground, BLACK, 0.75), opacity=0.62
                    ),
                ),
            )
        moves = (
            motion.pop(0.2 * index)
            if lit is None
            else motion.shining(motion.still, 0.1)
            if lit == index
            else motion.still
        )
        bodies.append((lit == index, body.moving(moves)))
    shown = [body for _, body in sorted(bodies, key=lambda pair: pair[0])]
    return staged(canvas, [Element("decor", tuple(scenery), ground), *shown, *division.words], region)


def multiplied(canvas: Canvas, picture: Picture, block: Block, across: int) -> Layout | None:
    """Fill the product's region with copies of it, `across` to a row."""
    if not (division := _divided(canvas, block)):
        return None
    region, copies = division.product, []
    shape = min(max(picture.box.height / picture.box.width, 0.8), 1.35)
    rows = max(round(region.height / (region.width / across * shape)), 1)
    for down, row in enumerate(split(region, [1] * rows, 14)):
        for number, cell in enumerate(split(row, [1] * across, 14, across=True)):
            shown = (
                products.cut_out(canvas.style, picture.cutout, cell)[-1]
                if picture.cutout
                else products.tile(picture, cell, 20)
            )
            copies.append(shown.moving(motion.pop(0.05 * (down + number))))
    return staged(canvas, [*copies, *division.words], region, "plain")


def mosaic(canvas: Canvas, pictures: Sequence[Picture], block: Block) -> Layout | None:
    """Fill the product's region with the first few products."""
    if not (division := _divided(canvas, block)):
        return None
    shown = pictures[: products.MOST_TOGETHER]
    cells = products.cells(len(shown), division.product.grown(7))
    tiles = (
        part.moving(motion.still) if part.kind == "decor" else part
        for number, (picture, cell) in enumerate(zip(shown, cells, strict=True))
        for part in panel(canvas, picture, cell.grown(-7), number)
    )
    return staged(canvas, [*tiles, *division.words], division.product, "plain")


def podium(canvas: Canvas, second: Picture, third: Picture, block: Block) -> Layout | None:
    """Stand the second and third products on a podium, with the first still a secret."""
    if not (division := _divided(canvas, block)):
        return None
    style, region, elements = canvas.style, division.product, []
    columns = split(region, (1, 1, 1), 14, across=True)
    high = min(columns[0].width * 1.75, region.height * 0.6)
    for column, (place, picture) in zip(columns, ((2, second), (1, None), (3, third)), strict=True):
        top = region.top + (place - 1) * region.height * 0.085
        cell, step = (
            replace(column, top=top, bottom=top + high),
            replace(column, top=top + high + 14, bottom=canvas.frame.bottom + 40),
        )
        card = (
            Card.paper(style)
            if picture
            else Card.gold(style)
            if style.ground != "accent"
            else Card(style, style.palette.deep)
        )
        numeral = card.set(
            [Span(str(place))], replace(step, bottom=min(step.top + 260, region.bottom)).grown(-16), 260
        )
        elements.append(Element.of("decor", (*card.plate(step), *numeral)))
        secret = Element.of("decor", (*card.plate(cell), *card.set([Span("?")], cell.grown(-30), 330)))
        elements += (
            panel(canvas, picture, cell, place) if picture else [secret.moving(motion.pop(beat_seconds=0.6))]
        )
    return staged(canvas, [*elements, *division.words], region, "rays")


def _spotlight(box: Box, top: float, colour: Colour) -> list[Figure]:
    pool, near = (
        Box.centred(box.middle, box.bottom - 0.04 * box.height, box.width * 1.15, box.width * 0.26),
        box.width * 0.2,
    )
    beam = outlines.polygon(
        (box.middle - near, top),
        (box.middle + near, top),
        (pool.right, pool.centre[1]),
        (pool.left, pool.centre[1]),
    )
    return [Figure(beam, (colour,), 0.3, 10), Figure(outlines.ellipse(pool), (colour,), 0.45, 10)]


def panel(canvas: Canvas, picture: Picture, cell: Box, turn: int) -> list[Element]:
    """Fill a cell with a photo, or with a cut-out on a ground of its own."""
    if not picture.cutout:
        return [products.tile(picture, cell, 26)]
    grounds = [one for one in _PANELS if canvas.style.on(one).palette.ground != canvas.style.palette.ground]
    style = canvas.style.on(grounds[turn % len(grounds)])
    fill = Figure(outlines.rounded(cell, 26), (style.palette.glow, style.palette.soft_glow))
    return [Element.of("decor", [fill]), *products.cut_out(style, picture.cutout, cell.grown(-20))]


def _divided(canvas: Canvas, block: Block) -> Division | None:
    shape = canvas.safe.shape
    above = None if shape is Shape.WIDE else divide(canvas, block, "top", CARD_HEIGHTS[shape])
    return above or (divide(canvas, block, "left") if shape in (Shape.WIDE, Shape.SQUARE) else None)
