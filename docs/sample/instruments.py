"""Synthesised instruments. Each gives one note as mono samples that start and end in silence."""

import numpy as np

from docs.sample.vectors import Array, ramp

RATE = 44_100


def _clock(seconds: float) -> Array:
    return np.arange(round(seconds * RATE)) / RATE


def _phase(note: int, t: Array) -> Array:
    """For a MIDI note number."""
    phase: Array = 2 * np.pi * 440 * 2 ** ((note - 69) / 12) * t
    return phase


def _shaped(wave: Array, t: Array, attack: float, release: float) -> Array:
    note: Array = wave * ramp(0, attack, t) * ramp(0, release, t[-1] - t)
    return note


def electric_piano(note: int, seconds: float) -> Array:
    """Frequency modulation that mellows as the note rings, with the ping of the tine at its start."""
    t = _clock(seconds + 0.2)
    phase = _phase(note, t)
    body = np.sin(phase + (0.35 + 1.1 * np.exp(-t * 3)) * np.sin(phase * 1.0007))
    tine = 0.07 * np.sin(7 * phase) * np.exp(-t * 16)
    return _shaped((body + tine) * np.exp(-t * 0.95), t, 0.005, 0.25)


def plucked_string(note: int, seconds: float) -> Array:
    """A nylon string plucked a fifth of the way along, whose high partials die first."""
    t = _clock(seconds + 0.6)
    phase = _phase(note, t)
    partials = [
        np.sin(np.pi * k * 0.21) / k**1.35 * np.sin(k * phase * (1 + 3e-5 * k * k)) * np.exp(-t * (1.4 + k))
        for k in range(1, 13)
    ]
    return _shaped(1.5 * np.sum(partials, axis=0), t, 0.003, 0.4)


def bass(note: int, seconds: float) -> Array:
    """With enough overtones to be heard on a phone."""
    t = _clock(seconds)
    phase = _phase(note, t)
    overtones = 0.5 * np.sin(2 * phase) + 0.25 * np.sin(3 * phase) + 0.1 * np.sin(4 * phase)
    return _shaped((np.sin(phase) + overtones * np.exp(-t * 2)) * np.exp(-t * 1.3), t, 0.01, 0.09)


def kick() -> Array:
    t = _clock(0.28)
    return _shaped(
        np.sin(2 * np.pi * (52 * t + 1.7 * (1 - np.exp(-t * 35)))) * np.exp(-t * 16), t, 0.002, 0.05
    )


def _hiss(t: Array, centre: float, octaves: float, rng: np.random.Generator) -> Array:
    hertz = np.fft.rfftfreq(t.size, 1 / RATE) + 1
    band = np.exp(-((np.log2(hertz / centre) / octaves) ** 2))
    noise = np.fft.irfft(np.fft.rfft(rng.normal(size=t.size)) * band, t.size)
    level: Array = noise / noise.std()
    return level


def shaker(rng: np.random.Generator) -> Array:
    t = _clock(0.13)
    return _shaped(_hiss(t, 7000, 0.7, rng) * np.exp(-t * 38), t, 0.014, 0.03)


def rim(rng: np.random.Generator) -> Array:
    t = _clock(0.14)
    knock = np.sin(2 * np.pi * 440 * t) * np.exp(-t * 70)
    return _shaped(knock + 0.5 * _hiss(t, 2200, 1.1, rng) * np.exp(-t * 50), t, 0.001, 0.03)
