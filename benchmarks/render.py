"""Measures the render beside the plain recipe: python -m benchmarks.render [--clip FOOTAGE]"""

import argparse
import itertools
import multiprocessing
import os
import re
import statistics
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from unittest import mock

import imageio_ffmpeg
import psutil

from benchmarks import render_inputs as inputs
from benchmarks.render_inputs import ffmpeg
from rs_factory.engine.takes import fingerprint
from rs_factory.media.cutouts import LONGEST_SIDE, cut_out
from rs_factory.media.cutouts.model import Model
from rs_factory.media.images import open_upright
from rs_factory.settings import Settings
from rs_factory.videos.render import encode, quality
from rs_factory.videos.render.ffmpeg import check, find_binary
from rs_factory.videos.render.render import render
from rs_factory.videos.values import Footage, Logo, Music, Shot, Voiceover

PARTS = ("speed", "cutouts", "quality", "memory")
THEMES = ("stage", "studio", "sale")
# What a simple workflow runs: loop the clip, overlay the logo, mix, and encode with x264's defaults.
PLAIN_RECIPE = (
    "[0:v]scale=1080:1920:force_original_aspect_ratio=increase,crop=1080:1920[clip];[3:v]scale=180:-1[mark];"
    "[clip][mark]overlay=W-w-60:200[v];[2:a]volume=0.12[bed];[1:a][bed]amix=inputs=2:duration=first[a]"
)


@dataclass
class KeptPictures:
    """As much of the Takes protocol as a render uses."""

    number: int = 1
    kept: dict = field(default_factory=dict)

    def reuse_or_make(self, inputs, kind, make):
        key = fingerprint(inputs)
        self.kept[key] = self.kept.get(key) or make()
        return self.kept[key]


@dataclass
class Bench:
    folder: Path
    binary: str
    voiceover: Voiceover

    def render(
        self, files: list[Path], name="", theme="stage", cutouts=(), takes=None, music=inputs.MUSIC, **video
    ) -> Path:
        product, cues = inputs.row_for(name, theme)
        shots = [
            Shot(
                file=file,
                kind="clip" if file.suffix == ".mp4" else "still",
                cutout=cutout,
                subject=inputs.subject_of(file),
                item=number if product.items else None,
            )
            for number, (file, cutout) in enumerate(itertools.zip_longest(files, cutouts))
        ]
        (cut,) = render(
            product,
            cues,
            self.voiceover,
            Footage(shots=shots),
            Music(file=music, beat=0.5),
            Logo(file=inputs.LOGO),
            settings=Settings(home=self.folder, video={"ffmpeg": self.binary} | video),
            takes=takes or KeptPictures(),
            scratch=self.folder,
        ).cuts
        if failed := [check for check in cut.checks if not check.passed]:
            raise SystemExit(f"The render failed its gate: {failed}")
        return cut.file

    def cut_out(self, photo: Path) -> Path | None:
        return cut_out(photo, photo.with_suffix(".png"))

    @property
    def model(self) -> Model:
        return Model(Settings(home=self.folder).cutouts.model, self.folder, self.folder / "model.lock")

    def segment(self, photo: Path) -> None:
        self.model.segment(open_upright(photo, longest_side=LONGEST_SIDE))

    def cut_out_and_render(self, photos: list[Path]) -> None:
        self.segment(photos[0])
        self.render(photos, theme="stage", cutouts=[self.cut_out(photo) for photo in photos[:3]])

    def plain(self, clip: Path) -> None:
        again = "-stream_loop", -1, "-i"
        files = *again, clip, "-i", self.voiceover.audio, *again, inputs.MUSIC, "-i", inputs.LOGO
        graph = "-filter_complex", PLAIN_RECIPE, "-map", "[v]", "-map", "[a]", "-t", inputs.VOICE_SECONDS
        ffmpeg(self.binary, *files, *graph, "-c:v", "libx264", "-c:a", "aac", self.folder / "plain.mp4")


