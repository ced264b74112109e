"""Picks out of a description the sentences that are worth saying in a video."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from rs_factory.text import LETTERS_A_SECOND, clean, detect, small_print, speech_notes
from rs_factory.text.headlines import headline, is_an_offer, is_unfinished, is_warning, width
from rs_factory.text.names import is_a_title
from rs_factory.text.small_print import figures_in
from rs_factory.videos.script.length import BLANK_BRAND, seconds_to_say
from rs_factory.videos.script.lines import as_sentence, sayable
from rs_factory.videos.values import VideoProduct

_LONGEST_SECONDS = 11
# More than any video has time for.
_MOST_STATEMENTS = 14
# What takes longer to say, or has more sentences, was written as a page and not for a video.
_BRIEF_SECONDS, _BRIEF_SENTENCES = 25, 8
# Under a marketplace's title, more lines than a person was asked to write were pasted with it.
_LINES_UNDER_A_TITLE = 2
# A sentence that starts so belongs to the one before it: both are said, or neither.
_CONTINUES = re.compile(
    r"(?i)(?:and|or|which|along with|only|except|but|unless|minimum|excludes|terms|conditions)\b|[*(]"
    "|sold separately|ขายแยก|นี้|นั้น|และ|หรือ|กับ(?!ข้าว)|ซึ่ง|เท่านั้น|เป็นต้นไป|โดยรอบ|รอบ|ตัดกับ|เพื่อ(?!น)"
    # The rest of a list.
    "|[ก-๎]{1,13} และ"
)
# A spreadsheet keeps a list's dash from starting a formula with an apostrophe.
_BULLET = re.compile(r"(?m)^(?:-(?=[^\d\s]|\d+ in )|'[-+] )")
# A date's year has four digits.
_FIGURES = re.compile(r"(?<![\d./])\d{1,3}(?:\.\d\d?)?(?: ?/ ?\d{1,3}(?:\.\d\d?)?){1,9}(?![\d/])")
_BEFORE_A_BLEND = re.compile(r"(?<=[A-Za-z]\.)(?<!pprox\.) (?=\d+% ?[A-Za-z])")


class _Sentence(NamedTuple):
    text: str
    is_a_line: bool


def statements(name: str, description: str, product: VideoProduct) -> list[str]:
    """Return the description's sentences that are worth saying. One too long to say gives way to its headline."""
    sentences = _sentences(_with_sizes_listed(description, product), product)
    texts = [sentence.text for sentence in sentences]
    is_pasted = any(map(small_print.is_from_a_listing, texts)) or (
        is_a_title(name) and len(clean(description).splitlines()) > _LINES_UNDER_A_TITLE
    )
    is_a_page = is_pasted or _is_long(texts, product)
    found: list[str] = []
    for text, is_a_line in _under_own_headings(sentences):
        said = as_sentence(headline(text)) if seconds_to_say(text, product) > _LONGEST_SECONDS else text
        # Thai has no full stop, so a part of a line may be a part of a thought.
        is_cut_off = detect(text) == "th" and (said != text or (is_pasted and not is_a_line))
        if small_print.is_small_print(text) or small_print.is_fragment(said):
            continue
        if is_a_page and (is_cut_off or not _is_selling_point(said, name, product)):
            continue
        if not any(_letters(said) in _letters(each) for each in (name, *found)):
            found.append(said)
        if len(found) == _MOST_STATEMENTS:
            break
    return found


def _with_sizes_listed(description: str, product: VideoProduct) -> str:
    """Turn "35 / 42 / 50", one figure for each size of the price, into a list that is said and not dropped."""
    count = len(product.price.options) if product.price.kind == "sizes" else 0

    def listed(run: re.Match[str]) -> str:
        *first, last = figures = re.split(" ?/ ?", run[0])
        # "1/2" is a half.
        if len(figures) != count or (count == 2 and " " not in run[0]):
            return run[0]
        return f"{', '.join(first)} {'และ' if product.language == 'th' else 'and'} {last}"

    return _FIGURES.sub(listed, description) if count else description


def _is_long(sentences: list[str], product: VideoProduct) -> bool:
    return (
        len(sentences) > _BRIEF_SENTENCES
        or sum(map(width, sentences)) > _BRIEF_SECONDS * LETTERS_A_SECOND[product.language]
    )


def _sentences(description: str, product: VideoProduct) -> list[_Sentence]:
    found: list[_Sentence] = []
    for line in _BEFORE_A_BLEND.sub("\n", _BULLET.sub("", clean(description))).splitlines():
        for text in (parts := sayable(line, product)):
            if found and (_CONTINUES.match(text) or is_unfinished(found[-1].text)):
                found[-1] = found[-1]._replace(text=f"{found[-1].text} {text}")
            else:
                found.append(_Sentence(text, is_a_line=len(parts) == 1))
    return found


def _under_own_headings(sentences: list[_Sentence]) -> Iterator[_Sentence]:
    """Yield the sentences without the headings, and without what stands under one such as "Not included"."""
    skipping = False
    for sentence in sentences:
        if small_print.is_heading(sentence.text):
            skipping = small_print.heads_another_list(sentence.text)
        elif not skipping:
            yield sentence


def _letters(text: str) -> str:
    return re.sub(r"[^\wก-๎]", "", text.casefold())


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


def _is_selling_point(sentence: str, name: str, product: VideoProduct) -> bool:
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
