"""Defines what the planner is given, and what it decides."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, time
from decimal import Decimal
from enum import StrEnum, auto
from typing import TYPE_CHECKING

from rs_factory.catalogue.products import Product
from rs_factory.errors import Language, Text
from rs_factory.planner.budget import Funds
from rs_factory.text.names import short_name
from rs_factory.values import Value

if TYPE_CHECKING:  # the report reads these values in every process, and need not wait for `holidays`
    from rs_factory.planner.calendar import SalesCalendar
    from rs_factory.planner.settings import PlanSettings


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
