"""Chooses the rows that run next, and what each run is to do. Pipelines take turns at the room for runs."""

import heapq
from collections.abc import Sequence
from functools import partial

from rs_factory.catalogue.objections import Objection, ObjectionKind, in_words, of_kind
from rs_factory.engine.factory import Pipeline
from rs_factory.engine.ledger.assignments import Assignment, Lease, Order
from rs_factory.engine.ledger.records import Record
from rs_factory.engine.planned import is_free, is_planned
from rs_factory.engine.reconcile import guarding, wording
from rs_factory.engine.reconcile.models import Observed, PassOptions, Plan, RowRequest
from rs_factory.engine.reconcile.post_codes import give_code
from rs_factory.engine.reconcile.requests import AT_REST, QUEUED, off_route
from rs_factory.sheet.table import Row
from rs_factory.sheet.times import parse_time
from rs_factory.values import Status

_REMEMBERED_DOUBTS = 10


def start_queued_rows(observed: Observed, plan: Plan, options: PassOptions) -> None:
    """Start the next queued rows. Each is assigned only in the round that sees `processing` in its cell."""
    queued = [row_id for row_id in plan.rows if plan.records[row_id].status in QUEUED]
    plan.early = {row_id for row_id in queued if row_id != options.only and _is_early(observed, plan, row_id)}
    queued = [row_id for row_id in queued if row_id not in plan.early]
    if not queued and not plan.assignments:
        plan.change_queue(pause_reason="")  # the next row will find out whether the cause is still there
    _hold_for_sources(observed, plan, queued)
    if not options.launch:
        return
    free = [
        row_id
        for row_id in queued
        if row_id not in plan.assignments and row_id not in plan.waiting_for and options.covers(row_id)
    ]
    wanting = _next_rows(observed, plan, options, free)
    room = _room_for_runs(observed, plan) if wanting else 0
    if room:  # a person's run goes first
        room = max(0, room - observed.waiting_runs())
    # A person who names a row at the keyboard wants it now.
    share = _own_share(observed, plan, room, len(wanting)) if room and not options.only else room
    plan.gave_way |= share < min(room, len(wanting))
    for row_id in wanting[:share]:
        if plan.rows[row_id].status is not Status.PROCESSING:
            plan.chosen.add(row_id)
            continue
        if not plan.records[row_id].returned:
            plan.change_queue(last_start=observed.now)
        _assignment(observed, plan, row_id, ask=None)
    if not options.only:
        ask_for(observed, plan, sum(row_id not in plan.assignments for row_id in wanting))


def _is_early(observed: Observed, plan: Plan, row_id: str) -> bool:
    """Tell whether a planned row waits for its day. A new one waits a round, in which its post_at is read."""
    record = plan.records[row_id]
    is_unasked = record.status is Status.PENDING and not (record.attempt or record.redos)
    return is_unasked and (
        observed.now < record.make_from if row_id in observed.records else is_planned(row_id)
    )


def _hold_for_sources(observed: Observed, plan: Plan, queued: list[str]) -> None:
    """Make a row wait for the rows that it is made from, so that it reuses what they buy."""
    if not observed.pipeline.inherits:
        return
    under_way = {*queued, *plan.assignments}
    for row_id in (each for each in queued if not is_free(each, plan.rows[each].cells)):
        sources = plan.sources(observed, plan.rows[row_id])
        if not sources.circular and (
            source := next((each for each in sources.rows if each in under_way), "")
        ):
            plan.waiting_for[row_id] = source


def start_remakes(observed: Observed, plan: Plan, row_ids: Sequence[str]) -> None:
    """Assign a backfill's rows as room allows. Skip any whose status a person has changed from done."""
    for row_id in row_ids:
        if row_id in plan.rows and plan.records[row_id].status is Status.DONE:
            if row_id not in plan.assignments and _room_for_runs(observed, plan):
                _assignment(observed, plan, row_id, ask=None)
            else:
                plan.to_remake.append(row_id)


def start_free_remakes(observed: Observed, plan: Plan, options: PassOptions, row_ids: Sequence[str]) -> None:
    """Remake what a post or a live page waits for. It buys nothing, so neither a pause nor the pace holds it."""
    if not options.launch or options.only:
        return
    for row_id in row_ids:
        row, record = plan.rows[row_id], plan.records[row_id]
        if not _room_for_runs(observed, plan):
            plan.gave_way = True
            return
        # A variant uses what its source's run is about to buy.
        if not observed.pipeline.inherits or not plan.assignments.keys() & plan.sources(observed, row).rows:
            record.remake_tried, record.remake_again_at = guarding.remake_token(observed, plan, row_id), 0
            _assignment(observed, plan, row_id, ask=None, unasked=True)


