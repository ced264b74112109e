"""Says two numbers with a slash or colon between them: a fraction, a rating, a ratio or a house number."""

import math
import re
import unicodedata

from rs_factory.errors import Language, Text
from rs_factory.text.spoken.quantities import say_unit
from rs_factory.text.spoken.rule import Rule, Said, follows, join, precedes, say_number, say_ordinal
from rs_factory.text.spoken.units import BY, MEASURE

_GLYPH = "[¼-¾⅐-⅞]"
_PARTS = (2, 3, 4, 5, 6, 8, 10, 16, 32, 64)
_EVERYDAY = {
    (1, 2): Text("a half", "ครึ่ง"),
    (1, 4): Text("a quarter", "เศษหนึ่งส่วนสี่"),
    (3, 4): Text("three quarters", "เศษสามส่วนสี่"),
}
_BEFORE_SHARE = r"(?:save|by|ลด|ลดไป|ลดถึง|ประหยัด|เหลือ|เพียง) ?"
_AFTER_SHARE = r" ?(?:(?:off?|less|more|the|cups?|inch(?:es)?|in|carats?|ct)\b|ของ|นิ้ว|ถ้วย|ช้อน|ส่วน)"
_BEFORE_RATING = r"(?:rat(?:ed|ing)s?|scores?d?|reviews?|stars?|คะแนน|รีวิว|เรตติ้ง|ดาว|พอใจ)\D{0,12}"
_AFTER_RATING = r" ?(?:stars?|rating|points|customers|people|ดาว|คะแนน)"


def _rating(match: re.Match[str], language: Language) -> str | None:
    score, most = match["score"].replace(",", "."), match["most"]
    is_named = follows(_BEFORE_RATING, match) or precedes(_AFTER_RATING, match)
    # Not a size or a phone: "7.5/10 cm", "Mate 10/10 Pro".
    is_other = precedes(f" ?(?-i:{MEASURE}|[A-Z])", match)
    is_plain = ("." in score or float(score) == float(most)) and not is_other
    if float(score) > float(most) or not (is_named or is_plain) or follows(r"sizes?:? ?|ไซ[สซ]์ ?", match):
        return None
    out_of = Text("out of", "เต็ม")[language]
    return join([say_number(score, language), out_of, say_number(most, language)], language)


def _fraction(match: re.Match[str], language: Language) -> Said | None:
    top, bottom = map(int, re.split("[/⁄]", unicodedata.normalize("NFKC", match["fraction"])))
    whole, unit = match["whole"], match["unit"]
    if match["fraction"][0].isdecimal():
        # Sizes and models come in neighbouring pairs too: 7/8, 15/16.
        is_usual = bottom in (8, 16, 32, 64) and top + 1 < bottom
        is_share = follows(_BEFORE_SHARE, match) or precedes(_AFTER_SHARE, match)
        is_meant = (top, bottom) in (*_EVERYDAY, (1, 3)) or is_usual or is_share or unit
        if not (0 < top < bottom and bottom in _PARTS and math.gcd(top, bottom) == 1 and is_meant):
            return None
    name = say_unit(unit, language, many=bool(whole)) if unit else ""
    said = _say_fraction(top, bottom, language, is_measured=bool(unit or whole))
    if not whole:
        parts = [said, "of an" if name[:1] in ("i", "o") else "of a", name]
        parts = parts if name and language == "en" and bottom != 2 else [said, name]
    elif language == "en":
        parts = [say_number(whole, language), "and", said, name]
    elif bottom == 2:
        parts = [say_number(whole, language), name, said]
    else:
        parts = [say_number(whole, language), "กับ", said, name]
    if by := re.compile(r" ?[xX×] ?(?=\d)").match(match.string, match.end()):
        return Said(join(parts, language) + BY[language], by.end())
    return Said(join(parts, language))


def _say_fraction(top: int, bottom: int, language: Language, *, is_measured: bool) -> str:
    if everyday := _EVERYDAY.get((top, bottom)):
        return everyday[language]
    above, below = say_number(str(top), language), say_number(str(bottom), language)
    if language == "th":
        return f"เศษ{above}ส่วน{below}" if is_measured else f"{above}ใน{below}"
    part = say_ordinal(bottom, language)
    return f"{above} {part}s" if top > 1 else f"{'an' if part[0] == 'e' else 'a'} {part}"


def _house_number(match: re.Match[str], language: Language) -> str | None:
    if language == "th" and (follows("เลขที่ ?", match) or precedes(r" ?(?:หมู่|ซอย|ถนน|[มซถ]\.)", match)):
        return "ทับ".join(say_number(part, language) for part in match[0].split("/"))
    return None


def _ratio(match: re.Match[str], language: Language) -> str:
    return Text(" to ", "ต่อ")[language].join(say_number(part, language) for part in match[0].split(":"))


_ALONE = r"(?<![\d/])(?<!\d[.,])"
RULES = (
    Rule(rf"{_ALONE}\d{{1,4}}/\d{{1,4}}(?![\d/])", _house_number),
    Rule(
        rf"{_ALONE}(?P<score>\d{{1,3}}(?:[.,]\d\d?)?) ?/ ?(?P<most>5|10|100)(?:\.0)?(?![\d/]|\.\d)", _rating
    ),
    Rule(
        rf"{_ALONE}(?:(?P<whole>\d{{1,3}})(?: & |[ -]|(?={_GLYPH})))?"
        rf"(?P<fraction>{_GLYPH}|\d\d?[/⁄]\d\d?(?![\d/]|\.\d))(?: ?(?P<unit>{MEASURE}|(?(whole)นิ้ว|(?!))))?",
        _fraction,
    ),
    Rule(r"(?<![\d:])\d{1,4}(?:\.\d\d?)?:\d{1,4}(?![\dA-Za-z:\"”]|[.,]\d| [a-z]{1,2}\b(?<!is))", _ratio),
)
