"""Removes old takes that nothing needs, and then the media that nothing names."""

from collections import defaultdict, deque
from dataclasses import dataclass, field

from rs_factory.engine.factory import Factory
from rs_factory.engine.outside_record import OutsideRecord

# How long passes are kept waiting at a stretch, and the gap that is then left for them.
_TURN_SECONDS = 5
_GAP_SECONDS = 0.2


@dataclass
class Cleaned:
    takes: int = 0
    files: int = 0
    being_made: list[str] = field(default_factory=list)


def clean(factory: Factory, cleaned: Cleaned, *, unused_since: float, keep_bought: bool = False) -> None:
    factory.sweep_scratch()
    row_ids = deque(factory.ledger.records.all())
    while row_ids:
        # Assignments are opened only under this lock, so no run can reach for a take as it goes.
        with factory.ledger.database.reconciler_lock():
            _clean_for_a_turn(factory, row_ids, unused_since, cleaned, keep_bought=keep_bought)
        if row_ids:
            factory.clock.sleep(_GAP_SECONDS)


def _clean_for_a_turn(
    factory: Factory, row_ids: deque[str], unused_since: float, cleaned: Cleaned, *, keep_bought: bool
) -> None:
    ledger, store, outside = factory.ledger, factory.store, OutsideRecord(factory)
    assigned = {assignment.row_id for assignment in ledger.assignments.all()}
    superseded = defaultdict(list)
    for row_id, take in ledger.takes.superseded(unused_since=unused_since):
        superseded[row_id].append(take)
    turn_ends = factory.clock.now() + _TURN_SECONDS
    while row_ids and factory.clock.now() < turn_ends:
        row_id = row_ids.popleft()
        if row_id in assigned:
            cleaned.being_made.append(row_id)
            continue
        takes = [
            take for take in superseded[row_id] if not (keep_bought and _saves_money(factory, row_id, take))
        ]
        for take in takes:
            store.remove(row_id, f"takes/{take}")
        outside.remove_takes(row_id, takes, written_before=unused_since)
        cleaned.files += store.remove_unused_media(row_id, written_before=unused_since)
        # Last, since on a full disk the ledger cannot be written until some files have gone.
        for take in takes:
            ledger.takes.forget(row_id, take)
        cleaned.takes += len(takes)


def _saves_money(factory: Factory, row_id: str, take: str) -> bool:
    """Tell whether a take was paid for, or is text from which something else may have been bought."""
    manifest = factory.store.manifest(row_id, f"takes/{take}")
    bought = factory.ledger.purchases.of_take(row_id, take, shared=True)
    return bool(manifest and (bought or not manifest.media))
