"""Collects what came of posts: their views, and the WooCommerce orders that carry their codes."""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from functools import reduce
from operator import or_

from pydantic import TypeAdapter

from rs_factory.catalogue.imports.shops.site import Refused, Site
from rs_factory.catalogue.imports.shops.woocommerce import coded_orders
from rs_factory.engine.factory import Factory, Shop
from rs_factory.engine.ledger.key_values import KeyValues
from rs_factory.engine.live_shop import brands_with_shops, tell
from rs_factory.engine.reconcile.models import Plan
from rs_factory.errors import FactoryError, RowError, Text
from rs_factory.posting.channels import Channel
from rs_factory.posting.post_log import PostLeases, PostLog
from rs_factory.posting.publish import publish_once
from rs_factory.posting.records import PostRecord
from rs_factory.settings.brands import BrandFolder, find_brand

# Up to each age, the time between two counts. An older post is left alone.
_INTERVALS = {timedelta(14): timedelta(1), timedelta(90): timedelta(7), timedelta(365): timedelta(30)}
# Of one account in one run, which is hourly. LINE allows 60 reads an hour, and Zernio 60 a minute.
_MOST_READS = 40
_RETRY_SECONDS = 5400
# The hourly schedule is never exact, and a count that just missed it would slip an hour each day.
_SLACK_SECONDS = 1800
# Before a brand's name. All that is kept of an order is the day when it was placed, and the code.
_KEY = "orders/"
_ORDERS = TypeAdapter(list[tuple[str, str]])
# Recent orders are read again each day, since one may be paid late, cancelled or refunded.
_FIRST_READ, _READ_AGAIN = timedelta(365), timedelta(60)
_NOT_COUNTED = Text("Its orders were not counted.", "ระบบจึงยังไม่ได้นับออเดอร์")


@dataclass(frozen=True)
class RowResults:
    """What a row's posts have brought so far. None means unknown, not zero."""

    orders: int | None = None
    enquiries: int | None = None
    clicks: int | None = None
    views: int | None = None


def results_by_row(factory: Factory) -> dict[str, RowResults]:
    """Return the results of each row that has any, deleted rows included. Only the ledger is read."""
    orders, counts = orders_by_code(factory.ledger.key_values), defaultdict(list)
    for post in PostLog.of(factory).between(0):
        counts[post.row_id].append(post.counts)
    found = {
        row_id: RowResults(
            orders=orders[record.post_code] if orders is not None and record.post_code else None,
            enquiries=record.enquiries,
            clicks=known_sum(each.clicks for each in counts[row_id]),
            views=known_sum(each.views for each in counts[row_id]),
        )
        for row_id, record in factory.ledger.records.all().items()
        if record.post_code or row_id in counts
    }
    return {row_id: results for row_id, results in found.items() if results != RowResults()}


def known_sum(counts: Iterable[int | None]) -> int | None:
    known = [count for count in counts if count is not None]
    return sum(known) if known else None


def collect_results(factory: Factory, logger: logging.Logger) -> list[PostRecord]:
    """Fetch the views of the posts that are due, and return those posts. A failing account waits for the next run."""
    from rs_factory.posting.destinations import destination_for  # late, or every run would load their clients

    settings, now, leases = factory.settings, factory.clock.now(), PostLeases(factory)
    reads: Counter[tuple[str, Channel]] = Counter()
    counted = []
    for post in PostLog.of(factory).to_count(now):
        account = post.booking.brand, post.channel
        if reads[account] >= _MOST_READS or post.progress.entry is None:
            continue
        reads[account] += 1
        try:
            brand, sent_by = find_brand(settings, account[0]), post.progress.entry.sent_by
            destination = destination_for(settings, brand, post.channel, factory.clock, sent_by=sent_by)
            fresh = publish_once.counts(destination, post.progress.entry)
        except Exception as error:  # noqa: BLE001  # one odd reply must not keep every older post uncounted
            logger.warning("%s: %s", post.channel.label, settings.redact(str(error)))
            reads[account] = _MOST_READS
            # After the next run, so that one post which always fails cannot keep them waiting.
            leases.save_counts(post, post.counts, again_at=now + _RETRY_SECONDS)
            continue
        known = post.counts.replace(**fresh.model_dump(exclude_none=True))
        leases.save_counts(post, known, again_at=_next_count(now, post.sent_at or now))
        counted.append(post)
    return counted


def _next_count(now: float, sent_at: float) -> float | None:
    age = timedelta(seconds=now - sent_at)
    interval = next((interval for oldest, interval in _INTERVALS.items() if age < oldest), None)
    return now + interval.total_seconds() - _SLACK_SECONDS if interval else None


def orders_by_code(key_values: KeyValues) -> Counter[str] | None:
    """Count the orders of every brand's shop, or return None if no shop's orders have been read."""
    if not (stored := key_values.starting_with(_KEY).values()):
        return None
    # The same orders are under two names if a brand was renamed, or if two brands share a shop.
    orders = reduce(or_, (Counter(_ORDERS.validate_json(each)) for each in stored))
    return Counter(code for _, code in orders.elements())


def show_orders(factory: Factory, plan: Plan) -> None:
    """Give each row that has had an order its count, for the pass to write."""
    if (counts := orders_by_code(factory.ledger.key_values)) is None:
        return
    for record in plan.records.values():
        if record.post_code in counts or "post_orders" in record.counts:
            record.count("post_orders", counts[record.post_code])


def count_orders(shop: Shop) -> list[str]:
    """Read and keep the orders of each shop that has a key, and return what went wrong."""
    codes = {record.post_code for each in shop for record in each.ledger.records.all().values()} - {""}
    troubles = []
    for folder in brands_with_shops(shop.settings):
        try:
            _keep_orders(shop.main, folder, codes)
        except FactoryError as error:
            troubles.append(tell(shop.main, folder, error, _NOT_COUNTED))
    return troubles


def recent_orders(factory: Factory, folder: BrandFolder, since: date) -> list[tuple[str, str]] | None:
    """Read the day and code of a brand's orders, or return None if it has no key."""
    settings, shop = factory.settings, folder.read_web_shop()
    if not shop or not {shop.key_env, shop.secret_env} & settings.keys.keys():
        return None
    key = f"{settings.key(shop.key_env)}:{settings.key(shop.secret_env)}"
    try:
        return list(coded_orders(Site(shop.url, settings.fetch, factory.clock, key), since))
    except Refused:
        raise RowError(
            f"{shop.url} does not accept the key. Correct {shop.key_env} and {shop.secret_env} in .env.",
            f"{shop.url} ไม่รับคีย์นี้ กรุณาแก้ {shop.key_env} และ {shop.secret_env} ในไฟล์ .env",
        ) from None


def _keep_orders(factory: Factory, folder: BrandFolder, codes: set[str]) -> None:
    key_values, key = factory.ledger.key_values, _KEY + folder.path.name
    stored, today = key_values.get(key), datetime.fromtimestamp(factory.clock.now(), UTC).date()
    since = today - (_READ_AGAIN if stored else _FIRST_READ)
    if (recent := recent_orders(factory, folder, since)) is not None:
        older = [order for order in _ORDERS.validate_json(stored or "[]") if order[0] < str(since)]
        key_values.put(key, _ORDERS.dump_json(older + [each for each in recent if each[1] in codes]).decode())
