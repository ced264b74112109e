"""Meta's Graph API: a Page's Reels, videos and photos, and its Instagram account's Reels and pictures.

Meta does not say what a repeated publish call does, so here it does the worst: it posts again.
"""

import itertools
import json
import re
from dataclasses import dataclass, field
from datetime import UTC, datetime
from email import message_from_bytes
from urllib.parse import parse_qsl

import httpx

from rs_factory_tests.servers.base import Reply
from rs_factory_tests.servers.social import Published, SocialServer, jpeg_size

PAGE, INSTAGRAM = "1001", "1784"
PAGE_TOKEN, USER_TOKEN = "EAAhush-page-token", "EAAhush-user-token"


@dataclass
class Upload:
    id: str
    kind: str
    bad: bool
    size: int = 0
    caption: str = ""
    ai_label: bool = False
    file: bytes = b""
    uploaded_at: float | None = None
    published_at: float | None = None
    expired: bool = False
    # What the upload host did with the file when it answered with an error: "kept", "stalled" or "broken".
    upload_error: str = ""
    pictures: list = field(default_factory=list)
    is_child: bool = False


def refusal(code, subcode=None, status=400, **more):
    error = {"message": f"(#{code}) Refused.", "type": "OAuthException", "code": code} | more
    return Reply(status, {"error": error | ({"error_subcode": subcode} if subcode else {})})


def form_of(request):
    kind = request.headers.get("Content-Type", "")
    if not kind.startswith("multipart/"):
        return dict(parse_qsl(request.body.decode()))
    parts = message_from_bytes(f"Content-Type: {kind}\r\n\r\n".encode() + request.body).get_payload()
    return {
        part.get_param("name", header="Content-Disposition"): part.get_payload(decode=True) for part in parts
    }


