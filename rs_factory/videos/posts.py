"""Turns a delivered video into a post for each of its row's channels."""

from pathlib import Path

from rs_factory.engine.factory import Factory
from rs_factory.engine.sources import typed_ids
from rs_factory.engine.work import Work
from rs_factory.posting.channels import Channel, shapes_for
from rs_factory.posting.post import Post, PostVideo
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
    if not (delivered := factory.store.load(row_id, "delivered", Delivered, scratch)) or not delivered.video:
        return None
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


def _traits(row_id: str, video: Video) -> dict[str, str]:
    sources = typed_ids(video.facts.get("made_from", ""))
    return {
        "theme": video.theme,
        "hook": video.facts.get("script", "").partition("\n")[0],
        "product": (sources[0] if len(sources) == 1 else row_id).casefold(),
    }


POSTS = PostSource(asset="video_posts", results_asset="video_results", channels=_channels, content=_content)
