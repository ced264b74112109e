"""Opens a product that a past release stored, whose price, old price and last day were text.

No migration rewrites those assets: their values are hashed into the versions of all that was made from them.
"""

import re
from datetime import UTC
from typing import Annotated, Any

from pydantic import BeforeValidator

from rs_factory.catalogue.offer_ends import read_offer_end
from rs_factory.catalogue.prices import Price, read_price
from rs_factory.catalogue.products import Product
from rs_factory.errors import RowError

# An article's product kept its old price only within words such as "was 590 baht, until 5 May 2027".
_WAS = re.compile(r"(?:was|จากปกติ) (.+?)(?:, until | ถึงวันที่ |$)")


def with_typed_price(fields: Any) -> Any:
    if not isinstance(fields, dict) or not isinstance(shown := fields.get("price"), str):
        return fields
    was = _WAS.match(fields.get("offer", ""))
    old, day = was[1] if was else fields.get("old_price", ""), str(fields.get("offer_ends") or "")
    try:
        price = read_price(shown, old)
    except RowError:
        price = Price(typed=shown, kind="text")
    typed = (fields.get("inherited", {}) | fields.get("facts", {})).get("price", shown)
    cells = {"price": typed, "old_price": old, "offer_ends": day}
    return fields | {"price": price, "offer_ends": read_offer_end(day, UTC), "price_cells": cells}


StoredProduct = Annotated[Product, BeforeValidator(with_typed_price)]
