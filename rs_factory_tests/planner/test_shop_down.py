"""While a live shop cannot be read, nothing goes out that it may have made untrue."""

import pytest

from rs_factory.engine import live_shop
from rs_factory_tests.planner.test_rows import plan, planned, stock
from rs_factory_tests.servers.base import Fault
from rs_factory_tests.servers.shops import WEB_PAGE, Product, WooCommerce


@pytest.fixture
def woo(shop):
    """A shop whose one product is in the sheet, with a photo of the office's own."""
    woo = shop.enter_context(WooCommerce())
    woo.add(1, "Gold Cup", 450)
    shop.configure(fetch={"allow_private": True})
    shop.brand(shop={"url": woo.url})
    live_shop.read_shops(shop.works.factory)
    shop.type("woo-1", photos=shop.photo("cup.png", (9, 9, 9)), platform="shorts", language="en")
    return woo


def hours_pass(shop, hours, step=6):
    for _ in range(hours // step):
        shop.clock.sleep(step * 3600)
        if live_shop.is_due(shop.works.factory):
            live_shop.read_shops(shop.works.factory)
        shop.run()


@pytest.mark.parametrize(("post_at", "fault"), [("now", "500"), ("next", WEB_PAGE), ("16 Jan 2027", "500")])
def test_a_post_waits_for_the_shop_and_then_gives_its_new_price(shop, woo, post_at, fault):
    woo.products[1].price = 490
    woo.fail(fault, times=1000)
    live_shop.read_shops(shop.works.factory)
    shop.type("woo-1", status="pending", post_at=post_at)
    shop.add("own", post_at="now")
    hours_pass(shop, 48, step=12)
    assert ["Cup own" in post for post in shop.received] == [True]
    assert "The shop cannot be read" in shop.row("woo-1")["post_status"]
    woo.faults.clear()
    hours_pass(shop, 24, step=2)
    assert [("490" in post, "450" in post) for post in shop.received[1:]] == [(True, False)]


def test_after_a_stop_a_post_waits_for_the_first_read_unless_the_shop_is_taken_out(shop, woo):
    shop.type("woo-1", status="pending", post_at="now")
    shop.clock.sleep(2 * 86_400)
    shop.run()
    assert shop.received == []
    file = shop.home / "brands/example/brand.toml"
    file.write_text(file.read_text().partition("[shop]")[0])
    shop.run()
    assert len(shop.received) == 1


def test_a_partial_read_holds_only_the_products_that_it_missed(shop, woo):
    woo.add(2, "Shield", sizes=[Product(21, "S", 500), Product(22, "L", 900)])
    live_shop.read_shops(shop.works.factory)
    woo.faults.append(Fault("500", lambda request: request.param("type") == "variation", times=9))
    live_shop.read_shops(shop.works.factory)
    assert live_shop.unconfirmed_rows(shop.works.factory) == {"woo-2"}


def test_nothing_more_is_planned_once_the_shop_has_been_down_for_days(shop, woo):
    woo.fail("500", times=1000)
    hours_pass(shop, 96, step=96)
    stock(shop, 0)
    assert ("shop can be read again" in plan(shop).decisions.notes[0].en, planned(shop)) == (True, [])
