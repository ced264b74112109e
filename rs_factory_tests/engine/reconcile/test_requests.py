import pytest

from rs_factory.engine.reconcile import wording
from rs_factory.errors import Text
from rs_factory.videos.pipeline import VIDEOS


def test_a_reviewed_row_stops_with_its_script_and_a_preview_that_is_not_published(office):
    row = office.add_made("a", brand="careful")
    assert (row["status"], row["script"], row["note"]) == ("review", "a: script at 100", "a: preview")
    assert (row["drive_link"], office.sheet.published, office.alerts) == ("", [], ["review"])


def test_approval_makes_the_video_from_the_script_as_it_stands_even_after_a_death(office):
    row = office.add_made("a", brand="careful")
    row |= {"status": "approved", "theme": "sale"}
    office.make_a_pass()
    office.outlast_leases()
    office.make_a_pass()
    order = office.assignments["a"].order
    assert (order.preview, order.cells["script"]) == (False, "a: script at 100")
    office.work()
    assert (row["status"], row["note"]) == ("done", "")


def test_a_run_from_the_ui_only_previews_a_row_that_is_not_approved(office):
    office.add_made("a", brand="careful")
    office.ask("a")
    assert office.assignments["a"].order.preview


def test_nobody_is_called_to_review_a_row_that_was_cancelled(office):
    office.add_running("a", brand="careful")["status"] = "cancelled"
    office.work()
    assert office.alerts == []


def test_the_factorys_script_is_rewritten_for_a_new_price_and_a_persons_is_not(office):
    ours, theirs = office.add("a"), office.add_made("b", script="My own words")
    for row in (ours, theirs):
        row |= {"price": "200", "status": "pending"}
    office.work()
    assert (ours["script"], theirs["script"]) == ("a: script at 200", "My own words")
    assert theirs["post_text"] == "b: post_text at 200"


def test_a_script_whose_write_got_no_answer_is_still_the_factorys(office):
    row = office.add_running("a")
    office.succeed(office.assignments["a"])
    office.make_a_pass(failing=["write answer"])
    row |= {"price": "200", "status": "pending"}
    office.work()
    assert row["script"] == "a: script at 200"


@pytest.mark.parametrize("between_read_and_write", [False, True])
def test_a_script_typed_during_the_run_stays_and_makes_the_video_out_of_date(office, between_read_and_write):
    row = office.add_running("a")
    if between_read_and_write:
        office.sheet.meanwhile.append(lambda: row.update(script="Mine"))
    else:
        row["script"] = "Mine"
    office.work()
    office.make_a_pass()
    assert (row["status"], row["script"], row["note"]) == (
        "done",
        "Mine",
        wording.OUT_OF_DATE.format(noun=VIDEOS.noun, what=Text("script", "")).en,
    )


def test_mending_the_script_keeps_the_post_text(office):
    row = office.add_made("a")
    row |= {"script": "Mended", "status": "pending"}
    office.make_a_pass()
    assert office.assignments["a"].order.cells["post_text"] == "a: post_text at 100"


def test_pending_typed_during_a_run_asks_for_another_when_that_one_ends(office):
    row = office.add_running("a")
    row |= {"price": "200", "status": "pending"}
    office.make_a_pass()
    assert office.started == ["a"]
    office.work()
    assert (row["status"], row["script"], row["note"]) == ("done", "a: script at 200", "")


def test_the_out_of_date_note_comes_with_a_change_and_goes_with_its_undo(office):
    row = office.add_made("a")
    for price, note in [
        ("200", wording.OUT_OF_DATE.format(noun=VIDEOS.noun, what=Text("price", "")).en),
        ("100", ""),
    ]:
        row["price"] = price
        office.make_a_pass()
        assert (row["status"], row["note"]) == ("done", note)


def test_a_note_that_a_person_cleared_stays_cleared(office):
    row = office.add_made("a")
    row["price"] = "200"
    office.make_a_pass()
    row["note"] = ""
    office.make_a_pass()
    assert row["note"] == ""


def test_a_persons_own_note_outlives_the_factorys(office):
    row = office.add_running("a", status="sold", note="Ring back\n\nbefore noon")
    assert (
        row["note"]
        == f"Ring back\n\nbefore noon\n{wording.UNKNOWN_STATUS.format(word='sold', noun=VIDEOS.noun).en}"
    )
    row |= {"status": "pending", "note": f"{row['note']}\nHe rang"}
    office.work()
    assert row["note"] == "Ring back\n\nbefore noon\nHe rang"


@pytest.mark.parametrize("fault", ["", "write", "write answer"])
def test_a_redo_is_used_once_and_clears_itself(office, fault):
    row = office.add_made("a")
    row["redo"] = "footage"
    for _ in range(3):
        office.make_a_pass(failing=[fault])
    office.work()
    assert (office.redos("a", "footage"), row["redo"], office.started) == (1, "", ["a", "a"])


def test_a_redo_counts_again_after_the_cell_was_seen_empty(office):
    row = office.add_made("a")
    for _ in range(2):
        row["redo"] = "script"
        office.clock.sleep(60)
        office.work()
    assert office.redos("a", "script") == 2


def saved_with_a_redo(office, row):
    """Types a redo, starts its run, and returns what a window that stays open still holds."""
    row["redo"] = "footage"
    old_copy = dict(row)
    office.clock.sleep(60)
    office.make_a_pass()
    office.buy(office.assignments["a"], 0.35)
    return old_copy


