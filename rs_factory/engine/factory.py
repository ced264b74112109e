"""Defines a `Pipeline`, one kind of work, and a `Factory`, which is that pipeline in one shop.

They share a file because each names the other: a pipeline's functions are handed its factory.
"""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Protocol

from rs_factory.engine.ledger import Ledger
from rs_factory.engine.ledger.assignments import Assignment, Order
from rs_factory.engine.ledger.events import Event, EventKind
from rs_factory.engine.ledger.purchases import Limits
from rs_factory.engine.ledger.records import Record, Records
from rs_factory.engine.sources import SourceRows
from rs_factory.engine.steps import Choices, Display, Route, Step
from rs_factory.engine.storage import open_files
from rs_factory.engine.storage.scratch import Scratch
from rs_factory.engine.storage.store import Store
from rs_factory.engine.takes import RemoteJob
from rs_factory.errors import Language, Text
from rs_factory.polling import Clock, SystemClock
from rs_factory.settings import Settings
from rs_factory.sheet import Allowance, open_sheet
from rs_factory.sheet.columns import Columns
from rs_factory.sheet.table import Row, Sheet, Table
from rs_factory.values import Brand, Status

# The key of `Table.shops_cells`, before a pipeline's namespace.
SHOPS_CELLS = "shops-cells/"
_QUOTA_KEY = "sheet-quota"

Migration = Callable[["Factory", Sequence[Row]], None]


class FollowUp(Protocol):
    """Work on rows that comes after they are made, holds no assignment, and never changes their status.

    This is what reading a row needs of it. A pass needs `FollowUpPlanner`, in reconcile/models.py.
    """

    @property
    def redo_words(self) -> Mapping[str, str]:
        """Return the words that the redo cell may use. Its planner adds those that it acts on to `redo_used`."""


@dataclass(frozen=True, kw_only=True)
class Pipeline:
    # Dagster's names for its asset group, its job and its partitions.
    name: str
    job: str
    partitions: str
    # What one row becomes, as messages say it.
    noun: Text
    # Goes before a row's id wherever pipelines share a place. Blank for one pipeline; else a word and a dot.
    namespace: str
    id_prefix: str
    # The letters (A) and digits (9) of its rows' codes. Each pipeline has its own, so that no two share a code.
    # A letter comes first, so that no spreadsheet takes a code for a number or a date.
    code_shape: str = "A9A9"
    columns: Columns
    # A blank source turns the pipeline off.
    table: Callable[[Settings], Table]
    # In an order in which they can be made. The first reads the row, and the last delivers.
    steps: tuple[Step, ...]
    # Where rows differ in their steps. A row takes the first route that is for it.
    routes: tuple[Route, ...] = ()
    # Set by `for_row`, from the row's route.
    borrows: str = ""
    # The step that writes what people approve.
    text_step: str
    # The key under [budget] that limits one row.
    row_budget: str
    # The most that is still to be bought for a row, given its id, its order and a scratch folder.
    price: Callable[["Factory", str, Order, Path], float]
    # The namespace of the pipeline whose rows `made_from` names, if there is such a column.
    source_namespace: str = ""
    # That pipeline, if it is another. Its table is read again before a delivery and before a post.
    source: "Pipeline | None" = None
    # Whether rows of the brand that a cell names wait for approval.
    reviews: Callable[[Settings, str], bool] = lambda *_: False
    # Whether what it makes may quote the brand's public.md.
    uses_public_text: Callable[[Settings], bool] = lambda _: False
    cancel_job: Callable[["Factory", RemoteJob], None] = lambda *_: None
    # For a row's delivered files, by their platform.
    displays: Callable[["Factory", str, Path], Mapping[str, Display]] = lambda *_: {}
    # The same for the preview of a row that is at review.
    previews: Callable[["Factory", str, Path], Mapping[str, Display]] = lambda *_: {}
    choices: Callable[["Factory", str, Path], Choices | None] = lambda *_: None
    # What `doctor` tries, by name. Each says what it found, or raises.
    checks: Callable[["Factory", Sequence[Row]], Mapping[str, Callable[[], str]]] = lambda *_: {}
    follow_up: FollowUp | None = None
    # From upgrades/: what the first pass does with the rows, and what completes a record that names no brand.
    migrations: tuple[Migration, ...] = ()
    complete_record: Callable[["Factory", str, Record], tuple[Brand, Language] | None] = lambda *_: None

    @cached_property
    def redo_words(self) -> dict[str, str]:
        takes = {step.name: step.redo_words for step in self.steps if step.redo_words is not None}
        takes |= {self.borrows: ""} if self.borrows else {}
        return takes | dict(self.follow_up.redo_words if self.follow_up else {})

    @cached_property
    def step_names(self) -> set[str]:
        return {step.name for step in self.steps}

    @property
    def inherits(self) -> bool:
        """Tell whether `made_from` names rows of its own table, from which a row then takes its facts."""
        return self.source_namespace == self.namespace

    @property
    def nouns(self) -> tuple[Text, ...]:
        """Return all that its rows can become, the usual thing first."""
        return tuple(dict.fromkeys((self.noun, *(route.noun for route in self.routes))))

    def for_row(self, cells: Mapping[str, str]) -> "Pipeline":
        """Return the pipeline with only the steps that a row needs, and the noun for what that row becomes."""
        return next((narrowed for route, narrowed in self._by_route.items() if route.is_for(cells)), self)

    @cached_property
    def _by_route(self) -> dict[Route, "Pipeline"]:
        return {
            route: replace(
                self,
                noun=route.noun,
                steps=tuple(step for step in self.steps if step.name not in route.skips),
                routes=(),
                borrows=route.borrows,
            )
            for route in self.routes
        }

    def step(self, name: str) -> Step:
        return next(step for step in self.steps if step.name == name)


