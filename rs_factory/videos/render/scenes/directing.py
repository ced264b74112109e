"""Lays a plan out in one shape: it chooses each scene's ground, layout and transition, and how its elements move."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from rs_factory.design import motion
from rs_factory.design.checks import faults
from rs_factory.design.layout import Canvas, Layout
from rs_factory.design.parts import Bitmap, Element
from rs_factory.design.photos import Picture
from rs_factory.videos.on_screen import reading_seconds
from rs_factory.videos.render.formats import reel
from rs_factory.videos.render.frames.compositor import Playing, SceneView
from rs_factory.videos.render.scenes import price
from rs_factory.videos.render.scenes.cuts import LONGEST_SECONDS, SPOKEN_ROLES
from rs_factory.videos.render.scenes.plan import Plan
from rs_factory.videos.render.scenes.scene import Format, Scene, SceneLayout
from rs_factory.videos.render.scenes.staging import lens
from rs_factory.videos.render.scenes.ticket import ticket_scene

_SHARED: dict[str, Sequence[SceneLayout]] = {
    "offer": price.LAYOUTS,
    "item": price.LAYOUTS,
    "ticket": [ticket_scene],
}
# Every entrance is over by then.
_SETTLED_SECONDS = 1
_RESTFUL_SECONDS = 2.3
# How long the last row to enter stays.
_LAST_ROW_SECONDS = 2.7
# A picture is not shown in the same way again for this many scenes.
_REMEMBERED = 3


def direct(plan: Plan, canvas: Canvas) -> list[SceneView]:
    views: list[SceneView] = []
    used: list[SceneLayout] = []
    shown = _scene(plan, canvas, 0)
    for index, (timed, casting) in enumerate(zip(plan.scenes, plan.castings, strict=True)):
        scene = _scene(plan, canvas, index)
        # The opening's picture comes back with the price, so it counts as lately seen.
        lately = [*views[-_REMEMBERED:-1], *views[:1], *views[-1:]]
        seen = [view.layout for view in lately if _is_open(plan, timed.role)]
        tries = _tries(plan, scene, used, views)
        if (
            index
            and timed.part
            and casting.source == plan.castings[index - 1].source
            and not casting.source.clip
        ):
            # The same words around the same photo would seem a repeat, so the scene holds, and its photo snaps.
            held = shown if _is_open(plan, timed.role) else replace(scene, detail=None)
            wordless = [one for one in tries[:1] if one[0] is reel.alone]
            tries, seen = [*wordless, (used[-1], held), *tries], []
        choice, shown, layout = _best(scene, tries, seen)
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


def _tries(
    plan: Plan, scene: Scene, used: Sequence[SceneLayout], before: Sequence[SceneView]
) -> list[tuple[SceneLayout, Scene]]:
    """List the layouts to try, each with its view: wordless if the words have been read, then close, then whole."""
    role = scene.timed.role
    close: list[SceneLayout] = [reel.alone] * (_is_read(plan, scene, before) and used[-1] is not reel.alone)
    wide = scene
    if scene.detail is not None and _is_open(plan, role):
        close += (one for one in _in_turn(plan, "detail", reel.FORMAT, used) if one not in used[-1:])
        wide = replace(scene, detail=None)
    tries = [*((one, scene) for one in close), *((one, wide) for one in _choices(plan, role, used))]
    # A photo has one detail that is sure to be worth a lens.
    return [one for one in tries if scene.cutout or one[0] is not lens or lens not in used]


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
    scene: Scene, tries: Sequence[tuple[SceneLayout, Scene]], seen: Sequence[Layout]
) -> tuple[SceneLayout, Scene, Layout]:
    """Return the first layout that passes the gate and repeats no picture `seen`, or else the nearest to that."""

    def fails(layout: Layout) -> bool:
        return bool(faults(layout, scene.canvas.safe) or unread(layout, scene.seconds))

    made: list[tuple[int, SceneLayout, Scene, Layout]] = []
    for choice, view in (*tries, (_plain, replace(scene, detail=None))):
        if layout := choice(view):
            # The later a picture was seen, the more it is noticed again.
            repeats = sum(n for n, one in enumerate(seen, 1) if _shows_the_same(layout, one))
            if not repeats and not fails(layout):
                return choice, view, layout
            made.append((repeats, choice, view, layout))
    if made:
        # If none passes, the gate reports the first.
        passing = (one for one in sorted(made, key=lambda one: one[0]) if not fails(one[3]))
        return next(passing, made[0])[1:]
    # The words have no letter that the fonts can draw.
    bare = scene.show(lambda _, region: [Element("decor", (), replace(region, bottom=region.top + 1))])
    assert bare is not None
    return _plain, scene, replace(bare, elements=[element for element in bare.elements if element.parts])


def _shows_the_same(one: Layout, other: Layout) -> bool:
    """Return whether two layouts show one picture in much the same way: as large, and in the same place."""
    first, second = (
        [each.parts[-1] for each in layout.elements if each.kind == "product"] for layout in (one, other)
    )
    return len(first) == len(second) and all(
        isinstance(a, Bitmap)
        and isinstance(b, Bitmap)
        and a.picture is b.picture
        and not a.picture.filmed
        and a.product.intersection(b.product).area > 0.6 * max(a.product.area, b.product.area)
        for a, b in zip(first, second, strict=True)
    )


def _plain(scene: Scene) -> Layout | None:
    return scene.show(scene.words("ribbon"))


def _moving(layout: Layout, before: Sequence[Element] | None, length: float) -> Iterator[Element]:
    """Give each element its motion. The first frame is the cover, so nothing enters; nor does what is there already."""
    staying, marks = {(one.label, one.box) for one in before or () if one.is_mark}, 0
    titles = [one for one in layout.elements if one.kind in ("title", "caption")]
    key = max(reversed(titles), key=lambda one: one.box.area, default=None)
    waits = _waits(layout, length) if before is not None else {}
    for element in layout.elements:
        moves = element.motion or _usual_motion(element, 0.08 * marks, length, enters=before is not None)
        marks += element.is_mark
        is_there = before is None or (element.label, element.box) in staying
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
