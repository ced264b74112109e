"""Holds x264's settings, and joins encoded scenes and sound without a second encode."""

import struct
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Literal, get_args

import ffmpeg

from rs_factory.videos.render.ffmpeg import Ffmpeg, Stream

Content = Literal["clip", "still", "stage"]

_CLEAN = "no-deblock=0:8x8dct=1"
_FAST = f"cabac=1:{_CLEAN}"
_SMALL = "crf=23:rc-lookahead=20"
# x264's preset and parameters, by quality and by what most of the video is. All of a still is in its first
# frame, so the bits go there; a fixed quantiser also saves looking ahead.
LOOP_ENCODERS: dict[tuple[str, Content], tuple[str, str]] = {
    ("fast", "clip"): ("ultrafast", f"{_FAST}:crf=23"),
    ("fast", "still"): ("ultrafast", f"{_FAST}:bframes=3:subme=1:qp=21:ipratio=2:pbratio=2"),
    **{("small", most): ("medium", _SMALL) for most in get_args(Content)},
}
# Much of a format's frame stands still, and a rate factor would spend bits on polishing it.
FORMAT_ENCODERS = LOOP_ENCODERS | {
    # CABAC would make the file a fifth smaller, for a seventh more work to encode and check it.
    ("fast", "clip"): ("ultrafast", f"{_CLEAN}:qp=24:ipratio=2"),
    # Long runs of B-frames save about what CABAC would, and without it a file is quicker to encode and to check.
    ("fast", "still"): (
        "ultrafast",
        f"{_CLEAN}:bframes=7:b-pyramid=none:subme=1:qp=21:ipratio=2:pbratio=2.2",
    ),
    # On a stage most blocks are skipped, so B-frames and deblocking would be a quarter of the work.
    ("fast", "stage"): ("ultrafast", "8x8dct=1:qp=24:ipratio=2.5"),
}


def encoded(picture: Stream, name: str, encoder: tuple[str, str], *, fps: int, threads: int) -> Stream:
    preset, parameters = encoder
    tagged = picture.filter("setsar", 1).filter(
        "setparams", range="tv", color_primaries="bt709", color_trc="bt709", colorspace="bt709"
    )
    options = {"x264-params": f"{parameters}:stitchable=1:keyint={5 * fps}"}
    return tagged.output(
        name, vcodec="libx264", preset=preset, r=fps, threads=threads, map_metadata=-1, **options
    )


def as_ivf(frames: Iterable[memoryview], size: tuple[int, int], fps: int) -> Iterator[bytes | memoryview]:
    """Wrap raw frames in IVF, the plainest container with timestamps, and leave out each that repeats the last.

    Piping a frame costs a quarter of encoding it, while the `fps` filter repeats one for nothing.
    """
    yield struct.pack("<4s2H4s2H4I", b"DKIF", 0, 32, b"I420", *size, fps, 1, 0, 0)
    sent = None
    for number, frame in enumerate(frames):
        if frame.obj is not sent:
            sent = frame.obj
            yield from (struct.pack("<IQ", len(frame), number), frame)


def from_ivf(frames: int, fps: int) -> Stream:
    """Read what `as_ivf` pipes. Each ffmpeg guesses differently how long the last frame lasts, so it is told."""
    steady = ffmpeg.input("pipe:", f="ivf", probesize=32).filter("fps", fps)
    return steady.filter("tpad", stop_mode="clone", stop=frames).filter("trim", end_frame=frames)


def join(runner: Ffmpeg, scenes: Sequence[tuple[str, float]], name: str) -> Path:
    """Concatenate encoded scenes, each given as a file's name and its length in seconds."""
    playlist = "".join(f"file {file}\nduration {seconds:.6f}\n" for file, seconds in scenes)
    (runner.folder / f"{name}.txt").write_text(playlist, "utf-8")
    runner.run(ffmpeg.input(f"{name}.txt", f="concat", auto_convert=0).output(name, c="copy"))
    return runner.folder / name


def mux(runner: Ffmpeg, picture: Path, sound: Path, name: str) -> Path:
    """Join picture and sound in an MP4, with the index first and no edit list, as Instagram and YouTube ask."""
    streams = ffmpeg.input(str(picture.absolute()), f="mp4").video, ffmpeg.input(str(sound)).audio
    flags = "+faststart+negative_cts_offsets"
    runner.run(ffmpeg.output(*streams, name, c="copy", movflags=flags, use_editlist=0))
    return runner.folder / name
