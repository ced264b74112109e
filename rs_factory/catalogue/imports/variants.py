"""Reads a product's variants and its stock from its lines in an export."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Literal

from rs_factory.catalogue.imports.export import Export, Line
from rs_factory.catalogue.imports.layouts import OPTIONS
from rs_factory.catalogue.imports.listings import Variant
from rs_factory.catalogue.imports.price_lists import quantity_of
from rs_factory.catalogue.stock import is_available, says_sold_out
from rs_factory.catalogue.units import read_quantity
from rs_factory.text import plain_name

STOCK_FIELDS = frozenset(("stock", "availability"))
_OPTIONS = [(f"option{n}", f"option_name{n}") for n in OPTIONS]
_COUNT = re.compile(r"(\d{1,3}(?:[,. ]\d{3}){1,3}|\d{1,12})(?:[.,]0{1,2})?")
# More was sold than there was. WooCommerce guards the minus with an apostrophe, and accountants use brackets.
_NEGATIVE = re.compile(r"'?[-−][\d.,]+|\([\d.,]+\)|[\d.,]+-")
_SELLS_ON = re.compile(r"continue|true|yes|notify|1(?:[.,]0+)?|.*(?:back|pre)[ _-]?order", re.IGNORECASE)
_MIDNIGHT = re.compile(r"(?<=[ T])0?0:00:00$")
_PERIODS = ("day", "week", "month", "year")


def variants_of(lines: Sequence[Line], export: Export, name: str) -> list[Variant]:
    parent = _parent(lines)
    return [
        variant
        for line in _sold(lines)
        for variant in _for_each_column(_variant(line, parent, export, name), line, export)
        if variant.price or variant.sale_price
    ]


def stock_of(lines: Sequence[Line], export: Export) -> int | Literal[""]:
    """Return how many are left of all variants together, or blank if any that can be bought is not counted."""
    parent, sold = _parent(lines), _sold(lines)
    counts = [_left(line, parent, export) for line in sold]
    if all(count == 0 for count in counts):
        return 0
    # WooCommerce may count a product's variations together.
    if shared := [
        count for line, count in zip(sold, counts, strict=True) if _shares_stock(line) and count != 0
    ]:
        counts = [shared[0], *(n for line, n in zip(sold, counts, strict=True) if not _shares_stock(line))]
    # Lines for several quantities of one thing repeat its stock.
    elif any(map(quantity_of, sold)):
        counts = list(
            {line.get("size"): n for line, n in zip(sold[::-1], counts[::-1], strict=True)}.values()
        )
    return "" if None in counts else sum(filter(None, counts))


def _parent(lines: Sequence[Line]) -> Line:
    return next((line for line in lines if "parent" not in line), {})


def _sold(lines: Sequence[Line]) -> Sequence[Line]:
    """Leave out a variable product's own line, which may keep an old price, and lines that only add a picture."""
    if variations := [line for line in lines if "parent" in line]:
        return variations
    return (
        [line for line in lines if "price" in line or "sale_price" in line or "size" in line]
        or [line for line in lines if not STOCK_FIELDS.isdisjoint(line)]
        or lines[:1]
    )


def _shares_stock(line: Line) -> bool:
    return line.get("stock") == "parent"


def _left(line: Line, parent: Line, export: Export) -> int | None:
    """Return 0 for a variant that cannot be bought, and None for one that can and is not counted."""
    if _shares_stock(line):
        line = line | {name: parent.get(name, "") for name in ("stock", "backorders")}
    availability, stock = line.get("availability", ""), line.get("stock", "")
    if not is_available(availability) or ("status" in line and says_sold_out(line["status"])):
        return 0
    # Shopify exports a quantity, often 0, even for what it does not track.
    if not stock or ("tracker" in export.kinds and "tracker" not in line):
        return None
    count = _COUNT.fullmatch(stock)
    if count and (left := int(re.sub("[,. ]", "", count[1]))):
        return left
    sells_on = _SELLS_ON.fullmatch(line.get("backorders", "")) or (
        "order" in availability.casefold() and _SELLS_ON.fullmatch(availability)
    )
    is_out = count or _NEGATIVE.fullmatch(stock) or not is_available(stock)
    return 0 if is_out and not sells_on else None


def _variant(line: Line, parent: Line, export: Export, name: str) -> Variant:
    starts, _, ends = line.get("sale_period", "").partition("/")
    ends = line.get("sale_ends", ends)
    period = _period(line, parent, export)
    return Variant(
        price=line.get("price") or (line.get("subscription_price", "") if period else ""),
        sale_price=line.get("sale_price", ""),
        old_price=line.get("old_price", ""),
        currency=line.get("currency", ""),
        sale_starts=line.get("sale_starts", starts),
        # A shop's program means the stroke of midnight. A spreadsheet writes a whole day so.
        sale_ends=_MIDNIGHT.sub("00:00", ends) if ends and export.layout.prefix else ends,
        options=_options(line, parent, export, name),
        period=period,
        sign_up_fee=line.get("sign_up_fee", "") if period else "",
        sold_out=_left(line, parent, export) == 0,
    )


def _for_each_column(variant: Variant, line: Line, export: Export) -> Iterator[Variant]:
    """Give a price list's line one variant for each size or quantity that has a column."""
    if export.layout.prefix:
        yield variant
        return
    quantities = [read_quantity(label) for label in export.labels]
    # Beside the prices of quantities, the plain price is that of one.
    one = f"1 {quantities[0].counter}".strip() if quantities and quantities[0] else ""
    yield _dated(replace(variant, options={**variant.options, "": one}) if one else variant, export)
    for label in export.labels:
        prices = {name: line.get(f"{name}:{label}", "") for name in ("price", "sale_price", "old_price")}
        yield _dated(replace(variant, **prices, options={**variant.options, "": label}), export)  # type: ignore[arg-type]


def _dated(variant: Variant, export: Export) -> Variant:
    """Make `price` the sale price if it has dates, as in the sheet itself. `old_price` is then the regular one."""
    if "sale_price" in export.kinds or not (variant.sale_starts or variant.sale_ends):
        return variant
    return replace(variant, price=variant.old_price, sale_price=variant.price, old_price="")


def _options(line: Line, parent: Line, export: Export, name: str) -> dict[str, str]:
    options = {export.fields.get(field, ""): line[field] for field in ("size", "colour") if field in line}
    for value, title in _OPTIONS:
        if value in line:
            options[line.get(title) or parent.get(title) or value] = line[value]
    if not export.layout.prefix:
        return options | ({"quantity": quantity} if (quantity := quantity_of(line)) else {})
    if options:
        return options
    # As in "Red,S", or the end of "Polo - Red, S".
    own_name = plain_name(line.get("product", ""))
    listed = line.get("variation") or (own_name[len(name) :] if own_name.startswith(name) else "")
    parts = filter(None, (part.strip(" -–|()") for part in re.split(r",(?!\d{3}\b)", listed)))
    return {f"option{n}": part for n, part in enumerate(parts, 1)}


def _period(line: Line, parent: Line, export: Export) -> str | None:
    # A product that has stopped being a subscription keeps its period, and its type tells which it is.
    kind = line.get("type", "") + parent.get("type", "")
    if not ("subscription" in kind.casefold() if "type" in export.kinds else "period" in line):
        return ""
    stated = line if "period" in line else parent
    period, count = stated.get("period", "").casefold(), _COUNT.fullmatch(stated.get("period_count", "1"))
    if period not in _PERIODS or not count:
        return None
    return period if count[1] in ("0", "1") else f"{count[1]} {period}s"
