"""Writes a catalogue to the sheet, for `rs-factory import` and for the daily read of a shop."""

from collections.abc import Iterable, Sequence, Set
from dataclasses import replace

from rs_factory.catalogue.imports.listings import Listing
from rs_factory.catalogue.imports.memory import Memory
from rs_factory.catalogue.imports.plan import ImportPlan, Origin, make_plan
from rs_factory.catalogue.imports.prices import Prices
from rs_factory.catalogue.imports.products import Catalogue, make_catalogue
from rs_factory.engine.factory import Factory
from rs_factory.engine.reconcile.editing import sheet_to_edit
from rs_factory.engine.row_inputs import MAX_PHOTOS
from rs_factory.sheet.table import Row

# Sheets gives up on a request after this long, and one with thousands of rows may need it.
_SHEETS_SECONDS = 180


def recall(factory: Factory, kind: str) -> Memory:
    return factory.ledger.key_values.load(f"import/{kind}", Memory) or Memory()


def catalogue_of(factory: Factory, listings: Iterable[Listing], currency: str) -> Catalogue:
    prices = Prices(factory.settings.local(factory.clock.now()), currency)
    return make_catalogue(listings, prices, factory.table.columns, MAX_PHOTOS)


def write_import(
    factory: Factory, catalogue: Catalogue, origin: Origin, to_queue: Set[str] = frozenset()
) -> tuple[Sequence[Row], ImportPlan]:
    """Write all that the catalogue changes, or nothing. Return the rows as they were, and the plan."""
    with sheet_to_edit(_with_long_timeout(factory)) as (sheet, rows):
        plan = make_plan(catalogue, rows, recall(factory, origin.kind), origin)
        queued = plan.with_pending(to_queue)
        sheet.write_all([*queued.updates, *queued.withdrawals], queued.new_rows)
        factory.ledger.key_values.put(f"import/{origin.kind}", plan.memory.model_dump_json())
    return rows, plan


def _with_long_timeout(factory: Factory) -> Factory:
    sheet = factory.settings.sheet
    sheet = sheet.model_copy(update={"timeout_seconds": max(sheet.timeout_seconds, _SHEETS_SECONDS)})
    return replace(factory, settings=factory.settings.model_copy(update={"sheet": sheet}))
