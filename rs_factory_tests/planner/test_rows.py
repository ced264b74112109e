"""The planner at work on a real sheet and ledger, with the real steps but for the encode."""

import tomllib
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from pathlib import Path
from unittest import mock

import pytest

from rs_factory.engine.factory import Shop
from rs_factory.errors import PassingError
from rs_factory.planner.shell import run_planner
from rs_factory.planner.unattended import is_due, plan_unattended
from rs_factory.planner.values import PlannerMemory
from rs_factory.report import daily
from rs_factory.report.week import gather_week
from rs_factory.sheet.files.csv_sheet import CsvSheet
from rs_factory_tests.acceptance.terminal import typed
from rs_factory_tests.posting.destinations.accounts import Accounts
from rs_factory_tests.report.test_week import QUIET_DAY


class Killed(BaseException):
    pass


def stock(shop, count=8, **plan):
    shop.brand(plan={"per_week": {"shorts": 7}, "days_ahead": 5} | plan)
    for n in range(count):
        shop.add(f"c{n}", status="", price=str(400 + n), category=f"Kind {n}")


def plan(shop, *days, **options):
    return run_planner(Shop([shop.works.factory]), *days, **options)


def planned(shop):
    return [row for row in shop.rows() if row["planned_for"] and row["status"] != "cancelled"]


def days_pass(shop, days):
    for _ in range(days):
        shop.clock.sleep(86_400)
        plan(shop)
        shop.run()


def test_it_adds_ordinary_rows_once_and_a_dry_run_adds_none(shop):
    stock(shop)
    foreseen = [post.cells for post in plan(shop, dry_run=True).decisions.new]
    assert (len(foreseen), planned(shop)) == (5, [])
    plan(shop)
    plan(shop)
    assert [{name: text for name, text in row.items() if text} for row in planned(shop)] == foreseen
    first = foreseen[0]
    assert first.keys() == {"id", "made_from", "format", "platform", "post_at", "status", "planned_for"}
    assert (first["post_at"], first["status"], first["platform"]) == ("2027-01-16 11:30", "pending", "shorts")
    assert first["planned_for"] == f"Cup {first['made_from']}: its turn to be shown"


def test_without_a_plan_nothing_is_planned_or_due(shop):
    shop.add("cup", status="")
    before = (shop.home / "products.csv").read_bytes()
    assert (is_due(Shop([shop.works.factory])), plan(shop).brands) == (False, [])
    assert (shop.home / "products.csv").read_bytes() == before


@pytest.mark.parametrize(
    ("keys", "named"),
    [
        ({"per_week": {"facebok": 7}}, "plan.per_week.facebok: name one of"),
        ({"per_week": {"tiktok": -1}}, "plan.per_week.tiktok"),
        ({"per_week": {"tiktok": 1, "TikTok": 2}}, "plan.per_week: name each platform once"),
        ({"per_week": {"tiktok": True}}, "plan.per_week.tiktok: write a whole number"),
        ({"per_week": 7}, "plan.per_week"),
        ({"per_week": {"articles": 1}}, "plan.per_week.articles"),
        ({"day_ahead": 3}, "plan.day_ahead is not a setting. Did you mean plan.days_ahead?"),
        ({"days_ahead": 5000}, "plan.days_ahead"),
        ({"rest_days": False}, "plan.rest_days"),
        ({"rest_days": "a month"}, "plan.rest_days"),
        ({"quiet": ["2027-02-30"]}, "plan.quiet"),
        ({"country": "Siam"}, "plan.country"),
        ({"occasions": [{"name": " ", "dates": "1 May"}]}, "plan.occasions.0.name"),
        ({"occasions": [{"name": "Fair"}]}, "plan.occasions.0.dates"),
        ({"occasions": [{"name": "Fair", "dates": "1 May", "theme": "neon"}]}, "plan.occasions.0.theme"),
    ],
)
def test_a_mistake_names_its_key_and_plans_nothing(shop, keys, named):
    stock(shop, 1, **keys)
    (mistake,) = plan(shop).mistakes
    assert (named in mistake.en, named in mistake.th, planned(shop)) == (True, True, [])


