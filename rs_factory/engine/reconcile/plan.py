"""Plans a pass from the rows, the ledger, the runs and the time, down to each cell. Nothing here reads or writes."""

from rs_factory.catalogue.objections import ObjectionKind, in_words, of_kind
from rs_factory.engine.ledger.records import Changes, Record
from rs_factory.engine.reconcile import guarding, notes, post_codes, queue, requests, wording
from rs_factory.engine.reconcile.endings import Ending
from rs_factory.engine.reconcile.identity import Identifier
from rs_factory.engine.reconcile.models import Observed, PassOptions, Plan
from rs_factory.engine.reconcile.post_codes import give_code
from rs_factory.engine.reconcile.requests import AT_REST, QUEUED, UNDER_WAY, confirm_writes, take_taps
from rs_factory.sheet.cells import tidy
from rs_factory.sheet.table import Edit, Row
from rs_factory.values import Status

_MADE = (Status.DONE, Status.REVIEW)
_REMEMBERED_COUNTS = 30


def make_plan(observed: Observed, options: PassOptions) -> Plan:
    plan = _blank_plan(observed)
    Identifier(observed, plan).identify()
    post_codes.read_codes(observed, plan)

    # People come before runs: an ending must know whether its row was changed meanwhile.
    for row_id in plan.rows:
        requests.read_row(observed, plan, row_id)
    for assignment in observed.assignments:
        Ending(observed, plan, assignment).settle()
    guarding.check_rows(observed, plan, options)
    for row_id, row in plan.rows.items():
        if row["redo"]:
            requests.take_redo_cell(observed, plan, row_id)
    take_taps(observed, plan)
    if options.redo:
        plan.refusal = requests.redo(observed, plan, *options.redo)

    if options.test_pause_now:
        plan.change_queue(try_again_at=0)
    if options.ask:
        queue.answer(observed, plan, options.ask)
    queue.start_remakes(observed, plan, options.remake)
    remakes = guarding.rows_to_remake(observed, plan)
    queue.start_free_remakes(observed, plan, options, remakes)
    queue.start_queued_rows(observed, plan, options)
    if not remakes:
        guarding.alert_blocked_rows(observed, plan)
    if observed.follow_up:
        observed.follow_up(observed, plan)

    for row_id in plan.rows:
        show(observed, plan, row_id)
    return _with_changed_records(observed, plan)


def plan_endings(observed: Observed) -> Plan:
    """Plan a pass when the sheet cannot be read: close the assignments of ended runs, and announce failures."""
    plan = _blank_plan(observed)
    for assignment in observed.assignments:
        Ending(observed, plan, assignment).settle()
    queue.ask_for(observed, plan, 0)
    return _with_changed_records(observed, plan)


def _blank_plan(observed: Observed) -> Plan:
    return Plan(
        changes=Changes(observed.queue),
        records={row_id: record.copy() for row_id, record in observed.records.items()},
        assignments={assignment.row_id: assignment for assignment in observed.assignments},
    )


def _with_changed_records(observed: Observed, plan: Plan) -> Plan:
    plan.changes.records = {
        row_id: record for row_id, record in plan.records.items() if record != observed.records.get(row_id)
    }
    return plan


def show(observed: Observed, plan: Plan, row_id: str) -> None:
    row, record = plan.rows[row_id], plan.records[row_id]
    status = Status.PROCESSING if row_id in plan.chosen else record.status
    if row_id not in plan.assignments and (row_id in observed.costs or (record.made_from and record.attempt)):
        cost = f"{observed.costs.get(row_id, 0):.2f}"
        # Written when it changes, not whenever the cell differs: Excel saves 0.50 as 0.5.
        if cost != record.due.get("cost", record.written.get("cost")):
            record.due = record.due | {"cost": cost}
    if status in UNDER_WAY and (row["error_message"] or "error_message" in record.due):
        record.due = record.due | {"error_message": ""}
    confirm_writes(observed, row, record)
    is_in_question = row_id in plan.objections and status in _MADE
    record.changed = tuple(each.subject for each in plan.changes_to(row_id)) if is_in_question else ()
    typed_code = row["post_code"].upper()
    if row_id in plan.chosen or record.is_exposed or typed_code in plan.codes:
        give_code(observed, plan, row_id)
    if typed_code != record.post_code and (not typed_code or typed_code in plan.codes):
        # Like a count of views, it is not worth a rationed call of its own.
        plan.follow_up_cells.setdefault(row_id, {})["post_code"] = record.post_code
    _show_counts(plan, row, record)
    cells = record.due | plan.follow_up_cells.get(row_id, {})
    note = notes.rewritten(row["note"], _note(observed, plan, row, record, status), record)
    if note is not None:
        cells["note"] = note
    if record.redo_used and (steps := observed.redo_steps(row)) and set(steps) <= set(record.redo_used):
        cells["redo"] = ""
    if status is not (row.status or Status.DRAFT):
        cells["status"] = record.status_sent = status
    if cells:
        plan.edits.append(Edit(row, cells))


