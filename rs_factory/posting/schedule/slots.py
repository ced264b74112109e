"""Tracks the times that are taken on one brand's channel, and gives a post a free one. Nothing here reads or writes."""

from bisect import bisect_left, insort
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta, tzinfo
from typing import NamedTuple

from rs_factory.catalogue.products import last_day
from rs_factory.errors import Text
from rs_factory.posting import wording
from rs_factory.posting.records import LATE_SECONDS, TOO_LATE_SECONDS, Booking
from rs_factory.posting.schedule.days import QuietDays
from rs_factory.posting.schedule.post_at import When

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


@dataclass(frozen=True)
class Timing:
    """The constraints on the time of a row's posts, which are the same for each of its channels."""

    when: When
    now: float
    # False while the row is being made. Its posts are booked even then, so that the oldest row goes first.
    made: bool
    offer_ends: datetime | None


def book(booking: Booking, timing: Timing, slots: Slots) -> tuple[Booking, Text | None]:
    """Give a booking its time, or hold it and return why. `slots` must not contain the post's own time."""
    if booking.at is None or _lost_its_slot(booking, timing, slots):
        booking = _first_time(booking, timing, slots)
    if booking.at is not None and timing.now - booking.at >= LATE_SECONDS:
        booking = _later_time(booking, timing, slots)
    if timing.offer_ends and timing.offer_ends.timestamp() <= (booking.at or 0):
        return hold(booking, timing.when), wording.offer_over(last_day(timing.offer_ends))
    wanted = timing.when.at if booking.at is None and timing.when.kind == "day" else booking.at
    if wanted is not None and slots.is_quiet(max(wanted, timing.now)):
        promised = booking.replace(promised=booking.promised or wanted)
        return hold(promised, timing.when), wording.QUIET
    if booking.at is None and timing.when.kind != "now":
        reason = wording.DAY_IS_FULL if slots.next_free(timing.now) else wording.NO_SLOTS
        return hold(booking, timing.when), reason
    return booking.replace(ready=timing.made), None


def hold(booking: Booking, when: When) -> Booking:
    """Hold a booking. It gives up its slot, and becomes overdue once the promised time has passed."""
    if when.kind == "time":
        return booking.replace(ready=False, at=when.at, promised=when.at, in_slot=False)
    return booking.replace(ready=False, at=None, in_slot=False)


def _lost_its_slot(booking: Booking, timing: Timing, slots: Slots) -> bool:
    return (
        booking.in_slot
        and booking.at is not None
        and booking.at > timing.now
        and not slots.still_offered(booking.at)
    )


def _first_time(booking: Booking, timing: Timing, slots: Slots) -> Booking:
    when = timing.when
    match when.kind:
        case "now":
            return _at(booking, timing.now if timing.made else None, in_slot=False)
        case "time":
            return _at(booking, when.at, in_slot=False)
        case "next":
            return _at(booking, slots.next_free(timing.now), in_slot=True)
        case "day":
            slot = slots.free_on(when.at, timing.now)
            if slot is None and booking.promised is not None and booking.promised <= timing.now:
                return _at(booking, booking.promised, in_slot=False)  # held past its slot, and so late
            return _at(booking, slot, in_slot=True)


def _later_time(booking: Booking, timing: Timing, slots: Slots) -> Booking:
    if not timing.made:
        return _first_time(booking, timing, slots) if timing.when.kind == "next" else booking
    gap = slots.first_gap(timing.now)
    if gap - (booking.promised or 0) > TOO_LATE_SECONDS and (slot := slots.next_free(timing.now)):
        return _at(booking, slot, in_slot=True)
    return booking.replace(at=gap, in_slot=False)


def _at(booking: Booking, at: float | None, *, in_slot: bool) -> Booking:
    return booking.replace(at=at, promised=at, in_slot=in_slot and at is not None)
