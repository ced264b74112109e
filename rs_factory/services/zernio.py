"""Calls Zernio, which posts to many networks with one key."""

import mimetypes
from collections.abc import Iterator
from datetime import date
from itertools import count
from pathlib import Path
from typing import Any

import httpx
from pydantic import AliasChoices, AliasPath, BaseModel, Field

from rs_factory.errors import FactoryError, PauseError
from rs_factory.services.http import AccountClient, CamelCase, UploadClient
from rs_factory.settings import Settings
from rs_factory.settings.posting import ZernioKey


class UploadLink(CamelCase):
    upload_url: str
    public_url: str


class Target(CamelCase):
    status: str = ""
    platform_post_url: str | None = None
    error_message: str | None = None
    error_category: str | None = None


class ZernioPost(CamelCase):
    id: str = Field(alias="_id")
    status: str
    platforms: list[Target] = Field(min_length=1)
    metadata: dict[str, Any] | None = None


class Health(BaseModel):
    status: str
    can_post: bool = Field(True, validation_alias=AliasPath("permissions", "canPost"))
    issues: list[Any] = []


class Connected(BaseModel):
    id: str = Field(alias="_id")
    platform: str
    username: str | None = None


class _Created(BaseModel):
    id: str = Field(
        validation_alias=AliasChoices(
            AliasPath("post", "_id"), AliasPath("existingPost", "_id"), AliasPath("details", "existingPostId")
        )
    )


class _Page(BaseModel):
    posts: list[ZernioPost]
    pages: int = Field(1, validation_alias=AliasPath("pagination", "pages"))


class _Analytics(BaseModel):
    analytics: dict[str, Any] | None = None


def disconnected(detail: str) -> PauseError:
    return PauseError(
        "Zernio cannot post to this account. Connect it again at zernio.com, and check its id in brand.toml.",
        "Zernio โพสต์ลงบัญชีนี้ไม่ได้ กรุณาเชื่อมต่อบัญชีใหม่ที่ zernio.com และตรวจรหัสบัญชีใน brand.toml",
        detail=detail,
    )


class Zernio(AccountClient):
    def __init__(self, settings: Settings, section: ZernioKey) -> None:
        super().__init__("Zernio", section.key_env, settings, section)
        # The storage belongs to someone else, who must not see the key.
        self.storage = UploadClient(self.vendor, settings, section.timeout_seconds)

    def presign(self, file: Path) -> UploadLink:
        body = {"filename": f"media{file.suffix}", "contentType": _type_of(file), "size": file.stat().st_size}
        return self.fetch(UploadLink, "/media/presign", "POST", json=body)

    def store(self, file: Path, link: UploadLink) -> None:
        self.storage.upload("PUT", link.upload_url, file, {"Content-Type": _type_of(file)})

    def create(self, key: str, post: dict[str, Any]) -> str:
        """Create a post and return its id, or the id of the one that this key or this very content already made."""
        body = post | {"publishNow": True, "metadata": {"key": key}}
        reply = self.post("/posts", json=body, headers={"Idempotency-Key": key, "x-request-id": key})
        if not reply.is_success and "existingPostId" not in reply.text:
            raise self.refusal(reply)
        return self.parse(reply, _Created).id

    def job(self, job_id: str) -> ZernioPost:
        return self.fetch(ZernioPost, f"/posts/{job_id}", at="post")

    def remove(self, job_id: str) -> bool:
        """Remove a post that is not published, and return whether it is gone."""
        return self.accepted(self.delete(f"/posts/{job_id}"), 400, 404).status_code != 400

    def jobs_since(self, account_id: str, day: date) -> Iterator[ZernioPost]:
        query = {"accountId": account_id, "fromDate": day.isoformat(), "limit": "100"}
        for number in count(1):
            page = self.fetch(_Page, "/posts", params=query | {"page": str(number)})
            yield from page.posts
            if number >= page.pages:
                return

    def analytics(self, job_id: str) -> dict[str, Any]:
        reply = self.get("/analytics", params={"postId": job_id})
        if reply.status_code in (202, 402):  # not counted yet, or not in the plan
            return {}
        return self.parse(self.accepted(reply), _Analytics).analytics or {}

    def accounts(self) -> list[Connected]:
        return self.fetch(list[Connected], "/accounts", at="accounts")

    def health(self, account_id: str) -> Health:
        reply = self.get(f"/accounts/{account_id}/health")
        if reply.status_code in (400, 404):
            raise disconnected(self.detail(reply))
        return self.parse(self.accepted(reply), Health)

    def refusal(self, reply: httpx.Response) -> FactoryError:
        return disconnected(self.detail(reply)) if reply.status_code == 403 else super().refusal(reply)


def _type_of(file: Path) -> str:
    return mimetypes.guess_type(file.name)[0] or "video/mp4"
