"""Says signs and abbreviations, and the sign before a number: minus, under, over, about."""

import re

from rs_factory.errors import Language, Text
from rs_factory.text.months import MONTHS
from rs_factory.text.numerals import NUMBER
from rs_factory.text.spoken.quantities import IS_AMOUNT, IS_MONEY
from rs_factory.text.spoken.rule import Rule, Said, fixed, follows, precedes
from rs_factory.text.spoken.units import BY, TO

_MINUS = Text("minus ", "ลบ")
_DEGREES = rf"{NUMBER}(?: ?(?:to|ถึง|[-–~]) ?[-−+]?{NUMBER})? ?(?:[°º˚℃℉]|degrees?|องศา|[CF]\b|dB)"
# A list's dash is often typed hard against its first word: "-100% cotton".
_OF_A_WHOLE = r"100|[\d.]+ ?% ?(?:[a-zก-ฮเ-ไ])"
_OF_A_SALE = r"[\d.]+ ?% ?(?:today|now|on|for|this|until|when|with|all|sale|ทุก|วันนี้|ทั้ง|เฉพาะ|เมื่อ|ถึง)"
_AFTER_FIGURE = r"\d ?(?:[A-Za-z]{1,3}|[°º˚℃℉%\"][CF]?|[ก-๎]{1,5}\.?)? ?"

# Regular expressions, tried in order.
_ABBREVIATIONS = {
    # Only after a day: alone, ก.พ. is also the Civil Service Commission.
    **{
        rf"(?:(?<=\d)|(?<=\d )){re.escape(month.abbreviation)}": Text(f"{month.en} ", month.th)
        for month in MONTHS
    },
    r"หจก\.?": Text("Limited Partnership ", "ห้างหุ้นส่วนจำกัด"),
    r"บมจ\.?": Text("Public Company ", "บริษัทมหาชนจำกัด"),
    r"บจก\.?": Text("Company ", "บริษัทจำกัด"),
    r"จก\.": Text("Limited ", "จำกัด"),
    r"กทม\.?": Text("Bangkok ", "กรุงเทพมหานคร"),
    r"พ\.ศ\.": Text("B E ", "พอศอ"),
    r"ค\.ศ\.": Text("A D ", "คอศอ"),
    r"โทร\.": Text("call ", "โทร"),
    "ฯลฯ": Text("and so on", "และอื่นอื่น"),
    r"\bCo\.,? ?Ltd\b": Text("Company Limited", "จำกัด"),
    r"\b[Tt]el\b\.?": Text("telephone", "โทร"),
    r"(?:\bNo\. ?|#)(?=\d)": Text("number ", "นัมเบอร์"),
    r"(?<![A-Za-z])LINE(?![A-Za-z])": Text("Line", "ไลน์"),
    "&": Text(" and ", "และ"),
    r"\+": Text(" plus ", "บวก"),
    "=": Text(" equals ", "เท่ากับ"),
    "×|(?<= )x(?= [ก-ฮเ-ไ])|(?<=[^A-Za-z] )X(?= [ก-ฮเ-ไ])": BY,
    r"\bw/(?= )": Text("with", "พร้อม"),
    r"\b[Aa]pprox\b\.?": Text("approximately", "ประมาณ"),
    "%": Text(" percent ", "เปอร์เซ็นต์"),
    "฿": Text(" baht ", "บาท"),
    "@": Text(" at ", " แอด "),
    r"\$": Text(" dollars ", "ดอลลาร์"),
    "€": Text(" euros ", "ยูโร"),
    "£": Text(" pounds ", "ปอนด์"),
    "°": Text(" degrees ", "องศา"),
    "÷": Text(" divided by ", "หาร"),
    r"[Øø⌀∅](?= ?\d)": Text("diameter ", "เส้นผ่านศูนย์กลาง"),
    "№": Text("number ", "นัมเบอร์"),
    r"\b[Ww]/[Oo]\b": Text("without", "ไม่มี"),
    r"\bw/(?=[A-Za-z\d])": Text("with ", "พร้อม"),
}


def _minus(match: re.Match[str], language: Language) -> str | Said | None:
    if match[0] == "−" or precedes(_DEGREES, match):
        is_range = follows(r"\d(?: ?[°º˚℃℉][CF]? ?)?", match)
        return TO[language] if is_range else _MINUS[language]
    if follows(r"[^\s(:=/~]", match) or follows(r"[\d%] ", match):
        return None
    if precedes(rf"{NUMBER} ?%|{IS_MONEY}", match):
        # The words around the minus already say that the amount comes off.
        if follows("(?:ลด|save|discount):? ?", match) or precedes(r"\S+ ?%? (?:off|discount)\b", match):
            return ""
        if precedes(rf"{NUMBER} ?%", match):
            return (
                None if precedes(_OF_A_WHOLE, match) and not precedes(_OF_A_SALE, match) else _MINUS[language]
            )
        return Said(_MINUS[language], is_guess=True) if precedes("[฿$€£]", match) else None
    if precedes(r"[\d.]+(?:$|[,;)]|\. | to | ?ถึง)", match):
        return Said(_MINUS[language], is_guess="." not in match.string[match.end() : match.end() + 3])
    return None


def _about(match: re.Match[str], language: Language) -> str:
    if follows(r"(?:about|approx\.?|approximately|around|ประมาณ):? ?", match):
        return ""
    is_range = match[0][0] == "~" and follows(_AFTER_FIGURE, match)
    return TO[language] if is_range else Text("about ", "ประมาณ")[language]


def _comparison(pattern: str, said: Text) -> Rule:
    def say(match: re.Match[str], language: Language) -> Said:
        # Between two amounts it may be an arrow: "$50 > $35".
        if follows(r"[฿$€£][\d.,]+ ?|\d ?(?:บาท|baht) ?", match) and precedes(IS_MONEY, match):
            return Said(" ", is_guess=True)
        # At the start of a line it may be a list's mark.
        return Said(said[language], is_guess=match.start() == 0 and match[0] == "> ")

    return Rule(rf"(?<![-<>=])(?:{pattern}) ?(?=[-−]?{IS_AMOUNT})", say)


RULES = (
    fixed(rf"(?:±|\+/?[-−]) ?(?={IS_AMOUNT})", Text("plus or minus ", "บวกลบ")),
    _comparison("≤|≦|<=", Text("at most ", "ไม่เกิน")),
    _comparison("≥|≧|>=", Text("at least ", "อย่างน้อย")),
    _comparison("<", Text("under ", "น้อยกว่า")),
    _comparison(">", Text("over ", "มากกว่า")),
    Rule(rf"[~≈∼] ?(?=[-−+]?{IS_AMOUNT})", _about),
    Rule(rf"[-−–](?={IS_AMOUNT})", _minus),
    # An arrow is not "equals".
    fixed("(?<![-=])[-=]++>+|(?<!<)<++[-=]++", Text(" ", " ")),
    *(fixed(typed, said) for typed, said in _ABBREVIATIONS.items()),
)
