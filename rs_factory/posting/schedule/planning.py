"""Plans posts during a pass. It reads the ledger only for the rows that changed."""

import functools
import zlib
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from rs_factory.engine.factory import Factory
from rs_factory.engine.live_shop import unconfirmed_rows
from rs_factory.engine.reconcile.models import FollowUpPlanner, Observed, Plan
from rs_factory.engine.reconcile.requests import UNDER_WAY
from rs_factory.engine.reconcile.shell import rehearse
from rs_factory.engine.sources import typed_ids
from rs_factory.engine.takes import fingerprint
from rs_factory.posting import wording
from rs_factory.posting.channels import Channel, times_for
from rs_factory.posting.orders import show_orders
from rs_factory.posting.post_log import UNSETTLED, PostChanges, PostLog
from rs_factory.posting.publish.publish_once import State
from rs_factory.posting.records import LATE_SECONDS, PostRecord, Request, RowPosts
from rs_factory.posting.results import known_sum
from rs_factory.posting.schedule import status_cell
from rs_factory.posting.schedule.brand_rules import BrandRules, rules_of
from rs_factory.posting.schedule.requests import has_copied_now, is_first_run, read_request
from rs_factory.posting.schedule.row_plan import RowPlan, withdrawn
from rs_factory.posting.schedule.slots import GAP_SECONDS, Slots
from rs_factory.posting.schedule.status_text import AlertItem, alerts_of_a_shared_id, new_alerts, post_status
from rs_factory.posting.source import PostSource
from rs_factory.sheet.table import Edit, Row
from rs_factory.sheet.times import parse_time

REDO = "post"
# In place of a checksum.
_NOT_IN_THE_SHEET, _ID_IN_DOUBT = -2, -3
_MOST_IN_AN_ALERT = 10
# Part of every checksum. Raise it when plans store something new, so that each row is planned once more.
_PLAN_FORMAT = 3


@dataclass(frozen=True)
class PostPlanning(FollowUpPlanner):
    """The `follow_up` of a pipeline whose rows can be posted."""

    source: PostSource

    @property
    def redo_words(self) -> Mapping[str, str]:
        return {REDO: "posts repost โพสต์ โพส โพสท์"}

    def plan(self, factory: Factory, observed: Observed, plan: Plan) -> None:
        _Planner(self.source, factory, observed, plan).run()
        show_orders(factory, plan)


def sources_of(factories: Iterable[Factory]) -> list[tuple[Factory, PostSource]]:
    """Return each factory whose rows can be posted, with its source."""
    return [
        (factory, factory.pipeline.follow_up.source)
        for factory in factories
        if isinstance(factory.pipeline.follow_up, PostPlanning)
    ]


def foresee_posts(
    factory: Factory, source: PostSource, others: Iterable[PostRecord], rows: Sequence[Row] | None = None
) -> tuple[dict[str, RowPosts], Plan]:
    """Return the posts that a pass would change now, as it would leave them. Nothing is stored.

    `others` are the posts foreseen for another pipeline, whose slots are as good as taken. Pass `rows` if
    the sheet has just been read.
    """
    log, foreseen = PostLog.of(factory), {}

    def follow_up(observed: Observed, plan: Plan) -> None:
        planner = _Planner(source, factory, observed, plan)
        # A row whose slot is taken from it would otherwise move only in the pass after.
        planner.known |= {post.row_id: UNSETTLED for post in log.between(observed.now)}
        for number, post in enumerate(others):
            slots = planner.slots(planner.rules(post.booking.brand), post.channel)
            slots.take(f"/{number}", post.booking.at, in_slot=post.booking.in_slot)
        planner.run()
        foreseen.update(planner.decided)

    return foreseen, rehearse(factory, follow_up, rows)


