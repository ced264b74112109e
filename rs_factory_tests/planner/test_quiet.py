"""Quiet days hold every post, and planned rows wait for their day."""

from datetime import date, timedelta

import pytest

from rs_factory.posting.schedule.days import QuietDays


def iso(shop, days):
    return f"{shop.now() + timedelta(days):%Y-%m-%d}"


def hours_pass(shop, hours, step=3):
    for _ in range(hours // step):
        shop.clock.sleep(step * 3600)
        shop.run()


@pytest.mark.parametrize(
    "typed",
    [
        ["2027-10-23..2027-10-24"],
        "2027-10-23 .. 2027-10-24",
        [date(2027, 10, 23), date(2027, 10, 24)],
        ["23/10/2570 - 24/10/2570"],
        ["๒๓ ต.ค. ๒๕๗๐ ถึง ๒๔ ต.ค. ๒๕๗๐"],
        ["23 Oct to 24 Oct"],
        ["23-24 Oct"],
        ["23 Oct-24 Oct"],
        ["23–24 ต.ค. 2570"],
        ["23 ต.ค.-24 ต.ค."],
        ["23-Oct-2027", "24-Oct-27"],
    ],
)
def test_quiet_days_may_be_spelled_as_an_office_spells_them(typed):
    days = QuietDays.of({"quiet": typed})
    assert [day for day in range(20, 28) if days.is_quiet(date(2027, 10, day))] == [23, 24]


@pytest.mark.parametrize(
    "typed", ["3/4/2027", "2027-10-24..2027-10-23", "soon", "10-13", "1 May..2027-05-03", 5]
)
def test_a_day_in_doubt_is_refused(typed):
    with pytest.raises(ValueError, match="quiet"):
        QuietDays.of({"quiet": [typed]})


def test_quiet_days_that_are_typed_below_an_occasion_count():
    plan = {"occasions": [{"name": "Fair", "quiet": "5 May"}]}
    assert QuietDays.of(plan).is_quiet(date(2027, 5, 5))


def test_a_yearly_range_may_cross_the_new_year():
    days = QuietDays.of({"quiet": ["30 Dec..2 Jan"]})
    assert [days.is_quiet(date(2030, 12, 29) + timedelta(n)) for n in range(6)] == [0, 1, 1, 1, 1, 0]


def test_nothing_is_posted_on_a_quiet_day_and_everything_after_it(shop):
    typed = {"time": f"{iso(shop, 1)} 12:00", "day": iso(shop, 1), "now": "now", "next": "next"}
    shop.add("time", post_at=typed.pop("time"))
    shop.run()
    shop.brand(plan={"quiet": [f"{iso(shop, 0)}..{iso(shop, 1)}"]})
    for row_id, post_at in typed.items():
        shop.add(row_id, post_at=post_at)
    shop.run()
    assert ["quiet" in row["post_status"] for row in shop.rows()] == [True, True, True, False]
    hours_pass(shop, 47 - shop.now().hour)
    assert shop.received == []
    hours_pass(shop, 96)
    assert len(shop.received) == 4


@pytest.mark.parametrize(
    ("plan", "is_held"), [({"quiet": ["soon"]}, True), ({"quite": []}, True), ({"rest_days": "many"}, False)]
)
def test_a_mistake_in_the_plan_holds_typed_posts_only_if_it_is_in_quiet(shop, plan, is_held):
    shop.brand(plan=plan)
    shop.add("cup", post_at="now")
    shop.run()
    row = shop.row("cup")
    assert (row["status"], "plan.quiet" in row["post_status"], shop.received == []) == (
        "done",
        is_held,
        is_held,
    )


def test_a_title_that_counts_a_sold_out_product_is_not_posted(shop):
    for name in "abc":
        shop.add(name, status="")
    shop.append(id="all", product="Three cups", made_from="a b c", status="pending", post_at=iso(shop, 1))
    shop.run()
    shop.type("b", stock="0")
    hours_pass(shop, 48, step=12)
    assert (shop.received, "count" in shop.row("all")["note"]) == ([], True)
