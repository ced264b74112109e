"""Holds our requests to the vendors' own SDKs, which a stand-in of ours cannot do. No SDK opens a connection."""

import json
import re
from dataclasses import replace
from unittest.mock import Mock
from urllib.parse import parse_qs, urlsplit

import pytest

from rs_factory.posting.channels import Channel
from rs_factory.posting.destinations.zernio import unused_accounts
from rs_factory.settings import load_settings, posting
from rs_factory.settings.brands import find_brand
from rs_factory.values import Shape
from rs_factory_tests.posting.destinations.poster import make_pictures, make_video
from rs_factory_tests.servers import meta, zernio


def use_fully(poster):
    poster.persist()
    poster.counts()
    poster.destination.check()


def sent_to(service, *, but):
    """Every request to the vendor's API. `but` begins the paths that stand for other hosts."""
    return [request for request in service.requests if not request.path.startswith(but)]


def spoilt(requests, right, wrong):
    """The first request that holds the right word, with the wrong one in its place."""
    request = next(each for each in requests if right in f"{each.path} {each.query} {each.body}")
    query = json.loads(json.dumps(request.query).replace(right, wrong))
    body = request.body.replace(right.encode(), wrong.encode())
    return replace(request, path=request.path.replace(right, wrong), query=query, body=body)


def hold(requests, check, mistakes):
    """Check each request, and that the check finds each of the mistakes."""
    for request in requests:
        check(request)
    for right, wrong in mistakes.items():
        request = spoilt(requests, right, wrong)
        with pytest.raises((AssertionError, LookupError, TypeError, ValueError)):
            check(request)


def arguments(named):
    return {re.sub("(?=[A-Z])", "_", name).lower(): value for name, value in named.items()}


def is_within(ours, theirs):
    """An SDK drops the fields that it does not know, and adds its defaults."""
    if isinstance(ours, dict):
        return all(name in theirs and is_within(value, theirs[name]) for name, value in ours.items())
    return all(map(is_within, ours, theirs)) if isinstance(ours, list) else ours == theirs


def query_of(request):
    return {name: value for name, (value,) in request.query.items()}


def test_lines_sdk_makes_the_same_requests(poster_for, tmp_path):
    from linebot.v3 import insight, messaging

    class Sent(Exception):
        pass

    def stop(method, url, headers, body, **_):
        raise Sent(method, url, headers, body)

    bot = messaging.MessagingApi(messaging.ApiClient(messaging.Configuration(access_token="token")))
    numbers = insight.Insight(insight.ApiClient(insight.Configuration(access_token="token")))
    bot.api_client.request = numbers.api_client.request = stop
    calls = {
        "/info": bot.get_bot_info,
        "/message/quota": bot.get_message_quota,
        "/message/quota/consumption": bot.get_message_quota_consumption,
        "/message/validate/broadcast": bot.validate_broadcast,
        "/message/broadcast": bot.broadcast,
        "/insight/followers": lambda date: numbers.get_number_of_followers(var_date=date),
        "/insight/message/event": numbers.get_message_event,
    }

    def check(request):
        given, body = arguments(query_of(request)), request.json() if request.body else None
        key = request.headers.get("X-Line-Retry-Key")
        if request.path == "/message/broadcast":
            given = {"broadcast_request": messaging.BroadcastRequest.from_dict(body), "x_line_retry_key": key}
        elif body:
            given = {"validate_message_request": messaging.ValidateMessageRequest.from_dict(body)}
        with pytest.raises(Sent) as sent:
            calls[request.path](**given)
        method, url, headers, theirs = sent.value.args
        assert (method, url.partition("?")[0]) == (request.method, posting.Line().base_url + request.path)
        assert (parse_qs(urlsplit(url).query), headers.get("X-Line-Retry-Key")) == (request.query, key)
        assert is_within(body or {}, theirs or {})

    use_fully(poster := poster_for("line"))
    linked, bare = make_pictures(tmp_path).pictures
    poster.next_post(make_pictures(tmp_path, pictures=(linked, bare.model_copy(update={"url": ""}))))
    use_fully(poster)
    requests = sent_to(poster.service, but="/public/")
    assert {request.path for request in requests} == set(calls)
    mistakes = {
        "previewImageUrl": "previewUrl",
        '"video"': '"movie"',
        "requestId": "id",
        "aspectRatio": "ratio",
    }
    hold(requests, check, mistakes)


