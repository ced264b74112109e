"""Records assignments, purchases and deliveries in one SQL database, which is the authority on them."""

from typing import Self

from rs_factory.engine.ledger.assignments import Assignments
from rs_factory.engine.ledger.database import Database
from rs_factory.engine.ledger.events import Events
from rs_factory.engine.ledger.key_values import KeyValues
from rs_factory.engine.ledger.purchases import Purchases
from rs_factory.engine.ledger.records import Records
from rs_factory.engine.ledger.take_log import TakeLog


class Ledger:
    """One pipeline's view of the database. Row ids go in and come out without the pipeline's namespace."""

    def __init__(self, database: Database, namespace: str = "") -> None:
        self.database = database
        self.assignments = Assignments(database, namespace)
        self.events = Events(database, namespace)
        self.key_values = KeyValues(database)
        self.purchases = Purchases(database, namespace)
        self.records = Records(database, namespace)
        self.takes = TakeLog(database, namespace)

    @classmethod
    def open(cls, url: str, namespace: str = "") -> Self:
        """Connect, and bring the schema up to date."""
        database = Database(url)
        database.migrate()
        return cls(database, namespace)
