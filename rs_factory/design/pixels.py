"""Resizes, blurs and composites arrays of pixels. Colours are always premultiplied by alpha."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image

from rs_factory.design.colours import Colour
from rs_factory.design.geometry import Box
from rs_factory.design.outlines import Points

Pixels = NDArray[np.uint8]

# Light and scrims are smooth, so they are computed at this scale and enlarged. Contrast is judged at it too.
COARSE = 1 / 6


def from_image(image: Image.Image) -> Pixels:
    # An opaque photo needs no multiplying, which for a large one is slow.
    rgba = image.convert("RGBA")
    return np.asarray(rgba.convert("RGBa") if image.has_transparency_data else rgba)


def resized(pixels: Pixels, width: float, height: float) -> Pixels:
    size = max(round(width), 1), max(round(height), 1)
    share = size[0] / pixels.shape[1]
    # Averaging is ten times slower, and a slight reduction has no need of it.
    method = cv2.INTER_CUBIC if share > 1 else cv2.INTER_LINEAR if share > 0.62 else cv2.INTER_AREA
    return np.asarray(cv2.resize(pixels, size, interpolation=method))


def blurred(mask: Pixels, sigma: float) -> Pixels:
    """Blur a mask. A wide blur is made on a small copy, which looks the same and costs far less."""
    if sigma < 0.3:
        return mask
    shrink = max(sigma / 3, 1)
    size = max(round(mask.shape[1] / shrink), 1), max(round(mask.shape[0] / shrink), 1)
    small = cv2.GaussianBlur(cv2.resize(mask, size, interpolation=cv2.INTER_AREA), (0, 0), sigma / shrink)
    return np.asarray(cv2.resize(small, mask.shape[1::-1]))


def dilated(mask: Pixels, reach: float) -> Pixels:
    if not reach:
        return mask
    distance = cv2.distanceTransform((mask < 128).astype(np.uint8), cv2.DIST_L2, 5)
    grown = (np.clip(reach + 0.5 - distance, 0, 1) * 255).astype(np.uint8)
    return np.asarray(cv2.GaussianBlur(grown, (3, 3), 0.7))


def faded(pixels: Pixels, opacity: float) -> Pixels:
    return pixels if opacity >= 1 else np.asarray(cv2.convertScaleAbs(pixels, alpha=opacity))


def tinted(mask: Pixels, colour: ArrayLike) -> Pixels:
    """Turn a mask into RGBA of one colour, or of one colour for each row."""
    column = np.full((len(mask), 1, 4), 255, np.uint8)
    column[:, 0, :3] = colour
    flat = cv2.resize(column, mask.shape[::-1], interpolation=cv2.INTER_NEAREST)
    return np.asarray(cv2.multiply(flat, cv2.merge([mask] * 4), scale=1 / 255))


def grid(frame: Box) -> tuple[Points, Points]:
    """Return the x of each column, and the y of each row, of a coarse picture of the frame."""
    across, down = (np.arange(round(side * COARSE)) + 0.5 for side in (frame.width, frame.height))
    return across[None] / COARSE, down[:, None] / COARSE


def smoothstep(value: Points) -> Points:
    clipped = np.clip(value, 0, 1)
    return np.asarray(clipped * clipped * (3 - 2 * clipped))


def least_contrast(coarse: Pixels, colours: Sequence[Colour], box: Box) -> float:
    """Return the lowest contrast of any of the colours with any pixel of a coarse picture under the box."""
    left, top, right, bottom = (max(int(edge), 0) for edge in box.scaled(COARSE).edges)
    under = coarse[top : bottom + 1, left : right + 1, :3].reshape(-1, 3)
    light = (np.vstack((colours, under)) / 255) ** 2.2 @ (0.2126, 0.7152, 0.0722) + 0.05
    ratios = light[: len(colours), None] / light[len(colours) :]
    return float(np.maximum(ratios, 1 / ratios).min(initial=21))


def over(canvas: Pixels, patch: Pixels, left: int, top: int) -> None:
    """Composite an RGBA patch onto an RGBA canvas, in place, clipped to the canvas."""
    x, y = max(left, 0), max(top, 0)
    patch = patch[y - top : max(canvas.shape[0] - top, 0), x - left : max(canvas.shape[1] - left, 0)]
    if patch.size:
        under = canvas[y : y + patch.shape[0], x : x + patch.shape[1]]
        clear = cv2.merge([cv2.bitwise_not(cv2.extractChannel(patch, 3))] * 4)
        cv2.add(cv2.multiply(under, clear, scale=1 / 255), patch, dst=under)
