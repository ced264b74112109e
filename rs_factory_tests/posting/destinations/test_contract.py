"""What holds for every destination."""

import logging

import pytest

from rs_factory.errors import PauseError
from rs_factory.posting.destination import Counts
from rs_factory.posting.publish.publish_once import State
from rs_factory_tests.posting.destinations.poster import TEXT, kinds, make_article, make_video

VIDEOS = kinds(without="wordpress article")
ACCOUNTS = kinds(without=("reminder", "wordpress article"))
PROCESSED = kinds(without=("reminder", "line", "wordpress"))


def withdraw_secret(poster):
    poster.service.revoked = True
    poster.accounts.secret("WORDPRESS_PASSWORD", "hush-wrong")


@pytest.mark.parametrize("kind", VIDEOS)
def test_a_post_goes_out_once_with_its_file_its_text_and_its_link(poster_for, kind):
    poster = poster_for(kind)
    entry = poster.send()
    asked = poster.service.count()
    assert poster.send() == poster.reopen() == poster.confirm() == entry
    assert poster.service.count() == asked
    (post,) = poster.service.posts
    assert (post.file, post.text, post.link) == (poster.post.video.file.read_bytes(), TEXT, entry.link)
    assert entry.state is (State.HANDED_OVER if kind == "reminder" else State.POSTED)


@pytest.mark.parametrize("kind", VIDEOS)
def test_markup_in_a_name_stays_text(poster_for, kind):
    poster, name = (
        poster_for(kind),
        '<b>King\'s</b> "Cup" & [gallery] <script>alert(1)</script> 100% &amp; {0}',
    )
    poster.change(title=name, text=name)
    poster.send()
    (post,) = poster.service.posts
    assert post.text == (name.replace("<", "‹").replace(">", "›") if kind == "youtube" else name)
    assert not post.title or post.title.endswith(post.text)


@pytest.mark.parametrize("kind", PROCESSED)
@pytest.mark.parametrize("synthetic", [True, False])
def test_the_ai_label_is_on_only_for_what_is_synthetic(poster_for, kind, synthetic):
    poster = poster_for(kind)
    poster.change(synthetic=synthetic)
    poster.send()
    assert [post.ai_label for post in poster.service.posts] == [synthetic]


@pytest.mark.parametrize("kind", PROCESSED)
def test_a_video_that_fails_after_it_was_accepted_fails_until_a_person_asks_again(poster_for, kind):
    poster = poster_for(kind)
    poster.service.bad_videos = 1
    assert poster.send().state is poster.send().state is State.FAILED
    assert "redo" in poster.entry.note.en
    assert poster.service.posts == []
    poster.reopen()
    assert poster.send().state is State.POSTED
    assert len(poster.service.posts) == 1


@pytest.mark.parametrize("kind", PROCESSED)
def test_slow_processing_is_waited_for_and_nothing_is_sent_again(poster_for, kind):
    poster = poster_for(kind)
    poster.service.processing_seconds = 700
    assert poster.persist().state is State.POSTED
    assert (len(poster.service.posts), poster.service.uploaded_bytes) == (
        1,
        poster.post.video.file.stat().st_size,
    )


@pytest.mark.parametrize(
    ("kind", "most", "beyond"),
    [
        ("youtube", {"text": "ก" * 1666, "title": "ก" * 300}, {"text": "ก" * 1667}),
        ("facebook reel", {"seconds": 90}, {"seconds": 90.5}),
        ("facebook reel", {"short_side": 540}, {"short_side": 538}),
        ("facebook video", {"seconds": 200, "text": "a" * 63_206}, {"text": "a" * 63_207}),
        ("instagram", {"seconds": 3}, {"seconds": 2.9}),
        ("instagram", {"text": "#ถ้วย " * 30}, {"text": "#ถ้วย " * 31}),
        ("instagram", {"text": "@shop " * 20}, {"text": "@shop " * 21}),
        ("instagram", {"short_side": 1920}, {"short_side": 2160}),
        ("tiktok", {"text": "🏆" * 1100}, {"text": "🏆" * 1100 + "!"}),
        ("line", {"text": "🏆" * 2500}, {"text": "🏆" * 2500 + "!"}),
    ],
)
def test_what_a_platform_would_reject_is_known_without_asking_it(poster_for, kind, most, beyond):
    poster = poster_for(kind)
    poster.change(**beyond)
    (objection,) = poster.destination.objections(poster.post)
    assert objection.th != objection.en
    assert (poster.send().state, poster.service.count()) == (State.FAILED, 0)
    assert poster.entry.note.en.startswith(objection.en)
    poster.change(**most)
    poster.reopen()
    assert poster.send().state is State.POSTED


@pytest.mark.parametrize("kind", kinds(without=("reminder", "wordpress")))
def test_only_the_site_takes_an_article(poster_for, kind, tmp_path):
    assert not poster_for(kind).destination.limits.takes(make_article(tmp_path))


@pytest.mark.parametrize("kind", ACCOUNTS)
def test_a_withdrawn_secret_holds_the_post_and_names_the_remedy(poster_for, kind):
    poster = poster_for(kind)
    withdraw_secret(poster)
    for call in (poster.send, poster.destination.check):
        with pytest.raises(PauseError, match=r"\.env|rs-factory login --youtube example") as raised:
            call()
        assert "hush" not in str(raised.value)
    assert (poster.entry.state, poster.service.posts) == (State.PREPARING, [])


@pytest.mark.parametrize("kind", kinds(without="wordpress article"))
def test_a_check_only_reads(poster_for, kind):
    poster = poster_for(kind)
    poster.accounts.public_folder()
    assert "Warning" not in poster.destination.check()
    assert {request.method for request in poster.service.requests} <= {"GET"}


@pytest.mark.parametrize("kind", kinds(without=("reminder", "wordpress")))
def test_counts_are_collected_and_one_that_is_hidden_stays_unknown(poster_for, kind):
    poster = poster_for(kind)
    poster.send()
    assert poster.counts() == Counts(**poster.service.counts) != Counts()
    poster.service.counts = {}
    assert poster.counts() == Counts()


@pytest.mark.parametrize("kind", ACCOUNTS)
def test_a_video_remade_after_its_upload_goes_out_as_remade(poster_for, kind, monkeypatch, tmp_path):
    poster = poster_for(kind)
    with monkeypatch.context() as patch:
        patch.setattr(type(poster.destination), "publish", lambda *_: None)
        with pytest.raises(Exception, match="not appeared"):
            poster.send()
    poster.post = make_video(tmp_path, 1, shape=poster.post.video.shape, text="Now 990 baht")
    poster.send()
    assert [(post.file, post.text) for post in poster.service.posts] == [
        (poster.post.video.file.read_bytes(), "Now 990 baht")
    ]


@pytest.mark.parametrize("kind", ACCOUNTS)
def test_no_secret_reaches_a_log_or_the_journal(poster_for, kind, caplog):
    poster = poster_for(kind)
    with caplog.at_level(logging.INFO):
        poster.destination.check()
        poster.send()
    assert "hush" not in caplog.text + poster.journal.stored
