"""Finds a row's delivered files, or its preview, for alerts and reports."""

from pathlib import Path

from rs_factory.engine.factory import Factory
from rs_factory.engine.steps import Display
from rs_factory.sheet.cells import picture_format
from rs_factory.videos.posts import Delivered
from rs_factory.videos.values import Pictures, Video


def delivered(factory: Factory, row_id: str, scratch: Path) -> dict[str, Display]:
    stored = factory.store.load(row_id, "delivered", Delivered, scratch)
    return _by_platforms(stored.video or stored.pictures) if stored else {}


def previewed(factory: Factory, row_id: str, scratch: Path) -> dict[str, Display]:
    snapshot = factory.store.manifest(row_id, "product")
    if snapshot and picture_format(snapshot.value["facts"]):
        return _by_platforms(factory.store.load(row_id, "pictures", Pictures, scratch))
    return _by_platforms(factory.store.load(row_id, "video", Video, scratch))


def _by_platforms(made: Video | Pictures | None) -> dict[str, Display]:
    if isinstance(made, Pictures):
        files = {slide.file: slide.alt for slide in made.slides}
        return {", ".join(made.platforms): Display(made.slides[0].file, files)}
    return {", ".join(cut.platforms): Display(cut.cover, {cut.file: ""}) for cut in made.cuts} if made else {}
