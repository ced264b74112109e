"""Recognises the sample's made-up name, contacts, words and logo by their values, in whatever folder.

The values are read from the sample itself. Shops hold copies from past releases, so a value may be added to the
sample but never reworded.
"""

import functools
import re
import tomllib
from dataclasses import dataclass
from pathlib import Path

from rs_factory.errors import Text
from rs_factory.files import read_text
from rs_factory.settings.starter import SAMPLE
from rs_factory.values import Brand, Contacts

SAMPLE_KEY = "example"
SAMPLE_BRAND = SAMPLE / "brands" / SAMPLE_KEY
_NOT_A_LETTER = re.compile(r"[^0-9a-z\u0e01-\u0e5b]+")
_BEFORE_A_HOST = re.compile(r"(?i)^\s*(?:https?://)?(?:www\.)?")
_BODY_LINE = re.compile(r"(?m)^[^#\n].*")
_INTRODUCTION = re.compile(r"(?m)^# .*\n\n(.+)")
_LIST_NUMBER = re.compile(r"^\s*\d{1,2}[.)] ")


@dataclass(frozen=True)
class _Sample:
    """The sample's values, each in the form that `_letters` gives."""

    names: frozenset[str]
    contacts: frozenset[str]
    # Every line of its pages and its wording, and those among them that tell of the made-up shop.
    lines: frozenset[str]
    facts: frozenset[str]
    hashtags: frozenset[str]
    invitation_to_line: str
    written_contacts: re.Pattern[str]
    logo: bytes


@functools.cache
def _sample() -> _Sample:
    file = tomllib.loads(read_text(SAMPLE_BRAND / "brand.toml"))
    wordings, contacts = (file["en"], file["th"]), file["contacts"].values()
    knowledge, public = (read_text(SAMPLE_BRAND / name) for name in ("knowledge.md", "public.md"))
    facts = [*_BODY_LINE.findall(public), *_INTRODUCTION.findall(knowledge)]
    facts += [line for wording in wordings for line in (wording["tagline"], *wording["facts"])]
    written = "|".join(re.escape(contact).replace(r"\-", "[- ]") for contact in contacts)
    return _Sample(
        names=frozenset(_letters(wording["name"]) for wording in wordings),
        contacts=frozenset(map(_letters, contacts)),
        lines=frozenset(map(_letters, (*facts, *_BODY_LINE.findall(knowledge)))),
        facts=frozenset(map(_letters, facts)),
        hashtags=frozenset(_letters(tag) for wording in wordings for tag in wording["hashtags"]),
        invitation_to_line=_letters(file["th"]["call_to_action"]),
        written_contacts=re.compile(rf"(?i)(?<![0-9a-z])(?:{written})(?![0-9a-z])"),
        logo=(SAMPLE_BRAND / "logo.png").read_bytes(),
    )


def _letters(text: str) -> str:
    return _NOT_A_LETTER.sub("", text.casefold())


def is_sample_name(name: str) -> bool:
    letters = _letters(name)
    return any(each in letters for each in _sample().names)


def is_sample_contact(contact: str) -> bool:
    host = _BEFORE_A_HOST.sub("", contact)
    return _letters(host) in _sample().contacts or bool(_sample().written_contacts.search(contact))


def mentions_sample(text: str) -> bool:
    """Tell whether some words give the sample's name or one of its contacts."""
    return is_sample_name(text) or bool(_sample().written_contacts.search(text))


def is_sample_line(line: str) -> bool:
    return _letters(_LIST_NUMBER.sub("", line)) in _sample().lines or mentions_sample(line)


def is_sample_logo(file: Path) -> bool:
    try:
        return file.stat().st_size == len(_sample().logo) and file.read_bytes() == _sample().logo
    except (OSError, ValueError):
        return False  # a link, or a missing file, which the fetcher reports


