"""Finds, lists, uploads, downloads and removes files in Google Drive, and translates its errors."""

import io
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, BinaryIO, Literal
from urllib.parse import quote

import httpx
from pydantic import AliasPath, BaseModel, Field
from pydantic.alias_generators import to_camel

from rs_factory.errors import FactoryError, NotFound, PassingError, PauseError
from rs_factory.polling import Clock, keep_trying, wait_for
from rs_factory.services.google.sign_in import access_token, account_name, credentials, refusal_of_sign_in
from rs_factory.services.http import UNFINISHED, CamelCase, UploadClient, Vendor, bytes_arrived, is_busy
from rs_factory.settings import Settings

GOOGLE_TYPE = "application/vnd.google-apps."
FOLDER = GOOGLE_TYPE + "folder"
DOC = GOOGLE_TYPE + "document"
_CHUNK_BYTES = 4 * 1024 * 1024
_FILES = "/drive/v3/files"
_ALL_DRIVES = {"supportsAllDrives": "true"}
DRIVE = Vendor("Google Drive")


class Shortcut(CamelCase):
    target_id: str
    target_resource_key: str | None = None


class File(CamelCase):
    id: str
    name: str
    mime_type: str
    web_view_link: str
    trashed: bool = False
    size: int = 0
    md5_checksum: str = ""
    drive_id: str = ""
    resource_key: str | None = None
    shortcut_details: Shortcut | None = None
    app_properties: dict[str, str] = {}


_FIELDS = ",".join(map(to_camel, File.model_fields))
_WHOLE_FILE = _ALL_DRIVES | {"fields": _FIELDS}


class _Page(CamelCase):
    files: list[File]
    next_page_token: str | None = None


class _Quota(BaseModel):
    limit: int | None = Field(None, validation_alias=AliasPath("storageQuota", "limit"))
    usage: int = Field(validation_alias=AliasPath("storageQuota", "usage"))


@dataclass(frozen=True)
class UploadContent:
    """Bytes to upload. `guard` is called before each piece, as any piece may be the one that publishes."""

    stream: BinaryIO
    mime_type: str
    guard: Callable[[], None] = lambda: None


class _Api(UploadClient):
    def __init__(self, settings: Settings) -> None:
        super().__init__(
            DRIVE, settings, settings.delivery.timeout_seconds, base_url=settings.delivery.base_url
        )
        self._settings, self._credentials = settings, credentials(settings)

    def send(self, request: httpx.Request, **options: Any) -> httpx.Response:
        """Sign a request, and send it once more with a new token after a 401."""
        refused = partial(refusal_of_sign_in, self._settings)
        for _ in range(2):
            token = access_token(self._credentials, refused, self._settings.delivery.timeout_seconds)
            request.headers["Authorization"] = f"Bearer {token}"
            if (reply := super().send(request, **options)).status_code != 401:
                break
            self._credentials.token = None
        return reply

    def refusal(self, reply: httpx.Response) -> FactoryError:
        return refusal(reply, self._settings)


@dataclass
class _Upload:
    """Sends content in pieces. After a failure it asks how much arrived, and goes on from there."""

    api: _Api
    content: UploadContent
    size: int
    open_session: Callable[[], httpx.Response]
    address: str = ""
    is_in_doubt: bool = False
    arrived: int = 0

    def advance(self) -> File | PassingError | Literal["more"] | None:
        """Send one piece, or return None for no progress. Return an error when there is no use in going on."""
        try:
            self.address = self.address or self.open_session().headers.get("Location", "")
            if not self.address:
                raise DRIVE.no_answer("the reply named no address for the upload")
            before = self.arrived
            if self.is_in_doubt and (file := self._put(b"")):
                return file
            self.content.guard()
            self.content.stream.seek(self.arrived)
            return self._put(self.content.stream.read(_CHUNK_BYTES)) or (
                "more" if self.arrived > before else None
            )
        except (NotFound, IdTaken) as error:
            return error

    def _put(self, piece: bytes) -> File | None:
        """Return the file once Drive has it all. An empty piece only asks how much has arrived."""
        span = f"{self.arrived}-{self.arrived + len(piece) - 1}" if piece else "*"
        self.is_in_doubt = True
        reply = self.api.put(
            self.address, content=piece, headers={"Content-Range": f"bytes {span}/{self.size}"}
        )
        if self.api.accepted(reply, UNFINISHED).is_success:
            return self.api.parse(reply, File)
        self.is_in_doubt, self.arrived = False, bytes_arrived(reply)
        return None


