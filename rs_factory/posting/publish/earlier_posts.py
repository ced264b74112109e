"""Finds posts that a restored or copied ledger has forgotten, in the record kept outside the folder.

posts/<channel>/ids/<row id>/<account>.json   how far a post came
posts/<channel>/names/<name>/<row id>         an empty file, by which a row with a new id finds it
"""

import math
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import filelock

from rs_factory.engine.factory import Factory
from rs_factory.engine.outside_record import UNUSABLE, OutsideRecord
from rs_factory.engine.takes import fingerprint
from rs_factory.errors import Text
from rs_factory.files import write_whole
from rs_factory.posting.channels import Channel
from rs_factory.posting.destination import route_of
from rs_factory.posting.destinations.reminder import Reminder
from rs_factory.posting.post_log import PostLog
from rs_factory.posting.publish.publish_once import Entry, State
from rs_factory.posting.records import OUT, Edition, PostRecord, Request
from rs_factory.settings.brands import find_brand
from rs_factory.values import Value

_MAY_BE_LIVE = (*OUT, State.PUBLISHING, State.UNCLEAR)
_LOCK_SECONDS = 60
_MAY_BE_THIS = Text(
    "It may be posted. This folder is a copy or a backup, and a row like this one has been sent since "
    "it was made: {}. If that is another post, set redo to post.",
    "อาจโพสต์ไปแล้ว โฟลเดอร์นี้เป็นสำเนาหรือกู้คืนจากข้อมูลสำรอง และหลังจากนั้นมีการส่งแถวที่คล้ายกันไปแล้ว: {} "
    "หากเป็นคนละโพสต์ ให้ตั้งช่อง redo เป็น post",
)


class _KeptPost(Value):
    home: Path
    account: str
    brand: str
    name: str
    facts: str
    words: str
    entry: Entry


class EarlierPosts:
    """Reads and writes the outside record of one row's post to one channel."""

    def __init__(self, factory: Factory, post: PostRecord, request: Request, account: str) -> None:
        self._factory, self._post, self._name, self._account = factory, post, request.name, account
        self._facts = fingerprint(factory.pipeline.columns.facts_of(request.cells))
        self._edition, self._record = request.edition, OutsideRecord(factory)
        # These accounts have no id in the settings, so only its brand's name tells a second shop's apart.
        self._has_no_id = route_of(account) in (Channel.LINE, Channel.YOUTUBE, Reminder.account)
        self._brand = find_brand(factory.settings, post.booking.brand).in_language("en").name
        self._file = Path("ids", post.row_id, f"{fingerprint([account, self._brand * self._has_no_id])}.json")
        # What this attempt has taken up. It is no news again, even if the record can no longer be written.
        self._taken_up: _KeptPost | None = None

    def keep(self, entry: Entry) -> None:
        """Record how far the post has come. One that was taken up keeps the facts that it went out with."""
        kept = _KeptPost(
            home=self._factory.settings.home,
            account=self._account,
            brand=self._brand,
            name=self._name,
            facts=self._facts,
            words=self._edition.words,
            entry=entry,
        )
        if self._taken_up and self._taken_up.entry.handle.get("key") == entry.handle.get("key"):
            kept = self._taken_up.replace(entry=entry)
        with suppress(*UNUSABLE):
            write_whole(self._named(kept.name) / self._post.row_id, b"")
            write_whole(self._folder / self._file, kept.model_dump_json().encode())

    def forgotten(self) -> tuple[Entry, Edition] | None:
        """Return the entry that the ledger should take up in place of its own, and its edition, if there is one."""
        if not (found := self._find()):
            return None
        file, kept = found
        same_id = file.parent.name == self._post.row_id
        certain = kept.facts == self._facts or (same_id and kept.name == self._name)
        # An entry that is in doubt gets no handle, so that `redo` posts afresh and adopts no other post.
        doubt = _MAY_BE_THIS.format(f"{kept.name} {kept.entry.link}".strip())
        entry = kept.entry if certain else Entry(state=State.UNCLEAR, note=doubt)
        self._taken_up = kept
        self.keep(entry)
        if file != self._folder / self._file:  # one earlier post answers for one row
            with suppress(OSError):
                file.unlink()
        is_current = (kept.facts, kept.words) == (self._facts, self._edition.words)
        return entry, self._edition if is_current else Edition(delivery=-1)

    def has_forgotten(self) -> bool:
        return self._find() is not None

    @contextmanager
    def alone(self) -> Iterator[None]:
        """Keep a copy of this factory from deciding to publish at the same moment."""
        with ExitStack() as stack:
            with suppress(*UNUSABLE):
                stack.enter_context(filelock.FileLock(self._record.folder / "posts.lock", _LOCK_SECONDS))
            yield

    def _find(self) -> tuple[Path, _KeptPost] | None:
        """Find the row's earlier post by its id, or by its name: a restored row may have been given a new id."""
        post, found = self._post, []
        if post.state in OUT:
            return None
        our_last_try = (post.progress.entry or Entry()).published_at or 0
        for file in self._candidates():
            with suppress(*UNUSABLE):
                kept = _KeptPost.model_validate_json(file.read_bytes())
                same_id = file.parent.name == post.row_id
                is_news = kept.entry not in (post.progress.entry, self._taken_up and self._taken_up.entry)
                # The record itself may be behind, if it was restored or could not be written for a while.
                is_news &= (kept.entry.published_at or math.inf) >= our_last_try
                if is_news and kept.entry.state in _MAY_BE_LIVE and self._is_related(kept, same_id=same_id):
                    found.append(((same_id, kept.facts == self._facts), file, kept))
        return max(found, key=lambda each: each[0])[1:] if found else None

    def _candidates(self) -> list[Path]:
        """List the records of this row, and of its namesakes that the ledger does not know on this channel."""
        post, log = self._post, PostLog.of(self._factory)
        namesakes: list[str] = []
        files: list[Path] = []
        with suppress(*UNUSABLE):
            namesakes = [file.name for file in self._named(self._name).glob("[!.]*")]
        unknown = {row_id for row_id, row in log.rows(namesakes).items() if post.channel not in row.posts}
        with suppress(*UNUSABLE):
            for row_id in sorted(unknown | {post.row_id}):
                files += (self._folder / "ids" / row_id).glob("*.json")
        return files

    def _is_related(self, kept: _KeptPost, *, same_id: bool) -> bool:
        """Tell whether a kept post may be this one: to this account, or to this channel by another route."""
        same_account, same_brand = kept.account == self._account, kept.brand == self._brand
        if not same_account and route_of(kept.account) == route_of(self._account):
            return False
        # A copy of the folder may have become another shop, whose ids mean other products.
        if self._record.is_another_copy(kept.home):
            return kept.name == self._name and (same_brand or (same_account and not self._has_no_id))
        return same_id or (kept.name == self._name and (same_brand or same_account))

    def _named(self, name: str) -> Path:
        return self._folder / "names" / fingerprint(name)

    @property
    def _folder(self) -> Path:
        return self._record.folder / "posts" / f"{self._factory.pipeline.namespace}{self._post.channel}"
