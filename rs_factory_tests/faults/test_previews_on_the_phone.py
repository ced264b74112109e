"""Real previews of videos, pictures and articles, as they reach a mailbox and Telegram."""

import re

import pytest

from rs_factory.engine import bot
from rs_factory.services import apprise
from rs_factory_tests.articles.topics import Topics
from rs_factory_tests.servers.base import Reply
from rs_factory_tests.servers.smtp import SmtpServer
from rs_factory_tests.servers.telegram import OWNER
from rs_factory_tests.services.test_apprise import Webhook

LEFT_OUT = "The preview could not be sent with this message."


@pytest.fixture
def shop(quick_shop):
    quick_shop.add_brand("example", review=True)
    quick_shop.use_telegram()
    quick_shop.mail = quick_shop.enter_context(SmtpServer())
    quick_shop.configure(alerts={"urls": [quick_shop.mail.url]})
    return quick_shop


def attached(shop):
    return [part.get_payload(decode=True) for part in shop.mail.messages[-1].iter_attachments()]


def delivered(shop):
    return [file.read_bytes() for file in sorted(shop.home.glob("output/previews/*"))]


def price_on(phone, label):
    (button,) = (each for each in phone.previews()[-1].buttons if each.startswith(label))
    return float(re.search(r"\$([\d.]+)", button)[1])


def spent(shop):
    return sum(paid.usd for paid in shop.works.factory.ledger.purchases.since(0))


def test_a_video_comes_with_its_script_and_no_tap_costs_more_than_it_shows(shop):
    shop.use_claude()
    shop.use_kling()
    shop.add("a", voice="voice.mp3")
    shop.works.run()
    phone = shop.telegram
    assert phone.files() == [("video", "a 1.mp4", *delivered(shop))]
    assert phone.chats[OWNER][0].size == ("72", "128")
    assert attached(shop) == delivered(shop)
    assert shop.row("a")["script"] in phone.previews()[0].text
    for label, status in (("Another take", "review"), ("Approve", "done")):
        shown, before = price_on(phone, label), spent(shop)
        phone.tap(label)
        shop.works.run()
        assert (shop.row("a")["status"], 0 < spent(shop) - before <= shown + 0.005) == (status, True)
    assert (len(shop.claude.charges), len(shop.fal.charges)) == (2, 1)


def test_slides_come_in_order_and_a_replaced_photo_makes_their_buttons_stale(shop):
    shop.add("a", format="carousel", price="350")
    shop.works.run()
    assert len(delivered(shop)) >= 3
    assert [content for *_, content in shop.telegram.files()] == attached(shop) == delivered(shop)
    assert list(shop.telegram.previews()[0].buttons) == ["Approve", "Another take", "Skip"]
    shop.photo("cup.png", tint=(0, 0, 200))
    # So many rows that a pass looks at the files of only some.
    shop._save([*shop.rows(), *({"id": f"draft{number}", "product": "Cup"} for number in range(400))])
    shop.telegram.tap("Approve")
    shop.works.make_a_pass(launch=True)
    assert (shop.row("a")["status"], "changed nothing" in shop.telegram.answers()[0]) == ("review", True)


def test_an_article_comes_as_a_page_and_its_taps_are_kept_for_its_own_table(shop):
    topics, phone = Topics(shop), shop.telegram
    topics.use_model("gemini")
    topics.use_fal()
    topics.make(made_from="cup")
    assert phone.files() == [("document", "t1 1.html", *delivered(shop))]
    assert attached(shop) == delivered(shop)
    assert price_on(phone, "Approve") == 0.05 < price_on(phone, "Another take") + 0.05
    for label in ("Another take", "Approve"):
        phone.tap(label)
        topics.products.run()  # this pass collects the tap
        topics.works.run()
    assert (topics.row()["status"], len(topics.model.charges), len(topics.fal.charges)) == ("done", 2, 1)


def test_an_article_that_would_come_out_the_same_offers_no_other_take(shop):
    Topics(shop).make(made_from="cup")
    assert list(shop.telegram.previews()[0].buttons) == ["Approve", "Skip"]


def test_past_a_services_limit_the_cover_goes_with_where_to_look(shop, monkeypatch):
    monkeypatch.setattr(apprise, "MOST_BYTES", 1000)
    monkeypatch.setattr(bot, "MOST_BYTES", 1000)
    Topics(shop).make(made_from="cup")
    ((kind, _, cover),) = shop.telegram.files()
    assert (kind, attached(shop)) == ("photo", [cover])
    for text in (shop.telegram.previews()[0].text, shop.mail.bodies()[0].replace("\r", "")):
        assert text.endswith(
            f"On the factory's computer, it is in {shop.home / 'output/previews'}\n{LEFT_OUT}"
        )


def test_a_service_that_refuses_the_file_still_gets_the_alert_with_a_link_that_works(shop):
    shop.use_drive()
    hook = shop.enter_context(Webhook())
    hook.fail(Reply(413), times=2)
    shop.configure(alerts={"urls": [hook.address().get_secret_value()]})
    shop.telegram.most_bytes = 10_000
    topics = Topics(shop)
    link = re.search(r"https://\S+", topics.make(made_from="cup")["note"])[0]
    shop.clock.sleep(301)
    topics.works.run()
    arrived = hook.requests[-1].json()
    assert (arrived["attachments"], shop.telegram.files()) == ([], [])
    for text in (shop.telegram.previews()[0].text, arrived["message"]):
        assert text.endswith(f"Open it here: {link}\n{LEFT_OUT}")


def test_a_service_that_takes_no_files_is_told_where_to_look(shop, monkeypatch):
    monkeypatch.setattr("apprise.plugins.custom_json.NotifyJSON.attachment_support", False)  # as for LINE
    hook = shop.enter_context(Webhook())
    shop.configure(alerts={"urls": [hook.address().get_secret_value()]}, shop={"language": "th"})
    Topics(shop).make(made_from="cup")
    (arrived,) = (request.json() for request in hook.requests)
    assert arrived["attachments"] == []
    assert arrived["message"].endswith(f"ไฟล์อยู่ในคอมพิวเตอร์ของโรงงาน ที่ {shop.home / 'output/previews'}")


def test_a_file_is_not_sent_again_when_only_its_text_failed(shop):
    shop.telegram.fail("500", "sendMessage")
    topics = Topics(shop)
    topics.make(made_from="cup")
    shop.clock.sleep(301)
    topics.works.run()
    assert (len(shop.telegram.files()), len(shop.telegram.previews()), len(shop.mail.messages)) == (1, 1, 1)
