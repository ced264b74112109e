"""Lets a command add and edit rows between two passes."""

from collections.abc import Iterator
from contextlib import contextmanager

from rs_factory.engine.factory import Factory
from rs_factory.engine.ownership import Ownership
from rs_factory.engine.reconcile.quota import sheet_within_quota
from rs_factory.sheet.table import Row, Sheet


@contextmanager
def sheet_to_edit(factory: Factory) -> Iterator[tuple[Sheet, list[Row]]]:
    """Yield the factory's own sheet and its rows under the reconciler's lock. No pass runs meanwhile, so be quick."""
    with factory.ledger.database.reconciler_lock():
        yield read_to_edit(factory)


def read_to_edit(factory: Factory) -> tuple[Sheet, list[Row]]:
    """Do the same for a caller that holds the lock already, and so for a second table."""
    sheet = sheet_within_quota(factory)
    rows = sheet.read()
    Ownership(factory, sheet).require(rows)
    return sheet, rows
