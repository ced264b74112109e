"""Stores the reconciler's state: one Record for each row, and the state of the queue."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from operator import attrgetter

import sqlalchemy as sa
from pydantic import TypeAdapter

from rs_factory.engine.ledger.assignments import Assignment, Lease, close_assignment, open_assignment
from rs_factory.engine.ledger.database import Database, insert_new, upsert
from rs_factory.engine.ledger.events import Event, add_event
from rs_factory.engine.ledger.key_values import KeyValues
from rs_factory.engine.ledger.tables import in_namespace, key_values, records, redos
from rs_factory.sheet.cells import read_count
from rs_factory.sheet.columns import Columns
from rs_factory.sheet.table import Row
from rs_factory.values import DeliveredFile, Status, Value

_QUEUE_KEY = "line"  # as ledgers have always stored it
_REMEMBERED_PRICES = 20


class TakenRedo(Value):
    """A redo that was taken from the cell, with checksums of the row's cells and of the ledger's values then."""

    steps: tuple[str, ...]
    status: str
    cells: dict[str, int]
    ledger: dict[str, int]


class Count(Value):
    """A count for a cell, such as a row's orders. Only a number that the factory put there may be replaced."""

    now: int
    # The newest first.
    written: tuple[int, ...] = ()

    def is_shown(self, cell: str) -> bool:
        return _whole_number(cell) == self.now

    def may_replace(self, cell: str) -> bool:
        return not cell or _whole_number(cell) in self.written


def _whole_number(cell: str) -> int | None:
    """Read a number only as a sheet may reword ours, such as 1,200 or 3.00."""
    found = re.fullmatch(r"(\d{1,12}|\d{1,3}(?:[,. ]\d{3}){1,3})(?:[.,]00?)?", cell, re.ASCII)
    return int(re.sub(r"\D", "", found[1])) if found else None


@dataclass(slots=True)
class Record:
    """The stored state of one row. Replace its fields and never mutate them: passes compare shallow copies."""

    # The real status, what its cell held at the last read, and a write that may or may not have landed.
    status: Status = Status.DRAFT
    status_seen: str = ""
    status_sent: str | None = None
    # The other cells: text still to be written, and text that is confirmed as the factory's.
    due: dict[str, str] = field(default_factory=dict)
    written: dict[str, str] = field(default_factory=dict)
    unpublished: tuple[DeliveredFile, ...] = ()
    # Blank until the row is first made or has a post to go.
    post_code: str = ""
    # How many customers quoted that code, as people have counted them in the sheet.
    enquiries: int | None = None
    # Its views and its orders, by their columns.
    counts: dict[str, Count] = field(default_factory=dict)
    # The facts at the last read, and the facts and text of the last result or preview.
    facts: dict[str, str] = field(default_factory=dict)
    made_from: dict[str, str] = field(default_factory=dict)
    # Likewise the facts of the rows that it named, and the versions of the files that it used.
    sources: dict[str, dict[str, str]] = field(default_factory=dict)
    watched: dict[str, str] = field(default_factory=dict)
    # The version of its brand's facts, and the moment at which its offers were judged.
    brand: str = ""
    made_at: float = 0
    # Cells that `made_from` lacks, as first found, so that they count as unchanged. Set by upgrades/records.py.
    unread_facts: dict[str, str] | None = None
    # The facts that changed after that result, and the steps whose files had changed at the last check.
    changed: tuple[str, ...] = ()
    changed_files: tuple[str, ...] = ()
    # The price cells that each of its products used to have. People's words may still give them.
    former_prices: dict[str, tuple[str, ...]] = field(default_factory=dict)
    # A checksum of the texts that last passed the guard, then the doubts shown to people and those approved.
    words_checked: int = 0
    shown_doubts: tuple[str, ...] = ()
    accepted_doubts: tuple[str, ...] = ()
    # The row has a post still to go, or a page on the shop's site. The pipeline's follow-up sets this.
    is_exposed: bool = False
    # The time before which a planned row is not made. The follow-up sets this too.
    make_from: float = 0
    # The facts for which it was last remade unasked, when to try again, and what an alert last said of it.
    remake_tried: str = ""
    remake_again_at: float = 0
    told: str = ""
    # When its id left the sheet.
    gone_since: float = 0
    # The status to go back to if a remake that was launched from Dagster does not deliver.
    remake_of: Status | None = None
    # The message of a failed row that Dagster is making again. It comes back if that run is cancelled.
    earlier_error: str = ""
    # What the last delivery had to say, shown while the row keeps the status that it ended in.
    remarks: str = ""
    remarks_status: Status = Status.DONE
    partial_run_failure: str = ""
    # What we last had to say in the note cell (None until it is seen there), and our lines' checksums.
    note: str | None = ""
    note_lines: tuple[int, ...] = ()
    # The steps taken from the redo cell since it was last seen empty.
    redo_used: tuple[str, ...] = ()
    # The last few redos, and whether one of them has come back with an older copy of the sheet.
    taken_redos: tuple[TakenRedo, ...] = ()
    redo_came_back: bool = False
    redos: int = 0
    # The version of the last preview that a tap has answered.
    answered: str = ""
    attempt: int = 0
    last_delivered_attempt: int = 0
    deaths: int = 0
    # Back in the queue through no choice of a person's, so it goes first and does not wait for the pace.
    returned: bool = False

    def copy(self) -> "Record":
        """Return a shallow copy. Every pass copies all records, and `dataclasses.replace` is much slower."""
        return Record(*_field_values(self))

    def read(self, row: Row, columns: Columns) -> None:
        self.facts, self.enquiries = columns.facts_of(row.cells), read_count(row["enquiries"])

    def persons_text(self, row: Row, column: str) -> str:
        """Return a text cell, or blank if the factory wrote it."""
        text = row[column]
        return "" if text == self.written.get(column) or text == self.due.get(column) else text

    def count(self, column: str, now: int, **fields: object) -> None:
        self.counts = self.counts | {
            column: self.counts.get(column, Count(now=now)).replace(now=now, **fields)
        }

    def remember_price(self, product: str, price: str) -> None:
        earlier = (each for each in self.former_prices.get(product, ()) if each != price)
        self.former_prices = self.former_prices | {product: (*earlier, price)[-_REMEMBERED_PRICES:]}


