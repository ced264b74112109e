"""Imported only by the process that workers and steps are forked from: all that each of them would import."""

import gc
import importlib

_MODULES = (
    "rs_factory.defs.build",
    "dagster._core.definitions.external_asset",
    "dagster._core.executor.multiprocess",
    "dagster._core.instance.factory",
    "dagster._core.launcher.default_run_launcher",
    "dagster._core.run_coordinator.queued_run_coordinator",
    "dagster._core.storage.noop_compute_log_manager",
    "dagster._core.storage.root",
    "dagster._core.storage.sqlite_storage",
    "dagster._core.storage.event_log.sqlite.sqlite_event_log",
    "dagster._core.storage.runs.sqlite.sqlite_run_storage",
    "dagster._core.storage.schedules.sqlite.sqlite_schedule_storage",
    "upath.implementations.local",
    "typer",  # multiprocessing runs the program's first lines again in every child
)

gc.disable()
for _module in _MODULES:
    importlib.import_module(_module)
# No child should spend its short life collecting, and so copying, what it inherited.
gc.freeze()
gc.enable()
