import multiprocessing
import sys
import time

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from rs_factory.engine.ledger import Ledger, database
from rs_factory.engine.ledger.database import Database
from rs_factory.engine.ledger.tables import key_values, metadata
from rs_factory.errors import PassingError, SetupError
from rs_factory_tests.harness.command import free_port
from rs_factory_tests.servers.program import QUOTED_PASSWORD
from rs_factory_tests.support import make_settings

# Forked where that can be done, since a fresh interpreter would spend its time on imports.
processes = multiprocessing.get_context("spawn" if sys.platform == "win32" else "fork")


def test_the_migrations_yield_exactly_the_tables(ledger):
    with ledger.database.reading() as connection:
        context = MigrationContext.configure(connection, opts={"version_table": "ledger_version"})
        assert compare_metadata(context, metadata) == []
        # Alembic does not compare primary keys.
        for name, table in metadata.tables.items():
            key = sa.inspect(connection).get_pk_constraint(name)["constrained_columns"]
            assert key == [column.name for column in table.primary_key]


def test_a_newer_schema_is_refused_and_left_as_it_is(ledger, url):
    with ledger.database.writing() as connection:
        connection.exec_driver_sql("UPDATE ledger_version SET version_num = '9999'")
    with pytest.raises(SetupError, match="newer rs_factory"):
        Ledger.open(url)
    with ledger.database.reading() as connection:
        assert connection.exec_driver_sql("SELECT version_num FROM ledger_version").scalar() == "9999"


def open_and_write(url, start, name):
    start.wait()
    Ledger.open(url).key_values.remember(name, "was here")


def test_processes_may_open_a_new_ledger_at_the_same_moment(url):
    start = processes.Barrier(3)
    openers = [processes.Process(target=open_and_write, args=(url, start, name)) for name in "abc"]
    for opener in openers:
        opener.start()
    for opener in openers:
        opener.join()
    assert [opener.exitcode for opener in openers] == [0, 0, 0]
    assert [Ledger.open(url).key_values.get(name) for name in "abc"] == ["was here"] * 3


def hold_the_lock(url, held):
    with Database(url).reconciler_lock():
        held.set()
        time.sleep(300)


def test_the_reconciler_lock_shuts_others_out_until_its_holder_is_killed(ledger, url, monkeypatch):
    held = processes.Event()
    holder = processes.Process(target=hold_the_lock, args=(url, held), daemon=True)
    holder.start()
    assert held.wait(60)
    with monkeypatch.context() as briefly:
        briefly.setattr(database, "_WAIT_SECONDS", 0.1)
        with pytest.raises(PassingError, match="Another process is busy"), ledger.database.reconciler_lock():
            pass
    assert ledger.key_values.remember("steps", "still write") == "still write"
    holder.kill()
    with ledger.database.reconciler_lock():
        holder.join()


def test_a_write_that_fails_half_way_leaves_nothing(ledger):
    def write_twice():
        with ledger.database.writing() as connection:
            for _ in range(2):
                connection.execute(key_values.insert().values(key="half", value="done"))

    with pytest.raises(sa.exc.IntegrityError):
        write_twice()
    assert ledger.key_values.get("half") is None


def test_a_restart_of_postgresql_between_two_calls_goes_unnoticed(postgres, tmp_path):
    postgres.empty()
    ledger = Ledger.open(make_settings(tmp_path, cluster={"database_url": postgres.url}).ledger_url)
    ledger.key_values.remember("before", "the restart")
    postgres.stop()
    postgres.start()
    assert ledger.key_values.get("before") == "the restart"


def test_a_database_that_is_down_is_a_passing_error_without_its_password():
    pytest.importorskip("psycopg2")
    with pytest.raises(PassingError, match="ledger cannot be used") as raised:
        Ledger.open(f"postgresql+psycopg2://factory:{QUOTED_PASSWORD}@127.0.0.1:{free_port()}/factory")
    assert "hush" not in str(raised.value)


def test_a_password_that_would_be_taken_for_a_host_is_refused():
    with pytest.raises(SetupError, match="write @ as %40"):
        Database("postgresql+psycopg2://factory:hush@hush@127.0.0.1/factory")


def test_a_missing_driver_is_explained(monkeypatch):
    monkeypatch.setitem(sys.modules, "psycopg2", None)
    with pytest.raises(SetupError, match="cluster extra"):
        Database("postgresql+psycopg2://127.0.0.1/factory")


def test_a_damaged_file_is_explained_and_not_replaced(tmp_path):
    (file := tmp_path / "ledger.db").write_text("not a database " * 100)
    with pytest.raises(PassingError, match="not a database"):
        Ledger.open(f"sqlite:///{file}")
    assert file.read_text() == "not a database " * 100
