"""Posts to Instagram: the video or the pictures go into a container, which is published once it is processed."""

from pydantic import AliasPath, BaseModel, Field

from rs_factory.errors import JobFailed, PauseError, RowError, SetupError, Text
from rs_factory.polling import Overdue
from rs_factory.posting.destination import CannotSay, Counts, Finding, Handle, Live, NotLive, Processing
from rs_factory.posting.destinations import meta
from rs_factory.posting.destinations.account import NO_ADDRESS
from rs_factory.posting.post import Post, PostVideo
from rs_factory.services.meta import PASSING_SUBCODES, UploadFailed

_NO_ADDRESS = NO_ADDRESS.format("Instagram", Text("pictures", "รูปภาพ"))
_REEL = {"media_type": "REELS", "share_to_feed": True}
_LONGEST_ALT = 1000
_BAD_FORMAT = "2207026"


class _Container(BaseModel):
    status_code: str
    status: str = ""
    uploading: meta.Uploading = Field(
        meta.Uploading(), validation_alias=AliasPath("video_status", "uploading_phase")
    )


class _Quota(BaseModel):
    used: int = Field(validation_alias=AliasPath("data", 0, "quota_usage"))
    total: int = Field(validation_alias=AliasPath("data", 0, "config", "quota_total"))


class Instagram(meta.PageDestination):
    where_to_look = Text("the Instagram account's posts and Reels", "โพสต์และ Reels ในบัญชี Instagram")
    scopes_to_post = ("instagram_basic", "instagram_content_publish", "pages_read_engagement")
    scopes_to_count = ("instagram_manage_insights",)

    @property
    def account(self) -> str:
        return f"instagram {self.section.instagram_id}"

    def objections(self, post: Post) -> list[Text]:
        return super().objections(post) + ([] if post.video or self._has_public_address else [_NO_ADDRESS])

    def prepare(self, post: Post, handle: Handle) -> None:
        if handle["spoiled"]:
            raise JobFailed(UploadFailed("Instagram", handle["spoiled"]))
        if not post.video:
            if not handle["container"]:
                handle.save(container=self._open_pictures(post, handle))
            self._await_processing(handle)
            return
        try:
            if not handle["uploaded"]:
                self._upload(post, post.video, handle)
                handle.save(uploaded="yes")
            self._await_processing(handle)
        except JobFailed as failure:
            if isinstance(failure.reason, RowError) or handle["fetched"] or not self._has_public_address:
                raise
            self._open_by_url(post, post.video, handle, failure)
            self._await_processing(handle)

    def publish(self, post: Post, handle: Handle) -> None:
        is_repeat = bool(handle["sent_at"])
        self._note_the_call(post.text, handle)
        path = f"{self.section.instagram_id}/media_publish"
        try:
            handle.save(media=self._graph.write(path, meta.Created, creation_id=handle["container"]).id)
        except UploadFailed as error:
            if is_repeat:  # Meta advises another try, and then a new container
                handle.save(spoiled=error.detail)
            raise

    def find(self, handle: Handle) -> Finding:
        if handle["media"]:
            return self._live(handle["media"])
        alike = self._posts_with_our_caption(handle)
        try:
            status = self._container(handle).status_code
        except JobFailed:
            if alike:
                return CannotSay()
            raise
        if status == "PUBLISHED":
            # The container does not say which post it became.
            handle.save(media=alike[0] if len(alike) == 1 else "")
            return self._live(handle["media"])
        if alike:
            return CannotSay()
        return NotLive(meta.CERTAIN_AFTER_SECONDS) if status == "FINISHED" else Processing()

    def counts(self, handle: Handle) -> Counts:
        found = self._insights(handle["media"], "views,likes,comments") if handle["media"] else {}
        return Counts.model_validate(found)

    def check(self) -> str:
        page = self._checked_page()
        if page.instagram_id != self.section.instagram_id:
            raise SetupError(
                f'Set instagram_id to "{page.instagram_id}", the account of the Page {page.name}.'
                if page.instagram_id
                else f"Link a professional Instagram account to the Page {page.name}."
            )
        warning = self._token_warning()
        if not self._has_public_address:
            warning += f". Warning: only videos can go. {_NO_ADDRESS.en}"
        path = f"{page.instagram_id}/content_publishing_limit"
        quota = self._graph.read(path, _Quota, fields="config,quota_usage")
        return f"the account of {page.name}; {quota.used} of {quota.total} posts used today{warning}"

    def _open_pictures(self, post: Post, handle: Handle) -> str:
        """Open the container of one picture, or of a carousel whose pictures each have their own."""
        handle.save(uploaded="yes")  # Instagram fetches them
        children = []
        for number, picture in enumerate(post.pictures):
            if not handle[name := f"picture {number}"]:
                url = self._address_of(picture.file, post.title, picture.alt)
                form = {"image_url": url, "alt_text": picture.alt[:_LONGEST_ALT]}
                if len(post.pictures) == 1:
                    return self._open(post, **form).id
                handle.save(**{name: self._create(is_carousel_item=True, **form).id})
            children.append(name)
        for name in children:
            self._await_processing(handle, name)
        ids = ",".join(handle[name] for name in children)
        return self._open(post, media_type="CAROUSEL", children=ids).id

    def _upload(self, post: Post, video: PostVideo, handle: Handle) -> None:
        arrived = 0
        if handle["container"]:
            container = self._container(handle, fields="status_code,status,video_status")
            if container.uploading.complete or container.status_code != "IN_PROGRESS":
                return
            arrived = container.uploading.arrived
        else:
            opened = self._open(post, upload_type="resumable", **_REEL)
            handle.save(container=opened.id, upload=opened.uri)
        try:
            self._graph.send_bytes(handle["upload"], video.file, arrived)
        except UploadFailed as error:  # the container's status decides
            handle.save(upload_error=error.detail)

    def _open_by_url(self, post: Post, video: PostVideo, handle: Handle, failure: JobFailed) -> None:
        """Open a container that fetches the video from the brand's public address, since the upload failed."""
        try:
            opened = self._open(post, video_url=self._address_of(video.file, post.title), **_REEL)
        except (RowError, PauseError):  # a fault of the shop's site must not stop further uploads
            raise failure from None
        handle.save(container=opened.id, uploaded="yes", fetched="yes")

    def _open(self, post: Post, **media: object) -> meta.Created:
        return self._create(caption=post.text, is_ai_generated=post.synthetic, **media)

    def _create(self, **form: object) -> meta.Created:
        return self._graph.write(f"{self.section.instagram_id}/media", meta.Created, **form)

    def _await_processing(self, handle: Handle, name: str = "container") -> None:
        try:
            self._wait_until(lambda: self._container(handle, name).status_code != "IN_PROGRESS")
        except Overdue as overdue:
            # After an upload error, a container that is not soon ready stays in progress until it expires.
            if handle["upload_error"] and not handle["fetched"] and not overdue.last_error:
                raise JobFailed(UploadFailed("Instagram", handle["upload_error"])) from None
            raise

    def _container(
        self, handle: Handle, name: str = "container", fields: str = "status_code,status"
    ) -> _Container:
        try:
            found = self._graph.read(handle[name], _Container, fields=fields)
        except RowError as error:
            raise PauseError(
                f"Instagram will not say how the upload went. Add a new {self.section.user_token_env} "
                "to the .env file; docs/how-to/destinations.md shows how.",
                f"Instagram ไม่แจ้งผลการอัปโหลด กรุณาใส่ {self.section.user_token_env} ใหม่ในไฟล์ .env "
                "ดูวิธีได้ใน docs/how-to/destinations.md",
                detail=error.detail,
            ) from None
        if found.status_code not in ("ERROR", "EXPIRED"):
            return found
        if found.status_code == "EXPIRED" or any(str(code) in found.status for code in PASSING_SUBCODES):
            raise JobFailed(UploadFailed("Instagram", found.status or found.status_code))
        # After an upload that did not end cleanly, only this code blames the video.
        if (handle["upload_error"] or not handle["uploaded"]) and _BAD_FORMAT not in found.status:
            raise JobFailed(UploadFailed("Instagram", found.status or handle["upload_error"]))
        raise JobFailed(meta.turned_down("Instagram", found.status))

    def _posts_with_our_caption(self, handle: Handle) -> list[str]:
        if not handle["sent_at"]:
            return []
        path = f"{self.section.instagram_id}/media"
        try:
            recent = self._graph.read(path, list[meta.Published], "data", fields="id,caption,timestamp")
        except RowError:
            return []
        return [each.id for each in recent if each.is_like(handle)]

    def _live(self, media_id: str) -> Live:
        return Live(self._read_link(media_id, "permalink") or "https://www.instagram.com/")
