"""Taps on a preview's buttons, through the real reconciler and a stand-in for Telegram."""

import itertools
import logging
import math
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from unittest import mock

import pytest

from rs_factory.engine import bot
from rs_factory.engine.ledger.database import Database
from rs_factory.engine.steps import Choices
from rs_factory.errors import PauseError
from rs_factory.services.telegram import Telegram
from rs_factory.videos.pipeline import VIDEOS
from rs_factory_tests.engine.reconcile import office as office_module
from rs_factory_tests.engine.reconcile.office import MemorySheet, Office
from rs_factory_tests.servers.base import Reply
from rs_factory_tests.servers.telegram import OWNER, SISTER, STRANGER, TOKEN, TelegramServer

APPROVED = "Approved. It will now be finished."
REPEATED, STALE = "answered already, so that tap changed nothing", "has changed since this preview"


@pytest.fixture(autouse=True)
def _priced_previews(monkeypatch):
    choices = Choices(1.25, ("video", "script"), 0.004)
    monkeypatch.setattr(office_module, "VIDEOS", replace(VIDEOS, choices=lambda *_: choices))


@pytest.fixture
def phone(office):
    with TelegramServer(office.clock) as server:
        connect(office, server)
        yield server


@pytest.fixture
def row(office, phone):
    return office.add_made("a", brand="careful")


def connect(office, server, people=(OWNER, SISTER), token=TOKEN, **sections):
    telegram = {"base_url": server.url, "people": people}
    office.configure(keys={"TELEGRAM_BOT_TOKEN": token}, telegram=telegram, **sections)


def later(office, seconds=301):
    office.clock.sleep(seconds)
    return office.work()


def test_a_preview_comes_to_each_listed_person_once_with_its_texts_and_what_each_tap_costs(
    office, phone, row
):
    later(office)
    for person in (OWNER, SISTER):
        (message,) = phone.chats[person]
        assert message.text.startswith(
            "Waiting for review: Cup a (a)\n\nscript:\na: script at 100\n\npost_text:\na: post_text at 100"
        )
        assert list(message.buttons) == ["Approve (about $1.25)", "Another take (about $0.01)", "Skip"]


def test_approve_finishes_the_row_with_the_words_that_were_shown(office, phone, row):
    phone.tap("Approve")
    (assignment,) = office.make_a_pass().opened
    assert (assignment.order.preview, assignment.order.cells["script"]) == (False, "a: script at 100")
    office.work()
    assert (row["status"], phone.answers(), phone.toasts) == ("done", [APPROVED], [(OWNER, "Received.")])
    assert not phone.previews()[0].buttons


def test_skip_sets_a_products_row_aside_and_does_not_withdraw_the_product(office, phone, row):
    phone.tap("Skip")
    office.work()
    assert (row["status"], office.started) == ("", ["a"])
    assert "stock" not in office.factory.source_rows().of("b", "a").rows["a"]


def test_skip_cancels_a_row_that_is_made_from_another(office, phone):
    office.add("a", status="")
    variant = office.add_made("b", made_from="a", brand="careful")
    phone.tap("Skip")
    office.work()
    assert (variant["status"], office.started) == ("cancelled", ["b"])


def test_another_take_brings_a_new_preview_whose_buttons_work(office, phone, row):
    phone.tap("Another take")
    office.work()
    assert (row["status"], office.redos("a", "script"), office.redos("a", "video")) == ("review", 1, 1)
    phone.tap("Approve", phone.previews()[1])
    office.work()
    assert row["status"] == "done"


def test_another_take_never_finishes_a_row_unseen(office, phone, row):
    (office.home / "brands/careful/brand.toml").write_text('name = "Cups"')
    phone.tap("Another take")
    office.work()
    assert (row["status"], office.started) == ("review", ["a"])


def test_someone_who_is_not_listed_is_not_obeyed(office, phone, row):
    connect(office, phone, people=[OWNER])
    phone.tap("Approve", person=SISTER)
    office.work()
    ((person, toast),) = phone.toasts
    assert (row["status"], person, f"Your id is {SISTER}" in toast) == ("review", SISTER, True)


@pytest.mark.parametrize("in_one_pass", [True, False])
@pytest.mark.parametrize(
    ("person", "second"), [(OWNER, "Another take"), (SISTER, "Approve"), (SISTER, "Skip")]
)
def test_only_the_first_tap_counts_and_the_next_is_told_so(office, phone, row, in_one_pass, person, second):
    first = phone.previews(person)[0]
    phone.tap("Another take")
    if not in_one_pass:
        office.work()
    phone.tap(second, first, person)
    office.work()
    assert (row["status"], office.redos("a", "script"), office.started) == ("review", 1, ["a", "a"])
    assert REPEATED in phone.answers(person)[-1]


def test_a_preview_is_answered_once_even_if_its_status_is_typed_back(office, phone, row):
    phone.tap("Skip")
    office.work()
    row["status"] = "review"
    phone.tap("Approve")
    office.work()
    assert (row["status"], REPEATED in phone.answers()[-1]) == ("review", True)


