"""Reads and changes the ledger's posts: for a pass, and for a run while it holds a post's lease."""

import uuid
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

import sqlalchemy as sa

from rs_factory.engine.factory import Factory
from rs_factory.engine.ledger.database import Database, StoredRow
from rs_factory.engine.ledger.records import Changes
from rs_factory.engine.ledger.tables import in_namespace, post_requests, posts
from rs_factory.errors import LeaseLost
from rs_factory.posting.channels import Channel
from rs_factory.posting.destination import Counts
from rs_factory.posting.records import Booking, PostRecord, Progress, Request, RowPosts

# A checksum that no row has, so that the row is planned again.
UNSETTLED = -1
_KEYS_AT_ONCE = 5000  # SQLite bounds the values in one statement


@dataclass(frozen=True)
class PostLog:
    database: Database
    namespace: str

    @classmethod
    def of(cls, factory: Factory) -> "PostLog":
        return cls(factory.ledger.database, factory.pipeline.namespace)

    def checksums(self, now: float) -> dict[str, int]:
        """Return the checksum of every row that has a request. It is all that an idle pass reads."""
        columns = post_requests.c
        checksum = sa.case(
            (sa.or_(columns.news > 0, columns.plan_at <= now), UNSETTLED), else_=columns.checksum
        )
        query = sa.select(columns.row_key, checksum).where(in_namespace(post_requests, self.namespace))
        skip = len(self.namespace)
        return {key[skip:]: value for key, value in self.database.rows(query)}

    def rows(self, row_ids: Collection[str]) -> dict[str, RowPosts]:
        found = {row_id: RowPosts() for row_id in row_ids}
        keys = [self.namespace + row_id for row_id in found]
        for start in range(0, len(keys), _KEYS_AT_ONCE):
            some = keys[start : start + _KEYS_AT_ONCE]
            # The news is read first, so that whatever it counts is in the posts.
            for stored in self._select(post_requests, post_requests.c.row_key.in_(some)):
                row = found[stored.row_key.removeprefix(self.namespace)]
                row.request, row.news = Request.model_validate_json(stored.request), stored.news
            for post in self._posts(posts.c.row_key.in_(some)):
                found[post.row_id].posts[post.channel] = post
        return found

    def row(self, row_id: str) -> RowPosts:
        return self.rows([row_id])[row_id]

    def between(self, start: float, end: float = 1e12) -> list[PostRecord]:
        """Return the posts whose time falls in a period, whatever their state."""
        return list(self._posts(posts.c.at >= start, posts.c.at < end))

    def times_taken(self, since: float) -> list[tuple[str, Channel, Booking]]:
        """Return every pipeline's bookings with their row keys, since pipelines share a site's slots."""
        query = sa.select(posts.c.row_key, posts.c.channel, posts.c.booking).where(posts.c.at >= since)
        stored = self.database.rows(query)
        return [(key, Channel(name), Booking.model_validate_json(booking)) for key, name, booking in stored]

    def to_count(self, now: float) -> list[PostRecord]:
        """Return the posts whose views are due to be counted, the newest first."""
        return sorted(self._posts(posts.c.count_at <= now), key=lambda post: -(post.sent_at or 0))

    def due(self, now: float) -> dict[str, bool]:
        """Map each row that has work due, longest due first, to whether it is time to send or only to check."""
        query = (
            sa.select(posts.c.row_key, sa.func.min(sa.func.coalesce(posts.c.at, now)).label("first"))
            .where(in_namespace(posts, self.namespace), posts.c.due_at <= now, posts.c.held_until <= now)
            .group_by(posts.c.row_key)
            .order_by("first", posts.c.row_key)
        )
        return {key.removeprefix(self.namespace): at <= now for key, at in self.database.rows(query)}

    def _posts(self, *conditions: sa.ColumnElement[bool]) -> Iterator[PostRecord]:
        for stored in self._select(posts, *conditions):
            yield PostRecord(
                stored.row_key.removeprefix(self.namespace),
                Channel(stored.channel),
                Booking.model_validate_json(stored.booking),
                Progress.model_validate_json(stored.progress or "{}"),
                Counts.model_validate_json(stored.counts or "{}"),
                stored.due_at,
                stored.held_until if stored.holder else 0,
            )

    def _select(self, table: sa.Table, *conditions: sa.ColumnElement[bool]) -> Sequence[StoredRow]:
        return self.database.rows(table.select().where(in_namespace(table, self.namespace), *conditions))


_OF_ROW = post_requests.c.row_key == sa.bindparam("key")
_OF_POST = sa.and_(posts.c.row_key == sa.bindparam("key"), posts.c.channel == sa.bindparam("of_channel"))
_STATEMENTS: dict[str, sa.Executable] = {
    "add request": post_requests.insert(),
    # News that came in while the pass was planning is left for the next one.
    "change request": post_requests.update()
    .where(_OF_ROW)
    .values(news=post_requests.c.news - sa.bindparam("read")),
    "drop request": post_requests.delete().where(_OF_ROW),
    "add post": posts.insert(),
    "change post": posts.update().where(_OF_POST),
    "unsettle": post_requests.update().where(_OF_ROW).values(checksum=UNSETTLED),
}


