"""Recognises the parts of a description that say nothing of the product: small print, headings and fragments."""

import re

from rs_factory.text.headlines import is_qualified, width

# Wording that only makes sense on a web page.
_OF_THE_PAGE = re.compile(
    r"(?i)\b(?:click (?:here|on|the|below|to)|lorem ipsum|demonstration store|purchase products like this"
    r"|(?:see|read|chart)\b.{,30}\b(?:below|above)(?! ?[-\d])|our (?:\w+ ){,2}sections?)\b|คลิก(?:ที่|เลย|เพื่อ)"
)
# Wording that is not worth saying aloud, though it may qualify what is said.
_OF_THE_SMALL_PRINT = re.compile(
    r"(?i)https?:|www\.|\b(?:please|click|sku|size (?:chart|guide)|disclaimer|dear|welcome to|listings?"
    r"|check back|may (?:vary|differ)|model (?:is|wears)|is wearing|(?:shop|visit|check out|browse) (?:our|my)"
    r"|(?:see|read|shown|chart|learn|find)\b.{,30}\b(?:below|above|here|more)|make sure to)\b|^(?:notes?|read)\b"
    "|กรุณา|โปรด(?!ัก|แกรม)|รบกวน|หมายเหตุ|ยินดีต้อนรับ|สวัสดี|คลาดเคลื่อน|(?:รหัส|หมายเลข)สินค้า|ตารางไซ|คลิก|อ่านราย"
    "|(?:นางแบบ|นายแบบ) ?(?:อก|สูง|ใส่|สวม)|ตามที่แจ้ง"
)
# Wording about the seller's service, which a marketplace's listing puts before the product.
_OF_THE_SHOP = re.compile(
    r"(?i)\b(?:follow (?:us|our)|notice|thank you for|contact us|any questions?|after-sales?|refunds?"
    r"|returns? policy|happy shopping|five-star (?:comment|review|feedback))\b"
    "|ติดตามร้าน|หาก(?:คุณ|ลูกค้า|สินค้า)?(?:มี|ไม่|ได้รับ)|ขอบคุณที่|ยกเลิก|ชำรุด|หลังการขาย|ถ่ายจาก"
    "|สงวนสิทธิ์|คืนเงิน|เคลม|ตัดรอบ"
)
_OWN_HEADING = (
    r"(?:(?:key|main|product|more|technical|additional|item) )?"
    r"(?:features?|details|description|spec(?:ification)?s?|highlights|benefits|overview|information|quality)"
    r"|(?:รายละเอียด|คุณสมบัติ|จุดเด่น|ข้อมูล|ไฮไล[ทต]์|คำอธิบาย|แนะนำ)(?:ของ)?(?:สินค้า|ผลิตภัณฑ์|เด่น|พิเศษ)?"
)
_OTHER_HEADING = (
    r"shipping|delivery|returns|application|directions|ingredients|sizing|feedback|payment|faq"
    r"|(?:product )?dimensions(?: in \w+)?"
    r"|how to \w+|(?:product )?care(?: instructions| guide)?|warnings?|caution|(?:what['’]s )?not included"
    "|วิธี(?:การ)?(?:ใช้|รับประทาน|ดูแล|เก็บ|สั่ง)[ก-๎]{,8}|คำเตือน|ข้อควรระวัง|การจัดส่ง|ส่วนประกอบ|เรื่องย่อ"
)
_HEADING = re.compile(rf"(?i).{{,40}}:|(?:{_OWN_HEADING}|{_OTHER_HEADING})(?: \(\w+\))?[ .]*")
# What is listed under such a heading is not what the product has.
_OTHER_LIST = re.compile(
    r"(?i)\b(?:exclu\w+|cons|warnings?|caution|notes?|returns?|see also|how to|directions|instructions"
    r"|application|usage|ingredients|faq)\b|\bfor:$|วิธี|คำเตือน|หมายเหตุ|ระวัง|เงื่อนไข"
)
# A label that has lost its value, a clause whose end is on the next line, or a question with no answer.
_UNFINISHED = re.compile(
    r"(?i)^(?:colou?rs?|style|sizes?|material|range|brand|model|type|weight|ขนาด[ก-๎]{,6}|สี|วัสดุ)\.?$"
    r"|(?:[?,:–…]|\.\.| -|ประกอบด้วย|อยู่ใน|\b(?:(?:needs|wants|has|have) to|the|an|and|or|your)\.)$"
    r'|^"[^"]*$|^[^\[]*\]|\d-(?:lb|oz|in)\.$|\bthe following\b'
)
_OF_A_SPECIFICATION = re.compile(
    r"(?i)^[(]|^[\d.]+ [(]|\d\S* / .*\d\S* / |^[NG]\.?W\b|^spec\w*:|\b[LWHD] ?[-:] ?\d.*\b[LWHD] ?[-:] ?\d"
    r"|\d(?:\.\d+){3}"
)
_OF_A_LISTING = re.compile(
    rf"(?i)^(?:{_OTHER_HEADING})\b.{{,10}}$|^\[.*\]$|พร้อมส่ง|ทางร้าน|^(?:brand name|model number):"
    r"|: ?(?:not specified|n/a)\b"
)
_MOST_FIGURES = 4


def is_small_print(sentence: str) -> bool:
    return any(words.search(sentence) for words in (_OF_THE_PAGE, _OF_THE_SMALL_PRINT, _OF_THE_SHOP))


def is_of_the_page(sentence: str) -> bool:
    """Tell whether a sentence speaks of the page that it stood on, and qualifies nothing."""
    return bool(_OF_THE_PAGE.search(sentence)) and not is_qualified(sentence)


def is_heading(sentence: str) -> bool:
    return bool(_HEADING.fullmatch(sentence))


def heads_another_list(heading: str) -> bool:
    return is_qualified(heading) or bool(_OTHER_LIST.search(heading))


def is_from_a_listing(sentence: str) -> bool:
    """Return whether a sentence shows that its description was pasted from a listing's page."""
    return is_small_print(sentence) or bool(_OF_A_LISTING.search(sentence))


def is_fragment(sentence: str) -> bool:
    is_cut = any(sentence.count(opening) != sentence.count(closing) for opening, closing in ("()", "[]"))
    is_a_table_row = figures_in(sentence) > _MOST_FIGURES or bool(_OF_A_SPECIFICATION.search(sentence))
    return width(sentence) <= 3 or is_cut or is_a_table_row or bool(_UNFINISHED.search(sentence))


def figures_in(sentence: str) -> int:
    return len(re.findall(r"\d+(?:[.,-]\d+)*", sentence))
