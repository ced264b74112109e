"""Tells what people changed from what the factory wrote, and takes their changes and their taps as requests."""

import zlib
from collections.abc import Mapping, Sequence

from rs_factory.engine.ledger.assignments import Assignment
from rs_factory.engine.ledger.events import Review, Tap
from rs_factory.engine.ledger.records import Record, TakenRedo
from rs_factory.engine.reconcile import wording
from rs_factory.engine.reconcile.models import Observed, Plan
from rs_factory.engine.takes import fingerprint
from rs_factory.errors import Text
from rs_factory.sheet.table import Row
from rs_factory.values import Status

QUEUED = (Status.PENDING, Status.APPROVED)
UNDER_WAY = (*QUEUED, Status.PROCESSING)
# No run starts or buys for these.
AT_REST = (Status.DRAFT, Status.CANCELLED)
_RESULT_CELLS = ("finished_at", "cost", "error_message")
_REMEMBERED_REDOS = 10
_BLANK = zlib.crc32(b"")
_TAKEN = {
    "approved": Text("Approved. It will now be finished.", "อนุมัติแล้ว ระบบจะทำฉบับจริงต่อ"),
    "cancelled": Text(
        "Skipped. To bring it back, set its status to pending.", "ข้ามแล้ว หากต้องการนำกลับมา ให้ตั้งสถานะเป็น รอทำ"
    ),
}
_RETAKING = Text("Another take will be made, and sent here.", "ระบบจะทำแบบใหม่ แล้วส่งมาให้ดูที่นี่")
_REPEATED = Text(
    "This preview has been answered already, so that tap changed nothing.",
    "ตัวอย่างนี้มีคนตอบไปแล้ว การกดครั้งนี้จึงไม่มีผล",
)
_STALE = Text(
    "Something has changed since this preview, so that tap changed nothing. Use the newer preview, or see the "
    "row in the sheet.",
    "ข้อมูลเปลี่ยนไปหลังจากส่งตัวอย่างนี้ การกดครั้งนี้จึงไม่มีผล กรุณาใช้ตัวอย่างที่ใหม่กว่า หรือดูแถวนี้ในชีต",
)


def read_row(observed: Observed, plan: Plan, row_id: str) -> None:
    row, record = plan.rows[row_id], plan.records[row_id]
    record.read(row, observed.columns)
    typed = row["status"]
    old_statuses = _ignore_old_redos(observed, plan, row, record) if row["redo"] else ()
    if typed not in (record.status_seen, record.status_sent, *old_statuses):
        if row.status is Status.PROCESSING:
            _back_to_processing(observed, record, plan.assignments.get(row_id))
        else:
            _take_status(record, row.status or Status.DRAFT)
            record.redo_came_back = bool(old_statuses)
    record.status_seen, record.status_sent = typed, None
    if not row["redo"]:
        record.redo_used = ()
    confirm_writes(observed, row, record)


def _take_status(record: Record, status: Status) -> None:
    record.status, record.remake_of = status, None
    record.deaths, record.returned, record.partial_run_failure = 0, False, ""


def _ignore_old_redos(observed: Observed, plan: Plan, row: Row, record: Record) -> list[str]:
    """Mark as used the redos that an older copy of the sheet brings back, and return that copy's statuses."""
    steps = set(observed.redo_steps(row)).difference(record.redo_used)
    found = _redos_that_came_back(observed, row, record, running=row["id"] in plan.assignments)
    old = [taken for taken in found if steps.intersection(taken.steps)]
    for taken in old:
        record.redo_used += taken.steps
        record.redo_came_back = True
        _put_result_back(observed, row, record, taken)
    return [taken.status for taken in old]