@dataclass(frozen=True)
class Factory:
    """One pipeline with its shop's settings, ledger, store and clock: what every pass and step is handed."""

    settings: Settings
    pipeline: Pipeline
    clock: Clock = field(default_factory=SystemClock)
    # Another pipeline's rows that `made_from` names, where they have been read since the last pass.
    sources_read: Mapping[str, Record] | None = None

    @property
    def source(self) -> "Factory | None":
        """Return the factory of the other pipeline whose rows `made_from` names, if there is one."""
        return Factory(self.settings, self.pipeline.source, self.clock) if self.pipeline.source else None

    @cached_property
    def ledger(self) -> Ledger:
        self.settings.state.mkdir(exist_ok=True)
        return Ledger.open(self.settings.ledger_url, self.pipeline.namespace)

    @cached_property
    def store(self) -> Store:
        return Store(open_files(self.settings), self.pipeline.namespace)

    @property
    def table(self) -> Table:
        return self.pipeline.table(self.settings)

    @property
    def allowance(self) -> Allowance | None:
        """Return the month's allowance of calls to the sheet, or None if calls are not rationed."""
        return (
            Allowance(self.settings, self.ledger.key_values, self.clock) if self.table.is_airtable else None
        )

    @property
    def has_ledger(self) -> bool:
        """Tell whether the ledger exists. Opening one that is not there would make it."""
        return bool(self.settings.database_url) or self.settings.ledger_file.exists()

    def open_sheet(self, *, cache_layout: bool = False) -> Sheet:
        theirs = self.has_ledger and self.ledger.key_values.get(SHOPS_CELLS + self.pipeline.namespace)
        table = replace(self.table, shops_cells=json.loads(theirs or "{}"))
        wait = self.wait_for_quota if self.has_ledger else lambda: None
        return open_sheet(self.settings, table, wait, self.allowance, cache_layout=cache_layout)

    def wait_for_quota(self) -> None:
        """Keep all processes inside the Sheets quota: a quarter of a minute's requests at once, the rest spread."""
        per_minute = self.settings.sheet.requests_per_minute
        burst = per_minute // 4
        gap = 60 / (per_minute - burst)
        while True:
            booked, now = self.ledger.key_values.get(_QUOTA_KEY) or "0", self.clock.now()
            # More than a minute ahead means that the clock was set back.
            until = min(max(float(booked), now), now + 60) + gap
            if self.ledger.key_values.replace(_QUOTA_KEY, booked, repr(until)) == repr(until):
                self.clock.sleep(max(0, until - burst * gap - self.clock.now()))
                return

    def alert(self, kind: EventKind, key: str, message: str) -> None:
        """Queue an alert that is about no row. One whose key has been used is not sent again."""
        self.ledger.events.add(Event(key=f"{kind}/{key}", kind=kind, at=self.clock.now(), message=message))

    def limits(self, assignment: Assignment) -> Limits:
        noun = self.pipeline.for_row(assignment.order.cells).noun
        return Limits.of(self.settings, self.pipeline.row_budget, noun)

    @property
    def scratch(self) -> Scratch:
        return Scratch(self.settings.state / "scratch")

    def source_rows(self, rows: Sequence[Row] | None = None) -> SourceRows:
        """Return the rows that `made_from` may name. Pass `rows` if this table was read since the last pass."""
        namespace = self.pipeline.source_namespace
        same_table = namespace == self.pipeline.namespace
        read = self._as_records(rows) if same_table and rows is not None else self.sources_read
        records = Records(self.ledger.database, namespace).all() if read is None else read
        return SourceRows(records, same_table=same_table)

    def with_source_rows(self, other: "Factory", rows: Sequence[Row]) -> "Factory":
        """Return this factory with another pipeline's freshly read rows, if `made_from` names those."""
        if other.pipeline.namespace != self.pipeline.source_namespace:
            return self
        return replace(self, sources_read=other._as_records(rows))

    def _as_records(self, rows: Sequence[Row]) -> dict[str, Record]:
        facts_of = self.pipeline.columns.facts_of
        return {
            row["id"]: Record(
                status=row.status or Status.DRAFT, status_seen=row["status"], facts=facts_of(row.cells)
            )
            for row in rows
            if row["id"]
        }

    def migrations_due(self) -> dict[str, Migration]:
        """Return the migrations that have not yet run to their end, by the keys that will mark them as done."""
        prefix = f"upgrades/{self.pipeline.namespace}"
        done = self.ledger.key_values.starting_with(prefix)
        return {key: each for each in self.pipeline.migrations if (key := prefix + each.__name__) not in done}

    def migrate(self, rows: Sequence[Row]) -> None:
        """Run the migrations that are due. Call it under the reconciler's lock."""
        for key, migration in self.migrations_due().items():
            migration(self, rows)
            self.ledger.key_values.put(key, "done")

    def lease_expiry(self) -> float:
        return self.clock.now() + self.settings.queue.lease_seconds

    def sweep_scratch(self) -> None:
        assignments = self.ledger.assignments.of_every_pipeline
        self.scratch.sweep(lambda: [(held.lease.key, held.lease.attempt) for held in assignments()])


class Shop(tuple[Factory, ...]):
    """A factory for each pipeline that one shop uses, and the settings, ledger and clock that they share."""

    @classmethod
    def of(cls, settings: Settings, pipelines: Iterable[Pipeline]) -> "Shop":
        first, *others = (Factory(settings, pipeline) for pipeline in pipelines)
        return cls((first, *(factory for factory in others if factory.table.source)))

    @property
    def main(self) -> Factory:
        """Return the first pipeline's factory, which is always in use."""
        return self[0]

    @property
    def settings(self) -> Settings:
        return self.main.settings

    @property
    def ledger(self) -> Ledger:
        return self.main.ledger

    @property
    def clock(self) -> Clock:
        return self.main.clock
