"""Builds the planner's asset, job and schedule."""

from collections.abc import Sequence
from typing import Any

import dagster as dg

from rs_factory.engine.factory import Pipeline, Shop
from rs_factory.execution.failures import as_dagster_failure
from rs_factory.settings import Settings, load_settings

_COLUMNS = ("id", "post_at", "platform", "format", "made_from", "hook", "planned_for")


def build_plan(settings: Settings, pipelines: Sequence[Pipeline]) -> dg.Definitions:
    @dg.asset(deps=["catalogue"], group_name="planning", io_manager_key="nothing_to_store")
    def plan() -> dg.MaterializeResult[Any]:
        """The rows that fill each brand's free slots. It plans nothing for a brand without [plan]."""
        from rs_factory.planner.unattended import plan_unattended

        with as_dagster_failure(settings):
            outcome = plan_unattended(Shop.of(load_settings(settings.home), pipelines))
        decided = outcome.decisions
        rows = [
            {name: post.cells.get(name, "") for name in _COLUMNS} | {"usd": post.usd} for post in decided.new
        ]
        schema = dg.TableSchema([*map(dg.TableColumn, _COLUMNS), dg.TableColumn("usd", "float")])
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
        if outcome.mistakes:
            raise dg.Failure(" ".join(each.en for each in outcome.mistakes), metadata, allow_retries=False)
        return dg.MaterializeResult(metadata=metadata)

    job = dg.define_asset_job("plan_posts", [plan], executor_def=dg.in_process_executor)

    @dg.schedule(
        job=job,
        cron_schedule="*/10 * * * *",
        execution_timezone=settings.shop.timezone.key,
        default_status=dg.DefaultScheduleStatus.RUNNING,
    )
    def plan_schedule() -> dg.RunRequest | dg.SkipReason:
        """Plans once a day, whenever the computer is on, and again when a plan, a product or a planned row changes."""
        from rs_factory.planner.unattended import is_due

        due = is_due(Shop.of(load_settings(settings.home), pipelines))
        return dg.RunRequest() if due else dg.SkipReason("No brand has [plan], or today's plan still stands.")

    return dg.Definitions(assets=[plan], jobs=[job], schedules=[plan_schedule])
