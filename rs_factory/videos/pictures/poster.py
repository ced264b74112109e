"""Composes a poster: the hook, the product and its price, over a band of contacts."""

from dataclasses import replace
from itertools import chain

from rs_factory.design import outlines
from rs_factory.design.cards import Card, Span
from rs_factory.design.geometry import Box
from rs_factory.design.parts import Element, Figure
from rs_factory.design.safe_area import SafeArea
from rs_factory.errors import Text
from rs_factory.videos.pictures import blocks, layouts
from rs_factory.videos.pictures.deck import Deck, Draft
from rs_factory.videos.pictures.layouts import Layouts
from rs_factory.videos.render.scenes.header import under_header

MOST_ITEMS = 6
_BAND = 124
_CODE = Text("Code", "รหัส")


class _AboveTheBand(SafeArea):
    @property
    def frame(self) -> Box:
        return replace(super().frame, bottom=super().frame.bottom - _BAND)


def poster(deck: Deck) -> tuple[list[Draft], bool]:
    """Return the one slide, and whether it has room for all of a collection."""
    product, safe, lead = deck.product, deck.canvas.safe, deck.lead
    above = _AboveTheBand(
        safe.shape,
        replace(safe.box, top=56, bottom=safe.frame.bottom - _BAND - 30),
        safe.buttons_top,
        safe.buttons_left,
    )
    canvas = replace(deck.canvas.on(deck.ground), safe=above)
    words = blocks.priced(
        under_header(deck.opening(150, deck.words.terms), canvas.logo, None, centred=False), product
    )
    ways = chain(
        layouts.grid(canvas, words, list(zip(product.items, deck.item_photos, strict=True))[:MOST_ITEMS], 250)
        if product.items
        else (),
        layouts.full_bleed(canvas, lead, words, 360) if not lead.plain else (),
        *(layouts.beside(canvas, lead, words, height, "cutout") for height in (360, 620)),
    )
    contacts = [
        f"LINE {at}" if way == "line" and "line" not in at.lower() else at
        for way, at in product.brand.contacts
        if at
    ]
    code = product.post_code and f"{_CODE[product.language]} {product.post_code}"

    def with_band() -> Layouts:
        card, band = Card.gold(canvas.style), replace(safe.frame, top=above.frame.bottom)
        plate = Element.of("decor", [Figure(outlines.corners(band.grown(4, 0).moved(0, 2)), (card.fill,))])
        shown = contacts or [product.brand.name]
        lines = ([Span("  ·  ".join(filter(None, (*shown[:count], code))))] for count in (3, 2, 1, 0))
        runs = next(
            filter(
                None,
                (
                    card.set(line, Box(safe.box.left, band.top + 20, safe.box.right, band.bottom - 30), 46)
                    for line in lines
                ),
            ),
            [],
        )
        for layout in filter(None, ways):
            backdrop = replace(layout.backdrop, frame=safe.frame)
            yield replace(
                layout,
                backdrop=backdrop,
                elements=[*layout.elements, plate, *([Element.of("text", runs)] if runs else [])],
            )

    prices = (f"{each.name} {each.price.shown(product.language)}" for each in product.items[:MOST_ITEMS])
    return [
        Draft(
            ". ".join(
                filter(
                    None, (deck.words.hook.text, product.price.shown(product.language), *prices, *contacts)
                )
            ),
            with_band(),
        )
    ], len(product.items) <= MOST_ITEMS
