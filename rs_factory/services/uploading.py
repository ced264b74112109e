"""The base of the clients that upload files: those of the posting services, and Drive's."""

import logging
from pathlib import Path
from typing import Any

import httpx

from rs_factory.errors import PassingError
from rs_factory.services.http import Client, Vendor, is_busy
from rs_factory.settings import Settings
from rs_factory.settings.posting import Line, Meta, ZernioKey

# httpx logs each address, and an upload's address lets its holder replace the file.
logging.getLogger("httpx").setLevel(logging.WARNING)


# The status by which Google says that a resumable upload lacks some bytes.
UNFINISHED = 308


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
