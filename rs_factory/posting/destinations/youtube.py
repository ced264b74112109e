"""Posts to YouTube: the video is uploaded as private, and made public once it has been processed."""

from functools import cached_property
from pathlib import Path
from typing import Any

from rs_factory.errors import JobFailed, NotFound, RowError, Text
from rs_factory.polling import Overdue
from rs_factory.posting.channels import short_title, without_angles
from rs_factory.posting.destination import Counts, Finding, Handle, Live, NotLive
from rs_factory.posting.destinations.account import AccountDestination
from rs_factory.posting.post import Post
from rs_factory.services.google.youtube import VideoStatus, YouTubeApi, lapses_at, locked, login_command
from rs_factory.settings import posting

# YouTube may accept the call that publishes a locked video, and leave it private.
_MOST_IGNORED_CALLS = 3


class YouTube(AccountDestination[posting.YouTube]):
    where_to_look = Text("studio.youtube.com, under Content", "studio.youtube.com ในเมนูเนื้อหา")

    @property
    def account(self) -> str:
        return f"youtube {self.brand.path.name}"

    @cached_property
    def _api(self) -> YouTubeApi:
        return YouTubeApi(self.settings, self.section, self.brand.path.name)

    def prepare(self, post: Post, handle: Handle) -> None:
        if post.video and not handle["video"]:
            handle.save(video=self._upload(post, post.video.file, handle))
        try:
            self._wait_until(lambda: self._status(handle).upload_status == "processed")
        except Overdue as overdue:
            if not isinstance(overdue.last_error, NotFound):
                raise
            raise RowError(
                "The private upload was removed from the channel before it was published.",
                "วิดีโอที่อัปโหลดไว้แบบส่วนตัวถูกลบออกจากช่องก่อนเผยแพร่",
            ) from None

    def publish(self, post: Post, handle: Handle) -> None:
        if (accepted := int(handle["accepted"] or 0)) >= _MOST_IGNORED_CALLS:
            raise locked(f"it was made public {accepted} times, and is still private")
        self._api.set_status(handle["video"], _status(post, "public"))
        handle.save(accepted=str(accepted + 1))

    def find(self, handle: Handle) -> Finding:
        public = self._status(handle).privacy_status == "public"
        return Live(f"https://youtu.be/{handle['video']}") if public else NotLive()

    def counts(self, handle: Handle) -> Counts:
        found = self._api.video(handle["video"]).statistics
        return Counts(views=found.view_count, likes=found.like_count, comments=found.comment_count)

    def check(self) -> str:
        found = f"the channel {self._api.channel().snippet.title}"
        if lapses := lapses_at(self.settings, self.brand.path.name):
            day = self._day_of(lapses)
            found += f". Warning: the sign-in lapses on {day}. Publish the app in the Google Cloud console, "
            found += f"then run: {login_command(self.brand.path.name)}"
        return found

    def _upload(self, post: Post, file: Path, handle: Handle) -> str:
        # By this tag the video is known again, should the upload expire after its last reply was lost.
        tag = f"ref{handle.key[:8]}"
        if handle["upload"]:
            try:
                return self._api.finish_upload(handle["upload"], file)
            except NotFound:
                if ours := [item.id for item in self._api.latest_videos() if tag in item.snippet.tags]:
                    return ours[0]
        snippet = {
            "title": short_title(without_angles(post.title), 100),
            "description": without_angles(post.text),
            "tags": [tag],
            "categoryId": self.section.category_id,
        }
        handle.save(
            upload=self._api.open_upload(file, {"snippet": snippet, "status": _status(post, "private")})
        )
        return self._api.finish_upload(handle["upload"], file)

    def _status(self, handle: Handle) -> VideoStatus:
        status = self._api.video(handle["video"]).status
        if status.upload_status in ("failed", "rejected", "deleted"):
            reason = RowError(
                "YouTube turned the video down. See why in YouTube Studio, and remake it.",
                "YouTube ไม่รับวิดีโอนี้ กรุณาดูสาเหตุใน YouTube Studio แล้วทำวิดีโอใหม่",
                detail=status.failure_reason or status.rejection_reason or status.upload_status,
            )
            raise JobFailed(reason)
        return status


def _status(post: Post, privacy: str) -> dict[str, Any]:
    """Build the whole status, since YouTube resets any field that a write leaves out."""
    return {
        "privacyStatus": privacy,
        "embeddable": True,
        "publicStatsViewable": True,
        "selfDeclaredMadeForKids": False,
        "containsSyntheticMedia": post.synthetic,
    }
