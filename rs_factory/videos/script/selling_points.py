"""Tells which sentences of a long listing sell the product and can stand alone.

A listing has too many kinds of other text to rule out, so a sentence must also match a selling pattern.
"""

import re

from rs_factory.text import detect, speech_notes
from rs_factory.text.headlines import is_an_offer, is_warning, width
from rs_factory.text.small_print import figures_in
from rs_factory.videos.script.length import BLANK_BRAND
from rs_factory.videos.values import VideoProduct


def _any_of(words: str) -> str:
    return "|".join(words.split())


# The starts of words for how a thing is made, what of, and what it is like.
_QUALITIES = _any_of("""
    made hand(?:made|craft|woven|-) craft design built construct finish polish engrav emboss embroider print
    woven knit stitch forg carv plated coat lined lining padd cushion insulat reinforc blend infus formulat
    cotton linen wool silk cashmere leather suede canvas denim fleece nylon polyester fabric mesh rubber
    silicone wood oak walnut teak bamboo steel alumin alloy metal brass copper silver gold crystal glass
    ceramic porcelain stone marble resin acrylic organic natural vegan recycl
    durab sturd strong tough solid lightweight compact portab slim soft smooth comfort co[sz]y warm
    breathab stretch flexib adjustab remov[ae]b foldab washab reusab recharg wireless easy easily quick
    [a-z]+proof resist anti- non-slip protect secure safe grip support keeps holds fits
    perfect\\b perfectly ideal great suitab versatil classic elegan stylish beautiful timeless luxur premium vibrant
    rich fresh gentle sooth hydrat moisturi[sz] nourish scent fragran aroma flavo tast delicious crisp
    pocket zip closure collar sleeve neckline waist strap handle base lid gift warranty award troph medal
""")
# Thai has no full stop to show a whole sentence, so a line must start with one of these or have _THAI_MAKING.
_THAI_STARTS = _any_of("""
    วัสดุ(?=.*[\\s:]|เป็น|คุณภาพ) เนื้อ(?!หา|เรื่อง|ของ) ผ้า หนังแท้ ไม้ โลหะ สแตนเลส อลูมิเนียม คริสตัล อะคริลิ เรซิ่น เซรามิ ฐาน ดีไซน์ งานสวย
    ทนทาน แข็งแรง กันน้ำ กันกระแทก กันลื่น น้ำหนักเบา พกพา พับ นุ่ม สวมใส่ ใส่สบาย ระบายอากาศ ใช้งานง่าย ทำความสะอาดง่าย
    สวย หรูหรา เงางาม ผิว(?:เงา|ด้าน) เหมาะ(?:กับ|สำหรับ) กลิ่นหอม
""")
_THAI_MAKING = _any_of("ทำจาก ผลิตจาก ทำด้วย ทำมือ ชุบ(?!น้ำ) สลัก ขัดเงา เจียระไน")
_MEASURED = (
    r"(?:(?:height|width|length|weight|capacity|volume|diameter|size):?|(?:ความ)?(?:สูง|จุ)|ขนาด|น้ำหนัก) ?\d"
)
_SELLS = re.compile(
    rf"(?i)\b(?:{_QUALITIES})|\w-free\b|^(?:it(?:['’]| [a-z]+)s|features|comes (?:with|in)|includes) |^{_MEASURED}"
)
_SELLS_IN_THAI = re.compile(f"^(?:{_THAI_STARTS}|{_MEASURED})|{_THAI_MAKING}")
# A footnote's number or a price, stuck to the words.
_STRAY_FIGURE = re.compile(r"^\d|[ก-๎]\d+$|\d-|\.[ก-๎]{3}")
# Matches a sentence that depends on another, which may be left out, or is a step in a story or instructions.
_NEEDS_CONTEXT = re.compile(
    r"(?i)^(?:that|then|so|also|plus|which|because|however|though|although|now|here|there|yes|no,|well|oh|if|when"
    r"|just|simply|instead|otherwise|not|both|he|she|his|her|i|my|as well|in addition|in fact|for example"
    r"|after|by|all this|combine|begin|apply|rinse|wash|wipe|store|keep|avoid|remove|place|pour|mix|machine|dry"
    r"|tumble|iron|shown|pair\w*|this (?:causes|means|makes|is (?:why|because|where|how|due))"
    r"|the (?:answer|result|problem|\w+ news))\b|\bwith (?:her|him)\.$"
    "|^(?:และ|หรือ|แต่(?!ง)|ซึ่ง|ที่|จึง|ก็|หาก|ถ้า|กรณี|เมื่อ|เพราะ|เนื่องจาก|สำหรับ|ส่วน(?!ผสม)|หลัง|ก่อน|โดย|ด้วย|เพื่อ|แล้ว|ควร)"
    "|(?:คือ|ว่า|ของ|ที่|ใน|จาก|ด้วย|เป็น|มี|ให้|(?<!ต้อง)การ|ความ|ดังนี้)$"
)
_ABOUT_ORDERING = re.compile(
    r"(?i)\b(?:ship\w*|deliver(?:y|ed)|(?:pre-?)?orders?|stock|sold|seller|buyers?|customers?|prices?|checkout"
    r"|cart|photos?|pictured?|pictures|images?|website|page|email|message|business days?|returns?|may|might"
    r"|should|must|recommend\w*|consult|problems?|we (?:do|can|will|are|have)\w*|brand new|not|\w+n['’]t|exact)\b"
    "|ส่ง(?!เสริม|ผล)|สั่ง|ลูกค้า|ร้าน|แชท|ออเดอร์|สต็?๊?อก|รอสินค้า|ราคา|รูป(?!ทรง)|(?<!คุณ)(?<!สุข)(?<!สิทธิ)ภาพ|อาจ|แจ้ง|ทัก(?!ษะ)"
    "|เรา(?!ะ)|ไม่ครอบคลุม|ค่ะ|คะ(?!แนน)|ครับ|จ้า|นะ$"
)
# Matches symbols that cannot be read aloud, a full stop in mid-line, and stretched words such as "sooo".
_UNSPEAKABLE = re.compile(
    r"[=|*#_~<>\[\]{}+;…/“•]|(?<!\d)[\"”]|^\W|^\d,? (?:[ก-ฮเ-ไ]|[xX] )"
    r"|[a-z]\.+ \S|\.\.|!!|:.*:| [-:] .* [-:] |([^\W\d])\1\1"
)
_CODE = re.compile(
    r"\b[A-Za-z]+-?\d|\b\d+[A-JL-Z]x|\b\d?X+[SL]\b|[A-Z]{3}-[A-Z]|\b[A-Z]{4,}\b.*\b[A-Z]{4,}\b"
    r"|\bNOW\b|[a-z] [A-Z]{5,}\.$"
)
_OTHER_LABEL = re.compile(r"(?i)(?!(?:materials?|fabric|finish|วัสดุ|เนื้อผ้า) ?:|" + _MEASURED + r")[^:]{,30}:")
_MOST_FIGURES = 3
_SHORTEST_THAI, _LONGEST_THAI = 9, 56


