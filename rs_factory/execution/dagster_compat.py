"""Holds every private name of Dagster that the factory uses, and every patch that it applies to Dagster.

To upgrade Dagster, change its pins, TESTED_VERSION and NEWEST_REVISION, then mend this file until the tests pass.

The patches only save CPU time, so on any other version they are skipped. Each imports its target itself,
so that a moved target cannot stop such a version. Other late imports are slow, or need the cluster extra.
"""

import functools
import importlib.metadata
import sys
import time
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from types import SimpleNamespace
from typing import Any, ParamSpec

import dagster as dg
import sqlalchemy as sa
from dagster._core.definitions.asset_checks.asset_check_evaluation import (
    AssetCheckEvaluationTargetMaterializationData,
)
from dagster._core.definitions.job_base import InMemoryJob
from dagster._core.events import EngineEventData
from dagster._core.execution.api import create_execution_plan, execute_plan_iterator
from dagster._core.execution.backfill import (
    BulkActionStatus,
    PartitionBackfill,
    cancel_backfill_runs_and_cancellation_complete,
)
from dagster._core.execution.plan.active import ActiveExecution
from dagster._core.execution.plan.instance_concurrency_context import InstanceConcurrencyContext
from dagster._core.execution.plan.objects import StepFailureData
from dagster._core.execution.plan.state import KnownExecutionState
from dagster._core.execution.retries import RetryMode
from dagster._core.instance import InstanceRef
from dagster._core.instance.utils import RUNLESS_RUN_ID
from dagster._core.remote_origin import (
    RegisteredCodeLocationOrigin,
    RemotePartitionSetOrigin,
    RemoteRepositoryOrigin,
)
from dagster._core.remote_representation.external_data import partition_set_snap_name_for_job_name
from dagster._core.storage.compute_log_manager import CapturedLogContext, ComputeIOType
from dagster._core.storage.event_log import schema as event_tables
from dagster._core.storage.event_log.sql_event_log import SqlEventLogStorage
from dagster._core.system_config.objects import ResolvedRunConfig
from dagster._core.utils import make_new_backfill_id
from dagster._utils.error import serializable_error_info_from_exc_info
from dagster._utils.interrupts import capture_interrupts, check_captured_interrupt, setup_interrupt_handlers

# The private names that other modules use as they are.
__all__ = [
    "RUNLESS_RUN_ID",
    "AssetCheckEvaluationTargetMaterializationData",
    "BulkActionStatus",
    "CapturedLogContext",
    "ComputeIOType",
    "PartitionBackfill",
    "RetryMode",
    "SqlEventLogStorage",
    "cancel_backfill_runs_and_cancellation_complete",
    "capture_interrupts",
    "check_captured_interrupt",
    "event_tables",
    "make_new_backfill_id",
]

TESTED_VERSION, NEWEST_REVISION = "1.13.27", "29b539ebc72a"
_VERSIONS_TABLE = """CREATE TABLE IF NOT EXISTS alembic_version (
    version_num VARCHAR(32) NOT NULL, CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num))"""
# The `compute_logs` setting that captures no output.
NO_COMPUTE_LOGS = {
    "module": "dagster._core.storage.noop_compute_log_manager",
    "class": "NoOpComputeLogManager",
}
# The module of our definitions. Dagster names the code location after it.
_CODE_LOCATION = "rs_factory.definitions"
_Arguments = ParamSpec("_Arguments")


# Sensors and backfills


def is_preview(context: dg.SensorEvaluationContext) -> bool:
    """Tell whether this tick is the UI's "Preview tick result". Only a real tick's log key ends in a number."""
    return bool(context.log_key and not str(context.log_key[-1]).isdecimal())


def cached_instance(context: dg.SensorEvaluationContext) -> dg.DagsterInstance:
    """Return an instance that stays open between ticks. Opening `context.instance` costs more than a pass."""
    assert context.instance_ref is not None
    return _open_instance(dg.serialize_value(context.instance_ref))


