"""Writes a shop's catalogue to the sheet: for `rs-factory import`, and daily for each brand that has [shop]."""

from collections.abc import Iterable, Sequence, Set
from contextlib import suppress
from dataclasses import replace

from rs_factory.catalogue.imports.listings import Listing, row_ids
from rs_factory.catalogue.imports.memory import Memory
from rs_factory.catalogue.imports.offers import shop_currency
from rs_factory.catalogue.imports.plan import ImportPlan, Origin, make_plan
from rs_factory.catalogue.imports.prices import Prices
from rs_factory.catalogue.imports.products import Catalogue, make_catalogue
from rs_factory.catalogue.imports.shops import ShopRead, read_shop
from rs_factory.catalogue.imports.shops.site import Site
from rs_factory.engine.factory import Factory
from rs_factory.engine.ownership import sheet_to_edit
from rs_factory.engine.row_inputs import MAX_PHOTOS
from rs_factory.engine.takes import fingerprint
from rs_factory.errors import FactoryError, RowError, Text
from rs_factory.settings import Settings
from rs_factory.settings.brands import BrandFolder, brand_named, readable_brands
from rs_factory.sheet.table import Row, after_edits
from rs_factory.values import Value

_READ = "shop-try/"
# How long a read is good enough for a post, and how long a shop that is down is left alone.
FRESH_SECONDS = 3600
# A day, with time to spare for a change of the clocks. After that the factory has been off.
_STALE_SECONDS = 26 * 3600
NOTHING_WITHDRAWN = Text("No product was withdrawn.", "ระบบไม่ได้ถอนสินค้าใดออก")
_POSTS_WAIT = Text(
    f"{NOTHING_WITHDRAWN.en} Posts wait until their products can be read again.",
    f"{NOTHING_WITHDRAWN.th} โพสต์จะรอจนกว่าจะอ่านข้อมูลสินค้าได้อีกครั้ง",
)
# Sheets gives up on a request after this long, and one with thousands of rows may need it.
_SHEETS_SECONDS = 180


class _Try(Value):
    """The last try at reading a brand's shop."""

    day: str = ""
    at: float = 0
    # A hash of what was imported, or a word if a person must mend something. Blank after other trouble.
    outcome: str = ""
    # When the shop last answered, under which name its imports are remembered, and the products that it left out.
    read_at: float = 0
    kind: str = ""
    missed: frozenset[str] = frozenset()


def brands_with_shops(settings: Settings) -> list[BrandFolder]:
    return [folder for folder in readable_brands(settings) if folder.file.shop is not None]


def is_due(factory: Factory, *, fresh: bool = False) -> bool:
    """Tell whether a shop has still to be read today, as its [shop] now stands; or, if `fresh`, in this hour."""
    tries = ((each, _last_try(factory, each)) for each in brands_with_shops(factory.settings))
    return any(
        last.day != _today(factory, each)
        or ((fresh or not last.outcome) and factory.clock.now() - last.at >= FRESH_SECONDS)
        for each, last in tries
    )


def is_untried(factory: Factory) -> bool:
    return any(not _last_try(factory, each).day for each in brands_with_shops(factory.settings))


def unread_for(factory: Factory, folder: BrandFolder) -> float:
    """Return the seconds since a brand's shop last answered, or 0 if it has no shop or that never has."""
    read_at = folder.file.shop is not None and _last_try(factory, folder).read_at
    return factory.clock.now() - read_at if read_at else 0


def unconfirmed_rows(factory: Factory) -> set[str]:
    """Return the ids, in lower case, of the products whose price and stock the last try did not confirm."""
    found: set[str] = set()
    for folder in brands_with_shops(factory.settings):
        last = _last_try(factory, folder)
        has_failed = last.read_at != last.at or factory.clock.now() - last.at > _STALE_SECONDS
        if last.kind and (has_failed or last.missed):
            memory = recall(factory, last.kind)
            ids = _imported(memory, folder) if has_failed else last.missed
            found.update(memory.rows.get(each, each).casefold() for each in ids)
    return found


