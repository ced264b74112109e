"""Runs the planner for every brand that has [plan]: it reads, prices, decides, and writes the rows."""

import itertools
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import nullcontext, suppress
from dataclasses import replace
from datetime import date, datetime, timedelta

from rs_factory.articles.foresight import GuideCheck
from rs_factory.engine import live_shop
from rs_factory.engine.factory import Factory, Shop
from rs_factory.engine.ledger.purchases import period_starts
from rs_factory.engine.ownership import read_to_edit
from rs_factory.engine.planned import MADE_AHEAD, MINDED_KEY
from rs_factory.engine.sources import typed_ids
from rs_factory.errors import FactoryError, RowError
from rs_factory.planner import wording
from rs_factory.planner.calendar import SalesCalendar
from rs_factory.planner.gathering import REMEMBERED, Shelf, TableView
from rs_factory.planner.planning import decide, spending
from rs_factory.planner.settings import ARTICLES, PlanSettings, read_plan
from rs_factory.planner.values import (
    UNLIMITED,
    Broadcasts,
    Candidate,
    Funds,
    KnownPost,
    PlannerMemory,
    PlannerResult,
    Situation,
    Standing,
)
from rs_factory.posting.channels import Channel, times_for
from rs_factory.services.line import LineApi
from rs_factory.settings import Settings, posting
from rs_factory.settings.brands import BrandFolder, brand_folders, read_brand
from rs_factory.sheet.cells import tidy
from rs_factory.sheet.table import Edit
from rs_factory.values import Status
from rs_factory.videos.estimates import usual_costs

_NEW_FOR = timedelta(21)


def run_planner(shop: Shop, days: int | None = None, *, dry_run: bool = False) -> PlannerResult:
    outcome, settings, plans = PlannerResult(), shop.settings, []
    now = settings.local(shop.clock.now())
    for folder in brand_folders(settings):
        try:
            if (brand := read_brand(folder)).file.plan is not None:
                brand.read_web_shop()  # with a mistake there, the products are no longer kept true
                plan = read_plan(settings, brand)
                line = brand.file.post.line if plan.platforms(Channel.LINE) else None
                plans.append((brand, plan, broadcasts_left(settings, line, now.date())))
        except FactoryError as error:
            outcome.mistakes.append(error.with_detail().map(settings.redact))
    if plans:
        with nullcontext() if dry_run else shop.ledger.database.reconciler_lock():
            run = _Run(shop, now, outcome, foresee=dry_run)
            for brand, plan, broadcasts in plans:
                run.plan_brand(brand, plan, days or plan.days_ahead, broadcasts)
            if not dry_run:
                run.write()
    elif not dry_run and shop.ledger.key_values.get(MINDED_KEY):
        shop.ledger.key_values.put(MINDED_KEY, "")
    return outcome


