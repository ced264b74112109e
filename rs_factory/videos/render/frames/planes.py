"""Composites pictures as the encoder takes them: BT.709 luma at full size, and two chroma planes at half."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from rs_factory.design.colours import Colour
from rs_factory.design.drawing import Sprite
from rs_factory.design.geometry import Box
from rs_factory.design.pixels import Pixels

Matrix = NDArray[np.float64]

_LUMA = np.array([0.2126, 0.7152, 0.0722])
_FROM_RGB = (
    np.array([_LUMA * 219, (np.eye(3)[2] - _LUMA) / 1.8556 * 224, (np.eye(3)[0] - _LUMA) / 1.5748 * 224])
    / 255
)
_OFFSETS = np.array([16, 128, 128])
# Black's offsets come in through alpha, so the planes are multiplied by it as the colours were.
_FROM_RGBA = np.column_stack((_FROM_RGB, _OFFSETS / 255))


@dataclass(frozen=True)
class Patch:
    """A piece of a frame as premultiplied Y, U and V planes, and then alpha. It starts at an even pixel."""

    planes: tuple[Pixels, ...]
    left: int
    top: int

    @classmethod
    def of(cls, sprite: Sprite) -> "Patch":
        luma, alpha = cv2.transform(sprite.pixels, _FROM_RGBA[:1]), cv2.extractChannel(sprite.pixels, 3)
        colour = cv2.split(cv2.transform(halved(sprite.pixels), _FROM_RGBA[1:]))
        planes = tuple(np.asarray(plane, np.uint8) for plane in (luma, *colour, alpha))
        return cls(planes, sprite.left, sprite.top)

    @property
    def box(self) -> Box:
        height, width = self.planes[0].shape
        return Box(self.left, self.top, self.left + width, self.top + height)

    def warped(self, matrix: Matrix, area: Box, border: int = cv2.BORDER_CONSTANT) -> "Patch":
        """Transform the patch by an affine matrix in the frame's coordinates, and keep the even pixels of `area`."""
        size = int(area.width), int(area.height)
        planes = tuple(
            np.asarray(
                cv2.warpAffine(plane, own, (size[0] // step, size[1] // step), borderMode=border), np.uint8
            )
            for plane, own, step in self._transforms(matrix, area)
        )
        return Patch(planes, int(area.left), int(area.top))

    def warp_into(self, frame: Sequence[Pixels], matrix: Matrix, area: Box) -> None:
        """Transform an opaque patch, and write it over that area of a frame's planes."""
        area = area.intersection(Box(0, 0, *frame[0].shape[::-1]))
        for (plane, own, step), whole in zip(self._transforms(matrix, area), frame, strict=True):
            if area.area:
                under = whole[_slices(area, step)]
                cv2.warpAffine(plane, own, under.shape[::-1], under, borderMode=cv2.BORDER_REPLICATE)

    def _transforms(self, matrix: Matrix, area: Box) -> Iterator[tuple[Pixels, Matrix, int]]:
        linear = matrix[:, :2]
        shift = linear @ (self.left, self.top) + matrix[:, 2] - (area.left, area.top)
        for plane, step in zip(self.planes, (1, 2, 2, 1), strict=False):
            # OpenCV counts from the middle of the first pixel, not from its corner.
            yield plane, np.column_stack((linear, shift / step + (linear.sum(axis=1) - 1) / 2)), step

    def lit(self, share: float) -> "Patch":
        """Brighten a slanted band, which is `share` of its way across the patch."""
        luma, *others = self.planes
        along = np.add.outer(np.linspace(0, 0.45, 64), np.linspace(0, 0.55, 64))
        band = (170 * np.exp(-(((along - share * 1.3 + 0.15) / 0.06) ** 2))).astype(np.uint8)
        # Light is caught by what is bright already, as on metal, and never exceeds the patch's own opacity.
        caught = cv2.multiply(luma, cv2.resize(band, luma.shape[::-1]), scale=1 / 160)
        return Patch((np.minimum(cv2.add(luma, caught), self.planes[3]), *others), self.left, self.top)

    def masked(self, mask: Pixels) -> "Patch":
        """Multiply the patch by a mask. A patch with no alpha takes the mask as its alpha."""
        half = halved(mask)
        pairs = zip(self.planes, (mask, half, half, mask), strict=False)
        planes = [np.asarray(cv2.multiply(plane, by, scale=1 / 255), np.uint8) for plane, by in pairs]
        return Patch((*planes, mask)[:4], self.left, self.top)


def split(frame: Pixels, size: tuple[int, int]) -> tuple[Pixels, ...]:
    """Return views of the three planes in a frame's bytes."""
    width, height = size
    colour = frame[width * height :].reshape(2, height // 2, width // 2)
    return frame[: width * height].reshape(height, width), colour[0], colour[1]


class Stamp:
    """A patch, cut to the frame and ready to be laid on it any number of times."""

    def __init__(self, patch: Patch, size: tuple[int, int]) -> None:
        seen = patch.box.intersection(Box(0, 0, *size))
        self._planes = []
        for band in _bands(patch, seen) if seen.area else ():
            inside = band.moved(-patch.left, -patch.top)
            clear = np.asarray(cv2.bitwise_not(patch.planes[3][_slices(inside, 1)]), np.uint8)
            half = halved(clear)
            for index, (through, step) in enumerate(((clear, 1), (half, 2), (half, 2))):
                self._planes.append(
                    (index, _slices(band, step), patch.planes[index][_slices(inside, step)], through)
                )

    def lay(self, planes: Sequence[Pixels]) -> None:
        for index, where, own, through in self._planes:
            under = planes[index][where]
            cv2.multiply(under, through, dst=under, scale=1 / 255)
            cv2.add(under, own, dst=under)


def _bands(patch: Patch, seen: Box) -> list[Box]:
    """Return the runs of rows that the patch has anything in. A scrim leaves the middle of the frame alone."""
    alpha = patch.planes[3][_slices(seen.moved(-patch.left, -patch.top), 1)]
    filled = alpha.max(axis=1).reshape(-1, 2).any(axis=1)
    edges = np.flatnonzero(np.diff(filled, prepend=False, append=False)).reshape(-1, 2) * 2 + seen.top
    return [Box(seen.left, top, seen.right, bottom) for top, bottom in edges]


def to_yuv(colour: Colour) -> list[int]:
    return [round(value) for value in _FROM_RGB @ colour + _OFFSETS]


def to_rgb(frame: Pixels, size: tuple[int, int]) -> Pixels:
    planes = cv2.merge([cv2.resize(plane, size) for plane in split(frame, size)])
    back = np.linalg.inv(_FROM_RGB)
    return np.asarray(cv2.transform(planes, np.column_stack((back, -back @ _OFFSETS))))


def halved(plane: Pixels) -> Pixels:
    return np.asarray(
        cv2.resize(plane, (plane.shape[1] // 2, plane.shape[0] // 2), interpolation=cv2.INTER_AREA)
    )


def _slices(box: Box, step: int) -> tuple[slice, slice]:
    left, top, right, bottom = (int(edge) // step for edge in box.edges)
    return slice(top, bottom), slice(left, right)
