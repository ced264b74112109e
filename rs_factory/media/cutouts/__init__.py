"""Cuts a product out of its backdrop when that can be done well, since a bad cut-out is far worse than none."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from rs_factory.media.images import on_white, open_upright

if TYPE_CHECKING:
    from PIL.Image import Image

    from rs_factory.media.cutouts.masks import Segment

LONGEST_SIDE = 2000
# Cut-outs are stored, so raise this whenever the same photo would get another result.
VERSION = 6


def cut_out(
    photo: Path, file: Path, segment: Segment | None = None, if_busy: Callable[[], None] = lambda: None
) -> Path | None:
    """Save the product as a trimmed RGBA PNG. Return None if the photo should be shown whole.

    `segment` is a model that gives a photo's alpha. It is slow, so it is asked only when keying a plain
    backdrop leaves a doubt. `if_busy` is called if only its backdrop keeps the photo from being cut out.
    """
    from rs_factory.media.cutouts.masks import matted, product_mask
    from rs_factory.media.margins import with_margin

    picture = open_upright(photo, longest_side=LONGEST_SIDE)
    if not _is_cut_out(picture):
        picture = with_margin(on_white(picture))
        if (mask := product_mask(picture, segment, if_busy)) is None:
            return None
        picture = matted(picture, mask)
    return _saved(picture, file)


def accept(cutout: Path, file: Path) -> Path | None:
    """Trim and save a vendor's cut-out. Return None if it holds next to nothing, or a cropped product."""
    import numpy as np

    from rs_factory.media.cutouts.checks import placement_fault

    picture = open_upright(cutout, longest_side=LONGEST_SIDE)
    if not _is_cut_out(picture) or placement_fault(np.asarray(picture.getchannel("A")) > 127):
        return None
    return _saved(picture, file)


def _saved(picture: Image, file: Path) -> Path | None:
    from rs_factory.media.cutouts.masks import trimmed

    if (product := trimmed(picture)) is None:
        return None
    product.save(file, "PNG", compress_level=3)
    return file


def _is_cut_out(picture: Image) -> bool:
    """Return whether more of a picture is transparent than rounded corners or a screenshot's edge would be."""
    clear = sum(picture.getchannel("A").histogram()[:128]) if picture.mode == "RGBA" else 0
    return clear > picture.width * picture.height * 0.04
