"""Picks out of a description the sentences that are worth saying in a video."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from rs_factory.text import LETTERS_A_SECOND, clean, detect, small_print
from rs_factory.text.headlines import headline, is_unfinished, width
from rs_factory.text.names import is_a_title
from rs_factory.videos.script.length import seconds_to_say
from rs_factory.videos.script.lines import as_sentence, sayable
from rs_factory.videos.script.selling_points import is_selling_point
from rs_factory.videos.values import VideoProduct

_LONGEST_SECONDS = 11
# More than any video has time for.
_MOST_STATEMENTS = 14
# What takes longer to say, or has more sentences, was written as a page and not for a video.
_BRIEF_SECONDS, _BRIEF_SENTENCES = 25, 8
# Under a marketplace's title, more lines than a person was asked to write were pasted with it.
_LINES_UNDER_A_TITLE = 2
# A sentence that starts so belongs to the one before it: both are said, or neither.
_CONTINUES = re.compile(
    r"(?i)(?:and|or|which|along with|only|except|but|unless|minimum|excludes|terms|conditions)\b|[*(]"
    "|sold separately|ขายแยก|นี้|นั้น|และ|หรือ|กับ(?!ข้าว)|ซึ่ง|เท่านั้น|เป็นต้นไป|โดยรอบ|รอบ|ตัดกับ|เพื่อ(?!น)"
    # The rest of a list.
    "|[ก-๎]{1,13} และ"
)
# A spreadsheet keeps a list's dash from starting a formula with an apostrophe.
_BULLET = re.compile(r"(?m)^(?:-(?=[^\d\s]|\d+ in )|'[-+] )")
# A date's year has four digits.
_FIGURES = re.compile(r"(?<![\d./])\d{1,3}(?:\.\d\d?)?(?: ?/ ?\d{1,3}(?:\.\d\d?)?){1,9}(?![\d/])")
_BEFORE_A_BLEND = re.compile(r"(?<=[A-Za-z]\.)(?<!pprox\.) (?=\d+% ?[A-Za-z])")


class _Sentence(NamedTuple):
    text: str
    is_a_line: bool


def statements(name: str, description: str, product: VideoProduct) -> list[str]:
    """Return the description's sentences that are worth saying. One too long to say gives way to its headline."""
    sentences = _sentences(_with_sizes_listed(description, product), product)
    texts = [sentence.text for sentence in sentences]
    is_pasted = any(map(small_print.is_from_a_listing, texts)) or (
        is_a_title(name) and len(clean(description).splitlines()) > _LINES_UNDER_A_TITLE
    )
    is_a_page = is_pasted or _is_long(texts, product)
    found: list[str] = []
    for text, is_a_line in _under_own_headings(sentences):
        said = as_sentence(headline(text)) if seconds_to_say(text, product) > _LONGEST_SECONDS else text
        # Thai has no full stop, so a part of a line may be a part of a thought.
        is_cut_off = detect(text) == "th" and (said != text or (is_pasted and not is_a_line))
        if small_print.is_small_print(text) or small_print.is_fragment(said):
            continue
        if is_a_page and (is_cut_off or not is_selling_point(said, name, product)):
            continue
        if not any(_letters(said) in _letters(each) for each in (name, *found)):
            found.append(said)
        if len(found) == _MOST_STATEMENTS:
            break
    return found


def _with_sizes_listed(description: str, product: VideoProduct) -> str:
    """Turn "35 / 42 / 50", one figure for each size of the price, into a list that is said and not dropped."""
    count = len(product.price.options) if product.price.kind == "sizes" else 0

    def listed(run: re.Match[str]) -> str:
        *first, last = figures = re.split(" ?/ ?", run[0])
        # "1/2" is a half.
        if len(figures) != count or (count == 2 and " " not in run[0]):
            return run[0]
        return f"{', '.join(first)} {'และ' if product.language == 'th' else 'and'} {last}"

    return _FIGURES.sub(listed, description) if count else description


def _is_long(sentences: list[str], product: VideoProduct) -> bool:
    return (
        len(sentences) > _BRIEF_SENTENCES
        or sum(map(width, sentences)) > _BRIEF_SECONDS * LETTERS_A_SECOND[product.language]
    )


def _sentences(description: str, product: VideoProduct) -> list[_Sentence]:
    found: list[_Sentence] = []
    for line in _BEFORE_A_BLEND.sub("\n", _BULLET.sub("", clean(description))).splitlines():
        for text in (parts := sayable(line, product)):
            if found and (_CONTINUES.match(text) or is_unfinished(found[-1].text)):
                found[-1] = found[-1]._replace(text=f"{found[-1].text} {text}")
            else:
                found.append(_Sentence(text, is_a_line=len(parts) == 1))
    return found


def _under_own_headings(sentences: list[_Sentence]) -> Iterator[_Sentence]:
    """Yield the sentences without the headings, and without what stands under one such as "Not included"."""
    skipping = False
    for sentence in sentences:
        if small_print.is_heading(sentence.text):
            skipping = small_print.heads_another_list(sentence.text)
        elif not skipping:
            yield sentence


def _letters(text: str) -> str:
    return re.sub(r"[^\wก-๎]", "", text.casefold())
