"""`rs-factory import`: read a shop's exports, say what they change, and write that to the sheet."""

import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

import typer

from rs_factory.cli import import_summary as summary
from rs_factory.defs.pipelines import open_factories
from rs_factory.engine.factory import Factory
from rs_factory.engine.freshness import out_of_date
from rs_factory.engine.reconcile.quota import sheet_within_quota
from rs_factory.errors import PassingError, RowError, SetupError
from rs_factory.settings import find_home
from rs_factory.settings.brands import brand_named
from rs_factory.sheet.table import Edit, Row
from rs_factory.values import Status
from rs_factory.videos.catalogue import cost
from rs_factory.videos.catalogue.export import Export, read_export
from rs_factory.videos.catalogue.layouts import FIELDS
from rs_factory.videos.catalogue.memory import recall, remember
from rs_factory.videos.catalogue.plan import Plan, make_plan, rows_of_another_shop
from rs_factory.videos.catalogue.prices import Prices
from rs_factory.videos.catalogue.products import Catalogue, fold, lines_by_product

# Sheets gives up on a request after this long, and one with thousands of rows may need it.
_SHEETS_SECONDS = 180


@dataclass(frozen=True)
class Request:
    files: Sequence[Path]
    columns: Sequence[str] = ()
    currency: str = ""
    brand: str = ""
    queue: bool = False
    dry_run: bool = False
    agreed: bool = False


def import_catalogue(named: Path | None, request: Request) -> None:
    factory = _patient(open_factories(find_home(named))[0])
    if not re.fullmatch(r"(?:[A-Za-z]{3})?", request.currency):
        raise SetupError("--currency takes a code of three letters, such as THB or USD.")
    brand = brand_named(factory.settings, request.brand).path.name if request.brand else ""
    exports = _read(factory, request)
    layout, key_values = exports[0].layout, factory.ledger.key_values
    currency = request.currency.upper() or recall(key_values, layout).currency
    catalogue = _fold(factory, exports, currency)
    summary.show_catalogue(catalogue, currency)
    if not (catalogue.products or catalogue.unpublished):
        raise SetupError("No product was found, so nothing was imported.")
    sheet = sheet_within_quota(factory)

    def planned(rows: Sequence[Row]) -> Plan:
        memory = recall(key_values, layout).model_copy(update={"currency": currency})
        if taken := rows_of_another_shop(catalogue, rows, memory, brand):
            raise SetupError(
                f'In the sheet, the id {taken[0]["id"]} is "{taken[0]["product"][:60]}", and this file seems to be '
                "another shop's, with the same ids. Nothing was imported. To add its products beside those, "
                'name a column of codes that differ, as in --column "id=SKU".'
            )
        plan = make_plan(catalogue, rows, memory, layout.prefix)
        return replace(plan, new_rows=[row | {"brand": brand} for row in plan.new_rows]) if brand else plan

    to_queue: set[str] = set()
    # The question is asked before the lock is taken, as the factory stands still while that is held.
    if request.dry_run or request.queue:
        plan = planned(rows := sheet.read())
        summary.show_plan(plan, _out_of_date(factory, rows, plan), in_detail=request.dry_run)
        to_queue = _priced(factory, plan) if request.queue else set()
        if request.dry_run:
            typer.echo("This was a dry run: nothing was written.")
            return
        if to_queue and not request.agreed:
            _ask()
    typer.echo(f"Writing to {factory.table.source}", err=True)
    with factory.ledger.database.reconciler_lock():
        plan = planned(rows := sheet.read())
        stale = _out_of_date(factory, rows, plan)
        queued = _queued(plan, to_queue)
        try:
            sheet.write_all(queued.updates, queued.new_rows)
        except PassingError as error:
            raise SetupError(
                "The import did not finish. Run it again: it adds no row twice.", detail=error.text.en
            ) from None
        remember(key_values, layout, plan.memory)
    if not request.queue:
        summary.show_plan(plan, stale, in_detail=False)
    summary.show_result(queued)


def _patient(factory: Factory) -> Factory:
    sheet = factory.settings.sheet
    sheet = sheet.model_copy(update={"timeout_seconds": max(sheet.timeout_seconds, _SHEETS_SECONDS)})
    return replace(factory, settings=factory.settings.model_copy(update={"sheet": sheet}))


def _read(factory: Factory, request: Request) -> list[Export]:
    chosen = {}
    for typed in request.columns:
        name, _, header = (part.strip() for part in typed.partition("="))
        if name not in FIELDS or not header:
            raise SetupError(
                f'Write --column as in "product=Item name". These can be named: {", ".join(FIELDS)}.'
            )
        chosen[name] = header
    exports = []
    for file in request.files:
        if file.resolve() == (factory.settings.home / factory.table.source).resolve():
            raise SetupError(f"{file.name} is the factory's own sheet. Name the shop's export.")
        typer.echo(f"Reading {file.name}", err=True)
        exports.append(read_export(file, chosen, factory.settings.sheet.encoding))
        summary.show_export(file, exports[-1])
    if len({export.layout.name for export in exports}) > 1:
        raise SetupError("These files are of different kinds. Import one kind at a time.")
    return exports


def _fold(factory: Factory, exports: Sequence[Export], currency: str) -> Catalogue:
    prices = Prices(datetime.fromtimestamp(factory.clock.now(), factory.settings.shop.timezone), currency)
    products = lines_by_product(exports).items()
    with typer.progressbar(
        products, label="Reading products", file=sys.stderr, update_min_steps=50
    ) as counted:
        return fold(counted, prices)


def _out_of_date(factory: Factory, rows: Sequence[Row], plan: Plan) -> list[Row]:
    """As `status` will show them once the plan is written."""
    edited = {edit.row.number: edit.after for edit in plan.updates if edit.cells.keys() - {"id"}}
    rows = [edited.get(row.number, row) for row in rows]
    if not (done := [row for row in rows if row.status is Status.DONE]):
        return []
    changed = out_of_date(factory, rows)
    # Of a row that a person marked as done, nothing is known but what it held until now.
    known = {row_id for row_id, record in factory.ledger.records.all().items() if record.made_from}
    return [row for row in done if row["id"] in changed or (row.number in edited and row["id"] not in known)]


def _priced(factory: Factory, plan: Plan) -> set[str]:
    """Shows what queueing the file's products that have no status would cost, and returns their ids."""
    drafts = [*plan.new_rows, *(edit.after.cells for edit in plan.edits if not edit.row["status"])]
    ready = [cells for cells in drafts if cost.can_be_shown(factory, cells)]
    try:
        each = cost.average_usd(factory, ready) if ready else 0
    except RowError as error:
        raise SetupError(
            "These rows cannot be queued, so nothing was imported.", detail=error.text.en
        ) from None
    summary.show_cost(len(ready), each, len(drafts) - len(ready), factory.settings.budget.per_day)
    return {cells["id"] for cells in ready}


def _ask() -> None:
    try:
        if not (sys.stdin.isatty() and typer.confirm("Go ahead?")):
            raise SetupError("Nothing was imported. To go ahead without being asked, add --yes.")
    except typer.Abort:
        raise KeyboardInterrupt from None


def _queued(plan: Plan, ids: set[str]) -> Plan:
    pending = {"status": Status.PENDING.value}
    return replace(
        plan,
        new_rows=[cells | pending if cells["id"] in ids else cells for cells in plan.new_rows],
        edits=[
            Edit(edit.row, {**edit.cells, **pending})
            if not edit.row["status"] and edit.after["id"] in ids
            else edit
            for edit in plan.edits
        ],
    )
