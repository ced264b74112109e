"""A durable map of strings, for where things were delivered. Racing writers agree on one winner."""

from dataclasses import dataclass

import sqlalchemy as sa

from rs_factory.ledger.database import Database, insert_new
from rs_factory.ledger.tables import places


@dataclass(frozen=True)
class Places:
    database: Database

    def get(self, key: str) -> str | None:
        with self.database.reading() as connection:
            return connection.execute(_value_of(key)).scalar()

    def remember(self, key: str, value: str) -> str:
        """Store the value unless the key has one, and return whichever stands."""
        with self.database.writing() as connection:
            insert_new(connection, places, key=key, value=value)
            return str(connection.execute(_value_of(key)).scalar_one())

    def replace(self, key: str, old: str, new: str) -> str:
        """Swap the value if it is still `old`, and return whichever stands."""
        with self.database.writing() as connection:
            connection.execute(
                places.update().where(places.c.key == key, places.c.value == old).values(value=new)
            )
            insert_new(connection, places, key=key, value=new)
            return str(connection.execute(_value_of(key)).scalar_one())


def _value_of(key: str) -> sa.Select[str]:
    return sa.select(places.c.value).where(places.c.key == key)
