"""Executes a run's steps, each in a thread, and holds a lease on its row meanwhile, whoever launched the run."""

import _thread
import ctypes
import functools
import importlib
import threading
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import dagster as dg

from rs_factory.engine.factory import Factory, Pipeline, Shop
from rs_factory.engine.ledger.assignments import Lease
from rs_factory.engine.reconcile.models import PassOptions, RowRequest
from rs_factory.engine.reconcile.shell import reconcile
from rs_factory.errors import LeaseLost, PassingError
from rs_factory.execution.dagster_compat import (
    RetryMode,
    check_captured_interrupt,
    execute_step,
    plan_without,
    report_step_crash,
    start_execution,
)
from rs_factory.execution.history import unplan
from rs_factory.execution.runs import PARTITION_TAG, DagsterRuns, launched_for
from rs_factory.media.watchdog import kill_watched
from rs_factory.polling import wait_for
from rs_factory.settings import load_settings

_ROW_WAIT_SECONDS = 24 * 3600
# The graph is four branches wide, and most of them only wait.
_BRANCHES = 4
_LOOK_SECONDS = 0.1


def leased_executor(home: Path, pipelines: Sequence[Pipeline]) -> dg.ExecutorDefinition:
    @dg.executor(name="leased", requirements=dg.multiple_process_executor_requirements())
    def leased(context: dg.InitExecutorContext) -> dg.Executor:
        settings = load_settings(home)
        inner: dg.Executor = ThreadExecutor()
        if settings.cluster.broker_url.get_secret_value():
            from rs_factory.execution.cluster import ClusterExecutor

            inner = ClusterExecutor(settings)
        return LeasedExecutor(inner, Shop.of(settings, pipelines))

    return leased


class LeasedExecutor(dg.Executor):
    """Hands a pipeline's steps to `inner`, under a lease, and runs any other steps on this machine."""

    def __init__(self, inner: dg.Executor, factories: Sequence[Factory]) -> None:
        self._inner, self._factories = inner, factories

    @property
    def retries(self) -> Any:
        return self._inner.retries

    def app_args(self) -> Any:
        """Return Celery's settings, which dagster-celery asks of the run's outermost executor."""
        return self._inner.app_args()  # type: ignore[attr-defined]

    def execute(self, plan_context: Any, execution_plan: Any) -> Iterator[dg.DagsterEvent]:
        instance, run = plan_context.instance, plan_context.dagster_run
        steps = set(execution_plan.step_keys_to_execute)
        factory = next((each for each in self._factories if steps & each.pipeline.step_names), None)
        if factory is None:
            # Reports and posts, which need no assignment, and belong on this machine even in a cluster.
            yield from ThreadExecutor().execute(plan_context, execution_plan)
            return
        lease = _assignment(factory, DagsterRuns(instance), run, steps)
        DagsterRuns(instance).note_started(run.run_id, factory)
        with heartbeat(factory, lambda: factory.ledger.assignments.renew(lease, factory.lease_expiry())):
            cells = factory.ledger.assignments.of_run(run.run_id).order.cells
            if skipped := steps & _leave_other_routes(instance, factory, lease.row_id, cells):
                execution_plan, events = plan_without(sorted(skipped), plan_context, execution_plan)
                yield from events
            _size_pools(instance, factory)
            try:
                yield from self._inner.execute(plan_context, execution_plan)
            finally:
                instance.event_log_storage.free_concurrency_slots_for_run(run.run_id)


def _leave_other_routes(
    instance: dg.DagsterInstance, factory: Factory, row_id: str, cells: Mapping[str, str]
) -> set[str]:
    """Return the steps that a row with these cells goes without, and keep Dagster from expecting them."""
    skipped = factory.pipeline.step_names - factory.pipeline.for_row(cells).step_names
    unplan(instance, row_id, skipped)
    return skipped


def _assignment(factory: Factory, runs: DagsterRuns, run: dg.DagsterRun, steps: set[str]) -> Lease:
    """Start the assignment that the run was launched for. A run from the UI asks for one, and waits its turn."""
    if lease := launched_for(run):
        if not factory.ledger.assignments.start(lease, run.run_id, factory.lease_expiry()):
            raise dg.Failure("The assignment that this run was launched for has ended, so it does nothing.")
        return lease
    if PARTITION_TAG not in run.tags:
        raise dg.Failure("A run makes one row. Choose a partition, or launch a backfill.")
    request = RowRequest(run.tags[PARTITION_TAG], run.run_id, tuple(sorted(steps)))
    # The run may be refused, or die, before it is assigned the row's cells.
    if known := factory.ledger.records.named([request.row_id]).get(request.row_id):
        _leave_other_routes(runs.instance, factory, request.row_id, known.facts)
    # Each new reason is logged once.
    say = functools.cache(lambda reason: runs.instance.report_engine_event(reason, run))
    return wait_for(
        lambda: _ask_for_row(factory, runs, request, say), seconds=_ROW_WAIT_SECONDS, clock=factory.clock
    )


def _ask_for_row(
    factory: Factory, runs: DagsterRuns, request: RowRequest, say: Callable[[str], object]
) -> Lease | None:
    """Ask the reconciler for the row once. Return None to wait, and raise if the row is refused."""
    if check_captured_interrupt():
        raise dg.DagsterExecutionInterruptedError
    runs.note_waiting(request.run_id)
    held = {assignment.lease.key for assignment in factory.ledger.assignments.of_every_pipeline()}
    # The ledger is asked first, to spare the sheet's quota while every place is taken.
    if (
        factory.pipeline.namespace + request.row_id not in held
        and len(held) >= factory.settings.queue.max_active
    ):
        say(f"Waiting for the next free place (queue.max_active). Being made: {', '.join(sorted(held))}.")
        return None
    outcome = reconcile(factory, runs, PassOptions(ask=request))
    with suppress(LeaseLost):
        return factory.ledger.assignments.of_run(request.run_id).lease
    if outcome.refusal or (outcome.trouble and not isinstance(outcome.trouble, PassingError)):
        raise dg.Failure(outcome.refusal or factory.settings.redact(str(outcome.trouble)))
    if outcome.trouble:
        say(f"Waiting for the sheet: {factory.settings.redact(outcome.trouble.text.en)}")
    return None


@contextmanager
def heartbeat(factory: Factory, renew: Callable[[], bool]) -> Iterator[None]:
    """Call `renew` regularly from a thread, and interrupt the run when it returns False."""
    over = threading.Event()

    def beat() -> None:
        while not over.wait(min(2, factory.settings.queue.lease_seconds / 5)):
            with suppress(PassingError):  # the lease is long enough to miss a few
                if not renew():
                    _thread.interrupt_main()
                    return

    thread = threading.Thread(target=beat, name="heartbeat", daemon=True)
    thread.start()
    try:
        yield
    finally:
        over.set()
        thread.join()


def _size_pools(instance: dg.DagsterInstance, factory: Factory) -> None:
    """Write the providers' concurrency limits to Dagster's database. dagster.yaml has no place for them."""
    storage = instance.event_log_storage
    limits = {pool.name: pool.limit for pool in storage.get_pool_limits()}
    for provider in (step.provider(factory.settings) for step in factory.pipeline.steps):
        if provider.pool and limits.get(provider.pool) != provider.limit:
            with factory.ledger.database.writing():  # two runs that both make a pool collide
                storage.set_concurrency_slots(provider.pool, provider.limit)


class ThreadExecutor(dg.Executor):
    """Runs each step that Dagster finds ready in a thread. A process for each would import Dagster again."""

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
