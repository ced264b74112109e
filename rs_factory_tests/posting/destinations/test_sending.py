"""The hard cases of the exactly-once sequence."""

import math

import pytest

from rs_factory.errors import LeaseLost, PassingError, PauseError
from rs_factory.posting.destination import Counts
from rs_factory.posting.publish.publish_once import State
from rs_factory_tests.posting.destinations.poster import Killed, kinds
from rs_factory_tests.servers import meta, zernio
from rs_factory_tests.servers.base import Reply

PUBLISH = "media_publish"


def cut_off(poster):
    """Leave the post as a process would that died just before its publish call."""

    def kill():
        if poster.entry.state is State.PUBLISHING:
            poster.journal.on_written = lambda: None
            raise Killed

    poster.journal.on_written = kill
    with pytest.raises(Killed):
        poster.send()


@pytest.mark.parametrize("kind", kinds(without=("reminder", "wordpress video")))
def test_a_post_that_is_no_longer_wanted_is_settled_without_being_published(poster_for, kind):
    poster = poster_for(kind)
    cut_off(poster)
    assert (poster.confirm().state, poster.service.posts) == (State.PREPARING, [])


def test_of_two_processes_only_one_publishes(poster_for):
    poster = poster_for("instagram")

    def overtake():
        if poster.entry.handle.get("uploaded"):
            poster.journal.on_written = lambda: None
            poster.send()

    poster.journal.on_written = overtake
    with pytest.raises(LeaseLost):
        poster.send()
    assert (poster.entry.state, len(poster.service.posts)) == (State.POSTED, 1)


@pytest.mark.parametrize(("kind", "where"), [("instagram", PUBLISH), ("facebook reel", "video_reels")])
def test_a_call_that_takes_effect_minutes_after_it_was_given_up_is_not_repeated(poster_for, kind, where):
    poster = poster_for(kind)
    service, sleep = poster.service, poster.clock.sleep
    cut_off(poster)
    poster.confirm()
    service.fail("drop", where)

    def slowly(seconds):
        sleep(seconds)
        late = [request for request in service.requests if where in str(request)][-1]
        if not service.posts and poster.clock.now() > poster.entry.published_at + 240:
            service.handle(late)

    poster.clock.sleep = slowly
    assert (poster.persist().state, len(service.posts)) == (State.POSTED, 1)


@pytest.mark.parametrize("refusal", [meta.refusal(4, 2207051), meta.refusal(100), meta.refusal(190)])
def test_even_a_refusal_may_hide_a_live_post(poster_for, refusal):
    poster = poster_for("instagram")
    poster.service.fail(refusal, PUBLISH, after=True)
    assert poster.send().link == poster.service.posts[0].link


def test_a_refusal_that_hides_nothing_fails_the_post_in_the_services_words(poster_for):
    poster = poster_for("instagram")
    poster.service.fail(meta.refusal(352, 2207026, error_user_msg=f"Bad format {meta.PAGE_TOKEN}"), PUBLISH)
    assert poster.send().state is State.FAILED
    assert "Bad format ***" in poster.entry.note.th
    assert "redo" in poster.entry.note.en


def test_an_account_that_is_refused_at_the_hour_posts_its_upload_once_mended(poster_for):
    poster = poster_for("instagram")
    poster.service.fail(meta.refusal(9, 2207042), PUBLISH)
    with pytest.raises(PauseError, match="holding back"):
        poster.send()
    assert poster.entry.state is State.PREPARING
    assert poster.send().state is State.POSTED
    assert poster.service.uploaded_bytes == poster.post.video.file.stat().st_size


def test_after_a_day_without_news_a_person_is_asked_and_a_redo_adopts_the_post(poster_for):
    poster = poster_for("tiktok")
    poster.service.fail("drop", "POST /posts", after=True)
    poster.service.fail("500", "GET /posts", times=1000)
    with pytest.raises(PassingError):
        poster.send()
    poster.clock.sleep(86400)
    assert poster.send().state is State.UNCLEAR
    assert "may be posted. Look at the TikTok profile" in poster.entry.note.en
    poster.service.faults.clear()
    poster.reopen()
    assert [poster.send().link] == [post.link for post in poster.service.posts]


@pytest.mark.parametrize(("times", "state"), [(3, State.POSTED), (1000, State.UNCLEAR)])
def test_a_refused_read_never_fails_a_post(poster_for, times, state):
    poster = poster_for("facebook reel")
    poster.service.fail(meta.refusal(100, 33), "GET", times=times)
    assert (poster.send().state, len(poster.service.posts)) == (state, 1)


def test_a_handle_is_never_used_on_another_account(poster_for):
    poster = poster_for("tiktok")
    cut_off(poster)
    poster.accounts.configure("tiktok", account_id="another")
    asked = poster.service.count()
    assert (poster.send().state, poster.counts(), poster.service.count()) == (State.UNCLEAR, Counts(), asked)


