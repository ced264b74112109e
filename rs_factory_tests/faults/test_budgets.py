from datetime import datetime

import pytest

from rs_factory_tests.faults.rows import SPOKEN, statuses, unattended


def test_a_row_above_the_limit_for_a_video_fails_before_anything_is_bought(paid_shop):
    # The footage alone would fit.
    paid_shop.configure(budget={"per_video": 0.9})
    paid_shop.add("cup")
    paid_shop.works.run()
    assert (statuses(paid_shop), paid_shop.charges) == (["error"], (0, 0, 0))
    assert "above the limit of $0.90" in paid_shop.row("cup")["error_message"]


@pytest.mark.parametrize(
    ("limit", "zone", "renewed", "words"),
    [
        ("per_day", "Asia/Bangkok", "2027-01-16T00:00+07:00", "Today's budget"),
        ("per_day", "America/Chicago", "2027-01-15T00:00-06:00", "Today's budget"),
        ("per_month", "Asia/Bangkok", "2027-02-01T00:00+07:00", "This month's budget"),
    ],
)
def test_a_spent_budget_pauses_the_queue_until_the_shops_own_midnight(
    kling_shop, limit, zone, renewed, words
):
    kling_shop.configure(budget={limit: 1}, shop={"timezone": zone}, queue={"pause_seconds": 60})
    kling_shop.add("a", **SPOKEN)
    kling_shop.add("b", **SPOKEN, footage_prompt="Another shot")
    kling_shop.works.run()
    unattended(kling_shop, after=datetime.fromisoformat(renewed).timestamp() - 30 - kling_shop.clock.now())
    assert (statuses(kling_shop), len(kling_shop.fal.submits)) == (["done", "pending"], 1)
    assert words in kling_shop.row("b")["note"]
    unattended(kling_shop, after=61)
    assert (statuses(kling_shop), len(kling_shop.fal.submits)) == (["done", "done"], 2)


def test_rows_that_each_fit_the_budget_when_they_began_cannot_pass_it_together(kling_shop):
    works = kling_shop.works
    kling_shop.configure(budget={"per_day": 1})
    kling_shop.add("a", **SPOKEN)
    kling_shop.add("b", **SPOKEN, footage_prompt="Another shot")
    first, second = map(works.start, works.make_a_pass(launch=True).opened)
    assert [works.step(assignment, "product") for assignment in (first, second)] == [None, None]
    meanwhile = []

    def while_the_first_submit_is_in_the_air(_):
        kling_shop.fal.on_handled = lambda _: None
        meanwhile.append(works.step(second, "footage"))

    kling_shop.fal.on_handled = while_the_first_submit_is_in_the_air
    assert works.step(first, "footage") is None
    assert "Today's budget" in str(meanwhile[0])
    assert len(kling_shop.fal.submits) == 1


def test_what_is_already_bought_needs_no_room_in_the_budget(kling_shop):
    kling_shop.add("cup", **SPOKEN)
    kling_shop.works.run()
    kling_shop.configure(budget={"per_video": 0, "per_day": 0})
    kling_shop.type("cup", status="pending")
    kling_shop.works.run()
    assert (statuses(kling_shop), kling_shop.row("cup")["cost"]) == (["done"], "0.84")
