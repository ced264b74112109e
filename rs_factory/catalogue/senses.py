"""Tells what each amount of money in a text is: a price, an old price, a saving, a fee or a limit."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Literal, NamedTuple

from rs_factory.catalogue.claim_words import SERVICES, either
from rs_factory.catalogue.money import FIGURE, Mention, money_in, read_amount
from rs_factory.text.sentences import SENTENCE_END

Sense = Literal["price", "was", "saving", "fee", "minimum", "ceiling"]

_CLAUSE_END = re.compile(r"[,;(|•] ?(?!\d{3})| [-–—] |\bbut\b|แต่(?!ง)")
_REACH = 80
# The digits and signs in a link are no money.
_LINK = re.compile(r"https?://[!-~]+")

# Without a currency, a number is money only after such words, and with no unit of its own.
_BARE = re.compile(
    r"(?i)(?:\b(?:price[ds]?|costs?|only|just|now|was|yours for)\b(?: is| at| of)?:?"
    r"|(?:ราคา|ปกติ|ราคาเดิม|พิเศษ):?|เหลือ|เพียง|แค่"
    rf"|ค่า(?:จัด)?ส่ง:?) ?(?P<figure>{FIGURE})(?=[.,!?)]?(?:$|\n)|[.,!?)] | ?(?:each\b|เท่านั้น|จากปกติ|พิเศษ|(?:ลด)?เหลือ))"
)
_LEAST_BARE = 10
_FILL = (
    r"(?: ?(?:of|is|just|only|about|a full|up to|at least|ถึง|เพียง|แค่|ทันที|ไป|เลย|ได้|สูงสุด|อีก|กว่า|ตั้งแต่|:))* ?$"
)
_JUST_BEFORE: tuple[tuple[Sense, re.Pattern[str]], ...] = (
    (
        "saving",
        either(
            r"sav(?:e|es|ings?)(?: you)?|discount|(?:reduced|down|cut) by", "ลด(?:ราคา|ลง)?|ประหยัด", _FILL
        ),
    ),
    (
        "minimum",
        either(
            r"over|above|more than|minimum(?: order| spend)?|min\.?|spend|orders? (?:of|from)",
            "ครบ|(?<!ไม่)เกิน|ขั้นต่ำ|ยอด(?:ซื้อ|สั่งซื้อ)?|มากกว่า",
            _FILL,
        ),
    ),
    (
        "ceiling",
        either(r"under|below|less than|within|budget|up to", "ไม่เกิน|ต่ำกว่า|ไม่ถึง|งบ(?:ประมาณ)?", _FILL),
    ),
    (
        "was",
        either(
            r"was|were|not|usual|regular|(?:down|reduced|cut|dropped) from",
            "(?<!เริ่ม)(?<!ต้น)จาก(?:ราคา)?",
            _FILL,
        ),
    ),
    ("fee", re.compile(r"(?i)(?:\+|\bplus|\badds?|\bextra|\banother|\bworth|มูลค่า|เพิ่ม(?:เงิน)?|บวก)" + _FILL)),
)
_JUST_AFTER: tuple[tuple[Sense, re.Pattern[str]], ...] = (
    ("saving", re.compile(r"(?i) (?:off|cheaper|less|discount|saving|saved)\b")),
    ("minimum", re.compile(r"(?i) (?:or more|minimum)\b| ?ขึ้นไป")),
    ("ceiling", re.compile(r"(?i) (?:or less|(?:and|or) under|budget)\b")),
    (
        "was",
        re.compile(
            r"(?i) (?:before(?=[.,!]|$)|(?:down )?to (?:just|only|\d))| ?(?:ลด)?เหลือ ?(?:เพียง|แค่)? ?\d"
        ),
    ),
    ("fee", re.compile(r"(?i) (?:extra|more|fee|surcharge|deposit|coins?|notes?)\b")),
)
_USUALLY = either(
    r"usually|normally|regularly|originally|previously|formerly|instead of|used to|rrp"
    r"|(?:regular|usual|normal|old|full|list|original) price",
    "ปกติ|(?<!เหมือน)(?<!เท่า)(?<!ดั้ง)เดิม|ราคาเต็ม",
)
_NOW = either(r"now|today|this week|down to|reduced to|yours", "เหลือ(?!ง)|ตอนนี้|วันนี้")
# A service that is named so comes with the product, and the amount is the product's.
INCLUDED = either(r"free|with|including|includes|included|incl", "ฟรี|พร้อม|(?<!ไม่)รวม|แถม")
_ELSEWHERE = either(r"elsewhere|outside|upcountry|provinces?|express|ems|abroad", "ต่างจังหวัด|ตจว|ด่วน|พื้นที่")
_JOINED = re.compile(r"(?i) ?(?:[-–~/]|to|or|ถึง|หรือ) ?")


class Amount(NamedTuple):
    """An amount of money in its sense. The currency is blank where none is written."""

    amount: Decimal
    currency: str
    start: int
    end: int
    sense: Sense
    # For a fee, the service that it pays for, if that is known.
    what: str = ""


def amounts_in(text: str) -> list[Amount]:
    """Find the amounts of a text, in order. One with no sign of another sense is a price."""
    text = _LINK.sub(lambda link: " " * len(link[0]), text)
    mentions = sorted([*(marked := money_in(text)), *_bare(text, marked)], key=lambda each: each.start)
    found: list[Amount] = []
    sense: Sense
    for at, mention in enumerate(mentions):
        last = found[-1].end if found else 0
        before = SENTENCE_END.split(text[max(last, mention.start - _REACH) : mention.start])[-1]
        after = text[mention.end : mention.end + _REACH].partition("\n")[0]
        is_followed = at + 1 < len(mentions) and mentions[at + 1].start < mention.end + 30
        if found and _JOINED.fullmatch(text, last, mention.start) and found[-1].sense != "was":
            sense, what = found[-1].sense, found[-1].what
        else:
            sense, what = _sense(_CLAUSE_END.split(before)[-1], after, is_followed=is_followed)
        # "Delivery is 40 baht in Bangkok and 80 baht elsewhere."
        goes_on = found and found[-1].sense == "fee" and len(before) == mention.start - last
        if goes_on and sense == "price" and _ELSEWHERE.search(before + after[:20]):
            sense, what = "fee", found[-1].what
        found.append(Amount(*mention, sense, what))
    return found


def clause_of(amount: Amount, sentence: str) -> str:
    """Return the clause that an amount stands in."""
    before, after = sentence[: amount.start][-_REACH:], sentence[amount.end :][:_REACH]
    # Thai marks no clauses, and puts the thing before its price.
    after = "" if re.match(" ?[ก-๎]", after) else _CLAUSE_END.split(after)[0]
    return f"{_CLAUSE_END.split(before)[-1]} {after}"


def _bare(text: str, marked: list[Mention]) -> Iterator[Mention]:
    taken = {at for each in marked for at in range(each.start, each.end)}
    for found in _BARE.finditer(text):
        amount = read_amount(found["figure"])
        if amount and amount >= _LEAST_BARE and found.start("figure") not in taken:
            yield Mention(amount, "", *found.span("figure"))


def _sense(before: str, after: str, *, is_followed: bool) -> tuple[Sense, str]:
    service = _service(before, after, is_followed=is_followed)
    marked = [sense for sense, words in _JUST_BEFORE if words.search(before[-40:])]
    marked += [sense for sense, words in _JUST_AFTER if words.match(after)]
    # "From 350 to 550" is a range, where "from 550 to just 350" is a reduction.
    if (
        marked == ["was"]
        and re.match(r" to \d", after)
        and not re.search(r"(?i)(?:down|reduced|cut|dropped) from", before)
    ):
        marked = []
    if marked and not (service and marked[0] in ("was", "ceiling") and not INCLUDED.search(before)):
        return marked[0], service if marked[0] == "fee" else ""
    if service:
        return "fee", service
    usually = max((found.end() for found in _USUALLY.finditer(before)), default=0)
    return "was" if usually and not _NOW.search(before, usually) else "price", ""


def _service(before: str, after: str, *, is_followed: bool) -> str:
    """Name the service that an amount pays for, from "delivery is 40 baht" or "40 baht for delivery"."""
    named = [(found.end(), name) for name, words in SERVICES.items() for found in words.finditer(before)]
    if named and not INCLUDED.search(before):
        end, name = max(named)
        # In "สลักชื่อได้ ราคา 450 บาท" a new phrase gives the product's own price.
        if not (_NOW.search(before, end) or re.search(r"[ก-๎]{3} ราคา", before[end:])):
            return name
    if is_followed or INCLUDED.search(_CLAUSE_END.split(after)[0][:30]):
        return ""
    starts = (1, found.end()) if (found := re.match(r"(?i)(?: extra| more)? for (?:the )?", after)) else (1,)
    fitting = (name for name, words in SERVICES.items() for start in starts if words.match(after, start))
    return next(fitting, "") if re.match(" [A-Za-z]", after) else ""
