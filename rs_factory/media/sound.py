"""Filters and measures sound with ffmpeg's libraries, and mends faulty stereo."""

import itertools
import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import av
import av.filter
import numpy as np
from numpy.typing import NDArray

_ONE_SIDED_DB = 6
_OUT_OF_PHASE = -0.2


class Loudness(NamedTuple):
    lufs: float = -math.inf
    peak_db: float = -math.inf


def loudness_of(frames: Iterable[av.AudioFrame], peak: str = "none") -> Loudness:
    read = {"lavfi.r128.I": "-inf", "lavfi.r128.true_peak": "0"}
    for frame in filtered(frames, f"ebur128=metadata=1:peak={peak}"):
        read |= frame.metadata
    return Loudness(float(read["lavfi.r128.I"]), 20 * math.log10(float(read["lavfi.r128.true_peak"]) + 1e-9))


def loudness_of_mp4(file: Path) -> Loudness:
    """Measure a file's loudness and true peak. One whose sound cannot be decoded has neither."""
    with suppress(av.FFmpegError, IndexError), av.open(str(file.absolute()), format="mp4") as container:
        return loudness_of(container.decode(audio=0), peak="true")
    return Loudness()


def filtered(frames: Iterable[av.AudioFrame], *filters: str) -> Iterator[Any]:
    """Pass frames through ffmpeg's filters, each written as on its command line."""
    if (first := next(frames := iter(frames), None)) is None:
        return
    graph = av.filter.Graph()
    # Worker threads that log through Python can deadlock with the thread that waits for them.
    graph.threads = 1
    form = f"sample_rate={first.rate}:sample_fmt={first.format.name}:channel_layout={first.layout.name}"
    graph.link_nodes(
        *(graph.add(*each.split("=", 1)) for each in (f"abuffer={form}", *filters, "abuffersink"))
    ).configure()
    for frame in itertools.chain([first], frames, [None]):
        graph.push(frame)
        with suppress(BlockingIOError, EOFError):
            while True:
                yield graph.pull()


def centred(stereo: NDArray[np.float32]) -> NDArray[np.float32]:
    """Mix stereo (one row a sample) to the centre if it is one-sided or out of phase, as one microphone records it."""
    if len(stereo) < 1000:
        return stereo
    (left, shared), (_, right) = np.cov(stereo[::7], rowvar=False)
    opposed = shared < _OUT_OF_PHASE * np.sqrt(left * right)
    if not opposed and max(left, right) <= min(left, right) * 10 ** (_ONE_SIDED_DB / 10):
        return stereo
    # Both channels are kept, since the quieter one may hold a second speaker.
    mono = (stereo[:, 0] - stereo[:, 1] if opposed else stereo[:, 0] + stereo[:, 1]) / 2
    return np.column_stack([mono, mono])
