"""Keeps a voice that release f35550f bought and had not yet delivered, whose spoken forms have since changed.

No migration can file it under today's take key: it would then outlast the delivery, with its old pronunciation.
"""

from collections.abc import Sequence

from rs_factory.engine.takes import V
from rs_factory.engine.work import Work
from rs_factory.errors import Text

_KEPT = Text(
    "The voiceover that was bought before the upgrade is kept. To buy it anew, type voiceover in the redo cell.",
    "ระบบใช้เสียงพากย์ที่ซื้อไว้ก่อนอัปเกรด หากต้องการซื้อใหม่ ให้พิมพ์ voiceover ในช่องทำใหม่ (redo)",
)


def undelivered_voice(work: Work, lines: Sequence[str], take: int, kind: type[V]) -> V | None:
    store, lease = work.factory.store, work.lease
    if not (manifest := store.manifest(lease.row_id, "voiceover")) or not manifest.value.get("synthetic"):
        return None
    # That release stored no time. The note marks its voice once this one has stored it again.
    if manifest.saved_at and all(note["en"] != _KEPT.en for note in manifest.value["notes"]):
        return None
    has_the_words = (
        "".join(word["text"] for word in manifest.value["words"]).split() == "".join(lines).split()
    )
    is_undelivered = has_the_words and any(
        purchase.lease.key == lease.key
        and purchase.take.startswith(f"voiceover-{take}-")
        and purchase.lease.attempt > work.order.last_delivered_attempt
        for purchase in work.factory.ledger.purchases.since(0)
    )
    voice = is_undelivered and store.load(lease.row_id, "voiceover", kind, work.scratch, previews=False)
    return voice.replace(notes=(_KEPT,)) if voice else None
