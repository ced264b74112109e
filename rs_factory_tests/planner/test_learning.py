"""What the planner makes of results."""

from collections import Counter
from datetime import timedelta

import pytest

from rs_factory.planner import learning
from rs_factory.planner.planning import decide
from rs_factory.planner.values import Standing
from rs_factory_tests.planner.audience import Audience, enquiries_by_rotation, enquiries_when_learning
from rs_factory_tests.planner.situations import NOW, products, situation

SHELF = products(120)
PAST = decide(situation(SHELF, now=NOW - timedelta(63), days=60)).new


def with_results(results):
    return [post.model_copy(update={"standing": Standing.FIXED} | results(post)) for post in PAST]


def after(results, days=28):
    """The plan that follows two months in which each post had these results."""
    return decide(situation(SHELF, posts=with_results(results), days=days))


def formats(decided):
    return Counter(post.format for post in decided.new)


@pytest.mark.parametrize("count", ["orders", "enquiries", "views"])
def test_it_leans_toward_a_format_that_did_well_says_so_and_still_tries_the_others(count):
    decided = after(lambda post: {count: 6 if post.format == "poster" else 2})
    assert (formats(decided)["poster"] >= 12, len(formats(decided))) == (True, 5)
    assert [lesson.en for lesson in decided.lessons] == ["the poster format has done well"]
    assert all(
        "poster format has done well" in post.reason.en for post in decided.new if post.format == "poster"
    )


def test_an_order_counts_for_more_than_an_enquiry_and_that_for_more_than_any_views():
    results = {"reel": {"orders": 1}, "poster": {"enquiries": 1}, "showcase": {"views": 90_000}}
    posts = with_results(lambda post: {"views": 100} | results.get(post.format, {}))
    tastes = learning.learn(situation(SHELF, posts=posts))
    reel, poster, showcase, other = (
        tastes.weight("facebook", format=each) for each in (*results, "carousel")
    )
    assert reel > poster > showcase > other


def test_what_did_badly_is_still_tried_beside_two_that_did_well():
    decided = after(lambda post: {"enquiries": 6 * (post.format in ("reel", "poster"))})
    assert len(formats(decided)) == 5


def test_it_leans_toward_an_hour_that_did_well():
    hours = Counter(
        post.at.hour for post in after(lambda post: {"enquiries": 1 + 2 * (post.at.hour == 19)}).new
    )
    assert hours[19] > 3 * hours[11] > 0


def test_a_product_that_did_well_twice_comes_back_before_one_that_was_never_shown():
    twice = {PAST[3].at, PAST[20].at}
    decided = after(
        lambda post: {"enquiries": 9, "products": ("p119",)} if post.at in twice else {"enquiries": 1}, 7
    )
    assert ["it did well before" in post.reason.en for post in decided.new if post.products[0] == "p119"] == [
        True
    ]


@pytest.mark.parametrize("usual", [0, 1])
def test_one_lucky_post_changes_nothing(usual):
    lucky = after(lambda post: {"enquiries": usual, "orders": 80 * (post is PAST[7])})
    assert (lucky.new, lucky.lessons) == (after(lambda _: {}).new, [])


def test_learning_brings_a_simulated_audience_with_tastes_more_enquiries_than_rotation():
    audiences = [Audience(seed, has_tastes=True) for seed in range(3)]
    learned, rotated = (
        sum(way(each, every=10) for each in audiences)
        for way in (enquiries_when_learning, enquiries_by_rotation)
    )
    assert learned > 1.15 * rotated


def test_learning_costs_a_simulated_audience_without_tastes_nothing(monkeypatch):
    def share():
        audiences = [Audience(seed, has_tastes=False) for seed in range(3)]
        learned = sum(enquiries_when_learning(each, every=10) for each in audiences)
        return learned / sum(enquiries_by_rotation(each, every=10) for each in audiences)

    assert share() >= 1
    # A planner that believes every lead repeats itself, and tires them.
    monkeypatch.setattr(learning, "_PROOF", 1e-99)
    assert share() < 0.98
