"""Broadcasts to an Official Account's friends through LINE's Messaging API."""

from datetime import date
from typing import Any

import httpx
from pydantic import AliasPath, BaseModel, Field

from rs_factory.errors import FactoryError, NotFound, PauseError, RowError
from rs_factory.services.http import AccountClient
from rs_factory.settings import Settings
from rs_factory.settings.posting import Line

Messages = list[dict[str, Any]]


class _Quota(BaseModel):
    type: str
    value: int = 0


class Audience(BaseModel):
    """LINE's counts of an account's friends. None of them is exactly what a broadcast uses up."""

    # Only friends whose age, sex and region LINE is sure of.
    targeted: int | None = Field(None, alias="targetedReaches")
    # All who ever added the account, even those who have since left LINE.
    followers: int | None = None
    blocks: int | None = None

    @property
    def least(self) -> int:
        return self.targeted or 1

    @property
    def most(self) -> int:
        return max(self.least, (self.followers or 0) - (self.blocks or 0))


class Insight(BaseModel):
    opened: int | None = Field(None, validation_alias=AliasPath("overview", "uniqueImpression"))
    played: int | None = Field(None, validation_alias=AliasPath("overview", "uniqueMediaPlayed"))
    clicked: int | None = Field(None, validation_alias=AliasPath("overview", "uniqueClick"))


def quota_spent(detail: str) -> PauseError:
    return PauseError(
        "LINE has too few messages left this month for a broadcast. Change the plan, or wait for next month.",
        "โควตาข้อความ LINE ของเดือนนี้เหลือไม่พอสำหรับบรอดแคสต์ กรุณาเปลี่ยนแพ็กเกจ หรือรอเดือนหน้า",
        detail=detail,
    )


class LineApi(AccountClient):
    def __init__(self, settings: Settings, section: Line) -> None:
        super().__init__("LINE", section.token_env, settings, section)

    def validate(self, messages: Messages) -> None:
        self.call("POST", "/message/validate/broadcast", json={"messages": messages})

    def broadcast(self, key: str, messages: Messages) -> str:
        """Broadcast, and return the id of the request that LINE accepted under this key, now or in the last day."""
        reply = self.post(
            "/message/broadcast", json={"messages": messages}, headers={"X-Line-Retry-Key": key}
        )
        header = "X-Line-Request-Id" if reply.is_success else "X-Line-Accepted-Request-Id"
        if not reply.headers.get(header):
            raise self.refusal(reply)
        return str(reply.headers[header])

    def name(self) -> str:
        return self.fetch(str, "/info", at="displayName")

    def quota(self) -> tuple[int, int] | None:
        """Return how many messages are left this month and how many a month has, or None if there is no limit."""
        quota = self.fetch(_Quota, "/message/quota")
        if quota.type != "limited":
            return None
        return quota.value - self.fetch(int, "/message/quota/consumption", at="totalUsage"), quota.value

    def audience(self, day: date) -> Audience:
        """Return whom a broadcast would have reached that day, as far as LINE has counted them."""
        try:
            return self.fetch(Audience, "/insight/followers", params={"date": f"{day:%Y%m%d}"})
        except (NotFound, RowError):
            return Audience()

    def insight(self, request_id: str) -> Insight:
        return self.fetch(Insight, "/insight/message/event", params={"requestId": request_id})

    def refusal(self, reply: httpx.Response) -> FactoryError:
        return quota_spent(self.detail(reply)) if "monthly limit" in reply.text else super().refusal(reply)
