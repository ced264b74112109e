"""Scores how much each pixel of a thumbnail stands out from the backdrop, with no model."""

import cv2
import numpy as np

from rs_factory.design.pixels import Pixels
from rs_factory.media.cutouts.pixels import Floats, Mask, blurred, distance, touching


def lab_of(rgb: Pixels) -> Floats:
    return blurred(np.asarray(cv2.cvtColor(rgb / np.float32(255), cv2.COLOR_RGB2Lab), np.float32), 0.8)


def edges_of(lab: Floats) -> tuple[Floats, Floats]:
    """Return the change of colour from one pixel to the next: down, and across."""
    down, across = (np.linalg.norm(np.gradient(lab, axis=axis), axis=2) for axis in (0, 1))
    return down, across


def on_plain_backdrop(lab: Floats, ignored: Mask) -> Mask | None:
    """Return the product's edges, or None if the backdrop has edges of its own."""
    down, across = edges_of(lab)
    edges = np.hypot(down, across) * ~ignored
    lightness = np.median(lab[_rim(lab), 0])
    # Glass on white has very faint edges, so the floor is only just above the backdrop's own grain.
    # A dark floor's faint edges are a reflection.
    faintest = 0.6 if lightness > 50 else 1.5
    # A catalogue picture on pure white is often cropped so close that its product is in the rim.
    usual = 55 if lightness > 98.5 else 80
    floor = max(faintest, 2.5 * float(np.percentile(edges[_rim(lab)], usual)))
    upright = cv2.dilate(((across > floor) & ~ignored).astype(np.uint8), np.ones((5, 9), np.uint8)) > 0
    # A level edge that runs out of the picture is the end of the table.
    table = touching((edges > floor) & ~upright, _rim(lab))
    return (edges > floor) & ~table if floor < 1.8 else None


def saliency(lab: Floats) -> Floats:
    """Score from 0 to 1 what is fenced off from the picture's edges, unlike their colours, and more detailed."""
    smooth, rim = blurred(lab, 1.2), _rim(lab)
    colours = smooth[rim][:: rim.sum() // 100]
    # Not the very nearest colour, since the product itself may touch an edge.
    unlike = np.partition([distance(smooth, colour) for colour in colours], 4, axis=0)[4]
    detail = blurred(np.hypot(*edges_of(lab)), 2)
    more_detailed = np.clip(detail / (np.percentile(detail[rim], 80) + 0.3) - 1, 0, 2) / 2
    return scaled(scaled(_barrier(smooth)) + scaled(np.sqrt(unlike)) + more_detailed)


def central(shape: tuple[int, ...]) -> Floats:
    """Return weights that fall from 1 in the middle of a picture to a seventh in its corners."""
    y, x = np.meshgrid(*(np.linspace(-1, 1, side, dtype=np.float32) for side in shape[:2]), indexing="ij")
    return np.asarray(np.exp(-(x**2 + y**2)), np.float32)


def scaled(scores: Floats) -> Floats:
    low, high = np.percentile(scores, (5, 99.7))
    return np.asarray(np.clip((scores - low) / max(high - low, 1e-3), 0, 1), np.float32)


def _barrier(lab: Floats) -> Floats:
    """Return the minimum barrier distance: the least range of colour on any path from the picture's edge."""
    high, low = lab.copy(), lab.copy()
    cost = np.pad(np.full_like(lab[2:, 2:], np.inf), ((1, 1), (1, 1), (0, 0)))
    for turn in range(8):
        colour, highs, lows, costs = (np.rot90(each, turn) for each in (lab, high, low, cost))
        for row in range(1, len(colour)):
            top, bottom = np.maximum(highs[row - 1], colour[row]), np.minimum(lows[row - 1], colour[row])
            better = top - bottom < costs[row]
            for kept, new in ((highs, top), (lows, bottom), (costs, top - bottom)):
                np.copyto(kept[row], new, where=better)
    return np.asarray(cost.sum(axis=2), np.float32)


def _rim(lab: Floats) -> Mask:
    return np.pad(np.zeros(lab[12:, 12:].shape[:2], bool), 6, constant_values=True)
