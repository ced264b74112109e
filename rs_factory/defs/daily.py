"""Builds the assets that work on the whole shop each day: reading its web shop, planning, and the report."""

import datetime
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import dagster as dg
from pydantic import Field

from rs_factory.defs.pipelines import open_shop
from rs_factory.engine import live_shop
from rs_factory.engine.factory import Pipeline, Shop
from rs_factory.errors import SetupError
from rs_factory.execution.failures import as_dagster_failure
from rs_factory.posting.orders import count_orders, orders_by_code
from rs_factory.posting.post_log import PostLog
from rs_factory.report.daily import publish
from rs_factory.report.day import gather_day
from rs_factory.settings import Settings

_PLAN_COLUMNS = ("id", "post_at", "platform", "format", "made_from", "hook", "planned_for")
REPORT_JOB = "write_daily_report"


def own_job(name: str, *assets: dg.AssetsDefinition) -> Any:
    """Define a job that works in its run's own process, and so waits for no render and no cluster's worker."""
    return dg.define_asset_job(name, assets, executor_def=dg.in_process_executor)


def scheduled(
    job: Any, cron: str | list[str], settings: Settings, name: str | None = None
) -> Callable[[Any], dg.ScheduleDefinition]:
    """Return the decorator for a schedule that is on from the start, in the shop's time zone."""
    zone, running = settings.shop.timezone.key, dg.DefaultScheduleStatus.RUNNING
    return dg.schedule(cron, name=name, job=job, execution_timezone=zone, default_status=running)


def result_or_failure(metadata: dict[str, Any], trouble: str) -> dg.MaterializeResult[Any]:
    if trouble:
        raise dg.Failure(trouble, metadata, allow_retries=False)
    return dg.MaterializeResult(metadata=metadata)


def build_live_shop(settings: Settings, pipelines: Sequence[Pipeline]) -> dg.Definitions:

    @dg.asset(group_name="shop", io_manager_key="nothing_to_store")
    def catalogue() -> dg.MaterializeResult[Any]:
        """The products, prices and stock of each brand's shop, written to the sheet as an import writes them."""
        with as_dagster_failure(settings):
            plans, troubles = live_shop.read_shops(open_shop(settings.home, pipelines).main)
        counts = {
            "shops": len(plans),
            "new": sum(len(plan.new_rows) for plan in plans),
            "updated": sum(len(plan.updates) for plan in plans),
            "withdrawn": sum(len(plan.withdrawals) for plan in plans),
            "kept as typed": sum(len(plan.kept) for plan in plans),
        }
        return result_or_failure(counts, "\n".join(troubles))

    @dg.asset(group_name="shop", io_manager_key="nothing_to_store")
    def post_orders() -> dg.MaterializeResult[Any]:
        """The WooCommerce orders that carry each row's code. Nothing is kept of their buyers."""
        with as_dagster_failure(settings):
            troubles = count_orders(shop := open_shop(settings.home, pipelines))
            orders = sum((orders_by_code(shop.ledger.key_values) or {}).values())
        return result_or_failure({"orders": orders}, "\n".join(troubles))

    @scheduled(job := own_job("read_shops", catalogue, post_orders), "5-59/10 * * * *", settings)
    def shop_schedule() -> dg.RunRequest | dg.SkipReason:
        """Once a day, each hour while a shop is down, and in the hour before a post."""
        factory = open_shop(settings.home, pipelines).main
        if live_shop.is_due(factory):
            return dg.RunRequest()
        coming = PostLog.of(factory).between(now := factory.clock.now(), now + live_shop.FRESH_SECONDS)
        if coming and live_shop.is_due(factory, fresh=True):
            return dg.RunRequest(asset_selection=[catalogue.key])
        return dg.SkipReason("No shop needs to be read now.")

    return dg.Definitions(assets=[catalogue, post_orders], jobs=[job], schedules=[shop_schedule])


