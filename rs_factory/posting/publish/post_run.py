"""Runs the posting of one row: it checks the posts that are planned, and sends those that are due."""

import logging
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from rs_factory.catalogue.objections import Objection
from rs_factory.engine.factory import Factory
from rs_factory.engine.freshness import objections_to_delivery
from rs_factory.engine.reconcile.models import PassOptions, Runs
from rs_factory.engine.reconcile.read_schedule import must_wait_for_sources
from rs_factory.engine.reconcile.shell import reconcile
from rs_factory.engine.takes import fingerprint
from rs_factory.errors import FactoryError, LeaseLost, PassingError, PauseError, explained, unexpected
from rs_factory.posting import wording
from rs_factory.posting.channels import Channel
from rs_factory.posting.destination import Destination, route_of
from rs_factory.posting.destinations import destination_for
from rs_factory.posting.post import Post
from rs_factory.posting.post_log import PostLeases, PostLog
from rs_factory.posting.publish import publish_once, updating
from rs_factory.posting.publish.earlier_posts import EarlierPosts
from rs_factory.posting.publish.publish_once import Entry, State
from rs_factory.posting.records import GIVEN_UP, LATE_SECONDS, OUT, TOO_LATE_SECONDS, PostRecord, Request
from rs_factory.posting.source import Content, PostSource
from rs_factory.settings.brands import BrandFolder, find_brand

_FIRST_RETRY_SECONDS = 60
_LONGEST_RETRY_SECONDS = 600
# How often a wrong page that a person has edited is read again.
_REREAD_SECONDS = 3600


@dataclass
class Sender:
    factory: Factory
    source: PostSource
    runs: Runs
    row_id: str
    scratch: Path
    logger: logging.Logger = field(default_factory=logging.getLogger)
    _contents: dict[str, Content | None] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.leases, self.log = PostLeases(self.factory), PostLog.of(self.factory)

    def run(self) -> list[PostRecord]:
        """Work on each due post, and return them. One channel's failure is recorded, and stops no other."""
        request = self.log.row(self.row_id).request
        if request and request.cells.get("made_from") and must_wait_for_sources(self.factory):
            self._postpone(self.factory.clock.now() + _FIRST_RETRY_SECONDS)
            return []
        try:
            self.read_the_sheet()
        except FactoryError as error:
            self._postpone(self._retry_at(error, tries=1))
            raise
        worked = []
        for channel, post in self.log.row(self.row_id).posts.items():
            if self.leases.take(post):
                # Read again under the lease: another run may have sent it meanwhile.
                stored = self.log.row(self.row_id)
                worked.append(stored.posts[channel])
                self._work_on(stored.posts[channel], stored.request or Request())
        return worked

    def read_the_sheet(self) -> None:
        """Run a pass, so that nothing is sent from stale cells or by a factory that does not own the sheet.

        A pass that sees a run's news stamps the sheet, which shuts out any copy of this factory.
        """
        source, request = self.factory.source, self.log.row(self.row_id).request
        if source and not source.allowance and request and request.cells.get("made_from"):
            self._make_a_pass(source, PassOptions())
        self._make_a_pass(self.factory, PassOptions(about_to_post=self.row_id))

    def _make_a_pass(self, factory: Factory, options: PassOptions) -> None:
        outcome = reconcile(factory, self.runs, options)
        if outcome.trouble and not outcome.planned:
            raise outcome.trouble

    def content(self, request: Request) -> Content | None:
        if request.version not in self._contents:
            self._contents[request.version] = self.source.content(
                self.factory, self.row_id, request.cells, self.scratch
            )
        return self._contents[request.version]

    def _postpone(self, until: float) -> None:
        for post in self.log.row(self.row_id).posts.values():
            self.leases.postpone(post, until=until)

    def _work_on(self, post: PostRecord, request: Request) -> None:
        attempt, retry_at = _Attempt(self, post, request), 0.0
        with suppress(LeaseLost):
            try:
                with explained():
                    attempt.run()
                if post.progress.page_is_wrong and not post.progress.objection:
                    retry_at = self.factory.clock.now() + _REREAD_SECONDS
            except _CalledOff:
                self.logger.info("%s: not sent, since the row no longer asks for it now", post.channel.label)
            except LeaseLost:
                raise
            except Exception as error:  # noqa: BLE001  # a bug must still end in a message at the row
                explanation = error if isinstance(error, FactoryError) else unexpected(error)
                attempt.note_trouble(explanation)
                restart_at = post.progress.entry.restart_at if post.progress.entry else 0
                retry_at = max(self._retry_at(explanation, post.progress.tries), restart_at)
            self.leases.release(post, until=retry_at)

    def _retry_at(self, error: FactoryError, tries: int) -> float:
        backoff = min(_FIRST_RETRY_SECONDS << min(tries - 1, 10), _LONGEST_RETRY_SECONDS)
        pause = backoff if isinstance(error, PassingError) else self.factory.settings.queue.pause_seconds
        return self.factory.clock.now() + pause


