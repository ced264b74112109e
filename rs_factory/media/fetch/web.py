"""Downloads over http(s): whole or not at all, within limits on size and time, and only from allowed addresses."""

import mimetypes
import re
import socket
import time
from collections.abc import Iterator
from contextlib import closing
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from pathlib import Path

import httpx

from rs_factory.errors import FactoryError, PassingError, RowError, Text
from rs_factory.files import safe_name, write_whole
from rs_factory.media.fetch.limits import check_size
from rs_factory.media.fetch.names import Kind, is_of_kind
from rs_factory.services.http import is_busy, tls_context
from rs_factory.settings import sections

_MOST_REDIRECTS = 10
HEADERS = {"User-Agent": "rs-factory", "Accept-Encoding": "identity"}
_WEB_PAGE = re.compile(rb"(\xef\xbb\xbf)?\s*<(!doctype html|html|head|body|script)", re.IGNORECASE)

_NAT64 = ip_network("64:ff9b::/96")


class PrivateAddress(Exception):
    """The host is on this machine or a private network."""


def is_public(address: str) -> bool:
    ip = ip_address(address)
    if isinstance(ip, IPv6Address):
        # These forms carry an IPv4 address, which is where the connection ends up.
        inner = IPv4Address(ip.packed[-4:]) if ip in _NAT64 else ip.ipv4_mapped or ip.sixtofour
        if inner:
            return is_public(str(inner))
        if ip.is_site_local:
            return False
    return ip.is_global and not (ip.is_multicast or ip.is_reserved)


class CheckedTransport(httpx.HTTPTransport):
    """A transport that looks a host up once and connects to what it found, so that a second look-up cannot differ."""

    def __init__(self, *, allow_private: bool, own_host: str) -> None:
        # A connection is known by its address here, so one kept open could serve the wrong name.
        super().__init__(verify=tls_context(), limits=httpx.Limits(max_keepalive_connections=0))
        self._allow_private = allow_private
        self._own_host = own_host

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        host = request.url.raw_host.decode("ascii")
        addresses = _look_up(host)
        if not (self._allow_private or host == self._own_host or all(map(is_public, addresses))):
            raise PrivateAddress(host)
        for address in addresses[:-1]:
            try:
                return super().handle_request(_sent_to(address, host, request))
            except (httpx.ConnectError, httpx.ConnectTimeout):
                continue
        return super().handle_request(_sent_to(addresses[-1], host, request))


def _look_up(host: str) -> list[str]:
    try:
        found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError) as error:
        raise httpx.ConnectError(f"{host}: {error}") from None
    return list(dict.fromkeys(str(entry[4][0]) for entry in found))


def _sent_to(address: str, host: str, request: httpx.Request) -> httpx.Request:
    """Point a request at one address. The Host header and the certificate check still use the host's name."""
    return httpx.Request(
        request.method,
        request.url.copy_with(host=address),
        headers=request.headers,
        extensions={**request.extensions, "sni_hostname": host},
    )


def download(
    link: str,
    label: Text,
    into: Path,
    *,
    kind: Kind,
    limits: sections.Fetch,
    own_host: str = "",
    longest_silence: float = 60,
) -> Path:
    """Download a link into a folder. `own_host`, a provider's configured host, is allowed even if it is private."""
    deadline = time.monotonic() + limits.timeout_seconds
    transport = CheckedTransport(allow_private=limits.allow_private, own_host=own_host)
    try:
        with (
            httpx.Client(transport=transport, headers=HEADERS) as client,
            closing(open_link(client, link, label, deadline, longest_silence)) as response,
        ):
            if response.status_code != 200:
                raise _refusal(response, label)
            check_size(int(response.headers.get("Content-Length", 0)), label, limits)
            file = into / _name(response, kind)
            write_whole(file, _body(response, label, limits, deadline))
            return file
    except PrivateAddress as host:
        raise RowError.to_mend(
            f"{label.en} links to a private address ({host}). Use a public link, or set "
            "fetch.allow_private = true if that is the shop's own server",
            f"ลิงก์ของ{label.th} ชี้ไปยังเครือข่ายภายใน ({host}) กรุณาใช้ลิงก์สาธารณะ หรือตั้งค่า "
            "fetch.allow_private = true หากเป็นเครื่องของร้านเอง",
        ) from None
    except (httpx.InvalidURL, UnicodeError):
        raise _unusable(label) from None
    except httpx.TimeoutException as error:
        raise _too_slow(label, limits) from error
    except httpx.HTTPError as error:
        raise _incomplete(label, str(error)) from error


