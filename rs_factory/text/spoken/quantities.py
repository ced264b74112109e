"""Says quantities: a price, a size, a range, a rate."""

import re
from typing import NamedTuple

from rs_factory.errors import Language, Text
from rs_factory.text.numerals import NUMBER, plain_number, value_of
from rs_factory.text.spoken.rule import START, Rule, Said, follows, join, say_number
from rs_factory.text.spoken.units import (
    AND,
    BY,
    CURRENCIES,
    CURRENCY,
    CURRENCY_SIGN,
    PER,
    SCALES,
    SHORT_WORDS,
    SOLD_BY,
    TO,
    UNIT,
    find_unit,
)

_MOST_TERMS = 4
_AMOUNT = f"(?:(?P<sign>{CURRENCY_SIGN}) ?)?(?P<number>{NUMBER})"
_SCALE = f"[kK](?![A-Za-z])|{'|'.join(SCALES)}"
# A spaced dash after a unit is a pause, not a range: "350 baht - 3 days".
_JOINT_AFTER_NUMBER = " ?[-–~xX×*] ?"
_JOINT_AFTER_UNIT = "[-–]| ?[~xX×*] ?"
_SIDES = {
    "L": Text("long", "ยาว"),
    "W": Text("wide", "กว้าง"),
    "H": Text("high", "สูง"),
    "D": Text("deep", "ลึก"),
}
_SIDE = rf"(?P<number>{NUMBER}) ?(?P<unit>[\"”″]|''|[cm]m|in)? ?(?P<side>[LWHD])"
_ANY_SIDE = re.sub(r"\?P<\w+>", "?:", _SIDE)
# Before its noun a unit is singular: the eighteen inch balloon.
_NOUN = re.compile(r" (?!(?:of|is|are|and|or|to|in|on|at|for|from|with|that|you|we|it)\b)[A-Za-z]{2}")
_ONE_HUNDREDTH = {"cents": "cent", "pence": "penny"}
# Countries that use these currencies group thousands with a point.
_GROUPED_BY_POINTS = {"euro", "dong", "rupiah"}


class _Term(NamedTuple):
    joint: str
    sign: str
    number: str
    scale: str
    unit: str
    end: int


def say_unit(typed: str, language: Language, *, many: bool) -> str:
    if not (unit := find_unit(typed)):
        return SHORT_WORDS.get(typed, typed)
    return unit.th if language == "th" else unit.many if many else unit.one


def _quantity(match: re.Match[str], language: Language) -> Said | None:
    line, terms = match.string, _terms(match)
    # Figures that run on into letters are a code, as in 10x15B.
    while terms and _runs_on(line, terms[-1].end):
        last = terms.pop()
        if last.unit and not _runs_on(line, bare_end := len(line[: last.end - len(last.unit)].rstrip())):
            terms.append(last._replace(unit="", end=bare_end))
    if not terms:
        return None
    sign, said = next((term.sign for term in terms if term.sign), ""), ""
    for term in terms:
        if term.joint:
            said += (BY if term.joint.strip() in "xX×*" else TO)[language]
        # A sign typed before the numbers is said once, after the last of them.
        if sign and term is terms[-1]:
            said += _money(term, term.sign or sign, language)
        else:
            own = term.sign if term.sign and find_unit(term.sign) != find_unit(terms[-1].sign or sign) else ""
            # "$19.99-$24.99" would begin "nineteen point nine nine".
            if re.search(r"\.(?!00)\d\d$", term.number) and not terms[-1].scale and not term.unit:
                own = own or sign or terms[-1].unit * (find_unit(terms[-1].unit) in CURRENCIES)
            said += _say_term(term, own or term.unit, language, currency=sign or terms[-1].unit)
    end = terms[-1].end
    is_price = bool(sign) or find_unit(terms[-1].unit) in CURRENCIES
    is_a_measure = language == "en" and not is_price and find_unit(terms[-1].unit)
    if is_a_measure and follows(r"\b(?:the|our|this) ", match) and _NOUN.match(line, end):
        many, one = (say_unit(terms[-1].unit, language, many=many) for many in (True, False))
        said = said.removesuffix(many) + one
    per = re.compile(f" ?/ ?({UNIT}|{SOLD_BY})" if is_price else f" ?/ ?({UNIT})").match(line, end)
    if per and not _runs_on(line, per.end()):
        said, end = said + PER[language] + say_unit(per[1], language, many=False), per.end()
    is_guess = is_price and any(
        re.fullmatch(r"[1-9]\d{0,2}(?:\.\d{3}| [1-9]\d\d)", term.number) for term in terms
    )
    return Said(said, end, is_guess)


