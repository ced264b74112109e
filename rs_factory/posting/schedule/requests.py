"""Reads from a row's cells whether it asks to be posted, and when. Nothing here reads or writes."""

from collections.abc import Callable
from datetime import datetime, timedelta

from rs_factory.engine.ledger.records import Record
from rs_factory.engine.reconcile.requests import UNDER_WAY
from rs_factory.errors import RowError, Text
from rs_factory.posting import wording
from rs_factory.posting.records import TOO_LATE_SECONDS, Request
from rs_factory.posting.schedule import status_cell
from rs_factory.posting.schedule.brand_rules import BrandRules
from rs_factory.posting.schedule.post_at import When, means_now, read_post_at
from rs_factory.sheet.table import Row
from rs_factory.values import Status

_NEXT = When(kind="next")


def is_first_run(row: Row, record: Record) -> bool:
    """Tell whether the row is in progress and was never delivered. `auto` posts only such rows."""
    return record.status in UNDER_WAY and not record.last_delivered_attempt and not row["finished_at"]


def read_request(
    old: Request | None,
    row: Row,
    record: Record,
    brand: BrandRules,
    now: datetime,
    link_column: str,
    is_copied: Callable[[str], bool],
) -> Request:
    """Return a row's request. `is_copied` tells whether an older row has the same text in a column."""
    request = old or _first_seen(row, brand, link_column, is_copied)
    if row["post_at"] != request.typed:
        request = _retyped(request, row["post_at"], now, is_copied)
    if not row["post_at"] and not brand.mistake:
        auto = brand.post.auto and (request.auto or is_first_run(row, record))
        if (when := _NEXT if auto else None) != request.when:
            request = request.replace(when=when, number=request.number + 1)
        request = request.replace(auto=auto)
    if record.status in (Status.APPROVED, Status.PENDING):
        request = request.replace(approved=record.status is Status.APPROVED)
    return request


def has_copied_now(copy: Row) -> bool:
    """Tell whether a copied row's post_at is a "now" that its original has already used."""
    cell = copy["post_status"]
    spent = _says(cell, wording.COPIED_NOW) or bool(status_cell.what_went_out(cell, peoples_links=False))
    return spent and means_now(copy["post_at"])


def _first_seen(row: Row, brand: BrandRules, link_column: str, is_copied: Callable[[str], bool]) -> Request:
    """Build the request of a row that the ledger has none for, from what its post_status says."""
    cell = row["post_status"]
    # Two reminders of one minute read alike. A row with a result of its own is no copy.
    if cell and is_copied("post_status") and (not row[link_column] or is_copied(link_column)):
        return Request(copied_status=cell, passed=has_copied_now(row))
    return Request(
        inherited=_says(cell, wording.INHERITED),
        passed=_says(cell, wording.COPIED_NOW),
        auto=brand.post.auto and status_cell.has_planned(cell),
    )


def _says(cell: str, text: Text) -> bool:
    return text.en in cell or text.th in cell


def _retyped(old: Request, typed: str, now: datetime, is_copied: Callable[[str], bool]) -> Request:
    first_reading = old.typed is None
    try:
        when, mistake = read_post_at(typed, now, old.when, old.typed or ""), None
    except RowError as error:
        when, mistake = None, error.text
    read = {"typed": typed, "when": when, "mistake": mistake, "auto": old.auto and not typed}
    if when and when == old.when:
        return old.replace(**read)
    meant = {
        "number": old.number + 1,
        # A cell that asked for nothing before the upgrade, and has only been reworded, is still the shop's own.
        "inherited": old.inherited and bool(typed) and (first_reading or bool(mistake and old.mistake)),
        "passed": (first_reading and old.passed and means_now(typed))
        or bool(when and _has_passed(when, now, is_copied)),
    }
    return old.replace(**read | meant)


def _has_passed(when: When, now: datetime, is_copied: Callable[[str], bool]) -> bool:
    if when.kind == "day":
        return datetime.fromtimestamp(when.at, now.tzinfo) + timedelta(days=1) <= now
    late = now.timestamp() - when.at
    return when.kind == "time" and late > 0 and (late > TOO_LATE_SECONDS or is_copied("post_at"))
