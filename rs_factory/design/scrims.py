"""Prepares a photo for words: extends it to the frame's edges, and shades it so that they can be read."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from rs_factory.design.colours import INK, READABLE, mixed
from rs_factory.design.crops import Crop
from rs_factory.design.geometry import Box, Side
from rs_factory.design.outlines import Points
from rs_factory.design.palette import Palette
from rs_factory.design.parts import Element, Wash
from rs_factory.design.pixels import COARSE, Pixels, blurred, grid, least_contrast, over, smoothstep, tinted

# How far past the words a scrim reaches.
_FADE = 170
# The photo moves under the words, so the scrim leaves contrast to spare.
_SPARE = 1.15
# The least busy backdrop between the product and an edge that is extended, and the most that is used.
_LEAST_MARGIN, _WIDEST_MARGIN = 40, 240
# A longer extension of a busy backdrop shows as streaks: where it is nearly even, and under words.
_MOST_EVEN, _MOST_HIDDEN = 480, 340


def can_extend(crop: Crop, frame: Box, side: Side | None, *, sideways: bool = False) -> bool:
    """Return whether the photo has backdrop to extend, at each edge that falls short of the frame.

    An even backdrop extends unseen. A busy one is a smear, unless it lies under the words on `side`.
    With `sideways`, panels end the photo above and below.
    """
    grey, seen = _coarse(crop, frame)[..., 1], crop.photo.intersection(frame)
    for axis, edge, inward, margin in _gaps(crop, frame):
        if axis and sideways:
            continue
        depths = 12, 16 + _depth(margin) / 2
        step, grain = _roughness(grey, seen, axis, [edge + inward * depth for depth in depths])
        is_hidden = side and axis == (side in ("top", "bottom"))
        most = (math.inf if crop.picture.filmed else _MOST_HIDDEN) if is_hidden else 0
        length = abs(edge - frame.span(axis)[inward < 0])
        is_even = step < 22 and grain < (2 if crop.picture.plain or length < _MOST_EVEN else 0.8)
        if not (is_even or (length < most and margin >= _LEAST_MARGIN)):
            return False
    return True


def _roughness(grey: Pixels, seen: Box, axis: int, places: Sequence[float]) -> tuple[float, float]:
    """Return the largest and the mean change of grey along the photo's lines at those places on an axis."""
    along = np.moveaxis(grey.astype(np.float32), 1 - axis, 0)
    first, last = (round(one * COARSE) for one in seen.span(1 - axis))
    lines = along.take([int(place * COARSE) for place in places], 0, mode="clip")[:, first + 2 : last - 2]
    step = np.abs(lines[:, 2:] - lines[:, :-2]).max(initial=0)
    return float(step), float(np.abs(np.diff(lines)).sum() / max(lines.size, 1))


def extension(crop: Crop, frame: Box) -> Element:
    return Element("decor", (Wash(_extended(crop, frame)[0], frame),), frame)


def scrim(crop: Crop, frame: Box, palette: Palette, words: Sequence[Element], side: Side) -> Element:
    """Return the photo's extension, under the lightest scrim on which the words can be read."""
    extended, under = _extended(crop, frame)
    bare = [
        (run.colours, one.tilted(run.ink).grown(12))
        for one in words
        for run in one.runs
        if not run.behind or run.outline
    ]
    if crop.picture.filmed:
        # Anything may pass under the words later in a clip, so the scrim allows for the worst.
        under[..., :3] = 255 if palette.is_dark else 40
    x, y = grid(frame)
    text = Box.around([box for _, box in bare] or [one.box for one in words])
    pasts = {"top": y - text.bottom, "bottom": text.top - y, "left": x - text.right, "right": text.left - x}
    past = pasts[side] + 0 * x * y
    # Words on plates need no scrim, unless it is to hide an extension.
    is_needed = bool(bare) or (side != "bottom" and not (crop.covers(frame) or crop.picture.plain))
    shape = smoothstep((_FADE - past) / (_FADE + 70)) * is_needed
    # A colour would stain the product, so it begins only where the photo is already dark.
    shade = mixed(INK, palette.ground, 0.3) if palette.is_dark else palette.ground
    tint = tinted(_mask(smoothstep((40 - past) / 460) * 0.85 * is_needed), palette.soft_glow)
    # Outlined letters bring their own contrast, and need only a calmer ground.
    ratio = 2.2 if any(run.outline for one in words for run in one.runs) else READABLE * _SPARE
    for strength in (0.2, 0.3, 0.4, 0.5, 0.58, 0.66, 0.74, 0.82, 0.9, 1, 1.2):
        wash, seen = tinted(_mask(shape * strength), shade), under.copy()
        over(wash, tint, 0, 0)
        over(seen, wash, 0, 0)
        if all(least_contrast(seen, colours, box) >= ratio for colours, box in bare):
            break
    over(extended, wash, 0, 0)
    return Element("decor", (Wash(extended, frame),), frame)


