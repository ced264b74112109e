"""Lists the openings that a row's own facts allow: an offer, an occasion, a benefit or a question."""

import re
import zlib
from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import TypeVar

from rs_factory.text import detect
from rs_factory.text.headlines import headline, is_qualified, width, without_full_stop
from rs_factory.text.names import short_name
from rs_factory.videos.script import wording
from rs_factory.videos.script.cues import GOOD_TITLE, CuedText, hook_cue, says_the_price, scene_cue
from rs_factory.videos.script.lines import as_sentence
from rs_factory.videos.script.occasions import occasion_openings
from rs_factory.videos.script.phrasing import Phrasing, shows_an_offer
from rs_factory.videos.values import Cue, VideoProduct

T = TypeVar("T")

_LONGEST_BENEFIT = 48
_SHORTEST_BENEFIT = 12
_A_WORD = 6
# Such a sentence leans on the one before it, or reads like a line of a specification.
_NO_OPENING = re.compile(
    r"(?i)^(?:it|its|they|their|this|these|that|the|and|also|plus|each|comes|available|includes|stands)\b"
    r"|\b(?:them|she|he|her|his)\b"
    # So does the name of a lesser part, with a word or two for its looks.
    r"|^(?:[\w-]+ ){1,3}(?:base|border|rim|lid|handles?|straps?|stand|plate|feet|frame|edges?|top|back|trim)\.?$"
    r"|\b(?:pockets?|zip\w*|closure|collar|neckline|waist\w*|lining|placket|sleeves?)\b|%.*%|^\d+ |[()]|[.!] "
    r"|^(?:และ|พร้อม|มาพร้อม|ตั้ง|อีกทั้ง|นอกจาก|ขนาด|สูง|กว้าง|ยาว|หนา|น้ำหนัก|มี|ฐาน|วัสดุ|รหัส|สินค้า|เหมาะ)"
    r"|^(?:ไม้อัด|พลาสติก|พื้น|หูจับ|ฝา)"
    # How to order it or look after it is no reason to stop and watch.
    r"|^(?:(?:pre-?)?order|allow|please|wipe|wash|store|keep|สั่ง|พรีออเดอร์|ควร|กรุณา|เช็ด|ซัก|เก็บใน)(?![a-z])"
    r"|\b(?:ahead|in advance|lead time|ships?|dispatch\w*)\b|ล่วงหน้า|วันทำการ"
    r"|microwave|dishwasher|washable|ไมโครเวฟ|เครื่องล้างจาน|ซักเครื่อง"
    r"|ค่ะ|คะ$|ครับ|จ้า$|ติดต่อ|:|\d ?(?:[x×]|[cm]m\b|ml\b|/|k?g\b|[ซม]\.?ม)"
)


def seed(product: VideoProduct) -> int:
    """Return a number from the product's name, so that a week's products start from different choices."""
    return zlib.crc32(product.name.encode())


def openings(phrasing: Phrasing, description: Sequence[str], facts: Sequence[str]) -> list[CuedText]:
    """List the openings that suit the row, at least one, in the order in which its takes and variants use them."""
    product = phrasing.product
    if found := _offers(phrasing):
        return _in_turn([found], seed(product))
    questions = (*wording.QUESTIONS, *(wording.WHY_QUESTIONS if description else ()))
    free = [fact for fact in facts if re.search(r"(?i)\bfree\b|ฟรี", fact)]
    kinds = [
        _filled(map(wording.Opening, occasion_openings([phrasing.name, *description])), phrasing),
        _benefits(description[:2], product),
        # What the brand gives free is the same for every product, so it is only one among many.
        _filled(questions, phrasing) + _benefits(free, product),
        _filled(wording.SHOUTS, phrasing),
    ]
    name = short_name(product.name)
    return _in_turn(kinds, seed(product)) or [(as_sentence(name), hook_cue(name, product))]


def _offers(phrasing: Phrasing) -> list[CuedText]:
    price = phrasing.product.price
    if not price.on_sale():
        if shows_an_offer(phrasing.product) or phrasing.product.items:
            return _filled(wording.DEADLINE_OPENINGS, phrasing)
        return _filled([wording.PRICE_UNTIL], phrasing) if price.kind == "exact" else []
    if price.kind == "exact":
        return _filled(wording.OFFER_OPENINGS, phrasing)
    return _filled(wording.WIDE_OFFER_OPENINGS, phrasing) or _filled(
        wording.NAMELESS_OFFER_OPENINGS, phrasing
    )


def _filled(choices: Iterable[wording.Opening], phrasing: Phrasing) -> list[CuedText]:
    found = []
    for choice in choices:
        line = phrasing.fill(choice.line)
        title = without_full_stop(phrasing.fill(choice.title) if choice.title else line)
        if line and 0 < width(title) <= GOOD_TITLE:
            found.append((line, Cue(role="hook", headline=title)))
    # A third amount, beside the two prices, takes seconds to say.
    saving = phrasing.saving if phrasing.terse else ""
    return [opening for opening in found if not (saving and saving in opening[0])] or found


def _benefits(sentences: Iterable[str], product: VideoProduct) -> list[CuedText]:
    return [
        (sentence, Cue(role="hook", headline=title))
        for sentence in sentences
        if detect(sentence) == product.language
        # Over the name, on a cover, it would read as a second name.
        and not sentence.startswith(short_name(product.name)[:_A_WORD])
        and width(sentence) <= _LONGEST_BENEFIT
        and width(title := headline(sentence)) >= _SHORTEST_BENEFIT
        and scene_cue(sentence, product).headline
        and not (_NO_OPENING.search(sentence) or is_qualified(sentence) or says_the_price(sentence, product))
    ]


def _in_turn(kinds: list[list[CuedText]], start: int) -> list[CuedText]:
    """Interleave the kinds of opening: one of each, then another of each."""
    kinds = rotated([kind for kind in kinds if kind], start)
    rounds = zip_longest(*(rotated(kind, start // 12) for kind in kinds))
    return [opening for each in rounds for opening in each if opening]


def rotated(choices: list[T], by: int) -> list[T]:
    at = by % (len(choices) or 1)
    return choices[at:] + choices[:at]
