"""Wraps text into rows. It comes as unbreakable pieces, since Thai has no spaces between words."""

import functools
import math
import re
from collections.abc import Callable, Sequence

from rs_factory.text import thai
from rs_factory.text.headlines import width as letters_in
from rs_factory.text.months import MONTHS

# The width of some text, in ems.
Measure = Callable[[str], float]

# The most that a break costs which a reader expects, and the least that one costs which may split a word.
SURE, DOUBTFUL = 0.4, 0.8
# A piece this much wider than its row is cut up, since shrinking it to fit would make it unreadable.
_MOST_OVERHANG = 1.7
# A piece of this many letters or fewer is never cut.
_LONGEST_WORD = 20
# The most letters in a Thai syllable, without its marks.
_SYLLABLE = 3
# A letter with the vowels and marks that must stay beside it.
_CLUSTER = re.compile(r"[เ-ไ]?.[\u0300-\u036f\u0e30-\u0e3a\u0e47-\u0e4e]*\s*", re.DOTALL)
_STAYS_WITH_NEXT = re.compile(
    r"(a|an|the|of|to|for|in|on|at|and|or|with|your|our|from|by|per|every|each|no|not|under|over|its|their|my|very"
    r"|old|new|big|little|mini|\w+['’]s"
    r"|ที่|และ|ของ|ให้(?! )|จาก|ใน|บน|สี|ด้วย|ความ|การ|พร้อม|หรือ|รุ่น|โทร"
    r"|แค่|กับ|(?:ไม่|ใช่|จะ|ก็|ทุก|อย่าง|วัน|งาน|มอบ|ถ้วย|โล่|ผูก|ชุบ|พ่น|เคลือบ|ทรง|ลาย|น้อง|ผ้า|ไม้|สาย|ตัว"
    r"|แต่ง|ตกแต่ง|ประดับ|สลัก|พิมพ์|สไตล์|โทน|ก่อน"
    r"|แกะ|ใส่|ประกาศ|แท่ง|แผ่น|ดอก|ลูก|หลาก|ทำ|เนื้อ|แบบ|เป็น|มี|มา|ใช้|เหมาะ|รูป|ตาม|สำหรับ|เหมือน"
    r"|\S*(?:สี|สอง|สาม|สี่)|ห้า|หก|เจ็ด|แปด|เก้า|สิบ)(?! ))\s*",
    re.I,
)
_BEGINS_A_PHRASE = re.compile(
    r"(for|in|into|on|at|and|or|with|from|by|every"
    r"|และ|ใน|บน|พร้อม|สำหรับ|หรือ|สี(?![่-๋ ])\S*|ทรง|รุ่น|อย่าง|ลาย\S*|แบบ|จาก|ด้วย\S*|ที่"
    r"|แต่ง|ตกแต่ง|ประดับ|สลัก|แกะสลัก|ชุบ\S*|เคลือบ|พิมพ์|ทำมือ|สไตล์|โทน|ตัดขอบ|ก่อน"
    r"|ใส่|ใช้|เหมาะ\S*|มี|เป็น|ไม่|ให้|ช่วย|เหมือน|วัน|ประกาศ\S*|ทั่ว\S*|ตาม|รูป|ฐาน|ขนาด)\s*",
    re.I,
)
_MATERIAL_AND = re.compile("(?:ไม้|ผ้า|ลาย|สาย)(?:และ|พร้อม|สำหรับ|หรือ|ด้วย|จาก)")
_BEGINS_A_CLAUSE = re.compile(
    r"(when|if|while|because|but|so|which|before|after|เมื่อ|ถ้า|หาก|เพราะ|เพื่อ)\s*", re.I
)
_BEFORE_A_MEASURE = re.compile(r"(สูง|กว้าง|ยาว|หนา|หนัก|น้ำหนัก|ขนาด|ราคา|มี|ชุด|งบ|ลด|เหลือ|เด็ก|วันที่|ถึง)\s+$")
_THAI_MONTHS = tuple(name for month in MONTHS for name in (month.th, month.abbreviation))
# หวายเทียม is not หวาย, and a last row would stress the "imitation".
_STAYS_WITH_PREVIOUS = re.compile(
    r"(เทียม|แท้|สด|จริง|ปลอม|จำลอง|แห้ง|อ่อน|เข้ม|ใส|เงา|งาม|เหลี่ยม|ด้าน|ไผ่|สัก|อยู่|ไหม|นี้|เลย|us|off,?)\s*", re.I
)


def row_width(pieces: Sequence[str], measure: Measure) -> float:
    return sum(map(measure, pieces[:-1])) + measure(pieces[-1].rstrip()) if pieces else 0


def join_qualifiers(pieces: Sequence[str], ems: float, measure: Measure) -> list[str]:
    """Join each word that only qualifies the one before it to that word, if the two fit in a row."""
    joined: list[str] = []
    for piece in pieces:
        leans = joined and _STAYS_WITH_PREVIOUS.fullmatch(piece) and break_cost(joined[-1])
        if leans and row_width([joined[-1], piece], measure) <= ems:
            joined[-1] += piece
        else:
            joined.append(piece)
    return joined


def join_loanwords(pieces: Sequence[str], ems: float, measure: Measure) -> list[str]:
    """Join each scrap of an unknown word to the syllables around it, known only by chance: แอส|โต|รส|โนว์."""
    runs: list[list[str]] = []
    for piece in pieces:
        if runs and _is_a_syllable(runs[-1][-1]) and _is_a_syllable(piece.rstrip()):
            runs[-1].append(piece)
        else:
            runs.append([piece])
    is_one = (
        any(thai.is_fragment(one.rstrip()) for one in run) and row_width(run, measure) <= ems for run in runs
    )
    return [part for run, one in zip(runs, is_one, strict=True) for part in (["".join(run)] if one else run)]


