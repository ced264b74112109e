"""A durable map of strings, such as where things were delivered. Racing writers agree on one winner."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TypeVar

import sqlalchemy as sa
from pydantic import BaseModel

from rs_factory.engine.ledger.database import Database, insert_new, upsert
from rs_factory.engine.ledger.tables import key_values

M = TypeVar("M", bound=BaseModel)


@dataclass(frozen=True)
class KeyValues:
    database: Database

    def get(self, key: str) -> str | None:
        return self.database.scalar(_value_of(key))

    def load(self, key: str, kind: type[M]) -> M | None:
        """Return a value that was stored as JSON."""
        return kind.model_validate_json(stored) if (stored := self.get(key)) else None

    def starting_with(self, prefix: str) -> dict[str, str]:
        return {row.key: row.value for row in self.database.rows(_starting_with(prefix))}

    def put(self, key: str, value: str) -> None:
        with self.database.writing() as connection:
            upsert(connection, key_values, key=key, value=value)

    def remember(self, key: str, value: str) -> str:
        """Store the value unless the key has one, and return whichever stands."""
        with self.database.writing() as connection:
            insert_new(connection, key_values, key=key, value=value)
            return str(connection.execute(_value_of(key)).scalar_one())

    def replace(self, key: str, old: str, new: str) -> str:
        """Swap the value if it is still `old`, and return whichever stands."""
        with self.database.writing() as connection:
            connection.execute(key_values.update().filter_by(key=key, value=old).values(value=new))
            insert_new(connection, key_values, key=key, value=new)
            return str(connection.execute(_value_of(key)).scalar_one())

    def revise(self, prefix: str, decide: Callable[[dict[str, str]], Mapping[str, str]]) -> None:
        """Store what `decide` returns. It is shown every key with this prefix, and no writer comes between."""
        with self.database.writing() as connection:
            stored = {row.key: row.value for row in connection.execute(_starting_with(prefix))}
            for key, value in decide(stored).items():
                upsert(connection, key_values, key=key, value=value)


def _starting_with(prefix: str) -> sa.Executable:
    return key_values.select().where(key_values.c.key.startswith(prefix, autoescape=True))


def _value_of(key: str) -> sa.Select[str]:
    return sa.select(key_values.c.value).where(key_values.c.key == key)
