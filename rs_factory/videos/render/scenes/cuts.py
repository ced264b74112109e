"""Cuts scenes to the pace of a feed: a thought a scene, on the music's beat, and a change every three seconds."""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from rs_factory.design.wrapping import break_cost
from rs_factory.text.headlines import THAI_LETTER, is_qualified, width
from rs_factory.videos.on_screen import reading_seconds, says_more
from rs_factory.videos.render.scenes.timing import LEAD_SECONDS, TimedScene, text_of
from rs_factory.videos.render.scenes.wording import listed_phrases
from rs_factory.videos.values import Word

LONGEST_SECONDS = 3
# A sentence keeps its picture this long, since its rows enter one by one. So does a ticket, to be scanned.
_LONGEST_HELD, _ONE_ROW = 4.8, 20
_SHORTEST_SECONDS = 1
# The most letters that can still be set large, in English and in Thai.
_LONGEST_PHRASE, _LONGEST_THAI_PHRASE = 60, 40
# For the beat, a cut may come this much earlier or later than a voice would have it.
_EARLIEST, _LATEST = 0.3, 0.2
SPOKEN_ROLES = ("hook", "feature", "call")


def paced(scenes: Sequence[TimedScene], fps: int, beat: float | None, *, voiced: bool) -> list[TimedScene]:
    """Cut the scenes anew, to the same length in all. `beat` is in seconds, and the first beat is at 0."""
    beats = [round(n * beat * fps) for n in range(math.ceil(scenes[-1].end / fps / beat))] if beat else []
    phrases = [phrase for scene in scenes for phrase in _in_phrases(scene, fps)]
    return [part for scene in _on_beats(phrases, beats, fps, voiced) for part in _in_parts(scene, beats, fps)]


def _in_phrases(scene: TimedScene, fps: int) -> Iterator[TimedScene]:
    # "Take a look at" would be a scene of its own, before the name.
    key = scene.cue.headline
    is_a_name = scene.role == "feature" and key != scene.text.rstrip(".") and not says_more(scene.text, [key])
    if (
        scene.role not in SPOKEN_ROLES
        or not scene.words
        or is_a_name
        or scene.name
        or listed_phrases(scene.text)
    ):
        yield scene
        return
    phrases = _phrases(scene, fps)
    later = (round((phrase[0].start - LEAD_SECONDS) * fps) for phrase in phrases[1:])
    edges = [scene.start, *later, scene.end]
    for number, (words, (start, end)) in enumerate(zip(phrases, itertools.pairwise(edges), strict=True)):
        role = "feature" if number and scene.role == "hook" else scene.role
        yield replace(scene, role=role, words=tuple(words), start=start, end=end)


def _phrases(scene: TimedScene, fps: int) -> list[Sequence[Word]]:
    """Split the words where a reader would pause, into phrases short enough to set large."""
    words, key = scene.words, scene.cue.headline.casefold()
    longest: float = _LONGEST_THAI_PHRASE if THAI_LETTER.search(scene.text) else _LONGEST_PHRASE
    # The hook is the cover, a call has one thing to say, and a part of a line with a condition would promise too much.
    stays_whole = scene.role in ("hook", "call") or is_qualified(scene.text)
    longest *= 1.25 if stays_whole else 1
    times = [scene.start / fps, *(word.start - LEAD_SECONDS for word in words[1:]), scene.end / fps]
    best: list[tuple[float, list[Sequence[Word]]]] = [(0, [])]
    for end in range(1, len(words) + 1):
        choices = []
        for start in range(end):
            seconds, letters = times[end] - times[start], width(text_of(words[start:end]))
            cost = 1 + 8 * max(letters / longest - 1, 0) + 0.8 * max(seconds - _LONGEST_HELD, 0)
            # Phrases in turn are better than one text through two pictures.
            cost += 2.2 * (seconds > _LONGEST_HELD and not stays_whole)
            if end - start < len(words):
                cost += 1e6 * (seconds < 0.5) + 6 * max(1.3 - seconds, 0) + 0.15 * max(12 - letters, 0)
            if start and words[start].line == words[start - 1].line:
                before, after = text_of(words[:start]).casefold(), text_of(words[start:]).casefold()
                splits_key = key in scene.text.casefold() and key not in before and key not in after
                # A short Thai phrase is one of a list: ทอง เงิน ทองแดง.
                cost += 2 * bool(THAI_LETTER.match(after) and width(after.split()[0]) < 7)
                cost += 3 * break_cost(words[start - 1].text, words[start].text) ** 0.5 + 3 * splits_key
            choices.append((best[start][0] + cost, [*best[start][1], words[start:end]]))
        best.append(min(choices, key=lambda choice: choice[0]))
    return best[-1][1]


def _on_beats(scenes: list[TimedScene], beats: list[int], fps: int, voiced: bool) -> list[TimedScene]:
    """Move each cut to a beat, if one is near enough to its words and leaves both scenes time to be read."""

    def least(scene: TimedScene) -> float:
        length = scene.end - scene.start
        # The ticket is there to be scanned, so it loses no time.
        return (
            length
            if not scene.words
            else min(max(reading_seconds(scene.text), _SHORTEST_SECONDS) * fps, length)
        )

    starts = [0]
    for before, scene in itertools.pairwise(scenes):
        early, late = (_EARLIEST * fps, _LATEST * fps) if voiced else (0.8 * fps, 0.8 * fps)
        first = max(scene.start - early, starts[-1] + least(before))
        last = min(scene.start + late, scene.end - least(scene))
        starts.append(_nearest(beats, scene.start, first, last))
    ends = [*starts[1:], scenes[-1].end]
    return [replace(one, start=start, end=end) for one, start, end in zip(scenes, starts, ends, strict=True)]


def _in_parts(scene: TimedScene, beats: list[int], fps: int) -> Iterator[TimedScene]:
    """Cut a long scene into even parts, which keep its words. At each the picture changes, or snaps closer."""
    longest, start = LONGEST_SECONDS * fps, scene.start
    # Rows enter one by one only after the cover, and where no price or condition would come late.
    has_rows = scene.start > 0 and scene.role in SPOKEN_ROLES and width(scene.text) > _ONE_ROW
    may_hold = (has_rows and not is_qualified(scene.text)) or scene.role == "ticket"
    is_held = may_hold and scene.end - scene.start <= _LONGEST_HELD * fps
    count = 1 if is_held else math.ceil((scene.end - scene.start) / longest)
    for part in range(count):
        left = count - part - 1
        even = start + (scene.end - start) // (left + 1)
        first, last = (
            max(start + fps, scene.end - left * longest),
            min(start + longest, scene.end - left * fps),
        )
        end = _nearest(beats, even, first, last) if left else scene.end
        yield replace(scene, start=start, end=end, part=part, parts=count)
        start = end


def _nearest(beats: list[int], frame: int, first: float, last: float) -> int:
    return min(
        (beat for beat in beats if first <= beat <= last), key=lambda beat: abs(beat - frame), default=frame
    )
