"""Executes, finds, tags and ends Dagster's runs."""

import time
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import dagster as dg

from rs_factory.engine.factory import Factory
from rs_factory.engine.ledger.assignments import NEVER_STARTED, Assignment, Lease
from rs_factory.engine.reconcile.models import Phase, Run
from rs_factory.execution.failures import step_failure

PARTITION_TAG = "dagster/partition"
_LEASE_TAG = "rs_factory/claim"  # as Dagster's history stores it
# Dagster hides tags with this prefix from the UI.
_WAITING_TAG = ".dagster/rs_factory_waiting"
_WANTS_TAG = ".dagster/rs_factory_wants"
_SILENT_SECONDS = 180
# A waiting run asks for an assignment every few seconds. One that is silent for longer loses its turn.
_ASKING_SECONDS = 30

_Status, _Event = dg.DagsterRunStatus, dg.DagsterEventType
_NOT_YET_RUNNING = (_Status.NOT_STARTED, _Status.QUEUED, _Status.STARTING)
_ENDINGS: dict[dg.DagsterRunStatus, Phase] = {
    _Status.SUCCESS: "succeeded",
    _Status.FAILURE: "failed",
    _Status.CANCELED: "cancelled",
}


def tags_for(lease: Lease) -> dict[str, str]:
    return {_LEASE_TAG: f"{lease.key}:{lease.attempt}"}


def launched_for(run: dg.DagsterRun) -> Lease | None:
    """Return the lease that a pass opened for this run. A re-execution inherits the tag, but not the lease."""
    if _LEASE_TAG not in run.tags or run.parent_run_id:
        return None
    row_key, _, attempt = run.tags[_LEASE_TAG].rpartition(":")
    return Lease.of_key(row_key, int(attempt))


@dataclass(frozen=True)
class DagsterRuns:
    instance: dg.DagsterInstance
    # Only a sensor can be sure that there is a daemon to start what is queued.
    daemon_is_up: bool = False

    def look(self, assignment: Assignment) -> Run | None:
        """Describe the assignment's run. Return None if there is none, or if nothing is going to start it."""
        run = self.find(assignment)
        if run is None or assignment.run_id == NEVER_STARTED:
            return None
        if run.status in _NOT_YET_RUNNING:
            return Run("queued") if self.daemon_is_up else None
        if run.status not in _ENDINGS:
            return Run("running")
        kinds = {_Event.STEP_SUCCESS, _Event.STEP_FAILURE, _Event.RUN_FAILURE}
        events = [entry.get_dagster_event() for entry in self.instance.all_logs(run.run_id, of_type=kinds)]
        failed_steps = [event for event in events if event.is_step_failure]
        crashes = [
            f"[{event.step_key}] {root_cause(event.step_failure_data.error)}" for event in failed_steps
        ]
        return Run(
            _ENDINGS[run.status],
            failures=tuple(filter(None, map(step_failure, failed_steps))),
            crash_message="\n".join(
                crashes or [event.message or "" for event in events if event.is_job_failure]
            ),
            step_seconds={
                event.step_key: round(event.step_success_data.duration_ms / 1000, 2)
                for event in events
                if event.step_key and event.is_step_success
            },
        )

    def end_run(self, assignment: Assignment) -> None:
        """Mark the assignment's unfinished run as failed or cancelled, and free its places in pools."""
        run = self.find(assignment)
        if run is None:
            return
        if not run.is_finished:
            if assignment.expires_at <= time.time() and not assignment.stopped:
                self.instance.report_run_failed(run, "The run's heartbeat stopped, and its lease ran out.")
            else:
                self.instance.report_run_canceled(run, "The row was cancelled, or the factory was stopped.")
        self.instance.event_log_storage.free_concurrency_slots_for_run(run.run_id)

    def add_partitions(self, name: str, row_ids: Collection[str]) -> None:
        known = set(self.instance.get_dynamic_partitions(name))
        new = [row_id for row_id in row_ids if row_id not in known]
        for start in range(0, len(new), 5000):  # SQLite bounds the values in one statement
            self.instance.add_dynamic_partitions(name, new[start : start + 5000])

    def find(self, assignment: Assignment) -> dg.DagsterRun | None:
        if assignment.run_id and assignment.run_id != NEVER_STARTED:
            return self.instance.get_run_by_id(assignment.run_id)
        return next(
            iter(self.instance.get_runs(dg.RunsFilter(tags=tags_for(assignment.lease)), limit=1)), None
        )

    def note_waiting(self, run_id: str) -> None:
        """Tag the run as alive and waiting for an assignment."""
        self.instance.add_run_tags(run_id, {_WAITING_TAG: str(time.time()), _WANTS_TAG: "a place"})

    def note_started(self, run_id: str, factory: Factory) -> None:
        """Clear the run's waiting tag, and tag it with its row's name, by which the UI can search."""
        title, assignment = factory.pipeline.columns.title, factory.ledger.assignments.of_run(run_id)
        name = " ".join(assignment.order.name(title).split())
        self.instance.add_run_tags(run_id, {_WANTS_TAG: "", title: name[:200]})

    def note_alive(self, run_id: str) -> None:
        """Tag a run that needs no assignment as alive, so that `fail_unassigned` leaves it alone."""
        self.instance.add_run_tags(run_id, {_WAITING_TAG: str(time.time())})

    def count_waiting(self) -> int:
        """Count the live runs that are waiting for an assignment."""
        waiting = self.instance.get_runs(
            dg.RunsFilter(statuses=[_Status.STARTED], tags={_WANTS_TAG: "a place"})
        )
        return sum(time.time() - float(run.tags[_WAITING_TAG]) < _ASKING_SECONDS for run in waiting)

    def fail_unassigned(self, assignments: Collection[Assignment]) -> None:
        """Fail the runs that died waiting for a row. They have no lease to expire, and would block a backfill."""
        holders = {assignment.run_id for assignment in assignments}
        for record in self.instance.get_run_records(dg.RunsFilter(statuses=[_Status.STARTED])):
            run = record.dagster_run
            last_sign = float(run.tags.get(_WAITING_TAG, record.start_time or 0))
            if (
                PARTITION_TAG in run.tags
                and run.run_id not in holders
                and time.time() - last_sign > _SILENT_SECONDS
            ):
                self.instance.report_run_failed(run, "The run died before its row was assigned to it.")


def root_cause(error: Any) -> str:
    """Return the message of the first error in a chain that Dagster stored."""
    while error and error.cause:
        error = error.cause
    return error.message.strip() if error else ""


def execute_here(
    job: dg.JobDefinition, instance: dg.DagsterInstance, row_id: str | None = None, **config: Any
) -> dg.ExecuteInProcessResult:
    """Execute a job in this process, without Dagster's log on the terminal, and pass on a Ctrl-C."""
    quiet = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}
    result = job.execute_in_process(config | quiet, instance, row_id, raise_on_error=False)
    failures = result.get_step_failure_events()
    if not result.success and not any(event.step_failure_data.user_failure_data for event in failures):
        raise KeyboardInterrupt  # the only failure that cannot explain itself
    return result
