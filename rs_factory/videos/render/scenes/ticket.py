"""Lays out the ticket, on which every format ends."""

from rs_factory.catalogue.links import qr_link
from rs_factory.design import motion
from rs_factory.design.geometry import Box
from rs_factory.design.layout import Layout
from rs_factory.design.lineups import mosaic
from rs_factory.design.parts import Element
from rs_factory.design.style import Style
from rs_factory.design.ticket import Call, ticket
from rs_factory.errors import Text
from rs_factory.videos.render.scenes.scene import Scene

_ORDER = Text("Order now", "สั่งซื้อเลย")


def ticket_scene(scene: Scene) -> Layout | None:
    product = scene.product
    link = qr_link(product.brand.contacts, product.name, product.url, product.post_code)
    call = Call(scene.timed.cue.headline or _ORDER[product.language], product.post_code, link)

    def block(style: Style, region: Box) -> list[Element]:
        # Once it has dropped in it stays still, so that a phone can scan it.
        return [one.moving(motion.drop()) for one in ticket(style, region, call, scene.canvas.logo)]

    return (mosaic(scene.canvas, scene.together, block) if scene.together else None) or scene.show_cards(
        block
    )
