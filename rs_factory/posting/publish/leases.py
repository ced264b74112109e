"""Writes a run's progress to the ledger's posts. A run works on a post only while it holds its lease."""

import uuid

import sqlalchemy as sa

from rs_factory.engine.factory import Factory
from rs_factory.engine.ledger.tables import post_requests, posts
from rs_factory.errors import LeaseLost
from rs_factory.posting.destination import Counts
from rs_factory.posting.records import PostRecord, Progress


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
