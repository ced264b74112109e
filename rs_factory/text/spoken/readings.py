"""Finds the stretches of a line that are not said as they are written, and says them."""

import functools
import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from rs_factory.errors import Language
from rs_factory.text import thai
from rs_factory.text.spoken import codes, dates, fractions, quantities, signs
from rs_factory.text.spoken.rule import Said
from rs_factory.values import Brand

# Where several rules match at one place, the first wins.
_RULES = (
    *codes.CONTACTS,
    *dates.RULES,
    *codes.SERIES,
    *fractions.RULES,
    *quantities.SIZES,
    quantities.QUANTITY,
    codes.CODE,
    *signs.RULES,
    codes.INITIALS,
)
_QUOTED = re.compile(r"(?<![\d\"])[\"“][^\"“”]*[\"”]|(?<![\w'’])['‘](?!\d0s)[^'‘’]*\d['’](?!\w)")
# A voice would read these out, or take them for directions.
SILENT = re.compile(r"[\\/|*_~^<>{}\[\]#•·©®™ฯๆ\"“”†‡§¶※‣⁃⁰¹²³⁴-⁹]")
# ๆ repeats one word. The dictionary has many phrases that end in these as single words: ดีมาก, คุณภาพดี.
_LAST_WORDS = (
    "มาก|จริง|สุด|ดี|สวย|ใหม่|เก่า|ใหญ่|เล็ก|น้อย|ยาว|สั้น|สูง|หนา|นุ่ม|เบา|หนัก|เร็ว|ง่าย|ถูก|แท้|หอม|หวาน|เย็น|ร้อน"
    "|ใส|ขาว|ดำ|แดง|เขียว|อ่อน|เข้ม|สด|แน่น|นาน|ต่าง|อื่น|ล้วน"
)
_ONE_WORD = "พอดี|ยินดี|สวัสดี|สดใส"
_REPEATED = re.compile(f"(?<!{thai.LETTER})({thai.LETTER}++) ?ๆ")


class Reading(NamedTuple):
    start: int
    end: int
    said: str
    is_guess: bool = False


def readings(line: str, language: Language, brand: Brand) -> Iterator[Reading]:
    """Yield a line's readings in order, never overlapping. The brand's pronunciations come before any rule."""
    # Hide closing quotes, so that the one in "Top 10" is not read as inches.
    line = _QUOTED.sub(lambda quoted: f"{quoted[0][:-1]}»", line)
    names = sorted(filter(str.strip, brand.pronounce), key=len, reverse=True)
    done = 0
    for own in re.finditer("|".join(f"({whole_word(name)})" for name in names), line) if names else ():
        yield from _by_rule(line, done, own.start(), language)
        yield Reading(*own.span(), brand.pronounce[names[(own.lastindex or 1) - 1]])
        done = own.end()
    yield from _by_rule(line, done, len(line), language)


def say(line: str, start: int, end: int, starting: dict[int, Reading]) -> str:
    """Return the spoken form of `line[start:end]`. `starting` holds the line's readings by where they start."""
    said, at, was_read = "", start, False
    while at < end:
        reading = starting.get(at)
        words = reading.said if reading else " " if is_sign(line[at]) else line[at]
        # Words that stand for a figure must not run into their neighbour: 9:30am.
        if (reading or was_read) and re.fullmatch("[A-Za-z]{2}", said[-1:] + words[:1]):
            said += " "
        said, at, was_read = said + words, reading.end if reading else at + 1, bool(reading)
    said = " ".join(SILENT.sub(" ", _REPEATED.sub(_twice, said)).split())
    return re.sub(r" (?=[.,!?:;)])", "", said) + (" " if re.match(r"[\s/]", line[end - 1]) else "")


def is_sign(character: str) -> bool:
    """Return whether a character is a symbol, or a numeral that is not a digit."""
    category = unicodedata.category(character)
    return category[0] == "S" or category == "No" or character in "‰′″"


def _twice(repeated: re.Match[str]) -> str:
    word = repeated[1]
    last = re.search(f"(?:{_ONE_WORD}|{_LAST_WORDS})$", word[-8:])
    return word + (last[0] if last else word)


def whole_word(word: str) -> str:
    """Return a pattern that matches `word` in any case, but not inside a longer Latin word."""
    return f"(?!(?<=[A-Za-z])[A-Za-z])(?i:{re.escape(word.strip())})(?!(?<=[A-Za-z])[A-Za-z])"


def _by_rule(line: str, start: int, end: int, language: Language) -> Iterator[Reading]:
    text, patterns = line[start:end], _patterns()
    # Each rule's next match. It is looked for again only once it has been passed.
    ahead = {number: match for number, pattern in enumerate(patterns) if (match := pattern.search(text))}
    while ahead:
        number, match = min(ahead.items(), key=lambda entry: (entry[1].start(), entry[0]))
        said = _RULES[number].say(match, language)
        if said is None:
            passed, at = [number], match.start() + 1
        else:
            said = Said(said) if isinstance(said, str) else said
            at = said.end or match.end()
            yield Reading(start + match.start(), start + at, said.words, said.is_guess)
            passed = [other for other, found in ahead.items() if found.start() < at]
        for other in passed:
            if found := patterns[other].search(text, at):
                ahead[other] = found
            else:
                del ahead[other]


@functools.cache
def _patterns() -> list[re.Pattern[str]]:
    """Compile the rules' patterns on first use, since most processes never speak."""
    return [re.compile(rule.pattern) for rule in _RULES]
