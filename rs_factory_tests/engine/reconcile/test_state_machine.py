"""People, runs and a faulty sheet in any order. RS_EXAMPLES=3000 in the environment makes it a long test."""

import itertools
import os
from collections import Counter

from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    precondition,
    rule,
    run_state_machine_as_test,
)

from rs_factory.engine.reconcile.models import Run
from rs_factory.videos.columns import COLUMNS
from rs_factory_tests.engine.reconcile.office import MemorySheet, Office
from rs_factory_tests.support import SWEEP_ALL

MAX_ACTIVE = 2
STEPS = ("script", "footage")
AT_REST = ("cancelled", "", "later")

which = st.integers(0, 7)
faults = st.sampled_from(["", "write", "", "write answer", "write", "", "read", "publish", "publish answer"])
moments = st.sampled_from(["before a pass", "before a pass", "unseen", "between a read and its write"])
statuses = st.sampled_from(["pending", "pending", "approved", "processing", "done", "review", *AT_REST])


class WatchedSheet(MemorySheet):
    """Checks every write, and keeps its own account of what people asked for."""

    def __init__(self):
        super().__init__()
        # Ids whose `pending` no run has answered yet, and those whose last read said `pending`.
        self.owed, self.pending = set(), set()
        self.redos_asked, self._redo_cells = Counter(), {}

    def read(self):
        rows = super().read()
        pending = {row["id"] for row in rows if row["status"] == "pending"}
        self.owed = (self.owed & pending) | (pending - self.pending)
        self.pending = pending
        return rows

    def change(self, row, cells):
        assert not cells.keys() & COLUMNS.facts
        twins = [other for other in self.rows if other is not row and other["id"] == row["id"]]
        if "status" in cells:
            assert row["status"] not in AT_REST, "a person's status was overwritten"
            if row["status"] == "pending" and cells["status"] != "processing" and not twins:
                assert row["id"] not in self.owed, "a person's pending was dropped"
        if "id" in cells:
            assert not row["id"] or twins or row.get("copied"), "a person's id was overwritten"
        if "script" in cells and row["script"].startswith("typed"):
            assert row.get("copied"), "a person's script was overwritten"
            assert not cells["script"] or row["id"] in cells["script"]
        if "note" in cells:
            assert cells["note"].count("typed") == row["note"].count("typed"), "a person's note was lost"
        for column in ("drive_link", "script", "post_text"):
            if cells.get(column) and not row.get("renamed"):
                assert cells[column].startswith(f"{row['id']}:"), "a result landed on another row"
        row |= cells
        self.count_redos()

    def count_redos(self):
        cells = {
            (id(row), row["id"], step): row for row in self.rows for step in STEPS if step in row["redo"]
        }
        self.redos_asked.update(key[1:] for key in cells.keys() - self._redo_cells.keys())
        self._redo_cells = cells


