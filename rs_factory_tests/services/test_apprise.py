import logging
import os
import time

import pytest
from pydantic import SecretStr

from rs_factory.errors import SetupError
from rs_factory.services import apprise
from rs_factory_tests.servers.base import Reply, Server
from rs_factory_tests.servers.smtp import SmtpServer
from rs_factory_tests.support import make_settings


class Webhook(Server):
    def handle(self, request):
        return Reply(200, b"ok")

    def address(self, query=""):
        return SecretStr(self.url.replace("http://", "json://user:hush-password@") + f"/hush-token{query}")


@pytest.fixture
def smtp():
    with SmtpServer() as server:
        yield server


@pytest.fixture
def webhook():
    with Webhook() as server:
        yield server


def test_a_thai_mail_arrives_with_its_cover(smtp, tmp_path):
    mark = "" if os.name == "nt" else "?"  # Windows allows none in a name
    cover = tmp_path / f"dad's ร้าน #1 100%25{mark}.jpg"
    cover.write_bytes(b"picture")
    assert apprise.send([SecretStr(smtp.url)], "ถ้วยที่ผู้ชนะได้รับ", "เสร็จแล้ว", cover)
    assert smtp.subjects() == ["ถ้วยที่ผู้ชนะได้รับ"]
    assert smtp.bodies() == ["เสร็จแล้ว"]
    assert [part.get_content() for part in smtp.messages[0].iter_attachments()] == [b"picture"]


def test_a_missing_cover_does_not_cost_the_message(smtp, tmp_path):
    assert apprise.send([SecretStr(smtp.url)], "Done", "Cup", tmp_path / "gone.jpg")
    assert smtp.bodies() == ["Cup"]


def test_cell_text_stays_plain_text(smtp):
    cell = r"<b>King's</b> **Cup** \n :trophy: ${HOME}"
    assert apprise.send([SecretStr(smtp.url)], "Cup\r\nBcc: other@example.com", cell)
    assert smtp.subjects() == ["Cup Bcc: other@example.com"]
    assert smtp.bodies() == [cell]
    assert "text/html" not in [part.get_content_type() for part in smtp.messages[0].walk()]


@pytest.mark.parametrize("fault", ["500", "drop"])
def test_a_failing_address_stops_no_other_and_logs_no_secret(smtp, webhook, caplog, fault):
    caplog.set_level(logging.DEBUG)
    webhook.fail(fault)
    assert not apprise.send(
        [webhook.address(), SecretStr("hush://what"), SecretStr(smtp.url)], "Cup", "failed"
    )
    assert (smtp.bodies(), webhook.count()) == (["failed"], 1)
    assert "did not reach: JSON, address 2" in caplog.text
    assert "hush" not in caplog.text


def test_a_hung_service_is_given_up_on(webhook, monkeypatch):
    monkeypatch.setattr(apprise, "_SECONDS", 0.1)
    webhook.fail("hang")
    began = time.monotonic()
    assert not apprise.send([webhook.address("?rto=3")], "Cup", "failed")
    assert time.monotonic() - began < 3


def test_check_names_the_services_and_sends_nothing(tmp_path, smtp, webhook):
    settings = make_settings(tmp_path, alerts={"urls": [webhook.address()], "finished_urls": [smtp.url]})
    assert apprise.check(settings) == "urls: JSON; finished_urls: E-Mail"
    assert not smtp.messages + webhook.requests


def test_check_points_at_a_bad_address_without_repeating_it(tmp_path, smtp):
    with pytest.raises(SetupError, match=r"Address 2 in alerts\.urls") as raised:
        apprise.check(make_settings(tmp_path, alerts={"urls": [smtp.url, "hush://what"]}))
    assert "hush" not in str(raised.value)
