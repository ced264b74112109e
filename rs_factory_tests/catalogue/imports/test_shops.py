import math
from datetime import UTC, datetime, timedelta
from unittest import mock

import dagster as dg
import pytest

from rs_factory.defs.assets import NothingToStore
from rs_factory.defs.daily import build_live_shop
from rs_factory.defs.pipelines import PIPELINES
from rs_factory.engine import live_shop
from rs_factory.engine.factory import Shop
from rs_factory.engine.freshness import out_of_date
from rs_factory.engine.ledger.records import Changes, Record
from rs_factory.posting.orders import count_orders
from rs_factory.posting.results import results_by_row
from rs_factory.values import Status
from rs_factory_tests.acceptance.terminal import typed
from rs_factory_tests.catalogue.imports.exports import save
from rs_factory_tests.servers.base import Fault, Reply
from rs_factory_tests.servers.shops import KEY, SECRET, WEB_PAGE, Product, Shopify, WooCommerce


@pytest.fixture
def shop(quick_shop):
    quick_shop.configure(fetch={"allow_private": True}, shop={"language": "en"})
    return quick_shop


@pytest.fixture(params=[WooCommerce, Shopify])
def site(request, shop):
    return opened(shop, request.param())


@pytest.fixture
def woo(shop):
    return opened(shop, WooCommerce())


def opened(shop, site, brand="example"):
    shop.enter_context(site).add(1, "Gold Cup", 450)
    site.add(2, "Medal", 35)
    shop.add_brand(brand, shop={"url": site.url, "currency": "THB"})
    return site


def read(shop):
    return " ".join(live_shop.read_shops(shop.works.factory)[1])


def table(shop, *columns):
    return {row["product"]: tuple(row[column] for column in columns) for row in shop.rows()}


def alerts(shop):
    return [event.message for event in shop.works.factory.ledger.events.between(0, math.inf)]


def is_due(shop):
    return live_shop.is_due(shop.works.factory)


def test_an_address_is_imported_with_its_sizes_sales_stock_categories_links_and_photos(shop, site):
    photos = ("https://cdn.example/a.jpg", "https://cdn.example/b.jpg")
    site.add(1, "ถ้วย Gold & Co", 1800, sale_price=1499.5, photos=photos, category="Awards > Cups")
    site.add(2, "Medal", 35, sale_price=20, sale_has_begun=False, description="<p>Round &amp; light.</p>")
    site.add(3, "Shield", sizes=[Product(31, "S", 500), Product(32, "L", 900, sale_price=700)])
    site.add(4, "Plaque", 300, in_stock=False, visibility="catalog")
    site.add(5, "Secret", 10, visibility="hidden")
    site.add(6, "To order", visibility="search")
    assert "5 new" in typed(shop.home, "import", f"{site.url}/")
    assert table(shop, "price", "old_price", "stock", "category", "status") == {
        "ถ้วย Gold & Co": ("1499.50", "1800", "", "Cups", ""),
        "Medal": ("35", "", "", "", ""),
        "Shield": ("S: 500 / L: 700", "S: 500 / L: 900", "", "", ""),
        "Plaque": ("300", "", "out", "", ""),
        "To order": ("", "", "", "", ""),
    }
    cup, medal, *_ = shop.rows()
    assert (cup["photos"], medal["description"]) == ("\n".join(photos), "Round & light.")
    assert cup["product_url"] in (f"{site.url}/product/1/", f"{site.url}/products/item-1")
    assert "0 new, 0 updated, 5 unchanged" in typed(shop.home, "import", site.url)


def test_the_daily_read_follows_the_shop_and_keeps_what_people_typed(shop, site):
    site.add(3, "Shield", 900)
    read(shop)
    shop.type(shop.rows()[0]["id"], description="Our own words")
    site.products[1].price, site.products[1].description = 490, "The shop's words"
    site.products[2].in_stock = False
    del site.products[3]
    assert read(shop) == ""
    assert table(shop, "price", "description", "stock") == {
        "Gold Cup": ("490", "Our own words", ""),
        "Medal": ("35", "", "out"),
        "Shield": ("900", "", "withdrawn"),
    }
    site.add(3, "Shield", 900)
    read(shop)
    assert table(shop, "stock")["Shield"] == ("",)


