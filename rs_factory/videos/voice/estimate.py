"""Times each character of some speech: by the vendor's alignment where that is plausible, or else by estimate."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import accumulate, pairwise

from pydantic import BaseModel, FiniteFloat, ValidationError

from rs_factory.videos.voice.transcript import Span, is_sounded

# Where a speaker breathes: a line's end, after punctuation, or at a space in Thai.
_BREAK = re.compile(r"\n|(?<=[.,!?;:…]) |(?<=[ก-๛]) ")
_THAI_TONE_MARKS = "\u0e47\u0e48\u0e49\u0e4a\u0e4b\u0e4c"
_NEAR_SECONDS = 0.7

_SLACK_SECONDS = 1.0
# Nobody says this many letters in this little time.
_RUSH_LETTERS, _RUSH_SECONDS = 15, 0.1


def spread(text: str, stretches: Sequence[Span]) -> list[Span]:
    """Share the stretches of speech among the characters, and put each pause on a break that is near it."""
    said = [0.0, *accumulate(map(_weight, text))]
    # Time is counted here as if the pauses had been cut out.
    edges = [0.0, *accumulate(end - start for start, end in stretches)]
    if not said[-1] or not edges[-1]:
        return [(stretches[0][0], stretches[0][0])] * len(text)
    breaks = sorted({said[found.start()] for found in _BREAK.finditer(text)} - {0, said[-1]})
    anchors = _anchors(breaks, said[-1], edges)
    moments = [_between(anchors, amount) for amount in said]
    return [_with_pauses(start, end, edges, stretches) for start, end in pairwise(moments)]


def _weight(character: str) -> float:
    if character.isdigit():
        return 4
    return float(is_sounded(character) and character not in _THAI_TONE_MARKS)


def _anchors(breaks: list[float], total: float, edges: list[float]) -> list[tuple[float, float]]:
    """Return pairs of (text said, time taken): the start, each pause that falls on a break, and the end."""
    anchors, last = [(0.0, 0.0)], (total, edges[-1])
    pauses = edges[1:-1]
    for index, pause in enumerate(pauses):
        expected = {at: _between([anchors[-1], last], at) for at in breaks if at > anchors[-1][0]}
        if not expected:
            break
        miss, nearest = min((abs(moment - pause), at) for at, moment in expected.items())
        next_is_nearer = any(abs(expected[nearest] - later) < miss for later in pauses[index + 1 : index + 2])
        if miss <= _NEAR_SECONDS and not next_is_nearer:
            anchors.append((nearest, pause))
    return [*anchors, last]


def _between(anchors: list[tuple[float, float]], amount: float) -> float:
    index = min(bisect_right(anchors, amount, key=lambda anchor: anchor[0]), len(anchors) - 1)
    (said, start), (later, end) = anchors[index - 1], anchors[index]
    return start + (end - start) * (amount - said) / (later - said)


def _with_pauses(start: float, end: float, edges: list[float], stretches: Sequence[Span]) -> Span:
    """Map a span from time without pauses to real time. At a pause, an end stays before it and a start after."""
    if start == end:
        index = min(max(bisect_left(edges, end) - 1, 0), len(stretches) - 1)
        return (stretches[index][0] + end - edges[index],) * 2
    first = min(bisect_right(edges, start + 1e-9) - 1, len(stretches) - 1)
    last = min(max(bisect_left(edges, end - 1e-9) - 1, first), len(stretches) - 1)
    return stretches[first][0] + start - edges[first], stretches[last][0] + end - edges[last]


class _Alignment(BaseModel):
    characters: list[str]
    character_start_times_seconds: list[FiniteFloat]
    character_end_times_seconds: list[FiniteFloat]


def character_times(text: str, reported: object, stretches: Sequence[Span]) -> list[Span] | None:
    """Return a span for each character of `text`, or None if the alignment is missing or implausible."""
    try:
        alignment = _Alignment.model_validate(reported, from_attributes=True)
    except ValidationError:
        return None
    entries = alignment.characters
    starts, ends = alignment.character_start_times_seconds, alignment.character_end_times_seconds
    if not len(entries) == len(starts) == len(ends):
        return None
    # An entry may hold a Thai letter with its marks, or the marks may be left out.
    theirs = [span for entry, *span in zip(entries, starts, ends, strict=True) for _ in entry]
    known = {ours: (theirs[at][0], theirs[at][1]) for ours, at in _matches(text, "".join(entries))}
    heard = [span for index, span in known.items() if is_sounded(text[index])]
    if len(heard) < 0.6 * sum(map(is_sounded, text)) or not _is_plausible(heard, stretches):
        return None
    times: list[Span] = []
    end = heard[0][0]
    for index, span in known.items():
        times += spread(text[len(times) : index], [(min(end, span[0]), span[0])])
        times.append(span)
        end = span[1]
    return times + spread(text[len(times) :], [(end, max(end, stretches[-1][1]))])


def _matches(ours: str, theirs: str) -> list[tuple[int, int]]:
    if ours == theirs:
        return [(index, index) for index in range(len(ours))]
    blocks = SequenceMatcher(None, ours, theirs, autojunk=False).get_matching_blocks()
    return [(block.a + step, block.b + step) for block in blocks for step in range(block.size)]


def _is_plausible(heard: list[Span], stretches: Sequence[Span]) -> bool:
    return (
        all(0 <= start <= end for start, end in heard)
        and all(earlier[0] <= later[0] for earlier, later in pairwise(heard))
        and all(
            last[1] - first[0] > _RUSH_SECONDS
            for first, last in zip(heard, heard[_RUSH_LETTERS:], strict=False)
        )
        and heard[0][0] < stretches[0][0] + _SLACK_SECONDS
        and abs(heard[-1][1] - stretches[-1][1]) < _SLACK_SECONDS
    )
