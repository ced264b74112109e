"""Calls fal's queue, for any endpoint. Each call is sent once, and only ever to the configured host."""

import uuid
from contextlib import suppress
from typing import TypeVar
from urllib.parse import quote

import httpx
from pydantic import BaseModel, Field

from rs_factory.errors import FactoryError, JobFailed, NotFound, PassingError, SetupError, Text
from rs_factory.services.http import Client, Rejected, Vendor
from rs_factory.settings import Settings

M = TypeVar("M", bound=BaseModel)
# The endpoint and the request id, from which any process can find a job again.
Job = dict[str, str]

FAL = Vendor(
    "fal",
    "FAL_KEY",
    Text(
        "Top it up; if it stays locked, ask fal to unlock it.", "กรุณาเติมเครดิต หากเติมแล้วบัญชียังถูกล็อก ให้ติดต่อ fal"
    ),
)
_CANCELLED = 499


class NoResult(PassingError):
    """fal calls a job complete, names no failure, and does not give its result."""

    def __init__(self, status: int, detail: str) -> None:
        super().__init__("fal did not give the result.", "fal ไม่ส่งผลลัพธ์มาให้", detail=detail)
        self.status = status


class _Submitted(BaseModel):
    request_id: str = Field(min_length=1)


class _Status(BaseModel):
    status: str
    error_type: object = None
    error: object = None


class FalQueue(Client):
    """A client for fal's queue. It is plain HTTP: the SDK takes no other host, and retries up to ten times."""

    def __init__(self, settings: Settings) -> None:
        headers = {"Authorization": f"Key {FAL.checked(settings.key('FAL_KEY'))}"}
        super().__init__(FAL, settings.redact, headers=headers, timeout=settings.footage.timeout_seconds)
        self._base = settings.footage.base_url.rstrip("/")

    def submit(self, endpoint: str, arguments: dict[str, object]) -> Job:
        reply = self.post(f"{self._base}/{endpoint.strip('/')}", json=arguments)
        if reply.status_code in (404, 405):
            raise SetupError(
                f"fal has no endpoint {endpoint}. Correct it in factory.toml.",
                f"fal ไม่มี endpoint ชื่อ {endpoint} กรุณาแก้ใน factory.toml",
                detail=self.detail(reply),
            )
        # Even a 503 may come from a gateway, after the job was queued.
        if not reply.is_success:
            raise self.refusal(reply) if reply.is_client_error else FAL.no_answer(self.detail(reply))
        return {"endpoint": endpoint, "request_id": self.parse(reply, _Submitted).request_id}

    def result(self, job: Job, model: type[M]) -> M | None:
        """Return a job's result, or None while it runs. Raise JobFailed only if fal says that the job failed."""
        status = self.fetch(_Status, self._url(job) + "/status")
        if status.status != "COMPLETED":
            return None
        failure = self.redact(" ".join(str(why) for why in (status.error_type, status.error) if why))[:300]
        # The result is asked for even after a failure: it has the reason, and a cancelled job may have finished.
        reply = self.get(self._url(job))
        if not reply.is_success and (failure or reply.status_code in (422, _CANCELLED)):
            raise JobFailed(self._why_it_failed(reply, failure))
        try:
            return self.parse(self.accepted(reply), model)
        except PassingError as error:
            raise error if reply.status_code == 429 else NoResult(reply.status_code, error.detail) from None

    def cancel(self, job: Job) -> None:
        self.accepted(self.put(self._url(job) + "/cancel"), 400, 404)  # the job has ended, or is forgotten

    def check_key(self, endpoint: str) -> None:
        """Check the key by asking after a job that does not exist. Only a good key is told that it is not found."""
        with suppress(NotFound):
            self.result({"endpoint": endpoint, "request_id": str(uuid.UUID(int=0))}, _Status)

    def refusal(self, reply: httpx.Response) -> FactoryError:
        detail = self.detail(reply)
        locked = any(sign in detail.lower() for sign in ("is locked", "balance"))
        if locked and reply.is_client_error and reply.status_code != 422:
            return FAL.no_credit(detail)
        return super().refusal(reply)

    def error_text(self, reply: httpx.Response) -> str:
        """Return a refusal's reasons without the inputs that a 422 lists beside them, which may be a whole photo."""
        try:
            detail = reply.json()["detail"]
            if isinstance(detail, list):
                return "; ".join(f"{each.get('type')}: {each['msg']}" for each in detail)
            return str(detail)
        except (AttributeError, LookupError, TypeError, ValueError):
            return reply.text

    def accepted(self, reply: httpx.Response, *also: int) -> httpx.Response:
        """Return a successful reply, or raise. A rejected query is a passing fault, since the job may be fine."""
        if reply.is_success or reply.status_code in also:
            return reply
        error = self.refusal(reply)
        raise FAL.busy(error.detail) if isinstance(error, Rejected) else error

    def _why_it_failed(self, reply: httpx.Response, failure: str) -> FactoryError:
        error = self.refusal(reply)
        cancelled = reply.status_code != 422 and "cancel" in f"{failure} {error.detail}".lower()
        if cancelled or isinstance(error, PassingError):
            return PassingError(
                "The job at fal ended without a result, and was not charged.",
                "งานที่ fal จบลงโดยไม่ได้ผลลัพธ์ และไม่ถูกคิดเงิน",
                detail=failure or error.detail,
            )
        return error

    def _url(self, job: Job) -> str:
        """Build a job's URL from its id, as the SDK does, so that no reply can send the key to another host."""
        app = "/".join(job["endpoint"].strip("/").split("/")[:2])
        return f"{self._base}/{app}/requests/{quote(job['request_id'], safe='')}"
