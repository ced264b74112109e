import pytest

from rs_factory.engine.ledger.purchases import PurchaseState
from rs_factory.engine.reconcile import wording
from rs_factory.engine.reconcile.models import Run
from rs_factory.errors import LeaseLost
from rs_factory.videos.pipeline import VIDEOS
from rs_factory_tests.support import KEYS


def test_a_finished_row_has_its_link_time_cost_and_one_published_line(office):
    row = office.add_running("a")
    office.buy(office.assignments["a"], 1.25)
    office.work()
    assert (row["status"], row["drive_link"], row["cost"]) == ("done", "a: video", "1.25")
    assert (row["finished_at"], office.sheet.published) == ("2027-01-15 12:00:00", ["a: video"])


def test_an_idle_pass_writes_nothing_even_after_excel_reformats_the_cost(office):
    office.add_made("a")["cost"] = "0"
    writes = office.sheet.writes
    office.make_a_pass()
    assert office.sheet.writes == writes


@pytest.mark.parametrize("fault", ["read", "write", "write answer", "publish", "publish answer"])
def test_an_ending_that_could_not_be_written_is_written_by_the_next_pass(office, fault):
    row = office.add_running("a")
    office.succeed(office.assignments["a"])
    assert office.make_a_pass(failing=[fault]).trouble
    office.make_a_pass()
    assert (row["status"], row["drive_link"], office.sheet.published) == ("done", "a: video", ["a: video"])
    assert office.started == ["a"]


def test_a_failure_tells_the_cause_then_the_step_and_the_tools_words(office):
    row = office.add_running("a")
    office.fail(office.assignments["a"], "passing", "pause", "row")
    office.make_a_pass(failing=["write"])
    office.make_a_pass()
    assert (row["status"], row["error_message"]) == ("error", "A row fault.\n\n[video] stderr")
    assert office.alerts == ["failed"]


def test_a_failed_row_set_to_pending_runs_again_and_loses_its_message(office):
    row = office.add_running("a")
    office.fail(office.assignments["a"], "row")
    office.make_a_pass()
    row["status"] = "pending"
    office.work()
    assert (row["status"], row["error_message"]) == ("done", "")


def test_messages_are_in_thai_when_the_settings_say_so(office):
    office.configure(shop={"language": "th"})
    failed, odd = office.add("a"), office.add_running("b", status="รอก่อนนะ")
    office.fail(office.assignments["a"], "passing")
    office.make_a_pass()
    assert failed["error_message"].startswith(f"ขัดข้อง {wording.TRY_LATER.th}")
    assert odd["note"] == wording.UNKNOWN_STATUS.format(word="รอก่อนนะ", noun=VIDEOS.noun).th


def test_a_run_cancelled_in_dagster_ends_its_row(office):
    row = office.add_running("a")
    office.runs[office.assignments["a"].lease] = Run("cancelled")
    office.make_a_pass()
    assert (row["status"], row["error_message"]) == ("error", wording.RUN_CANCELLED.en)


def test_the_third_death_is_an_error_and_pending_gives_three_more_tries(office):
    row = office.add("a")
    for tries in (3, 6):
        row["status"] = "pending"
        for _ in range(5):
            office.make_a_pass()
            office.outlast_leases()
        assert (row["status"], len(office.started), len(office.ended_runs)) == ("error", tries, tries)
    assert office.alerts == ["failed"] * 2


def test_a_dead_workers_last_words_hold_no_secret(office):
    row = office.add_running("a")
    for _ in range(3):
        office.runs[office.assignments["a"].lease] = Run(
            "failed", crash_message=f"killed at {KEYS['FAL_KEY']}"
        )
        office.make_a_pass()
    assert "killed at" in row["error_message"]
    assert KEYS["FAL_KEY"] not in row["error_message"]


def test_a_run_that_keeps_succeeding_without_delivering_is_not_tried_for_ever(office):
    row = office.add_running("a")
    for _ in range(3):
        office.runs[office.assignments["a"].lease] = Run("succeeded")
        office.make_a_pass()
    assert row["status"] == "error"


