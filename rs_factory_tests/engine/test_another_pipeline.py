"""The engine serves a pipeline that it has never heard of, beside the videos."""

import csv
import re
import uuid
from pathlib import Path

import dagster as dg
import pytest

import rs_factory.engine
from rs_factory.defs.build import build_definitions
from rs_factory.defs.pipelines import PIPELINES
from rs_factory.engine.reconcile.models import PassOptions
from rs_factory.engine.reconcile.shell import reconcile
from rs_factory.execution.runs import DagsterRuns
from rs_factory.services import apprise
from rs_factory_tests.engine.labels import COLUMNS, LABELS
from rs_factory_tests.harness.in_process import InProcess


class Labels:
    def __init__(self, shop):
        self.file, self.works = shop.home / "labels.csv", InProcess(shop, LABELS)
        self.save([{"id": "1", "name": "Winner", "status": "pending"}])

    def rows(self):
        return list(csv.DictReader(self.file.read_text("utf-8-sig").splitlines(keepends=True)))

    def save(self, rows):
        with self.file.open("w", newline="") as file:
            writer = csv.DictWriter(file, COLUMNS.names)
            writer.writeheader()
            writer.writerows(rows)

    def work(self, **typed):
        self.save([self.rows()[0] | typed])
        self.works.run()
        return self.rows()[0]


@pytest.fixture
def labels(quick_shop):
    return Labels(quick_shop)


def test_a_row_is_assigned_made_and_told(labels, quick_shop):
    (assignment,) = labels.works.make_a_pass(launch=True).opened
    assert labels.rows()[0]["status"] == "processing"
    labels.works.execute(labels.works.start(assignment))
    row = labels.work()
    assert (row["status"], row["words"], row["cost"]) == ("done", "Winner, take 1", "0.10")
    assert (quick_shop.home / row["link"]).read_text() == "Winner, take 1"


def test_a_row_is_given_an_id_of_its_pipeline(labels):
    assert re.fullmatch(r"L-\w{6}", labels.work(id="")["id"])


def test_a_remake_buys_nothing_and_a_redo_buys_a_new_take(labels):
    labels.work()
    assert labels.work(status="pending")["cost"] == "0.10"
    row = labels.work(redo="ถ้อยคำ")
    assert (row["words"], row["cost"], row["redo"]) == ("Winner, take 2", "0.20", "")


def test_a_changed_row_is_said_to_be_out_of_date(labels):
    labels.work()
    assert "the label is out of date" in labels.work(words="Winner!")["note"]


def test_a_spent_budget_pauses_only_its_own_queue_and_is_announced(labels, quick_shop, monkeypatch):
    titles = []
    monkeypatch.setattr(apprise, "send", lambda urls, title, *_: titles.append(title) or True)
    quick_shop.configure(budget={"per_day": 0.05}, alerts={"urls": ["json://localhost"]})
    row = labels.work()
    assert (row["status"], titles) == ("pending", ["The label factory is paused"])
    assert "Today's budget" in row["note"]
    assert not quick_shop.works.factory.ledger.records.queue().pause_reason


def test_the_same_id_in_two_pipelines_is_two_rows(labels, quick_shop):
    quick_shop.add("1", photos="photos/missing.png")
    (video,) = quick_shop.works.make_a_pass(launch=True).opened
    assert labels.work()["status"] == "done"
    quick_shop.works.execute(quick_shop.works.start(video))
    quick_shop.works.make_a_pass()
    assert (quick_shop.row("1")["status"], quick_shop.row("1")["cost"]) == ("error", "")


def test_dagster_runs_it_as_a_job_whose_log_tells_what_was_bought_reused_and_delivered(labels, quick_shop):
    job = build_definitions(quick_shop.home, (*PIPELINES, LABELS)).resolve_job_def("row_label")
    factory, told = labels.works.factory, []
    with dg.DagsterInstance.ephemeral() as instance:
        for _ in range(2):
            labels.save([labels.rows()[0] | {"status": "pending"}])
            (assignment,) = reconcile(factory, DagsterRuns(instance), PassOptions(launch=True)).opened
            factory.ledger.assignments.start(
                assignment.lease, run_id := str(uuid.uuid4()), assignment.expires_at
            )
            job.execute_in_process(instance=instance, partition_key="1", run_id=run_id)
            reconcile(factory, DagsterRuns(instance), PassOptions())
            entries = (entry for entry in instance.all_logs(run_id) if not entry.is_dagster_event)
            told.append([(entry.step_key, entry.user_message.split()[0]) for entry in entries])
    assert labels.rows()[0]["status"] == "done"
    assert told == [[("wording", word), ("label", "Delivered")] for word in ("Bought", "Reused,")]


def test_the_engine_has_no_word_of_any_pipeline():
    words = re.compile(r"(?i)video|voice|footage|\bscript\b|article|วิดีโอ")
    files = Path(rs_factory.engine.__file__).parent.rglob("*.py")
    assert [
        f"{file.name}: {line}"
        for file in files
        for line in file.read_text().splitlines()
        if words.search(line)
    ] == []
