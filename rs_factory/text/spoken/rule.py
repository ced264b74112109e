"""Defines a rule, which says a stretch of text that is not said as written, and the ways of saying a number."""

import re
from collections.abc import Callable
from typing import NamedTuple

from rs_factory.errors import Language, Text
from rs_factory.text.numerals import plain_number

START = r"(?<![A-Za-z\d])"
_POINT = Text(" point ", "จุด")
_LONGEST_NUMBER = 12


class Said(NamedTuple):
    words: str
    end: int | None = None  # if not the end of the match
    is_guess: bool = False


class Rule(NamedTuple):
    pattern: str
    # None passes the stretch on to the later rules.
    say: Callable[[re.Match[str], Language], str | Said | None]


def fixed(pattern: str, said: Text) -> Rule:
    return Rule(pattern, lambda _, language: said[language])


def follows(pattern: str, match: re.Match[str]) -> bool:
    """Return whether the text just before the match ends in `pattern`, in any case."""
    before = match.string[max(0, match.start() - 30) : match.start()]
    return bool(re.search(f"(?:{pattern})$", before, re.IGNORECASE))


def precedes(pattern: str, match: re.Match[str]) -> bool:
    return bool(re.compile(pattern, re.IGNORECASE).match(match.string, match.end()))


def join(parts: list[str], language: Language) -> str:
    return ("" if language == "th" else " ").join(filter(None, parts))


def say_digits(digits: str, language: Language) -> str:
    return join([say_number(digit, language) for digit in digits], language)


def say_number(typed: str, language: Language) -> str:
    whole, _, decimals = plain_number(typed).partition(".")
    if len(whole) > _LONGEST_NUMBER or (len(whole) > 1 and int(whole[0]) == 0):
        said = say_digits(whole, language)
    else:
        said = _in_words(int(whole), lang=language).replace(",", "")
    return said + _POINT[language] + say_digits(decimals, language) if decimals else said


def say_ordinal(number: int, language: Language) -> str:
    return f"ที่{say_number(str(number), language)}" if language == "th" else _in_words(number, to="ordinal")


def say_year(year: int, language: Language) -> str:
    return say_number(str(year), language) if language == "th" else _in_words(year, to="year")


def _in_words(number: int, **options: str) -> str:
    from num2words import num2words  # late, since it loads some sixty languages

    return str(num2words(number, **options))
