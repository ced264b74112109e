"""Calls YouTube's Data API in plain HTTP, since the SDK cannot resume an upload that another process began.

Each brand has its own sign-in, as Google refuses one consent for both Drive and YouTube.
"""

import json
import re
import shlex
from functools import partial
from pathlib import Path
from typing import Any

import httpx
from google.auth.credentials import Credentials
from pydantic import BaseModel

from rs_factory.errors import FactoryError, NotFound, PauseError, RowError
from rs_factory.files import write_whole
from rs_factory.services.google.drive import reason_and_message
from rs_factory.services.google.sign_in import (
    LOGIN_FIELDS,
    access_token,
    ask_for_consent,
    person,
    read_object,
)
from rs_factory.services.http import UNFINISHED, CamelCase, UploadClient, Vendor, bytes_arrived
from rs_factory.settings import Settings
from rs_factory.settings.posting import YouTube

YOUTUBE = Vendor("YouTube")
_SPENT = ("quotaExceeded", "uploadLimitExceeded", "Video Uploads per day")
_SWITCHED_OFF = ("accessNotConfigured", "SERVICE_DISABLED")
_CLOSED = re.compile("(account|channel)(Closed|Suspended)", re.IGNORECASE)
_SCOPE = "https://www.googleapis.com/auth/youtube.force-ssl"


class VideoStatus(CamelCase):
    upload_status: str = ""
    privacy_status: str = ""
    failure_reason: str = ""
    rejection_reason: str = ""


class Statistics(CamelCase):
    view_count: int | None = None
    like_count: int | None = None
    comment_count: int | None = None


class Snippet(CamelCase):
    title: str = ""
    tags: list[str] = []
    resource_id: dict[str, str] = {}


class Resource(CamelCase):
    id: str = ""
    snippet: Snippet = Snippet()
    status: VideoStatus = VideoStatus()
    statistics: Statistics = Statistics()
    content_details: dict[str, Any] = {}


class _Items(BaseModel):
    items: list[Resource] = []


def locked(detail: str) -> RowError:
    return RowError(
        "YouTube keeps this video private. See why in YouTube Studio. If it names the API project, "
        "ask for an audit at https://support.google.com/youtube/contact/yt_api_form first.",
        "YouTube ล็อกวิดีโอนี้ไว้เป็นส่วนตัว กรุณาดูสาเหตุใน YouTube Studio หากสาเหตุคือโปรเจกต์ API "
        "ให้ขอรับการตรวจสอบที่ https://support.google.com/youtube/contact/yt_api_form",
        detail=detail,
    )


