"""Shares the `queue.max_active` run slots between pipelines, which take turns when both wait."""

from rs_factory.engine.reconcile.models import Observed, Plan


def free_slots(observed: Observed, plan: Plan) -> int:
    return max(
        0, observed.settings.queue.max_active - len(plan.assignments) - len(observed.others_assignments)
    )


def own_share(observed: Observed, plan: Plan, free: int, wanted: int) -> int:
    """Count the free slots that this pipeline gets. Each goes to whichever holds fewest, then waited longest."""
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


def ask_for(observed: Observed, plan: Plan, slots: int) -> None:
    """Record how many slots this pipeline waits for. The request expires, in case it is turned off."""
    state, seconds = plan.changes.queue, observed.settings.queue.lease_seconds
    if not slots:
        plan.change_queue(asks_for=0, asks_until=0)
    elif (
        slots != state.asks_for or state.asks_until < observed.now + seconds / 2
    ) and observed.others_queues():
        plan.change_queue(asks_for=slots, asks_until=observed.now + seconds)


def note_turn(observed: Observed, plan: Plan) -> None:
    plan.change_queue(turn=1 + max((queue.turn for queue in observed.others_queues().values()), default=0))
