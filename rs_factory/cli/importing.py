"""`rs-factory import`: read a shop or its exports, say what they change, and write that to the sheet."""

import math
import re
import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import mean

import typer

from rs_factory.catalogue.contacts import ADDRESS
from rs_factory.catalogue.imports.export import Export, read_export
from rs_factory.catalogue.imports.grouping import listings_of
from rs_factory.catalogue.imports.layouts import FIELDS
from rs_factory.catalogue.imports.listings import Listing
from rs_factory.catalogue.imports.offers import currencies_of, shop_currency
from rs_factory.catalogue.imports.plan import ImportPlan, Origin, make_plan
from rs_factory.catalogue.money import currency_named
from rs_factory.catalogue.stock import is_available
from rs_factory.cli import import_summary as summary
from rs_factory.cli.terminal import asking, confirmed, counted, require_yes, warn_of_budget
from rs_factory.defs.pipelines import open_shop
from rs_factory.engine.factory import Factory
from rs_factory.engine.freshness import out_of_date
from rs_factory.engine.live_shop import (
    NOTHING_WITHDRAWN,
    brands_with_shops,
    catalogue_of,
    fetch_listings,
    migrate_memory,
    recall,
    write_import,
)
from rs_factory.errors import FactoryError, PassingError, RowError, SetupError
from rs_factory.settings.brands import brand_named
from rs_factory.settings.posting import site_address
from rs_factory.sheet.columns import LISTING_NAMES
from rs_factory.sheet.table import Row
from rs_factory.values import Status
from rs_factory.videos.estimates import usual_costs

_ROWS_PRICED = 20


@dataclass(frozen=True)
class ImportOptions:
    # Files, or one shop's address.
    sources: Sequence[str]
    columns: Sequence[str] = ()
    currency: str = ""
    brand: str = ""
    queue: bool = False
    dry_run: bool = False
    agreed: bool = False
    is_whole: bool | None = None


def import_catalogue(home_option: Path | None, request: ImportOptions) -> None:
    factory = open_shop(home_option).main
    migrate_memory(factory)
    stated = request.currency and _currency_code(request.currency)
    brand = brand_named(factory.settings, request.brand).path.name if request.brand else ""
    read = _read_shop if any(map(_is_address, request.sources)) else _read_files
    listings, origin = read(factory, replace(request, brand=brand, currency=stated))
    memory = recall(factory, origin.kind)
    currency = shop_currency(listings, origin.currency, memory, origin.brand)
    origin = replace(origin, currency=_asked_currency() if currency is None else currency)
    if "" in currencies_of(listings):
        typer.echo(f"Prices that name no currency are in {origin.currency}.")
    with typer.progressbar(listings, label="Reading products", file=sys.stderr, update_min_steps=50) as shown:
        catalogue = catalogue_of(factory, shown, origin.currency)
    summary.show_catalogue(catalogue)
    if not (catalogue.products or catalogue.left_out):
        raise SetupError("No product was found, so nothing was imported.")

    # Questions are asked before the lock is taken, as the factory stands still while that is held.
    sheet, to_queue = factory.open_sheet(), set[str]()
    may_ask = origin.is_whole is None and not (request.dry_run or request.agreed) and sys.stdin.isatty()
    if (
        may_ask
        and memory.others_of(catalogue.ids)
        and (missing := make_plan(catalogue, sheet.read(), memory, origin).missing)
    ):
        summary.show_missing(missing)
        origin = replace(origin, is_whole=confirmed("Have they left the shop?"))
    if request.dry_run or request.queue:
        plan = make_plan(catalogue, rows := sheet.read(), memory, origin)
        summary.show_plan(plan, _out_of_date(factory, rows, plan), in_detail=request.dry_run)
        to_queue = _ids_to_queue(factory, plan) if request.queue else set()
        if request.dry_run:
            typer.echo("This was a dry run: nothing was written.")
            return
        require_yes("Go ahead?", "Nothing was imported.", agreed=request.agreed or not to_queue)
    typer.echo(f"Writing to {factory.table.source}", err=True)
    try:
        before, plan = write_import(factory, catalogue, origin, to_queue)
    except PassingError as error:
        raise SetupError(
            "The import did not finish. Run it again: it adds no row twice.", detail=error.text.en
        ) from None
    if not request.queue:
        summary.show_plan(plan, _out_of_date(factory, before, plan), in_detail=False)
    summary.show_result(plan.with_pending(to_queue))


