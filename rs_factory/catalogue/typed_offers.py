"""Finds in a person's words an offer that has ended or changed, and a product that is gone."""

import re
from collections.abc import Iterator, Mapping
from datetime import date, datetime

from rs_factory.catalogue.facts import Facts
from rs_factory.catalogue.notices import discounts_in, sale_words
from rs_factory.catalogue.products import Product
from rs_factory.catalogue.terms import dates_in
from rs_factory.errors import Text
from rs_factory.text.months import MONTHS
from rs_factory.text.numerals import numbers

Products = Mapping[str, Product]
# Where a title counts its items: "Three awards", "Cups: three picks", "Top 3", "ถ้วย 3 แบบ".
_COUNT = re.compile(
    r"(?i)(?:^|: |\btop )(\w+)(?= |$)(?! ?(?:inch|[cm]m\b|นิ้ว|ซม))|(\d+) ?(?:แบบ|อย่าง|รุ่น|อันดับ)"
)

_NO_LONGER = Text('says "{}", but that offer has ended or changed', 'บอกว่า "{}" แต่โปรนั้นหมดหรือเปลี่ยนไปแล้ว')


def unavailable_offers(
    text: str, current: Facts, products: Products, *, may_be_a_kind: bool
) -> Iterator[Text]:
    """Find an offer that has ended, and an item of a list that can no longer be bought."""
    yield from _ended_offers(text, products, current.moment)
    on_sale = sorted((each.name for each in products.values() if each.available), key=len, reverse=True)
    if may_be_a_kind and current.is_list and not all(each.available for each in products.values()):
        for count in _COUNT.finditer(text):
            if len(current.sources) in numbers(count[1] or count[2]):
                yield Text("a count with a product that is sold out", "จำนวนที่นับรวมสินค้าที่หมดแล้ว")
    for product in products.values() if current.is_list else ():
        if product.available or not (name := product.name):
            continue
        # "Gold Cup" is not named by "Large Gold Cup". In a title, it may be the kind of which that is one.
        longer = [re.escape(other) for other in on_sale if name.casefold() in other.casefold()]
        rest = re.sub("|".join(longer), " ", text, flags=re.IGNORECASE) if longer else text
        is_named = re.search(rf"(?i)(?<![a-z\d]){re.escape(name)}(?:e?s)?(?![a-z\d])", rest)
        if is_named and not (longer and may_be_a_kind):
            yield Text(f"{name}, which is sold out or withdrawn", f"{name} ซึ่งหมดหรือเลิกขายแล้ว")


def _ended_offers(text: str, products: Products, now: datetime) -> Iterator[Text]:
    """Find the last day of an offer that the row still has, and that has ended."""
    running = {each.at(now).last_day for each in products.values()}
    for product in products.values():
        if (day := product.last_day) and day not in running and _day_as_typed(text, day):
            name = product.name
            yield Text(
                f"the offer{name and ' on '}{name}, which has ended",
                f"โปร{name and f'ของ {name} '}ซึ่งหมดไปแล้ว",
            )


def changed_offers(text: str, products: Products, as_made: Products, now: datetime) -> Iterator[Text]:
    """Find a discount, a last day or words of a sale that may belong to an offer which is no longer there."""
    current = [each.at(now) for each in products.values() if each.available]
    earlier = [*products.values(), *as_made.values()]
    lost = set().union(*map(_percents_off, earlier)).difference(*map(_percents_off, current))
    for off in discounts_in(text) if lost else ():
        if off.high in lost:
            yield _NO_LONGER.format(off.words)
    for day in sorted({each.last_day for each in earlier if each.last_day} - {e.last_day for e in current}):
        if typed := _day_as_typed(text, day):
            yield _NO_LONGER.format(typed)
    if any(map(_is_on_offer, earlier)) and not any(map(_is_on_offer, current)):
        yield from map(_NO_LONGER.format, filter(None, [sale_words(text)]))


def _is_on_offer(product: Product) -> bool:
    return product.price.on_sale() or product.offer_ends is not None


def _percents_off(product: Product) -> set[int]:
    """Return each discount as people round it: down, to the nearest, or to the nearest five."""
    exact = [100 - each.amount * 100 / each.was for each in product.price.options if each.was]
    return {percent for each in exact for percent in (int(each), round(each), 5 * round(each / 5))}


def _day_as_typed(text: str, day: date) -> str:
    """Return the words in which a text gives a day, such as "14 ม.ค." or "Jan 14th", or blank."""
    for named in dates_in(text):
        if named.high == day.day and named.unit == MONTHS[day.month - 1].en:
            return named.words
    years = "|".join(f"(?:{year // 100})?{year % 100:02}" for year in (day.year, day.year + 543))
    forms = (
        rf"0?{day.day}[/.-]0?{day.month}[/.-](?:{years})(?!\d)",
        # With no year and no such word, "1/2" is a half.
        rf"(?:until|till|ends|ถึง|หมดเขต)(?:วันที่)? ?0?{day.day}/0?{day.month}(?![\d/])",
        day.isoformat(),
    )
    found = re.search(rf"(?i)(?<!\d)(?:{'|'.join(forms)})", text)
    return found[0] if found else ""
