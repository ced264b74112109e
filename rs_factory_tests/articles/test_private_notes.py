"""Words that were stored when knowledge.md could be published do not go out."""

import json

import pytest

from rs_factory.articles.posts import POSTS
from rs_factory.catalogue.objections import ObjectionKind, of_kind
from rs_factory.engine.freshness import objections_to_delivery

SECRET = "We buy each cup from a potter for 120 baht."


@pytest.fixture
def objection(topics, tmp_path):
    def ask_the_guard():
        made_from = POSTS.content(topics.works.factory, "t1", {}, tmp_path).made_from
        found = objections_to_delivery(topics.works.factory, "t1", made_from, {}, ())
        return next(
            (each.text for each in of_kind(found, ObjectionKind.HELD) if each.subject != "sample"), None
        )

    return ask_the_guard


@pytest.mark.parametrize("approved_later", [False, True])
def test_a_stored_article_that_quotes_private_notes_is_held_until_they_are_public(
    topics, objection, approved_later
):
    topics.shop.add_brand("example", review=approved_later)
    (public := topics.shop.home / "brands/example/public.md").write_text(f"## Ordering\n{SECRET}")
    assert SECRET in topics.make()["body"]
    knowledge = public.rename(public.with_name("knowledge.md")).read_text()
    if approved_later:
        body = topics.row()["body"] + "\n\nCome and see."
        assert topics.make(body=body, status="approved")["status"] == "done"
    else:
        (file,) = topics.shop.home.glob(".state/media/**/*t1/topic.json")
        stored = json.loads(file.read_text())
        stored["value"]["brand"]["knowledge"] = stored["value"]["brand"].pop("public")
        file.write_text(json.dumps(stored))
    assert SECRET in objection().en
    public.write_text(knowledge)
    assert objection() is None


def test_a_person_may_type_what_the_notes_also_say(topics, objection):
    (topics.shop.home / "brands/example/knowledge.md").write_text(SECRET)
    assert topics.make(body=f"Our cups are made nearby. {SECRET}")["status"] == "done"
    assert objection() is None
