"""Finds the text in a picture, with PaddleOCR's detector as the rapidocr package ships it."""

import functools
import math
import os
from collections.abc import Callable
from importlib.metadata import distribution
from typing import Any

import cv2
import numpy as np

from rs_factory.design.geometry import Box
from rs_factory.design.pixels import Pixels
from rs_factory.media.cutouts.pixels import Mask, filled, grown, touching

_WEIGHTS = "rapidocr/models/PP-OCRv6_det_small.onnx"


def find_lettering(rgb: Pixels, side: int) -> tuple[list[Box], list[Box], list[Box]]:
    """Return the lines of text, and the stickers and discs that they are on, as boxes on a square of that side."""
    texts, scale = _texts(rgb), np.tile(side / np.array(rgb.shape[1::-1]), 2)

    def found(around: Callable[[Box, Pixels], Box | None]) -> list[Box]:
        return [Box(*scale * box.edges) for text in texts[:40] if (box := around(text, rgb))]

    return [Box(*scale * box.edges) for box in texts], found(_sticker_around), found(_disc_around)


def _texts(rgb: Pixels) -> list[Box]:
    """Return a box, in the picture's pixels, for each line of text."""
    height, width = rgb.shape[:2]
    # The detector takes blue first, and sides that are multiples of 32.
    padded = np.pad(rgb[..., ::-1], ((0, -height % 32), (0, -width % 32), (0, 0)), mode="edge")
    pixels = (padded / 127.5 - 1).astype(np.float32).transpose(2, 0, 1)[None]
    chance = _detector().run(None, {"x": pixels})[0][0, 0, :height, :width]
    count, labels, stats, _ = cv2.connectedComponentsWithStats((chance > 0.3).astype(np.uint8))
    sums = np.bincount(np.asarray(labels, np.intp).ravel(), chance.ravel(), count)
    return [
        # The detector marks only the core of a line.
        Box(left, top, left + wide, top + tall).grown(0.8 * area / (wide + tall))
        for (left, top, wide, tall, area), total in zip(stats[1:].tolist(), sums[1:], strict=True)
        # It sometimes takes a whole product for one great letter.
        if area > 40 and total > 0.75 * area and min(wide, tall) < 0.13 * max(width, height)
    ]


def _sticker_around(text: Box, rgb: Pixels) -> Box | None:
    """Return the patch of flat colour that the text is printed on. A real surface is never so even."""
    under = rgb[area_of(text)].reshape(-1, 3)
    colours, counts = np.unique(under // 8, axis=0, return_counts=True)
    colour = np.median(under[(under // 8 == colours[counts.argmax()]).all(axis=1)], axis=0)
    unlike = np.abs(rgb - colour.astype(np.int16)).max(axis=2)
    patch = touching(unlike < 7, painted([text], rgb.shape))
    left, top, wide, tall = cv2.boundingRect(patch.astype(np.uint8))
    box = Box(left, top, left + wide, top + tall)
    is_flat = patch.sum() > 0.4 * wide * tall and box.holds(text.grown(-0.2 * text.height))
    if not is_flat or wide * tall > 0.16 * patch.size:
        return None
    # A sticker ends sharply, where a patch of a smooth backdrop fades.
    whole = filled(patch)
    return box if np.percentile(unlike[grown(whole, 5) & ~grown(whole, 3)], 25) > 20 else None


def _disc_around(text: Box, rgb: Pixels) -> Box | None:
    """Return the circle that the text is in the middle of, as on a see-through badge or a round logo."""
    reach = min(max(text.width, text.height) * 1.2, 0.3 * min(rgb.shape[:2]))
    rows, columns = area_of(Box.centred(*text.centre, 2.4 * reach, 2.4 * reach))
    grey = cv2.GaussianBlur(cv2.cvtColor(rgb[rows, columns], cv2.COLOR_RGB2GRAY), (0, 0), 1)
    least = round(text.width * 0.45)
    circles = cv2.HoughCircles(
        grey, cv2.HOUGH_GRADIENT_ALT, 1.5, 1, None, 150, 0.7, least, max(round(reach), least + 1)
    )
    discs = (
        Box.centred(x + columns.start, y + rows.start, 2.1 * radius, 2.1 * radius)
        for x, y, radius in ([] if circles is None else circles.reshape(-1, 3).tolist())
    )
    around = (one for one in discs if math.dist(one.centre, text.centre) < one.width / 4)
    return max(around, key=lambda one: one.area, default=None)


def area_of(box: Box) -> tuple[slice, slice]:
    """Return the rows and columns that a box covers."""
    left, top, right, bottom = (max(round(edge), 0) for edge in box.edges)
    return slice(top, max(bottom, top + 1)), slice(left, max(right, left + 1))


def painted(boxes: list[Box], shape: tuple[int, ...]) -> Mask:
    mask = np.zeros(shape[:2], bool)
    for box in boxes:
        mask[area_of(box)] = True
    return mask


@functools.cache
def _detector() -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.enable_cpu_mem_arena = 2, False
    # A thread that spins while it waits would take a core from the row's other steps.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    weights = str(distribution("rapidocr").locate_file(_WEIGHTS))
    return onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])
