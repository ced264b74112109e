"""The pure planner: which slots it fills, with what, and when it takes a row back."""

from collections import Counter
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from itertools import pairwise

import pytest

from rs_factory.catalogue.money import money_in
from rs_factory.planner.planning import decide, spending
from rs_factory.planner.values import Funds, KnownPost, Standing
from rs_factory_tests.planner.situations import NOW, ZONE, candidate, products, situation

WEEK = {"per_week": {"facebook": 7, "tiktok": 4, "line": 1}}
PAID = Funds(video_usd=0.1, footage_usd=0.84)


def planned(*arguments, **keys):
    return decide(situation(*arguments, **keys)).new


def typed(days, **fields):
    return KnownPost(row_id="typed", channel="facebook", at=NOW.replace(hour=19) + timedelta(days), **fields)


def standing(post, value):
    return post.model_copy(update={"standing": value})


def on(day):
    return datetime.fromisoformat(f"{day} 09:00").replace(tzinfo=ZONE)


def test_each_week_gets_its_posts_spread_over_its_days():
    posts = planned(plan=WEEK)
    assert Counter(post.channel for post in posts) == {"facebook": 14, "tiktok": 8, "line": 2}
    assert len({(post.channel, post.at.date()) for post in posts}) == 24
    assert (posts[0].at.date(), posts[-1].at.date()) == (date(2027, 6, 7), date(2027, 6, 20))
    assert {post.at.time() for post in posts} == {time(11, 30), time(19)}


def test_the_same_situation_gives_the_same_plan_and_a_second_run_adds_nothing():
    shelf = [*products(40), candidate("sale", old_price="600", offer_ends="2027-06-12")]
    first = planned(shelf, plan=WEEK)
    again = decide(situation(shelf, plan=WEEK, posts=first))
    assert (planned(shelf[::-1], plan=WEEK) == first, again.new, again.withdrawn) == (True, [], [])


def test_platforms_of_one_channel_share_its_days_and_any_spelling_names_them():
    posts = planned(plan={"per_week": {"IG Reels": 3, "ไอจี": 4}}, days=7)
    assert Counter(post.cells["platform"] for post in posts) == {"reels": 3, "instagram": 4}
    assert len({post.at.date() for post in posts}) == 7
    assert not [p for p in posts if p.cells["platform"] == "reels" and p.format in ("poster", "carousel")]


def test_more_posts_than_a_day_has_times_are_left_out_with_a_note():
    decided = decide(situation(plan={"per_week": {"facebook": 21}}, days=7))
    assert (len({post.at for post in decided.new}), "post.times" in decided.notes[0].en) == (14, True)


@pytest.mark.parametrize("day", range(1, 8))
def test_a_persons_post_counts_toward_the_week_whatever_its_day(day):
    assert len(planned(plan={"per_week": {"facebook": 3}}, days=7, posts=[typed(day)])) == 2


def test_a_planned_row_gives_way_to_one_that_a_person_adds_later():
    decided = decide(situation(posts=[*planned(days=7), typed(5)], days=7))
    assert ([post.at.date() for post in decided.withdrawn], decided.new) == ([typed(5).at.date()], [])


def test_a_slot_that_a_person_emptied_stays_empty():
    first, *others = planned()
    assert planned(posts=[standing(first, Standing.EMPTIED), *others]) == []


def test_categories_and_formats_take_turns():
    posts = planned(days=30)
    category = {each.product.id: each.product.category for each in products(60)}
    assert all(a.format != b.format for a, b in pairwise(posts))
    assert all(category[a.products[0]] != category[b.products[0]] for a, b in pairwise(posts))
    assert {post.format for post in posts} == {"showcase", "reel", "carousel", "poster", "countdown"}
    assert min(Counter(category[post.products[0]] for post in posts).values()) >= 4


def test_too_few_products_give_fewer_posts_and_a_note():
    decided = decide(situation(products(5)))
    assert len({post.products[0] for post in decided.new}) == len(decided.new) == 5
    assert decided.notes[0].en.startswith("Facebook: 9 fewer than asked for, as there are too few products")


