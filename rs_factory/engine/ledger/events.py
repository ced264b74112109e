"""Stores the events that alerts and the daily report are made from, and the taps that answer them."""

from dataclasses import dataclass
from typing import Literal

import sqlalchemy as sa

from rs_factory.engine.ledger.database import Database, insert_new
from rs_factory.engine.ledger.key_values import KeyValues
from rs_factory.engine.ledger.tables import events
from rs_factory.errors import Text
from rs_factory.values import DeliveredFile, Value

EventKind = Literal[
    "done",
    "review",
    "failed",
    "paused",
    "resumed",
    "unposted",
    "outdated",
    "wrong_page",
    "broken",
    "shop",
    "plan",
    "tapped",
]


class Review(Value):
    """What a person is asked to approve."""

    version: str
    attempt: int
    texts: dict[str, str]


class Tap(Value):
    """A press of a button under a preview."""

    id: str
    person: int
    message: int
    version: str
    # As it would be typed: a status, or the steps of a redo.
    request: str


class Event(Value):
    # The same key is recorded, and so announced, once.
    key: str
    kind: EventKind
    at: float
    namespace: str = ""
    row_id: str = ""
    name: str = ""
    # What the row was to become, where the event is about one row's run.
    noun: Text | None = None
    message: str = ""
    files: tuple[DeliveredFile, ...] = ()
    step_seconds: dict[str, float] = {}
    review: Review | None = None
    # The tap that `message` answers.
    tap: Tap | None = None


@dataclass(frozen=True)
class Events:
    database: Database
    namespace: str

    def add(self, event: Event) -> None:
        with self.database.writing() as connection:
            add_event(connection, event)

    def between(self, start: float, end: float) -> list[Event]:
        """Return every pipeline's events in a period, oldest first."""
        query = sa.select(events.c.event).where(events.c.at.between(start, end)).order_by(events.c.at)
        return [Event.model_validate_json(row.event) for row in self.database.rows(query)]

    def next_to_announce(self, now: float, *, again_at: float) -> Event | None:
        """Hand one event to one caller. It comes up again at `again_at` unless it is marked as announced."""
        query = sa.select(events.c.event).where(events.c.alert_at <= now).order_by(events.c.at)
        with self.database.writing() as connection:
            due = map(Event.model_validate_json, connection.execute(query).scalars().all())
            if not (event := next((event for event in due if event.namespace == self.namespace), None)):
                return None
            connection.execute(events.update().where(events.c.key == event.key).values(alert_at=again_at))
            return event

    def add_tap(self, namespace: str, number: int, tap: Tap) -> None:
        """Store a tap for any pipeline. `number` gives the order in which taps are taken."""
        KeyValues(self.database).remember(f"tap/{namespace}/{number:020}", tap.model_dump_json())

    def taps(self) -> dict[str, Tap]:
        """Return the taps that no pass has taken, by their keys, oldest first."""
        stored = KeyValues(self.database).starting_with(f"tap/{self.namespace}/")
        return {key: Tap.model_validate_json(stored[key]) for key in sorted(stored)}

    def mark_announced(self, event: Event) -> None:
        self.database.change(events.update().filter_by(key=event.key).values(alert_at=None))


def add_event(connection: sa.Connection, event: Event) -> None:
    insert_new(
        connection, events, key=event.key, at=event.at, event=event.model_dump_json(), alert_at=event.at
    )
