"""What `rs-factory import` prints."""

from collections.abc import Sequence
from pathlib import Path

import typer

from rs_factory.sheet.cells import trimmed
from rs_factory.sheet.table import Edit, Row
from rs_factory.videos.catalogue.cost import ROWS_PRICED
from rs_factory.videos.catalogue.export import Export
from rs_factory.videos.catalogue.plan import Plan
from rs_factory.videos.catalogue.products import Catalogue

_ROWS_SHOWN = 20
_DOUBTS = {
    "no currency": "No currency is named for {}, so the prices are taken as baht. "
    "If they are not, import again with --currency, as in --currency USD.",
    "unread price": "The price of {} is not one clear amount, and was copied as it stands. Check it in the sheet.",
    "unread sale": "A price or a date in the sale of {} could not be read, so no saving is shown.",
    "long description": "The description of {} was cut to fit its cell.",
    "no name": "Left out for having no name: {}.",
}


def show_export(file: Path, export: Export) -> None:
    kind = f"a {export.layout.name} export" if export.layout.prefix else "a table"
    columns = "; ".join(f"{name} from {header}" for name, header in export.fields.items())
    typer.echo(
        f"{file.name} is {kind}." if export.layout.prefix else f"{file.name} is {kind}, with {columns}."
    )
    if export.unread_tabs:
        typer.echo(
            f"Only one tab was read. To import another ({', '.join(export.unread_tabs)}), save it by itself."
        )


def show_catalogue(catalogue: Catalogue, currency: str) -> None:
    products = catalogue.products.values()
    typer.echo(
        f"{_count(len(products), 'product')} found; {len(catalogue.unpublished):,} unpublished left out."
    )
    if currency:
        typer.echo(f"Prices that name no currency are in {currency}.")
    for doubt, count in (+catalogue.doubts).items():
        typer.echo(_DOUBTS[doubt].format(_count(count, "product")))
    for column, word in {"photos": "photo", "price": "price"}.items():
        if bare := sum(not cells.get(column) for cells in products):
            typer.echo(f"The export has no {word} for {_count(bare, 'product')}.")


def show_plan(plan: Plan, out_of_date: Sequence[Row], *, in_detail: bool) -> None:
    updates = plan.updates
    if in_detail:
        _list("To add:", [f"{_name(Row(0, cells))}  {cells.get('price', '')}" for cells in plan.new_rows])
    _list("To update:" if in_detail else "Changed by the shop:", [_change(edit) for edit in updates])
    _list(
        "Kept as typed, though the export differs. To take the export's, empty the cell and import again:",
        [f"{_name(row)}: {', '.join(columns)}" for row, columns in plan.kept],
    )
    _list("In the sheet, but no longer published:", [_name(row) for row in plan.withdrawn])
    _list(
        f"{_count(len(out_of_date), 'finished video')} out of date. To remake one, set its status to pending. "
        "`rs-factory backfill --out-of-date` shows the cost of remaking all that the factory made:",
        [_name(row) for row in out_of_date],
        most=len(out_of_date),
    )
    typer.echo(
        f"{len(plan.new_rows):,} new, {len(updates):,} updated, {len(plan.edits) - len(updates):,} unchanged."
    )


def show_cost(count: int, each: float, left_out: int, per_day: float) -> None:
    if left_out:
        typer.echo(f"{_count(left_out, 'product')} with no photo will not be queued.")
    if not count:
        typer.echo("There is nothing to queue.")
        return
    typer.echo(
        f"{_count(count, 'video')} to queue, for about ${count * each:,.2f}: ${each:.2f} each, "
        f"estimated from up to {ROWS_PRICED} of them without fetching their photos."
    )
    if count * each > per_day:
        typer.echo(f"That is above a day's budget of ${per_day:.2f}: some will wait as pending.")


def show_result(plan: Plan) -> None:
    written = [*plan.new_rows, *(edit.cells for edit in plan.updates)]
    if queued := sum("status" in cells for cells in written):
        typer.echo(f"Imported, with {_count(queued, 'row')} pending. `rs-factory run` or `up` makes them.")
    elif plan.new_rows:
        typer.echo("Imported. New rows have no status: set those that you want made to pending.")
    else:
        typer.echo("Imported." if written else "The sheet was left as it is.")


def _list(heading: str, lines: Sequence[str], most: int = _ROWS_SHOWN) -> None:
    if lines:
        more = [f"and {len(lines) - most:,} more"] * (len(lines) > most)
        typer.echo("\n  ".join([heading, *lines[:most], *more]))


def _change(edit: Edit) -> str:
    cells = (f"{column} {_before_and_after(edit.row[column], text)}" for column, text in edit.cells.items())
    return f"{_name(edit.after)}: {'; '.join(cells)}"


def _before_and_after(old: str, new: str) -> str:
    differ_at = next(
        (n for n, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), min(len(old), len(new))
    )
    start = max(0, differ_at - 20)
    return " -> ".join(f'"{"…" * bool(start)}{_short(text[start:], 40)}"' for text in (old, new))


def _name(row: Row) -> str:
    return f"{row['id'] or f'row {row.number}'}  {_short(row['product'], 60)}"


def _short(text: str, most: int) -> str:
    text = " ".join(trimmed(text).split())
    return text if len(text) <= most else f"{text[:most]}…"


def _count(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