def _show_counts(plan: Plan, row: Row, record: Record) -> None:
    for column, count in record.counts.items():
        if not count.is_shown(row[column]) and count.may_replace(row[column]):
            plan.follow_up_cells.setdefault(row["id"], {})[column] = str(count.now)
            written = tuple(dict.fromkeys((count.now, *count.written)))
            record.count(column, count.now, written=written[:_REMEMBERED_COUNTS])
        elif column == "post_orders" and count.is_shown(row[column]) and len(count.written) > 1:
            # Earlier views come back with an older copy of the sheet. Earlier orders may be a person's correction.
            record.count(column, count.now, written=count.written[:1])


def _note(observed: Observed, plan: Plan, row: Row, record: Record, status: Status) -> str:
    lines, route = [], observed.pipeline.for_row(row.cells)
    if row.status is None:
        lines.append(observed.say(wording.UNKNOWN_STATUS.format(word=row["status"], noun=route.noun)))
    if row["redo"] and not observed.redo_steps(row):
        lines.append(observed.say(wording.unknown_redo(route.redo_words)))
    elif row["redo"] and not record.redo_used and status in AT_REST:
        lines.append(observed.say(wording.REDO_WAITS))
    if record.post_code and row["post_code"] and row["post_code"].upper() not in plan.codes:
        lines.append(observed.say(wording.CELL_IS_TAKEN.format(column="post_code", ours=record.post_code)))
    for column, count in record.counts.items():
        if not count.is_shown(row[column]) and not count.may_replace(row[column]):
            lines.append(observed.say(wording.CELL_IS_TAKEN.format(column=column, ours=count.now)))
    if record.post_code and row["enquiries"] and record.enquiries is None:
        lines.append(observed.say(wording.NOT_A_COUNT))
    if record.redo_came_back:
        lines.append(observed.say(wording.REDO_CAME_BACK))
    lines += _why_it_waits(observed, plan, row["id"]) if status in QUEUED else []
    if status in _MADE and row["id"] in plan.objections:
        lines += _objections(observed, plan, row["id"], status)
    if record.partial_run_failure and status is not Status.PROCESSING:
        lines.append(record.partial_run_failure)
    if record.remarks and status is record.remarks_status:
        lines.append(record.remarks)
    return tidy("\n".join(lines)) if lines else ""


def _why_it_waits(observed: Observed, plan: Plan, row_id: str) -> list[str]:
    if row_id in plan.early:
        return [observed.say(wording.WAITS_FOR_ITS_DAY)]
    pause, source = plan.changes.queue.pause_reason, plan.waiting_for.get(row_id)
    reasons = (pause and wording.PAUSED.format(pause), source and wording.WAITING_FOR.format(source))
    return [observed.say(text) for text in reasons if text]


def _objections(observed: Observed, plan: Plan, row_id: str, status: Status) -> list[str]:
    kinds = (
        (ObjectionKind.UNTRUE, ObjectionKind.DOUBTFUL) if status is Status.REVIEW else (ObjectionKind.UNTRUE,)
    )
    lines = [observed.say(each.text) for each in of_kind(plan.objections[row_id], *kinds)]
    if changes := plan.changes_to(row_id):
        noun = observed.pipeline.for_row(plan.records[row_id].made_from).noun
        lines.append(observed.say(wording.OUT_OF_DATE.format(noun=noun, what=in_words(changes, ", "))))
    return [line for line in lines if status is not Status.REVIEW or line not in plan.records[row_id].remarks]
