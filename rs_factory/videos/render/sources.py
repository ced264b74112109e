"""Turns footage into the probed photos and clips that a video is cut from."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from rs_factory.design.subject import Subject
from rs_factory.errors import RowError, Text
from rs_factory.media.probe import MediaInfo, probe
from rs_factory.videos.values import Footage

# How long the picture goes on after the last word.
BREATH_SECONDS = 0.4


@dataclass(frozen=True)
class ClipSound:
    """A shot of one of the shop's clips: from `start` in the clip, and from `at` in the video."""

    file: Path
    start: float
    at: float
    seconds: float


@dataclass(frozen=True)
class MediaSource:
    """A photo or a clip to cut from, with its cut-out and the index of its item, if it has them."""

    file: Path
    label: Text
    clip: MediaInfo | None = None
    cutout: Path | None = None
    item: int | None = None
    subject: Subject = field(default_factory=Subject)
    generated: bool = False

    @property
    def shows_all(self) -> bool:
        return bool(self.clip or self.cutout) or self.subject.shows_all

    def frames(self, fps: int) -> int:
        """Count the clip's usable frames. A photo has none, nor has a clip too brief to loop."""
        seconds = self.clip.seconds - self.clip.dark_seconds if self.clip else 0
        return int(seconds * fps + 0.01) if seconds >= 0.9 else 0

    def sound(self, offset: int, start: int, end: int, fps: int) -> ClipSound | None:
        """Return what is heard of the shop's own clip, as it plays from its frame `offset` through a scene."""
        if not self.clip or not self.frames(fps) or self.generated:
            return None
        frames = min(end - start, self.frames(fps) - offset)
        return ClipSound(self.file, self.clip.dark_seconds + offset / fps, start / fps, frames / fps)


def sources_of(footage: Footage) -> list[MediaSource]:
    if not footage.shots:
        raise RowError.to_mend("There is nothing to show. Add a photo or a clip", "ไม่มีภาพให้ใช้ กรุณาใส่รูปหรือคลิป")
    sources = []
    for index, shot in enumerate(footage.shots):
        number = sum((s.kind, s.generated) == (shot.kind, shot.generated) for s in footage.shots[: index + 1])
        if shot.kind == "still":
            label = Text(f"Photo {number}", f"รูปที่ {number}")
            sources.append(MediaSource(shot.file, label, None, shot.cutout, shot.item, shot.subject))
        else:
            en, th = ("AI shot", "ช็อต AI ") if shot.generated else ("Clip", "คลิป")
            label = Text(f"{en} {number}", f"{th}ที่ {number}")
            clip = probe(shot.file, label, want="clip")
            sources.append(MediaSource(shot.file, label, clip, None, shot.item, shot.subject, shot.generated))
    return sources


def rotated(sources: Sequence[MediaSource], take: int) -> list[MediaSource]:
    """Rotate the sources, so that each take opens on the next one."""
    first = (take - 1) % len(sources)
    return [*sources[first:], *sources[:first]]


def frame_rate(sources: Sequence[MediaSource]) -> int:
    """Choose the frame rate nearest to the first clip's, or to half of it, since any other makes motion judder."""
    rate = next((source.clip.fps for source in sources if source.clip), 24)
    rate /= max(round(rate / 27), 1)
    return min((24, 25, 30), key=lambda fps: abs(fps - rate))
