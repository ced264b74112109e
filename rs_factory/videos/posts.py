"""Turns a delivered video, carousel or poster into a post for each of its row's channels."""

from collections.abc import Sequence
from pathlib import Path

from rs_factory.engine.factory import Factory
from rs_factory.engine.sources import typed_ids
from rs_factory.engine.work import Work
from rs_factory.posting.channels import Channel, shapes_for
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
    if pictures := delivered.pictures:
        post = _picture_post(pictures, delivered.files, cells)
        return Content(
            pictures.facts, dict.fromkeys(shapes_for(pictures.platforms), post), _traits(row_id, pictures)
        )
    assert delivered.video is not None
    video, posts = delivered.video, {}
    post_text = cells.get("post_text") or video.post_text
    by_shape = {cut.shape: (cut, file) for cut, file in zip(video.cuts, delivered.files, strict=True)}
    for channel, shape in shapes_for(platform for cut in video.cuts for platform in cut.platforms).items():
        cut, file = by_shape[shape]
        side = factory.settings.video.short_side
        posts[channel] = Post(
            video=PostVideo(
                file=cut.file, cover=cut.cover, shape=shape, seconds=cut.seconds, short_side=side
            ),
            title=file.product,
            text=post_text or file.product,
            link=file.link,
            synthetic=video.synthetic,
        )
    return Content(video.facts, posts, _traits(row_id, video))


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
        "hook": made.facts.get("script", "").partition("\n")[0],
        "product": (sources[0] if len(sources) == 1 else row_id).casefold(),
    }


POSTS = PostSource(asset="video_posts", results_asset="video_results", channels=_channels, content=_content)
