"""Says what is spelled rather than counted: phone numbers, web addresses and model codes."""

import re

from rs_factory.errors import Language, Text
from rs_factory.text import thai
from rs_factory.text.numerals import NUMBER, PHONE
from rs_factory.text.spoken.quantities import say_unit
from rs_factory.text.spoken.rule import START, Rule, Said, join, say_digits, say_number
from rs_factory.text.spoken.units import MEASURE, TO, UNIT

_ADDRESS_SIGNS = {
    "@": Text(" at ", " แอด "),
    ".": Text(" dot ", " ดอท "),
    "/": Text(" slash ", " สแลช "),
    "_": Text(" underscore ", " ขีดล่าง "),
    "-": Text(" dash ", " ขีด "),
}
_THAI_LETTER_NAMES = "เอ บี ซี ดี อี เอฟ จี เอช ไอ เจ เค แอล เอ็ม เอ็น โอ พี คิว อาร์ เอส ที ยู วี ดับเบิลยู เอ็กซ์ วาย แซด"
_LETTERS_IN_THAI = dict(zip("ABCDEFGHIJKLMNOPQRSTUVWXYZ", _THAI_LETTER_NAMES.split(), strict=True))
_ENGLISH_IN_THAI = dict(enumerate("วัน ทู ทรี โฟร์ ไฟว์ ซิกซ์ เซเว่น เอท ไนน์ เท็น".split(), 1))  # noqa: SIM905
# Letters after a figure that may be a unit, a scale or part of a name: 500G, 1.5M, 30s, 250ct.
_UNCLEAR = re.compile(r"\d{3,}[a-z]{2,3}|\d{2,}[Gs]|(?!3M)[\d.]+M")


def _phone(match: re.Match[str], language: Language) -> str:
    groups = re.findall(r"\d+", match[0])
    if len(groups) == 1:
        groups = [groups[0][:-7], groups[0][-7:-4], groups[0][-4:]]
    said = [say_digits(group, language) for group in groups if group]
    plus = Text(" plus ", "บวก")[language] if match[0].startswith("+") else ""
    return plus + (" " if language == "th" else ", ").join(said)


def _address(match: re.Match[str], language: Language) -> str:
    def say(part: re.Match[str]) -> str:
        sign = _ADDRESS_SIGNS.get(part[0])
        return sign[language] if sign else f" {say_digits(part[0], language)} "

    return re.sub(r"\d+|[@./_-]", say, re.sub(r"^(?:https?://)?(?:www\.)?|/$", "", match[0]))


def _code(match: re.Match[str], language: Language) -> Said:
    """Say a model code: its capitals by name, and a run of three or more digits one by one."""

    def say(part: str) -> str:
        if part[0].isalpha():
            is_word = len(part) > 4 or (len(part) > 1 and not part.isupper())
            return part if is_word else _letters(part, language)
        return (say_digits if len(part) > 2 and part.isdecimal() else say_number)(part, language)

    groups = (re.findall(f"{NUMBER}|[A-Za-z]+", group) for group in match[0].split("-"))
    said = " ".join(join([say(part) for part in group], language) for group in groups)
    return Said(said, is_guess=bool(_UNCLEAR.fullmatch(match[0])))


def _letters(typed: str, language: Language) -> str:
    # An English voice takes a lone A for the article, and says "uh".
    names = _LETTERS_IN_THAI if language == "th" else {"A": "eigh"}
    return join([names.get(letter, letter) for letter in typed.upper()], language)


def _in_one(match: re.Match[str], language: Language) -> str | None:
    count = int(match["count"])
    if language == "th":
        return f"{_ENGLISH_IN_THAI.get(count) or say_number(str(count), language)}อินวัน"
    return None if re.search("[- ]..[- ]", match[0]) else f"{say_number(str(count), language)} in one"


