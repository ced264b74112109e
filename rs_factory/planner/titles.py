"""Writes the planner's words that go out: an occasion's opening, and the titles of collections and guides."""

import math
import re
from collections.abc import Sequence
from decimal import Decimal

from rs_factory.catalogue.prices import Price
from rs_factory.errors import Language, Text
from rs_factory.text import detect

COLLECTION_SIZE = 3
# Each is as true on the day as before it, and promises nothing.
_OPENINGS = (
    Text("Ready for {}?", "พร้อมรับ{}หรือยัง"),
    Text("An idea for {}", "ไอเดียดี ๆ สำหรับ{}"),
    Text("Shopping for {}?", "กำลังหาของสำหรับ{}อยู่ไหม"),
    Text("Our pick for {}", "ร้านเลือกมาให้สำหรับ{}"),
)
_ROUND_AMOUNTS = (10, 15, 20, 25, 30, 35, 40, 50, 60, 75, 80, 100, 150)
_LONGEST_CATEGORY = 30
# Categories that say whom a product is for, by the word for those people.
_FOR_WHOM = {
    whom: re.compile(rf"(?i)(?:for )?(?:{words})['’]?s?['’]?")
    for whom, words in {
        "men": "m[ae]n|male|gent|him",
        "women": "wom[ae]n|female|lady|ladie|her",
        "children": "kid|child|children",
        "boys": "boy",
        "girls": "girl",
        "babies": "baby|babie",
        "pets": "pet",
        "dogs": "dog",
        "cats": "cat",
    }.items()
}
# A category that is no kind of product, or that makes a promise which the products may not keep.
_NO_KIND = re.compile(
    r"(?i)^(?:all|others?|misc\w*|general|default|products?|items?|shop|uncategori[sz]ed)$"
    r"|\b(?:all products|sale|clearance|outlet|deals?|offers?|promo\w*|discount\w*|featured|best ?sell\w+|under|off)\b"
    r"|(?<![\w-])(?<!\w )free\b|^new(?: in| arrivals?| products?)?$|[%$฿£€]"
    "|^(?:สินค้า)?(?:อื่น ?ๆ?|ทั่วไป|ทั้งหมด|แนะนำ|ใหม่)$|มาใหม่|ขายดี|ลดราคา|โปรโมช|ล้างสต|ฟรี|บาท"
)
# A category that can be counted. "Glass" and "Boots" cannot, and "LED Signs" would lose its capitals.
_PLURAL = re.compile(
    r"(?!(?i:.*(?:sports|news|christmas|outdoors|clothes|goods|wares|[mt]ics|nics|ness|mens|kids|series|skis"
    r"|boots|shoes|sneakers|sandals|socks|gloves|jeans|pants|shorts|trousers|leggings|glasses|goggles|earrings))$)"
    r"(?:[A-Za-z][a-z]+ )?[A-Za-z][a-z]+[^su'\W]s"
)
# One that can stand before "picks", as "Home" and "Outdoor" can.
_SINGULAR = re.compile(r"(?!(?i:christmas|easter|halloween|thai)$)[A-Za-z][a-z]+(?:[a-rt-z]|ss)")


def opening(occasion: Text, language: Language, turn: int) -> str:
    """Return a first line in the occasion's words, or blank if it has no name in this language."""
    name = occasion[language]
    words = _OPENINGS[turn % len(_OPENINGS)][language]
    return words.format(name).strip() if _reads_in(name, language) else ""


def ceiling_of(prices: Sequence[Price]) -> tuple[Decimal, str] | None:
    """Return a round amount that every size of every product costs less than, with its currency."""
    are_alike = len({(price.currency, price.unit) for price in prices}) == 1 and not prices[0].unit
    if not are_alike or any(price.kind not in ("exact", "range", "sizes") for price in prices):
        return None
    highest = max(amount for price in prices for amount in price.amounts())
    step = Decimal(10) ** max(0, math.floor(math.log10(highest or 1)) - 1)
    return next(step * each for each in _ROUND_AMOUNTS if step * each > highest), prices[0].currency


def collection_title(category: str, language: Language, under: str) -> str:
    """Return a title such as "Three awards under 500 baht". `under` is an amount as shown, or blank."""
    kind = category if can_title(category, language) else ""
    if language == "th":
        return f"{kind or 'สินค้า'} 3 แบบ {f'ราคาไม่ถึง {under}' if under else 'ที่ร้านแนะนำ'}"
    ending = f"under {under}" if under else "to choose from"
    if whom := _for_whom(kind):
        return f"Three picks {f'under {under} ' if under else ''}for {whom}"
    if _PLURAL.fullmatch(kind):
        return f"Three {kind.lower()} {ending}"
    if _SINGULAR.fullmatch(kind):
        return f"Three {kind.lower()} picks {ending}"
    return f"{kind}: three picks {ending}" if kind else f"Three picks {ending}"


def guide_title(category: str, language: Language, part: int) -> str:
    english = f"A buying guide for {whom}" if (whom := _for_whom(category)) else f"{category}: a buying guide"
    title = Text(english, f"คู่มือเลือกซื้อ{' ' * category[0].isascii()}{category}")[language]
    return title + Text(f", part {part}", f" ตอนที่ {part}")[language] * (part > 1)


def can_title(category: str, language: Language) -> bool:
    is_a_kind = 0 < len(category) <= _LONGEST_CATEGORY and not _NO_KIND.search(category)
    return is_a_kind and _reads_in(category, language)


def _for_whom(category: str) -> str:
    return next((whom for whom, words in _FOR_WHOM.items() if words.fullmatch(category)), "")


def _reads_in(words: str, language: Language) -> bool:
    """Tell whether words may stand in a sentence. English names are usual in Thai, but not Thai ones in English."""
    return language == "th" or detect(words) == "en"
