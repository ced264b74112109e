"""Joins a voice's phrases into one WAV file, with the time of every character."""

import wave
from contextlib import suppress
from pathlib import Path

import numpy as np

from rs_factory.videos.voice.estimate import spread
from rs_factory.videos.voice.speech_detection import Samples, stretches
from rs_factory.videos.voice.transcript import Span, Speech

_PEAK = 0.89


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
