"""Defines the draft that Claude is asked for, and judges each reply."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import zip_longest
from typing import Literal

from pydantic import BaseModel, Field, TypeAdapter

from rs_factory.catalogue.claims import PublicFacts
from rs_factory.engine.drafting import CUT_OFF, Reply
from rs_factory.errors import RowError, Text
from rs_factory.text import banned_claims, clean, clean_line, detect, numbers
from rs_factory.text.headlines import LONGEST_HEADLINE, is_warning, keeps_the_sense, width, without_full_stop
from rs_factory.upgrades.first_template import FIRST_DRAFT_SECONDS, FirstDraft
from rs_factory.upgrades.price_keys import spelling
from rs_factory.videos.script import post
from rs_factory.videos.script.claims import public_facts
from rs_factory.videos.script.cues import (
    GOOD_TITLE,
    LONGEST_BUTTON,
    CuedText,
    call_cue,
    cued_lines,
    hook_cue,
    item_cue,
    offer_cue,
    scene_cue,
)
from rs_factory.videos.script.length import draft_range, seconds_to_say
from rs_factory.videos.script.lines import script_lines
from rs_factory.videos.script.phrasing import has_terms_that_end
from rs_factory.videos.values import Cue, Script, VideoProduct

LONGEST_HOOK = 60
# The length is an estimate, and a near miss is not worth the price of another draft.
_LEEWAY = 0.1

REMEDY = Text(
    "Type a script in the script cell, or put script in the redo cell, then set the status to pending.",
    "กรุณาพิมพ์บทพูดเองในช่องบทพูด หรือใส่ script ในช่องทำใหม่ (redo) แล้วตั้งสถานะเป็น รอทำ",
)
_MALFORMED = Text("it was not a complete script in the form asked for", "บทพูดไม่ครบตามรูปแบบที่กำหนด")


class Scene(BaseModel):
    line: str = Field(description="One short sentence to be said.")
    role: Literal["feature", "offer", "item"]
    headline: str = Field(description="Its point in a few words, shown large. Blank if it has none.")
    item: int | None = Field(description="The index of the item that it is about, if there are items.")


class Draft(BaseModel):
    hook: str = Field(description="The first line said.")
    title: str = Field(description="The hook, or its point in fewer words, shown large.")
    scenes: list[Scene] = Field(description="The lines said next.")
    call_to_action: str = Field(description="The last line said.")
    button: str = Field(description="The call to action in two or three words.")
    post_text: str = Field(description="The caption to post with the video, without hashtags.")
    hashtags: list[str] = Field(description=f"Up to {post.MOST_HASHTAGS}, the most useful first.")

    @property
    def body(self) -> str:
        return "\n".join(scene.line for scene in self.scenes)


_ANY_DRAFT: TypeAdapter[Draft | FirstDraft] = TypeAdapter(Draft | FirstDraft)


class ScriptReply(Reply):
    # False in a reply that a past release bought, which keeps that release's rules so that its verdict stands.
    # No migration can store the verdict: it depends on the row as it then was, of which a take keeps only a hash.
    told_every_offer: bool = False


@dataclass(frozen=True)
class RejectedDraft:
    text: str
    problems: list[Text]


def judge(reply: ScriptReply, product: VideoProduct) -> Script | RejectedDraft:
    """Turn a reply into a script, or reject it. Raise RowError if another draft could only fail the same way."""
    if reply.stop_reason == "refusal":
        raise RowError(
            f"Claude declined to write about this product. {REMEDY.en}",
            f"Claude ปฏิเสธการเขียนบทพูดของสินค้านี้ {REMEDY.th}",
            detail=reply.explanation,
        )
    if reply.stop_reason == "model_context_window_exceeded":
        raise RowError(
            "There is too much for Claude to read. Shorten the description or the brand's knowledge.md, "
            "then set the status to pending.",
            "ข้อมูลยาวเกินกว่าที่ Claude จะอ่านได้ กรุณาย่อรายละเอียดสินค้าหรือไฟล์ knowledge.md ของแบรนด์ "
            "แล้วตั้งสถานะเป็น รอทำ",
        )
    if not (draft := reply.read(_ANY_DRAFT)):
        return RejectedDraft("", [CUT_OFF if reply.stop_reason == "max_tokens" else _MALFORMED])
    spoken = (draft.hook, draft.body, draft.call_to_action)
    if not all(any(map(str.isalnum, clean(part))) for part in (*spoken, draft.post_text)):
        return RejectedDraft(reply.text, [_MALFORMED])
    facts = public_facts(product)
    if isinstance(draft, Draft):
        lines, cues = cued_lines(_parts(draft, product, facts), product)
    else:
        lines, cues = script_lines("\n".join(spoken), product), ()
    # An untrue hashtag, such as #FreeShipping, is dropped, as it is not worth another draft.
    tags = (tag for tag in draft.hashtags if not any(facts.unfounded(_in_words(tag))))
    post_text = post.fit(f"{draft.post_text}\n{product.url}", (*product.brand.hashtags, *tags))
    script = Script(lines=lines, cues=cues, post_text=post_text, author=reply.model)
    problems = [
        *_problems(draft, lines, product),
        *_untruths(draft, script, product, facts, reply),
        *_omissions(lines, cues, product, reply),
    ]
    return RejectedDraft(reply.text, problems) if problems else script


def _in_words(hashtag: str) -> str:
    return re.sub(r"(?i:(?<=free))|(?<=[a-z])(?=[A-Z\d])|[#_]", " ", hashtag)


def _parts(draft: Draft, product: VideoProduct, facts: PublicFacts) -> Iterator[CuedText]:
    def titled(line: str, cue: Cue, offered: str, longest: int) -> CuedText:
        """Use the draft's headline if it fits and is true, or else the cue's: it is not worth another draft."""
        words = without_full_stop(clean_line(offered))
        untrue = (
            any(facts.unfounded(words, about=cue.item))
            or facts.unknown_contacts(words)
            or facts.private_notes(words)
            or banned_claims(words, product.brand)
        )
        fits = 0 < width(words) <= longest and keeps_the_sense(words, line) and not is_warning(line)
        return line, cue.model_copy(update={"headline": words}) if fits and not untrue else cue

    yield titled(draft.hook, hook_cue(clean(draft.hook), product), draft.title, GOOD_TITLE)
    for scene in draft.scenes:
        item = scene.item if scene.item in range(len(product.items)) else None
        if scene.role == "item" and item is not None:
            yield scene.line, item_cue(item, product)
        elif scene.role == "offer" and (product.price.kind not in ("none", "ask") or product.offer_ends):
            yield scene.line, offer_cue(product)
        elif (cue := scene_cue(clean(scene.line), product, item)).role == "feature":
            yield titled(scene.line, cue, scene.headline, LONGEST_HEADLINE)
        else:
            yield scene.line, cue
    call = draft.call_to_action
    yield titled(call, call_cue(call, product), draft.button, LONGEST_BUTTON)


def _omissions(
    lines: tuple[str, ...], cues: tuple[Cue, ...], product: VideoProduct, reply: ScriptReply
) -> Iterator[Text]:
    said, spelled = numbers("\n".join(lines[1:])), spelling(product, product.language)
    olds, ends = product.price.old_amounts(), spelled.ends
    if reply.told_every_offer:
        ends = product.last_day if has_terms_that_end(product) else None
    if olds and not olds & said and (spelled.old_price or reply.told_every_offer):
        yield Text("no scene says the old price", "ไม่ได้บอกราคาเดิม")
    if ends and ends.day not in said:
        yield Text("no scene says when the offer ends", "ไม่ได้บอกวันหมดโปร")
    shown = {cue.item for cue in cues if cue.role == "item"}
    if missing := ", ".join(item.name for index, item in enumerate(product.items) if index not in shown):
        yield Text(f"it has no scene for {missing}", f"ไม่มีฉากของ {missing}")


def _problems(draft: Draft | FirstDraft, lines: tuple[str, ...], product: VideoProduct) -> Iterator[Text]:
    # The verdict may not turn on what is outside the draft's key, such as a typed post text or a
    # pronunciation: editing those would bring back an earlier draft, or buy another.
    script = "\n".join(lines)
    seconds = seconds_to_say(script, product)
    shortest, longest = draft_range(product) if isinstance(draft, Draft) else FIRST_DRAFT_SECONDS
    if not shortest * (1 - _LEEWAY) <= seconds <= longest * (1 + _LEEWAY):
        yield Text(
            f"it takes {seconds:.0f} seconds to say, not {shortest} to {longest}",
            f"บทพูดยาว {seconds:.0f} วินาที แต่ต้องยาว {shortest} ถึง {longest} วินาที",
        )
    if len(clean(draft.hook)) > LONGEST_HOOK:
        yield Text(f"its hook is over {LONGEST_HOOK} characters", f"ประโยคเปิดยาวเกิน {LONGEST_HOOK} ตัวอักษร")
    if detect(script) != product.language:
        yield Text("it is in the wrong language", "เขียนผิดภาษา")


def _untruths(
    draft: Draft | FirstDraft, script: Script, product: VideoProduct, facts: PublicFacts, reply: ScriptReply
) -> Iterator[Text]:
    of_items: dict[int | None, str] = defaultdict(str)
    for line, cue in zip_longest(script.lines, script.cues):
        of_items[cue.item if cue else None] += f"{line}\n"
    verdicts = [
        facts.unfounded(text, about=item) for item, text in (*of_items.items(), (None, draft.post_text))
    ]
    everything = "\n".join((script.text, draft.post_text, *draft.hashtags))
    found = [words for verdict in verdicts for words in (*verdict.figures, *verdict.promises)]
    found = [words for words in found if not banned_claims(words, product.brand)]  # those are named apart
    # An earlier release rejected any new number, even a true "under 500", and has voiced the draft that followed.
    found += [] if reply.told_every_offer else facts.unknown_numbers(everything)
    if unknown := ", ".join(dict.fromkeys((*found, *facts.unknown_contacts(everything)))):
        yield Text(
            f"it says {unknown}, which the row and the brand's public facts do not give in that sense",
            f"มีข้อความ {unknown} ซึ่งไม่ตรงกับข้อมูลสินค้าหรือข้อมูลที่เผยแพร่ได้ของแบรนด์",
        )
    for note in facts.private_notes(everything)[:3]:
        yield Text(f'it repeats the private note "{note[:60]}"', f'มีข้อความจากบันทึกภายใน "{note[:60]}"')
    for claim in banned_claims(everything, product.brand):
        yield Text(f'it makes the banned claim "{claim}"', f'มีคำต้องห้าม "{claim}"')