def send_until_final(poster):
    """Try whenever a new start is due, and return the minutes waited before each."""
    waits = []
    while len(waits) < 20:
        try:
            poster.send()
        except (PassingError, PauseError):
            waits.append(max(1, round((poster.entry.restart_at - poster.clock.now()) / 60)))
            poster.clock.sleep(60 * waits[-1] + 1)
        else:
            return waits
    raise AssertionError("It never ended")


@pytest.mark.parametrize("failure", [zernio.NOT_FETCHED, zernio.DAILY_LIMIT, ("auth_expired", "Expired")])
def test_a_post_that_the_service_keeps_giving_up_is_tried_for_over_a_day_and_then_fails(poster_for, failure):
    poster = poster_for("tiktok")
    poster.service.bad_videos, poster.service.failure, poster.service.processing_seconds = 99, failure, 0
    assert 24 * 60 < sum(send_until_final(poster)) < 36 * 60
    assert (poster.entry.state, poster.service.count("POST /posts")) == (State.FAILED, 11)
    assert failure[1] in poster.entry.note.en
    assert "redo" in poster.entry.note.en


@pytest.mark.parametrize(
    "failure",
    [
        zernio.DAILY_LIMIT,
        zernio.AT_CAPACITY,
        ("quota_exhausted", "Empty"),
        ("platform_rate_limit", "Slow down"),
    ],
)
def test_a_limit_is_waited_out_for_an_hour_at_a_time_and_leaves_nothing_for_zernio_to_retry(
    poster_for, failure
):
    poster = poster_for("tiktok")
    service = poster.service
    service.bad_videos, service.failure = 3, failure
    with pytest.raises(PassingError, match="limit"):
        poster.send()
    poster.clock.sleep(3500)
    asked = service.count()
    with pytest.raises(PassingError, match="limit"):
        poster.send()
    assert (service.count(), service.jobs) == (asked, {})
    poster.clock.sleep(101)
    assert send_until_final(poster) == [60, 60]
    assert (poster.entry.state, len(service.posts), len(service.jobs)) == (State.POSTED, 1, 1)


def test_a_mended_account_may_be_tried_early_and_early_tries_use_up_no_restart(poster_for):
    poster = poster_for("tiktok")
    poster.service.drafts, poster.service.processing_seconds = [None] * 5, 0
    poster.change(consented=False)
    for _ in range(3):
        with pytest.raises(PauseError, match="Post or discard them"):
            poster.send()
    assert poster.entry.restarts == 1
    poster.service.drafts.clear()
    assert poster.send().state is State.HANDED_OVER


@pytest.mark.parametrize("kind", ["instagram", "youtube"])
def test_an_upload_that_is_never_processed_is_begun_again(poster_for, kind):
    poster = poster_for(kind)
    poster.service.processing_seconds = math.inf
    for words in ("still no answer", "never processed"):
        with pytest.raises(PassingError, match=words):
            poster.send()
        poster.clock.sleep(2 * 3600)
    poster.service.processing_seconds = 0
    assert (poster.send().state, len(poster.service.posts)) == (State.POSTED, 1)
    assert poster.service.uploaded_bytes == 2 * poster.post.video.file.stat().st_size


@pytest.mark.parametrize(("kind", "where"), [("instagram", PUBLISH), ("facebook reel", "video_reels")])
def test_a_call_that_takes_effect_after_it_was_taken_for_lost_is_adopted(poster_for, kind, where):
    poster = poster_for(kind)
    service = poster.service
    cut_off(poster)
    poster.confirm()
    service.fail("drop", where)
    with pytest.raises(PassingError):
        poster.send()
    assert poster.entry.state is State.PREPARING
    service.handle([request for request in service.requests if where in str(request)][-1])
    assert (poster.send().state, len(service.posts)) == (State.POSTED, 1)


def test_a_refusals_words_outlast_a_day_of_confirming(poster_for):
    poster = poster_for("tiktok")
    poster.service.fail(Reply(400, {"error": "Caption is odd"}), "POST /posts")
    poster.service.fail("500", "GET /posts", times=1000)
    with pytest.raises(PassingError, match="Caption is odd"):
        poster.send()
    poster.clock.sleep(86400)
    assert poster.send().state is State.UNCLEAR
    assert "Caption is odd" in poster.entry.note.th


@pytest.mark.parametrize("kind", ["tiktok", "facebook reel"])
def test_a_redo_withdraws_a_post_that_has_been_in_progress_for_a_day_and_sends_another(poster_for, kind):
    poster = poster_for(kind)
    service = poster.service
    service.holds_posts, service.processing_seconds = True, math.inf
    with pytest.raises(PassingError):
        poster.send()
    poster.clock.sleep(86400)
    assert poster.send().state is State.UNCLEAR
    service.on_handled = lambda request: (
        request.method == "DELETE" and setattr(service, "processing_seconds", 0)
    )
    service.holds_posts = False
    assert poster.reopen().state is State.PREPARING
    assert [poster.send().link] == [post.link for post in service.posts]
    assert len(service.jobs if kind == "tiktok" else service.uploads) == 1