class YouTubeApi(UploadClient):
    def __init__(self, settings: Settings, section: YouTube, brand: str) -> None:
        super().__init__(YOUTUBE, settings, section.timeout_seconds, base_url=section.base_url)
        self._brand, self._credentials = brand, credentials(settings, brand)
        self.auth = self._signed

    def open_upload(self, file: Path, video: dict[str, Any]) -> str:
        """Start a resumable upload, and return the address that takes the bytes."""
        headers = {"X-Upload-Content-Length": str(file.stat().st_size), "X-Upload-Content-Type": "video/mp4"}
        query = {"uploadType": "resumable", "part": "snippet,status"}
        reply = self.call("POST", "/upload/youtube/v3/videos", params=query, headers=headers, json=video)
        if not (address := reply.headers.get("Location")):
            raise YOUTUBE.no_answer("the reply named no address for the upload")
        return str(address)

    def finish_upload(self, address: str, file: Path) -> str:
        """Send what has not arrived, and return the video's id. NotFound if the upload has expired."""
        size = file.stat().st_size
        reply = self.put(address, headers={"Content-Range": f"bytes */{size}"})
        if reply.status_code == UNFINISHED:
            start = bytes_arrived(reply)
            headers = {"Content-Type": "video/mp4", "Content-Range": f"bytes {start}-{size - 1}/{size}"}
            reply = self.upload("PUT", address, file, headers, start)
        return self.parse(self.accepted(reply), str, "id")

    def set_status(self, video_id: str, status: dict[str, Any]) -> None:
        self.call(
            "PUT", "/youtube/v3/videos", params={"part": "status"}, json={"id": video_id, "status": status}
        )

    def video(self, video_id: str) -> Resource:
        if found := self._list("videos", part="status,statistics", id=video_id):
            return found[0]
        raise YOUTUBE.refusal(404, f"video {video_id}")

    def latest_videos(self) -> list[Resource]:
        uploads = self.channel().content_details["relatedPlaylists"]["uploads"]
        try:
            listed = self._list("playlistItems", part="snippet", playlistId=uploads, maxResults="50")
        except NotFound:  # a channel has no such list until its first video
            return []
        ids = ",".join(item.snippet.resource_id["videoId"] for item in listed)
        return self._list("videos", part="snippet", id=ids) if ids else []

    def channel(self) -> Resource:
        if found := self._list("channels", part="snippet,contentDetails", mine="true"):
            return found[0]
        raise refused(self._brand, "that Google account has no YouTube channel")

    def refusal(self, reply: httpx.Response) -> FactoryError:
        detail = self.detail(reply)
        if any(sign in reply.text for sign in _SPENT):
            return PauseError(
                "YouTube takes no more today. The post waits, and goes out once it does.",
                "วันนี้ใช้โควตา YouTube ครบแล้ว โพสต์จะรอและส่งเมื่อใช้ได้อีกครั้ง",
                detail=detail,
            )
        if "ratelimitexceeded" in reply.text.lower():
            return YOUTUBE.busy(detail)
        if "forbiddenPrivacySetting" in reply.text:
            return locked(detail)
        if re.search(r"forbidden\w{1,40}Setting", reply.text):  # a fault of this video, not of the sign-in
            return YOUTUBE.refusal(400, detail)
        if any(sign in reply.text for sign in _SWITCHED_OFF):
            return PauseError(
                "Enable YouTube Data API v3 in the Google Cloud console, under APIs & Services, Library.",
                "กรุณาเปิดใช้ YouTube Data API v3 ใน Google Cloud console ที่เมนู APIs & Services, Library",
                detail=detail,
            )
        if _CLOSED.search(reply.text):
            return PauseError(
                "YouTube has closed or suspended this channel. Open YouTube Studio, and see what it asks for.",
                "YouTube ปิดหรือระงับช่องนี้ กรุณาเปิด YouTube Studio เพื่อดูว่าต้องทำอะไร",
                detail=detail,
            )
        if reply.status_code == 401:
            self._credentials.token = None
        return refused(self._brand, detail) if reply.status_code in (401, 403) else super().refusal(reply)

    def error_text(self, reply: httpx.Response) -> str:
        return ": ".join(filter(None, reason_and_message(reply)))

    def _list(self, kind: str, **query: str) -> list[Resource]:
        return self.fetch(_Items, f"/youtube/v3/{kind}", params=query).items

    def _signed(self, request: httpx.Request) -> httpx.Request:
        token = access_token(self._credentials, partial(refused, self._brand))
        request.headers["Authorization"] = f"Bearer {token}"
        return request


def log_in_to_channel(settings: Settings, brand: str, now: float) -> None:
    granted, reply = ask_for_consent(settings, [_SCOPE])
    if not granted.refresh_token:  # a sign-in that works must not be replaced by this one
        raise refused(brand, "Google gave no lasting sign-in")
    # Google states a lifetime only where there is one, as while the app is in testing.
    seconds = reply.get("refresh_token_expires_in")
    stored = {name: getattr(granted, name) for name in LOGIN_FIELDS} | {
        "lapses_at": seconds and now + seconds
    }
    write_whole(_file(settings, brand), json.dumps(stored).encode(), mode=0o600)


def credentials(settings: Settings, brand: str) -> Credentials:
    stored = read_object(_file(settings, brand))
    if not all(stored.get(name) for name in LOGIN_FIELDS):
        raise PauseError(
            f"The factory is not signed in to YouTube. Run: {login_command(brand)}",
            f"ยังไม่ได้ลงชื่อเข้าใช้ YouTube กรุณารันคำสั่ง {login_command(brand)}",
        )
    return person(stored)


def lapses_at(settings: Settings, brand: str) -> float | None:
    return read_object(_file(settings, brand)).get("lapses_at")


def refused(brand: str, detail: str) -> PauseError:
    return PauseError(
        "YouTube does not accept the sign-in. Check that the YouTube Data API is enabled, "
        f"then sign in as the channel: {login_command(brand)}",
        "YouTube ไม่ยอมรับการลงชื่อเข้าใช้ กรุณาตรวจว่าเปิดใช้ YouTube Data API แล้ว "
        f"จากนั้นลงชื่อเข้าใช้ด้วยบัญชีของช่อง: {login_command(brand)}",
        detail=detail,
    )


def login_command(brand: str) -> str:
    return f"rs-factory login --youtube {shlex.quote(brand)}"


def _file(settings: Settings, brand: str) -> Path:
    return settings.state / "youtube" / f"{brand}.json"
