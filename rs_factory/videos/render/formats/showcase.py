"""Defines `showcase`: the product on the theme's stage, composed anew in each scene."""

from rs_factory.design.compositions import on_stage
from rs_factory.design.layout import Layout
from rs_factory.videos.render.formats import reel
from rs_factory.videos.render.scenes.scene import Format, Scene
from rs_factory.videos.render.scenes.staging import beside, burst, giant_word, lens, light_sweep, macro


def pedestal(scene: Scene) -> Layout | None:
    if not (scene.cutout or scene.together):
        return reel.postcard(scene)
    return on_stage(scene.canvas, scene.together or scene.picture, scene.words("colour", centred=True))


def hero(scene: Scene) -> Layout | None:
    if not scene.cutout:
        return reel.ribbon(scene)
    return on_stage(scene.canvas, scene.cutout, scene.words("ribbon"), pattern="beam", stand=False)


FORMAT = Format(
    layouts={
        "hook": (reel.priced, giant_word, beside, burst, hero, giant_word, beside, pedestal, burst),
        "feature": (light_sweep, lens, giant_word, macro, pedestal),
        "call": (hero, burst, pedestal),
    },
    transitions=("wipe", "whip", "flash"),
    is_staged=True,
)
