"""Composes slides. Each function yields layouts, best first, of which the first that passes the gate is drawn."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Literal

import numpy as np

from rs_factory.catalogue.products import Product
from rs_factory.design import collages, crops, outlines, products, titles
from rs_factory.design.cards import Card, Span, amount, split
from rs_factory.design.checks import faults
from rs_factory.design.colours import BLACK, WHITE
from rs_factory.design.compositions import full_bleed, staged
from rs_factory.design.geometry import Box, Side
from rs_factory.design.layout import Block, Canvas, Layout
from rs_factory.design.parts import Bitmap, Element, Figure
from rs_factory.design.photos import Picture
from rs_factory.design.style import Style
from rs_factory.text.names import short_name

Layouts = Iterator[Layout | None]
# The cut-out where there is one, or the same on the theme's stand or in its frame; or the photo.
View = Literal["cutout", "staged", "photo"]

_COLUMN, _GAP, _RADIUS = 420, 36, 52
# The least share of its window that a photo takes by itself.
_LEAST_ALONE = 0.56
# A photo that is lower than this across the slide is a strip.
_STRIP = 520


def best(layouts: Iterable[Layout | None], canvas: Canvas) -> Layout | None:
    """Return the first layout with no fault or, for the gate to refuse, the last that could be composed at all."""
    layout = None
    for layout in filter(None, layouts):
        if not faults(layout, canvas.safe):
            break
    return layout


def over_its_photo(canvas: Canvas, picture: Picture, block: Block, height: float) -> Layouts:
    """Yield the words over a photo that fills the slide, unless it is better cut out, or a vivid scrim would be mud."""
    if not (picture.plain and picture.cutout) and canvas.style.theme.tone != "vivid":
        yield full_bleed(canvas, picture, block, "top", height=height)


def on_a_mount(canvas: Canvas, picture: Picture) -> Layout | None:
    """Show a photo with no words, on a mount."""
    shown = [] if picture.transparent else _mounted(picture, canvas.frame.grown(-52))
    return staged(canvas, shown, canvas.frame, "plain") if shown else None


def paired(canvas: Canvas, wide: Picture, other: Picture) -> Layout | None:
    """Fill the slide with a wide photo and another."""
    if wide.transparent or other.transparent or wide.size[0] < wide.size[1] * 1.3:
        return None
    window = canvas.frame.grown(-40)
    shown = collages.collage(window, [wide, other])
    is_full = shown and Box.around(one.box for one in shown).holds(window)
    return staged(canvas, shown, canvas.frame, "plain") if is_full else None


def beside(
    canvas: Canvas,
    picture: Picture,
    block: Block,
    height: float,
    view: View,
    sides: Sequence[Side] = ("top", "left"),
    others: Sequence[Picture] = (),
) -> Layouts:
    """Yield the words on each side with the product in the rest of the frame, the largest product first."""
    safe, frame, found = canvas.safe.box, canvas.frame, []
    # A wide photo runs from side to side at its own height, which leaves the words more room.
    is_photo = not picture.transparent and view != "staged" and (view != "cutout" or not picture.cutout)
    tallest = crops.filling(picture, frame).content.height * frame.width / picture.box.width * 0.96
    spans = is_photo and tallest > _STRIP
    least = min(max(frame.height - tallest - 2 * _GAP - 64, 0), frame.height * 0.45) if spans else 0
    for side in sides:
        region = (
            replace(safe, right=safe.left + _COLUMN)
            if side == "left"
            else replace(safe, bottom=safe.top + max(height, least))
        )
        if not (words := block(canvas.style, region)):
            continue
        text = Box.around(one.box for one in words)
        spare = max(least - text.height, 0) / 2 * (side != "left")
        down = {
            "top": spare,
            "left": (safe.bottom - text.bottom) * 0.4,
            "bottom": safe.bottom - text.bottom - spare,
        }[side]
        taken = text.moved(0, down).grown(_GAP, _GAP + 8 + spare)
        window = replace(
            frame, **{side: {"top": taken.bottom, "bottom": taken.top, "left": taken.right}[side]}
        )
        if min(window.width, window.height) > 200 and (
            shown := _shown(canvas.style, [picture, *others], window, side, view)
        ):
            elements = [*shown, *(one.moved(0, down) for one in words)]
            layout = staged(canvas, elements, window.grown(-30), "" if view == "staged" else "plain")
            body = shown[-1].parts[-1]
            assert isinstance(body, Bitmap)
            # Words in a column are smaller, so the product must gain by it.
            found.append((body.box.width / body.view.width * (0.76 if side == "left" else 1), layout))
    yield from (layout for _, layout in sorted(found, key=lambda pair: -pair[0]))


def _shown(style: Style, pictures: Sequence[Picture], window: Box, side: Side, view: View) -> list[Element]:
    picture = pictures[0]
    inner = replace(window.grown(-40), **{side: getattr(window, side)})
    if picture.cutout and (view != "photo" or picture.transparent):
        return (products.show if view == "staged" else products.cut_out)(style, picture.cutout, inner)
    crop = crops.filling(picture, window)
    if view != "staged" and crop.zoom < crops.SHARP * 1.3 and crop.shows_all(window):
        # The photo runs off three edges, and is rounded toward the words.
        sheet = replace(
            window.grown(0, _RADIUS) if side != "left" else window.grown(_RADIUS, 0),
            **{side: getattr(window, side)},
        )
        return [Element("product", (crop.bitmap(window, outlines.rounded(sheet, _RADIUS)),), window)]
    alone = products.show(style, picture, inner) if view == "staged" else _mounted(picture, inner.grown(-12))
    # A photo of quite another shape than its window shares that with the other photos, or with its macro.
    is_small = alone[-1].box.area < inner.area * _LEAST_ALONE
    return (is_small and collages.collage(inner, pictures)[::-1]) or alone


def _mounted(picture: Picture, inner: Box) -> list[Element]:
    crop = crops.whole(picture, inner, inner)
    box = crop.photo.intersection(inner)
    across, down = np.subtract(inner.centre, box.centre)
    rim = outlines.rounded(box.grown(10), 46)
    mount = Element("decor", (Figure(rim, (BLACK,), 0.3, 18).moved(0, 12), Figure(rim, (WHITE,))), box)
    photo = Element("product", (crop.bitmap(box, outlines.rounded(box, 36)),), box)
    return [mount.moved(across, down), photo.moved(across, down)]


def grid(canvas: Canvas, block: Block, items: Sequence[tuple[Product, Picture]], height: float) -> Layouts:
    """Yield a layout of several products under some words, each on a card with its name and price."""
    safe = canvas.safe.box
    if words := block(canvas.style, replace(safe, bottom=safe.top + height)):
        region = replace(safe, top=max(one.box.bottom for one in words) + _GAP)
        is_stacked = len(items) == 2 and region.height > region.width
        cells = (
            split(region.grown(10), (1, 1)) if is_stacked else products.cells(len(items), region.grown(10))
        )
        cards = (card(canvas.style, *item, cell.grown(-10)) for item, cell in zip(items, cells, strict=True))
        yield staged(canvas, [*words, *(one for each in cards for one in each)], region, "plain")


def card(style: Style, product: Product, picture: Picture, box: Box) -> list[Element]:
    """Put a product's picture on a card, with its name and price under it or, on a wide card, beside it."""
    paper, inner = Card.paper(style), box.grown(-14)
    if box.width > box.height * 1.5:
        side = min(inner.height * 1.1, inner.width * 0.54)
        window, words = split(inner, (side, inner.width - side), 20, across=True)
        words = words.grown(-14, -max(words.height - 260, 0) / 2)
    else:
        side = min(150, inner.width * 0.36, inner.height * 0.34)
        window, words = split(inner, (inner.height - side, side), 6)
    price = product.price.span().shown(style.language)
    name_box, price_box = split(words, (1, 0.01 if not price else 1.2 if words.height < 200 else 0.85))
    forms, size = titles.shortened(style, short_name(product.name)), min(name_box.height * 0.6, 52)
    names = (
        titles.plain(style, form, name_box.width, size * share, rows=rows, strong=True)
        for form in forms
        for rows, share in ((2, 1), (2, 0.8), (1, 0.8))
    )
    name = next(
        (one.centred(*name_box.centre) for one in names if one and one.box.height <= name_box.height), None
    )
    runs = [run.on(paper.fill, paper.ink) for run in (name.runs if name else ())]
    runs += paper.set(amount(price) if product.price.options else [Span(price, 0.6)], price_box, 104)
    if picture.cutout:
        shown = products.cut_out(style.on("paper"), picture.cutout, window.grown(-6))[-1]
    else:
        shown = products.tile(picture, crops.whole(picture, window, window).photo.intersection(window), 18)
    return [
        Element("decor", tuple(paper.plate(box, 30)), box),
        shown,
        *([Element.of("text", runs)] if runs else []),
    ]


def with_ribbon(layouts: Layouts, number: int) -> Layouts:
    """Lay a ribbon behind each layout's product, where no words are in its way. It runs on into the next slide."""
    for layout in filter(None, layouts):
        frame, colour = layout.backdrop.frame, layout.backdrop.style.palette.accent
        x = np.linspace(-40, frame.width + 40, 80)
        y = frame.height * (0.82 - 0.045 * np.cos(np.pi * (x / frame.width + number)))
        ribbon = Element.of("decor", [Figure(np.column_stack((x, y)), (colour,), line=84)])
        tops = (
            (one.box.bottom, np.interp(one.box.right, x, y) - 60) for one in layout.elements if one.is_mark
        )
        is_free = not layout.backdrop.style.outlined and all(bottom < top for bottom, top in tops)
        # Beside a wide photo, only a stub of it would show.
        is_free &= all(one.box.right < frame.right - 100 for one in layout.elements if one.window)
        yield replace(layout, elements=[ribbon, *layout.elements]) if is_free else layout
