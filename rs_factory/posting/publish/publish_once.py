"""Sends a post exactly once: record the intent, prepare, store the handle, publish once, confirm by reading.

Each function may be killed at any point and called again. A PassingError means "call again later", and a
PauseError that the account needs mending first. The journal then holds how far the post has come.
"""

import uuid
from contextlib import suppress
from enum import StrEnum
from typing import Protocol

from rs_factory.errors import (
    FactoryError,
    JobFailed,
    LeaseLost,
    NotFound,
    PassingError,
    PauseError,
    RowError,
    Text,
)
from rs_factory.polling import Clock, Overdue, wait_for
from rs_factory.posting.destination import (
    CannotSay,
    Counts,
    Destination,
    Finding,
    HandedOver,
    Handle,
    Live,
    NotLive,
    Processing,
    Withdrawable,
    route_of,
)
from rs_factory.posting.post import Post
from rs_factory.services.http import LimitReached
from rs_factory.values import Value

# Longer than any destination's NotLive.certain_after_seconds, so that one call can settle a refusal.
_CONFIRM_SECONDS = 360
_NEW_SECONDS = 300
_UNCLEAR_AFTER_SECONDS = 24 * 3600
# The wait before each new start of a post that the service gave up on. Together they outlast a daily limit.
_RESTART_MINUTES = (1, 4, 15, 40, 60, 120, 240, 360, 360, 360)
_LIMIT_MINUTES = 60
# An upload that is still being processed after this long is begun again.
_STALLED_SECONDS = 2 * 3600
_FAILED = Text("{} To try again, set redo to post.", "{} หากต้องการลองใหม่ ให้ตั้งช่อง redo เป็น post")
_MAY_BE_POSTED = Text(
    "It may be posted. Look at {}. If it is not there, set redo to post. {}",
    "อาจโพสต์ไปแล้ว กรุณาดูที่ {} หากไม่พบ ให้ตั้งช่อง redo เป็น post {}",
)


class State(StrEnum):
    PREPARING = "preparing"  # certainly not live, so it can still be moved or dropped
    PUBLISHING = "publishing"  # the publish call may have left
    POSTED = "posted"
    HANDED_OVER = "handed_over"
    FAILED = "failed"  # certainly not live
    UNCLEAR = "unclear"  # may be posted


class Entry(Value):
    """How far one post to one destination has come."""

    state: State = State.PREPARING
    account: str = ""
    fingerprint: str = ""
    handle: dict[str, str] = {}
    restarts: int = 0
    # When the next start is due, after the service gave up on the last.
    restart_at: float = 0
    # When the latest publish call began.
    published_at: float | None = None
    link: str = ""
    # For the person at the sheet: why it failed or waits, where to look, or what was left out.
    note: Text | None = None

    @property
    def sent_by(self) -> str:
        """Return the account at which the post is live or may yet appear, or blank."""
        if self.state is State.PREPARING:
            return (
                self.account if self.handle.get("found_not_live") and not self.handle.get("refused") else ""
            )
        return "" if self.state is State.FAILED else self.account


class Journal(Protocol):
    """Keeps the entry of one row and destination."""

    def read(self) -> Entry | None: ...

    def replace(self, old: Entry | None, new: Entry) -> None:
        """Store `new` durably if `old` still stands, and raise LeaseLost if it does not."""


def send(destination: Destination, post: Post, journal: Journal, clock: Clock) -> Entry:
    """Take the post to a final state, with one publish call at most. A final entry is returned as it is."""
    sending = _Sending(destination, journal, clock)
    if sending.entry.state is State.PREPARING and sending.handle()["found_not_live"]:
        sending.look_again()
    if sending.entry.state is State.PUBLISHING:
        sending.confirm(repeat=sending.entry.fingerprint == post.fingerprint())
    if sending.entry.state is State.PREPARING:
        sending.prepare(post)
    if sending.entry.state in (State.PREPARING, State.PUBLISHING):
        sending.publish(post)
    return sending.entry


