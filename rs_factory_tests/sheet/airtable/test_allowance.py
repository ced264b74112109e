"""The factory lives within its calls, on the virtual clock. It is noon on 15 January."""

import multiprocessing
import sys

import pytest

from rs_factory.engine.factory import Factory
from rs_factory.engine.ownership import Ownership
from rs_factory.engine.reconcile.read_schedule import rows_to_show
from rs_factory.errors import PauseError
from rs_factory.videos.pipeline import VIDEOS
from rs_factory_tests.posting.office import DAY, HOUR, MINUTE
from rs_factory_tests.support import VirtualClock, make_settings


@pytest.fixture
def tiktok(office):
    service = office.account("tiktok")
    service.processing_seconds = 0
    return service


def made(office, row_id, **cells):
    office.add(row_id, **cells)
    office.make_a_pass(routine=False)
    office.tick()
    assert office.row(row_id)["status"] == "done"


def test_an_idle_day_takes_one_call_a_poll_and_a_new_row_waits_no_longer_than_was_said(office):
    office.tick()
    assert "a new row may wait 89 minutes" in office.factory.allowance.summary()
    assert office.wait(DAY, step=30 * MINUTE) == 16
    office.add("cup")
    office.wait(90 * MINUTE)
    assert office.started == ["cup"]


def test_a_run_costs_no_call_while_it_goes_and_its_ending_does_not_wait_for_a_poll(office):
    office.add("cup")
    office.make_a_pass()
    calls = office.base.calls
    for _ in range(10):
        office.clock.sleep(10)
        assert office.make_a_pass().planned
    assert office.base.calls == calls
    office.tick()
    assert (office.row("cup")["status"], len(office.base.rows("Published"))) == ("done", 1)
    assert office.base.calls - calls == 6


def test_a_queued_row_that_was_cancelled_since_the_last_read_is_not_started(office):
    office.configure(queue={"max_active": 1})
    for row_id in ("cup", "medal", "shield"):
        office.add(row_id)
    office.make_a_pass()
    office.type("medal", status="cancelled")
    office.tick()
    assert (office.started, office.row("medal")["status"]) == (["cup", "shield"], "cancelled")


def test_a_spent_allowance_finishes_what_it_began_and_starts_the_rest_next_month(office):
    office.configure(calls=100, queue={"max_active": 1})
    office.add("cup"), office.add("medal")
    office.make_a_pass()
    office.use_up_spare_calls()
    outcome = office.tick()
    assert "no row starts until 2027-02-01" in str(outcome.trouble)
    assert [row["status"] for row in office.base.rows()] == ["done", "pending"]
    assert office.wait(16 * DAY, step=4 * DAY) == 0
    assert (office.base.calls <= 100, office.alerts) == (True, ["paused"])
    office.wait(2 * DAY, step=DAY)
    assert (office.row("medal")["status"], office.alerts) == ("done", ["paused", "resumed"])


@pytest.mark.parametrize("by_whose_count", ["ours", "Airtable's"])
@pytest.mark.parametrize("calls_left", [0, 2, 4, 5])
def test_a_result_that_cannot_be_written_is_kept_until_it_can(office, by_whose_count, calls_left):
    office.add("cup")
    office.make_a_pass()
    office.clock.sleep(10)
    if by_whose_count == "ours":
        office.leave(calls_left)
    else:
        office.base.calls_per_month = office.base.calls + calls_left
    trouble = office.tick().trouble
    assert isinstance(trouble, PauseError)
    assert "Finished work is kept" in str(trouble)
    office.jump_to(31, "23:00")
    office.configure()
    office.wait(DAY, step=12 * HOUR)
    assert (office.row("cup")["status"], office.row("cup")["drive_link"]) == ("done", "cup: video")
    assert (office.started, len(office.base.rows("Published"))) == (["cup"], 1)


def test_raising_the_allowance_takes_effect_at_once(office):
    office.add("cup")
    office.leave(0)
    assert not office.wait(HOUR)
    office.configure(calls=100_000)
    office.tick()
    assert office.started == ["cup"]


def test_an_outage_is_tried_less_and_less_often_and_told_once(office):
    office.add("cup")
    office.base.fail("500", times=10_000)
    assert office.wait(2 * HOUR, step=3 * MINUTE) <= 11
    office.base.faults.clear()
    office.wait(100 * MINUTE)
    assert (office.started, office.alerts) == (["cup"], ["paused", "resumed"])


def test_a_full_base_holds_up_only_the_published_table_and_is_told_once(office):
    office.configure(queue={"max_active": 1})
    for number in range(6):
        office.add(str(number))
    office.base.most_records = 6
    office.wait(70, step=10)
    assert {row["status"] for row in office.base.rows()} == {"done"}
    assert (office.wait(HOUR), office.alerts) == (0, ["paused"])
    office.base.most_records = 1000
    office.wait(HOUR)
    assert (len(office.base.rows("Published")), office.alerts) == (6, ["paused", "resumed"])


