"""Finds where a sound has speech, and joins a voice's phrases into one WAV file, with the time of every character."""

import wave
from contextlib import suppress
from pathlib import Path
from typing import Any

import av
import numpy as np
from numpy.typing import NDArray

from rs_factory.media.probe import SAFE_INPUT
from rs_factory.media.sound import centred
from rs_factory.videos.voice.estimate import spread
from rs_factory.videos.voice.transcript import Span, Speech

Samples = NDArray[np.float32]

_RATE = 8000
_WINDOW_SECONDS = 0.01
_SHORTEST_PAUSE_SECONDS = 0.16
_SHORTEST_SOUND_SECONDS = 0.08
_SILENCE = 10 ** (-60 / 20)

_PEAK = 0.89


def stretches_in_file(file: Path, stream: int) -> list[Span]:
    """Return the spans of speech in a file that has passed the probe."""
    resampler = av.AudioResampler("flt", "stereo", _RATE)
    parts: list[NDArray[Any]] = [np.zeros(0, np.float32)]
    with av.open(str(file.absolute()), options=dict(SAFE_INPUT), metadata_errors="ignore") as container:
        for packet in container.demux(container.streams[stream]):
            try:
                frames = [frame for frame in packet.decode() if isinstance(frame, av.AudioFrame)]
                parts += [part.to_ndarray().ravel() for frame in frames for part in resampler.resample(frame)]
            except (av.FFmpegError, ValueError):
                continue  # players skip a bad packet, and so will the mix
    return stretches(centred(np.concatenate(parts).reshape(-1, 2)).mean(axis=1), _RATE)


def stretches(samples: Samples, rate: int) -> list[Span]:
    """Return the spans of speech between pauses, or none for silence."""
    window = round(rate * _WINDOW_SECONDS)
    levels = samples[: len(samples) // window * window].reshape(-1, window).std(axis=1)
    if not len(levels) or levels.max() < _SILENCE:
        return []
    room, voice = np.percentile(levels, [5, 95])
    # Above the room's hum, but never so high that speech over music is taken for a pause.
    threshold = max(_SILENCE, voice / 25, min(room * 2.5, voice / 4))
    changes = np.flatnonzero(np.diff(np.concatenate([[0], levels >= threshold, [0]]))) * window / rate
    found: list[Span] = []
    for start, end in changes.reshape(-1, 2).tolist():
        if found and start - found[-1][1] < _SHORTEST_PAUSE_SECONDS:
            start = found.pop()[0]
        found.append((start, end))
    return [(start, end) for start, end in found if end - start >= _SHORTEST_SOUND_SECONDS]


def read_wav(file: Path, rate: int) -> Samples:
    """Read a WAV file's samples. Return none unless it is 16-bit mono at that rate."""
    with suppress(wave.Error, EOFError, ValueError), wave.open(str(file)) as sound:
        if sound.getparams()[:3] == (1, 2, rate):
            samples = np.frombuffer(sound.readframes(sound.getnframes()), "<i2")
            return samples.astype(np.float32) / np.float32(32768)
    return np.zeros(0, np.float32)


class Track:
    """Speech that is being put together. With `margin`, no more silence than that is kept around each sound."""

    def __init__(self, rate: int, *, pause: float = 0.25, margin: float | None = None) -> None:
        self._rate, self._pause, self._margin = rate, pause, margin
        self._parts: list[Samples] = []
        self.times: list[Span] = []

    @property
    def seconds(self) -> float:
        return sum(map(len, self._parts)) / self._rate

    def add(self, samples: Samples) -> list[Span]:
        """Add a sound and a pause, and return where on the track it has speech."""
        heard, shift = stretches(samples, self._rate), self.seconds
        if self._margin is not None:
            first, last = max(heard[0][0] - self._margin, 0), heard[-1][1] + self._margin
            samples, shift = samples[round(first * self._rate) : round(last * self._rate)], shift - first
        self._parts += [samples, np.zeros(round(self._pause * self._rate), np.float32)]
        return [(start + shift, end + shift) for start, end in heard]

    def say(self, phrase: str, samples: Samples | None) -> None:
        """Add a phrase, and estimate its characters' times. One with no sound takes no time."""
        began, heard = self.seconds, [] if samples is None else self.add(samples)
        self.times += spread(phrase, heard or [(began, self.seconds)])

    def save(self, file: Path, speaker: str) -> Speech:
        """Write the file at one gain throughout, so that a short sentence is no louder than a long one."""
        samples = np.concatenate(self._parts)
        gain = _PEAK / max(float(np.abs(samples).max(initial=0)), 0.01)
        with wave.open(str(file), "wb") as out:
            out.setparams((1, 2, self._rate, 0, "NONE", ""))
            out.writeframes((samples * gain * 32767).astype("<i2").tobytes())
        return Speech(audio=file, seconds=self.seconds, times=tuple(self.times), speaker=speaker)
