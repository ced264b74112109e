"""Lays out the price scene, which every format shares, and the scene of a collection's item."""

from rs_factory.design import plates, titles
from rs_factory.design.arranging import column, height_of
from rs_factory.design.geometry import Box
from rs_factory.design.layout import Layout
from rs_factory.design.parts import Element
from rs_factory.design.price_table import price_table
from rs_factory.design.style import Style
from rs_factory.text.names import short_name
from rs_factory.videos.render.scenes.header import until
from rs_factory.videos.render.scenes.scene import Scene
from rs_factory.videos.render.scenes.timing import text_of
from rs_factory.videos.render.scenes.wording import says_more


def price_scene(scene: Scene) -> Layout | None:
    item, language = scene.timed.cue.item, scene.product.language
    product = scene.product if item is None else scene.product.items[item]
    name, span = short_name(product.name), product.price.span()
    shown, was = span.shown(language), span.shown_old(language)
    rows = product.price.rows(language) if item is None else []
    facts = [name, product.name, shown, was, *(fact for row in rows for fact in row)]
    terms = (
        ""
        if rows
        else " ".join(said for line in scene.timed.lines if says_more(said := text_of(line), facts))
    )

    def block(style: Style, region: Box) -> list[Element]:
        for scale in (1, 0.85, 0.7, 0.55, 0.45):
            table = price_table(style, rows, region.width, region.height * scale) if rows else None
            elements = (
                titles.plain(style, name, region.width, 84 * scale, rows=2, strong=True),
                None if table else plates.struck(style, was, region.width, 70 * scale),
                table or plates.price(style, shown, region.width, 220 * scale, rows=3),
                titles.plain(style, terms or until(scene.product), region.width, 50 * scale, rows=3),
            )
            stack = [[element] for element in elements if element]
            if stack and height_of(stack, 20) <= region.height:
                return column(stack, region, 20)
        return []

    return scene.show(block) if product.price.kind != "ask" or item is not None else None
