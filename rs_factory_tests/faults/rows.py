"""Rows, and moves on them, that the fault tests share."""

from rs_factory.engine.reconcile.models import RowRequest
from rs_factory_tests.harness.in_process import GRAPH

# Rows with these cells look and sound alike, so one render serves them all.
SPOKEN = {"product": "Cup", "script": "A fine cup.", "voice": "voice.mp3"}


def started(shop):
    """The assignment of the next row, with its run begun and no step made."""
    (assignment,) = shop.works.make_a_pass(launch=True).opened
    return shop.works.start(assignment)


def made_up_to(shop, step):
    assignment = started(shop)
    for earlier in list(GRAPH)[: list(GRAPH).index(step)]:
        assert shop.works.step(assignment, earlier) is None
    return assignment


def run_only(shop, product, *steps):
    """Part of the graph, as launched from Dagster's UI."""
    run_id = f"by hand {len(shop.works.runs)}"
    shop.works.make_a_pass(ask=RowRequest(product, run_id, steps))
    assignment = shop.works.factory.ledger.assignments.of_run(run_id)
    shop.works.execute(assignment, steps)
    shop.works.make_a_pass()
    return shop.works.runs[assignment.lease]


def unattended(shop, *, after):
    """What `up` does once that many seconds have passed, with nobody at the keyboard."""
    shop.clock.sleep(after)
    while opened := shop.works.make_a_pass(launch=True).opened:
        for assignment in opened:
            shop.works.execute(shop.works.start(assignment))


def statuses(shop):
    return [row["status"] for row in shop.rows()]


def videos(shop):
    return sorted(shop.home.glob("output/*/*.mp4"))
