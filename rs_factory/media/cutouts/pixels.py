"""A photo as keying and the checks see it (at one size, in Lab, with its edges), and their array operations."""

from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

# Every length in this package is in pixels at this size, and every colour difference in Lab's units.
SIDE = 1024
# Changes of colour from one pixel to the next. Noise and soft shadows stay below EDGE.
EDGE = 1.3
STRONG_EDGE = 3.0

Floats = NDArray[np.float32]
Mask = NDArray[np.bool_]


class Photo:
    def __init__(self, picture: Image.Image) -> None:
        small = ImageOps.contain(picture, (SIDE, SIDE), Image.Resampling.BICUBIC)
        self.picture, self.size = picture, small.size
        self.rgb = np.asarray(small)
        self.sharp_lab = np.asarray(cv2.cvtColor(self.rgb / np.float32(255), cv2.COLOR_RGB2Lab), np.float32)
        self.lab = blurred(self.sharp_lab, 1)
        self.gradient = _gradient(self.lab)

    @cached_property
    def plain(self) -> bool:
        """Whether the photo has a plain backdrop, which the product may run off on one side."""
        return sum(share < 0.02 for share in sides(self.gradient > EDGE)) >= 3

    @cached_property
    def crisp(self) -> Mask:
        """The sharp edges, however faint, such as those of glass. A blur removes them, but not a shadow's slope."""
        # Lightness alone, since JPEG stores colour in blocks that have edges of their own.
        lightness = self.lab[..., 0]
        fine, broad = _gradient(lightness), _gradient(blurred(lightness, 3))
        return (fine > 0.5) & (fine > 1.6 * broad)

    def backdrop(self, product: Mask) -> Floats:
        """Estimate the colours that the photo would have without the product."""
        return extended(self.lab, ~grown(product, 5))

    @cached_property
    def far_backdrop(self) -> Floats:
        """The backdrop as estimated from the photo's margins alone, which a leak in the key cannot have coloured."""
        return extended(self.lab, np.pad(np.zeros_like(self.crisp[16:, 16:]), 8, constant_values=True))

    def unlike_backdrop(self, product: Mask) -> Floats:
        return distance(self.lab, self.backdrop(product))


def _gradient(lab: Floats) -> Floats:
    across, down = (cv2.Sobel(lab, -1, dx, 1 - dx, scale=1 / 8) for dx in (1, 0))
    return np.asarray(np.sqrt(np.einsum("ijk->ij", np.atleast_3d(across**2 + down**2))), np.float32)


def grown(mask: Mask, by: int) -> Mask:
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * by + 1, 2 * by + 1))
    return np.asarray(cv2.dilate(mask.astype(np.uint8), disc), bool)


def shrunk(mask: Mask, by: int) -> Mask:
    return ~grown(~mask, by)


def blurred(values: Floats, sigma: float) -> Floats:
    return np.asarray(cv2.GaussianBlur(values, (0, 0), sigma), np.float32)


def resized(values: Floats, size: tuple[int, int]) -> Floats:
    how = cv2.INTER_AREA if size[0] < values.shape[1] else cv2.INTER_LINEAR
    return np.asarray(cv2.resize(values, size, interpolation=how), np.float32)


def labelled(mask: Mask) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """Return the number of each pixel's connected piece, and each piece's area. Outside the mask both are 0."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats(mask.astype(np.uint8), connectivity=4)
    areas = np.array(stats[:, cv2.CC_STAT_AREA], np.int32)
    areas[0] = 0
    return np.asarray(labels, np.int32), areas


def touching(mask: Mask, seeds: Mask) -> Mask:
    """Return the pieces of the mask that hold a seed."""
    labels, _ = labelled(mask)
    return np.isin(labels, np.unique(labels[seeds & mask]))


def without_specks(mask: Mask, area: float) -> Mask:
    labels, areas = labelled(mask)
    return np.asarray((areas >= max(area, 1))[labels])


def filled(mask: Mask) -> Mask:
    """Return the mask with its holes closed."""
    return ~touching(~mask, np.pad(np.zeros_like(mask[2:, 2:]), 1, constant_values=True))


def depth_in(mask: Mask) -> Floats:
    """Return each pixel's distance from the mask's edge."""
    return np.asarray(cv2.distanceTransform(mask.astype(np.uint8), cv2.DIST_L2, 3), np.float32)


def sides(mask: Mask) -> list[float]:
    """Return the share of each of the picture's four sides that the mask covers."""
    return [float(side.any(axis=0).mean()) for side in (mask[:3], mask[-3:], mask.T[:3], mask.T[-3:])]


def extended(colours: Floats, known: Mask) -> Floats:
    """Spread the known colours smoothly over the rest of the picture."""
    weights = known.astype(np.float32)[..., None]
    return _pushed_and_pulled(np.dstack([colours * weights, weights]))


def _pushed_and_pulled(weighted: Floats) -> Floats:
    height, width = weighted.shape[:2]
    weights = weighted[..., 3:]
    colours = np.asarray(weighted[..., :3] / np.maximum(weights, 1e-9), np.float32)
    if max(height, width) == 1:
        return colours
    coarse = _pushed_and_pulled(resized(weighted, ((width + 1) // 2, (height + 1) // 2)))
    trust = np.minimum(weights * 4, 1)
    return np.asarray(colours * trust + resized(coarse, (width, height)) * (1 - trust), np.float32)


def distance(one: Floats, other: Floats) -> Floats:
    difference = one - other
    return np.asarray(np.sqrt(np.einsum("...i,...i", difference, difference)), np.float32)
