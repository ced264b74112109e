"""Runs one pass: it reads, plans, stores and writes, in rounds until the sheet agrees with the ledger."""

import functools
import gc
import itertools
import secrets
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace

from rs_factory.engine.alerts import send_alerts
from rs_factory.engine.bot import collect_taps
from rs_factory.engine.factory import Factory
from rs_factory.engine.freshness import FactChecker
from rs_factory.engine.ledger.assignments import Assignment
from rs_factory.engine.ledger.events import Event
from rs_factory.engine.ledger.purchases import PurchaseState
from rs_factory.engine.ledger.records import Changes
from rs_factory.engine.ownership import Ownership
from rs_factory.engine.planned import MINDED_KEY
from rs_factory.engine.reconcile.models import FollowUpPlanner, Observed, PassOptions, Plan, Run, Runs
from rs_factory.engine.reconcile.plan import make_plan, plan_endings
from rs_factory.engine.reconcile.read_schedule import ReadSchedule, must_wait_for_sources, rows_to_count
from rs_factory.engine.reconcile.requests import QUEUED
from rs_factory.errors import FactoryError, PauseError, RowError, explained, require_free_space
from rs_factory.sheet.table import Row, Sheet, after_edits
from rs_factory.values import Status

# A new row takes three: its id, `processing`, and the assignment. The rest is for edits that people overtook.
_MAX_ROUNDS = 5
ROOM_TO_WORK_BYTES = 10_000_000
# No 0, 1, I or O to misread, and a letter in front so that no spreadsheet takes an id for a number.
_ID_CHARACTERS = "23456789ABCDEFGHJKLMNPQRSTUVWXYZ"


@dataclass
class Outcome:
    """The result of a pass. The caller must launch the assignments in `opened`, even if there was trouble."""

    # False when the sheet could not even be read, so that no option was acted on.
    planned: bool = False
    opened: list[Assignment] = field(default_factory=list)
    held_up: dict[int, str] = field(default_factory=dict)
    refusal: str = ""
    to_remake: Sequence[str] = ()
    # Of the rows that the options cover.
    queued: int = 0
    # Planned rows that wait for their day, and are not counted as queued.
    early: int = 0
    gave_way: bool = False
    # Rows that a person changed between our read and our write. The next pass takes them up.
    unwritten: int = 0
    trouble: FactoryError | None = None


def reconcile(factory: Factory, runs: Runs, options: PassOptions) -> Outcome:
    this_pass = _Pass(factory, runs)
    this_pass.outcome.to_remake = options.remake
    with this_pass.noting_trouble():
        if options.launch:
            collect_taps(factory)
        with factory.ledger.database.reconciler_lock():
            with this_pass.noting_trouble(), _collector_paused():
                this_pass.work(options)
            this_pass.end_schedule()
            this_pass.alert_on_lasting_trouble()
        this_pass.cancel_remote_jobs()
        factory.sweep_scratch()
        send_alerts(factory)
    return this_pass.outcome


def rehearse(
    factory: Factory, follow_up: Callable[[Observed, Plan], None], rows: Sequence[Row] | None
) -> Plan:
    """Return what a pass would plan now with another follow-up. Nothing is stored or written."""
    rows = rows_to_count(factory) if rows is None else rows
    observed = _observe(factory, rows, {}, lambda: 0)
    # New and copied rows join a plan only once they have been edited.
    numbers = itertools.count(1)
    first = make_plan(replace(observed, new_id=lambda: f"new-{next(numbers)}"), PassOptions())
    rows = after_edits(rows, [edit for edit in first.edits if first.rows.get(edit.row["id"]) is not edit.row])
    return make_plan(replace(observed, rows=rows, follow_up=follow_up), PassOptions())


