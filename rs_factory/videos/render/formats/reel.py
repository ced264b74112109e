"""Defines `reel`: the photo or clip fills the frame, whole and then close, with large words clear of the product."""

from rs_factory.design import showpieces
from rs_factory.design.compositions import Cover, on_stage, over_photo
from rs_factory.design.headlines import Stress
from rs_factory.design.layout import Layout
from rs_factory.design.palette import Ground
from rs_factory.design.regions import sides_for
from rs_factory.videos.render.scenes.scene import Format, Scene, SceneLayout


def _on_photo(
    cover: Cover, stress: Stress, ground: Ground | None = None, *, centred: bool = False
) -> SceneLayout:
    def lay_out(scene: Scene) -> Layout | None:
        picture, canvas = scene.picture, scene.canvas.on(ground) if ground else scene.canvas
        if scene.together or picture.transparent:
            return None
        if cover == "fade":
            # A bright scrim would stain the photo.
            canvas = canvas.on("deep") if canvas.style.ground == "accent" else canvas
        sides = sides_for(canvas.safe, picture, on_photo=True)
        side = sides[0 if picture.filmed or scene.timed.role != "feature" else scene.turn % len(sides)]
        block = scene.words(stress, centred=centred and side in ("top", "bottom"))
        layout = over_photo(canvas, picture, block, side=side, cover=cover, close=scene.detail)
        # Blurred margins look like a fault beside a panel's crisp edge.
        return layout if layout and (cover == "fade" or picture.plain or _is_filled(layout)) else None

    return lay_out


def _is_filled(layout: Layout) -> bool:
    """Return whether the photo meets the panel, and leaves little of the frame to its blurred edges."""
    photo, _, panel = (element.parts[0].bounds for element in layout.elements[:3])
    return photo.overlaps(panel) and photo.area + panel.area > layout.backdrop.frame.area * 0.88


def postcard(scene: Scene) -> Layout | None:
    """Show the photo in the theme's frame, as a change from photos that fill the screen."""
    if scene.detail is not None or scene.together:
        return None
    return on_stage(scene.canvas, scene.picture, scene.words("ribbon", centred=True), pattern="rays")


def spot(scene: Scene) -> Layout | None:
    if scene.detail is None or scene.together:
        return None
    return showpieces.spot(scene.canvas, scene.picture, scene.words("colour", centred=True), scene.detail)


ribbon = _on_photo("fade", "ribbon")
shade = _on_photo("fade", "colour", "ink")
panel = _on_photo("panel", "colour")
labels = _on_photo("fade", "labels", "ink", centred=True)
banner = _on_photo("panel", "ribbon", centred=True)

FORMAT = Format(
    layouts={
        "hook": (ribbon, panel, labels, shade, banner),
        "feature": (shade, panel, ribbon, spot, labels, banner, postcard),
        "call": (ribbon, banner, labels),
    },
    transitions=("cut", "whip", "cut", "flash"),
)
