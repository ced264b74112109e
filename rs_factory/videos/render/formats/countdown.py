"""Defines `countdown`: a numbered scene for each product of a collection. Only a title that ranks gets a podium."""

from dataclasses import replace

from rs_factory.design import lineups, motion, outlines
from rs_factory.design.cards import Card, Span, split
from rs_factory.design.geometry import Box
from rs_factory.design.layout import Layout, stacked
from rs_factory.design.parts import Element
from rs_factory.design.style import Style
from rs_factory.errors import Text
from rs_factory.videos.render.scenes.price import bare_price, deadline, heading, offered
from rs_factory.videos.render.scenes.scene import Format, Scene

_RANK, _OUT_OF = Text("No.", "อันดับ"), Text("of {}", "จาก {}")
_BANNER_WIDTH, _BANNER_HEIGHT, _TAIL = 220, 400, 60


def opening(scene: Scene) -> Layout | None:
    words, pictures = scene.words("ribbon", centred=True), scene.pictures
    if scene.product.is_ranked and pictures.keys() >= {1, 2}:
        return lineups.podium(scene.canvas, pictures[1], pictures[2], words)
    return lineups.mosaic(scene.canvas, scene.together, words) if scene.together else None


def numbered(scene: Scene) -> Layout | None:
    """Hang a banner with the item's place in made_from, beside its name and price."""
    if (index := scene.timed.cue.item) is None:
        return None
    price, is_first = offered(scene).price, scene.product.is_ranked and index == 0
    below = [(bare_price(price, 150), 1)] if price.kind != "none" else []

    def name(style: Style, region: Box) -> list[Element]:
        # The stress is kept for the price.
        plain = replace(style, palette=replace(style.palette, stress=style.palette.text))
        return heading(scene, centred=False)(plain if below else style, region)

    words = stacked(
        (name, 0.52 if price.on_sale() else 0.62),
        *below,
        *deadline(scene, centred=False),
    )

    def block(style: Style, region: Box) -> list[Element]:
        banner = _banner(
            scene, style, replace(region, right=region.left + _BANNER_WIDTH), index, is_gold=is_first
        )
        is_wide = region.width > region.height * 1.2
        rest = (
            replace(region, left=banner.box.right + 40)
            if is_wide
            else replace(region, top=banner.box.bottom + 30)
        )
        return [banner, *found] if (found := words(style, rest)) else []

    return scene.show(block, side=scene.card_sides[0], pattern="rays" if is_first else "")


def _banner(scene: Scene, style: Style, region: Box, index: int, *, is_gold: bool) -> Element:
    """Draw a swallow-tailed banner that hangs from the top of the frame."""
    product, card = scene.product, Card.opposite(style)
    card = Card.gold(style).unless_lost(card) if is_gold else card
    box = replace(region, bottom=region.top + min(_BANNER_HEIGHT, region.height))
    face, numeral = replace(box, bottom=box.bottom - _TAIL).grown(-16, -4), [Span(str(index + 1))]
    if product.is_ranked:
        small, large = split(face, (1, 4.2))
    else:
        large, small = split(face, (4.2, 1))
    word = (_RANK if product.is_ranked else _OUT_OF)[product.language].format(len(product.items))
    left, _, right, bottom = box.edges
    points = outlines.polygon(
        (left, -600), (right, -600), (right, bottom), (box.middle, bottom - _TAIL), (left, bottom)
    )
    parts = card.shape(points)
    parts += card.set([Span(word, strong=False)], small, 50) + card.set(numeral, large, 340)
    return Element("text", tuple(parts), box).moving(motion.drop())


FORMAT = Format({"hook": (opening,), "item": (numbered,)}, transitions=("whip", "wipe"), is_staged=True)
