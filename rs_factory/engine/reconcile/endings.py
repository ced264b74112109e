"""Closes the assignments whose runs are over, and says what each ending means for its row."""

from rs_factory.catalogue.mends import mended, mends
from rs_factory.engine.ledger.assignments import Assignment, Result
from rs_factory.engine.ledger.events import EventKind
from rs_factory.engine.reconcile import wording
from rs_factory.engine.reconcile.models import Observed, Plan, Run, StepFailure
from rs_factory.engine.reconcile.requests import AT_REST, QUEUED, review_of
from rs_factory.errors import Text
from rs_factory.sheet.cells import tidy
from rs_factory.values import Status

MAX_DEATHS = 3
_DETAIL_LENGTH = 1500
# With several failed steps, the one that a person can act on for this row comes first.
_BLAME_PRIORITY = ("outdated", "row", "pause", "passing")
_REMAKE_AGAIN_SECONDS = 3600


class Ending:
    def __init__(self, observed: Observed, plan: Plan, assignment: Assignment) -> None:
        self.observed, self.plan, self.assignment = observed, plan, assignment
        self.row_id, self.order = assignment.row_id, assignment.order
        self.record = plan.records[self.row_id]
        self.run = observed.runs.get(self.row_id)
        self.noun = observed.pipeline.for_row(assignment.order.cells).noun

    def settle(self) -> None:
        assignment, run = self.assignment, self.run or Run("running")
        unapproved = self.record.status is Status.REVIEW and not assignment.order.preview
        called_off = assignment.stopped or unapproved or self.record.status in AT_REST
        alive = run.phase == "queued" or (
            run.phase == "running" and assignment.expires_at > self.observed.now
        )
        if alive and not called_off:
            return
        del self.plan.assignments[self.row_id]
        self.plan.changes.closed.append(assignment.lease)
        # Whatever has become of these two cells, an ending states them afresh.
        self.record.written = {name: text for name, text in self.record.written.items() if name != "cost"}
        self.record.note = None
        if assignment.result:
            self._delivered(assignment.result)
        elif called_off:
            self._return_to_queue()
        elif run.phase == "succeeded" and not assignment.order.delivers:
            left_to_do = wording.NOT_DELIVERED.format(names=", ".join(assignment.order.only), noun=self.noun)
            self.record.partial_run_failure = (
                "" if self.record.status in QUEUED else self.observed.say(left_to_do)
            )
        elif run.phase == "cancelled" and self.record.remake_of and assignment.order.delivers:
            self._keep_earlier_result(self.observed.say(wording.REMAKE_CANCELLED))
        elif run.phase == "cancelled":
            self._cancelled()
        elif run.failures:
            self._step_failed(min(run.failures, key=lambda failure: _BLAME_PRIORITY.index(failure.blame)))
        elif assignment.run_id or run.phase == "failed":
            self._died(run.crash_message)
        else:
            self._return_to_queue()  # it was never launched

    def _delivered(self, result: Result) -> None:
        record, observed = self.record, self.observed
        status = Status.REVIEW if self.order.preview else Status.DONE
        self._set_status(status)
        record.deaths, record.partial_run_failure, record.remake_of = 0, "", None
        self._keep_facts(result)
        remarks = (*self.order.doubts.values(), *result.notes)
        record.remarks, record.remarks_status = "\n".join(map(observed.say, remarks)), status
        record.shown_doubts = tuple(self.order.doubts)
        cells = dict(result.model_extra or {})
        if status is Status.DONE:
            finished = observed.settings.local(observed.now)
            cells[observed.columns.link] = "\n".join(file.link for file in result.files)
            cells["finished_at"] = f"{finished:%Y-%m-%d %H:%M:%S}"
            record.unpublished = tuple(dict.fromkeys(record.unpublished + result.files))
            record.last_delivered_attempt = self.assignment.lease.attempt
        record.due = record.due | {column: tidy(text) for column, text in cells.items() if text}
        self._carry_mends_over()
        if record.status is Status.REVIEW and self._kept_its_approved_texts():
            record.status, record.returned = Status.APPROVED, True
        if status is Status.DONE:
            self._announce("done", message=record.remarks, files=result.files)
        elif record.status is Status.REVIEW:
            review = review_of(observed, self.plan, self.row_id, record.written | self.order.cells)
            self._announce("review", message=record.remarks, files=result.files, review=review)
        if self.order.tests_pause and self.plan.changes.queue.pause_reason:
            self.plan.change_queue(pause_reason="")
            self._announce("resumed")

    def _keep_facts(self, result: Result) -> None:
        record, order, checker = self.record, self.order, self.observed.checker
        before = checker.used(record).product_cells() if record.made_from else {}
        texts = self.observed.columns.texts
        record.made_from = {
            name: tidy(text) if name in texts else text for name, text in result.made_from.items()
        }
        record.sources, record.watched, record.changed_files = order.sources.rows, result.watched, ()
        record.brand, record.made_at, record.unread_facts = result.brand, order.at, {}
        record.words_checked = 0
        now = checker.used(record).product_cells()
        for product, cells in before.items():
            if (price := cells.get("price")) and price != now.get(product, {}).get("price"):
                record.remember_price(product, price)

    def _carry_mends_over(self) -> None:
        """Make a person's mends to the main text in the factory's other texts, which are not part of the file."""
        record, (main, *others) = self.record, self.observed.columns.texts
        ours = record.written | record.due
        if made := mends(ours.get(main, ""), record.made_from.get(main, "")):
            for column in (ours.keys() & others) - record.made_from.keys():
                if (text := tidy(mended(ours[column], made))) != ours[column]:
                    record.due = record.due | {column: text or record.made_from[main]}

    def _kept_its_approved_texts(self) -> bool:
        approved, due = self.order.approved_texts, self.record.due
        return approved is not None and all(
            due.get(column, text) == text for column, text in approved.items()
        )

    def _step_failed(self, failure: StepFailure) -> None:
        order = self.order
        if failure.blame == "outdated" and not order.only and self._may_start_again():
            self._return_to_queue()
            return
        advice = (failure.text, wording.TRY_LATER) if failure.blame == "passing" else (failure.text,)
        detail = failure.detail and f"[{failure.step}] {failure.detail[-_DETAIL_LENGTH:]}"
        message = self._message(
            *advice, detail=detail or self.observed.say(wording.AT_STEP.format(failure.step))
        )
        if order.unasked and failure.blame in ("pause", "passing"):
            self.record.remake_again_at = self.observed.now + _REMAKE_AGAIN_SECONDS
        if failure.blame != "pause" or order.only or order.unasked or not order.delivers:
            self._fail(message)
            return
        if not self.plan.changes.queue.pause_reason:
            self._announce("paused", message=message)
        try_again_at = self.observed.now + self.observed.settings.queue.pause_seconds
        self.plan.change_queue(pause_reason=message, try_again_at=try_again_at)
        self._return_to_queue()

    def _may_start_again(self) -> bool:
        """Tell whether an outdated run may restart. Cell edits are unlimited, but file changes are counted."""
        record, order = self.record, self.order
        record.deaths += record.facts == self.observed.columns.facts_of(order.cells)
        return record.deaths < 3 * MAX_DEATHS

    def _died(self, crash_message: str) -> None:
        detail = crash_message[-_DETAIL_LENGTH:]
        # Going back in the queue would run every step, and might buy what nobody asked for.
        if self.order.only or not self.order.delivers:
            self._fail(self._message(wording.WORKER_DIED, detail=detail))
            return
        self.record.deaths += 1
        if self.record.deaths < MAX_DEATHS:
            self._return_to_queue()
        else:
            self._fail(self._message(wording.KEEPS_DYING, detail=detail))

    def _cancelled(self) -> None:
        """Fail a cancelled run. A row that was already in error gets its old message back, with no alert."""
        record = self.record
        if not (record.earlier_error and self.order.delivers):
            self._fail(self.observed.say(wording.RUN_CANCELLED))
        elif self._set_status(Status.ERROR):
            record.due = record.due | {"error_message": record.earlier_error}

    def _fail(self, message: str) -> None:
        if not self.order.delivers:
            self.record.partial_run_failure = self.observed.say(wording.PARTIAL_RUN_FAILED.format(message))
        elif self.record.remake_of:
            self._keep_earlier_result(message)
            if not self.order.unasked:  # one alert names all of those
                self._announce("failed", message=self.record.partial_run_failure)
        elif self._set_status(Status.ERROR):
            self.record.due = self.record.due | {"error_message": tidy(message)}
            self.record.deaths = 0
            self._announce("failed", message=message)

    def _keep_earlier_result(self, reason: str) -> None:
        record = self.record
        self._set_status(record.remake_of or Status.DONE)
        unasked = self.order.unasked
        said = (
            wording.NOT_REMADE_UNASKED.format(reason)
            if unasked
            else wording.NOT_REMADE.format(reason=reason, noun=self.noun)
        )
        record.partial_run_failure = self.observed.say(said)
        record.deaths, record.remake_of = 0, None

    def _return_to_queue(self) -> None:
        order = self.order
        if order.unasked:
            self._set_status(Status.DONE)
            self.record.remake_of, self.record.remake_tried = None, ""
        elif self.record.remake_of and order.delivers and (order.only or order.returns_to is Status.DONE):
            self._keep_earlier_result(self.observed.say(wording.REMAKE_CANCELLED))
        elif order.only and order.delivers:  # from the queue, every step would run
            self._cancelled()
        elif self._set_status(order.returns_to):
            self.record.returned = True

    def _set_status(self, status: Status) -> bool:
        """Set the status and return True, unless a person typed another during the run."""
        ours = self.record.status is Status.PROCESSING
        if ours:
            self.record.status = status
        return ours

    def _message(self, *advice: Text, detail: str) -> str:
        return self.observed.settings.redact(
            f"{' '.join(map(self.observed.say, advice))}\n\n{detail}".strip()
        )

    def _announce(self, kind: EventKind, **details: object) -> None:
        self.plan.announce(
            kind,
            f"{self.row_id}/{self.assignment.lease.attempt}",
            self.observed.now,
            row_id=self.row_id,
            name=self.order.name(self.observed.columns.title),
            noun=None if kind in ("paused", "resumed") else self.noun,
            step_seconds=self.run.step_seconds if self.run else {},
            **details,
        )
