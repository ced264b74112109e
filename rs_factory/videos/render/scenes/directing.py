"""Lays a plan out in one shape: it chooses each scene's ground, layout and transition, and how its elements move."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from rs_factory.design import motion
from rs_factory.design.layout import Canvas, Layout
from rs_factory.design.parts import Element
from rs_factory.design.photos import Picture
from rs_factory.videos.render.frames.compositor import Playing, SceneView
from rs_factory.videos.render.scenes.choosing import choose
from rs_factory.videos.render.scenes.cuts import LONGEST_SECONDS
from rs_factory.videos.render.scenes.plan import Plan
from rs_factory.videos.render.scenes.scene import Scene, SceneLayout

# Every entrance is over by then.
_SETTLED_SECONDS = 1
_RESTFUL_SECONDS = 2.3
# How long the last row to enter stays.
_LAST_ROW_SECONDS = 2.7


def direct(plan: Plan, canvas: Canvas) -> list[SceneView]:
    views: list[SceneView] = []
    used: list[SceneLayout] = []
    shown = _scene(plan, canvas, 0)
    for index, (timed, casting) in enumerate(zip(plan.scenes, plan.castings, strict=True)):
        scene = _scene(plan, canvas, index)
        holds = (
            index
            and timed.part
            and casting.source == plan.castings[index - 1].source
            and not casting.source.clip
        )
        choice, shown, layout = choose(plan, scene, used, views, shown if holds else None)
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
        plan.pictures[(casting if plan.product.items else plan.castings[0]).source],
        _firsts(plan),
        plan.start_of("turn") + first,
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


def _moving(layout: Layout, before: Sequence[Element] | None, length: float) -> Iterator[Element]:
    """Give each element its motion. The first frame is the cover, so nothing enters; nor does what is there already."""
    staying, marks = {(one.label, one.box) for one in before or () if one.is_mark}, 0
    cut_outs = {one.box for one in before or () if one.kind == "product" and not one.window}
    titles = [one for one in layout.elements if one.kind in ("title", "caption")]
    key = max(reversed(titles), key=lambda one: one.box.area, default=None)
    waits = _waits(layout, length) if before is not None else {}
    for element in layout.elements:
        # A cut-out that stays in its place would seem to blink if it rose again.
        enters = before is not None and element.box not in cut_outs
        moves = element.motion or _usual_motion(element, 0.08 * marks, length, enters=enters)
        marks += element.is_mark
        is_there = not enters or (element.label, element.box) in staying
        settles = is_there and element.kind != "particle" and (element.is_mark or bool(element.motion))
        moves = motion.delayed(moves, -_SETTLED_SECONDS if settles else waits.get(element, 0))
        # Over a picture with little to see, a long scene would otherwise stand still.
        if length > _RESTFUL_SECONDS and element is key:
            moves = motion.pulsing(moves, _RESTFUL_SECONDS * 0.7)
        elif length > _RESTFUL_SECONDS and element.motion is motion.punch:
            moves = motion.swelling(moves, 1)
        yield element.moving(moves)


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


def _waits(layout: Layout, length: float) -> dict[Element, float]:
    """Spread the entrances of a long scene's rows, so that they keep pace with the voice and the picture changes."""
    rows = [one for one in layout.elements if one.is_mark and one.kind != "logo"]
    if length <= LONGEST_SECONDS or len(rows) < 2:
        return {}
    last = length - _LAST_ROW_SECONDS
    return {row: last * number / (len(rows) - 1) for number, row in enumerate(rows)}
