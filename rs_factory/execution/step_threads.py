"""Executes each step of a run in a thread. A process for each would import Dagster again, which takes longer."""

import ctypes
import functools
import importlib
import threading
from collections.abc import Collection, Iterator
from typing import Any

import dagster as dg

from rs_factory.execution.dagster_compat import RetryMode, execute_step, report_step_crash, start_execution
from rs_factory.media.watchdog import kill_watched

# The graph is four branches wide, and most of them only wait.
_BRANCHES = 4
_LOOK_SECONDS = 0.1


class ThreadExecutor(dg.Executor):
    """Dagster decides which steps are ready, by their inputs, pools and retry delays. This only runs them."""

    @property
    def retries(self) -> RetryMode:
        return RetryMode.ENABLED

    def execute(self, plan_context: Any, execution_plan: Any) -> Iterator[dg.DagsterEvent]:
        _import_one_at_a_time()
        running: dict[str, threading.Thread] = {}
        ended: dict[str, list[dg.DagsterEvent]] = {}
        wake = threading.Event()

        def work(step: Any, known_state: Any) -> None:
            events: list[dg.DagsterEvent] = []
            try:
                events += execute_step(plan_context, step.key, known_state)
            except Exception:  # noqa: BLE001  # outside the step's own code, as when a resource fails
                events.append(report_step_crash(self, plan_context.for_step(step), known_state))
            finally:
                ended[step.key] = events
                wake.set()

        with start_execution(plan_context, execution_plan, _BRANCHES) as execution:
            try:
                while not execution.is_complete:
                    if execution.check_for_interrupts():
                        raise dg.DagsterExecutionInterruptedError
                    for step in execution.get_steps_to_execute():
                        arguments = (step, execution.get_known_state())
                        running[step.key] = threading.Thread(target=work, args=arguments, name=step.key)
                        running[step.key].start()
                    yield from execution.concurrency_event_iterator(plan_context)
                    wake.wait(_LOOK_SECONDS)
                    wake.clear()
                    for key in list(ended):
                        del running[key]
                        for event in ended.pop(key):
                            yield event
                            execution.handle_event(event)
                        execution.verify_complete(plan_context, key)
                    yield from execution.plan_events_iterator(plan_context)
            finally:
                _interrupt(running.values())


def _interrupt(steps: Collection[threading.Thread]) -> None:
    """Raise an interrupt in each step, and wait for it to end. One that is in a paid call finishes that first."""
    interrupt = ctypes.py_object(dg.DagsterExecutionInterruptedError)
    for step in filter(threading.Thread.is_alive, steps):
        ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(step.ident or 0), interrupt)
    for step in steps:
        while step.is_alive():
            kill_watched()  # a thread that waits for ffmpeg sees its interrupt only when that ends
            step.join(_LOOK_SECONDS)


@functools.cache
def _import_one_at_a_time() -> None:
    """Let one thread import at a time. Python fails two that enter a package by different modules at once.

    Importing everything beforehand would load every vendor's SDK in every run, and miss the SDKs' own late imports.
    """
    machinery: Any = importlib.import_module("importlib._bootstrap")
    load, lock = machinery._find_and_load, threading.RLock()

    def load_alone(*arguments: object) -> object:
        with lock:
            return load(*arguments)

    machinery._find_and_load = load_alone
