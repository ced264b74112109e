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
_ROUND_AMOUNTS = (10, 15, 20, 25, 30, 40, 50, 60, 75, 80, 100, 150)
_LONGEST_CATEGORY = 30
# A category that can be counted. "Womens", "Glass" and "Kids" cannot, and "LED Signs" would lose its capitals.
_PLURAL = re.compile(
    r"(?!(?i:(?:wo)?mens|kids|boys|girls|ladies|babies|pets|dogs|cats|sports|news|christmas|outdoors|clothes)$)"
    r"(?:[A-Za-z][a-z]+ )?[A-Za-z][a-z]+[^su'\W]s"
)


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
    if _PLURAL.fullmatch(kind):
        return f"Three {kind.lower()} {ending}"
    return f"{kind}: three picks {ending}" if kind else f"Three picks {ending}"


def guide_title(category: str, language: Language, part: int) -> str:
    title = Text(f"{category}: a buying guide", f"คู่มือเลือกซื้อ{' ' * category[0].isascii()}{category}")[language]
    return title + Text(f", part {part}", f" ตอนที่ {part}")[language] * (part > 1)


def can_title(category: str, language: Language) -> bool:
    return 0 < len(category) <= _LONGEST_CATEGORY and _reads_in(category, language)


def _reads_in(words: str, language: Language) -> bool:
    """Tell whether words may stand in a sentence. English names are usual in Thai, but not Thai ones in English."""
    return language == "th" or detect(words) == "en"
