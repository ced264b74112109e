"""Lays out the ticket, on which every format ends."""

from rs_factory.design import plates, titles
from rs_factory.design.arranging import column, height_of
from rs_factory.design.geometry import Box
from rs_factory.design.layout import Layout
from rs_factory.design.parts import Element
from rs_factory.design.style import SMALLEST, Style
from rs_factory.errors import Text
from rs_factory.videos.render.scenes.scene import Scene

_ORDER = Text("Order now", "สั่งซื้อเลย")


def ticket_scene(scene: Scene) -> Layout | None:
    product = scene.product
    ways = [(way, f"LINE {at}" if way == "line" else at) for way, at in product.brand.contacts]

    def block(style: Style, region: Box) -> list[Element]:
        for scale in (1, 0.8, 0.6):
            label = scene.timed.cue.headline or _ORDER[product.language]
            button = plates.label(style, label, region.width, 80 * scale, kind="button")
            contacts = plates.icon_list(style, ways, region.width, 52 * scale, least=SMALLEST) if ways else []
            parts = titles.stacked([row.parts for row in contacts], 10)
            stack = [[one] for one in (button, Element.of("text", parts) if parts else None) if one]
            if stack and height_of(stack, 20) <= region.height:
                return column(stack, Box(*region.edges[:3], region.top + height_of(stack, 20)), 20)
        return []

    return scene.show(scene.signed(block, centred=True))
