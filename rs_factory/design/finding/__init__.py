"""Finds a picture's `Subject`: the product, its details, and the stickers and text laid over the picture."""

from collections.abc import Callable, Sequence

import cv2
import numpy as np
from PIL import Image

from rs_factory.design.finding.lettering import area_of, find_lettering, painted
from rs_factory.design.finding.saliency import central, edges_of, lab_of, on_plain_backdrop, saliency, scaled
from rs_factory.design.geometry import Box
from rs_factory.design.subject import Subject
from rs_factory.media.cutouts.pixels import (
    Floats,
    Mask,
    blurred,
    filled,
    grown,
    labelled,
    resized,
    shrunk,
    touching,
)
from rs_factory.media.images import on_white

# All but text is measured on a square thumbnail of this many pixels a side.
_SIDE = 160
_THUMBNAIL = Box(0, 0, _SIDE, _SIDE)
# How much of the product's longer side a close view has.
_CLOSE_VIEW = 0.55


def find_subject(
    picture: Image.Image,
    model: Callable[[], Floats] | None = None,
    *,
    marked: Box | None = None,
    read: bool = True,
) -> Subject:
    """Find the subject of a picture of about 640 pixels. Without `read`, no text is looked for.

    `model` scores the picture's parts from 0 to 1, and is asked only about a busy scene. A `marked` box overrules all.
    """
    rgb = np.asarray(on_white(picture).resize((_SIDE, _SIDE), Image.Resampling.BOX))
    lab = lab_of(rgb)
    texts, stickers, discs = find_lettering(np.asarray(on_white(picture)), _SIDE) if read else ([], [], [])
    # A name plate may be as flat as a sticker, but it is not out by the picture's edge.
    stickers = [box for box in stickers if not _THUMBNAIL.grown(-0.08 * _SIDE).holds(box)]
    outline = on_plain_backdrop(lab, grown(painted(texts + stickers, rgb.shape), 2))
    if picture.mode == "RGBA" and np.asarray(picture)[..., 3].mean() < 245:
        outline = np.asarray(picture.getchannel("A").resize((_SIDE, _SIDE))) > 60
    if model and outline is None and not marked:
        score = resized(model(), (_SIDE, _SIDE))
        # The model's patches are large, so its score already reaches a little past the product.
        likely, margin = _with_its_base(score), 1
    else:
        score = scaled(blurred(saliency(lab), 1.5) * central(lab.shape))
        likely, margin = (touching(score > 0.22, score > 0.7), 7) if outline is None else (outline, 3)
        # Words in the very middle are on the product, and may be all that shows of a glass one.
        likely |= painted([box for box in texts if _THUMBNAIL.grown(-0.2 * _SIDE).holds(box)], rgb.shape)
    likely &= ~grown(painted(stickers, rgb.shape), 2)
    # Letters that stand on end, on the product, are a part of it.
    upright = (box.grown(4) for box in texts if box.height > box.width * 2 and 0.2 < box.middle / _SIDE < 0.8)
    likely |= painted([box for box in upright if likely[area_of(box.moved(0, 4))].any()], rgb.shape)
    product = painted([marked.scaled(_SIDE)], rgb.shape) if marked else _product(likely, texts)

    hull = _hull(product)
    overlays = [box for box in dict.fromkeys(texts + stickers) if hull[area_of(box)].mean() < 0.7]
    overlays += [box for box in discs if hull[area_of(box)].mean() < 0.3]
    engraving = painted([box for box in texts if box not in overlays], rgb.shape)
    left, top, width, height = cv2.boundingRect(product.astype(np.uint8))
    box = Box(left, top, left + width, top + height)
    clear = shrunk(filled(grown(product, 3)), 7) & ~grown(painted(overlays, rgb.shape), 6)
    interest = np.sqrt(np.hypot(*edges_of(lab))) * (score**2 + 0.05) * (1 + 5 * engraving)
    details = _details(interest, clear, box)
    body = filled(grown(product, 2))
    # On a plain backdrop nothing tells the product from a prop beside it.
    is_unsure = outline is not None and _is_in_pieces(body)
    solid = score * product if outline is None and not marked else body.astype(np.float32)
    return Subject(
        box=marked or _in_shares(box.grown(margin if min(width, height) > 20 else 3)),
        details=details,
        core=None if is_unsure or not details else _core(solid, details[0], box, picture.size),
        overlays=tuple(map(_in_shares, overlays)),
        lettering=tuple(
            _in_shares(line)
            for line in texts
            if line not in overlays and max(line.width, line.height) > width / 4
        ),
        plain=outline is not None,
    )


