"""Writes a product's price, old_price and offer_ends from its variants."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime, time, timedelta
from decimal import Decimal
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from rs_factory.catalogue import money
from rs_factory.catalogue.imports.listings import Variant
from rs_factory.catalogue.imports.offers import DOUBT, FIGURE_ALONE, Offer, offer_of, parsed
from rs_factory.catalogue.imports.sizes import is_size_word
from rs_factory.catalogue.money import BAHT
from rs_factory.catalogue.prices import PRICE_COLUMNS, read_price
from rs_factory.catalogue.products import last_day
from rs_factory.catalogue.units import Quantity, read_quantity
from rs_factory.errors import RowError
from rs_factory.text import plain_name, plain_text

# Any other currency is written as its code.
_SIGNS = {"USD": "$", "EUR": "€", "GBP": "£", "JPY": "¥"}
_BROKEN = re.compile(r"#[A-Z/0]{3,6}[!?]?|-?(?i:nan|inf(?:inity)?|null)")
# More prices than this are given as a range.
_MOST_SIZES = 12
_NO_PRICE = dict.fromkeys(PRICE_COLUMNS, "")
_NOON, _LAST_MINUTE = time(12), time(23, 59)


class _Size(NamedTuple):
    label: str
    amount: Decimal
    was: Decimal | None
    unit: str


@dataclass
class Prices:
    now: datetime
    # For amounts that name none.
    currency: str
    # What the person should hear of the product that was last priced.
    doubts: set[str] = field(default_factory=set)

    def cells(self, variants: Sequence[Variant]) -> dict[str, str]:
        """Give one price, or one for each size, or else a range: the lowest alone would be a false promise."""
        self.doubts = set()
        every = [
            offer
            for variant in variants
            if (offer := offer_of(variant, self.now, self.currency, self.doubts))
        ]
        # A feed for several countries lists a product in each one's currency.
        if all(offer.variant.currency or parsed(offer.typed).currency for offer in every):
            every = [offer for offer in every if offer.currency == every[0].currency]
        offers = [offer for offer in every if not offer.variant.sold_out] or every
        if not offers:
            return _NO_PRICE
        if any(offer.variant.period is None for offer in offers):
            self.doubts.add("no period")
            return _NO_PRICE
        currencies = {offer.currency for offer in offers if offer.amount}
        if len(currencies) > 1 or any(_BROKEN.fullmatch(offer.typed) for offer in offers):
            self.doubts.add("broken price")
            return _NO_PRICE
        if any(parsed(offer.variant.sign_up_fee).entries for offer in offers):
            self.doubts.add("sign-up fee")
        has_own_unit = len(offers) == 1 and offers[0].unit != offers[0].variant.period
        is_plain = all(offer.amount for offer in offers) and not has_own_unit
        price, old_price = self._composed(offers, every) if is_plain else self._copied(offers)
        ends = min((offer.ends for offer in offers if offer.ends), default=None)
        return {
            "price": price,
            "old_price": old_price,
            "offer_ends": self._offer_end_cell(ends) if ends and price else "",
        }

    def _offer_end_cell(self, ends: datetime) -> str:
        """Write a day, with the time if the offer stops during it. A later day's morning is given up."""
        if ends.time() >= _LAST_MINUTE or ends.time() == time.min:
            return last_day(ends).isoformat()
        if ends.time() < _NOON and ends.date() > self.now.date():
            return (ends.date() - timedelta(days=1)).isoformat()
        return f"{ends:%Y-%m-%d %H:%M}"

    def _composed(self, offers: Sequence[Offer], every: Sequence[Offer]) -> tuple[str, str]:
        currency, sizes = offers[0].currency, _sizes(offers, every)
        if sizes and (cells := _size_cells(sizes, currency)):
            return cells
        units = {offer.unit for offer in offers}
        amounts, olds = [o.amount for o in offers if o.amount], [o.was for o in offers if o.was]
        if len(units) > 1:
            return self._copied(offers)
        price = _written(amounts, currency, unit := units.pop())
        # A range has an old price only if every variant is reduced, and the same ones are at its ends.
        pairs = {(offer.amount, offer.was) for offer in offers}
        is_alike = (
            len(olds) == len(amounts)
            and len(_extremes(olds)) == len(_extremes(amounts))
            and pairs.issuperset(zip(_extremes(amounts), _extremes(olds), strict=True))
        )
        if not _reads_back(price, "", currency, [(amount, None) for amount in _extremes(amounts)]):
            self.doubts.add("unread price")
        return price, _written(olds, currency, unit) if is_alike else ""

    def _copied(self, offers: Sequence[Offer]) -> tuple[str, str]:
        """Keep the shop's own words for a price such as "from 350", and for one that cannot be read."""
        texts = {_label(o.variant, list(o.variant.options)): _in_currency(o.typed, o) for o in offers}
        distinct = list(dict.fromkeys(_in_currency(offer.typed, offer) for offer in offers))
        if len(distinct) > 1 and all(texts) and len(texts) == len(offers) <= _MOST_SIZES:
            price = " / ".join(f"{label}: {text}" for label, text in texts.items())
        else:
            price = " / ".join(distinct)
        if len(distinct) > 1 or parsed(price).kind == "text":
            self.doubts.add("unread price")
            return price, ""
        olds = {_in_currency(offer.typed_old, offer) for offer in offers}
        is_offer = len(olds) == 1 and parsed(old := olds.pop()).entries and read_price(price, old).on_sale()
        return price, old if is_offer else ""


def _extremes(amounts: Sequence[Decimal]) -> list[Decimal]:
    return sorted({min(amounts), max(amounts)})


