"""Fetches the row's own clips and photos as footage."""

from pathlib import Path

from rs_factory.engine.row_inputs import cell_fetcher
from rs_factory.engine.takes import RemoteJob, Takes
from rs_factory.errors import RowError, Text
from rs_factory.media.fetch import is_link
from rs_factory.media.probe import probe
from rs_factory.settings import Settings
from rs_factory.videos.values import Footage, Shot, VideoProduct

MAX_CLIPS = 50


class OwnFootage:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    def shoot(self, product: VideoProduct, takes: Takes, scratch: Path) -> Footage:
        shots = own_shots(product, scratch, self._settings)
        if not shots:
            raise RowError.to_mend(
                "There is nothing to show. Add a photo or a clip", "ยังไม่มีภาพให้แสดง กรุณาเพิ่มรูปหรือคลิป"
            )
        return Footage(shots=shots)

    def check(self) -> str:
        return "each row's own photos and clips"

    def cancel(self, job: RemoteJob) -> None:
        """Do nothing. A job from before the provider was changed is left to end, as fal may no longer be called."""


def own_shots(product: VideoProduct, scratch: Path, settings: Settings) -> tuple[Shot, ...]:
    """Fetch and probe the row's clips, and return them followed by its photos."""
    fetcher = cell_fetcher(settings)
    clips: list[Path] = []
    for number, reference in enumerate(product.clips, 1):
        label = Text(f"Clip {number}", f"คลิปที่ {number}")
        files = fetcher.fetch(reference, label, scratch, kind="clip")
        if len(clips) + len(files) > MAX_CLIPS:
            raise RowError.to_mend(
                f"The row has more than {MAX_CLIPS} clips. Keep the best",
                f"แถวนี้มีคลิปเกิน {MAX_CLIPS} คลิป กรุณาเลือกเฉพาะคลิปที่ดีที่สุด",
            )
        try:
            clips += _probed(files, label)
        except RowError:
            if not is_link(reference):
                raise
            # A server can send only a file's start and call it whole. A second copy tells which was at fault.
            clips += _probed(fetcher.fetch(reference, label, scratch, kind="clip"), label)
    stills = (Shot(file=photo, kind="still") for photo in product.photos)
    return (*(Shot(file=clip, kind="clip") for clip in clips), *stills)


def _probed(files: list[Path], label: Text) -> list[Path]:
    for file in files:
        probe(file, Text(f"{label.en} ({file.name})", f"{label.th} ({file.name})"), want="clip")
    return files