@functools.cache
def _open_instance(reference: str) -> dg.DagsterInstance:
    return dg.DagsterInstance.from_ref(dg.deserialize_value(reference, InstanceRef))


def partition_set_origin(job: str) -> RemotePartitionSetOrigin:
    """Return the address by which a backfill names one of our jobs."""
    code = RemoteRepositoryOrigin(RegisteredCodeLocationOrigin(_CODE_LOCATION), "__repository__")
    return RemotePartitionSetOrigin(
        repository_origin=code, partition_set_name=partition_set_snap_name_for_job_name(job)
    )


# Steps in threads


@contextmanager
def start_execution(plan_context: Any, plan: Any, most_steps: int) -> Iterator[ActiveExecution]:
    """Yield Dagster's account of which steps are ready. It takes and frees their places in pools."""
    # Each step would configure Python's logging anew, which deadlocks with a step that is logging.
    handlers = plan_context.instance.get_yaml_python_handlers()
    plan_context.instance.get_yaml_python_handlers = lambda: handlers
    with (
        open_databases(),
        InstanceConcurrencyContext(plan_context.instance, plan_context.dagster_run) as pools,
        plan.start(
            RetryMode.ENABLED, max_concurrent=most_steps, instance_concurrency_context=pools
        ) as active,
    ):
        yield active


def execute_step(plan_context: Any, step: str, state: KnownExecutionState) -> Iterator[dg.DagsterEvent]:
    """Execute one step in this thread, with resources of its own. A retry is left to the run's executor."""
    job, run = plan_context.job, plan_context.dagster_run
    plan = create_execution_plan(job, run.run_config, [step], known_state=state)
    return execute_plan_iterator(plan, job, run, plan_context.instance, RetryMode.DEFERRED, run.run_config)


def report_step_crash(
    executor: dg.Executor, step_context: Any, state: KnownExecutionState
) -> dg.DagsterEvent:
    """Log the exception that is being handled as the step's failure, or as a retry if it has one left."""
    error = serializable_error_info_from_exc_info(sys.exc_info())
    return executor.log_failure_or_retry_event_after_error(step_context, error, state)


# The daemon and the UI


def run_daemon() -> None:
    """Run the `dagster-daemon` command, with this process's arguments."""
    from dagster._daemon.cli import main

    main()


@contextmanager
def ui_app() -> Iterator[Any]:
    """Build the UI's Starlette app as the `dagster-webserver` command does, for the caller to serve."""
    from dagster._core.workspace.context import WorkspaceProcessContext
    from dagster._core.workspace.load_target import ModuleTarget
    from dagster._utils.log import configure_loggers
    from dagster_webserver import cli

    configure_loggers(log_level="WARNING")
    setup_interrupt_handlers()  # so that SIGTERM also stops the code server
    code = ModuleTarget(_CODE_LOCATION, attribute=None, working_directory=None, location_name=None)
    with dg.DagsterInstance.get() as instance:
        instance.optimize_for_webserver(
            cli.DEFAULT_DB_STATEMENT_TIMEOUT, cli.DEFAULT_POOL_RECYCLE, cli.DEFAULT_POOL_MAX_OVERFLOW
        )
        with WorkspaceProcessContext(
            instance, code, version=dg.__version__, code_server_log_level="warning"
        ) as workspace:
            yield cli.create_app_from_workspace_process_context(workspace)  # type: ignore[attr-defined]


# The cluster

# A forkserver imports these for every step, and skips any that is missing.
STEP_MODULES = ("dagster_celery.core_execution_loop", "dagster_postgres", "psycopg2.extras")


def celery_app_args(broker_url: str, config: Mapping[str, Any]) -> Any:
    """Return the arguments of a Celery app that stores no results, over dagster-celery's defaults."""
    from dagster_celery.executor import CeleryExecutor

    executor: Any = CeleryExecutor
    return executor(RetryMode.ENABLED, broker_url, backend="disabled", config_source=config).app_args()


def celery_app(app_args: Any) -> Any:
    """Return a Celery app that has dagster-celery's queue."""
    from dagster_celery.make_app import make_app

    return make_app(app_args)  # type: ignore[no-untyped-call]


