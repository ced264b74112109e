"""Gathers the weekly page: the seven days that end on the report's day, and four weeks to compare."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from pathlib import Path

from rs_factory.engine.factory import Factory, Shop
from rs_factory.errors import FactoryError, Text
from rs_factory.planner.values import KnownPost, PlannerMemory
from rs_factory.posting.channels import Channel
from rs_factory.posting.post_log import PostLog
from rs_factory.posting.records import OUT
from rs_factory.posting.schedule.planning import sources_of
from rs_factory.posting.schedule.status_cell import StatusWord
from rs_factory.report.calendar import CalendarEntry, ListedPost, entries_of, listed
from rs_factory.report.comparing import CountedPost, Group, compare, compare_variants, grouped
from rs_factory.report.customers import Outcome, Tally, by_format, by_product, gather_outcomes

DAYS, DAYS_COMPARED = 7, 28
_BEST = 5
_DAY_SECONDS = 86_400


@dataclass(frozen=True, kw_only=True)
class MadeRow:
    at: datetime
    name: str
    noun: Text
    link: str


@dataclass(frozen=True, kw_only=True)
class Week:
    # What went out on each day, or was handed to a person.
    days: Mapping[date, Mapping[Channel, int]]
    made: Sequence[MadeRow] = ()
    # Every post whose time came, whatever became of it.
    due: Sequence[CalendarEntry] = ()
    usd: float = 0
    counted: Sequence[CountedPost] = ()
    compared: Sequence[CountedPost] = ()
    outcomes: Sequence[Outcome] = ()
    # The planner's posts of the seven days to come, what it has learned, and why it left slots empty.
    planned: Sequence[KnownPost] = ()
    planners_notes: Sequence[Text] = ()
    # The covers of the best videos, by row id.
    covers: dict[str, Path] = field(default_factory=dict)

    @property
    def made_by_day(self) -> dict[date, Counter[str]]:
        return {
            day: Counter(made.noun.en for made in self.made if made.at.date() == day) for day in self.days
        }

    @property
    def best(self) -> list[Group]:
        return grouped(self.counted, lambda post: post.row_id)[:_BEST]

    def figures(self) -> dict[str, object]:
        """Work out what the page says of customers and of views."""
        compared, words = self.compared, Counter(entry.word for entry in self.due for _ in entry.channels)
        return {
            "posted": words[StatusWord.POSTED],
            "handed_over": words[StatusWord.HANDED_OVER],
            "brought": Tally("", self.outcomes),
            "rankings": {"by_product": by_product(self.outcomes), "by_format": by_format(self.outcomes)},
            "whole": Group("", self.counted),
            "channels": grouped(self.counted, lambda post: post.channel),
            "comparisons": {
                "by_theme": compare(compared, lambda post: post.traits.get("theme", "")),
                "by_hook": compare(compared, lambda post: post.traits.get("hook", "")),
                "by_hour": compare(compared, lambda post: f"{post.hour:02}:00–{post.hour:02}:59"),
            },
            "variants": compare_variants(compared),
        }


def gather_week(shop: Shop, last_day: date, scratch: Path) -> Week:
    settings, ledger, now = shop.settings, shop.ledger, shop.clock.now()
    zone = settings.shop.timezone
    first, start, end = (
        datetime.combine(last_day + timedelta(1 - back), time(), zone).timestamp()
        for back in (DAYS_COMPARED, DAYS, 0)
    )
    due: list[ListedPost] = []
    counted: list[CountedPost] = []
    compared: list[CountedPost] = []
    makers: dict[str, Factory] = {}
    memory, coming = PlannerMemory.load(ledger.key_values), set[str]()
    for factory, source in sources_of(shop):
        log = PostLog.of(factory)
        coming |= {post.row_id for post in log.between(end, end + DAYS * _DAY_SECONDS)}
        # A post can go out a day after its time.
        rows = log.rows({post.row_id for post in log.between(first - 2 * _DAY_SECONDS, end)})
        # These posts' time has come, so one that is not ready is held.
        every = (post for row in rows.values() for post in row.posts.values())
        held = {(post.row_id, post.channel) for post in every if not post.booking.ready}
        posts = list(listed(rows, factory, held))
        due += [each for each in posts if start <= each.at < min(end, now + 1)]
        for at, post in _counted(factory, posts) if source.results_asset else ():
            makers[post.row_id] = factory
            compared += [post] * (first <= at < end)
            counted += [post] * (start <= at < end)
    days: dict[date, Counter[Channel]] = {last_day - timedelta(n): Counter() for n in reversed(range(DAYS))}
    for each in (each for each in due if each.post.state in OUT):
        days[settings.local(each.at).date()][each.post.channel] += 1
    week = Week(
        days=days,
        made=_made(shop, start, end),
        due=entries_of(due, settings),
        usd=sum(paid.usd for paid in ledger.purchases.since(start) if paid.made_at < end),
        counted=counted,
        compared=compared,
        outcomes=gather_outcomes(shop, end),
        planned=[post for post in memory.posts.values() if post.is_own and post.row_id in coming],
        planners_notes=(*memory.lessons, *memory.notes),
    )
    for row_id in (video.label for video in week.best):
        with suppress(FactoryError):  # the numbers matter more than the pictures
            for display in makers[row_id].pipeline.displays(makers[row_id], row_id, scratch).values():
                week.covers.setdefault(row_id, display.cover)
    return week


def _counted(factory: Factory, posts: Sequence[ListedPost]) -> Iterator[tuple[float, CountedPost]]:
    """Yield the posts whose views are known, with their times. A video's cost is shared among those posts only."""
    costs, records = factory.ledger.purchases.cost_by_row(), factory.ledger.records.all()
    known = [each for each in posts if each.post.counts.views is not None]
    shares = Counter(each.post.row_id for each in known)
    for each in known:
        post = each.post
        counted = CountedPost(
            row_id=post.row_id,
            name=each.name,
            code=records[post.row_id].post_code,
            channel=post.channel,
            hour=factory.settings.local(each.at).hour,
            days_out=(factory.clock.now() - each.at) / _DAY_SECONDS,
            usd=costs.get(post.row_id, 0) / shares[post.row_id],
            link=post.link,
            traits=post.progress.traits,
            **post.counts.model_dump(exclude={"clicks"}),
        )
        yield each.at, counted


def _made(shop: Shop, start: float, end: float) -> list[MadeRow]:
    """Return what was finished in the period. A row that was remade counts once."""
    nouns = {each.pipeline.namespace: each.pipeline.noun for each in shop}
    last = {
        (event.namespace, event.row_id): MadeRow(
            at=shop.settings.local(event.at),
            name=event.files[0].product or event.name,
            noun=event.noun or nouns[event.namespace],
            link=event.files[0].link,
        )
        for event in shop.ledger.events.between(start, end)
        if event.kind == "done" and event.at < end and event.files and event.namespace in nouns
    }
    return sorted(last.values(), key=lambda made: made.at)
