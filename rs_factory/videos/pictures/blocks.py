"""Sets the words of slides, as blocks that fit whatever region a composition gives them."""

from collections.abc import Sequence
from dataclasses import replace

from rs_factory.catalogue.products import Product
from rs_factory.design import outlines, plates, titles
from rs_factory.design.colours import mixed
from rs_factory.design.geometry import Box
from rs_factory.design.headlines import Stress, headline
from rs_factory.design.layout import Block, stacked
from rs_factory.design.parts import Element, Figure
from rs_factory.design.price_table import entries_of, price_rows
from rs_factory.design.rosette import rosette
from rs_factory.design.style import Style
from rs_factory.videos.pictures.words import Line

_GAP = 26
_ROSETTE, _COLUMN = 400, 600


def title(
    line: Line, stress: Stress = "colour", size: float = 130, *, above: str = "", below: Sequence[str] = ()
) -> Block:
    """Set a line large, between any smaller ones."""

    def block(style: Style, region: Box) -> list[Element]:
        small = [
            titles.plain(style, text, region.width, 52, rows=3 if region.width > _COLUMN else 5)
            for text in filter(None, (above, *below))
        ]
        rows = [titles.flush_left(row) for row in small if row]
        height = region.height - 4 - sum(row.box.height + _GAP for row in rows)
        if len(rows) < len(small) or height < 60:
            return []
        elements = [rows.pop(0).at(region.left, region.top + 12)] if above else []
        top = _under(elements) if above else region.top
        room = replace(region, top=top, bottom=top + height)
        if not (large := headline(style, line.text, room, key=line.key, stress=stress, size=size)):
            return []
        elements += large
        for row in rows:
            elements.append(row.at(region.left, _under(elements)))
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
                elements.append(row.at(region.left, y + gap))
                y = elements[-1].box.bottom + gap
            else:
                if y - gap <= region.bottom:
                    return elements
        return []

    return block


def priced(words: Block, product: Product) -> Block:
    """Set some words with the product's price: a table under them if it fits, and any other kind beside them."""

    def price(style: Style, region: Box) -> list[Element]:
        side = min(_ROSETTE, region.height * 1.1)
        found = price_rows(style, entries_of(product, style.language), region)
        found = found or rosette(
            style, replace(region, right=min(region.left + side, region.right)), product.price
        )
        shown = product.price.span().shown(style.language)
        plate = plates.label(style, shown, region.width, 76) or plates.label(
            style, shown, region.width, 60, rows=5
        )
        return found or (
            [plate.at(region.left, region.top)] if plate and plate.box.height <= region.height else []
        )

    def under(style: Style, region: Box) -> list[Element]:
        rows = len(product.price.rows(style.language))
        need = min(rows * 104, region.height * 0.7) if rows else min(_ROSETTE, region.height * 0.4)
        return stacked((words, 1 - (need + _GAP) / region.height), (price, 1))(style, region)

    def beside(style: Style, region: Box) -> list[Element]:
        if region.width < 800 or not (right := price(style, replace(region, left=region.right - _ROSETTE))):
            return []
        tag = Box.around(one.box for one in right)
        if not (left := words(style, replace(region, right=region.right - tag.width - _GAP))):
            return []
        spare = (tag.height - Box.around(one.box for one in left).height) / 2
        left = [one.moved(0, max(spare, 0)) for one in left]
        return left + [one.moved(region.right - tag.right, max(-spare, 0)) for one in right]

    first, second = (under, beside) if product.price.kind in ("sizes", "tiers") else (beside, under)
    return words if product.price.kind == "none" else lambda *place: first(*place) or second(*place)


def _ticked(style: Style, text: str, width: float, size: float) -> Element | None:
    # In a column, smaller type is no way out of an awkward break.
    least = 0.9 if width < _COLUMN and size < 48 else 0.62
    words = titles.plain(style, text, width - size * 1.3, size, rows=5, least=least)
    if not words or words.runs[0].size < size * 0.9:
        return None
    words = titles.flush_left(words)
    disc = Box.centred(-size * 0.85, words.runs[0].y - 0.32 * size, size * 0.9, size * 0.9)
    tick = plates.icon("tick", disc, style.palette.plate, style.palette.on_plate)
    return Element.of("text", (*tick, *words.parts))


def _under(elements: Sequence[Element]) -> float:
    return max(element.box.bottom for element in elements) + _GAP
