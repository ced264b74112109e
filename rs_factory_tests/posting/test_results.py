import json
import logging

import pytest

from rs_factory.posting.results import collect_results
from rs_factory_tests.posting.office import DAY, HOUR


def collect(office):
    counted = collect_results(office.factory, logging.getLogger())
    office.make_a_pass()
    return len(counted)


def test_post_views_is_the_sum_and_stays_blank_while_unknown(office, tiktok):
    youtube = office.account("youtube")
    row = office.add_made("cup", post_at="now", platform="tiktok, shorts, square")
    tiktok.counts = youtube.counts = {}
    office.tick()
    assert (collect(office), row["post_views"]) == (2, "")
    tiktok.counts, youtube.counts = {"views": 1200, "likes": 7}, {"views": 34}
    office.clock.sleep(DAY)
    assert (collect(office), row["post_views"]) == (2, "1234")
    tiktok.counts, row["post_views"] = {}, "1,234"
    office.clock.sleep(DAY)
    assert (collect(office), row["post_views"]) == (2, "1,234")


def test_a_post_is_counted_daily_while_young_then_less_often_then_never(office, tiktok):
    office.add_made("cup", post_at="now")
    office.tick()
    days = []
    for day in range(500):
        days += [day] * len(collect_results(office.factory, logging.getLogger()))
        office.clock.sleep(DAY)
    assert days == [*range(15), *range(21, 92, 7), *range(121, 392, 30)]


def test_an_account_is_read_within_its_quota_and_left_alone_while_it_fails(office, tiktok, monkeypatch):
    monkeypatch.setattr("rs_factory.posting.results._MOST_READS", 2)
    for id in "abc":
        office.add(id, post_at="now")
    office.work()
    office.tick()
    tiktok.fail("429", "analytics")
    assert (collect(office), tiktok.count("analytics")) == (0, 1)
    office.clock.sleep(2 * HOUR)
    assert [collect(office) for _ in range(3)] == [2, 1, 0]


def sell(office, row, orders, brand="quick"):
    office.ledger.key_values.put(f"orders/{brand}", json.dumps([["2027-01-15", row["post_code"]]] * orders))
    office.make_a_pass()
    return row["post_orders"]


@pytest.mark.parametrize("typed", ["2", "0", "1+1", "-", "ask Nok"])
def test_a_typed_post_orders_stays_and_the_note_gives_the_count(office, typed):
    row = office.add_made("cup", post_orders=typed)
    assert [sell(office, row, orders) for orders in (1, 2, 3)] == [typed] * 3
    assert "post_orders is 3." in row["note"]
    row["post_orders"] = ""
    assert (sell(office, row, 3), row["note"]) == ("3", "")


def test_a_count_of_orders_follows_the_shop_until_a_person_corrects_it(office):
    row = office.add_made("cup")
    assert [sell(office, row, orders) for orders in (0, 1, 0, 2)] == ["", "1", "0", "2"]
    row["post_orders"] = "2.00"
    assert sell(office, row, 3) == "3"
    row["post_orders"] = "2"
    assert sell(office, row, 4) == "2"


def test_orders_that_are_kept_under_two_brands_count_once(office):
    row = office.add_made("cup")
    assert (sell(office, row, 2, "old-name"), sell(office, row, 3, "new-name")) == ("2", "3")


def test_views_replace_an_older_count_of_ours_and_never_a_persons(office, tiktok):
    row = office.add_made("cup", post_at="now")
    office.tick()
    shown = []
    for views, typed in ((100, None), (200, None), (300, "100"), (400, "5000")):
        tiktok.counts, row["post_views"] = {"views": views}, typed or row["post_views"]
        office.clock.sleep(DAY)
        collect(office)
        shown.append(row["post_views"])
    assert (shown, "post_views is 400." in row["note"]) == (["100", "200", "300", "5000"], True)
