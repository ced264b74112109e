"""Lays out the staged scenes, which `showcase` is made of and `reel` has a few of."""

import re

from rs_factory.design import showpieces
from rs_factory.design.compositions import on_stage
from rs_factory.design.layout import Layout
from rs_factory.design.wrapping import break_cost
from rs_factory.text.headlines import width
from rs_factory.videos.render.scenes.scene import Scene

# The last word of a longer text is seldom its point.
_LONGEST_LEAD = 24
# So few letters seldom name a part of the product.
_BRIEF = {"en": 16, "th": 11}
_OF_CRAFT = re.compile(
    r"(?i)by hand|\bhand-?[a-z]{4}|textur|\bgrain|\bglaze|stitch|woven|[ำกดอนง]มือ|ด้วยมือ|ผิว|ลายไม้"
)


def beside(scene: Scene) -> Layout | None:
    """Set the words in a column beside the whole product, if both stay large."""
    if (
        not scene.cutout
        or scene.cutout.box.height < scene.cutout.box.width * 1.25
        or not scene.suits_a_column
    ):
        return None
    words = scene.words("colour")
    layout = on_stage(scene.level.canvas, scene.cutout, words, side="left", pattern="beam", stand=False)
    if not layout or max(run.size for one in layout.elements for run in one.runs) < 88:
        return None
    tallest = max(one.box.height for one in layout.elements if one.kind == "product")
    return layout if tallest > scene.canvas.frame.height * 0.42 else None


def burst(scene: Scene) -> Layout | None:
    words = scene.words("labels", centred=True)
    return on_stage(scene.canvas, scene.cutout, words, pattern="rays", stand=False) if scene.cutout else None


def giant_word(scene: Scene) -> Layout | None:
    if not scene.cutout or not (word := _last_word(scene)):
        return None
    level = scene.level
    words = level.words("colour", centred=True, size=360, key=word)
    return showpieces.giant_word(level.canvas, scene.cutout, words)


def _last_word(scene: Scene) -> str:
    """Return the shortest end of the scene's words that can stand alone, unless other words are its headline."""
    text, key = scene.text
    pieces = scene.style.pieces(text.rstrip("."))
    ends = (
        "".join(pieces[at:])
        for at in range(len(pieces))[::-1]
        if not at or break_cost(*pieces[at - 1 : at + 1]) < 0.6
    )
    word = next((end for end in ends if width(end.rstrip("?!")) >= 3), "")
    # In English the last word is seldom the point, unless it says what the product is.
    if (
        word.isascii()
        and word != text.rstrip(".")
        and word.casefold().strip("?!") not in scene.product.name.casefold()
    ):
        return ""
    return word if (word in key if key and key in text else width(text) <= _LONGEST_LEAD) else ""


def _may_lose_a_part(scene: Scene) -> bool:
    timed = scene.timed
    is_brief = width(timed.text) <= _BRIEF[scene.product.language]
    return timed.is_general or (is_brief and not (timed.is_the_name or timed.is_about_all))


def light_sweep(scene: Scene) -> Layout | None:
    # Of a squat product, what runs off the edge would be too much of it.
    if not scene.cutout or (
        scene.cutout.box.height < scene.cutout.box.width * 1.3 and not _may_lose_a_part(scene)
    ):
        return None
    level = scene.level
    # The band of light needs the dark.
    canvas = level.canvas if level.style.palette.is_dark else level.canvas.on("deep")
    return showpieces.light_sweep(canvas, scene.cutout, level.words("colour"))


def macro(scene: Scene) -> Layout | None:
    if not scene.cutout or not _may_lose_a_part(scene):
        return None
    return showpieces.macro(scene.canvas, scene.cutout, scene.words("ribbon"))


def lens(scene: Scene) -> Layout | None:
    """Enlarge a detail of a cut-out, if the words can go with it. In a photo, the detail might be a prop."""
    cutout, timed, level = scene.cutout, scene.timed, scene.level
    if not cutout or scene.product.is_the_brands(timed.text):
        return None
    lowest = max(cutout.details, key=lambda point: point[1])
    if timed.is_about_the_base and lowest[1] > cutout.box.top + cutout.box.height * 0.7:
        return showpieces.lens(level.canvas, cutout, level.words("colour"), cutout.details.index(lowest))
    is_apt = _may_lose_a_part(scene) or timed.is_the_name or _OF_CRAFT.search(timed.text)
    return showpieces.lens(level.canvas, cutout, level.words("colour"), scene.turn) if is_apt else None
