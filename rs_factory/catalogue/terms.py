"""Reads the figures that a sentence gives with a unit: its periods, percentages, measures and dates."""

import re
from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal
from typing import NamedTuple

from rs_factory.catalogue.claim_words import (
    CLAUSE_START,
    MEASURES,
    PERIOD_TOPICS,
    TIME_UNITS,
    either,
    kinds_in,
)
from rs_factory.catalogue.materials import materials_in
from rs_factory.text import thai
from rs_factory.text.months import MONTHS
from rs_factory.text.numerals import NUMBER, value_of

_FIGURES = re.compile(
    rf"(?i)(?<![a-z\d])(?:(?P<low>{NUMBER}) ?(?:[-–~]|to|or|and|ถึง) ?)?(?P<high>{NUMBER})\+?[ -]?"
    r"(?:(?:full|whole|working|business) |กว่า)?"
)
_A_PERIOD = re.compile(
    r"(?i)\b(?:(?<=within )an?|(?<=in )an?|an?(?: full)?(?= \w+(?:['’]s?)? (?:guarantee|warranty))"
    r"|(?<=guaranteed for )a)"
    r"(?= (?:year|month|week|day|hour))"
)
# "Hot for 12 hours and cold for 24."
_UNIT_LEFT_OUT = re.compile(
    r"(?i)\d (hours|days|months|years)\b[a-z ,]{1,30} for (?:up to )?\d+(?=[.,!]?$|[.,] )"
)
_DATES = [
    re.compile(
        rf"(?<![\d.,])(\d\d?)(?:st|nd|rd|th)?(?: of)? ?(?:{each.en[:3]}(?:{each.en[3:]})?\b|{each.informal}"
        rf"|{re.escape(each.abbreviation)})"
        rf"|\b{each.en[:3]}(?:{each.en[3:]})? (?:the )?(\d\d?)(?!\d)"
    )
    for each in MONTHS
]
_PERCENT = either(r"per ?cent", "%|เปอร์เซ")
_HALF_PRICE = either(r"half.(?:the )?price", "ครึ่งราคา")
_OFF_BEFORE = either(
    r"sav\w+|discount\w*|reduced|down|sale", "ลด|ประหยัด|ถูกลง", r"(?: ?[a-z]+){,3}[ก-๎]{,12}:? ?$"
)
_OFF_AFTER = re.compile(r"(?i) (?:off|discount|saving|cheaper|less)\b")
# The same length of time has one form: 12 months are a year, and 48 hours are two days.
_IN_SMALLEST = {
    "year": (12, "month"),
    "week": (10080, "minute"),
    "day": (1440, "minute"),
    "hour": (60, "minute"),
}


class Term(NamedTuple):
    """A figure with its unit, and what the words around it say that it is about."""

    words: str
    low: Decimal
    high: Decimal
    unit: str
    # The likeliest first.
    topics: tuple[str, ...] = ()


def terms_in(sentences: Iterable[str]) -> list[Term]:
    return [term for one in sentences for term in (*measures_in(one), *periods_in(one), *percents_in(one))]


def periods_in(sentence: str) -> Iterator[Term]:
    sentence, last = _UNIT_LEFT_OUT.sub(r"\g<0> \1", _A_PERIOD.sub("1", sentence)), 0
    for figures, unit, end in _with_units(sentence, TIME_UNITS):
        before, after = sentence[max(last, figures.start() - 80) : figures.start()], sentence[end : end + 60]
        # English may name it straight after: "a 3-day guarantee", "20 years of experience".
        named = re.match(r"(?i)(?:['’]s?)?(?: of)?(?: (?!and|with|but|or)[a-z-]+){1,2}", after)
        next_to = _topics(named[0]) if named else []
        topics = next_to + _topics(CLAUSE_START.split(before)[-1])[::-1]
        # A Thai phrase that starts "it takes" leaves an earlier phrase's guarantee or returns behind.
        if re.search(" (?:ใช้เวลา|รอ)[ก-๎]* ?$", before):
            topics = [topic for topic in topics if topic in ("delivery", "making")]
        if not topics and not re.search(r"\d", after):
            topics = _topics(CLAUSE_START.split(after)[0]) if thai.detect(after) == "en" else []
        scale, smallest = _IN_SMALLEST.get(unit, (1, unit))
        low, high = (value_of(figures[end] or figures["high"]) * scale for end in ("low", "high"))
        yield Term(sentence[figures.start() : end], low, high, smallest, tuple(topics))
        last = end + (named.end() if named and next_to else 0)


def percents_in(sentence: str) -> Iterator[Term]:
    """Find the percentages. The topic of one is "off", or else the material that it is the share of."""
    for half in _HALF_PRICE.finditer(sentence):
        yield Term(half[0], Decimal(50), Decimal(50), "%", ("off",))
    for figures, _, end in _with_units(sentence, {"%": _PERCENT}):
        before, after = sentence[max(0, figures.start() - 40) : figures.start()], sentence[end : end + 24]
        if _OFF_BEFORE.search(before) or _OFF_AFTER.match(after):
            topics = ["off"]
        else:
            sides = [
                " ".join(re.split(r"[,.\d]", after)[0].split()[:2]),
                " ".join(re.split("[,.%]", before)[-1].split()[-1:]),
            ]
            leads = thai.detect(sentence) == "th" or re.match(
                r"\D*?[a-z]:? \d+%(?:,| \w+:? \d+%$|$)", sentence
            )
            topics = next(filter(None, map(materials_in, sides[::-1] if leads else sides)), [])
        share = value_of(figures["high"])
        yield Term(sentence[figures.start() : end], share, share, "%", tuple(topics))


def measures_in(sentence: str) -> Iterator[Term]:
    for figures, unit, end in _with_units(sentence, MEASURES):
        size = value_of(figures["high"])
        yield Term(sentence[figures.start() : end], size, size, unit)


def dates_in(sentence: str) -> Iterator[Term]:
    """Find each day of a month. Its unit is the month's name."""
    for month, pattern in zip(MONTHS, _DATES, strict=True):
        for found in pattern.finditer(sentence):
            day = Decimal(found[1] or found[2])
            yield Term(found[0], day, day, month.en)


def _with_units(
    sentence: str, units: Mapping[str, re.Pattern[str]]
) -> Iterator[tuple[re.Match[str], str, int]]:
    for figures in _FIGURES.finditer(sentence):
        for unit, words in units.items():
            if named := words.match(sentence, figures.end()):
                yield figures, unit, named.end()
                break


def _topics(text: str) -> list[str]:
    return kinds_in(text, PERIOD_TOPICS)
