"""Stores what the planner has chosen, so that it knows its own rows and never plans a slot twice."""

from collections.abc import Callable
from datetime import date
from typing import Self

from rs_factory.engine.ledger.key_values import KeyValues
from rs_factory.errors import Text
from rs_factory.planner.values import KnownPost
from rs_factory.values import Value

_KEY = "planner/memory"


class PlannerMemory(Value):
    # By row id. A row that a person has edited is FIXED here, for good.
    posts: dict[str, KnownPost] = {}
    # The rows that were about to be added or withdrawn. They are here until the sheet is known to have them.
    intended: tuple[KnownPost, ...] = ()
    # The day on which each product first appeared. Those that came with the catalogue have none.
    arrivals: dict[str, date | None] = {}
    # What the last plan had to say, for the weekly page.
    notes: tuple[Text, ...] = ()
    lessons: tuple[Text, ...] = ()

    @classmethod
    def load(cls, key_values: KeyValues) -> Self:
        return key_values.load(_KEY, cls) or cls()

    def save(self, key_values: KeyValues) -> None:
        key_values.put(_KEY, self.model_dump_json(exclude_defaults=True))

    def settled(self, has_landed: Callable[[KnownPost], bool]) -> Self:
        landed = {post.row_id: post for post in self.intended if has_landed(post)}
        return self.replace(posts=self.posts | landed, intended=())
