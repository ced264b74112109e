"""`rs-factory report`: materializes the daily_report asset now."""

from datetime import date
from pathlib import Path

import typer

from rs_factory.defs.build import build_definitions
from rs_factory.defs.daily import REPORT_JOB, config_for
from rs_factory.defs.pipelines import open_shop
from rs_factory.errors import SetupError
from rs_factory.execution.failures import step_failure
from rs_factory.execution.instance import open_instance
from rs_factory.execution.runs import execute_here


def write_report(home_option: Path | None, day: date | None) -> int:
    factory = open_shop(home_option).main
    job = build_definitions(factory.settings.home).resolve_job_def(REPORT_JOB)
    with open_instance(factory) as instance:
        result = execute_here(job, instance, **config_for(day))
    for failure in filter(None, map(step_failure, result.get_step_failure_events())):
        raise SetupError(failure.text.en, detail=failure.detail)
    (written,) = result.asset_materializations_for_node("daily_report")
    for key, entry in written.metadata.items():
        typer.echo(f"{key:<12} {entry.value}")
    return int("doc_problem" in written.metadata)
