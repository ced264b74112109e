"""Runs passes of the reconciler, a worker for each assignment, and the posts that are due, until nothing is left."""

import time
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

import dagster as dg

from rs_factory.cli.progress import ProgressPrinter
from rs_factory.cli.start import mistake_in_settings
from rs_factory.engine.factory import Factory, Pipeline
from rs_factory.engine.ledger.assignments import Assignment, Lease
from rs_factory.engine.reconcile.models import PassOptions
from rs_factory.engine.reconcile.shell import Outcome, reconcile
from rs_factory.errors import PassingError, SetupError
from rs_factory.execution.processes import Child, ProcessTree, start_run
from rs_factory.execution.runs import PARTITION_TAG, DagsterRuns, execute_here, tags_for
from rs_factory.posting.channels import Channel
from rs_factory.posting.post_log import PostLog, end_pauses
from rs_factory.posting.records import OUT, PostRecord
from rs_factory.posting.schedule.planning import sources_of
from rs_factory.posting.source import PostSource

# A row's first run may only learn that an earlier try came to nothing.
_MOST_RUNS_A_MINUTE = 2
# Passes in a row, with nothing running, before a sheet that will not answer is given up on.
_PATIENCE = 4


class Sending:
    """Sends the due posts and counts their results. It waits for no later slot."""

    def __init__(
        self, factory: Factory, source: PostSource, instance: dg.DagsterInstance, progress: ProgressPrinter
    ) -> None:
        self.factory, self._source, self._instance, self._progress = factory, source, instance, progress
        self._log = PostLog.of(factory)
        self._jobs: dict[str, dg.JobDefinition] = {}
        self._runs: Counter[tuple[str, float]] = Counter()
        self._counted = not source.results_asset
        self.failed = self.said_something = False
        end_pauses(factory)

    def send(self) -> bool:
        """Run the posting job for each row that is due, and return whether there was any."""
        now = self.factory.clock.now()
        due = [row_id for row_id in self._log.due(now) if self._runs[row_id, now // 60] < _MOST_RUNS_A_MINUTE]
        for row_id in due:
            self._runs[row_id, now // 60] += 1
            before = self._log.row(row_id).posts.get(Channel.WEBSITE)
            self.failed |= not self._execute(self._source.job, row_id)
            self._tell(row_id, since=now, page_was=_written_from(before))
        return bool(due)

    def count_once(self) -> bool:
        counted, self._counted = self._counted, True
        return (
            not counted
            and bool(self._log.to_count(self.factory.clock.now()))
            and self._execute(self._source.results_job)
        )

    def _execute(self, job: str, row_id: str | None = None) -> bool:
        from rs_factory.defs.build import job_named  # late, since most commands have nothing to send

        if job not in self._jobs:
            self._jobs[job] = job_named(job)
        return execute_here(self._jobs[job], self._instance, row_id).success

    def _tell(self, row_id: str, since: float, page_was: str) -> None:
        language = self.factory.settings.shop.language
        for post in self._log.row(row_id).posts.values():
            note = post.progress.entry and post.progress.entry.note
            if post.state in OUT and (post.sent_at or 0) >= since:
                word, said = ("posted", post.link) if post.link else ("due", note[language] if note else "")
            elif post.is_own_page and _written_from(post) not in ("", page_was):
                word, said = "updated", post.link
            elif wrong := post.progress.page_is_wrong:
                word, said = "wrong", f"{post.link} {wrong[language]}"
            elif trouble := post.progress.trouble or post.progress.objection:
                word, said = "waiting", trouble[language]
            else:
                continue
            self.said_something = True
            self._progress.say(
                word, f"{row_id}  {post.channel.label}: {said}", "green" if said == post.link else "yellow"
            )


def _written_from(page: PostRecord | None) -> str:
    """Return the fingerprint of what a page shows, or blank for a page that was left alone."""
    return page.progress.entry.fingerprint if page and page.progress.entry else ""


class RunWorkers:
    """Starts and watches the processes that execute a pipeline's job, one for each assignment."""

    def __init__(self, factory: Factory) -> None:
        self._factory = factory
        self.workers: dict[Lease, Child] = {}

    def launch(self, pipeline: Pipeline, assignment: Assignment, tags: Mapping[str, str]) -> None:
        lease, assets = assignment.lease, pipeline.for_row(assignment.order.cells).step_names
        self.workers[lease] = start_run(
            pipeline.job, assets, {PARTITION_TAG: lease.row_id, **tags_for(lease), **tags}
        )

    def watch(self, seconds: float) -> bool:
        """Wait up to `seconds`, renew or expire the assignments, and return whether a run's process has ended."""
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline and all(each.poll() is None for each in self.workers.values()):
            time.sleep(0.05)
        assignments, ended = self._factory.ledger.assignments, False
        unstarted = {
            assignment.lease for assignment in assignments.of_every_pipeline() if assignment.run_id is None
        }
        for lease, worker in list(self.workers.items()):
            if worker.poll() is not None:
                del self.workers[lease]
                assignments.expire(lease)
                ended = True
            elif lease in unstarted:
                assignments.renew(lease, self._factory.lease_expiry())
        return ended

    def stop(self) -> None:
        tree = ProcessTree(self.workers.values())
        with suppress(PassingError):  # the workers must stop even if the ledger is unreachable
            for lease in self.workers:
                self._factory.ledger.assignments.stop(lease)
        tree.stop()


@dataclass
class PipelineQueue:
    """One pipeline's queue: what is still asked of it, and how its last pass went."""

    factory: Factory
    options: PassOptions
    tags: Mapping[str, str] = field(default_factory=dict)
    outcome: Outcome = field(default_factory=Outcome)
    was_read: bool = False

    def is_busy(self) -> bool:
        """Tell whether to keep waiting. Another process's assignments count too, as we recover any that expires."""
        assignments = self.factory.ledger.assignments
        if self.outcome.trouble:
            return False
        if self.outcome.to_remake or (self.options.launch and self.outcome.queued):
            return bool(assignments.of_every_pipeline())
        return self.options.launch and any(
            self.options.covers(assignment.row_id) for assignment in assignments.all()
        )

    def is_worth_another_pass(self) -> bool:
        trouble, unfinished = self.outcome.trouble, self.outcome.unwritten > 0 or self.outcome.gave_way
        return isinstance(trouble, PassingError) or (unfinished and not trouble)


class RunLoop:
    def __init__(self, runs: DagsterRuns, queues: Sequence[PipelineQueue]) -> None:
        self.runs, self.queues, self.factory = runs, queues, queues[0].factory
        self.workers, self.progress = RunWorkers(self.factory), ProgressPrinter(runs.instance, self.factory)
        self.held_up: set[str] = set()
        # A redo or a backfill posts nothing.
        whole = [queue.factory for queue in queues if queue.options.launch and not queue.options.only]
        self.sending = [Sending(*each, runs.instance, self.progress) for each in sources_of(whole)]

    def run(self) -> int:
        """Work until nothing is left, and return the exit code."""
        try:
            with self.progress.live:
                self._work()
                return self.sum_up()
        except KeyboardInterrupt:
            self.stop()
            raise

    def is_busy(self) -> bool:
        return bool(self.workers.workers) or any(queue.is_busy() for queue in self.queues)

    def stop(self) -> None:
        self.progress.say("stopping", " Rows that are not finished go back in the queue.", "yellow")
        self.workers.stop()
        for queue in self.queues:
            reconcile(queue.factory, self.runs, PassOptions())

    def sum_up(self) -> int:
        for reason in sorted(self.held_up):
            self.progress.say("held up", reason, "red")
        stuck = [self._say_why_stuck(queue) for queue in self.queues]
        said = self.progress.told or any(each.said_something for each in self.sending)
        if early := sum(queue.outcome.early for queue in self.queues):
            self.progress.say("planned", f"{early} rows are each made three days before their posts.")
        elif not (any(stuck) or said or self.held_up or any(queue.outcome.queued for queue in self.queues)):
            sources = " or ".join(queue.factory.table.source for queue in self.queues)
            self.progress.say("idle", f"No row of {sources} is pending.")
        covers = self.queues[0].options.covers
        failed = any(event.kind == "failed" and covers(event.row_id) for event in self.progress.told.values())
        return int(failed or bool(self.held_up) or any(stuck) or any(each.failed for each in self.sending))

    def _work(self) -> None:
        self.runs.fail_unassigned(self.factory.ledger.assignments.of_every_pipeline())
        idle_passes, routine, settings = 0, False, self.factory.settings
        while True:
            mistake = mistake_in_settings(settings.home)
            for queue in self.queues:
                self._make_a_pass(queue, may_launch=not mistake, routine=routine)
            routine = False
            readable = [queue.factory for queue in self.queues if queue.outcome.planned and not mistake]
            sending = [each for each in self.sending if each.factory in readable]
            if sum(each.send() for each in sending):
                continue  # the next pass writes their links
            if self.is_busy():
                idle_passes, routine = 0, True
                self._watch(settings.queue.poll_seconds)
                continue
            if sum(each.count_once() for each in sending):
                continue
            idle_passes += 1
            if idle_passes == _PATIENCE or not any(queue.is_worth_another_pass() for queue in self.queues):
                break
            self._watch(settings.queue.retry_seconds)
        if mistake:
            raise SetupError(mistake)
        if not any(queue.was_read for queue in self.queues):
            raise SetupError(settings.redact(str(self.queues[0].outcome.trouble)))

    def _make_a_pass(self, queue: PipelineQueue, *, may_launch: bool, routine: bool) -> None:
        options = queue.options if may_launch else replace(queue.options, launch=False, remake=())
        outcome = queue.outcome = reconcile(queue.factory, self.runs, replace(options, routine=routine))
        # A pause that lasts is told at the end.
        self.progress.catch_up(pauses=False)
        for assignment in outcome.opened:
            self.workers.launch(queue.factory.pipeline, assignment, queue.tags)
            self.progress.started(assignment, queue.factory.pipeline)
        if outcome.refusal:
            raise SetupError(outcome.refusal)
        if outcome.planned:
            queue.was_read = True
            queue.options = replace(queue.options, redo=None, test_pause_now=False, remake=outcome.to_remake)
        if options.launch and not options.only:
            self.held_up |= {f"Row {number}: {reason}" for number, reason in outcome.held_up.items()}

    def _watch(self, seconds: float) -> None:
        """Wait until the time is up, a worker ends, or a lease expires or is closed."""
        deadline, before = time.time() + seconds, None
        while not self.workers.watch(0.5) and time.time() < deadline:
            assignments = self.factory.ledger.assignments.of_every_pipeline()
            self.progress.show(assignments)
            live = {
                assignment.lease
                for assignment in assignments
                if assignment.expires_at > time.time() and not assignment.result
            }
            if before is not None and before - live - self.workers.workers.keys():
                return
            before = live

    def _say_why_stuck(self, queue: PipelineQueue) -> bool:
        """Print why rows are waiting, and return whether a person must fix something first."""
        settings, outcome, state = queue.factory.settings, queue.outcome, queue.factory.ledger.records.queue()
        if outcome.trouble:
            trouble = settings.redact(str(outcome.trouble))
            self.progress.say(
                "sheet", f"{trouble}\nNothing is lost: the next run writes what is owed.", "red"
            )
        elif state.pause_reason:
            self.progress.say("paused", f"{outcome.queued} rows are waiting. {state.pause_reason}", "yellow")
        elif outcome.queued and settings.queue.pace_seconds:
            due = settings.local(state.last_start + settings.queue.pace_seconds)
            self.progress.say(
                "waiting", f"{outcome.queued} rows. At the set pace the next is due {due:%d %b %H:%M}."
            )
        return bool(outcome.trouble or state.pause_reason)
