"""Finds the posted videos that an article may show: those that are live, and say what is true today."""

import re
from collections.abc import Collection, Mapping

from rs_factory.engine.factory import Factory
from rs_factory.engine.ledger.records import Record, Records
from rs_factory.posting.channels import Channel
from rs_factory.posting.post_log import PostLog
from rs_factory.posting.records import PostRecord
from rs_factory.values import Status

MOST_VIDEOS = 3
# Those that WordPress can embed come first. It shows the others as links.
_BEST_FIRST = tuple(dict.fromkeys((Channel.YOUTUBE, Channel.WEBSITE, Channel.TIKTOK, *Channel)))


def true_videos(factory: Factory, products: Collection[str]) -> dict[str, list[PostRecord]]:
    """List each product's live posts that are up to date, best first."""
    return _still_true(factory, _live(factory, products))


def embeds_of(factory: Factory, articles: Mapping[str, Record]) -> dict[str, tuple[str, ...]]:
    """Return the videos that each article would show now. Only the ledger is read, since every pass asks."""
    true = true_videos(factory, {product for record in articles.values() for product in record.sources})
    found = {}
    for row_id, record in articles.items():
        if shown := [true[product][0] for product in record.sources if true[product]][:MOST_VIDEOS]:
            found[row_id] = tuple(each for post in shown for each in addresses_of(post))
    return found


def addresses_of(post: PostRecord) -> tuple[str, ...]:
    return files_on_the_site(post) or (post.link,)


def files_on_the_site(post: PostRecord) -> tuple[str, str] | None:
    """Return the addresses of the video and its cover in the site's media library, or None."""
    handle = post.progress.entry.handle if post.is_own_page and post.progress.entry else {}
    return (handle["video"], handle["poster"]) if handle.get("video") else None


def _live(factory: Factory, products: Collection[str]) -> dict[str, list[PostRecord]]:
    stored = PostLog(factory.ledger.database, factory.pipeline.source_namespace).rows(products)
    # A destination that cannot learn a post's address gives its own front page.
    return {
        product: [
            post
            for channel in _BEST_FIRST
            if (post := row.posts.get(channel))
            and not post.progress.is_pictures
            and re.match(r"https?://[^/]+/.", post.link)
        ]
        for product, row in stored.items()
    }


def _still_true(factory: Factory, live: Mapping[str, list[PostRecord]]) -> dict[str, list[PostRecord]]:
    namespace = factory.pipeline.source_namespace
    records = Records(factory.ledger.database, namespace).all() if any(live.values()) else {}

    def is_true(post: PostRecord) -> bool:
        record = records.get(post.row_id, Record())
        # Only a done row is compared with the facts, so any other that was once made may be out of date.
        unknown = bool(record.made_from) and record.status is not Status.DONE
        wrong = post.progress.page_is_wrong or post.is_newly_adopted or post.predates(record)
        return not (record.changed or unknown or wrong)

    return {product: list(filter(is_true, posts)) for product, posts in live.items()}
