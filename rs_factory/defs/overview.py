"""Shows in the UI each row by its name, and which are out of date. It buys nothing and launches nothing."""

import json
import re
import time
from collections.abc import Mapping, Sequence
from typing import cast

import dagster as dg

from rs_factory.defs.assets import UP_TO_DATE
from rs_factory.defs.pipelines import open_shop
from rs_factory.engine.factory import Factory, Pipeline, Shop
from rs_factory.engine.freshness import out_of_date
from rs_factory.engine.ledger.records import Record
from rs_factory.engine.sources import SourceRows
from rs_factory.engine.takes import fingerprint
from rs_factory.execution.dagster_compat import (
    RUNLESS_RUN_ID,
    SqlEventLogStorage,
    cached_instance,
    event_tables,
    is_preview,
)
from rs_factory.execution.dagster_compat import AssetCheckEvaluationTargetMaterializationData as CheckTarget
from rs_factory.settings import Settings
from rs_factory.sheet.table import Row
from rs_factory.values import Status

_SECONDS = 29
# A large sheet is looked at less often, so that this takes half a percent of a core at most.
_REST_RATIO = 200
_MOST_ROWS = 5000
_MOST_CHECKS_A_TICK = 200


def build_overview(settings: Settings, pipelines: Sequence[Pipeline]) -> dg.Definitions:
    @dg.sensor(minimum_interval_seconds=_SECONDS, default_status=dg.DefaultSensorStatus.RUNNING)
    def overview_sensor(context: dg.SensorEvaluationContext) -> dg.SensorResult:
        """Keeps the overview and the up_to_date check true."""
        if is_preview(context) or time.time() < float(context.cursor or 0):
            return dg.SensorResult(skip_reason="Nothing was looked at.")
        seconds = sum(refresh(each, cached_instance(context)) for each in open_shop(settings.home, pipelines))
        return dg.SensorResult(
            skip_reason="The overview is current.", cursor=str(time.time() + seconds * _REST_RATIO)
        )

    overviews = [
        dg.AssetSpec(
            _key(each.pipeline),
            group_name="reports",
            kinds={"sheet"},
            description="Every row by its name, with a link to its page. Those that are out of date come first.",
        )
        for each in Shop.of(settings, pipelines)
    ]
    return dg.Definitions(assets=overviews, sensors=[overview_sensor])


def refresh(factory: Factory, instance: dg.DagsterInstance) -> float:
    """Update a pipeline's overview and its up_to_date checks. Return the CPU seconds spent on the rows."""
    began, pipeline = time.thread_time(), factory.pipeline
    changed = {row_id: ", ".join(what) for row_id, what in out_of_date(factory).items()}
    every = factory.ledger.records.all()
    records = {row_id: each for row_id, each in every.items() if each.status and not each.gone_since}
    listing = _listing(pipeline, records, SourceRows(every, same_table=True), changed)
    seconds = time.thread_time() - began
    latest = instance.get_latest_materialization_event(_key(pipeline))
    shown = (
        latest and latest.asset_materialization and (latest.asset_materialization.tags or {}).get("content")
    )
    if shown != (content := fingerprint(listing)):
        instance.wipe_assets([_key(pipeline)])  # earlier tables would only fill the disk
        counts = {"rows": len(records), "out_of_date": len(changed)}
        metadata: dict[str, int | dg.MarkdownMetadataValue] = {
            **counts,
            pipeline.partitions: dg.MetadataValue.md(listing),
        }
        instance.report_runless_asset_event(
            dg.AssetMaterialization(_key(pipeline), metadata=metadata, tags={"content": content})
        )

    _report_checks(factory, instance, records, changed)
    return seconds


def _report_checks(
    factory: Factory, instance: dg.DagsterInstance, records: Mapping[str, Record], changed: Mapping[str, str]
) -> None:
    """Report the up_to_date check of each done row whose result differs from the last one reported."""
    asset, memory = dg.AssetKey(factory.pipeline.steps[-1].name), factory.ledger.key_values
    key = f"{factory.pipeline.namespace}reported-out-of-date"
    reported: dict[str, str] = json.loads(memory.get(key) or "{}")
    # A run passes or skips the check, so what was reported before it counts no longer.
    wanted = {row_id: f"{records[row_id].attempt} {changed[row_id]}" for row_id in changed.keys() & records}
    done = (row_id for row_id, record in records.items() if record.status is Status.DONE)
    news = [row_id for row_id in done if wanted.get(row_id) != reported.get(row_id)][:_MOST_CHECKS_A_TICK]
    for row_id in news:
        warning = f"{row_id} has changed: {changed[row_id]}." if row_id in changed else None
        report_check(instance, dg.AssetCheckKey(asset, UP_TO_DATE), row_id, warning=warning)
        reported[row_id] = wanted.get(row_id, "")
    if news:
        memory.put(key, json.dumps({row_id: what for row_id, what in reported.items() if what}))


def _key(pipeline: Pipeline) -> dg.AssetKey:
    return dg.AssetKey(f"{pipeline.partitions}_overview")


def _listing(
    pipeline: Pipeline, records: Mapping[str, Record], sources: SourceRows, changed: Mapping[str, str]
) -> str:
    """List the rows one a line, since Dagster leaves no width for columns."""
    title, page = pipeline.columns.title, f"/assets/{pipeline.steps[-1].name}?view=partitions&partition="
    names = {row_id: sources.name_of(Row(0, record.facts), title) for row_id, record in records.items()}
    ordered = sorted(records, key=lambda row_id: (row_id not in changed, names[row_id].casefold()))
    lines = []
    for row_id in ordered[:_MOST_ROWS]:
        link = f"[{_escape_markdown(names[row_id] or row_id)}]({page}{row_id})"
        why = f", **out of date**: {_escape_markdown(changed[row_id])}" if row_id in changed else ""
        lines.append(f"- {link} ({_escape_markdown(row_id)}): {records[row_id].status}{why}")
    return "\n".join(lines) or "The sheet has no rows yet."


def _escape_markdown(text: str) -> str:
    return re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", " ".join(text[:120].split()))


def report_check(
    instance: dg.DagsterInstance, check: dg.AssetCheckKey, row_id: str, *, warning: str | None
) -> None:
    """Record a check's result for a row. It replaces the last, since Dagster allows only one with no run."""
    earlier = event_tables.AssetCheckExecutionsTable.delete().filter_by(
        asset_key=check.asset_key.to_string(), check_name=check.name, run_id=RUNLESS_RUN_ID, partition=row_id
    )
    with cast(SqlEventLogStorage, instance.event_log_storage).index_connection() as connection:
        connection.execute(earlier)
    instance.report_runless_asset_event(
        dg.AssetCheckEvaluation(
            check.asset_key,
            check.name,
            passed=warning is None,
            target_materialization_data=_newest_materialization(instance, check.asset_key, row_id),
            severity=dg.AssetCheckSeverity.WARN,
            description=warning,
            partition=row_id,
        )
    )


def _newest_materialization(
    instance: dg.DagsterInstance, asset: dg.AssetKey, row_id: str
) -> CheckTarget | None:
    """Find the row's newest materialization. The UI shows only a result that names it."""
    wanted = dg.AssetRecordsFilter(asset, asset_partitions=[row_id])
    targets = (
        CheckTarget(storage_id=each.storage_id, run_id=each.run_id, timestamp=each.timestamp)
        for each in instance.fetch_materializations(wanted, 1).records
    )
    return next(targets, None)
