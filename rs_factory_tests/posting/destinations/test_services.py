"""What is particular to each service."""

import math
import os
import threading
import webbrowser
from types import SimpleNamespace
from urllib.request import urlopen

import pytest
from PIL import Image

from rs_factory.errors import NoAnswer, PassingError, PauseError, SetupError
from rs_factory.posting.destination import Counts
from rs_factory.posting.publish.publish_once import State
from rs_factory_tests.acceptance.terminal import typed
from rs_factory_tests.posting.destinations.poster import TEXT, Inbox, make_video
from rs_factory_tests.servers import meta, youtube, zernio
from rs_factory_tests.windows.permissions import is_private


def stopped(poster, error=PassingError, match=None):
    with pytest.raises(error, match=match):
        poster.send()


def test_youtube_resumes_an_upload_from_the_byte_that_it_lacks(poster_for):
    poster = poster_for("youtube")
    poster.service.fail("drop", "PUT /upload")
    stopped(poster)
    (session,) = poster.service.sessions.values()
    session.file = (whole := poster.post.video.file.read_bytes())[:700]
    poster.send()
    assert (poster.service.posts[0].file, poster.service.uploaded_bytes) == (whole, len(whole) - 700)


@pytest.mark.parametrize("arrived", [True, False])
def test_youtube_finds_its_own_video_after_the_upload_has_expired(poster_for, arrived, tmp_path):
    poster = poster_for("youtube")
    service = poster.service
    poster.send()
    poster.next_post(make_video(tmp_path, 1))  # with the same title and text
    service.fail("drop", after=arrived)
    service.faults[-1].matches = lambda request: request.body == poster.post.video.file.read_bytes()
    stopped(poster)
    service.sessions.clear()
    poster.send()
    assert len(service.videos) == len(service.posts) == 2
    assert service.posts[1].file == poster.post.video.file.read_bytes()


def test_a_youtube_video_can_be_embedded_and_a_long_title_ends_on_a_word(poster_for):
    poster = poster_for("youtube")
    poster.change(title="Cup " * 24 + "$1,200")
    poster.send()
    (video,) = poster.service.videos.values()
    assert video.status["embeddable"]
    assert video.snippet["title"].endswith("Cup…")


@pytest.mark.parametrize(("status", "reason"), [(400, "uploadLimitExceeded"), (403, "quotaExceeded")])
def test_youtubes_daily_cap_holds_the_account_and_fails_no_post(poster_for, status, reason):
    poster = poster_for("youtube")
    poster.service.fail(youtube.refusal(status, reason))
    stopped(poster, PauseError, "no more today")
    assert poster.send().state is State.POSTED


def test_a_private_upload_that_a_person_deleted_is_not_waited_for_for_ever(poster_for):
    poster = poster_for("youtube")
    poster.service.fail("500", "PUT /youtube")
    stopped(poster)
    poster.service.videos.clear()
    assert (poster.send().state, poster.service.posts) == (State.FAILED, [])


@pytest.mark.parametrize("lock", ["refused", "ignored"])
def test_a_video_that_youtube_keeps_private_fails_and_blames_no_sign_in(poster_for, lock):
    poster = poster_for("youtube")
    poster.service.lock_on_private = lock
    assert (poster.persist().state, poster.service.posts) == (State.FAILED, [])
    for note in (poster.entry.note.en, poster.entry.note.th):
        assert "YouTube Studio" in note
        assert "yt_api_form" in note
        assert "login" not in note


@pytest.mark.parametrize(
    ("reason", "remedy"),
    [("accessNotConfigured", "Enable YouTube Data API"), ("channelSuspended", "suspended")],
)
def test_youtubes_other_403s_name_their_own_remedy(poster_for, reason, remedy):
    poster = poster_for("youtube")
    poster.service.fail(youtube.refusal(403, reason))
    stopped(poster, PauseError, remedy)


def test_a_deleted_youtube_video_has_no_counts(poster_for):
    poster = poster_for("youtube")
    poster.send()
    poster.service.videos.clear()
    assert poster.counts() == Counts()


@pytest.mark.parametrize("in_testing", [True, False])
def test_youtube_has_a_sign_in_of_its_own_and_warns_of_one_that_lapses(poster_for, in_testing, monkeypatch):
    def browse(url, **_):
        threading.Thread(target=lambda: urlopen(url, timeout=10).close()).start()

    monkeypatch.setattr(webbrowser, "get", lambda *_: SimpleNamespace(open=browse))
    monkeypatch.setenv("OAUTHLIB_INSECURE_TRANSPORT", "1")  # the stand-in has no certificate
    poster = poster_for("youtube")
    home, tokens = poster.accounts.home, poster.service.tokens
    (saved := home / ".state/youtube/example.json").unlink()
    stopped(poster, PauseError, "rs-factory login --youtube example")
    tokens.in_testing = in_testing
    tokens.write_oauth_client(home / "google-client.json")
    monkeypatch.setattr("rs_factory.cli.login.SystemClock", lambda: poster.clock)
    assert "Signed in to " in typed(home, "login", "--youtube", "example")
    assert tokens.requests[0].param("scope") == "https://www.googleapis.com/auth/youtube.force-ssl"
    assert is_private(saved)
    assert not (home / ".state/google-token.json").exists()
    assert ("lapses on 2027-01-22" in poster.destination.check()) == in_testing


