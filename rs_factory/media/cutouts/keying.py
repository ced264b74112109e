"""Keys out a plain backdrop. The backdrop is found by its smoothness and not its colour, so shadows go with it."""

from dataclasses import dataclass

import cv2
import numpy as np

from rs_factory.media.cutouts.pixels import (
    EDGE,
    STRONG_EDGE,
    Floats,
    Mask,
    Photo,
    distance,
    filled,
    grown,
    labelled,
    shrunk,
    touching,
    without_specks,
)

_SAME_COLOUR = 3.5
_SIMILAR_COLOUR = 14
# Below this chroma a backdrop is white, grey or black, as highlights and print also are.
_COLOURED = 10


@dataclass(frozen=True)
class Key:
    outline: Mask
    # Backdrop that shows through the product, as through a handle.
    gaps: Mask
    # Patches that may be product or backdrop, such as white print on a white backdrop.
    doubts: Mask


def key(photo: Photo) -> Key:
    outline = _outline(photo)
    backdrop = photo.backdrop(outline)
    unlike, within = distance(photo.sharp_lab, backdrop), shrunk(outline, 2)
    same = within & (unlike < _SAME_COLOUR)
    similar = within & (unlike < _SIMILAR_COLOUR) & (photo.gradient < EDGE)
    if np.median(_chroma(backdrop)) < _COLOURED:
        return Key(outline, np.zeros_like(same), without_specks(same, 30) | without_specks(similar, 60))
    same_hue = has_the_hue(photo.sharp_lab, backdrop)
    # Near the edge, as between leaves, the product's own shade darkens a gap.
    shallow = within & ~shrunk(outline & ~without_specks(same & same_hue, 60), 20)
    gaps = without_specks(same_hue & (same | (shallow & (unlike < _SAME_COLOUR * 2))), 4)
    shaded = without_specks(similar & same_hue, outline.sum() * 0.01)
    return Key(outline, gaps, shaded & ~touching(shaded, gaps))


def settled(photo: Photo, key: Key, alpha: Floats | None) -> Mask | None:
    """Return the key's mask, with a model's alpha deciding each doubt, or None if the model is unsure too."""
    gaps = key.gaps
    if alpha is not None:
        labels, areas = labelled(key.doubts)
        means = np.bincount(labels.ravel(), alpha.ravel()) / np.maximum(areas, 1)
        if areas[(means > 0.2) & (means < 0.7)].sum() > key.outline.sum() * 0.004:
            return None
        gaps = gaps | (key.doubts & (means <= 0.2)[labels])
    if not gaps.any():
        return key.outline
    around = grown(gaps | touching(photo.gradient < EDGE, gaps), 5)
    unlike = photo.unlike_backdrop(key.outline) > _SIMILAR_COLOUR * 2
    inside = key.outline & ~gaps & (~around | unlike)
    return _snapped(photo, inside=inside, outside=~key.outline | gaps)


def _outline(photo: Photo) -> Mask:
    strong = photo.gradient > STRONG_EDGE
    edged = filled(touching(photo.gradient > EDGE, without_specks(strong, 60)))
    # Weak edges enclose the shadow under a base as well, but that has the backdrop's hue.
    shadow = has_the_hue(photo.lab, photo.far_backdrop) & ~filled(strong)
    shadow = touching(shadow, ~edged)
    inside = shrunk(filled(strong), 3) & edged | shrunk(edged & ~shadow, 9)
    outline = filled(_snapped(photo, inside=inside, outside=~edged | shrunk(shadow, 2)))
    return without_specks(outline, outline.sum() * 0.002)


def has_the_hue(lab: Floats, backdrop: Floats) -> Mask:
    """Find the pixels that have the hue of a coloured backdrop, in light or in shade."""
    along = np.einsum("...i,...i", lab[..., 1:], backdrop[..., 1:])
    chroma, backdrop_chroma = _chroma(lab), _chroma(backdrop)
    return np.asarray((along > 0.95 * chroma * backdrop_chroma) & (chroma > 4) & (backdrop_chroma > 6))


def _chroma(lab: Floats) -> Floats:
    return np.hypot(lab[..., 1], lab[..., 2])


def _snapped(photo: Photo, *, inside: Mask, outside: Mask) -> Mask:
    """Return a mask whose boundary follows the strongest edge between `inside` and `outside`."""
    markers = np.where(inside, 2, outside).astype(np.int32)
    cv2.watershed(cv2.GaussianBlur(photo.rgb, (0, 0), 0.7), markers)
    return np.asarray((markers == 2) | ((markers == -1) & inside))
