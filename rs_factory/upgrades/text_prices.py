"""Rewrites the products that past releases stored, whose price, old price and last day were text."""

import re
from collections.abc import Sequence
from datetime import UTC
from typing import Any

from pydantic_core import to_jsonable_python

from rs_factory.catalogue.prices import Price, read_price
from rs_factory.catalogue.products import read_offer_end
from rs_factory.engine.assets import inputs_version
from rs_factory.engine.factory import Factory
from rs_factory.errors import RowError
from rs_factory.sheet.table import Row
from rs_factory.upgrades.first_store import stored_assets

# An article's product kept its old price only within words such as "was 590 baht, until 5 May 2027".
_WAS = re.compile(r"(?:was|จากปกติ) (.+?)(?:, until | ถึงวันที่ |$)")


def parse_prices(factory: Factory, rows: Sequence[Row]) -> None:
    """Parse the prices in each row's first asset. What was made from that asset and was current stays so."""
    store, (first, *later) = factory.store, factory.pipeline.steps
    for row_id in stored_assets(factory, rows)[first.name]:
        old = store.manifest(row_id, first.name)
        if not old or (value := to_jsonable_python(with_parsed_prices(old.value))) == old.value:
            continue
        before = {step.name: store.manifest(row_id, step.name) for step in factory.pipeline.steps}
        after = before | {first.name: (new := old.replace(value=value))}
        for step in later:
            was, now = (inputs_version([each[name] for name in step.inputs], "") for each in (before, after))
            if (manifest := before[step.name]) and manifest.inputs_version == was != now:
                store.save_manifest(row_id, step.name, manifest.replace(inputs_version=now))
        # Last, so that a row which a kill interrupts is taken up again.
        store.save_manifest(row_id, first.name, new)


def with_parsed_prices(fields: Any) -> Any:
    """Return a product's or a topic's fields with its price, and those of its items, parsed."""
    if not isinstance(fields, dict):
        return fields
    if "items" in fields:
        fields = fields | {"items": [with_parsed_prices(item) for item in fields["items"]]}
    if not isinstance(shown := fields.get("price"), str):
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
