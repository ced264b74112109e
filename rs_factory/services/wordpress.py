"""Calls WordPress's REST API with an application password, and tells its refusals from a host's or a firewall's."""

import html
import mimetypes
from pathlib import Path
from typing import Any, Literal, TypeVar

import httpx
from pydantic import AliasPath, BaseModel, Field

from rs_factory.errors import FactoryError, NotFound, PauseError, Text
from rs_factory.files import sha256_of
from rs_factory.services.http import Rejected, UploadClient, Vendor, tls_context
from rs_factory.settings import Settings
from rs_factory.settings.posting import WordPress

T = TypeVar("T")

# Some hosts refuse any agent that names Python.
_AGENT = {"User-Agent": "rs-factory"}
_VISIT_SECONDS = 15
# A file's title and description travel in the address, where a Thai letter takes nine of about 8,000 bytes.
_LONGEST_TITLE, _LONGEST_ALT = 150, 300
# WordPress's own codes for a user who lacks a right. Plugins that close the API use others.
NO_RIGHT = frozenset(
    f"rest_{code}"
    for code in (
        *("cannot_create", "cannot_publish", "cannot_edit", "cannot_edit_others", "cannot_read"),
        *("cannot_assign_term", "forbidden_context", "user_cannot_view"),
    )
)
# WordPress's codes for a failed sign-in. It may also treat the caller as a visitor, who lacks every right.
WRONG_PASSWORD = frozenset({"incorrect_password", "invalid_username", "invalid_email"})
_VISITOR = frozenset(
    {"rest_not_logged_in", "application_passwords_disabled", "application_passwords_disabled_for_user"}
)
# What each firewall writes in the headers or the body of its refusals.
_FIREWALLS = {
    "imunify360": "Imunify360",
    "sg-captcha": "SiteGround",
    "mod_security": "ModSecurity",
    "modsecurity": "ModSecurity",
    "wordfence": "Wordfence",
    "sucuri website firewall": "Sucuri",
    "itsec_": "Solid Security",
    "cf-mitigated": "Cloudflare",
    "cloudflare ray id": "Cloudflare",
}

BLOCKED = Text(
    "A firewall or security plugin{} is blocking the factory at {}. In its settings, or through the "
    "site's host, allow the REST API for this computer's IP address and the user agent rs-factory.",
    "ไฟร์วอลล์หรือปลั๊กอินความปลอดภัย{} ปิดกั้นระบบอยู่ที่ {} กรุณาตั้งค่า หรือแจ้งผู้ดูแลโฮสต์ "
    "ให้อนุญาต REST API สำหรับ IP ของเครื่องนี้ และ user agent ชื่อ rs-factory",
)
PASSWORDS_ARE_OFF = Text(
    "Application passwords are switched off on the site. In Wordfence, untick Disable WordPress application "
    "passwords, under Firewall > Brute Force Protection. Other security plugins have a like setting, and "
    "WordPress needs HTTPS for them.",
    "เว็บไซต์ปิดการใช้รหัสผ่านแอปพลิเคชันอยู่ หากใช้ Wordfence ให้เอาเครื่องหมายออกจาก Disable WordPress "
    "application passwords ในเมนู Firewall > Brute Force Protection ปลั๊กอินความปลอดภัยอื่นก็มีการตั้งค่าคล้ายกัน "
    "และเว็บไซต์ต้องใช้ HTTPS",
)
# It names both causes, since WordPress answers a wrong password and a dropped one alike.
NOT_SIGNED_IN = Text(
    "WordPress did not sign the factory in. Check user in brand.toml, and {} in the factory "
    "folder's .env file. If both are right, the host drops the Authorization header: in WordPress's "
    "Settings > Permalinks, choose any but Plain and save, or ask the host to pass that header on.",
    "เข้าสู่ระบบ WordPress ไม่ได้ กรุณาตรวจ user ใน brand.toml และ {} ในไฟล์ .env ในโฟลเดอร์โรงงาน "
    "หากถูกต้องทั้งคู่ แสดงว่าโฮสต์ตัดเฮดเดอร์ Authorization ทิ้ง ให้ไปที่ ตั้งค่า > ลิงก์ถาวร ใน WordPress "
    "เลือกแบบใดก็ได้ที่ไม่ใช่แบบธรรมดา (Plain) แล้วบันทึก หรือแจ้งผู้ดูแลโฮสต์ให้ส่งต่อเฮดเดอร์นี้",
)
MAY_NOT_PUBLISH = Text(
    "This WordPress user may not publish. Make it an Author or an Editor.",
    "ผู้ใช้ WordPress นี้ไม่มีสิทธิ์เผยแพร่ กรุณาตั้งบทบาทเป็นผู้เขียนหรือบรรณาธิการ",
)
NO_API = Text(
    "WordPress's API does not answer at {}. Check url under [post.wordpress] in "
    "brand.toml, and that no security plugin blocks the REST API.",
    "ไม่พบ API ของ WordPress ที่ {} กรุณาตรวจ url ใต้ [post.wordpress] ใน brand.toml "
    "และตรวจว่าไม่มีปลั๊กอินความปลอดภัยปิดกั้น REST API",
)
FILE_REFUSED = Text(
    "WordPress would not take a file. Ask the site's host to allow larger uploads.",
    "WordPress ไม่รับไฟล์ กรุณาขอให้ผู้ดูแลโฮสต์เพิ่มขนาดไฟล์ที่อัปโหลดได้",
)


