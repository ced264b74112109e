"""Translates any vendor's failed HTTP call, and provides clients that send each request or file once."""

import functools
import logging
import re
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar, cast

import httpx
from pydantic import AliasPath, BaseModel, ConfigDict, Field, TypeAdapter, ValidationError, create_model
from pydantic.alias_generators import to_camel

from rs_factory.errors import FactoryError, NoAnswer, NotFound, PassingError, PauseError, RowError, Text
from rs_factory.settings import Settings
from rs_factory.settings.posting import Line, Meta, ZernioKey

T = TypeVar("T")

# Only after these is it certain that a request did not arrive. httpx, httpx2 and requests share the names.
_NEVER_SENT = (
    "ConnectError",
    "ConnectTimeout",
    "InvalidURL",
    "PoolTimeout",
    "ProxyError",
    "UnsupportedProtocol",
)
_TOP_UP = Text("Top it up.", "กรุณาเติมเครดิต")

# Loading the certificates takes 30 ms, which each new client would spend again.
tls_context = functools.cache(httpx.create_ssl_context)

# httpx logs each address, and an upload's address lets its holder replace the file.
logging.getLogger("httpx").setLevel(logging.WARNING)


# The status by which Google says that a resumable upload lacks some bytes.
UNFINISHED = 308


class CamelCase(BaseModel):
    """A reply whose fields the vendor spells in camel case."""

    model_config = ConfigDict(frozen=True, alias_generator=to_camel)


class Rejected(RowError):
    """The vendor will not take what was sent. The caller knows which cells to blame, and says so."""


def is_busy(status: int) -> bool:
    return status >= 500 or status in (408, 409, 425, 429, 499)


@dataclass(frozen=True)
class Vendor:
    """Builds the errors for one vendor.

    `key` is the variable with its secret, and `top_up` the remedy for no credit. `writes` says that a call buys or
    changes something, so that a lost reply is a NoAnswer.
    """

    name: str
    key: str = ""
    top_up: Text = _TOP_UP

    def refusal(self, status: int, detail: str, *, writes: bool = True) -> FactoryError:
        """Return the usual error for a status. A client first looks for what its vendor says in its own way."""
        if status < 400:
            return self.no_answer(detail, writes=writes)
        if is_busy(status):
            # An overloaded service turns a request away unread. Any other 5xx may come after the work.
            unsure = writes and status >= 500 and status not in (503, 529)
            return self.busy(detail, NoAnswer if unsure else PassingError)
        if status == 402:
            return self.no_credit(detail)
        if status in (401, 403):
            return self.bad_key(detail)
        if status in (404, 410):
            return NotFound(f"{self.name} cannot find it.", f"ไม่พบรายการนี้ใน {self.name}", detail=detail)
        return Rejected(f"{self.name} would not take the request.", f"{self.name} ไม่รับคำขอนี้", detail=detail)

    def lost(self, error: BaseException, detail: str, *, writes: bool = True) -> PassingError:
        """Translate an HTTP library's error, by whether the request can have arrived."""
        if type(error).__name__ not in _NEVER_SENT:
            return self.no_answer(detail, writes=writes)
        return PassingError(
            f"{self.name} cannot be reached. Check the internet connection.",
            f"ติดต่อ {self.name} ไม่ได้ กรุณาตรวจการเชื่อมต่ออินเทอร์เน็ต",
            detail=detail,
        )

    def no_answer(self, detail: str, *, writes: bool = True) -> PassingError:
        return (NoAnswer if writes else PassingError)(
            f"{self.name} did not answer, or its answer did not arrive whole.",
            f"ไม่ได้รับคำตอบที่ใช้ได้จาก {self.name}",
            detail=detail,
        )

    def busy(self, detail: str, kind: type[PassingError] = PassingError) -> PassingError:
        return kind(f"{self.name} is busy or down.", f"{self.name} ไม่ว่างหรือขัดข้องชั่วคราว", detail=detail)

    def no_credit(self, detail: str) -> PauseError:
        return PauseError(
            f"The {self.name} account is out of credit. {self.top_up.en}",
            f"เครดิตของ {self.name} หมด {self.top_up.th}",
            detail=detail,
        )

    def bad_key(self, detail: str) -> PauseError:
        return PauseError(
            f"{self.name} does not accept the key. Correct {self.key} in the factory folder's .env file.",
            f"{self.name} ไม่รับคีย์นี้ กรุณาแก้ {self.key} ในไฟล์ .env ในโฟลเดอร์โรงงาน",
            detail=detail,
        )

    def checked(self, key: str) -> str:
        """Return a key if it can go in a header. The HTTP library's own error would quote a bad one."""
        if not re.fullmatch("[!-~]+", key):
            raise self.bad_key("it holds a space or a character that no key has")
        return key


