"""What a row should show, and the edit that makes it so."""

from rs_factory.ledger.records import Record
from rs_factory.models import Status
from rs_factory.reconcile import wording
from rs_factory.reconcile.requests import QUEUED, confirm_writes, is_out_of_date
from rs_factory.reconcile.world import Plan, World
from rs_factory.sheet.cells import parse_redo, tidy
from rs_factory.sheet.table import Edit, Row


def show(world: World, plan: Plan, product: str) -> None:
    row, record = plan.rows[product], plan.records[product]
    status = Status.PROCESSING if product in plan.chosen else record.status
    # These two are written when what we have to say changes, so a person may edit or clear them.
    _keep_up(record, "note", _note(world, plan, row, record, status))
    if product not in plan.claims and (product in world.costs or record.made_from):
        _keep_up(record, "cost", f"{world.costs.get(product, 0):.2f}")
    if status in (*QUEUED, Status.PROCESSING) and (row["error_message"] or "error_message" in record.due):
        record.due = record.due | {"error_message": ""}
    confirm_writes(row, record)
    cells = record.due
    if status is not (row.status or Status.DRAFT):
        record.status_sent = status
        cells = cells | {"status": status}
    if cells:
        plan.edits.append(Edit(row, cells))


def _keep_up(record: Record, column: str, text: str) -> None:
    if text != record.due.get(column, record.written.get(column, "")):
        record.due = record.due | {column: text}


def _note(world: World, plan: Plan, row: Row, record: Record, status: Status) -> str:
    notes = []
    if row.status is None:
        notes.append(world.say(wording.unknown_status(row["status"])))
    if row["redo"] and not parse_redo(row["redo"]):
        notes.append(world.say(wording.UNKNOWN_REDO))
    if status in QUEUED and plan.changes.line.pause_reason:
        notes.append(world.say(wording.paused(plan.changes.line.pause_reason)))
    if status in (Status.DONE, Status.REVIEW) and is_out_of_date(row, record):
        notes.append(world.say(wording.OUT_OF_DATE))
    if record.partial_run_failure and status is not Status.PROCESSING:
        notes.append(record.partial_run_failure)
    if record.remarks and status is record.remarks_status:
        notes.append(record.remarks)
    return tidy("\n".join(notes)) if notes else ""
