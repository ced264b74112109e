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
from rs_factory.design.pixels import COARSE, Pixels, grid, least_contrast, over, smoothstep, tinted

# The most of a photo's edge that is blended away, and how far past the words a scrim reaches.
_FEATHER, _FADE = 150, 190
# The photo moves under the words, so the scrim leaves contrast to spare.
_SPARE = 1.15


def surround(crop: Crop, frame: Box, palette: Palette) -> Pixels:
    """Fill the frame around the photo with its own blurred edges, which fade to the ground in a busy scene."""
    (x, y), photo, product = grid(frame), crop.photo, crop.product
    depths = (x - photo.left, y - photo.top, photo.right - x, photo.bottom - y)
    clear = np.ones((y.size, x.size))
    for depth, edge, limit, own in zip(depths, photo.edges, frame.edges, product.edges, strict=True):
        if depth.min() < -1:
            feather = min(abs(own - edge) + 10, abs(limit - edge) * 3, _FEATHER)
            clear = clear * smoothstep((depth - 1 / COARSE) / feather)
    pixels = cv2.GaussianBlur(_extended(crop, frame), (0, 0), (24 if crop.picture.plain else 44) * COARSE)
    if not crop.picture.plain:
        away = np.maximum.reduce([np.broadcast_to(-depth, clear.shape) for depth in depths])
        over(pixels, tinted(_mask(0.9 * smoothstep((away + 80) / 420)), palette.ground), 0, 0)
    return np.asarray(cv2.multiply(pixels, cv2.merge([_mask(1 - clear)] * 4), scale=1 / 255))


def scrim(crop: Crop, frame: Box, palette: Palette, words: Sequence[Element], side: Side) -> Element:
    """Return the surround, under the lightest scrim of the ground's colour on which the words can be read."""
    edges, under = surround(crop, frame, palette), _extended(crop, frame)
    bare = [
        (run.colours, one.tilted(run.ink).grown(12)) for one in words for run in one.runs if not run.behind
    ]
    x, y = grid(frame)
    text = Box.around([box for _, box in bare] or [one.box for one in words])
    past = {"top": y - text.bottom, "bottom": text.top - y, "left": x - text.right, "right": text.left - x}[
        side
    ]
    past = past + 0 * x * y
    # Without words to carry, the scrim only tints the frame's edge.
    shape = smoothstep((_FADE - past) / (_FADE + 70)) * bool(bare)
    rim = smoothstep((-past - 120) / 620) * 0.85
    for strength in (0.42, 0.5, 0.58, 0.66, 0.74, 0.82, 0.9, 1, 1.2):
        wash, seen = edges.copy(), under.copy()
        over(wash, tinted(_mask(1 - (1 - np.minimum(shape * strength, 1)) * (1 - rim)), palette.ground), 0, 0)
        over(seen, wash, 0, 0)
        if all(least_contrast(seen, colours, box) >= READABLE * _SPARE for colours, box in bare):
            break
    return Element("decor", (Wash(wash, frame),), frame)


def is_light(crop: Crop, frame: Box, box: Box) -> bool:
    """Return whether the photo is so light under the box that dark words suit it."""
    left, top, right, bottom = (max(int(edge * COARSE), 0) for edge in box.edges)
    red, green, blue = np.percentile(_extended(crop, frame)[top:bottom, left:right, :3], 25, axis=(0, 1))
    return luminance((red, green, blue)) > 0.4


def _extended(crop: Crop, frame: Box) -> Pixels:
    """Draw the photo coarsely, with its edges repeated out to those of the frame."""
    picture, (x, y) = crop.picture, grid(frame)
    density, content = picture.thumbnail.shape[1] / picture.size[0], crop.content.zoomed(0.99)
    across = np.clip((x - crop.x) / crop.zoom, content.left, content.right) + 0 * y
    down = np.clip((y - crop.y) / crop.zoom, content.top, content.bottom) + 0 * x
    maps = ((along * density - 0.5).astype(np.float32) for along in (across, down))
    return np.asarray(cv2.remap(picture.thumbnail, *maps, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE))


def _mask(shares: Points) -> Pixels:
    return np.round(shares * 255).astype(np.uint8)
