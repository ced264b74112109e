"""Takes out of a description the notices that were pasted with it, which soon stop being true."""

import re
from collections.abc import Iterator
from typing import NamedTuple, TypeVar

from rs_factory.catalogue.claim_words import FEW_LEFT, IN_BULK, either
from rs_factory.catalogue.contacts import contacts_in, site_of, unknown_contacts
from rs_factory.catalogue.prices import Price
from rs_factory.catalogue.products import Product
from rs_factory.catalogue.senses import Amount, amounts_in
from rs_factory.catalogue.terms import Term, percents_in
from rs_factory.errors import Text
from rs_factory.text import clean, numbers
from rs_factory.text.months import MONTHS
from rs_factory.text.notes import quoted_list
from rs_factory.text.numerals import in_figures
from rs_factory.text.sentences import SENTENCE_END
from rs_factory.values import Brand

P = TypeVar("P", bound=Product)

_MONTH = "|".join(rf"{each.en[:3]}(?:{each.en[3:]})?" for each in MONTHS)
_THAI_MONTH = "|".join(f"{re.escape(each.abbreviation)}?|{each.informal}" for each in MONTHS)
_DATE = (
    rf"(?:\d\d?(?:st|nd|rd|th)? (?:{_MONTH})|(?:{_MONTH})\.? \d\d?(?:st|nd|rd|th)?|\d\d?/\d\d?"
    rf"|(?:mon|tues|wednes|thurs|fri|satur|sun)day|midnight|tonight)"
)
_CAMPAIGN = either(
    r"flash ?(?:sale|deal)s?|(?:mega|super|big|hot|clearance|payday|year.end|mid.?year|summer|holiday"
    r"|new year|boxing day|closing) sale|payday deal|prices? (?:goes|go|will go) up"
    rf"|order (?:by|before) (?:(?:{_MONTH})\.? \d|\d\d?(?:st|nd|rd|th)? (?:{_MONTH}))"
    r"|^\W*(?:9\.9|10\.10|11\.11|12\.12)\W*$|clearance(?= price|[!:]|$)|black friday|cyber monday|limited.time"
    r"|(?:today|this (?:week|weekend|month)) only|only today|(?:shipping|delivery) this (?:week|weekend|month)"
    r"|(?:special|launch|introductory) (?:offer|price)|promo(?:tion)?(?= price| ends|[!:])|buy \w+,? get \w+|bogo"
    rf"|(?:sale|offer|deal|promotion) ends|(?:ends|until|till|valid (?:to|through|until)) (?:on |this )?{_DATE}"
    r"|(?<![\d.])(?P<day>[1-9]|1[0-2])\.(?P=day) (?:sale|deals?|promo\w*|special|only)"
    r"|(?:sale|promo\w*) (?P<again>\d\d?)\.(?P=again)",
    "แฟลช ?(?:เซล|ดีล)|ล้างสต็?๊?อก|โปร(?:โมชั่?น(?!ของ)|พิเศษ|แรง|เด็ด|วันนี้|เดือน|ปีใหม่|สงกรานต์"
    "| ?\\d\\d?\\.\\d)|จัดโปร|หมดโปร|หมดเขต|นาทีทอง"
    "|วันนี้(?:วันเดียว|เท่านั้น)|เฉพาะ(?:วัน|เดือน|สัปดาห์)นี้|(?:เดือน|สัปดาห์)นี้เท่านั้น|\\d ?แถม ?\\d|ลด(?:แรง|จัดหนัก|กระหน่ำ|ทั้งร้าน|สูงสุด)"
    rf"|ถึง(?:วันที่)? ?\d\d? ?(?:{_THAI_MONTH})|ถึงสิ้น(?:เดือน|ปี)"
    rf"|วันนี้ ?[-–] ?\d\d? ?(?:{_THAI_MONTH})|ปิดรอบ ?(?:วันที่ ?)?\d|ไลฟ์(?:สด)?(?:วัน|คืน)นี้",
)
_ON_SALE = either(r"on sale|(?-i:SALE)|sale(?=[!:]| price)|discounted|price drop", "ลดราคา|ราคาพิเศษ|ลดพิเศษ")
_VOUCHER = either(
    r"vouchers?|coupons?|(?:promo|discount) code|(?:use|enter|apply) (?:the )?code|cashback|min\.? spend",
    "คูปอง|วอเชอร์|(?<!บาร์)(?<!อาร์)(?<!QR )โค้ด(?!สี)|รหัสส่วนลด",
)
_CLOSING = either(
    r"(?:shop|store|we|office|warehouse|workshop)(?:['’]re| is| are| will be)? (?:temporarily )?"
    r"(?:closed(?! in a)|on (?:holiday|vacation|leave)|(?:will )?reopens?|closes? (?:on|from|for)|will close"
    r"|away (?:until|from \d+))"
    rf"|closed (?:(?:on|from|for|during|every|over) )?(?:the )?(?:\d+|{_DATE}s?|new year|songkran"
    rf"|holidays?|christmas)|closed until"
    r"|holiday notice|(?:orders|shipping|deliveries|dispatch) (?:will )?resumes?"
    r"|no (?:shipping|deliveries|dispatch) (?:on|from|during|until)|orders placed (?:after|during|between)",
    "ร้าน(?:จะ)?(?:หยุด|ปิด)|(?:หยุด|ปิด)ร้าน|(?:หยุด|ปิด|เปิด)ทำการ|(?:งด|หยุด)(?:การ)?(?:จัด)?ส่ง|แจ้ง(?:วัน)?หยุด|ปิดรับออเดอร์"
    "|(?<!วัน)(?:หยุด|ปิด)(?:ยาว|ช่วง)?(?:ปีใหม่|สงกรานต์|วันที่|ทุกวัน)|(?:เปิด|ส่ง)(?:ของ)?อีก(?:ที|ครั้ง)|เริ่ม(?:จัด)?ส่ง(?:วันที่| \\d)",
)
_PIECE_END = re.compile(rf"({SENTENCE_END.pattern}| \| | • )")
_PHRASE_START = re.compile(
    r", | [-–—] | ?\(|(?<=[ก-๎.]) (?=\D)|(?<=\D) (?=[ก-ฮเ-ไ])| (?=[\U0001f300-\U0001faff\u2600-\u27bf])"
)
# Words that lead up to a notice, and mean nothing without it.
_LEAD_IN = re.compile(
    r"(?i)\W*(?:(?:for|from|due|this|today|now|hurry|order|buy|call|contact|add|line|tel|was|only|please|note|if|during|get)\b"
    r"|วันนี้|วันที่|พิเศษ|โปร|ด่วน|ซื้อ|สั่ง|ราคา|เพียง|ปกติ|จาก|สนใจ|ติดต่อ|โทร|สอบถาม|ประกาศ|แจ้ง|ตั้งแต่|ช่วง|แอด|ทัก|ไลน์|ลด|รีบ|เนื่องจาก|กด|ใช้|เก็บ|\d)"
)
_LEAD_IN_REACH, _SHORTEST_KEPT = 40, 8


