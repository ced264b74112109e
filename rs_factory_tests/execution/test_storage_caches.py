"""The caches reach into Dagster by name, and would silently stop working if it moved what they replace."""

import shutil
from unittest import mock

import dagster as dg
import sqlalchemy as sa
from alembic.script import Script

from rs_factory.execution.storage_caches import cache_storages


def partitions_in(folder, *added):
    folder.mkdir(exist_ok=True)
    with dg.DagsterInstance.from_config(str(folder)) as instance:
        instance.add_dynamic_partitions("rows", added)
        return instance.get_dynamic_partitions("rows"), instance.get_runs(), instance.all_instigator_state()


def test_opening_an_instance_again_makes_no_engine_and_reads_no_migration(tmp_path):
    cache_storages()
    first = partitions_in(tmp_path, "cup")
    with (
        mock.patch.object(sa.Engine, "__init__", side_effect=AssertionError),
        mock.patch.object(Script, "__init__", side_effect=AssertionError),
    ):
        assert partitions_in(tmp_path) == first == (["cup"], [], [])


def test_a_kept_engine_follows_a_database_that_was_replaced(tmp_path):
    cache_storages()
    partitions_in(tmp_path / "dagster", "cup")
    shutil.rmtree(tmp_path / "dagster")
    assert partitions_in(tmp_path / "dagster", "star") == (["star"], [], [])