def is_selling_point(sentence: str, name: str, product: VideoProduct) -> bool:
    if _NEEDS_CONTEXT.search(sentence) or _ABOUT_ORDERING.search(sentence) or is_warning(sentence):
        return False
    # An offer is left out, since its conditions may be elsewhere on the page.
    if is_an_offer(sentence):
        return False
    if not _is_speakable(sentence, product):
        return False
    if detect(sentence) == "th":
        is_whole = _SHORTEST_THAI <= width(sentence) <= _LONGEST_THAI and not _STRAY_FIGURE.search(sentence)
        return is_whole and bool(_SELLS_IN_THAI.search(sentence))
    return product.language == "en" and _is_english_prose(sentence) and _praises_or_names(name, sentence)


def _is_speakable(sentence: str, product: VideoProduct) -> bool:
    return not (
        figures_in(sentence) > _MOST_FIGURES
        or _UNSPEAKABLE.search(sentence)
        or _CODE.search(sentence)
        or _OTHER_LABEL.match(sentence)
        or speech_notes([sentence], product.language, BLANK_BRAND)
    )


def _is_english_prose(sentence: str) -> bool:
    """Return whether a line is prose. With a capital on every word, it must give a measure or an origin."""
    words = re.findall(r"[A-Za-z][\w'’-]*", sentence)
    if re.match(rf"(?i)\d+%|{_MEASURED}|(?:hand)?made in |[a-z]+(?:proof|-free)\.$", sentence):
        return True
    return any(word.islower() and len(word) > 3 for word in words[1:])


def _praises_or_names(name: str, sentence: str) -> bool:
    words = "|".join(re.findall(r"[A-Za-z]{3,}", name))
    names_it = re.search(rf"(?i)\b(?:this|these|our|^the) (?:\S+ ){{,4}}(?:{words})s?\b", sentence)
    return bool(_SELLS.search(sentence) or (words and names_it))
