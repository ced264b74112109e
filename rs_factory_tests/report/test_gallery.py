"""The gallery as a shop with no accounts uses it: sent to a phone, alone."""

import shutil
from datetime import datetime, timedelta
from urllib.parse import unquote, urlsplit

import pytest

from rs_factory.engine.factory import Shop
from rs_factory.report.daily import publish
from rs_factory.report.day import gather_day
from rs_factory_tests.harness.browser import open_page

pytestmark = pytest.mark.usefixtures("stock_videos")

TYPED = "ถ้วยรางวัล <b>new</b> & 🏆\n\n</textarea>Second line"


def gallery_of(shop, scratch):
    factory = shop.works.factory
    today = datetime.fromtimestamp(shop.clock.now(), factory.settings.shop.timezone).date()
    day = gather_day(Shop([factory]), today, scratch)
    return day, publish(day, factory.settings, factory.ledger.key_values, shop.clock).gallery


@pytest.fixture
def busy_shop(quick_shop):
    quick_shop.add_brand("careful", review=True)
    quick_shop.add("old", voice="voice.mp3", brand="careful")
    quick_shop.works.run()
    quick_shop.clock.sleep(3 * 86_400)
    quick_shop.add("cup", voice="voice.mp3", brand="example", price="350")
    quick_shop.works.run()
    quick_shop.type("cup", post_text=TYPED)
    return quick_shop


def test_sent_alone_to_a_phone_it_copies_texts_saves_files_and_has_no_dead_link(busy_shop, tmp_path_factory):
    shop, phone = busy_shop, tmp_path_factory.mktemp("phone")
    with open_page() as page:
        page.set_viewport_size({"width": 360, "height": 740})
        for language, copy, copied in (("en", "Copy the text", "Copied"), ("th", "คัดลอกข้อความ", "คัดลอกแล้ว")):
            shop.configure(shop={"language": language})
            _, gallery = gallery_of(shop, phone)
            page.goto(shutil.copy(gallery, phone / "sent.html").as_uri())
            with page.expect_download() as saved:
                page.locator("a.save").click()
            assert saved.value.suggested_filename == "Cup cup cup.mp4"
            assert saved.value.path().read_bytes() == (shop.home / shop.row("cup")["drive_link"]).read_bytes()
            page.get_by_text(copy).click()
            assert page.locator("button.copy").text_content() == copied
            assert pasted(page).startswith(TYPED)
            assert {link[:1] if link[0] == "#" else link[:5] for link in shown_links(page)} == {"#", "blob:"}
            assert page.locator("#previews video").count() == 1
            assert page.evaluate("document.documentElement.scrollWidth") == 360

        page.goto(gallery.as_uri())
        local = [
            unquote(urlsplit(link).path) for link in shown_links(page) if not link.startswith(("#", "blob:"))
        ]
        assert [(gallery.parent / link).is_file() for link in local] == [True] * 3


def shown_links(page):
    return page.locator("a:visible").evaluate_all("links => links.map(link => link.getAttribute('href'))")


def pasted(page):
    page.evaluate("document.body.append(Object.assign(document.createElement('textarea'), {id: 'paste'}))")
    page.locator("#paste").press("Control+V")
    return page.input_value("#paste")


@pytest.mark.parametrize(("change", "why"), [({"price": "450"}, "out of date"), ({"stock": "0"}, "sold out")])
def test_what_is_no_longer_true_is_shown_with_the_reason_and_not_offered(busy_shop, tmp_path, change, why):
    busy_shop.type("cup", **change)
    busy_shop.type("old", status="cancelled")
    day, gallery = gallery_of(busy_shop, tmp_path)
    assert (why in day.finished[0].warning, day.previews) == (True, ())
    assert [mark for mark in ('class="save"', 'class="copy"') if mark in gallery.read_text("utf-8")] == []


def test_a_file_that_was_previewed_again_or_cancelled_since_is_not_offered(quick_shop, tmp_path):
    shop = quick_shop
    for row in ("dearer", "dropped"):
        shop.add(row, format="poster", price="350")
    shop.works.run()
    shop.add_brand("example", review=True)
    shop.type("dearer", price="450", status="pending")
    shop.type("dropped", status="cancelled")
    shop.works.run()
    day, gallery = gallery_of(shop, tmp_path)
    warnings = {item.row_id: item.warning for item in day.finished}
    assert ("newer version" in warnings["dearer"], "cancelled" in warnings["dropped"]) == (True, True)
    assert (len(day.previews), 'class="save"' in gallery.read_text("utf-8")) == (1, False)


def test_what_was_made_earlier_is_offered_when_it_is_due_to_be_posted_by_hand(quick_shop, tmp_path):
    shop = quick_shop
    today = shop.works.factory.settings.local(shop.clock.now()).date()
    for row, days in (("soon", 4), ("later", 5)):
        shop.add(row, format="poster", platform="instagram", post_at=f"{today + timedelta(days)} 19:00")
        shop.type(row, product_url="https://shop.example/cup")
    shop.works.run()
    assert gallery_of(shop, tmp_path)[0].to_post == ()
    shop.clock.sleep(3 * 86_400)
    day, gallery = gallery_of(shop, tmp_path)
    (item,) = day.to_post
    assert (item.row_id, shop.row("soon")["post_code"] in item.texts["instagram"]) == ("soon", True)
    assert [gallery.read_text("utf-8").count(mark) for mark in ('class="save"', 'class="copy"')] == [1, 1]
