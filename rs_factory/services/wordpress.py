"""Calls WordPress's REST API, signed in with an application password."""

import html
import mimetypes
from pathlib import Path
from typing import Any, Literal, TypeVar

import httpx
from pydantic import AliasPath, BaseModel, Field

from rs_factory.errors import FactoryError, NotFound, PauseError
from rs_factory.files import sha256_of
from rs_factory.services import wordpress_refusals as refusals
from rs_factory.services.http import Rejected, UploadClient, Vendor, tls_context
from rs_factory.settings import Settings
from rs_factory.settings.posting import WordPress

T = TypeVar("T")

# Some hosts refuse any agent that names Python.
_AGENT = {"User-Agent": "rs-factory"}
_VISIT_SECONDS = 15
# A file's title and description travel in the address, where a Thai letter takes nine of about 8,000 bytes.
_LONGEST_TITLE, _LONGEST_ALT = 150, 300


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
            if reply.is_client_error and (reply.status_code == 413 or refusals.is_blocked(reply)):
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
        if (code := refusals.code_of(reply)) == "term_exists":
            return int(refusals.error_in(reply)["data"]["term_id"])
        if code and reply.status_code in (400, 403) and not refusals.is_blocked(reply):
            return None
        return self.parse(self.accepted(reply), _Term).id

    def refusal(self, reply: httpx.Response) -> FactoryError:
        code, detail, status = refusals.code_of(reply), self.detail(reply), reply.status_code
        if status == 413 or code.startswith("rest_upload_"):
            return Rejected.of(refusals.FILE_REFUSED, detail)
        if refusals.is_blocked(reply):
            return PauseError.of(refusals.BLOCKED.format(refusals.firewall_name(reply), self._url), detail)
        if code in refusals.WRONG_PASSWORD:
            return self.vendor.bad_key(detail)
        # A caller who is not signed in is a visitor, who is told that asking for drafts is a bad request.
        if status == 401 or "rest_forbidden_status" in reply.text:
            if code.startswith("application_passwords_disabled") or self._passwords_are_off():
                return PauseError.of(refusals.PASSWORDS_ARE_OFF, detail)
            return PauseError.of(refusals.NOT_SIGNED_IN.format(self.vendor.key), detail)
        if status == 403:
            return PauseError.of(refusals.MAY_NOT_PUBLISH, detail)
        if reply.is_redirect or (status in (200, 404, 405) and code in ("", "rest_no_route")):
            return PauseError.of(refusals.NO_API.format(self._url), detail)
        return super().refusal(reply)

    def error_text(self, reply: httpx.Response) -> str:
        if reply.is_redirect:
            return f"moved to {reply.headers.get('Location', '').partition('?')[0]}"
        return str(refusals.error_in(reply).get("message") or reply.reason_phrase)

    def accepted(self, reply: httpx.Response, *also: int) -> httpx.Response:
        if refusals.is_blocked(reply):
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
