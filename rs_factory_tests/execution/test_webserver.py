import io
from contextlib import nullcontext

import pytest
from PIL import Image
from starlette.applications import Starlette
from starlette.responses import PlainTextResponse
from starlette.routing import Route, WebSocketRoute
from starlette.testclient import TestClient
from starlette.websockets import WebSocketDisconnect

from rs_factory.engine.delivery import address_of, delivery_for
from rs_factory.execution.webserver import ROUTES, OwnPagesOnly


@pytest.fixture
def browser(quick_shop, monkeypatch):
    monkeypatch.setenv("RS_FACTORY_HOME", str(quick_shop.home))
    return TestClient(Starlette(routes=ROUTES))


def deliver(shop):
    factory = shop.works.factory
    return delivery_for(factory.settings, factory.ledger.key_values, shop.clock).deliver(
        shop.home / "voice.mp3", role="cup/9x16", name="ถ้วย #1 100%", folder="today", still_ours=lambda: None
    )


def test_a_delivered_file_plays_from_its_address(quick_shop, browser):
    deliver(quick_shop)
    reply = browser.get(address_of("cup", "9x16"), headers={"Range": "bytes=0-9"})
    assert (reply.status_code, reply.content) == (206, (quick_shop.home / "voice.mp3").read_bytes()[:10])


def test_a_cover_is_served_small_for_the_rows_page(quick_shop, browser):
    factory, cover = quick_shop.works.factory, quick_shop.home / "cover.jpg"
    Image.new("RGB", (1920, 1080)).save(cover)
    delivery_for(factory.settings, factory.ledger.key_values, quick_shop.clock).deliver(
        cover, role="cup/16x9/cover", name="Cup.jpg", folder="today", still_ours=lambda: None
    )
    reply = browser.get(address_of("cup", "16x9/cover") + "?small")
    assert Image.open(io.BytesIO(reply.content)).width == 420


def test_a_file_in_drive_opens_there(quick_shop, browser):
    quick_shop.use_drive()
    link = deliver(quick_shop).link
    reply = browser.get(address_of("cup", "9x16"), follow_redirects=False)
    assert link.startswith(reply.headers["location"])


@pytest.mark.parametrize(
    "path", ["/output/today/own.txt", "/output/%2e%2e/.env", "/output/today", "/delivered/cup/1x1"]
)
def test_nothing_else_is_served(quick_shop, browser, path):
    deliver(quick_shop)
    (quick_shop.home / "output/today/own.txt").write_text("not delivered")
    assert browser.get(path).status_code == 404


@pytest.fixture
def guarded():
    async def greet(socket):
        await socket.accept()
        await socket.close()

    routes = [
        Route("/graphql", lambda _: PlainTextResponse("data"), methods=["GET", "POST"]),
        WebSocketRoute("/graphql", greet),
    ]
    return TestClient(OwnPagesOnly(Starlette(routes=routes)))


@pytest.mark.parametrize(
    ("headers", "is_served"),
    [
        ({}, True),
        ({"Origin": "http://127.0.0.1:3000", "Sec-Fetch-Site": "same-origin"}, True),
        ({"Host": "localhost:8080", "Origin": "http://localhost:8080"}, True),  # a tunnel
        ({"Host": "[::1]:3000"}, True),
        ({"Host": "shop.example:3000", "Origin": "http://shop.example:3000"}, False),
        ({"Host": "127.0.0.1.shop.example"}, False),
        ({"Origin": "https://shop.example"}, False),
        ({"Origin": "http://127.0.0.1:8080"}, False),
        ({"Origin": "null"}, False),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "image"}, False),
        ({"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "iframe"}, False),
    ],
)
def test_the_ui_answers_only_its_own_pages(guarded, headers, is_served):
    headers = {"Host": "127.0.0.1:3000"} | headers
    for method in ("GET", "POST"):
        assert guarded.request(method, "/graphql", headers=headers).status_code == (200 if is_served else 403)
    with (
        nullcontext() if is_served else pytest.raises(WebSocketDisconnect),
        guarded.websocket_connect("/graphql", headers=headers),
    ):
        pass


def test_a_link_from_elsewhere_opens_the_ui_but_can_change_nothing(guarded):
    link = {"Host": "localhost:3000", "Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}
    assert guarded.get("/graphql", headers=link).status_code == 200
    assert guarded.get("/graphql?query=%20%6Dutation{a}", headers=link).status_code == 403
