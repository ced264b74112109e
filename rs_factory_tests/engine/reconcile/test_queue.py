import pytest

HOUR = 3600


def test_the_oldest_row_goes_first_and_undated_rows_go_last_in_sheet_order(office):
    office.configure(queue={"max_active": 1})
    for id, created in [
        ("d", ""),
        ("c", "2027-01-02"),
        ("e", "soon"),
        ("b", "1/1/2570"),
        ("a", "2026-12-31"),
    ]:
        office.add(id, created_at=created)
    office.work()
    assert office.started == list("abcde")


def test_an_older_row_that_has_no_id_yet_keeps_its_place(office):
    office.configure(queue={"max_active": 1})
    newer, older = office.add("a", created_at="2027-01-02"), office.add("", created_at="2027-01-01")
    office.make_a_pass()
    assert office.started == [older["id"]]
    assert (older["status"], newer["status"]) == ("processing", "pending")


def test_rows_beyond_max_active_stay_pending(office):
    rows = [office.add(id) for id in "abcdef"]
    office.make_a_pass()
    assert office.make_a_pass().queued == 2
    assert [row["status"] for row in rows] == ["processing"] * 4 + ["pending"] * 2


@pytest.mark.parametrize("fault", ["write", "write answer"])
def test_no_work_starts_until_the_row_is_known_to_say_processing(office, fault):
    row = office.add("a")
    assert office.make_a_pass(failing=[fault]).trouble
    assert not office.assignments
    office.make_a_pass()
    assert (row["status"], office.started) == ("processing", ["a"])


def test_a_row_cancelled_between_the_read_and_the_write_never_starts(office):
    row = office.add("a")
    office.sheet.meanwhile.append(lambda: row.update(status="cancelled"))
    office.make_a_pass()
    office.make_a_pass()
    assert (row["status"], office.started) == ("cancelled", [])


def test_a_pass_that_cannot_launch_leases_nothing(office):
    row = office.add("a")
    office.make_a_pass(launch=False)
    assert (row["status"], office.started, office.partitions) == ("pending", [], {"a"})


def test_a_pass_for_one_product_starts_no_other(office):
    office.add("a"), office.add("b")
    office.make_a_pass(only="b")
    assert office.started == ["b"]


def test_the_pace_starts_one_row_each_interval(office):
    office.configure(queue={"pace_seconds": 6 * HOUR})
    for id in "abc":
        office.add(id)
    office.work()
    office.clock.sleep(6 * HOUR - 1)
    office.work()
    assert office.started == ["a"]
    office.clock.sleep(100 * HOUR)
    office.work()
    assert office.started == ["a", "b"]


def test_a_row_whose_worker_died_goes_first_and_does_not_wait_for_the_pace(office):
    office.configure(queue={"pace_seconds": 6 * HOUR, "max_active": 1})
    office.add_running("a")
    office.add("b", created_at="2020-01-01")
    office.outlast_leases()
    office.make_a_pass()
    assert office.started == ["a", "a"]


def test_a_line_fault_keeps_every_row_pending_with_the_reason_and_one_alert(office):
    rows = [office.add(id) for id in "abcdef"]
    office.make_a_pass()
    for assignment in office.assignments.values():
        office.fail(assignment, "passing", "pause")
    office.make_a_pass()
    assert {row["status"] for row in rows} == {"pending"}
    assert all("A pause fault." in row["note"] for row in rows)
    assert (office.assignments, office.alerts) == ({}, ["paused"])


def test_a_pause_is_tested_by_one_row_at_a_time_and_ends_by_itself(office):
    rows = [office.add(id) for id in "abcdef"]
    office.make_a_pass()
    for _ in range(5):  # more than the limit on deaths
        for assignment in office.assignments.values():
            office.fail(assignment, "pause")
        office.make_a_pass()
        office.clock.sleep(299)
        assert not office.make_a_pass().opened
        office.clock.sleep(1)
        office.make_a_pass()
        office.make_a_pass()
        assert list(office.assignments) == ["a"]
    office.work()
    assert {(row["status"], row["note"]) for row in rows} == {("done", "")}
    assert office.alerts == ["paused", "resumed"]


def test_a_person_at_the_keyboard_need_not_wait_out_a_pause(office):
    office.add_running("a")
    office.fail(office.assignments["a"], "pause")
    office.make_a_pass()
    assert office.make_a_pass(test_pause_now=True).opened


def test_a_pause_ends_when_no_row_is_left_waiting(office):
    row = office.add_running("a")
    office.fail(office.assignments["a"], "pause")
    office.make_a_pass()
    row["status"] = "cancelled"
    office.make_a_pass()
    assert (office.ledger.records.queue().pause_reason, row["note"]) == ("", "")


def test_a_run_from_the_ui_is_refused_a_product_that_another_holds(office):
    row = office.add_running("a")
    before = dict(row), office.assignments
    assert "Another run" in office.ask("a").refusal
    assert (row, office.assignments, office.alerts) == (*before, [])


@pytest.mark.parametrize("cells", [{"status": ""}, {"status": "cancelled"}, {"status": "soon"}, {"id": "b"}])
def test_a_run_from_the_ui_is_refused_a_row_that_is_not_to_be_made(office, cells):
    office.add_running(**{"id": "a"} | cells)
    assert office.ask("a").refusal
    assert "a" not in office.assignments


def test_a_run_from_the_ui_waits_for_room_and_counts_toward_max_active(office):
    office.configure(queue={"max_active": 1})
    old = office.add_running("old", status="done")
    office.add_running("a")
    assert not office.ask("old").refusal
    office.succeed(office.assignments["a"])
    office.add("b")
    office.ask("old")
    office.make_a_pass()
    assert (list(office.assignments), old["status"]) == (["old"], "processing")


def test_a_run_that_delivers_nothing_changes_only_cost_and_note(office):
    row = office.add_made("a")
    before = dict(row)
    office.ask("a", whole_graph=False, delivers=False)
    office.buy(office.assignments["a"], 0.5)
    office.fail(office.assignments["a"], "row")
    office.make_a_pass()
    assert {column for column in row if row[column] != before[column]} == {"cost", "note"}
    assert (row["cost"], office.alerts) == ("0.50", [])
    office.ask("a", whole_graph=False, delivers=False)
    office.work()
    assert row["note"].startswith("A run from Dagster made only video")


def test_part_of_the_graph_does_not_answer_a_pending_row(office):
    office.add("a")
    office.ask("a", whole_graph=False)
    office.work()
    assert office.started == ["a", "a"]
