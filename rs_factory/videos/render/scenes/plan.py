"""Plans a video in its format, with all that is the same in every shape. Nothing is laid out or drawn here."""

import functools
import re
import zlib
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

from rs_factory.design.photos import Picture
from rs_factory.text.names import short_name
from rs_factory.videos.on_screen import name_under, says_more
from rs_factory.videos.render import clips
from rs_factory.videos.render.ffmpeg import Ffmpeg
from rs_factory.videos.render.formats import format_for, format_for_material, format_named
from rs_factory.videos.render.scenes.casting import Casting, cast
from rs_factory.videos.render.scenes.cuts import LONGEST_SECONDS, paced
from rs_factory.videos.render.scenes.scene import Format
from rs_factory.videos.render.scenes.timing import (
    TimedScene,
    scenes_for,
    text_of,
    with_the_call_on_the_ticket,
    without_the_call,
)
from rs_factory.videos.render.sources import ClipSound, MediaSource, frame_rate, rotated
from rs_factory.videos.values import Cue, VideoProduct, Voiceover

# What a product is good for is true of any part of it.
_OF_A_USE = re.compile(
    r"(?i)^(?:(?:perfect|great|ideal|good|lovely|just right|made) (?:for|as)|order|pre-?order)\b"
    r"|\bgifts?\b(?! box| set)|\bto order\b"
    r"|^(?:เหมาะ|สั่ง|พรีออเดอร์|ส่ง)|ของขวัญ|ของฝาก|ตามออร์?เดอร์|ตามสั่ง"
)


@dataclass(frozen=True)
class Plan:
    product: VideoProduct
    name: str
    # The row's format, and then the one that suits its material, for the scenes that the first leaves.
    formats: tuple[Format, Format]
    fps: int
    sources: Sequence[MediaSource]
    scenes: Sequence[TimedScene]
    castings: Sequence[Casting]
    take: int
    runner: Ffmpeg

    @property
    def seconds(self) -> float:
        return self.scenes[-1].end / self.fps

    @property
    def clip_sounds(self) -> list[ClipSound]:
        """The sound of each scene that plays one of the shop's own clips."""
        pairs = zip(self.scenes, self.castings, strict=True)
        sounds = (one.source.sound(one.offset, scene.start, scene.end, self.fps) for scene, one in pairs)
        return list(filter(None, sounds))

    def start_of(self, choice: str) -> int:
        """Return where the turns of some choice start: the same for one row, unrelated between rows and choices."""
        return zlib.crc32(f"{choice} {self.product.id}".encode()) // 7 + self.take - 1

    @functools.cached_property
    def pictures(self) -> dict[MediaSource, Picture]:
        """Each source's picture, which for a clip is its first frame."""
        with ThreadPoolExecutor(2) as pool:
            return dict(zip(self.sources, pool.map(self._picture_of, self.sources), strict=True))

    def _picture_of(self, source: MediaSource) -> Picture:
        if source.clip is None:
            return Picture.open(source.file, source.subject, source.cutout)
        poster = clips.poster(source, 1280, self.runner)
        return Picture(lambda: poster, source.subject, clip_size=(source.clip.width, source.clip.height))


def _with_a_named_cover(
    product: VideoProduct, cues: Sequence[Cue], voiceover: Voiceover, fps: int
) -> list[TimedScene]:
    """Time the scenes. A cover with a brief hook has the name too, unless a voice names it in a scene of its own."""
    hook, second = ([word for word in voiceover.words if word.line == line] for line in (0, 1))
    if not (name := name_under(text_of(hook), product)):
        return scenes_for(cues, voiceover, fps)
    if second and cues[1].role == "feature" and not says_more(text_of(second), [name]):
        if voiceover.audio and second[-1].end > LONGEST_SECONDS + 0.4:
            return scenes_for(cues, voiceover, fps)
        voiceover = voiceover.replace(words=tuple(word for word in voiceover.words if word.line != 1))
    cover, *rest = scenes_for(cues, voiceover, fps)
    return [replace(cover, name=name) if cover.role == "hook" and len(cover.lines) == 1 else cover, *rest]


def _with_its_topic(scene: TimedScene, product: VideoProduct) -> TimedScene:
    is_the_name = short_name(product.name) in scene.text
    is_general = bool(_OF_A_USE.search(scene.text)) or product.is_the_brands(scene.text)
    return replace(scene, is_the_name=is_the_name, is_general=is_general and not is_the_name)


def plan_video(
    product: VideoProduct,
    cues: Sequence[Cue],
    voiceover: Voiceover,
    sources: Sequence[MediaSource],
    beat: float | None,
    take: int,
    runner: Ffmpeg,
) -> Plan:
    name, fps = format_for(product, sources), frame_rate(sources)
    own = format_named(name)
    base = own if name in ("reel", "showcase") else format_named(format_for_material(sources))
    timed, voiced = _with_a_named_cover(product, cues, voiceover, fps), voiceover.audio is not None
    # Words that a person typed are all shown.
    contacts = " ".join(dict(product.brand.contacts).values())
    if not product.script:
        timed = with_the_call_on_the_ticket(timed, contacts) if voiced else without_the_call(timed, contacts)
    scenes = paced(own.timing(timed, product, fps), fps, beat, voiced=voiced)
    scenes = [_with_its_topic(scene, product) for scene in scenes]
    # A variant opens on another picture than its source does.
    order = rotated(sources, take + product.variant)
    castings = cast(scenes, order, fps, staged=own.is_staged or base.is_staged, main=sources[0])
    return Plan(product, name, (own, base), fps, sources, scenes, castings, take, runner)
