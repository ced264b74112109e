"""What the solids are made of: metal, engraving, walnut and marble."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageFilter

from docs.sample.vectors import Array, mix, ramp, sample, unit, vector

GOLD = vector(1.0, 0.62, 0.2)
SILVER = vector(0.90, 0.91, 0.94)


@dataclass(frozen=True)
class Surface:
    """At each point: the colour mirrored, the colour scattered, the blur of reflections and the normal."""

    mirror: Array
    matte: Array
    blur: Array
    normal: Array


Finish = Callable[[Array, Array], Surface]


def polished(colour: Array) -> Finish:
    def finish(p: Array, normal: Array) -> Surface:
        return Surface(
            colour * np.ones_like(p), colour * np.full_like(p, 0.02), np.full_like(p[0], 0.04), normal
        )

    return finish


def engraved(metal: Finish, art: Image.Image, *, height: float, width: float, fill: Array) -> Finish:
    """Cuts white-on-black art into the front of the metal, centred at a height, and fills the cuts."""
    cuts = np.asarray(art.filter(ImageFilter.GaussianBlur(1.6)), dtype=np.float32) / 255
    scale = art.width / width

    def finish(p: Array, normal: Array) -> Surface:
        column, row = p[0] * scale + art.width / 2, (height - p[1]) * scale + art.height / 2
        front = (normal[2] > 0.3) & (p[2] > 0)
        depth = sample(cuts, column, row) * front
        right, above = sample(cuts, column + 1, row) * front, sample(cuts, column, row - 1) * front
        plain = metal(p, unit(normal + 2 * np.stack([right - depth, above - depth, 0 * depth])))
        cut = ramp(0.4, 0.7, depth)
        return Surface(
            mix(plain.mirror, 0.015, cut),
            mix(plain.matte, fill, cut),
            mix(plain.blur, 0.5, cut),
            plain.normal,
        )

    return finish


def fluted(metal: Finish, *, low: float, high: float, flutes: int) -> Finish:
    """Ribs round a turned shape between two heights, each ending in an arch."""

    def finish(p: Array, normal: Array) -> Surface:
        across = (np.arctan2(p[0], p[2]) * flutes / (2 * np.pi)) % 1 * 2 - 1
        arch = np.maximum(p[1] - high, 0) / 0.055
        ribbed = ramp(1.0, 0.88, np.sqrt(across**2 + arch**2)) * ramp(low, low + 0.03, p[1])
        tangent = unit(np.stack([p[2], 0 * p[1], -p[0]]))
        return metal(p, unit(normal + 0.6 * ribbed * (across * tangent + arch * vector(0, 1, 0))))

    return finish


def _clouds(seed: int) -> Callable[[Array, Array], Array]:
    """Smooth noise between -1 and 1, with finer noise laid over it."""
    table = np.random.default_rng(seed).uniform(-1, 1, (257, 257)).astype(np.float32)
    table[-1], table[:, -1] = table[0], table[:, 0]

    def eased(x: Array) -> Array:
        cell: Array = np.floor(x)
        position: Array = cell % 256 + ramp(0, 1, x - cell)
        return position

    def clouds(x: Array, y: Array) -> Array:
        layers = [
            sample(table, eased(x * 2.1**k + 17.3), eased(y * 2.1**k + 5.7)) / 2 ** (k + 1) for k in range(5)
        ]
        total: Array = np.sum(layers, axis=0)
        return total

    return clouds


def brushed(colour: Array) -> Finish:
    """Thin sheet with a fine grain. It is slightly bowed, as real plates are, so light sweeps across it."""
    clouds = _clouds(seed=1)

    def finish(p: Array, normal: Array) -> Surface:
        grain = colour * (1 + 0.14 * clouds(p[0] * 4, p[1] * 260))
        bowed = unit(normal + p[0] * vector(0.75, 0.2, 0))
        return Surface(0.7 * grain, 0.16 * grain, np.full_like(p[0], 0.38), bowed)

    return finish


def _lacquered(colour: Array, normal: Array) -> Surface:
    return Surface(np.full_like(colour, 0.025), colour, np.full_like(colour[0], 0.08), normal)


def walnut(seed: int) -> Finish:
    clouds = _clouds(seed)

    def finish(p: Array, normal: Array) -> Surface:
        along, across = p[0] + 0.6 * p[2], p[1] + 0.65 * p[2] * np.abs(normal[1])
        rings = np.sin(across * 95 + 13 * clouds(along * 0.9, across * 3.5))
        tone = 0.5 + 0.14 * rings + 0.45 * clouds(along * 5, across * 110) + 0.3 * clouds(along, across * 9)
        return _lacquered(
            mix(vector(0.014, 0.004, 0.002), vector(0.125, 0.04, 0.013), ramp(0, 1.1, tone)), normal
        )

    return finish


def black_marble(seed: int) -> Finish:
    clouds = _clouds(seed)

    def finish(p: Array, normal: Array) -> Surface:
        x, y = p[0] + 0.7 * p[2], p[1] + 0.6 * p[2]
        seam = np.abs(np.sin(3.5 * x + 4.5 * y + 3 * clouds(2.2 * x, 2.2 * y)))
        threads = np.abs(clouds(3 * x + 40, 4 * y))
        veins = (np.exp(-seam * 22) + 0.3 * np.exp(-threads * 70)) * ramp(-0.5, 0.5, clouds(3 * y, 3 * x))
        cloud = 0.012 + 0.01 * clouds(8 * x, 8 * y)
        return _lacquered(vector(1, 0.98, 0.97) * (cloud + 0.4 * veins), normal)

    return finish
