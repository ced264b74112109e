"""Says dates, years, decades and times of day."""

import re
from datetime import date

from rs_factory.errors import Language
from rs_factory.text.months import MONTHS
from rs_factory.text.spoken.rule import (
    START,
    Rule,
    Said,
    follows,
    precedes,
    say_digits,
    say_number,
    say_ordinal,
    say_year,
)
from rs_factory.text.spoken.units import CURRENCY, MEASURE, TO

_BUDDHIST_ERA = 543
_FIRST_BUDDHIST_YEAR = 2400
_BEFORE_DATE = (
    r"(?:\b(?:until|till|ends?|on|by|before|exp|expires?|date|mfg)|ถึง|วันที่|หมดอายุ|หมดเขต|ผลิต)[.:]? ?"
)
_BEFORE_DECADE = r"(?:\b(?:the|your|their|early|late|mid|retro|vintage)|ยุค)[ -]?"
_SALE = "sale|deal|promo|โปร|ลด|ดีล|แคมเปญ|เซล"
_YEAR = r"(?:19|2[05๐๕]|๒[๐๕])\d\d"
_SHORT_MONTH = rf"(?P<month>Sept|{'|'.join(month.en[:3] for month in MONTHS if month.en != 'May')})\b"
_DAY = r"(?:[12]\d|3[01]|0?[1-9])(?:st|nd|rd|th)?"
_DAYS = rf"(?P<days>{_DAY}(?: ?[-–] ?{_DAY})?)"
_AND_YEAR = rf"(?:\.?,? (?P<year>{_YEAR})(?![\d%]| ?{CURRENCY}))?"


def _in_digits(match: re.Match[str], language: Language) -> Said | None:
    typed = re.findall(r"\d+", match[0])
    first, second, third = numbers = [int(part) for part in typed]
    if len(typed[0]) == 4:
        year, month, day = numbers
    else:
        # Sizes and models run in order, as in 8/10/12.
        is_run = first < second < third or first > second > third
        is_padded = any(int(part[0]) == 0 for part in typed)
        is_likely = match["mark"] == "/" and (is_padded or not is_run)
        if len(typed[2]) == 2 and not (is_likely or follows(_BEFORE_DATE, match)):
            return None
        day, month = (second, first) if second > 12 else (first, second)
        year = third if third > 99 else third + (2500 if language == "th" and third >= 50 else 2000)
    try:
        date(_western(year), month, day)
    except ValueError:
        return None
    # Thailand puts the day first. English is written both ways.
    is_guess = language == "en" and len(typed[0]) < 4 and day <= 12 and day != month
    return Said(_say_date([day], month, year, language), is_guess=is_guess)


def _month_and_year(match: re.Match[str], language: Language) -> str:
    month, year = map(int, match[0].split("/"))
    return _say_date([], month, year, language)


def _with_short_month(match: re.Match[str], language: Language) -> str:
    month = next(number for number, name in enumerate(MONTHS, 1) if name.en.startswith(match["month"]))
    days = [int(day) for day in re.findall(r"\d+", match["days"])]
    return _say_date(days, month, int(match["year"] or 0), language)


def _say_date(days: list[int], month: int, year: int, language: Language) -> str:
    name = MONTHS[month - 1]
    if language == "th":
        said = TO.th.join(say_number(str(day), language) for day in days) + name.th
        return f"{said} {say_year(year, language)}" if year else said
    said = f"{name.en} {TO.en.join(say_ordinal(day, language) for day in days)}".strip()
    return f"{said}{',' * bool(days)} {say_year(_western(year), language)}" if year else said


def _western(year: int) -> int:
    return year - _BUDDHIST_ERA if year >= _FIRST_BUDDHIST_YEAR else year


def _decade(match: re.Match[str], language: Language) -> str | None:
    digits = match["digits"]
    # 30s may be seconds.
    if match[0] == f"{digits}s" and int(digits) < 70 and not follows(_BEFORE_DECADE, match):
        return None
    if language == "th":
        return ("" if follows("ยุค ?", match) else "ยุค") + say_digits(digits, language)
    said = say_year(int(digits), language)
    return f"{said[:-1]}ies" if said.endswith("y") else f"{said}s"


