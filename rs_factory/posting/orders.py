"""Counts the WooCommerce orders that carry a row's code, for post_orders."""

from collections import Counter
from datetime import UTC, date, datetime, timedelta
from functools import reduce
from operator import or_

from pydantic import TypeAdapter

from rs_factory.catalogue.imports.shops.site import Refused, Site
from rs_factory.catalogue.imports.shops.woocommerce import coded_orders
from rs_factory.engine.factory import Factory, Shop
from rs_factory.engine.ledger.key_values import KeyValues
from rs_factory.engine.live_shop import brands_with_shops, tell
from rs_factory.engine.reconcile.models import Plan
from rs_factory.errors import FactoryError, RowError, Text
from rs_factory.settings.brands import BrandFolder

# Before a brand's name. All that is kept of an order is the day when it was placed, and the code.
_KEY = "orders/"
_ORDERS = TypeAdapter(list[tuple[str, str]])
# Recent orders are read again each day, since one may be paid late, cancelled or refunded.
_FIRST_READ, _READ_AGAIN = timedelta(365), timedelta(60)
_NOT_COUNTED = Text("Its orders were not counted.", "ระบบจึงยังไม่ได้นับออเดอร์")


def orders_by_code(key_values: KeyValues) -> Counter[str] | None:
    """Count the orders of every brand's shop, or return None if no shop's orders have been read."""
    if not (stored := key_values.starting_with(_KEY).values()):
        return None
    # The same orders are under two names if a brand was renamed, or if two brands share a shop.
    orders = reduce(or_, (Counter(_ORDERS.validate_json(each)) for each in stored))
    return Counter(code for _, code in orders.elements())


def show_orders(factory: Factory, plan: Plan) -> None:
    """Give each row that has had an order its count, for the pass to write."""
    if (counts := orders_by_code(factory.ledger.key_values)) is None:
        return
    for record in plan.records.values():
        if record.post_code in counts or "post_orders" in record.counts:
            record.count("post_orders", counts[record.post_code])


def count_orders(shop: Shop) -> list[str]:
    """Read and keep the orders of each shop that has a key, and return what went wrong."""
    codes = {record.post_code for each in shop for record in each.ledger.records.all().values()} - {""}
    troubles = []
    for folder in brands_with_shops(shop.settings):
        try:
            _keep_orders(shop.main, folder, codes)
        except FactoryError as error:
            troubles.append(tell(shop.main, folder, error, _NOT_COUNTED))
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
