"""Counts the WooCommerce orders that carry a row's code, and writes each count in post_orders."""

from collections import Counter
from datetime import UTC, date, datetime, timedelta

from pydantic import TypeAdapter

from rs_factory.catalogue.imports.shops.site import Refused, Site
from rs_factory.catalogue.imports.shops.woocommerce import coded_orders
from rs_factory.engine.factory import Factory, Shop
from rs_factory.engine.ledger.key_values import KeyValues
from rs_factory.engine.live_shop import brands_with_shops, tell
from rs_factory.engine.ownership import sheet_to_edit
from rs_factory.errors import FactoryError, RowError, Text
from rs_factory.settings.brands import BrandFolder
from rs_factory.sheet.cells import read_count
from rs_factory.sheet.table import Edit

# Before a brand's name. All that is kept of an order is the day when it was placed, and the code.
_KEY = "orders/"
_ORDERS = TypeAdapter(list[tuple[str, str]])
# Recent orders are read again each day, since one may be paid late, cancelled or refunded.
_FIRST_READ, _READ_AGAIN = timedelta(365), timedelta(60)
_NOT_COUNTED = Text("Its orders were not counted.", "ระบบจึงยังไม่ได้นับออเดอร์")


def orders_by_code(key_values: KeyValues) -> Counter[str] | None:
    """Count the orders of every brand's shop, or return None if no shop's orders have been read."""
    stored = key_values.starting_with(_KEY).values()
    return Counter(code for each in stored for _, code in _ORDERS.validate_json(each)) if stored else None


def count_orders(shop: Shop) -> list[str]:
    """Read the orders of each shop that has a key, write the counts, and return what went wrong."""
    key_values, troubles = shop.ledger.key_values, []
    before = orders_by_code(key_values) or Counter()
    codes = [{row_id: each.post_code for row_id, each in one.ledger.records.all().items()} for one in shop]
    for folder in brands_with_shops(shop.settings):
        try:
            _keep_orders(shop.main, folder, {code for each in codes for code in each.values()} - {""})
        except FactoryError as error:
            troubles.append(tell(shop.main, folder, error, _NOT_COUNTED))
    counts = orders_by_code(key_values) or Counter()
    for factory, code_of in zip(shop, codes, strict=True):
        if counted := {
            row_id: counts[code] for row_id, code in code_of.items() if counts[code] or before[code]
        }:
            _write(factory, counted)
    return troubles


def recent_orders(factory: Factory, folder: BrandFolder, since: date) -> list[tuple[str, str]] | None:
    """Read the day and code of a brand's orders, or return None if it has no key."""
    settings, shop = factory.settings, folder.read_web_shop()
    if not shop or not {shop.key_env, shop.secret_env} & settings.keys.keys():
        return None
    key = f"{settings.key(shop.key_env)}:{settings.key(shop.secret_env)}"
    try:
        return list(coded_orders(Site(shop.url, settings.fetch, factory.clock, key), since))
    except Refused:
        raise RowError(
            f"{shop.url} does not accept the key. Correct {shop.key_env} and {shop.secret_env} in .env.",
            f"{shop.url} ไม่รับคีย์นี้ กรุณาแก้ {shop.key_env} และ {shop.secret_env} ในไฟล์ .env",
        ) from None


def _keep_orders(factory: Factory, folder: BrandFolder, codes: set[str]) -> None:
    key_values, key = factory.ledger.key_values, _KEY + folder.path.name
    stored, today = key_values.get(key), datetime.fromtimestamp(factory.clock.now(), UTC).date()
    since = today - (_READ_AGAIN if stored else _FIRST_READ)
    if (recent := recent_orders(factory, folder, since)) is not None:
        older = [order for order in _ORDERS.validate_json(stored or "[]") if order[0] < str(since)]
        key_values.put(key, _ORDERS.dump_json(older + [each for each in recent if each[1] in codes]).decode())


def _write(factory: Factory, counts: dict[str, int]) -> None:
    with sheet_to_edit(factory) as (sheet, rows):
        # Words in that column are a person's.
        ours = (row for row in rows if not row["post_orders"] or read_count(row["post_orders"]) is not None)
        sheet.write(
            [
                Edit(row, {"post_orders": str(counts[row["id"]])})
                for row in ours
                if row["id"] in counts and read_count(row["post_orders"]) != counts[row["id"]]
            ]
        )
