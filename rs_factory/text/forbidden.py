"""Finds in a text what a brand forbids: its banned claims, and the wording of its private notes."""

import re
import unicodedata

from rs_factory.text.cleaning import clean
from rs_factory.text.sentences import split_at_every_stop
from rs_factory.values import Brand

# Letters in a row that nobody writes by chance: about eight words, or a shorter line whole.
_COPIED_RUN, _SHORTEST_LINE = 36, 20
_LIST_MARK = re.compile(r"^(?:[-*+•]|\d{1,2}[.)]) +")


def banned_claims(text: str, brand: Brand) -> list[str]:
    text = clean(text)
    return [claim for claim in brand.banned_claims if (pattern := _pattern(claim)) and pattern.search(text)]


def _pattern(claim: str) -> re.Pattern[str] | None:
    """Match a claim in any case, spacing or hyphenation, but not "best" in "asbestos" or "No. 1" in "No. 12"."""
    if not (letters := re.sub(r"[\s-]", "", clean(claim))):
        return None
    edge = r"(?!(?<=[A-Za-z])[A-Za-z]|(?<=\d)\d)"
    return re.compile(edge + r"[\s-]*".join(map(re.escape, letters)) + edge, re.IGNORECASE)


def repeated_notes(text: str, knowledge: str, public: str) -> list[str]:
    """Return the lines of `knowledge` whose wording is in `text`, and not in `public` as well."""
    said, allowed = _letters(text), _letters(public)
    new_runs = letter_runs(said) - letter_runs(allowed) if knowledge else set()

    def is_repeated(line: str) -> bool:
        sentences = (each for each in map(_letters, split_at_every_stop(line)) if len(each) >= _SHORTEST_LINE)
        is_whole = any(each in said and each not in allowed for each in sentences)
        return is_whole or not new_runs.isdisjoint(letter_runs(_letters(line)))

    # A heading is often the brand's name, or a question that anyone would ask.
    lines = (_LIST_MARK.sub("", line.strip()) for line in knowledge.splitlines())
    return [line for line in lines if not re.match(r"#|.*[:?]$", line) and is_repeated(line)]


def _letters(text: str) -> str:
    return re.sub(r"[^\wก-๎]|_", "", unicodedata.normalize("NFKC", text).casefold())


def letter_runs(letters: str) -> set[str]:
    """Return each run of letters that is long enough to show copying."""
    return {letters[start : start + _COPIED_RUN] for start in range(len(letters) - _COPIED_RUN + 1)}