def test_a_plan_may_have_thai_digits_a_blank_quiet_and_categories_in_one_string(shop):
    fair = {"name": "the fair", "dates": "20 Jan", "categories": "เหรียญ โล่, kind 3", "rest_days": "๔๐"}
    stock(shop, per_week={"Shorts": "๗"}, quiet="", occasions=fair)
    shop.type("c5", category="โล่")
    new = plan(shop, dry_run=True).decisions.new
    assert (len(new), {new[0].why("en"), new[2].why("en")}) == (
        5,
        {"Cup c3: for the fair", "Cup c5: for the fair"},
    )


def test_a_thai_shops_product_with_only_a_model_name_is_planned_in_thai(shop):
    stock(shop, 0)
    shop.configure(shop={"language": "th"})
    shop.add("bare", status="", language="", product="Crystal CR-12", description="")
    shop.add("english", status="", language="", description="A gold cup on a walnut base.")
    new = plan(shop, dry_run=True).decisions.new
    assert {post.lead: post.cells.get("language") for post in new} == {"bare": "th", "english": None}


def test_the_samples_plan_works_once_its_marks_are_removed(shop):
    sample = (Path(__file__).parents[2] / "assets/brands/example/brand.toml").read_text("utf-8")
    lines = sample[sample.index("# [plan]") :].split("\n\n")[0].splitlines()
    shop.brand(**tomllib.loads("\n".join(line.removeprefix("#") for line in lines)))
    shop.add("shield", status="", category="Plaques")
    shop.clock.sleep(230 * 86_400)
    assert "for retirement" in plan(shop, dry_run=True).decisions.new[0].reason.en


def test_only_products_with_a_photo_that_can_be_bought_are_planned_and_they_need_no_id(shop):
    stock(shop, 0)
    unfit = [
        {"photos": ""},
        {"stock": "หมด"},
        {"status": "cancelled"},
        {"status": "do not post"},
        {"status": "Draft"},
        {"status": "ฉบับร่าง"},
        {"offer_ends": "soon"},
        {"made_from": "c0"},
    ]
    for n, cells in enumerate(unfit):
        shop.add(f"c{n}", **{"status": ""} | cells)
    shop.add("", status="", product="Nameless cup")
    shop.add("twin", status="", product="Nameless Cup", platform="line")
    plan(shop)
    (row,) = planned(shop)
    assert shop.row(row["made_from"])["product"] == "Nameless cup"


@pytest.mark.parametrize("lands", [False, True])
def test_a_kill_before_or_after_the_write_gives_no_slot_a_second_row_and_loses_none(shop, lands):
    def write_all(*arguments):
        if lands:
            really_write(*arguments)
        raise Killed

    stock(shop)
    really_write = CsvSheet.write_all
    for _ in ("adding", "replacing"):
        with mock.patch.object(CsvSheet, "write_all", write_all), suppress(Killed):
            plan(shop)
        plan(shop)
        assert sorted(row["post_at"][:10] for row in planned(shop)) == [
            f"2027-01-{day}" for day in range(16, 21)
        ]
        assert not [row for row in planned(shop) if shop.row(row["made_from"])["stock"]]
        shop.type(planned(shop)[0]["made_from"], stock="0")


def test_a_slot_stays_empty_once_a_person_has_cancelled_deleted_or_moved_its_row(shop):
    stock(shop)
    plan(shop)
    ids = [row["id"] for row in planned(shop)]
    shop.type(ids[0], status="cancelled")
    shop.delete(ids[1])
    shop.type(ids[2], post_at="2027-02-20 10:00")
    assert plan(shop).decisions.new == []
    shop.works.make_a_pass()
    assert plan(shop).decisions.new == []


def test_a_persons_row_takes_a_slot_before_any_pass_has_seen_it_and_is_never_moved(shop):
    stock(shop)
    shop.add("theirs", post_at="17 Jan 2027 9am")
    plan(shop)
    assert [row["post_at"][8:10] for row in planned(shop)] == ["16", "18", "19", "20"]
    assert shop.row("theirs")["post_at"] == "17 Jan 2027 9am"


@pytest.mark.parametrize(
    ("edit", "is_theirs"),
    [
        ({"hook": "Look at this"}, True),
        ({"post_text": "Ours"}, True),
        ({"post_at": "2027-01-20 15:00"}, True),
        ({"post_at": "1/20/2027 11:30"}, False),
        ({"enquiries": "2"}, False),
    ],
)
def test_a_row_that_a_person_edits_is_theirs_from_then_on(shop, edit, is_theirs):
    stock(shop)
    plan(shop)
    shop.works.make_a_pass()
    row = planned(shop)[-1]
    shop.type(row["id"], **edit)
    plan(shop)
    shop.type(row["id"], **{column: row[column] for column in edit})
    shop.type(row["made_from"], stock="0")
    plan(shop)
    assert shop.row(row["id"])["status"] == ("pending" if is_theirs else "cancelled")


