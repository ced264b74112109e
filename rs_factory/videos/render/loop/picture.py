"""Encodes the silent picture scene by scene, so that memory does not grow with the material."""

import os
from collections.abc import Iterator
from concurrent.futures import as_completed
from dataclasses import asdict, dataclass
from pathlib import Path

import ffmpeg
from PIL import Image

from rs_factory.design.colours import from_hex
from rs_factory.design.geometry import SHORT_SIDE, Box
from rs_factory.errors import Text
from rs_factory.media.images import open_upright
from rs_factory.values import Brand, Shape
from rs_factory.videos.render import clips, encode
from rs_factory.videos.render.ffmpeg import Ffmpeg, Stream
from rs_factory.videos.render.logo import open_logo, with_halo
from rs_factory.videos.render.loop import framing, graphs
from rs_factory.videos.render.loop.captions import Captions
from rs_factory.videos.render.loop.framing import Subject
from rs_factory.videos.render.loop.stills import draw_view, on_backdrop
from rs_factory.videos.render.loop.timeline import Scene, Timeline
from rs_factory.videos.render.sources import MediaSource

# Raise this when a change to the code should make stored pictures out of date.
LOOK_VERSION = 1

# These two keep a render under 1 GB.
_PROCESSES = 2
_ENCODERS_IN_A_PROCESS = 2

# A scene, and the frame of the video at which it starts.
_Placed = tuple[Scene, int]


@dataclass(frozen=True)
class Design:
    timeline: Timeline
    size: tuple[int, int]
    shape: Shape
    brand: Brand
    captions: Captions | None
    logo: Path | None
    logo_box: Box
    quality: str

    def inputs(self) -> dict[str, object]:
        """Return what the stored picture's take key is made from. Renaming an entry changes every key."""
        colours = {"background": self.brand.background_colour, "accent": self.brand.accent_colour}
        return {
            "look": LOOK_VERSION,
            "timeline": asdict(self.timeline),
            "size": self.size,
            "shape": self.shape,
            "palette": {name: from_hex(colour) for name, colour in colours.items()},
            "lettering": asdict(self.captions) if self.captions else "",
            "logo": self.logo,
            "logo_room": asdict(self.logo_box),
            "quality": self.quality,
        }


def encode_picture(design: Design, runner: Ffmpeg) -> Path:
    return _Encoding(design, runner).run()