def test_zernios_sdk_makes_the_same_requests_and_reads_the_stand_ins_replies(poster_for, tmp_path):
    from late.client.base import BaseClient
    from late.models._generated import models
    from late.resources._generated import accounts, analytics, media, posts

    client = Mock(spec=BaseClient)
    sdk = posts.PostsResource(client)
    calls = {
        "POST /media/presign": media.MediaResource(client).get_media_presigned_url,
        "POST /posts": sdk.create_post,
        "GET /posts": sdk.list_posts,
        r"GET /posts/(\w+)": sdk.get_post,
        r"DELETE /posts/(\w+)": sdk.delete_post,
        "GET /analytics": analytics.AnalyticsResource(client).get_analytics,
        "GET /accounts": accounts.AccountsResource(client).list_accounts,
        r"GET /accounts/(\w+)/health": accounts.AccountsResource(client).get_account_health,
    }
    used = set()

    def check(request):
        ours = request.json() if request.body else query_of(request)
        given = arguments(ours)
        if str(request) == "POST /posts":
            given |= {"idempotency_key": request.headers["Idempotency-Key"]}
            given |= {"x_request_id": request.headers["x-request-id"]}
            (target,) = ours["platforms"]
            options = ours.get("tiktokSettings") or target.get("platformSpecificData")
            (named,) = [name for name in vars(models) if name.lower() == f"{target['platform']}platformdata"]
            parts = [(models.MediaItem, item) for item in ours["mediaItems"]]
            parts += [(getattr(models, named), options)] if options else []
            for model, part in [*parts, (models.PlatformTarget, target)]:
                assert model.model_validate(part).model_dump(mode="json", exclude_unset=True) == part
        ((route, found),) = [(each, found) for each in calls if (found := re.fullmatch(each, str(request)))]
        used.add(route)
        calls[route](*found.groups(), **given)
        name, (path,), theirs = client.mock_calls[-1]
        assert name == f"_{request.method.lower()}"
        assert BaseClient.DEFAULT_BASE_URL + path == posting.Zernio().base_url + request.path
        assert ours.items() <= (theirs.get("data") or theirs.get("params") or {}).items()
        assert all(request.headers[name] == value for name, value in theirs.get("headers", {}).items())

    poster = poster_for("tiktok")
    service = poster.service
    service.fail("drop", "POST /posts", after=True)
    service.bad_videos, service.failure = 1, zernio.NOT_FETCHED
    use_fully(poster)
    poster.next_post(make_video(tmp_path, 1, consented=False))
    poster.send()
    poster.next_post(make_video(tmp_path, 2))
    service.bad_videos, service.failure = 1, zernio.SPAM
    poster.send()
    ids, service.processing_seconds = zernio.ACCOUNTS, 0
    poster.accounts.configure(
        "zernio", base_url=service.url, accounts=ids, options={"discord": {"channelId": "7"}}
    )
    unused_accounts(settings := load_settings(tmp_path), find_brand(settings, "").file.post.zernio)
    for seed, channel in enumerate(map(Channel, posting.ZERNIO_NETWORKS.values()), 3):
        make = make_pictures if channel is Channel.TIKTOK else make_video
        poster.channel = channel
        poster.next_post(channel.limits.fit(make(tmp_path, seed, url="https://shop.example/cup")))
        poster.send()
    requests = sent_to(service, but="/bucket/")
    mistakes = {
        "videoMadeWithAi": "madeWithAi",
        "brand_organic": "own",
        "publishNow": "now",
        "fromDate": "since",
        "callToAction": "button",
    }
    hold(requests, check, mistakes)
    assert used == set(calls)
    listing = next(request for request in requests if str(request) == "GET /posts")
    reply = service.handle(listing).body
    read = models.PostsListResponse.model_validate(reply)
    assert read.model_dump(mode="json", by_alias=True, exclude_unset=True) == reply