def _is_a_syllable(piece: str) -> bool:
    is_short = bool(thai.RUN.fullmatch(piece)) and letters_in(piece) <= _SYLLABLE
    return (is_short and not _BEGINS_A_PHRASE.fullmatch(piece)) or thai.is_fragment(piece)


def join_phrases(pieces: Sequence[str], ems: float, measure: Measure, most: float = SURE) -> list[str]:
    """Join the words of each Thai phrase that fits in a row. A phrase ends at a break that costs at most `most`."""
    phrases: list[list[str]] = []
    for number, piece in enumerate(pieces, 1):
        # With no word after it, ลาย begins no phrase.
        is_last = (number == len(pieces) or piece[-1].isspace()) and letters_in(piece.strip()) <= _SYLLABLE
        before = phrases[-1][-1] if phrases else ""
        # Nor is one syllable a phrase.
        is_short = is_last or (bool(phrases) and letters_in("".join(phrases[-1])) <= _SYLLABLE)
        if (
            thai.RUN.match(piece)
            and thai.RUN.match(before[-1:])
            and (is_short or break_cost(before, piece) > most)
        ):
            phrases[-1].append(piece)
        else:
            phrases.append([piece])
    return [part for one in phrases for part in (["".join(one)] if row_width(one, measure) <= ems else one)]


def cut_to_fit(piece: str, ems: float, measure: Measure) -> list[str]:
    if letters_in(piece) <= _LONGEST_WORD or row_width([piece], measure) <= ems * _MOST_OVERHANG:
        return [piece]
    parts = [""]
    for cluster in _CLUSTER.findall(piece):
        if parts[-1] and row_width([parts[-1], cluster], measure) > ems:
            parts.append("")
        parts[-1] += cluster
    return parts


@functools.lru_cache(maxsize=4096)
def break_cost(piece: str, following: str = "") -> float:
    """Return how much a line break after this piece hurts the reading, from 0 to 1."""
    # Before a joining word, a material is a whole noun: ด้ามไม้ พร้อมซอง.
    leans = _STAYS_WITH_NEXT.fullmatch(piece) and not _MATERIAL_AND.fullmatch(piece + following)
    if leans or (piece.strip().isdigit() and following.startswith(_THAI_MONTHS)):
        return 1
    # Thai puts a space before a number, where no phrase has ended: สูง 65 ซม.
    if following[:1].isdigit() and _BEFORE_A_MEASURE.search(piece):
        return 0.8
    # A Latin word belongs to the Thai phrase before it, and ends that phrase: เลนส์กัน UV400 กรอบโลหะ.
    if thai.RUN.match(following) and re.search(r"[A-Za-z]\d*\s+$", piece):
        return 0
    if thai.RUN.match(piece) and re.match("[A-Za-z]", following):
        return 0.85
    if re.search(r"[.,!?:;–—]\s+$|[\u0e00-\u0e7f]\s+$", piece):
        return 0
    if thai.RUN.fullmatch(piece) and thai.could_part_elsewhere(piece, following.rstrip()):
        return 1
    if _BEGINS_A_CLAUSE.fullmatch(following):
        return 0.05
    if _BEGINS_A_PHRASE.fullmatch(following):
        return 0.2
    # A fragment is more often a word's end than its start.
    if thai.RUN.fullmatch(piece[-1:]) and thai.is_fragment(following.rstrip()):
        return 1
    if _may_split_a_word(piece, following):
        return DOUBTFUL
    # Chiang Mai is one name, and 10 am one time.
    if (piece.istitle() and following.istitle()) or piece.strip().isdigit():
        return 0.8
    return 0.4 if piece[-1:].isspace() else 0.6


def _may_split_a_word(piece: str, following: str) -> bool:
    """Return whether a break may fall inside a Thai word that the dictionary lacks, or inside a compound."""
    if not (thai.RUN.fullmatch(piece) and thai.RUN.match(following)):
        return thai.is_fragment(piece)
    are_syllables = _is_a_syllable(piece) and _is_a_syllable(following.rstrip())
    return are_syllables or thai.is_fragment(piece) or min(map(letters_in, (piece, following))) < _SYLLABLE


def wrap(pieces: Sequence[str], ems: float, measure: Measure) -> list[range]:
    """Wrap the pieces into few, even rows that break at phrases. Only a lone piece can overhang."""
    best: list[tuple[float, list[range]]] = [(0, [])]
    for end in range(1, len(pieces) + 1):
        choice: tuple[float, list[range]] = (math.inf, [])
        for start in reversed(range(end)):
            width = row_width(pieces[start:end], measure)
            if width > ems and end - start > 1:
                break
            broken = break_cost(pieces[start - 1], pieces[start]) if start else 0
            cost = best[start][0] + 10 + broken + 2 * (1 - min(width / ems, 1)) ** 2
            if cost < choice[0]:
                choice = cost, [*best[start][1], range(start, end)]
        best.append(choice)
    return best[-1][1]


def fit(
    pieces: Sequence[str], width: float, measure: Measure, *, size: float, rows: int
) -> tuple[float, list[range]]:
    """Return the largest size, up to `size`, at which the pieces fit in `rows` rows, and those rows."""
    while True:
        found = wrap(pieces, width / size, measure)
        widths = (row_width(pieces[row.start : row.stop], measure) for row in found)
        if size < 1 or (len(found) <= rows and max(widths, default=0) * size <= width):
            return size, found
        size *= 0.94
