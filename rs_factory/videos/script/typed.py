"""Uses text that is typed in the sheet as it stands. What looks wrong earns only a note."""

from rs_factory.errors import RowError, Text
from rs_factory.sheet.cells import picture_format
from rs_factory.text import clean, speaking_seconds
from rs_factory.videos.script import post
from rs_factory.videos.script.claims import public_facts
from rs_factory.videos.script.cues import cued_lines, cues_for, hook_cue, offer_cue
from rs_factory.videos.script.lines import script_lines
from rs_factory.videos.values import Cue, Script, VideoProduct

# What TikTok and Shorts take from every account.
LONGEST_SECONDS = 180

_HOOK_REPLACED = Text(
    "The hook cell took the place of the script's first line. To keep that line, empty the hook cell.",
    "ใช้ข้อความในช่องประโยคเปิด (hook) แทนบรรทัดแรกของบทพูด หากต้องการใช้บรรทัดเดิม กรุณาลบช่องประโยคเปิดให้ว่าง",
)
_NOT_QUOTED = Text(
    "The script has no line with the testimonial's words. Add them as a line, to give them a scene.",
    "บทพูดไม่มีบรรทัดที่เป็นคำรีวิวของลูกค้า กรุณาเพิ่มคำรีวิวเป็นอีกบรรทัด เพื่อให้มีฉากของตัวเอง",
)


def script(product: VideoProduct, last: Script | None) -> Script:
    text = clean(product.script)
    if not any(map(str.isalnum, text)):
        raise RowError(
            "The script cell has no words to say. Type a script or empty the cell, "
            "then set the status to pending.",
            "ช่องบทพูดไม่มีข้อความที่อ่านออกเสียงได้ กรุณาพิมพ์บทพูดหรือลบให้ว่าง แล้วตั้งสถานะเป็น รอทำ",
        )
    seconds = speaking_seconds(text, product.language, product.brand)
    if seconds > LONGEST_SECONDS:
        raise RowError(
            f"The script would take about {seconds:.0f} seconds to say, and the limit is "
            f"{LONGEST_SECONDS}. Shorten it, then set the status to pending.",
            f"บทพูดยาวประมาณ {seconds:.0f} วินาที แต่ยาวได้ไม่เกิน {LONGEST_SECONDS} วินาที "
            "กรุณาตัดให้สั้นลง แล้วตั้งสถานะเป็น รอทำ",
        )
    lines = script_lines(text, product)
    typed = Script(lines=lines, post_text=post.post_text(product, product.hook or lines[0]), author="sheet")
    cues = _with_earlier_cues(typed, last, product)
    notes = (*_number_notes(Text("The script", "บทพูด"), text, product), *_item_notes(cues, product))
    if product.testimonial and all(cue.role != "quote" for cue in cues):
        notes += (_NOT_QUOTED,)
    return typed.model_copy(update={"cues": cues, "notes": notes})


def with_hook(script: Script, product: VideoProduct) -> Script:
    hook, cues = cued_lines([(product.hook, hook_cue(product.hook, product))], product)
    notes = (*script.notes, *_number_notes(Text("The hook", "ประโยคเปิด"), product.hook, product))
    if script.lines[: len(hook)] == hook:
        return script.model_copy(update={"notes": notes})
    # A script of one line would be lost whole.
    replaced = int(len(script.lines) > 1)
    changes = {
        "lines": (*hook, *script.lines[replaced:]),
        "cues": (*cues, *cues_for(script, product)[1:]) if replaced else (),
        "notes": (*notes, _HOOK_REPLACED) if replaced and product.script else notes,
    }
    return script.model_copy(update=changes)


def with_post_text(script: Script, product: VideoProduct) -> Script:
    notes = (
        *script.notes,
        *_number_notes(Text("The post text", "แคปชั่น"), product.post_text, product),
        *post.limit_notes(product.post_text, product.platforms),
    )
    return script.model_copy(update={"post_text": product.post_text, "notes": notes})


def _with_earlier_cues(script: Script, last: Script | None, product: VideoProduct) -> tuple[Cue, ...]:
    """Reuse the last script's cues, since an approved script comes back as bare lines and must match its preview."""
    earlier = dict(zip(last.lines, last.cues, strict=False)) if last else {}
    cues = []
    for line, cue in zip(script.lines, cues_for(script, product), strict=True):
        old = earlier.get(line, cue)
        if old.role == "offer" and cue.role == "feature":
            cues.append(offer_cue(product))
        elif old.role == cue.role and cue.role in ("hook", "feature", "call"):
            cues.append(cue.model_copy(update={"headline": old.headline}))
        else:
            cues.append(cue)
    return tuple(cues)


def _item_notes(cues: tuple[Cue, ...], product: VideoProduct) -> tuple[Text, ...]:
    shown = {cue.item for cue in cues}
    missing = ", ".join(item.name for index, item in enumerate(product.items) if index not in shown)
    if not missing or picture_format(product.facts):
        return ()
    return (
        Text(
            f"The script has no line that names {missing}. Add one for each, to give it a scene.",
            f"บทพูดไม่มีบรรทัดที่เอ่ยชื่อ {missing} กรุณาเพิ่มบรรทัดให้สินค้าแต่ละชิ้น เพื่อให้มีฉากของตัวเอง",
        ),
    )


def _number_notes(cell: Text, text: str, product: VideoProduct) -> tuple[Text, ...]:
    """Point out a size, period or contact that differs from the row's. Amounts of money are the guard's."""
    facts = public_facts(product)
    if not (unknown := ", ".join((*facts.contradicted(text), *facts.unknown_contacts(text)))):
        return ()
    return (
        Text(
            f"{cell.en} says {unknown}, which the row and the brand do not. Check that it is still right.",
            f"{cell.th}มีข้อความ {unknown} ซึ่งไม่ตรงกับข้อมูลสินค้าหรือแบรนด์ กรุณาตรวจว่ายังถูกต้อง",
        ),
    )