class Description(NamedTuple):
    """A description without its notices, and the notices that were taken out."""

    text: str
    notices: tuple[str, ...] = ()

    @property
    def notes(self) -> tuple[Text, ...]:
        if not (named := quoted_list(self.notices, most=4, longest=60)):
            return ()
        return (
            Text(
                f"Left out of the description, as a passing notice, another price or another contact: {named}. "
                "An offer belongs in price, old_price and offer_ends, and contacts in brand.toml.",
                f"ไม่ได้ใช้ข้อความนี้ในรายละเอียด เพราะเป็นประกาศชั่วคราว ราคาอื่น หรือช่องทางติดต่ออื่น: {named} "
                "หากมีโปร กรุณาใส่ในช่องราคา ราคาเดิม และวันหมดโปร ส่วนช่องทางติดต่อให้ใส่ใน brand.toml",
            ),
        )


def with_notices_left_out(product: P, brand: Brand) -> P:
    """Return the product as videos and articles may describe it, with a note on what was left out."""
    found = without_notices(
        product.description, name=product.name, price=product.price, brand=brand, url=product.url
    )
    if not found.notices:
        return product
    notes = product.notes + found.notes
    return product.replace(description=found.text, pasted_description=product.description, notes=notes)


def without_notices(description: str, *, name: str, price: Price, brand: Brand, url: str = "") -> Description:
    """Drop sales, vouchers, closing days, stock counts, and prices and contacts that are not the row's.

    A description that has none comes back untouched.
    """
    ours = "\n".join((*dict(brand.contacts).values(), brand.call_to_action, *brand.facts, brand.public, url))
    lines, notices = [], []
    for line in description.splitlines():
        pieces = _PIECE_END.split(line)
        for at in range(0, len(pieces), 2):
            piece = pieces[at]
            if starts := list(_notices_in(piece, name, price, ours)):
                cut = _notice_start(piece, min(starts))
                notices.append(clean(piece[cut:]).lstrip(" ,-–—"))
                pieces[at] = piece[:cut] + ("." if cut and piece.endswith(".") and piece.isascii() else "")
                pieces[at + 1 : at + 2] = pieces[at + 1 : at + 2] if cut else [""][: len(pieces) - at - 1]
        kept = "".join(pieces)
        if kept == line or re.search(r"\w", kept):
            lines.append(kept if kept == line else kept.strip(" |•"))
    return (
        Description("\n".join(lines), tuple(dict.fromkeys(notices))) if notices else Description(description)
    )


