"""`rs-factory backfill`: chooses finished rows, says what remaking them costs, asks, and runs them to the end."""

import logging
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import dagster as dg
import typer

from rs_factory.cli.run_loop import PipelineQueue, RunLoop
from rs_factory.cli.start import read_tables, ready_shop
from rs_factory.cli.terminal import counted, require_yes, warn_of_budget
from rs_factory.cli.up import is_up
from rs_factory.engine.factory import Factory, Shop
from rs_factory.engine.ledger.assignments import Assignment
from rs_factory.engine.reconcile.models import PassOptions
from rs_factory.engine.reconcile.shell import reconcile
from rs_factory.engine.remaking import Choice, Estimate, estimate, ids_of
from rs_factory.errors import SetupError
from rs_factory.execution.dagster_compat import (
    BulkActionStatus,
    PartitionBackfill,
    cancel_backfill_runs_and_cancellation_complete,
    make_new_backfill_id,
    partition_set_origin,
)
from rs_factory.execution.instance import open_instance
from rs_factory.execution.runs import DagsterRuns
from rs_factory.polling import Overdue, wait_for
from rs_factory.settings import find_home
from rs_factory.sheet.table import Row
from rs_factory.values import Status

_ROWS_SHOWN = 20
_STOP_SECONDS = 200


def backfill_rows(home_option: Path | None, choice: Choice, *, agreed: bool) -> int:
    shop = ready_shop(find_home(home_option))
    estimates = list(_estimates(read_tables(shop), choice))
    with_rows = [(factory, found) for factory, found in estimates if found.priced or found.left_out]
    for factory, found in with_rows or estimates[:1]:
        _show(found, factory)
    chosen = {factory.pipeline.name: [row for row, _ in found.priced] for factory, found in estimates}
    if not any(chosen.values()):
        return int(bool(with_rows))
    warn_of_budget(sum(found.usd for _, found in estimates), shop.settings.budget.per_day)
    require_yes("Go ahead?", "Nothing was started.", agreed=agreed)
    return remake(shop, chosen)


def _estimates(tables: list[tuple[Factory, list[Row]]], choice: Choice) -> Iterator[tuple[Factory, Estimate]]:
    """Estimate each table's remakes. An id that is done in no table goes to the first, which refuses it."""
    done = [{row["id"] for row in rows if row.status is Status.DONE} for _, rows in tables]
    done[0] |= set(choice.ids).difference(*done)
    for (factory, rows), its_own in zip(tables, done, strict=True):
        ids = [row_id for row_id in choice.ids if row_id in its_own]
        if ids or not choice.ids:
            yield factory, estimate(factory, rows, replace(choice, ids=ids))


def _show(found: Estimate, factory: Factory) -> None:
    title, sources = factory.pipeline.columns.title, factory.source_rows()

    def name(row: Row) -> str:
        return "  ".join(
            [row["id"] or f"row {row.number}", " ".join(sources.name_of(row, title)[:80].split())]
        )

    for row, usd in found.priced[:_ROWS_SHOWN]:
        typer.echo(f"${usd:<7.2f}{name(row)}")
    if (more := len(found.priced) - _ROWS_SHOWN) > 0:
        typer.echo(f"        and {more} more")
    for row, reason in found.left_out:
        typer.echo(f"skipped {name(row)}: {reason}")
    if found.priced:
        typer.echo(f"{counted(len(found.priced), title)} to remake, for about ${found.usd:.2f}.")
    else:
        typer.echo(f"There is no finished {title} to remake.")


def remake(shop: Shop, agreed: Mapping[str, Sequence[Row]]) -> int:
    """Run a backfill for each pipeline that has rows in `agreed`, in turn, and return the exit code."""
    exit_code = 0
    with open_instance(shop.main) as instance:
        runs = DagsterRuns(instance)
        for place, factory in enumerate(shop):
            if not (rows := agreed.get(factory.pipeline.name)):
                continue
            # These passes give rows from before the factory their ids, and read the rows in made_from afresh.
            for each in shop[: place + 1]:
                if trouble := reconcile(each, runs, PassOptions()).trouble:
                    raise SetupError(factory.settings.redact(str(trouble)))
            if not (row_ids := ids_of(factory.pipeline.columns, rows, factory.open_sheet().read())):
                raise SetupError("Those rows have changed meanwhile, so they were not started.")
            loop = _BackfillLoop(factory, runs, row_ids)
            exit_code |= loop.run()
            if loop.backfill.is_cancelled():
                break
    return exit_code


