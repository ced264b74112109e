"""Provides connections, transactions and locks that behave alike on SQLite and PostgreSQL."""

import functools
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import filelock
import sqlalchemy as sa

from rs_factory.errors import PassingError, SetupError, explained

T = TypeVar("T")
StoredRow = sa.Row[*tuple[Any, ...]]

SCHEMA_VERSION = "0003"
_WAIT_SECONDS = 45
# PostgreSQL's advisory locks are named by number.
_WRITER_LOCK, _RECONCILER_LOCK = 0x72736601, 0x72736602
_LOCK_NOT_AVAILABLE = "55P03"
# A machine that loses power closes no connection. Each end probes the other, and gives up within a minute.
_POSTGRES_OPTIONS = {
    "connect_timeout": _WAIT_SECONDS,
    "keepalives_idle": 15,
    "keepalives_interval": 5,
    "keepalives_count": 3,
    "tcp_user_timeout": 30_000,
    "options": "-c tcp_keepalives_idle=15 -c tcp_keepalives_interval=5 -c tcp_keepalives_count=3",
}


class Database:
    def __init__(self, url: str) -> None:
        self._sqlite_lock = self._folder = None
        if url.startswith("sqlite"):
            self.engine = _sqlite_engine(url)
            self._sqlite_lock = f"{self.engine.url.database}.lock"
            self._folder = Path(self._sqlite_lock).parent
        else:
            self.engine = _postgres_engine(url, os.getpid())

    def rows(self, query: sa.Executable) -> Sequence[StoredRow]:
        with self.reading() as connection:
            return connection.execute(query).all()

    def scalar(self, query: sa.Select[T]) -> T | None:
        with self.reading() as connection:
            return connection.execute(query).scalar()

    def change(self, statement: sa.Executable) -> None:
        with self.writing() as connection:
            connection.execute(statement)

    def change_without_lock(self, update: sa.Update) -> bool:
        """Run an update that commits by itself, so that a run frozen in mid-heartbeat holds no lock."""
        with self.reading() as connection:
            return connection.execution_options(isolation_level="AUTOCOMMIT").execute(update).rowcount > 0

    @contextmanager
    def writing(self) -> Iterator[sa.Connection]:
        """Open a write transaction. Writers take turns, so what one reads stays true until it commits."""
        with self.reading() as connection:
            if self._sqlite_lock:
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            else:
                # A frozen process must not block the other writers for ever.
                connection.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = '30s'")
                connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_WRITER_LOCK)))
            yield connection
            connection.commit()

    @contextmanager
    def reconciler_lock(self) -> Iterator[None]:
        """Take the lock that only one process in the cluster may hold. It is freed if the process dies."""
        if self._sqlite_lock:
            try:
                held = filelock.FileLock(self._sqlite_lock).acquire(timeout=_WAIT_SECONDS)
            except filelock.Timeout:
                raise _busy() from None
            with held:
                yield
        else:
            with self.reading() as connection:
                connection.detach()  # closing it is what frees the lock
                connection.exec_driver_sql(f"SET lock_timeout = '{_WAIT_SECONDS}s'")
                connection.execute(sa.select(sa.func.pg_advisory_lock(_RECONCILER_LOCK)))
                connection.commit()
                yield

    def migrate(self) -> None:
        if self._version() == SCHEMA_VERSION:
            return
        # Alembic is slow to import, and needed once in a ledger's life.
        from alembic import command, config, util

        settings = config.Config()
        settings.set_main_option(
            "script_location", str(Path(__file__).parents[2] / "upgrades/ledger").replace("%", "%%")
        )
        with self.reconciler_lock():
            if self._sqlite_lock:
                with self.reading() as connection:
                    connection.exec_driver_sql("PRAGMA journal_mode = WAL")
            with self.writing() as connection:
                settings.attributes["connection"] = connection
                try:
                    command.upgrade(settings, SCHEMA_VERSION)
                except util.CommandError:
                    raise SetupError(
                        "The ledger was written by a newer rs_factory. Upgrade this one."
                    ) from None

    def _version(self) -> str | None:
        with self.reading() as connection:
            if not sa.inspect(connection).has_table("ledger_version"):
                return None
            return connection.exec_driver_sql("SELECT version_num FROM ledger_version").scalar()

    @contextmanager
    def reading(self) -> Iterator[sa.Connection]:
        try:
            with explained(self._folder), self.engine.connect() as connection:
                yield connection
        except sa.exc.DatabaseError as error:
            if getattr(error.orig, "pgcode", None) == _LOCK_NOT_AVAILABLE:
                raise _busy() from None
            if isinstance(error, sa.exc.IntegrityError | sa.exc.DataError):
                raise  # our mistake, which waiting would not mend
            raise PassingError(
                "The factory's ledger cannot be used just now. Check the disk and the database.",
                "ขณะนี้ใช้ฐานข้อมูลของโรงงานไม่ได้ กรุณาตรวจสอบพื้นที่ดิสก์และฐานข้อมูล",
                detail=str(error.orig).strip(),
            ) from error


@functools.lru_cache(maxsize=1)
def _sqlite_engine(url: str) -> sa.Engine:
    """Create the engine, which is cached for its compiled queries. It holds no connection open."""
    return sa.create_engine(url, poolclass=sa.NullPool, connect_args={"timeout": _WAIT_SECONDS})


@functools.lru_cache(maxsize=1)
def _postgres_engine(url: str, _pid_as_cache_key: int) -> sa.Engine:
    """Create one pooled engine for each process, since a connection costs far more than a query."""
    if url.count("@") > 1:  # the driver would take the rest of the password for a host, and quote it
        raise SetupError("In the password of cluster.database_url, write @ as %40.")
    try:
        return sa.create_engine(
            url, pool_size=1, max_overflow=-1, pool_pre_ping=True, connect_args=_POSTGRES_OPTIONS
        )
    except (ImportError, ValueError, sa.exc.ArgumentError):
        raise SetupError(
            "cluster.database_url needs a PostgreSQL address and the cluster extra. Run: rs-factory doctor"
        ) from None


def _busy() -> PassingError:
    return PassingError("Another process is busy with the sheet.", "มีโปรแกรมอื่นกำลังใช้ชีตอยู่")


def insert_new(connection: sa.Connection, table: sa.Table, **values: object) -> bool:
    """Insert unless the primary key is taken. Safe only inside `writing`."""
    taken = sa.select(sa.literal(1)).where(*(column == values[column.key] for column in table.primary_key))
    if connection.execute(taken).first():
        return False
    connection.execute(table.insert().values(values))
    return True


def upsert(connection: sa.Connection, table: sa.Table, **values: object) -> None:
    """Insert, or else update the row that has this primary key. Safe only inside `writing`."""
    if not insert_new(connection, table, **values):
        same = (column == values[column.key] for column in table.primary_key)
        connection.execute(table.update().where(*same).values(values))