def _imported(memory: Memory, folder: BrandFolder) -> frozenset[str]:
    return frozenset().union(*(each.ids for each in memory.sources if each.brand == folder.path.name))


def read_shops(factory: Factory) -> tuple[list[ImportPlan], list[str]]:
    """Import from every brand's shop, and return the plans and the troubles. One shop's stops no other."""
    plans, troubles = [], []
    for folder in brands_with_shops(factory.settings):
        day, at, last = _today(factory, folder), factory.clock.now(), _last_try(factory, folder)
        tried = last.replace(day=day, at=at, outcome="")
        try:
            migrate_memory(factory)
            read, origin = read_for_brand(factory, folder)
            found = fingerprint([day, repr(read), repr(origin)])
            # A sheet's calls may be rationed.
            if found != last.outcome:
                catalogue = catalogue_of(factory, read.listings, origin.currency)
                plans.append(write_import(factory, catalogue, origin)[1])
                found = "typed over" if _tell_of_typed_facts(factory, plans[-1]) else found
            expected = _imported(recall(factory, origin.kind), folder) if read.gap else frozenset()
            missed = expected - {listing.id for listing in read.listings}
            tried = tried.replace(read_at=at, kind=origin.kind, missed=missed)
            if read.gap:
                raise read.gap
            tried = tried.replace(outcome=found)
        except FactoryError as error:
            troubles.append(tell(factory, folder, error, _POSTS_WAIT if tried.kind else NOTHING_WITHDRAWN))
            # While posts wait for it, even a refusal is tried again each hour. It may be a maintenance page.
            is_awaited = tried.kind and tried.read_at != at
            tried = tried.replace(outcome="refused" if isinstance(error, RowError) and not is_awaited else "")
        finally:
            factory.ledger.key_values.put(_READ + folder.path.name, tried.model_dump_json())
    return plans, troubles


def _tell_of_typed_facts(factory: Factory, plan: ImportPlan) -> bool:
    """Alert once to prices and stock that the shop has changed and a person has typed over. Tell if there are any."""
    if ids := [row["id"] for row, columns in plan.kept if {"price", "old_price", "stock"} & set(columns)]:
        named = ", ".join(ids[:10]) + "…" * (len(ids) > 10)
        message = Text(
            f"The shop gives another price or stock than was typed for {named}. Posts use what was typed. "
            "To follow the shop, empty the cell.",
            f"ราคาหรือสต็อกในร้านไม่ตรงกับที่พิมพ์ไว้ใน {named} โพสต์จะใช้ค่าที่พิมพ์ไว้ หากต้องการใช้ค่าจากร้าน กรุณาลบค่าในช่องนั้น",
        )[factory.settings.shop.language]
        factory.alert("shop", f"typed/{fingerprint(ids)}", message)
    return bool(ids)


def with_shops(factory: Factory, rows: list[Row]) -> list[Row]:
    """Return the rows as they would be once the shops were read. Nothing is written."""
    for folder in brands_with_shops(factory.settings):
        read, origin = read_for_brand(factory, folder)
        catalogue = catalogue_of(factory, read.listings, origin.currency)
        plan = make_plan(catalogue, rows, recall(factory, origin.kind), origin)
        added = enumerate(plan.new_rows, max((row.number for row in rows), default=1) + 1)
        rows = after_edits(rows, (*plan.updates, *plan.withdrawals)) + [Row(*each) for each in added]
    return rows


def tell(factory: Factory, folder: BrandFolder, error: FactoryError, upshot: Text) -> str:
    """Queue an alert of trouble with a brand's shop, once a day, and return its words."""
    language = factory.settings.shop.language
    message = factory.settings.redact(f"{error.text[language]} {upshot[language]}")
    factory.alert("shop", fingerprint([folder.path.name, _today(factory, folder), error.text.en]), message)
    return message


