"""Keeps what Dagster's SQLite storages would make again for each query, or each time that they open."""

import functools
from types import SimpleNamespace
from typing import Any

import sqlalchemy as sa
from alembic.script import ScriptDirectory
from dagster._core.storage import sql
from dagster._core.storage.event_log.sqlite import sqlite_event_log
from dagster._core.storage.runs.sqlite import sqlite_run_storage
from dagster._core.storage.schedules.sqlite import sqlite_schedule_storage


@functools.cache
def cache_storages() -> None:
    _keep_engines()
    _keep_migrations()


def _keep_engines() -> None:
    """An engine holds the compiled queries. It has no pool, so connections still close and a fork is safe."""
    for storage in (sqlite_event_log, sqlite_run_storage, sqlite_schedule_storage):
        vars(storage)["create_engine"] = _kept_engine


def _keep_migrations() -> None:
    """Dagster runs the file of every migration whenever it opens a database, to learn which is the newest."""
    scripts = ScriptDirectory.from_config(sql.get_alembic_config(sqlite_run_storage.__file__))
    scripts.get_heads()
    vars(sql)["ScriptDirectory"] = SimpleNamespace(from_config=lambda _config: scripts)


def _kept_engine(url: str, *, poolclass: Any, connect_args: dict[str, Any] | None = None) -> sa.Engine:
    return _engine(url, poolclass, **connect_args or {})


# Each run has a database of its own, so the old ones must be let go.
@functools.lru_cache(maxsize=16)
def _engine(url: str, poolclass: Any, **connect_args: Any) -> sa.Engine:
    return sa.create_engine(url, poolclass=poolclass, connect_args=connect_args)
