"""Composes a product several times over, or several products: to scale, in a grid, in a mosaic or on a podium."""

from collections.abc import Sequence
from dataclasses import replace

from rs_factory.design import crops, motion, outlines, products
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
            body = body.moving(motion.shining(motion.push_in(2.5), 0.1))
        elif lit is None:
            body = body.moving(motion.push_in(3, motion.pop(0.2 * index)))
        elif isinstance(picture := body.parts[-1], Bitmap):
            dark = replace(
                picture, effect="silhouette", colour=mixed(palette.ground, BLACK, 0.75), opacity=0.62
            )
            body = replace(body, parts=(picture, dark), motion=motion.still)
        bodies.append((lit == index, body))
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
            cutout = picture.cutout and products.cut_out(canvas.style, picture.cutout, cell)[-1]
            shown = cutout or products.tile(picture, cell, 20)
            copies.append(shown.moving(motion.pop(0.05 * (down + number))))
    return staged(canvas, [*copies, *division.words], region, "plain")


def mosaic(canvas: Canvas, pictures: Sequence[Picture], block: Block) -> Layout | None:
    """Fill the product's region with the first few products."""
    if not (division := _divided(canvas, block)):
        return None
    shown = pictures[: products.MOST_TOGETHER]
    cells = products.cells(len(shown), division.product.grown(7))
    if len(shown) == 3:
        # The first cell is the tall one.
        shown = sorted(shown, key=lambda one: one.box.width / one.box.height)
    pairs = enumerate(zip(shown, cells, strict=True))
    tiles = (part for turn, (picture, cell) in pairs for part in panel(canvas, picture, cell.grown(-7), turn))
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
        cell = replace(column, top=top, bottom=top + high)
        step = replace(column, top=cell.bottom + 14, bottom=canvas.frame.bottom + 40)
        card = Card.paper(style) if picture else Card.gold(style).unless_lost(Card.opposite(style))
        face = replace(step, bottom=min(step.top + 260, region.bottom)).grown(-16)
        numeral = card.set([Span(str(place))], face, 260)
        elements.append(Element.of("decor", (*card.plate(step), *numeral)))
        secret = Element.of("decor", (*card.plate(cell), *card.set([Span("?")], cell.grown(-30), 330)))
        elements += (
            panel(canvas, picture, cell, place) if picture else [secret.moving(motion.pop(beat_seconds=0.6))]
        )
    return staged(canvas, [*elements, *division.words], region, "rays")


def _spotlight(box: Box, top: float, colour: Colour) -> list[Figure]:
    x, y, near = box.middle, box.bottom - 0.04 * box.height, box.width * 0.2
    pool = Box.centred(x, y, box.width * 1.15, box.width * 0.26)
    beam = outlines.polygon((x - near, top), (x + near, top), (pool.right, y), (pool.left, y))
    return [Figure(beam, (colour,), 0.3, 10), Figure(outlines.ellipse(pool), (colour,), 0.45, 10)]


def panel(canvas: Canvas, picture: Picture, cell: Box, turn: int) -> list[Element]:
    """Fill a cell with a photo. A cut-out gets a ground of its own, as does a product of another shape."""
    if not picture.cutout and crops.filling(picture, cell).shows_all(cell):
        return [products.tile(picture, cell, 26)]
    grounds = [one for one in _PANELS if canvas.style.on(one).palette.ground != canvas.style.palette.ground]
    style = canvas.style.on(grounds[turn % len(grounds)])
    fill = Figure(outlines.rounded(cell, 26), (style.palette.glow, style.palette.soft_glow))
    if picture.cutout:
        return [Element.of("decor", [fill]), *products.cut_out(style, picture.cutout, cell.grown(-20))]
    inner = cell.grown(-14)
    shown = crops.whole(picture, inner, inner).photo.intersection(inner)
    return [
        Element.of("decor", [fill]),
        products.tile(picture, Box.centred(*cell.centre, shown.width, shown.height), 16),
    ]


def _divided(canvas: Canvas, block: Block) -> Division | None:
    shape = canvas.safe.shape
    above = None if shape is Shape.WIDE else divide(canvas, block, "top", CARD_HEIGHTS[shape])
    return above or (divide(canvas, block, "left") if shape in (Shape.WIDE, Shape.SQUARE) else None)