@pytest.mark.parametrize("mid_run", [False, True])
@pytest.mark.parametrize("before", ["done", "error", "pending"])
def test_a_redo_that_comes_back_with_an_old_copy_buys_nothing_and_the_result_returns(office, before, mid_run):
    row = office.add("a") if before == "pending" else office.add_running("a")
    if before != "pending":
        office.succeed(office.assignments["a"]) if before == "done" else office.fail(
            office.assignments["a"], "row"
        )
        office.make_a_pass()
    old_copy = saved_with_a_redo(office, row)
    if mid_run:
        row |= old_copy
        office.make_a_pass()
    office.work()
    result, runs = dict(row), len(office.started)
    for _ in range(2):
        row |= old_copy
        office.work()
    assert row == result | {"note": wording.REDO_CAME_BACK.en}
    assert (row["status"], row["cost"], office.redos("a", "footage")) == ("done", "0.35", 1)
    assert len(office.started) == runs
    row["redo"] = "footage"
    office.work()
    assert (office.redos("a", "footage"), row["note"]) == (2, "")


def test_new_requests_typed_in_an_old_copy_count_but_its_old_redo_does_not(office):
    row = office.add_made("a")
    old_copy = saved_with_a_redo(office, row)
    row["price"] = "150"
    office.work()
    row |= old_copy | {"price": "200", "status": "pending", "redo": "footage, video"}
    office.work()
    assert (office.redos("a", "footage"), office.redos("a", "video")) == (1, 1)
    assert (row["status"], row["script"]) == ("done", "a: script at 200")


def test_the_same_redo_typed_during_its_own_run_or_after_a_free_failure_counts(office):
    row = office.add_made("a")
    saved_with_a_redo(office, row)
    row["redo"] = "footage"
    office.make_a_pass()
    office.succeed(office.assignments["a"])
    for count in (2, 3, 4):
        office.make_a_pass()
        assert office.redos("a", "footage") == count
        office.fail(office.assignments["a"], "row")
        office.make_a_pass()
        row["redo"] = "footage"


def test_a_redo_that_failed_for_free_counts_again_though_its_error_was_cleared(office):
    row = office.add_made("a")
    for count in (1, 2):
        row |= {"redo": "footage", "error_message": ""}
        office.make_a_pass()
        assert office.redos("a", "footage") == count
        office.fail(office.assignments["a"], "row")
        office.make_a_pass()


def test_adding_a_step_to_a_redo_that_is_not_yet_cleared_does_not_repeat_the_first(office):
    row = office.add_made("a")
    row["redo"] = "footage"
    office.sheet.meanwhile.append(lambda: row.update(redo="footage, script"))
    office.make_a_pass()
    office.work()
    assert (office.redos("a", "footage"), office.redos("a", "script"), row["redo"]) == (1, 1, "")


def test_a_redo_typed_during_a_run_waits_for_its_end(office):
    row = office.add_running("a")
    row["redo"] = "video"
    office.make_a_pass()
    assert office.redos("a", "video") == 0
    office.work()
    assert (office.redos("a", "video"), office.started) == (1, ["a", "a"])


@pytest.mark.parametrize(
    ("cells", "note"),
    [
        ({"redo": "everything?"}, wording.unknown_redo(VIDEOS.for_row({}).redo_words)),
        ({"redo": "video", "status": "cancelled"}, wording.REDO_WAITS),
    ],
)
def test_a_redo_that_cannot_start_stays_and_says_why(office, cells, note):
    row = office.add_made("a")
    row |= cells
    office.work()
    assert (row["redo"], row["note"], office.started) == (cells["redo"], note.en, ["a"])


@pytest.mark.parametrize(("step", "status"), [("footage", "done"), ("script", "review")])
def test_only_a_new_script_sends_an_approved_video_back_to_review(office, step, status):
    row = office.add_made("a", brand="careful", status="approved")
    row["redo"] = step
    office.work()
    assert (row["status"], office.started) == (status, ["a", "a"])


def test_a_redo_from_the_command_line_counts_once_and_is_refused_during_a_run(office):
    office.add_made("a")
    assert not office.make_a_pass(redo=("a", ("footage",))).refusal
    assert "being made" in office.make_a_pass(redo=("a", ("footage",))).refusal
    assert office.redos("a", "footage") == 1


@pytest.mark.parametrize("ending", ["done", "review", "error"])
def test_an_old_copy_saved_over_a_result_gets_the_result_back_without_a_run(office, ending):
    row = office.add_running("a", brand="careful" if ending == "review" else "quick")
    old_copy, assignment = dict(row), office.assignments["a"]
    office.fail(assignment, "row") if ending == "error" else office.succeed(assignment)
    office.make_a_pass()
    result = dict(row)
    row |= old_copy
    office.make_a_pass()
    assert (row["status"], row, office.started) == (ending, result, ["a"])


def test_an_old_copy_from_before_the_run_ends_as_the_same_row(office):
    row = office.add("")
    old_copy = dict(row)
    office.work()
    result = dict(row)
    row |= old_copy
    office.work()
    assert (row, len(office.sheet.published)) == (result, 1)


def test_a_note_that_comes_back_with_an_old_copy_is_removed_again(office):
    row = office.add_running("a", status="soon")
    old_note = row["note"]
    row["status"] = "pending"
    office.work()
    row["note"] = old_note
    office.make_a_pass()
    assert row["note"] == ""


def test_undoing_a_cancel_that_already_stopped_the_run_says_what_to_do(office):
    row = office.add_running("a")
    for typed in ("cancelled", "processing"):
        row["status"] = typed
        office.make_a_pass()
    assert (row["status"], row["error_message"]) == ("error", wording.LEFT_PROCESSING.format(VIDEOS.noun).en)
