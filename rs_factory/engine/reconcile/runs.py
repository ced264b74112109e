"""Defines what the reconciler needs to know about runs, so that it need not import Dagster."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Literal, Protocol

from rs_factory.engine.ledger.assignments import Assignment
from rs_factory.errors import FactoryError, Outdated, PauseError, RowError, Text

Phase = Literal["queued", "running", "succeeded", "failed", "cancelled"]
Blame = Literal["outdated", "row", "pause", "passing"]


@dataclass(frozen=True)
class StepFailure:
    step: str
    blame: Blame
    text: Text
    detail: str = ""


@dataclass(frozen=True)
class Run:
    """The state of a run. One that failed with no failed step has crashed."""

    phase: Phase
    failures: tuple[StepFailure, ...] = ()
    # The orchestrator's own account of a death.
    crash_message: str = ""
    step_seconds: Mapping[str, float] = field(default_factory=dict)


class Runs(Protocol):
    def look(self, assignment: Assignment) -> Run | None:
        """Return an assignment's run, or None if there is no such run or nothing would start it."""

    def end_run(self, assignment: Assignment) -> None:
        """End the run of a closed assignment if it has not ended, and free its place in the pools."""

    def count_waiting(self) -> int:
        """Count the runs that no pass launched, and that have no assignment yet."""

    def add_partitions(self, name: str, row_ids: Collection[str]) -> None:
        """Make sure that runs can be launched for these rows."""


def blame_for(error: FactoryError) -> Blame:
    if isinstance(error, Outdated):
        return "outdated"
    if isinstance(error, PauseError):
        return "pause"
    return "row" if isinstance(error, RowError) else "passing"
