"""Reads JSON from a shop's site, under the same rule on private addresses as a cell's links."""

from base64 import b64encode
from contextlib import closing
from dataclasses import dataclass, field
from time import monotonic
from typing import TypeVar

import httpx
from pydantic import TypeAdapter, ValidationError

from rs_factory.errors import PassingError, RowError, Text
from rs_factory.media.fetch.web import HEADERS, CheckedTransport, PrivateAddress, open_link
from rs_factory.polling import Clock
from rs_factory.services.http import is_busy
from rs_factory.settings import sections

T = TypeVar("T")

_LABEL = Text("The shop's address", "ที่อยู่ของร้าน")
_MOST_BYTES, _PAGE_SECONDS = 50_000_000, 90
# How long one page may be put off by "too many requests".
_PATIENCE_SECONDS = 120


class Refused(RowError):
    """The site answered with a refusal, a web page, or anything else than was asked for."""


@dataclass(frozen=True)
class Site:
    url: str
    limits: sections.Fetch
    clock: Clock
    # As "key:secret". A redirect to another site does not take it along.
    key: str = field(default="", repr=False)

    def get(self, link: httpx.URL, shape: TypeAdapter[T]) -> tuple[T, httpx.Headers]:
        give_up_at = self.clock.now() + _PATIENCE_SECONDS
        while True:
            reply, body = self._fetch(link)
            asked = reply.headers.get("Retry-After", "").partition(".")[0]
            pause = max(1, int(asked[:6])) if asked.isdecimal() else 10
            if reply.status_code != 429 or self.clock.now() + pause > give_up_at:
                break
            self.clock.sleep(pause)
        if is_busy(reply.status_code):
            raise self._unreachable(f"HTTP {reply.status_code}")
        if not reply.is_success:
            raise self._refused(f"HTTP {reply.status_code}")
        try:
            return shape.validate_json(body.removeprefix(b"\xef\xbb\xbf")), reply.headers
        except ValidationError:
            raise self._refused("a web page" if body.lstrip()[:1] == b"<" else "an unknown reply") from None

    def _fetch(self, link: httpx.URL) -> tuple[httpx.Response, bytes]:
        signed = {"Authorization": f"Basic {b64encode(self.key.encode()).decode()}"} if self.key else {}
        transport = CheckedTransport(allow_private=self.limits.allow_private, own_host="")
        deadline, body = monotonic() + min(_PAGE_SECONDS, self.limits.timeout_seconds), bytearray()
        try:
            with (
                httpx.Client(transport=transport, headers=HEADERS | signed) as client,
                closing(open_link(client, str(link), _LABEL, deadline, _PAGE_SECONDS)) as reply,
            ):
                for chunk in reply.iter_bytes():
                    body += chunk
                    if len(body) > _MOST_BYTES or monotonic() > deadline:
                        raise self._unreachable("a page was too large or too slow")
        except PrivateAddress as host:
            raise RowError(
                f"{self.url} leads to a private address ({host}). If that is the shop's own server, "
                "set fetch.allow_private = true in factory.toml.",
                f"{self.url} ชี้ไปยังเครือข่ายภายใน ({host}) หากเป็นเครื่องของร้านเอง "
                "กรุณาตั้งค่า fetch.allow_private = true ใน factory.toml",
            ) from None
        except (RowError, httpx.InvalidURL, UnicodeError):
            raise self._refused("a redirect that leads nowhere") from None
        except httpx.HTTPError as error:
            raise self._unreachable(type(error).__name__) from None
        return reply, bytes(body)

    def _unreachable(self, why: str) -> PassingError:
        return PassingError(
            f"{self.url} is down, busy or out of reach ({why}). Check that it opens.",
            f"ติดต่อ {self.url} ไม่ได้ หรือเว็บไม่ว่าง ({why}) กรุณาตรวจว่าเว็บเปิดได้",
        )

    def _refused(self, answer: str) -> Refused:
        return Refused(
            f"{self.url} answered with {answer}, and not as a WooCommerce or Shopify shop does. "
            "Check the address, and that no password or firewall keeps programs out.",
            f"{self.url} ไม่ได้ตอบกลับแบบร้าน WooCommerce หรือ Shopify ({answer}) "
            "กรุณาตรวจที่อยู่ และตรวจว่าไม่มีรหัสผ่านหรือไฟร์วอลล์กั้นโปรแกรมไว้",
        )

    def incomplete(self) -> PassingError:
        return PassingError(
            f"The pages of {self.url} did not add up to its whole list. It may have changed while it was read.",
            f"รายการที่อ่านได้จาก {self.url} ไม่ครบ ข้อมูลอาจเปลี่ยนระหว่างที่อ่าน",
        )
