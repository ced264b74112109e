import pytest
import sqlalchemy as sa

from rs_factory.engine.ledger.assignments import Lease, Result, open_assignment
from rs_factory.engine.ledger.purchases import PurchaseState
from rs_factory.engine.takes import Quote
from rs_factory.errors import LeaseLost
from rs_factory_tests.engine.ledger.conftest import assign_to, at_once
from rs_factory_tests.support import limits_of, make_settings

RESULT = Result(files=(), made_from={"script": "สวัสดี"})


def test_a_lease_is_read_back_with_what_its_run_did_to_it(ledger):
    assignment = assign_to(ledger, preview=True)
    assert ledger.assignments.all() == [assignment]
    assert ledger.assignments.start(assignment.lease, "run", 200)
    assert ledger.assignments.renew(assignment.lease, 1_799_989_200.25)
    ledger.assignments.finish(assignment.lease, RESULT)
    found = ledger.assignments.of_run("run")
    assert (found.order, found.expires_at, found.result) == (assignment.order, 1_799_989_200.25, RESULT)


def test_a_lease_goes_to_one_run_of_many_that_ask_at_once(ledger):
    lease = assign_to(ledger).lease
    started = at_once(6, lambda number: ledger.assignments.start(lease, f"run {number}", 200))
    assert started.count(True) == 1
    assert ledger.assignments.all()[0].run_id == f"run {started.index(True)}"
    with pytest.raises(LeaseLost):
        ledger.assignments.of_run(f"run {started.index(False)}")


def test_a_product_cannot_have_two_leases(ledger):
    assignment = assign_to(ledger)
    with pytest.raises(sa.exc.IntegrityError), ledger.database.writing() as connection:
        open_assignment(connection, type(assignment)(Lease("cup", 2), assignment.order, 100))


def test_a_lease_whose_worker_died_before_the_run_began_cannot_be_started(ledger):
    lease = assign_to(ledger).lease
    ledger.assignments.expire(lease)
    assert not ledger.assignments.start(lease, "late", 200)
    assert ledger.assignments.all()[0].expires_at == 0


@pytest.mark.parametrize("how", ["replaced", "stopped"])
def test_a_run_that_lost_its_lease_can_only_record_what_it_bought(ledger, tmp_path, how):
    assignment, settings, quote = assign_to(ledger), make_settings(tmp_path), Quote("kling", 1, "photo")
    lease = assignment.lease
    ledger.assignments.start(lease, "run", 200)
    purchase = ledger.purchases.reserve(assignment, "take", quote, limits_of(settings), 0)
    if how == "replaced":
        assign_to(ledger, attempt=2)
    else:
        ledger.assignments.stop(lease)
    before = ledger.assignments.all()

    for act in (
        lambda: ledger.assignments.of_run("run"),
        lambda: ledger.assignments.confirm(lease),
        lambda: ledger.assignments.finish(lease, RESULT),
        lambda: ledger.purchases.reserve(assignment, "another", quote, limits_of(settings), 0),
        lambda: ledger.takes.ask_for_new(lease, "footage", "run"),
        lambda: ledger.takes.note_use(lease, "footage", "take", 0),
        lambda: ledger.takes.note_delivery(lease),
    ):
        with pytest.raises(LeaseLost):
            act()
    assert not ledger.assignments.renew(lease, 300)
    ledger.assignments.expire(lease)
    assert ledger.assignments.all() == before

    ledger.purchases.mark(purchase, PurchaseState.SUBMITTED, job={"id": "42"})
    assert [bought.job for bought in ledger.purchases.since(0)] == [{"id": "42"}]
