"""What a day's report says, as plain data."""

import datetime
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from rs_factory.errors import Text
from rs_factory.report.calendar import Calendar
from rs_factory.report.week import Week
from rs_factory.values import Status


@dataclass(frozen=True, kw_only=True)
class Finished:
    """One delivered video, article or set of slides. Its files on this machine may be gone by now."""

    noun: Text
    row_id: str = ""
    product: str
    brand: str
    platforms: tuple[str, ...]
    link: str
    usd: float
    cover: Path | None = None
    # What a person would post, in order, each with its alt text.
    files: Mapping[Path, str] = field(default_factory=dict)
    # By the platforms that each is for, or else by its cell's label.
    texts: Mapping[str, str] = field(default_factory=dict)
    # What the guard has against it.
    warning: str = ""
    may_be_posted: bool = True


@dataclass(frozen=True, kw_only=True)
class Failure:
    product: str
    message: str


@dataclass(frozen=True, kw_only=True)
class Spending:
    """US dollars by provider, against one budget."""

    by_provider: Mapping[str, float] = field(default_factory=dict)
    budget: float

    @property
    def total(self) -> float:
        return sum(self.by_provider.values())


@dataclass(frozen=True, kw_only=True)
class Day:
    """Everything in one day's report. Its messages are already in the shop's language."""

    date: datetime.date
    # What each pipeline in use usually makes, then whatever else was finished.
    nouns: tuple[Text, ...]
    finished: tuple[Finished, ...] = ()
    previews: tuple[Finished, ...] = ()
    # What was finished earlier, and is for a person to post today or tomorrow.
    to_post: tuple[Finished, ...] = ()
    failures: tuple[Failure, ...] = ()
    # How long each run of a step took, by the step's label, in the order to show them.
    step_seconds: Mapping[str, tuple[float, ...]] = field(default_factory=dict)
    spent_today: Spending
    spent_this_month: Spending
    queue: Mapping[Status, int] = field(default_factory=dict)
    pause_reason: str = ""
    calendar: Calendar | None = None
    week: Week
