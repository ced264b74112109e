"""Tells Thai from English, and finds the words in Thai, which is written without spaces."""

import functools
import os
import re
from collections.abc import Collection

from rs_factory.errors import Language

# Letters, vowels and tone marks. Not digits, ฿, or the signs ๆ and ฯ that follow a word.
LETTER = "[ก-ฮะ-ฺเ-ๅ็-๎]"
FIRST_LETTER = "[ก-ฮเ-ไ]"
RUN = re.compile(f"{LETTER}+")

# The dictionary also lists whole sayings, which are too wide for a caption.
_LONGEST_WORD = 18
# A longer unknown word is more likely whole.
_LONGEST_FRAGMENT = 8

_FIRST_SOUND = re.compile("[กคปพบฟ][รล]|[ตดท]ร|ส[กคตปนมวล]|ส[เแโไ]")

# Loanwords of the trade in their common spellings. The dictionary shreds those that it lacks.
TRADE_WORDS = frozenset(
    """
    อะคริลิค อะคริลิก อะครีลิค อคริลิค อคริลิก คริสตัล คริสตอล เรซิ่น เรซิน อีพ็อกซี่ อีพ็อกซี
    ซิงค์ อัลลอย อัลลอยด์ สแตนเลส สเตนเลส อลูมิเนียม อะลูมิเนียม พิวเตอร์ โครเมียม โครเมี่ยม นิกเกิล ไทเทเนียม
    ไฟเบอร์กลาส เซรามิก เซรามิค ซิลิโคน เมทัลลิก เมทัลลิค โรสโกลด์ พิงค์โกลด์ ซิลเวอร์ บรอนซ์ แพลทินัม
    เลเซอร์ ยูวี สกรีน ซิลค์สกรีน ซับลิเมชั่น ซับลิเมชัน ไดคัท ปริ้นท์ พริ้นท์ สติ๊กเกอร์ สติกเกอร์ เพลท ฟอนต์
    โลโก้ ดีไซน์ กราฟิก กราฟฟิก อาร์ตเวิร์ค อาร์ตเวิร์ก ม็อกอัพ คัสตอม ไซส์ ไซซ์ โมเดิร์น มินิมอล คลาสสิก
    กีฬาสี โพลีเอสเตอร์ โพลิเอสเตอร์ โพลีคาร์บอเนต อีนาเมล ไนลอน แคนวาส คอตตอน ไมโครไฟเบอร์ วินเทจ แฮนด์เมด
    คลาสสิค พรีเมียม พรีเมี่ยม โทรฟี่ โทรฟี อวอร์ด แชมป์ แชมเปี้ยน แชมเปียน ทัวร์นาเมนต์ ทัวร์นาเม้นท์
    อีสปอร์ต มาราธอน ฟุตซอล แบดมินตัน ฟินิชเชอร์ อีเวนต์ อีเว้นท์ ริบบิ้น แพ็กเกจ แพ็คเกจ กิ๊ฟเซ็ต
    โปรโมชั่น โปรโมชัน ออเดอร์ ออร์เดอร์ พรีออเดอร์ สต็อก สต๊อก แคตตาล็อก แคตตาล็อค คอลเลกชัน คอลเลคชั่น
    แฟลชไดรฟ์ สเก็ตบอร์ด สเกตบอร์ด แคมป์ปิ้ง
    แอดไลน์ ไลน์ แชท แชต อินบ็อกซ์ แอดมิน เฟซบุ๊ก ติ๊กต็อก ช้อปปี้ ลาซาด้า เว็บไซต์ ออนไลน์
    """.split()  # noqa: SIM905  # a list of quoted Thai words is far harder to read
)
# As whole words, these keep a rare one (วสี) from taking the last letter of the noun before them.
_COLOURS = frozenset(
    f"สี{colour}{shade}"
    for shade in ("", "เข้ม", "อ่อน")
    for colour in "ทอง เงิน ทองแดง ดำ ขาว แดง เขียว ฟ้า น้ำเงิน น้ำตาล ชมพู ม่วง ส้ม เหลือง เทา ใส".split()  # noqa: SIM905
)


def detect(text: str) -> Language:
    """Return a text's language: Thai if a fifth of its letters are, since Thai copy is full of English names."""
    thai = sum(map(len, RUN.findall(text)))
    return "th" if thai and thai * 4 >= len(re.findall("[A-Za-z]", text)) else "en"


def split(run: str, own_words: Collection[str] = ()) -> list[str]:
    """Split an unspaced run of Thai letters into words."""
    dictionary = _dictionary()
    from pythainlp.tokenize import newmm
    from pythainlp.util import Trie

    # A trie of the whole dictionary takes half a second to build; this run can use only a few of its words.
    stretches = {run[at : at + size] for at in range(len(run)) for size in range(1, _LONGEST_WORD + 1)}
    known = (stretches & dictionary).union(word for word in own_words if word in run)
    if not known:
        return [run]
    found: list[str] = []
    for word in newmm.segment(run, Trie(known), safe_mode=True):
        if found and _is_shred(word):
            found[-1] += word
        else:
            found.append(word)
    return found


def is_fragment(word: str) -> bool:
    """Return whether `split` likely cut this from a loanword that the dictionary lacks, as ชู่ from ทิชชู่."""
    return len(word) <= _LONGEST_FRAGMENT and bool(RUN.fullmatch(word)) and word not in _dictionary()


def could_part_elsewhere(word: str, following: str) -> bool:
    """Return whether a known word spans the two, so that they could be split otherwise: ราย|การแข่งขัน."""
    known = _dictionary()
    ends = [word[at:] for at in range(len(word)) if not at or word[:at] in known]
    starts = [
        following[:at] for at in range(1, len(following) + 1) if following[at:] in known or not following[at:]
    ]
    return any(end + start in known for end in ends for start in starts)


def with_whole_loanwords(words: list[str]) -> list[str]:
    """Move a stray letter to the next word if the two make a loanword's first sound: ถ้วยค|ริก becomes ถ้วย|คริก."""
    known, found = _dictionary(), words[:1]
    for word in words[1:]:
        rest, letter = found[-1][:-1], found[-1][-1]
        is_stray = found[-1] not in known and rest in known and _FIRST_SOUND.match(letter + word)
        found[-1:] = [rest, letter + word] if is_stray else [found[-1], word]
    return found


def _is_shred(word: str) -> bool:
    """Return whether this is a scrap of an unknown word: a lone letter, a silenced one, or a mark with no letter."""
    return (
        (len(word) == 1 and word != "ณ")
        or (len(word) <= 3 and word.endswith("์"))
        or not re.match(FIRST_LETTER, word)
    )


@functools.cache
def _dictionary() -> frozenset[str]:
    # Without these, importing pythainlp makes a folder in the user's home, and it may download.
    os.environ.pop("PYTHAINLP_READ_MODE", None)
    os.environ.update(PYTHAINLP_READ_ONLY="1", PYTHAINLP_OFFLINE="1")
    from pythainlp.corpus import thai_words

    return thai_words() | TRADE_WORDS | _COLOURS