@dataclass
class _Encoding:
    design: Design
    runner: Ffmpeg

    def __post_init__(self) -> None:
        design, timeline = self.design, self.design.timeline
        self.fps, self.size = timeline.fps, design.size
        # Without text on it, a scene that comes again is the same frames, and is encoded only once.
        starts = zip(timeline.scenes, timeline.starts, strict=False)
        self.order = [(scene, start if design.captions else 0) for scene, start in starts]
        self.names = {placed: self._name(n) for n, placed in enumerate(dict.fromkeys(self.order))}
        self.threads = max(min(os.cpu_count() or 1, 6) // min(len(self.names), _PROCESSES), 1)
        self.scale, folder = min(self.size) / SHORT_SIDE, self.runner.folder
        self.captions = design.captions.write(folder, self.scale, self.fps) if design.captions else None
        if design.logo:
            box = design.logo_box.scaled(self.scale)
            with_halo(open_logo(design.logo), box.width, box.height).save(folder / "logo.png")

    def run(self) -> Path:
        with self.runner.in_background(_PROCESSES) as pool:
            jobs = [
                pool.submit(self.runner.run_first_that_works, ways, label) for ways, label in self._graphs()
            ]
            for job in as_completed(jobs):
                job.result()
        parts = [(f"{self.names[placed]}.mp4", placed[0].frames / self.fps) for placed in self.order]
        return encode.join(self.runner, parts, f"{self._name('picture')}.mp4")

    def _graphs(self) -> Iterator[tuple[list[Stream], Text]]:
        """Yield the graphs to try for each encode, and the source's label. Only one source is in memory at a time."""
        for source in dict.fromkeys(scene.source for scene, _ in self.order):
            picture = self._picture_of(source)
            subject = Subject.of(picture)
            own = [placed for placed in self.names if placed[0].source == source]
            if source.frames(self.fps):
                for group in self._sharing_a_decode(own):
                    # Some healthy clips decode cleanly only from their start, so seeking is just tried.
                    seeks = (True, False) if group[0][0].offset > group[0][0].dissolve else (False,)
                    yield [self._clip_graph(group, subject, seek=seek) for seek in seeks], source.label
            else:
                for placed in own:
                    yield [self._still_graph(placed, picture, subject)], source.label

    def _picture_of(self, source: MediaSource) -> Image.Image:
        longest = max(round(2.1 * max(self.size)), 640)
        if source.clip:
            return clips.poster(source, longest / 3, self.runner)
        picture = open_upright(source.file, longest_side=longest)
        shade = from_hex(self.design.brand.background_colour)
        return on_backdrop(picture, shade) if picture.mode == "RGBA" else picture

    def _sharing_a_decode(self, own: list[_Placed]) -> list[list[_Placed]]:
        """Group the scenes that repeat a stretch of a clip, as far as memory allows, to decode it once a group."""
        clip = own[0][0].source.clip
        light = clip and max(clip.width * clip.height, self.size[0] * self.size[1]) <= 1920 * 1088
        most = _ENCODERS_IN_A_PROCESS if light and self.design.quality == "fast" else 1
        most = min(most, -(-len(own) // _PROCESSES))
        groups: list[list[_Placed]] = []
        for placed in sorted(own, key=lambda placed: placed[0].offset):
            last = groups[-1] if groups else []
            if 0 < len(last) < most and any(placed[0].offset <= s.offset + s.frames for s, _ in last):
                last.append(placed)
            else:
                groups.append([placed])
        return groups

    def _clip_graph(self, group: list[_Placed], subject: Subject, *, seek: bool) -> Stream:
        scenes = [scene for scene, _ in group]
        streams = graphs.decoded(scenes, self.fps, threads=self.threads, seek=seek)
        for index, scene in enumerate(scenes):
            shares = framing.frame(subject, self.size, scene.view, moving=True).in_shares(*subject.size)
            streams[index] = graphs.framed_clip(streams[index], scene, shares, self.size, self.fps)
        streams = self._with_logo(streams)
        outputs = [self._output(stream, placed) for stream, placed in zip(streams, group, strict=True)]
        # Otherwise ffmpeg smears over a damaged stretch and reports success.
        return ffmpeg.merge_outputs(*outputs).global_args("-xerror", *self._filter_threads())

    def _still_graph(self, placed: _Placed, picture: Image.Image, subject: Subject) -> Stream:
        scene, name = placed[0], self.names[placed]
        zoom = graphs.zoom_of(scene, self.fps)
        view = framing.frame(subject, self.size, scene.view, moving=False, zoom=zoom)
        still = draw_view(picture, subject, view, graphs.stretched_size(self.size, self.fps))
        still.save(self.runner.folder / f"{name}.ppm")
        (stream,) = self._with_logo([graphs.zoomed_still(f"{name}.ppm", scene, self.size, self.fps)])
        return self._output(stream, placed).global_args(*self._filter_threads())

    def _with_logo(self, streams: list[Stream]) -> list[Stream]:
        box = self.design.logo_box
        left, top = (-int(-edge * self.scale // 2) * 2 for edge in (box.left, box.top))
        return graphs.with_logo(streams, "logo.png", left, top) if self.design.logo else streams

    def _output(self, stream: Stream, placed: _Placed) -> Stream:
        (scene, start), name = placed, self.names[placed]
        stream = stream.filter("settb", f"1/{self.fps}").filter("setpts", "N")
        if track := self.captions:
            (self.runner.folder / f"{name}.txt").write_text(track.playlist(start, scene.frames), "utf-8")
            stream = graphs.with_captions(stream, f"{name}.txt", track.left, track.top, self.fps)
        encoder = encode.LOOP_ENCODERS[self.design.quality, self.design.timeline.mostly]
        return encode.encoded(stream, f"{name}.mp4", encoder, fps=self.fps, threads=self.threads)

    def _filter_threads(self) -> tuple[str, str]:
        return "-filter_complex_threads", str(self.threads)

    def _name(self, part: object) -> str:
        return f"{self.design.shape}-{part}"
