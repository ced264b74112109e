"""Draws a view of a photo, and fills in the part of the view that lies beyond the photo's edges."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageEnhance, ImageFilter, ImageOps

from rs_factory.design.colours import WHITE, Colour, contrast, mixed
from rs_factory.design.geometry import Box
from rs_factory.videos.render.logo import mean_colour
from rs_factory.videos.render.loop.framing import Subject

_FILL_SIDE = 160


def on_backdrop(cutout: Image.Image, shade: Colour) -> Image.Image:
    """Put a cut-out on a lit backdrop of this shade, or of grey if the cut-out would be hard to see on it."""
    if contrast(mean_colour(cutout), mixed(shade, WHITE, 0.15)) < 1.8:
        shade = (206, 208, 214) if contrast(shade, WHITE) > 4 else (34, 36, 44)
    margin = max(cutout.size) // 12
    size = cutout.width + 2 * margin, cutout.height + 2 * margin
    glow = Image.radial_gradient("L").resize(size, Image.Resampling.BILINEAR)
    backdrop = ImageOps.colorize(glow, mixed(shade, WHITE, 0.22), mixed(shade, WHITE, 0.05), whitepoint=180)
    backdrop.paste(cutout, (margin, margin), cutout)
    return backdrop


def draw_view(picture: Image.Image, subject: Subject, view: Box, size: tuple[int, int]) -> Image.Image:
    """Draw the view, stretched to `size`, which need not have the view's proportions."""
    seen = view.intersection(Box(0, 0, *picture.size))
    left, top, right, bottom = placed(seen, view, size)
    part = picture.resize(
        (right - left, bottom - top), Image.Resampling.BICUBIC, (seen.left, seen.top, seen.right, seen.bottom)
    )
    if part.size == size:
        return part
    beyond = left > 0, right < size[0], top > 0, bottom < size[1]
    plain = *subject.plain_sides, *subject.plain_ends
    if all(is_plain for is_plain, needed in zip(plain, beyond, strict=True) if needed):
        drawn = _extended(part, (left, top), size)
        drawn.paste(part, (left, top), _feathered(part.size, subject.box, seen, beyond))
    else:
        drawn = _blurred(picture, view, size)
        drawn.paste(part, (left, top))
    return drawn


def placed(part: Box, view: Box, size: tuple[int, int]) -> tuple[int, int, int, int]:
    """Return where a part of the view falls in a frame of this size, in even pixels."""
    across, down = size[0] / view.width / 2, size[1] / view.height / 2
    left = min(round((part.left - view.left) * across) * 2, size[0] - 2)
    top = min(round((part.top - view.top) * down) * 2, size[1] - 2)
    right, bottom = round((part.right - view.left) * across) * 2, round((part.bottom - view.top) * down) * 2
    return left, top, max(right, left + 2), max(bottom, top + 2)


def _extended(part: Image.Image, at: tuple[int, int], size: tuple[int, int]) -> Image.Image:
    """Extend a plain backdrop outward, so that the photo seems to have been taken from further back."""
    across, down = _FILL_SIDE / size[0], _FILL_SIDE / size[1]
    small = part.resize(
        (max(round(part.width * across), 1), max(round(part.height * down), 1)), Image.Resampling.BOX
    )
    left = min(round(at[0] * across), _FILL_SIDE - small.width)
    top = min(round(at[1] * down), _FILL_SIDE - small.height)
    margins = (top, _FILL_SIDE - small.height - top), (left, _FILL_SIDE - small.width - left), (0, 0)
    near = Image.fromarray(np.pad(np.asarray(small), margins, mode="edge"))
    # Streaks from the last row of pixels melt away with distance.
    closeness = Image.new("L", near.size)
    closeness.paste(255, (left - 8, top - 8, left + small.width + 8, top + small.height + 8))
    outside = near.filter(ImageFilter.GaussianBlur(5))
    fill = Image.composite(near, outside, closeness.filter(ImageFilter.GaussianBlur(4)))
    return fill.resize(size, Image.Resampling.BILINEAR)


def _feathered(size: tuple[int, int], product: Box, seen: Box, beyond: tuple[bool, ...]) -> Image.Image:
    """Return a mask that is opaque over the product, and fades out toward the edges that are extended."""
    gaps = (
        (product.left - seen.left) / seen.width,
        (seen.right - product.right) / seen.width,
        (product.top - seen.top) / seen.height,
        (seen.bottom - product.bottom) / seen.height,
    )
    left, right, top, bottom = (
        min(max(gap * 0.7 * on, 1e-6), 0.12) for gap, on in zip(gaps, beyond, strict=True)
    )

    def ramp(length: int, rise: float, fall: float) -> NDArray[np.uint8]:
        at = (np.arange(length) + 0.5) / length
        return np.asarray(np.minimum(np.minimum(at / rise, (1 - at) / fall), 1) * 255, dtype=np.uint8)

    return Image.fromarray(np.minimum.outer(ramp(size[1], top, bottom), ramp(size[0], left, right)))


def _blurred(picture: Image.Image, view: Box, size: tuple[int, int]) -> Image.Image:
    small = (_FILL_SIDE, max(round(_FILL_SIDE * view.height / view.width), 1))
    fill = ImageOps.fit(picture, small, Image.Resampling.BOX).filter(
        ImageFilter.GaussianBlur(min(small) / 16)
    )
    return ImageEnhance.Brightness(fill).enhance(0.8).resize(size, Image.Resampling.BILINEAR)
