"""Keeps a live page on the shop's own site up to date, and says why when it cannot."""

import re
from collections.abc import Callable

from rs_factory.errors import Text
from rs_factory.polling import Clock, keep_trying
from rs_factory.posting.destination import ADOPTED, Destination, Handle, Updatable
from rs_factory.posting.post import Post
from rs_factory.posting.publish.publish_once import Entry, Journal

# One lost reply is not worth an alert.
_PATIENCE_SECONDS = 15


def is_current(entry: Entry, post: Post) -> bool:
    """Tell whether the page was last written from this very post."""
    return entry.fingerprint == post.fingerprint() and not entry.handle.get(ADOPTED)


def reaches(destination: Destination, entry: Entry) -> bool:
    """Tell whether the destination is the site that has the page, ignoring HTTPS and www."""
    then, now = (re.sub(r"https?://(?:www\.)?", "", each) for each in (entry.account, destination.account))
    return then == now


def update(
    destination: Destination, post: Post, journal: Journal, clock: Clock, before_writing: Callable[[], None]
) -> Text | None:
    """Bring a posted page up to date, if it has changed, and return what is still wrong with it.

    The site's refusals are raised. It may be killed at any point and called again.
    """

    def entry() -> Entry:
        return journal.read() or Entry()

    def record(**changes: object) -> None:
        journal.replace(entry(), entry().replace(**changes))

    def keep(ids: dict[str, str]) -> None:
        # From the first write on, the page may show either version.
        record(handle=ids, fingerprint="")

    if is_current(entry(), post) or not isinstance(destination, Updatable):
        return None
    page = keep_trying(
        lambda: destination.update(post, Handle(entry().handle, keep), before_writing),
        seconds=_PATIENCE_SECONDS,
        clock=clock,
    )
    record(
        account=destination.account,
        fingerprint=post.fingerprint() if page.written else "",
        handle=entry().handle | {ADOPTED: ""},
        link=page.link or entry().link,
        note=page.note,
    )
    return page.wrong