class _Pass:
    def __init__(self, factory: Factory, runs: Runs) -> None:
        self.factory, self.runs = factory, runs
        self.ledger, self.settings = factory.ledger, factory.settings
        self.outcome = Outcome()
        self.schedule: ReadSchedule | None = None
        # The rows of the last plan that was stored.
        self.rows: list[Row] | None = None
        self.seen_runs: dict[str, Run] = {}
        self.partitions: set[str] = set()
        self.cancelled: set[str] = set()

    def work(self, options: PassOptions) -> None:
        self._look_at_runs()
        # With no room, runs would die for no fault of their rows.
        require_free_space(self.settings.state, ROOM_TO_WORK_BYTES)
        if allowance := self.factory.allowance:
            self.schedule = ReadSchedule(self.factory, allowance)
            options = self.schedule.affordable(options)
        sheet = self.factory.open_sheet(cache_layout=bool(self.schedule and self.schedule.cache_layout))
        try:
            forecast = functools.partial(self._forecast, options)
            if self.schedule and not self.schedule.begin(options, forecast):
                return
            rows, ownership = sheet.read(), Ownership(self.factory, sheet)
            ownership.require(rows)
        except FactoryError:
            observed = self._observe(())
            self._store(observed, plan_endings(observed))
            raise
        for round_number in range(1, _MAX_ROUNDS + 1):
            observed = self._observe(rows)
            plan = self._plan(observed, options)
            if plan.chosen or plan.changes.opened or plan.changes.closed or plan.changes.statements:
                ownership.renew()
            self._add_partitions(plan)
            self._store(observed, plan)
            self._report(plan, options)
            self.rows = rows
            if round_number == 1 or plan.changes.closed:
                with self.noting_trouble():
                    self._publish(sheet, plan)
            landed = sheet.write(plan.edits) if plan.edits and round_number < _MAX_ROUNDS else []
            if not landed:
                break
            rows = after_edits(rows, landed)
            options = replace(options, redo=None, test_pause_now=False, remake=plan.to_remake)
            for lease in plan.changes.closed:
                self.seen_runs.pop(lease.row_id, None)

    @contextmanager
    def noting_trouble(self) -> Iterator[None]:
        try:
            with explained(self.settings.home):
                yield
        except FactoryError as error:
            self.outcome.trouble = self.outcome.trouble or error

    def end_schedule(self) -> None:
        if self.schedule:
            outcome = self.outcome
            outcome.trouble = self.schedule.end(self.rows, outcome.trouble, unwritten=outcome.unwritten)

    def alert_on_lasting_trouble(self) -> None:
        """Queue one alert when the sheet keeps failing, and another when it works again."""
        queue, now, trouble = self.ledger.records.queue(), self.factory.clock.now(), self.outcome.trouble
        since = queue.sheet_trouble_since or now
        lasting = isinstance(trouble, PauseError) or now - since >= self.settings.queue.pause_seconds
        told = trouble is not None and (lasting or queue.sheet_trouble_told)
        state = {"sheet_trouble_since": since if trouble else None, "sheet_trouble_told": told}
        changes = Changes(queue.replace(**state))
        if trouble and told and not queue.sheet_trouble_told:
            message = self.settings.redact(f"{trouble.text[self.settings.shop.language]}\n\n{trouble.detail}")
            changes.events.append(
                Event(key=f"paused/{since}", kind="paused", at=now, message=message.strip())
            )
        elif queue.sheet_trouble_told and not told:
            changes.events.append(Event(key=f"resumed/{since}", kind="resumed", at=now))
        if changes.queue != queue:
            self.ledger.records.commit(changes)

    def cancel_remote_jobs(self) -> None:
        for purchase in self.ledger.purchases.running_jobs() if self.cancelled else ():
            if purchase.lease.row_id in self.cancelled and purchase.job:
                with suppress(FactoryError):  # it is still running, so the next pass tries again
                    self.factory.pipeline.cancel_job(self.factory, purchase.job)
                    self.ledger.purchases.mark(purchase.id, PurchaseState.CANCELLED)

    def _look_at_runs(self) -> None:
        for assignment in self.ledger.assignments.all():
            if run := self.runs.look(assignment):
                self.seen_runs[assignment.row_id] = run
                if run.phase == "queued":
                    self.ledger.assignments.renew(assignment.lease, self.factory.lease_expiry())

    def _observe(self, rows: Sequence[Row]) -> Observed:
        return _observe(self.factory, rows, self.seen_runs, self.runs.count_waiting)

    def _plan(self, observed: Observed, options: PassOptions) -> Plan:
        plan = make_plan(observed, options)
        unasked = [assignment.row_id for assignment in plan.changes.opened if assignment.order.unasked]
        starting = (plan.rows[row_id] for row_id in (*plan.chosen, *unasked))
        if any(row["made_from"] for row in starting) and must_wait_for_sources(self.factory):
            plan = make_plan(observed, replace(options, launch=False))
            plan.gave_way = True
        return plan

    def _forecast(self, options: PassOptions, rows: Sequence[Row]) -> bool:
        """Tell whether a plan from cached rows has work. If it has none, record what the queue waits for."""
        observed = self._observe(rows)
        plan = self._plan(observed, options)
        if plan.has_pressing_work():
            return True
        asks = plan.changes.queue.model_dump(include={"asks_for", "asks_until"})
        self._store(observed, replace(plan, changes=Changes(observed.queue.replace(**asks))))
        self._report(replace(plan, edits=[]), options)
        return False

    def _add_partitions(self, plan: Plan) -> None:
        row_ids = [row_id for row_id in plan.rows if plan.records[row_id].status is not Status.DRAFT]
        if new := [row_id for row_id in row_ids if row_id not in self.partitions]:
            self.runs.add_partitions(self.factory.pipeline.partitions, new)
            self.partitions.update(new)

    def _store(self, observed: Observed, plan: Plan) -> None:
        for assignment in observed.assignments:
            if assignment.lease in plan.changes.closed:
                self.runs.end_run(assignment)
        if plan.changes != Changes(observed.queue):
            self.ledger.records.commit(plan.changes)

    def _report(self, plan: Plan, options: PassOptions) -> None:
        statuses = {row_id: plan.records[row_id].status for row_id in plan.rows}
        still_open = [each for each in self.outcome.opened if each.lease not in plan.changes.closed]
        self.outcome.planned, self.outcome.unwritten = True, len(plan.edits)
        self.outcome.opened = still_open + plan.changes.opened
        self.outcome.to_remake, self.outcome.gave_way = plan.to_remake, plan.gave_way
        self.outcome.held_up |= plan.held_up
        self.outcome.refusal = self.outcome.refusal or plan.refusal
        due = filter(options.covers, statuses.keys() - plan.early)
        self.outcome.queued = sum(statuses[each] in QUEUED for each in due)
        self.outcome.early = len(plan.early)
        self.cancelled = {row_id for row_id, status in statuses.items() if status is Status.CANCELLED}

    def _publish(self, sheet: Sheet, plan: Plan) -> None:
        waiting = {row_id: record for row_id, record in plan.records.items() if record.unpublished}
        if waiting:
            if self.factory.table.published_tab:
                sheet.publish([file for record in waiting.values() for file in record.unpublished])
            published = {row_id: replace(record, unpublished=()) for row_id, record in waiting.items()}
            self.ledger.records.commit(Changes(plan.changes.queue, published))


