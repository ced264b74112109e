"""Draws the prices of sizes or quantities as equal rows, or as equal boxes side by side."""

import itertools
import math
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from rs_factory.catalogue.heights import heights_of
from rs_factory.catalogue.products import Product
from rs_factory.design import motion, outlines
from rs_factory.design.cards import LEFT, RIGHT, Card, Line, Span, amount, split, struck
from rs_factory.design.colours import WHITE, Colour, mixed
from rs_factory.design.geometry import Box
from rs_factory.design.parts import Element, Figure, Part
from rs_factory.design.style import Style
from rs_factory.errors import Language

_OR_MORE = re.compile(r"^([\d,]+) (.*?) ?(?:or more|ขึ้นไป)$")
_GAP = 14
# Lower rows leave more of their width to long labels.
_ROW_HEIGHTS, _LOWEST_ROW = (132, 100, 76), 62
_WIDEST_BOX, _TALLEST_BOX, _SMALLEST_IN_A_BOX = 400, 310, 54


class Entry(NamedTuple):
    """One size or quantity, as it is shown."""

    name: str
    height: str
    was: str
    amount: str
    # Its height as a share of the tallest's, or 0 if the heights are not known.
    scale: float = 0


class _Field(NamedTuple):
    """One line for each entry, and the size to set them at if they fit."""

    lines: Sequence[Line]
    size: float

    @property
    def is_used(self) -> bool:
        return any(span.text for line in self.lines for span in line)


def entries_of(product: Product, language: Language) -> list[Entry]:
    rows = product.price.rows(language)
    if not (heights := heights_of(product, language)):
        return [Entry(_OR_MORE.sub(r"\1+ \2", row.label).strip(), "", row.was, row.amount) for row in rows]
    tallest = max(height.centimetres for height in heights)
    return [
        Entry(name or shown, shown if name else "", row.was, row.amount, centimetres / tallest)
        for row, (centimetres, shown, name) in zip(rows, heights, strict=True)
    ]


