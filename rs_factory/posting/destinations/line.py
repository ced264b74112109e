"""Posts a LINE broadcast. LINE takes no upload: each phone fetches the video or the pictures from a public address."""

import tempfile
from datetime import timedelta
from functools import cached_property
from pathlib import Path

from rs_factory.errors import PauseError, RowError, SetupError, Text
from rs_factory.media.images import small_jpeg
from rs_factory.posting.destination import CannotSay, Counts, Finding, Handle, Live, NotLive
from rs_factory.posting.destinations import line_cards
from rs_factory.posting.destinations.account import AccountDestination
from rs_factory.posting.destinations.public_files import no_address
from rs_factory.posting.post import Post
from rs_factory.services.line import Audience, LineApi, Messages, quota_spent
from rs_factory.settings import posting

# A card's picture may have no more pixels on a side, and at that size a preview is under LINE's 1 MB.
_LONGEST_SIDE = 1024
# After 24 hours LINE forgets a retry key, and would broadcast again.
_KEY_SECONDS = 23 * 3600
# A broadcast has no address of its own.
_LINK = "https://manager.line.biz/"
_NO_ADDRESS = no_address("LINE", Text("videos and pictures", "วิดีโอและรูปภาพ"))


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
        return super().objections(post) + ([] if self._public.is_set_up else [_NO_ADDRESS])

    def prepare(self, post: Post, handle: Handle) -> None:
        left, audience = self._quota()
        # A broadcast that may fit is tried, since LINE refuses one that does not.
        if left is not None and left < audience.least:
            raise quota_spent(f"{left} left, {audience.least} needed")
        if post.video and not handle["video_url"]:
            preview = self._small_copy(post.video.cover, post.title)
            handle.save(preview_url=preview, video_url=self._public.address_of(post.video.file, post.title))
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
        if not self._public.is_set_up:
            raise SetupError(_NO_ADDRESS.en, _NO_ADDRESS.th)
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
            return self._public.address_of(small, title, alt)


def _messages(post: Post, handle: Handle) -> Messages:
    """Build one broadcast, which costs one message a friend however many parts it has."""
    if post.video:
        urls = {"originalContentUrl": handle["video_url"], "previewImageUrl": handle["preview_url"]}
        media = {"type": "video", **urls}
    else:
        media = line_cards.carousel(post, [handle[f"picture {n}"] for n in range(len(post.pictures))])
    return [media, {"type": "text", "text": post.text}] if post.text.strip() else [media]