class _Run:
    def __init__(self, shop: Shop, now: datetime, outcome: PlannerResult, *, foresee: bool) -> None:
        self.shop, self.now, self.outcome, self.language = shop, now, outcome, shop.settings.shop.language
        self.sheets, rows = zip(*map(read_to_edit, shop), strict=True)
        rows = (live_shop.with_shops(shop.main, rows[0]), *rows[1:]) if foresee else rows
        self.tables = [
            TableView(factory.with_source_rows(shop.main, rows[0]), own, now)
            for factory, own in zip(shop, rows, strict=True)
        ]
        self.shelf = Shelf(self.tables[0])
        stored = PlannerMemory.load(shop.ledger.key_values)
        memory = stored.settled(lambda post: self._table(post).has_landed(post))
        self.planned = {
            row_id: post.replace(standing=Standing.FIXED)
            if post.is_own and self._table(post).is_edited(post)
            else post
            for row_id, post in memory.posts.items()
            if now - post.at < REMEMBERED
        }
        self.posts: list[KnownPost] = []
        for table in self.tables:
            own = {row_id: post for row_id, post in self.planned.items() if self._table(post) is table}
            self.posts += map(self.shelf.counted_once, table.posts(own))
        # Many at once are a catalogue that has just been imported, and no news.
        ids = {row_id for products in self.shelf.by_brand.values() for row_id in products}
        unseen = ids - memory.arrivals.keys()
        arrived = now.date() if 2 * len(unseen) < len(ids) else None
        self.arrivals = memory.arrivals | dict.fromkeys(unseen, arrived)

    def plan_brand(self, brand: BrandFolder, plan: PlanSettings, days: int, line: Broadcasts) -> None:
        key, main, today = brand.path.name, self.shop.main, self.now.date()
        everything = self.outcome.decisions
        topics = [row for each in self.tables[1:] for row in each.rows if row.status is not Status.CANCELLED]
        sources = (each for row in topics for each in typed_ids(row["made_from"]))
        guided = {self.tables[0].ids.get(each.casefold()) for each in sources}
        new = {row_id for row_id, day in self.arrivals.items() if day and today - day < _NEW_FOR}
        filmed = _with_footage(main)
        candidates = {
            each: replace(one, is_new=each in new, has_footage=each in filmed, is_in_a_guide=each in guided)
            for each, one in self.shelf.by_brand[key].items()
        }
        others = [post for post in (*self.posts, *everything.new) if post.brand != key]
        times = {channel.value: times_for(brand.file.post, channel) for channel in Channel}
        # Its posts would be paid for, and then held.
        if live_shop.unread_for(main, brand) > MADE_AHEAD.total_seconds():
            days = 0
            everything.notes.append(wording.SHOP_IS_DOWN)
        situation = Situation(
            now=self.now,
            days=days,
            settings=plan,
            calendar=SalesCalendar(plan, self.shop.settings.shop.timezone, self.now.year),
            times=times | {ARTICLES: times[Channel.WEBSITE]},
            candidates=candidates,
            posts=[post for post in self.posts if post.brand == key],
            budget=_budget_for(main, candidates, spending(others, today), line),
        )
        if plan.platforms(ARTICLES):
            products = {row_id: each.product for row_id, each in candidates.items()}
            situation = replace(situation, price_guide=GuideCheck(self.shop[1], key, products, topics).price)
        decided = decide(situation)
        for post in decided.new:
            everything.new.append(self._as_row(post, key))
        everything.withdrawn += decided.withdrawn
        everything.remade += decided.remade
        everything.notes += decided.notes
        everything.lessons += decided.lessons
        self.outcome.brands += [key] * bool(plan.per_week)

    def write(self) -> None:
        """Record the intent, write each sheet, and settle. A kill at any point leaves no slot planned twice."""
        key_values, decided = self.shop.ledger.key_values, self.outcome.decisions
        memory = PlannerMemory(
            posts=self.planned,
            intended=(*decided.withdrawn, *decided.new),
            arrivals=self.arrivals,
            notes=tuple(decided.notes),
            lessons=tuple(decided.lessons),
        )
        memory.save(key_values)
        for sheet, table in zip(self.sheets, self.tables, strict=True):
            rows = [post.cells for post in decided.new if self._table(post) is table]
            if (edits := list(self._edits(table))) or rows:
                sheet.write_all(edits, rows)
        memory.settled(lambda _: True).save(key_values)
        own = (post for post in (*self.posts, *decided.new) if post.is_own)
        key_values.put(MINDED_KEY, " ".join(post.row_id for post in own if post.brand in self.outcome.brands))

    def _edits(self, table: TableView) -> Iterator[Edit]:
        decided = self.outcome.decisions
        for post in (post for post in decided.withdrawn if self._table(post) is table):
            cancelled = {"status": Status.CANCELLED, "post_at": "", "planned_for": post.why(self.language)}
            yield Edit(table.plan.rows[post.row_id], cancelled)
        for post in (post for post in decided.remade if self._table(post) is table):
            yield Edit(table.plan.rows[post.row_id], {"status": Status.PENDING})
        chosen = {product for post in decided.new for product in post.products}
        for row_id in chosen & self.shelf.without_id.keys() if table is self.tables[0] else ():
            yield Edit(self.shelf.without_id[row_id], {"id": row_id})

    def _as_row(self, post: KnownPost, brand: str) -> KnownPost:
        """Give a chosen post its id, and the rest of its cells."""
        taken = {each.row_id for each in self.outcome.decisions.new}.union(self.planned)
        taken.update(self._table(post).plan.records)
        stem = f"plan-{post.at:%y%m%d}-{post.channel}"
        ids = itertools.chain([stem], (f"{stem}-{number}" for number in itertools.count(2)))
        cells = post.cells | {
            "id": next(each for each in ids if each not in taken),
            "brand": brand if len(post.products) > 1 else "",
            "post_at": f"{post.at:%Y-%m-%d %H:%M}",
            "planned_for": post.why(self.language),
            "status": Status.PENDING.value,
        }
        cells = {name: tidy(text) for name, text in cells.items() if text}
        return post.replace(row_id=cells["id"], brand=brand, cells=cells)

    def _table(self, post: KnownPost) -> TableView:
        return self.tables[-1 if post.channel == ARTICLES else 0]


def _budget_for(
    factory: Factory, candidates: Mapping[str, Candidate], promised: Mapping[date, float], line: Broadcasts
) -> Funds:
    settings, spent = factory.settings, defaultdict(float, promised)
    zone, footage, video_usd = settings.shop.timezone, settings.footage, 0.0
    for purchase in factory.ledger.purchases.since(period_starts(factory.clock.now(), zone)[1]):
        spent[settings.local(purchase.made_at).date()] += purchase.usd
    if settings.script.provider != "template" or settings.voice.provider != "local" or settings.buys_cutouts:
        # The products with the most to say cost the most.
        wordy = sorted(candidates.values(), key=lambda each: -len(each.product.description))
        rows = [each.product.facts | {"voice": "", "format": ""} for each in wordy[:3]]
        own_photos = settings.changed(footage={"provider": "photos"})
        with suppress(RowError):  # their rows will fail for the same reason, before they buy
            video_usd = max(usual_costs(replace(factory, settings=own_photos), rows), default=0)
    seconds = 0 if footage.provider == "photos" else footage.shots * footage.shot_seconds
    costs = {"video_usd": video_usd, "footage_usd": seconds * footage.usd_per_second}
    return Funds(spent=spent, broadcasts=line, **costs, **settings.budget.model_dump())


def _with_footage(factory: Factory) -> set[str]:
    """Return the ids of the products whose footage was bought, by their own row or by a variant of it."""
    purchases = factory.ledger.purchases.since(0)
    buyers = {each.lease.row_id for each in purchases if each.take.startswith("footage-")}
    records = factory.ledger.records.all() if buyers else {}
    sources = (records[each].made_from.get("made_from", "") for each in buyers & records.keys())
    return buyers.union(*map(typed_ids, sources))


def broadcasts_left(settings: Settings, account: posting.Line | None, today: date) -> Broadcasts:
    """Return how many broadcasts LINE has messages for, in the rest of this month and in a whole one."""
    # If LINE cannot say today, the next plan withdraws what does not fit.
    with suppress(FactoryError):
        if account and (quota := (api := LineApi(settings, account)).quota()):
            friends = api.audience(today - timedelta(1)).most
            return quota[0] // friends, quota[1] // friends
    return UNLIMITED
