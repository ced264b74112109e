"""Keeps what a row delivered, and turns it into a post for each channel, or a display for alerts and reports."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from rs_factory.engine.factory import Factory
from rs_factory.engine.sources import typed_ids
from rs_factory.engine.steps import Display
from rs_factory.posting.channels import Channel, shapes_for
from rs_factory.posting.links import links_of, with_links
from rs_factory.posting.post import Post, PostVideo
from rs_factory.posting.source import Cells, Content, PostSource
from rs_factory.settings import Settings
from rs_factory.sheet.cells import parse_platforms, picture_format
from rs_factory.sheet.table import Row
from rs_factory.values import DeliveredFile, Value
from rs_factory.videos.script.post import for_channel
from rs_factory.videos.values import Made, Pictures, Video

# Each channel, and its post's fields other than its words.
_Fields = Iterator[tuple[Channel, dict[str, Any]]]


class Delivered(Value):
    """What a row delivered. It is stored apart from its asset, which a later run may replace undelivered."""

    video: Video | None = None
    pictures: Pictures | None = None
    # One for each cut or slide, in their order.
    files: tuple[DeliveredFile, ...]


def _channels(settings: Settings, cells: Cells) -> list[Channel]:
    return list(shapes_for(parse_platforms(cells.get("platform", "")) or (settings.shop.default_platform,)))


def _content(factory: Factory, row_id: str, cells: Cells, scratch: Path) -> Content | None:
    if not (delivered := factory.store.load(row_id, "delivered", Delivered, scratch)):
        return None
    made = delivered.pictures or delivered.video
    assert made is not None
    name, links = delivered.files[0].product, links_of(factory, row_id)
    text, record = cells.get("post_text") or made.post_text or name, factory.ledger.records.all().get(row_id)
    # A person's text goes whole, or is held. Ours is in the sheet alone once it has been approved.
    is_ours = text == made.post_text or (record and not record.persons_text(Row(0, cells), "post_text"))
    if isinstance(made, Pictures):
        media = _picture_fields(made, delivered.files)
    else:
        media = _video_fields(made, delivered.files, factory.settings.video.short_side)
    posts = {}
    for channel, fields in media:
        post = Post(title=name, text=for_channel(text, name, channel) if is_ours else text, **fields)
        posts[channel] = with_links(post, channel, links)
    return Content(made.facts, posts, _traits(row_id, made))


def _video_fields(video: Video, files: Sequence[DeliveredFile], short_side: int) -> _Fields:
    by_shape = {cut.shape: (cut, file) for cut, file in zip(video.cuts, files, strict=True)}
    for channel, shape in shapes_for(platform for cut in video.cuts for platform in cut.platforms).items():
        cut, file = by_shape[shape]
        media = PostVideo(
            file=cut.file, cover=cut.cover, shape=shape, seconds=cut.seconds, short_side=short_side
        )
        yield channel, {"video": media, "link": file.link, "synthetic": video.synthetic}


def _picture_fields(made: Pictures, files: Sequence[DeliveredFile]) -> _Fields:
    slides, link = made.slides, "\n".join(file.link for file in files)
    for channel in shapes_for(made.platforms):
        yield channel, {"pictures": slides, "url": slides[0].url, "language": made.language, "link": link}


def _traits(row_id: str, made: Made) -> dict[str, str]:
    sources = typed_ids(made.facts.get("made_from", ""))
    return {
        "theme": made.theme,
        "format": made.format,
        "hook": made.facts.get("script", "").partition("\n")[0],
        "product": (sources[0] if len(sources) == 1 else row_id).casefold(),
    }


POSTS = PostSource(asset="video_posts", results_asset="video_results", channels=_channels, content=_content)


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