class PostChanges:
    """Collects a pass's writes to posts. They touch no column that runs write, so neither undoes the other."""

    def __init__(self, namespace: str) -> None:
        self._namespace = namespace
        self._values: dict[str, list[dict[str, object]]] = defaultdict(list)

    def request(self, row_id: str, old: RowPosts, new: Request, checksum: int, plan_at: float | None) -> None:
        key = self._namespace + row_id
        values = {
            "request": new.model_dump_json(exclude_defaults=True),
            "checksum": checksum,
            "plan_at": plan_at,
        }
        if old.request is None:
            self._values["add request"].append({"row_key": key, **values})
        else:
            self._values["change request"].append({"key": key, "read": old.news, **values})

    def drop_request(self, row_id: str) -> None:
        self._values["drop request"].append({"key": self._namespace + row_id})

    def post(self, old: PostRecord | None, new: PostRecord) -> None:
        key, booking = self._namespace + new.row_id, new.booking
        values = {
            "booking": booking.model_dump_json(exclude_defaults=True),
            "at": booking.at,
            "due_at": new.due_at,
        }
        if old is None:
            self._values["add post"].append({"row_key": key, "channel": new.channel.value, **values})
        elif (old.booking, old.due_at) != (booking, new.due_at):
            self._values["change post"].append({"key": key, "of_channel": new.channel.value, **values})

    def unsettle(self, row_key: str) -> None:
        self._values["unsettle"].append({"key": row_key})

    def changes_a_post(self) -> bool:
        return any(self._values[name] for name in ("add post", "change post", "unsettle"))

    def add_to(self, changes: Changes) -> None:
        changes.statements += [
            (each, self._values[name]) for name, each in _STATEMENTS.items() if self._values[name]
        ]


class PostLeases:
    """The leases that one run holds on posts."""

    def __init__(self, factory: Factory) -> None:
        self._factory, self._holder = factory, uuid.uuid4().hex
        self._database, self._namespace = factory.ledger.database, factory.pipeline.namespace

    def take(self, post: PostRecord) -> bool:
        """Lease a post if it is due and no other run holds it, and return whether that worked."""
        now = self._factory.clock.now()
        free = sa.or_(posts.c.holder.is_(None), posts.c.held_until <= now)
        lease = {"holder": self._holder, "held_until": self._factory.lease_expiry()}
        return self._change(post, free, posts.c.due_at <= now, **lease)

    def renew(self) -> None:
        """Extend this run's unexpired leases. An expired one stays so, as a pass may have moved its post."""
        standing = (posts.c.due_at.is_not(None), posts.c.held_until > self._factory.clock.now())
        renewal = posts.update().where(posts.c.holder == self._holder, *standing)
        self._database.change_without_lock(renewal.values(held_until=self._factory.lease_expiry()))

    def save(self, post: PostRecord, progress: Progress, **more: float) -> None:
        stored = progress.model_dump_json(exclude_defaults=True)
        if not self._change(post, posts.c.holder == self._holder, progress=stored, **more):
            raise LeaseLost("Another run has taken this post, so this one stops here.")
        post.progress = progress

    def release(self, post: PostRecord, *, until: float = 0) -> None:
        """Give up a post's lease. The next pass decides when the post is due again, if ever."""
        self._change(post, posts.c.holder == self._holder, holder=None, held_until=until, due_at=None)

    def postpone(self, post: PostRecord, *, until: float) -> None:
        free = sa.or_(posts.c.holder.is_(None), posts.c.held_until <= self._factory.clock.now())
        self._change(post, free, holder=None, held_until=until)

    def save_counts(self, post: PostRecord, counts: Counts, *, again_at: float | None) -> None:
        self._change(post, counts=counts.model_dump_json(exclude_defaults=True), count_at=again_at)
        post.counts = counts

    def _change(self, post: PostRecord, *conditions: sa.ColumnElement[bool], **values: object) -> bool:
        key = self._namespace + post.row_id
        this = (posts.c.row_key == key, posts.c.channel == post.channel.value)
        with self._database.writing() as connection:
            if not connection.execute(posts.update().where(*this, *conditions).values(values)).rowcount:
                return False
            news = post_requests.c.news + 1
            connection.execute(post_requests.update().where(post_requests.c.row_key == key).values(news=news))
            return True


def end_pauses(factory: Factory) -> None:
    """Let waiting posts retry now, since the person who ran the command may have fixed an account."""
    waiting = posts.update().where(posts.c.holder.is_(None), posts.c.held_until > 0)
    factory.ledger.database.change(waiting.values(held_until=0))
