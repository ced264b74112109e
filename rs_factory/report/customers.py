"""Gathers what brought enquiries and orders, by product and by format, for the top of the weekly page."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import starmap

from rs_factory.engine.factory import Factory, Shop
from rs_factory.engine.ledger.records import Record
from rs_factory.posting.post_log import PostLog
from rs_factory.posting.results import RowResults, known_sum, results_by_row
from rs_factory.report.comparing import LEAST_VIDEOS, Comparison, by_label, is_ahead
from rs_factory.sheet.cells import picture_format, video_format

# Enquiries have no dates, so the period chooses rows, and each counts with all that it has brought.
DAYS = 90
LEAST_CUSTOMERS = 10


@dataclass(frozen=True)
class Outcome:
    """One row that went out."""

    product: str
    format: str
    results: RowResults

    @property
    def customers(self) -> int:
        return (self.results.orders or 0) + (self.results.enquiries or 0)


@dataclass(frozen=True)
class Tally:
    label: str
    rows: Sequence[Outcome]

    @property
    def customers(self) -> int:
        return sum(row.customers for row in self.rows)

    @property
    def a_row(self) -> float:
        return self.customers / len(self.rows)

    def total(self, result: str) -> int | None:
        return known_sum(getattr(row.results, result) for row in self.rows)


def gather_outcomes(shop: Shop, end: float) -> list[Outcome]:
    """List the rows that were posted in the period, and those that were made in it and posted by hand."""
    return [outcome for factory in shop for outcome in _outcomes(factory, end - DAYS * 86_400, end)]


def _outcomes(factory: Factory, start: float, end: float) -> Iterator[Outcome]:
    results, pipeline = results_by_row(factory), factory.pipeline
    posts = PostLog.of(factory).between(start, end)
    traits = {post.row_id: post.progress.traits for post in posts if post.sent_at or post.link}
    for row_id, record in factory.ledger.records.all().items():
        brought = results.get(row_id, RowResults())
        if row_id in traits or (start <= record.made_at < end and (brought.enquiries or brought.orders)):
            asked = picture_format(record.facts) or video_format(record.facts)
            kind = (
                traits.get(row_id, {}).get("format") or asked or pipeline.noun[factory.settings.shop.language]
            )
            yield Outcome(product_name(factory, record) or row_id, kind, brought)


def product_name(factory: Factory, record: Record) -> str:
    """Name what a row is about. A variant is about its source's product, and a nameless collection about all."""
    own = record.facts.get(factory.pipeline.columns.title, "")
    theirs = ", ".join(cells.get("product", "") for cells in record.sources.values())
    return theirs if factory.pipeline.inherits and len(record.sources) == 1 else own or theirs


def by_product(outcomes: Sequence[Outcome]) -> Comparison[Tally]:
    """Rank the products that brought anything. A product has few rows, so its lead is judged on the counts alone."""
    tallies = sorted(
        starmap(Tally, by_label(outcomes, lambda row: row.product)), key=lambda each: -each.customers
    )
    first, second, *_ = (*(each.customers for each in tallies), 0, 0)
    shown = [each for each in tallies if each.customers or each.total("clicks")]
    if first + second < LEAST_CUSTOMERS or len(tallies) < 2:
        return Comparison(shown, "too_few")
    leads = first - second > 2 * math.sqrt(first + second)
    return Comparison(shown, "leads", tallies[0].label) if leads else Comparison(shown, "too_close")


def by_format(outcomes: Sequence[Outcome]) -> Comparison[Tally]:
    """Rank formats by what a row brings. The rows' spread counts, so that one lucky post names no leader."""
    tallies = sorted(starmap(Tally, by_label(outcomes, lambda row: row.format)), key=lambda each: -each.a_row)
    large = [each for each in tallies if len(each.rows) >= LEAST_VIDEOS][:2]
    if len(large) < 2 or sum(each.customers for each in large) < LEAST_CUSTOMERS:
        return Comparison(tallies, "too_few")
    first, second = ([math.log1p(row.customers) for row in each.rows] for each in large)
    leads = is_ahead(first, second)
    return Comparison(tallies, "leads", large[0].label) if leads else Comparison(tallies, "too_close")