def run_celery_loop(plan_context: Any, plan: Any, submit: Callable[..., object]) -> Iterator[dg.DagsterEvent]:
    """Call `submit` for each step as it becomes ready, and yield the events that its result returns."""
    from dagster_celery.core_execution_loop import core_celery_execution_loop

    yield from core_celery_execution_loop(plan_context, plan, submit)  # type: ignore[no-untyped-call]


def report_step_failure(plan_context: Any, plan: Any, step: str) -> dg.DagsterEvent:
    """Log the exception that is being handled as the step's failure, and return the event."""
    error = serializable_error_info_from_exc_info(sys.exc_info())
    return dg.DagsterEvent.step_failure_event(
        plan_context.for_step(plan.get_step_by_key(step)),
        StepFailureData(error=error, user_failure_data=None),  # type: ignore[no-untyped-call]
    )


def execute_one_step(
    definitions: dg.Definitions,
    instance: dg.DagsterInstance,
    run: dg.DagsterRun,
    *,
    step: str,
    known_state: str,
    worker: str,
) -> Iterator[dg.DagsterEvent]:
    """Execute one step of a run in this process. A retry is left to the run's executor."""
    from dagster_celery.core_execution_loop import DELEGATE_MARKER

    job = InMemoryJob(
        definitions.get_repository_def().get_maybe_subset_job_def(
            run.job_name, run.resolved_op_selection, run.asset_selection, run.asset_check_selection
        )
    )
    state = dg.deserialize_value(known_state, KnownExecutionState)
    plan = create_execution_plan(job, run.run_config, [step], known_state=state)
    taken = EngineEventData({"worker": worker}, marker_end=DELEGATE_MARKER)
    instance.report_engine_event(f"Taken by {worker}.", run, taken, step_key=step)
    return execute_plan_iterator(plan, job, run, instance, RetryMode.DEFERRED, run.run_config)


def plan_without(skipped: Collection[str], context: Any, plan: Any) -> tuple[Any, list[dg.DagsterEvent]]:
    """Take steps out of a run's plan, and return it with the events that show them as skipped.

    A step that skipped itself would cost a process, and Dagster would skip every step after it too.
    """
    steps = [step for step in plan.step_keys_to_execute if step not in skipped]
    config = ResolvedRunConfig.build(job := context.job.get_definition(), context.run_config)
    events = [
        dg.DagsterEvent.step_skipped_event(context.for_step(plan.get_step_by_key(key))) for key in skipped
    ]
    return plan.build_subset_plan(steps, job, config), events


def reuse_event_connection(instance: dg.DagsterInstance) -> None:
    """Keep one PostgreSQL connection open for the events, where Dagster would open one for each."""
    instance.event_log_storage.optimize_for_webserver(statement_timeout=0, pool_recycle=10, max_overflow=-1)


def init_gcs_log_manager(
    manager: Any, client: Any, bucket: str, prefix: str, downloads: Path, inst_data: Any
) -> None:
    """Set up a GCSComputeLogManager in place of its own `__init__`.

    That one looks for default credentials, and fails unless it may read the bucket's own metadata.
    """
    from dagster._core.storage import cloud_storage_compute_log_manager as cloud
    from dagster._core.storage.local_compute_log_manager import LocalComputeLogManager

    cloud.TruncatingCloudStorageComputeLogManager.__init__(manager)  # type: ignore[no-untyped-call]
    vars(manager).update(
        _client=client,
        _bucket=client.bucket(bucket),
        _bucket_name=bucket,
        _prefix=manager._clean_prefix(prefix),
        _local_manager=LocalComputeLogManager(str(downloads)),
        _subscription_manager=cloud.PollingComputeLogSubscriptionManager(manager),  # type: ignore[no-untyped-call]
        _upload_interval=None,
        _show_url_only=False,
        _inst_data=inst_data,
    )


def gcs_log_name(manager: Any, log_key: Sequence[str], kind: ComputeIOType) -> str:
    """Return the name of the object in which a GCSComputeLogManager looks for a log."""
    return str(manager._gcs_key(log_key, kind))