def price_rows(style: Style, entries: Sequence[Entry], region: Box, lit: int | None = None) -> list[Element]:
    """Set a row for each entry, in two columns if that is larger. Return nothing if they do not fit."""
    tables = []
    for columns, tallest in itertools.product((1, 2)[: len(entries) // 4 + bool(entries)], _ROW_HEIGHTS):
        count = math.ceil(len(entries) / columns)
        height = min((region.height + _GAP) / count - _GAP, tallest)
        table = replace(region, bottom=region.top + count * (height + _GAP) - _GAP)
        boxes = [
            row
            for side in split(table, [1] * columns, _GAP, across=True)
            for row in split(side, [1] * count, _GAP)
        ]
        if height >= _LOWEST_ROW and (rows := _rows(style, entries, boxes, lit)):
            tables.append(rows)
    return max(tables, key=lambda rows: max(run.size for run in rows[0].runs), default=[])


def price_boxes(
    style: Style, entries: Sequence[Entry], region: Box, lit: int | None = None, *, steps: bool = False
) -> list[Element]:
    """Set two to four boxes side by side, the one at `lit` in gold. Return nothing if they do not fit.

    As `steps` of a ladder, the lit box is the largest, and those after it keep their prices for later.
    """
    if not 2 <= len(entries) <= 4:
        return []
    shown = [each.amount if not steps or lit is None or n <= lit else "?" for n, each in enumerate(entries)]
    amounts, olds = _Field(list(map(amount, shown)), 190 if steps else 116), _plain(entries, "was", 50)
    names = _Field([[Span(each.name)] for each in entries], 76 if steps else 66)
    fields = [one for one in (names, _plain(entries, "height", 44), olds, amounts) if one.is_used]
    height = min(region.height, _TALLEST_BOX, sum(one.size for one in fields) * 1.1 + 44)
    width = min(region.width, _WIDEST_BOX * len(entries))
    whole = Box.centred(region.middle, region.top + height / 2, width, height)
    shares, elements = [1.5 if steps and n == lit else 1 for n in range(len(entries))], []
    for index, box in enumerate(split(whole, shares, _GAP + 4, across=True)):
        box = replace(box, top=box.bottom - box.height * (shares[index] / max(shares)) ** 0.6)
        card = Card.gold(style).unless_lost(Card.paper(style)) if index == lit else Card.opposite(style)
        parts: list[Part] = [*card.plate(box)]
        cells = split(box.grown(-16, -18), [one.size**0.8 for one in fields], 4)
        for field, cell in zip(fields, cells, strict=True):
            largest = field.size * (shares[index] / max(shares)) ** (1.4 if field is amounts else 0.3)
            size = card.size_for([field.lines[index]] if steps else field.lines, cell, largest)
            if not size or (field is amounts and size < _SMALLEST_IN_A_BOX):
                return []
            colour = _amount_colour(card, entries[index]) if field is amounts else None
            runs = card.set(field.lines[index], cell, size, colour=colour)
            parts += struck(runs) if field is olds else runs
        elements.append(_entering(parts, index, lit))
    return elements


def _rows(style: Style, entries: Sequence[Entry], boxes: Sequence[Box], lit: int | None) -> list[Element]:
    card, gold, tall = Card.paper(style), Card.gold(style).unless_lost(Card.opposite(style)), boxes[0].height
    names = [[Span(f"{each.name} "), Span(each.height, 0.8, strong=False)] for each in entries]
    columns = labels, olds, amounts = (
        _Field(names, tall * 0.56),
        _plain(entries, "was", tall * 0.36),
        _Field([amount(each.amount) for each in entries], tall * 0.72),
    )
    # The labels get the room that the prices leave.
    needs = [max(card.width(line, size) for line in lines) for lines, size in columns]
    inner, gap = boxes[0].grown(-tall * 0.22, -6), tall * 0.16
    needs[0] = max(inner.width - 2 * gap - needs[1] - needs[2] - 2, 1)
    cells = split(inner, needs, gap, across=True)
    sizes = [card.size_for(lines, cell, size) for (lines, size), cell in zip(columns, cells, strict=True)]
    if not all(sizes):
        return []
    longest = cells[0].right + gap / 2 - boxes[0].left
    plain = min(max(card.width(line, sizes[0]) for line in labels.lines) + tall * 0.5, longest)
    elements = []
    for index, (entry, box) in enumerate(zip(entries, boxes, strict=False)):
        label, old, now = (cell.moved(box.left - boxes[0].left, box.top - boxes[0].top) for cell in cells)
        # With heights, the bars are to scale.
        bar = replace(box, right=box.left + (longest * entry.scale or plain))
        card, tab = Card.paper(style), gold
        if lit not in (None, index):
            card, tab = (Card(style, mixed(style.palette.deep, WHITE, share)) for share in (0.04, 0.16))
        parts: list[Part] = [*card.plate(box, tall * 0.2)]
        parts += [Figure(outlines.rounded(bar, tall * 0.2), (tab.fill,))] * bool(entry.name)
        parts += tab.set(labels.lines[index], label, sizes[0], LEFT)
        parts += struck(card.set(olds.lines[index], old, sizes[1], RIGHT))
        parts += card.set(amounts.lines[index], now, sizes[2], RIGHT, _amount_colour(card, entry))
        elements.append(_entering(parts, index, lit))
    return elements


def _plain(entries: Sequence[Entry], field: str, size: float) -> _Field:
    return _Field([[Span(getattr(each, field), strong=False)] for each in entries], size)


def _entering(parts: Sequence[Part], index: int, lit: int | None) -> Element:
    """Bring the entries in one after another. Only the lit one pulses, so that neighbours never touch."""
    return Element.of("price", parts).moving(
        motion.pop(beat_seconds=1) if index == lit else motion.rise(0.12 * index)
    )


def _amount_colour(card: Card, entry: Entry) -> Colour:
    if card.ink == WHITE:
        return Card.gold(card.style).fill
    return card.style.palette.badge if entry.was else card.ink
