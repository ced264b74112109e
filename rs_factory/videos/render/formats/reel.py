"""Defines `reel`: the photo or clip fills the frame, whole and then close, with large words clear of the product."""

from rs_factory.design import showpieces
from rs_factory.design.cards import split
from rs_factory.design.compositions import Cover, between_views, on_stage, over_photo
from rs_factory.design.geometry import Box
from rs_factory.design.headlines import Stress
from rs_factory.design.layout import Layout
from rs_factory.design.palette import Ground
from rs_factory.design.parts import Element
from rs_factory.design.regions import sides_for
from rs_factory.design.rosette import rosette
from rs_factory.design.style import Style
from rs_factory.videos.render.scenes.header import under_header
from rs_factory.videos.render.scenes.scene import Format, Scene, SceneLayout

_LARGE = 96


def _on_photo(
    cover: Cover, stress: Stress, ground: Ground | None = None, *, centred: bool = False
) -> SceneLayout:
    def lay_out(scene: Scene) -> Layout | None:
        picture, canvas = scene.picture, scene.canvas.on(ground) if ground else scene.canvas
        if scene.together or picture.transparent:
            return None
        sides = sides_for(canvas.safe, picture, on_photo=True)
        side = sides[0 if picture.filmed or scene.timed.role != "feature" else scene.turn % len(sides)]
        # Over the words, a close view would lose the product's top.
        side = "top" if side == "bottom" and scene.detail is not None else side
        block = scene.words(stress, centred=centred and side in ("top", "bottom"))
        layout = over_photo(canvas, picture, block, side=side, cover=cover, close=scene.detail)
        # Wide blurred margins look like a fault, and so do any beside a panel's crisp edge.
        if layout and not picture.plain:
            photo, frame = layout.elements[0].parts[0].bounds, canvas.frame
            is_narrow = side in ("top", "bottom") and photo.width < frame.width * 0.52
            return None if is_narrow or (cover == "panel" and not _is_filled(layout)) else layout
        return layout

    return lay_out


def _is_filled(layout: Layout) -> bool:
    """Return whether the photo meets the panel, and leaves little of the frame to its blurred edges."""
    photo, _, panel = (element.parts[0].bounds for element in layout.elements[:3])
    return photo.overlaps(panel) and photo.area + panel.area > layout.backdrop.frame.area * 0.88


def band(scene: Scene) -> Layout | None:
    """Put the words between two views. Only a product that is not tall stays large in the upper one."""
    picture, box = scene.picture, scene.picture.box
    if scene.together or picture.transparent or picture.filmed or box.height > box.width * 1.15:
        return None
    others = (one for one in scene.pictures.values() if not (one is picture or one.filmed or one.transparent))
    other = picture if scene.product.items else next(others, picture)
    layout = between_views(scene.canvas, picture, scene.words("ribbon"), other)
    return layout if layout and _is_filled(layout) else None


def priced(scene: Scene) -> Layout | None:
    """Open with the price on a rosette beside the words, if they are few and do not give a figure themselves."""
    price, words = scene.product.price, scene.unsigned.words("colour")
    if price.kind not in ("exact", "from") or scene.timed.part or any(map(str.isdigit, scene.timed.text)):
        return None

    def block(style: Style, region: Box) -> list[Element]:
        left, right = split(region, (1.2, 1), 16, across=True)
        rows, badge = words(style, left), rosette(style, right, price)
        is_large = max((run.size for row in rows for run in row.runs), default=0) >= _LARGE
        return [*rows, *badge] if is_large and len(rows) <= 3 and badge else []

    return scene.show(under_header(block, scene.canvas.logo, None, centred=False))


def postcard(scene: Scene) -> Layout | None:
    """Show the photo in the theme's frame, as a change from photos that fill the screen."""
    if scene.detail is not None or scene.together:
        return None
    layout = on_stage(scene.canvas, scene.picture, scene.words("ribbon", centred=True), pattern="rays")
    shown = sum(one.box.area for one in layout.elements if one.kind == "product") if layout else 0
    return layout if shown > scene.canvas.frame.area * 0.3 else None


def spot(scene: Scene) -> Layout | None:
    if scene.detail is None or scene.together:
        return None
    return showpieces.spot(scene.canvas, scene.picture, scene.words("colour", centred=True), scene.detail)


ribbon = _on_photo("fade", "ribbon")
shade = _on_photo("fade", "colour", "ink")
panel = _on_photo("panel", "colour")
labels = _on_photo("fade", "labels", centred=True)
banner = _on_photo("panel", "ribbon", centred=True)

FORMAT = Format(
    layouts={
        # Few photos suit a band, so it has two turns.
        "hook": (band, ribbon, priced, panel, labels, postcard, band, shade, banner),
        "feature": (shade, panel, ribbon, spot, labels, band, banner, postcard),
        "call": (ribbon, banner, labels),
    },
    transitions=("cut", "whip", "cut", "flash"),
)
