"""The calls to Airtable of a simulated January under `up`: real passes, posts and counts, against the stand-ins."""

import tempfile
from collections import Counter
from datetime import UTC, datetime
from logging import getLogger
from pathlib import Path

from rs_factory.engine.reconcile.read_schedule import rows_to_count
from rs_factory.posting.results import collect_results
from rs_factory_tests.sheet.airtable.office import AirtableOffice

DAYS, TURNS_AN_HOUR = 31, 2
# The days between new rows, how many come at once, and whether they are posted.
SHOPS = ((0, 0, False), (1, 4, False), (2, 1, True), (1, 1, True))


def main() -> None:
    print("rows typed   made   posted   calls   refused   longest wait   first day with no spare call")
    for shop in SHOPS:
        with tempfile.TemporaryDirectory() as home, AirtableOffice(Path(home)) as office:
            print(_month(office, *shop), flush=True)


def _month(office: AirtableOffice, every: int, at_once: int, posts: bool) -> str:
    office.clock.time = datetime(2027, 1, 1, tzinfo=UTC).timestamp()
    tiktok, typed, waits, spent_on = office.account("tiktok"), [], Counter[str](), "-"
    tiktok.processing_seconds = 0
    for turn in range(DAYS * 24 * TURNS_AN_HOUR):
        hours, part = divmod(turn, TURNS_AN_HOUR)
        day, hour = divmod(hours, 24)
        if not part and hour == 2 and every and day % every == 0:
            for _ in range(at_once):
                typed.append(f"cup{len(typed)}")
                office.add(typed[-1], post_at="next" if posts else None)
        _until_quiet(office)
        waits.update(set(typed) - set(office.started))
        if not part:
            tiktok.counts["views"] += 10
            collect_results(office.factory, getLogger())
            if hour in (11, 17):  # the report
                rows_to_count(office.factory)
            if spent_on == "-" and not office.factory.allowance.spare():
                spent_on = str(day + 1)
        office.clock.time = datetime(2027, 1, 1, tzinfo=UTC).timestamp() + (turn + 1) * 3600 / TURNS_AN_HOUR
    made, calls = sum(row["status"] == "done" for row in office.base.rows()), office.base.calls
    wait = max(waits.values(), default=0) / TURNS_AN_HOUR
    refused = office.base.count("/v0/") - calls
    return f"{len(typed):10} {made:6} {len(tiktok.posts):8} {calls:7} {refused:9} {wait:12.1f} h   {spent_on}"


def _until_quiet(office: AirtableOffice) -> None:
    """Turns ten seconds apart, for as long as each makes a call."""
    calls = None
    while calls != (calls := len(office.base.requests)):
        office.tick()
        office.clock.sleep(10)


if __name__ == "__main__":
    main()
