"""Puts the definitions together for one factory folder."""

import warnings
from collections.abc import Sequence
from pathlib import Path

import dagster as dg

from rs_factory.defs.assets import NothingToStore, build_assets, media_io_manager, work_resource
from rs_factory.defs.daily import build_live_shop, build_plan, build_report
from rs_factory.defs.overview import build_overview
from rs_factory.defs.pipelines import PIPELINES
from rs_factory.defs.posting import build_posting
from rs_factory.defs.sensors import build_sensors
from rs_factory.engine.factory import Pipeline, Shop
from rs_factory.execution.executor import leased_executor
from rs_factory.settings import find_home, load_settings


def build_definitions(home: Path, pipelines: Sequence[Pipeline] = PIPELINES) -> dg.Definitions:
    # Data versions and partitioned checks are used knowingly, and Dagster is pinned exactly.
    for category in (dg.BetaWarning, dg.PreviewWarning):
        warnings.filterwarnings("ignore", category=category)
    settings = load_settings(home)
    assets, jobs = [], {}
    for factory in Shop.of(settings, pipelines):
        pipeline, steps = factory.pipeline, build_assets(factory)
        made = " or ".join(noun.en for noun in pipeline.nouns)
        description = f"One row of the sheet, from its cells to a delivered {made}."
        jobs[pipeline.job] = dg.define_asset_job(pipeline.job, selection=steps, description=description)
        assets += steps
    making = dg.Definitions(
        assets=assets,
        jobs=list(jobs.values()),
        sensors=build_sensors(settings, pipelines, list(jobs.values())),
        resources={
            "work": work_resource(home, pipelines),
            "io_manager": media_io_manager,
            "nothing_to_store": NothingToStore(),
        },
        executor=leased_executor(home, pipelines),
    )
    return dg.Definitions.merge(
        making,
        build_posting(settings, pipelines),
        build_live_shop(settings, pipelines),
        build_plan(settings, pipelines),
        build_overview(settings, pipelines),
        build_report(settings, pipelines),
    )


def job_named(name: str) -> dg.JobDefinition:
    """Build a job again in a run's or a step's process. The environment names the factory folder."""
    return build_definitions(find_home()).resolve_job_def(name)
