"""`rs-factory plan`, and the asset and schedule that `up` runs."""

import dagster as dg
import pytest
from typer.testing import CliRunner

from rs_factory.cli.app import app
from rs_factory.cli.doctor import check_brand
from rs_factory.cli.plan import catch_up
from rs_factory.defs.assets import NothingToStore
from rs_factory.defs.daily import build_plan
from rs_factory.defs.pipelines import PIPELINES
from rs_factory.engine.factory import Shop
from rs_factory.errors import SetupError
from rs_factory.planner.unattended import is_due
from rs_factory_tests.planner.test_rows import planned, stock
from rs_factory_tests.servers.shops import WooCommerce


def command(shop, *arguments):
    return CliRunner().invoke(app, ["plan", "--home", str(shop.home), *arguments])


def test_a_dry_run_shows_the_month_and_its_cost_and_changes_no_cell(shop):
    stock(shop, 40)
    shop.configure(footage={"provider": "kling"})
    before = (shop.home / "products.csv").read_bytes()
    *lines, total = command(shop, "--days", "30", "--dry-run").output.splitlines()
    assert 26 <= len(lines) <= 30  # a month has up to four days of mourning
    assert total.startswith(f"{len(lines)} new rows, for about ${0.84 * len(lines):.2f}.")
    assert (shop.home / "products.csv").read_bytes() == before


def test_the_command_says_how_to_begin_and_a_mistake_in_shop_plans_nothing(shop):
    assert "per_week = {" in command(shop).output
    shop.brand(plan={"days_ahead": 7})
    assert "per_week = {" in command(shop).output
    stock(shop)
    shop.brand(shop={"ulr": "https://shop.example"})
    assert ("shop.ur" in str(command(shop).exception), planned(shop)) == (True, [])


def test_doctor_names_a_mistake_in_the_plan(shop):
    shop.brand(plan={"rest_days": -1})
    with pytest.raises(SetupError, match=r"plan\.rest_days"):
        check_brand(shop.settings, shop.home / "brands/example", [])


@pytest.fixture
def woo(shop):
    """A brand with an address and a plan, and nothing in the sheet."""
    woo = shop.enter_context(WooCommerce())
    for n in range(1, 9):
        woo.add(n, f"Cup {n}", 450, photos=(f"{woo.url}/{n}.jpg",))
    shop.configure(fetch={"allow_private": True})
    stock(shop, 0)
    shop.brand(shop={"url": woo.url})
    return woo


def test_an_address_and_a_plan_are_enough_to_fill_the_days_and_a_dry_run_foresees_them(shop, woo):
    *foreseen, _ = command(shop, "--dry-run").output.splitlines()
    assert shop.rows() == []
    assert command(shop).output.splitlines()[:-1] == foreseen
    assert {row["made_from"][:4] for row in planned(shop)} == {"woo-"}


def test_plan_reads_the_shop_each_time_that_it_is_asked(shop, woo):
    products, woo.products = woo.products, {}
    command(shop)
    woo.products = products
    assert "5 new rows" in command(shop, "--dry-run").output
    assert "5 new rows" in command(shop).output


def test_run_and_up_read_a_refused_shop_again_once_the_setting_is_mended(shop, woo):
    for allowed in (False, True):
        shop.configure(fetch={"allow_private": allowed})
        catch_up(Shop([shop.works.factory]))
        assert bool(shop.rows()) == allowed


def test_run_and_up_begin_by_reading_the_shop_and_planning_and_never_plan_first(shop, woo):
    factories = Shop([shop.works.factory])
    assert not is_due(factories)
    catch_up(factories)
    assert (len(planned(shop)), shop.alerts("plan")) == (5, [])
    woo.products[1].price = 490
    shop.clock.sleep(3600)
    catch_up(factories)
    assert shop.row("woo-1")["price"] == "490"


def test_dagster_plans_when_it_is_due_shows_a_table_and_fails_on_a_mistake(shop):
    own = build_plan(shop.settings, PIPELINES)
    definitions = dg.Definitions.merge(own, dg.Definitions(resources={"nothing_to_store": NothingToStore()}))
    job, (schedule,) = definitions.resolve_job_def("plan_posts"), own.schedules
    assert isinstance(schedule(), dg.SkipReason)
    stock(shop)
    assert isinstance(schedule(), dg.RunRequest)
    (written,) = job.execute_in_process().asset_materializations_for_node("plan")
    chosen = [record.data["id"] for record in written.metadata["chosen"].records]
    assert chosen == [row["id"] for row in planned(shop)] != []
    assert isinstance(schedule(), dg.SkipReason)
    shop.brand(plan={"rest_days": -1})
    with pytest.raises(dg.Failure, match=r"plan\.rest_days"):
        job.execute_in_process()