def timed(work: Callable[[], object]) -> tuple[float, float, float, float]:
    """Wall and CPU seconds in all, and the same for the gate alone."""
    gate, inspect = [0.0, 0.0], quality.inspect

    def clocks() -> tuple[float, float]:
        return time.perf_counter(), sum(os.times()[:4])

    def timed_gate(*arguments):
        before, checks = clocks(), inspect(*arguments)
        gate[:] = (end - start for start, end in zip(before, clocks(), strict=True))
        return checks

    with mock.patch.object(quality, "inspect", timed_gate):
        before, _ = clocks(), work()
    return (*(end - start for start, end in zip(before, clocks(), strict=True)), *gate)


def videos(bench: Bench, clip: Path, photos: list[Path], wanted: str) -> dict[str, Callable[..., Path]]:
    """The renders whose names match `wanted`. Each picture's subject and cut-out are found beforehand."""
    cutouts = [bench.cut_out(photo) for photo in photos]
    busy = [inputs.make_busy_photo(photo, bench.folder) for photo in photos]
    for file in (clip, *photos, *busy):
        inputs.subject_of(file)
    cases = {
        "reel, clip": partial(bench.render, [clip], "reel"),
        "reel, photos": partial(bench.render, busy, "reel"),
        **{
            f"showcase, {theme}": partial(bench.render, photos, "showcase", theme, cutouts)
            for theme in THEMES
        },
        **{name: partial(bench.render, busy, name) for name in inputs.ROWS},
    }
    return {name: case for name, case in cases.items() if re.search(wanted, name)}


def measure_speed(bench: Bench, clip: Path, renders: dict[str, Callable[..., Path]], runs: int) -> None:
    kept = KeptPictures()
    bench.render([clip], takes=kept)
    cases = {
        "plain recipe": lambda: bench.plain(clip),
        **renders,
        "reel, clip, same beat": lambda: bench.render([clip], takes=kept, music=inputs.OTHER_MUSIC),
        "loop, clip": lambda: bench.render([clip], style="loop"),
    }
    # The cases take turns, so that a busy minute slows them all alike.
    rounds = [{name: timed(work) for name, work in cases.items()} for _ in range(runs)]
    medians = {
        name: [*map(statistics.median, zip(*(r[name] for r in rounds), strict=True))] for name in cases
    }
    wall, cpu, gate_wall, gate_cpu = medians["loop, clip"]
    medians["loop, clip, less the gate"] = [wall - gate_wall, cpu - gate_cpu, 0, 0]
    plain_wall, plain_cpu, *_ = medians["plain recipe"]
    print(f"\n{f'Speed, median of {runs}':32}  wall s   CPU s  gate s  x wall   x CPU")
    for name, (wall, cpu, gate, _) in medians.items():
        print(
            f"{name:32}{wall:8.1f}{cpu:8.1f}{gate:8.1f}{plain_wall / wall:8.1f}{plain_cpu / cpu:8.1f}",
            flush=True,
        )
    print(f"Pictures encoded for two pieces of music: {len(kept.kept)}")


def measure_cutouts(bench: Bench, photo: Path) -> None:
    """Each photo pays this once, whatever is rendered from it."""
    bench.model.files()
    print(f"\n{'Cutting out a 12 MP photo':32}  wall s   CPU s")
    for name, work in (("keyed", bench.cut_out), ("a pass of the model", bench.segment)):
        wall, cpu, *_ = timed(partial(work, photo))
        print(f"{name:32}{wall:8.1f}{cpu:8.1f}", flush=True)


def first_lines(bench: Bench) -> Bench:
    """The bench with only two lines of the script, since slow encodes and VMAF take minutes."""
    words = [word for word in bench.voiceover.words if word.line < 2]
    return replace(
        bench, voiceover=bench.voiceover.model_copy(update={"words": words, "seconds": words[-1].end})
    )