class DriveFiles:
    def __init__(self, settings: Settings, clock: Clock) -> None:
        self._settings, self._clock, self._api = settings, clock, _Api(settings)

    def new_id(self) -> str:
        return self._api.fetch(str, f"{_FILES}/generateIds", at="ids.0", params={"count": 1})

    def free_bytes(self) -> int | None:
        """Return the account's free space, or None if it has no limit."""
        quota = self._api.fetch(_Quota, "/drive/v3/about", params={"fields": "storageQuota"})
        return None if quota.limit is None else quota.limit - quota.usage

    def find(self, file_id: str, key: str | None = None, *, patience: float = 0) -> File | None:
        """Find a file, or return None if Drive still answers 404 after `patience` seconds. An outage raises."""
        look = partial(
            self._api.fetch, File, _path(file_id), params=_WHOLE_FILE, headers=_key_header(file_id, key)
        )
        try:
            return keep_trying(look, seconds=patience, clock=self._clock, longest_pause=10)
        except NotFound:
            return None

    def children(self, folder: File, **equal: str) -> list[File]:
        """List a folder's files whose fields equal the given values, oldest first and without the trash."""
        terms = [f"{_quoted(folder.id)} in parents", "trashed = false"]
        terms += [f"{field} = {_quoted(value)}" for field, value in equal.items()]
        query = _ALL_DRIVES | {
            "q": " and ".join(terms),
            "orderBy": "createdTime",
            "pageSize": "1000",
            "fields": f"nextPageToken,files({_FIELDS})",
            # Not corpora="drive", which is refused to an account that has only a folder of that drive.
            "includeItemsFromAllDrives": "true",
        }
        found, key = [], _key_header(folder.id, folder.resource_key)
        while True:
            page = self._api.fetch(_Page, _FILES, params=query, headers=key)
            found += page.files
            if not page.next_page_token:
                return found
            query["pageToken"] = page.next_page_token

    def create(self, folder: File, fields: dict[str, Any], content: UploadContent | None = None) -> File:
        body, key = fields | {"parents": [folder.id]}, _key_header(folder.id, folder.resource_key)
        if content:
            return self._upload("POST", _FILES, content, key, body)
        return self._api.fetch(File, _FILES, "POST", params=_WHOLE_FILE, headers=key, json=body)

    def rewrite(self, file: File, content: UploadContent) -> File:
        return self._upload("PATCH", _path(file.id), content, {}, None)

    def remove(self, file: File) -> bool:
        """Delete a file, or else trash it, which is all that a Content manager may do. Return whether either worked."""
        with suppress(Forbidden):
            self._api.call("DELETE", _path(file.id), params=_ALL_DRIVES)
            return True
        return self.trash(file)

    def trash(self, file: File) -> bool:
        """Move a file to the trash, and return whether the account may."""
        with suppress(Forbidden):
            self._api.call("PATCH", _path(file.id), params=_ALL_DRIVES, json={"trashed": True})
            return True
        return False

    def read(self, file: File, into: BinaryIO, after_each_piece: Callable[[], None]) -> None:
        """Write a file's bytes, or a Google Doc's text."""
        path, query = _path(file.id), _ALL_DRIVES | {"alt": "media"}
        if file.mime_type == DOC:
            path, query = f"{path}/export", {"mimeType": "text/plain"}
        have, size = 0, 1
        while have < size:
            headers = _key_header(file.id, file.resource_key) | {
                "Range": f"bytes={have}-{have + _CHUNK_BYTES - 1}"
            }
            reply = self._api.get(path, params=query, headers=headers, follow_redirects=True)
            if reply.status_code == 416 and not have:  # the file is empty
                return
            have += into.write(self._api.accepted(reply).content)
            after_each_piece()
            total = reply.headers.get("Content-Range", "").rpartition("/")[2]
            size = int(total) if total.isdecimal() else have

    def _upload(
        self, method: str, path: str, content: UploadContent, key: dict[str, str], body: object
    ) -> File:
        size = content.stream.seek(0, io.SEEK_END)
        headers = key | {"X-Upload-Content-Type": content.mime_type, "X-Upload-Content-Length": str(size)}
        query = _WHOLE_FILE | {"uploadType": "resumable"}
        opening = partial(self._api.call, method, f"/upload{path}", params=query, headers=headers, json=body)
        upload = _Upload(self._api, content, size, opening)
        patience = 3 * self._settings.delivery.timeout_seconds
        while True:
            outcome = wait_for(upload.advance, seconds=patience, clock=self._clock, longest_pause=20)
            if isinstance(outcome, PassingError):
                raise outcome
            if isinstance(outcome, File):
                return outcome


