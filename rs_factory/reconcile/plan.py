"""From rows, ledger, runs and the time to what must be done. Nothing here reads or writes."""

from rs_factory.ledger.records import Changes
from rs_factory.reconcile import display, queue, requests
from rs_factory.reconcile.endings import Ending
from rs_factory.reconcile.identity import Identifier
from rs_factory.reconcile.world import Plan, Wishes, World


def make_plan(world: World, wishes: Wishes) -> Plan:
    plan = _blank_plan(world)
    Identifier(world, plan).identify()

    # People come before runs: an ending must know whether its row was changed meanwhile.
    for product in plan.rows:
        requests.read_row(world, plan, product)
    for claim in world.claims:
        Ending(world, plan, claim).settle()
    for product, row in plan.rows.items():
        if row["redo"]:
            requests.take_redo_cell(world, plan, product)
    if wishes.redo:
        plan.refusal = requests.redo(world, plan, *wishes.redo)

    if wishes.test_line_now:
        plan.change_line(try_again_at=0)
    if wishes.ask:
        queue.answer(world, plan, wishes.ask)
    queue.start_queued_rows(world, plan, wishes)

    for product in plan.rows:
        display.show(world, plan, product)
    return _with_changed_records(world, plan)


def plan_endings(world: World) -> Plan:
    """All that can be done with no sheet: dead runs give back their slots, and failures are announced."""
    plan = _blank_plan(world)
    for claim in world.claims:
        Ending(world, plan, claim).settle()
    return _with_changed_records(world, plan)


def _blank_plan(world: World) -> Plan:
    return Plan(
        changes=Changes(world.line),
        records={product: record.copy() for product, record in world.records.items()},
        claims={claim.lease.product: claim for claim in world.claims},
    )


def _with_changed_records(world: World, plan: Plan) -> Plan:
    plan.changes.records = {
        product: record for product, record in plan.records.items() if record != world.records.get(product)
    }
    return plan
