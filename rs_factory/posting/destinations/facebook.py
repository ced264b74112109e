"""Posts to a Facebook Page. A 9:16 video goes as a Reel, since as a plain video it can stay a draft.

Pictures are uploaded unpublished, and then one post attaches them.
"""

import json
from contextlib import suppress
from typing import Any
from urllib.parse import urljoin

from pydantic import AliasPath, BaseModel, Field

from rs_factory.errors import JobFailed, NotFound, PauseError, RowError, Text
from rs_factory.posting.destination import CannotSay, Counts, Finding, Handle, Live, NotLive, Processing
from rs_factory.posting.destinations import meta
from rs_factory.posting.post import Post, PostVideo
from rs_factory.services.meta import Offsets, UploadFailed
from rs_factory.values import Shape

# Facebook deletes an unpublished photo after about a day.
_PHOTO_SECONDS = 20 * 3600


class _Opened(Offsets):
    video_id: str
    upload_url: str = ""
    upload_session_id: str = ""


class _Phase(BaseModel):
    status: str = ""
    publish_status: str = ""
    error: dict[str, Any] | None = None
    errors: list[dict[str, Any]] = []

    @property
    def failure(self) -> str:
        said = [str(error.get("message", "error")) for error in (self.error, *self.errors) if error]
        return "; ".join(said) or ("error" if "error" in (self.status, self.publish_status) else "")


class _Status(BaseModel):
    video_status: str
    uploading_phase: meta.Uploading = meta.Uploading()
    processing_phase: _Phase = _Phase()
    publishing_phase: _Phase = _Phase()

    @property
    def awaits_finish(self) -> bool:
        """Tell whether the upload was never finished. Facebook may call such an upload "processing"."""
        phases = {self.processing_phase.status, self.publishing_phase.status}
        return self.video_status in ("uploading", "upload_complete") or phases == {"not_started"}


class _Node(BaseModel):
    views: int | None = None
    likes: int | None = Field(None, validation_alias=AliasPath("likes", "summary", "total_count"))
    comments: int | None = Field(None, validation_alias=AliasPath("comments", "summary", "total_count"))