def test_a_row_is_made_three_days_before_its_post_and_then_posted(shop):
    stock(shop, days_ahead=4)
    plan(shop)
    outcome = shop.works.run()
    assert [row["status"] for row in planned(shop)] == ["done", "done", "done", "pending"]
    assert (outcome.queued, outcome.early, "three days before" in planned(shop)[3]["note"]) == (0, 1, True)
    shop.clock.sleep(86_400)
    shop.run()
    assert (planned(shop)[3]["post_at"], planned(shop)[3]["status"]) == ("2027-01-19 19:00", "pending")
    shop.clock.sleep(7 * 3600)
    shop.run()
    assert (planned(shop)[3]["status"], len(shop.received)) == ("done", 1)


def test_a_sold_out_products_row_is_replaced_and_nobody_is_alerted(shop):
    stock(shop, days_ahead=1)
    plan(shop)
    shop.run()
    (old,) = planned(shop)
    shop.type(old["made_from"], stock="sold out")
    shop.run()
    days_pass(shop, 1)
    shop.clock.sleep(7 * 3600)
    shop.run()
    (post,) = shop.received
    assert f"Cup {old['made_from']}" not in post
    assert ("withdrawn, as" in shop.row(old["id"])["planned_for"], shop.alerts("outdated")) == (True, [])


@pytest.mark.parametrize("word", ["draft", "ยังไม่พร้อม"])
def test_a_product_that_is_set_aside_is_not_posted_even_before_the_next_plan(shop, word):
    stock(shop, 2, days_ahead=1)
    plan_unattended(factories := Shop([shop.works.factory]))
    shop.run()
    plan_unattended(factories)
    (old,) = planned(shop)
    shop.type(old["made_from"], status=word)
    shop.run()
    assert is_due(factories)
    shop.clock.sleep(86_400)
    shop.run()
    plan(shop)
    assert (shop.received, shop.row(old["id"])["status"]) == ([], "cancelled")
    assert shop.row(old["made_from"])["status"] == word


def test_a_planned_row_goes_by_its_products_name_in_alerts_and_status(shop):
    stock(shop, 1, days_ahead=1)
    plan(shop)
    shop.run()
    (done,) = (each for each in shop.works.factory.ledger.events.between(0, 1e12) if each.kind == "done")
    assert (done.name, typed(shop.home, "status").count("Cup c0") > 1) == ("Cup c0", True)


def test_a_collection_whose_title_a_new_price_makes_false_is_replaced_and_nobody_is_asked(shop):
    stock(shop, 0, days_ahead=3, rest_days=0)
    for name in "abc":
        shop.add(name, status="")
    plan(shop)
    shop.run()
    (row,) = (row for row in planned(shop) if row["product"] == "Three picks under 500 baht")
    shop.type("b", price="520")
    shop.run()
    plan(shop)
    assert (shop.row(row["id"])["status"], len(planned(shop))) == ("cancelled", 3)
    assert shop.alerts("review", "outdated") == []


def test_a_paid_row_is_remade_at_its_new_price_on_the_footage_already_bought(shop):
    shop.use_paid_providers()
    stock(shop, 1, days_ahead=1)
    (post,) = plan(shop).decisions.new
    shop.run()
    assert float(planned(shop)[0]["cost"]) <= post.usd < 1.5 * float(planned(shop)[0]["cost"])
    shop.type("c0", price="590")
    shop.run()
    plan(shop)
    shop.run()
    shop.clock.sleep(86_400)
    shop.run()
    assert (["590" in each for each in shop.received], shop.charges) == ([True], (2, 2, 1))
    assert shop.alerts("outdated") == []


def test_planned_pictures_buy_nothing_and_go_on_while_the_queue_is_paused_for_money(shop):
    shop.use_paid_providers()
    shop.configure(budget={"per_month": 0})
    stock(shop, 2, per_week={"facebook": 7}, days_ahead=2)
    shop.add("theirs")
    shop.run()
    plan(shop)
    shop.works.run()
    assert [(row["format"], row["status"]) for row in planned(shop)] == [
        ("carousel", "done"),
        ("poster", "done"),
    ]
    assert (shop.charges, shop.row("theirs")["status"]) == ((0, 0, 0), "pending")
    assert len(shop.alerts("paused", "resumed")) == 1


