"""Buys footage from Kling through fal's queue."""

from pathlib import Path
from typing import TYPE_CHECKING

from rs_factory.engine.takes import Quote, RemoteJob, Takes
from rs_factory.errors import RowError, Text
from rs_factory.media.probe import probe
from rs_factory.polling import Clock
from rs_factory.settings import Settings
from rs_factory.videos.footage.orders import shot_requests
from rs_factory.videos.footage.own import own_shots
from rs_factory.videos.values import Footage, Shot, VideoProduct

if TYPE_CHECKING:
    from rs_factory.media.fal_jobs import FalJobs


class KlingFootage:
    def __init__(self, settings: Settings, clock: Clock) -> None:
        self._settings = settings
        self._footage = settings.footage
        self._clock = clock

    def shoot(self, product: VideoProduct, takes: Takes, scratch: Path) -> Footage:
        # First, so that a bad clip fails the row before anything is bought.
        own = own_shots(product, scratch, self._settings)
        requests = shot_requests(product, self._footage.shots)
        if not requests and not own:
            raise RowError.to_mend(
                "Kling has nothing to go on. Add a photo or a description",
                "Kling ยังไม่มีข้อมูลสำหรับสร้างภาพ กรุณาเพิ่มรูปหรือรายละเอียด",
            )
        quotes = [Quote("kling", self._usd, request.inputs) for request in requests]
        deadline = self._clock.now() + self._footage.deadline_seconds
        jobs = self._jobs()
        bought = takes.reuse_or_order(
            quotes,
            Shot,
            lambda quote: jobs.submit(
                *requests[quotes.index(quote)].request(product.shapes[0], self._footage)
            ),
            lambda job: Shot(file=jobs.collect(job, scratch, deadline), kind="clip", generated=True),
        )
        return Footage(shots=(*bought, *own))

    def check(self) -> str:
        footage = self._footage
        self._jobs().check_key(footage.image_endpoint)
        return (
            f"fal accepts the key; {footage.shots} x {footage.shot_seconds} s of {footage.image_endpoint} "
            f"costs ${self._usd * footage.shots:.2f} a video"
        )

    def cancel(self, job: RemoteJob) -> None:
        self._jobs().cancel(job)

    @property
    def _usd(self) -> float:
        return round(self._footage.shot_seconds * self._footage.usd_per_second, 6)

    def _jobs(self) -> "FalJobs":
        from rs_factory.media.fal_jobs import FalJobs, Output

        clips = Output(
            kind="clip",
            label=Text("Kling's footage", "คลิปจาก Kling"),
            redo="footage",
            remedy=Text("Change the photo or footage_prompt", "กรุณาเปลี่ยนรูปหรือแก้ช่องคำสั่งภาพ (footage_prompt)"),
            check=lambda file, label: probe(file, label, want="clip"),
        )
        return FalJobs(self._settings, self._clock, clips)
