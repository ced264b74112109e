"""Defines what the planner is given, what it decides, and what it remembers."""

import math
from calendar import monthrange
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, time
from decimal import Decimal
from enum import StrEnum, auto
from typing import TYPE_CHECKING, Self

from rs_factory.catalogue.products import Product
from rs_factory.engine.ledger.key_values import KeyValues
from rs_factory.errors import Language, Text
from rs_factory.text.names import short_name
from rs_factory.values import Value

if TYPE_CHECKING:  # the report reads these values in every process, and need not wait for `holidays`
    from rs_factory.planner.calendar import SalesCalendar
    from rs_factory.planner.settings import PlanSettings
# The month's money is spread over its days, but may be spent this far ahead.
_DAYS_OF_SLACK = 7
# How many LINE has messages for in what is left of this month, and in a whole one.
Broadcasts = tuple[float, float]
UNLIMITED = (math.inf, math.inf)
_MEMORY_KEY = "planner/memory"


@dataclass(frozen=True, kw_only=True)
class Funds:
    """The money, and LINE's messages, that are left for posts."""

    # What a video's words cost, and the footage of a product that has none yet. Pictures cost nothing.
    video_usd: float = 0
    footage_usd: float = 0
    per_video: float = math.inf
    per_article: float = math.inf
    per_day: float = math.inf
    per_month: float = math.inf
    # What was spent on each day of this month, and what other brands' rows are going to spend.
    spent: Mapping[date, float] = field(default_factory=dict)
    broadcasts: Broadcasts = UNLIMITED

    def room(self, day: date, promised: Mapping[date, float], *, paced_from: date | None = None) -> float:
        """Return what may still be spent on a day. Paced, a short budget lasts until the month's end."""
        month = [day.replace(day=n + 1) for n in range(monthrange(day.year, day.month)[1])]
        used = [self.spent.get(each, 0) + promised.get(each, 0) for each in month]
        room = min(self.per_day - used[day.day - 1], self.per_month - sum(used))
        if paced_from:
            gone = sum(each < paced_from for each in month)
            share = (day.day - gone + _DAYS_OF_SLACK) / (len(month) - gone)
            room = min(room, (self.per_month - sum(used[:gone])) * share - sum(used[gone : day.day]))
        return max(0, round(room, 6))


@dataclass(frozen=True, eq=False)
class Candidate:
    """A product that has a photo and can be bought."""

    product: Product
    language: Language = "en"
    # Those that its row has the material for, alone.
    formats: tuple[str, ...] = ("showcase", "carousel", "reel", "poster")
    # It has too few words to tell its language by, so its rows must name one.
    is_bare: bool = False
    is_new: bool = False
    has_footage: bool = False
    is_in_a_guide: bool = False


class Standing(StrEnum):
    """What the planner may still do with a post."""

    # Nothing: it is a person's, is being made, or has gone out.
    FIXED = auto()
    # A person cancelled, deleted or moved it, so its slot stays empty.
    EMPTIED = auto()
    # It is the planner's own, to keep or replace.
    WAITING = auto()
    MADE = auto()
    OUTDATED = auto()
    FAILED = auto()
    # The planner took it back; the second, because it had failed.
    WITHDRAWN = auto()
    GIVEN_UP = auto()


class KnownPost(Value):
    """A post of the past or to come, whoever chose it. The planner stores its own, so a new field needs a default."""

    row_id: str = ""
    brand: str = ""
    channel: str
    at: datetime
    # For a planned post that is a little late: the day whose slot it still fills.
    late_from: date | None = None
    # Their ids. The first leads.
    products: tuple[str, ...] = ()
    format: str = ""
    standing: Standing = Standing.FIXED
    views: int | None = None
    # Its share of its row's.
    enquiries: float = 0
    orders: float = 0
    # Of a planned post: the cells that say what to make, its name, the kind of reason and the reason, and its cost.
    cells: dict[str, str] = {}
    name: str = ""
    favour: str = ""
    reason: Text | None = None
    usd: float = 0
    # What a title says of its products: their category, and an amount that each costs less than.
    category: str = ""
    ceiling: tuple[Decimal, str] | None = None

    def why(self, language: Language) -> str:
        return f"{short_name(self.name)}: {self.reason[language]}" if self.reason else ""

    @property
    def day(self) -> date:
        return self.late_from or self.at.date()

    @property
    def lead(self) -> str:
        return self.products[0] if self.products else ""

    @property
    def is_own(self) -> bool:
        return self.standing in (Standing.WAITING, Standing.MADE, Standing.OUTDATED, Standing.FAILED)

    @property
    def is_live(self) -> bool:
        return self.is_own or self.standing is Standing.FIXED

    @property
    def has_slot(self) -> bool:
        return self.is_live or self.standing is Standing.EMPTIED


@dataclass(frozen=True, kw_only=True)
class Situation:
    """All that one brand's plan is made from."""

    now: datetime
    days: int
    settings: "PlanSettings"
    calendar: "SalesCalendar"
    # Each channel's times of day.
    times: Mapping[str, Sequence[time]]
    candidates: Mapping[str, Candidate]
    posts: Sequence[KnownPost] = ()
    budget: Funds = field(default_factory=Funds)
    # Takes a guide's cells and those of the others to come. Returns its cost, or None if the gate would refuse it.
    price_guide: Callable[[Mapping[str, str], Sequence[Mapping[str, str]]], float | None] = lambda *_: 0

    def category_of(self, post: KnownPost) -> str:
        return self.candidates[post.lead].product.category if post.lead in self.candidates else ""


@dataclass
class Decisions:
    new: list[KnownPost] = field(default_factory=list)
    remade: list[KnownPost] = field(default_factory=list)
    # Each with its new standing and the reason.
    withdrawn: list[KnownPost] = field(default_factory=list)
    # Why slots were left empty, and what the results have shown.
    notes: list[Text] = field(default_factory=list)
    lessons: list[Text] = field(default_factory=list)


@dataclass
class PlannerResult:
    decisions: Decisions = field(default_factory=Decisions)
    # The brands that were planned, and why others were not.
    brands: list[str] = field(default_factory=list)
    mistakes: list[Text] = field(default_factory=list)


class PlannerMemory(Value):
    """What the planner has chosen, stored so that it knows its own rows and never plans a slot twice."""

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
        return key_values.load(_MEMORY_KEY, cls) or cls()

    def save(self, key_values: KeyValues) -> None:
        key_values.put(_MEMORY_KEY, self.model_dump_json(exclude_defaults=True))

    def settled(self, has_landed: Callable[[KnownPost], bool]) -> Self:
        landed = {post.row_id: post for post in self.intended if has_landed(post)}
        return self.replace(posts=self.posts | landed, intended=())