class _BackfillLoop(RunLoop):
    """The daemon of `up` launches the backfill's runs, or else this process does."""

    def __init__(self, factory: Factory, runs: DagsterRuns, row_ids: list[str]) -> None:
        self.row_ids, self.by_daemon = row_ids, is_up(factory.settings.state)
        self.backfill = Backfill.record(
            runs.instance, factory.pipeline.job, row_ids, for_daemon=self.by_daemon
        )
        self.queue = PipelineQueue(
            factory, PassOptions(remake=() if self.by_daemon else row_ids), self.backfill.tags
        )
        super().__init__(runs, [self.queue])
        where = "`rs-factory up` will start it within half a minute" if self.by_daemon else "running here"
        self.progress.say("backfill", f" {self.backfill.id}, {where}. Ctrl-C cancels it.")

    def is_busy(self) -> bool:
        if self.backfill.is_cancelled():
            self.queue.options = replace(self.queue.options, remake=())
        if not self.by_daemon:
            return super().is_busy()
        return is_up(self.factory.settings.state) and (
            not self.backfill.is_over() or bool(self._assignments())
        )

    def stop(self) -> None:
        def all_stopped() -> bool | None:
            self._withdraw_assignments()
            return self.backfill.cancel() or None

        self.progress.say("stopping", " Rows that were not remade keep what they have.", "yellow")
        self._withdraw_assignments()
        self.workers.stop()
        reconcile(self.factory, self.runs, PassOptions())
        with suppress(Overdue):
            wait_for(all_stopped, seconds=_STOP_SECONDS if self.by_daemon else 0, clock=self.factory.clock)
        self.backfill.end(all_well=False)
        reconcile(self.factory, self.runs, PassOptions())

    def sum_up(self) -> int:
        if self.by_daemon and not self.backfill.is_over():
            self.progress.say(
                "waiting", "`rs-factory up` has stopped. The backfill goes on when it starts again.", "yellow"
            )
            return 1
        self.progress.catch_up(pauses=False)
        endings = {event.row_id: event.kind for event in self.progress.told.values()}
        all_well = all(endings.get(row_id, "failed") != "failed" for row_id in self.row_ids)
        self.backfill.end(all_well=all_well)
        if unfinished := [row_id for row_id in self.row_ids if row_id not in endings]:
            self.progress.say(
                "not made", f" {', '.join(unfinished)}. Any that now say pending are in the queue.", "yellow"
            )
        return int(self._say_why_stuck(self.queue) or not all_well)

    def _assignments(self) -> list[Assignment]:
        assignments, ours = self.factory.ledger.assignments.all(), self.backfill.run_ids()
        return [
            assignment
            for assignment in assignments
            if assignment.run_id in ours or assignment.lease in self.workers.workers
        ]

    def _withdraw_assignments(self) -> None:
        for assignment in self._assignments():
            self.factory.ledger.assignments.withdraw(assignment, back_to=Status.DONE)


@dataclass(frozen=True)
class Backfill:
    """Records and follows a backfill of a job, as the UI would. Dagster has no public API for it."""

    instance: dg.DagsterInstance
    id: str

    @classmethod
    def record(
        cls, instance: dg.DagsterInstance, job: str, row_ids: Sequence[str], *, for_daemon: bool
    ) -> Self:
        """Store a new backfill. With `for_daemon` the daemon launches its runs; otherwise the caller does."""
        backfill = PartitionBackfill(
            backfill_id=make_new_backfill_id(),
            status=BulkActionStatus.REQUESTED,
            from_failure=False,
            tags={},
            backfill_timestamp=time.time(),
            title="rs-factory backfill",
            partition_set_origin=partition_set_origin(job),
            partition_names=list(row_ids),
            # So that a daemon which starts meanwhile finds nothing left to launch.
            last_submitted_partition_name=None if for_daemon else row_ids[-1],
        )
        instance.add_backfill(backfill)
        return cls(instance, backfill.backfill_id)

    @property
    def tags(self) -> dict[str, str]:
        return dict(dg.DagsterRun.tags_for_backfill_id(self.id))

    def run_ids(self) -> set[str]:
        return set(self.instance.get_run_ids(dg.RunsFilter(tags=self.tags)))

    def is_over(self) -> bool:
        """Tell whether every row's run has ended, or the backfill itself has. The daemon is slow to notice."""
        stored, ended = self._stored(), dg.DagsterRunStatus
        statuses = [ended.SUCCESS, ended.FAILURE, ended.CANCELED]
        runs = self.instance.get_runs_count(dg.RunsFilter(tags=self.tags, statuses=statuses))
        return runs >= len(stored.partition_names or ()) or stored.backfill_end_timestamp is not None

    def is_cancelled(self) -> bool:
        return self._stored().status in (BulkActionStatus.CANCELING, BulkActionStatus.CANCELED)

    def cancel(self) -> bool:
        """Ask every run to stop, and return whether all have."""
        self.instance.update_backfill(self._stored()._replace(status=BulkActionStatus.CANCELING))
        log = logging.getLogger(__name__)
        return cancel_backfill_runs_and_cancellation_complete(self.instance, self.id, log)

    def end(self, *, all_well: bool) -> None:
        status = BulkActionStatus.COMPLETED_SUCCESS if all_well else BulkActionStatus.COMPLETED_FAILED
        status = BulkActionStatus.CANCELED if self.is_cancelled() else status
        self.instance.update_backfill(
            self._stored()._replace(status=status, backfill_end_timestamp=time.time())
        )

    def _stored(self) -> PartitionBackfill:
        stored = self.instance.get_backfill(self.id)
        assert stored is not None
        return stored