def build_plan(settings: Settings, pipelines: Sequence[Pipeline]) -> dg.Definitions:
    @dg.asset(deps=["catalogue"], group_name="planning", io_manager_key="nothing_to_store")
    def plan() -> dg.MaterializeResult[Any]:
        """The rows that fill each brand's free slots. It plans nothing for a brand without [plan]."""
        from rs_factory.planner.unattended import plan_unattended

        with as_dagster_failure(settings):
            outcome = plan_unattended(open_shop(settings.home, pipelines))
        decided = outcome.decisions
        rows = [
            {name: post.cells.get(name, "") for name in _PLAN_COLUMNS} | {"usd": post.usd}
            for post in decided.new
        ]
        schema = dg.TableSchema([*map(dg.TableColumn, _PLAN_COLUMNS), dg.TableColumn("usd", "float")])
        said = {
            "withdrawn": [f"{post.row_id} {post.why('en')}" for post in decided.withdrawn],
            "remade": [post.row_id for post in decided.remade],
            "notes": [note.en for note in decided.notes],
        }
        metadata: dict[str, Any] = {
            "chosen": dg.MetadataValue.table([dg.TableRecord(dict(row)) for row in rows], schema),
            "rows": len(rows),
            "usd": float(round(sum(post.usd for post in decided.new), 2)),
        } | {name: "\n".join(lines) for name, lines in said.items() if lines}
        return result_or_failure(metadata, " ".join(each.en for each in outcome.mistakes))

    @scheduled(job := own_job("plan_posts", plan), "*/10 * * * *", settings)
    def plan_schedule() -> dg.RunRequest | dg.SkipReason:
        """Plans once a day, whenever the computer is on, and again when a plan, a product or a planned row changes."""
        from rs_factory.planner.unattended import is_due

        due = is_due(open_shop(settings.home, pipelines))
        return dg.RunRequest() if due else dg.SkipReason("No brand has [plan], or today's plan still stands.")

    return dg.Definitions(assets=[plan], jobs=[job], schedules=[plan_schedule])


class ReportDay(dg.Config):
    date: str = Field("", description="YYYY-MM-DD. Blank is today, in the shop's time zone.")


def config_for(day: datetime.date | None) -> dict[str, Any]:
    return {"ops": {"daily_report": {"config": {"date": str(day or "")}}}}


def build_report(settings: Settings, pipelines: Sequence[Pipeline]) -> dg.Definitions:
    @dg.asset(group_name="reports", kinds={"markdown"}, io_manager_key="nothing_to_store")
    def daily_report(config: ReportDay) -> dg.MaterializeResult[Any]:
        """The day's work, failures, spending and queue as a note and a gallery, and the weekly page."""
        with as_dagster_failure(settings):
            shop = open_shop(settings.home, pipelines)
            return dg.MaterializeResult(metadata=_write(shop, config.date))

    hours = [f"0 {hour} * * *" for hour in sorted({0, settings.report.hour})]

    @scheduled(job := own_job(REPORT_JOB, daily_report), hours, settings)
    def report_schedule(context: dg.ScheduleEvaluationContext) -> dg.RunRequest:
        """At report.hour, and again as the day ends, to add what was finished in the evening."""
        just_before = context.scheduled_execution_time - datetime.timedelta(seconds=1)
        return dg.RunRequest(run_config=config_for(just_before.date()))

    return dg.Definitions(assets=[daily_report], jobs=[job], schedules=[report_schedule])


def _write(shop: Shop, typed: str) -> dict[str, Any]:
    today = shop.settings.local(shop.clock.now()).date()
    try:
        date = datetime.date.fromisoformat(typed) if typed else today
    except ValueError:
        raise SetupError(f'"{typed}" is not a date. Write it as {today}.') from None
    if date > today:
        raise SetupError(f"{date} has not come yet: today is {today}.")
    with tempfile.TemporaryDirectory() as scratch:
        day = gather_day(shop, date, Path(scratch))
        written = publish(day, shop.settings, shop.ledger.key_values, shop.clock)
    said = {
        "doc": dg.MetadataValue.url(written.doc_link) if written.doc_link else None,
        "doc_problem": written.doc_problem,
        "paused": day.pause_reason,
    }
    return {
        "date": str(date),
        **{f"{noun.en}s": sum(file.noun == noun for file in day.finished) for noun in day.nouns},
        "failures": len(day.failures),
        "usd": float(round(day.spent_today.total, 2)),
        "note": dg.MetadataValue.path(written.note),
        "gallery": dg.MetadataValue.path(written.gallery),
        "week": dg.MetadataValue.path(written.week),
    } | {key: value for key, value in said.items() if value}
