"""The guides that the planner asks for, held against the real gate."""

import pytest

from rs_factory.engine.factory import Shop
from rs_factory.planner.shell import run_planner
from rs_factory_tests.articles.conftest import _plain_covers  # noqa: F401  # a fixture
from rs_factory_tests.articles.topics import Topics

WORDS = {
    "Cups": (
        "Two wide handles let a pair of children lift it.",
        "Its walnut base is heavy enough for a field.",
    ),
    "Medals": (
        "It hangs on a woven ribbon in your team colours.",
        "The back is left plain for an engraving.",
    ),
}


@pytest.fixture
def topics(shop):
    shop.brand(plan={"per_week": {"articles": 7}, "days_ahead": 3})
    return Topics(shop)


def add(shop, category, descriptions):
    for n, description in enumerate(descriptions):
        name = f"{category}{n}"
        shop.add(name, product=f"Model {name[0]}{n}", category=category, description=description, status="")


def plan(topics):
    return run_planner(Shop([topics.products.factory, topics.works.factory])).decisions


def test_each_category_gets_a_guide_that_passes_the_gate_and_then_it_says_that_none_is_left(shop, topics):
    for category, descriptions in WORDS.items():
        add(shop, category, descriptions)
    assert "Articles: 1 fewer" in plan(topics).notes[0].en
    topics.products.make_a_pass()
    topics.works.run()
    assert sorted((row["topic"], row["status"]) for row in topics.rows()) == [
        ("Cups: a buying guide", "done"),
        ("Medals: a buying guide", "done"),
    ]
    assert plan(topics).new == []


@pytest.mark.parametrize("first_is_written", [False, True])
def test_a_guide_that_would_say_the_same_as_another_is_not_planned(shop, topics, first_is_written):
    pasted = " ".join(sentence for sentences in WORDS.values() for sentence in sentences)
    add(shop, "Cups", [pasted, pasted])
    if first_is_written:
        topics.make(topic="Our cups", facts="", made_from="Cups0 Cups1")
    add(shop, "Medals", [pasted, pasted])
    assert len(plan(topics).new) == (0 if first_is_written else 1)