class _Planner:
    def __init__(self, source: PostSource, factory: Factory, observed: Observed, plan: Plan) -> None:
        log = PostLog.of(factory)
        self.source, self.log, self.observed, self.plan = source, log, observed, plan
        self.zone = observed.settings.shop.timezone
        self.known = log.checksums(observed.now)
        self.embeds = source.embeds(factory, plan.records)
        self.unconfirmed = unconfirmed_rows(factory)
        self.changes = PostChanges(log.namespace)
        self.alerts: list[AlertItem] = []
        self.decided: dict[str, RowPosts] = {}
        self.rules = functools.cache(functools.partial(rules_of, observed.settings))
        self._slots: dict[tuple[str, Channel], Slots] = {}
        self._holders: dict[str, dict[str, set[str]]] = {}

    def run(self) -> None:
        self._mark_copies()
        changed = self._changed_rows()
        gone = [
            row_id
            for row_id in self.known.keys() - self.plan.rows
            if self.known[row_id] != _NOT_IN_THE_SHEET and self.known[row_id] != self._absence(row_id)
        ]
        stored = self.log.rows([*changed, *gone])
        for row_id in gone:
            self._withdraw(row_id, stored[row_id])
        rows = [self._read(row_id, stored[row_id]) for row_id in changed]
        for row in sorted(rows, key=self._queue_position):
            self._decide(row, stored[row.row["id"]], changed[row.row["id"]])
        self.changes.add_to(self.plan.changes)
        self.plan.follow_up_is_pressing = bool(self.plan.follow_up_cells) or self.changes.changes_a_post()
        self._announce()

    def _mark_copies(self) -> None:
        """Mark each copied row whose "now" was already used, before the pass blanks its post_status."""
        mark = status_cell.not_planned(wording.COPIED_NOW, self.observed.settings.shop.language)
        self.plan.edits[:] = [
            Edit(edit.row, {**edit.cells, "post_status": mark})
            if "post_status" in edit.cells and has_copied_now(edit.row)
            else edit
            for edit in self.plan.edits
        ]

    def _changed_rows(self) -> dict[str, int]:
        """Return the rows to plan again, each with a checksum of its inputs. An idle pass does only this."""
        observed, records, known = self.observed, self.plan.records, self.known
        shop = observed.settings.shop
        common = zlib.crc32(f"{shop.language} {shop.timezone} {shop.default_platform}".encode(), _PLAN_FORMAT)
        watched = ("post_at", "post_status", "redo", *observed.columns.texts)
        changed = {}
        for row_id, row in self.plan.rows.items():
            cells, record = row.cells, records[row_id]
            if row_id not in known and not ("post_at" in cells or "post_status" in cells or "redo" in cells):
                if record.status not in UNDER_WAY or not is_first_run(row, record):
                    continue
                if not self._brand(row).post.auto:
                    continue
            parts = [cells.get(column, "") for column in watched]
            if "made_from" in cells:
                parts.append(repr(self.plan.sources(observed, row).rows))
                parts += self.embeds.get(row_id, ())
            if row_id in self.plan.objections:
                parts += (objection.text.en for objection in self.plan.objections[row_id])
            marks = "+" * (row_id in self.plan.assignments) + "?" * self._is_unconfirmed(row)
            parts += (record.status, str(record.attempt), self._brand(row).version, marks)
            checksum = zlib.crc32("\0".join(parts).encode("utf-16-le", "replace"), common)
            if checksum != known.get(row_id) or record.facts != observed.records.get(row_id, record).facts:
                changed[row_id] = checksum
        return changed

    def _read(self, row_id: str, stored: RowPosts) -> RowPlan:
        observed, row, record = self.observed, self.plan.rows[row_id], self.plan.records[row_id]
        brand, now = self._brand(row), datetime.fromtimestamp(observed.now, self.zone)
        is_copied = functools.partial(self._is_copied, row_id)
        request = read_request(stored.request, row, record, brand, now, observed.columns.link, is_copied)
        return RowPlan(
            self.source,
            observed,
            row,
            record,
            self.plan.sources(observed, row),
            assigned=row_id in self.plan.assignments,
            objections=self.plan.objections.get(row_id, []),
            brand=brand,
            request=request,
            posts={channel: replace(post) for channel, post in stored.posts.items()},
            slots=self.slots,
            embeds=self.embeds.get(row_id, ()),
            is_unconfirmed=self._is_unconfirmed(row),
        )

    def _is_unconfirmed(self, row: Row) -> bool:
        ids = (row["id"], *typed_ids(row["made_from"])) if self.unconfirmed else ()
        return any(each.casefold() in self.unconfirmed for each in ids)

    def _brand(self, row: Row) -> BrandRules:
        return self.rules(row["brand"] or self.plan.sources(self.observed, row).brand_of(row))

    def _queue_position(self, row: RowPlan) -> tuple[int, float, int]:
        """Return a sort key that puts typed times before `next`, and older rows before newer."""
        created = parse_time(row.row["created_at"], self.zone)
        rank = {"day": 1, "next": 2}.get(row.request.when.kind if row.request.when else "", 0)
        return rank, created.timestamp() if created else float("inf"), row.row.number

    def _decide(self, row: RowPlan, stored: RowPosts, checksum: int) -> None:
        row_id, record = row.row["id"], row.record
        if redo := REDO in self.observed.redo_steps(row.row) and REDO not in record.redo_used:
            record.redo_used += (REDO,)
        row.decide(redo=redo)
        record.is_exposed, record.make_from = row.is_exposed, row.make_from
        self.alerts += new_alerts(row, stored)
        self.decided[row_id] = RowPosts(row.request, row.posts)
        if is_unwritten := (status := post_status(row)) != row.row["post_status"]:
            self.plan.follow_up_cells[row_id] = {"post_status": status}
        if (views := known_sum(post.counts.views for post in row.posts.values())) is not None:
            # A cell that already shows the first sum is the factory's, though the ledger has no record of it.
            record.count(
                "post_views", views, **({} if "post_views" in record.counts else {"written": (views,)})
            )
        if not (row.posts or row.request.when or row.row["post_at"] or row.row["post_status"]):
            if stored.request:
                self.changes.drop_request(row_id)
            return
        plan_at = min((at for at in row.deadlines if at > self.observed.now), default=None)
        self.changes.request(row_id, stored, row.request, UNSETTLED if is_unwritten else checksum, plan_at)
        for channel, post in row.posts.items():
            self.changes.post(old := stored.posts.get(channel), post)
            at = post.booking.at
            if at and not post.booking.in_slot and at != (old and old.booking.at):
                for displaced in self.slots(row.brand, channel).rows_in_slot(at):
                    self.changes.unsettle(displaced)

    def _absence(self, row_id: str) -> int:
        """Return the marker for a row that the plan lacks: it is deleted, or shares its id with a copy."""
        return _ID_IN_DOUBT if row_id in self._typed_ids else _NOT_IN_THE_SHEET

    @functools.cached_property
    def _typed_ids(self) -> set[str]:
        return {row["id"] for row in self.observed.rows}

    def _withdraw(self, row_id: str, stored: RowPosts) -> None:
        request, now, absence = stored.request or Request(), self.observed.now, self._absence(row_id)
        left = self.decided[row_id] = RowPosts(request)
        for channel, post in stored.posts.items():
            left.posts[channel] = withdrawn(post, keeps_time=absence == _ID_IN_DOUBT)
            if left.posts[channel].booking.at != post.booking.at:
                slots = self.slots(self.rules(post.booking.brand), channel)
                slots.take(self.log.namespace + row_id, None, in_slot=False)
        waiting = [post for post in left.posts.values() if post.state is State.PREPARING]
        self.alerts += alerts_of_a_shared_id(self.observed, request, waiting)
        for channel, post in left.posts.items():
            self.changes.post(stored.posts[channel], post)
        overdue_at = (post.booking.promised + LATE_SECONDS for post in waiting if post.booking.promised)
        plan_at = min((at for at in overdue_at if at > now), default=None)
        self.changes.request(row_id, stored, request, absence, plan_at)

    def slots(self, brand: BrandRules, channel: Channel) -> Slots:
        if (key := (brand.key, channel)) not in self._slots:
            slots = self._slots[key] = Slots(times_for(brand.post, channel), self.zone, brand.days)
            for row_key, at, in_slot in self._taken[key]:
                slots.take(row_key, at, in_slot=in_slot)
        return self._slots[key]

    @functools.cached_property
    def _taken(self) -> dict[tuple[str, Channel], list[tuple[str, float | None, bool]]]:
        taken = defaultdict(list)
        for row_key, channel, booking in self.log.times_taken(self.observed.now - 2 * GAP_SECONDS):
            taken[booking.brand, channel].append((row_key, booking.at, booking.in_slot))
        return taken

    def _is_copied(self, row_id: str, column: str) -> bool:
        if column not in self._holders:
            self._holders[column] = defaultdict(set)
            for other in self.known.keys() & self.plan.rows:
                self._holders[column][self.plan.rows[other][column]].add(other)
        return any(other != row_id for other in self._holders[column][self.plan.rows[row_id][column]])

    def _announce(self) -> None:
        now, by_outage = self.observed.now, defaultdict(list)
        for alert in self.alerts:
            by_outage[alert.kind, alert.outage].append(alert.words)
        for (kind, outage), said in by_outage.items():
            message = self.observed.say_first(_MOST_IN_AN_ALERT, said, wording.AND_MORE)
            self.plan.announce(kind, outage or fingerprint([now, said]), now, message=message)
