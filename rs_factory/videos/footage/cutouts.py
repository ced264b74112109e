"""Gives a row's photos their cut-outs: by keying or the local model on a plain backdrop, or by fal on any."""

from __future__ import annotations

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING, NoReturn

from rs_factory.engine.stored_takes import StoredTakes
from rs_factory.engine.takes import Quote, Takes, file_hash
from rs_factory.errors import SetupError, Text
from rs_factory.media import cutouts
from rs_factory.media.cutouts.model import Model
from rs_factory.media.images import small_jpeg
from rs_factory.media.weights import ModelUnavailable, Weights
from rs_factory.polling import Clock
from rs_factory.settings import Settings
from rs_factory.values import MediaFile, Value
from rs_factory.videos.values import Footage, Shot

if TYPE_CHECKING:
    from rs_factory.media.fal_jobs import FalJobs

# Of a row's first photos: how many are tried, and how many of those may cost a model's time or fal's price.
MOST_TRIED = 6
MOST_SEGMENTED = 3

_log = logging.getLogger(__name__)
_NO_MODEL = Text(
    "Some photos are shown whole, because the model that removes backgrounds could not be downloaded or run. "
    "To try again, check the internet connection and set the status to pending.",
    "บางรูปแสดงทั้งรูป เพราะดาวน์โหลดหรือเรียกใช้โมเดลลบพื้นหลังไม่สำเร็จ "
    "หากต้องการลองใหม่ กรุณาตรวจการเชื่อมต่ออินเทอร์เน็ต แล้วตั้งสถานะเป็น รอทำ",
)


class CutoutResult(Value):
    """The result of cutting out one photo. With no file, the photo is shown whole."""

    file: MediaFile | None = None
    needs_model: bool = False
    is_busy: bool = False


class _NeedsModel(Exception):
    pass


@dataclass(frozen=True)
class Cutouts:
    settings: Settings
    clock: Clock
    # The stored cut-outs of the rows that this one is made from.
    sources: Sequence[StoredTakes] = ()

    def add_to(self, footage: Footage, takes_of: Callable[[str], Takes], scratch: Path) -> Footage:
        if not self.settings.makes_cutouts:
            return footage
        # Free cut-outs always come out the same, so they are kept apart from the takes that `redo` renews.
        free, notes = takes_of("cutouts"), footage.notes
        items = len({shot.item for shot in footage.shots})
        photos = _best_first(footage.shots)[: max(MOST_TRIED, items)]
        found = {photo: self._cut_out(photo, free, scratch) for photo in photos}
        # Only fal is trusted with a busy photo.
        is_bought = self.settings.buys_cutouts
        hard = [
            photo for photo, result in found.items() if result.needs_model or (is_bought and result.is_busy)
        ]
        hard = hard[: max(MOST_SEGMENTED, items)]
        if hard and is_bought:
            found |= zip(hard, self._bought(hard, takes_of("footage"), scratch), strict=True)
        elif model := self.settings.cutouts.model:
            try:
                for photo in hard:
                    found[photo] = self._cut_out(photo, free, scratch, model=model)
            except ModelUnavailable as error:
                _log.warning("The cut-out model is unavailable: %s", error)
                notes += (_NO_MODEL,)
        made = {file_hash(photo): result.file for photo, result in found.items()}
        shots = (
            shot.replace(cutout=made.get(file_hash(shot.file))) if shot.kind == "still" else shot
            for shot in footage.shots
        )
        return Footage(shots=tuple(shots), notes=notes)

    def check(self) -> str:
        """Describe how cut-outs will be made, without spending or downloading anything."""
        chosen = self.settings.cutouts
        if not self.settings.makes_cutouts:
            return "none; photos are shown whole"
        found = ["from transparent photos and plain backdrops only"]
        if chosen.provider == "fal":
            self._jobs().check_key(chosen.endpoint)
            usd = chosen.usd_per_photo * MOST_SEGMENTED
            found = [f"fal accepts the key; {chosen.endpoint} costs up to ${usd:.3f} a video"]
        elif chosen.model:
            found = [_described("model", self.model)]
        if name := self.settings.finder:
            from rs_factory.media.finder import Finder

            found.append(_described("finder", Finder(name, self.settings.home)))
        return "; ".join(found)

    @property
    def model(self) -> Model:
        return Model(self.settings.cutouts.model, self.settings.home, self.settings.state / "cutouts.lock")

    def _cut_out(self, photo: Path, takes: Takes, scratch: Path, *, model: str = "") -> CutoutResult:
        inputs = {"photo": photo, "model": model, "version": cutouts.VERSION}

        def make() -> CutoutResult:
            for source in self.sources:
                if result := source.own(source.name(inputs), CutoutResult):
                    return result
            try:
                segment, busy = self.model.segment if model else _defer_to_model, Event()
                file = cutouts.cut_out(photo, _file_for(photo, scratch), segment, busy.set)
                return CutoutResult(file=file, is_busy=busy.is_set())
            except _NeedsModel:
                return CutoutResult(needs_model=True)

        return takes.reuse_or_make(inputs, CutoutResult, make)

    def _bought(self, photos: Sequence[Path], takes: Takes, scratch: Path) -> list[CutoutResult]:
        from fal_client import encode

        chosen, jobs = self.settings.cutouts, self._jobs()
        quotes = [Quote("fal", chosen.usd_per_photo, {"cut_out": photo}) for photo in photos]

        def arguments(quote: Quote) -> dict[str, object]:
            photo = photos[quotes.index(quote)]
            return {"image_url": encode(small_jpeg(photo, cutouts.LONGEST_SIDE), "image/jpeg")}

        # What fal sent is stored as it came, so that a change in our checks buys nothing again.
        sent = takes.reuse_or_order(
            quotes,
            Shot,
            lambda quote: jobs.submit(chosen.endpoint, arguments(quote)),
            lambda job: Shot(file=jobs.collect(job, scratch), kind="still"),
        )
        return [CutoutResult(file=cutouts.accept(each.file, _file_for(each.file, scratch))) for each in sent]

    def _jobs(self) -> FalJobs:
        from rs_factory.media.fal_jobs import FalJobs, Output

        remedy = Text("Use other photos", "กรุณาเปลี่ยนรูป")
        output = Output("image", Text("a cut-out", "รูปไดคัต"), redo="footage", remedy=remedy)
        return FalJobs(self.settings, self.clock, output)


def _best_first(shots: Sequence[Shot]) -> list[Path]:
    """List the distinct photos, with every item's first photo before any item's second."""
    stills = [shot for shot in shots if shot.kind == "still"]
    ranks = [sum(earlier.item == shot.item for earlier in stills[:n]) for n, shot in enumerate(stills)]
    ranked = [stills[n].file for n in sorted(range(len(stills)), key=ranks.__getitem__)]
    return list({file_hash(photo): photo for photo in ranked}.values())


def _described(setting: str, model: Weights) -> str:
    try:
        return model.name + ("" if model.files(download=False) else ", which is downloaded on first use")
    except ModelUnavailable as error:
        raise SetupError(
            f"Correct cutouts.{setting} in factory.toml, or remove it.", detail=str(error)
        ) from None


def _defer_to_model(_: object) -> NoReturn:
    raise _NeedsModel


def _file_for(photo: Path, scratch: Path) -> Path:
    return scratch / f"cutout-{file_hash(photo)}.png"
