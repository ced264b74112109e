"""Draws the prices of sizes or quantities as equal rows, or as equal boxes side by side."""

import itertools
import math
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from rs_factory.catalogue.heights import heights_of
from rs_factory.catalogue.products import Product
from rs_factory.design import outlines
from rs_factory.design.cards import LEFT, RIGHT, Card, Line, Span, amount, split, strike
from rs_factory.design.colours import Colour
from rs_factory.design.geometry import Box
from rs_factory.design.parts import Element, Figure, Part
from rs_factory.design.style import Style
from rs_factory.errors import Language

_OR_MORE = re.compile(r"^([\d,]+) (.*?) ?(?:or more|ขึ้นไป)$")
_GAP = 14
# Lower rows leave more of their width to long labels.
_ROW_HEIGHTS, _LOWEST_ROW = (132, 100, 76), 62
_WIDEST_BOX, _TALLEST_BOX = 400, 310


class Entry(NamedTuple):
    """One size or quantity, as it is shown."""

    name: str
    height: str
    was: str
    amount: str
    # Its height as a share of the tallest's, or 0 if the heights are not known.
    scale: float = 0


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
    fields = [
        ([[Span(each.name)] for each in entries], 66),
        ([[Span(each.height, strong=False)] for each in entries], 44),
        ([[Span(each.was, strong=False)] for each in entries], 50),
        (
            [
                amount("?" if steps and lit is not None and n > lit else each.amount)
                for n, each in enumerate(entries)
            ],
            190 if steps else 116,
        ),
    ]
    fields = [(lines, size) for lines, size in fields if any(span.text for line in lines for span in line)]
    width = min(region.width, _WIDEST_BOX * len(entries))
    height = min(region.height, _TALLEST_BOX, sum(size for _, size in fields) * 1.1 + 44)
    whole = Box.centred(region.middle, region.top + height / 2, width, height)
    is_pale = not style.palette.is_dark
    usual, elements = Card(style, style.palette.deep) if is_pale else Card.paper(style), []
    shares = [1.5 if steps and index == lit else 1 for index in range(len(entries))]
    for index, box in enumerate(split(whole, shares, _GAP + 4, across=True)):
        box = replace(box, top=box.bottom - box.height * (shares[index] / max(shares)) ** 0.6)
        card = Card.gold(style).unless_lost(Card.paper(style)) if index == lit else usual
        parts: list[Part] = [*card.plate(box)]
        slots = split(box.grown(-16, -18), [size**0.8 for _, size in fields], 4)
        for (lines, largest), slot in zip(fields, slots, strict=True):
            is_amount = lines is fields[-1][0]
            if (size := card.size_for([lines[index]] if steps else lines, slot, largest)) < (
                54 if is_amount else 1
            ):
                return []
            colour = _amount_colour(card, entries[index]) if is_amount else None
            runs = card.set(lines[index], slot, size, colour=colour)
            is_old = any(each.was for each in entries) and lines is fields[-2][0]
            parts += [*runs, *strike(runs if is_old else [], card.ink)]
        elements.append(Element.of("price", parts))
    return elements


def _rows(style: Style, entries: Sequence[Entry], boxes: Sequence[Box], lit: int | None) -> list[Element]:
    card, gold, tall = Card.paper(style), Card.gold(style), boxes[0].height
    labels: list[Line] = [[Span(f"{each.name} "), Span(each.height, 0.72, strong=False)] for each in entries]
    olds: list[Line] = [[Span(each.was, strong=False)] for each in entries]
    amounts = [amount(each.amount) for each in entries]
    columns = (labels, tall * 0.46), (olds, tall * 0.36), (amounts, tall * 0.72)
    # The labels get the room that the prices leave.
    needs = [max(card.width(line, size) for line in lines) for lines, size in columns]
    inner, gap = boxes[0].grown(-tall * 0.22, -6), tall * 0.16
    needs[0] = max(inner.width - 2 * gap - needs[1] - needs[2] - 2, 1)
    slots = split(inner, needs, gap, across=True)
    sizes = [card.size_for(lines, slot, size) for (lines, size), slot in zip(columns, slots, strict=True)]
    if not all(sizes):
        return []
    longest = slots[0].right + gap / 2 - boxes[0].left
    plain = min(max(card.width(line, sizes[0]) for line in labels) + tall * 0.5, longest)
    elements = []
    for index, (entry, box) in enumerate(zip(entries, boxes, strict=False)):
        label, old, now = (slot.moved(box.left - boxes[0].left, box.top - boxes[0].top) for slot in slots)
        # With heights, the bars are to scale.
        bar = replace(box, right=box.left + (longest * entry.scale or plain))
        card = gold if index == lit else Card.paper(style)
        was = card.set(olds[index], old, sizes[1], RIGHT)
        parts = (
            *card.plate(box, tall * 0.2),
            *[Figure(outlines.rounded(bar, tall * 0.2), (gold.fill,))] * bool(entry.name),
            *gold.set(labels[index], label, sizes[0], LEFT),
            *was,
            *strike(was, card.ink),
            *card.set(amounts[index], now, sizes[2], RIGHT, _amount_colour(card, entry)),
        )
        elements.append(Element.of("price", parts))
    return elements


def _amount_colour(card: Card, entry: Entry) -> Colour:
    if card.fill == card.style.palette.deep:
        return Card.gold(card.style).fill
    return card.style.palette.badge if entry.was else card.ink