def test_a_small_catalogue_settles_into_an_even_pace():
    days = [post.at.date() for post in planned(products(15), days=92)]
    assert {(b - a).days for a, b in pairwise(days[16:])} <= {2, 3}


def test_a_product_comes_back_after_its_rest_in_another_format_on_the_footage_that_was_bought():
    before, shelf = (
        typed(-25, products=("cup",), format="showcase"),
        [candidate("cup", {"has_footage": True})],
    )
    (post,) = planned(
        shelf,
        plan={"per_week": {"shorts": 7}},
        budget=PAID,
        posts=[before.model_copy(update={"channel": "youtube"})],
    )
    assert timedelta(30) <= post.at - before.at < timedelta(32)
    assert (post.format, post.usd, post.reason.en[:20]) == ("reel", 0.1, "back after a rest of")


def test_new_products_offers_and_testimonials_come_first():
    praised = candidate("praised", {"formats": ("showcase", "testimonial")})
    shelf = [*products(200), candidate("new", {"is_new": True}), candidate("sale", old_price="600"), praised]
    leads = {post.products[0]: post for post in planned(shelf, days=6)}
    assert (leads["new"].reason.en, leads["sale"].reason.en[-8:]) == ("new in the shop", "on offer")
    assert leads["praised"].format == "testimonial"


def test_offers_never_run_on_two_days_in_a_row():
    shelf = [*products(30), *(candidate(f"s{n}", old_price="600") for n in range(30))]
    assert [post.favour for post in planned(shelf, days=6)] == ["offer", ""] * 3


def test_a_short_offer_takes_a_routine_posts_place_and_is_posted_while_it_runs():
    shelf = [*products(60), candidate("flash", old_price="600", offer_ends="2027-06-09")]
    decided = decide(situation(shelf, posts=planned()))
    ((old,), (new,)) = decided.withdrawn, decided.new
    assert (new.products[0], new.at, new.at < on("2027-06-10")) == ("flash", old.at, True)


def test_no_post_is_made_at_one_price_to_go_out_at_another():
    shelf, plan = [candidate("cup", old_price="600", offer_ends="2027-06-09")], {"rest_days": 0}
    assert [post.at.day for post in planned(shelf, plan=plan, days=7)] == [7, 8, 9, 13]


@pytest.mark.parametrize(
    ("category", "language", "prices", "title"),
    [
        ("Awards", "en", ("250", "S 300 / L 480", "499"), "Three awards under 500 baht"),
        ("Awards", "en", ("250", "300", "500"), "Three awards under 600 baht"),
        ("Necklace", "en", ("$14.99", "$42", "$47.50"), "Three necklace picks under $50"),
        ("Awards", "en", ("250", "from 300", "350"), "Three awards to choose from"),
        ("Awards", "en", ("250", "$30", "350"), "Three awards to choose from"),
        ("Awards", "en", ("250", "ask", "350"), "Three awards to choose from"),
        ("Womens", "en", ("250", "300", "350"), "Three picks under 400 baht for women"),
        ("Mens", "en", ("$98", "$188", "$310"), "Three picks under $350 for men"),
        ("Kids'", "en", ("250", "ask", "350"), "Three picks for children"),
        ("Snow Boots", "en", ("250", "300", "350"), "Snow Boots: three picks under 400 baht"),
        ("Sale items", "en", ("250", "300", "350"), "Three picks under 400 baht"),
        ("Under 300", "en", ("250", "300", "350"), "Three picks under 400 baht"),
        ("Others", "en", ("250", "300", "350"), "Three picks under 400 baht"),
        ("สินค้าขายดี", "th", ("250", "300", "350"), "สินค้า 3 แบบ ราคาไม่ถึง 400 บาท"),
        ("Plans", "en", ("250/month", "300", "350"), "Three plans to choose from"),
        ("ถ้วยรางวัล", "th", ("250", "300", "1,250"), "ถ้วยรางวัล 3 แบบ ราคาไม่ถึง 1,500 บาท"),
        ("ถ้วยรางวัล", "en", ("250", "300", "350"), "Three picks under 400 baht"),
    ],
)
def test_a_collections_title_is_true_of_every_size_of_every_product(category, language, prices, title):
    shelf = [
        candidate(f"p{n}", {"language": language}, category=category, price=p) for n, p in enumerate(prices)
    ]
    posts = planned(shelf, plan={"rest_days": 0})
    assert [post.cells["product"] for post in posts if len(post.products) > 1] == [title]