def confirm(destination: Destination, journal: Journal, clock: Clock) -> Entry:
    """Settle a post that is `publishing` and no longer wanted, without publishing it."""
    sending = _Sending(destination, journal, clock)
    if sending.entry.state is State.PUBLISHING:
        sending.confirm(repeat=False)
    return sending.entry


def reopen(destination: Destination, journal: Journal, clock: Clock) -> Entry:
    """Reset a failed or unclear post for a person's retry. One that has gone out meanwhile is adopted."""
    sending = _Sending(destination, journal, clock)
    if sending.entry.state is State.UNCLEAR and sending.entry.account == destination.account:
        # The person has looked, so a read that is still refused does not overrule them.
        with suppress(RowError, NotFound, JobFailed):
            finding = sending.find()
            if isinstance(finding, Live | HandedOver) or (
                isinstance(finding, Processing) and not sending.withdraw_if_stuck()
            ):
                sending.record(state=State.PUBLISHING, published_at=clock.now(), note=None)
    if sending.entry.state in (State.FAILED, State.UNCLEAR):
        sending.record(**dict(Entry()))
    return sending.entry


def counts(destination: Destination, entry: Entry) -> Counts:
    """Read a post's counts. All are unknown for a post that is gone, or that another account made."""
    if entry.state is State.POSTED and entry.account == destination.account:
        with suppress(RowError, NotFound):
            return destination.counts(Handle(entry.handle, lambda _: None))
    return Counts()