def _back_to_processing(observed: Observed, record: Record, assignment: Assignment | None) -> None:
    """Handle `processing` reappearing in a cell. It is no request: an undo or an old copy put it there."""
    if assignment and assignment.order.delivers:
        record.status = Status.PROCESSING
    elif record.status in AT_REST:
        record.status = Status.ERROR
        record.due = record.due | {
            "error_message": observed.say(wording.LEFT_PROCESSING.format(observed.pipeline.noun))
        }
    elif record.status not in QUEUED:
        # All that the run's ending wrote went with the status.
        outdated = () if record.status is Status.ERROR else ("error_message",)
        record.due = {
            name: text for name, text in record.written.items() if name not in outdated
        } | record.due
        record.note = None


def confirm_writes(observed: Observed, row: Row, record: Record) -> None:
    """Mark due cells that the sheet shows as written, and drop any that would cover a person's text."""
    if not record.due:
        return
    landed = {column: text for column, text in record.due.items() if row[column] == text}
    overtaken = {column for column in observed.columns.texts if record.persons_text(row, column)}
    record.written = {column: text for column, text in (record.written | landed).items() if text}
    record.due = {column: text for column, text in record.due.items() if column not in {*landed, *overtaken}}


def take_redo_cell(observed: Observed, plan: Plan, row_id: str) -> None:
    row, record = plan.rows[row_id], plan.records[row_id]
    asked = (step for step in observed.redo_steps(row) if step in observed.pipeline.step_names)
    steps = tuple(step for step in asked if step not in record.redo_used)
    if steps and not redo(observed, plan, row_id, steps):
        record.redo_used += steps
        _remember_redo(observed, row, record, steps)


def redo(observed: Observed, plan: Plan, row_id: str, steps: tuple[str, ...]) -> str:
    """Queue a row for new takes of some steps, or say why that cannot be."""
    if row_id not in plan.rows:
        return f"No row, or more than one, has the id {row_id}."
    row, record = plan.rows[row_id], plan.records[row_id]
    if row_id in plan.assignments:
        return f"{row_id} is being made just now. Ask again when it has finished."
    if record.status in AT_REST:
        return f"{row_id} is a draft or cancelled. Set its status to pending first."
    if observed.pipeline.for_row(row.cells).borrows not in steps and (
        refusal := off_route(observed, row, steps)
    ):
        return refusal
    record.redos += 1
    record.redo_came_back = False
    plan.changes.redos += [(row_id, step, f"request {record.redos}") for step in steps]
    still_approved = record.status is Status.APPROVED or (
        record.status is Status.DONE
        and plan.reviews(observed, row)
        and bool(record.made_from)
        and not plan.changes_to(row_id)
    )
    text = observed.pipeline.step(observed.pipeline.text_step)
    rewrites = {text.name, *text.inputs}.intersection(steps)
    record.status = Status.APPROVED if still_approved and not rewrites else Status.PENDING
    record.deaths = 0
    return ""


def off_route(observed: Observed, row: Row, steps: Sequence[str]) -> str:
    """Say why these steps cannot be run, if the row goes without them all."""
    route = observed.pipeline.for_row(row.cells)
    if not steps or route.step_names.intersection(steps):
        return ""
    own = ", ".join(step.name for step in route.steps)
    return f"{row['id']} makes a {route.noun.en}, which has no {', '.join(steps)}. Its steps are {own}."


def _remember_redo(observed: Observed, row: Row, record: Record, steps: tuple[str, ...]) -> None:
    """Keep what the row looked like when these steps were taken from its redo cell."""
    taken = TakenRedo(
        steps=steps,
        status=row["status"],
        cells=_checksums(observed, row.cells),
        ledger=_checksums(observed, _ledgers_cells(observed, row, record)),
    )
    record.taken_redos = (*record.taken_redos, taken)[-_REMEMBERED_REDOS:]


