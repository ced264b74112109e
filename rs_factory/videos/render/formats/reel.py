"""Defines `reel`: the photo or clip fills the frame, whole and then close, with large words clear of the product."""

from rs_factory.design.compositions import Cover, over_photo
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
        side = sides[0 if picture.filmed else scene.turn % len(sides)]
        block = scene.words(stress, centred=centred and side in ("top", "bottom"))
        views = (scene.detail, None) if scene.detail is not None else (None,)
        tries = (over_photo(canvas, picture, block, side=side, cover=cover, close=view) for view in views)
        return next(filter(None, tries), None)

    return lay_out


ribbon = _on_photo("fade", "ribbon")
shade = _on_photo("fade", "colour", "ink")
panel = _on_photo("panel", "colour")
labels = _on_photo("fade", "labels", "ink", centred=True)
banner = _on_photo("panel", "ribbon", centred=True)

FORMAT = Format(
    layouts={
        "hook": (ribbon, panel, labels, shade, banner),
        "feature": (shade, ribbon, panel, labels),
        "call": (ribbon, labels),
    },
    transitions=("cut", "whip", "cut", "flash"),
)
