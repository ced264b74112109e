"""Draws the ticket that tells how to order: a call, the post's code, a QR code and the brand's contacts."""

import functools
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import segno
from PIL import Image

from rs_factory.catalogue.links import LONGEST_QR_LINK
from rs_factory.design import outlines, plates
from rs_factory.design.cards import LEFT, Card, Span, split
from rs_factory.design.colours import WHITE, mixed
from rs_factory.design.geometry import Box
from rs_factory.design.parts import Bitmap, Element, Figure, Part
from rs_factory.design.photos import Picture
from rs_factory.design.style import Style
from rs_factory.errors import Text

_QUOTE_THE_CODE = Text("Quote this code", "แจ้งรหัสนี้")
_WIDEST, _LARGEST_QR, _GOOD_QR, _SMALLEST_QR = 900, 400, 304, 230
_PADDING, _TEAR = 28, 30
_CONTACT_SIZES = 52, 46, 42, 38, 34
# Finer modules than this do not survive a network's own compression.
_LEAST_MODULE = 3.8
# The pixels to a module in the picture, which is then scaled to the ticket.
_MODULE = 12


class Call(NamedTuple):
    """What a ticket asks for. Without a code or a link, the ticket does without that part."""

    heading: str
    code: str
    link: str


def ticket(style: Style, region: Box, call: Call, logo: Picture | None = None) -> list[Element]:
    """Set the ticket at the top of a region, upright if that is narrow. Return nothing if it does not fit."""
    card, width = Card.paper(style), min(region.width, _WIDEST)
    left, code = region.middle - width / 2, _qr_code(call.link)
    inner = Box(left, region.top, left + width, region.bottom).grown(-_PADDING)
    is_wide, stub_height = inner.width >= 600, 300 if call.code else 150
    # The contacts are as large as leaves the QR code a good size.
    for size in _CONTACT_SIZES:
        footer = _contacts(card, logo, inner.width, size)
        foot = Box.around(part.bounds for part in footer).bottom + _TEAR if footer else 0
        room = inner.height - foot
        limits = (inner.width * 0.48, room) if is_wide else (inner.width, room - stub_height - 16)
        if (side := min(_LARGEST_QR, *limits)) >= _GOOD_QR:
            break
    least = max(_SMALLEST_QR, code.size[0] / _MODULE * _LEAST_MODULE) if code else 0
    if side < least if code else room < stub_height:
        return []
    qr = Bitmap(code, code.whole, Box(0, 0, side, side)) if code else None
    if qr and is_wide:
        stub = Box(inner.left, inner.top, inner.right - side - 28, inner.top + side)
        qr, bottom = qr.moved(inner.right - side, inner.top), stub.bottom
    else:
        stub = replace(inner, bottom=inner.top + stub_height)
        qr = qr and qr.moved(inner.middle - side / 2, stub.bottom + 16)
        bottom = qr.box.bottom if qr else stub.bottom
    parts: list[Part] = [*card.plate(replace(inner, bottom=bottom + foot).grown(_PADDING), 36)]
    parts += _stub(card, call, stub)
    if qr:
        parts += Figure(outlines.rounded(qr.box, 16), (WHITE,)), replace(qr, box=qr.box.grown(-6))
    if footer:
        dashes = split(Box(inner.left, 0, inner.right, 0), [1] * 34, 10, across=True)
        holes = (
            outlines.polygon((dash.left, bottom + _TEAR / 2), (dash.right, bottom + _TEAR / 2))
            for dash in dashes
        )
        parts += [Figure(points, (mixed(card.fill, card.ink, 0.35),), line=3) for points in holes]
        parts += [part.moved(inner.left, bottom + _TEAR) for part in footer]
    return [Element.of("ticket", parts)]


def _stub(card: Card, call: Call, box: Box) -> list[Part]:
    gold, cells = Card.gold(card.style), split(box, (1.15, 0.52, 1.25) if call.code else (1,), 4)
    parts: list[Part] = [*card.set([Span(call.heading)], cells[0], 110)]
    if call.code:
        parts += card.set([Span(_QUOTE_THE_CODE[card.style.language], strong=False)], cells[-2], 42)
        chip = Box.centred(*cells[-1].centre, min(cells[-1].width, 420), cells[-1].height)
        parts.append(Figure(outlines.rounded(chip, 22), (gold.fill,)))
        parts += gold.set([Span(call.code)], chip.grown(-22, -14), 122)
    return parts


def _contacts(card: Card, logo: Picture | None, width: float, size: float) -> list[Part]:
    """Flow the brand's name and contacts into centred rows, from 0, 0. One that is too long to read is left out."""
    brand = card.style.brand
    entries = [("", brand.name), *((way, at) for way, at in brand.contacts if at)]
    rows: list[list[Part]] = [[]]
    if logo:
        mark = plates.logo(card.style.on("paper"), logo, min(width, 300), size * 1.4)
        # A wide logo spells the name.
        entries = entries[mark.box.width > mark.box.height * 2 :]
        rows[0] += mark.centred(mark.box.width / 2, size * 0.7).parts
    for way, text in entries:
        text = f"LINE {text}" if way == "line" and "line" not in text.lower() else text
        cell = Box(size * 1.35 * bool(way), 0, width, size * 1.4)
        if not (runs := card.set([Span(text, strong=not way)], cell, size, LEFT)):
            continue
        entry: list[Part] = [*runs]
        if way:
            disc = Box.centred(size * 0.55, size * 0.7, size * 1.1, size * 1.1)
            entry += plates.icon(way, disc, card.ink, card.fill)
        taken = max((part.bounds.right for part in rows[-1]), default=-size) + size * (0.8 if way else 0.3)
        if rows[-1] and taken + runs[-1].ink.right > width:
            rows.append([])
        rows[-1] += [part.moved(taken if rows[-1] else 0, 0) for part in entry]
    return [
        part.moved((width - max(each.bounds.right for each in row)) / 2, number * size * 1.38)
        for number, row in enumerate(rows)
        for part in row
    ]


@functools.lru_cache(maxsize=2)
def _qr_code(link: str) -> Picture | None:
    """Draw a link's QR code with its quiet zone. Return None if it would be too fine to scan from a screen."""
    if not 0 < len(link.encode()) <= LONGEST_QR_LINK:
        return None
    modules = list(segno.make_qr(link, error="l").matrix_iter(scale=_MODULE, border=3))
    pixels = 255 * (np.array(modules) == 0).astype(np.uint8)
    return Picture(lambda: Image.fromarray(pixels))
