"""Caches a rationed sheet's rows as last read. They serve for reports and forecasts, never for acting."""

from collections.abc import Sequence

from pydantic import BaseModel

from rs_factory.engine.factory import Factory
from rs_factory.engine.reconcile.quota import sheet_within_quota
from rs_factory.sheet.table import Row, Sheet


class LastRows(BaseModel):
    source: str
    at: float
    rows: list[Row]


def last_rows(factory: Factory) -> LastRows | None:
    known = factory.ledger.key_values.load(_key(factory), LastRows)
    return known if known and known.source == factory.table.source else None


def keep_rows(factory: Factory, rows: Sequence[Row]) -> None:
    known = LastRows(source=factory.table.source, at=factory.clock.now(), rows=list(rows))
    factory.ledger.key_values.put(_key(factory), known.model_dump_json())


def rows_to_count(factory: Factory, sheet: Sheet | None = None) -> list[Row]:
    """Return the rows for a report, from the cache if the last poll is recent."""
    allowance = factory.allowance
    known = last_rows(factory) if allowance else None
    if allowance and known and factory.clock.now() - known.at <= allowance.poll_seconds():
        return known.rows
    rows = (sheet or sheet_within_quota(factory)).read()
    if allowance:
        keep_rows(factory, rows)
    return rows


def rows_to_show(factory: Factory) -> list[Row]:
    """Return fresh rows for a person to see, or cached ones if the month's calls are running short."""
    allowance = factory.allowance
    if allowance and not allowance.is_on_course() and (known := last_rows(factory)):
        return known.rows
    rows = factory.open_sheet().read()
    if allowance:
        keep_rows(factory, rows)  # so the next pass sees whatever work is in them
    return rows


def _key(factory: Factory) -> str:
    return f"{factory.pipeline.namespace}last-rows"
