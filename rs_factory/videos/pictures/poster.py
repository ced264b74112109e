"""Composes a poster: the hook, the product and its price, over a band of contacts."""

from dataclasses import replace
from itertools import chain

from rs_factory.design import outlines
from rs_factory.design.cards import Card, Span
from rs_factory.design.geometry import Box
from rs_factory.design.layout import Layout
from rs_factory.design.parts import Element, Figure
from rs_factory.design.safe_area import SafeArea
from rs_factory.errors import Text
from rs_factory.videos.pictures import blocks, layouts
from rs_factory.videos.pictures.deck import Deck, Draft
from rs_factory.videos.pictures.layouts import Layouts
from rs_factory.videos.pictures.words import Line
from rs_factory.videos.render.scenes.header import under_header
from rs_factory.videos.values import VideoProduct

_BAND = 124
_CODE = Text("Code", "รหัส")


class _AboveTheBand(SafeArea):
    @property
    def frame(self) -> Box:
        return replace(super().frame, bottom=super().frame.bottom - _BAND)


def poster(deck: Deck) -> list[Draft]:
    product, language = deck.product, deck.product.language
    prices = (f"{each.name} {each.price.shown(language)}" for each in (product, *product.items))
    says = ". ".join((deck.words.hook.text, *map(str.strip, prices), *_contacts(product)))
    return [Draft(says, _layouts(deck))]


def _layouts(deck: Deck) -> Layouts:
    product, safe, lead, terms = deck.product, deck.canvas.safe, deck.lead, deck.words.terms
    box = replace(safe.box, top=56, bottom=safe.frame.bottom - _BAND - 30)
    canvas = replace(deck.on(deck.ground, lead), safe=_AboveTheBand(safe.shape, box, box.bottom, box.right))
    items, band = list(zip(product.items, deck.item_photos, strict=True)), _band(deck)
    # With a long name and a long price, the hook gives way.
    for title in (deck.opening(150, terms), blocks.title(Line(deck.name), below=terms)):
        words = blocks.priced(under_header(title, canvas.logo, None, centred=False), product)
        if items:
            ways = chain(*(layouts.grid(canvas, words, items, height) for height in (250, 420)))
        else:
            ways = chain(
                layouts.over_its_photo(canvas, lead, words, 360),
                *(layouts.beside(canvas, lead, words, height, "cutout") for height in (360, 640)),
            )
        for layout in filter(None, ways):
            yield Layout(replace(layout.backdrop, frame=safe.frame), [*layout.elements, *band])


def _band(deck: Deck) -> list[Element]:
    """Set as many contacts as fit on one line, and the post's code."""
    product, safe, card = deck.product, deck.canvas.safe, Card.gold(deck.canvas.style)
    top = safe.frame.bottom - _BAND
    code = product.post_code and f"{_CODE[product.language]} {product.post_code}"
    shown, box = _contacts(product) or [product.brand.name], replace(safe.box, top=top + 20)
    lines = ([Span(" · ".join(filter(None, (*shown[:count], code))))] for count in (3, 2, 1, 0))
    runs = next(filter(None, (card.set(line, box, 46) for line in lines)), [])
    plate = Figure(outlines.corners(replace(safe.frame.grown(4), top=top)), (card.fill,))
    return [Element.of("decor", [plate]), *([Element.of("text", runs)] if runs else [])]


def _contacts(product: VideoProduct) -> list[str]:
    typed = ((way, at) for way, at in product.brand.contacts if at)
    return [f"LINE {at}" if way == "line" and "line" not in at.lower() else at for way, at in typed]
