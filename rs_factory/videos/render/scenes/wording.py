"""Sets what a scene says as large type. There is no caption beside it, so nothing is shown twice."""

import itertools
import re

from rs_factory.design import motion, plates
from rs_factory.design.geometry import Box
from rs_factory.design.parts import Element
from rs_factory.design.style import Style
from rs_factory.text import thai
from rs_factory.text.headlines import capitalised, is_qualified, is_warning
from rs_factory.text.names import short_name
from rs_factory.videos.on_screen import says_more
from rs_factory.videos.render.scenes.timing import TimedScene
from rs_factory.videos.values import VideoProduct

_BETWEEN_PHRASES = re.compile(r",? and |, |(?<=[ก-๎]) (?=[ก-ฮเ-ไ])")
# These tie a phrase to its neighbours.
_IN_A_SENTENCE = re.compile(
    r"(?i)\b(?:it|its|this|they|we|you|is|are|has|in|with|for|from|of|to|or|but|if|when|unless|except|not|free)\b"
    r"|(?:^| )(?:และ|หรือ|แต่|ถ้า|หาก|เมื่อ|ยกเว้น|เฉพาะ|เช่น|ได้แก่|เพราะ|จึง|ที่|โดย|รอบ|ตัดกับ|เพื่อ)|ปลอด(?!ภัย)|งด"
    r"|^(?:นี่คือ|ขอแนะนำ|มาดู|พบได้ที่|จาก)| (?:กัน|เลย|ด้วย|นะ|นะคะ|ค่ะ|คะ|ครับ|จ้า|ไหม|อยู่ไหม)$"
)


def words_of(timed: TimedScene, product: VideoProduct, style: Style) -> tuple[str, str]:
    """Return the scene's text, and the key words in it: its headline, or else the product's name."""
    name, key = short_name(product.name), timed.cue.headline if timed.role in ("hook", "feature") else ""
    text = _spaced_around(name, timed.text, style) or timed.cue.headline
    # Of two lines in one scene, neither heads the other.
    if len(timed.lines) > 1 or re.search(r"[a-z][.!?] [A-Z\d]", text):
        return text, ""
    if not key or key.casefold() not in text.casefold():
        return text, name
    if timed.role == "feature" and not says_more(text, [key]):
        return key, key
    return text, key if len(key) < len(text) - 4 else name


def _spaced_around(name: str, text: str, style: Style) -> str:
    """Return the text with spaces around the product's name, so that a Thai row can break there."""
    pieces = style.pieces(text)
    edges = set(itertools.accumulate(map(len, pieces), initial=0))
    before, found, after = (shown := "".join(pieces)).partition(name) if name else ("", "", "")
    if not found or not {len(before), len(shown) - len(after)} <= edges:
        return text
    first, last = (" " * bool(thai.RUN.match(letter)) for letter in (before[-1:], after[:1]))
    return f"{before}{first}{name}{last}{after}"


def ticked(style: Style, region: Box, line: str) -> list[Element]:
    """Set a line that lists features as a ticked list. Return nothing for any other line."""
    phrases, palette = [style.shown(phrase) for phrase in listed_phrases(line)], style.palette
    ems = max(map(style.font.width, phrases), default=0) + 1.6
    size = min(region.width / ems, region.height / (len(phrases) or 1) / 1.55, 110)
    rows = []
    for number, phrase in enumerate(phrases if size >= 52 else ()):
        baseline = region.top + size * (1.2 + 1.55 * number)
        disc = Box.centred(region.left + size / 2, baseline - 0.32 * size, size * 0.9, size * 0.9)
        tick = plates.icon("tick", disc, palette.plate, palette.on_plate)
        words = style.run(phrase, style.font, size).moved(disc.right + 0.3 * size, baseline)
        rows.append(Element.of("title", (*tick, words)).moving(motion.slam(0.2 * number)))
    return rows


def listed_phrases(line: str) -> list[str]:
    """Return the phrases of a line that lists three or four features, and none for any other line."""
    # In Thai a last dot is an abbreviation's.
    unstopped = re.sub(r"(?<![ก-๎])\.+$", "", line)
    phrases = [re.sub("^an? ", "", phrase) for phrase in _BETWEEN_PHRASES.split(unstopped)]
    if len(phrases) not in (3, 4) or _IN_A_SENTENCE.search(line) or is_warning(line):
        return []
    # "No lead, nickel, cadmium" denies all three, and "red, blue and green ribbons" are all ribbons.
    denies = any(map(is_qualified, phrases[:-1]))
    lone_word = any(phrase.isascii() and " " not in phrase for phrase in phrases)
    return [] if denies or lone_word else [capitalised(phrase) for phrase in phrases]
