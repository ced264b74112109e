"""Gathers what a day's report says from the ledger, the media store and the sheet."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from pathlib import Path

from rs_factory.engine.factory import Shop
from rs_factory.engine.ledger.events import Event
from rs_factory.engine.ledger.purchases import Purchase, period_starts
from rs_factory.engine.reconcile.read_schedule import rows_to_count
from rs_factory.errors import FactoryError, Text
from rs_factory.posting.schedule.planning import sources_of
from rs_factory.report.calendar import Calendar, gather_calendar
from rs_factory.report.made import Finished, MadeItems
from rs_factory.report.week import Week, gather_week
from rs_factory.sheet.table import Row
from rs_factory.values import Status

_DAY_SECONDS = 86_400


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

    date: date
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


def gather_day(shop: Shop, day: date, scratch: Path) -> Day:
    settings, ledger = shop.settings, shop.ledger
    zone = settings.shop.timezone
    start, end = (datetime.combine(day + timedelta(days), time(), zone).timestamp() for days in (0, 1))
    events = [event for event in ledger.events.between(start, end) if event.at < end]
    bought = [paid for paid in ledger.purchases.since(period_starts(start, zone)[1]) if paid.made_at < end]
    # The queue and the calendar are known only as they are now, which says nothing of a day long past.
    is_recent = shop.clock.now() < end + _DAY_SECONDS
    rows, pause_reason = _rows(shop) if is_recent else ({}, "")
    counts = Counter(row.status or Status.DRAFT for each in rows.values() for row in each)
    sources = {factory.pipeline.name: source for factory, source in sources_of(shop)}
    made = [
        MadeItems(each, sources.get(each.pipeline.name), rows.get(each.pipeline.name, []), scratch)
        for each in shop
    ]
    finished = tuple(item for each in made for item in each.finished(events))
    calendar = gather_calendar(shop) if is_recent else None
    due = (
        [entry for entry in calendar.entries if entry.at.timestamp() < end + _DAY_SECONDS] if calendar else []
    )
    return Day(
        date=day,
        nouns=tuple(dict.fromkeys([each.pipeline.noun for each in shop] + [item.noun for item in finished])),
        finished=finished,
        previews=tuple(item for each in made for item in each.previews()) if is_recent else (),
        to_post=tuple(item for each in made for item in each.to_post(due, events)),
        failures=_failures(events),
        step_seconds={
            step.label[settings.shop.language]: tuple(
                event.step_seconds[step.name] for event in events if step.name in event.step_seconds
            )
            for each in shop
            for step in each.pipeline.steps
        },
        spent_today=_spending([paid for paid in bought if paid.made_at >= start], settings.budget.per_day),
        spent_this_month=_spending(bought, settings.budget.per_month),
        queue={status: counts[status] for status in Status if counts[status]},
        pause_reason=pause_reason,
        calendar=calendar,
        week=gather_week(shop, day, scratch),
    )


def _failures(events: Sequence[Event]) -> tuple[Failure, ...]:
    """Return the rows whose last ending of the day was a failure, without the technical detail."""
    last = {
        (event.namespace, event.row_id): event
        for event in events
        if event.kind in ("done", "review", "failed")
    }
    return tuple(
        Failure(product=event.name or event.row_id, message=event.message.partition("\n\n")[0])
        for event in last.values()
        if event.kind == "failed"
    )


def _spending(purchases: Sequence[Purchase], budget: float) -> Spending:
    by_provider: dict[str, float] = defaultdict(float)
    for purchase in purchases:
        by_provider[purchase.provider] += purchase.usd
    return Spending(by_provider=dict(by_provider), budget=budget)


def _rows(shop: Shop) -> tuple[dict[str, list[Row]], str]:
    """Read each pipeline's rows, and give the reason if the queue is paused or the sheet cannot be read."""
    settings = shop.settings
    try:
        rows = {each.pipeline.name: rows_to_count(each) for each in shop}
    except FactoryError as error:
        return {}, settings.redact(error.text[settings.shop.language])
    return rows, max(each.ledger.records.queue().pause_reason for each in shop).partition("\n\n")[0]