def own_hashtags(hashtags: tuple[str, ...]) -> tuple[str, ...]:
    """Drop the sample's hashtags from a list that still has its name. Any trophy shop may choose the others."""
    if not any(map(is_sample_name, hashtags)):
        return hashtags
    return tuple(tag for tag in hashtags if not (is_sample_name(tag) or _letters(tag) in _sample().hashtags))


def own_call_to_action(words: str, line_id: str) -> str:
    """Keep the sample's call to action, which is true of any shop, unless it invites to a LINE that is not there."""
    is_untrue = mentions_sample(words) or (not line_id and _letters(words) == _sample().invitation_to_line)
    return "" if is_untrue else words


def own_text(text: str) -> str:
    """Drop the sample's lines from a page. Nothing is left of a page that then has only headings."""
    lines = text.splitlines()
    kept = [line for line in lines if not is_sample_line(line)]
    if len(kept) == len(lines):
        return text
    has_words = any(line.strip() and not line.startswith("#") for line in kept)
    return "\n".join(kept).strip() if has_words else ""


def _own_knowledge(text: str) -> str:
    """Drop the sample's lines from a knowledge page. A shop that took out its facts may keep its advice on tone."""
    has_facts = mentions_sample(text) or any(_letters(line) in _sample().facts for line in text.splitlines())
    return own_text(text) if has_facts else text


def without_sample(brand: Brand, own_name: str) -> Brand:
    """Take all that is the sample's out of a shop's own brand."""
    contacts = Contacts(**{kind: each for kind, each in brand.contacts if not is_sample_contact(each)})
    own = brand.replace(
        name=own_name if is_sample_name(brand.name) else brand.name,
        tagline="" if is_sample_line(brand.tagline) else brand.tagline,
        facts=tuple(fact for fact in brand.facts if not is_sample_line(fact)),
        call_to_action=own_call_to_action(brand.call_to_action, contacts.line),
        hashtags=own_hashtags(brand.hashtags),
        contacts=contacts,
        knowledge=_own_knowledge(brand.knowledge),
        public=own_text(brand.public),
    )
    return brand if own == brand else own.replace(as_written=brand)


def left_out(brand: Brand) -> dict[str, list[str]]:
    """List the sample's words that `without_sample` took out, by the file that holds them."""

    def words(each: Brand) -> dict[str, list[str]]:
        contacts = dict(each.contacts).values()
        return {
            "brand.toml": [
                *each.facts,
                each.tagline,
                each.name,
                *contacts,
                each.call_to_action,
                *each.hashtags,
            ],
            "public.md": _BODY_LINE.findall(each.public),
            "knowledge.md": _BODY_LINE.findall(each.knowledge),
        }

    if not brand.as_written:
        return {}
    kept = {file: {"", *map(str.strip, lines)} for file, lines in words(brand).items()}
    gone = {
        file: [line.strip("-* ") for line in lines if line.strip() not in kept[file]]
        for file, lines in words(brand.as_written).items()
    }
    return {file: lines for file, lines in gone.items() if lines}


def left_out_notes(brand: Brand) -> tuple[Text, ...]:
    """Tell a shop why some of its brand's words are not used, and how to say those that are true of it."""
    gone = {file: lines for file, lines in left_out(brand).items() if file != "knowledge.md"}
    if not gone:
        return ()
    first, *others = (line for lines in gone.values() for line in lines)
    more = Text(f" and {len(others)} more", f" และอีก {len(others)} รายการ") if others else Text("", "")
    files = ", ".join(gone)
    return (
        Text(
            f'Left out, as the sample\'s made-up words: "{first[:80]}"{more.en}. Delete them from {files} in '
            f"brands/{brand.key}, or say in your own words any that is true of your shop.",
            f'ไม่ได้ใช้ "{first[:80]}"{more.th} เพราะเป็นข้อความสมมติของร้านตัวอย่าง กรุณาลบออกจาก {files} ใน '
            f"brands/{brand.key} หากข้อใดเป็นจริงสำหรับร้านของคุณ ให้เขียนใหม่ด้วยคำของคุณเอง",
        ),
    )
