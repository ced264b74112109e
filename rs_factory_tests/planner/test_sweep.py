from rs_factory_tests.planner.ninety_days import Days
from rs_factory_tests.support import SWEEP_ALL


def test_unattended_days_fill_their_slots_truly_once_each_and_within_the_budgets(shop):
    days = (
        Days(shop, seed=0) if SWEEP_ALL else Days(shop, seed=0, products=16, days_ahead=6, eventfulness=2.5)
    )
    found = days.run(90 if SWEEP_ALL else 3)
    assert found["faults"] == []
    assert found["slots"] >= found["posts"] >= 0.98 * found["slots"] > 0
    assert min(found["happened"]["kill"], found["happened"]["new price"], found["replaced"]) > 0
    for product in days.woo.products.values():
        product.price, product.sale_price = 10_000, None
    assert all("gives a wrong price" in days.untruths(words) for *_, words in days.posts), (
        "the judge is blind"
    )
