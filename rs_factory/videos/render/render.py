"""Renders a product's voice and footage into one checked file for each shape."""

from __future__ import annotations

import itertools
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from rs_factory.engine.takes import Takes
from rs_factory.errors import RowError, Text
from rs_factory.settings import Settings
from rs_factory.values import Check, MediaFile, Shape, Value
from rs_factory.videos.render import quality
from rs_factory.videos.render.ffmpeg import Ffmpeg
from rs_factory.videos.render.loop.timeline import loop_timeline
from rs_factory.videos.render.sources import ClipSound, MediaSource, sources_of
from rs_factory.videos.values import Cue, Cut, Footage, Logo, Music, VideoProduct, Voiceover

if TYPE_CHECKING:
    from PIL.Image import Image

MAX_SECONDS = 5 * 60


class SilentVideo(Value):
    """A video without its sound, kept so that other music needs no new encode."""

    file: MediaFile


class Rendered(Value):
    cuts: tuple[Cut, ...]
    notes: tuple[Text, ...]
    # The theme's name, or the style's if it has no themes.
    theme: str
    format: str


class VideoEdit(Protocol):
    """An edit of the silent video in one style and one shape."""

    @property
    def expected(self) -> quality.Expected: ...

    def inputs(self) -> dict[str, object]:
        """Return everything that decides the picture, and nothing else, for its take key."""

    def checks(self) -> tuple[Check, ...]:
        """Run the checks that need no encoded file."""

    def notes(self) -> tuple[Text, ...]: ...

    def encode(self, runner: Ffmpeg) -> Path: ...

    def cover(self, video: Path) -> Image: ...


@dataclass(frozen=True)
class _Edition:
    """What the edits of all shapes share, and the way to make each."""

    seconds: float
    edit_for: Callable[[Shape, Path | None], VideoEdit]
    theme: str
    format: str = ""
    notes: tuple[Text, ...] = ()
    sounds: Sequence[ClipSound] = ()


def render(
    product: VideoProduct,
    cues: Sequence[Cue],
    voiceover: Voiceover,
    footage: Footage,
    music: Music,
    logo: Logo,
    *,
    settings: Settings,
    takes: Takes,
    scratch: Path,
) -> Rendered:
    """Render the video in each shape into `scratch`. A failed check is reported in its Cut, not raised."""
    # This brings in numpy, which the other steps should not wait for.
    from rs_factory.videos.render.audio import make_sound

    if voiceover.seconds > MAX_SECONDS:
        raise RowError.to_mend(
            f"The video would be longer than {MAX_SECONDS // 60} minutes. "
            "Shorten the script or the recording",
            f"วิดีโอจะยาวเกิน {MAX_SECONDS // 60} นาที กรุณาตัดบทพูดหรือไฟล์เสียงให้สั้นลง",
        )
    scratch.mkdir(parents=True, exist_ok=True)
    runner = Ffmpeg(settings, Path(tempfile.mkdtemp(prefix="render-", dir=scratch)))
    sources, video = sources_of(footage), settings.video
    if video.style == "loop":
        edition = _loop(product, voiceover, sources, takes.number, settings)
    else:
        edition = _in_format(product, cues, voiceover, sources, music, takes.number, settings, runner)
    seconds, cuts = edition.seconds, []
    with runner.in_background(1) as pool:
        # First, since laying out the picture keeps only one core busy.
        sound = pool.submit(
            make_sound,
            voiceover.audio,
            music,
            seconds,
            runner,
            duck=video.style != "loop",
            clips=edition.sounds,
        )
        edits = {
            shape: edition.edit_for(shape, _logo_for(shape, product, logo, settings))
            for shape in product.shapes
        }
        for shape, edit in edits.items():
            file, checks = _checked(edit, f"{shape}.mp4", sound.result, runner, takes, settings)
            edit.cover(file).save(file.with_suffix(".jpg"), quality=90)
            cuts.append(
                Cut(
                    shape=shape,
                    platforms=tuple(platform for platform in product.platforms if platform.shape is shape),
                    file=file,
                    cover=file.with_suffix(".jpg"),
                    seconds=seconds,
                    checks=(*checks, *edit.checks()),
                )
            )
    notes = dict.fromkeys(note for edit in edits.values() for note in edit.notes())
    return Rendered(
        cuts=tuple(cuts), notes=(*edition.notes, *notes), theme=edition.theme, format=edition.format
    )


def _loop(
    product: VideoProduct, voiceover: Voiceover, sources: Sequence[MediaSource], take: int, settings: Settings
) -> _Edition:
    from rs_factory.videos.render.loop.edit import LoopEdit

    timeline, video = loop_timeline(sources, voiceover, take), settings.video
    return _Edition(
        timeline.seconds,
        lambda shape, logo: LoopEdit(timeline, product, voiceover, shape, logo, video),
        "loop",
        sounds=timeline.clip_sounds,
    )


def _in_format(
    product: VideoProduct,
    cues: Sequence[Cue],
    voiceover: Voiceover,
    sources: Sequence[MediaSource],
    music: Music,
    take: int,
    settings: Settings,
    runner: Ffmpeg,
) -> _Edition:
    from rs_factory.design.theme import choose_theme
    from rs_factory.videos.render.scenes.edit import FormatEdit
    from rs_factory.videos.render.scenes.plan import plan_video

    brand_folder = settings.home / "brands" / product.brand.key
    theme, notes = choose_theme(brand_folder, product.theme, on_offer=product.price.on_sale())
    plan = plan_video(product, cues, voiceover, sources, music.beat, take, runner)
    return _Edition(
        plan.seconds,
        lambda shape, logo: FormatEdit(plan, theme, shape, logo, settings.video),
        theme.name,
        plan.name,
        notes,
        plan.clip_sounds,
    )


def _logo_for(shape: Shape, product: VideoProduct, logo: Logo, settings: Settings) -> Path | None:
    """Return the logo for a shape's file, or None if any platform that shares the file forbids a logo."""
    forbidden = any(p.shape is shape and p in settings.video.no_logo_on for p in product.platforms)
    return None if forbidden else logo.file


def _checked(
    edit: VideoEdit, name: str, sound: Callable[[], Path], runner: Ffmpeg, takes: Takes, settings: Settings
) -> tuple[Path, tuple[Check, ...]]:
    """Mux and check one cut. If a stored silent video fails, try the next stored one, and last encode anew."""
    from rs_factory.videos.render.encode import mux

    made = []

    def make() -> SilentVideo:
        made.append(SilentVideo(file=edit.encode(runner)))
        return made[0]

    for rejected in itertools.count():
        picture = takes.reuse_or_make(edit.inputs() | {"rejected": rejected}, SilentVideo, make)
        mixed = sound()
        try:
            file = mux(runner, picture.file, mixed, name)
        except RowError:
            if made:
                raise
            continue
        checks = quality.inspect(file, edit.expected, settings)
        if made or all(check.passed or check.name in quality.SOUND_CHECKS for check in checks):
            break
    return file, checks
