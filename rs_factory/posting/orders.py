"""Counts the shop's orders that carry a row's code."""

from collections import Counter

from pydantic import TypeAdapter

from rs_factory.engine.ledger.key_values import KeyValues

# Before a brand's name. All that is kept of an order is the day when it was placed, and the code.
_KEY = "orders/"
_ORDERS = TypeAdapter(list[tuple[str, str]])


def orders_by_code(key_values: KeyValues) -> Counter[str] | None:
    """Count the orders of every brand's shop, or return None if no shop's orders have been read."""
    stored = key_values.starting_with(_KEY).values()
    return Counter(code for each in stored for _, code in _ORDERS.validate_json(each)) if stored else None
