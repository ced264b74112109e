"""Decides what a run is to do: which texts it uses as they stand, and whether it is a preview."""

from collections.abc import Sequence

from rs_factory.catalogue.objections import Objection, ObjectionKind, in_words, of_kind
from rs_factory.engine.factory import Pipeline
from rs_factory.engine.ledger.assignments import Order
from rs_factory.engine.ledger.records import Record
from rs_factory.engine.planned import is_free
from rs_factory.engine.reconcile import wording
from rs_factory.engine.reconcile.models import Observed, Plan, RowRequest
from rs_factory.engine.reconcile.post_codes import give_code
from rs_factory.sheet.table import Row
from rs_factory.values import Status

_REMEMBERED_DOUBTS = 10


def order_for(observed: Observed, plan: Plan, row_id: str, ask: RowRequest | None, *, unasked: bool) -> Order:
    row, record, pipeline = plan.rows[row_id], plan.records[row_id], observed.pipeline
    sources, reviewed = plan.sources(observed, row), plan.reviews(observed, row)
    needed = pipeline.for_row(record.facts).step_names
    only = tuple(step for step in ask.only if step in needed) if ask and needed - set(ask.only) else ()
    if record.status is Status.APPROVED:
        record.accepted_doubts = (*record.accepted_doubts, *record.shown_doubts)[-_REMEMBERED_DOUBTS:]
        record.shown_doubts = ()
    found = observed.checker.objections(row, record, sources, with_words=True)
    changes, doubts = fact_changes(pipeline, found), of_kind(found, ObjectionKind.DOUBTFUL)
    approved = record.status is Status.APPROVED or (
        reviewed and record.status is Status.DONE and keeps_approval(pipeline, row, record, found)
    )
    is_stale = any(change.is_stated for change in changes)
    # Approval was given to words. They are written afresh, and a person sees them again only if they differ.
    looks_again = is_stale if record.status is Status.APPROVED else unasked and reviewed and bool(changes)
    texts = _texts(pipeline, row, record, changes, keeps_ours=approved and not is_stale)
    delivers = not only or pipeline.steps[-1].name in only
    # Part of the graph cannot make a preview, so a doubt stops it too.
    stops = of_kind(found, ObjectionKind.UNTRUE) or (
        doubts if only and record.status is not Status.REVIEW else []
    )
    was_approved = record.status is Status.APPROVED or record.remarks_status is Status.DONE
    return Order(
        cells=record.facts | texts,
        preview=bool(doubts)
        or looks_again
        or (not approved and (reviewed or record.status is Status.REVIEW)),
        sources=sources,
        post_code=give_code(observed, plan, row_id),
        version=observed.checker.typed_version(row, record, sources),
        at=observed.now,
        refusal=wording.MEND_THEN_ASK.format(in_words(stops)) if stops and delivers else None,
        doubts={doubt.subject: doubt.text for doubt in doubts},
        approved_texts={column: row[column] for column in pipeline.columns.texts}
        if looks_again and was_approved and not doubts
        else None,
        unasked=unasked,
        only=only,
        delivers=delivers,
        returns_to=Status.APPROVED if approved else Status.PENDING,
        tests_pause=bool(plan.changes.queue.pause_reason)
        and not (ask or unasked or is_free(row_id, row.cells)),
        last_delivered_attempt=record.last_delivered_attempt,
    )


def fact_changes(pipeline: Pipeline, found: Sequence[Objection]) -> list[Objection]:
    """Return the changes that could alter the factory's words. A new file or a person's text cannot."""
    changes = of_kind(found, ObjectionKind.CHANGED)
    return [
        change for change in changes if not change.is_file and change.column not in pipeline.columns.texts
    ]


def keeps_approval(pipeline: Pipeline, row: Row, record: Record, found: Sequence[Objection]) -> bool:
    """Tell whether a done row's text may be used again. One that the factory wrote for other facts may not."""
    main = pipeline.columns.texts[0]
    return bool(record.persons_text(row, main) if fact_changes(pipeline, found) else row[main])


def _texts(
    pipeline: Pipeline, row: Row, record: Record, changes: Sequence[Objection], *, keeps_ours: bool
) -> dict[str, str]:
    """Return the texts that are to be used as they stand."""
    typed = {column: record.persons_text(row, column) for column in pipeline.columns.texts}
    # A title outlasts a change to a product in another table.
    own = [change for change in changes if pipeline.inherits or not change.source_column]
    # Mending a word of the main text is no reason to rewrite the others.
    if keeps_ours or (typed[pipeline.columns.texts[0]] and record.made_from and not own):
        typed = {column: record.due.get(column, row[column]) for column in typed}
    return {column: text for column, text in typed.items() if text}
