"""Defines `testimonial`: a customer's best words set large, and then all of them on a card."""

import itertools
import re
from dataclasses import replace

from rs_factory.catalogue.testimonials import OPENINGS
from rs_factory.design import motion, quotes, showpieces, titles
from rs_factory.design.colours import mixed
from rs_factory.design.geometry import Box
from rs_factory.design.headlines import headline
from rs_factory.design.layout import Layout, stacked
from rs_factory.design.parts import Element
from rs_factory.design.style import Style
from rs_factory.design.wrapping import wrap
from rs_factory.text import words
from rs_factory.text.headlines import width, without_full_stop
from rs_factory.videos.render.scenes.price import framed_by_turns
from rs_factory.videos.render.scenes.scene import Format, Scene
from rs_factory.videos.render.scenes.timing import TimedScene
from rs_factory.videos.values import Cue, VideoProduct

# The most letters on one card. Thai marks need taller rows.
_PAGE = {"en": 110, "th": 76}


def in_pages(scenes: list[TimedScene], product: VideoProduct, _fps: int) -> list[TimedScene]:
    """Share the time of the quoted lines among cards, by the letters on each."""
    quoted = [scene for scene in scenes if scene.role == "quote"]
    if not (product.testimonial and quoted):
        return scenes
    scene, pages = quoted[0], _pages(product.testimonial.words, product)
    is_ours = _is_ours(scenes[0], product) and scenes[1] is scene
    if is_ours and len(product.testimonial.words) - len(product.testimonial.highlight) < 3:
        # The opening has all the words and the name already, so a card would only repeat it.
        return [replace(scenes[0], end=scene.end), *scenes[2:]]
    # The name is said after the last card's words.
    whole = max(len(scene.text), sum(map(len, pages)))
    starts = [
        scene.start + (scene.end - scene.start) * sum(map(len, pages[:n])) // whole for n in range(len(pages))
    ]
    cards = [
        replace(scene, cue=Cue(role="quote", headline=page), start=start, end=end)
        for page, (start, end) in zip(pages, itertools.pairwise([*starts, scene.end]), strict=True)
    ]
    if is_ours and not product.testimonial.highlight:
        # With no words to set large, the video opens on the first card.
        cards[0], scenes = replace(cards[0], start=0), scenes[1:]
    return [card for each in scenes for card in (cards if each is scene else [each])]


def pull_quote(scene: Scene) -> Layout | None:
    """Open on the stars and the best words. A hook that a person wrote takes the place of those words."""
    if not (told := scene.product.testimonial):
        return None
    said = scene.timed.text
    is_pulled = bool(told.highlight) and _is_ours(scene.timed, scene.product)

    def stars(style: Style, region: Box) -> list[Element]:
        side, empty = min(region.width / 5.4, 88), mixed(style.palette.ground, style.palette.text, 0.25)
        row = quotes.stars(
            told.stars,
            region.left,
            region.top,
            side,
            empty,
            style.palette.stress if style.ground == "accent" else None,
        )
        return [Element.of("text", star).moving(motion.pop(0.1 * n)) for n, star in enumerate(row)]

    def quote(style: Style, region: Box) -> list[Element]:
        level = replace(style, theme=style.theme.replace(capitals=False, tilt=0))
        return headline(level, f"“{told.highlight}”", region, stress="colour", size=200)

    def credit(style: Style, region: Box) -> list[Element]:
        line = titles.plain(
            style, f"— {told.name}" if told.name else without_full_stop(said), region.width, 54, rows=2
        )
        return [replace(line, kind="caption").at(region.left, region.top)] if line else []

    below = (
        [(quote, 0.64 if told.stars else 0.8), (credit, 1)]
        if is_pulled
        else [(scene.unsigned.words("colour"), 1)]
    )
    block = stacked(*[(stars, 1)] * bool(told.stars), *below)
    return framed_by_turns(scene, block, scene.timed.part // 2)


def card(scene: Scene) -> Layout | None:
    if not (told := scene.product.testimonial) or not (page := scene.timed.cue.headline):
        return None

    def block(style: Style, region: Box) -> list[Element]:
        return quotes.quote_card(style, region, told, page)

    is_close = scene.is_staged and scene.timed.part % 2
    return (
        showpieces.macro(scene.canvas, scene.cutout, block) if scene.cutout and is_close else None
    ) or framed_by_turns(scene, block, scene.timed.part)


def _is_ours(hook: TimedScene, product: VideoProduct) -> bool:
    return any(
        without_full_stop(hook.text) == without_full_stop(opening[product.language]) for opening in OPENINGS
    )


def _pages(text: str, product: VideoProduct) -> list[str]:
    """Split a text between its sentences, or Thai phrases, and split one of those only if it is too long itself."""
    most, parts = _PAGE[product.language], []
    for sentence in re.split(r"(?<=[.!?ก-๎] )", text):
        pieces = words(sentence, product.language, product.brand)
        parts += ["".join(pieces[row.start : row.stop]) for row in wrap(pieces, most, width)]
    return ["".join(parts[row.start : row.stop]).strip() for row in wrap(parts, most, width)]


FORMAT = Format({"hook": (pull_quote,), "quote": (card,)}, in_pages)
