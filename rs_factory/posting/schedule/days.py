"""Reads the days that a brand's [plan] names, and among them those on which nothing is posted."""

import re
from collections.abc import Container
from dataclasses import dataclass
from datetime import UTC, date
from typing import Annotated, Any

from pydantic import BeforeValidator, PlainValidator

from rs_factory.settings.mistakes import nearest
from rs_factory.settings.sections import Section
from rs_factory.sheet.times import parse_time

_BETWEEN = re.compile(r"\.{2,}|[…–—]| - | to |ถึง|(?<!\d)-(?=\d\d? ?[^\W\d])")
# As in "23-24 Oct".
_IN_ONE_MONTH = re.compile(rf"^\s*(\d\d?) ?(?:{_BETWEEN.pattern}|-) ?(\d\d?)( ?[^\W\d].*)")
_DAY_OR_MONTH_FIRST = re.compile(r"(0?[1-9]|1[0-2])[/.-](?!0?\1\D)(0?[1-9]|1[0-2])[/.-]\d+")
# A leap year, which has every day. It stands for the year of a day that comes every year.
_EVERY_YEAR = 1904


@dataclass(frozen=True)
class Span:
    """Some days in a row, once or every year."""

    first: date
    last: date

    def __contains__(self, day: date) -> bool:
        day = day.replace(year=_EVERY_YEAR) if self.first.year == _EVERY_YEAR else day
        return self.first <= day <= self.last if self.first <= self.last else not self.last < day < self.first


def read_span(typed: Any) -> Span:
    ends = _BETWEEN.split(_IN_ONE_MONTH.sub(r"\1\3 to \2\3", str(typed)))
    first, last, *more = map(_read_day, (*ends, ends[-1]))
    is_yearly = first.year == _EVERY_YEAR
    if len(more) > 1 or is_yearly != (last.year == _EVERY_YEAR) or (last < first and not is_yearly):
        raise ValueError('write a range from its first day to its last, as "2027-10-23..2027-10-24"')
    return Span(first, last)


def _read_day(text: str) -> date:
    if _DAY_OR_MONTH_FIRST.fullmatch(text.strip()):
        raise ValueError(f'{text.strip()} can be read two ways. Write the year first, as "2027-10-13"')
    is_named = re.search(r"[^\W\d]", text)
    if not (moment := parse_time(text, UTC) or (is_named and parse_time(f"{text} {_EVERY_YEAR}", UTC))):
        raise ValueError('write each day as "2027-10-13", or as "13 Oct" for every year')
    return moment.date()


def as_list(typed: Any) -> Any:
    return typed if isinstance(typed, list | tuple) else [typed] * (typed != "")


Days = Annotated[tuple[Annotated[Span, PlainValidator(read_span)], ...], BeforeValidator(as_list)]


def with_strays(plan: Any, keys: Container[str]) -> Any:
    """Give back to [plan] those of its keys that were typed below an occasion, which TOML takes for the occasion's."""
    occasions = as_list(plan.get("occasions", ())) if isinstance(plan, dict) else ()
    if not occasions or not all(isinstance(each, dict) for each in occasions):
        return plan
    plan = plan | {"occasions": [dict(each) for each in occasions]}
    for each in plan["occasions"]:
        plan |= {key: each.pop(key) for key in list(each) if key in keys and key not in plan}
    return plan


class QuietDays(Section):
    quiet: Days = ()

    @classmethod
    def of(cls, plan: Any) -> "QuietDays":
        """Read `quiet` alone, and any slip for it, so that no other mistake in [plan] holds a typed post."""
        keys = with_strays(plan, ["quiet"]).items() if isinstance(plan, dict) else ()
        return cls.model_validate({key: days for key, days in keys if nearest(key.lower(), ["quiet"])})

    def is_quiet(self, day: date) -> bool:
        return any(day in span for span in self.quiet)
