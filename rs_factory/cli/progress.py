"""Prints a line for each row's start and ending and, on a terminal, the steps under way."""

import math
import time
from collections.abc import Sequence

import dagster as dg
from rich.console import Console
from rich.live import Live
from rich.spinner import Spinner
from rich.table import Table
from rich.text import Text

from rs_factory.engine.factory import Factory, Pipeline
from rs_factory.engine.ledger.assignments import Assignment
from rs_factory.engine.ledger.events import Event

_STYLES = {"done": "green", "review": "cyan", "failed": "red", "paused": "yellow", "resumed": "green"}
_WORDS = {"unposted": "held", "outdated": "held", "wrong_page": "wrong"}


class ProgressPrinter:
    def __init__(self, instance: dg.DagsterInstance, factory: Factory) -> None:
        self._instance, self._factory = instance, factory
        self._console = Console(highlight=False, soft_wrap=True)
        self._began = time.time()
        self.told: dict[str, Event] = {}
        self._spinner = Spinner("dots")
        self.live = Live(console=self._console, transient=True, refresh_per_second=4)

    def say(self, word: str, text: str, style: str = "") -> None:
        self._console.print(
            Text.assemble((f"{word:<7} ", style), text.replace("\n\n", "\n").replace("\n", "\n" + " " * 8))
        )

    def started(self, assignment: Assignment, pipeline: Pipeline) -> None:
        self.say("started", f"{assignment.row_id}  {assignment.order.name(pipeline.columns.title)[:80]}")

    def catch_up(self, *, pauses: bool = True) -> None:
        """Tell what has happened since the command began, each thing once."""
        for event in self._factory.ledger.events.between(self._began, math.inf):
            if event.key not in self.told and (pauses or event.kind not in ("paused", "resumed")):
                self.told[event.key] = event
                self._tell(event)

    def _tell(self, event: Event) -> None:
        links = [file.link for file in event.files] if event.kind == "done" else []
        parts = [f"{event.row_id}  {event.name[:80]}".strip(), *links, event.message]
        self.say(
            _WORDS.get(event.kind, event.kind),
            "\n".join(filter(None, parts)),
            _STYLES.get(event.kind, "yellow"),
        )

    def show(self, assignments: Sequence[Assignment]) -> None:
        if not self._console.is_terminal:
            return
        table = Table.grid(padding=(0, 2))
        for assignment in assignments:
            steps = self._instance.get_run_step_stats(assignment.run_id) if assignment.run_id else []
            busy = [step.step_key for step in steps if step.start_time and not step.end_time]
            finished = sum(bool(step.end_time) for step in steps)
            table.add_row(self._spinner, assignment.row_id, f"{finished} done", Text(", ".join(busy), "dim"))
        self.live.update(table)
