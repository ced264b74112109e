"""Decides which photo or clip is on screen when. The same timeline serves every shape."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from rs_factory.videos.render.sources import BREATH_SECONDS, ClipSound, MediaSource, frame_rate, rotated
from rs_factory.videos.values import Voiceover

_VIEWS = 4
_SHORTEST_SECONDS = 3
_DISSOLVE_SECONDS = 0.5
_STILL_LOOP_SECONDS = 4


@dataclass(frozen=True)
class Scene:
    source: MediaSource
    frames: int
    # Which of the source's views; 0 shows the whole product.
    view: int = 0
    # A still zooms out, not in.
    outward: bool = False
    # The frame of a clip to start from.
    offset: int = 0
    # So many frames at the end dissolve into those before `offset`, so that the scene can follow itself.
    dissolve: int = 0


@dataclass(frozen=True)
class Timeline:
    fps: int
    scenes: tuple[Scene, ...]

    @property
    def starts(self) -> list[int]:
        """The first frame of each scene, and last the frame after the end."""
        return [0, *itertools.accumulate(scene.frames for scene in self.scenes)]

    @property
    def mostly(self) -> Literal["clip", "still"]:
        """Whether clips or stills fill most of the time, which decides the encoder's settings."""
        filmed = sum(scene.frames for scene in self.scenes if scene.source.frames(self.fps))
        return "clip" if 2 * filmed > self.starts[-1] else "still"

    @property
    def seconds(self) -> float:
        return self.starts[-1] / self.fps

    @property
    def clip_sounds(self) -> list[ClipSound]:
        pairs = zip(self.scenes, itertools.pairwise(self.starts), strict=True)
        return list(filter(None, (one.source.sound(one.offset, *span, self.fps) for one, span in pairs)))


def loop_timeline(sources: Sequence[MediaSource], voiceover: Voiceover, take: int) -> Timeline:
    """Fill the voice's length with identical cycles, so that one can be encoded and the rest copied."""
    fps = frame_rate(sources)
    total = math.ceil(max(voiceover.seconds + BREATH_SECONDS, _SHORTEST_SECONDS) * fps)
    moving = [source for source in sources if source.frames(fps)]
    chosen = rotated(moving or sources, take)[: max(total // (2 * fps), 1)]
    view, still_frames = (take - 1) % _VIEWS, _STILL_LOOP_SECONDS * fps
    cycle = [
        Scene(source, source.frames(fps) or still_frames, view, outward=not moving and (n + take) % 2 == 0)
        for n, source in enumerate(chosen)
    ]
    if len(cycle) == 1 and not moving:
        cycle.append(replace(cycle[0], outward=not cycle[0].outward))
    elif len(cycle) == 1 and cycle[0].frames < total:
        cycle = [_seamless(cycle[0], fps)]
    length = sum(scene.frames for scene in cycle)
    repeats = math.ceil(total / length)
    cycle = [replace(scene, frames=math.ceil(scene.frames * total / (repeats * length))) for scene in cycle]
    return Timeline(fps, tuple(cycle * repeats))


def _seamless(scene: Scene, fps: int) -> Scene:
    """Give a lone clip a dissolve from its end to its start."""
    available = scene.source.frames(fps)
    dissolve = min(round(_DISSOLVE_SECONDS * fps), available // 4)
    return replace(scene, frames=available - dissolve, offset=dissolve, dissolve=dissolve)
