"""Records which take each step is on, and which stored takes are still needed."""

from dataclasses import dataclass

import sqlalchemy as sa

from rs_factory.engine.ledger.assignments import Lease, fence
from rs_factory.engine.ledger.database import Database, insert_new
from rs_factory.engine.ledger.tables import in_namespace, made_from_the_same, redos, take_uses

_same_step = take_uses.alias()
_IS_LATEST = take_uses.c.attempt == (
    sa.select(sa.func.max(_same_step.c.attempt))
    .where(_same_step.c.row_key == take_uses.c.row_key, _same_step.c.step == take_uses.c.step)
    .scalar_subquery()
)


@dataclass(frozen=True)
class TakeLog:
    database: Database
    namespace: str

    def number(self, row_id: str, step: str) -> int:
        return 1 + len(
            self.database.rows(redos.select().filter_by(row_key=self.namespace + row_id, step=step))
        )

    def ask_for_new(self, lease: Lease, step: str, asked_by: str) -> None:
        with self.database.writing() as connection:
            fence(connection, lease)
            insert_new(connection, redos, row_key=lease.key, step=step, asked_by=asked_by)

    def catch_up(self, row_id: str, step: str, number: int) -> None:
        """Make `number` the step's take, if the ledger has forgotten the requests that led to it."""
        forgotten, key = range(self.number(row_id, step), number), self.namespace + row_id
        with self.database.writing() as connection:
            for each in forgotten:
                insert_new(connection, redos, row_key=key, step=step, asked_by=f"recovered {each}")

    def note_use(self, lease: Lease, step: str, take: str, now: float) -> None:
        use = {"row_key": lease.key, "take": take, "attempt": lease.attempt, "used_at": now}
        with self.database.writing() as connection:
            fence(connection, lease)
            if not insert_new(connection, take_uses, step=step, delivered=False, **use):
                connection.execute(take_uses.update().filter_by(row_key=lease.key, take=take).values(use))

    def note_delivery(self, lease: Lease) -> None:
        with self.database.writing() as connection:
            fence(connection, lease)
            connection.execute(take_uses.update().filter_by(row_key=lease.key).values(delivered=_IS_LATEST))

    def alike(self, take: str) -> list[tuple[str, str]]:
        """Return the row ids and takes that are made from the same inputs, the last used first."""
        return self._where(made_from_the_same(take_uses, take))

    def superseded(self, *, unused_since: float) -> list[tuple[str, str]]:
        """Return the row ids and takes that neither the delivered result nor a step's latest run uses."""
        return self._where(~take_uses.c.delivered, ~_IS_LATEST, take_uses.c.used_at <= unused_since)

    def forget(self, row_id: str, take: str) -> None:
        self.database.change(take_uses.delete().filter_by(row_key=self.namespace + row_id, take=take))

    def _where(self, *conditions: sa.ColumnElement[bool]) -> list[tuple[str, str]]:
        query = (
            sa.select(take_uses.c.row_key, take_uses.c.take)
            .where(in_namespace(take_uses, self.namespace), *conditions)
            .order_by(take_uses.c.used_at.desc())
        )
        return [(key.removeprefix(self.namespace), take) for key, take in self.database.rows(query)]