def test_a_product_whose_offer_has_ended_is_posted_at_its_usual_price(shop):
    stock(shop, 0, days_ahead=1)
    shop.add("cup", status="", price="350", old_price="590", offer_ends=shop.day(-2))
    plan(shop)
    shop.run()
    days_pass(shop, 1)
    assert [("590" in post, "350" in post) for post in shop.received] == [(True, False)]


def test_line_is_asked_how_many_broadcasts_the_month_has_room_for(shop):
    stock(shop, per_week={"line": 7})
    with Accounts(shop.home, shop.clock) as accounts:
        line = accounts.line()
        line.quota, line.used = 500, 200
        decided = plan(shop).decisions
    assert (len(decided.new), "LINE has too few messages" in decided.notes[0].en) == (2, True)


def test_the_schedule_plans_daily_and_when_something_changes_and_alerts_once(shop):
    factories = Shop([shop.works.factory])

    def ticks():
        shop.works.make_a_pass()
        return is_due(factories) and bool(plan_unattended(factories))

    stock(shop, 2)
    assert [ticks(), ticks()] == [True, False]
    shop.type("c0", stock="0")
    assert [ticks(), ticks()] == [True, False]
    shop.clock.sleep(86_400)
    with mock.patch.object(CsvSheet, "read", side_effect=PassingError("Down")), pytest.raises(PassingError):
        plan_unattended(factories)
    assert not ticks()
    shop.clock.sleep(3600)
    assert [ticks(), ticks()] == [True, False]
    assert ["too few products" in alert for alert in shop.alerts("plan")] == [True]
    shop.type("c1", stock="0")
    assert ticks()
    assert ["no product has a photo" in alert for alert in shop.alerts("plan")] == [False, True]


def test_a_product_is_new_only_if_it_came_after_the_catalogue(shop):
    stock(shop, days_ahead=1)
    assert [post.favour for post in plan(shop).decisions.new] == [""]
    shop.add("fresh", status="")
    assert [(post.products[0], post.favour) for post in plan(shop, 2).decisions.new] == [("fresh", "new")]


def test_typed_enquiries_reach_the_planner(shop):
    stock(shop, 0)
    for n in range(16):
        shop.add(
            f"old{n}",
            post_at=f"{shop.now() + timedelta(n + 1):%Y-%m-%d} 19:00",
            format=("reel", "showcase")[n % 2],
        )
    shop.works.make_a_pass(launch=True)
    for n in range(16):
        shop.type(f"old{n}", enquiries="5" if n % 2 else "1")
    shop.works.make_a_pass()
    shop.clock.sleep(20 * 86_400)
    plan(shop)
    lessons = PlannerMemory.load(shop.works.factory.ledger.key_values).lessons
    assert [lesson.en for lesson in lessons] == ["the showcase format has done well"]


def test_the_weekly_page_says_what_is_coming_and_why_and_what_was_left_empty(shop):
    stock(shop, 2)
    shop.type("c0", product="<b>Cup</b> & saucer", old_price="900")
    plan(shop)
    shop.delete(next(row["id"] for row in planned(shop) if row["made_from"] == "c1"))
    shop.works.make_a_pass()
    factory = shop.works.factory
    day = replace(QUIET_DAY, week=gather_week(Shop([factory]), shop.now().date(), shop.home))
    page = daily.publish(day, factory.settings, factory.ledger.key_values, shop.clock).week.read_text("utf-8")
    assert ("Cup &amp; saucer: on offer" in page, "too few products" in page, "Cup c1" in page) == (
        True,
        True,
        False,
    )


@pytest.mark.parametrize("kind", ["google_sheet", "airtable"])
def test_it_plans_in_a_shared_table_that_lacks_its_columns(shop, kind):
    getattr(shop, f"use_{kind}")()
    stock(shop, 3, days_ahead=2)
    plan(shop)
    shop.works.make_a_pass()
    shop.type(planned(shop)[0]["made_from"], photos="")
    decided = plan(shop).decisions
    assert (len(decided.withdrawn), len(decided.new), len(planned(shop))) == (1, 1, 2)
