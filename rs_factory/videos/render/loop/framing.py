"""Chooses the part of a picture that a scene shows. That part may reach past the picture's edges."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter

from rs_factory.design.finding import find_subject
from rs_factory.design.geometry import Box

# Each view's size as a share of the whole view, and where it looks, from the product's top (0) to its base (1).
_STILL_VIEWS = ((1, 0.25), (0.6, 0), (0.82, 0), (0.56, 1))
_CLIP_VIEWS = ((1, 0), (0.76, 0), (0.92, 0), (0.72, 0.5))
_MARGIN = 1.08
_HEADROOM = 0.06
# Enlarging by more than this looks soft.
_SHARP = 1.6
# A picture with no clear product is cropped to fill the frame, if it is no more than this much too long.
_SPARABLE = 1.45
# An edge counts as plain backdrop if the product stays this share of the picture away from it.
_CLEAR = 0.02


@dataclass(frozen=True)
class Subject:
    """Where the product is in a picture, in the picture's pixels."""

    size: tuple[int, int]
    # The product on a plain backdrop, or all of a busy scene.
    box: Box
    # The product's likely centre, from the left.
    middle: float

    @classmethod
    def of(cls, picture: Image.Image) -> "Subject":
        small = picture.resize((256, 256), reducing_gap=2)
        found, content = find_subject(small, read=False), _without_bars(small)
        # The box has a margin, which would count here as product.
        box = found.box.grown(-0.02) if found.plain else content
        return cls(picture.size, box.in_pixels(*picture.size), found.box.middle * picture.width)

    @property
    def plain_sides(self) -> tuple[bool, bool]:
        """Whether there is only backdrop along the left edge, and along the right."""
        return self.box.left > self.size[0] * _CLEAR, self.box.right < self.size[0] * (1 - _CLEAR)

    @property
    def plain_ends(self) -> tuple[bool, bool]:
        """Whether there is only backdrop along the top edge, and along the bottom."""
        return self.box.top > self.size[1] * _CLEAR, self.box.bottom < self.size[1] * (1 - _CLEAR)


def frame(subject: Subject, size: tuple[int, int], view: int, *, moving: bool, zoom: float = 1) -> Box:
    """Return the scene's widest view. A still zooms in to `zoom` times that, with the product still in view."""
    aspect, box = size[0] / size[1], subject.box
    closeness, along = (_CLIP_VIEWS if moving else _STILL_VIEWS)[view]
    tall = _whole_height(subject, aspect, moving=moving, zoom=zoom)
    if view:
        filling, whole = _filling_height(subject, aspect), tall
        tall = max(whole * closeness, min(size[1] / _SHARP, whole * closeness**0.5))
        if not all(subject.plain_sides) and filling < whole < filling * 2:
            # With no backdrop to carry on, a closer view fills the frame.
            tall = filling * (closeness / 0.92) ** 0.3
    wide, headroom = tall * aspect, _HEADROOM + (1 - zoom) / 2
    left = _clamped(_left(subject, wide, view, moving=moving), wide, subject.size[0], subject.plain_sides)

    # In a tall frame the logo hangs a seventh of the way down. In the others, captions lie along the bottom.
    upright, spare = aspect < 0.7, tall - box.height
    top, highest = box.top - spare * (0.6 if upright else 0.3), box.top - tall * (headroom + 0.1 * upright)
    if moving and subject.size[0] > subject.size[1] and not subject.plain_ends[0]:
        top = (subject.size[1] - tall) * 0.35
    elif spare < 0 or (view and highest < top):
        # In a wide frame so little of a trophy shows that a view without its top would look like a mistake.
        along = 0 if aspect > 1 and box.height > box.width else along
        top = highest + (box.bottom + tall * headroom - tall - highest) * along
    top = _clamped(top, tall, subject.size[1], subject.plain_ends)
    return Box(left, top, left + wide, top + tall)


def _without_bars(small: Image.Image) -> Box:
    """Return the share of a picture that is inside any letterbox, or inside the blur that Kling is sent."""
    colours = np.asarray(small.convert("RGB").filter(ImageFilter.GaussianBlur(0.8)), np.float32)
    down, across = (np.abs(np.gradient(colours, axis=axis)).max(axis=2) for axis in (0, 1))
    return Box(0, 0, 1, 1).grown(-_bar(across.T, down.T), -_bar(down, across))


def _bar(down: NDArray[np.float32], across: NDArray[np.float32]) -> float:
    """Return the share of the height that a bar takes: rows with no detail at both ends, up to a straight line."""
    detail, line = np.percentile(across, 98, axis=1), np.percentile(down, 40, axis=1)
    for rows in range(4, len(down) * 2 // 5):
        if max(detail[rows - 3], detail[2 - rows]) > 3.5:
            break
        if (
            max(line[rows], line[-1 - rows]) > 3
            and min(line[rows:][:2].max(), line[-2 - rows :][:2].max()) > 1.5
        ):
            return (rows + 3) / len(down)
    return 0


def _left(subject: Subject, wide: float, view: int, *, moving: bool) -> float:
    """Return the left edge of a view that is `wide` across."""
    box = subject.box
    if not all(subject.plain_sides):
        # Whoever filmed it probably kept the product nearer the middle than one frame suggests.
        return ((subject.middle + subject.size[0] / 2) / 2 if moving else subject.middle) - wide / 2
    if view % 2 and not moving and box.width > max(box.height * 1.3, wide):
        # A wide product has a left and a right to look at, in place of a top and a base.
        return box.left if view == 1 else box.right - wide
    return box.middle - wide / 2


def _filling_height(subject: Subject, aspect: float) -> float:
    """Return the height of the largest view that the picture fills."""
    return min(subject.size[1], subject.size[0] / aspect)


def _whole_height(subject: Subject, aspect: float, *, moving: bool, zoom: float) -> float:
    """Return the height of the view that shows the whole product."""
    (width, height), box, filling = subject.size, subject.box, _filling_height(subject, aspect)
    for_height, for_width = box.height * _MARGIN / zoom, box.width * _MARGIN / zoom / aspect
    if not any(subject.plain_ends) or moving:
        for_height = min(for_height, height)
    if not any(subject.plain_ends) and for_height < filling * _SPARABLE:
        for_height = min(for_height, filling)
    if not all(subject.plain_sides):
        # What runs off the side is scenery, or cut already, and some of it can go to fill the frame.
        for_width = min(for_width, width / aspect)
        for_width = min(for_width, filling * (1 if moving or for_width < filling * _SPARABLE else 1.6))
    elif moving:
        for_width = min(for_width, filling if box.width < filling * aspect * 1.2 else width / aspect)
    elif subject.plain_ends == (True, False) and box.height > height / 2:
        # A close-up, which would only leave the top of the frame empty if it were shown from further back.
        for_width = min(for_width, height * 1.06)
    # A product moves about in footage, so a clip is never cropped in on where it was in one frame.
    return max(for_height, for_width, filling * (1 if moving else 0.6))


def _clamped(start: float, length: float, limit: float, plain: tuple[bool, bool]) -> float:
    """Move a view's start inside the picture. A view too large for that aligns with an edge that cuts the product."""
    low, high = sorted((0, limit - length))
    if length <= limit or all(plain):
        return min(max(start, low), high)
    return low if plain[0] else high if plain[1] else low / 2