def answer(observed: Observed, plan: Plan, ask: RowRequest) -> None:
    """Give a run the assignment that it asks for, or refuse. With neither, it must ask again when there is room."""
    row_id = ask.row_id
    if row_id in plan.assignments:
        if plan.assignments[row_id].run_id != ask.run_id:
            plan.refusal = f"Another run is making {row_id}."
    elif row_id not in plan.rows:
        plan.refusal = f"No row, or more than one, has the id {row_id}."
    elif plan.records[row_id].status in AT_REST:
        plan.refusal = f"{row_id} is a draft or cancelled. Set its status to pending."
    elif refusal := off_route(observed, plan.rows[row_id], ask.only):
        plan.refusal = refusal
    elif _room_for_runs(observed, plan):
        _assignment(observed, plan, row_id, ask)


def _next_rows(observed: Observed, plan: Plan, options: PassOptions, free: list[str]) -> list[str]:
    """Return the rows that would start now if nothing were running, as far as a pause and the pace allow."""
    queue, state = observed.settings.queue, plan.changes.queue
    most = queue.max_active
    if state.pause_reason:
        being_tested = any(assignment.order.tests_pause for assignment in plan.assignments.values())
        most = 0 if being_tested or observed.now < state.try_again_at else 1
    first = heapq.nsmallest(most, free, key=partial(_queue_position, observed, plan))
    if state.pause_reason:
        # Each is tried once, since the pause may be for something that it needs too.
        spared = (each for each in free if is_free(each, plan.rows[each].cells) and each not in first)
        first += [row_id for row_id in spared if not plan.records[row_id].returned]
    if queue.pace_seconds and not options.only:
        returned = sum(plan.records[row_id].returned for row_id in first)
        return first[: returned + (observed.now >= state.last_start + queue.pace_seconds)]
    return first


def _queue_position(observed: Observed, plan: Plan, row_id: str) -> tuple[bool, float, int]:
    row = plan.rows[row_id]
    created = parse_time(row["created_at"], observed.settings.shop.timezone)
    return not plan.records[row_id].returned, created.timestamp() if created else float("inf"), row.number


def _assignment(
    observed: Observed, plan: Plan, row_id: str, ask: RowRequest | None, *, unasked: bool = False
) -> None:
    record = plan.records[row_id]
    order = _order_for(observed, plan, row_id, ask, unasked=unasked)
    # Part of the graph does not do all that `pending` asks for, so that request stays open.
    if order.delivers and not (order.only and record.status in QUEUED):
        if record.status in (Status.DONE, Status.REVIEW):
            record.remake_of = record.status
        record.earlier_error = plan.rows[row_id]["error_message"] if record.status is Status.ERROR else ""
        record.status = Status.PROCESSING
    record.attempt += 1
    record.returned = False
    expires_at = observed.now + observed.settings.queue.lease_seconds
    assignment = Assignment(
        Lease(row_id, record.attempt, observed.pipeline.namespace),
        order,
        expires_at,
        run_id=ask.run_id if ask else None,
    )
    plan.assignments[row_id] = assignment
    plan.changes.opened.append(assignment)
    _note_turn(observed, plan)


def _room_for_runs(observed: Observed, plan: Plan) -> int:
    return max(
        0, observed.settings.queue.max_active - len(plan.assignments) - len(observed.others_assignments)
    )


def _own_share(observed: Observed, plan: Plan, free: int, wanted: int) -> int:
    """Count the runs that this pipeline may start. Each goes to whichever has fewest, then waited longest."""
    ours = observed.pipeline.namespace
    queues = {
        name: queue for name, queue in observed.others_queues().items() if queue.asks_until > observed.now
    }
    wants = {name: queue.asks_for for name, queue in queues.items()} | {ours: wanted}
    turns = {name: queue.turn for name, queue in queues.items()} | {ours: plan.changes.queue.turn}
    held = {
        name: sum(assignment.lease.namespace == name for assignment in observed.others_assignments)
        for name in wants
    }
    held[ours] = len(plan.assignments)
    for _ in range(free):
        if waiting := [name for name in wants if wants[name]]:
            served = min(waiting, key=lambda name: (held[name], turns[name], name))
            wants[served] -= 1
            held[served] += 1
    return wanted - wants[ours]


def ask_for(observed: Observed, plan: Plan, runs: int) -> None:
    """Record how many runs this pipeline waits to start. The request expires, in case it is turned off."""
    state, seconds = plan.changes.queue, observed.settings.queue.lease_seconds
    if not runs:
        plan.change_queue(asks_for=0, asks_until=0)
    elif (
        runs != state.asks_for or state.asks_until < observed.now + seconds / 2
    ) and observed.others_queues():
        plan.change_queue(asks_for=runs, asks_until=observed.now + seconds)


def _note_turn(observed: Observed, plan: Plan) -> None:
    plan.change_queue(turn=1 + max((queue.turn for queue in observed.others_queues().values()), default=0))


def _order_for(
    observed: Observed, plan: Plan, row_id: str, ask: RowRequest | None, *, unasked: bool
) -> Order:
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
