from contextlib import nullcontext

import dagster as dg
import pytest

from rs_factory.defs.overview import report_check
from rs_factory.execution.history import remove_leftovers
from rs_factory.execution.instance import DATABASE_VARIABLE
from rs_factory_tests.harness.history import History
from rs_factory_tests.servers.postgres import PostgresServer

ASSET = dg.AssetKey("drive_link")


@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
def test_a_check_is_reported_any_number_of_times_and_outlasts_a_cleaning(shop, database, monkeypatch):
    with PostgresServer() if database == "postgresql" else nullcontext() as postgres:
        if postgres:
            shop.configure(cluster={"database_url": postgres.url})
            monkeypatch.setenv(DATABASE_VARIABLE, shop.settings.database_url)
        history = History(shop)
        instance, shown = history.instance, []
        instance.report_runless_asset_event(dg.AssetMaterialization(ASSET, partition="cup"))
        # As the last release left it.
        instance.report_runless_asset_event(
            dg.AssetCheckEvaluation(ASSET, "up_to_date", False, partition="cup")
        )
        for warning in (None, "The price changed.", None, "The photo changed."):
            report_check(instance, dg.AssetCheckKey(ASSET, "up_to_date"), "cup", warning=warning)
            remove_leftovers(instance)
            shown.append(history.check_has_failed("cup", "drive_link", "up_to_date"))
        assert shown == [False, True, False, True]
