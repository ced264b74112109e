"""Defines how elements move in a video. A motion gives a pose for the seconds since its scene began."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

# A product grows by this much while it is on screen.
ZOOM = 1.06
# How far a particle strays from its place.
DRIFT = 14
_ENTRANCE_SECONDS = 0.25


@dataclass(frozen=True)
class Pose:
    across: float = 0
    down: float = 0
    scale: float = 1
    degrees: float = 0
    opacity: float = 1
    # Of a photo inside its window, or of a cut-out from its foot.
    zoom: float = 1
    # How far a band of light has crossed the element, from 0 to 1. At 0 there is none.
    shine: float = 0


AT_REST = Pose()
Motion = Callable[[float], Pose]


def still(_: float) -> Pose:
    return AT_REST


def slam(delay: float = 0) -> Motion:
    """Land from 130% of full size."""
    return _entrance(delay, lambda left: Pose(scale=1 + 0.3 * left), 0.18)


def rise(delay: float = 0) -> Motion:
    return _entrance(delay, lambda left: Pose(down=40 * left, opacity=1 - left))


def drop(delay: float = 0) -> Motion:
    return slide(delay, down=-700)


def slide(delay: float = 0, across: float = 0, down: float = 0) -> Motion:
    """Slide into place from this far away."""
    return _entrance(delay, lambda left: Pose(across * left, down * left))


def pop(delay: float = 0, *, degrees: float = 0, beat_seconds: float = 0) -> Motion:
    """Grow past full size and settle, turning by `degrees`. With `beat_seconds`, then pulse at that interval."""

    def pose(seconds: float) -> Pose:
        back = min((seconds - delay) / 0.35 - 1, 0)
        grown = 1 + 0.7 * (3.4 * back**3 + 2.4 * back**2)
        return Pose(scale=grown, degrees=degrees * back**2) if back >= -1 else Pose(opacity=0)

    return pulsing(pose, beat_seconds) if beat_seconds else pose


def delayed(moves: Motion, delay: float) -> Motion:
    """Start a motion later or, with a negative delay, part of the way through."""
    return (lambda seconds: moves(seconds - delay)) if delay else moves


def pulsing(moves: Motion, interval: float) -> Motion:
    """Add a brief swell at every interval, which draws the eye back."""

    def pose(seconds: float) -> Pose:
        phase = seconds % interval / 0.3 if seconds > interval else 1
        return (
            replace(moves(seconds), scale=1 + 0.05 * math.sin(math.pi * phase))
            if phase < 1
            else moves(seconds)
        )

    return pose


def push_in(length: float, entrance: Motion = still) -> Motion:
    """Add a zoom that stops before the cut. The rest gives the eye time, and still frames cost next to nothing."""

    def pose(seconds: float) -> Pose:
        share, entering = math.sin(min(seconds / (length * 0.6), 1) * math.pi / 2), entrance(seconds)
        return replace(entering, zoom=entering.zoom * ZOOM**share)

    return pose


def punch(seconds: float) -> Pose:
    """Snap back from a closer view, which gives a hard cut its force."""
    return Pose(zoom=1 + 0.14 * _left(seconds, _ENTRANCE_SECONDS))


def swelling(moves: Motion, delay: float) -> Motion:
    """Add one slight zoom in and out again, for a photo that has no room to push in."""

    def pose(seconds: float) -> Pose:
        share = (seconds - delay) / 0.6
        return Pose(zoom=1 + 0.03 * math.sin(math.pi * share)) if 0 < share < 1 else moves(seconds)

    return pose


def shining(moves: Motion, delay: float = 0.45) -> Motion:
    """Add a band of light that crosses the element once."""

    def pose(seconds: float) -> Pose:
        share = (seconds - delay) / 0.7
        return replace(moves(seconds), shine=share) if 0 < share < 1 else moves(seconds)

    return pose


def drift(seed: float, *, twinkles: bool) -> Motion:
    """Sway through a few poses, each of which is drawn only once."""

    def pose(seconds: float) -> Pose:
        # Between its steps a frame is the one before it, and is not drawn again.
        steps, seconds = (3, seconds // 0.125 * 0.125) if twinkles else (8, seconds // (1 / 12) / 12)
        swing = round(math.cos(math.pi * seconds / (1.2 + seed % 0.6) + seed) * steps) / steps
        if twinkles:
            return Pose(scale=0.7 + 0.3 * swing, opacity=0.62 + 0.37 * swing)
        return Pose(DRIFT * 0.5 * swing * math.sin(seed), DRIFT * swing, degrees=40 * swing + 1)

    return pose


def _entrance(delay: float, pose: Callable[[float], Pose], length: float = _ENTRANCE_SECONDS) -> Motion:
    """Hide an element until `delay`, and then pose it by the share of its way that is left."""
    return lambda seconds: pose(_left(seconds - delay, length)) if seconds >= delay else Pose(opacity=0)


def _left(seconds: float, length: float) -> float:
    return (1 - min(seconds / length, 1)) ** 3
