"""Every fault at every request of every destination: one post, or an honest "may be posted"; never two."""

import copy
import itertools
from contextlib import contextmanager, nullcontext, suppress

import httpx
import pytest

from rs_factory.errors import PauseError
from rs_factory.media.images import inset_jpeg
from rs_factory.posting.destinations.wordpress import UNCROPPED_SHARE
from rs_factory.posting.publish.publish_once import State
from rs_factory.services import apprise
from rs_factory.services.google import sign_in
from rs_factory_tests.harness.command import eventually
from rs_factory_tests.posting.destinations.poster import ALL_KINDS, PICTURES, Killed, kinds, make_article
from rs_factory_tests.servers import zernio
from rs_factory_tests.servers.base import Fault
from rs_factory_tests.servers.wordpress import FIREWALLS
from rs_factory_tests.support import share_of

FAULTS = ("429", "500", "drop", "hang", "kill")


@contextmanager
def spoiled(service, number, fault, after):
    """Spoil the request of that number. Only a hung one gets a short timeout, so a busy machine changes nothing."""
    send, sent, start = httpx.HTTPTransport.handle_request, itertools.count(), service.count()

    def handle_request(transport, request):
        if not str(request.url).startswith(service.url) or next(sent) != number:
            return send(transport, request)
        if fault == "kill":
            if after:
                send(transport, request).close()
            raise Killed
        service.faults.append(Fault(fault, lambda _: True, after))
        if fault == "hang":
            request.extensions["timeout"] = request.extensions["timeout"] | {"read": 0.01}
        try:
            return send(transport, request)
        finally:
            eventually(lambda: service.count() > start + number)
            with service.lock:  # until it has taken effect
                pass

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(httpx.HTTPTransport, "handle_request", handle_request)
        yield
    assert next(sent) > number, "the fault was never met"


def cases(requests):
    """A read changes nothing, so for it "before" and "after" are one case."""
    for number, request in enumerate(requests):
        for fault, after in itertools.product(FAULTS, (False, True)[: 1 + (request.method != "GET")]):
            yield number, fault, after


def sampled(swept, requests):
    """Return a share of the cases, and each one in which a write took effect and its answer was lost."""
    share = share_of(swept)
    lost = [
        (n, fault, True)
        for n, each in enumerate(requests)
        if each.method != "GET"
        for fault in ("drop", "kill")
    ]
    return [case for case in swept if case in share or case in lost]


def uploaded_by(poster, call):
    before = poster.service.uploaded_bytes
    call()
    return poster.service.uploaded_bytes - before


def new_post(poster, kind, seed):
    """One that shares no file with another, and to the reader is the same."""
    poster.clock.sleep(600)
    names = {"category": f"หมวด {seed}"} if kind == "wordpress article" else {}
    poster.next_post(ALL_KINDS[kind].post(poster.accounts.home, seed, **names))
    if kind == "line" or kind in PICTURES:
        return 0
    poster.change(mark=f"row{seed:04}")
    size = (poster.post.pictures[0] if names else poster.post.video).file.stat().st_size
    if kind == "wordpress video":  # the cover, and the featured image that is made of it
        size += poster.post.video.cover.stat().st_size + len(
            inset_jpeg(poster.post.video.cover, UNCROPPED_SHARE)
        )
    return size


@pytest.mark.parametrize("kind", kinds(without="reminder"))
def test_any_fault_at_any_request_ends_in_one_post_and_one_upload(poster_for, kind):
    poster = poster_for(kind)
    service = poster.service
    service.processing_seconds, service.chunk_bytes = 0.2, 1100
    new_post(poster, kind, 0)
    links = [poster.send().link]
    swept = list(cases(service.requests))
    if kind == "wordpress video":  # but for finding and sending the video, it asks what an article does
        upload = next(
            n
            for n, request in enumerate(service.requests)
            if request.body == poster.post.video.file.read_bytes()
        )
        swept = [case for case in swept if case[0] in (upload - 1, upload)]
    swept = share_of(swept) if kind.startswith("wordpress") else sampled(swept, service.requests)
    for seed, case in enumerate(swept, 1):
        size = new_post(poster, kind, seed)
        with spoiled(service, *case):
            assert uploaded_by(poster, poster.persist) == size, case
        assert poster.entry.state is State.POSTED, case
        links.append(poster.entry.link)
    assert [post.link for post in service.posts] == links
    if kind.startswith("wordpress"):
        assert service.entries("draft") == []


@pytest.mark.parametrize("kind", [kind for kind in PICTURES if kind != "reminder pictures"])
def test_any_fault_or_kill_ends_in_one_post_with_all_its_pictures(poster_for, kind):
    poster = poster_for(kind)
    service = poster.service
    service.processing_seconds = 0.2
    links, writes = [poster.send().link], poster.journal.writes
    swept = list(cases(service.requests))
    swept = share_of(swept, every=27) if kind.startswith("wordpress") else sampled(swept, service.requests)
    kills = share_of(range(1, writes + 1)) if kind.startswith("wordpress") else range(1, writes + 1)
    for seed, case in enumerate([*swept, *kills], 1):
        new_post(poster, kind, seed)

        def kill(write=case):
            if poster.journal.writes == write:
                raise Killed

        poster.journal.on_written = kill
        with nullcontext() if case in kills else spoiled(service, *case):
            assert poster.persist().state is State.POSTED, case
        links.append(poster.entry.link)
    assert [(post.link, len(post.pictures)) for post in service.posts] == [
        (link, PICTURES[kind].slides) for link in links
    ]


