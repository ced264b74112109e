"""Batches of vectors and colours. A batch has the shape (3, n); y is up, and z faces the camera."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def vector(x: float, y: float, z: float) -> Array:
    return np.array([[x], [y], [z]], dtype=np.float32)


def dot(a: Array, b: Array) -> Array:
    product: Array = a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
    return product


def unit(a: Array) -> Array:
    direction: Array = a / np.sqrt(dot(a, a) + 1e-20)
    return direction


def turned(a: Array, degrees: float) -> Array:
    """Rotated about the vertical axis."""
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return np.stack([cos * a[0] + sin * a[2], a[1], cos * a[2] - sin * a[0]])


def bearing(around: float, up: float) -> Array:
    """The direction so many degrees to the right of the camera's side, and above the horizon."""
    return turned(vector(0, math.sin(math.radians(up)), math.cos(math.radians(up))), around)


def ramp(low: float | Array, high: float | Array, x: Array) -> Array:
    """Eases from 0 at `low` to 1 at `high`."""
    t: Array = np.clip((x - low) / (high - low), 0, 1)
    blend: Array = t * t * (3 - 2 * t)
    return blend


def mix(a: Array | float, b: Array | float, share: Array) -> Array:
    return a + (b - a) * share


def sample(table: Array, column: Array, row: Array) -> Array:
    """Reads a table between its cells; beyond its border, the border goes on."""
    rows, columns = table.shape
    column, row = np.clip(column, 0, columns - 1.001), np.clip(row, 0, rows - 1.001)
    left, top = np.floor(column), np.floor(row)
    at = top.astype(np.intp) * columns + left.astype(np.intp)
    across = column - left
    upper = mix(table.take(at), table.take(at + 1), across)
    lower = mix(table.take(at + columns), table.take(at + columns + 1), across)
    return mix(upper, lower, row - top)
