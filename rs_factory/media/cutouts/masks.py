"""Chooses the mask of a photo on a plain backdrop (the key, the model's, or none), and gives it a clean edge."""

import logging
from collections.abc import Callable

import numpy as np
from PIL import Image

from rs_factory.media.cutouts.checks import hue_fault, inside_fault, key_fault, model_fault
from rs_factory.media.cutouts.keying import key, settled
from rs_factory.media.cutouts.pixels import (
    SIDE,
    STRONG_EDGE,
    Floats,
    Mask,
    Photo,
    blurred,
    extended,
    resized,
    shrunk,
    sides,
    touching,
    without_specks,
)

Segment = Callable[[Image.Image], Floats]

_log = logging.getLogger(__name__)
# Below this a cut-out has to be enlarged so much that its edge shows.
_SMALLEST_SIDE = 300


def product_mask(picture: Image.Image, segment: Segment | None, if_busy: Callable[[], None]) -> Mask | None:
    if not _SMALLEST_SIDE <= max(picture.size) <= 8 * min(picture.size):
        return None
    photo = Photo(picture)
    if not photo.plain:
        if_busy()
    # In a scene the model keeps props and bites into edges, and no check can tell that from the product.
    result = _keyed(photo, segment) if photo.plain else "the backdrop is busy"
    if isinstance(result, str):
        _log.info("No cut-out: %s", result)
        return None
    return result


def _keyed(photo: Photo, segment: Segment | None) -> Mask | str:
    if max(sides(photo.gradient > STRONG_EDGE)) > 0.02:
        return "runs off the photo"
    keyed = key(photo)
    if not keyed.outline.any():
        return "no product was found"
    if fault := key_fault(photo, keyed.outline):
        _log.info("Not keyed: %s", fault)
        return _segmented(photo, segment)
    # No model is asked, or a row that fal serves would buy what it once had free.
    if fault := hue_fault(photo, keyed.outline, 0.1):
        return fault
    alpha = None
    if keyed.doubts.sum() > keyed.outline.sum() * 0.001:
        if segment is None:
            return "it may have gaps"
        alpha = resized(segment(photo.picture), photo.size)
    mask = settled(photo, keyed, alpha)
    if mask is None:
        return "it may have gaps"
    # The stricter test comes last, so that it does not change which of a row's photos go to a paid model.
    return inside_fault(photo, mask) or hue_fault(photo, keyed.outline, 0.04) or mask


def _segmented(photo: Photo, segment: Segment | None) -> Mask | str:
    if segment is None:
        return "only a model could find it"
    alpha = resized(segment(photo.picture), photo.size)
    area = (alpha > 0.5).sum()
    mask = ~without_specks(~without_specks(alpha > 0.5, area * 0.005), area * 0.001)
    return model_fault(photo, alpha, mask) or mask


def matted(picture: Image.Image, mask: Mask) -> Image.Image:
    scale = max(picture.size) / SIDE
    soft = resized(blurred(mask.astype(np.float32), 1.2), picture.size)
    box = Image.fromarray(soft > 0.01).getbbox() or (0, 0, *picture.size)
    soft = soft[box[1] : box[3], box[0] : box[2]]
    colours = np.asarray(picture.crop(box), np.float32)
    # The edge moves in by about half a pixel, since the outermost pixels are part backdrop.
    alpha = np.clip((soft - 0.62) * 3.2 * min(max(scale, 0.7), 1.5) + 0.5, 0, 1)
    pure = shrunk(soft > 0.5, max(round(1.5 * scale), 1))
    # A part too thin to have a pure middle keeps its own colour, and does not take its neighbour's.
    near = np.clip(blurred(pure.astype(np.float32), 2 * scale) * 8, 0, 1)[..., None]
    colours += (extended(colours, pure) - colours) * near * ~pure[..., None]
    return Image.fromarray(np.dstack([colours, alpha * 255]).round().clip(0, 255).astype(np.uint8))


def trimmed(picture: Image.Image) -> Image.Image | None:
    """Crop a cut-out's clear margins, and any faint shadow that lies apart and would hold it off its floor."""
    alpha = np.asarray(picture.getchannel("A"))
    box = Image.fromarray(touching(alpha > 12, alpha > alpha.max() * 0.4)).getbbox()
    return picture.crop(box) if box else None
