"""Lays a plan out in one shape: it chooses each scene's ground, layout and transition, and how its elements move."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace

from rs_factory.design import motion
from rs_factory.design.checks import faults
from rs_factory.design.compositions import on_stage
from rs_factory.design.layout import Canvas, Layout
from rs_factory.design.parts import Element
from rs_factory.design.photos import Picture
from rs_factory.videos.render.formats import reel
from rs_factory.videos.render.frames.compositor import Playing, SceneView
from rs_factory.videos.render.scenes import price
from rs_factory.videos.render.scenes.cuts import SPOKEN_ROLES
from rs_factory.videos.render.scenes.plan import Plan
from rs_factory.videos.render.scenes.scene import Scene, SceneLayout
from rs_factory.videos.render.scenes.ticket import ticket_scene
from rs_factory.videos.render.scenes.timing import reading_seconds

_SHARED: dict[str, Sequence[SceneLayout]] = {
    "offer": price.LAYOUTS,
    "item": price.LAYOUTS,
    "ticket": [ticket_scene],
}
# Every entrance is over by then.
_SETTLED_SECONDS = 1
_RESTFUL_SECONDS = 2.3


def direct(plan: Plan, canvas: Canvas) -> list[SceneView]:
    views: list[SceneView] = []
    used: list[SceneLayout] = []
    for index, (timed, casting) in enumerate(zip(plan.scenes, plan.castings, strict=True)):
        scene = _scene(plan, canvas, index)
        wordless = [reel.alone] * (_is_read(plan, scene, views) and used[-1] not in (reel.alone, reel.tagged))
        choice, layout = _best(scene, [*wordless, *_choices(plan, timed.role, used)])
        used.append(choice)
        before = views[-1].layout.elements if views else None
        elements = list(_moving(layout, before, (timed.end - timed.start) / plan.fps))
        transitions = plan.formats[0].transitions
        goes_on = timed.part > 0 or (timed.words and timed.words == plan.scenes[index - 1].words)
        is_a_jump = not index or goes_on or (casting.detail is not None and not scene.is_staged)
        transition = "cut" if is_a_jump else transitions[scene.turn % len(transitions)]
        filmed = casting.source.frames(plan.fps) > 0 and not scene.together
        playing = Playing(casting.source, scene.picture, casting.offset) if filmed else None
        views.append(
            SceneView(
                replace(layout, elements=elements), timed.start, timed.end, scene.seconds, transition, playing
            )
        )
    return views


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


def _scene(plan: Plan, canvas: Canvas, index: int) -> Scene:
    timed, casting, grounds = plan.scenes[index], plan.castings[index], canvas.style.grounds
    first = index - timed.part
    # A row keeps to three grounds, so that its video holds together.
    lead = grounds[plan.start_of("ground") % len(grounds)]
    own = list(dict.fromkeys((lead, *grounds)))[:3]
    ground = own[sum(not one.part for one in plan.scenes[:first]) % len(own)]
    return Scene(
        canvas.on(ground),
        plan.product,
        timed,
        (plan.scenes[first + timed.parts - 1].end - plan.scenes[first].start) / plan.fps,
        plan.pictures[casting.source],
        _firsts(plan),
        plan.start_of("turn") + index,
        casting.detail,
        any(one.is_staged for one in plan.formats),
    )


def _firsts(plan: Plan) -> dict[int, Picture]:
    if not plan.product.items:
        return dict(enumerate(plan.pictures.values()))
    # The last of an item's sources to be written here is its first photo, or failing that its first clip.
    last_first = sorted(plan.sources, key=lambda source: bool(source.clip))[::-1]
    firsts = {source.item: plan.pictures[source] for source in last_first if source.item is not None}
    return {item: firsts[item] for item in sorted(firsts)}


def _choices(plan: Plan, role: str, used: Sequence[SceneLayout]) -> list[SceneLayout]:
    """List the layouts to try, best first: the least used before the rest."""

    def in_turn(layouts: Sequence[SceneLayout]) -> list[SceneLayout]:
        first = plan.start_of(role) % (len(layouts) or 1)
        return sorted(
            (*layouts[first:], *layouts[:first]), key=lambda one: (one in used[-1:], used.count(one))
        )

    own, base = plan.formats
    choices = [*in_turn(own.layouts.get(role, ())), *_SHARED.get(role, ())]
    for fallback in (base, reel.FORMAT):
        choices += in_turn(fallback.layouts.get(role) or fallback.layouts["call"])
    # Any other layout is better than the same one again, unless it is the only one that shows its role's facts.
    is_free = own is base and role not in _SHARED
    return sorted(dict.fromkeys(choices), key=lambda one: is_free and one in used[-1:])


def _best(scene: Scene, choices: Sequence[SceneLayout]) -> tuple[SceneLayout, Layout]:
    """Return the first layout that passes the gate, or else the first that was made, for the gate to report."""
    made = []
    # A layout that cannot go close shows the whole product.
    views = [scene] if scene.detail is None else [scene, replace(scene, detail=None)]
    for choice, view in (*itertools.product(choices, views), (_plain, scene)):
        if layout := choice(view):
            if not faults(layout, scene.canvas.safe) and not unread(layout, scene.seconds):
                return choice, layout
            made.append((choice, layout))
    if made:
        return made[0]
    # The words have no letter that the fonts can draw.
    bare = scene.show(lambda _, region: [Element("decor", (), replace(region, bottom=region.top + 1))])
    assert bare is not None
    return _plain, replace(bare, elements=[element for element in bare.elements if element.parts])


def _plain(scene: Scene) -> Layout | None:
    return on_stage(scene.canvas, scene.together or scene.picture, scene.words("ribbon"))


def _moving(layout: Layout, before: Sequence[Element] | None, length: float) -> Iterator[Element]:
    """Give each element its motion. The first frame is the cover, so nothing enters; nor does what is there already."""
    staying, marks = {(one.label, one.box) for one in before or () if one.is_mark}, 0
    titles = [one for one in layout.elements if one.kind in ("title", "caption")]
    for element in layout.elements:
        moves = element.motion or _usual_motion(element, 0.08 * marks, length, enters=before is not None)
        marks += element.is_mark
        is_there = before is None or (element.label, element.box) in staying
        settles = is_there and element.kind != "particle" and (element.is_mark or bool(element.motion))
        moves = _settled(moves) if settles else moves
        # Over a picture with little to see, a long scene would otherwise stand still.
        is_key = element in titles[-1:] and length > _RESTFUL_SECONDS
        yield element.moving(motion.pulsing(moves, _RESTFUL_SECONDS * 0.7) if is_key else moves)


def _usual_motion(element: Element, delay: float, length: float, *, enters: bool) -> motion.Motion:
    if element.kind == "product":
        if not element.window:
            return motion.push_in(length * 0.7, motion.rise() if enters else motion.still)
        entrance = motion.punch if enters else motion.still
        return entrance if element.window.picture.filmed else motion.push_in(length, entrance)
    if element.kind == "price":
        return motion.pop(delay, degrees=-25, beat_seconds=1.5)
    if element.kind in ("title", "caption"):
        return motion.slam(delay)
    return motion.rise(delay) if element.is_mark else motion.still


def _settled(moves: motion.Motion) -> motion.Motion:
    return lambda seconds: moves(seconds + _SETTLED_SECONDS)
