"""Draws the way from one scene's last frame into the next scene's first ones."""

from collections.abc import Sequence
from typing import Literal

import cv2
import numpy as np
from numpy.typing import NDArray

from rs_factory.design.pixels import Pixels

Transition = Literal["cut", "whip", "wipe", "flash"]

SECONDS = 0.2
# The width of a wipe's band, and how far its edge leans, as shares of the frame's width.
_BAND, _LEAN = 0.16, 0.25
_WHITE = (235, 128, 128)


def blend(
    kind: Transition, old: Sequence[Pixels], new: Sequence[Pixels], share: float, band: Sequence[int]
) -> None:
    """Change the `new` planes in place, `share` of the way through. `band` is the Y, U and V of a wipe's edge."""
    left = (1 - share) ** 2
    for before, plane, colour, white in zip(old, new, band, _WHITE, strict=True):
        height, width = plane.shape
        if kind == "flash":
            cv2.convertScaleAbs(plane, plane, 1 - 0.8 * left, white * 0.8 * left)
        elif kind == "whip":
            rest = round(width * left)
            moved = np.hstack((before[:, width - rest :], plane[:, : width - rest]))
            plane[:] = cv2.blur(moved, (round(rest * 0.12) + 1, 1))
        elif kind == "wipe":
            reach = (1 - left**0.7) * (1 + _BAND + _LEAN) * width
            is_new = np.zeros_like(plane)
            cv2.fillConvexPoly(is_new, _up_to(reach - _BAND * width, width, height), 1)
            wiped = before.copy()
            cv2.fillConvexPoly(wiped, _up_to(reach, width, height), colour)
            plane[:] = cv2.copyTo(plane, is_new, wiped)


def _up_to(reach: float, width: int, height: int) -> NDArray[np.int32]:
    """Return the outline of all that lies left of a wipe's slanted edge."""
    return np.array([(-width, 0), (reach, 0), (reach - _LEAN * width, height), (-width, height)], np.int32)
