"""Opens the factory's Dagster instance, which keeps its history in the factory folder, or in PostgreSQL."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import dagster as dg
import yaml

from rs_factory.engine.factory import Factory
from rs_factory.errors import explained
from rs_factory.execution.dagster_compat import NO_COMPUTE_LOGS, open_databases, skip_migrations
from rs_factory.files import write_whole
from rs_factory.settings import HOME_VARIABLE, Settings

# dagster.yaml names this in place of the address, which holds a password.
DATABASE_VARIABLE = "RS_FACTORY_DAGSTER_DATABASE"


def instance_settings(settings: Settings) -> dict[str, Any]:
    """Return the contents of the factory's dagster.yaml."""
    postgres = {"storage": {"postgres": {"postgres_url": {"env": DATABASE_VARIABLE}}}}
    return (postgres if settings.database_url else {}) | {
        "telemetry": {"enabled": False},
        "compute_logs": _compute_logs(settings),
        "nux": {"enabled": False},
        # No asset uses these, and each would poll all day.
        "auto_materialize": {"enabled": False, "use_sensors": False},
        "freshness": {"enabled": False},
        "run_monitoring": {
            "enabled": True,
            "poll_interval_seconds": 10,
            "start_timeout_seconds": max(60, int(settings.queue.lease_seconds)),
            "free_slots_after_run_end_seconds": 30,
        },
        "run_queue": {"dequeue_interval_seconds": 1},
        "concurrency": {
            "runs": {
                # The ledger bounds the runs at work. A bound here too could fill up with runs that are
                # waiting for an assignment, and shut out the ones that hold the assignments.
                "max_concurrent_runs": -1,
                # A backfill's runs go before the sheet's rows, so one place is left for those.
                "tag_concurrency_limits": [
                    {"key": "dagster/backfill", "limit": max(1, settings.queue.max_active - 1)}
                ],
            },
        },
        "retention": {
            kind: {"purge_after_days": {"skipped": 1, "failure": 30, "success": 30}}
            for kind in ("sensor", "schedule")
        },
    }


def _compute_logs(settings: Settings) -> dict[str, Any]:
    if settings.cluster.broker_url.get_secret_value() and settings.storage.root.startswith("gs://"):
        config = {"home": str(settings.home)}
        return {"module": "rs_factory.execution.remote_step", "class": "StepOutput", "config": config}
    # On one machine, capturing the output would start four more processes for each step, and mix
    # the output of steps that run at once.
    return NO_COMPUTE_LOGS


@contextmanager
def open_instance(factory: Factory) -> Iterator[dg.DagsterInstance]:
    """Write dagster.yaml, open the instance, and point child processes at it."""
    settings = factory.settings
    home = settings.state / "dagster"
    os.environ |= {
        HOME_VARIABLE: str(settings.home),
        "DAGSTER_HOME": str(home),
        "DAGSTER_DISABLE_TELEMETRY": "1",
        DATABASE_VARIABLE: settings.database_url,
    }
    skip_migrations()
    text = "# Written from factory.toml at every start.\n" + yaml.safe_dump(instance_settings(settings))
    with explained(settings.home), open_databases():
        # Dagster makes its tables on first use, which is not safe for two processes at once.
        with factory.ledger.database.reconciler_lock():
            write_whole(home / "dagster.yaml", text.encode())
            instance = dg.DagsterInstance.from_config(str(home))
            instance.event_log_storage.get_pool_limits()
        with instance:
            yield instance
