"""Places, takes and events."""

from rs_factory.engine.ledger.events import Event, add_event
from rs_factory_tests.engine.ledger.conftest import assign_to, at_once


def test_racing_writers_agree_on_one_place(ledger):
    assert ledger.key_values.get("ถ้วย/9:16") is None
    (first,) = set(at_once(5, lambda number: ledger.key_values.remember("ถ้วย/9:16", f"file {number}")))
    (second,) = set(at_once(5, lambda number: ledger.key_values.replace("ถ้วย/9:16", first, f"new {number}")))
    assert first != second == ledger.key_values.get("ถ้วย/9:16")
    assert ledger.key_values.replace("never set", "old", "new") == "new"


def test_a_request_for_a_new_take_counts_once_and_for_its_own_step(ledger):
    lease = assign_to(ledger).lease
    at_once(4, lambda number: ledger.takes.ask_for_new(lease, "footage", f"run {number % 2}"))
    assert ledger.takes.number("cup", "footage") == 3
    assert ledger.takes.number("cup", "script") == ledger.takes.number("star", "footage") == 1


def test_a_take_is_superseded_once_neither_the_delivered_video_nor_the_latest_run_needs_it(ledger):
    def run(attempt, *takes, delivers=False):
        lease = assign_to(ledger, attempt=attempt).lease
        for take in takes:
            ledger.takes.note_use(lease, take.partition("-")[0], take, now=attempt)
        if delivers:
            ledger.takes.note_delivery(lease)

    def superseded(unused_since=99):
        return {take for _, take in ledger.takes.superseded(unused_since=unused_since)}

    run(1, "script-1", "footage-a", "footage-b", delivers=True)
    run(2, "script-2")
    assert superseded() == set()
    run(3, "script-3")
    assert superseded() == {"script-2"}
    run(4, "footage-a", delivers=True)
    assert superseded() == {"script-1", "script-2", "footage-b"}
    assert superseded(unused_since=1) == {"script-1", "footage-b"}
    run(5, "script-1")
    ledger.takes.forget("cup", "script-2")
    assert superseded() == {"footage-b"}


def record(ledger, key, at):
    event = Event(key=key, kind="done", at=at, name="ถ้วย")
    with ledger.database.writing() as connection:
        add_event(connection, event)
    return event


def test_an_event_is_recorded_once_and_handed_to_one_announcer(ledger):
    event = record(ledger, "done/cup/1", 10)
    record(ledger, "done/cup/1", 11)
    assert ledger.events.between(0, float("inf")) == [event]
    handed = at_once(5, lambda _: ledger.events.next_to_announce(20, again_at=80))
    assert list(filter(None, handed)) == [event]
    ledger.events.mark_announced(event)
    record(ledger, "done/cup/1", 12)
    assert ledger.events.next_to_announce(999, again_at=9999) is None


def test_an_event_whose_announcer_died_comes_up_again_without_holding_up_the_next(ledger):
    later, earlier = record(ledger, "b", 11), record(ledger, "a", 10)
    handed = [ledger.events.next_to_announce(now, again_at=now + 60) for now in (20, 21, 79, 80)]
    assert handed == [earlier, later, None, earlier]
