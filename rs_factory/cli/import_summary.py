"""Prints the summary of `rs-factory import`."""

from collections.abc import Sequence
from os.path import commonprefix
from pathlib import Path

import typer

from rs_factory.catalogue.imports.export import Export
from rs_factory.catalogue.imports.plan import ImportPlan
from rs_factory.catalogue.imports.products import SOLD_OUT, Catalogue
from rs_factory.cli.terminal import counted
from rs_factory.sheet.cells import trimmed
from rs_factory.sheet.table import Edit, Row

_ROWS_SHOWN, _NAMES_SHOWN = 20, 5
_DOUBTS = {
    "unread price": "The price of {} could not be read, and was copied as it stands. Check it in the sheet:",
    "broken price": "The prices of {} hold a formula's error or two currencies, so none was written:",
    "unread sale": "A price or a date in the sale of {} could not be read, so no saving is shown:",
    "later sale": "The sale of {} has not begun. Import again when it has:",
    "no period": "The export does not say how often the subscription of {} is paid, so no price was written. "
    'Export with custom meta, or type the price, as in "590/month":',
    "sign-up fee": "The subscription of {} has a sign-up fee, which its price does not show:",
    "long description": "The description of {} was cut to fit its cell:",
}


def show_export(file: Path, export: Export) -> None:
    columns = "; ".join(f"{name} from {header}" for name, header in export.fields.items())
    kind = f"a {export.layout.name} export" if export.layout.prefix else f"a table, with {columns}"
    typer.echo(f"{file.name} is {kind}.")
    if export.unread_tabs:
        typer.echo(
            f"Only one tab was read. To import another ({', '.join(export.unread_tabs)}), save it by itself."
        )


def show_catalogue(catalogue: Catalogue) -> None:
    products = catalogue.products.values()
    hidden = f" and {len(catalogue.hidden):,} hidden" * bool(catalogue.hidden)
    typer.echo(
        f"{counted(len(products), 'product')} found; {len(catalogue.unpublished):,} unpublished{hidden} left out."
    )
    if catalogue.nameless:
        typer.echo(f"Left out for having no name: {counted(len(catalogue.nameless), 'product')}.")
    if sold_out := sum(cells.get("stock") == SOLD_OUT for cells in products):
        typer.echo(f"Sold out: {counted(sold_out, 'product')}.")
    for doubt, names in catalogue.doubts.items():
        heading = _DOUBTS[doubt].format(counted(len(names), "product"))
        _list(heading, [_short(name, 60) for name in names], most=_NAMES_SHOWN)
    for column, word in {"photos": "photo", "price": "price"}.items():
        if bare := sum(not cells.get(column) for cells in products):
            typer.echo(f"There is no {word} for {counted(bare, 'product')}.")


def show_plan(plan: ImportPlan, out_of_date: Sequence[Row], *, in_detail: bool) -> None:
    updates = plan.updates
    if in_detail:
        _list("To add:", [f"{_name(Row(0, cells))}  {cells.get('price', '')}" for cells in plan.new_rows])
    _list("To update:" if in_detail else "Changed by the shop:", [_change(edit) for edit in updates])
    _list(
        "Kept as typed, though the shop's differs. To take the shop's, empty the cell and import again:",
        [f"{_name(row)}: {', '.join(columns)}" for row, columns in plan.kept],
    )
    _list("Withdrawn, as they are no longer published:", [_name(edit.row) for edit in plan.withdrawals])
    if plan.missing:
        show_missing(plan.missing)
        typer.echo("They stay as they are. If they have left the shop, import again with --whole.")
    _list(
        f"{counted(len(out_of_date), 'finished video')} out of date. To remake one, set its status to pending. "
        "`rs-factory backfill --out-of-date` shows the cost of remaking all that the factory made:",
        [_name(row) for row in out_of_date],
        most=len(out_of_date),
    )
    withdrawn = f", {len(plan.withdrawals):,} withdrawn" * bool(plan.withdrawals)
    unchanged = len(plan.edits) - len(updates)
    typer.echo(f"{len(plan.new_rows):,} new, {len(updates):,} updated, {unchanged:,} unchanged{withdrawn}.")


def show_missing(rows: Sequence[Row]) -> None:
    heading = f"This export lacks {counted(len(rows), 'product')} that earlier imports of the shop had:"
    _list(heading, [_name(row) for row in rows], most=_NAMES_SHOWN)


def show_result(plan: ImportPlan) -> None:
    written = [*plan.new_rows, *(edit.cells for edit in (*plan.updates, *plan.withdrawals))]
    if queued := sum("status" in cells for cells in written):
        typer.echo(f"Imported, with {counted(queued, 'row')} pending. `rs-factory run` or `up` makes them.")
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
    start = max(0, len(commonprefix([old, new])) - 20)  # noqa: RUF071  # these are no paths
    return " -> ".join(f'"{"…" * bool(start)}{_short(text[start:], 40)}"' for text in (old, new))


def _name(row: Row) -> str:
    return f"{row['id'] or f'row {row.number}'}  {_short(row['product'], 60)}"


def _short(text: str, most: int) -> str:
    text = " ".join(trimmed(text).split())
    return text if len(text) <= most else f"{text[:most]}…"
