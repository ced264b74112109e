"""Cuts a line into the pieces that a caption may not break, each with its spoken form."""

import re
from collections.abc import Iterator
from itertools import accumulate, pairwise

from rs_factory.errors import Language
from rs_factory.text import thai
from rs_factory.text.months import MONTHS
from rs_factory.text.spoken.readings import Reading, readings, say, whole_word
from rs_factory.values import Brand

# The pace of spoken text, in which numbers are spelled out.
LETTERS_A_SECOND: dict[Language, int] = {"th": 9, "en": 14}

# A longer part of a brand's name is surely several words, and too wide to keep whole.
_LONGEST_NAME = 16
_BREAK = re.compile(
    rf"(?<=\s)(?=\S)"
    rf"|(?<={thai.LETTER}|[ๆฯ])(?=[A-Za-z\d฿$(“])"
    rf"|(?<=[A-Za-z\d/,;:!?)”ๆฯ%])(?={thai.FIRST_LETTER})"
)
# "This" belongs to its date: 31 ธ.ค. นี้
_THIS_MONTH = re.compile(
    f"(?:{'|'.join(f'{re.escape(month.abbreviation)}|{month.th}' for month in MONTHS)}) นี้"
)


def words(line: str, language: Language, brand: Brand) -> list[str]:
    """Cut a line into unbreakable pieces. Each keeps the space after it, so joining them gives the line back."""
    return [shown for shown, _ in spoken_words(line, language, brand)]


def spoken_words(line: str, language: Language, brand: Brand) -> list[tuple[str, str]]:
    """Return each piece of a line as shown and as spoken. Joined, the spoken forms are the line to speak."""
    found = list(readings(line, language, brand))
    starting = {reading.start: reading for reading in found}
    edges = _edges(line, found, brand)
    return [(line[start:end], say(line, start, end, starting)) for start, end in pairwise(edges)]


def speaking_seconds(text: str, language: Language, brand: Brand) -> float:
    """Estimate how long a text takes to say, before there is a voiceover to measure."""
    lines = (spoken_words(line, language, brand) for line in text.splitlines())
    said = " ".join("".join(spoken for _, spoken in line) for line in lines)
    in_thai = sum(map(len, thai.RUN.findall(said)))
    return in_thai / LETTERS_A_SECOND["th"] + (len(said) - in_thai) / LETTERS_A_SECOND["en"]


def _edges(line: str, found: list[Reading], brand: Brand) -> list[int]:
    short_names = [part for part in brand.name.split() if len(part) <= _LONGEST_NAME]
    own_words = [word.strip() for word in (*brand.unbroken_words, *brand.pronounce, *short_names)]
    own_words = list(filter(None, own_words))
    breaks = {match.start() for match in _BREAK.finditer(line)} | set(_thai_breaks(line, own_words))
    breaks |= {end for _, end, *_ in found if line[end - 1] in '.-"' and thai.RUN.match(line, end)}
    unbroken = [(reading.start, reading.end) for reading in found]
    unbroken += [(date.end() - 4, date.end()) for date in _THIS_MONTH.finditer(line)]
    # A sign stays with its number.
    unbroken += [(one.end - 1, one.end + 1) for one in found if line[one.start] in "<>≤≥±≈~"]
    unbroken += [match.span() for word in own_words for match in re.finditer(whole_word(word), line)]
    breaks -= {inside for start, end in unbroken for inside in range(start + 1, end)}
    # A dash or ๆ with no word of its own stays with the word before it, or at the start with the next.
    stretches = pairwise(sorted(breaks | {0, len(line)}))
    starts = [start for start, end in stretches if re.search(r"[^\W_ๆฯ]", line[start:end])]
    return [0, *starts[1:], len(line)] if line else []


def _thai_breaks(line: str, own_words: list[str]) -> Iterator[int]:
    for run in thai.RUN.finditer(line):
        sizes = map(len, thai.with_whole_loanwords(thai.split(run[0], own_words))[:-1])
        yield from (run.start() + offset for offset in accumulate(sizes))