def measure_quality(bench: Bench, renders: dict[str, Callable[..., Path]]) -> None:
    print(f"\n{'Against a lossless render':36}    VMAF      MB  x size")
    lossless = dict.fromkeys(encode.FORMAT_ENCODERS, ("ultrafast", "qp=0"))
    for name, video in renders.items():
        with mock.patch.dict(encode.FORMAT_ENCODERS, lossless):
            reference = video()
        defaults = bench.folder / "defaults.mp4"
        ffmpeg(bench.binary, "-i", reference, "-c:v", "libx264", "-c:a", "copy", defaults)
        encodes = {"x264 defaults": defaults} | {q: video(quality=q) for q in ("fast", "small")}
        for encoder, file in encodes.items():
            # Sound is left out of the sizes, since it is the same in all and would flatter the ratio.
            size, usual = (picture_bytes(one) for one in (file, defaults))
            row = f"{name}, {encoder}"
            print(f"{row:36}{vmaf(file, reference):8.2f}{size / 1e6:8.1f}{size / usual:8.2f}", flush=True)


def picture_bytes(file: Path) -> int:
    import av

    with av.open(str(file)) as container:
        return sum(packet.size for packet in container.demux(video=0))


def vmaf(file: Path, reference: Path) -> float:
    """Of every fifth frame, a step that falls on each of x264's frame types in turn."""
    graph = "[0:v]settb=1/24,setpts=N[a];[1:v]settb=1/24,setpts=N[b];[a][b]libvmaf=n_subsample=5:n_threads=2"
    log = ffmpeg(
        imageio_ffmpeg.get_ffmpeg_exe(),
        "-i",
        file,
        "-i",
        reference,
        "-lavfi",
        graph,
        "-an",
        "-f",
        "null",
        "-",
    )
    return float(re.findall(r"VMAF score: (\S+)", log)[-1])


def measure_memory(cases: dict[str, Callable[[], object]]) -> None:
    print(f"\n{'Peak memory, with every ffmpeg':32}      MB")
    for name, work in cases.items():
        worker = multiprocessing.get_context("spawn").Process(target=work)
        worker.start()
        root, peak = psutil.Process(worker.pid), 0
        while worker.is_alive():
            with suppress(psutil.Error):
                peak = max(peak, sum(one.memory_info().rss for one in (root, *root.children(recursive=True))))
            time.sleep(0.02)
        print(f"{name:32}{peak / 1e6:8.0f}" + (" (the render failed)" if worker.exitcode else ""), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clip", type=Path, help="real footage, at least 5 s long")
    parser.add_argument("--ffmpeg", default="", help="the program to measure with")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--only", choices=PARTS, nargs="+", default=PARTS)
    parser.add_argument("--cases", default="", help="a pattern for the names of the formats to measure")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder, settings = Path(name), Settings(home=Path.cwd(), video={"ffmpeg": options.ffmpeg})
        print(f"{check(settings)}\n{os.cpu_count()} cores, load {psutil.getloadavg()[0]:.1f}")
        bench = Bench(folder, find_binary(settings), inputs.make_voiceover(folder))
        clip = inputs.make_clip(bench.binary, options.clip, folder)
        photos = inputs.make_photos(3, (3000, 4000), folder)
        if "speed" in options.only:
            measure_speed(bench, clip, videos(bench, clip, photos, options.cases), options.runs)
        if "cutouts" in options.only:
            measure_cutouts(bench, photos[0])
        if "quality" in options.only:
            brief = first_lines(bench)
            measure_quality(brief, videos(brief, clip, photos, options.cases))
        if "memory" in options.only:
            huge, long = (
                inputs.make_photos(10, (6000, 8000), folder),
                inputs.make_long_4k_clip(bench.binary, clip, folder),
            )
            cases = {
                "clip": partial(bench.render, [clip]),
                "ten 48 MP photos, cut-outs": partial(bench.cut_out_and_render, huge),
                "3-minute 4K clip": partial(bench.render, [long]),
            }
            measure_memory(cases)


if __name__ == "__main__":
    main()
