"""A patch reaches into Dagster by name, and would silently stop working if Dagster moved its target."""

import re
import sqlite3
from importlib.metadata import version
from pathlib import Path
from unittest import mock

import dagster as dg
from alembic.script import Script, ScriptDirectory

import rs_factory
from rs_factory.execution.dagster_compat import (
    NEWEST_REVISION,
    TESTED_VERSION,
    open_databases,
    skip_migrations,
)
from rs_factory_tests.harness.command import eventually


def partitions_in(folder, *added):
    with dg.DagsterInstance.from_config(str(folder)) as instance:
        instance.add_dynamic_partitions("rows", added)
        return instance.get_dynamic_partitions("rows"), instance.get_runs(), instance.all_instigator_state()


def test_the_patches_are_for_the_version_that_is_pinned():
    assert version("dagster") == TESTED_VERSION
    migrations = ScriptDirectory(str(Path(dg.__file__).parent / "_core/storage/alembic"))
    assert migrations.get_heads() == [NEWEST_REVISION]


def test_making_an_instance_and_opening_it_again_read_no_migration(tmp_path):
    skip_migrations()
    with mock.patch.object(Script, "__init__", side_effect=AssertionError):
        assert partitions_in(tmp_path, "cup") == partitions_in(tmp_path) == (["cup"], [], [])
        with dg.DagsterInstance.from_config(str(tmp_path)) as instance:
            storages = instance.run_storage, instance.event_log_storage, instance.schedule_storage
            assert {storage.alembic_version() for storage in storages} == {(NEWEST_REVISION,) * 2}


def test_queries_share_their_connections_which_are_closed_afterwards(tmp_path):
    no_more = mock.patch.object(sqlite3.dbapi2, "connect", side_effect=AssertionError)
    with open_databases(), dg.DagsterInstance.from_config(str(tmp_path)) as instance, no_more:
        assert (instance.get_dynamic_partitions("rows"), instance.get_runs()) == ([], [])
    assert not list(tmp_path.glob("history/**/*-wal"))


def test_the_ui_hears_of_an_event_while_the_databases_are_open(tmp_path):
    heard = []
    with open_databases(), dg.DagsterInstance.from_config(str(tmp_path)) as instance:
        run = dg.DagsterRun(job_name="job")
        instance.report_engine_event("first", run)
        instance.watch_event_logs(run.run_id, None, lambda event, _cursor: heard.append(event.message))
        instance.report_engine_event("second", run)
        eventually(lambda: "second" in heard, seconds=20)


def test_no_other_module_names_a_private_part_of_dagster():
    """import-linter sees imports. This also sees a module named in a string, or reached as an attribute."""
    private = re.compile(r"\b(dagster\w*|dg)\._[a-z]")
    sources = Path(rs_factory.__file__).parent.rglob("*.py")
    assert [file.name for file in sources if private.search(file.read_text())] == ["dagster_compat.py"]
