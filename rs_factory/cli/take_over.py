"""`rs-factory take-over`: makes the sheet this factory's, on purpose."""

import re
from pathlib import Path

import typer

from rs_factory.cli.terminal import require_yes
from rs_factory.defs.pipelines import open_shop
from rs_factory.engine.factory import Factory
from rs_factory.engine.outside_record import OutsideRecord
from rs_factory.engine.ownership import Ownership

_TAKE = re.compile(r"([\w-]+)/takes/(\w+)-(\d+)-\w+\.json")


def take_over(home_option: Path | None, *, agreed: bool) -> None:
    shop = open_shop(home_option)
    for factory in shop:
        stored = _recover_takes(factory)
        worked_on = (
            row for row in factory.open_sheet().read() if row["cost"] or row["status"] == "processing"
        )
        lost = [row["id"] for row in worked_on if row["id"] not in stored and row["cost"] != "0.00"]
        typer.echo(
            f"{factory.table.source}: what was bought for {len(lost)} of its rows is not here"
            + (f" ({', '.join(lost[:10])}). Making one of them again pays for it again." if lost else ".")
        )
    typer.echo(
        "Any other factory that uses the sheet will stop. What was spent on another computer counts in no budget."
    )
    require_yes("Take over?", "Nothing was taken over.", agreed=agreed)
    for factory in shop:
        with factory.ledger.database.reconciler_lock():
            (sheet := factory.open_sheet()).read()
            Ownership(factory, sheet).take_over()
    typer.echo("The sheet is now this factory's.")


def _recover_takes(factory: Factory) -> set[str]:
    """Bring the ledger's take numbers up to the store's, and return the rows that have stored takes."""
    namespace = factory.pipeline.namespace
    stored = (*factory.store.files.listing(""), *OutsideRecord(factory).listing())
    names = (name.removeprefix(namespace) for name in stored if name.startswith(namespace))
    takes = [take.groups() for take in map(_TAKE.fullmatch, names) if take]
    for row_id, step, number in takes:
        if number != "1":
            factory.ledger.takes.catch_up(row_id, step, int(number))
    return {row_id for row_id, _, _ in takes}