def test_a_new_price_in_the_shop_makes_a_finished_row_out_of_date(shop, woo):
    read(shop)
    factory = shop.works.factory
    facts = factory.pipeline.columns.facts_of(factory.open_sheet().read()[0].cells)
    shop.type("woo-1", status="done")
    made = Record(status=Status.DONE, status_seen="done", facts=facts, made_from=facts, unread_facts={})
    factory.ledger.records.commit(Changes(factory.ledger.records.queue(), {"woo-1": made}))
    assert not out_of_date(factory, factory.open_sheet().read())
    woo.products[1].price = 490
    read(shop)
    assert list(out_of_date(factory, factory.open_sheet().read())) == ["woo-1"]


@pytest.mark.parametrize(
    "fault",
    ["500", "429", "drop", "cut", WEB_PAGE, Reply(403), Reply(200, {"products": None}), "empty"],
    ids=repr,
)
def test_a_read_that_is_refused_empty_or_a_web_page_withdraws_nothing_and_says_so(shop, site, fault):
    read(shop)
    before = shop.rows()
    site.products.clear()
    if fault != "empty":
        site.fail(fault, times=10_000)
    assert read(shop) == read(shop)
    (alert,) = alerts(shop)
    assert (shop.rows(), site.url in alert, "No product was withdrawn" in alert) == (before, True, True)


@pytest.mark.parametrize("fault", ["500", WEB_PAGE, "shift"], ids=repr)
def test_a_partial_read_updates_what_it_has_and_withdraws_nothing(shop, site, fault):
    for number in range(3, 261):
        site.add(number, f"Cup {number}", 100)
    read(shop)
    site.products[1].price = 490
    del site.products[2]
    if fault == "shift":
        newest = {0: Product(0, "New", 5)}
        site.on_handled = lambda request: (
            request.param("page") == "1" and vars(site).update(products=newest | site.products)
        )
        if isinstance(site, WooCommerce):
            site.on_handled = lambda request: (
                request.param("catalog_visibility") or site.products.pop(3, None)
            )
    else:
        site.faults.append(Fault(fault, lambda request: request.param("page") == "2", times=9))
    assert "No product was withdrawn" in read(shop)
    assert (shop.rows()[0]["price"], {row["stock"] for row in shop.rows()}) == ("490", {""})


def test_sizes_stay_when_their_prices_cannot_be_read(shop, woo):
    woo.add(3, "Shield", sizes=[Product(31, "S", 500), Product(32, "L", 900)])
    read(shop)
    woo.faults.append(Fault("500", lambda request: request.param("type") == "variation", times=9))
    assert "Only a part of it was read" in typed(shop.home, "import", woo.url)
    assert table(shop, "price", "stock")["Shield"] == ("S: 500 / L: 900", "")


def test_a_shop_that_asks_for_a_pause_gets_it(shop, site):
    site.fail(Reply(429, b"", {"Retry-After": "30.0"}))
    began = shop.clock.now()
    assert (read(shop), len(shop.rows()), shop.clock.now() - began) == ("", 2, 30)


def test_a_shop_is_read_once_a_day_and_again_while_it_is_down(shop, woo):
    woo.fail("500", times=2)
    assert read(shop)
    assert not is_due(shop)
    shop.clock.sleep(3600)
    assert is_due(shop)
    assert (read(shop), is_due(shop)) == ("", False)
    shop.clock.sleep(86_400)
    assert is_due(shop)


def test_a_second_read_in_a_day_touches_the_sheet_only_if_the_shop_has_changed(shop, woo):
    read(shop)
    assert live_shop.read_shops(shop.works.factory) == ([], [])
    woo.products[1].price = 490
    assert (read(shop), table(shop, "price")["Gold Cup"]) == ("", ("490",))


def test_a_typed_price_or_stock_that_the_shop_has_overtaken_is_kept_and_told_once(shop, woo):
    read(shop)
    shop.type("woo-1", price="400")
    shop.type("woo-2", description="Ours")
    woo.products[1].price, woo.products[2].description = 490, "Theirs"
    for _ in range(2):
        assert read(shop) == ""
        shop.clock.sleep(86_400)
    (alert,) = alerts(shop)
    assert ("woo-1" in alert, "woo-2" in alert, shop.row("woo-1")["price"]) == (True, False, "400")
    read(shop)
    shop.type("woo-1", price="")
    assert (read(shop), shop.row("woo-1")["price"]) == ("", "490")