def test_neither_a_stop_nor_a_lease_that_was_never_launched_is_a_death(office):
    row = office.add("a")
    for _ in range(4):
        office.make_a_pass(start=False)
        office.outlast_leases()
        office.make_a_pass()
        office.ledger.assignments.stop(office.assignments["a"].lease)
        office.make_a_pass(launch=False)
        assert row["status"] == "pending"


def test_a_run_that_beats_or_is_queued_keeps_its_lease_however_long(office):
    office.add("slow"), office.add_running("queued")
    office.runs[office.assignments["queued"].lease] = Run("queued")
    for _ in range(3):
        office.outlast_leases()
        office.ledger.assignments.renew(office.assignments["slow"].lease, office.clock.now() + 1)
        office.make_a_pass()
    assert (office.started, office.ended_runs) == (["slow", "queued"], [])


def test_a_run_that_wakes_after_losing_its_lease_cannot_touch_the_row(office):
    row = office.add_running("a")
    sleeper = office.assignments["a"]
    office.outlast_leases()
    office.make_a_pass()
    assert not office.succeed(sleeper)
    office.fail(sleeper, "row")
    office.make_a_pass()
    assert (row["status"], office.alerts) == ("processing", [])


def test_a_worker_that_dies_after_delivering_has_finished(office):
    row = office.add_running("a")
    office.succeed(assignment := office.assignments["a"])
    office.runs[assignment.lease] = Run("running")
    office.outlast_leases()
    office.make_a_pass()
    assert (row["status"], office.started) == ("done", ["a"])


@pytest.mark.parametrize("typed", ["cancelled", "", "wait!", "review"])
def test_a_run_can_buy_nothing_once_its_row_is_cancelled_a_draft_or_unapproved(office, typed):
    row = office.add_running("a")
    assignment = office.assignments["a"]
    row["status"] = typed
    office.make_a_pass()
    with pytest.raises(LeaseLost):
        office.buy(assignment, 1)
    assert (row["status"], office.ended_runs, office.alerts) == (typed, ["a"], [])


def test_cancelling_a_row_cancels_its_remote_job_once_and_no_other(office, monkeypatch):
    cancelled = []
    camera = type("Camera", (), {"cancel": staticmethod(cancelled.append)})
    monkeypatch.setattr("rs_factory.videos.pipeline.footage_for", lambda *_: camera)
    row, _ = office.add("a"), office.add_running("b")
    for product, assignment in office.assignments.items():
        office.ledger.purchases.mark(office.buy(assignment, 1), PurchaseState.SUBMITTED, job={"id": product})
    row["status"] = "cancelled"
    office.make_a_pass()
    office.make_a_pass()
    assert cancelled == [{"id": "a"}]


def test_a_result_finds_its_row_after_a_sort_and_a_deletion(office):
    rows = [office.add(id) for id in "abc"]
    office.make_a_pass()
    office.sheet.meanwhile += [office.sheet.rows.reverse, office.sheet.rows.pop]
    office.work()
    assert [row["drive_link"] for row in rows] == ["", "b: video", "c: video"]


def test_a_row_that_was_deleted_mid_run_gets_its_result_when_it_is_put_back(office):
    row = office.add_running("a")
    office.sheet.rows.clear()
    office.work()
    office.sheet.rows.append(row)
    office.work()
    assert (row["status"], row["drive_link"], office.started) == ("done", "a: video", ["a"])


def test_a_dead_run_gives_back_its_slots_while_the_sheet_is_unreachable(office):
    row = office.add_running("a")
    office.outlast_leases()
    assert not office.make_a_pass(failing=["read"]).planned
    assert (office.ended_runs, office.assignments) == (["a"], {})
    office.work()
    assert row["status"] == "done"


def test_an_unreadable_sheet_does_not_end_a_pause_as_an_empty_one_would(office):
    office.add_running("a")
    office.fail(office.assignments["a"], "pause")
    office.make_a_pass(failing=["read"])
    assert not office.make_a_pass().opened


def test_a_sheet_that_stays_unreachable_is_told_of_once_and_a_blip_is_not(office):
    office.make_a_pass(failing=["read"])
    office.make_a_pass()
    assert office.alerts == []
    for _ in range(10):
        office.make_a_pass(failing=["read"])
        office.clock.sleep(100)
    office.make_a_pass()
    office.make_a_pass()
    assert office.alerts == ["paused", "resumed"]
