"""Lays out the ticket, on which every format ends."""

from functools import partial

from rs_factory.catalogue.links import qr_link
from rs_factory.design import motion
from rs_factory.design.geometry import Box
from rs_factory.design.layout import Block, Layout
from rs_factory.design.lineups import mosaic
from rs_factory.design.parts import Element
from rs_factory.design.regions import CARD_HEIGHTS
from rs_factory.design.style import Style
from rs_factory.design.ticket import Call, ticket
from rs_factory.errors import Text
from rs_factory.videos.render.scenes.scene import Scene

_ORDER = Text("Order now", "สั่งซื้อเลย")


def ticket_scene(scene: Scene) -> Layout | None:
    product = scene.product
    link = qr_link(product.brand.contacts, product.url, product.post_code)
    call = Call(scene.timed.cue.headline or _ORDER[product.language], product.post_code, link)

    def block(call: Call, style: Style, region: Box) -> list[Element]:
        # Once it has dropped in it stays still, so that a phone can scan it.
        return [one.moving(motion.drop()) for one in ticket(style, region, call, scene.canvas.logo)]

    # A safe zone may leave no room for a QR code.
    for each in (partial(block, call), partial(block, call._replace(link=""))):
        if layout := _with_all(scene, each) or scene.show_cards(each, "panel"):
            return layout
    return None


def _with_all(scene: Scene, block: Block) -> Layout | None:
    """Show all the items or all the photos, which sets the ticket apart from the price before it."""
    if scene.together:
        return mosaic(scene.canvas, scene.together, block)
    height = CARD_HEIGHTS[scene.canvas.safe.shape]
    return scene.in_a_collage(block, height) if scene.others and not scene.cutout else None
