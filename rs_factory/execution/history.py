"""Removes from Dagster what the UI should not show: steps that a row skips, deleted rows, and old runs."""

import sqlite3
import uuid
from collections.abc import Collection, Iterator
from contextlib import closing, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import cast

import dagster as dg
import sqlalchemy as sa

from rs_factory.engine.factory import Factory, Shop
from rs_factory.execution.dagster_compat import RUNLESS_RUN_ID, SqlEventLogStorage, event_tables

_ENDED = [dg.DagsterRunStatus.SUCCESS, dg.DagsterRunStatus.FAILURE, dg.DagsterRunStatus.CANCELED]
_BATCH = 500


def unplan(instance: dg.DagsterInstance, row_id: str, steps: Collection[str]) -> None:
    """Forget that runs planned these steps for a row. Dagster shows all that a failed run planned as failed."""
    storage, assets = cast(SqlEventLogStorage, instance.event_log_storage), event_tables.AssetKeyTable
    plans = event_tables.SqlEventLogStorageTable.delete().filter_by(
        dagster_event_type=dg.DagsterEventType.ASSET_MATERIALIZATION_PLANNED.value
    )
    checks = event_tables.AssetCheckExecutionsTable.delete().filter_by(execution_status="PLANNED")
    with storage.index_connection() as connection:
        for key in (dg.AssetKey(step).to_string() for step in steps):
            if connection.execute(plans.filter_by(asset_key=key, partition=row_id)).rowcount:
                connection.execute(checks.filter_by(asset_key=key, partition=row_id))
                unknown = assets.update().values(cached_status_data=None, last_run_id=None)
                connection.execute(unknown.filter_by(asset_key=key))


def remove_partitions(instance: dg.DagsterInstance, factory: Factory, *, gone_before: float) -> int:
    """Remove the partitions of long-deleted rows, and return how many. A row that returns gets a new one."""
    name, records = factory.pipeline.partitions, factory.ledger.records.all()
    gone = [
        row_id
        for row_id in instance.get_dynamic_partitions(name)
        if row_id in records and 0 < records[row_id].gone_since <= gone_before
    ]
    for row_id in gone:
        instance.delete_dynamic_partition(name, row_id)
    return len(gone)


def remove_runs(instance: dg.DagsterInstance, shop: Shop, *, before: float) -> int:
    """Delete old runs with their steps' output, and return how many.

    A run that holds an asset's newest materialization stays, or the UI would show that asset as missing.
    """
    kept = {assignment.run_id for assignment in shop.ledger.assignments.of_every_pipeline()}
    rows = {row_id for each in shop for row_id in instance.get_dynamic_partitions(each.pipeline.partitions)}
    for asset in instance.get_asset_keys():
        kept.update(_newest_runs(instance, asset, rows))
    old = dg.RunsFilter(statuses=_ENDED, updated_before=datetime.fromtimestamp(before, UTC))
    unwanted = [run_id for run_id in instance.get_run_ids(old) if run_id not in kept]
    for run_id in unwanted:
        instance.compute_log_manager.delete_logs(prefix=[run_id])
        instance.delete_run(run_id)
    return len(unwanted)


def remove_leftovers(instance: dg.DagsterInstance) -> None:
    """Remove what Dagster leaves behind: the overviews' earlier tables, and deleted runs' checks and files."""
    storage, events = (
        cast(SqlEventLogStorage, instance.event_log_storage),
        event_tables.SqlEventLogStorageTable,
    )
    runless = events.c.run_id == RUNLESS_RUN_ID
    newest = sa.select(sa.func.max(events.c.id)).where(runless)
    newest = newest.group_by(events.c.dagster_event_type, events.c.asset_key, events.c.partition)
    tags, checks = event_tables.AssetEventTagsTable, event_tables.AssetCheckExecutionsTable
    # On SQLite each run has a database of its own, and so do the events of no run.
    with storage.run_connection(RUNLESS_RUN_ID) as connection:
        connection.execute(events.delete().where(runless, events.c.id.not_in(newest)))
    with storage.index_connection() as connection:
        connection.execute(events.delete().where(runless, events.c.id.not_in(newest)))
        connection.execute(tags.delete().where(~sa.exists().where(events.c.id == tags.c.event_id)))
        event_is_kept = sa.exists().where(events.c.id == checks.c.evaluation_event_storage_id)
        connection.execute(checks.delete().where(checks.c.run_id != RUNLESS_RUN_ID, ~event_is_kept))
    _shrink_files(instance)


def _shrink_files(instance: dg.DagsterInstance) -> None:
    """Delete the SQLite files of deleted runs, and compact the shared ones."""
    root = Path(instance.root_directory)
    # The files are listed first, so that a run which starts meanwhile is not taken for a deleted one.
    files, run_ids = list(root.glob("history/runs/*.db*")), set(instance.get_run_ids())
    for file in files:
        with suppress(ValueError):  # not a run's
            if str(uuid.UUID(file.name.partition(".")[0])) not in run_ids:
                file.unlink(missing_ok=True)
    for name in ("history/runs.db", "history/runs/index.db", "history/runs/.db", "schedules/schedules.db"):
        if (root / name).exists():
            # A database that is busy, or has no disk space to be rewritten, waits for the next cleaning.
            with suppress(sqlite3.OperationalError), closing(sqlite3.connect(root / name)) as database:
                # Runs wait while it is rewritten, so a few free pages are left for new rows to fill.
                (pages,), (free,) = (
                    database.execute(f"PRAGMA {each}_count").fetchone() for each in ("page", "freelist")
                )
                if free > pages / 10:
                    database.executescript("VACUUM; PRAGMA wal_checkpoint(TRUNCATE)")


def _newest_runs(instance: dg.DagsterInstance, asset: dg.AssetKey, rows: set[str]) -> Iterator[str]:
    """Yield the id of the run that last materialized the asset, for each of the rows."""
    newest = instance.get_latest_storage_id_by_partition(asset, dg.DagsterEventType.ASSET_MATERIALIZATION)
    if not newest and (event := instance.get_latest_materialization_event(asset)):
        yield event.run_id
    ids = [storage_id for row_id, storage_id in newest.items() if row_id in rows]
    for start in range(0, len(ids), _BATCH):
        wanted = dg.AssetRecordsFilter(asset, storage_ids=ids[start : start + _BATCH])
        yield from (record.run_id for record in instance.fetch_materializations(wanted, _BATCH).records)
