"""Shortens and times a script for a video with no voice, whose words are read as large type."""

import math
import re

from rs_factory.errors import Language
from rs_factory.sheet.cells import key
from rs_factory.text import numbers
from rs_factory.text.headlines import headline, is_qualified, width, without_full_stop
from rs_factory.videos.on_screen import name_under, reading_seconds, says_more
from rs_factory.videos.values import END_CARD_SECONDS, Cue, Role, Script, VideoProduct

Line = tuple[str, Cue]

# With the end card, and with room to cut on the beat, the video then lasts 12 to 18 seconds.
_LEAST_IN_ALL, _MOST_IN_ALL = 9.2, 14
# Of text as it is shown. Slower than subtitles, since the viewer is also looking at the product.
_LETTERS_A_SECOND: dict[Language, int] = {"th": 12, "en": 16}
_NOTICING_SECONDS = 0.7
# A price has to sink in.
_LEAST_SECONDS: dict[Role, float] = {"hook": 2, "item": 2.4, "offer": 2.4}
_LEAST_OTHERWISE = 1.6
# A line that stays longer is shown again in a second shot.
_ONE_SHOT_SECONDS = 2.7
# Two rows of very large type hold this many letters.
_PUNCHY = 24
# Any faster and the words are lost. Any slower, and a video that was asked to be long would drag.
_MOST_HURRY, _MOST_STRETCH = 0.7, 1.4
_NOT_IN_PHOTOS = re.compile(
    r"(?i)personali[sz]|custom|engrav|\bname\b|\bhand|\bmade\b|\bgift|\bsafe\b|\blasts?\b|includ"
    "|ชื่อ|สลัก|โลโก้|ข้อความ|มือ|เหมาะ|ของขวัญ|ทน|นาน|เลือก|ได้$"
)


def for_reading(script: Script, product: VideoProduct) -> Script:
    """Cut a written script down to its headlines, and to as many features as there is time for."""
    lines = list(zip(script.lines, script.cues, strict=True))
    # A customer's name is shown with their words, and so needs no time of its own.
    credit = product.testimonial and product.testimonial.said_by(product.language)
    lines = [line for line in lines if line[0] != credit]
    groups = _features(lines, product)
    bound = {index for group in groups if len(group) > 1 for index in group}
    lines = [line if index in bound else _punchy(line, product) for index, line in enumerate(lines)]
    kept = set(range(len(lines))).difference(*groups)
    for number, group in enumerate(groups):
        seconds = sum(_needed([lines[index] for index in sorted(kept.union(group))], product))
        # The first is the product's name, or what is said of it instead.
        if seconds <= _MOST_IN_ALL or not (number or product.items):
            kept.update(group)
    texts, cues = zip(*(lines[index] for index in sorted(kept)), strict=True)
    return script.replace(lines=texts, cues=cues)


def line_seconds(script: Script, product: VideoProduct) -> list[float]:
    """Return how long each line is shown. A customer's words are never hurried."""
    cues = script.cues or [Cue(role="feature")] * len(script.lines)
    needed = _needed(list(zip(script.lines, cues, strict=True)), product)
    # The hook keeps its time, so that what follows it comes no later.
    is_fixed = [cue.role == "quote" or (not index and len(cues) > 2) for index, cue in enumerate(cues)]
    fixed = sum(seconds for seconds, stays in zip(needed, is_fixed, strict=True) if stays)
    free = sum(needed) - fixed or 1
    if product.video_seconds:
        pace = min(max((product.video_seconds - END_CARD_SECONDS - fixed) / free, 1), _MOST_STRETCH)
    else:
        pace = max((min(max(sum(needed), _LEAST_IN_ALL), _MOST_IN_ALL) - fixed) / free, _MOST_HURRY)
    return [seconds * (1 if stays else pace) for seconds, stays in zip(needed, is_fixed, strict=True)]


def _needed(lines: list[Line], product: VideoProduct) -> list[float]:
    seconds, name = [], name_under(lines[0][0], product)
    for index, (text, cue) in enumerate(lines):
        reading = width(text) / _LETTERS_A_SECOND[product.language]
        # The rows of a price table share one scene, unless they are the story.
        is_a_row = cue.role == lines[index - 1][1].role == "offer" and product.format != "prices"
        least = _LEAST_SECONDS.get(cue.role, _LEAST_OTHERWISE)
        most = math.inf if cue.role == "quote" else max(_ONE_SHOT_SECONDS, reading * 0.85)
        whole = min(max(_NOTICING_SECONDS + reading, least), most)
        # A name that is on the cover too needs only the time to skim it.
        if name and index == 1 and cue.role == "feature" and not says_more(text, [name]):
            whole = reading_seconds(text) + 0.3
        seconds.append(max(reading * 0.7, 1) if is_a_row else whole)
    return seconds


def _features(lines: list[Line], product: VideoProduct) -> list[list[int]]:
    """List the lines that may be left out, the most wanted first, in groups that stay or go together."""
    groups: list[list[int]] = []
    for index, (text, cue) in enumerate(lines):
        follows = bool(groups) and groups[-1][-1] == index - 1
        # "Free engraving" may not be shown without the "Only on orders of ten" that follows it.
        if cue.role == "feature" and follows and (is_qualified(text) or text[0].islower()):
            groups[-1].append(index)
        elif cue.role == "feature" and not is_qualified(text) and not _is_about_the_price(text, product):
            groups.append([index])
    if details := [group for group in groups if lines[group[0]][1].item is not None]:
        groups = [[index for group in details for index in group], *(g for g in groups if g not in details)]
    # After the name, what the photos cannot show comes first.
    groups[1:] = sorted(groups[1:], key=lambda group: not _photos_cannot_show(lines[group[0]][0], product))
    of_brand = [group for group in groups[2:] if product.is_the_brands(lines[group[0]][0])][:1]
    return groups[:2] + of_brand + [group for group in groups[2:] if group not in of_brand]


def _photos_cannot_show(text: str, product: VideoProduct) -> bool:
    return bool(_NOT_IN_PHOTOS.search(text)) and not product.is_the_brands(text)


def _is_about_the_price(text: str, product: VideoProduct) -> bool:
    return product.price.kind == "ask" and bool(re.search("(?i)price|ราคา", text))


def _punchy(line: Line, product: VideoProduct) -> Line:
    text, cue = line
    is_a_list = cue.role == "feature" and len(re.findall("(?<=[ก-๎]) (?=[ก-ฮเ-ไ])", text)) > 1
    is_needed = cue.role == "hook" and (product.hook or key(product.name) in key(text))
    if cue.role not in ("hook", "feature") or not cue.headline or is_a_list or is_needed:
        return line
    # Without its subject, "Every trophy is polished by hand" would be said of this product.
    if product.is_the_brands(text) or (cue.role == "hook" and width(text) <= _PUNCHY):
        return without_full_stop(text), cue
    is_name = key(cue.headline) in key(product.name)
    short = ("" if is_name else headline(cue.headline, _PUNCHY)) or cue.headline
    # "1 large" without the "3 small" beside it would misstate what is in the set.
    is_half_a_count = cue.role == "feature" and numbers(short) and numbers(short) < numbers(text)
    return line if is_half_a_count else (short, cue.replace(headline=short))
