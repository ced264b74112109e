"""Finds the finished rows that a backfill would remake, and estimates the cost. It changes nothing."""

import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path

from rs_factory.catalogue.objections import ObjectionKind, in_words, of_kind
from rs_factory.engine.factory import Factory
from rs_factory.engine.freshness import FactChecker, out_of_date
from rs_factory.engine.ledger.assignments import Order, Sources
from rs_factory.engine.ledger.records import Record
from rs_factory.engine.reconcile.queue import keeps_approval
from rs_factory.engine.sources import SourceRows
from rs_factory.errors import RowError, SetupError
from rs_factory.settings import Settings
from rs_factory.settings.brands import BrandFolder, brand_named, find_brand
from rs_factory.sheet.columns import Columns
from rs_factory.sheet.table import Row
from rs_factory.sheet.times import parse_time
from rs_factory.values import Status


@dataclass(frozen=True)
class Choice:
    """The filters of a backfill. A row must meet every one that is given."""

    ids: Sequence[str] = ()
    brand: str = ""
    since: date | None = None
    until: date | None = None
    out_of_date: bool = False


@dataclass
class Estimate:
    priced: list[tuple[Row, float]] = field(default_factory=list)
    # These could not be made as they stand.
    left_out: list[tuple[Row, str]] = field(default_factory=list)

    @property
    def usd(self) -> float:
        return sum(usd for _, usd in self.priced)


def estimate(factory: Factory, rows: Sequence[Row], choice: Choice) -> Estimate:
    settings, records, found = factory.settings, factory.ledger.records.all(), Estimate()
    source_rows, checker = factory.source_rows(rows), FactChecker(factory)
    changed = out_of_date(factory, rows) if choice.out_of_date else None
    for row in _finished(settings, rows, source_rows, choice):
        try:
            if (changed is None or row["id"] in changed) and _is_in_period(settings, row, choice):
                sources = source_rows.of(row["id"], row["made_from"])
                found.priced.append(
                    (row, _price(factory, checker, row, sources, records.get(row["id"], Record())))
                )
        except RowError as error:
            found.left_out.append((row, settings.redact(error.text.en)))
    return found


def ids_of(columns: Columns, agreed: Sequence[Row], rows: Sequence[Row]) -> list[str]:
    """Find the ids of the `agreed` rows in a later read, when those that had no id have been given one."""

    def likeness(row: Row, row_id: str) -> tuple[object, ...]:
        return row_id, row["created_at"], row["finished_at"], *columns.facts_of(row.cells).items()

    wanted = {likeness(row, row["id"]) for row in agreed}
    same = (row for row in rows if wanted & {likeness(row, row["id"]), likeness(row, "")})
    return list(dict.fromkeys(row["id"] for row in same if row["id"] and row.status is Status.DONE))


def _finished(settings: Settings, rows: Sequence[Row], source_rows: SourceRows, choice: Choice) -> list[Row]:
    done = [row for row in rows if row.status is Status.DONE]
    if choice.ids:
        if missing := sorted(set(choice.ids) - {row["id"] for row in done}):
            raise SetupError(
                f"No row that is done has the id {missing[0]}. `rs-factory status` lists the rows."
            )
        done = [row for row in done if row["id"] in choice.ids]
    if choice.brand:
        if (wanted := _folder(brand_named, settings, choice.brand)) is None:
            raise SetupError(
                f'There is no usable brand "{choice.brand}". `rs-factory doctor` lists the brands.'
            )
        brands = [source_rows.of(row["id"], row["made_from"]).brand_of(row) for row in done]
        folders = {typed: _folder(find_brand, settings, typed) for typed in set(brands)}
        done = [row for row, brand in zip(done, brands, strict=True) if folders[brand] == wanted]
    return done


def _folder(find: Callable[[Settings, str], BrandFolder], settings: Settings, brand: str) -> Path | None:
    try:
        return find(settings, brand).path
    except RowError:
        return None


def _is_in_period(settings: Settings, row: Row, choice: Choice) -> bool:
    if not choice.since and not choice.until:
        return True
    zone = settings.shop.timezone
    made = parse_time(row["finished_at"], zone) or parse_time(row["created_at"], zone)
    if made is None:
        raise RowError("It has no date in finished_at or created_at.")
    return (choice.since or date.min) <= made.astimezone(zone).date() <= (choice.until or date.max)


def _price(factory: Factory, checker: FactChecker, row: Row, sources: Sources, record: Record) -> float:
    pipeline, main = factory.pipeline, factory.pipeline.columns.texts[0]
    # A text that was approved is used as it stands, whoever wrote it.
    reviewed = pipeline.reviews(factory.settings, sources.brand_of(row))
    record.read(row, pipeline.columns)
    found = checker.objections(row, record, sources, with_words=True)
    if untrue := of_kind(found, ObjectionKind.UNTRUE):
        raise RowError(in_words(untrue).en)
    approved = reviewed and keeps_approval(pipeline, row, record, found)
    text = row[main] if approved else record.persons_text(row, main)
    order = Order(cells=pipeline.columns.facts_of(row.cells) | {main: text}, sources=sources)
    # An id that the ledger has not met has bought nothing, and is not yet known to be fit for a path.
    row_id = row["id"] if record.attempt else "not yet made"
    with tempfile.TemporaryDirectory() as scratch:
        return pipeline.price(factory, row_id, order, Path(scratch))