def _path(file_id: str) -> str:
    return f"{_FILES}/{quote(file_id, safe='')}"


def _key_header(file_id: str, key: str | None) -> dict[str, str]:
    return {"X-Goog-Drive-Resource-Keys": f"{file_id}/{key}"} if key else {}


def _quoted(text: str) -> str:
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'"


class IdTaken(PassingError):
    """A file was created under this id before, by an earlier try or by a racing run."""


class Forbidden(PauseError):
    """The account may not do this to this file."""


def no_room(settings: Settings, detail: str) -> PauseError:
    if settings.google.service_account:
        return PauseError(
            "Drive has no room for the factory's files. A service account has no storage of its own: "
            "put delivery.drive_folder in a shared drive that has space, "
            "or remove google.service_account and run rs-factory login.",
            "Drive ไม่มีพื้นที่ให้เก็บไฟล์ เพราะบัญชีบริการไม่มีพื้นที่ของตัวเอง "
            "กรุณาใช้โฟลเดอร์ในไดรฟ์ที่แชร์ซึ่งยังมีที่ว่างเป็น delivery.drive_folder "
            "หรือลบค่า google.service_account แล้วรันคำสั่ง rs-factory login",
            detail=detail,
        )
    return PauseError(
        "Google Drive is full. Delete some files and empty the trash, or buy more storage.",
        "พื้นที่ Google Drive เต็ม กรุณาลบไฟล์บางส่วนแล้วล้างถังขยะ หรือซื้อพื้นที่เพิ่ม",
        detail=detail,
    )


def refusal(reply: httpx.Response, settings: Settings) -> FactoryError:
    status, (reason, message) = reply.status_code, reason_and_message(reply)
    detail = f"{status} {reason}: {message}"
    if status == 409 or reason == "fileIdNotUsable":
        return IdTaken("The file is already in Google Drive.", "มีไฟล์นี้ใน Google Drive แล้ว", detail=detail)
    # Drive also says "slow down" with a 403.
    if status < 400 or is_busy(status) or reason.lower().endswith("ratelimitexceeded"):
        return DRIVE.busy(detail)
    if status in (404, 410):
        return NotFound("Google Drive cannot find the file.", "ไม่พบไฟล์ใน Google Drive", detail=detail)
    if reason in ("storageQuotaExceeded", "teamDriveFileLimitExceeded"):
        return no_room(settings, detail)
    if reason == "accessNotConfigured":
        return PauseError(
            "The Google Drive API is switched off. Enable it for the project in the Google Cloud console.",
            "ยังไม่ได้เปิดใช้ Google Drive API กรุณาเปิดใช้ให้โปรเจกต์นี้ใน Google Cloud console",
            detail=detail,
        )
    if status == 403:
        account = account_name(settings)
        return Forbidden(
            f"Google Drive will not let {account} save files. "
            "Give it Editor access to the folder (Content manager in a shared drive).",
            f"Google Drive ไม่อนุญาตให้ {account} บันทึกไฟล์ "
            "กรุณาแชร์โฟลเดอร์ให้บัญชีนี้เป็นเอดิเตอร์ (หรือผู้จัดการเนื้อหา หากเป็นไดรฟ์ที่แชร์)",
            detail=detail,
        )
    return PauseError(
        "Google Drive refused the request. Run rs-factory doctor to check the sign-in and the folder.",
        "Google Drive ปฏิเสธคำขอ กรุณารันคำสั่ง rs-factory doctor เพื่อตรวจการลงชื่อเข้าใช้และโฟลเดอร์",
        detail=detail,
    )


def reason_and_message(reply: httpx.Response) -> tuple[str, str]:
    """Read an error in the form that Drive and YouTube share."""
    try:
        error = reply.json()["error"]
        return str(error["errors"][0]["reason"]), str(error.get("message", reply.reason_phrase))
    except (ValueError, LookupError, TypeError):
        return "", reply.reason_phrase
