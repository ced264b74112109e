"""Executes one step of another machine's run, with this machine's factory folder and Dagster home."""

import os
from collections.abc import Callable
from multiprocessing.connection import Connection
from pathlib import Path
from typing import TYPE_CHECKING, cast

import dagster as dg

from rs_factory.execution.dagster_compat import capture_interrupts, execute_one_step, reuse_event_connection
from rs_factory.execution.step_messages import Answer
from rs_factory.execution.step_output import discard_output
from rs_factory.settings import Settings

if TYPE_CHECKING:
    from rs_factory.execution.step_output import StepOutput

BuildDefinitions = Callable[[Path], dg.Definitions]


def execute_step(
    settings: Settings,
    build: BuildDefinitions,
    worker: str,
    run_id: str,
    step: str,
    known_state: str,
    reply: Connection,
) -> None:
    """Execute the step, and send its answer through `reply`. This is the main function of a step's process."""
    # Leave the terminal's group. The worker passes Ctrl-C on, and a second one would cut a paid call short.
    os.setpgid(0, 0)
    with discard_output(), capture_interrupts():
        try:
            reply.send(Answer(events=_execute(build(settings.home), worker, run_id, step, known_state)))
        except BaseException as error:  # noqa: BLE001  # whatever it was, the run is waiting to hear
            cause = error.__cause__ or error
            reply.send(Answer(crash=settings.redact(f"On {worker}: {type(cause).__name__}: {cause}")))


def _execute(
    definitions: dg.Definitions, worker: str, run_id: str, step: str, known_state: str
) -> tuple[str, ...]:
    with dg.DagsterInstance.get() as instance:
        reuse_event_connection(instance)
        cast("StepOutput", instance.compute_log_manager).captures = True
        run = instance.get_run_by_id(run_id)
        if run is None:
            raise LookupError("the run is not in this worker's database. Compare cluster.database_url.")
        events = execute_one_step(
            definitions, instance, run, step=step, known_state=known_state, worker=worker
        )
        return tuple(map(dg.serialize_value, events))
