"""Chooses a scene's layout: of those that pass the gate, the one that best suits its words and repeats the least."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from rs_factory.design.checks import faults
from rs_factory.design.geometry import Box
from rs_factory.design.layout import Layout
from rs_factory.design.parts import Bitmap, Element
from rs_factory.videos.on_screen import reading_seconds
from rs_factory.videos.render.formats import reel
from rs_factory.videos.render.frames.compositor import SceneView
from rs_factory.videos.render.scenes import price
from rs_factory.videos.render.scenes.cuts import SPOKEN_ROLES
from rs_factory.videos.render.scenes.plan import Plan
from rs_factory.videos.render.scenes.scene import Format, Scene, SceneLayout
from rs_factory.videos.render.scenes.ticket import ticket_scene

# A layout, and the view of the scene that it is to show.
Try = tuple[SceneLayout, Scene]

_SHARED: dict[str, Sequence[SceneLayout]] = {
    "offer": price.LAYOUTS,
    "item": price.LAYOUTS,
    "ticket": [ticket_scene],
}
# The share of the frame that a photo should take.
_LEAST_FILLED = 0.42
# A picture is not shown in the same way again for this many scenes.
_REMEMBERED = 3
# The costs of the last scene's layout again, and of a second cut-out in a row in a reel.
_SAME_LAYOUT, _CUT_OUT_AGAIN = 3, 9
# The costs of one photo alone, under words that may point into another.
_OPENINGS_PHOTO_ALONE, _ANOTHER_PHOTO_ALONE = 9, 20
# Each layout that is tried raises by this the cost that is good enough, since trying them all takes seconds.
_PATIENCE = 0.5


def choose(
    plan: Plan, scene: Scene, used: Sequence[SceneLayout], before: Sequence[SceneView], held: Scene | None
) -> tuple[SceneLayout, Scene, Layout]:
    """Return the layout chosen, the view that it shows, and the result. `held` is a view to go on from."""
    is_open, tries = _is_open(plan, scene.timed.role), _tries(plan, scene, used, before)
    if held:
        # The same words around the same photo would seem a repeat, so the scene holds, and its photo snaps.
        wordless = [one for one in tries[:1] if one[0] is reel.alone]
        same = used[-1], held if is_open else replace(scene, detail=None)
        return _best(scene, [*wordless, same, *tries], lambda *_: 0)
    # The opening's picture comes back with the price, so it counts as lately seen.
    seen = [view.layout for view in (*before[-_REMEMBERED:-1], *before[:1], *before[-1:])]

    def cost(choice: SceneLayout, layout: Layout) -> float:
        # The later a picture was seen, the more it is noticed again.
        repeats = sum(n * _likeness(layout, one) for n, one in enumerate(seen, 1))
        # A reel is of photos, so a cut-out in it is the exception.
        stays_cut_out = bool(seen) and not scene.is_staged and _is_cut_out(layout) and _is_cut_out(seen[-1])
        repeats += _SAME_LAYOUT * (choice in used[-1:]) + _CUT_OUT_AGAIN * stays_cut_out
        return repeats + _smallness(layout) + _risk(scene, layout)

    return _best(scene, tries, cost if is_open else lambda *_: 0)


def unread(layout: Layout, seconds: float) -> Element | None:
    """Return an element that is gone before it can be read.

    Captions are exempt, as they follow the narration. So is the ticket, which is scanned or paused on.
    """
    title = "".join(run.text for one in layout.elements if one.kind == "title" for run in one.runs)
    for one in layout.elements:
        text = title if one.kind == "title" else "".join(run.text for run in one.runs)
        if one.is_mark and one.kind not in ("caption", "logo", "ticket") and reading_seconds(text) > seconds:
            return one
    return None


def _is_read(plan: Plan, scene: Scene, before: Sequence[SceneView]) -> bool:
    """Return whether the scene before has shown this one's words, for long enough to read them."""
    if not before or scene.timed.role not in SPOKEN_ROLES:
        return False
    text, last = scene.text[0], plan.scenes[len(before) - 1]
    shown = "".join(run.text for one in before[-1].layout.elements if one.kind == "title" for run in one.runs)
    is_repeated = scene.timed.part == 1 or "".join(text.casefold().split()) == "".join(
        shown.casefold().split()
    )
    return is_repeated and reading_seconds(text) * 1.5 <= (last.end - last.start) / plan.fps


def _tries(plan: Plan, scene: Scene, used: Sequence[SceneLayout], before: Sequence[SceneView]) -> list[Try]:
    """List the layouts to try, each with its view: wordless if the words have been read, then close, then whole."""
    role = scene.timed.role
    close: list[SceneLayout] = [reel.alone] * (_is_read(plan, scene, before) and used[-1] is not reel.alone)
    wide = replace(scene, detail=None)
    # A macro is the one new view of a lone photo, so it is tried wherever the words allow.
    if role == "feature" and not (scene.timed.is_about_all or (scene.is_staged and scene.cutout)):
        close.append(reel.close_up)
    if scene.detail is not None and _is_open(plan, role):
        close += (one for one in _in_turn(plan, "detail", reel.FORMAT, used) if one not in used[-1:])
    tries = [*((one, scene) for one in close), *((one, wide) for one in _choices(plan, role, used))]
    tries.append((_plain, wide))
    if _is_open(plan, role) and _has_several_photos(scene):
        # Where the scene's own photo cannot be shown well, the opening's is.
        led = [
            (one, replace(view, picture=scene.lead)) for one, view in tries if scene.picture is not scene.lead
        ]
        together = sorted((reel.collage, reel.band), key=used.count) if _may_point_elsewhere(scene) else []
        views = (wide, replace(wide, picture=scene.lead))
        tries = [*((one, view) for view in views for one in together), *tries, *led]
    # A lone photo has one macro, which is worth seeing once.
    spent = set() if scene.others else {reel.close_up, reel.collage} & set(used)
    return [one for one in tries if one[0] not in spent]


