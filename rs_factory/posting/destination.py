"""Defines the `Destination` protocol that each service implements.

A destination raises PassingError for what clears by itself, RowError for a fault of this post, and PauseError
for a fault of the account. JobFailed says that the service gave up on what the handle names, and that nothing
is live.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

from rs_factory.errors import Text
from rs_factory.posting.channels import Limits
from rs_factory.posting.post import Post
from rs_factory.values import Value

# Set in a handle whose page was found on the site, until that page has been compared with the row.
ADOPTED = "adopted"


class Handle:
    """The ids that a service gave for one post. They are stored, so that a new process can resume."""

    def __init__(self, saved: Mapping[str, str], store: Callable[[dict[str, str]], None]) -> None:
        self._saved, self._store = dict(saved), store

    def __getitem__(self, name: str) -> str:
        """Return a saved id, or blank."""
        return self._saved.get(name, "")

    @property
    def key(self) -> str:
        """Return the UUID, stored before the first request, by which a service can recognise this post."""
        return self["key"]

    def save(self, **ids: str) -> None:
        self._store(self._saved | ids)
        self._saved |= ids


@dataclass(frozen=True)
class Live:
    link: str
    note: Text | None = None


@dataclass(frozen=True)
class HandedOver:
    """The post has reached a person who is to publish it, as a reminder or as a TikTok draft."""

    note: Text


@dataclass(frozen=True)
class Processing:
    """The service has accepted the post and is still at work on it."""


@dataclass(frozen=True)
class NotLive:
    # For this long after a publish call began, it may still take effect.
    certain_after_seconds: float = 0


@dataclass(frozen=True)
class CannotSay:
    # The service recognises a repeated publish call, which therefore cannot make a second post.
    repeatable: bool = False
    # The service's own words, if it gave any.
    detail: str = ""


Finding = Live | HandedOver | Processing | NotLive | CannotSay


class Counts(Value):
    """A post's views, likes, comments and clicks. None means unknown, not zero."""

    views: int | None = None
    likes: int | None = None
    comments: int | None = None
    clicks: int | None = None


def route_of(account: str) -> str:
    """Return the way by which an account is reached: a network's own API, Zernio, or a reminder."""
    return account.partition(" ")[0]


class Destination(Protocol):
    @property
    def account(self) -> str:
        """Name the route in one word, and then the account. A handle is valid only for the account that made it."""

    @property
    def limits(self) -> Limits:
        """Declare the media and the text that it takes."""

    @property
    def where_to_look(self) -> Text:
        """Say where a person can see whether a post went out, in words that follow "Look at"."""

    def objections(self, post: Post) -> list[Text]:
        """Return what the platform would reject, and what to change, without calling the service."""

    def prepare(self, post: Post, handle: Handle) -> None:
        """Upload what is not there yet, and publish nothing. It is safe to kill and repeat at any point."""

    def publish(self, post: Post, handle: Handle) -> None:
        """Make the one call that publishes. After any error, the post may still be live."""

    def find(self, handle: Handle) -> Finding:
        """Learn, by reading alone, what came of a publish call."""

    def counts(self, handle: Handle) -> Counts: ...

    def check(self) -> str:
        """Try the account without posting. Say what was found, with "Warning:" before what will soon fail."""


@dataclass(frozen=True)
class PageUpdate:
    """The result of updating a live page."""

    # Blank if the page is gone.
    link: str
    written: bool
    note: Text | None = None
    # What a page that was left alone still shows of earlier versions, and what to do about it.
    wrong: Text | None = None


@runtime_checkable
class Updatable(Protocol):
    def update(self, post: Post, handle: Handle, before_writing: Callable[[], None]) -> PageUpdate:
        """Bring a live page up to date. One that a person has changed there is only read.

        `before_writing` is called once the files are uploaded, and raises if the post is no longer true.
        """


@runtime_checkable
class Withdrawable(Protocol):
    def withdraw(self, handle: Handle) -> bool:
        """Make sure that a post which is not live never goes out. False means that it is too late."""