class _CalledOff(Exception):
    pass


class _Attempt:
    """The work on one post under its lease. It is also that post's Journal."""

    def __init__(self, sender: Sender, post: PostRecord, request: Request) -> None:
        self._sender, self._post, self._request = sender, post, request
        self._factory, self._clock = sender.factory, sender.factory.clock
        self._lateness = self._clock.now() - (post.booking.at or float("inf"))
        # What the row would post, once that is known.
        self._outgoing: Post | None = None

    def run(self) -> None:
        post, booking = self._post, self._post.booking
        if booking.ready and self._settled_by_an_earlier_post():
            return
        content = self._checked() if booking.ready else None
        if post.state is State.POSTED:
            if booking.ready:
                self._update_page(content)
        elif post.state is State.PUBLISHING and not (content and 0 <= self._lateness <= TOO_LATE_SECONDS):
            publish_once.confirm(self._destination, self, self._clock)
        elif content and self._lateness >= 0:
            if post.progress.entry and post.progress.entry.state in GIVEN_UP:
                publish_once.reopen(self._destination, self, self._clock)
            self._save(redos=booking.redos, checked=self._request.version)
            publish_once.send(self._destination, content, self, self._clock)
        self._save(trouble=None, tries=0, outage="", checked=self._request.version if booking.ready else "")
        if post.state in OUT:
            self._factory.ledger.key_values.replace(self._outage_key, self._outage(), "")
        self._sender.logger.info("%s: %s %s", post.channel.label, post.state, post.link)

    def _settled_by_an_earlier_post(self) -> bool:
        """Take up a post that the ledger has forgotten, and say whether that leaves nothing to do."""
        post, redos = self._post, self._post.booking.redos
        if not (forgotten := self._earlier.forgotten()):
            return False
        entry, edition = forgotten
        if (
            redos > post.progress.redos
            and (self.read() or Entry()).state not in GIVEN_UP
            and entry.state not in OUT
        ):
            # The sheet told of this very doubt, and a person has looked and asked for the post.
            entry, redos = entry.replace(state=State.UNCLEAR), post.progress.redos
        self._store(entry, edition=edition, redos=redos, trouble=None)
        return post.state not in (State.PREPARING, State.PUBLISHING)

    def read(self) -> Entry | None:
        return self._post.progress.entry

    def replace(self, old: Entry | None, new: Entry) -> None:
        if ((old or Entry()).state, new.state) != (State.PREPARING, State.PUBLISHING):
            self._store(new)
            return
        self._require_still_wanted()
        with self._earlier.alone():
            if self._earlier.has_forgotten():  # a copy of this factory got there first
                raise _CalledOff
            self._store(new.replace(published_at=self._clock.now()), edition=self._request.edition)

    def _store(self, new: Entry, **fields: object) -> None:
        was = (self.read() or Entry()).state
        if new.note:
            new = new.replace(note=new.note.map(self._factory.settings.redact))
        counted = new.state is State.POSTED and was is not State.POSTED and self._sender.source.results_asset
        progress = self._post.progress.replace(entry=new, **fields)
        self._sender.leases.save(self._post, progress, **({"count_at": self._clock.now()} if counted else {}))
        if (was, new.state) != (State.PREPARING, State.PREPARING):
            self._earlier.keep(new)

    def note_trouble(self, error: FactoryError) -> None:
        trouble = error.with_detail(300).map(self._factory.settings.redact)
        outage, wrong = "", self._post.progress.page_is_wrong
        if self._page_is_behind():
            wrong = wording.NOT_UPDATED.format(trouble)
        # Every post that meets an outage shares one name for it, and so one alert.
        if isinstance(error, PauseError) or (wrong and isinstance(error, PassingError)):
            began = f"{self._outage_key}/{self._clock.now()}"
            outage = self._outage() or self._factory.ledger.key_values.replace(self._outage_key, "", began)
        self._save(trouble=trouble, tries=self._post.progress.tries + 1, outage=outage, page_is_wrong=wrong)
        self._sender.logger.warning("%s: %s", self._post.channel.label, trouble.en)

    def _update_page(self, content: Post | None) -> None:
        entry = self.read() or Entry()
        if content and not (
            updating.reaches(self._destination, entry) or updating.is_current(entry, content)
        ):
            self._save(objection=wording.OTHER_SITE)
        if content and not self._post.progress.objection:
            wrong = updating.update(self._destination, content, self, self._clock, self._require_still_wanted)
            self._save(edition=self._request.edition, page_is_wrong=wrong)
        elif (objection := self._post.progress.objection) and self._page_is_behind(words=False):
            self._save(page_is_wrong=wording.NOT_UPDATED.format(objection))

    def _page_is_behind(self, *, words: bool = True) -> bool:
        """Tell whether a live page shows an edition that is no longer true. `words` counts edited texts."""
        shown, wanted = self._post.edition, self._request.edition
        if not (self._post.is_own_page and shown):
            return False
        return wanted.outdates(shown if words else shown.replace(words=wanted.words))

    def _checked(self) -> Post | None:
        """Return the post to send, or record an objection to it and return None."""
        request, noun = self._request, self._factory.pipeline.for_row(self._request.cells).noun
        content = self._sender.content(request)
        post = self._outgoing = content.posts.get(self._post.channel) if content else None
        if content is None:
            objections = [wording.NOT_STORED.format(noun)]
        elif post is None:
            objections = [wording.CHANGED.format(noun, "")]
        elif found := self._ask_the_guard(content):
            # What a pass also sees is the planner's to tell, and to take back if the change is undone.
            self._sender.read_the_sheet()
            if not self._sender.log.row(self._post.row_id).posts[self._post.channel].booking.ready:
                raise _CalledOff
            objections = [wording.objected(found, noun)]
        else:
            slides, post = len(post.pictures), self._completed(self._destination.limits.fit(post))
            objections = self._destination.objections(post)
            if self._post.state not in OUT:
                self._save(traits=dict(content.traits), is_abridged=len(post.pictures) < slides)
            if self._post.state not in OUT or self._post.is_own_page:
                self._save(is_pictures=not (post.video or post.article))
        self._save(objection=objections[0] if objections else None)
        return None if objections else post

    def _completed(self, post: Post) -> Post:
        """Add the consent, and a site post's contacts and mark. The mark survives a restore and differs by shop."""
        known: dict[str, object] = {"consented": self._request.approved or not self._request.auto}
        if self._post.channel is Channel.WEBSITE:
            brand = self._brand.in_language("en")
            row = (self._factory.pipeline.name, self._post.row_id, self._request.first_name)
            known |= {"mark": fingerprint([brand.key, brand.name, *row]), "contacts": brand.contacts}
        return post.replace(**known)

    def _ask_the_guard(self, content: Content) -> list[Objection]:
        """Ask about the stored file itself, of which a new or restored ledger may know nothing."""
        row_id, cells = self._post.row_id, self._request.cells
        outgoing = dict.fromkeys(post.text for post in content.posts.values())
        return objections_to_delivery(self._factory, row_id, content.made_from, cells, outgoing)

    def _require_still_wanted(self) -> None:
        """Read the sheet again after an upload, and raise if the post is no longer wanted as it is."""
        is_update = self._post.is_own_page
        if not is_update:
            self._save(announced=True)
        self._sender.read_the_sheet()
        stored = self._sender.log.row(self._post.row_id)
        booking = stored.posts[self._post.channel].booking
        unchanged = stored.request and stored.request.version == self._request.version
        on_time = is_update or (booking.at == self._post.booking.at and self._lateness < 2 * LATE_SECONDS)
        content = self._sender.content(self._request)
        if not (unchanged and booking.ready and on_time and content) or self._ask_the_guard(content):
            raise _CalledOff

    @cached_property
    def _brand(self) -> BrandFolder:
        return find_brand(self._factory.settings, self._post.booking.brand)

    @property
    def _destination(self) -> Destination:
        settings, sent_by = self._factory.settings, (self.read() or Entry()).sent_by
        return destination_for(
            settings, self._brand, self._post.channel, self._clock, post=self._outgoing, sent_by=sent_by
        )

    @cached_property
    def _earlier(self) -> EarlierPosts:
        return EarlierPosts(self._factory, self._post, self._request, self._destination.account)

    @property
    def _outage_key(self) -> str:
        # At Meta, Facebook and Instagram share a token.
        shares = route_of((self.read() or Entry()).account) == Channel.INSTAGRAM
        channel = Channel.FACEBOOK if shares else self._post.channel
        return f"post-outage/{self._post.booking.brand}/{channel}"

    def _outage(self) -> str:
        return self._factory.ledger.key_values.get(self._outage_key) or ""

    def _save(self, **fields: object) -> None:
        if (progress := self._post.progress.replace(**fields)) != self._post.progress:
            self._sender.leases.save(self._post, progress)
