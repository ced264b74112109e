"""Orders a paid job at fal that ends in one file, waits for it, and downloads the file."""

import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TypeVar

import httpx
from pydantic import AliasChoices, AliasPath, BaseModel, Field

from rs_factory.errors import JobFailed, NotFound, PassingError, RowError, Text
from rs_factory.media.fetch.web import download
from rs_factory.media.images import check_image
from rs_factory.media.probe import probe
from rs_factory.polling import Clock, Overdue, wait_for
from rs_factory.services.fal import FalQueue, Job, NoResult
from rs_factory.services.http import Rejected
from rs_factory.settings import Settings

T = TypeVar("T")

# A new job can be missing for a moment, and any job once. An old one that stays missing is gone.
_OLD_SECONDS = 3600
_MISSES = 6
# How long fal may refuse a complete job's result before the row is told so.
_GRACE_SECONDS = 60
_LINKS = AliasChoices(AliasPath("video", "url"), AliasPath("image", "url"), AliasPath("images", 0, "url"))


class _Result(BaseModel):
    link: str = Field(min_length=1, validation_alias=_LINKS)


@dataclass(frozen=True)
class Output:
    """What a step's jobs make, and the words that the step's messages use for it."""

    kind: Literal["clip", "image"]
    label: Text
    # The word that, typed in the redo cell, buys the output again.
    redo: str
    # What the person should change when fal refuses the job.
    remedy: Text


class FalJobs:
    """One step's jobs at fal, which share a deadline. `Takes.reuse_or_order` needs `submit` and `collect`."""

    def __init__(self, settings: Settings, clock: Clock, output: Output) -> None:
        self.settings, self.clock, self.output = settings, clock, output
        self._deadline = clock.now() + settings.footage.deadline_seconds

    def submit(self, endpoint: str, arguments: dict[str, object]) -> Job:
        try:
            with FalQueue(self.settings) as queue:
                return queue.submit(endpoint, arguments) | {"submitted_at": str(self.clock.now())}
        except Rejected as error:
            raise self._rejected(error) from None

    def collect(self, job: Job, scratch: Path) -> Path:
        scratch.mkdir(parents=True, exist_ok=True)
        into = Path(tempfile.mkdtemp(dir=scratch))
        try:
            with FalQueue(self.settings) as queue:
                link = self._wait(lambda: queue.result(job, _Result), job, longest_pause=3).link
            return self._wait(lambda: self._download(link, into), job, longest_pause=30)
        except Overdue as overdue:
            raise self._late(job, overdue) from None
        except JobFailed as failure:
            if isinstance(failure.reason, Rejected):
                raise JobFailed(self._rejected(failure.reason)) from None
            raise

    def cancel(self, job: Job) -> None:
        with FalQueue(self.settings) as queue:
            queue.cancel(job)

    def check_key(self, endpoint: str) -> None:
        with FalQueue(self.settings) as queue:
            queue.check_key(endpoint)

    def _download(self, link: str, into: Path) -> Path:
        footage, output = self.settings.footage, self.output
        try:
            file = download(
                link,
                output.label,
                into,
                kind=output.kind,
                limits=self.settings.fetch,
                own_host=httpx.URL(footage.base_url).raw_host.decode(),
                longest_silence=footage.timeout_seconds,
            )
            if output.kind == "clip":
                probe(file, output.label, want="clip")
            else:
                check_image(file, output.label)
        except RowError as error:
            # The link is fal's and not the row's, so nobody can mend it: all there is to do is ask again.
            raise NotFound("No whole file was at fal's link.", detail=error.detail or error.text.en) from None
        return file

    def _wait(self, look: Callable[[], T | None], job: Job, longest_pause: float) -> T:
        misses: list[float] = []

        def unless_lost() -> T | None:
            try:
                found = look()
            except (NotFound, NoResult) as error:
                misses.append(now := self.clock.now())
                is_missing = not isinstance(error, NoResult) or error.status == 404
                if is_missing and len(misses) >= _MISSES and now - float(job["submitted_at"]) > _OLD_SECONDS:
                    raise self._forgotten(job, error) from None
                if (
                    isinstance(error, NoResult)
                    and len(misses) >= _MISSES
                    and now - misses[0] > _GRACE_SECONDS
                ):
                    raise self._withheld(job, error) from None
                raise
            misses.clear()
            return found

        seconds = self._deadline - self.clock.now()
        return wait_for(unless_lost, seconds=seconds, clock=self.clock, longest_pause=longest_pause)

    def _rejected(self, error: Rejected) -> RowError:
        label, remedy = self.output.label, self.output.remedy
        return RowError.to_mend(
            f"fal would not make {label.en} for this row. {remedy.en}",
            f"fal ไม่รับสร้าง{label.th} ให้แถวนี้ {remedy.th}",
            detail=error.detail,
        )

    def _forgotten(self, job: Job, error: PassingError) -> RowError:
        label, redo = self.output.label, self.output.redo
        return RowError(
            f"fal no longer has {label.en} for this row. "
            f"To buy it again, type {redo} in the redo cell and set the status to pending.",
            f"fal ไม่มี{label.th} ที่เคยสั่งไว้สำหรับแถวนี้แล้ว "
            f"หากต้องการซื้อใหม่ ให้พิมพ์ {redo} ในช่องทำใหม่ (redo) แล้วตั้งสถานะเป็น รอทำ",
            detail=f"job {job['request_id']}: {error}",
        )

    def _withheld(self, job: Job, error: NoResult) -> RowError:
        label, redo = self.output.label, self.output.redo
        return RowError(
            f"fal says that {label.en} is finished, but does not hand it over. Set the status to pending to "
            f"ask again at no cost, or type {redo} in the redo cell to buy it again.",
            f"fal แจ้งว่า{label.th} เสร็จแล้ว แต่ไม่ส่งไฟล์มาให้ ตั้งสถานะเป็น รอทำ เพื่อขอรับอีกครั้งโดยไม่เสียเงินเพิ่ม "
            f"หรือพิมพ์ {redo} ในช่องทำใหม่ (redo) เพื่อซื้อใหม่",
            detail=f"job {job['request_id']}: {error.detail}",
        )

    def _late(self, job: Job, overdue: Overdue) -> RowError:
        label, redo, seconds = self.output.label, self.output.redo, self.settings.footage.deadline_seconds
        waited = Text(f"{seconds / 60:.3g} minutes", f"{seconds / 60:.3g} นาที")
        if seconds < 120:
            waited = Text(f"{seconds:g} seconds", f"{seconds:g} วินาที")
        return RowError(
            f"After {waited.en}, {label.en} had not arrived. Set the status to pending to collect the same "
            f"job at no cost. If it never arrives, type {redo} in the redo cell to buy it again.",
            f"รอแล้ว {waited.th} แต่ยังไม่ได้{label.th} ตั้งสถานะเป็น รอทำ เพื่อรับงานเดิมโดยไม่เสียเงินเพิ่ม "
            f"หากยังไม่ได้อีก ให้พิมพ์ {redo} ในช่องทำใหม่ (redo) เพื่อซื้อใหม่",
            detail=f"job {job['request_id']}: {overdue.last_error or 'still queued or rendering'}",
        )
