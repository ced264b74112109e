"""A product's price: what kind it is, its options, what each used to cost, and how it is shown."""

import re
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from rs_factory.catalogue import money
from rs_factory.catalogue.price_grammar import (
    PLAIN,
    SIZE_NAME,
    ParsedPrice,
    PriceEntry,
    PriceKind,
    TwoReadings,
    read_cell,
)
from rs_factory.catalogue.units import Quantity, read_quantity, size_in, unit_in
from rs_factory.errors import Language, RowError, Text
from rs_factory.sheet.cells import means_none, quoted
from rs_factory.text import clean, plain_text, thai, without_emoji
from rs_factory.values import Value

PRICE_COLUMNS = ("price", "old_price", "offer_ends")
_ASK = Text("Ask for a price", "สอบถามราคา")
_FROM = Text("from", "เริ่มต้น")
# A shop may strike an old price through, or label it.
_OLD_PRICE_MARKUP = re.compile(
    r"(?i)~~|\u0336|</?(?:s|del|strike)>|^(?:was|rrp|(?:จาก)?(?:ราคา)?(?:ปกติ|เดิม|เต็ม)|จาก):?"
)


class Option(Value):
    """One amount of a price: a size, a quantity's price, or an end of a range."""

    label: str = ""
    amount: Decimal
    min_quantity: int = 1
    # The higher amount that it cost before the offer.
    was: Decimal | None = None


class PriceRow(NamedTuple):
    label: str
    was: str
    amount: str


