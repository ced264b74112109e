"""The guard's rule that the factory's own words must not repeat the brand's knowledge.md.

A new draft is checked as it is written. This is for stored words, which may be older than that rule.
"""

from dataclasses import dataclass

from rs_factory.catalogue.objections import Objection, ObjectionKind
from rs_factory.errors import Text
from rs_factory.text.forbidden import repeated_notes


@dataclass(frozen=True)
class Outgoing:
    """The words that are about to be published, and what they were written from."""

    words: str
    # The notes as they were then: a line that has since been deleted is no less private.
    knowledge: str
    # All that may be published, then or now.
    public: str
    # The texts that the row had when it was made, and those that the factory wrote.
    typed: str
    written: str


def objections_to_outgoing(outgoing: Outgoing) -> list[Objection]:
    """Name a private line that the words repeat, unless a person typed it there."""
    # Approval turns the factory's words into typed ones.
    theirs = repeated_notes(outgoing.typed, outgoing.knowledge, f"{outgoing.public}\n{outgoing.written}")
    repeated = repeated_notes(outgoing.words, outgoing.knowledge, outgoing.public)
    ours = [line for line in repeated if line not in theirs]
    return [Objection(ObjectionKind.HELD, "knowledge", _repeats(ours[0][:60]))] if ours else []


def _repeats(line: str) -> Text:
    return Text(
        f"It repeats the brand's private knowledge.md (\"{line}\"). Take that out of the row's text, or copy the "
        "line into public.md if it may be published, then set the status to pending.",
        f'มีข้อความจากไฟล์ knowledge.md ซึ่งเป็นข้อมูลภายใน ("{line}") กรุณาลบข้อความนี้ออกจากแถว '
        "หรือคัดลอกบรรทัดนั้นไปไว้ใน public.md หากเผยแพร่ได้ แล้วตั้งสถานะเป็น รอทำ",
    )