class BusyOffice(RuleBasedStateMachine):
    def __init__(self, home):
        super().__init__()
        self.sheet = WatchedSheet()
        self.office = Office(home, self.sheet, queue={"max_active": MAX_ACTIVE})
        self.numbers = itertools.count()
        # Runs that have not ended, those that lost their lease among them.
        self.live, self.stalled = [], set()
        self.delivered, self.old_copy = set(), None
        # Ledgers as they once were, each with the number of runs started by then. The first is a lost one.
        self.backups = [(self.office.back_up(), 0)]

    @initialize()
    def open_the_sheet(self):
        """One row is done, one in review and one being made."""
        self.office.add("a"), self.office.add("b", brand="careful", script="typed first")
        self.office.work()
        self.delivered.add("a: video")
        self.office.add("c")
        self.make_a_pass("")

    @rule(fault=faults, launch=st.booleans())
    def make_a_pass(self, fault, launch=True):
        self._checked(lambda: self.office.make_a_pass(failing=[fault], launch=launch))

    @precondition(lambda self: self.sheet.rows)
    @rule(index=which, whole=st.booleans(), delivers=st.booleans(), fault=faults)
    def launch_from_the_ui(self, index, whole, delivers, fault):
        product = self.sheet.rows[index % len(self.sheet.rows)]["id"]
        self._checked(
            lambda: self.office.ask(product, whole_graph=whole, delivers=whole or delivers, failing=[fault])
        )

    @rule(index=which, when=moments, fault=faults, status=statuses)
    def type_a_status(self, index, when, fault, status):
        self._person(index, when, fault, lambda row: row.update(status=status))

    @rule(index=which, when=moments, fault=faults, redo=st.sampled_from([*STEPS, "script, footage", "?!x"]))
    def type_a_redo(self, index, when, fault, redo):
        self._person(index, when, fault, lambda row: row.update(redo=redo))

    @rule(
        index=which,
        when=moments,
        fault=faults,
        column=st.sampled_from(["script", "note", "price", "product"]),
    )
    def type_text(self, index, when, fault, column):
        self._person(index, when, fault, lambda row: row.update({column: self._text()}))

    @rule(index=which, when=moments, fault=faults, rename=st.booleans())
    def change_an_id(self, index, when, fault, rename):
        def change(row):
            row.update({"id": f"own-{next(self.numbers)}" if rename else "", "renamed": True})

        self._person(index, when, fault, change)

    @rule(index=which, when=moments, fault=faults, place=which, changes=st.sampled_from([1, 0, 2]))
    def copy_a_row(self, index, when, fault, place, changes):
        def copy(row):
            row["copied"] = True
            typed = [("product", self._text()), ("status", "pending")][:changes]
            self.sheet.rows.insert(place, row | dict(typed))

        self._person(index, when, fault, copy)

    @rule(
        index=which, when=moments, fault=faults, how=st.sampled_from(["insert", "insert", "sort", "delete"])
    )
    def move_rows(self, index, when, fault, how):
        def move(_):
            rows = self.sheet.rows
            if how == "insert":
                self.office.add("", product=self._text())
                rows.insert(index, rows.pop())
            elif how == "sort":
                rows.sort(key=lambda row: row["status"], reverse=index % 2)
            elif len(rows) > 1:
                del rows[index % len(rows)]

        self._person(index, when, fault, move)

    @rule(when=moments, fault=faults)
    def keep_a_copy_of_the_sheet_or_save_it_over(self, when, fault):
        def swap(_):
            if self.old_copy:
                self.sheet.rows, self.old_copy = self.old_copy, None
            else:
                self.old_copy = [dict(row) for row in self.sheet.rows]

        self._person(0, when, fault, swap)

    @rule()
    def back_up_or_copy_the_folder(self):
        self.backups.append((self.office.back_up(), len(self.office.started)))

    @rule(index=which)
    def a_lost_restored_or_copied_ledger_meets_the_sheet(self, index):
        """On a copy of the sheet, so that the office can go on afterwards."""
        office, (backup, started_then) = self.office, self.backups[index % len(self.backups)]
        newest, started = office.back_up(), list(office.started)
        office.sheet = MemorySheet()
        office.sheet.rows, office.sheet.stamped = [dict(row) for row in self.sheet.rows], self.sheet.stamped
        office.add("", product=self._text())
        office.restore(backup)
        theirs = office.make_a_pass(start=False).opened
        assert not theirs or started_then == len(started), "a ledger that has missed work started more"
        office.restore(newest)
        assert not (theirs and office.make_a_pass(start=False).opened), "two factories started rows"
        office.restore(newest)
        office.sheet, office.started = self.sheet, started

    @precondition(lambda self: self.live)
    @rule(index=which, fault=faults)
    def a_run_succeeds(self, index, fault):
        self._succeed(self.live.pop(index % len(self.live)))
        self.make_a_pass(fault)

    @precondition(lambda self: self.live)
    @rule(index=which, fault=faults, how=st.sampled_from(["row", "pause", "passing", "failed", "cancelled"]))
    def a_run_fails(self, index, fault, how):
        assignment = self.live.pop(index % len(self.live))
        if how in ("failed", "cancelled"):
            self.office.runs[assignment.lease] = Run(how)
        else:
            self.office.fail(assignment, how)
        self.make_a_pass(fault)

    @rule(index=which, fault=faults, what=st.sampled_from(["nothing", "stalls", "dies"]))
    def time_passes(self, index, fault, what):
        if self.live and what != "nothing":
            assignment = self.live[index % len(self.live)]
            self.stalled.add(assignment.lease)
            if what == "dies":
                self.live.remove(assignment)
        self.office.clock.sleep(200)
        for assignment in self.live:
            if assignment.lease not in self.stalled:
                self.office.ledger.assignments.renew(assignment.lease, self.office.clock.now() + 120)
        self.make_a_pass(fault)

    def teardown(self):
        """Once people and faults leave off, every row comes to rest."""
        office, sheet = self.office, self.sheet
        sheet.meanwhile.clear()
        for _ in range(20):
            while self.live:
                self._succeed(self.live.pop())
            office.clock.sleep(400)
            outcome = self._checked(office.make_a_pass)
            if not office.assignments and not outcome.queued:
                break
        writes, records = sheet.writes, office.ledger.records.all()
        office.make_a_pass()
        assert (sheet.writes, office.ledger.records.all(), office.assignments) == (writes, records, {})
        assert sorted(sheet.published) == sorted(self.delivered)
        ids = Counter(row["id"] for row in sheet.rows)
        for row in sheet.rows:
            if row["id"] and ids[row["id"]] > 1:
                assert "same id" in row["note"]
                continue
            assert row.get("renamed") or row["drive_link"] in ("", f"{row['id']}: video"), (
                "a copy kept a link"
            )
            if row["status"] not in AT_REST:
                assert row["status"] in ("done", "review", "error"), "a row is stranded"
                assert row["redo"] in ("", "?!x"), "a redo is stranded"
                assert row["id"] in office.partitions
                assert row["status"] != "error" or row["error_message"]
        for product in records:
            for step in STEPS:
                assert office.redos(product, step) <= sheet.redos_asked[product, step], (
                    "a redo was used twice"
                )

    def _person(self, index, when, fault, action):
        def act():
            action(self.sheet.rows[index % len(self.sheet.rows)])
            self.sheet.count_redos()

        if when == "between a read and its write":
            self.sheet.meanwhile.append(act)
        else:
            act()
        if when == "before a pass":
            self.make_a_pass(fault)

    def _checked(self, make_a_pass):
        office, before, undisturbed = self.office, self.office.assignments, not self.sheet.meanwhile
        stopped = {row["id"] for row in self.sheet.rows if row["status"] in (*AT_REST, "review")}
        outcome = make_a_pass()
        assignments = office.assignments
        assert len(assignments) <= MAX_ACTIVE
        for assignment in self.live:
            product = assignment.lease.row_id
            if (
                product in before
                and before[product].lease == assignment.lease
                and assignment.lease not in self.stalled
            ):
                kept = product in assignments and assignments[product].lease == assignment.lease
                # A row with no id may have been given this one back.
                assert kept or stopped & {product, ""} or not undisturbed, "a live run lost its assignment"
        for assignment in outcome.opened:
            self.live.append(assignment)
            self.sheet.owed.discard(assignment.lease.row_id)
            if undisturbed and not assignment.run_id:
                # A copy keeps the id until a write gets through.
                shown = [row["status"] for row in self.sheet.rows if row["id"] == assignment.lease.row_id]
                assert "processing" in shown, "work began on a row that did not say so"
        if undisturbed and not outcome.trouble:
            for product in assignments:
                shown = [row["status"] for row in self.sheet.rows if row["id"] == product]
                assert len(shown) != 1 or shown[0] not in AT_REST, "a cancelled row is still being made"
        return outcome

    def _succeed(self, assignment):
        holder = self.office.assignments.get(assignment.lease.row_id)
        if self.office.succeed(assignment):
            assert holder.lease == assignment.lease, "two runs shared a product"
            if not assignment.order.preview:
                self.delivered.add(f"{assignment.lease.row_id}: video")

    def _text(self):
        return f"typed {next(self.numbers)}"


def test_the_rules_hold_whatever_people_runs_and_the_sheet_do(tmp_path):
    chosen = settings(
        max_examples=int(os.environ.get("RS_EXAMPLES", 60 if SWEEP_ALL else 30)),
        stateful_step_count=30,
        derandomize=True,
        deadline=None,
        suppress_health_check=list(HealthCheck),
        # Shrinking takes minutes, and thirty steps can be read.
        phases=[Phase.generate],
        report_multiple_bugs=False,
    )
    run_state_machine_as_test(lambda: BusyOffice(tmp_path), settings=chosen)