def _series(match: re.Match[str], language: Language) -> Said:
    parts = re.findall(r"\d+", match[0])
    said = " ".join(say_number(str(int(part)), language) for part in parts)
    if unit := re.compile(f" ?({MEASURE})").match(match.string, match.end()):
        return Said(join([said, say_unit(unit[1], language, many=True)], language), unit.end())
    return Said(said, is_guess=len(parts) == 3 and "/" in match[0])


def _size_range(match: re.Match[str], language: Language) -> str:
    sizes = re.split(" ?[-–] ?", match[0])
    return TO[language].join(
        join([say_number(size[0], language), _letters(size[1:], language)], language)
        if size[0].isdecimal()
        else _letters(size, language)
        for size in sizes
    )


def _word(match: re.Match[str], _: Language) -> str:
    return match[0].rstrip("-")


def _picture_height(match: re.Match[str], language: Language) -> str | None:
    halves = (match[0][:-3], match[0][-3:-1])
    return f"{' '.join(say_number(half, language) for half in halves)} P" if language == "en" else None


def _version(match: re.Match[str], language: Language) -> str:
    return Text(" point ", "จุด")[language].join(say_number(part, language) for part in match[0].split("."))


_NAME = r"[A-Za-z0-9][A-Za-z0-9_-]{0,62}"
_DOMAIN = rf"(?:{_NAME}\.){{1,4}}(?:com|net|org|co|th|io|me|ee|shop|store|biz|info|example)(?![A-Za-z])"
_NOUN = "[A-Z]?[a-z]{4,}|(?i:psi|rpm|gsm|cc|dpi|ppi|fps|bar|btu)"
_CODE_PART = f"(?:{NUMBER}|[A-Za-z]++)"

CONTACTS = (
    Rule(rf"{START}(?:https?://|{_NAME}(?:\.{_NAME}){{0,3}}@)?{_DOMAIN}(?:/(?:@?{_NAME})?)*", _address),
    # "@350 baht" is a price.
    Rule(rf"{START}@(?!{NUMBER} ?(?:บาท|฿|baht|\.-)){_NAME}(?:\.{_NAME})*", _address),
    Rule(PHONE, _phone),
)
SERIES = (
    # With a unit, as in 30/35/40 cm, these are sizes, and the last is said with it.
    Rule(rf"\d{{1,4}}(?:(?:/\d{{1,4}}){{2,20}}+(?! ?{UNIT})|(?:-\d{{1,4}}){{2,20}})(?![\d,]|\.\d)", _series),
    Rule(rf"{START}(?P<count>\d\d?)[- ]?(?i:in)[- ]?1(?![\d]|[.,]\d)", _in_one),
    Rule(r"(?<![\d.])\d{1,3}(?:\.\d\d?){2,3}(?![\d.]?\d)", _version),
    Rule(rf"{START}(?:X?S|M) ?[-–] ?[2-9]XL(?![A-Za-z])", _size_range),
    Rule(rf"{START}(?:480|720|1080|1440|2160)[Pp](?![A-Za-z\d])", _picture_height),
    # A word typed hard against a measure, which is no model code: Weight70kg.
    Rule(rf"{START}[A-Za-z][a-z]{{3,20}}-?(?={NUMBER}(?:(?:kg|[cm]m|ml)\b|[\"”]))", _word),
    # A count typed hard against its noun: 100sheets.
    Rule(
        rf"{START}(?P<count>[1-9]\d{{2,5}})(?!{UNIT}|plus|ultra|pro|mini)(?P<noun>{_NOUN})\b",
        lambda match, language: f"{say_number(match['count'], language)} {match['noun']}",
    ),
)
CODE = Rule(rf"(?:{START}[A-Za-z]++-?)?{NUMBER}(?:{_CODE_PART}|-{NUMBER}|-[A-Z]++(?![a-z]))*", _code)
INITIALS = Rule(
    rf"(?:(?<={thai.LETTER})|(?<={thai.LETTER} ))[B-DF-HJ-NP-TV-XZ]{{2,4}}(?![A-Za-z])",
    lambda match, language: _letters(match[0], language),
)
