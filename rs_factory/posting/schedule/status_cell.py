"""Writes the post_status cell, a line for each channel, and reads it back, as it outlives a lost ledger."""

import re
from collections.abc import Iterable
from datetime import datetime
from enum import Enum

from rs_factory.errors import Language, Text
from rs_factory.posting.channels import Channel
from rs_factory.posting.publish.publish_once import State
from rs_factory.posting.records import Found, PostRecord
from rs_factory.posting.schedule.post_at import show_time
from rs_factory.sheet.cells import tidy


class StatusWord(Enum):
    """The state that a line begins with. Sheets hold these, so a new spelling must not replace an old one."""

    PLANNED = Text("planned for", "กำหนดโพสต์")
    HELD = Text("held", "พักไว้")
    WAITING = Text("waiting", "รอลองใหม่")
    SENDING = Text("being posted", "กำลังโพสต์")
    POSTED = Text("posted", "โพสต์แล้ว")
    HANDED_OVER = Text("handed over", "ส่งให้โพสต์เองแล้ว")
    FAILED = Text("failed", "โพสต์ไม่สำเร็จ")
    UNCLEAR = Text("unclear", "ไม่แน่ชัด")


ENDINGS = {
    State.POSTED: StatusWord.POSTED,
    State.HANDED_OVER: StatusWord.HANDED_OVER,
    State.FAILED: StatusWord.FAILED,
    State.UNCLEAR: StatusWord.UNCLEAR,
}
_NOT_PLANNED = Text("Not planned: ", "ยังไม่ได้ตั้งเวลา: ")
_WORDS = {words: word for word in StatusWord for words in (word.value.en, word.value.th)}
_CHANNELS = {channel.label.casefold(): channel for channel in Channel}
_OURS = re.compile(
    rf"(?P<label>{'|'.join(channel.label for channel in Channel)}): (?P<word>{'|'.join(_WORDS)})"
    r"(?: \S+ \d\d? \S+ \d{4} \d\d:\d\d)?\.(?: (?P<rest>.*))?"
)
_LINK = re.compile(r"https?://([^\s/]+)\S*")
_STATES = {
    StatusWord.POSTED: State.POSTED,
    StatusWord.HANDED_OVER: State.HANDED_OVER,
    StatusWord.UNCLEAR: State.UNCLEAR,
    StatusWord.SENDING: State.UNCLEAR,
}
_HINDERED = (StatusWord.HELD, StatusWord.WAITING, StatusWord.FAILED, StatusWord.UNCLEAR)
_LONGEST_LINE = 1000


def line(
    channel: Channel, word: StatusWord, language: Language, *said: str, at: datetime | None = None
) -> str:
    when = f" {show_time(at, language)}" if at else ""
    return _one_line(" ".join((f"{channel.label}: {word.value[language]}{when}.", *said)))


def word_for(post: PostRecord, *, held: bool) -> StatusWord:
    """Return the word for a post's state. The caller says if it is `held`, as the ledger cannot tell."""
    if post.state is not State.PREPARING:
        return ENDINGS.get(post.state, StatusWord.SENDING)
    if post.progress.trouble:
        return StatusWord.WAITING
    return StatusWord.HELD if held else StatusWord.PLANNED


def not_planned(reason: Text, language: Language) -> str:
    return _one_line(_NOT_PLANNED[language] + reason[language])


def rewritten(cell: str, ours: Iterable[str]) -> str:
    """Return the cell with the factory's lines replaced, and people's own lines kept."""
    starts = (_NOT_PLANNED.en, _NOT_PLANNED.th)
    theirs = (
        each for each in cell.split("\n") if not each.startswith(starts) and not _OURS.fullmatch(each.strip())
    )
    return tidy("\n".join((*theirs, *ours)))


def has_planned(cell: str) -> bool:
    lines = filter(None, map(_OURS.fullmatch, cell.split("\n")))
    return any(_WORDS[each["word"]] not in _STATES for each in lines)


def hindrances(cell: str) -> dict[str, list[Channel]]:
    """Map each reason for an unsent post to its channels. A reason for the whole row has none."""
    found: dict[str, list[Channel]] = {}
    for text in map(str.strip, cell.split("\n")):
        if text.startswith((_NOT_PLANNED.en, _NOT_PLANNED.th)):
            found[text.partition(": ")[2]] = []
        elif (ours := _OURS.fullmatch(text)) and _WORDS[ours["word"]] in _HINDERED:
            found.setdefault(ours["rest"] or "", []).append(_CHANNELS[ours["label"].casefold()])
    return found


def what_went_out(cell: str, *, peoples_links: bool) -> dict[Channel, Found]:
    found: dict[Channel, Found] = {}
    for text in map(str.strip, cell.split("\n")):
        if ours := _OURS.fullmatch(text):
            word, link = _WORDS[ours["word"]], _LINK.search(ours["rest"] or "")
            if word in _STATES:
                kept = "" if word is StatusWord.SENDING else text
                said = Found(
                    state=_STATES[word], link=link[0] if link and word is StatusWord.POSTED else "", line=kept
                )
                found.setdefault(_CHANNELS[ours["label"].casefold()], said)
        elif peoples_links and not text.startswith((_NOT_PLANNED.en, _NOT_PLANNED.th)):
            for link in _LINK.finditer(text):
                named = _CHANNELS.get(text.partition(":")[0].strip().casefold())
                found[named or _channel_at(link[1])] = Found(state=State.POSTED, link=link[0])
    return found


def _channel_at(host: str) -> Channel:
    owners = (
        channel for channel in Channel for each in channel.hosts if f".{host.lower()}".endswith(f".{each}")
    )
    return next(owners, Channel.WEBSITE)


def _one_line(text: str) -> str:
    return tidy(" ".join(text.split())[:_LONGEST_LINE])
