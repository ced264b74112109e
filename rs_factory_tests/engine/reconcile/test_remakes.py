"""Runs that people launch from Dagster, for rows that are already done."""

import pytest

from rs_factory.engine.reconcile.models import Run


def end(office, how):
    assignment = office.assignments["a"]
    if how in ("cancelled", "failed"):
        office.runs[assignment.lease] = Run(how)
    elif how == "stopped":
        office.ledger.assignments.stop(assignment.lease)
    else:
        office.fail(assignment, how)
    office.make_a_pass()


@pytest.mark.parametrize("how", ["cancelled", "row", "passing"])
def test_a_cancelled_or_failed_remake_leaves_the_row_done_with_its_link_and_a_note(office, how):
    row = office.add_made("a")
    office.ask("a")
    assert row["status"] == "processing"
    end(office, how)
    assert (row["status"], row["drive_link"], row["error_message"]) == ("done", "a: video", "")
    assert "did not finish" in row["note"]
    office.ask("a")
    office.work()
    assert (row["status"], row["note"]) == ("done", "")


@pytest.mark.parametrize("how", ["failed", "pause", "stopped"])
def test_a_run_of_some_steps_never_turns_into_a_run_of_all(office, how):
    row = office.add_made("a")
    office.ask("a", whole_graph=False)
    end(office, how)
    assert (row["status"], office.assignments) == ("done", {})


def test_a_remake_that_keeps_dying_leaves_the_row_done(office):
    row = office.add_made("a")
    office.ask("a")
    for _ in range(3):
        end(office, "failed")
    assert (row["status"], office.assignments) == ("done", {})
    assert "died each time" in row["note"]


def test_a_row_that_a_person_queued_still_fails_as_an_error(office):
    row = office.add_made("a")
    row["status"] = "pending"
    office.make_a_pass()
    end(office, "row")
    assert row["status"] == "error"


def test_a_persons_run_takes_the_next_free_place(office):
    office.configure(queue={"max_active": 1})
    office.add_made("a")
    office.add_running("b"), office.add("c")
    office.waiting = 1
    office.succeed(office.assignments["b"])
    office.make_a_pass()
    office.ask("a")
    assert list(office.assignments) == ["a"]


@pytest.mark.parametrize(
    ("how", "whole_graph"), [("cancelled", True), ("cancelled", False), ("stopped", False)]
)
def test_a_failed_row_keeps_its_own_message_when_its_run_is_called_off(office, how, whole_graph):
    row = office.add_running("a")
    end(office, "row")
    message = row["error_message"]
    office.ask("a", whole_graph=whole_graph)
    assert (row["status"], row["error_message"]) == ("processing", "")
    end(office, how)
    assert (row["status"], row["error_message"], office.assignments) == ("error", message, {})
    assert office.alerts == ["failed"]


@pytest.mark.parametrize(
    ("cells", "script", "status"),
    [
        ({}, "a: script at 100", "done"),
        ({"script": "Mended."}, "Mended.", "done"),
        ({"price": "90"}, "a: script at 90", "review"),
    ],
)
def test_a_remake_keeps_an_approval_only_while_its_facts_stand(office, cells, script, status):
    row = office.add_made("a", brand="careful")
    row["status"] = "approved"
    office.work()
    row |= cells
    office.make_a_pass(remake=["a"])
    office.work()
    assert (row["script"], row["status"]) == (script, status)
