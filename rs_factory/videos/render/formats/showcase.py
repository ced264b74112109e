"""Defines `showcase`: the product on the theme's stage, composed anew in each scene."""

from dataclasses import replace

from rs_factory.design import showpieces
from rs_factory.design.compositions import on_stage
from rs_factory.design.layout import Layout
from rs_factory.design.wrapping import break_cost
from rs_factory.text.headlines import width
from rs_factory.videos.render.formats import reel
from rs_factory.videos.render.scenes.scene import Format, Scene

# The last word of a longer text is seldom its point.
_LONGEST_LEAD = 24


def pedestal(scene: Scene) -> Layout | None:
    if not (scene.cutout or scene.together):
        return reel.postcard(scene)
    return on_stage(scene.canvas, scene.together or scene.picture, scene.words("colour", centred=True))


def hero(scene: Scene) -> Layout | None:
    if not scene.cutout:
        return reel.ribbon(scene)
    return on_stage(scene.canvas, scene.cutout, scene.words("ribbon"), pattern="beam", stand=False)


def burst(scene: Scene) -> Layout | None:
    words = scene.words("labels", centred=True)
    return on_stage(scene.canvas, scene.cutout, words, pattern="rays", stand=False) if scene.cutout else None


def giant_word(scene: Scene) -> Layout | None:
    if not scene.cutout or not (word := _last_word(scene)):
        return None
    level = _level(scene)
    words = level.words("colour", centred=True, size=360, key=word)
    return showpieces.giant_word(level.canvas, scene.cutout, words)


def _last_word(scene: Scene) -> str:
    """Return the shortest end of the scene's words that can stand alone, unless other words are its headline."""
    text, key = scene.text
    pieces = scene.style.pieces(text.rstrip("."))
    ends = (
        "".join(pieces[at:])
        for at in range(len(pieces))[::-1]
        if not at or break_cost(*pieces[at - 1 : at + 1]) < 0.8
    )
    word = next((end for end in ends if width(end) >= 3), "")
    return word if (word in key if key and key in text else width(text) <= _LONGEST_LEAD) else ""


def light_sweep(scene: Scene) -> Layout | None:
    level = _level(scene)
    # The band of light needs the dark.
    canvas = level.canvas if level.style.palette.is_dark else level.canvas.on("deep")
    return showpieces.light_sweep(canvas, scene.cutout, level.words("colour")) if scene.cutout else None


def macro(scene: Scene) -> Layout | None:
    if scene.timed.is_about_the_base:
        return None
    if not scene.cutout:
        return reel.spot(replace(scene, detail=scene.turn))
    return showpieces.macro(scene.canvas, scene.cutout, scene.words("ribbon"))


def lens(scene: Scene) -> Layout | None:
    level, heights = _level(scene), [y for _, y in scene.picture.details]
    detail = heights.index(max(heights)) if scene.timed.is_about_the_base else scene.turn
    return (
        showpieces.lens(level.canvas, scene.picture, level.words("colour"), detail) if scene.cutout else None
    )


def _level(scene: Scene) -> Scene:
    return replace(scene, canvas=replace(scene.canvas, style=scene.style.level()))


FORMAT = Format(
    layouts={
        "hook": (reel.priced, giant_word, hero, lens, pedestal, burst),
        "feature": (light_sweep, lens, giant_word, macro),
        "call": (hero, burst, pedestal),
    },
    transitions=("wipe", "whip", "flash"),
    is_staged=True,
)
