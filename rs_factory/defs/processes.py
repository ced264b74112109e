"""Runs each step in a process of its own, at the least cost that Dagster allows."""

import functools
import multiprocessing
import os
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import dagster as dg
from dagster._core.execution.plan.active import ActiveExecution
from dagster._utils import send_interrupt

from rs_factory.settings import Settings

# What every step needs, imported once in the process that steps are forked from.
PRELOAD = [
    "rs_factory.definitions",
    "dagster._core.executor.multiprocess",
    "dagster._core.launcher.default_run_launcher",
    "dagster._core.run_coordinator.queued_run_coordinator",
    "dagster._core.storage.event_log.sqlite.sqlite_event_log",
    "dagster._core.storage.runs.sqlite.sqlite_run_storage",
    "dagster._core.storage.schedules.sqlite.sqlite_schedule_storage",
    "dagster._core.storage.sqlite_storage",
]
START_METHOD = "forkserver" if "forkserver" in multiprocessing.get_all_start_methods() else "spawn"
# The graph is four branches wide, and most of them only wait.
_BRANCHES = 4


def step_processes(context: dg.InitExecutorContext, settings: Settings) -> dg.Executor:
    if settings.cluster.broker_url.get_secret_value():
        from rs_factory.defs.cluster import celery_steps

        return celery_steps(context, settings)
    _rest_while_waiting()
    config = {
        "max_concurrent": _BRANCHES,
        "retries": {"enabled": {}},
        "start_method": {START_METHOD: {"preload_modules": PRELOAD}},
    }
    create = dg.multiprocess_executor.executor_creation_fn
    assert create is not None
    return create(dg.InitExecutorContext(context.job, dg.multiprocess_executor, config, context.instance))


@contextmanager
def ending_with_parent() -> Iterator[None]:
    """Stop when our parent is killed. A step would otherwise work on, then hang on its last report."""
    parent, tidied = multiprocessing.parent_process(), threading.Event()

    def watch() -> None:
        assert parent is not None
        parent.join()
        if not tidied.is_set():
            send_interrupt()
        tidied.wait()
        time.sleep(1)
        os._exit(1)

    if parent:
        threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        tidied.set()


@functools.cache
def _rest_while_waiting() -> None:
    """The multiprocess executor spins a whole core while its steps only wait for a retry or a pool slot."""
    next_steps = ActiveExecution.get_steps_to_execute

    def rested(execution: ActiveExecution, limit: int | None = None) -> Sequence[Any]:
        steps = next_steps(execution, limit)
        if not steps and not execution.has_in_flight_steps:
            time.sleep(0.1)
        return steps

    ActiveExecution.get_steps_to_execute = rested  # type: ignore[method-assign,assignment]