CHANGES = {
    "a price": lambda office, row: row.update(price="200"),
    "the script": lambda office, row: row.update(script="Other words"),
    "an emptied script": lambda office, row: row.update(script=""),
    "the post's text": lambda office, row: row.update(post_text="Other words"),
    "the status": lambda office, row: row.update(status="cancelled"),
    "a newer preview": lambda office, row: (row.update(redo="video"), office.work()),
    "a deleted row": lambda office, row: office.sheet.rows.clear(),
    "the brand": lambda office, row: (office.home / "brands/careful/brand.toml").write_text(
        'name = "Mugs"\nreview = true'
    ),
    "a paid voice": lambda office, row: office.configure(
        **office.factory.settings.model_dump(include={"telegram"}),
        keys={"TELEGRAM_BOT_TOKEN": TOKEN},
        voice={"provider": "google"},
    ),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_tap_after_a_change_does_nothing_and_says_so(office, phone, row, change):
    CHANGES[change](office, row)
    status, started = row["status"], len(office.started)
    phone.tap("Approve", phone.previews()[0])
    office.work()
    (answer,) = phone.answers()
    assert (row["status"], len(office.started), STALE in answer) == (status, started, True)


def test_a_tap_answers_only_its_own_row(office, phone, row):
    other = office.add_made("b", brand="careful")
    phone.tap("Approve", phone.previews()[0])
    office.work()
    assert (row["status"], other["status"]) == ("done", "review")


def test_doubtful_words_in_a_row_that_waits_to_be_posted_are_approved_with_a_tap(office, phone):
    row = office.add_made("a", post_at="2027-03-01 19:00")
    row["post_text"] = "Only 555 baht"
    office.work()
    assert (row["status"], "Only 555 baht" in phone.previews()[0].text) == ("review", True)
    phone.tap("Approve")
    office.work()
    assert row["status"] == "done"


def test_a_tap_waits_in_the_ledger_while_the_sheet_cannot_be_read(office, phone, row):
    phone.tap("Approve")
    office.make_a_pass(failing=["read"])
    later(office, 3 * 86400)
    assert (row["status"], phone.answers()) == ("done", [APPROVED])


def test_a_tap_counts_when_update_ids_start_again_lower(office, phone, row):
    phone.tap("Another take")
    office.work()
    phone.update_ids = itertools.count(7)
    phone.tap("Approve")
    later(office)
    assert row["status"] == "done"


class Killed(BaseException):
    pass


@contextmanager
def killed_at(point):
    """Die just before or after one of a pass's ledger writes, calls to Telegram or writes to the sheet."""
    points = itertools.count()

    def may_die():
        if next(points) >= point:
            raise Killed

    def mortal(call):
        def called(*arguments, **options):
            may_die()
            result = call(*arguments, **options)
            may_die()
            return result

        return called

    @contextmanager
    def writing(database, real=Database.writing):
        with real(database) as connection:
            yield connection
            may_die()
        may_die()

    with ExitStack() as patches:
        patches.enter_context(mock.patch.object(Database, "writing", writing))
        patches.enter_context(mock.patch.object(Telegram, "call", mortal(Telegram.call)))
        patches.enter_context(mock.patch.object(MemorySheet, "write", mortal(MemorySheet.write)))
        yield


@pytest.mark.parametrize(
    ("button", "status", "redos"),
    [("Approve", "done", 0), ("Another take", "review", 1), ("Skip", "", 0)],
)
def test_a_tap_counts_once_wherever_the_factory_is_killed(tmp_path, phone, button, status, redos):
    for point in itertools.count():
        office, survived = Office(tmp_path / str(point)), False
        phone.clock, phone.chats[OWNER] = office.clock, []
        connect(office, phone, people=[OWNER])
        row = office.add_made("a", brand="careful")
        phone.tap(button)
        with suppress(Killed), killed_at(point):
            survived = office.make_a_pass(start=False)
        office.clock.sleep(301)
        office.make_a_pass()
        office.work()
        assert (row["status"], office.redos("a", "script"), office.ledger.events.taps()) == (
            status,
            redos,
            {},
        )
        # Telegram has no idempotency key, so a kill can repeat the answer. It is never a different one.
        (answer,) = set(phone.answers())
        assert "changed nothing" not in answer
        if survived:
            break
    assert point > 15


@pytest.mark.parametrize("fault", ["500", "drop", "cut", Reply(200, b"<html>Sign in to the Wi-Fi</html>")])
def test_while_telegram_is_down_rows_are_made_and_afterwards_nothing_is_missing(office, phone, row, fault):
    phone.tap("Approve")
    phone.fail(fault, times=99)
    asked, other = phone.count(), office.add_made("b", brand="careful")
    assert (row["status"], other["status"], phone.count() - asked) == ("review", "review", 1)
    later(office, 12 * 3600)
    phone.faults.clear()
    assert not later(office).trouble
    assert (row["status"], len(phone.previews())) == ("done", 2)


def test_a_rate_limit_is_waited_out_for_as_long_as_telegram_asks(office, phone, row):
    phone.tap("Approve")
    phone.limited_until, asked = office.clock.now() + 100, phone.count()
    for _ in range(3):
        later(office, 31)
    assert (row["status"], phone.count() - asked) == ("review", 1)
    later(office, 31)
    assert row["status"] == "done"


def test_a_preview_that_was_overtaken_before_it_could_be_sent_is_dropped(office, phone):
    phone.fail("500")
    row = office.add_made("a", brand="careful")
    row["redo"] = "script"
    office.work()
    later(office)
    assert len(phone.previews()) == 1


def test_a_webhook_is_left_alone_and_people_are_told_once_why_the_buttons_do_nothing(office, phone):
    phone.webhook = "https://other.example/hook"
    office.add_made("a", brand="careful")
    later(office)
    assert (sum("has a webhook" in text for text in phone.texts()), len(phone.previews())) == (1, 1)


def test_one_who_has_blocked_the_bot_holds_up_nobody_else(office, phone):
    phone.blocked = {OWNER}
    office.add_made("a", brand="careful")
    later(office)
    assert (len(phone.previews(SISTER)), sum("press Start" in text for text in phone.texts(SISTER))) == (1, 1)


def test_a_failure_after_approval_reaches_the_phone(office, phone, row):
    phone.tap("Approve")
    office.fail(*office.make_a_pass().opened, "row")
    office.make_a_pass()
    assert phone.texts()[-1].startswith("Video failed: Cup a (a)")


def test_a_long_text_arrives_whole_as_typed_with_the_buttons_after_it(office, phone):
    script = "<b>Cup</b> *1*\n" + "🏆" * 4500 + "\nถ้วยรางวัล" * 300
    office.add_made("a", brand="careful", script=script)
    assert "".join(script.split()) in "".join("".join(phone.texts()).split())
    assert phone.previews() == phone.chats[OWNER][-1:]


def test_a_thai_shop_gets_thai_buttons_and_answers(office, phone):
    connect(office, phone, shop={"language": "th"})
    office.add_made("a", brand="careful")
    assert list(phone.previews()[0].buttons) == ["อนุมัติ (ประมาณ $1.25)", "ขอแบบใหม่ (ประมาณ $0.01)", "ข้าม"]
    phone.tap("อนุมัติ")
    phone.tap("ข้าม")
    office.work()
    assert sorted(answer[:7] for answer in phone.answers()) == ["ตัวอย่า", "อนุมัติ"]


@pytest.mark.parametrize(
    "fault", ["drop", *(Reply(code, f"No /bot{TOKEN}/".encode()) for code in (302, 400, 404, 502))]
)
def test_the_token_reaches_no_log_error_event_or_cell(office, phone, caplog, fault):
    caplog.set_level(logging.DEBUG)
    row = office.add_made("a", brand="careful")
    phone.fail(fault, times=99)
    office.add_made("b", brand="careful")
    with pytest.raises(Exception, match="Telegram") as raised:
        bot.check(office.factory.settings)
    events = office.ledger.events.between(0, math.inf)
    assert "hush" not in f"{caplog.text}{raised.value}{raised.value.__cause__}{events}{row}"
    assert b"hush" not in office.back_up()


def test_whoever_writes_to_the_bot_is_told_their_id_once(office, phone):
    connect(office, phone, people=[])
    phone.write(STRANGER)
    phone.write(STRANGER, "hello?")
    office.add_made("a", brand="careful")
    (text,) = phone.texts(STRANGER)
    assert f"Your id is {STRANGER}" in text


def test_doctor_helps_to_find_an_id(office, phone):
    connect(office, phone, people=[])
    assert "send @cups_bot any message" in bot.check(office.factory.settings)
    phone.write(OWNER)
    assert f"สมชาย is {OWNER}" in bot.check(office.factory.settings)


def test_doctor_names_the_people_and_uses_up_no_tap(office, phone, row):
    phone.tap("Approve")
    assert (
        bot.check(office.factory.settings) == "@cups_bot sends previews to สมชาย, Nok, and obeys nobody else."
    )
    office.work()
    assert row["status"] == "done"


@pytest.mark.parametrize(
    ("setup", "webhook", "said"),
    [
        ({"token": "1:wrong"}, "", "Correct TELEGRAM_BOT_TOKEN"),
        ({"token": f"bot{TOKEN}/ ก"}, "", "a number, a colon"),
        ({"people": [42]}, "", "42 in telegram.people is a wrong id, or has not pressed Start in @cups_bot"),
        ({}, "https://other.example/hook", "has a webhook"),
    ],
)
def test_doctor_says_what_is_wrong_with_the_set_up(office, phone, setup, webhook, said):
    connect(office, phone, **setup)
    phone.webhook = webhook
    with pytest.raises(PauseError, match=said):
        bot.check(office.factory.settings)


def test_a_shop_with_no_token_never_calls_telegram(office, phone):
    office.configure(telegram={"base_url": phone.url})
    office.add_made("a", brand="careful")
    assert (bot.check(office.factory.settings), phone.requests) == ("not used", [])
