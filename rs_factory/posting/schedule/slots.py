"""Tracks the times that are taken on one brand's channel, and finds those that are free."""

from bisect import bisect_left, insort
from collections.abc import Iterator, Sequence
from datetime import date, datetime, time, timedelta, tzinfo
from typing import NamedTuple

from rs_factory.posting.schedule.days import QuietDays

# A post outside the slots keeps the others this far away.
GAP_SECONDS = 30 * 60
_SAME_MINUTE = 60
# The search for a slot ends, even if every day of the year is quiet.
_MOST_DAYS = 20_000


class Taken(NamedTuple):
    at: float
    row_key: str
    in_slot: bool


class Slots:
    def __init__(self, times: Sequence[time], zone: tzinfo, days: QuietDays) -> None:
        self._times, self._zone, self._days = times, zone, days
        self._taken: list[Taken] = []
        self._by_row: dict[str, Taken] = {}
        # No slot before this one is free, which spares a long queue a search from today for each row.
        self._full_until = 0.0

    def take(self, row_key: str, at: float | None, *, in_slot: bool) -> None:
        """Book a time for a row in place of the one that it had. With None, only free that one."""
        if old := self._by_row.pop(row_key, None):
            del self._taken[bisect_left(self._taken, old)]
            self._full_until = min(self._full_until, old.at - GAP_SECONDS)
        if at is not None:
            self._by_row[row_key] = Taken(at, row_key, in_slot)
            insort(self._taken, self._by_row[row_key])

    def of_day(self, day: date) -> list[float]:
        times = () if self._days.is_quiet(day) else self._times
        return [datetime.combine(day, each, self._zone).timestamp() for each in times]

    def is_quiet(self, at: float) -> bool:
        return self._days.is_quiet(self._day(at))

    def is_free(self, slot: float) -> bool:
        return not any(each.at == slot or not each.in_slot for each in self._near(slot, GAP_SECONDS))

    def still_offered(self, slot: float) -> bool:
        """Tell whether the brand still has this slot, and no row has typed that very time."""
        return slot in self.of_day(self._day(slot)) and all(
            each.in_slot for each in self._near(slot, _SAME_MINUTE)
        )

    def rows_in_slot(self, at: float) -> list[str]:
        return [each.row_key for each in self._near(at, _SAME_MINUTE) if each.in_slot]

    def next_free(self, now: float) -> float | None:
        """Return the next free slot, or None if the channel has no slots at all."""
        slot = next(filter(self.is_free, self._from(max(now, self._full_until))), None)
        self._full_until = slot or 0
        return slot

    def free_on(self, midnight: float, now: float) -> float | None:
        return next(
            (slot for slot in self.of_day(self._day(midnight)) if slot >= now and self.is_free(slot)), None
        )

    def first_gap(self, now: float) -> float:
        """Return the first time from now that is well apart from every other post."""
        at = now
        while near := self._near(at, GAP_SECONDS):
            at = near[-1].at + GAP_SECONDS
        return at

    def _from(self, start: float) -> Iterator[float]:
        for days in range(_MOST_DAYS) if self._times else ():
            yield from (slot for slot in self.of_day(self._day(start) + timedelta(days)) if slot >= start)

    def _near(self, at: float, seconds: float) -> list[Taken]:
        # Half a second inside, so that rounding never makes a time one gap away count as near.
        ends = (bisect_left(self._taken, (at + side * (seconds - 0.5),)) for side in (-1, 1))
        return self._taken[slice(*ends)]

    def _day(self, at: float) -> date:
        return datetime.fromtimestamp(at, self._zone).date()
