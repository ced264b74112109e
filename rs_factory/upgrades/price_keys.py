"""Spells a price and its offer for a script's take key.

A changed key makes every shop buy its scripts and voices again. So a key spells these as version 0.1 did,
which read only one plain amount as an offer. Nothing in `spelling` may be improved.
"""

import re
from collections.abc import Iterable
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from rs_factory.catalogue.products import Product, last_day
from rs_factory.engine.takes import Takes
from rs_factory.errors import Language
from rs_factory.sheet.times import parse_time
from rs_factory.text import clean, plain_text
from rs_factory.values import Value

_AMOUNT = r"((?![0๐]\d)(?:\d{1,3}(?:,\d{3})+|\d{1,12})(?:\.\d{1,2})?)"
_BARE = re.compile(
    rf"(?i)(?:฿|thb)? ?{_AMOUNT}(?: ?[-–] ?฿?{_AMOUNT})? ?(?:[.,]?[-–])? ?(?:฿|thb|baht|บาท|บ\.?)?"
)
_EXPONENT = re.compile(r"\d(?:\.\d{1,20})?[eE][-+]0?\d")
_ZERO = re.compile(
    r"(?:[^\w\s]|[A-Z]{3})? ?[0๐]+(?:[.,][0๐]+)?(?: ?(?:[^\w\s]+|[A-Z]{3}|(?i:baht)|บาท|บ\.))?"
)
_CURRENCIES = ("฿|thb|baht|บาท", r"(?:us)?\$|usd|dollars?", "€|eur|euros?", "£|gbp")
_CURRENCY = "|".join(
    [*_CURRENCIES, "¥|(?-i:AUD|CAD|CHF|CNY|HKD|IDR|INR|KHR|KRW|LAK|MMK|MYR|NZD|PHP|SGD|TWD|VND)"]
)
_ONE = re.compile(
    rf"(?i)(?P<before>(?:{_CURRENCY}) ?|)(?P<amount>(?:\d{{1,3}}(?:,\d{{3}}){{1,3}}|\d{{1,12}})(?:\.\d\d?)?)"
    rf"(?P<after> ?(?:{_CURRENCY})|)(?P<unit> ?(?:/|per |ต่อ) ?[^\d\s]+| each|)"
)
_DRESSING = re.compile(
    r"(?i)~~|\u0336|</?(?:s|del|strike)>|^(?:was|from|rrp|(?:จาก)?(?:ราคา)?(?:ปกติ|เดิม|เต็ม)|จาก):?"
)
_UNTIL = re.compile(r"(?i)^(?:until|till|through|ends?|(?:จน)?ถึง|หมดเขต|หมดโปร|สิ้นสุด):?")


class Spelling(NamedTuple):
    price: str
    old_price: str = ""
    saving: str = ""
    percent: int = 0
    ends: date | None = None


class _Terms(Value):
    text: str


def spelling(product: Product, language: Language) -> Spelling:
    cells, ends = product.price_cells, product.offer_ends
    price = tidied(_plain(cells.get("price", "")), language)
    is_a_date = ends and ends.tzinfo and parse_time(_UNTIL.sub("", cells.get("offer_ends", "")), ends.tzinfo)
    reduced = _reduced(price, clean(_DRESSING.sub("", cells.get("old_price", ""))), language)
    return reduced._replace(ends=last_day(ends) if ends and is_a_date else None)


def changed_terms(products: Iterable[Product], language: Language, takes: Takes) -> dict[str, str]:
    """Return what to add to a key for the offers that `spelling` leaves out, such as a sale on three sizes.

    That is nothing while they are as they were when the row was first seen, so an upgrade buys nothing.
    """
    now = "\n".join(filter(None, (_unspelled(each, language) for each in products)))
    first = takes.reuse_or_make("first terms", _Terms, lambda: _Terms(text=now))
    return {} if first.text == now else {"terms": now}


def tidied(typed: str, language: Language) -> str:
    bare = _BARE.fullmatch(" ".join(typed.replace("\u200b", "").split()))
    if not bare:
        return typed.strip()
    amounts = (_figure(Decimal(amount.replace(",", ""))) for amount in bare.groups() if amount)
    return f"{'-'.join(amounts)} {'บาท' if language == 'th' else 'baht'}"


def _unspelled(product: Product, language: Language) -> str:
    spelled, ends = spelling(product, language), product.offer_ends
    old = "" if spelled.old_price else product.price.shown_old(language)
    until = str(last_day(ends)) if ends and not spelled.ends else ""
    return f"{product.name}: {old} {until}" if old or until else ""


def _plain(typed: str) -> str:
    price = plain_text(typed)
    if _EXPONENT.fullmatch(price):
        price = f"{Decimal(price):.2f}"
    return "" if _ZERO.fullmatch(price.strip()) else price if price == typed else " ".join(price.split())


def _reduced(price: str, old_price: str, language: Language) -> Spelling:
    now, old = _ONE.fullmatch(price), _ONE.fullmatch(old_price) or _ONE.fullmatch(tidied(old_price, language))
    if not now or not old or old["unit"].replace(" ", "") not in ("", now["unit"].replace(" ", "")):
        return Spelling(price)
    amount, was = (Decimal(each["amount"].replace(",", "")) for each in (now, old))
    if _currency(old) not in ("", _currency(now)) or not 0 < amount < was:
        return Spelling(price)
    old_price, saving = (now["before"] + _figure(each) + now["after"] for each in (was, was - amount))
    return Spelling(price, old_price + now["unit"], saving, int((was - amount) * 100 // was))


def _currency(price: re.Match[str]) -> str:
    sign = (price["before"] or price["after"]).strip()
    return next((signs for signs in _CURRENCIES if re.fullmatch(signs, sign, re.IGNORECASE)), sign)


def _figure(amount: Decimal) -> str:
    return f"{amount:,.2f}".removesuffix(".00")
