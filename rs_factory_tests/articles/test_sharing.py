"""Videos and articles have one budget and one set of places."""

from contextlib import suppress

import pytest

from rs_factory.engine.reconcile.models import RowRequest
from rs_factory.engine.takes import Quote
from rs_factory.errors import PauseError

pytestmark = pytest.mark.usefixtures("stock_videos")


@pytest.fixture
def queues(topics):
    """Both pipelines, each with a long queue. No step is run: a row ends when it is cancelled."""
    for number in range(5):
        topics.shop.add(f"v{number}")
        topics.add(f"t{number}")
    return topics


def start_rows(topics):
    """The ids that one pass of each pipeline starts."""
    return [
        works.start(assignment).lease.row_id
        for works in (topics.products, topics.works)
        for assignment in works.make_a_pass(launch=True).opened
    ]


def end(topics, row_id):
    (topics.shop if row_id.startswith("v") else topics).type(row_id, status="cancelled")
    (topics.products if row_id.startswith("v") else topics.works).make_a_pass()


def test_with_one_place_the_pipelines_take_turns(queues):
    queues.shop.configure(queue={"max_active": 1})
    order = []
    for _ in range(4):
        (row_id,) = start_rows(queues)
        order.append(row_id)
        end(queues, row_id)
    assert order == ["v0", "t0", "v1", "t1"]


def test_free_places_go_to_the_pipeline_that_holds_fewest(queues):
    assert start_rows(queues) == ["v0", "v1", "v2", "v3"]
    for row_id in ("v0", "v1", "v2"):
        end(queues, row_id)
    assert start_rows(queues) == ["v4", "t0", "t1"]


def test_a_run_from_the_ui_waits_for_a_place_that_the_other_pipeline_holds(queues):
    start_rows(queues)
    assert queues.works.make_a_pass(ask=RowRequest("t0", "a run")).opened == []


@pytest.mark.parametrize("why", ["its table is gone", "it was turned off"])
def test_a_pipeline_that_cannot_work_keeps_no_place(queues, why):
    queues.shop.configure(queue={"max_active": 1})
    end(queues, *start_rows(queues))
    assert queues.products.make_a_pass(launch=True).gave_way
    if why == "its table is gone":
        queues.file.unlink()
        queues.works.make_a_pass(launch=True)
    else:
        queues.shop.clock.sleep(queues.shop.settings.queue.lease_seconds)
    assert len(queues.products.make_a_pass(launch=True).opened) == 1


def test_what_videos_spend_counts_against_articles_and_a_pause_stops_only_its_pipeline(topics):
    topics.use_fal().clip_seconds = 1
    topics.shop.configure(footage=topics.fal.settings, budget={"per_day": 0.86})
    topics.shop.add("v")
    (assignment,) = topics.products.make_a_pass(launch=True).opened
    topics.products.execute(topics.products.start(assignment), ["product", "footage"])
    assert "Today's budget of $0.86 has too little left" in topics.make()["note"]
    assert topics.products.factory.ledger.records.queue().pause_reason == ""
    topics.shop.type("v", status="cancelled")
    topics.shop.clock.sleep(86_400)
    assert (topics.make()["status"], len(topics.fal.charges)) == ("done", 2)


@pytest.fixture
def buy(queues):
    """Both pipelines pay. The function spends for a row, and says whether the budgets let it."""
    queues.use_fal()
    queues.shop.configure(footage=queues.fal.settings, queue={"max_active": 10})

    def spend(row_id, usd):
        works = queues.products if row_id.startswith("v") else queues.works
        works.make_a_pass(ask=RowRequest(row_id, row_id))
        factory, quote = works.factory, Quote("fal", usd, None)
        assignment, now = factory.ledger.assignments.of_run(row_id), factory.clock.now()
        with suppress(PauseError):
            return bool(
                factory.ledger.purchases.reserve(
                    assignment, "take-1-a", quote, factory.limits(assignment), now
                )
            )
        return False

    return spend


@pytest.mark.parametrize("budget", ["per_day", "per_month"])
@pytest.mark.parametrize(("first", "second"), ["vt", "tv"])
def test_a_quarter_of_each_budget_is_set_aside_for_the_other_pipeline(queues, buy, budget, first, second):
    queues.shop.configure(budget={budget: 4})
    assert [buy(f"{first}{number}", 1) for number in range(4)] == [True, True, True, False]
    assert [buy(f"{second}{number}", 1) for number in range(2)] == [True, False]


def test_a_share_that_nobody_wants_comes_free_as_the_day_ends(queues, buy):
    queues.shop.configure(budget={"per_day": 4})
    assert (buy("v0", 3), buy("v1", 0.9)) == (True, False)
    queues.shop.clock.sleep(11 * 3600)
    assert buy("v2", 0.9)


def test_with_a_budget_for_one_row_a_day_the_pipelines_take_turns(queues, buy):
    queues.shop.configure(budget={"per_day": 1}, queue={"lease_seconds": 10**6})
    assert (buy("v0", 0.9), buy("t0", 0.9)) == (True, False)
    queues.shop.clock.sleep(86_400)
    assert (buy("v1", 0.9), buy("t0", 0.9)) == (False, True)
