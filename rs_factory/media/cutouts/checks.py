"""Finds reasons not to use a mask. Each rule names a way in which real masks went wrong."""

import numpy as np

from rs_factory.media.cutouts.keying import has_the_hue
from rs_factory.media.cutouts.pixels import (
    STRONG_EDGE,
    Floats,
    Mask,
    Photo,
    depth_in,
    distance,
    filled,
    grown,
    labelled,
    shrunk,
    sides,
    without_specks,
)


def placement_fault(mask: Mask) -> str | None:
    if mask.mean() < 0.01:
        return "too small"
    return "runs off the photo" if max(sides(mask)) > 0.02 else None


def outline_fault(photo: Photo, mask: Mask) -> str | None:
    """Return what is wrong with a mask's outline, if anything, whether keying or a model made it."""
    area = mask.sum()
    if fault := placement_fault(mask):
        return fault
    if labelled(filled(mask))[1].max() < filled(mask).sum() * 0.99:
        return "in pieces"
    if _left_behind(photo, mask).sum() > 600:
        return "part of the product is left behind"
    if (~grown(mask, 3) & (distance(photo.lab, photo.far_backdrop) > 55)).sum() > area * 0.03:
        return "a smooth part of the product is left behind"
    return None


def key_fault(photo: Photo, outline: Mask) -> str | None:
    if fault := outline_fault(photo, outline):
        return fault
    if outline.sum() > outline.any(axis=0).sum() * outline.any(axis=1).sum() * 0.97:
        return "a picture with plain margins"
    rim = outline & ~shrunk(outline, 1)
    if (~grown(photo.gradient > STRONG_EDGE, 2))[rim].mean() > 0.08:
        return "its edge is lost in the backdrop"
    # The backdrop's own tint, only darker: a hard shadow, unless the product is grey.
    darker = photo.far_backdrop[..., 0] - photo.lab[..., 0]
    grey = (distance(photo.lab[..., 1:], photo.far_backdrop[..., 1:]) < 5) & (darker > 0) & (darker < 55)
    if grey[_just_inside(outline)].mean() > 0.1:
        return "a shadow may cling to it"
    return None


def hue_fault(photo: Photo, outline: Mask, most: float) -> str | None:
    """Refuse an edge of the backdrop's hue, since where it catches the light the key bites into it."""
    is_near = abs(photo.far_backdrop[..., 0] - photo.lab[..., 0]) < 25
    is_alike = (has_the_hue(photo.lab, photo.far_backdrop) & is_near)[_just_inside(outline)].mean() > most
    return "its edge has the backdrop's hue" if is_alike else None


def inside_fault(photo: Photo, mask: Mask) -> str | None:
    """Return what is wrong inside a keyed mask whose gaps have been opened, if anything."""
    if _is_glass(photo.unlike_backdrop(mask), mask):
        return "the backdrop shows through it"
    if _false_gaps(photo, mask).sum() > mask.sum() * 0.004:
        return "holes in it"
    return None


def model_fault(photo: Photo, alpha: Floats, mask: Mask) -> str | None:
    area = mask.sum()
    if fault := outline_fault(photo, mask):
        return fault
    if ((alpha > 0.1) & ~grown(mask, 8)).sum() > area * 0.05:
        return "haze around it"
    unlike = photo.unlike_backdrop(mask)
    if _is_glass(unlike, mask) or without_specks(mask & (unlike < 6), area * 0.01).any():
        return "the backdrop shows through it"
    if ((alpha < 0.9) & shrunk(mask, 8)).sum() > area * 0.04:
        return "partly see-through"
    if _false_gaps(photo, mask).sum() > area * 0.004 or _false_holes(photo, mask).sum() > area * 0.01:
        return "holes in it"
    return None


def _just_inside(outline: Mask) -> Mask:
    return shrunk(outline, 3) & ~shrunk(outline, 4)


def _is_glass(unlike_backdrop: Floats, mask: Mask) -> bool:
    """Return whether much of a mask has the backdrop's colour, which would look painted on a new one."""
    return bool((unlike_backdrop[mask] < 10).mean() > 0.1)


def _left_behind(photo: Photo, mask: Mask) -> Mask:
    """Find edges outside the mask, on a backdrop that should have none."""
    edges = without_specks(photo.crisp & ~grown(mask, 8), 120)
    if np.median(photo.lab[..., 0][~mask]) < 50:
        # A dark floor mirrors the base faintly. On a light one the same marks may be glass, or white.
        rows = np.flatnonzero(mask.any(axis=1))
        below = (np.arange(len(mask))[:, None] - rows[-1]) / len(rows)
        floor = (below > -0.12) & (below < 0.5)
        edges &= ~floor | (photo.gradient > STRONG_EDGE * 1.5)
    return edges


def _false_gaps(photo: Photo, mask: Mask) -> Mask:
    """Find the mask's gaps that are really print or marble. A true gap shows bare backdrop near the outline."""
    whole = filled(mask)
    labels, areas = labelled(shrunk(whole & ~mask, 2))
    depth = depth_in(whole)

    def share(of: Mask) -> Floats:
        return np.asarray(np.bincount(labels.ravel(), of.ravel()) / np.maximum(areas, 1), np.float32)

    bare = share(photo.unlike_backdrop(whole) < 6) > 0.25
    smooth = share(photo.crisp & shrunk(labels > 0, 4)) < 0.05
    shallow = share(depth < depth.max() * 0.35) > 0
    return np.asarray(~(bare & smooth & shallow)[labels] & (labels > 0))


def _false_holes(photo: Photo, mask: Mask) -> Mask:
    """Find the mask's holes whose colours appear nowhere around the product."""
    whole = filled(mask)
    holes = shrunk(whole & ~mask, 2)
    around = photo.lab[grown(whole, 24) & ~grown(whole, 6)]
    palette = around[:: len(around) // 200 + 1]
    alike = sum((distance(photo.lab[holes], colour) < 30).astype(int) for colour in palette)
    false = np.zeros_like(holes)
    false[holes] = alike < len(palette) * 0.1
    return false