def test_metas_sdk_has_every_parameter_and_field_that_we_send(poster_for, tmp_path):
    from facebook_business.adobjects.advideo import AdVideo
    from facebook_business.adobjects.igmedia import IGMedia
    from facebook_business.adobjects.iguser import IGUser
    from facebook_business.adobjects.page import Page
    from facebook_business.adobjects.pagepost import PagePost
    from facebook_business.adobjects.shadowigmediabuilder import ShadowIGMediaBuilder
    from facebook_business.apiconfig import ads_api_config

    poster = poster_for("instagram")
    service = poster.service
    poster.accounts.line()
    service.upload_errors = ["broken"]
    service.fail("drop", "rupload")
    service.fail("drop", "media_publish", after=True)
    use_fully(poster)
    poster.channel = Channel.FACEBOOK
    for seed, shape in enumerate((Shape.TALL, Shape.PORTRAIT), 1):
        poster.next_post(make_video(tmp_path, seed, shape=shape))
        use_fully(poster)
    service.fail("drop", "/feed", after=True)
    for seed, poster.channel in enumerate((Channel.FACEBOOK, Channel.INSTAGRAM)):
        poster.next_post(make_pictures(tmp_path, seed))
        use_fully(poster)
    nodes = {"me": Page, meta.PAGE: Page, meta.INSTAGRAM: IGUser} | dict.fromkeys(service.media, IGMedia)
    for id, upload in service.uploads.items():
        nodes[id] = ShadowIGMediaBuilder if upload.kind == "container" else AdVideo
    nodes |= dict.fromkeys(service.feed, PagePost)
    creators = {"video_reels": "create_video_reel", "videos": "create_video", "photos": "create_photo"}

    def check(request):
        id, _, edge = request.path.strip("/").partition("/")
        node = nodes[id](id, api=Mock())
        if request.method == "POST":
            name, given = creators.get(edge, f"create_{edge}"), meta.form_of(request)
        else:
            name, given = f"get_{edge}" if edge else "api_get", query_of(request)
        assert hasattr(node, name)
        theirs = getattr(node, name)(pending=True)
        assert (theirs._method, theirs._endpoint) == (request.method, edge)
        for field in filter(None, given.pop("fields", "").split(",")):
            name, _, summary = field.partition(".")
            is_edge = summary or name == "attachments"
            assert (
                hasattr(PagePost if edge else node, f"get_{name}")
                if is_edge
                else name in theirs._accepted_fields
            )
        given.pop("source", None)  # the photo's file, which the SDK does not list
        for name, value in given.items():
            kind = theirs._param_checker.get_type(name)
            assert kind
            text = value.decode("latin-1") if isinstance(value, bytes) else value
            if name != "video_file_chunk" and kind != "list<Object>":  # the SDK gives an Object no shape
                assert theirs._param_checker.is_valid_pair(name, text.split(",") if "list" in kind else text)

    # The SDK has no call for these two.
    requests = sent_to(service, but=("/rupload/", "/debug_token"))
    assert {"video_url", "upload_type", "video_state", "video_file_chunk", "creation_id"} <= {
        name for request in requests if request.method == "POST" for name in meta.form_of(request)
    }
    mistakes = {
        "is_ai_generated": "is_ai",
        "=PUBLISHED": "=LIVE",
        "permalink_url": "link",
        "views,": "played,",
    }
    hold(requests, check, mistakes)
    assert posting.Meta(page_id="1").base_url.endswith(ads_api_config["API_VERSION"])
