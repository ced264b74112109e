"""Finds a track's tempo, and where its beats fall."""

import numpy as np
from numpy.typing import NDArray

RATE = 8000
_HOP, _WINDOW = 40, 256
_STEP = _HOP / RATE
# Every tempo has a double or a half in this range.
_TEMPOS = np.arange(75, 150.01, 0.05)
_FEWEST_SECONDS = 6


def find_beat(samples: NDArray[np.float32]) -> tuple[float, float] | None:
    """Return the seconds between beats and the time of the first, or None if mono samples have no steady beat."""
    heard = np.flatnonzero(np.abs(samples) > 0.03 * np.abs(samples).max(initial=0))
    if not len(heard) or heard[-1] - heard[0] < _FEWEST_SECONDS * RATE:
        return None
    onsets = _onsets(samples[heard[0] : heard[-1]])
    times = np.arange(len(onsets)) * _STEP
    best = []
    for beat in 60 / _TEMPOS:
        # Folded at the right tempo, the onsets pile up at one phase.
        phases = (times % beat / _STEP).astype(int)
        folded = np.bincount(phases, onsets)[:-1] / np.bincount(phases)[:-1]
        # A tempo near 120 is the likelier of two that both fit.
        best.append((folded.max() * np.exp(-(np.log2(beat / 0.5) ** 2)), beat, folded.argmax() * _STEP))
    strength, beat, phase = max(best)
    # Chance alone piles up about 4 standard errors.
    if strength < max(0.8, 6 * np.sqrt(beat / times[-1])):
        return None
    # A beat that is found just before the first sound is that sound.
    first = phase if phase < beat - 0.05 else 0
    return round(float(beat), 5), round(float(heard[0] / RATE + first), 3)


def _onsets(samples: NDArray[np.float32]) -> NDArray[np.float64]:
    """Return how sharply the sound rises at each step, in standard deviations. The bass drum counts most."""
    windows = np.lib.stride_tricks.sliding_window_view(np.pad(samples, _WINDOW * 3 // 4), _WINDOW)[::_HOP]
    spectra = np.abs(np.fft.rfft(windows * np.hanning(_WINDOW)))
    rises = np.diff(np.log1p(spectra / spectra.mean()), axis=0).clip(0) @ (1 / np.arange(1, _WINDOW // 2 + 2))
    smooth = np.convolve(rises, np.hanning(7), "same")
    # The floor keeps a held note's slight flutter from counting as onsets.
    return np.asarray((smooth - smooth.mean()) / max(smooth.std(), 0.3))
