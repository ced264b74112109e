"""Puts an event into words, and finds the files that go with it."""

import shutil
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from rs_factory.engine.factory import Factory
from rs_factory.engine.ledger.events import Event, EventKind
from rs_factory.engine.steps import Choices
from rs_factory.errors import FactoryError, Text

_TITLES: dict[EventKind, Text] = {
    "done": Text("{Noun} ready: {name}", "{noun}เสร็จแล้ว: {name}"),
    "review": Text("Waiting for review: {name}", "รออนุมัติ: {name}"),
    "failed": Text("{Noun} failed: {name}", "ทำ{noun}ไม่สำเร็จ: {name}"),
    "paused": Text("The {noun} factory is paused", "โรงงาน{noun}หยุดชั่วคราว"),
    "resumed": Text("The {noun} factory is working again", "โรงงาน{noun}กลับมาทำงานแล้ว"),
    "unposted": Text("Some posts have not gone out", "มีโพสต์ที่ยังไม่ได้เผยแพร่"),
    "outdated": Text("Some posts or pages need you", "มีโพสต์หรือหน้าเว็บที่ต้องแก้ไข"),
    "broken": Text("A part of the factory keeps failing", "ระบบบางส่วนของโรงงานขัดข้องต่อเนื่อง"),
    "shop": Text("Your web shop needs a look", "กรุณาตรวจสอบเว็บร้าน"),
    "plan": Text("Some slots could not be planned", "วางแผนโพสต์ได้ไม่ครบ"),
    "wrong_page": Text("A page on your site is wrong", "มีหน้าเว็บของร้านที่แสดงข้อมูลไม่ถูกต้อง"),
}
_ON_THE_WEB = Text("Open it here: {}", "เปิดดูได้ที่: {}")
_ON_THE_COMPUTER = Text("On the factory's computer, it is in {}", "ไฟล์อยู่ในคอมพิวเตอร์ของโรงงาน ที่ {}")
_LEFT_OUT = Text("The preview could not be sent with this message.", "ส่งไฟล์ตัวอย่างมากับข้อความนี้ไม่ได้")


@dataclass(frozen=True)
class Alert:
    """An alert, ready for any service. Only a review's has `files` and `choices`."""

    title: str
    body: str
    cover: Path | None = None
    files: tuple[Path, ...] = ()
    # What to say when the files do not go with it.
    left_out: str = ""
    choices: Choices | None = None

    def within(self, most_bytes: int) -> tuple[str, tuple[Path, ...]]:
        """Return the body and files for a service with this limit. The cover stands in for files past it."""
        if self.files and sum(file.stat().st_size for file in self.files) <= most_bytes:
            return self.body, self.files
        return f"{self.body}\n{self.left_out}".strip(), (self.cover,) if self.cover and most_bytes else ()


def alert_for(factory: Factory, event: Event, scratch: Path) -> Alert:
    pipeline, language = factory.pipeline, factory.settings.shop.language
    name = " ".join(f"{event.name[:80]} ({event.row_id[:64]})".split())
    noun = (event.noun or pipeline.noun)[language]
    title = _TITLES[event.kind][language].format(name=name, noun=noun, Noun=noun.capitalize())
    if event.kind == "review":
        return _for_review(factory, event, Alert(title, "", left_out=_LEFT_OUT[language]), scratch)
    alert = Alert(title, "\n".join([*(file.link for file in event.files), event.message]))
    if event.kind == "done":
        with suppress(FactoryError, OSError):  # the link matters more than the cover
            for display in pipeline.displays(factory, event.row_id, scratch).values():
                return replace(alert, cover=display.cover)
    return alert


def _for_review(factory: Factory, event: Event, alert: Alert, scratch: Path) -> Alert:
    pipeline, language = factory.pipeline, factory.settings.shop.language
    with suppress(FactoryError, OSError):  # the alert matters more than its files
        if display := next(iter(pipeline.previews(factory, event.row_id, scratch).values()), None):
            # A stored file is named by its hash.
            files = tuple(
                Path(shutil.copyfile(file, scratch / f"{event.row_id} {number}{file.suffix}"))
                for number, file in enumerate(display.files, 1)
            )
            alert = replace(alert, cover=display.cover, files=files)
        if factory.settings.telegram.people:
            alert = replace(alert, choices=pipeline.choices(factory, event.row_id, scratch))
    is_page = any(file.suffix == ".html" for file in alert.files)  # which holds its own texts
    texts = event.review.texts if event.review and not is_page else {}
    labelled = [
        f"{Text(column.name, column.headers.split()[0])[language]}:\n{texts[column.name]}"
        for column in pipeline.columns.all
        if texts.get(column.name)
    ]
    # The note gives the links as the sheet needs them. Away from the computer, a bare path means nothing.
    links = tuple(file.link for file in event.files)
    remarks = [line for line in event.message.splitlines() if not line.endswith(links)]
    links = links or tuple(
        factory.ledger.records.one(event.row_id).written.get(pipeline.columns.link, "").splitlines()
    )
    places = dict.fromkeys(_place(factory, link) for link in links)
    return replace(alert, body="\n\n".join([*labelled, "\n".join([*remarks, *places])]))


def _place(factory: Factory, link: str) -> str:
    language = factory.settings.shop.language
    if link.startswith(("https://", "http://")):
        return _ON_THE_WEB[language].format(link)
    return _ON_THE_COMPUTER[language].format((factory.settings.home / link).parent)
