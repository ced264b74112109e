"""`rs-factory import --queue`: picks the rows to make, and estimates their cost without fetching their photos."""

import math
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import mean

import typer
from PIL import Image

from rs_factory.catalogue.imports.plan import ImportPlan
from rs_factory.catalogue.stock import is_available
from rs_factory.cli.import_summary import counted
from rs_factory.engine.factory import Factory
from rs_factory.errors import RowError, SetupError
from rs_factory.sheet.cells import references
from rs_factory.videos.columns import COLUMNS
from rs_factory.videos.costs import price_to_finish
from rs_factory.videos.footage.cutouts import MOST_SEGMENTED
from rs_factory.videos.snapshot import read_product

_ROWS_PRICED = 20


def ids_to_queue(factory: Factory, plan: ImportPlan) -> set[str]:
    """Show what queueing the file's products that have no status would cost, and return their ids."""
    drafts = [*plan.new_rows, *(edit.after.cells for edit in plan.edits if not edit.row["status"])]
    in_stock = [cells for cells in drafts if is_available(cells.get("stock", ""))]
    ready = in_stock
    if factory.settings.footage.provider == "photos":
        ready = [cells for cells in in_stock if any(map(cells.get, ("photos", "clips", "made_from")))]
    each = _average_usd(factory, ready) if ready else 0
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
    if len(ready) * each > (per_day := factory.settings.budget.per_day):
        typer.echo(f"That is above a day's budget of ${per_day:.2f}: some will wait as pending.")
    return {cells["id"] for cells in ready}


def _average_usd(factory: Factory, rows: Sequence[Mapping[str, str]]) -> float:
    """Return the mean cost of a sample of rows, as if nothing had been bought. Raise if none can be made."""
    bills, errors = [], []
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        # Random noise is priced in full: it matches no earlier purchase, and has no plain backdrop to remove.
        stand_ins = [scratch / f"{number}.png" for number in range(MOST_SEGMENTED)]
        for file in stand_ins:
            Image.effect_noise((400, 400), 100).convert("RGB").save(file, compress_level=0)
        for cells in rows[:: math.ceil(len(rows) / _ROWS_PRICED)]:
            try:
                bills.append(_usd(factory, cells, stand_ins, scratch))
            except RowError as error:
                errors.append(error)
    if not bills:
        raise SetupError("These rows cannot be queued, so nothing was imported.", detail=errors[0].text.en)
    return mean(bills)


def _usd(factory: Factory, cells: Mapping[str, str], stand_ins: list[Path], scratch: Path) -> float:
    product = read_product(
        factory.settings, "not yet made", COLUMNS.facts_of(cells) | {"photos": ""}, scratch
    )
    photos = tuple(stand_ins[: len(references(cells.get("photos", "")))])
    return price_to_finish(factory, product.model_copy(update={"photos": photos}), scratch)