def test_a_firewall_at_any_request_only_holds_a_post_or_an_update(poster_for, tmp_path):
    kind = "wordpress article"
    poster = poster_for(kind)
    site = poster.service

    def post_and_update(seed):
        new_post(poster, kind, seed)
        for call in (poster.send, poster.update):
            with suppress(PauseError):
                call()
            assert (call().state, poster.entry.note) == (State.POSTED, None)
            poster.change(title=f"Mended {seed}")

    post_and_update(0)
    # Each case is a post and an update, so the usual run takes few.
    swept = share_of(itertools.product(range(site.count()), FIREWALLS.values()), every=27)
    for seed, (number, reply) in enumerate(swept, 1):
        with spoiled(site, number, reply, after=False):
            post_and_update(seed)
    titles = [entry["title"]["raw"] for entry in site.entries("any")]
    assert (titles, len(site.uploads)) == ([f"Mended {n}" for n in range(len(swept) + 1)], len(swept) + 1)


# What the vendors have been seen to answer for a good video: the destination, and the stand-in's state.
BAD_DAYS = {
    "an upload error that lost nothing": ("instagram", {"upload_errors": ["kept"]}),
    "an upload error that broke the container": ("instagram", {"upload_errors": ["broken"]}),
    "a Reel's upload error": ("facebook reel", {"upload_errors": ["stalled"]}),
    "a timeout that hides a post": (
        "tiktok",
        {"bad_videos": 1, "failure": zernio.TIMED_OUT, "recovery_seconds": 1},
    ),
    "a daily limit": ("tiktok", {"bad_videos": 1, "failure": zernio.DAILY_LIMIT}),
}


@pytest.mark.parametrize("day", BAD_DAYS)
def test_any_fault_on_top_of_a_vendors_own_ends_in_one_post(poster_for, day):
    kind, state = BAD_DAYS[day]
    poster = poster_for(kind)
    service = poster.service
    service.processing_seconds = 0
    if "container" in day:
        poster.accounts.line()  # for its public address

    def post(seed):
        new_post(poster, kind, seed)
        vars(service).update(copy.deepcopy(state))

        def send_when_due():
            poster.clock.sleep(max(0, poster.entry.restart_at - poster.clock.now()) if poster.entry else 0)
            return poster.send()

        return poster.persist(send_when_due).link

    links = [post(0)]
    for seed, case in enumerate(share_of(list(cases(service.requests))), 1):
        with spoiled(service, *case):
            links.append(post(seed))
        assert poster.entry.state is State.POSTED, case
    assert [post.link for post in service.posts] == links


@pytest.mark.parametrize("kind", kinds(without="wordpress video"))
def test_a_kill_after_any_write_to_the_journal_makes_no_second_post(poster_for, kind):
    poster, unclear = poster_for(kind), 0
    new_post(poster, kind, 0)
    poster.send()
    for write in range(1, poster.journal.writes + 1):
        size, before = new_post(poster, kind, write), len(poster.service.posts)

        def kill(write=write):
            if poster.journal.writes == write:
                raise Killed

        poster.journal.on_written = kill
        uploaded = uploaded_by(poster, poster.persist)
        if poster.entry.state is State.UNCLEAR:
            unclear += 1
            assert len(poster.service.posts) == before
        else:
            assert (len(poster.service.posts), uploaded) == (before + 1, size), write
    # Only an alert can be neither read back nor repeated.
    assert unclear == (kind == "reminder")


def test_any_fault_in_an_update_ends_with_the_new_text_and_no_blame_on_a_person(poster_for, tmp_path):
    poster = poster_for("wordpress article", user="author")
    link, site = poster.send().link, poster.service
    site.requests.clear()
    poster.post = make_article(tmp_path, text="Tom & Jerry &#91;0&#93;")
    poster.update()
    for number, case in enumerate(share_of(cases(list(site.requests))), 1):
        poster.post = make_article(tmp_path, text=f"Tom & Jerry &#91;{number}&#93;")
        with spoiled(site, *case):
            assert poster.persist(poster.update).note is None, case
        assert [(post.link, post.text) for post in site.posts] == [(link, f"Tom & Jerry [{number}]")], case


@pytest.mark.parametrize("after", [False, True])
@pytest.mark.parametrize("fault", FAULTS[:-1])
def test_a_reminder_that_may_have_arrived_says_so_and_is_not_repeated(poster_for, fault, after, monkeypatch):
    monkeypatch.setattr(apprise, "_SECONDS", 0.3 if fault == "hang" else 20)
    poster = poster_for("reminder")
    poster.service.fail(fault, after=after)
    assert poster.persist().state is poster.send().state is State.UNCLEAR
    assert "may be posted" in poster.entry.note.en
    eventually(lambda: len(poster.service.posts) == after)
    assert poster.service.count() <= 1


@pytest.mark.parametrize("fault", FAULTS[:-1])
def test_a_fault_at_googles_token_service_only_delays_a_post(poster_for, fault, monkeypatch):
    monkeypatch.setattr(sign_in, "_TOKEN_SECONDS", 1)
    poster = poster_for("youtube")
    poster.service.tokens.fail(fault)
    assert poster.persist().state is State.POSTED
    assert len(poster.service.posts) == 1