def _redos_that_came_back(observed: Observed, row: Row, record: Record, *, running: bool) -> list[TakenRedo]:
    """Find the redos that were taken from this very state of the row, which the ledger has since left.

    A window that stays open saves the `redo` cell again, long after the factory has cleared it. Such a copy also
    brings back the factory's own cells as they were when the redo was taken, and that gives it away.
    """
    cells = _checksums(observed, row.cells)
    ledger = _checksums(observed, _ledgers_cells(observed, row, record))

    def is_old(taken: TakenRedo) -> bool:
        if any(cells[column] != taken.cells.get(column) for column in _RESULT_CELLS):
            return False
        if row.status is Status.PROCESSING and row["status"] != taken.status:
            return False  # typed while the redo's own run was under way
        return running or any(
            cell == taken.cells.get(column)
            and ledger[column] != taken.ledger.get(column)
            # A cell that a person empties each time says nothing of the sheet's age, nor does a cleared error.
            and (cell != _BLANK or (taken.ledger.get(column) == _BLANK and column != "error_message"))
            for column, cell in cells.items()
        )

    return [taken for taken in record.taken_redos if is_old(taken)]


def _put_result_back(observed: Observed, row: Row, record: Record, taken: TakenRedo) -> None:
    """Write the newer result over the old copy's, except in a text that a person has changed in that copy."""
    cells = _checksums(observed, row.cells)
    lost = {"error_message": ""} if record.status is not Status.ERROR else {}
    for column, text in record.written.items():
        if column not in observed.columns.texts:
            lost.setdefault(column, text)
        elif cells[column] == taken.cells.get(column) == taken.ledger.get(column):
            lost[column] = text
            record.written = record.written | {column: row[column]}  # so it is not taken for a person's
    record.due, record.note = lost | record.due, None


def _ledgers_cells(observed: Observed, row: Row, record: Record) -> dict[str, str]:
    spent = observed.costs.get(row["id"], 0)
    return record.written | record.due | {"cost": f"{spent:.2f}" if round(spent, 2) else ""}


def _checksums(observed: Observed, cells: Mapping[str, str]) -> dict[str, int]:
    columns = (*_RESULT_CELLS, *observed.columns.texts)
    return {column: zlib.crc32(cells.get(column, "").encode()) for column in columns}


def review_of(observed: Observed, plan: Plan, row_id: str, cells: Mapping[str, str]) -> Review:
    """Describe what waits for approval. Its version covers the providers too, since they set the cost."""
    record = plan.records[row_id]
    texts = {column: record.due.get(column, cells.get(column, "")) for column in observed.columns.texts}
    providers = [step.provider(observed.settings).name for step in observed.pipeline.steps]
    version = fingerprint([row_id, record.attempt, texts, providers])
    return Review(version=version, attempt=record.attempt, texts=texts)


def take_taps(observed: Observed, plan: Plan) -> None:
    """Act on each tap, and queue its answer. The commit that does so also removes the tap."""
    if not observed.taps:
        return
    shown = {
        review_of(observed, plan, row_id, row.cells).version: row_id
        for row_id, row in plan.rows.items()
        if plan.records[row_id].status is Status.REVIEW and not plan.changes_to(row_id)
    }
    for key, tap in observed.taps.items():
        answered = next((each for each, record in plan.records.items() if record.answered == tap.version), "")
        row_id = answered or shown.get(tap.version, "")
        answer = _REPEATED if answered else _take(observed, plan, row_id, tap) if row_id else _STALE
        plan.changes.taps.append(key)
        plan.announce("tapped", tap.id, observed.now, row_id=row_id, message=observed.say(answer), tap=tap)


def _take(observed: Observed, plan: Plan, row_id: str, tap: Tap) -> Text:
    record, steps = plan.records[row_id], tuple(tap.request.split())
    # Any other row would be finished unseen, and at a cost that the button did not show.
    is_previewed = record.shown_doubts or plan.reviews(observed, plan.rows[row_id])
    if tap.request in _TAKEN:
        # Cancelling a product's own row would withdraw the product from every other post and page.
        is_product = observed.pipeline.inherits and not plan.rows[row_id]["made_from"]
        _take_status(
            record, Status.DRAFT if is_product and tap.request == "cancelled" else Status(tap.request)
        )
    elif not (steps and is_previewed) or redo(observed, plan, row_id, steps):
        return _STALE
    record.answered = tap.version
    return _TAKEN.get(tap.request, _RETAKING)
