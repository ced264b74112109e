"""Collects what came of posts. Views are counted daily while a post is young, then less often."""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import timedelta

from rs_factory.engine.factory import Factory
from rs_factory.posting.channels import Channel
from rs_factory.posting.orders import orders_by_code
from rs_factory.posting.post_log import PostLeases, PostLog
from rs_factory.posting.publish import publish_once
from rs_factory.posting.records import PostRecord
from rs_factory.settings.brands import find_brand

# Up to each age, the time between two counts. An older post is left alone.
_INTERVALS = {timedelta(14): timedelta(1), timedelta(90): timedelta(7), timedelta(365): timedelta(30)}
# Of one account in one run, which is hourly. LINE allows 60 reads an hour, and Zernio 60 a minute.
_MOST_READS = 40
_RETRY_SECONDS = 5400
# The hourly schedule is never exact, and a count that just missed it would slip an hour each day.
_SLACK_SECONDS = 1800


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
