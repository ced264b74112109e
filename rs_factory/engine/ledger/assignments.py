"""Stores leases on rows. The reconciler opens and closes them, and a run starts and renews its own."""

from dataclasses import dataclass

import sqlalchemy as sa

from rs_factory.engine.ledger.database import Database, StoredRow
from rs_factory.engine.ledger.tables import assignments, split_key
from rs_factory.errors import LeaseLost, Text
from rs_factory.sheet.table import Row
from rs_factory.values import DeliveredFile, Status, Value

# The run id of an assignment whose worker died before its run could take it.
NEVER_STARTED = "never started"


@dataclass(frozen=True)
class Lease:
    row_id: str
    attempt: int
    namespace: str = ""

    @property
    def key(self) -> str:
        return self.namespace + self.row_id

    @classmethod
    def of_key(cls, row_key: str, attempt: int) -> "Lease":
        namespace, row_id = split_key(row_key)
        return cls(row_id, attempt, namespace)


class Sources(Value):
    """What a row's `made_from` cell names."""

    # Each row's facts by its id, in the order typed.
    rows: dict[str, dict[str, str]] = {}
    missing: tuple[str, ...] = ()
    circular: bool = False
    # Those of the rows that are themselves made from several.
    collections: tuple[str, ...] = ()

    def inherited(self, column: str) -> str:
        return next((cells.get(column, "") for cells in self.rows.values()), "")

    @property
    def names(self) -> str:
        """The products' names, which stand for that of a row that has none."""
        return ", ".join(cells.get("product", "") for cells in self.rows.values())

    def brand_of(self, row: Row) -> str:
        """Return the row's brand cell or, if that is blank, its first source's."""
        return row["brand"] or self.inherited("brand")


class Order(Value):
    """What a run is to do, fixed when its assignment opens."""

    # The row's facts, with its texts only where they are to be used as they stand.
    cells: dict[str, str]
    sources: Sources = Sources()
    post_code: str = ""
    # A hash of all that people have typed.
    version: str = ""
    # The moment at which the guard judged its offers.
    at: float = 0
    # Why the run must stop before it makes anything.
    refusal: Text | None = None
    # What the guard doubts in people's words, by subject. The run is then a preview.
    doubts: dict[str, Text] = {}
    # For a preview after the facts changed: the approved texts. If they come out the same, it stays approved.
    approved_texts: dict[str, str] | None = None
    # A remake that nobody asked for, which may buy nothing.
    unasked: bool = False
    # The steps of a run that has only some of them.
    only: tuple[str, ...] = ()
    preview: bool = False
    delivers: bool = True
    # Where the row goes if the run dies or the queue pauses.
    returns_to: Status = Status.PENDING
    # True for the one run that is let through to see whether a pause can end.
    tests_pause: bool = False
    # Purchases by later attempts than this one count toward the budget for one row.
    last_delivered_attempt: int = 0

    def name(self, title: str) -> str:
        return self.cells.get(title) or self.sources.names


class Result(Value, extra="allow"):
    """What a run delivered. Its extra fields are the texts that the factory wrote, by column."""

    files: tuple[DeliveredFile, ...]
    made_from: dict[str, str]
    watched: dict[str, str] = {}
    # The version of the brand's facts that the run used.
    brand: str = ""
    notes: tuple[Text, ...] = ()


@dataclass(frozen=True)
class Assignment:
    lease: Lease
    order: Order
    expires_at: float
    run_id: str | None = None
    stopped: bool = False
    result: Result | None = None

    @property
    def row_id(self) -> str:
        return self.lease.row_id


@dataclass(frozen=True)
class Assignments:
    database: Database
    namespace: str

    def all(self) -> list[Assignment]:
        return [each for each in self.of_every_pipeline() if each.lease.namespace == self.namespace]

    def of_every_pipeline(self) -> list[Assignment]:
        return [*map(_assignment, self.database.rows(assignments.select().order_by(assignments.c.row_key)))]

    def of_run(self, run_id: str) -> Assignment:
        if not (held := self.database.rows(assignments.select().filter_by(run_id=run_id, stopped=False))):
            raise _lost()
        return _assignment(held[0])

    def start(self, lease: Lease, run_id: str, expires_at: float) -> bool:
        """Give an assignment to the run that was launched for it. Only the first run to ask gets it."""
        return self._change(lease, assignments.c.run_id.is_(None), run_id=run_id, expires_at=expires_at)

    def renew(self, lease: Lease, expires_at: float) -> bool:
        return self._change(lease, expires_at=expires_at)

    def expire(self, lease: Lease) -> None:
        """Expire a dead worker's lease now. It counts as a crash even if the run never started."""
        self._change(lease, expires_at=0, run_id=sa.func.coalesce(assignments.c.run_id, NEVER_STARTED))

    def stop(self, lease: Lease) -> None:
        """Revoke a run's lease at once. The next pass returns its row to the queue, and counts no crash."""
        self._change(lease, stopped=True)

    def withdraw(self, assignment: Assignment, back_to: Status) -> None:
        """Revoke the lease of work that is no longer wanted, and send the row back to an earlier status."""
        order = assignment.order.replace(returns_to=back_to)
        self._change(assignment.lease, stopped=True, work_order=order.model_dump_json())

    def finish(self, lease: Lease, result: Result) -> None:
        if not self._change(lease, result=result.model_dump_json()):
            raise _lost()

    def confirm(self, lease: Lease) -> None:
        with self.database.reading() as connection:
            fence(connection, lease)

    def _change(self, lease: Lease, *conditions: sa.ColumnElement[bool], **values: object) -> bool:
        update = assignments.update().where(_held(lease), *conditions).values(values)
        return self.database.change_without_lock(update)


def fence(connection: sa.Connection, lease: Lease) -> None:
    if connection.execute(sa.select(assignments.c.row_key).where(_held(lease))).first() is None:
        raise _lost()


def open_assignment(connection: sa.Connection, assignment: Assignment) -> None:
    connection.execute(
        assignments.insert().values(
            row_key=assignment.lease.key,
            attempt=assignment.lease.attempt,
            work_order=assignment.order.model_dump_json(),
            run_id=assignment.run_id,
            expires_at=assignment.expires_at,
            stopped=False,
        )
    )


def close_assignment(connection: sa.Connection, lease: Lease) -> None:
    connection.execute(assignments.delete().where(assignments.c.row_key == lease.key))


def _held(lease: Lease) -> sa.ColumnElement[bool]:
    return sa.and_(
        assignments.c.row_key == lease.key, assignments.c.attempt == lease.attempt, ~assignments.c.stopped
    )


def _lost() -> LeaseLost:
    return LeaseLost("This run no longer holds its row, so it stops here.")


def _assignment(row: StoredRow) -> Assignment:
    return Assignment(
        lease=Lease.of_key(row.row_key, row.attempt),
        order=Order.model_validate_json(row.work_order),
        expires_at=row.expires_at,
        run_id=row.run_id,
        stopped=row.stopped,
        result=Result.model_validate_json(row.result) if row.result else None,
    )
