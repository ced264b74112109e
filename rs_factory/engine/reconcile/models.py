"""Defines the inputs and the output of planning a pass."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, Protocol, runtime_checkable

from rs_factory.catalogue.objections import Objection, ObjectionKind, of_kind
from rs_factory.engine.factory import Factory, FollowUp, Pipeline
from rs_factory.engine.freshness import FactChecker
from rs_factory.engine.ledger.assignments import Assignment, Sources
from rs_factory.engine.ledger.events import Event, EventKind, Tap
from rs_factory.engine.ledger.records import Changes, QueueState, Record
from rs_factory.engine.sources import SourceRows
from rs_factory.errors import FactoryError, Outdated, PauseError, RowError, Text
from rs_factory.settings import Settings
from rs_factory.sheet.cells import parse_redo
from rs_factory.sheet.columns import Columns
from rs_factory.sheet.table import Edit, Row

_NO_SOURCES = Sources()
Phase = Literal["queued", "running", "succeeded", "failed", "cancelled"]
Blame = Literal["outdated", "row", "pause", "passing"]


@dataclass(frozen=True)
class StepFailure:
    step: str
    blame: Blame
    text: Text
    detail: str = ""


@dataclass(frozen=True)
class Run:
    """The state of a run. One that failed with no failed step has crashed."""

    phase: Phase
    failures: tuple[StepFailure, ...] = ()
    # The orchestrator's own account of a death.
    crash_message: str = ""
    step_seconds: Mapping[str, float] = field(default_factory=dict)


class Runs(Protocol):
    """What the reconciler needs of the orchestrator, so that it need not import Dagster."""

    def look(self, assignment: Assignment) -> Run | None:
        """Return an assignment's run, or None if there is no such run or nothing would start it."""

    def end_run(self, assignment: Assignment) -> None:
        """End the run of a closed assignment if it has not ended, and free its place in the pools."""

    def count_waiting(self) -> int:
        """Count the runs that no pass launched, and that have no assignment yet."""

    def add_partitions(self, name: str, row_ids: Collection[str]) -> None:
        """Make sure that runs can be launched for these rows."""


def blame_for(error: FactoryError) -> Blame:
    if isinstance(error, Outdated):
        return "outdated"
    if isinstance(error, PauseError):
        return "pause"
    return "row" if isinstance(error, RowError) else "passing"


@dataclass(frozen=True)
class RowRequest:
    """A request to be assigned a row, by a run that no pass launched, such as the UI's or a backfill's."""

    row_id: str
    run_id: str
    # The run's steps. Empty for all of them.
    only: tuple[str, ...] = ()


@dataclass(frozen=True)
class PassOptions:
    """What the caller wants from a pass, beyond updating the sheet."""

    # Assign queued rows, which the caller must then launch. `only` narrows that to one row.
    launch: bool = False
    only: str | None = None
    # A person is at the keyboard, and may have just mended whatever paused the queue.
    test_pause_now: bool = False
    ask: RowRequest | None = None
    # Finished rows to assign for a backfill, which the caller must then launch.
    remake: Sequence[str] = ()
    # A row's id and steps, as if typed in the redo cell.
    redo: tuple[str, tuple[str, ...]] | None = None
    # A row whose files must be looked at now, and not in their turn.
    about_to_post: str | None = None
    # Only the clock asks for this pass, so a sheet whose calls are rationed need not be read.
    routine: bool = False

    def covers(self, row_id: str) -> bool:
        return self.only in (None, row_id)


@dataclass(frozen=True)
class Observed:
    rows: Sequence[Row]
    records: Mapping[str, Record]
    assignments: Sequence[Assignment]
    runs: Mapping[str, Run]
    costs: Mapping[str, float]
    queue: QueueState
    now: float
    settings: Settings
    pipeline: Pipeline
    # Whether the brand that a cell names has review switched on.
    reviews: Callable[[str], bool]
    new_id: Callable[[], str]
    checker: FactChecker
    # The rows that `made_from` names, when they are another pipeline's.
    source_rows: Callable[[], SourceRows]
    # How many runs that people launched from Dagster are waiting for an assignment.
    waiting_runs: Callable[[], int]
    others_assignments: Sequence[Assignment]
    others_queues: Callable[[], Mapping[str, QueueState]]
    # The ids of the rows that the planner will remake or replace, so that nobody need be told of them.
    minded_rows: Callable[[], Sequence[str]] = tuple
    taps: Mapping[str, Tap] = field(default_factory=dict)
    follow_up: Callable[["Observed", "Plan"], None] | None = None

    def say(self, text: Text) -> str:
        return text[self.settings.shop.language]

    def say_first(self, most: int, items: Sequence[str], and_more: Text) -> str:
        """Join the first items of a long alert, and count the rest."""
        more = len(items) - most
        return "\n\n".join([*items[:most], self.say(and_more.format(more))] if more > 0 else items)

    @property
    def columns(self) -> Columns:
        return self.pipeline.columns

    def redo_steps(self, row: Row) -> Sequence[str]:
        """Return what a row's redo cell names, which is nothing if it is not understood."""
        return parse_redo(row["redo"], self.pipeline.for_row(row.cells).redo_words) or ()

    def facts(self, row: Row) -> dict[str, str]:
        return self.pipeline.columns.facts_of(row.cells)