def _terms(first: re.Match[str]) -> list[_Term]:
    line, terms = first.string, list[_Term]()
    amount: re.Match[str] | None = first
    while amount and len(terms) < _MOST_TERMS:
        end, sign = amount.end(), amount["sign"] or ""
        # Only money has a scale: 5m is a length.
        is_money = sign or any(term.sign for term in terms)
        scaled = f"(?:{_SCALE})" if is_money else r"[kKM](?= ?(?:฿|บาท|(?i:baht|thb)|USD|EUR|€))"
        scale = re.compile(scaled).match(line, end)
        end = scale.end() if scale else end
        unit = re.compile(f" ?({UNIT})").match(line, end)
        if unit and sign and unit[1] == sign and re.compile(r" ?\d").match(line, unit.end()):
            unit = None
        end = unit.end() if unit else end
        joint = amount["joint"] if terms else ""
        terms.append(
            _Term(joint, sign, amount["number"], scale[0] if scale else "", unit[1] if unit else "", end)
        )
        joints = _JOINT_AFTER_UNIT if unit else _JOINT_AFTER_NUMBER
        amount = re.compile(f"(?P<joint>{joints}){_AMOUNT}").match(line, end)
    return terms


def _runs_on(line: str, end: int) -> bool:
    return bool(re.fullmatch(r"[A-Za-z\d][A-Za-z]", line[end - 1 : end + 1]))


def _money(term: _Term, sign: str, language: Language) -> str:
    currency, other = find_unit(sign), find_unit(term.unit)
    # "$20 SGD" names which dollar, and "$20 dollars" names it twice.
    if sign in ("$", "¥") and other in CURRENCIES and term.unit.isupper():
        return _say_term(term, term.unit, language)
    is_repeat = other == currency or (currency and term.unit in (currency.one, currency.many))
    rest = "" if is_repeat else say_unit(term.unit, language, many=True)
    return join([_say_term(term, sign, language), rest], language)


def _say_term(term: _Term, typed_unit: str, language: Language, *, currency: str = "") -> str:
    unit, counted_in = find_unit(typed_unit), find_unit(currency or typed_unit)
    number = plain_number(term.number, is_grouped=bool(counted_in and counted_in.one in _GROUPED_BY_POINTS))
    if term.scale in ("k", "K"):
        number = f"{(value_of(term.number) * 1000).normalize():f}"
    elif term.scale:
        scale = next(said for typed, said in SCALES.items() if re.fullmatch(typed, term.scale))
        name = say_unit(typed_unit, language, many=True)
        return join([say_number(term.number, language), scale[language], name], language)
    whole, _, decimals = number.partition(".")
    if not (unit and unit.hundredth and 0 < len(decimals) <= 2):
        return _counted(number, typed_unit, language)
    if not (hundredths := int(decimals.ljust(2, "0"))):
        return _counted(whole, typed_unit, language)
    name = unit.hundredth[language]
    name = _ONE_HUNDREDTH.get(name, name) if hundredths == 1 else name
    change = join([say_number(str(hundredths), language), name], language)
    return _counted(whole, typed_unit, language) + AND[language] + change if whole.strip("0๐") else change


def _counted(number: str, typed_unit: str, language: Language) -> str:
    name = say_unit(typed_unit, language, many=number not in ("1", "๑"))
    return join([say_number(number, language), name], language)


def _feet_and_inches(match: re.Match[str], language: Language) -> str:
    heights = re.findall(r"(\d) ?(?:['’′]|ft) ?([\d.]*\d)", match[0])
    said = ([_counted(feet, "ft", language), _counted(inches, '"', language)] for feet, inches in heights)
    return TO[language].join(join(parts, language) for parts in said)


def _sides(match: re.Match[str], language: Language) -> str:
    def say(side: re.Match[str]) -> str:
        parts = [_counted(side["number"], side["unit"] or "", language), _SIDES[side["side"]][language]]
        return join(parts[::-1] if language == "th" else parts, language)

    return (" " if language == "th" else BY.en).join(map(say, re.finditer(_SIDE, match[0])))


_HEIGHT = r"\d(?:['’′] ?|ft ?)(?:1[01]|\d)(?:\.\d)?(?!\d)(?:[\"”″»]|''|’’| ?in\b| inch(?:es)?\b)?"
SIZES = (
    Rule(rf"{START}(?<!\d\.){_HEIGHT}(?: ?[-–] ?{_HEIGHT})?(?!['’′])", _feet_and_inches),
    Rule(rf"{START}{_ANY_SIDE}(?: ?[xX×] ?{_ANY_SIDE}){{1,2}}(?![A-Za-z])", _sides),
)
QUANTITY = Rule(f"(?:{START}|(?![A-Za-z])){_AMOUNT}", _quantity)
IS_AMOUNT = rf"(?:(?:{CURRENCY_SIGN}) ?)?\.?\d"
IS_MONEY = rf"(?:{CURRENCY_SIGN}) ?\d|{NUMBER} ?{CURRENCY}"