def _written(amounts: Sequence[Decimal], currency: str, unit: str = "") -> str:
    """Write one amount or a range. A bare number is baht in the sheet, and Excel takes a bare range for a date."""
    figures, per = [money.figure_of(amount) for amount in _extremes(amounts)], unit and f"/{unit}"
    if sign := _SIGNS.get(currency):
        return "-".join(sign + figure for figure in figures) + per
    if currency == BAHT and len(figures) == 1:
        if not unit:
            return figures[0].replace(",", "")
        return money.written(amounts[0], BAHT, "en" if unit.isascii() else "th") + per
    return f"{'-'.join(figures)} {currency}{per}"


def _in_currency(typed: str, offer: Offer) -> str:
    """Return the text so that it names its currency, unless that is baht."""
    text, reading = plain_text(typed).strip(), parsed(typed, offer.currency)
    if reading.kind == "exact" and not (reading.unit and offer.currency == BAHT):
        return _written([reading.lowest], offer.currency, offer.variant.period or reading.unit)
    if offer.currency in (BAHT, reading.currency) or not re.search(r"\d", text):
        return text
    if not reading.entries or parsed(text) is DOUBT:
        return f"{text} {offer.currency}" if re.fullmatch(r"[\d.,\s/–-]+", text) else text
    return read_price(text).replace(currency=offer.currency, typed="").shown("en")


def _sizes(offers: Sequence[Offer], every: Sequence[Offer]) -> list[_Size]:
    """Name each price by the fewest options that decide it: by size alone, where colour changes nothing."""
    if len({(offer.amount, offer.unit) for offer in offers}) > 1:
        costs = [(offer.amount, offer.unit) for offer in every]
    elif all(offer.was for offer in offers) and len({offer.was for offer in offers}) > 1:
        costs = [(offer.was, offer.unit) for offer in every]
    else:
        return _least_quantity(offers)
    names = list(dict.fromkeys(name for offer in every for name in offer.variant.options))
    names.sort(key=lambda name: not is_size_word(every[0].variant.options.get(name, "")))
    in_order = list(every[0].variant.options) or names
    for chosen in (each for count in (1, 2, 3) for each in combinations(names[:6], count)):
        chosen_in_order = sorted(chosen, key=lambda name: (*in_order, name).index(name))
        labels = [_label(offer.variant, chosen_in_order) for offer in every]
        if all(labels) and len(set(zip(labels, costs, strict=True))) == len(set(labels)):
            by_label: dict[str, list[Offer]] = {}
            for offer in offers:
                by_label.setdefault(_label(offer.variant, chosen_in_order), []).append(offer)
            return [_size(label, alike) for label, alike in by_label.items()]
    return []


def _size(label: str, alike: Sequence[Offer]) -> _Size:
    first = alike[0]
    assert first.amount
    was = first.was if len({offer.was for offer in alike}) == 1 else None
    return _Size(label, first.amount, was, first.unit)


def _least_quantity(offers: Sequence[Offer]) -> list[_Size]:
    """Keep "50+" beside a single price that nobody gets for fewer."""
    labels = [offer.variant.options.get("quantity") or offer.variant.options.get("", "") for offer in offers]
    least = min((read_quantity(label) or Quantity(1) for label in labels), key=lambda each: each.low)
    return [_size(least.or_more(), offers)] if least.low > 1 else []


def _label(variant: Variant, names: Sequence[str]) -> str:
    return " ".join(_option_label(name, variant.options[name]) for name in names if name in variant.options)


@lru_cache(maxsize=4096)
def _option_label(name: str, value: str) -> str:
    """Give a bare number, or a yes, its option's name and unit: 30 under "Height (cm)" is "Height 30 cm"."""
    value = " ".join(unicodedata.normalize("NFC", plain_name(value)).split())
    is_bare = FIGURE_ALONE.fullmatch(value) or value.lower() in ("yes", "no")
    if not is_bare or re.fullmatch(r"(?:option\d)?", name):
        return value
    title, _, unit = plain_name(name).partition("(")
    return " ".join(f"{title} {value} {unit.rstrip(')')}".split())


def _size_cells(sizes: Sequence[_Size], currency: str) -> tuple[str, str] | None:
    """Write each size with its price. Return None if the sheet would read that as anything else."""
    if len(sizes) > _MOST_SIZES:
        return None
    if all(quantities := [read_quantity(size.label) for size in sizes]):
        lows = {size: quantity.low for size, quantity in zip(sizes, quantities, strict=True) if quantity}
        sizes = sorted(sizes, key=lows.__getitem__)

    def cell(amounts: Iterable[Decimal]) -> str:
        pairs = zip(sizes, amounts, strict=True)
        return " / ".join(
            f"{size.label}: {_written([amount], currency, size.unit)}" for size, amount in pairs
        )

    price = cell(size.amount for size in sizes)
    old_price = cell(size.was or size.amount for size in sizes) if any(size.was for size in sizes) else ""
    labels = [size.label for size in sizes]
    if _reads_back(price, old_price, currency, [(size.amount, size.was) for size in sizes], labels):
        return price, old_price
    without_sale = [(size.amount, None) for size in sizes]
    return (price, "") if old_price and _reads_back(price, "", currency, without_sale, labels) else None


def _reads_back(
    price: str,
    old_price: str,
    currency: str,
    amounts: Sequence[tuple[Decimal, Decimal | None]],
    labels: Sequence[str] = (),
) -> bool:
    try:
        read = read_price(price, old_price)
    except RowError:
        return False
    return (
        read.currency == currency
        and [(option.amount, option.was) for option in read.options] == amounts
        and all(option.label == label for option, label in zip(read.options, labels, strict=False))
    )