@pytest.mark.parametrize("kind", ["instagram", "facebook reel"])
def test_an_upload_that_meta_let_expire_is_begun_again(poster_for, kind):
    poster = poster_for(kind)
    poster.service.fail("drop", "rupload", after=True)
    stopped(poster)
    next(iter(poster.service.uploads.values())).expired = True
    assert (poster.persist().state, len(poster.service.posts)) == (State.POSTED, 1)


@pytest.mark.parametrize("kind", ["instagram", "facebook reel"])
@pytest.mark.parametrize(("errors", "uploads"), [(["kept"], 1), (["stalled", "broken"], 3)])
def test_after_an_upload_error_the_uploads_status_decides(poster_for, kind, errors, uploads):
    poster = poster_for(kind)
    poster.service.upload_errors = list(errors)
    assert (poster.persist().state, len(poster.service.uploads)) == (State.POSTED, uploads)
    assert [post.file for post in poster.service.posts] == [poster.post.video.file.read_bytes()]


def test_an_upload_error_does_not_excuse_a_video_that_instagram_cannot_read(poster_for):
    poster = poster_for("instagram")
    poster.service.upload_errors, poster.service.bad_videos = ["kept"], 1
    assert (poster.send().state, len(poster.service.uploads)) == (State.FAILED, 1)


@pytest.mark.parametrize("error", ["stalled", "broken"])
def test_instagram_fetches_a_video_that_it_will_not_take_as_an_upload(poster_for, error):
    poster = poster_for("instagram")
    poster.accounts.line()
    poster.change(synthetic=True)
    poster.service.upload_errors = [error] * 99
    assert poster.send().state is State.POSTED
    (post,) = poster.service.posts
    assert (post.file, post.text, post.ai_label) == (poster.post.video.file.read_bytes(), TEXT, True)


def test_a_public_address_that_does_not_work_stops_no_upload_to_instagram(poster_for):
    poster = poster_for("instagram")
    poster.accounts.line()
    poster.accounts.configure("line", public_folder="not shown")
    poster.service.upload_errors = ["broken"]
    stopped(poster, match="ProcessingFailedError")
    assert poster.persist().state is State.POSTED


def test_a_container_that_instagram_twice_fails_to_publish_is_replaced(poster_for):
    poster = poster_for("instagram")
    poster.service.fail(meta.refusal(24, 2207008), times=99)
    poster.service.faults[-1].matches = lambda request: request.body == b"creation_id=5000"
    assert (poster.persist().state, len(poster.service.posts)) == (State.POSTED, 1)


@pytest.mark.parametrize("refusal", [meta.refusal(80002), meta.refusal(-1, 2207032)])
@pytest.mark.parametrize("where", ["POST /1784/media", "GET", "media_publish"])
def test_instagrams_rate_limit_and_its_try_again_only_delay_a_post(poster_for, refusal, where):
    poster = poster_for("instagram")
    poster.service.fail(refusal, where)
    assert (poster.persist().state, len(poster.service.posts)) == (State.POSTED, 1)


@pytest.mark.parametrize("status", ["processing", "upload_complete"])
def test_a_reel_whose_finish_was_refused_is_finished_later_or_fails_in_metas_words(
    poster_for, status, tmp_path
):
    poster = poster_for("facebook reel")
    service = poster.service
    service.unfinished_status = status

    def refuse_finish(refusal):
        service.fail(refusal)
        service.faults[-1].matches = lambda request: b"upload_phase=finish" in request.body

    refuse_finish(meta.refusal(613))
    stopped(poster, match="limit.*613")
    assert (poster.send().state, len(service.posts), len(service.uploads)) == (State.POSTED, 1, 1)
    poster.next_post(make_video(tmp_path, 1))
    refuse_finish(meta.refusal(100, error_user_msg="Odd description"))
    assert poster.send().state is State.FAILED
    assert "Odd description" in poster.entry.note.en


def test_facebooks_views_are_counted_without_the_permission_for_comments_and_the_check_names_it(poster_for):
    poster = poster_for("facebook reel")
    poster.send()
    poster.service.scopes.remove("pages_read_user_content")
    assert poster.counts() == Counts(views=1200, likes=34)
    assert "Warning: the token lacks pages_read_user_content" in poster.destination.check()


