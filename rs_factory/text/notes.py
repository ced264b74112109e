"""Tells the person at the sheet what was left out of their text, and what the voice may mispronounce."""

import re
import unicodedata
from collections.abc import Iterable, Iterator

from rs_factory.errors import Language, Text
from rs_factory.text.cleaning import crossed_out, plain_name
from rs_factory.text.spoken.readings import SILENT, is_sign, readings
from rs_factory.values import Brand

# Between two figures, a slash may be a date, a fraction or a choice, and a comma a decimal point or a list.
_BETWEEN_FIGURES = re.compile(r"(?<=\d)[/,^](?=\d)|(?<=\d)[⁰¹²³⁴-⁹]")
_EVERYDAY_PAIRS = re.compile(r"\b(?:24/7|50/50)\b|\d+(?:[,/]\d+){2,}")
# "ct" may mean carats or a count.
_CT = re.compile(r"(?:(?<=\d)|(?<=\d ))ct\b")
_SAYABLE_SCRIPTS = ("LATIN", "THAI", "MODIFIER", "FEMININE", "MASCULINE")


def cleaning_notes(*, name: str = "", description: str = "", price: str = "") -> tuple[Text, ...]:
    """Return a note naming what was left out of the typed cells because it is crossed out."""
    lost_from_name = (part for part in crossed_out(name) if part != plain_name(name))
    if not (named := quoted_list([*lost_from_name, *crossed_out(description), *crossed_out(price)])):
        return ()
    return (Text(f"Left out, as it is crossed out: {named}.", f"ไม่ได้ใช้ข้อความที่ขีดฆ่าหรือกากบาทไว้: {named}"),)


def speech_notes(lines: Iterable[str], language: Language, brand: Brand) -> tuple[Text, ...]:
    if not (named := quoted_list(word for line in lines for word in _doubtful_words(line, language, brand))):
        return ()
    return (
        Text(
            f"The voice may say {named} wrongly. Listen, and if so write it in words in the script cell.",
            f"เสียงพากย์อาจอ่าน {named} ไม่ถูก กรุณาลองฟัง หากอ่านผิดให้พิมพ์เป็นคำอ่านในช่องบทพูด",
        ),
    )


def _doubtful_words(line: str, language: Language, brand: Brand) -> Iterator[str]:
    """Yield each word of a line, as it is shown, whose spoken form is a guess or is unknown."""
    found = list(readings(line, language, brand))
    settled = [(reading.start, reading.end) for reading in found if not reading.is_guess]
    settled += [pair.span() for pair in _EVERYDAY_PAIRS.finditer(line)]
    unclear = {at for at, character in enumerate(line) if _is_unsayable(character)}
    unclear |= {mark.start() for mark in _BETWEEN_FIGURES.finditer(line)}
    unclear -= {at for start, end in settled for at in range(start, end)}
    unclear |= {unit.start() for unit in _CT.finditer(line)}
    unclear |= {reading.start for reading in found if reading.is_guess}
    for word in re.finditer(r"[^\sก-ฺเ-๎]+", line):
        if not unclear.isdisjoint(range(*word.span())):
            yield word[0].strip(".,;:!?()[]") or word[0]


def _is_unsayable(character: str) -> bool:
    if character.isalpha():
        return not unicodedata.name(character, "").startswith(_SAYABLE_SCRIPTS)
    return is_sign(character) and not SILENT.match(character)


def quoted_list(parts: Iterable[str], *, most: int = 5, longest: int = 40) -> str:
    """Quote the first few distinct parts for a note, each cut to `longest` characters."""
    quoted = [f'"{part[:longest]}{"…" * (len(part) > longest)}"' for part in dict.fromkeys(parts)]
    return ", ".join(quoted[:most] + ["…"] * (len(quoted) > most))
