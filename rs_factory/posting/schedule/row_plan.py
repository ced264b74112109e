"""Decides what becomes of one row's posts, and what its cells say of them. Nothing here reads or writes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, time, timedelta
from functools import cached_property

from rs_factory.catalogue.objections import Objection
from rs_factory.catalogue.products import last_day
from rs_factory.engine.ledger.assignments import Sources
from rs_factory.engine.ledger.records import Record
from rs_factory.engine.planned import MADE_AHEAD, is_planned
from rs_factory.engine.reconcile.models import Observed
from rs_factory.engine.reconcile.requests import AT_REST
from rs_factory.engine.takes import fingerprint
from rs_factory.errors import RowError, Text
from rs_factory.posting import wording
from rs_factory.posting.channels import Channel
from rs_factory.posting.publish.publish_once import State
from rs_factory.posting.records import GIVEN_UP, LATE_SECONDS, OUT, Edition, PostRecord, Request
from rs_factory.posting.schedule import status_cell
from rs_factory.posting.schedule.brand_rules import BrandRules
from rs_factory.posting.schedule.post_at import means_now
from rs_factory.posting.schedule.slots import Slots, Timing, book, hold
from rs_factory.posting.source import PostSource
from rs_factory.sheet.table import Row
from rs_factory.values import Status

# How often a post that found no slot looks for one again.
_SEARCH_SECONDS = 600


@dataclass
class RowPlan:
    """Plans one row's posts. After `decide`, `request` and `posts` are as they are to be stored."""

    source: PostSource
    observed: Observed
    row: Row
    record: Record
    sources: Sources
    assigned: bool
    objections: Sequence[Objection]
    brand: BrandRules
    request: Request
    posts: dict[Channel, PostRecord]
    slots: Callable[[BrandRules, Channel], Slots]
    embeds: tuple[str, ...]
    # It offers a product of a live shop that could not be read.
    is_unconfirmed: bool = False
    # Why a post that is asked for is not going, or a live one is not kept up to date.
    reasons: dict[Channel, Text] = field(default_factory=dict)
    # The times at which the row must be planned again, though nothing in it has changed.
    deadlines: list[float] = field(default_factory=list)

    def decide(self, *, redo: bool) -> None:
        if redo:
            passed = self.request.passed and not means_now(self.row["post_at"])
            self.request = self.request.replace(inherited=False, passed=passed, redos=self.request.redos + 1)
        self._update_request()
        self._adopt_posts_from_status_cell()
        for channel in self.channels:
            self.posts.setdefault(channel, PostRecord(self.row["id"], channel))
        for post in self.posts.values():
            if redo and post.channel in self.channels:
                self._try_again(post)
            if post.state is State.PREPARING:
                self._book(post, redo=redo)
            elif post.state is State.PUBLISHING:
                is_held = self.obstacle or self.brand.days.is_quiet(self._now.date())
                self._change(post, ready=post.channel in self.channels and self._made and not is_held)
            elif post.is_own_page:
                self._change(post, ready=self._may_update(post) and self._needs_update(post))
            else:
                self._change(post, ready=False)
            if post.state is State.POSTED:
                self._change(post, has_old_facts=self._has_old_facts(post))
            post.due_at = self._due_at(post)
            if post.state is State.PUBLISHING or (post.state is State.PREPARING and post.booking.ready):
                self._look_again_at_midnight()
        if not any(post.booking.ready for post in self.posts.values()):
            self.request = self.request.replace(cells={})

    @cached_property
    def facts(self) -> dict[str, str]:
        return {name: self.row[name] or self.sources.inherited(name) for name in self.observed.columns.facts}

    @cached_property
    def refusal(self) -> Text | None:
        """Return why the row is not planned at all, though its post_at cell is filled."""
        request = self.request
        if request.inherited:
            return wording.INHERITED if request.when and not request.passed else None
        if request.when is None:
            return request.mistake
        if request.passed and request.when.kind == "now":
            return wording.COPIED_NOW
        if request.passed:
            at = self.observed.settings.local(request.when.at)
            return wording.passed(at, whole_day=request.when.kind == "day")
        if self.record.status in AT_REST:
            return wording.AT_REST
        try:
            self.source.channels(self.observed.settings, self.facts)
        except RowError as error:
            return error.text
        return self.brand.mistake

    @cached_property
    def channels(self) -> list[Channel]:
        if self.refusal or self.request.inherited or not self.request.when:
            return []
        return list(self.source.channels(self.observed.settings, self.facts))

    @property
    def is_exposed(self) -> bool:
        """Tell whether the row has a post still to go, or a page on the shop's site."""
        waits = any(
            post.state is State.PREPARING and post.booking.request == self.request.number
            for post in self.posts.values()
            if post.channel in self.channels
        )
        return (waits and not self._offer_has_ended) or any(post.is_own_page for post in self.posts.values())

    @property
    def make_from(self) -> float:
        """Return the time before which the row is not made. Only a planned row has one."""
        when = self.request.when
        return when.at - MADE_AHEAD.total_seconds() if when and when.at and is_planned(self.row["id"]) else 0

    @property
    def _now(self) -> datetime:
        return self.observed.settings.local(self.observed.now)

    def _look_again_at_midnight(self) -> None:
        """Plan the row again at midnight, since a post that is still being tried must stop on a quiet day."""
        if self.brand.days.quiet:
            tomorrow = self._now.date() + timedelta(1)
            self.deadlines.append(datetime.combine(tomorrow, time(), self._now.tzinfo).timestamp())

    @cached_property
    def _offer_ends(self) -> datetime | None:
        if is_planned(self.row["id"]):
            return None  # it is for the product and not for the offer, so the guard has it remade at today's price
        return self.observed.checker.facts(self.record, self.sources).first_offer_end()

    @property
    def _offer_has_ended(self) -> bool:
        return bool(self._offer_ends and self._offer_ends.timestamp() <= self.observed.now)

    def _has_old_facts(self, post: PostRecord) -> bool:
        """Tell whether a live post is untrue. It stays so after a remake, until the post is updated."""
        if any(objection.is_stated for objection in self.objections):
            return True
        is_remade = post.predates(self.record)
        return post.booking.has_old_facts and (is_remade or self.record.remarks_status is Status.REVIEW)

    @property
    def _key(self) -> str:
        return self.observed.pipeline.namespace + self.row["id"]

    @property
    def _made(self) -> bool:
        return self.record.status is Status.DONE and not self.assigned

    @cached_property
    def obstacle(self) -> Text | None:
        if self._made and self.objections:
            return wording.objected(
                self.objections, self.observed.pipeline.for_row(self.record.made_from).noun
            )
        return {Status.REVIEW: wording.IN_REVIEW, Status.ERROR: wording.IN_ERROR}.get(self.record.status)

    def _update_request(self) -> None:
        record, columns = self.record, self.observed.columns
        # A text that is still to be written to the sheet is already the row's.
        texts = {name: record.due.get(name, self.row[name]) for name in columns.texts}
        cells = (columns.facts_of(record.made_from) or record.facts) | texts
        version = fingerprint([cells, record.attempt, self.request.redos, self.brand.version, *self.embeds])
        asks = self.request.when and record.status not in AT_REST
        self.request = self.request.replace(
            name=self.facts[columns.title],
            brand=self.brand.key,
            cells=cells,
            version=version,
            edition=Edition(
                delivery=record.last_delivered_attempt, words=fingerprint(texts), embeds=self.embeds
            ),
            first_name=self.request.first_name or (self.facts[columns.title] if asks else ""),
        )

    def _adopt_posts_from_status_cell(self) -> None:
        copied = self.request.copied_status.split("\n")
        cell = "\n".join(line for line in self.row["post_status"].split("\n") if line not in copied)
        for channel, found in status_cell.what_went_out(cell, peoples_links=bool(self.channels)).items():
            post = self.posts.setdefault(channel, PostRecord(self.row["id"], channel))
            if found.state is State.UNCLEAR:
                is_news = (
                    post.state is State.PREPARING and not post.progress.announced and not post.booking.redos
                )
            else:
                is_news = post.state not in (State.POSTED, found.state)
            if is_news:
                at = post.booking.at if (post.booking.at or 0) <= self.observed.now else None
                self._change(post, found=found, at=at, assumed_edition=self.request.edition)

    def _try_again(self, post: PostRecord) -> None:
        if post.state in GIVEN_UP:
            self._change(post, found=None, redos=post.booking.redos + 1)
            if post.booking.request in (self.request.number, None):  # or it goes at the time typed since
                now = self.observed.now
                self._change(post, request=self.request.number, at=now, promised=now, in_slot=False)

    def _book(self, post: PostRecord, *, redo: bool) -> None:
        when, observed = self.request.when, self.observed
        is_new = post.booking.request != self.request.number
        if is_new or post.channel not in self.channels:
            self._change(post, at=None, promised=None, in_slot=False, ready=False)
        if when is None or post.channel not in self.channels:
            self._move(post)
            return
        if is_new and not redo and self._has_gone_out:
            self.reasons[post.channel] = wording.ADDED_LATER
            return
        self._change(post, request=self.request.number)
        checked = self._made and post.progress.checked == self.request.version
        over = self._offer_ends and self._offer_has_ended and wording.offer_over(last_day(self._offer_ends))
        if reason := over or self.obstacle or (post.progress.objection if checked else None):
            if when.kind == "now" and self._made and post.booking.promised is None:
                self._change(post, promised=observed.now)
            post.booking = hold(post.booking, when)
        elif post.leased_until > observed.now and post.booking.ready and self._made:
            self.deadlines.append(post.leased_until)  # a slow upload is not a late post
            return
        else:
            timing = Timing(when, observed.now, self._made, self._offer_ends)
            slots = self.slots(self.brand, post.channel)
            slots.take(self._key, None, in_slot=False)
            promised = post.booking.promised
            post.booking, reason = book(post.booking, timing, slots)
            if self.is_unconfirmed and post.booking.ready and post.booking.at:
                # It keeps its time until that comes, as the shop may be back by then.
                self.deadlines.append(due := min(post.booking.at, promised or post.booking.at))
                if due <= observed.now:
                    post.booking, reason = (
                        hold(post.booking.replace(promised=due), when),
                        wording.SHOP_IS_UNREAD,
                    )
            if reason is wording.DAY_IS_FULL and observed.now < when.at + 86_400:
                self.deadlines.append(observed.now + _SEARCH_SECONDS)
            if reason is wording.QUIET:
                self.deadlines.append(slots.next_free(observed.now) or observed.now + _SEARCH_SECONDS)
            self.deadlines += [timing.offer_ends.timestamp()] if timing.offer_ends else []
        self._move(post)
        self.reasons |= {post.channel: reason} if reason else {}
        self.deadlines += [at + LATE_SECONDS for at in (post.booking.at, post.booking.promised) if at]

    @cached_property
    def _has_gone_out(self) -> bool:
        """Tell whether this request was already posted somewhere. A channel added later then needs a redo."""
        return any(
            post.state in OUT and post.booking.request == self.request.number for post in self.posts.values()
        )

    def _needs_update(self, post: PostRecord) -> bool:
        progress = post.progress
        if progress.objection and progress.checked == self.request.version:
            return False
        unsettled = progress.page_is_wrong or progress.trouble or progress.objection or post.is_newly_adopted
        return bool(unsettled) or post.edition != self.request.edition

    def _may_update(self, post: PostRecord) -> bool:
        if self.brand.mistake:
            return False
        if post.booking.brand != self.brand.key:
            self.reasons[post.channel] = wording.OTHER_BRAND
            return False
        return self._made and not self.obstacle

    def _due_at(self, post: PostRecord) -> float | None:
        """Return when a run next has work on a post: 0 for at once, None for never."""
        if post.state is State.PUBLISHING:
            return 0
        if not post.booking.ready:
            return None
        is_checked = post.state is State.PREPARING and post.progress.checked == self.request.version
        return post.booking.at if is_checked else 0

    def _move(self, post: PostRecord) -> None:
        if not self.brand.mistake:
            self._change(post, brand=self.brand.key)
            self.slots(self.brand, post.channel).take(
                self._key, post.booking.at, in_slot=post.booking.in_slot
            )

    def _change(self, post: PostRecord, **fields: object) -> None:
        post.booking = post.booking.replace(**fields)


def withdrawn(post: PostRecord, *, keeps_time: bool) -> PostRecord:
    """Hold a post whose row is deleted or has a doubtful id. One that may be live is still confirmed."""
    loses_time = post.state is State.PREPARING and not keeps_time
    unsent = {"at": None, "promised": None, "in_slot": False} if loses_time else {}
    booking = post.booking.replace(ready=False, **unsent)
    return replace(post, booking=booking, due_at=0 if post.state is State.PUBLISHING else None)