def fetch_listings(factory: Factory, url: str, brand: str) -> tuple[ShopRead, Origin]:
    """Read a shop, and give its listings their rows' ids. The origin still lacks its currency."""
    read = read_shop(Site(url, factory.settings.fetch, factory.clock))
    origin = Origin(read.layout.name, read.layout.prefix, brand=brand, is_whole=not read.gap, has_dates=False)
    default = ""
    with suppress(RowError):
        default = brand_named(factory.settings, "").path.name
    earlier = {source.brand or default for source in recall(factory, origin.kind).sources}
    # Shops number their products alike, so a second brand's ids begin with its name.
    if earlier - {""} and (name := brand or default) and name not in earlier:
        own = row_ids([name], "")[name][-24:].lstrip("-_")
        origin = replace(origin, kind=f"{origin.kind}/{name}", prefix=f"{own}-{origin.prefix}")
    ids = row_ids(sorted(listing.id for listing in read.listings), origin.prefix)
    for listing in read.listings:
        listing.id = ids[listing.id]
    return read, origin


def read_for_brand(factory: Factory, folder: BrandFolder) -> tuple[ShopRead, Origin]:
    """Read the shop of a brand that has one, and settle its currency."""
    shop = folder.read_web_shop()
    assert shop
    read, origin = fetch_listings(factory, shop.url, folder.path.name)
    currency = shop_currency(read.listings, shop.currency, recall(factory, origin.kind), origin.brand)
    if currency is None:
        file = f"brands/{origin.brand}/brand.toml"
        raise RowError(
            f'{shop.url} does not say its currency. Add a line such as currency = "THB" under [shop] in {file}.',
            f'{shop.url} ไม่ได้ระบุสกุลเงิน กรุณาเพิ่มบรรทัด เช่น currency = "THB" ใต้ [shop] ในไฟล์ {file}',
        )
    return read, replace(origin, currency=currency)


def _last_try(factory: Factory, folder: BrandFolder) -> _Try:
    return factory.ledger.key_values.load(_READ + folder.path.name, _Try) or _Try()


def _today(factory: Factory, folder: BrandFolder) -> str:
    today = factory.settings.local(factory.clock.now()).date()
    return f"{today} {fingerprint(repr((folder.file.shop, factory.settings.fetch)))}"


def migrate_memory(factory: Factory) -> None:
    """Run the migrations that are due, if there are imports to recall. An import may come before any pass."""
    if factory.migrations_due() and factory.ledger.key_values.starting_with("import/"):
        with sheet_to_edit(factory):
            pass


def recall(factory: Factory, kind: str) -> Memory:
    return factory.ledger.key_values.load(f"import/{kind}", Memory) or Memory()


def catalogue_of(factory: Factory, listings: Iterable[Listing], currency: str) -> Catalogue:
    prices = Prices(factory.settings.local(factory.clock.now()), currency)
    return make_catalogue(listings, prices, factory.table.columns, MAX_PHOTOS)


def write_import(
    factory: Factory, catalogue: Catalogue, origin: Origin, to_queue: Set[str] = frozenset()
) -> tuple[Sequence[Row], ImportPlan]:
    """Write all that the catalogue changes, or nothing. Return the rows as they were, and the plan."""
    timeout = max(factory.settings.sheet.timeout_seconds, _SHEETS_SECONDS)
    patient = replace(factory, settings=factory.settings.changed(sheet={"timeout_seconds": timeout}))
    with sheet_to_edit(patient) as (sheet, rows):
        plan = make_plan(catalogue, rows, recall(factory, origin.kind), origin)
        queued = plan.with_pending(to_queue)
        sheet.write_all([*queued.updates, *queued.withdrawals], queued.new_rows)
        factory.ledger.key_values.put(f"import/{origin.kind}", plan.memory.model_dump_json())
    return rows, plan
