"""Gathers the coming two weeks of posts, with the free slots, and the posts that wait for a person."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import cache, partial

from rs_factory.engine.factory import Factory, Shop
from rs_factory.engine.ledger.records import Record
from rs_factory.errors import FactoryError, Text
from rs_factory.posting.channels import Channel, times_for
from rs_factory.posting.post_log import PostLog
from rs_factory.posting.records import PostRecord, RowPosts
from rs_factory.posting.schedule import status_cell
from rs_factory.posting.schedule.brand_rules import BrandRules, rules_of
from rs_factory.posting.schedule.planning import foresee_posts, sources_of
from rs_factory.posting.schedule.slots import Slots
from rs_factory.posting.schedule.status_cell import StatusWord
from rs_factory.posting.source import PostSource
from rs_factory.report.customers import product_name
from rs_factory.settings import Settings
from rs_factory.settings.brands import brand_folders
from rs_factory.values import Status

DAYS = 14
# A channel that a brand has not used for this long, and has no account on, shows no free slots.
_IN_USE = timedelta(28)


@dataclass(frozen=True, kw_only=True)
class CalendarEntry:
    """One row's posts that share a minute and a state. With no `word`, the entry is a free slot."""

    at: datetime
    brand: str
    channels: tuple[Channel, ...]
    word: StatusWord | None = None
    name: str = ""
    row_id: str = ""
    noun: Text | None = None
    by_hand: bool = False
    links: tuple[str, ...] = ()
    # A slot that is free on every channel of its brand.
    everywhere: bool = False


@dataclass(frozen=True)
class Hindrance:
    name: str
    row_id: str
    # Empty when the whole row is held up.
    channels: tuple[Channel, ...]
    reason: str


@dataclass(frozen=True, kw_only=True)
class Calendar:
    days: dict[date, list[CalendarEntry]]
    hindrances: tuple[Hindrance, ...] = ()
    # Why a sheet could not be read. Its posts are then shown as the last pass left them.
    trouble: str = ""

    @property
    def has_several_brands(self) -> bool:
        return len({entry.brand for entry in self.entries}) > 1

    @property
    def entries(self) -> list[CalendarEntry]:
        return [entry for entries in self.days.values() for entry in entries]


@dataclass(frozen=True)
class ListedPost:
    """A post, with what a page says of it."""

    post: PostRecord
    name: str
    noun: Text
    word: StatusWord

    @property
    def at(self) -> float:
        return self.post.sent_at or self.post.booking.at or 0


def gather_calendar(shop: Shop) -> Calendar:
    settings = shop.settings
    now = settings.local(shop.clock.now())
    posts: list[ListedPost] = []
    hindrances: list[Hindrance] = []
    used: dict[str, set[Channel]] = defaultdict(set)
    trouble = ""
    for factory, source in sources_of(shop):
        log = PostLog.of(factory)
        rows = log.rows({post.row_id for post in log.between((now - _IN_USE).timestamp())})
        hindered: list[Hindrance] = []
        try:
            hindered = _foresee(factory, source, rows, posts)
        except FactoryError as error:
            trouble = settings.redact(error.text[settings.shop.language])
        hindrances += hindered
        held = {(each.row_id, channel) for each in hindered for channel in each.channels}
        posts += listed(rows, factory, held)
        used[rules_of(settings, "").key] |= set() if rows else set(source.channels(settings, {}))
    for each in posts:
        used[each.post.booking.brand].add(each.post.channel)
    brands = [rules_of(settings, folder.name) for folder in brand_folders(settings)]
    days: dict[date, list[CalendarEntry]] = {now.date() + timedelta(n): [] for n in range(DAYS)}
    free = (slot for brand in brands for slot in _free_slots(brand, used[brand.key], posts, days, now))
    for entry in sorted((*entries_of(posts, settings), *free), key=_entry_order):
        days.get(entry.at.date(), []).append(entry)
    return Calendar(days=days, hindrances=tuple(hindrances), trouble=trouble)