def test_a_collections_products_are_near_in_price():
    shelf = [candidate(f"p{n}", price=str(100 + n + 5000 * (n % 2))) for n in range(60)]
    collections = [post.products for post in planned(shelf) if len(post.products) > 1]
    assert {len({int(each[1:]) % 2 for each in ids}) for ids in collections} == {1}


def test_a_collection_whose_title_stops_being_true_is_replaced():
    posts = planned()
    collection = next(post for post in posts if post.ceiling)
    dearer = candidate(collection.products[1], category=collection.category, price=str(collection.ceiling[0]))
    decided = decide(situation([*products(60), dearer], posts=posts))
    assert collection.at in [post.at for post in decided.withdrawn]
    assert len(decided.new) == len(decided.withdrawn)


def test_a_row_that_fails_is_replaced_by_another_product_three_times_at_most():
    posts, leads = planned(days=1), set()
    for _ in range(3):
        leads.add(posts[-1].products[0])
        decided = decide(situation(days=1, posts=[*posts[:-1], standing(posts[-1], Standing.FAILED)]))
        posts = [*posts[:-1], *decided.withdrawn, *decided.new]
    assert (len(leads), decided.new) == (3, [])


def test_rows_whose_day_passed_while_the_factory_was_off_are_not_made_late():
    decided = decide(situation(now=NOW + timedelta(4), posts=planned()))
    assert [post.at.day for post in decided.withdrawn] == [7, 8, 9]


def test_the_months_money_is_spread_and_free_formats_carry_on():
    budget = replace(PAID, per_month=5, spent={date(2027, 6, 2): 1})
    posts = planned(budget=budget, days=24)
    paid = [post for post in posts if post.usd]
    assert (len(posts), 3 < sum(post.usd for post in posts) <= 4) == (24, True)
    assert paid[-1].at - paid[0].at > timedelta(10)
    assert any("to keep within the budget" in post.reason.en for post in posts)


def test_no_days_or_videos_budget_is_passed():
    posts = planned(budget=replace(PAID, per_day=1), plan=WEEK)
    assert 0.9 < max(spending(posts, NOW.date()).values()) <= 1
    assert max(post.usd for post in planned(budget=replace(PAID, per_video=0.5))) == 0.1


def test_a_channel_with_no_free_format_says_when_the_money_is_spent():
    decided = decide(situation(budget=replace(PAID, per_month=0), plan={"per_week": {"youtube": 1}}))
    assert (decided.new, "budget" in decided.notes[0].en) == ([], True)


def test_paid_rows_become_free_ones_when_people_spend_the_money():
    posts = planned(budget=PAID)
    decided = decide(situation(budget=replace(PAID, per_month=9, spent={NOW.date(): 9}), posts=posts))
    assert len(decided.new) == len(decided.withdrawn) == sum(post.usd > 0 for post in posts) > 0
    assert {post.format for post in decided.new} == {"carousel", "poster"}


def test_an_outdated_row_is_remade_if_there_is_money_and_else_replaced():
    posts = [standing(planned(budget=PAID, days=1)[0], Standing.OUTDATED)]
    assert decide(situation(budget=PAID, posts=posts, days=1)).remade == posts
    decided = decide(situation(budget=replace(PAID, per_day=0), posts=posts, days=1))
    assert (decided.remade, [post.usd for post in decided.new]) == ([], [0])


def test_line_gets_no_more_broadcasts_in_a_month_than_it_has_messages_for():
    theirs = typed(20).model_copy(update={"channel": "line"})
    asked = {"plan": {"per_week": {"line": 2}}, "days": 55}
    decided = decide(situation(budget=Funds(broadcasts=(2, 3)), posts=[theirs], **asked))
    assert Counter(post.at.month for post in decided.new) == {6: 1, 7: 3}
    assert "LINE has too few messages" in decided.notes[0].en