class Price(Value):
    # The cell without its markup. It may be blank in a price that is derived from another.
    typed: str = ""
    kind: PriceKind = "none"
    # An ISO code. Blank when there are no options.
    currency: str = ""
    # What one amount buys, as typed: "ชุด", "month", "each".
    unit: str = ""
    options: tuple[Option, ...] = ()

    def amounts(self) -> tuple[Decimal, ...]:
        """Return every amount that it asks now, including those that a text marks as money."""
        if self.kind == "text":
            return tuple(mention.amount for mention in money.money_in(self.typed))
        return tuple(option.amount for option in self.options)

    def asks(self, amount: Decimal, currency: str, lead: str = "") -> bool:
        """Tell whether it asks an amount now, for the size that `lead` ends with. A blank currency matches any."""
        sizes = [each for each in self.options if self.kind == "sizes" and _ends_with(lead, each.label)]
        asked = [max(sizes, key=lambda each: len(each.label)).amount] if sizes else self.amounts()
        return amount in asked and money.may_be_same_currency(currency, self.currency)

    def old_amounts(self) -> set[Decimal]:
        return {option.was for option in self.options if option.was}

    def savings(self) -> set[Decimal]:
        return {option.was - option.amount for option in self.options if option.was}

    def saving_percents(self) -> set[int]:
        """Return each reduced option's saving as a percentage, rounded down."""
        return {_percent(option) for option in self.options if option.was}

    def lowest(self) -> Decimal | None:
        return min((option.amount for option in self.options), default=None)

    def highest(self) -> Decimal | None:
        return max((option.amount for option in self.options), default=None)

    def on_sale(self) -> bool:
        return any(option.was for option in self.options)

    def saving(self) -> Decimal | None:
        """Return the most that any option saves."""
        return max(self.savings(), default=None)

    def saving_percent(self) -> int:
        """Return the greatest saving as a percentage, rounded down."""
        return max(self.saving_percents(), default=0)

    def saves_alike(self) -> bool:
        """Return whether one percentage is true of everything that the price covers."""
        return self.kind != "from" and len(set(map(_percent, self.options))) == 1

    def before_sale(self) -> "Price":
        """Return the price as it is with no offer."""
        if not self.on_sale():
            return self
        options = (each.replace(amount=each.was or each.amount, was=None) for each in self.options)
        usual = self.replace(options=tuple(options))
        return usual.replace(typed=usual._composed("th") if self._plain("th") else "")

    def span(self) -> "Price":
        """Return sizes or quantity prices as the range that they cover, for a place with little room."""
        if self.kind not in ("sizes", "tiers") or len(self.options) == 1:
            return self
        now, before = self.amounts(), self.before_sale().amounts()
        ends = {pick(now): pick(before) for pick in (max, min)}
        options = (Option(amount=end, was=ends[end] if ends[end] > end else None) for end in sorted(ends))
        kind = "range" if len(ends) == 2 else "exact"
        return self.replace(typed="", kind=kind, options=tuple(options))

    def shown_old(self, language: Language) -> str:
        """Write the price as it was before the offer, or nothing if there is none."""
        old = self.before_sale().shown(language) if self.on_sale() else ""
        return old.removeprefix(f"{_FROM[language]} ")

    def shown_saving(self, language: Language) -> str:
        """Write the saving on a single amount. Several options have no one saving."""
        saving = self.saving() if self.kind == "exact" else None
        return self.money(saving, language) if saving else ""

    def shown(self, language: Language) -> str:
        """Write the current price on one line, in a form that reads back to the same price."""
        if self.kind == "ask":
            return _ASK[language]
        if not self.options:
            return " / ".join(self.typed.splitlines()) if self.kind == "text" else ""
        return self.typed if self._stays_as_typed(language) else self._composed(language)

    def money(self, amount: Decimal, language: Language) -> str:
        """Write any amount as this price writes its own: beside "35 USD", 50 is "50 USD"."""
        if plain := self._plain(language):
            start, end = plain.span("figure")
            return (
                self.typed[:start] + money.figure_of(amount) + self.typed[end : max(end, plain.end("after"))]
            )
        return money.written(amount, self.currency, language)

    def per(self, language: Language) -> str:
        """Write the unit as it follows an amount: "/ชุด", " each", or nothing."""
        if plain := self._plain(language):
            return self.typed[max(plain.end("figure"), plain.end("after")) :]
        unit = unit_in(self.unit, language)
        return " each" if unit.lower() == "each" else unit and f"/{unit}"

    def labels(self, language: Language) -> tuple[str, ...]:
        """Name each option: a size or a quantity, in the language's words where those are known."""
        if self.kind != "tiers":
            return tuple(size_in(option.label, language) for option in self.options)
        typed = [read_quantity(option.label) or Quantity(1) for option in self.options]
        counter = max(quantity.counter for quantity in typed)
        ends = [*(option.min_quantity - 1 for option in self.options[1:]), None]
        return tuple(
            Quantity(quantity.low, quantity.high or end, quantity.counter or counter).shown(language)
            for quantity, end in zip(typed, ends, strict=True)
        )

    def rows(self, language: Language, *, in_full: bool = False) -> list[PriceRow]:
        """Write a table's row for each size or quantity. Other kinds of price have none.

        A currency that follows its amount is given once in a row, unless the row is wanted `in_full`.
        """
        rows = []
        for label, option in zip(self.labels(language), self.options, strict=True):
            was = self.money(option.was, language) if option.was else ""
            was = money.figure_of(option.was) if option.was and was[0].isdigit() and not in_full else was
            rows.append(PriceRow(label, was, self.money(option.amount, language) + self.per(language)))
        return rows if self.kind in ("sizes", "tiers") else []

    def _composed(self, language: Language) -> str:
        if any(self.labels(language)):
            return " / ".join(labelled(row.label, row.amount) for row in self.rows(language))
        amounts = [self.money(option.amount, language) for option in self.options]
        if amounts[0][0].isdigit():
            # A currency that follows is written once.
            amounts[:-1] = (money.figure_of(option.amount) for option in self.options[:-1])
        joined = ("-" if self.kind == "range" else " / ").join(amounts) + self.per(language)
        return f"{_FROM[language]} {joined}" if self.kind == "from" else joined

    def _plain(self, language: Language) -> re.Match[str] | None:
        """Match a single amount whose currency and unit keep the shop's own spelling.

        Scripts have always given these as typed, and a changed word would buy the voice again.
        """
        plain = PLAIN.fullmatch(self.typed) if self.kind == "exact" else None
        if not plain or not (plain["before"] or plain["after"]) or plain["dash"]:
            return None
        is_foreign_to_reader = language == "en" and thai.RUN.search(self.typed.replace("฿", ""))
        return None if is_foreign_to_reader or (self.currency == money.BAHT and not self.unit) else plain

    def _stays_as_typed(self, language: Language) -> bool:
        plain = self._plain(language)
        # Beside an old price, both amounts are written in one notation.
        notation = r"(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d\d?)?" if self.on_sale() else r"(?!.*\d{4}$).*|\d+"
        return bool(plain and re.fullmatch(notation, plain["figure"]))


ASK = Price(kind="ask")