class _Sending:
    def __init__(self, destination: Destination, journal: Journal, clock: Clock) -> None:
        self._destination, self._journal, self._clock = destination, journal, clock
        self._stored = journal.read()

    @property
    def entry(self) -> Entry:
        return self._stored or Entry()

    def record(self, **changes: object) -> None:
        new = self.entry.replace(**changes)
        self._journal.replace(self._stored, new)
        self._stored = new

    def handle(self) -> Handle:
        return Handle(self.entry.handle, lambda ids: self.record(handle=ids))

    def find(self) -> Finding:
        """Ask what became of the post. One that failed is withdrawn, so that only we can send it again."""
        destination = self._destination
        try:
            return destination.find(self.handle())
        except JobFailed as failure:
            is_final = isinstance(failure.reason, RowError)
            if is_final or not isinstance(destination, Withdrawable) or destination.withdraw(self.handle()):
                raise
            return Processing()

    def look_again(self) -> None:
        """Go back to confirming if a publish call that seemed to have done nothing has since taken effect."""
        if self.entry.account == self._destination.account:
            with suppress(RowError, NotFound, JobFailed):
                if isinstance(self.find(), Live | HandedOver | Processing):
                    self.record(state=State.PUBLISHING)
        elif self.entry.sent_by and route_of(self.entry.sent_by) != route_of(self._destination.account):
            self.record(state=State.PUBLISHING)  # the new route cannot look, so a person must

    def withdraw_if_stuck(self) -> bool:
        """Take back a post that has been in progress for a day, and return whether a new one is now safe."""
        if self._age() < _UNCLEAR_AFTER_SECONDS or not isinstance(self._destination, Withdrawable):
            return False
        return self._destination.withdraw(self.handle())

    def prepare(self, post: Post) -> None:
        if (note := self.entry.note) and self._clock.now() < self.entry.restart_at:
            raise PassingError.of(note)
        if objections := self._destination.objections(post):
            self._fail(objections[0])
            return
        intent = {"account": self._destination.account, "fingerprint": post.fingerprint()}
        # What was uploaded for an earlier version may show an old price.
        if not self.entry.handle or self.entry.model_dump(include=set(intent)) != intent:
            self.record(**intent, handle={"key": str(uuid.uuid4())})
        try:
            self._destination.prepare(post, self.handle())
        except RowError as error:
            self._fail(error.with_detail())
        except JobFailed as failure:
            self._abandon(failure.reason)
        except Overdue as overdue:
            if overdue.last_error or not self._has_stalled():
                raise
            self._abandon(PassingError("The upload was never processed.", "ไฟล์ที่อัปโหลดไม่ได้รับการประมวลผล"))

    def publish(self, post: Post) -> None:
        ids = self.entry.handle | {"refused": ""}
        self.record(state=State.PUBLISHING, published_at=self._clock.now(), note=None, handle=ids)
        refusal: FactoryError | None = None
        try:
            self._destination.publish(post, self.handle())
        except LeaseLost:
            raise
        except FactoryError as error:
            refusal = error
            self.record(note=error.with_detail())  # confirming may take many calls, and must not lose this
        self.confirm(repeat=not isinstance(refusal, RowError))
        if self.entry.state is State.PREPARING and isinstance(refusal, RowError):
            self._fail(refusal.with_detail())
        elif self.entry.state in (State.PREPARING, State.PUBLISHING):
            # An account that refuses is the usual reason to change route, and its post will not appear late.
            if isinstance(refusal, PauseError) and self.entry.handle:
                self.handle().save(refused="yes")
            raise refusal or PassingError("The post has not appeared yet.", "โพสต์ยังไม่ปรากฏ")

    def confirm(self, *, repeat: bool) -> None:
        """Record the outcome of a publish call. It stays `publishing` only if `repeat` is set and safe."""
        try:
            finding = self._settled()
        except JobFailed as failure:
            self._abandon(failure.reason)
            return
        match finding:
            case Live(link, note):
                self.record(state=State.POSTED, link=link, note=note)
            case HandedOver(note):
                self.record(state=State.HANDED_OVER, note=note)
            case NotLive():
                self.record(state=State.PREPARING, handle=self.entry.handle | {"found_not_live": "yes"})
            case CannotSay(repeatable, detail) if not (repeatable and repeat):
                said = f"({detail})" if detail else self.entry.note or ""
                self.record(
                    state=State.UNCLEAR, note=_MAY_BE_POSTED.format(self._destination.where_to_look, said)
                )

    def _settled(self) -> Finding:
        if self.entry.account != self._destination.account:
            return CannotSay()
        try:
            return wait_for(self._look, seconds=_CONFIRM_SECONDS, clock=self._clock, longest_pause=20)
        except (Overdue, PauseError) as error:
            if self._age() >= _UNCLEAR_AFTER_SECONDS:
                return CannotSay()
            if isinstance(error, Overdue) and (refusal := self.entry.note):
                raise PassingError.of(refusal) from None
            raise

    def _look(self) -> Finding | None:
        age = self._age()
        try:
            finding = self.find()
        except RowError:  # a refused read says nothing about the post, and is common while it is new
            return None if age < _NEW_SECONDS else CannotSay()
        too_soon = isinstance(finding, NotLive) and age < finding.certain_after_seconds
        return None if too_soon or isinstance(finding, Processing) else finding

    def _fail(self, why: Text) -> None:
        self.record(state=State.FAILED, note=_FAILED.format(why))

    def _age(self) -> float:
        return self._clock.now() - (self.entry.published_at or 0)

    def _has_stalled(self) -> bool:
        handle, now = self.handle(), self._clock.now()
        handle.save(overdue_at=handle["overdue_at"] or str(now))
        return now - float(handle["overdue_at"]) >= _STALLED_SECONDS

    def _abandon(self, reason: FactoryError) -> None:
        """Fail the post, or drop its handle and set the time of a new start."""
        restarts, now = self.entry.restarts, self._clock.now()
        is_early = now < self.entry.restart_at
        if isinstance(reason, RowError) or (restarts >= len(_RESTART_MINUTES) and not is_early):
            self._fail(reason.with_detail())
            return
        # A person who has mended the account may try before the time. That uses up no restart.
        note = None if isinstance(reason, PauseError) else reason.with_detail()
        changes: dict[str, object] = {"handle": {}, "note": note}
        if not is_early:
            minutes = max(_RESTART_MINUTES[restarts], _LIMIT_MINUTES * isinstance(reason, LimitReached))
            changes |= {"restarts": restarts + 1, "restart_at": now + 60 * minutes}
        self.record(state=State.PREPARING, **changes)
        raise reason