def listed(
    rows: dict[str, RowPosts], factory: Factory, held: Container[tuple[str, Channel]]
) -> Iterator[ListedPost]:
    """Yield the rows' posts that have a time."""
    records = factory.ledger.records.all()
    for row_id, row in rows.items():
        record = records.get(row_id) or Record()
        name = (row.request and row.request.name) or product_name(factory, record) or row_id
        noun = factory.pipeline.for_row(record.facts).noun
        for channel, post in row.posts.items():
            word = status_cell.word_for(post, held=(row_id, channel) in held)
            if (each := ListedPost(post, name, noun, word)).at:
                yield each


def entries_of(posts: Iterable[ListedPost], settings: Settings) -> list[CalendarEntry]:
    rules, alike = cache(partial(rules_of, settings)), defaultdict(list)
    for each in sorted(posts, key=lambda each: list(Channel).index(each.post.channel)):
        post = each.post
        by_hand = each.word is StatusWord.PLANNED and rules(post.booking.brand).is_by_hand(post)
        # A row's channels go one after another, some minutes apart.
        moment = (post.booking.at or each.at) // 60
        alike[moment, each.noun, post.row_id, each.word, by_hand].append(each)
    entries = (
        CalendarEntry(
            at=settings.local(min(each.at for each in group)),
            brand=group[0].post.booking.brand,
            channels=tuple(each.post.channel for each in group),
            word=word,
            name=group[0].name,
            row_id=row_id,
            noun=noun,
            by_hand=by_hand,
            links=tuple(each.post.link for each in group),
        )
        for (_, noun, row_id, word, by_hand), group in alike.items()
    )
    return sorted(entries, key=_entry_order)


def _entry_order(entry: CalendarEntry) -> tuple[datetime, bool, str, bool]:
    return entry.at, entry.word is None, entry.row_id, entry.by_hand


def _foresee(
    factory: Factory, source: PostSource, rows: dict[str, RowPosts], others: Sequence[ListedPost]
) -> list[Hindrance]:
    """Update `rows` with what has been typed since the last pass, and return what holds their posts up."""
    foreseen, plan = foresee_posts(factory, source, [each.post for each in others])
    rows |= foreseen
    hindrances: list[Hindrance] = []
    for row_id, row in plan.rows.items():
        request = rows[row_id].request if row_id in rows else None
        name = (request and request.name) or row[factory.pipeline.columns.title] or row_id
        cell = plan.follow_up_cells.get(row_id, {}).get("post_status", row["post_status"])
        if plan.records[row_id].status is not Status.CANCELLED:
            reasons = status_cell.hindrances(cell).items()
            hindrances += (Hindrance(name, row_id, tuple(channels), reason) for reason, channels in reasons)
    return hindrances


def _free_slots(
    brand: BrandRules, used: set[Channel], posts: Sequence[ListedPost], days: Iterable[date], now: datetime
) -> Iterator[CalendarEntry]:
    assert now.tzinfo is not None
    free = defaultdict(list)
    in_use = [channel for channel in Channel if channel in used | brand.accounts and not brand.mistake]
    for channel in in_use:
        slots = Slots(times_for(brand.post, channel), now.tzinfo, brand.days)
        for number, each in enumerate(posts):
            if (each.post.booking.brand, each.post.channel) == (brand.key, channel):
                slots.take(str(number), each.post.booking.at, in_slot=each.post.booking.in_slot)
        for slot in (slot for day in days for slot in slots.of_day(day)):
            if slot >= now.timestamp() and slots.is_free(slot):
                free[slot].append(channel)
    for slot, channels in free.items():
        at = datetime.fromtimestamp(slot, now.tzinfo)
        yield CalendarEntry(at=at, brand=brand.key, channels=tuple(channels), everywhere=channels == in_use)
