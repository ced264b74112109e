"""The room: softboxes and white cards for the metal to mirror, and a sweep of paper behind."""

from dataclasses import dataclass

import numpy as np

from docs.sample.vectors import Array, bearing, dot, mix, ramp, unit, vector


@dataclass(frozen=True)
class Softbox:
    """Placed and sized in degrees, as seen from the product."""

    around: float
    up: float
    half_width: float
    half_height: float
    power: float


SOFTBOXES = (
    Softbox(-52, 14, 19, 42, 3.4),  # key
    Softbox(64, 8, 9, 46, 2.4),  # strip
    Softbox(-128, 12, 9, 40, 2.2),  # rims
    Softbox(132, 12, 9, 40, 2.6),
    Softbox(0, 72, 40, 24, 1.8),  # overhead
    Softbox(24, 0, 13, 34, 0.55),  # white card beside the camera
    Softbox(-8, -42, 52, 17, 0.62),  # white card under it
)
KEY = bearing(-42, 48)


def surroundings(p: Array, direction: Array, blur: Array) -> Array:
    """The light that reaches points from these directions."""
    # The lamps are near, so even a flat facet shows a gradient.
    seen = unit(p - vector(0, 1.6, 0) + 3.5 * direction)
    light = 0.035 + 0.17 * ramp(-0.6, 1, seen[2]) * ramp(-0.05, 0.5, np.abs(seen[1] + 0.1)) + 0.25 * blur
    for box in SOFTBOXES:
        ahead = np.maximum(dot(seen, bearing(box.around, box.up)), 1e-3)
        x = dot(seen, bearing(box.around + 90, 0)) / ahead
        y = dot(seen, bearing(box.around, box.up + 90)) / ahead
        wide, tall = np.tan(np.radians([box.half_width, box.half_height])).tolist()
        edge = 0.02 + blur
        lit = ramp(wide + edge, wide - edge, np.abs(x)) * ramp(tall + 3 * edge, tall - 3 * edge, np.abs(y))
        hot_spot = 1 / (1 + 1.2 * (x / wide + 0.35) ** 2 + 0.8 * (y / tall) ** 2)
        light = light + box.power * lit * hot_spot
    return light * vector(1, 0.98, 0.95)


def scattered(normal: Array) -> Array:
    """The light that falls on a matte surface."""
    return 0.3 + 0.85 * np.maximum(dot(normal, KEY), 0) + 0.25 * np.maximum(dot(normal, bearing(64, 8)), 0)


@dataclass(frozen=True)
class Paper:
    """The backdrop's colour in the shade and under its lamp."""

    dark: Array
    lit: Array

    def colour(self, eye: Array, direction: Array) -> Array:
        wall = eye + direction * ((-3 - eye[2]) / direction[2])
        halo = np.exp(-((wall[0] / 2.5) ** 2) - ((wall[1] - 1.9) / 2.4) ** 2)
        floor = eye + direction * (-eye[1] / np.minimum(direction[1], -1e-3))
        pool = np.exp(-((floor[0] / 2.5) ** 2) - ((floor[2] + 0.2) / 2.6) ** 2)
        colour: Array = mix(self.dark, self.lit, halo + 0.8 * pool) + 0.012 * pool
        return colour