def _is_address(typed: str) -> bool:
    return "://" in typed or (bool(ADDRESS.fullmatch(typed)) and not Path(typed).exists())


def _read_shop(factory: Factory, request: ImportOptions) -> tuple[list[Listing], Origin]:
    if len(request.sources) > 1 or request.columns:
        raise SetupError("Give a shop's address by itself, with no file and no --column.")
    try:
        url, brand, currency = site_address(request.sources[0]), request.brand, request.currency
    except ValueError as error:
        raise SetupError(f"Nothing was imported: {error}.") from None
    for folder in brands_with_shops(factory.settings):
        with suppress(RowError):
            if (shop := folder.read_web_shop()) and shop.url == url and brand in ("", folder.path.name):
                brand, currency = folder.path.name, currency or shop.currency
    typer.echo(f"Reading {url}", err=True)
    try:
        read, origin = fetch_listings(factory, url, brand)
    except FactoryError as error:
        raise SetupError(f"{error.text.en} Nothing was imported. {NOTHING_WITHDRAWN.en}") from None
    typer.echo(f"{url} is a {read.layout.name} shop.")
    if read.gap:
        typer.echo(f"Only a part of it was read. {read.gap.text.en} {NOTHING_WITHDRAWN.en}")
    is_whole = origin.is_whole and request.is_whole is not False
    return read.listings, replace(origin, currency=currency, is_whole=is_whole)


def _read_files(factory: Factory, request: ImportOptions) -> tuple[list[Listing], Origin]:
    chosen = {}
    for typed in request.columns:
        name, _, header = (part.strip() for part in typed.partition("="))
        if name not in FIELDS or not header:
            raise SetupError(
                f'Write --column as in "product=Item name". These can be named: {", ".join(FIELDS)}.'
            )
        chosen[name] = header
    exports: list[Export] = []
    for file in map(Path, request.sources):
        if file.resolve() == factory.settings.path(factory.table.source).resolve():
            raise SetupError(f"{file.name} is the factory's own sheet. Name the shop's export.")
        typer.echo(f"Reading {file.name}", err=True)
        exports.append(read_export(file, factory.table.columns, chosen, factory.settings.sheet.encoding))
        summary.show_export(file, exports[-1])
    if len({export.layout.name for export in exports}) > 1:
        raise SetupError("These files are of different kinds. Import one kind at a time.")
    layout = exports[0].layout
    origin = Origin(layout.name, layout.prefix, request.currency, request.brand, request.is_whole)
    return listings_of(exports), origin


def _asked_currency() -> str:
    if not sys.stdin.isatty():
        raise SetupError(
            "Nothing says what currency the prices are in, so nothing was imported. "
            "Run it again with --currency THB for baht, or with another code, such as --currency USD."
        )
    with asking():
        return _currency_code(
            typer.prompt("What currency are its prices in? Type THB for baht, or USD, EUR...")
        )


def _currency_code(typed: str) -> str:
    code = currency_named(typed) or typed.strip().upper()
    if not re.fullmatch("[A-Z]{3}", code) or code == "YES":
        raise SetupError(
            "Nothing was imported. --currency takes a code of three letters, such as THB or USD."
        )
    return code


def _out_of_date(factory: Factory, rows: Sequence[Row], plan: ImportPlan) -> list[Row]:
    """Return the done rows that `status` will show as out of date once the plan is written."""
    edited = {
        edit.row.number: edit.after for edit in plan.updates if edit.cells.keys() - {"id", *LISTING_NAMES}
    }
    rows = [edited.get(row.number, row) for row in rows]
    if not (done := [row for row in rows if row.status is Status.DONE]):
        return []
    changed = out_of_date(factory, rows)
    # Of a row that a person marked as done, nothing is known but what it held until now.
    known = {row_id for row_id, record in factory.ledger.records.all().items() if record.made_from}
    return [row for row in done if row["id"] in changed or (row.number in edited and row["id"] not in known)]


def _ids_to_queue(factory: Factory, plan: ImportPlan) -> set[str]:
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