class Facebook(meta.PageDestination):
    where_to_look = Text("the Facebook Page's posts and videos", "โพสต์และวิดีโอในเพจ Facebook")
    scopes_to_post = ("pages_manage_posts", "pages_read_engagement")
    scopes_to_count = ("pages_read_user_content", "read_insights")

    @property
    def account(self) -> str:
        return f"facebook {self.section.page_id}"

    def prepare(self, post: Post, handle: Handle) -> None:
        if post.video:
            self._upload_video(post.video, handle)
            return
        handle.save(begun_at=handle["begun_at"] or str(self.clock.now()))
        if self.clock.now() > float(handle["begun_at"]) + _PHOTO_SECONDS:
            raise JobFailed(UploadFailed("Facebook", "the unpublished photos have expired"))
        for number, picture in enumerate(post.pictures):
            if not handle[f"photo {number}"]:
                form = {"published": False, "alt_text_custom": picture.alt}
                files = {"source": ("picture.jpg", picture.file.read_bytes())}
                photo = self._graph.fetch(
                    meta.Created, f"{self.section.page_id}/photos", "POST", data=form, files=files
                )
                handle.save(**{f"photo {number}": photo.id})

    def publish(self, post: Post, handle: Handle) -> None:
        if not post.video:
            self._note_the_call(post.text, handle)
            photos = [{"media_fbid": handle[f"photo {number}"]} for number in range(len(post.pictures))]
            feed = {"message": post.text, "attached_media": json.dumps(photos)}
            handle.save(post=self._graph.write(f"{self.section.page_id}/feed", meta.Created, **feed).id)
            return
        form: dict[str, object] = {"description": post.text, "is_ai_generated": post.synthetic}
        if post.video.shape is Shape.TALL:
            form |= {"video_id": handle["video"], "video_state": "PUBLISHED"}
        else:
            form |= {"upload_session_id": handle["upload"]}
        if self._graph.write(self._edge(post.video), bool, "success", upload_phase="finish", **form):
            handle.save(accepted="yes")

    def find(self, handle: Handle) -> Finding:
        if not handle["video"]:
            return self._find_pictures(handle)
        status = self._status(handle)
        published, ready = status.publishing_phase.publish_status, status.video_status == "ready"
        # A plain video may have no publishing phase.
        if published == "published" or (ready and handle["accepted"] and not status.publishing_phase.status):
            return Live(self._link(handle["video"]))
        # Kept as a draft, which a person may yet publish. A Reel is also a draft while it is being published.
        if ready and published and status.publishing_phase.status not in ("not_started", "in_progress"):
            return CannotSay()
        if status.awaits_finish and not handle["accepted"]:
            return NotLive(meta.CERTAIN_AFTER_SECONDS)
        return Processing()

    def withdraw(self, handle: Handle) -> bool:
        # A video that Facebook has given up, or will not delete after a day's processing, is taken for dead.
        with suppress(JobFailed, RowError, NotFound):
            if self._status(handle).publishing_phase.publish_status == "published":
                return False
            self._graph.call("DELETE", handle["video"])
        return True

    def counts(self, handle: Handle) -> Counts:
        node = handle["video"] or handle["post"]
        found: dict[str, int | None] = {}
        if handle["video"]:
            found["views"] = self._graph.read(node, _Node, fields="views").views
        else:
            with suppress(RowError, PauseError):
                found["views"] = self._insights(node, "post_media_view").get("post_media_view")
        # Each is read apart, since one missing permission has the whole call refused.
        for name in ("likes", "comments"):
            with suppress(RowError, PauseError):
                found[name] = getattr(self._graph.read(node, _Node, fields=f"{name}.summary(true)"), name)
        return Counts(**found)

    def check(self) -> str:
        page = self._checked_page()
        found = f"the Page {page.name}"
        if page.instagram_id and not self.section.instagram_id:
            found += f' (to post to its Instagram too, add instagram_id = "{page.instagram_id}")'
        return found + self._token_warning()

    def _find_pictures(self, handle: Handle) -> Finding:
        if handle["sent_at"] and not handle["post"]:
            path, fields = f"{self.section.page_id}/published_posts", "id,message,created_time,attachments"
            recent = self._graph.read(path, list[meta.Published], "data", fields=fields, limit="100")
            if ours := [each for each in recent if f'"{handle["photo 0"]}"' in json.dumps(each.attachments)]:
                handle.save(post=ours[0].id)
            elif any(each.is_like(handle) for each in recent):
                return CannotSay()
        return Live(self._link(handle["post"])) if handle["post"] else NotLive(meta.CERTAIN_AFTER_SECONDS)

    def _edge(self, video: PostVideo) -> str:
        return f"{self.section.page_id}/{'video_reels' if video.shape is Shape.TALL else 'videos'}"

    def _upload_video(self, video: PostVideo, handle: Handle) -> None:
        arrived = 0
        if handle["video"]:
            uploading = self._status(handle).uploading_phase
            if uploading.complete:
                return
            arrived = uploading.arrived
        else:
            size = {} if video.shape is Shape.TALL else {"file_size": video.file.stat().st_size}
            opened = self._graph.write(self._edge(video), _Opened, upload_phase="start", **size)
            handle.save(
                video=opened.video_id,
                upload=opened.upload_url or opened.upload_session_id,
                chunk=str(opened.end_offset),
            )
        if video.shape is Shape.TALL:
            self._send_reel(video, handle, arrived)
            return
        wanted = Offsets(start_offset=arrived, end_offset=arrived + int(handle["chunk"]))
        while wanted.start_offset < wanted.end_offset:
            wanted = self._graph.send_chunk(self._edge(video), handle["upload"], video.file, wanted)

    def _send_reel(self, video: PostVideo, handle: Handle, arrived: int) -> None:
        try:
            self._graph.send_bytes(handle["upload"], video.file, arrived)
        except UploadFailed as error:
            if not self._status(handle).uploading_phase.complete:
                raise JobFailed(error) from None

    def _status(self, handle: Handle) -> _Status:
        status = self._graph.read(handle["video"], _Status, "status", fields="status")
        if status.publishing_phase.publish_status == "published":
            return status
        if status.video_status in ("expired", "upload_failed"):
            raise JobFailed(self._graph.vendor.busy(status.video_status))
        failure = status.processing_phase.failure or status.publishing_phase.failure
        if failure or status.video_status == "error":
            raise JobFailed(meta.turned_down("Facebook", failure))
        return status

    def _link(self, node: str) -> str:
        return urljoin("https://www.facebook.com/", self._read_link(node, "permalink_url") or node)
