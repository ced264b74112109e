"""Gives each of a row's shots its subject, and notes the photos that are too small or too dark."""

from __future__ import annotations

import functools
import logging
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from rs_factory.catalogue.products import in_the_row
from rs_factory.design.geometry import Box
from rs_factory.design.subject import Subject
from rs_factory.engine.takes import Takes
from rs_factory.errors import RowError, Text
from rs_factory.media.images import on_white, open_upright
from rs_factory.media.probe import key_frames
from rs_factory.media.weights import ModelUnavailable
from rs_factory.values import Value
from rs_factory.videos.footage.positions import Kind, read_positions
from rs_factory.videos.values import Footage, Shot, VideoProduct

if TYPE_CHECKING:
    from rs_factory.media.cutouts.pixels import Floats
    from rs_factory.media.finder import Finder

# Findings are stored, so raise this whenever the same picture would get another.
VERSION = 5
# Of each kind, for each product. Any later shot is shown whole.
_MOST_SHOTS = 10
# Of the same product, to tell it from what lies around it.
_MOST_OTHERS = 3
_SIDE = 640
# As a share of the picture's height.
_LARGE_TEXT = 0.05
# A smaller photo is enlarged more than twice to fill a frame's width.
_SMALLEST_SIDE = 540
# The level, out of 255, of the highlights in a product's box.
_DARKEST, _DIM, _WELL_LIT = 80, 200, 240
# More would show the noise, and make a dark product look paler than it is.
_MOST_GAIN = 1.5
# The gate would miss a photo with nothing brighter, as the theme around it is not black.
_BLACK = 16

_log = logging.getLogger(__name__)
_SMALL = Text(
    "is small, so it looks soft. Use the original, at least 1080 pixels across.",
    "เล็กเกินไป ภาพจึงไม่คม กรุณาใช้รูปต้นฉบับที่กว้างอย่างน้อย 1080 พิกเซล",
)
_NO_FINDER = Text(
    "The photos may be cropped less well, because the model that finds the product could not be downloaded or run. "
    "To try again, check the internet connection and set the status to pending.",
    "รูปอาจถูกครอปได้ไม่ดีเท่าที่ควร เพราะดาวน์โหลดหรือเรียกใช้โมเดลหาตำแหน่งสินค้าไม่สำเร็จ "
    "หากต้องการลองใหม่ กรุณาตรวจการเชื่อมต่ออินเทอร์เน็ต แล้วตั้งสถานะเป็น รอทำ",
)
_DARK = Text("is very dark. Take it again in more light.", "มืดเกินไป กรุณาถ่ายใหม่ในที่สว่าง")


class Finding(Value):
    subject: Subject
    faults: tuple[Text, ...] = ()


def with_subjects(footage: Footage, product: VideoProduct, finder: str, home: Path, takes: Takes) -> Footage:
    """Find the subjects. `finder` names the model, if any, which is loaded only for a busy photo that is new."""
    marks, notes = _marks(footage, product)
    groups = [(shot.item, shot.kind, shot.generated) for shot in footage.shots]
    numbered = [(shot, groups[: at + 1].count(groups[at])) for at, shot in enumerate(footage.shots)]

    @functools.cache
    def model() -> Finder:
        from rs_factory.media.finder import Finder

        return Finder(finder, home)

    def find(shot: Shot, mark: Box | None) -> Finding:
        name = finder if shot.kind == "still" else ""
        alike = (
            one for one in footage.shots if (one.item, one.kind) == (shot.item, "still") and one is not shot
        )
        others = [one.file for one in alike if name][:_MOST_OTHERS]
        score = (lambda: model().score(shot.file, others)) if name else None
        inputs = {
            "subject": [shot.file, *others],
            "mark": mark and mark.edges,
            "cut_out": bool(shot.cutout),
            "model": name,
            "version": VERSION,
        }
        return takes.reuse_or_make(inputs, Finding, lambda: _find(shot, mark, score))

    shots = list(footage.shots)
    for index, (shot, number) in enumerate(numbered):
        mark = None if shot.generated else marks[shot.item].get((shot.kind, number))
        if number > _MOST_SHOTS and not mark:
            continue
        try:
            found = find(shot, mark)
        except ModelUnavailable as error:
            _log.warning("Products are found without the model, which is unavailable: %s", error)
            finder = ""
            notes.append(_NO_FINDER)
            found = find(shot, mark)
        shots[index] = shot.replace(subject=found.subject)
        for fault in found.faults:
            note = Text(f"Photo {number} {fault.en}", f"รูปที่ {number} {fault.th}")
            notes.append(note if shot.item is None else in_the_row(product.items[shot.item].id, note))
    return Footage(shots=_stickered_last(shots), notes=(*footage.notes, *notes))


def _stickered_last(shots: list[Shot]) -> tuple[Shot, ...]:
    """Put last any photo with large text over it, if its product has a clean one that shows all of it."""

    def is_stickered(shot: Shot) -> bool:
        return shot.kind == "still" and any(one.height > _LARGE_TEXT for one in shot.subject.overlays)

    clean = {
        one.item for one in shots if one.kind == "still" and one.subject.shows_all and not is_stickered(one)
    }
    return tuple(sorted(shots, key=lambda shot: is_stickered(shot) and shot.item in clean))


def _marks(
    footage: Footage, product: VideoProduct
) -> tuple[dict[int | None, dict[tuple[Kind, int], Box]], list[Text]]:
    """Read the marks of the row and of each item. A variant has its source's only with its source's pictures."""
    own = product.facts if product.facts.keys() & {"photos", "clips"} else product.inherited | product.facts
    marks, notes = {}, []
    for item, cells in [(None, own), *enumerate(each.facts for each in product.items)]:
        kinds = [shot.kind for shot in footage.shots if shot.item == item and not shot.generated]
        marks[item], unread = read_positions(cells.get("product_position", ""), kinds)
        # An item shows only its first photos, and its own row is told of a mistake.
        notes += list(unread) if item is None else []
    return marks, notes


def _find(shot: Shot, mark: Box | None, score: Callable[[], Floats] | None) -> Finding:
    # These bring in OpenCV, which a stored finding does not wait for.
    import numpy as np

    from rs_factory.design.finding import find_in_clip, find_subject

    if shot.kind == "clip":
        return Finding(subject=find_in_clip(key_frames(shot.file, 4, _SIDE), marked=mark))
    photo = open_upright(shot.file, longest_side=_SIDE)
    if np.asarray(on_white(photo)).max() < _BLACK:
        raise RowError.to_mend("A photo is all black. Replace it", "มีรูปที่ดำสนิททั้งภาพ กรุณาเปลี่ยนรูป")
    subject = find_subject(photo, score, marked=mark)
    part = on_white(photo).resize((100, 100)).crop(subject.box.scaled(100).edges)
    bright, brightest = np.percentile(np.asarray(part).max(axis=2), (95, 99)).tolist()
    faults = {_SMALL: max(photo.size) < _SMALLEST_SIDE, _DARK: brightest < _DARKEST}
    # A cut-out is not brightened, and must match its photo.
    if bright < _DIM and not shot.cutout:
        subject = subject.replace(gain=min(_WELL_LIT / max(bright, 1), _MOST_GAIN))
    return Finding(subject=subject, faults=tuple(fault for fault, found in faults.items() if found))
