"""Sets the words of slides, as blocks that fit whatever region a composition gives them."""

from collections.abc import Sequence
from dataclasses import replace

from rs_factory.catalogue.products import Product
from rs_factory.design import outlines, plates, titles
from rs_factory.design.colours import mixed
from rs_factory.design.geometry import Box
from rs_factory.design.headlines import Stress, headline
from rs_factory.design.layout import Block
from rs_factory.design.parts import Element, Figure
from rs_factory.design.price_table import entries_of, price_rows
from rs_factory.design.rosette import rosette
from rs_factory.design.style import Style
from rs_factory.videos.pictures.words import Line

_GAP = 26
_ROSETTE = 400


def title(line: Line, stress: Stress = "colour", size: float = 130, *, below: Sequence[str] = ()) -> Block:
    """Set a line large, over any smaller ones."""

    def block(style: Style, region: Box) -> list[Element]:
        small = [
            titles.plain(style, text, region.width, 52, rows=3 if region.width > 600 else 5) for text in below
        ]
        if not all(small):
            return []
        rows = [titles.flush_left(row) for row in small if row]
        room = replace(region, bottom=region.bottom - sum(row.box.height + _GAP for row in rows))
        elements = (
            headline(style, line.text, room, key=line.key, stress=stress, size=size)
            if room.height > 60
            else []
        )
        for row in rows if elements else ():
            elements.append(row.moved(region.left - row.box.left, _under(elements) - row.box.top))
        return elements

    return block


def listed(heading: str, points: Sequence[Line]) -> Block:
    """Set ticked points under a heading, with a rule between them."""

    def block(style: Style, region: Box) -> list[Element]:
        top = headline(style, heading, replace(region, bottom=region.top + 150), stress="colour", size=124)
        gap, palette = 34 if region.height > region.width else 22, style.palette
        for size in range(62, 39, -4):
            elements, y = list(top), _under(top) + 10 if top else region.top
            for point in points:
                if not (row := _ticked(style, point.text, region.width, size)):
                    break
                rule = outlines.polygon((region.left, y), (region.right, y))
                elements.append(
                    Element.of("decor", [Figure(rule, (mixed(palette.ground, palette.text, 0.2),), line=2)])
                )
                elements.append(row.moved(region.left - row.box.left, y + gap - row.box.top))
                y = elements[-1].box.bottom + gap
            else:
                if y - gap <= region.bottom:
                    return elements
        return []

    return block


def priced(words: Block, product: Product) -> Block:
    """Set some words with the product's price, of whatever kind: beside them where there is room, else below."""

    def block(style: Style, region: Box) -> list[Element]:
        price, entries = product.price, entries_of(product, style.language)
        if price.kind == "none":
            return words(style, region)
        if not entries and region.width > region.height:
            side = min(_ROSETTE, region.height)
            badge = rosette(style, replace(region, left=region.right - side), price)
            if badge and (beside := words(style, replace(region, right=region.right - side - 10))):
                spare = (
                    Box.around(one.box for one in badge).height - Box.around(one.box for one in beside).height
                )
                return [*(one.moved(0, max(spare, 0) / 2) for one in beside), *badge]
        need = (
            min(len(entries) * 104, region.height * 0.7) if entries else min(_ROSETTE, region.height * 0.42)
        )
        if not (above := words(style, replace(region, bottom=region.bottom - need - _GAP))):
            return []
        rest = replace(region, top=_under(above) + 6)
        is_column = region.width < region.height
        below = price_rows(style, entries, rest) or (
            is_column and rosette(style, replace(rest, right=rest.left + _ROSETTE), price)
        )
        below = below or _plate(style, price.span().shown(style.language), rest)
        return [*above, *below] if below else []

    return block


def _plate(style: Style, text: str, region: Box) -> list[Element]:
    plate = plates.label(style, text, region.width, 72, rows=4)
    if not plate or plate.box.height > region.height:
        return []
    return [plate.moved(region.left - plate.box.left, region.top - plate.box.top)]


def _ticked(style: Style, text: str, width: float, size: float) -> Element | None:
    words = titles.plain(style, text, width - size * 1.3, size, rows=4)
    if not words or words.runs[0].size < size * 0.95:
        return None
    words = titles.flush_left(words)
    disc = Box.centred(-size * 0.85, words.runs[0].y - 0.32 * size, size * 0.9, size * 0.9)
    tick = (
        Figure(outlines.ellipse(disc), (style.palette.plate,)),
        *plates.icon("tick", disc, style.palette.on_plate),
    )
    return Element.of("text", (*tick, *words.parts))


def _under(elements: Sequence[Element]) -> float:
    return max(element.box.bottom for element in elements) + _GAP