class Client(httpx.Client):
    """An HTTP client that never sends twice, and follows no redirect, which would take the key along.

    `get` and `post` return a reply of any status; `call` returns only a success, and `fetch` parses that. A vendor's
    client overrides `error_text` and `refusal` where it has more to tell.
    """

    def __init__(self, vendor: Vendor, redact: Callable[[str], str], **options: Any) -> None:
        super().__init__(verify=tls_context(), **options)
        self.vendor, self.redact = vendor, redact

    def request(self, method: str, url: httpx.URL | str, **options: Any) -> httpx.Response:
        try:
            return super().request(method, url, **options)
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            detail = self.redact(f"{type(error).__name__}: {error}")
            raise self.vendor.lost(error, detail, writes=method != "GET") from None

    def call(self, method: str, url: str, **options: Any) -> httpx.Response:
        return self.accepted(self.request(method, url, **options))

    def fetch(self, kind: type[T], url: str, method: str = "GET", *, at: str = "", **options: Any) -> T:
        return self.parse(self.call(method, url, **options), kind, at)

    def accepted(self, reply: httpx.Response, *also: int) -> httpx.Response:
        """Return a reply that is a success or has one of these statuses. Raise the refusal of any other."""
        if not (reply.is_success or reply.status_code in also):
            raise self.refusal(reply)
        return reply

    def parse(self, reply: httpx.Response, kind: type[T], at: str = "") -> T:
        """Read a reply's JSON as `kind`. `at` is the path to the part that is wanted, such as "ids.0"."""
        try:
            return cast(T, _reader(cast(Hashable, kind), at)(reply.content))
        except ValidationError as error:
            mistake = error.errors()[0]
            detail = f"{'.'.join(map(str, mistake['loc'])) or 'the reply'}: {mistake['msg']}"
            raise self.vendor.no_answer(detail, writes=reply.request.method != "GET") from None

    def refusal(self, reply: httpx.Response) -> FactoryError:
        return self.vendor.refusal(
            reply.status_code, self.detail(reply), writes=reply.request.method != "GET"
        )

    def detail(self, reply: httpx.Response) -> str:
        return self.redact(f"HTTP {reply.status_code}: {self.error_text(reply)}")[:500]

    def error_text(self, reply: httpx.Response) -> str:
        """Return the vendor's own words in a refusal."""
        return reply.text


@functools.cache
def _reader(kind: Any, at: str) -> Callable[[bytes], object]:
    if not at:
        return TypeAdapter(kind).validate_json
    path = AliasPath(*(int(step) if step.isdecimal() else step for step in at.split(".")))  # type: ignore[arg-type]
    envelope = create_model("Reply", part=(kind, Field(validation_alias=path)))
    return lambda content: dict(envelope.model_validate_json(content))["part"]


def bytes_arrived(unfinished: httpx.Response) -> int:
    return int(unfinished.headers.get("Range", "-").rpartition("-")[2] or -1) + 1


class LimitReached(PassingError):
    """The account has posted or called too often, which takes hours to clear."""

    def __init__(self, name: str, detail: str) -> None:
        super().__init__(
            f"{name} has reached a limit on posts for now, which can last some hours.",
            f"ตอนนี้ถึงขีดจำกัดการโพสต์ของ {name} แล้ว อาจต้องรอหลายชั่วโมง",
            detail=detail,
        )


class UploadClient(Client):
    def __init__(self, vendor: Vendor, settings: Settings, timeout: float, **options: Any) -> None:
        # A kept connection that the server has closed would leave a publish call's outcome in doubt.
        fresh = httpx.Limits(max_keepalive_connections=0)
        super().__init__(vendor, settings.redact, timeout=timeout, limits=fresh, **options)

    def upload(
        self, method: str, url: str, file: Path, headers: dict[str, str], start: int = 0
    ) -> httpx.Response:
        with file.open("rb") as content:
            content.seek(start)
            length = {"Content-Length": str(file.stat().st_size - start)}
            return self.call(method, url, content=content, headers=headers | length)

    def serves(self, url: str) -> bool:
        """Return whether a URL serves a file and not a web page, fetching little of it."""
        try:
            with self.stream("GET", url, headers={"Range": "bytes=0-0"}, follow_redirects=True) as reply:
                status, kind = reply.status_code, reply.headers.get("Content-Type", "")
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise self.vendor.lost(error, type(error).__name__, writes=False) from None
        if is_busy(status):
            raise self.vendor.busy(f"HTTP {status}")
        return status < 300 and "html" not in kind


class AccountClient(UploadClient):
    """The client of a brand's account, whose token is in the variable `key_env`."""

    def __init__(self, name: str, key_env: str, settings: Settings, section: Meta | Line | ZernioKey) -> None:
        vendor = Vendor(name, key_env)
        self._token = vendor.checked(settings.key(key_env))
        signed = {"Authorization": f"Bearer {self._token}"}
        super().__init__(vendor, settings, section.timeout_seconds, base_url=section.base_url, headers=signed)