@dataclass
class Plan:
    """What a pass will store and write. `records` and `assignments` are as they will be once `changes` is stored."""

    changes: Changes
    records: dict[str, Record]
    assignments: dict[str, Assignment]
    # The rows whose id is beyond doubt, by id.
    rows: dict[str, Row] = field(default_factory=dict)
    # The id of the row that has each post code, deleted rows included.
    codes: dict[str, str] = field(default_factory=dict)
    edits: list[Edit] = field(default_factory=list)
    # What the pipeline's follow-up wants written, by row id. It joins the row's own edit.
    follow_up_cells: dict[str, dict[str, str]] = field(default_factory=dict)
    # False while all that the follow-up wants could wait for a later pass, as a count of views can.
    follow_up_is_pressing: bool = False
    # Rows about to be assigned, as soon as the sheet is seen to say `processing`.
    chosen: set[str] = field(default_factory=set)
    # Why rows that want a run cannot have one until their id is mended, by row number.
    held_up: dict[int, str] = field(default_factory=dict)
    # The rows of a backfill for which there was no room yet.
    to_remake: list[str] = field(default_factory=list)
    # Room for a run was left for another pipeline, though a row of this one wanted it.
    gave_way: bool = False
    # Why a request for an assignment or a redo from the command line was turned down.
    refusal: str = ""
    # Planned rows that wait for their day.
    early: set[str] = field(default_factory=set)
    # Queued rows that wait for a row which they are made from, and that row.
    waiting_for: dict[str, str] = field(default_factory=dict)
    # What the guard has against the rows that have been made. Most rows are not in it.
    objections: dict[str, list[Objection]] = field(default_factory=dict)
    _source_rows: SourceRows | None = None

    def changes_to(self, row_id: str) -> list[Objection]:
        """Return what has changed since the row's last result or preview."""
        return of_kind(self.objections.get(row_id, ()), ObjectionKind.CHANGED)

    def sources(self, observed: Observed, row: Row) -> Sources:
        """Return the rows that a row's `made_from` names. Call it only after the pass has read every row."""
        if not row["made_from"]:
            return _NO_SOURCES
        if self._source_rows is None:
            own = observed.pipeline.inherits
            self._source_rows = SourceRows(self.records, same_table=True) if own else observed.source_rows()
        return self._source_rows.of(row["id"], row["made_from"])

    def reviews(self, observed: Observed, row: Row) -> bool:
        return observed.reviews(row["brand"] or self.sources(observed, row).inherited("brand"))

    def has_pressing_work(self) -> bool:
        changes, theirs = self.changes, self.follow_up_cells
        edits = any(edit.cells.keys() - theirs.get(edit.row["id"], {}).keys() for edit in self.edits)
        return edits or self.follow_up_is_pressing or bool(changes.opened or changes.closed or changes.events)

    def change_queue(self, **fields: object) -> None:
        self.changes.queue = self.changes.queue.replace(**fields)

    def announce(self, kind: EventKind, key: str, now: float, **details: object) -> None:
        self.changes.events.append(
            Event.model_validate({"key": f"{kind}/{key}", "kind": kind, "at": now} | details)
        )


@runtime_checkable
class FollowUpPlanner(FollowUp, Protocol):
    """A pipeline's follow-up, as a pass uses it. Subclass it, so that the signature of `plan` is checked."""

    def plan(self, factory: Factory, observed: Observed, plan: Plan) -> None:
        """Add cells, events and statements to a plan whose statuses are final. It writes nothing itself."""