def _years(match: re.Match[str], language: Language) -> str | None:
    first, last = map(int, re.findall(r"\d+", match[0]))
    return TO[language].join(say_year(year, language) for year in (first, last)) if first < last else None


def _sale_day(match: re.Match[str], language: Language) -> str | None:
    """Say a marketplace's sale day, such as 11.11, as two numbers and not as a decimal."""
    is_a_sale = follows(rf"(?:{_SALE})\D{{,12}}", match) or precedes(rf"\D{{,12}}(?:{_SALE})", match)
    return " ".join([say_number(match["day"], language)] * 2) if is_a_sale else None


def _times(match: re.Match[str], language: Language) -> str:
    def say(hour: str, minute: str) -> str:
        hours, minutes = (say_number(str(int(part)), language) for part in (hour, minute))
        if language == "th":
            return f"{hours}นาฬิกา{minutes}นาที" if int(minute) else f"{hours}นาฬิกา"
        if int(minute) == 0:
            return f"{hours} o'clock" if int(hour) <= 12 else f"{hours} hundred"
        return f"{hours} oh {minutes}" if int(minute) < 10 else f"{hours} {minutes}"

    return TO[language].join(say(*time) for time in re.findall(r"(\d+)[:.](\d\d)", match[0]))


def _hours(match: re.Match[str], language: Language) -> str:
    hours = re.findall(r"(\d+)(..)", match[0])
    return TO[language].join(f"{say_number(hour, language)} {half}" for hour, half in hours)


_TIME = r"[012๐-๒]?\d[:.][0-5๐-๕]\d"
_CLOCK = r"[012๐-๒]?\d:[0-5๐-๕]\d"
_ALONE = r"(?<![\dA-Za-z/])(?<!\d[.,])"
_NO_MORE = rf"(?![\dA-Za-z/]|[.,]\d| ?(?:{MEASURE}|{CURRENCY}))"
_BEFORE_YEAR = (
    r"(?<=[Ss]ince )|(?<=\b[Ii]n )|(?<=\bof )|(?<=[Ee]st\. )"
    r"|(?:(?<=irca )|(?<=intage )|(?<=riginal )|(?<=©)|(?<=© ))(?=19)"
)
RULES = (
    Rule(rf"{START}(?<![:.])\d\d?[ap]m[-–]\d\d?[ap]m\b", _hours),
    Rule(rf"{_TIME}(?: ?[-–] ?{_TIME})? ?น\.|{_CLOCK}(?: ?[-–] ?{_CLOCK})?(?!\d)", _times),
    Rule(rf"{_ALONE}\d\d?(?P<mark>[-/.])\d\d?(?P=mark)(?:{_YEAR}|\d\d){_NO_MORE}", _in_digits),
    Rule(rf"{_ALONE}{_YEAR}(?P<mark>[-/.])\d\d?(?P=mark)\d\d?{_NO_MORE}", _in_digits),
    Rule(rf"{_ALONE}(?:0?[1-9]|1[012])/{_YEAR}{_NO_MORE}", _month_and_year),
    Rule(rf"{_ALONE}(?<!-)(?:19|20)\d\d[-–](?:19|20)\d\d(?!-){_NO_MORE}", _years),
    Rule(rf"{_ALONE}(?P<day>1[012])\.(?P=day){_NO_MORE}", _sale_day),
    Rule(rf"{START}{_SHORT_MONTH}\.? {_DAYS}(?![:%]){_NO_MORE}{_AND_YEAR}", _with_short_month),
    Rule(rf"{START}(?<!\d[.,]){_DAYS} ?{_SHORT_MONTH}{_AND_YEAR}", _with_short_month),
    Rule(rf"{START}['’‘]?(?P<digits>(?:1[89]|20)\d0|[2-9]0)['’]?s(?![A-Za-z\d])", _decade),
    Rule(
        r"\d{1,6}(?=(?:st|nd|rd|th)(?![A-Za-z]))..",
        lambda day, language: say_ordinal(int(day[0][:-2]), language),
    ),
    Rule(
        rf"(?:{_BEFORE_YEAR})(?:19|20)\d\d(?![\w%-]|[.,]\d| ?(?:{MEASURE}|{CURRENCY}))",
        lambda year, language: say_year(int(year[0]), language),
    ),
)