def is_pale(crop: Crop, frame: Box, box: Box) -> bool:
    """Return whether most of the extended photo under the box is near white. A dark scrim would turn it grey."""
    left, top, right, bottom = (max(int(edge * COARSE), 0) for edge in box.grown(1 / COARSE).edges)
    under = _extended(crop, frame)[1][top:bottom, left:right, :3]
    return bool(np.percentile(under.min(axis=2), 25) > 150)


def _extended(crop: Crop, frame: Box) -> tuple[Pixels, Pixels]:
    """Return the extension, and the photo under it. It is the photo's margin: mirrored, stretched and out of focus."""
    (x, y), photo = grid(frame), _coarse(crop, frame)
    sources, alpha, away = [x + 0 * y, y + 0 * x], 0 * x * y, 0 * x * y
    for axis, edge, inward, margin in _gaps(crop, frame):
        beyond, depth = (edge - sources[axis]) * inward, _depth(margin)
        mirrored = 10 + 0.5 * depth * (1 - np.exp(-np.maximum(beyond, 0) / depth))
        sources[axis] = np.where(beyond > -10, edge + inward * mirrored, sources[axis])
        alpha, away = (
            np.maximum(alpha, smoothstep(1 + (beyond + 8) / (0.7 * depth))),
            np.maximum(away, beyond),
        )
    across, down = ((one * COARSE - 0.5).astype(np.float32) for one in sources)
    stretched = np.asarray(
        cv2.remap(photo, across, down, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE), np.uint8
    )
    extended = blurred(stretched, 1.5)
    # Far from the photo, its margin would show as streaks.
    over(extended, _masked(blurred(stretched, 14), _mask(smoothstep(away / 260))), 0, 0)
    extended = _masked(extended, _mask(alpha))
    over(photo, extended, 0, 0)
    return extended, photo


def _depth(margin: float) -> float:
    """Return how much of the backdrop beside the product an extension draws on."""
    return min(max(margin, 20), _WIDEST_MARGIN)


def _coarse(crop: Crop, frame: Box) -> Pixels:
    x, y = grid(frame)
    return crop.picture.placed(crop.bitmap(frame).view, frame.scaled(COARSE), (y.size, x.size))


def _gaps(crop: Crop, frame: Box) -> list[tuple[int, float, int, float]]:
    """List the photo's edges inside the frame: the axis, the place, the way inward and the distance to the product."""
    edges = zip(crop.photo.edges, frame.edges, crop.product.edges, (1, 1, -1, -1), strict=True)
    return [
        (number % 2, edge, inward, (product - edge) * inward)
        for number, (edge, outer, product, inward) in enumerate(edges)
        if (edge - outer) * inward > 1
    ]


def _mask(shares: Points) -> Pixels:
    return np.asarray(np.round(np.minimum(shares, 1) * 255), np.uint8)


def _masked(pixels: Pixels, mask: Pixels) -> Pixels:
    return np.asarray(cv2.multiply(pixels, cv2.merge([mask] * 4), scale=1 / 255))
