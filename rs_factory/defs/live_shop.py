"""Builds the assets that read each brand's shop every day, with their job and schedule."""

from collections.abc import Sequence
from typing import Any

import dagster as dg

from rs_factory.engine import live_shop
from rs_factory.engine.factory import Pipeline, Shop
from rs_factory.execution.failures import as_dagster_failure
from rs_factory.posting.orders import count_orders, orders_by_code
from rs_factory.settings import Settings, load_settings


def build_live_shop(settings: Settings, pipelines: Sequence[Pipeline]) -> dg.Definitions:
    def current() -> Shop:
        return Shop.of(load_settings(settings.home), pipelines)

    @dg.asset(group_name="shop", io_manager_key="nothing_to_store")
    def catalogue() -> dg.MaterializeResult[Any]:
        """The products, prices and stock of each brand's shop, written to the sheet as an import writes them."""
        with as_dagster_failure(settings):
            plans, troubles = live_shop.read_shops(current().main)
        counts = {
            "shops": len(plans),
            "new": sum(len(plan.new_rows) for plan in plans),
            "updated": sum(len(plan.updates) for plan in plans),
            "withdrawn": sum(len(plan.withdrawals) for plan in plans),
            "kept as typed": sum(len(plan.kept) for plan in plans),
        }
        return _result(counts, troubles)

    @dg.asset(group_name="shop", io_manager_key="nothing_to_store")
    def post_orders() -> dg.MaterializeResult[Any]:
        """The WooCommerce orders that carry each row's code. Nothing is kept of their buyers."""
        with as_dagster_failure(settings):
            troubles = count_orders(shop := current())
            return _result({"orders": sum((orders_by_code(shop.ledger.key_values) or {}).values())}, troubles)

    job = dg.define_asset_job("read_shops", [catalogue, post_orders], executor_def=dg.in_process_executor)

    @dg.schedule(
        job=job,
        cron_schedule="10 * * * *",
        execution_timezone=settings.shop.timezone.key,
        default_status=dg.DefaultScheduleStatus.RUNNING,
    )
    def shop_schedule() -> dg.RunRequest | dg.SkipReason:
        """In the day's first hour that the computer is on, and each hour after it while a shop is down."""
        is_due = live_shop.is_due(current().main)
        return dg.RunRequest() if is_due else dg.SkipReason("No shop has still to be read today.")

    return dg.Definitions(assets=[catalogue, post_orders], jobs=[job], schedules=[shop_schedule])


def _result(counts: dict[str, int], troubles: list[str]) -> dg.MaterializeResult[Any]:
    if troubles:
        raise dg.Failure("\n".join(troubles), metadata=counts, allow_retries=False)
    return dg.MaterializeResult(metadata=counts)
