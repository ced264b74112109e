"""Posts a LINE broadcast. LINE takes no upload: each phone fetches the video or the pictures from a public address."""

import tempfile
from collections.abc import Sequence
from datetime import timedelta
from functools import cached_property
from pathlib import Path
from typing import Any

from rs_factory.errors import PauseError, RowError, SetupError, Text
from rs_factory.media.images import small_jpeg
from rs_factory.posting.channels import short_title
from rs_factory.posting.destination import CannotSay, Counts, Finding, Handle, Live, NotLive
from rs_factory.posting.destinations.account import NO_ADDRESS, AccountDestination
from rs_factory.posting.post import Post, PostPicture
from rs_factory.services.line import Audience, LineApi, Messages, quota_spent
from rs_factory.settings import posting

# A card's picture may have no more pixels on a side, and at that size a preview is under LINE's 1 MB.
_LONGEST_SIDE = 1024
# After 24 hours LINE forgets a retry key, and would broadcast again.
_KEY_SECONDS = 23 * 3600
# A broadcast has no address of its own.
_LINK = "https://manager.line.biz/"
_NO_ADDRESS = NO_ADDRESS.format("LINE", Text("videos and pictures", "วิดีโอและรูปภาพ"))
_OPEN = Text("See details", "ดูรายละเอียด")
_ASK = Text("Ask about this", "สอบถามสินค้านี้")
_QUESTION = Text("I am interested in {name}", "สนใจ {name}")
# LINE counts an emoji as two, and takes 1,500 for the text that stands in for the cards and 300 for a message.
_ALT_LETTERS, _NAME_LETTERS = 750, 120
_LONGEST_URL = 1000


class Line(AccountDestination[posting.Line]):
    where_to_look = Text(
        "manager.line.biz, under Insight, Messages", "manager.line.biz ในเมนูข้อมูลเชิงลึก ข้อความ"
    )

    @property
    def account(self) -> str:
        return f"line {self.brand.path.name}"

    @cached_property
    def _api(self) -> LineApi:
        return LineApi(self.settings, self.section)

    def objections(self, post: Post) -> list[Text]:
        return super().objections(post) + ([] if self._has_public_address else [_NO_ADDRESS])

    def prepare(self, post: Post, handle: Handle) -> None:
        left, audience = self._quota()
        # A broadcast that may fit is tried, since LINE refuses one that does not.
        if left is not None and left < audience.least:
            raise quota_spent(f"{left} left, {audience.least} needed")
        if post.video and not handle["video_url"]:
            preview = self._small_copy(post.video.cover, post.title)
            handle.save(preview_url=preview, video_url=self._address_of(post.video.file, post.title))
        for number, picture in enumerate(post.pictures):
            if not handle[name := f"picture {number}"]:
                handle.save(**{name: self._small_copy(picture.file, post.title, picture.alt)})
        self._api.validate(_messages(post, handle))

    def publish(self, post: Post, handle: Handle) -> None:
        api, earlier = self._api, handle["sent_at"]
        handle.save(sent_at=earlier or str(self.clock.now()))
        try:
            handle.save(request=api.broadcast(handle.key, _messages(post, handle)))
        except (RowError, PauseError):
            handle.save(sent_at=earlier)  # LINE refused this call, though it may have taken an earlier one
            raise

    def find(self, handle: Handle) -> Finding:
        if handle["request"]:
            return Live(_LINK)
        if not handle["sent_at"]:
            return NotLive()
        return CannotSay(repeatable=self.clock.now() < float(handle["sent_at"]) + _KEY_SECONDS)

    def counts(self, handle: Handle) -> Counts:
        insight = self._api.insight(handle["request"])
        return Counts(views=insight.played if handle["video_url"] else insight.opened, clicks=insight.clicked)

    def check(self) -> str:
        if not self._has_public_address:
            raise SetupError.of(_NO_ADDRESS)
        name, (left, audience) = self._api.name(), self._quota()
        if left is None:
            return f"{name}; no monthly limit"
        found = f"{name}; {left:,} messages left this month, and a broadcast takes about {audience.most:,}"
        return found + (". Warning: that is too few for another" if left < audience.most else "")

    def _quota(self) -> tuple[int | None, Audience]:
        """Return the messages left, and how many a broadcast takes."""
        if (quota := self._api.quota()) is None:
            return None, Audience()
        return quota[0], self._api.audience(self._day_of(self.clock.now()) - timedelta(days=1))

    def _small_copy(self, picture: Path, title: str, alt: str = "") -> str:
        """Give a copy of a picture, in the size that LINE takes, a public address."""
        with tempfile.TemporaryDirectory() as scratch:
            (small := Path(scratch, "small.jpg")).write_bytes(small_jpeg(picture, _LONGEST_SIDE))
            return self._address_of(small, title, alt)


def _messages(post: Post, handle: Handle) -> Messages:
    """Build one broadcast, which costs one message a friend however many parts it has."""
    if post.video:
        urls = {"originalContentUrl": handle["video_url"], "previewImageUrl": handle["preview_url"]}
        media = {"type": "video", **urls}
    else:
        media = _carousel(post, [handle[f"picture {n}"] for n in range(len(post.pictures))])
    return [media, {"type": "text", "text": post.text}] if post.text.strip() else [media]


def _carousel(post: Post, addresses: Sequence[str]) -> dict[str, Any]:
    """Build a Flex carousel: a card for each picture, at its public address, with its name, price and a button."""
    described = " · ".join(dict.fromkeys((post.title, *(picture.alt for picture in post.pictures))))
    cards = [_card(post, *each) for each in zip(post.pictures, addresses, strict=True)]
    return {
        "type": "flex",
        "altText": short_title(described, _ALT_LETTERS),
        "contents": {"type": "carousel", "contents": cards},
    }


def _card(post: Post, picture: PostPicture, address: str) -> dict[str, Any]:
    from PIL import Image

    with Image.open(picture.file) as opened:
        ratio = f"{opened.width}:{opened.height}"
    name = short_title(picture.name or post.title, _NAME_LETTERS)
    if 0 < len(url := picture.url or post.url) <= _LONGEST_URL:
        action = {"type": "uri", "label": _OPEN[post.language], "uri": url}
    else:
        question = _QUESTION[post.language].format(name=f"{name} {post.code}".strip())
        action = {"type": "message", "label": _ASK[post.language], "text": question}
    lines = [
        {"type": "text", "text": words, "size": size, "weight": "bold", "wrap": True}
        for words, size in ((name, "md"), (picture.price, "xl"))
        if words
    ]
    return {
        "type": "bubble",
        "hero": {"type": "image", "url": address, "size": "full", "aspectRatio": ratio, "action": action},
        "body": _box(*lines),
        "footer": _box({"type": "button", "style": "primary", "action": action}),
    }


def _box(*contents: dict[str, Any]) -> dict[str, Any]:
    return {"type": "box", "layout": "vertical", "contents": list(contents)}
