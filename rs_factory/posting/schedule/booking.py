"""Gives one post its time, or says why it has none. Nothing here reads or writes."""

from dataclasses import dataclass
from datetime import datetime

from rs_factory.catalogue.offer_ends import last_day
from rs_factory.errors import Text
from rs_factory.posting import wording
from rs_factory.posting.records import LATE_SECONDS, TOO_LATE_SECONDS, Booking
from rs_factory.posting.schedule.post_at import When
from rs_factory.posting.schedule.slots import Slots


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
