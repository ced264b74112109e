"""Gives the compositor the frames of clips, which ffmpeg decodes into a file just before they are shown."""

from collections.abc import Sequence
from dataclasses import dataclass

import ffmpeg
import numpy as np

from rs_factory.design.geometry import Box
from rs_factory.videos.render import clips
from rs_factory.videos.render.ffmpeg import Ffmpeg
from rs_factory.videos.render.frames.compositor import SceneView
from rs_factory.videos.render.frames.planes import Patch, split
from rs_factory.videos.render.sources import MediaSource

# A clip no longer than this is decoded once, whole, for all its scenes.
_SHORT_SECONDS = 10


@dataclass(frozen=True)
class _Excerpt:
    source: MediaSource
    first: int
    last: int
    # The part of the clip's picture that is kept, in its pixels, and the size that it is kept at.
    part: Box
    size: tuple[int, int]


class ClipPlayback:
    def __init__(self, views: Sequence[SceneView], scale: float, fps: int, runner: Ffmpeg) -> None:
        self._fps, self._runner = fps, runner
        playing = [view for view in views if view.clip_windows]
        self._excerpts = {view: _excerpt(view, playing, scale, fps) for view in playing}
        self._files: dict[_Excerpt, str] = {}
        self._made = 0

    def __call__(self, view: SceneView, frames_in: int) -> tuple[Patch, Box]:
        assert view.playing is not None
        excerpt = self._excerpts[view]
        if excerpt not in self._files:
            self._forget_all_but({own for other, own in self._excerpts.items() if other.end > view.start})
            self._decode(excerpt)
        # A clip that is shorter than its scene plays back and forth, so that it never jumps.
        turn = excerpt.last - excerpt.first - 1
        position = view.playing.offset - excerpt.first + frames_in
        index = turn - abs(position % (2 * turn) - turn) if turn else 0
        length = excerpt.size[0] * excerpt.size[1] * 3 // 2
        frame = np.fromfile(
            self._runner.folder / self._files[excerpt], np.uint8, length, offset=index * length
        )
        return Patch(split(frame, excerpt.size), 0, 0), excerpt.part

    def close(self) -> None:
        self._forget_all_but(set())

    def _decode(self, excerpt: _Excerpt) -> None:
        source, clip = excerpt.source, excerpt.source.clip
        assert clip is not None
        self._made += 1
        name, dark = f"clip-{self._made}.yuv", round(clip.dark_seconds * self._fps)
        first, last = dark + excerpt.first, dark + excerpt.last
        shares = excerpt.part.in_shares(clip.width, clip.height)

        def graph(start: int) -> object:
            frames = clips.trimmed(
                clips.decoded(source, start, last, self._fps, threads=2), first - start, last - start
            )
            sized = clips.in_bt709(clips.cropped(frames, shares), clip, excerpt.size)
            # Otherwise ffmpeg smears over a damaged stretch and reports success.
            return ffmpeg.output(sized, name, f="rawvideo", r=self._fps).global_args("-xerror")

        # Some healthy clips decode cleanly only from their start, so seeking is just tried.
        self._runner.run_first_that_works([graph(start) for start in dict.fromkeys((first, 0))], source.label)
        self._files[excerpt] = name

    def _forget_all_but(self, wanted: set[_Excerpt]) -> None:
        for excerpt in self._files.keys() - wanted:
            (self._runner.folder / self._files.pop(excerpt)).unlink()


def _excerpt(view: SceneView, playing: Sequence[SceneView], scale: float, fps: int) -> _Excerpt:
    assert view.playing is not None
    source, offset = view.playing.source, view.playing.offset
    first, last, sharing = offset, min(offset + view.end - view.start, source.frames(fps)), [view]
    if source.frames(fps) <= _SHORT_SECONDS * fps:
        first, last = 0, source.frames(fps)
        sharing = [other for other in playing if other.playing and other.playing.source == source]
    windows = [window for other in sharing for window in other.clip_windows]
    part = Box.around(window.view for window in windows).intersection(view.playing.picture.whole)
    # The compositor scales every frame anyway, and does it well from up to a third larger.
    zoom = max(window.box.width / window.view.width for window in windows) * scale
    zoom = 1 if zoom > 0.75 else zoom
    width, height = (max(int(side * zoom / 2) * 2, 2) for side in (part.width, part.height))
    if zoom == 1:
        part = Box(part.left, part.top, part.left + width, part.top + height)
    return _Excerpt(source, first, last, part, (width, height))
