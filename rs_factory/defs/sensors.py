"""Builds the sensors. Each only calls the reconciler, so the next pass makes up for a missed tick."""

from collections.abc import Sequence
from typing import Any

import dagster as dg

from rs_factory.defs.pipelines import open_shop
from rs_factory.engine.factory import Factory, Pipeline
from rs_factory.engine.reconcile.models import PassOptions
from rs_factory.engine.reconcile.read_schedule import rows_to_count
from rs_factory.engine.reconcile.requests import QUEUED
from rs_factory.engine.reconcile.shell import reconcile
from rs_factory.execution.dagster_compat import cached_instance, is_preview
from rs_factory.execution.runs import DagsterRuns, tags_for
from rs_factory.settings import Settings

_ENDINGS = {
    "run_failure_sensor": dg.DagsterRunStatus.FAILURE,
    "run_cancellation_sensor": dg.DagsterRunStatus.CANCELED,
    "run_success_sensor": dg.DagsterRunStatus.SUCCESS,
}
# The sheet's sensor writes endings too. These matter only while someone has stopped it, to start no more rows.
_ENDING_SECONDS = 120
_DAEMON_LOOP_SECONDS = 5


def tick_seconds(settings: Settings) -> int:
    """Return the sheet sensor's interval. Its passes renew a queued run's lease, so three must fit in one."""
    longest = min(settings.queue.poll_seconds, int(settings.queue.lease_seconds / 3))
    # A sensor is due only when the daemon's loop comes round. Asking for just under a turn never misses it.
    return max(1, longest - longest % _DAEMON_LOOP_SECONDS - 1)


def _preview(factory: Factory) -> str:
    rows = rows_to_count(factory)
    waiting = [row["id"] or f"row {row.number}" for row in rows if row.status in QUEUED]
    return f"{len(waiting)} rows of {factory.table.source} are waiting: {', '.join(waiting[:20]) or 'none'}."


def build_sensors(
    settings: Settings, pipelines: Sequence[Pipeline], jobs: Sequence[Any]
) -> list[dg.SensorDefinition]:
    running = dg.DefaultSensorStatus.RUNNING

    @dg.sensor(jobs=jobs, minimum_interval_seconds=tick_seconds(settings), default_status=running)
    def sheet_sensor(context: dg.SensorEvaluationContext) -> dg.SensorResult:
        """Reads the sheet, writes back what has ended, and starts the rows whose turn it is."""
        shop = open_shop(settings.home, pipelines)
        if is_preview(context):
            return dg.SensorResult(skip_reason=" ".join(["A preview changes nothing.", *map(_preview, shop)]))
        runs = DagsterRuns(cached_instance(context), daemon_is_up=True)
        runs.fail_unassigned(shop.ledger.assignments.of_every_pipeline())
        requests, reasons = [], []
        for factory in shop:
            outcome = reconcile(factory, runs, PassOptions(launch=True, routine=True))
            if trouble := factory.settings.redact(str(outcome.trouble or "")):
                context.log.warning(trouble)
            reasons.append(
                trouble
                or factory.ledger.records.queue().pause_reason
                or f"{outcome.queued} rows are waiting."
            )
            requests += [
                dg.RunRequest(
                    job_name=factory.pipeline.job,
                    partition_key=assignment.row_id,
                    # A failed run marks every asset that it planned, and the row would never clear the other route's.
                    asset_selection=[
                        dg.AssetKey(step.name)
                        for step in factory.pipeline.for_row(assignment.order.cells).steps
                    ],
                    tags=tags_for(assignment.lease),
                )
                for assignment in outcome.opened
            ]
        return dg.SensorResult(requests, skip_reason=None if requests else " ".join(reasons))

    def write_ending(context: dg.RunStatusSensorContext) -> None:
        for factory in open_shop(settings.home, pipelines):
            if any(
                assignment.run_id == context.dagster_run.run_id
                for assignment in factory.ledger.assignments.all()
            ):
                reconcile(factory, DagsterRuns(context.instance, daemon_is_up=True), PassOptions())

    # Without monitor_all_code_locations they would not hear of the runs of `rs-factory run`.
    return [sheet_sensor] + [
        dg.run_status_sensor(
            status,
            name=name,
            description="Writes a run's ending to the row that it holds.",
            monitor_all_code_locations=True,
            minimum_interval_seconds=_ENDING_SECONDS,
            default_status=running,
        )(write_ending)
        for name, status in _ENDINGS.items()
    ]