def _observe(
    factory: Factory, rows: Sequence[Row], seen_runs: dict[str, Run], waiting_runs: Callable[[], int]
) -> Observed:
    # The time is taken before the assignments, and they after the runs: a run seen to have ended has left
    # its result by then, and a lease is never judged by a later clock than the one it was read at.
    pipeline, ledger = factory.pipeline, factory.ledger
    now, assignments = factory.clock.now(), ledger.assignments.of_every_pipeline()
    follow_up = pipeline.follow_up
    assert follow_up is None or isinstance(follow_up, FollowUpPlanner)
    return Observed(
        now=now,
        assignments=[each for each in assignments if each.lease.namespace == pipeline.namespace],
        rows=rows,
        records=ledger.records.all(),
        runs=seen_runs,
        costs=ledger.purchases.cost_by_row(),
        queue=ledger.records.queue(),
        settings=factory.settings,
        pipeline=pipeline,
        reviews=functools.cache(functools.partial(_reviews, factory)),
        checker=FactChecker(factory),
        source_rows=factory.source_rows,
        waiting_runs=waiting_runs,
        others_assignments=[each for each in assignments if each.lease.namespace != pipeline.namespace],
        others_queues=functools.cache(ledger.records.others_queues),
        new_id=lambda: pipeline.id_prefix + "".join(secrets.choice(_ID_CHARACTERS) for _ in range(6)),
        minded_rows=functools.cache(lambda: (ledger.key_values.get(MINDED_KEY) or "").split()),
        taps=ledger.events.taps() if factory.settings.telegram.people else {},
        follow_up=functools.partial(follow_up.plan, factory) if follow_up else None,
    )


def _reviews(factory: Factory, brand: str) -> bool:
    try:
        return factory.pipeline.reviews(factory.settings, brand)
    except RowError:
        return True  # the run will explain the mistake; should it be mended meanwhile, a preview is safe


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Pause the garbage collector. It is slow on a large sheet's objects, which have no cycles."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()