def _has_several_photos(scene: Scene) -> bool:
    return (
        scene.is_a_photo
        and bool(scene.others)
        and not (scene.lead.filmed or (scene.is_staged and scene.cutout))
    )


def _may_point_elsewhere(scene: Scene) -> bool:
    """Return whether the words may be about what only another photo shows. Nothing tells which photo that is."""
    return scene.timed.role == "feature" and not (scene.timed.is_general or scene.timed.is_the_name)


def _risk(scene: Scene, layout: Layout) -> float:
    """Return the cost of showing too few of the product's photos for the words."""
    shown = {one.picture for one in _bitmaps(layout)}
    if not _has_several_photos(scene) or len(shown) > 1 or scene.timed.is_general:
        return 0
    if shown & {scene.lead, scene.lead.cutout}:
        # The same two photos scene after scene would look stuck.
        return _OPENINGS_PHOTO_ALONE * _may_point_elsewhere(scene) * (1 if len(scene.others) > 1 else 0.6)
    return _ANOTHER_PHOTO_ALONE


def _is_open(plan: Plan, role: str) -> bool:
    """Return whether any layout can show a role. Only its own can show a price, say, or a customer's words."""
    own, base = plan.formats
    return role in SPOKEN_ROLES and (own is base or role not in own.layouts)


def _in_turn(plan: Plan, role: str, format_: Format, used: Sequence[SceneLayout]) -> list[SceneLayout]:
    """List a format's layouts for a role, the least used first."""
    layouts = format_.layouts.get(role, ())
    first = plan.start_of(role) % (len(layouts) or 1)
    return sorted((*layouts[first:], *layouts[:first]), key=lambda one: (one in used[-1:], used.count(one)))


def _choices(plan: Plan, role: str, used: Sequence[SceneLayout]) -> list[SceneLayout]:
    """List the layouts of the whole product: the format's own, and then those that it falls back on."""
    own, base = plan.formats
    choices = [*_in_turn(plan, role, own, used), *_SHARED.get(role, ())]
    for fallback in (base, reel.FORMAT):
        choices += _in_turn(plan, role if role in fallback.layouts else "call", fallback, used)
    choices = [one for one in choices if not (one is price.giant_digits and reel.priced in used)]
    # Any other layout is better than the same one again.
    return sorted(dict.fromkeys(choices), key=lambda one: _is_open(plan, role) and one in used[-1:])


def _best(
    scene: Scene, tries: Sequence[Try], cost_of: Callable[[SceneLayout, Layout], float]
) -> tuple[SceneLayout, Scene, Layout]:
    """Return the cheapest layout that passes the gate, of as many as it is worth trying."""

    def fails(layout: Layout) -> bool:
        return bool(faults(layout, scene.canvas.safe) or unread(layout, scene.seconds))

    made: list[tuple[float, SceneLayout, Scene, Layout]] = []
    for choice, view in tries:
        if layout := choice(view):
            made.append((cost_of(choice, layout), choice, view, layout))
            made.sort(key=lambda one: one[0])
            enough = (one for one in made if one[0] < _PATIENCE * len(made) and not fails(one[3]))
            if found := next(enough, None):
                return found[1:]
    if made:
        # If none passes, the gate reports the cheapest.
        passing = (one for one in made if not fails(one[3]))
        return next(passing, made[0])[1:]
    # The words have no letter that the fonts can draw.
    bare = scene.show(lambda _, region: [Element("decor", (), replace(region, bottom=region.top + 1))])
    assert bare is not None
    return _plain, scene, replace(bare, elements=[element for element in bare.elements if element.parts])


def _likeness(one: Layout, other: Layout) -> float:
    """Return 1 if two layouts show a picture in much the same way, and less if only its view is the same."""
    first, second = _bitmaps(one), _bitmaps(other)
    if not (first and second) or (len(first) > 1) != (len(second) > 1):
        return 0
    a, b = first[0], second[0]
    if len(first) > 1 and not a.picture.transparent:
        # Collages look alike, whatever the order of their cells.
        is_alike = one.backdrop.pattern == other.backdrop.pattern and abs(a.box.top - b.box.top) < 500
        return is_alike * (1 if a.picture is b.picture or len(first) == len(second) == 2 else 0.4)
    if a.picture is not b.picture or a.picture.filmed:
        return 0
    views = (each.view.intersection(each.picture.box) for each in (a, b))
    return _is_much_the_same(a.product, b.product) or 0.3 * (
        not a.picture.transparent and _is_much_the_same(*views)
    )


def _smallness(layout: Layout) -> float:
    """Return how far a layout's photos fall short of filling enough of the frame, from 0 to 3."""
    photos = [one.box.area for one in _bitmaps(layout) if not one.picture.transparent]
    return max(1 - sum(photos) / layout.backdrop.frame.area / _LEAST_FILLED, 0) * 3 if len(photos) == 1 else 0


def _is_cut_out(layout: Layout) -> bool:
    return any(one.picture.transparent for one in _bitmaps(layout))


def _bitmaps(layout: Layout) -> list[Bitmap]:
    parts = (one.parts[-1] for one in layout.elements if one.kind == "product")
    return [one for one in parts if isinstance(one, Bitmap)]


def _is_much_the_same(one: Box, other: Box) -> bool:
    return one.intersection(other).area > 0.6 * max(one.area, other.area)


def _plain(scene: Scene) -> Layout | None:
    return scene.show(scene.words("ribbon"))
