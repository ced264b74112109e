import re

import pytest

from rs_factory.engine.reconcile import post_codes, wording
from rs_factory.posting.results import RowResults, results_by_row
from rs_factory_tests.engine.reconcile.office import Office


def test_a_run_is_given_the_code_that_the_sheet_shows_and_a_draft_gets_none(office):
    draft, row = office.add("d", status=""), office.add_running("a")
    assert re.fullmatch("[A-Z][2-9][A-Z][2-9]", row["post_code"])
    assert (office.assignments["a"].order.post_code, draft["post_code"]) == (row["post_code"], "")


@pytest.mark.parametrize("edit", [{"price": "90", "status": "pending"}, {"post_code": ""}, {"id": "new"}])
def test_a_code_outlasts_a_remake_an_emptied_cell_and_a_retyped_id(office, edit):
    row = office.add_made("a")
    code = row["post_code"]
    row |= edit
    office.work()
    assert (row["post_code"], row["status"]) == (code, "done")


def test_codes_that_were_sorted_apart_from_their_rows_are_put_back(office):
    one, other = office.add_made("a"), office.add_made("b")
    codes = one["post_code"], other["post_code"]
    other["post_code"], one["post_code"] = codes
    office.make_a_pass()
    assert (one["post_code"], other["post_code"]) == codes


@pytest.mark.parametrize("id", ["a", "", "b"])
@pytest.mark.parametrize("status", ["pending", ""])
def test_a_copy_never_keeps_the_code_of_its_original(office, id, status):
    original = office.add_made("a")
    code, copy = original["post_code"], office.copy(original, id=id, product="Shield", status=status)
    copy["status"] = status or "done"
    office.sheet.rows.reverse()
    office.work()
    assert original["post_code"] == code != copy["post_code"]


def test_after_a_lost_ledger_a_code_stays_with_its_row_and_not_with_a_copy(office, tmp_path):
    original = office.add_made("a")
    code, copy = original["post_code"], office.copy(original, id="b", product="Shield", drive_link="")
    office.sheet.rows.reverse()
    office.sheet.stamped = ""
    Office(tmp_path / "new", office.sheet).work()
    assert original["post_code"] == code != copy["post_code"]


def test_no_code_is_given_twice_even_when_the_short_ones_run_out(office, monkeypatch):
    monkeypatch.setattr(post_codes, "_CHARACTERS", {"A": "K", "9": "23"})
    deleted = office.add_made("deleted")
    office.sheet.rows.clear()
    rows = [office.add(f"row{number}") for number in range(7)]
    office.work()
    assert len({row["post_code"] for row in (deleted, *rows)} - {""}) == 8


def test_a_shops_own_post_code_is_kept_and_the_note_gives_ours(office):
    row = office.add_running("a", post_code="10110")
    code = office.assignments["a"].order.post_code
    office.work()
    copy = office.copy(row, product="Shield")
    office.make_a_pass()
    assert (row["post_code"], copy["post_code"], row["status"]) == ("10110", "10110", "done")
    assert f"post_code is {code}." in row["note"]


def test_a_row_that_was_done_before_there_were_codes_is_left_alone(office):
    row = office.add_made("a", status="done", drive_link="out/a.mp4")
    assert (row["post_code"], office.sheet.writes) == ("", 0)


@pytest.mark.parametrize(
    ("typed", "count"),
    [
        *(("3", 3), ("๑๒ คน", 12), ("3.0", 3), ("1,200", 1200), ("2 + 1+", 3), ("4 Chats", 4)),
        *(("1.200", 1200), ("ไม่มี", 0), ("-", None), ("", None)),
    ],
)
def test_enquiries_are_read_as_people_type_them_and_change_nothing_else(office, typed, count):
    row = office.add_made("a")
    row["enquiries"] = typed
    office.work()
    found = results_by_row(office.factory).get("a", RowResults())
    assert (found.enquiries, row["note"], office.started) == (count, "", ["a"])


@pytest.mark.parametrize("typed", ["sales@cups.example", "3/1/2027", "0812345678", "-2", "2.5", "3.000", "+"])
def test_enquiries_that_are_no_count_earn_a_note_and_stay(office, typed):
    row = office.add_made("a", enquiries=typed)
    assert (row["enquiries"], row["status"], row["note"]) == (typed, "done", wording.NOT_A_COUNT.en)
    assert results_by_row(office.factory) == {}


def test_a_copy_starts_with_no_enquiries_and_a_deleted_row_keeps_its_own(office):
    original = office.add_made("a", enquiries="3", post_orders="1")
    copy = office.copy(original, product="Shield", status="pending")
    office.work()
    office.sheet.rows.remove(original)
    office.work()
    assert (copy["enquiries"], copy["post_orders"]) == ("", "")
    assert results_by_row(office.factory) == {"a": RowResults(enquiries=3)}


def test_what_was_typed_in_a_copy_stays_there(office):
    original = office.add_made("a", enquiries="3", post_orders="1", post_views="see Meta")
    copy = office.copy(original, product="Shield", enquiries="7", post_orders="4")
    office.work()
    assert (copy["enquiries"], copy["post_orders"], copy["post_views"]) == ("7", "4", "see Meta")
