"""Takes a tap on a preview's button as the request that a person could have typed."""

from collections.abc import Mapping

from rs_factory.engine.ledger.events import Review, Tap
from rs_factory.engine.reconcile import requests
from rs_factory.engine.reconcile.models import Observed, Plan
from rs_factory.engine.takes import fingerprint
from rs_factory.errors import Text
from rs_factory.values import Status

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
        requests.take_status(
            record, Status.DRAFT if is_product and tap.request == "cancelled" else Status(tap.request)
        )
    elif not (steps and is_previewed) or requests.redo(observed, plan, row_id, steps):
        return _STALE
    record.answered = tap.version
    return _TAKEN.get(tap.request, _RETAKING)