def labelled(label: str, amount: str) -> str:
    """Put a label before its amount, with a colon unless it is as plain as "M" or "เล็ก"."""
    is_clear = (SIZE_NAME.fullmatch(label) and not re.search("[a-z]", label)) or label.endswith(
        ("ชิ้น", "ขึ้นไป")
    )
    return f"{label} {amount}" if is_clear else f"{label}: {amount}"


@lru_cache(maxsize=4096)
def read_price(price_cell: str, old_price_cell: str = "") -> Price:
    """Read a row's price. An old price that is not higher, option for option, is left out.

    Raises RowError for a cell that can be read in two ways.
    """
    plain = plain_text(price_cell).strip()
    now = _read("price", plain)
    if now.kind == "none":
        return Price()
    olds = _old_amounts(now, _read("old_price", _bare_old_price(old_price_cell))) if now.entries else {}
    return Price(
        typed=plain,
        kind=now.kind,
        currency=now.currency or (money.BAHT if now.entries else ""),
        unit=now.unit,
        options=tuple(Option(**entry._asdict(), was=olds.get(entry)) for entry in now.entries),
    )


def read_old_price(old_price_cell: str) -> Price:
    """Read the old_price cell as a price of its own."""
    _read("old_price", plain := _bare_old_price(old_price_cell))
    return read_price(plain)


def _bare_old_price(old_price_cell: str) -> str:
    if not old_price_cell or means_none(old_price_cell):
        return ""
    return clean(_OLD_PRICE_MARKUP.sub("", old_price_cell))


def _read(column: str, plain: str) -> ParsedPrice:
    try:
        return read_cell(without_emoji(plain), is_old_price=column == "old_price")
    except TwoReadings as doubt:
        one, other = doubt.examples
        raise RowError(
            f'The {column} cell, "{quoted(plain)}", can be read in two ways. '
            f'Type it as "{one}" or as "{other}", then set the status to pending.',
            f'ช่อง {column} ("{quoted(plain)}") อ่านได้สองแบบ '
            f'กรุณาพิมพ์แบบ "{one}" หรือ "{other}" แล้วตั้งสถานะเป็น รอทำ',
        ) from None


def _old_amounts(now: ParsedPrice, old: ParsedPrice) -> dict[PriceEntry, Decimal]:
    """Pair each option with its old amount. The old price may omit the currency and unit, but name no others."""
    same_unit = unit_in(old.unit, "th") in ("", unit_in(now.unit, "th"))
    if not same_unit or old.currency not in ("", now.currency or money.BAHT):
        return {}
    by_place = not any(entry.label for entry in old.entries)
    if by_place and len(old.entries) == len(now.entries) and (old.kind == "range") == (now.kind == "range"):
        pairs = dict(zip(now.entries, old.entries, strict=True))
    elif (now.kind, old.kind) in (("sizes", "sizes"), ("tiers", "tiers"), ("tiers", "exact")):
        by_name = {_name(entry, now.kind): entry for entry in now.entries}
        if not all(_name(entry, now.kind) in by_name for entry in old.entries):
            return {}
        pairs = {by_name[_name(entry, now.kind)]: entry for entry in old.entries}
    else:
        return {}
    if any(before.amount < entry.amount for entry, before in pairs.items()):
        return {}
    return {entry: before.amount for entry, before in pairs.items() if before.amount > entry.amount}


def _ends_with(lead: str, label: str) -> bool:
    """Tell whether words end with one size's name. "S to L" and "S/M/L" lead up to several, and "a" is no size."""
    label = re.sub(r"(?i)^(?:size|ขนาด|ไซ[ซส]์) ?(?=[a-zก-๎])", "", label)
    name = "(?-i:A)" if label == "A" else re.escape(label)
    alone = r"(?<![a-zก-๎][/–-])(?<! to )(?<!ถึง)"
    linking = r"(?: ?(?:size|one|is|at|for|costs|only|just|ราคา|เพียง|:))* ?$"
    return bool(label and re.search(rf"(?i)(?<![a-z\d'’]){alone}{name}{linking}", lead[-80:]))


def _name(entry: PriceEntry, kind: PriceKind) -> str | int:
    return entry.min_quantity if kind == "tiers" else entry.label.casefold().replace(" ", "")


def _percent(option: Option) -> int:
    return int((option.was - option.amount) * 100 // option.was) if option.was else 0
