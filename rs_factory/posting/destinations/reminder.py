"""Sends an alert that asks a person to post by hand. It serves any post that no account takes."""

from dataclasses import dataclass

from rs_factory.errors import Text
from rs_factory.posting.channels import ANYTHING, Channel
from rs_factory.posting.destination import CannotSay, Counts, Finding, HandedOver, Handle
from rs_factory.posting.post import Post
from rs_factory.services import apprise
from rs_factory.settings import Settings

_TITLE = Text("Time to post on {channel}: {title}", "ถึงเวลาโพสต์ลง {channel}: {title}")
_AI_LABEL = Text("Turn on the AI label when you post it.", "กรุณาเปิดป้ายกำกับ AI ตอนโพสต์")
_ALT = Text("Alt text for each picture:", "ข้อความอธิบายของแต่ละรูป (alt text):")
_SENT = Text("A reminder was sent. Post it by hand.", "ส่งข้อความเตือนแล้ว กรุณาโพสต์เอง")
_NOBODY = Text(
    "It is due: post it by hand. No reminder was sent, as alerts.urls is not set.",
    "ถึงเวลาแล้ว กรุณาโพสต์เอง ไม่ได้ส่งข้อความเตือน เพราะยังไม่ได้ตั้งค่า alerts.urls",
)


@dataclass(frozen=True)
class Reminder:
    settings: Settings
    channel: Channel
    account = "reminder"
    limits = ANYTHING
    where_to_look = Text("your alerts, for the reminder", "ข้อความแจ้งเตือนของร้าน")

    def objections(self, post: Post) -> list[Text]:
        return []

    def prepare(self, post: Post, handle: Handle) -> None:
        """Do nothing, since the files are attached to the alert."""

    def publish(self, post: Post, handle: Handle) -> None:
        language, urls = self.settings.shop.language, self.settings.alerts.urls
        title = _TITLE[language].format(channel=self.channel.label, title=post.title[:80])
        parts, files = [post.link, _AI_LABEL[language] if post.synthetic else "", post.text], []
        if video := post.video:
            files = [video.file if video.file.stat().st_size <= apprise.MOST_BYTES else video.cover]
        elif not post.article:
            files = [picture.file for picture in post.pictures]
            alts = (f"{number}. {picture.alt}" for number, picture in enumerate(post.pictures, 1))
            parts.append("\n".join((_ALT[language], *alts)))
        if not urls:
            handle.save(reached="nobody")
        for url in urls:
            if apprise.send([url], title, "\n\n".join(filter(None, parts)), *files):
                handle.save(reached="someone")

    def find(self, handle: Handle) -> Finding:
        # A second reminder could have two people post it, and an alert cannot be read back.
        if not handle["reached"]:
            return CannotSay()
        return HandedOver(_SENT if handle["reached"] == "someone" else _NOBODY)

    def counts(self, handle: Handle) -> Counts:
        return Counts()

    def check(self) -> str:
        if self.settings.alerts.urls:
            return "a reminder goes to alerts.urls"
        return "Warning: alerts.urls is not set, so only the sheet says when a post is due"
