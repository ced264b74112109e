"""Tells the planner's rows by their ids. They wait for their day, and their pictures buy nothing."""

import re
from collections.abc import Mapping
from datetime import timedelta

from rs_factory.sheet.cells import picture_format

# A planned row is made no sooner than this before its post, so that its facts are fresh and spending is spread.
MADE_AHEAD = timedelta(days=3)
# The ledger's key for the ids of the rows that the planner will mend by itself, with spaces between.
MINDED_KEY = "planner/minded"
_ID = re.compile(r"plan-\d{6}-[a-z_]+(?:-\d+)?")


def is_planned(row_id: str) -> bool:
    return bool(_ID.fullmatch(row_id))


def is_free(row_id: str, cells: Mapping[str, str]) -> bool:
    """Tell whether a row is made with the free providers alone, so that a plan outlasts the month's money."""
    return is_planned(row_id) and bool(picture_format(cells))