def test_a_site_with_no_permalinks_is_read_and_a_gallerys_style_sheet_is_left_out(shop, woo):
    woo.has_permalinks = False
    woo.products[1].description = (
        "<p>Gold.</p><p>\n\t#gallery-1 {\n\tmargin: auto;\n\t}\n\t#gallery-1 .gallery-item {\n\tfloat: left;\n\t}\n"
        "\t/* see gallery_shortcode() in wp-includes/media.php */\n"
        "<div id='gallery-1'><dl class='gallery-item'><dt><img src='a.jpg'></dt></dl></div>Tall.</p>"
    )
    read(shop)
    assert table(shop, "description")["Gold Cup"] == ("Gold.\nTall.",)


def test_a_read_takes_over_the_rows_of_an_export_and_keeps_the_end_of_a_running_sale(shop, woo):
    ends = f"{datetime.now(UTC) + timedelta(30):%Y-%m-%d}"
    header = ["ID", "Type", "Name", "Regular price", "Sale price", "Date sale price ends"]
    export = save(shop.home / "export.csv", [header, ["1", "simple", "Cup", "450", "400", ends]])
    typed(shop.home, "import", export, "--currency", "THB")
    woo.products[1].sale_price = 400
    read(shop)
    assert table(shop, "id", "price", "offer_ends")["Gold Cup"] == ("woo-1", "400", ends)
    woo.products[1].sale_price = None
    read(shop)
    assert table(shop, "price", "old_price", "offer_ends")["Gold Cup"] == ("450", "", "")


def test_two_brands_shops_may_number_their_products_alike(shop, woo):
    other = opened(shop, WooCommerce(), "other")
    other.products = {1: Product(1, "Mug", 90)}
    assert read(shop) == read(shop) == ""
    assert table(shop, "id", "brand", "stock") == {
        "Gold Cup": ("woo-1", "example", ""),
        "Medal": ("woo-2", "example", ""),
        "Mug": ("other-woo-1", "other", ""),
    }


def test_a_shop_does_not_take_another_brands_row_of_the_same_name(shop):
    shop.add("ours", product="Gold Cup", price="99", brand="example", status="")
    opened(shop, WooCommerce(), "other")
    read(shop)
    cups = {row["brand"]: row["id"] for row in shop.rows() if row["product"] == "Gold Cup"}
    assert (cups.keys(), cups["example"]) == ({"example", "other"}, "ours")


def test_shopify_tells_its_currency(shop):
    site = opened(shop, Shopify())
    site.currencies = ("USD", "USD")
    shop.add_brand("example", shop={"url": site.url})
    assert (read(shop), table(shop, "price")["Medal"]) == ("", ("$35",))


@pytest.mark.parametrize("currencies", [("", ""), ("THB", "USD")])
def test_a_currency_is_never_guessed(shop, currencies):
    site = opened(shop, Shopify())
    site.currencies = currencies
    shop.add_brand("example", shop={"url": site.url})
    assert 'currency = "THB" under [shop]' in read(shop)
    assert "--currency" in typed(shop.home, "import", site.url, exit_code=2)
    typed(shop.home, "import", site.url, "--currency", "usd")
    assert (read(shop), table(shop, "price")["Medal"]) == ("", ("$35",))


@pytest.mark.parametrize(
    ("section", "key"),
    [
        ({"ulr": "https://cups.example"}, "shop.url"),
        ({"url": "ftp://cups.example"}, "shop.url"),
        ({"url": "https://cups.example", "currency": "dollars"}, "shop.currency"),
        ({"url": "https://cups.example", "key_env": "ck_123"}, "shop.key_env"),
        ("https://cups.example", "shop: "),
    ],
)
def test_a_mistake_in_the_section_names_the_key_once_and_stops_no_row(shop, section, key):
    shop.add_brand("example", shop=section)
    assert key in read(shop)
    count_orders(Shop([shop.works.factory]))
    shop.add("a")
    assert (len(alerts(shop)), len(shop.works.make_a_pass(launch=True).opened)) == (1, 1)


def test_a_private_address_is_not_contacted_unless_the_settings_allow_it(shop, woo):
    shop.configure(fetch={"allow_private": False})
    assert "fetch.allow_private" in typed(shop.home, "import", woo.url, exit_code=2)
    assert woo.requests == []