def test_metas_check_names_every_missing_permission_and_only_warns_if_they_cannot_be_listed(poster_for):
    poster = poster_for("instagram")
    poster.service.scopes = ["instagram_content_publish", "pages_read_engagement"]
    with pytest.raises(SetupError, match="lacks instagram_basic, instagram_manage_insights"):
        poster.destination.check()
    poster.service.describes_tokens = False
    assert "Warning: Meta will not list" in poster.destination.check()


def test_instagram_never_takes_a_persons_post_for_its_own(poster_for):
    poster = poster_for("instagram")
    service = poster.service
    service.add_media(TEXT)
    poster.clock.sleep(3600)
    service.fail("drop", "media_publish", after=True)
    service.on_handled = lambda request: "media_publish" in request.path and service.add_media("Lunch")
    assert poster.send().link == service.posts[0].link


def test_instagram_reads_with_the_users_token_where_the_pages_is_refused(poster_for):
    poster = poster_for("instagram")
    poster.service.reads_need_user_token = True
    stopped(poster, PauseError, "META_USER_TOKEN")
    poster.accounts.secret("META_USER_TOKEN", meta.USER_TOKEN)
    assert [poster.send().link] == [post.link for post in poster.service.posts]


def test_a_link_that_cannot_be_read_does_not_fail_a_live_post(poster_for):
    poster = poster_for("facebook reel")
    poster.service.fail(meta.refusal(100, 33))
    poster.service.faults[-1].matches = lambda request: request.param("fields") == "permalink_url"
    assert (poster.send().state, poster.entry.link) == (State.POSTED, "https://www.facebook.com/5000")


@pytest.mark.parametrize("kind", ["instagram", "facebook reel"])
def test_metas_check_warns_of_a_lapsing_token_and_refuses_a_wrong_one(poster_for, kind):
    poster = poster_for(kind)
    poster.clock.sleep(80 * 86400)
    assert "Warning: the token lapses on 2027-04-15" in poster.destination.check()
    poster.service.scopes = ["pages_show_list"]
    with pytest.raises(SetupError, match="lacks"):
        poster.destination.check()
    poster.accounts.configure("meta", page_id=7)
    with pytest.raises(SetupError, match=f"page_id is {meta.PAGE}"):
        poster.destination.check()
    poster.accounts.secret("META_PAGE_TOKEN", meta.USER_TOKEN)
    with pytest.raises(SetupError, match="not a Page's token"):
        poster.destination.check()


@pytest.mark.parametrize("synthetic", [True, False])
def test_without_consent_a_video_goes_to_tiktoks_inbox_and_its_text_and_labels_to_a_person(
    poster_for, synthetic
):
    poster = poster_for("tiktok")
    inbox = poster.accounts.enter_context(Inbox(poster.clock))
    (poster.accounts.home / "factory.toml").write_text(
        f'alerts.urls = ["{inbox.url.replace("http", "json")}"]'
    )
    poster.change(consented=False, synthetic=synthetic)
    assert poster.send().state is State.HANDED_OVER
    assert (len(poster.service.drafts), poster.service.posts) == (1, [])
    note, (alert,) = poster.entry.note, inbox.posts
    assert alert.text == f"{note.en}\n\n{TEXT}"
    assert "Your brand" in note.en
    assert "แบรนด์ของคุณ" in note.th
    assert ("AI" in note.en, "AI" in note.th, "post_text" in note.th) == (synthetic, synthetic, True)


def test_tiktoks_cover_is_the_first_frame(poster_for):
    poster = poster_for("tiktok")
    poster.send()
    (job,) = poster.service.jobs.values()
    assert job.body["tiktokSettings"]["videoCoverTimestampMs"] == 0


@pytest.mark.parametrize(("seconds", "state"), [(600, State.POSTED), (math.inf, State.UNCLEAR)])
@pytest.mark.parametrize(
    "failure",
    [zernio.TIMED_OUT, ("user_abuse", zernio.TIMED_OUT[1]), ("system_error", "Odd"), ("unknown", "Odd")],
)
def test_a_failure_that_may_have_reached_tiktok_is_watched_and_never_sent_again(
    poster_for, failure, seconds, state
):
    poster = poster_for("tiktok")
    service = poster.service
    service.bad_videos, service.failure, service.recovery_seconds = 1, failure, seconds
    assert (poster.persist().state, len(service.posts), service.count("POST /posts")) == (state, 1, 1)
    assert state is State.POSTED or failure[1] in poster.entry.note.en


