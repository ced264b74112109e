"""One Zernio key reaches every network that Zernio serves."""

import pytest
from pydantic import ValidationError

from rs_factory.posting.channels import Channel
from rs_factory.posting.destinations import account_checks
from rs_factory.posting.publish.publish_once import State
from rs_factory.settings import load_settings
from rs_factory.settings.posting import ZERNIO_NETWORKS, Zernio
from rs_factory.sheet.cells import parse_platforms
from rs_factory_tests.posting.destinations.poster import make_pictures, make_video
from rs_factory_tests.servers import zernio


def test_each_network_takes_the_most_that_its_limits_allow_and_nothing_more(poster_for, tmp_path):
    poster = poster_for("threads pictures")
    poster.service.processing_seconds = 0
    assert set(ZERNIO_NETWORKS) == set(zernio.ACCOUNTS)
    for seed, channel in enumerate(map(Channel, ZERNIO_NETWORKS.values())):
        poster.channel, limits, before = channel, channel.limits, len(poster.service.posts)
        text = "a" * min(limits.characters, 2200)
        made = make_video(tmp_path, seed, text=text), make_pictures(tmp_path, seed, slides=5, text=text)
        for post in (posts := [limits.fit(each) for each in made if limits.takes(each)]):
            poster.next_post(post)
            assert poster.send().state is State.POSTED, channel
        assert [post.text for post in poster.service.posts[before:]] == [text] * len(posts)
        poster.change(text=f"{text}a")
        assert bool(poster.destination.objections(poster.post)) == (limits.characters <= 2200), channel


def test_a_pin_and_a_google_post_lead_to_the_product_and_telegram_reads_no_markup(poster_for, tmp_path):
    poster, url = poster_for("threads pictures"), "https://shop.example/cup"
    poster.accounts.configure("zernio", options={"pinterest": {"boardId": "42"}})
    for seed, channel in enumerate((Channel.PINTEREST, Channel.GOOGLE_BUSINESS, Channel.TELEGRAM)):
        poster.channel = channel
        poster.next_post(channel.limits.fit(make_video(tmp_path, seed, url=url, text="A <b> & B")))
        poster.send()
    pin, google, telegram = (job.body for job in poster.service.jobs.values())
    assert {"boardId": "42", "link": url}.items() <= pin["platforms"][0]["platformSpecificData"].items()
    assert google["platforms"][0]["platformSpecificData"]["callToAction"]["url"] == url
    assert poster.service.posts[1].pictures == [((tmp_path / "cover 1.jpg").read_bytes(), "ถ้วยแชมป์")]
    assert telegram["content"] == "A &lt;b&gt; &amp; B"


def test_a_synthetic_reel_gets_facebooks_ai_label(poster_for, tmp_path):
    poster = poster_for("threads pictures")
    poster.channel = Channel.FACEBOOK
    poster.next_post(make_video(tmp_path, 1, synthetic=True))
    poster.send()
    (job,) = poster.service.jobs.values()
    assert job.body["platforms"][0]["platformSpecificData"] == {"contentType": "reel", "isAiGenerated": True}


def test_doctor_tries_each_account_and_gives_the_line_for_one_that_is_not_named(accounts):
    accounts.zernio("threads")
    found = {
        name: check() for name, check in account_checks(load_settings(accounts.home), accounts.clock).items()
    }
    assert list(found) == ["zernio example", "threads example"]
    assert 'google_business = "id-googlebusiness"' in found["zernio example"]
    assert "id-threads" not in found["zernio example"]


def test_networks_are_known_as_people_type_them():
    named = Zernio.model_validate({"accounts": {"Google Business": 1, "X": "2", "Threads": " 3 "}})
    assert named.accounts == {"google_business": "1", "twitter": "2", "threads": "3"}
    assert parse_platforms("Google Business, X และ เธรด") == tuple(named.accounts)
    with pytest.raises(ValidationError, match="Zernio posts to tiktok, instagram"):
        Zernio.model_validate({"accounts": {"line": "1"}})
    with pytest.raises(ValidationError, match=r"under the heading \[post.zernio.accounts"):
        Zernio.model_validate({"instagram": "1"})
