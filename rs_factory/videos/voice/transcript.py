"""Spells a script out for a voice, and maps the times of that text back to the words that are shown."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from rs_factory.errors import Language, RowError, Text
from rs_factory.text import speech_notes, spoken_words, words
from rs_factory.values import Brand, MediaFile, Value
from rs_factory.videos.values import Script, VideoProduct, Voiceover, Word

# A start and an end, in seconds.
Span = tuple[float, float]


class Speech(Value):
    """The take of a voice. It depends only on the spoken text, so it serves every way of typing the same words."""

    audio: MediaFile
    seconds: float
    # One for each character of the spoken text.
    times: tuple[Span, ...]
    speaker: str


class _Piece(NamedTuple):
    shown: str
    line: int
    characters: range


class Transcript:
    def __init__(self, script: Script, product: VideoProduct) -> None:
        self._pieces: list[_Piece] = []
        self.text = ""
        self.script, self.product = script, product
        for number, line in enumerate(script.lines):
            self.text += "\n" if number else ""
            for shown, spoken in spoken_words(line, product.language, product.brand):
                self._pieces.append(_Piece(shown, number, range(len(self.text), len(self.text + spoken))))
                self.text += spoken

    def require_words(self) -> None:
        if not any(map(is_sounded, self.text)):
            raise RowError.to_mend(
                "The script has no words to speak. Write some or clear the cell",
                "บทพูดไม่มีคำที่อ่านออกเสียงได้ กรุณาพิมพ์บทพูดหรือลบช่องนั้นให้ว่าง",
            )

    def voiceover(self, speech: Speech, *, synthetic: bool, notes: tuple[Text, ...] = ()) -> Voiceover:
        if synthetic:
            notes += speech_notes(self.script.lines, self.product.language, self.product.brand)
        return Voiceover(
            audio=speech.audio,
            seconds=speech.seconds,
            words=self.words(speech.times, speech.seconds),
            speaker=speech.speaker,
            synthetic=synthetic,
            notes=notes,
        )

    def words(self, times: Sequence[Span], seconds: float) -> tuple[Word, ...]:
        """Time the shown words, in order and inside the audio. An unspoken piece, such as a dash, takes no time."""
        timed, end = [], 0.0
        for piece in self._pieces:
            heard = [times[index] for index in piece.characters if is_sounded(self.text[index])]
            first, last = (heard[0][0], heard[-1][1]) if heard else (end, end)
            start = min(max(round(first, 3), end), seconds)
            end = min(max(round(last, 3), start), seconds)
            timed.append(Word(text=piece.shown, line=piece.line, start=start, end=end))
        return tuple(timed)


def is_sounded(character: str) -> bool:
    """Return whether a character is a letter, a digit, or a mark such as a Thai vowel."""
    return unicodedata.category(character)[0] in "LNM"


def phrases(text: str, language: Language, longest: int) -> list[str]:
    """Cut text into parts for one breath: at line ends, else at spaces, else between words. Nothing is lost."""
    found = []
    for line in text.splitlines(keepends=True):
        phrase = ""
        for clause in re.findall(r"\s*\S+\s*|\s+", line):
            fits = len(clause) <= longest
            for part in [clause] if fits else words(clause, language, Brand(key="", name="")):
                if phrase and len(phrase + part) > longest:
                    found.append(phrase)
                    phrase = ""
                phrase += part
        found.append(phrase)
    return found