def test_a_post_that_tiktok_takes_for_spam_fails_and_blames_no_connection(poster_for):
    poster = poster_for("tiktok")
    poster.service.bad_videos, poster.service.failure = 1, zernio.SPAM
    assert "Change its media or its text" in poster.send().note.en


def test_a_tiktok_post_is_found_again_on_a_later_page_after_its_key_has_lapsed(poster_for, tmp_path):
    poster = poster_for("tiktok")
    poster.service.fail("drop", "POST /posts", after=True)
    poster.service.fail("500", "GET /posts", times=1000)
    stopped(poster)
    poster.service.faults.clear()
    lost = poster.post, poster.journal
    for seed in range(1, 12):
        poster.next_post(make_video(tmp_path, seed))
        poster.send()
    poster.clock.sleep(2 * 86400)
    poster.post, poster.journal = lost
    assert (poster.send().link, len(poster.service.posts)) == (poster.service.posts[0].link, 12)


def test_tiktok_is_posted_though_no_link_and_no_counts_ever_come(poster_for):
    poster = poster_for("tiktok")
    poster.service.gives_links = poster.service.has_analytics = False
    assert (poster.persist().state, poster.counts()) == (State.POSTED, Counts())


def test_zernios_check_passes_on_a_warning_and_fails_on_a_lost_connection(poster_for):
    poster = poster_for("tiktok")
    poster.service.health |= {"status": "warning", "issues": ["Token expires in 3 days"]}
    assert "Warning: Token expires" in poster.destination.check()
    poster.service.health["permissions"]["canPost"] = False
    with pytest.raises(PauseError, match="Connect it again"):
        poster.destination.check()


@pytest.mark.parametrize("change", ["a day passes", "the text changes", "it is cancelled"])
def test_a_broadcast_whose_reply_was_lost_is_repeated_only_while_that_is_safe(poster_for, change):
    poster = poster_for("line")
    poster.service.fail("drop", "POST /message/broadcast", after=True)
    stopped(poster, NoAnswer)
    poster.clock.sleep(23.5 * 3600 * (change == "a day passes"))
    poster.change(text="Other" if change == "the text changes" else TEXT)
    assert (poster.confirm if change == "it is cancelled" else poster.send)().state is State.UNCLEAR
    assert poster.service.count("POST /message/broadcast") == 1


def test_lines_quota_is_checked_before_anything_is_sent(poster_for):
    poster = poster_for("line")
    poster.service.quota, poster.service.used = 300, 181
    assert (
        "119 messages left this month, and a broadcast takes about 120. Warning" in poster.destination.check()
    )
    stopped(poster, PauseError, "too few messages")
    assert poster.service.count("POST") == 0
    poster.service.used = 180
    assert poster.send().state is State.POSTED


def test_line_counts_the_friends_that_it_cannot_target_and_its_own_refusal_holds_the_post(poster_for):
    poster = poster_for("line")
    poster.service.quota, poster.service.untargeted = 100, 50
    assert "a broadcast takes about 120. Warning" in poster.destination.check()
    stopped(poster, PauseError, "too few messages")
    assert (poster.entry.state, poster.service.posts) == (State.PREPARING, [])


def test_nothing_is_broadcast_that_friends_could_not_play(poster_for):
    poster = poster_for("line")
    poster.accounts.configure("line", public_folder="not shown")
    stopped(poster, PauseError, "cannot be fetched")
    poster.accounts.configure("line", public_folder=None)
    assert "public address" in poster.destination.objections(poster.post)[0].en
    assert poster.service.posts == []


def test_a_large_cover_is_made_small_enough_for_line(poster_for):
    poster = poster_for("line")
    Image.frombytes("RGB", (1080, 1920), os.urandom(1080 * 1920 * 3)).save(
        poster.post.video.cover, quality=95
    )
    poster.send()
    assert len(poster.service.preview) < 1_000_000 < poster.post.video.cover.stat().st_size


def test_a_reminder_links_to_a_file_too_large_to_attach_and_asks_for_the_ai_label(poster_for):
    poster = poster_for("reminder")
    poster.post.video.file.write_bytes(bytes(10_000_001))
    poster.change(link="https://drive.example/cup", synthetic=True)
    poster.send()
    (alert,) = poster.service.posts
    assert (alert.title, alert.file) == (
        "Time to post on TikTok: ถ้วยแชมป์",
        poster.post.video.cover.read_bytes(),
    )
    assert alert.text == f"https://drive.example/cup\n\nTurn on the AI label when you post it.\n\n{TEXT}"


def test_with_no_alerts_the_row_is_not_told_that_a_reminder_went_out(poster_for):
    poster = poster_for("reminder")
    (poster.accounts.home / "factory.toml").write_text("")
    assert "No reminder was sent" in poster.send().note.en
