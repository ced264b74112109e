"""Draws one price as a rosette."""

import re

import numpy as np

from rs_factory.catalogue.prices import Price
from rs_factory.design import outlines
from rs_factory.design.cards import Card, Span, amount, struck
from rs_factory.design.colours import mixed
from rs_factory.design.geometry import Box
from rs_factory.design.parts import Element, Figure, Part
from rs_factory.design.style import Style
from rs_factory.errors import Text

_PRICE, _FROM = Text("Price", "ราคา"), Text("From", "เริ่มต้น")
_FIGURES = re.compile(r"(.*\d)(?![^/]*\d)(.*)")
_LARGEST = 500
# Smaller digits than this share of its width look lost in it.
_LEAST_DIGITS = 0.13


def rosette(style: Style, region: Box, price: Price) -> list[Element]:
    """Set a price at the top of a region, under any old price. Return nothing if it has no amount, or does not fit.

    Sizes and quantity prices are shown as the range that they cover.
    """
    price, language = price.span(), style.language
    side = min(region.width, region.height, _LARGEST)
    bare = price.replace(kind="exact", typed="") if price.kind == "from" else price
    if not price.options or not (found := _FIGURES.match(bare.shown(language))):
        return []
    card = Card.red(style) if price.on_sale() else Card.gold(style).unless_lost(Card.red(style))
    x, y = region.middle, region.top + side / 2

    def band(down: float, width: float, height: float) -> Box:
        return Box.centred(x, y + down * side, width * side, height * side)

    old = re.sub(" (?:บาท|baht).*", "", price.shown_old(language))
    lead = _FROM[language] if price.kind == "from" else "" if old else _PRICE[language]
    lines = {
        band(-0.25, 0.54, 0.16): (
            [Span(lead, strong=False), Span(old, strong=False)],
            0.15 if old else 0.105,
        ),
        band(0, 0.74, 0.34): (amount(found[1]), 0.4),
        band(0.25, 0.54, 0.16): ([Span(found[2].strip(), strong=False)], 0.105),
    }
    above, digits, below = (card.set(line, box, side * share) for box, (line, share) in lines.items())
    if (
        not (above and digits)
        or bool(found[2]) != bool(below)
        or max(r.size for r in digits) < side * _LEAST_DIGITS
    ):
        return []
    turns = np.linspace(0, 2 * np.pi, 480, endpoint=False)
    reach = side * (0.48 + 0.02 * np.cos(24 * turns))
    edge = np.column_stack((x + reach * np.sin(turns), y - reach * np.cos(turns)))
    ring = Figure(outlines.ellipse(band(0, 0.84, 0.84)), (mixed(card.fill, card.ink, 0.4),), line=3)
    parts: list[Part] = [*card.shape(edge), ring, *(struck(above[-1:]) if old else [])]
    parts += (*above[: -1 if old else None], *digits, *below)
    # Tilted, this box is as wide as the disc.
    return [Element("price", tuple(parts), band(0, 0.9, 0.9), tilt=6)]
