"""Renders the video, and delivers a row's video or pictures once they have passed their checks."""

from rs_factory.engine.work import Work
from rs_factory.errors import RowError, Text
from rs_factory.values import Check, DeliveredFile, Links, Platform
from rs_factory.videos.costs import price_to_finish
from rs_factory.videos.ingredients import has_own_sound, would_be_silent
from rs_factory.videos.music import SHIPPED
from rs_factory.videos.pictures.step import deliver_slides
from rs_factory.videos.posts import Delivered
from rs_factory.videos.render.render import render
from rs_factory.videos.script.cues import cues_for
from rs_factory.videos.values import (
    Cut,
    Footage,
    Logo,
    Music,
    Pictures,
    Script,
    Video,
    VideoProduct,
    Voiceover,
)

# What a row becomes, by its picture format.
NOUNS = {
    "": Text("video", "วิดีโอ"),
    "carousel": Text("carousel", "ภาพสไลด์"),
    "poster": Text("poster", "โปสเตอร์"),
}

_META = {Platform.REELS, Platform.INSTAGRAM, Platform.FACEBOOK}
_AI_FOOTAGE = Text(
    "This video has AI footage: switch on the AI label when you post it, and check that the product looks right.",
    "วิดีโอนี้มีภาพที่สร้างด้วย AI กรุณาเปิดป้ายกำกับ AI เมื่อโพสต์ และตรวจดูว่าสินค้าตรงกับของจริง",
)
_AI_VOICE = Text(
    "This video has an AI voice: switch on the AI label when you post it on Instagram or Facebook.",
    "วิดีโอนี้ใช้เสียง AI กรุณาเปิดป้ายกำกับ AI เมื่อโพสต์ใน Instagram หรือ Facebook",
)


def make_video(
    work: Work,
    product: VideoProduct,
    script: Script,
    voiceover: Voiceover,
    footage: Footage,
    music: Music,
    logo: Logo,
) -> Video:
    """One finished file and cover for each shape, measured by the quality gate."""
    if voiceover.audio is None and music.file is None and not has_own_sound(footage.shots):
        music = _sound_for_silent_row(work)
    if work.preview:
        product = product.replace(platforms=product.platforms[:1])
    rendered = render(
        *(product, cues_for(script, product), voiceover, footage, music, logo),
        settings=work.settings,
        takes=work.takes("video"),
        scratch=work.scratch,
    )
    notes = () if work.preview else (*voiceover.notes, *_ai_label(product.platforms, voiceover, footage))
    return Video(
        cuts=rendered.cuts,
        theme=rendered.theme,
        format=rendered.format,
        synthetic=voiceover.synthetic or any(shot.generated for shot in footage.shots),
        facts=product.facts | {"script": product.script or script.text},
        script="" if product.script else script.text,
        post_text="" if product.post_text else script.post_text,
        notes=(*script.notes, *footage.notes, *logo.notes, *rendered.notes, *notes),
    )


def measures(made: Video | Pictures) -> list[tuple[str, Check]]:
    """List the gate's measures, each with the shape or format that it was taken of."""
    if isinstance(made, Pictures):
        return [(made.format, check) for check in made.checks]
    return [(cut.shape, check) for cut in made.cuts for check in cut.checks]


def require_passed(made: Video | Pictures) -> None:
    if failed := [(part, check) for part, check in measures(made) if not check.passed]:
        names = ", ".join(dict.fromkeys(check.name for _, check in failed))
        noun = NOUNS[made.format if isinstance(made, Pictures) else ""]
        raise RowError(
            f"The {noun.en} failed its quality check ({names}), so it was not delivered. "
            "Look at the row's photos and other files, then set the status to pending.",
            f"{noun.th}ไม่ผ่านการตรวจคุณภาพ ({names}) จึงยังไม่ส่งมอบ กรุณาตรวจรูปและไฟล์อื่นของแถวนี้ แล้วตั้งสถานะเป็น รอทำ",
            detail="; ".join(f"{part} {check.name}: {check.measured}" for part, check in failed),
        )


def deliver(
    work: Work, product: VideoProduct, script: Script, video: Video | None, pictures: Pictures | None
) -> Links:
    """Where the row's videos or pictures were delivered. A remade file keeps its link."""
    made = video or pictures
    assert made is not None
    require_passed(made)
    if isinstance(made, Pictures):
        files = deliver_slides(work, product, made)
    else:
        files = [_deliver_cut(work, product, cut) for cut in (made.cuts[:1] if work.preview else made.cuts)]
    links = "\n".join(file.link for file in files)
    invitation = [_invitation_to_review(work, product, script, links)] if work.preview else []
    work.confirm_lease()
    if not work.preview:
        delivered = Delivered(video=video, pictures=pictures, files=tuple(files))
        work.factory.store.save(work.row_id, "delivered", delivered)
    texts = {"script": made.script, "post_text": made.post_text}
    return work.finish(files, made_from=made.facts, texts=texts, notes=(*invitation, *made.notes))


def _deliver_cut(work: Work, product: VideoProduct, cut: Cut) -> DeliveredFile:
    version = "preview" if work.preview else cut.shape
    name = f"{product.name[:40].strip()} {product.id} {version}"
    delivered = work.deliver(cut.file, role=version, name=f"{name}.mp4")
    if not work.preview:
        # Beside its video, which an earlier try may have delivered on another day.
        work.deliver(cut.cover, role=f"{version}/cover", name=f"{name}.jpg", folder=delivered.folder)
    return product.delivered(delivered, cut.platforms)


def _sound_for_silent_row(work: Work) -> Music:
    if work.preview and work.settings.voice.provider != "local":
        return Music(file=SHIPPED[0])
    raise would_be_silent()


def _ai_label(platforms: tuple[Platform, ...], voiceover: Voiceover, footage: Footage) -> tuple[Text, ...]:
    if any(shot.generated for shot in footage.shots):
        return (_AI_FOOTAGE,)
    return (_AI_VOICE,) if voiceover.synthetic and _META.intersection(platforms) else ()


def _invitation_to_review(work: Work, product: VideoProduct, script: Script, link: str) -> Text:
    usd = price_to_finish(work.factory, product, work.scratch, script)
    return Text(
        f"Preview: {link}\nFinishing will cost about ${usd:.2f}. "
        "Change the script if you like, then set the status to approved.",
        f"ตัวอย่าง: {link}\nค่าทำฉบับจริงประมาณ ${usd:.2f} แก้บทพูดได้ตามต้องการ แล้วตั้งสถานะเป็น อนุมัติ",
    )
