"""Brings a shop's ledger and media store to where its settings now say. Safe to repeat after a crash."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import sqlalchemy as sa

from rs_factory.engine.factory import Factory
from rs_factory.engine.ledger import Ledger, tables
from rs_factory.engine.ownership import STORE_KEY, holds_purchases
from rs_factory.engine.storage import open_files
from rs_factory.errors import SetupError
from rs_factory.settings import sections

_MOVED_KEY = "moved-from-sqlite"


def old_ledger(factory: Factory) -> Ledger:
    """Return the ledger to move from: the one on this disk if there is one, and else the one in use."""
    settings = factory.settings
    return Ledger.open(settings.sqlite_url) if settings.ledger_file.exists() else factory.ledger


def move(factory: Factory) -> Iterator[str]:
    """Move the store and then the ledger, yielding progress lines. No row starts until the ledger has moved."""
    settings, old, new = factory.settings, old_ledger(factory), factory.ledger
    from_sqlite = bool(settings.database_url) and settings.ledger_file.exists()
    if any(
        assignment.expires_at > factory.clock.now() and not assignment.stopped
        for assignment in old.assignments.of_every_pipeline()
    ):
        raise SetupError("Rows are being made. Stop the factory, wait two minutes, and move it then.")
    to_copy = from_sqlite and not new.key_values.get(_MOVED_KEY)
    if to_copy and _has_work(new):
        raise SetupError("That database already holds a factory's purchases or rows. Name an empty one.")
    yield from _move_store(factory, old if to_copy else new)
    if to_copy:
        with new.database.reconciler_lock():
            yield f"Copied {_copy_ledger(old, new):,} of the ledger's records to PostgreSQL."
    new.key_values.put(STORE_KEY, settings.storage.root)
    if from_sqlite:
        # Under its own name it would come back to life, out of date, if the database's address were lost.
        yield f"The old ledger is kept as {settings.ledger_file.replace(settings.state / 'ledger.moved.db')}."


def _has_work(ledger: Ledger) -> bool:
    return any(ledger.database.rows(table.select().limit(1)) for table in (tables.purchases, tables.records))


def _move_store(factory: Factory, ledger: Ledger) -> Iterator[str]:
    new, files = factory.settings.storage.root, factory.store.files
    if (old := ledger.key_values.remember(STORE_KEY, sections.Storage().root)) == new:
        return
    yield from _copy_files(factory, old)
    if holds_purchases(files, ledger) is False:
        raise SetupError(
            f"What was bought is not in {old}. Copy the old media store's files into {new}, then repeat this "
            "command. To go on without them, run: rs-factory take-over"
        )


def _copy_files(factory: Factory, root: str) -> Iterator[str]:
    source = open_files(factory.settings.changed(storage={"root": root}))
    target = factory.store.files
    there = target.listing("")
    # Manifests go last, so that none names a file that has not arrived.
    names = sorted(
        (name for name in source.listing("") if not name.endswith(".part")),
        key=lambda name: name.endswith(".json"),
    )
    for count, name in enumerate(names, 1):
        with tempfile.TemporaryDirectory() as scratch:
            if (file := source.local_copy(name, Path(scratch))) and not (
                name in there and target.holds(name, file)
            ):
                with file.open("rb") as content:
                    target.put(name, content)
        if count % 500 == 0 or count == len(names):
            yield f"Copied {count:,} of {len(names):,} files from {root}, which is left as it is."


def _copy_ledger(old: Ledger, new: Ledger) -> int:
    count = 0
    with old.database.reading() as source, new.database.writing() as target:
        for table in tables.metadata.sorted_tables:
            target.execute(table.delete())
            for rows in source.execute(table.select()).mappings().partitions(1000):
                target.execute(
                    table.insert(), [{column.key: row[column] for column in table.c} for row in rows]
                )
                count += len(rows)
            if (numbered := table.autoincrement_column) is not None:
                sequence = sa.func.pg_get_serial_sequence(table.name, numbered.name)
                target.execute(sa.select(sa.func.setval(sequence, sa.func.max(numbered))))
        target.execute(tables.key_values.insert().values(key=_MOVED_KEY, value="yes"))
    return count
