"""The truth about claims, purchases and deliveries, in one SQL database."""

from typing import Self

from rs_factory.ledger.claims import Claims
from rs_factory.ledger.database import Database
from rs_factory.ledger.events import Events
from rs_factory.ledger.places import Places
from rs_factory.ledger.purchases import Purchases
from rs_factory.ledger.records import Records
from rs_factory.ledger.take_log import TakeLog


class Ledger:
    def __init__(self, database: Database) -> None:
        self.database = database
        self.claims = Claims(database)
        self.events = Events(database)
        self.places = Places(database)
        self.purchases = Purchases(database)
        self.records = Records(database)
        self.takes = TakeLog(database)

    @classmethod
    def open(cls, url: str) -> Self:
        """Connect, and bring the schema up to date."""
        database = Database(url)
        database.migrate()
        return cls(database)
