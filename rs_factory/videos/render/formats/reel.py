"""Defines `reel`: the photo or clip fills the frame, whole and then close, with large words clear of the product."""

from rs_factory.design import showpieces
from rs_factory.design.backdrops import Pattern
from rs_factory.design.compositions import (
    between_views,
    edge_to_edge,
    full_bleed,
    on_stage,
    over_macro,
    photo_alone,
)
from rs_factory.design.geometry import Side
from rs_factory.design.headlines import Stress
from rs_factory.design.layout import Layout
from rs_factory.design.regions import HEIGHTS, sides_for
from rs_factory.values import Shape
from rs_factory.videos.render.scenes.price import under_giant_price
from rs_factory.videos.render.scenes.scene import Format, Scene, SceneLayout
from rs_factory.videos.render.scenes.staging import beside, burst, giant_word, lens, macro

# Words beside or under the product are not worth it if they are smaller than this.
_LARGE = 80
_STRESSES: tuple[Stress, ...] = "ribbon", "colour", "ribbon", "labels"
_POSTCARDS: tuple[tuple[Stress, Pattern], ...] = ("ribbon", "rays"), ("colour", ""), ("labels", "beam")


def _on_photo(stress: Stress, *, centred: bool = False) -> SceneLayout:
    def lay_out(scene: Scene) -> Layout | None:
        if scene.together:
            return None
        side = _side(scene)
        block = scene.words(stress, centred=centred and side == "top")
        if scene.detail is None and not scene.picture.transparent:
            return edge_to_edge(scene.canvas, scene.picture, block, side=side)
        return full_bleed(scene.canvas, scene.picture, block, side, scene.detail)

    return lay_out


def _on_panel(stress: Stress) -> SceneLayout:
    def lay_out(scene: Scene) -> Layout | None:
        if scene.together or scene.picture.transparent:
            return None
        scene = scene.level if stress == "colour" else scene
        block, side = scene.words(stress), _side(scene)
        return edge_to_edge(scene.canvas, scene.picture, block, side=side, cover="panel", close=scene.detail)

    return lay_out


def _side(scene: Scene) -> Side:
    sides = sides_for(scene.canvas.safe, scene.picture, on_photo=True)
    if (scene.detail is not None and scene.canvas.safe.shape is not Shape.WIDE) or not scene.suits_a_column:
        # Beside the words, a close-up would be a sliver.
        sides = [side for side in sides if side in ("top", "bottom")] or ["top"]
    return sides[0 if scene.picture.filmed else scene.turn % len(sides)]


def under(scene: Scene) -> Layout | None:
    """Set the words on labels under the product."""
    if scene.together or scene.picture.filmed:
        return None
    block = scene.words("labels", centred=True, signed=False)
    return _if_large(full_bleed(scene.canvas, scene.picture, block, "bottom"), 0.19)


def column(scene: Scene) -> Layout | None:
    """Set the words down the side of a slender product."""
    if scene.together or scene.picture.filmed or not scene.suits_a_column:
        return None
    layout = full_bleed(scene.canvas, scene.picture, scene.words("colour"), "left", scene.detail)
    return _if_large(layout, 0.24)


def band(scene: Scene) -> Layout | None:
    """Put the words between the whole product and its other photos."""
    if not (scene.is_a_photo and scene.others):
        return None
    words = scene.words("ribbon", signed=False)
    return _if_large(between_views(scene.canvas, words, scene.picture, scene.others), 0)


def collage(scene: Scene) -> Layout | None:
    """Show the whole product beside its other photos or its macro."""
    # The same two photos are to come again, under the features.
    if len(scene.others) == 1 and (scene.timed.role == "hook" or scene.timed.is_the_name):
        return None
    stress = _STRESSES[scene.turn % len(_STRESSES)]
    return scene.in_a_collage(scene.words(stress, centred=stress == "labels"))


def close_up(scene: Scene) -> Layout | None:
    """Fill the picture with a macro, under the name or under words that are true of any part of the product."""
    # With other photos to show, it is not worth the risk that a macro misses what matters.
    if not scene.is_a_photo or scene.others or not (scene.timed.is_general or scene.timed.is_the_name):
        return None
    words = scene.words(_STRESSES[scene.turn % len(_STRESSES)])
    return over_macro(scene.canvas, scene.picture, words)


def priced(scene: Scene) -> Layout | None:
    """Open on a giant price under the words, if they do not give a figure themselves."""
    # A photo that is all product would be left too small.
    is_tight = not scene.cutout and scene.picture.box.area > scene.picture.whole.area * 0.6
    # Without the name, the price would seem to be that of whatever the words are about.
    is_named = scene.timed.name or scene.timed.is_the_name or scene.timed.text.endswith("?")
    if is_tight or not is_named or scene.timed.part or any(map(str.isdigit, scene.timed.text)):
        return None
    return under_giant_price(scene, (scene.words("colour", centred=True, size=130, signed=False), 0.5))


def postcard(scene: Scene) -> Layout | None:
    """Show the photo in the theme's frame, as a change from photos that fill the screen."""
    if scene.together:
        return None
    stress, pattern = _POSTCARDS[scene.turn % len(_POSTCARDS)]
    words, shape = scene.words(stress, centred=True), scene.canvas.safe.shape
    side: Side | None = "top" if shape is Shape.TALL else None
    layout = on_stage(
        scene.canvas, scene.picture, words, side=side, pattern=pattern, height=HEIGHTS[shape] * 0.85
    )
    return _if_large(layout, 0.2)


def spot(scene: Scene) -> Layout | None:
    if scene.together:
        return None
    return showpieces.spot(scene.canvas, scene.picture, scene.words("colour", centred=True))


def alone(scene: Scene) -> Layout | None:
    """Fill the frame with a busy photo or a clip, and no words."""
    if scene.together or (scene.cutout and scene.picture.plain):
        return None
    return photo_alone(scene.canvas, scene.picture)


def _if_large(layout: Layout | None, share: float) -> Layout | None:
    """Return the layout if its words are large, and its product takes that share of the frame."""
    if not layout or max((run.size for one in layout.elements for run in one.runs), default=0) < _LARGE:
        return None
    return layout if layout.share_shown > share else None


ribbon, shade, labels = _on_photo("ribbon"), _on_photo("colour"), _on_photo("labels", centred=True)
panel, banner = _on_panel("colour"), _on_panel("ribbon")

FORMAT = Format(
    layouts={
        # A layout that few photos suit comes before one that most do, and neighbours differ in composition.
        "hook": (
            *(column, band, ribbon, under, collage, banner, beside, spot),
            *(shade, giant_word, under, spot, priced, column, band, labels, collage, postcard, panel),
        ),
        "detail": (lens, macro, column, shade, ribbon, labels, banner, panel),
        "feature": (under, column, giant_word, band, beside, collage, spot, ribbon, postcard, panel),
        "call": (ribbon, burst, banner, labels),
    },
    transitions=("cut", "whip", "cut", "flash"),
)
