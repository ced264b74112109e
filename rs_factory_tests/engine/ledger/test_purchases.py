from datetime import datetime

import pytest

from rs_factory.engine.ledger.purchases import PurchaseState
from rs_factory.engine.takes import Quote
from rs_factory.errors import PauseError, RowError
from rs_factory_tests.engine.ledger.conftest import assign_to, at_once
from rs_factory_tests.support import limits_of, make_settings


def bangkok(text):
    return datetime.fromisoformat(f"{text}+07:00").timestamp()


NOON = bangkok("2027-01-15 12:00")


@pytest.fixture
def reserve(ledger, tmp_path):
    def reserve(assignment, usd, now=NOON, take="take", **budget):
        settings = make_settings(tmp_path, budget=budget)
        return ledger.purchases.reserve(assignment, take, Quote("kling", usd, ""), limits_of(settings), now)

    return reserve


@pytest.mark.parametrize("limit", ["per_video", "per_day", "per_month"])
def test_a_budget_holds_when_many_reserve_at_once(ledger, reserve, limit):
    products = ["cup"] * 8 if limit == "per_video" else "abcdefgh"
    assignments = [assign_to(ledger, product) for product in products]

    def try_to_buy(number):
        try:
            return reserve(assignments[number], 0.1, **{limit: 0.3})
        except (RowError, PauseError) as error:
            return f"budget.{limit}" in str(error) and "refused"

    assert at_once(8, try_to_buy).count("refused") == 5
    assert sum(ledger.purchases.cost_by_row().values()) == pytest.approx(0.3)


def test_days_and_months_turn_at_the_shops_midnight(ledger, reserve):
    assignment, budget = assign_to(ledger), {"per_video": 9, "per_day": 1, "per_month": 2}
    reserve(assignment, 1, bangkok("2027-01-29 23:58"), **budget)
    with pytest.raises(PauseError, match="Today"):
        reserve(assignment, 1, bangkok("2027-01-29 23:59"), **budget)
    reserve(assignment, 1, bangkok("2027-01-30 00:00"), **budget)
    with pytest.raises(PauseError, match="This month"):
        reserve(assignment, 1, bangkok("2027-01-31 23:59"), **budget)
    reserve(assignment, 1, bangkok("2027-02-01 00:00"), **budget)


def test_the_budget_per_video_spans_attempts_and_begins_anew_after_a_delivery(ledger, reserve):
    reserve(assign_to(ledger), 2)
    with pytest.raises(RowError, match=r"\$4\.00"):
        reserve(assign_to(ledger, attempt=2), 2)
    reserve(assign_to(ledger, attempt=3, last_delivered_attempt=2), 2)
    assert ledger.purchases.cost_by_row() == {"cup": 4}


def test_only_a_refusal_frees_the_money(ledger, reserve):
    assignment = assign_to(ledger)
    for state in PurchaseState:
        ledger.purchases.mark(reserve(assignment, 0.5, take=state), state)
    assert ledger.purchases.cost_by_row() == {"cup": 0.5 * (len(PurchaseState) - 1)}
    assert [state for state in PurchaseState if not ledger.purchases.of_take("cup", state, shared=False)] == [
        PurchaseState.REFUSED
    ]
    assert [purchase.state for purchase in ledger.purchases.running_jobs()] == [PurchaseState.SUBMITTED]


def test_settling_keeps_the_job_and_corrects_the_price_even_to_nothing(ledger, reserve):
    purchase = reserve(assign_to(ledger), 1)
    ledger.purchases.mark(purchase, PurchaseState.SUBMITTED, job={"id": "42"})
    ledger.purchases.mark(purchase, PurchaseState.SETTLED, usd=0)
    (found,) = ledger.purchases.of_take("cup", "take", shared=False)
    assert (found.state, found.job, found.usd) == (PurchaseState.SETTLED, {"id": "42"}, 0)
