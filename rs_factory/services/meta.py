"""Calls Meta's Graph API, which serves both a Facebook Page and its Instagram account."""

from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import httpx
from pydantic import BaseModel, ValidationError

from rs_factory.errors import FactoryError, PassingError, PauseError, RowError
from rs_factory.services.http import AccountClient, LimitReached
from rs_factory.settings import Settings
from rs_factory.settings.posting import Meta

T = TypeVar("T")

# Meta answers nearly everything with a 400, so its codes decide, and a subcode before its code.
# The remedy that Meta gives for these is a new container.
_LOST_SUBCODES = (2207003, 2207006, 2207008, 2207020, 2207032, 2207052, 2207053)
PASSING_SUBCODES = (2207001, 2207027, *_LOST_SUBCODES)
_PASSING_CODES = (1, 2)
_LIMIT_CODES = (4, 17, 32, 341, 613, *range(80000, 80015))
_RESTRICTED = (368, 2207042, 2207050, 2207051)
_TOKEN_CODES = (102, 190)
_PERMISSION_CODES = (10, *range(200, 300))
_WRONG_OFFSET = 1363037


class UploadFailed(PassingError):
    """Meta says that an upload went wrong. It often says so of a good file, and even of one that it has kept."""

    def __init__(self, name: str, detail: str) -> None:
        super().__init__(
            f"{name} could not take in the upload.", f"{name} รับไฟล์ที่อัปโหลดไม่สำเร็จ", detail=detail
        )


class Offsets(BaseModel):
    """The part of the file that Facebook wants next. The two offsets are equal once it has the whole file."""

    start_offset: int = 0
    end_offset: int = 0


class Token(BaseModel):
    # Zero means never.
    expires_at: int = 0
    data_access_expires_at: int = 0
    scopes: list[str] = []


class _Error(BaseModel):
    message: str = ""
    type: str = ""
    error_user_msg: str = ""
    code: int = 0
    error_subcode: int = 0
    is_transient: bool = False
    error_data: Any = None


class Graph(AccountClient):
    def __init__(self, name: str, settings: Settings, section: Meta) -> None:
        super().__init__(name, section.token_env, settings, section)
        self._user_token = settings.keys.get(section.user_token_env)

    def read(self, path: str, kind: type[T], at: str = "", **query: str) -> T:
        try:
            return self.fetch(kind, path, at=at, params=query)
        except RowError:
            # Some accounts show their containers and links only to the person who made the Page's token.
            if self._user_token:
                headers = {
                    "Authorization": f"Bearer {self.vendor.checked(self._user_token.get_secret_value())}"
                }
                with suppress(PauseError):
                    return self.fetch(kind, path, at=at, params=query, headers=headers)
            raise

    def write(self, path: str, kind: type[T], at: str = "", /, **form: object) -> T:
        return self.fetch(kind, path, "POST", at=at, data=form)

    def send_bytes(self, address: str, file: Path, start: int) -> None:
        size = str(file.stat().st_size)
        headers = {"Authorization": f"OAuth {self._token}", "offset": str(start), "file_size": size}
        try:
            reply = self.upload("POST", address, file, headers, start)
        except RowError as error:
            raise UploadFailed(self.vendor.name, error.detail) from None
        if "debug_info" in reply.text:
            raise self.refusal(reply)

    def send_chunk(self, path: str, session: str, file: Path, wanted: Offsets) -> Offsets:
        with file.open("rb") as content:
            content.seek(wanted.start_offset)
            chunk = content.read(wanted.end_offset - wanted.start_offset)
        form = {"upload_phase": "transfer", "upload_session_id": session, "start_offset": wanted.start_offset}
        reply = self.post(path, data=form, files={"video_file_chunk": ("video.mp4", chunk)})
        if reply.is_success:
            return self.parse(reply, Offsets)
        if (error := _error(reply)).error_subcode == _WRONG_OFFSET and isinstance(error.error_data, dict):
            return Offsets.model_validate(error.error_data)
        raise self.refusal(reply)

    def token(self) -> Token:
        return self.read("/debug_token", Token, "data", input_token=self._token)

    def refusal(self, reply: httpx.Response) -> FactoryError:
        error, detail, name = _error(reply), self.detail(reply), self.vendor.name
        if error.error_subcode in _RESTRICTED or error.code in _RESTRICTED:
            return PauseError(
                f"{name} is holding back this account's posts. Open the app, and see what it asks for.",
                f"{name} จำกัดการโพสต์ของบัญชีนี้ชั่วคราว กรุณาเปิดแอปเพื่อดูว่าต้องทำอะไร",
                detail=detail,
            )
        # Only the upload host answers with debug_info. Its `retriable: false` is often wrong.
        if error.error_subcode in _LOST_SUBCODES or "debug_info" in reply.text:
            return UploadFailed(name, detail)
        if error.code in _LIMIT_CODES:
            return LimitReached(name, detail)
        if error.error_subcode in PASSING_SUBCODES or error.code in _PASSING_CODES or error.is_transient:
            return self.vendor.busy(detail)
        if error.code in _PERMISSION_CODES:
            return PauseError(
                f"The {name} token lacks a permission. Make a new one, as docs/how-to/destinations.md shows, "
                f"and put it in .env as {self.vendor.key}.",
                f"โทเค็นของ {name} มีสิทธิ์ไม่พอ กรุณาสร้างใหม่ตามวิธีใน docs/how-to/destinations.md "
                f"แล้วใส่เป็น {self.vendor.key} ในไฟล์ .env",
                detail=detail,
            )
        return self.vendor.bad_key(detail) if error.code in _TOKEN_CODES else super().refusal(reply)

    def error_text(self, reply: httpx.Response) -> str:
        error = _error(reply)
        codes = f"{error.code}/{error.error_subcode}" if error.code else error.type
        return f"{error.error_user_msg or error.message} [{codes}]"


def _error(reply: httpx.Response) -> _Error:
    try:
        body = reply.json()
        return _Error.model_validate(body.get("error") or body["debug_info"])
    except (AttributeError, LookupError, ValidationError, ValueError):
        return _Error(message=reply.reason_phrase)
