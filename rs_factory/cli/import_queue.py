"""`rs-factory import --queue`: picks the rows to make, and estimates their cost without fetching their photos."""

import math
from statistics import mean

import typer

from rs_factory.catalogue.imports.plan import ImportPlan
from rs_factory.catalogue.stock import is_available
from rs_factory.cli.terminal import counted, warn_of_budget
from rs_factory.engine.factory import Factory
from rs_factory.errors import RowError, SetupError
from rs_factory.videos.estimates import usual_costs

_ROWS_PRICED = 20


def ids_to_queue(factory: Factory, plan: ImportPlan) -> set[str]:
    """Show what queueing the file's products that have no status would cost, and return their ids."""
    drafts = [*plan.new_rows, *(edit.after.cells for edit in plan.edits if not edit.row["status"])]
    in_stock = [cells for cells in drafts if is_available(cells.get("stock", ""))]
    ready = in_stock
    if factory.settings.footage.provider == "photos":
        ready = [cells for cells in in_stock if any(map(cells.get, ("photos", "clips", "made_from")))]
    try:
        each = mean(usual_costs(factory, ready[:: math.ceil(len(ready) / _ROWS_PRICED)])) if ready else 0
    except RowError as error:
        raise SetupError(
            "These rows cannot be queued, so nothing was imported.", detail=error.text.en
        ) from None
    if sold_out := len(drafts) - len(in_stock):
        typer.echo(f"{counted(sold_out, 'sold-out product')} will not be queued.")
    if with_no_photo := len(in_stock) - len(ready):
        typer.echo(f"{counted(with_no_photo, 'product')} with no photo will not be queued.")
    if not ready:
        typer.echo("There is nothing to queue.")
        return set()
    typer.echo(
        f"{counted(len(ready), 'video')} to queue, for about ${len(ready) * each:,.2f}: ${each:.2f} each, "
        f"estimated from up to {_ROWS_PRICED} of them without fetching their photos."
    )
    warn_of_budget(len(ready) * each, factory.settings.budget.per_day)
    return {cells["id"] for cells in ready}
