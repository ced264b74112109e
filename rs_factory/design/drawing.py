"""Turns elements into pixels."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from rs_factory.design.colours import Colour
from rs_factory.design.geometry import Box
from rs_factory.design.outlines import Points
from rs_factory.design.parts import Bitmap, Element, Figure, Part, TextRun, Wash
from rs_factory.design.pixels import Pixels, blurred, dilated, faded, over, resized, tinted


@dataclass(frozen=True)
class Sprite:
    """A drawn element: premultiplied RGBA pixels, and the position of their top left corner in the frame."""

    pixels: Pixels
    left: int
    top: int


def draw(element: Element, scale: float) -> Sprite:
    reach = Box.around(part.bounds for part in element.parts)
    area = whole_pixels(Box.around((reach, element.tilted(reach))), scale)
    canvas = np.zeros((*_shape(area), 4), np.uint8)
    # All outlines go first, or that of one word would cut into the word before it.
    runs = [run for run in element.runs if run.outline]
    for part in element.parts:
        for outlined in runs if runs and part is runs[0] else ():
            own = whole_pixels(outlined.bounds, scale)
            over(canvas, _outline(outlined, own, scale), int(own.left - area.left), int(own.top - area.top))
        own = whole_pixels(part.bounds, scale)
        over(canvas, _patch(part, own, scale), int(own.left - area.left), int(own.top - area.top))
    if element.tilt:
        x, y = element.upright.scaled(scale).moved(-area.left, -area.top).centre
        turn = cv2.getRotationMatrix2D((x - 0.5, y - 0.5), element.tilt, 1)
        canvas = np.asarray(cv2.warpAffine(canvas, turn, canvas.shape[1::-1]))
    return Sprite(canvas, int(area.left), int(area.top))


def draw_over(canvas: Pixels, elements: Iterable[Element], scale: float) -> None:
    for element in elements:
        sprite = draw(element, scale)
        over(canvas, sprite.pixels, sprite.left, sprite.top)


def whole_pixels(box: Box, scale: float) -> Box:
    """Scale the box and round it outward to even pixels, since video stores colour for every other pixel."""
    left, top, right, bottom = (edge * scale / 2 for edge in box.edges)
    return Box(
        *(2 * math.floor(edge - 0.5) for edge in (left, top)),
        *(2 * math.ceil(e + 0.5) for e in (right, bottom)),
    )


def coverage(points: Points, area: Box, scale: float, line: float = 0) -> Pixels:
    """Rasterise a polygon or a line as a mask, at twice the size: OpenCV's smoothing leaves steps in a slope."""
    rows, columns = _shape(area)
    mask = np.zeros((2 * rows, 2 * columns), np.uint8)
    sixteenths = [np.round(((points * scale - (area.left, area.top)) * 2 - 0.5) * 16).astype(np.int32)]
    if line:
        cv2.polylines(mask, sixteenths, False, 255, max(round(2 * line * scale), 1), cv2.LINE_AA, 4)
    else:
        cv2.fillPoly(mask, sixteenths, 255, cv2.LINE_AA, 4)
    return resized(mask, columns, rows)


def _patch(part: Part, area: Box, scale: float) -> Pixels:
    if isinstance(part, TextRun):
        # A gradient runs over the height of the letters, so that rows with and without marks match.
        span = (part.y - 0.75 * part.size) * scale - area.top, part.y * scale - area.top
        return _filled(faded(_letters(part, area, scale), part.opacity), part.colours, span)
    if isinstance(part, Figure):
        mask = blurred(coverage(part.points, area, scale, part.line), part.blur * scale)
        return _filled(faded(mask, part.opacity), part.colours, (0, area.height))
    if isinstance(part, Wash):
        own = part.bounds.scaled(scale)
        pixels = cv2.resize(part.pixels, (round(own.width), round(own.height)))
        left, top = round(own.left - area.left), round(own.top - area.top)
        rest = np.subtract(_shape(area), pixels.shape[:2]) - (top, left)
        return np.asarray(cv2.copyMakeBorder(pixels, top, rest[0], left, rest[1], cv2.BORDER_REPLICATE))
    return faded(_bitmap(part, area, scale), part.opacity)


def _letters(run: TextRun, area: Box, scale: float) -> Pixels:
    x, y = run.x * scale - area.left, run.y * scale - area.top
    return run.font.shape(run.text).mask(run.size * scale, x, y, _shape(area))


def _outline(run: TextRun, area: Box, scale: float) -> Pixels:
    mask = dilated(_letters(run, area, scale), run.outline * scale)
    if depth := round(run.depth * scale):
        mask = np.asarray(cv2.dilate(mask, np.ones((depth + 1, 1), np.uint8), anchor=(0, depth)))
    return tinted(mask, run.behind[0])


def _filled(mask: Pixels, colours: Sequence[Colour], span: tuple[float, float]) -> Pixels:
    stops, rows = np.linspace(*span, len(colours)), np.arange(len(mask))
    column = np.stack([np.interp(rows, stops, band) for band in zip(*colours, strict=True)], axis=1)
    return tinted(mask, column)


def _bitmap(part: Bitmap, area: Box, scale: float) -> Pixels:
    target = part.box.scaled(scale).moved(-area.left, -area.top)
    pixels = part.picture.placed(part.view, target, _shape(area))
    if part.outline is not None and not part.is_rectangle:
        return np.asarray(
            cv2.multiply(pixels, cv2.merge([coverage(part.outline, area, scale)] * 4), scale=1 / 255)
        )
    if part.effect == "silhouette":
        mask = dilated(np.ascontiguousarray(pixels[..., 3]), part.spread * scale)
        return tinted(blurred(mask, part.blur * scale), part.colour)
    return _reflection(pixels, float(part.spread * scale)) if part.effect == "reflection" else pixels


def _reflection(pixels: Pixels, length: float) -> Pixels:
    """Mirror each column about the product's underside, so that a base seen from above meets its reflection."""
    solid = pixels[..., 3] > 128
    hull = np.zeros(solid.shape, np.uint8)
    if solid.any():
        contours, _ = cv2.findContours(solid.astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
        cv2.fillConvexPoly(hull, cv2.convexHull(np.vstack(contours)), 1)
    columns, rows = np.meshgrid(*(np.arange(side, dtype=np.float32) for side in solid.shape[::-1]))
    underside = (rows * hull).max(axis=0)
    # What overhangs the base, such as a handle, is mirrored about the floor.
    underside = np.maximum(underside, underside.max() - length * 0.4)
    mirrored = cv2.remap(pixels, columns, 2 * underside - rows, cv2.INTER_LINEAR)
    strength = np.clip(1 - (rows - underside) / length, 0, 1) ** 2 * (rows >= underside)
    return np.asarray(
        cv2.multiply(mirrored, cv2.merge([(strength * 255).astype(np.uint8)] * 4), scale=1 / 255)
    )


def _shape(area: Box) -> tuple[int, int]:
    return int(area.height), int(area.width)
