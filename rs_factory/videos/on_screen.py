"""Tells how long words on screen take to read, and whether a line adds to what is shown already."""

import re
from collections.abc import Iterable

from rs_factory.text.headlines import width
from rs_factory.text.names import short_name
from rs_factory.videos.values import VideoProduct

# Skimming, which is how a few large words are read.
LETTERS_READ_A_SECOND = 25
_COVER_SECONDS, _LONGEST_KICKER = 2, 24
# A word that is not listed, such as "from" or "each", may change what a price means, so its line is shown.
_JOINING_WORDS = re.compile(
    r"(?i)\b(?:introducing|check out|take a look at|meet|get it|yours|down from|offer ends|these prices hold|until"
    r"|make it|could be"
    r"|size|the|this|it|is|price|for|was|now|just)\b"
    r"|รับไปได้เลย|ถูกใจก็จัดได้เลย"
    r"|ไซซ์|นี่คือ|ขอแนะนำ|มาดู|กัน$|เป็นเจ้าของได้ใน|สั่งได้ใน|ราคานี้|ราคา|ตอนนี้|จาก|ปกติ|เหลือ|เพียง|ถึงวันที่|นี้เท่านั้น|หมดเขต|[\s,.:!]"
)


def reading_seconds(text: str) -> float:
    return sum(map(str.isalnum, text)) / LETTERS_READ_A_SECOND


def name_under(hook: str, product: VideoProduct) -> str:
    """Return the product's name to go under a hook, unless that is long, typed, or has the name or a figure."""
    name = short_name(product.name)
    is_brief = width(hook) <= _LONGEST_KICKER and reading_seconds(name + hook) <= _COVER_SECONDS
    # A table or a quotation leaves no room for it.
    has_room = not (product.items or product.testimonial or product.format == "prices")
    is_ours = has_room and not (product.hook or product.script)
    is_news = name.casefold() in hook.casefold() or re.search(r"(?<![A-Za-z\d])\d", hook)
    return name if is_brief and is_ours and not is_news else ""


def says_more(line: str, facts: Iterable[str]) -> bool:
    """Return whether a line of the narration adds anything to the facts that its scene shows."""
    line = _plain(line)
    for fact in sorted(filter(None, map(_plain, facts)), key=len, reverse=True):
        # "150 baht" does not show "1,150 baht", nor the size S the end of "was".
        line = re.sub(rf"(?<![\d,.a-z]){re.escape(fact)}(?![,.]?\d|[a-z])", " ", line)
    return bool(_JOINING_WORDS.sub("", line))


def _plain(text: str) -> str:
    return re.sub(r"(?<=\d)\.00(?!\d)", "", text.casefold())
