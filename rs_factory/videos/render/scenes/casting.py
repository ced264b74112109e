"""Chooses the photo or clip of each scene, whether to show it close, and where in a clip to start."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from rs_factory.videos.render.scenes.timing import TimedScene
from rs_factory.videos.render.sources import MediaSource


@dataclass(frozen=True)
class Casting:
    source: MediaSource
    # For a close-up, how many the source has had before it. None shows the whole product.
    detail: int | None = None
    # The frame of a clip to start from.
    offset: int = 0


def cast(
    scenes: Sequence[TimedScene],
    sources: Sequence[MediaSource],
    fps: int,
    *,
    staged: bool,
    main: MediaSource | None = None,
) -> list[Casting]:
    """Show each source whole and then close, as far as there are scenes enough for every source to be seen.

    The shop's `main` photo is taken to show the whole product, even where that reaches its edges.
    """
    found: list[Casting] = []
    seen: Counter[MediaSource] = Counter()
    for index, scene in enumerate(scenes):
        own = [source for source in sources if source.item == scene.cue.item is not None] or list(sources)
        last, is_free = found[-1] if found else None, _is_free(scene)
        spare = sum(map(_is_free, scenes[index:])) - sum(not seen[source] for source in own)
        # Another photo is a surer change than a close-up, which could miss what the words point at.
        is_apt = len(own) == 1 or bool(last and last.source.clip) or scene.part > 0
        is_due = is_free and is_apt and spare > 0 and not (staged and any(one.cutout for one in own))
        if last and scene.part and scene.role in ("hook", "offer", "item", "ticket") and not last.source.clip:
            # Words that outlast their scene keep its picture, or they would seem to be said twice.
            source = last.source
            found.append(last)
        elif last and is_due and last.detail is None and last.source in own:
            source = last.source
            found.append(
                Casting(source, sum(one.detail is not None and one.source == source for one in found))
            )
        else:
            if not is_free or scene.is_the_name:
                own = [one for one in own if one.shows_all or one is main] or own
                # A photo taken from much further away than the others makes a weak opening or price.
                least = min(max(one.subject.box.area * (not one.clip) for one in own) * 0.4, 0.12)
                own = [one for one in own if one.clip or one.cutout or one.subject.box.area >= least]
            # The showpieces need a cut-out, so other photos get one scene in three.
            if staged and (not is_free or index < 2 or not all(one.source.cutout for one in found[-2:])):
                own = [one for one in own if one.cutout] or own
            source = min(own, key=lambda one: (bool(last and one == last.source), seen[one]))
            # Another photo may be of a part alone, so the price and the ticket have the opening's picture.
            is_last = scene.role == "ticket" or (scene.role == "offer" and not (source.clip or source.cutout))
            source = found[0].source if is_last and found else source
            found.append(Casting(source))
        seen[source] += 1
    return _with_offsets(found, scenes, fps)


def _is_free(scene: TimedScene) -> bool:
    """Return whether a scene may show a part of the product, and need not show it whole."""
    may_go_close = scene.role in ("feature", "quote") or (scene.role in ("hook", "call") and scene.part > 0)
    return may_go_close and not scene.is_about_all


def _with_offsets(castings: list[Casting], scenes: Sequence[TimedScene], fps: int) -> list[Casting]:
    """Give each scene its start in its clip. A long clip is sampled along its length, and a short one restarts."""
    offsets = [0] * len(castings)
    for source in {casting.source for casting in castings}:
        lengths = {
            n: scene.end - scene.start for n, scene in enumerate(scenes) if castings[n].source == source
        }
        stock, at = source.frames(fps), 0
        spare = max(stock - sum(lengths.values()), 0) // len(lengths)
        for index, length in lengths.items():
            offsets[index] = max(min(at, stock - length), 0) if at + length / 2 <= stock else 0
            at = offsets[index] + length + spare
    return [replace(casting, offset=offset) for casting, offset in zip(castings, offsets, strict=True)]