def find_in_clip(frames: Sequence[Image.Image], *, marked: Box | None = None) -> Subject:
    """Find one subject for a whole clip, whose box holds the product in each of the frames."""
    lit = [frame for frame in frames if np.percentile(np.asarray(frame), 99) > 40]
    if not lit:
        return Subject(box=marked) if marked else Subject()
    first = find_subject(lit[0], marked=marked)
    boxes = [first.box, *(find_subject(frame, marked=marked, read=False).box for frame in lit[1:])]
    # So few frames do not show where the product goes, but whoever filmed it kept it near the middle.
    box = marked or Box.around(boxes if len(lit) > 2 else [*boxes, Box(0.25, 0.25, 0.75, 0.75)])
    keeps_still = len(lit) > 2 and np.ptp([each.edges for each in boxes], axis=0).max() < 0.12
    return first.replace(box=box, details=first.details if keeps_still else ())


def _with_its_base(score: Floats) -> Mask:
    """Return the product's pixels. A faint one is a prop beside the product, but a lid over it or a base under it."""
    sure = score > 0.7
    is_under, is_in_line = np.logical_or.accumulate(sure, axis=0), sure.any(axis=0)
    return touching(score > np.where(is_under, 0.18, np.where(is_in_line, 0.25, 0.32)), sure)


def _product(likely: Mask, texts: list[Box]) -> Mask:
    """Keep the weightiest piece, and any other that is not far lighter. Text alone weighs little."""
    weights = central(likely.shape) * np.where(painted(texts, likely.shape), 0.1, 1) * likely
    pieces, _ = labelled(grown(likely, 2))
    sums = np.bincount(pieces.ravel(), weights.ravel())
    product = likely & (sums >= 0.2 * sums.max())[pieces]
    # A picture of one colour has no product to find.
    return np.asarray(product if product.sum() > 20 else np.ones_like(product))


def _is_in_pieces(body: Mask) -> bool:
    areas = labelled(body)[1]
    return bool((areas > 0.15 * areas.sum()).sum() > 1)


def _hull(product: Mask) -> Mask:
    outline = cv2.convexHull(np.argwhere(product)[:, ::-1].astype(np.int32))
    return np.asarray(cv2.fillConvexPoly(np.zeros(product.shape, np.uint8), outline, 1), bool)


def _details(interest: Floats, allowed: Mask, box: Box) -> tuple[tuple[float, float], ...]:
    """Choose up to three points, well apart, where the product has the most to look at."""
    # A prop or a shadow that was taken for product lies toward the box's edge.
    y, x = np.indices(allowed.shape)
    middle = np.exp(-3 * (((x - box.middle) / box.width) ** 2 * 2 + ((y - box.centre[1]) / box.height) ** 2))
    score = blurred(interest * allowed, max(0.06 * max(box.width, box.height), 1)) * allowed * middle
    least = 0.4 * score.max()
    points: list[tuple[float, float]] = []
    while len(points) < 3 and score.max() > least:
        row, column = divmod(int(score.argmax()), _SIDE)
        points.append(((column + 0.5) / _SIDE, (row + 0.5) / _SIDE))
        score[area_of(Box.centred(column, row, box.width * 0.7 + 2, box.height * 0.6 + 2))] = 0
    return tuple(points)


def _core(
    solid: Floats, detail: tuple[float, float], box: Box, size: tuple[int, int]
) -> tuple[float, float] | None:
    """Return the middle of the close view that has the most product in it, drawn toward the best detail."""
    side = _CLOSE_VIEW * max(box.width * size[0], box.height * size[1])
    shares = cv2.blur(solid, [round(side / one) + 1 for one in size], borderType=cv2.BORDER_CONSTANT)
    y, x = np.indices(solid.shape)
    away = np.hypot((x - detail[0] * _SIDE) * size[0], (y - detail[1] * _SIDE) * size[1]) / side
    row, column = divmod(int((shares * np.exp(-2.5 * away**2)).argmax()), _SIDE)
    return ((column + 0.5) / _SIDE, (row + 0.5) / _SIDE) if shares[row, column] > 0.5 else None


def _in_shares(box: Box) -> Box:
    return box.intersection(_THUMBNAIL).scaled(1 / _SIDE)
