"""Plans a pass from the rows, the ledger, the runs and the time. Nothing here reads or writes."""

from rs_factory.engine.ledger.records import Changes
from rs_factory.engine.reconcile import display, guarding, post_codes, queue, requests, taps
from rs_factory.engine.reconcile.endings import Ending
from rs_factory.engine.reconcile.identity import Identifier
from rs_factory.engine.reconcile.models import Observed, PassOptions, Plan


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
    taps.take_taps(observed, plan)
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
        display.show(observed, plan, row_id)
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