class MetaServer(SocialServer):
    def __init__(self, clock):
        super().__init__(clock)
        self.uploads, self.media, self.photos, self.feed = {}, {}, {}, {}
        self.chunk_bytes = 1_000_000
        self.token = {"expires_at": 0, "data_access_expires_at": int(clock.now()) + 90 * 86400}
        self.scopes = [
            "pages_manage_posts",
            "pages_read_engagement",
            "pages_read_user_content",
            "read_insights",
            "instagram_manage_insights",
            "instagram_basic",
            "instagram_content_publish",
        ]
        self.reads_need_user_token = False
        # One Upload.upload_error for each of the next uploads.
        self.upload_errors = []
        # An uploaded Reel that is not finished has been seen to say this, and "upload_complete".
        self.unfinished_status = "processing"
        self.describes_tokens = True
        self._ids = map(str, itertools.count(5000))

    def error(self, status):
        return refusal(4, is_transient=True) if status == 429 else refusal(2, status=500)

    def handle(self, request):
        scheme, _, token = request.headers.get("Authorization", "").partition(" ")
        if self.revoked or token not in (PAGE_TOKEN, USER_TOKEN):
            return refusal(190, 460)
        if request.path.startswith("/rupload/") and scheme == "OAuth":
            return self._receive(self.uploads[request.path.removeprefix("/rupload/")], request)
        if request.method == "GET":
            return self._read(request, token)
        if request.method == "DELETE":
            return self._delete(request.path.strip("/"))
        route = {
            f"/{PAGE}/video_reels": self._reel,
            f"/{PAGE}/videos": self._video,
            f"/{PAGE}/photos": self._photo,
            f"/{PAGE}/feed": self._feed,
            f"/{INSTAGRAM}/media": self._container,
            f"/{INSTAGRAM}/media_publish": self._publish_container,
        }.get(request.path)
        return route(form_of(request)) if route else refusal(100, 33)

    def _open(self, kind, **fields):
        upload = Upload(next(self._ids), kind, self.take_bad_video(), **fields)
        self.uploads[upload.id] = upload
        return upload

    def _receive(self, upload, request):
        self.uploaded_bytes += len(request.body)
        if int(request.headers["offset"]) != len(upload.file):
            return Reply(
                400, {"debug_info": {"retriable": False, "type": "OffsetInvalidError", "message": "Offset"}}
            )
        upload.size = int(request.headers["file_size"])
        upload.upload_error = self.upload_errors.pop(0) if self.upload_errors else ""
        if upload.upload_error in ("", "kept"):
            self._append(upload, request.body)
        if upload.upload_error:
            said = {
                "retriable": False,
                "type": "ProcessingFailedError",
                "message": "Request processing failed",
            }
            return Reply(400, {"debug_info": said})
        return Reply(200, {"success": True})

    def _delete(self, id):
        if not self.uploads.pop(id, None):
            return refusal(100, 33)
        self.posts[:] = [post for post in self.posts if f"/{id}/" not in post.link]
        return Reply(200, {"success": True})

    def _append(self, upload, chunk):
        upload.file += chunk
        if len(upload.file) == upload.size:
            upload.uploaded_at = self.clock.now()

    def _reel(self, form):
        if form["upload_phase"] == "start":
            id = self._open("reel").id
            return Reply(200, {"video_id": id, "upload_url": f"{self.url}/rupload/{id}"})
        if form.get("video_state") != "PUBLISHED":
            return refusal(100)
        return self._finish(self.uploads[form["video_id"]], form)

    def _video(self, form):
        if form["upload_phase"] == "start":
            upload = self._open("video", size=int(form["file_size"]))
            return Reply(
                200, {"video_id": upload.id, "upload_session_id": f"9{upload.id}"} | self._offsets(upload)
            )
        upload = self.uploads[str(int(form["upload_session_id"]))[1:]]
        if form["upload_phase"] == "finish":
            return self._finish(upload, form)
        self.uploaded_bytes += len(form["video_file_chunk"])
        if int(form["start_offset"]) != len(upload.file):
            return refusal(6001, 1363037, error_data=self._offsets(upload))
        self._append(upload, form["video_file_chunk"])
        return Reply(200, self._offsets(upload))

    def _offsets(self, upload):
        start = len(upload.file)
        return {"start_offset": str(start), "end_offset": str(min(upload.size, start + self.chunk_bytes))}

    def _finish(self, upload, form):
        text = form.get("description", "")
        if upload.uploaded_at is None or upload.expired or len(text) > 63_206:
            return refusal(100)
        upload.published_at = self.clock.now()
        if not upload.bad:
            link = f"https://www.facebook.com/{upload.kind}/{upload.id}/"
            self.posts.append(Published(text, upload.file, link, form.get("is_ai_generated") == "true"))
        return Reply(200, {"success": True})

    def _photo(self, form):
        self.uploaded_bytes += len(form["source"])
        if not jpeg_size(form["source"]) or len(form["source"]) > 4e6:
            return refusal(100, 1366046)
        picture = (form["source"], form.get("alt_text_custom", b"").decode())
        self.photos[id := next(self._ids)] = picture, self.clock.now()
        if form.get("published") != b"false":
            self.posts.append(Published("", b"", pictures=[picture]))
        return Reply(200, {"id": id})

    def _feed(self, form):
        ids = [each["media_fbid"] for each in json.loads(form["attached_media"])]
        if any(id not in self.photos or self.clock.now() > self.photos[id][1] + 86400 for id in ids):
            return refusal(100)
        post = self.add_to_feed(form.get("message", ""), ids)
        pictures = [self.photos[id][0] for id in ids]
        self.posts.append(Published(form.get("message", ""), b"", post["permalink_url"], pictures=pictures))
        return Reply(200, {"id": post["id"]})

    def add_to_feed(self, message, photo_ids=()):
        id, when = f"{PAGE}_{next(self._ids)}", datetime.fromtimestamp(self.clock.now(), UTC)
        photos = {"data": [{"type": "photo", "target": {"id": each}} for each in photo_ids]}
        self.feed[id] = {
            "id": id,
            "message": message.strip(),
            "created_time": when.strftime("%Y-%m-%dT%H:%M:%S%z"),
            "permalink_url": f"https://www.facebook.com/{id.replace('_', '/posts/')}",
            "attachments": {"data": [{"type": "album", "subattachments": photos}]},
        }
        return self.feed[id]

    def _pictures(self, form):
        """Return a container's pictures, or the refusal."""
        if form.get("media_type") == "CAROUSEL":
            children = [self.uploads[id] for id in form["children"].split(",")]
            if not 2 <= len(children) <= 10 or not all(child.is_child for child in children):
                return refusal(100, 2207028)
            if any(self._container_status(child) != "FINISHED" for child in children):
                return refusal(9007, 2207027)
            return [child.pictures[0] for child in children]
        file = httpx.get(form["image_url"], trust_env=False).content
        if not (size := jpeg_size(file)):
            return refusal(36001, 2207005)
        if not 0.8 <= size[0] / size[1] <= 1.91:
            return refusal(36003, 2207009)
        return [(file, form.get("alt_text", ""))] if len(form.get("alt_text", "")) <= 1000 else refusal(100)

    def _container(self, form):
        caption, pictures = form.get("caption", ""), []
        if form.get("media_type") != "REELS":
            if isinstance(pictures := self._pictures(form), Reply):
                return pictures
        elif (form.get("upload_type") == "resumable") == ("video_url" in form):
            return refusal(100)
        if (
            len(caption) > 2200
            or len(re.findall(r"#\w", caption)) > 30
            or len(re.findall(r"@\w", caption)) > 20
        ):
            return refusal(36004, 2207010)
        upload = self._open("container", caption=caption, ai_label=form.get("is_ai_generated") == "true")
        if pictures:
            upload.pictures, upload.uploaded_at = pictures, self.clock.now()
            upload.is_child = form.get("is_carousel_item") == "true"
            return Reply(200, {"id": upload.id})
        if "video_url" in form:
            upload.file = httpx.get(form["video_url"], trust_env=False).content
            upload.uploaded_at = self.clock.now()
            return Reply(200, {"id": upload.id})
        return Reply(200, {"id": upload.id, "uri": f"{self.url}/rupload/{upload.id}"})

    def _publish_container(self, form):
        upload = self.uploads[form["creation_id"]]
        if upload.is_child or self._container_status(upload) not in ("FINISHED", "PUBLISHED"):
            return refusal(9007, 2207027)
        upload.published_at = self.clock.now()
        id = self.add_media(upload.caption)
        self.posts.append(
            Published(
                upload.caption,
                upload.file,
                self.media[id]["permalink"],
                upload.ai_label,
                pictures=upload.pictures,
            )
        )
        return Reply(200, {"id": id})

    def add_media(self, caption):
        id, when = (
            next(self._ids),
            datetime.fromtimestamp(self.clock.now(), UTC).strftime("%Y-%m-%dT%H:%M:%S%z"),
        )
        link = f"https://www.instagram.com/reel/{id}/"
        self.media[id] = {"id": id, "caption": caption.strip(), "timestamp": when, "permalink": link}
        return id

    def _read(self, request, token):
        node, _, edge = request.path.strip("/").partition("/")
        if node == "debug_token":
            described = {"data": {"is_valid": True, "scopes": self.scopes} | self.token}
            return Reply(200, described) if self.describes_tokens else refusal(100)
        if node == "me":
            page = {"id": PAGE, "name": "Example Trophies", "instagram_business_account": {"id": INSTAGRAM}}
            return Reply(200, page) if token == PAGE_TOKEN else refusal(100)
        if (node, edge) == (PAGE, "published_posts"):
            return Reply(
                200, {"data": [_fields(post, request).body for post in reversed(self.feed.values())]}
            )
        if node in self.feed and edge == "insights":
            views = [{"value": self.counts["views"]}] if "views" in self.counts else []
            is_known = request.param("metric") == "post_media_view"
            return (
                Reply(200, {"data": [{"name": "post_media_view", "values": views}]})
                if is_known
                else refusal(100)
            )
        if node in self.feed:
            return _fields(
                self.feed[node] | {k: {"summary": {"total_count": n}} for k, n in self.counts.items()},
                request,
            )
        upload = self.uploads.get(node)
        if upload and upload.kind != "container":
            is_denied = "comments" in request.param("fields") and "pages_read_user_content" not in self.scopes
            return refusal(10) if is_denied else _fields(self._described_video(upload), request)
        if self.reads_need_user_token and token != USER_TOKEN:
            return refusal(100, 33)
        if upload:
            status = {"status_code": self._container_status(upload), "status": "Error: 2207026" * upload.bad}
            return _fields(status | {"video_status": {"uploading_phase": _uploading(upload)}}, request)
        if (node, edge) == (INSTAGRAM, "media"):
            return Reply(200, {"data": list(reversed(self.media.values()))[:25]})
        if (node, edge) == (INSTAGRAM, "content_publishing_limit"):
            return Reply(200, {"data": [{"quota_usage": len(self.media), "config": {"quota_total": 50}}]})
        if node in self.media and edge == "insights":
            return Reply(
                200, {"data": [{"name": k, "values": [{"value": n}]} for k, n in self.counts.items()]}
            )
        return _fields(self.media[node], request) if node in self.media else refusal(100, 33)

    def _container_status(self, upload):
        if upload.published_at or upload.expired:
            return "PUBLISHED" if upload.published_at else "EXPIRED"
        if upload.upload_error == "broken":
            return "ERROR"
        return (
            ("ERROR" if upload.bad else "FINISHED") if self.processed(upload.uploaded_at) else "IN_PROGRESS"
        )

    def _described_video(self, upload):
        waiting = {"status": "not_started"}
        status = {
            "uploading_phase": _uploading(upload),
            "processing_phase": waiting,
            "publishing_phase": waiting,
        }
        if upload.expired or not upload.published_at:
            stage = self.unfinished_status if upload.uploaded_at else "uploading"
            status |= {"video_status": "expired" if upload.expired else stage}
        elif not self.processed(upload.published_at):
            status |= {"video_status": "processing", "processing_phase": {"status": "in_progress"}}
        elif upload.bad:
            errors = [{"code": 1363129, "message": "Frame rate too low"}]
            status |= {"video_status": "processing", "processing_phase": waiting | {"errors": errors}}
        elif not self.processed(upload.published_at + self.processing_seconds / 2):
            status |= {"video_status": "ready", "processing_phase": {"status": "completed"}}
            status |= {"publishing_phase": {"status": "in_progress", "publish_status": "draft"}}
        else:
            published = {"status": "complete", "publish_status": "published"}
            status |= {"video_status": "ready", "processing_phase": {"status": "completed"}}
            status |= {"publishing_phase": published}
        counts = {k: n if k == "views" else {"summary": {"total_count": n}} for k, n in self.counts.items()}
        return {"status": status, "permalink_url": f"/{upload.kind}/{upload.id}/"} | counts


def _uploading(upload):
    stage = "complete" if upload.uploaded_at else "in_progress" if upload.file else "not_started"
    name = "bytes_transferred" if upload.kind == "container" else "bytes_transfered"  # as Meta spells each
    return {"status": stage, name: len(upload.file)}


def _fields(node, request):
    asked = [field.partition(".")[0] for field in request.param("fields", "").split(",")]
    return Reply(200, {field: node[field] for field in asked if field in node})
