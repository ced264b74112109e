import pytest

from rs_factory_tests.planner.planning_shop import PlanningShop


@pytest.fixture
def shop(tmp_path):
    with PlanningShop(tmp_path / "shop") as shop:
        yield shop
