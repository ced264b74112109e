"""Shades a photo under its words, so that they can be read."""

from collections.abc import Sequence

import numpy as np

from rs_factory.design.colours import READABLE, luminance
from rs_factory.design.crops import Crop
from rs_factory.design.geometry import Box, Side
from rs_factory.design.palette import Palette
from rs_factory.design.parts import Element, Wash
from rs_factory.design.pixels import COARSE, Pixels, grid, least_contrast, over, smoothstep, tinted

# How far past the words a scrim reaches.
_FADE = 190
# The photo moves under the words, so the scrim leaves contrast to spare.
_SPARE = 1.15


def scrim(crop: Crop, frame: Box, palette: Palette, words: Sequence[Element], side: Side) -> Element:
    """Return the lightest scrim of the ground's colour on which the words can be read."""
    under = _coarse(crop, frame)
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
    # Words on plates need no scrim.
    shape = smoothstep((_FADE - pasts[side] + 0 * x * y) / (_FADE + 70)) * bool(bare)
    # Outlined letters bring their own contrast, and need only a calmer ground.
    ratio = 2.2 if any(run.outline for one in words for run in one.runs) else READABLE * _SPARE
    for strength in (0.42, 0.5, 0.58, 0.66, 0.74, 0.82, 0.9, 1, 1.2):
        mask = np.round(np.minimum(shape * strength, 1) * 255).astype(np.uint8)
        wash, seen = tinted(mask, palette.ground), under.copy()
        over(seen, wash, 0, 0)
        if all(least_contrast(seen, colours, box) >= ratio for colours, box in bare):
            break
    return Element("decor", (Wash(wash, frame),), frame)


def lightness(crop: Crop, frame: Box, box: Box) -> float:
    """Return the luminance that three quarters of the photo under the box exceed."""
    left, top, right, bottom = (max(int(edge * COARSE), 0) for edge in box.edges)
    red, green, blue = np.percentile(_coarse(crop, frame)[top:bottom, left:right, :3], 25, axis=(0, 1))
    return luminance((red, green, blue))


def _coarse(crop: Crop, frame: Box) -> Pixels:
    x, y = grid(frame)
    return crop.picture.placed(crop.bitmap(frame).view, frame.scaled(COARSE), (y.size, x.size))
