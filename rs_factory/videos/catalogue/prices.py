"""From the prices of a product's variants to its price, old_price and offer_ends."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from rs_factory.sheet.times import parse_time
from rs_factory.text import plain_price

PRICE_COLUMNS = ("price", "old_price", "offer_ends")
BAHT = "THB"
_SIGNS = {"USD": "$", "EUR": "€", "GBP": "£", "JPY": "¥"}
_CODES = {sign: code for code, sign in _SIGNS.items()} | {
    **dict.fromkeys(("฿", "บาท", "บ.", "BAHT", ".-"), BAHT),
    "US$": "USD",
    "S$": "SGD",
    "A$": "AUD",
    "RM": "MYR",
    "RP": "IDR",
    "₱": "PHP",
    "₫": "VND",
    "₹": "INR",
}
_CURRENCY = "|".join([*map(re.escape, _CODES), "(?-i:[A-Z]{3})", BAHT, *_SIGNS])
_PRICE = re.compile(rf"({_CURRENCY})? ?(\d[\d.,' ]{{0,20}}?) ?({_CURRENCY})?", re.IGNORECASE)
# The sign between thousands, the decimal sign, and a number that can only be read with those.
# A lone "1.299" matches none: it is over a thousand in one country, and under two in the next.
_NOTATIONS = (
    (",' ", ".", re.compile(r"\d+(\.(\d\d?|\d{4,}))?|(?!0)\d{1,3}([,' ]\d{3})+(\.\d+)?")),
    (". ", ",", re.compile(r"(\d+|\d{1,3}([. ]\d{3})+),\d\d?|\d{1,3}(\.\d{3}){2,}")),
)
# Marketplaces demand an end for every sale, so sellers type one that is years away.
_LONGEST_OFFER = timedelta(days=365)


class Amount(NamedTuple):
    value: Decimal
    # Blank when the text names none.
    currency: str


class _Offer(NamedTuple):
    price: Amount
    old_price: Amount | None = None
    ends: date | None = None


@lru_cache(maxsize=4096)
def read_amount(text: str) -> Amount | None:
    """None unless the text is one amount above zero, that can be read in only one way."""
    if not (price := _PRICE.fullmatch(text)):
        return None
    for thousands, point, notation in _NOTATIONS:
        if notation.fullmatch(price[2]):
            value = Decimal(re.sub(f"[{thousands}]", "", price[2]).replace(point, "."))
            sign = (price[3] or price[1] or "").upper()
            return Amount(value, _CODES.get(sign, sign)) if value else None
    return None


def currency_in(header: str) -> str:
    named = re.search(rf"\(({_CURRENCY})\)", header, re.IGNORECASE)
    return _CODES.get(named[1].upper(), named[1]) if named and named[1] not in ("MRP", "RRP", "VAT") else ""


@dataclass
class Prices:
    now: datetime
    # For amounts that name none.
    currency: str
    # How many products had each thing that the person should hear of.
    doubts: Counter[str] = field(default_factory=Counter)

    def cells(self, lines: Sequence[Mapping[str, str]]) -> dict[str, str]:
        """Variants at several prices give a range, since the lowest alone would be a false promise."""
        cells, doubts = dict.fromkeys(PRICE_COLUMNS, ""), set[str]()
        offers = {offer: None for line in lines if (offer := self._offer(line, doubts))}
        if any(self._is_unread(line, "price") and not self._offer(line, doubts) for line in lines):
            typed = " / ".join(
                dict.fromkeys(filter(None, (plain_price(line.get("price", "")) for line in lines)))
            )
            currency = lines[0].get("currency") or self.currency
            is_bare = re.fullmatch(r"[\d.,\s/–-]+", typed)
            cells["price"] = f"{typed} {currency}" if is_bare and currency else typed
            doubts.add("unread price")
        elif offers:
            # A feed for several countries lists a product in each one's currency.
            currency = next(iter(offers)).price.currency
            prices, old_prices, ends = zip(*(o for o in offers if o.price.currency == currency), strict=True)
            cells["price"] = _written(min(prices), max(prices))
            if len(set(prices)) == len(set(old_prices)) == 1 and old_prices[0]:
                cells["old_price"] = _written(old_prices[0], old_prices[0])
            if known_ends := [day for day in ends if day]:
                cells["offer_ends"] = min(known_ends).isoformat()
        self.doubts.update(doubts)
        return cells

    def _offer(self, line: Mapping[str, str], doubts: set[str]) -> _Offer | None:
        regular, sale, old = (
            self._amount(line, name, doubts) for name in ("price", "sale_price", "old_price")
        )
        beside_the_price = ("price" if sale else "sale_price", "old_price")
        if any(self._is_unread(line, name) for name in beside_the_price):
            doubts.add("unread sale")
        if sale and (not regular or sale < regular):
            starts, _, ends = line.get("sale_period", "").partition("/")
            typed = line.get("sale_starts", starts), line.get("sale_ends", ends)
            first, last = (self._day(text) for text in typed)
            today = self.now.date()
            if (typed[0] and not first) or (typed[1] and not last):
                doubts.add("unread sale")
            elif (first or today) <= today <= (last or today):
                return _Offer(sale, regular, last if last and last - today <= _LONGEST_OFFER else None)
        return _Offer(regular, old if old and old > regular else None) if regular else None

    def _is_unread(self, line: Mapping[str, str], name: str) -> bool:
        return (
            name in line and not self._amount(line, name, set()) and bool(plain_price(line[name]).strip("-–"))
        )

    def _amount(self, line: Mapping[str, str], name: str, doubts: set[str]) -> Amount | None:
        if name not in line or not (
            amount := read_amount(line[name]) or read_amount(plain_price(line[name]))
        ):
            return None
        stated = line.get("currency", "").upper()
        # Many dollars share one sign, so a currency that is named elsewhere goes before it.
        named = _CODES.get(stated, stated) or self.currency
        currency = (named or amount.currency) if line[name][0] == "$" and named != BAHT else amount.currency
        if not (currency or named):
            doubts.add("no currency")
        return Amount(amount.value, currency or named or BAHT)

    def _day(self, text: str) -> date | None:
        time = parse_time(text, self.now.tzinfo) if text and self.now.tzinfo else None
        return time.astimezone(self.now.tzinfo).date() if time else None


def _written(lowest: Amount, highest: Amount) -> str:
    """A bare number is baht in the sheet. A bare range would be taken by Excel for a date."""
    figures = [f"{value:,.2f}".removesuffix(".00") for value in dict.fromkeys((lowest.value, highest.value))]
    if sign := _SIGNS.get(lowest.currency):
        return "-".join(sign + figure for figure in figures)
    if lowest.currency == BAHT and len(figures) == 1:
        return figures[0].replace(",", "")
    return f"{'-'.join(figures)} {lowest.currency}"
