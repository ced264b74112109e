import pytest

from rs_factory.engine.reconcile import wording
from rs_factory.videos.pipeline import VIDEOS

INHERITED = ("script", "post_text", "drive_link", "finished_at", "cost", "error_message", "note", "redo")


def inherited(row):
    return {column: row[column] for column in INHERITED if row[column]}


def test_a_row_gets_an_id_and_starts_in_one_pass_and_a_draft_gets_none(office):
    draft, row = office.add("", status=""), office.add_running("", product="Shield")
    assert (draft["id"], office.started) == ("", [row["id"]])


@pytest.mark.parametrize("id", ["a b", "../a", "ถ้วย", "a" * 65, "\u212a"])
def test_an_unusable_id_fails_its_own_row_only(office, id):
    good, bad = office.add("k"), office.add_made(id)
    assert (bad["status"], bad["error_message"]) == ("error", wording.UNUSABLE_ID.en)
    assert (good["status"], office.partitions, office.alerts) == ("done", {"k"}, ["failed"])


def test_an_old_row_with_an_unusable_id_keeps_its_own_status_word(office):
    row = office.add_made("ถ้วย 1", status="sold")
    assert (row["status"], row["note"], office.alerts) == ("sold", wording.UNUSABLE_ID.en, [])


@pytest.mark.parametrize("id", ["a", "A", "", "b"])
@pytest.mark.parametrize("script", ["", "A person's words about a"])
def test_a_copy_with_a_new_product_inherits_nothing(office, id, script):
    original = office.add_made("a", script=script)
    before = dict(original)
    copy = office.copy(original, id=id, product="Shield", status="pending")
    office.sheet.rows.reverse()
    office.make_a_pass()
    assert (original, inherited(copy), office.started) == (before, {}, ["a", copy["id"]])
    assert copy["id"].lower() != "a"


def test_a_copy_keeps_a_script_that_was_typed_for_it(office):
    copy = office.copy(office.add_made("a"), product="Shield", script="About the shield")
    office.make_a_pass()
    assert inherited(copy) == {"script": "About the shield"}


def test_an_unchanged_copy_gets_only_a_note_which_goes_when_it_is_changed(office):
    original = office.add_made("a")
    before, copy = dict(original), office.copy(original)
    office.make_a_pass()
    assert original == copy == before | {"note": wording.UNCHANGED_COPY.en}
    copy["product"] = "Shield"
    office.make_a_pass()
    assert (original, inherited(copy), copy["status"]) == (before, {}, "")


def test_each_of_several_copies_is_let_go_as_soon_as_it_is_changed(office):
    original = office.add_made("a")
    office.copy(original)
    first = office.copy(original, product="Shield", status="pending")
    office.work()
    assert first["drive_link"] == f"{first['id']}: video" != original["drive_link"]


def test_a_copy_whose_product_is_changed_last_loses_the_originals_typed_script(office):
    original = office.add_made("a", script="All about a")
    copy = office.copy(original, price="200")
    office.make_a_pass()
    assert copy["script"] == "All about a"
    copy |= {"product": "Shield", "status": "pending"}
    office.work()
    assert (original["script"], copy["script"]) == ("All about a", f"{copy['id']}: script at 200")


def test_a_copy_of_a_row_in_progress_neither_runs_nor_takes_its_result(office):
    original = office.add_running("a")
    copy = office.copy(original)
    office.work()
    copy["product"] = "Shield"
    office.work()
    assert (original["status"], original["drive_link"]) == ("done", "a: video")
    assert (copy["status"], inherited(copy), office.started) == ("", {}, ["a"])


def test_a_result_that_landed_on_a_copy_made_at_that_moment_reaches_the_original(office):
    original = office.add_running("a")
    office.sheet.meanwhile.append(lambda: office.sheet.rows.insert(0, dict(original)))
    office.work()
    office.sheet.rows[0]["product"] = "Shield"
    office.work()
    assert (original["status"], original["drive_link"]) == ("done", "a: video")
    assert inherited(office.sheet.rows[0]) == {}


def test_a_copy_inherits_no_approval(office):
    copy = office.copy(office.add_made("a", brand="careful"), product="Shield", status="approved")
    office.work()
    assert (copy["status"], office.sheet.published) == ("review", [])


def test_a_copy_inherits_no_redo(office):
    original = office.add_made("a")
    original["redo"] = "footage"
    copy = office.copy(original, product="Shield", status="pending")
    office.work()
    assert (office.redos("a", "footage"), office.redos(copy["id"], "footage")) == (1, 0)


@pytest.mark.parametrize("price", ["100", "200"])
def test_an_id_that_was_cleared_comes_back(office, price):
    row = office.add_made("a")
    row |= {"id": "", "price": price}
    office.work()
    assert (row["id"], row["drive_link"], office.started) == ("a", "a: video", ["a"])


def test_a_new_product_typed_over_a_deleted_one_does_not_take_its_id(office):
    row = office.add_made("a")
    row |= {"id": "", "product": "Shield", "status": "pending"}
    office.work()
    assert row["id"] != "a"
    assert row["script"] == f"{row['id']}: script at 100"


def test_a_done_row_whose_id_is_retyped_stays_as_it_is_and_still_notices_a_change(office):
    row = office.add_made("a")
    before = dict(row)
    row["id"] = "sku-1"
    office.work()
    assert (row, office.started) == (before | {"id": "sku-1"}, ["a"])
    row["price"] = "90"
    office.make_a_pass()
    assert "out of date" in row["note"]


def test_a_row_whose_id_is_retyped_in_progress_is_finished_under_the_new_one(office):
    row = office.add_running("a")
    row["id"] = "sku-1"
    office.work()
    assert (row["status"], row["drive_link"]) == ("done", "sku-1: video")


def test_an_old_done_row_gets_an_id_and_a_partition_and_nothing_else(office):
    row = office.add("", status="done", drive_link="old", script="Old", cost="12", note="Sold\n\nout")
    before = dict(row)
    office.work()
    row["price"] = before["price"] = "200"
    office.work()
    assert (row, office.partitions, office.started) == (before | {"id": row["id"]}, {row["id"]}, [])


def test_an_old_processing_row_becomes_an_error_with_one_alert(office):
    row = office.add("a", status="processing")
    office.make_a_pass(failing=["write"])
    office.work()
    assert (row["status"], row["error_message"]) == ("error", wording.LEFT_PROCESSING.format(VIDEOS.noun).en)
    assert office.alerts == ["failed"]


def test_an_old_sheets_repeated_code_gets_only_a_note_until_it_is_mended(office):
    old = office.add("a", status="done", drive_link="old", note="Sold out")
    new = office.add("a", product="Shield")
    before = dict(old)
    assert office.work().held_up == {3: wording.SHARED_ID.en}
    assert old == before | {"note": f"Sold out\n{wording.SHARED_ID.en}"}
    new["id"] = ""
    office.work()
    assert (old, new["status"], new["note"]) == (before, "done", "")


def test_an_old_row_pasted_in_with_a_taken_id_keeps_its_own_video(office):
    office.add_made("a")
    old = office.add("a", product="Shield", status="done", drive_link="old", finished_at="2020")
    before = dict(old)
    office.work()
    assert old["id"] != "a"
    assert old == before | {"id": old["id"]}
