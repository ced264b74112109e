"""Reads the `product_position` cell, in which a shop says where the product is when the factory is wrong."""

import re
import unicodedata
from typing import Literal

from rs_factory.design.geometry import Box
from rs_factory.errors import Text
from rs_factory.sheet.cells import key, means_none, quoted

Kind = Literal["still", "clip"]

_NUMBERED = re.compile(
    r"(?i)(?:(?:photo|picture|image|รูปภาพ|รูป|ภาพ|(?P<clip>clip|คลิป))(?:ที่)? ?(\d\d?)\W*"
    r"|(\d\d?) ?[:=)]|(\d\d?)\.? ?(?=[^\W\d]))"
)
_BETWEEN_PHOTOS = re.compile(r"(?i)[\n;|/]|,(?= *(?:\d+ ?[:=]|\d* ?[^\W\d]))")
_SIDES = {"left": "left|ซ้าย", "right": "right|ขวา", "top": "top|upper|บน", "bottom": "bottom|lower|ล่าง"}
_WHOLE, _CENTRE = "whole|all|full|ทั้งรูป|ทั้งภาพ|ทั้งหมด|เต็มรูป|เต็มภาพ", "cent(?:re|er)|middle|กลาง"
_FILLERS = "the|on|in|at|side|corner|photo|picture|อยู่|ด้าน|ข้าง|ทาง|ตรง|มุม|ฝั่ง"
_WORDS = re.compile(f"(?:{'|'.join([*_SIDES.values(), _WHOLE, _CENTRE, _FILLERS])})+")
_LONGEST = 1000


def read_positions(typed: str, kinds: list[Kind]) -> tuple[dict[tuple[Kind, int], Box], tuple[Text, ...]]:
    """Return the box of each marked photo or clip, by its kind and number, and a note on anything unusable."""
    marks: dict[tuple[Kind, int], Box] = {}
    kind: Kind = "still" if "still" in kinds else "clip"
    number, unread = 0, []
    parts = _BETWEEN_PHOTOS.split(unicodedata.normalize("NFKC", typed[:_LONGEST]))
    for part in filter(None, map(str.strip, parts)):
        place, number = part, number + 1
        if named := _NUMBERED.match(part):
            kind = "clip" if named["clip"] else "still" if named[2] else kind
            place, number = part[named.end() :], int(named[2] or named[3] or named[4])
        if (box := _in_words(key(place)) or _in_percent(place)) and 1 <= number <= kinds.count(kind):
            marks[kind, number] = box
        elif not means_none(place):
            unread.append(part)
    note = Text(
        f'product_position "{quoted("; ".join(unread))}" was left out. Type the number of one of the row\'s photos '
        'and where the product is in it, such as "2: bottom left", "1: centre" or "1: whole".',
        f'ไม่ได้ใช้ตำแหน่งสินค้า "{quoted("; ".join(unread))}" กรุณาพิมพ์ลำดับของรูปในแถวนี้ ตามด้วยตำแหน่งของสินค้า '
        'เช่น "2: ซ้ายล่าง" "1: กลาง" หรือ "1: ทั้งรูป"',
    )
    return marks, (note,) if unread else ()


def _in_words(words: str) -> Box | None:
    """Read a place such as "top left". Each side is more than half, so that a product near the middle is whole."""
    if not _WORDS.fullmatch(words):
        return None
    left, right, top, bottom = (bool(re.search(side, words)) for side in _SIDES.values())
    if (left and right) or (top and bottom):
        return None
    if not (left or right or top or bottom or re.search(f"{_WHOLE}|{_CENTRE}", words)):
        return None
    rest = (0.2, 0.8) if re.search(_CENTRE, words) else (0, 1)
    across, down = (
        (0, 0.6) if first else (0.4, 1) if last else rest for first, last in ((left, right), (top, bottom))
    )
    return Box(across[0], down[0], across[1], down[1])


def _in_percent(text: str) -> Box | None:
    """Read the left, top, right and bottom edges as percentages, such as "10 20 60 95"."""
    numbers = re.split(r"[\s,%]+", text.strip(" %"))
    if len(numbers) != 4 or not all(re.fullmatch(r"\d{1,3}(\.\d+)?", number) for number in numbers):
        return None
    box = Box(*(float(number) / 100 for number in numbers))
    return box if min(box.width, box.height) >= 0.05 and max(box.edges) <= 1 else None