class _Words(BaseModel):
    title: str = Field(validation_alias=AliasPath("title", "raw"))
    content: str = Field(validation_alias=AliasPath("content", "raw"))
    excerpt: str = Field("", validation_alias=AliasPath("excerpt", "raw"))


class SitePost(_Words):
    id: int
    status: str
    slug: str
    link: str
    modified_gmt: str | None
    # Ledgers hold a hash of the words and of these three, in this order.
    featured_media: int = 0
    categories: list[int] = []
    tags: list[int] = []


class Revision(_Words):
    author: int


class Media(BaseModel):
    id: int
    source_url: str


class User(BaseModel):
    id: int
    name: str
    roles: list[str]
    capabilities: dict[str, Any]


class _Term(BaseModel):
    id: int
    name: str


class _Autosave(BaseModel):
    modified_gmt: str


def as_html(text: str) -> str:
    """Escape text for WordPress, which reads titles and names as HTML too, and runs [shortcodes]."""
    return html.escape(text, quote=False).replace("[", "&#91;").replace("]", "&#93;")


def media_slug(file: Path) -> str:
    """Name a file by its bytes, so that it is uploaded only once."""
    return f"media-{sha256_of(file)[:20]}"


class Site(UploadClient):
    def __init__(self, settings: Settings, section: WordPress) -> None:
        vendor = Vendor("WordPress", section.password_env)
        auth = section.user, settings.key(vendor.key)
        super().__init__(vendor, settings, section.timeout_seconds, auth=auth, headers=_AGENT)
        self._url = section.url

    def me(self) -> User:
        return self._get("users/me", User)

    def read_post(self, post_id: int) -> SitePost:
        return self._get(f"posts/{post_id}", SitePost)

    def post_called(self, slug: str) -> SitePost | None:
        return next(iter(self._get("posts", list[SitePost], slug=slug, status="any")), None)

    def posts_with(self, token: str) -> list[SitePost]:
        """Find the posts whose content has this word, oldest first. The trash is not searched."""
        found = self._get("posts", list[SitePost], search=token, status="any", orderby="id", order="asc")
        return [post for post in found if token in post.content]

    def own_revisions(self, post_id: int) -> list[Revision]:
        """List the versions of a post that this user saved. A site may keep none."""
        revisions, me = self._get(f"posts/{post_id}/revisions", list[Revision]), self.me()
        return [each for each in revisions if each.author == me.id]

    def write_post(self, post_id: int | None, fields: dict[str, Any]) -> SitePost:
        return self.fetch(SitePost, self._route(f"posts/{post_id or ''}"), "POST", json=fields)

    def has_unsaved_edits(self, post: SitePost) -> bool:
        saves = self._get(f"posts/{post.id}/autosaves", list[_Autosave])
        return any(save.modified_gmt >= (post.modified_gmt or "") for save in saves)

    def comment_count(self, post_id: int) -> int | None:
        reply = self.call("GET", self._route("comments", post=str(post_id), per_page="1"))
        return int(total) if (total := reply.headers.get("X-WP-Total")) else None

    def media(self, file: Path, title: str, alt: str = "", *, slug: str = "") -> Media:
        """Find the file in the media library, or upload it."""
        slug = slug or media_slug(file)
        if found := self._get("media", list[Media], slug=slug, context="view"):
            return found[0]
        name, kind = slug + file.suffix.lower(), mimetypes.guess_type(file)[0] or "application/octet-stream"
        fields = {
            "slug": slug,
            "title": as_html(title[:_LONGEST_TITLE]),
            "alt_text": html.escape(alt[:_LONGEST_ALT], quote=False),
        }
        # As the whole body, a file escapes PHP's upload_max_filesize, which is 2 MB unless the host raised it.
        headers = {"Content-Type": kind, "Content-Disposition": f'attachment; filename="{name}"'}
        with file.open("rb") as content:
            reply = self.post(self._route("media", **fields), content=content, headers=headers)
            # ModSecurity's usual rules take a file only in a form.
            if reply.is_client_error and (reply.status_code == 413 or _is_blocked(reply)):
                reply = self.post(self._route("media"), data=fields, files={"file": (name, content, kind)})
        return self.parse(self.accepted(reply), Media)

    def media_address(self, media_id: int) -> str:
        """Return a media file's URL, or blank if it has been deleted."""
        try:
            return self._get(f"media/{media_id}", Media, context="view").source_url
        except NotFound:
            return ""

    def term(self, kind: Literal["categories", "tags"], name: str) -> int | None:
        """Return a category's or tag's id, creating it if it is new, or None if this user may not create it."""
        written = html.escape(name, quote=False)
        for term in self._get(kind, list[_Term], search=written, per_page="100", context="view"):
            if html.unescape(term.name).casefold() == name.casefold():
                return term.id
        reply = self.post(self._route(kind), json={"name": written})
        if (code := _code_of(reply)) == "term_exists":
            return int(_error_in(reply)["data"]["term_id"])
        if code and reply.status_code in (400, 403) and not _is_blocked(reply):
            return None
        return self.parse(self.accepted(reply), _Term).id

    def refusal(self, reply: httpx.Response) -> FactoryError:
        code, detail, status = _code_of(reply), self.detail(reply), reply.status_code
        if status == 413 or code.startswith("rest_upload_"):
            return Rejected.of(FILE_REFUSED, detail)
        if _is_blocked(reply):
            return PauseError.of(BLOCKED.format(_firewall_name(reply), self._url), detail)
        if code in WRONG_PASSWORD:
            return self.vendor.bad_key(detail)
        # A caller who is not signed in is a visitor, who is told that asking for drafts is a bad request.
        if status == 401 or "rest_forbidden_status" in reply.text:
            if code.startswith("application_passwords_disabled") or self._passwords_are_off():
                return PauseError.of(PASSWORDS_ARE_OFF, detail)
            return PauseError.of(NOT_SIGNED_IN.format(self.vendor.key), detail)
        if status == 403:
            return PauseError.of(MAY_NOT_PUBLISH, detail)
        if reply.is_redirect or (status in (200, 404, 405) and code in ("", "rest_no_route")):
            return PauseError.of(NO_API.format(self._url), detail)
        return super().refusal(reply)

    def error_text(self, reply: httpx.Response) -> str:
        if reply.is_redirect:
            return f"moved to {reply.headers.get('Location', '').partition('?')[0]}"
        return str(_error_in(reply).get("message") or reply.reason_phrase)

    def accepted(self, reply: httpx.Response, *also: int) -> httpx.Response:
        if _is_blocked(reply):
            raise self.refusal(reply)
        return super().accepted(reply, *also)

    def _passwords_are_off(self) -> bool:
        """Return whether the API's public index shows that application passwords are off. False if it is unreadable."""
        try:
            index = self.get(f"{self._url}/", params={"rest_route": "/", "_fields": "authentication"})
            return "application-passwords" not in index.json()["authentication"]
        except (FactoryError, LookupError, TypeError, ValueError):
            return False

    def _get(self, path: str, kind: type[T], **query: str) -> T:
        reply = self.call("GET", self._route(path, **{"context": "edit"} | query))
        if "html" in reply.headers.get("Content-Type", ""):
            raise self.refusal(reply)
        return self.parse(reply, kind)

    def _route(self, path: str, **query: str) -> str:
        """Return a route's URL in the form that works with any permalinks. /wp-json/ needs pretty ones."""
        return str(httpx.URL(f"{self._url}/", params={"rest_route": f"/wp/v2/{path.rstrip('/')}"} | query))