def test_no_post_is_planned_on_a_day_of_mourning_or_a_quiet_one():
    days = {post.at.day for post in planned(now=on("2027-10-10"), days=16, plan={"quiet": ["2027-10-20"]})}
    assert set(range(11, 27)) - days == {13, 20, 23, 24}
    assert 16 not in {post.at.day for post in planned(now=on("2026-12-10"))}  # a royal cremation
    assert len(planned(now=on("2027-10-10"), days=16, plan={"country": "us"})) == 16


def test_a_row_on_a_day_that_becomes_quiet_is_withdrawn():
    decided = decide(situation(posts=planned(), plan={"quiet": ["2027-06-09"]}))
    assert ([post.at.day for post in decided.withdrawn], decided.new) == ([9], [])


@pytest.mark.parametrize(
    ("day", "country", "name"),
    [
        ("2027-04-13", "TH", "Songkran"),
        ("2027-02-06", "TH", "Chinese New Year"),
        ("2027-08-12", "TH", "Mother's Day"),
        ("2027-05-09", "US", "Mother's Day"),
        ("2027-11-11", "TH", "11.11"),
        ("2027-06-28", "TH", "payday"),
    ],
)
def test_posts_lead_up_to_an_occasion_in_its_words_and_promise_no_discount(day, country, name):
    posts = planned(now=on(day) - timedelta(5), days=12, plan={"country": country})
    hooks = {post.at.date(): post.cells["hook"] for post in posts if name in post.cells.get("hook", "")}
    assert max(hooks) <= on(day).date() + timedelta(3)
    assert len(set(hooks.values())) == len(hooks)
    assert not [hook for hook in hooks.values() if money_in(hook) or {"%", "sale", "off"} & set(hook.split())]


def test_an_occasion_for_few_products_passes_unmarked_in_a_shop_with_none():
    def hooks(shelf):
        return {
            p.products[0]: p.cells["hook"]
            for p in planned(shelf, now=on("2027-01-10"), days=6)
            if "hook" in p.cells
        }

    assert hooks(products(60)) == {}
    thai = candidate("plaque", {"language": "th"}, product="โล่ขอบคุณคุณครู")
    assert hooks([*products(60), thai]) == {"plaque": "พร้อมรับวันครูหรือยัง"}


def test_the_one_product_for_an_occasion_is_kept_back_for_it():
    shelf = [*products(12), candidate("plaque", category="Thanks", product="Teacher's plaque")]
    posts = planned(shelf, now=on("2026-12-31"))
    assert [post.reason.en for post in posts if "plaque" in post.lead] == ["for Teacher's Day"]
    assert "hook" not in posts[0].cells, "the first of January is no double day"


def test_a_countrys_longer_code_keeps_its_days_of_mourning():
    assert planned(now=on("2027-10-12"), days=1, plan={"country": "tha"}) == []


def test_a_brands_own_occasion_leads_with_its_categories_in_its_theme():
    sports = {
        "name": "sports day",
        "dates": "18 Jun..20 Jun",
        "lead_days": 7,
        "categories": "medal",
        "theme": "sale",
    }
    led = [post for post in planned(plan={"occasions": [sports]}, days=17) if post.favour == "occasion"]
    assert [post.at.day for post in led] == [11, 13, 15, 17, 19]
    assert {int(each[1:]) % 6 for post in led for each in post.products} == {1}
    assert (led[0].cells["hook"], led[0].cells["theme"]) == ("Ready for sports day?", "sale")


def test_no_offer_is_pressed_on_a_buddhist_day():
    shelf = [candidate(f"s{n}", old_price="600") for n in range(9)]
    assert [planned(shelf, now=on(day), days=1)[0].favour for day in ("2027-05-19", "2027-05-20")] == [
        "",
        "offer",
    ]


def test_no_carousel_is_planned_for_a_network_that_would_leave_out_its_products():
    formats = {post.format for post in decide(situation(plan={"per_week": {"bluesky": 7}})).new}
    assert ("poster" in formats, "carousel" in formats) == (True, False)
