"""Defines `reel`: the photo or clip fills the frame, whole and then close, with large words clear of the product."""

from rs_factory.design import crops, products, showpieces
from rs_factory.design.backdrops import Backdrop
from rs_factory.design.compositions import Cover, between_views, on_stage, over_photo, staged
from rs_factory.design.headlines import Stress
from rs_factory.design.layout import Layout
from rs_factory.design.motion import ZOOM
from rs_factory.design.palette import Ground
from rs_factory.design.parts import Element
from rs_factory.design.regions import divide, sides_for
from rs_factory.values import Shape
from rs_factory.videos.render.scenes.price import under_giant_price
from rs_factory.videos.render.scenes.scene import Format, Scene, SceneLayout
from rs_factory.videos.render.scenes.staging import beside, burst, giant_word, lens


def _on_photo(
    cover: Cover, stress: Stress, ground: Ground | None = None, *, centred: bool = False, level: bool = False
) -> SceneLayout:
    def lay_out(scene: Scene) -> Layout | None:
        scene = scene.level if level else scene
        picture, canvas = scene.picture, scene.canvas.on(ground) if ground else scene.canvas
        if scene.together or picture.transparent:
            return None
        sides = sides_for(canvas.safe, picture, on_photo=True)
        side = sides[0 if picture.filmed or scene.timed.role == "call" else scene.turn % len(sides)]
        # Over the words, a close view would lose the product's top.
        side = "top" if side == "bottom" and scene.detail is not None else side
        block = scene.words(stress, centred=centred and side in ("top", "bottom"))
        return over_photo(canvas, picture, block, side=side, cover=cover, close=scene.detail)

    return lay_out


def tagged(scene: Scene) -> Layout | None:
    """Lay labels straight on a photo that covers the frame, under its product if there is room."""
    canvas, picture, frame = scene.canvas, scene.picture, scene.canvas.frame
    for side in () if scene.together or picture.transparent or picture.filmed else ("bottom", "top"):
        if division := divide(canvas, scene.words("labels", centred=True, signed=False), side):
            crop = crops.whole(picture, division.product, frame)
            photo = Element("product", (crop.bitmap(frame),), crop.product.zoomed(ZOOM))
            if (
                crop.coverage(frame) > 0.999
                and frame.holds(photo.box)
                and not photo.box.overlaps(division.text)
            ):
                return Layout(Backdrop(canvas.style, frame, frame, "flat"), [photo, *division.words])
    return None


def band(scene: Scene) -> Layout | None:
    """Put the words between two views. Only a product that is not tall stays large in the upper one."""
    picture, box = scene.picture, scene.picture.box
    if scene.together or picture.transparent or picture.filmed or box.height > box.width * 1.15:
        return None
    others = (one for one in scene.pictures.values() if not (one is picture or one.filmed or one.transparent))
    other = picture if scene.product.items else next(others, picture)
    return between_views(scene.canvas, picture, scene.words("ribbon", signed=False), other)


def priced(scene: Scene) -> Layout | None:
    """Open on a giant price under the words, if they do not give a figure themselves."""
    if scene.timed.part or any(map(str.isdigit, scene.timed.text)):
        return None
    return under_giant_price(scene, (scene.words("colour", centred=True, size=130, signed=False), 0.5))


def postcard(scene: Scene) -> Layout | None:
    """Show the photo in the theme's frame, as a change from photos that fill the screen."""
    if scene.detail is not None or scene.together:
        return None
    layout = on_stage(scene.canvas, scene.picture, scene.words("ribbon", centred=True), pattern="rays")
    return _if_large(layout, 0.27)


def spot(scene: Scene) -> Layout | None:
    if scene.together:
        return None
    return showpieces.spot(scene.canvas, scene.picture, scene.words("colour", centred=True))


def alone(scene: Scene) -> Layout | None:
    """Show the product large with no words: filling the frame if its photo can, and else, in a long line, on rays."""
    canvas, picture, frame = scene.canvas, scene.picture, scene.canvas.frame
    if scene.together:
        return None
    crop = crops.filling(picture, frame)
    is_whole = crop.product.intersection(frame).area > crop.product.area * 0.94
    is_clean = not any(crop.placed(overlay).overlaps(frame) for overlay in picture.overlays)
    if not picture.transparent and (is_whole or picture.filmed) and is_clean and crop.zoom <= crops.SHARP:
        return Layout(Backdrop(canvas.style, frame, frame, "flat"), [products.tile(picture, frame)])
    if not scene.timed.part:
        return None
    region = frame.grown(-30, -220 if canvas.safe.shape is Shape.TALL else -30)
    return _if_large(staged(canvas, products.show(canvas.style, picture, region), region, "rays"), 0.36)


def _if_large(layout: Layout | None, share: float) -> Layout | None:
    """Return the layout if its picture takes that share of the frame."""
    shown = sum(one.box.area for one in layout.elements if one.kind == "product") if layout else 0
    return layout if layout and shown > layout.backdrop.frame.area * share else None


ribbon = _on_photo("fade", "ribbon")
shade = _on_photo("fade", "colour", "ink")
panel = _on_photo("panel", "colour", "paper", level=True)
labels = _on_photo("fade", "labels", centred=True)
banner = _on_photo("panel", "ribbon", centred=True)

FORMAT = Format(
    layouts={
        # A layout that few photos suit comes before one that most do, and neighbours differ in composition.
        "hook": (
            beside,
            spot,
            ribbon,
            band,
            spot,
            priced,
            giant_word,
            postcard,
            lens,
            tagged,
            labels,
            band,
            panel,
        ),
        "feature": (shade, tagged, beside, band, panel, spot, giant_word, ribbon, postcard, lens),
        "call": (ribbon, burst, banner, labels),
    },
    transitions=("cut", "whip", "cut", "flash"),
)