def open_link(
    client: httpx.Client, link: str, label: Text, deadline: float, longest_silence: float
) -> httpx.Response:
    """Send a GET and follow its redirects here, since httpx would read the whole body of each, however large."""
    request = client.build_request("GET", link)
    for _ in range(_MOST_REDIRECTS + 1):
        url = request.url
        if url.scheme not in ("http", "https") or not url.host or not 0 <= (url.port or 0) <= 65535:
            raise _unusable(label)
        patience = max(0.001, min(deadline - time.monotonic(), longest_silence))
        request.extensions = {"timeout": httpx.Timeout(patience).as_dict()}
        response = client.send(request, stream=True)
        if response.next_request is None:
            return response
        response.close()
        request = response.next_request
    raise _unusable(label, f"more than {_MOST_REDIRECTS} redirects")


def _body(response: httpx.Response, label: Text, limits: sections.Fetch, deadline: float) -> Iterator[bytes]:
    size = 0
    for chunk in response.iter_bytes():
        # A page is recognised by its bytes, since some servers call every file text/html.
        if not size and _is_web_page(chunk, response):
            raise RowError.to_mend(
                f"{label.en} links to a web page, not to a file. Use a link that downloads the file itself "
                "with no sign-in",
                f"ลิงก์ของ{label.th} เป็นหน้าเว็บ ไม่ใช่ตัวไฟล์ กรุณาใช้ลิงก์ที่ดาวน์โหลดไฟล์ได้โดยตรงและไม่ต้องเข้าสู่ระบบ",
            )
        size += len(chunk)
        check_size(size, label, limits)
        if time.monotonic() > deadline:
            raise _too_slow(label, limits)
        yield chunk
    if not size:
        raise _incomplete(label, "the reply was empty")


def _is_web_page(start: bytes, response: httpx.Response) -> bool:
    called_a_page = "html" in response.headers.get("Content-Type", "")
    return bool(_WEB_PAGE.match(start)) or (called_a_page and start.lstrip().startswith(b"<"))


def _name(response: httpx.Response, kind: Kind) -> str:
    name = safe_name(response.url.path.rpartition("/")[2])
    if is_of_kind(name, kind):
        return name
    stem = name.partition(".")[0]
    suffix = mimetypes.guess_extension(response.headers.get("Content-Type", "").partition(";")[0]) or ""
    return stem + suffix if is_of_kind(stem + suffix, kind) else stem


def _refusal(response: httpx.Response, label: Text) -> FactoryError:
    # Only the host: the rest of a link may hold a password or a token.
    detail = f"HTTP {response.status_code} from {response.url.host}"
    if response.is_success or is_busy(response.status_code):
        return _incomplete(label, detail)
    if response.status_code in (401, 403):
        return RowError.to_mend(
            f"{label.en} is private, or its link has expired. Use a link that anyone can open",
            f"ลิงก์ของ{label.th} เป็นแบบส่วนตัวหรือหมดอายุแล้ว กรุณาใช้ลิงก์ที่ทุกคนเปิดได้",
            detail=detail,
        )
    return RowError.to_mend(
        f"{label.en} was not found at its link. Correct the link",
        f"ไม่พบ{label.th} ตามลิงก์ที่ให้ไว้ กรุณาแก้ลิงก์",
        detail=detail,
    )


def _unusable(label: Text, detail: str = "") -> RowError:
    return RowError.to_mend(
        f"{label.en} is not a working http or https link. Correct it",
        f"{label.th} ไม่ใช่ลิงก์ http หรือ https ที่ใช้ได้ กรุณาแก้ลิงก์",
        detail=detail,
    )


def _incomplete(label: Text, detail: str) -> PassingError:
    return PassingError(
        f"{label.en} could not be downloaded in full. Check that its link opens.",
        f"ดาวน์โหลด{label.th} ไม่สำเร็จ กรุณาตรวจว่าลิงก์เปิดได้",
        detail=detail,
    )


def _too_slow(label: Text, limits: sections.Fetch) -> PassingError:
    return PassingError(
        f"{label.en} took too long to download. Check the connection, or use a smaller file.",
        f"ดาวน์โหลด{label.th} นานเกินกำหนด กรุณาตรวจการเชื่อมต่อ หรือใช้ไฟล์ที่เล็กลง",
        detail=f"it stalled, or passed fetch.timeout_seconds = {limits.timeout_seconds:g}",
    )
