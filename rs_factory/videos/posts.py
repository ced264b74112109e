"""Turns a delivered video, carousel or poster into a post for each of its row's channels."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from rs_factory.engine.factory import Factory
from rs_factory.engine.sources import typed_ids
from rs_factory.engine.work import Work
from rs_factory.posting.channels import Channel, shapes_for
from rs_factory.posting.links import links_of, with_links
from rs_factory.posting.post import Post, PostPicture, PostVideo
from rs_factory.posting.source import Cells, Content, PostSource
from rs_factory.settings import Settings
from rs_factory.sheet.cells import parse_platforms
from rs_factory.values import DeliveredFile, Value
from rs_factory.videos.values import Pictures, Video


class Delivered(Value):
    """What a row delivered. It is stored apart from its asset, which a later run may replace undelivered."""

    video: Video | None = None
    pictures: Pictures | None = None
    # One for each cut or slide, in their order.
    files: tuple[DeliveredFile, ...]


def keep_for_posting(work: Work, delivered: Delivered) -> None:
    work.factory.store.save(work.claim.lease.row_id, "delivered", delivered)


def _channels(settings: Settings, cells: Cells) -> list[Channel]:
    return list(shapes_for(parse_platforms(cells.get("platform", "")) or (settings.shop.default_platform,)))


def _content(factory: Factory, row_id: str, cells: Cells, scratch: Path) -> Content | None:
    if not (delivered := factory.store.load(row_id, "delivered", Delivered, scratch)):
        return None
    made = delivered.pictures or delivered.video
    assert made is not None
    if isinstance(made, Pictures):
        posts = dict.fromkeys(shapes_for(made.platforms), _picture_post(made, delivered.files, cells))
    else:
        posts = dict(_video_posts(made, delivered.files, cells, factory.settings.video.short_side))
    links = links_of(factory, row_id)
    linked = {channel: with_links(post, channel, links) for channel, post in posts.items()}
    return Content(made.facts, linked, _traits(row_id, made))


def _video_posts(
    video: Video, files: Sequence[DeliveredFile], cells: Cells, short_side: int
) -> Iterator[tuple[Channel, Post]]:
    by_shape = {cut.shape: (cut, file) for cut, file in zip(video.cuts, files, strict=True)}
    for channel, shape in shapes_for(platform for cut in video.cuts for platform in cut.platforms).items():
        cut, file = by_shape[shape]
        media = PostVideo(
            file=cut.file, cover=cut.cover, shape=shape, seconds=cut.seconds, short_side=short_side
        )
        text = cells.get("post_text") or video.post_text or file.product
        yield (
            channel,
            Post(video=media, title=file.product, text=text, link=file.link, synthetic=video.synthetic),
        )


def _picture_post(pictures: Pictures, files: Sequence[DeliveredFile], cells: Cells) -> Post:
    return Post(
        title=files[0].product,
        text=cells.get("post_text") or pictures.post_text or files[0].product,
        pictures=tuple(
            PostPicture(file=slide.file, alt=slide.alt, name=slide.title, price=slide.price, url=slide.url)
            for slide in pictures.slides
        ),
        url=pictures.slides[0].url,
        language=pictures.language,
        link="\n".join(file.link for file in files),
    )


def _traits(row_id: str, made: Video | Pictures) -> dict[str, str]:
    sources = typed_ids(made.facts.get("made_from", ""))
    return {
        "theme": made.theme,
        "format": made.format,
        "hook": made.facts.get("script", "").partition("\n")[0],
        "product": (sources[0] if len(sources) == 1 else row_id).casefold(),
    }


POSTS = PostSource(asset="video_posts", results_asset="video_results", channels=_channels, content=_content)