# Speed patches


def _speed_patch(patch: Callable[_Arguments, None]) -> Callable[_Arguments, None]:
    """Make a function do nothing unless the installed Dagster is the tested version."""

    @functools.wraps(patch)
    def if_tested(*args: _Arguments.args, **kwargs: _Arguments.kwargs) -> None:
        if importlib.metadata.version("dagster") == TESTED_VERSION:
            patch(*args, **kwargs)

    return if_tested


@_speed_patch
def import_for_runs() -> None:
    """Import what Dagster would import only once a run has begun."""
    for module in (
        "dagster._core.definitions.external_asset",
        "dagster._core.instance.factory",
        "dagster._core.launcher.default_run_launcher",
        "dagster._core.run_coordinator.queued_run_coordinator",
        "dagster._core.storage.root",
        "dagster._utils.test",
        "upath.implementations.local",
    ):
        importlib.import_module(module)


@functools.cache
@_speed_patch
def skip_migrations() -> None:
    """Name Dagster's newest revision. It would run all its migrations' files to learn it, for each database."""
    from dagster._core.storage import sql

    stamp_any = sql.stamp  # type: ignore[attr-defined]

    def stamp(config: Any, revision: str) -> None:
        if revision != "head":
            stamp_any(config, revision)
            return
        versions = sa.table("alembic_version", sa.column("version_num"))
        connection = config.attributes["connection"]
        connection.exec_driver_sql(_VERSIONS_TABLE)
        connection.execute(versions.delete())
        connection.execute(versions.insert().values(version_num=NEWEST_REVISION))

    scripts = SimpleNamespace(as_revision_number=lambda _head: NEWEST_REVISION)
    vars(sql).update(stamp=stamp, ScriptDirectory=SimpleNamespace(from_config=lambda _config: scripts))


@contextmanager
def open_databases() -> Iterator[None]:
    """Keep Dagster's SQLite databases open. For each query it would open one, and compile the SQL anew."""
    with ExitStack() as undo:
        _share_engines(undo)
        yield


@_speed_patch
def _share_engines(undo: ExitStack) -> None:
    from dagster._core.storage.event_log.sqlite import sqlite_event_log
    from dagster._core.storage.runs.sqlite import sqlite_run_storage

    @functools.lru_cache(maxsize=16)
    def engine_for(url: str) -> sa.Engine:
        # The UI hears of a run's new events when the run's own file changes, which takes a close.
        is_shared = url.endswith(("/index.db", "/runs.db"))
        pool: dict[str, Any] = {"max_overflow": -1} if is_shared else {"poolclass": sa.NullPool}
        engine = sa.create_engine(url, connect_args={"timeout": 30}, **pool)
        if is_shared:
            undo.callback(engine.dispose)
        vars(engine)["dispose"] = lambda: None
        return engine

    for module in map(vars, (sqlite_event_log, sqlite_run_storage)):
        undo.callback(module.update, create_engine=module["create_engine"])
        module["create_engine"] = lambda url, **_options: engine_for(url)


@_speed_patch
def keep_code_server(settings_version: Callable[[], object]) -> None:
    """Make the daemon restart its code server only if that fails or the settings change, not every minute."""
    from dagster._daemon.controller import RELOAD_WORKSPACE_INTERVAL, DagsterDaemonController

    restart, loaded = DagsterDaemonController.check_workspace_freshness, settings_version()

    def refresh(controller: DagsterDaemonController, last_time: float) -> float:
        nonlocal loaded
        if time.time() - last_time <= RELOAD_WORKSPACE_INTERVAL:
            return last_time
        workspace = controller._workspace_process_context
        workspace.refresh_workspace()
        locations = workspace.create_request_context().get_code_location_entries().values()
        if (saved := settings_version()) == loaded and not any(each.load_error for each in locations):
            return time.time()
        loaded = saved
        return restart(controller, last_time)

    DagsterDaemonController.check_workspace_freshness = refresh  # type: ignore[method-assign,assignment]
