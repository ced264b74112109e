"""Draws what lies between a photo and its words: the photo's edges carried on to the frame's, and a scrim."""

from collections.abc import Sequence

import cv2
import numpy as np

from rs_factory.design.colours import READABLE, luminance
from rs_factory.design.crops import Crop
from rs_factory.design.geometry import Box, Side
from rs_factory.design.outlines import Points
from rs_factory.design.palette import Palette
from rs_factory.design.parts import Element, Wash
from rs_factory.design.pixels import COARSE, Pixels, blurred, grid, least_contrast, over, smoothstep, tinted

# The most of a photo's edge that is blended away, and how far past the words a scrim reaches.
_FEATHER, _FADE = 130, 190
# The photo moves under the words, so the scrim leaves contrast to spare.
_SPARE = 1.15


def surround(crop: Crop, frame: Box) -> Pixels:
    """Fill the frame around the photo with its own edges, more blurred the further they are from it."""
    (x, y), photo, product = grid(frame), crop.photo, crop.product
    depths = (x - photo.left, y - photo.top, photo.right - x, photo.bottom - y)
    clear, away = np.ones((y.size, x.size)), np.zeros((y.size, x.size))
    for depth, edge, limit, own in zip(depths, photo.edges, frame.edges, product.edges, strict=True):
        if depth.min() < -1:
            feather = min(abs(own - edge) + 10, abs(limit - edge) * 0.6 + 10, _FEATHER)
            clear, away = clear * smoothstep((depth - 1 / COARSE) / feather), np.maximum(away, -depth)
    near, far = (blurred(_extended(crop, frame), blur * COARSE) for blur in (15, 110))
    share = smoothstep(away / 130).astype(np.float32)
    pixels = cv2.blendLinear(near, far, 1 - share, share)
    return np.asarray(cv2.multiply(pixels, cv2.merge([_mask(1 - clear)] * 4), scale=1 / 255), np.uint8)


def scrim(crop: Crop, frame: Box, palette: Palette, words: Sequence[Element], side: Side) -> Element:
    """Return the surround, under the lightest scrim of the ground's colour on which the words can be read."""
    edges, under = surround(crop, frame), _extended(crop, frame)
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
    past = {"top": y - text.bottom, "bottom": text.top - y, "left": x - text.right, "right": text.left - x}[
        side
    ]
    past = past + 0 * x * y
    # Without words to carry, the scrim only tints the frame's edge.
    shape = smoothstep((_FADE - past) / (_FADE + 70)) * bool(bare)
    # Past the photo's edge there is only blur, which the ground's colour takes over from.
    edge = getattr(crop.photo, side)
    outside = {"top": edge - y, "bottom": y - edge, "left": edge - x, "right": x - edge}[side]
    rim = np.maximum(smoothstep((-past - 120) / 620) * 0.8, smoothstep((outside + 130) / 400) * 0.9)
    # Outlined letters bring their own contrast, and need only a calmer ground.
    ratio = 2.2 if any(run.outline for one in words for run in one.runs) else READABLE * _SPARE
    for strength in (0.42, 0.5, 0.58, 0.66, 0.74, 0.82, 0.9, 1, 1.2):
        wash, seen = edges.copy(), under.copy()
        over(wash, tinted(_mask(1 - (1 - np.minimum(shape * strength, 1)) * (1 - rim)), palette.ground), 0, 0)
        over(seen, wash, 0, 0)
        if all(least_contrast(seen, colours, box) >= ratio for colours, box in bare):
            break
    return Element("decor", (Wash(wash, frame),), frame)


def is_light(crop: Crop, frame: Box, box: Box) -> bool:
    """Return whether the photo is so light under the box that dark words suit it."""
    left, top, right, bottom = (max(int(edge * COARSE), 0) for edge in box.edges)
    red, green, blue = np.percentile(_extended(crop, frame)[top:bottom, left:right, :3], 25, axis=(0, 1))
    return luminance((red, green, blue)) > 0.4


def _extended(crop: Crop, frame: Box) -> Pixels:
    """Draw the photo coarsely, out to the frame's edges. Beyond its own, it mirrors its margins, never its product."""
    picture, maps = crop.picture, []
    density, content = picture.thumbnail.shape[1] / picture.size[0], crop.content.zoomed(0.975)
    for axis, (along, start) in enumerate(zip(grid(frame), (crop.x, crop.y), strict=True)):
        at, (low, high), (first, last) = (
            (along - start) / crop.zoom,
            content.span(axis),
            picture.box.span(axis),
        )
        before, after = (np.clip(gap * 0.6, 0.01, (high - low) * 0.14) for gap in (first - low, high - last))
        at = np.where(at < low, low + before * np.tanh((low - at) / before / 2), at)
        at = np.where(at > high, high - after * np.tanh((at - high) / after / 2), at)
        maps.append(at * density - 0.5)
    across, down = (one.astype(np.float32) for one in np.broadcast_arrays(*maps))
    return np.asarray(
        cv2.remap(picture.thumbnail, across, down, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    )


def _mask(shares: Points) -> Pixels:
    return np.round(shares * 255).astype(np.uint8)
