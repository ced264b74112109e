"""Works out what each variant of an export costs now, from its prices and the dates of its sale."""

import re
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from rs_factory.catalogue import money
from rs_factory.catalogue.imports.listings import Listing, Variant
from rs_factory.catalogue.imports.memory import Memory
from rs_factory.catalogue.price_grammar import ParsedPrice, PriceEntry, TwoReadings, read_cell
from rs_factory.catalogue.products import read_offer_end
from rs_factory.errors import RowError
from rs_factory.sheet.times import parse_time
from rs_factory.text import plain_text

FIGURE_ALONE = re.compile(r"\d+(?:[.,]\d+)?")
# Marketplaces demand an end for every sale, so sellers type one that is years away.
_LONGEST_OFFER = timedelta(days=365)
# What `parsed` gives for digits that can be read in two ways.
DOUBT = ParsedPrice("text")


class Offer(NamedTuple):
    """What one variant costs now."""

    variant: Variant
    currency: str
    # The texts that hold the price and the old price.
    typed: str
    typed_old: str
    # None unless the text is one plain amount.
    amount: Decimal | None
    was: Decimal | None
    unit: str
    ends: datetime | None


def offer_of(variant: Variant, moment: datetime, shop_currency: str, doubts: set[str]) -> Offer | None:
    """Price a variant, or return None if it has no price. What the person should hear of is added to `doubts`."""
    stated = _stated(variant.currency) or shop_currency
    typed, typed_old, ends = variant.price, variant.old_price, None
    regular, sale = parsed(variant.price, stated), parsed(variant.sale_price, stated)
    if sale.kind == "text" and regular.kind != "none":
        doubts.add("unread sale")
    elif sale.kind != "none" and (not (sale.entries and regular.entries) or sale.lowest < regular.lowest):
        runs, ends = _sale(variant, moment, doubts)
        if runs:
            typed, typed_old = variant.sale_price, variant.price
    now, old = parsed(typed, stated), parsed(typed_old, stated)
    if now.kind == "none":
        return None
    if old.kind == "text":
        doubts.add("unread sale")
    currency = _named(now, stated) if "$" in typed else now.currency or stated
    amount = now.lowest if now.kind == "exact" else None
    is_comparable = (
        old.kind == "exact" and old.unit in ("", now.unit) and old.currency in ("", now.currency, currency)
    )
    was = old.lowest if amount and is_comparable and old.lowest > amount else None
    return Offer(variant, currency, typed, typed_old, amount, was, variant.period or now.unit, ends)


def _sale(variant: Variant, now: datetime, doubts: set[str]) -> tuple[bool, datetime | None]:
    """Return whether the variant's sale runs at this moment, and its end if that is worth giving."""
    zone = now.tzinfo
    assert zone
    starts = parse_time(variant.sale_starts, zone)
    try:
        ends = read_offer_end(variant.sale_ends, zone)
    except RowError:
        # The sheet takes no year that is long past or far off, and a shop's export may have one.
        if not (ends := parse_time(variant.sale_ends, zone)):
            doubts.add("unread sale")
            return False, None
    if variant.sale_starts and not starts:
        doubts.add("unread sale")
    elif starts and starts > now:
        doubts.add("later sale")
    elif not ends or now < ends:
        return True, ends if ends and ends - now <= _LONGEST_OFFER else None
    return False, None


def shop_currency(listings: Sequence[Listing], stated: str, memory: Memory, brand: str) -> str | None:
    """Return the currency as stated, or as the listings or an earlier import show it. None means: ask."""
    named = currencies_of(listings)
    shown = named - {""}
    earlier = memory.currency_of(
        {each.id for listing in listings for each in (listing, *listing.sizes)}, brand
    )
    if "" in named:
        # One "$5" in a list of bare numbers says nothing of the others. One "450 บาท" does.
        return stated or (money.BAHT if shown == {money.BAHT} else earlier) or None
    # "$" is read as USD, and may be the other dollar that an earlier import was told of.
    is_shown = len(shown) == 1 and not (shown == {"USD"} and money.currency_of("$", earlier) == earlier)
    return stated or (shown.pop() if is_shown else earlier)


def currencies_of(listings: Iterable[Listing]) -> set[str]:
    """Return the currencies that the products on sale name. Blank stands for amounts that name none."""
    texts = {
        (variant.price or variant.sale_price, variant.currency)
        for listing in listings
        if listing.state in (None, "published")
        for variant in listing.variants or ()
    }
    readings = ((parsed(text), _stated(stated)) for text, stated in texts)
    return {_named(reading, stated) for reading, stated in readings if reading.entries or reading is DOUBT}


@lru_cache(maxsize=8192)
def parsed(text: str, currency: str = "") -> ParsedPrice:
    """Read an export's price. `currency` settles a notation such as 1.299, and is otherwise ignored."""
    if FIGURE_ALONE.fullmatch(text) and (amount := money.read_amount(text, currency)):
        return ParsedPrice("exact", entries=(PriceEntry("", amount),))
    plain = plain_text(text).strip()
    for attempt in (plain, f"{plain} {currency}"):
        try:
            return read_cell(attempt)
        except TwoReadings:
            continue
    return DOUBT


@lru_cache(maxsize=64)
def _stated(text: str) -> str:
    return text and (money.currency_named(text) or text.upper())


def _named(reading: ParsedPrice, stated: str) -> str:
    """Return a price's currency. A dollar that is named elsewhere goes before the USD that "$" reads as."""
    if reading.currency == "USD" and stated and money.currency_of("$", stated) == stated:
        return stated
    return reading.currency or stated
