"""Draws the way from one scene's last frame into the next scene's first ones."""

from collections.abc import Sequence
from typing import Literal

import cv2
import numpy as np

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
            for row, edge in enumerate(np.linspace(reach, reach - _LEAN * width, height)):
                start, end = max(int(edge - _BAND * width), 0), max(int(edge), 0)
                plane[row, start:end], plane[row, end:] = colour, before[row, end:]
