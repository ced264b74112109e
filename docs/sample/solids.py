"""Shapes as signed distance functions, negative inside. One unit is about ten centimetres."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from docs.sample.vectors import Array, dot, sample, vector

Points = Sequence[tuple[float, ...]]
CELL = 0.004


@dataclass(frozen=True)
class Solid:
    distance: Callable[[Array], Array]
    low: Array
    high: Array

    def moved(self, x: float, y: float, z: float) -> "Solid":
        by = vector(x, y, z)
        return Solid(lambda p: self.distance(p - by), self.low + by, self.high + by)

    def mirrored(self) -> "Solid":
        flip = vector(-1, 1, 1)
        ends = self.low * flip, self.high * flip
        return Solid(lambda p: self.distance(p * flip), np.minimum(*ends), np.maximum(*ends))


class Drawing:
    """A flat shape, with the distance to its edge worked out once on a grid."""

    def __init__(self, points: Array, distance: Callable[[Array, Array], Array]) -> None:
        self.low = (points[:, :2].min(axis=0) - 0.12).tolist()
        self.high = (points[:, :2].max(axis=0) + 0.12).tolist()
        x, y = (np.arange(*ends, CELL, dtype=np.float32) for ends in zip(self.low, self.high, strict=True))
        self.table = distance(x[None, :], y[:, None])

    def distance(self, x: Array, y: Array) -> Array:
        near_x, near_y = np.clip(x, self.low[0], self.high[0]), np.clip(y, self.low[1], self.high[1])
        within = sample(self.table, (near_x - self.low[0]) / CELL, (near_y - self.low[1]) / CELL)
        beyond: Array = np.sqrt((x - near_x) ** 2 + (y - near_y) ** 2)
        return within + 0.7 * beyond


def curve(points: Points) -> Array:
    """A smooth line, made by cutting corners again and again. A repeated point stays a corner."""
    line = np.array(points, dtype=np.float32)
    for _ in range(6):
        cuts = np.stack([0.75 * line[:-1] + 0.25 * line[1:], 0.25 * line[:-1] + 0.75 * line[1:]], axis=1)
        line = np.vstack([line[:1], cuts.reshape(-1, line.shape[1]), line[-1:]])
    return line


def _to_segment(x: Array, y: Array, a: Array, b: Array) -> tuple[Array, Array]:
    """The distance to a segment, and how far along it the nearest point lies."""
    dx, dy = b[0] - a[0], b[1] - a[1]
    along = np.clip(((x - a[0]) * dx + (y - a[1]) * dy) / (dx * dx + dy * dy + 1e-12), 0, 1)
    return np.sqrt((x - a[0] - along * dx) ** 2 + (y - a[1] - along * dy) ** 2), along


def stroke(points: Points) -> Drawing:
    """A line of changing thickness, through points of (x, y, half width)."""
    line = curve(points)

    def distance(x: Array, y: Array) -> Array:
        nearest = np.full((y.size, x.size), 9, dtype=np.float32)
        for a, b in pairwise(line):
            away, along = _to_segment(x, y, a, b)
            nearest = np.minimum(nearest, away - (a[2] + (b[2] - a[2]) * along))
        return nearest

    return Drawing(line, distance)


def profile(points: Points) -> Drawing:
    """The right half of a turned shape, drawn from the axis and back to it."""
    line = curve(points)

    def distance(x: Array, y: Array) -> Array:
        nearest = np.full((y.size, x.size), 9, dtype=np.float32)
        inside = np.zeros(nearest.shape, dtype=bool)
        x = np.abs(x)
        for a, b in pairwise(line):
            nearest = np.minimum(nearest, _to_segment(x, y, a, b)[0])
            if a[1] != b[1]:
                crossing = a[0] + (y - a[1]) * (b[0] - a[0]) / (b[1] - a[1])
                inside ^= ((a[1] > y) != (b[1] > y)) & (x < crossing)
        return np.where(inside, -nearest, nearest)

    return Drawing(line, distance)


def lathe(drawing: Drawing) -> Solid:
    radius = drawing.high[0]
    return Solid(
        lambda p: drawing.distance(np.sqrt(p[0] ** 2 + p[2] ** 2), p[1]),
        vector(-radius, drawing.low[1], -radius),
        vector(radius, drawing.high[1], radius),
    )


def casting(drawing: Drawing, half_depth: float, rounding: float) -> Solid:
    """A drawing given depth and rounded edges."""

    def distance(p: Array) -> Array:
        flat, deep = drawing.distance(p[0], p[1]) + rounding, np.abs(p[2]) - half_depth + rounding
        outside: Array = np.sqrt(np.maximum(flat, 0) ** 2 + np.maximum(deep, 0) ** 2)
        return outside - rounding

    (left, bottom), (right, top) = drawing.low, drawing.high
    return Solid(distance, vector(left, bottom, -half_depth), vector(right, top, half_depth))


def block(width: float, height: float, depth: float, rounding: float) -> Solid:
    half = vector(width, height, depth) / 2

    def distance(p: Array) -> Array:
        beyond = np.maximum(np.abs(p) - half + rounding, 0)
        return np.sqrt(dot(beyond, beyond)) - rounding

    return Solid(distance, -half, half)


def leaf(length: float, lean: float) -> Solid:
    """A pointed leaf with a raised midrib. It grows from the origin, `lean` radians right of upright."""
    half_width, slope = 0.18 * length, 1.7
    radius = (length**2 / 4 + half_width**2) / (2 * half_width)
    cos, sin = math.cos(lean), math.sin(lean)

    def distance(p: Array) -> Array:
        across, along = p[0] * cos - p[1] * sin, p[0] * sin + p[1] * cos - length / 2
        out = np.sqrt(across**2 + 1e-5) + slope * np.sqrt(p[2] ** 2 + 1e-5) + radius - half_width
        gap: Array = (np.sqrt(out**2 + along**2) - radius) / math.hypot(1, slope) - 0.006
        return gap

    tip = vector(length * sin, length * cos, 0)
    return Solid(distance, np.minimum(tip, 0) - half_width, np.maximum(tip, 0) + half_width)


def star(radius: float, half_depth: float) -> Solid:
    """Five points with ten facets a side. Folding space leaves one facet to measure."""
    sector = math.tau / 5
    notch = 0.46 * radius
    sideways = (1 - notch * math.cos(sector / 2) / radius) / (notch * math.sin(sector / 2))
    facet = vector(1 / radius, sideways, 1 / half_depth)
    steepness = float(np.linalg.norm(facet))

    def distance(p: Array) -> Array:
        reach = np.sqrt(p[0] ** 2 + p[1] ** 2)
        angle = (np.arctan2(p[0], p[1]) + sector / 2) % sector - sector / 2
        # The small terms blunt the ridges, as polishing does, so that they catch the light.
        across, deep = np.sqrt((reach * np.sin(angle)) ** 2 + 3e-5), np.sqrt(p[2] ** 2 + 3e-5)
        gap: Array = (dot(facet, np.stack([reach * np.cos(angle), across, deep])) - 1) / steepness
        return gap

    half = vector(radius, radius, half_depth)
    return Solid(distance, -half, half)
