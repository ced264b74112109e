"""Turns the lines of a script into scenes, cut on the voice's timing."""

import itertools
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from rs_factory.text import numbers
from rs_factory.text.headlines import is_an_offer, is_qualified, width
from rs_factory.videos.on_screen import reading_seconds
from rs_factory.videos.render.sources import BREATH_SECONDS
from rs_factory.videos.values import END_CARD_SECONDS, Cue, Voiceover, Word

_SHORTEST_SECONDS = 1.4
# An editor cuts just before the words that the new picture belongs to.
LEAD_SECONDS = 0.1
# After a brief line the voice may run ahead of the picture by this much.
_LATEST_SECONDS = 0.5
_MOST_SLOWED = 1.15
# The letters of "Order on LINE:", and little more.
_BARE_CALL = 16
_ABOUT_THE_BASE = re.compile(
    r"(?i)\b(?:base|plinth|engrav\w+|plaque|heels?|soles?|wheels?)\b|(?<!มาตร)ฐาน|สลัก|ป้าย|(?<!เ)ส้น|ล้อ(?!ม[^ี])"
)
_ABOUT_ALL = re.compile(
    r"(?i)\b(?:tiers?|tall|high|long|legs|feet|foot|stem|corners?|edges?|sides?|pot|set|kit)\b"
    "|ชั้น|สูง|ยาว|ขา(?![วย])|ก้าน|มุม|ขอบ|ด้าน|กระถาง|ชุด"
)


@dataclass(frozen=True)
class TimedScene:
    """A cue and its spoken words, on screen from frame `start` to just before frame `end`."""

    # The cue's role, "ticket" for the end card, or one that a format gives.
    role: str
    cue: Cue
    words: tuple[Word, ...]
    start: int
    end: int = 0
    # A long scene is cut into parts, which have the same words.
    part: int = 0
    parts: int = 1
    # The product's name, if it leads the cover over a brief hook.
    name: str = ""
    # Whether its words point at no part of the product, which a close-up could then miss.
    is_general: bool = False
    # Whether its words name the product.
    is_the_name: bool = False

    @property
    def text(self) -> str:
        return " ".join(map(text_of, self.lines))

    @property
    def is_about_the_base(self) -> bool:
        """Whether its words point low on the product, so that a close view of the top would miss their point."""
        return bool(_ABOUT_THE_BASE.search(self.text))

    @property
    def is_about_all(self) -> bool:
        """Whether its words can only be checked against the whole product."""
        return self.is_about_the_base or bool(_ABOUT_ALL.search(self.text))

    @property
    def lines(self) -> list[list[Word]]:
        return [list(line) for _, line in itertools.groupby(self.words, key=lambda word: word.line)]


def text_of(words: Sequence[Word]) -> str:
    return "".join(word.text for word in words).strip()


def scenes_for(cues: Sequence[Cue], voiceover: Voiceover, fps: int) -> list[TimedScene]:
    """Time the scenes, and add the ticket. A line too brief to take in shares its scene with the next feature."""
    spoken = math.ceil((voiceover.seconds + BREATH_SECONDS) * fps)
    scenes = [TimedScene(cues[0].role, cues[0], tuple(word for word in voiceover.words if word.line == 0), 0)]
    for number, group in itertools.groupby(voiceover.words, key=lambda word: word.line):
        words, cue, last = tuple(group), cues[number], scenes[-1]
        if not number:
            continue
        if cue.role == "hook" or (cue.role == "call" and any(c.role != "call" for c in cues[number:])):
            cue = Cue(role="feature")
        start = min(round((words[0].start - LEAD_SECONDS) * fps), spoken)
        needed = max(_SHORTEST_SECONDS, min(reading_seconds(text_of(last.lines[0])), 3) if last.words else 0)
        continues = cue.role != "feature" and (cue.role, cue.item) == (last.cue.role, last.cue.item)
        due, latest = last.start + round(needed * fps), start + round(_LATEST_SECONDS * fps)
        if continues or (due > latest and cue.role == "feature"):
            scenes[-1] = replace(last, words=last.words + words)
        else:
            scenes.append(TimedScene(cue.role, cue, words, max(start, min(due, latest), last.start + fps)))
    button = cues[-1] if cues[-1].role == "call" else Cue(role="call")
    scenes.append(TimedScene("ticket", button, (), max(spoken, scenes[-1].start + fps)))
    ends = [scene.start for scene in scenes[1:]] + [scenes[-1].start + END_CARD_SECONDS * fps]
    return [replace(scene, end=end) for scene, end in zip(scenes, ends, strict=True)]


def with_the_call_on_the_ticket(scenes: list[TimedScene], contacts: str) -> list[TimedScene]:
    """Bring the ticket in with a spoken call that does little but give a contact."""
    *kept, call, ticket = scenes
    rest = [word for word in call.text.split() if word.rstrip(".") not in contacts.split()]
    is_bare = len(rest) < len(call.text.split()) and width(" ".join(rest)) <= _BARE_CALL
    is_repeated = kept and call.role == "call" and is_bare and not _adds_terms(call, contacts)
    return [*kept, replace(ticket, start=call.start)] if is_repeated else scenes


def _adds_terms(call: TimedScene, contacts: str) -> bool:
    return bool(numbers(call.text) - numbers(contacts)) or is_qualified(call.text) or is_an_offer(call.text)


def without_the_call(scenes: list[TimedScene], contacts: str) -> list[TimedScene]:
    """Drop the call, which the ticket repeats, and share its time between the ticket and the scenes before it."""
    if len(scenes) < 4 or scenes[-2].role != "call" or _adds_terms(scenes[-2], contacts):
        return scenes
    *kept, call, ticket = scenes
    slow = min(ticket.start / call.start, _MOST_SLOWED)

    def slowed(scene: TimedScene) -> TimedScene:
        words = (one.replace(start=one.start * slow, end=one.end * slow) for one in scene.words)
        return replace(
            scene, words=tuple(words), start=round(scene.start * slow), end=round(scene.end * slow)
        )

    return [*map(slowed, kept), replace(ticket, start=round(call.start * slow))]