def _notices_in(piece: str, name: str, price: Price, ours: str) -> Iterator[int]:
    """Yield where each sign of a notice starts."""
    # A shop may sell vouchers, or a sign that says "Shop closed".
    kinds = (_CAMPAIGN, _VOUCHER, _CLOSING, FEW_LEFT, *([] if price.on_sale() else [_ON_SALE]))
    for words in kinds:
        if (found := words.search(piece)) and not (words is _VOUCHER and words.search(name)):
            yield from [] if found[0].casefold() in name.casefold() else [found.start()]
    if contacts_in(piece):
        # Any page of a site is ours if the brand gives the whole site, and not just one page of it.
        sites = {site_of(each) for each in ours.splitlines() if "/" not in each.strip("/").split("://")[-1]}
        yield from (piece.find(each) for each in unknown_contacts(piece, ours) if site_of(each) not in sites)
    if IN_BULK.search(piece):
        return
    figures = in_figures(piece)
    for amount in amounts_in(figures):
        if _is_another_price(amount, price, figures) and amount.amount not in numbers(name):
            yield amount.start if figures == piece else 0
    yield from (piece.find(off.words) for off in discounts_in(piece) if off.high != price.saving_percent())


def discounts_in(text: str) -> list[Term]:
    """Find the percentages that a text takes off a price."""
    return [
        each for each in percents_in(text) if "off" in each.topics and _is_off_the_price(text, each.words)
    ]


def sale_words(text: str) -> str:
    """Return the first words that announce a sale, or blank."""
    found = _ON_SALE.search(text) or _CAMPAIGN.search(text)
    return found[0] if found else ""


def _is_another_price(said: Amount, price: Price, text: str) -> bool:
    match said.sense:
        case "price":
            # With the price cell blank, the description may be where the shop keeps its price.
            return price.kind != "none" and not price.asks(said.amount, said.currency, text[: said.start])
        case "was":
            return said.amount not in {option.was or option.amount for option in price.options}
        case "saving":
            return said.amount not in price.savings()
        case "ceiling":
            return bool(price.options) and all(amount > said.amount for amount in price.amounts())
    return False


def _is_off_the_price(piece: str, share: str) -> bool:
    """Tell whether a percentage is off the price. "Saves 30% energy" and ลดริ้วรอย 30% are not."""
    before, _, after = piece.partition(share)
    return not share[0].isdecimal() or bool(
        re.match(r"(?i) (?:off|discount)\b", after)
        or re.search(r"(?:ลด(?:ราคา|ทันที|เพิ่ม|เลย|ถึง|อีก|ไป)*) ?$", before)
        or (
            re.search(r"(?i)(?:save|discount|sale)(?: up to| of)?:? $", before)
            and not re.match(r" (?!today|now)[a-z]", after)
        )
    )


def _notice_start(piece: str, start: int) -> int:
    """Return where a notice begins. It runs to the end, but Thai may put the product's own phrases before it."""
    phrases = [(0, 0), *(found.span() for found in _PHRASE_START.finditer(piece) if found.end() <= start)]
    cut = phrases[-1][0]
    for end, begins in reversed(phrases[:-1]):
        if start - begins <= _LEAD_IN_REACH and _LEAD_IN.match(piece, begins):
            cut = end
    return cut if len(clean(piece[:cut])) >= _SHORTEST_KEPT else 0