_field_values = attrgetter(*(each.name for each in fields(Record)))


class QueueState(Value):
    pause_reason: str = ""
    try_again_at: float = 0
    last_start: float = 0
    # For sharing runs between pipelines: how many this one waits to start, until when, and its last turn.
    asks_for: int = 0
    asks_until: float = 0
    turn: int = 0
    # When the sheet first failed, while it keeps failing, and whether people have been told.
    sheet_trouble_since: float | None = None
    sheet_trouble_told: bool = False


@dataclass
class Changes:
    """All that one round of planning decided, to be stored together or not at all."""

    queue: QueueState
    records: dict[str, Record] = field(default_factory=dict)
    closed: list[Lease] = field(default_factory=list)
    opened: list[Assignment] = field(default_factory=list)
    # Row id, step, and a name for the request.
    redos: list[tuple[str, str, str]] = field(default_factory=list)
    events: list[Event] = field(default_factory=list)
    # The keys of the taps that were taken.
    taps: list[str] = field(default_factory=list)
    # For the tables of a pipeline's follow-up: each statement, and the values for each time that it runs.
    statements: list[tuple[sa.Executable, list[dict[str, object]]]] = field(default_factory=list)


_RECORD = TypeAdapter(Record)


@dataclass(frozen=True)
class Records:
    database: Database
    namespace: str

    def all(self) -> dict[str, Record]:
        return self._where()

    def one(self, row_id: str) -> Record:
        return self._where(records.c.row_key == self.namespace + row_id)[row_id]

    def named(self, ids: Iterable[str]) -> dict[str, Record]:
        """Return the records with these ids, in any letter case."""
        return self._where(
            sa.func.lower(records.c.row_key).in_([self.namespace + each.lower() for each in ids])
        )

    def _where(self, *conditions: sa.ColumnElement[bool]) -> dict[str, Record]:
        # SQLite can hand over its UTF-8 as it is, which spares a large ledger a decode and an encode.
        on_sqlite = self.database.engine.dialect.name == "sqlite"
        record = sa.cast(records.c.record, sa.LargeBinary) if on_sqlite else records.c.record
        query = sa.select(records.c.row_key, record).where(in_namespace(records, self.namespace), *conditions)
        parse, skip = _RECORD.validator.validate_json, len(self.namespace)
        return {key[skip:]: parse(text) for key, text in self.database.rows(query)}

    def queue(self) -> QueueState:
        return KeyValues(self.database).load(self.namespace + _QUEUE_KEY, QueueState) or QueueState()

    def others_queues(self) -> dict[str, QueueState]:
        """Return the other pipelines' queue states, by namespace."""
        key = key_values.c.key
        query = sa.select(key, key_values.c.value).where(
            sa.or_(key == _QUEUE_KEY, key.endswith(f".{_QUEUE_KEY}") & ~key.contains("/")),
            key != self.namespace + _QUEUE_KEY,
        )
        stored = self.database.rows(query)
        return {name.removesuffix(_QUEUE_KEY): QueueState.model_validate_json(text) for name, text in stored}

    def commit(self, changes: Changes) -> None:
        with self.database.writing() as connection:
            queue = changes.queue.model_dump_json()
            upsert(connection, key_values, key=self.namespace + _QUEUE_KEY, value=queue)
            connection.execute(key_values.delete().where(key_values.c.key.in_(changes.taps)))
            if changes.records:
                stored = [
                    {
                        "row_key": self.namespace + row_id,
                        "record": _RECORD.dump_json(record, exclude_defaults=True).decode(),
                    }
                    for row_id, record in changes.records.items()
                ]
                connection.execute(
                    records.delete().where(records.c.row_key == sa.bindparam("row_key")), stored
                )
                connection.execute(records.insert(), stored)
            for lease in changes.closed:
                close_assignment(connection, lease)
            for assignment in changes.opened:
                open_assignment(connection, assignment)
            for row_id, step, asked_by in changes.redos:
                insert_new(connection, redos, row_key=self.namespace + row_id, step=step, asked_by=asked_by)
            for statement, values in changes.statements:
                connection.execute(statement, values)
            for event in changes.events:
                named = {"key": self.namespace + event.key, "namespace": self.namespace}
                add_event(connection, event.replace(**named))