@pytest.fixture
def coded(shop, woo):
    """The codes of the two products' rows, in a shop that has a read key."""
    (shop.home / ".env").write_text(f"WOOCOMMERCE_KEY={KEY}\nWOOCOMMERCE_SECRET={SECRET}\n")
    read(shop)
    shop.type("woo-1", post_code="K7P2")
    shop.type("woo-2", post_code="M3X9")
    shop.works.make_a_pass()
    return "K7P2", "M3X9"


def counted(shop):
    troubles = count_orders(Shop([shop.works.factory]))
    shop.works.make_a_pass()
    return " ".join(troubles)


def today(shop):
    return datetime.fromtimestamp(shop.clock.now(), UTC).date()


def test_orders_are_counted_by_their_code_and_nothing_of_a_buyer_is_kept(shop, woo, coded):
    for code, status in [
        ("K7P2", "completed"),
        ("k7p2", "on-hold"),
        ("K7P2", "failed"),
        ("Somchai", "completed"),
    ]:
        woo.order(code, today(shop), status)
    woo.order("", today(shop))
    late = woo.order("M3X9", today(shop))
    assert (counted(shop), table(shop, "post_orders")) == ("", {"Gold Cup": ("2",), "Medal": ("1",)})
    late["status"] = "refunded"
    counted(shop)
    shop.clock.sleep(100 * 86_400)
    woo.order("K7P2", today(shop))
    assert (counted(shop), table(shop, "post_orders")) == ("", {"Gold Cup": ("3",), "Medal": ("0",)})
    assert results_by_row(shop.works.factory)["woo-1"].orders == 3
    kept = b"".join(file.read_bytes() for file in shop.home.rglob("*") if file.is_file()).lower()
    assert (b"somchai" in kept, b"0812345678" in kept) == (False, False)


def test_a_refused_key_is_named_and_never_shown_and_the_counts_stay(shop, woo, coded):
    woo.order("K7P2", today(shop))
    shop.type("woo-2", post_orders="ask Nok")
    woo.order("M3X9", today(shop))
    counted(shop)
    (shop.home / ".env").write_text(f"WOOCOMMERCE_KEY=ck_revoked\nWOOCOMMERCE_SECRET={SECRET}\n")
    trouble = counted(shop)
    assert ("WOOCOMMERCE_KEY" in trouble, SECRET in trouble) == (True, False)
    assert table(shop, "post_orders") == {"Gold Cup": ("1",), "Medal": ("ask Nok",)}


def test_the_key_does_not_follow_a_redirect_to_another_site(shop, woo, coded):
    other = shop.enter_context(WooCommerce())
    woo.fail(Reply(302, b"", {"Location": f"{other.url}/wp-json/wc/v3/orders"}), "orders")
    counted(shop)
    assert [request.headers["Authorization"] for request in other.requests] == [None]


def test_dagster_reads_the_shop_when_it_is_due_and_fails_with_the_reason(shop, woo):
    own = build_live_shop(shop.settings, PIPELINES)
    definitions = dg.Definitions.merge(own, dg.Definitions(resources={"nothing_to_store": NothingToStore()}))
    job, (schedule,) = definitions.resolve_job_def("read_shops"), own.schedules
    assert isinstance(schedule(), dg.RunRequest)
    (written,) = job.execute_in_process().asset_materializations_for_node("catalogue")
    assert (written.metadata["new"].value, type(schedule())) == (2, dg.SkipReason)
    woo.products.clear()
    with pytest.raises(dg.Failure, match="lists no products"):
        job.execute_in_process()


def test_the_shop_is_read_again_in_the_hour_before_a_post(shop, woo):
    (schedule,) = build_live_shop(shop.settings, PIPELINES).schedules
    shop.clock.time = shop.settings.local(shop.clock.now()).replace(hour=8, minute=0, second=30).timestamp()
    soon = shop.settings.local(shop.clock.now() + 3 * 3600)
    shop.add("cup", post_at=f"{soon:%Y-%m-%d %H:%M}")
    shop.works.make_a_pass()
    asked = []
    with mock.patch("rs_factory.defs.daily.open_shop", return_value=Shop([shop.works.factory])):
        for _ in range(17):
            if isinstance(schedule(), dg.RunRequest):
                read(shop)
                asked.append(f"{shop.settings.local(shop.clock.now()):%H:%M}")
            shop.clock.sleep(600)
    assert asked == ["08:00", "10:00"]