def test_a_paused_queue_does_not_spend_the_month_on_trying_a_row(office):
    office.add("cup")
    for _ in range(24):
        for assignment in office.assignments.values():
            office.fail(assignment, "pause")
        office.make_a_pass()
        office.clock.sleep(30 * MINUTE)
    assert office.started == ["cup"] * 2


def test_those_who_only_look_cannot_use_up_the_month(office):
    office.configure(calls=100)
    office.add("cup", status=None)
    assert [len(rows_to_show(office.factory)) for _ in range(100)] == [1] * 100
    assert office.base.calls < 55


def test_a_row_that_status_has_seen_does_not_wait_for_the_poll(office):
    office.tick()
    office.add("cup")
    rows_to_show(office.factory)
    office.tick()
    assert office.started == ["cup"]


def test_polls_are_further_apart_for_a_long_table_and_when_calls_run_short(office):
    allowance = office.factory.allowance
    usual = allowance.poll_seconds()
    for number in range(201):
        office.add(str(number), status=None)
    office.tick()
    assert allowance.poll_seconds() == pytest.approx(3 * usual)
    office.configure(calls=100)
    office.use_up_spare_calls(but=12)
    assert office.factory.allowance.poll_seconds() == pytest.approx(16.8 * DAY / 3, rel=0.01)


def _book(home, calls):
    allowance = _allowance_in(home)
    for _ in range(calls):
        allowance._take_turn()


def _allowance_in(home):
    settings = make_settings(home, sheet={"source": "https://airtable.com/appTrophyShop1234"})
    return Factory(settings, VIDEOS, VirtualClock()).allowance


def test_processes_share_one_count(tmp_path):
    allowance = _allowance_in(tmp_path)
    processes = [
        multiprocessing.get_context("spawn" if sys.platform == "win32" else "fork").Process(
            target=_book, args=(tmp_path, 20)
        )
        for _ in "abc"
    ]
    for process in processes:
        process.start()
    for process in processes:
        process.join()
    assert allowance.summary().startswith("60 of this month's 1,000 calls")


def test_a_post_goes_out_at_its_time_between_two_polls_and_its_link_is_written_at_once(office, tiktok):
    made(office, "cup", post_at="15/1/2027 12:30")
    office.wait(20 * MINUTE)
    assert not tiktok.posts
    office.wait(10 * MINUTE)
    assert len(tiktok.posts) == 1
    office.tick()
    assert "https://" in office.row("cup")["post_status"]


@pytest.mark.parametrize("change", [{"price": "90"}, {"post_at": None}, {"status": "cancelled"}])
def test_a_post_is_not_sent_from_a_row_that_changed_since_the_last_poll(office, tiktok, change):
    made(office, "cup", post_at="15/1/2027 12:30")
    office.wait(20 * MINUTE)
    office.type("cup", **change)
    office.wait(2 * HOUR)
    assert [post.text for post in tiktok.posts] == ["cup: post_text at 90"] * ("price" in change)


def test_a_post_whose_row_cannot_be_read_waits_and_goes_out_once_when_there_are_calls_again(office, tiktok):
    made(office, "cup", post_at="15/1/2027 12:30")
    office.base.calls_per_month = office.base.calls
    office.wait(3 * HOUR, step=HOUR)
    office.jump_to(31, "23:00")
    assert not tiktok.posts
    office.wait(2 * DAY, step=4 * HOUR)
    assert len(tiktok.posts) == 1


def test_a_post_is_sent_with_the_calls_that_are_kept_back(office, tiktok):
    made(office, "cup", post_at="15/1/2027 12:30")
    office.configure(calls=200)
    office.use_up_spare_calls()
    office.wait(HOUR)
    assert len(tiktok.posts) == 1
    assert "https://" in office.row("cup")["post_status"]


@pytest.fixture
def rival(office, tmp_path):
    """A second factory with the same settings, and a ledger of its own."""
    (home := tmp_path / "rival").mkdir()
    return Factory(office.factory.settings.model_copy(update={"home": home}), VIDEOS, office.clock)


def test_a_second_factory_is_refused(office, rival):
    made(office, "cup")
    office.add("medal")
    office.clock.sleep(10)
    office.factory, office.ledger = rival, rival.ledger
    assert "rs-factory take-over" in str(office.make_a_pass().trouble)
    assert (office.started, office.row("medal")["status"]) == (["cup"], "pending")


def test_a_factory_that_was_taken_over_posts_nothing_although_no_row_has_changed(office, rival, tiktok):
    made(office, "cup", post_at="15/1/2027 12:30")
    office.wait(20 * MINUTE)
    (sheet := rival.open_sheet()).read()
    Ownership(rival, sheet).take_over()
    office.wait(HOUR)
    assert not tiktok.posts
    assert "rs-factory take-over" in str(office.make_a_pass().trouble)


def test_a_field_that_was_renamed_between_polls_is_followed(office):
    made(office, "cup")
    table = office.base.tables["Products"]
    table.add_field("ราคา", "singleLineText")
    del table.fields["price"]
    for _, cells in table.records.values():
        cells["ราคา"] = cells.pop("price")
    office.wait(2 * HOUR)
    assert (office.row("cup")["note"], office.ledger.records.all()["cup"].facts["price"]) == ("", "100")