def is_public(link: str) -> bool:
    """Return whether a visitor can read the page at this very address. WordPress may redirect a dead one."""
    try:
        reply = httpx.get(link, headers=_AGENT, timeout=_VISIT_SECONDS, verify=tls_context())
    except (httpx.HTTPError, httpx.InvalidURL):
        return False
    return reply.status_code == 200 and 'name="post_password"' not in reply.text


def _error_in(reply: httpx.Response) -> dict[str, Any]:
    """Read WordPress's error, or a firewall's in the same form. Anything else is empty."""
    try:
        said = reply.json()
    except ValueError:
        return {}
    return said if isinstance(said, dict) and (reply.is_error or said.keys() == {"message"}) else {}


def _code_of(reply: httpx.Response) -> str:
    return str(_error_in(reply).get("code", ""))


def _is_blocked(reply: httpx.Response) -> bool:
    """Return whether something in front of WordPress, or a security plugin in it, turned the request away."""
    status, code = reply.status_code, _code_of(reply)
    if status in (401, 403):
        return code not in NO_RIGHT | WRONG_PASSWORD | _VISITOR
    if reply.is_success:  # a challenge for a browser to solve, or a refusal with the status of a success
        return status == 202 or bool(_error_in(reply))
    return "cf-mitigated" in reply.headers or (status in (406, 412, 415, 418) and not code)


def _firewall_name(reply: httpx.Response) -> str:
    """Name the firewall that a refusal came from, in brackets, or return blank."""
    said = f"{' '.join(reply.headers)} {reply.text[:20_000]}".lower()
    return next((f" ({name})" for sign, name in _FIREWALLS.items() if sign in said), "")
