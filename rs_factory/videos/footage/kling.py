"""Buys footage from Kling through fal's queue."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rs_factory.engine.takes import Quote, RemoteJob, Takes
from rs_factory.errors import RowError, Text
from rs_factory.media.images import padded_jpeg
from rs_factory.polling import Clock
from rs_factory.settings import Settings, sections
from rs_factory.values import Shape
from rs_factory.videos.footage.own import own_shots
from rs_factory.videos.values import Footage, Shot, VideoProduct

if TYPE_CHECKING:
    from rs_factory.media.fal_jobs import FalJobs

_LONGEST_PROMPT = 2500
_MOVES = (
    "The camera pushes in slowly.",
    "The camera drifts slowly from left to right.",
    "A close view, as the camera rises slowly.",
    "The camera pulls back slowly.",
)
_LOOK = "A product advert in soft studio light, with gentle moving highlights. No people and no added text."
# Shops may not show a product other than it is.
_FAITHFUL = (
    "The product stays still, and keeps exactly the shape, colours and lettering that it has in the photo."
)
# Text-to-video has no 4:5, and a square loses least when it is cut to that.
_RATIOS = {Shape.TALL: "9:16", Shape.PORTRAIT: "1:1", Shape.SQUARE: "1:1", Shape.WIDE: "16:9"}


@dataclass(frozen=True)
class ShotRequest:
    """The facts of a row that decide one shot. Only a change to these buys the shot again."""

    shot: int
    photo: Path | None
    footage_prompt: str
    description: str
    # Hashed in place of `description`, which is sent.
    typed_description: str = ""

    @property
    def inputs(self) -> dict[str, object]:
        inputs = asdict(self)
        inputs["description"] = inputs.pop("typed_description") or self.description
        return inputs

    def request(self, shape: Shape, footage: sections.Footage) -> tuple[str, dict[str, Any]]:
        """Return fal's endpoint and its arguments."""
        from fal_client import encode

        arguments = {"prompt": self._prompt(), "duration": str(footage.shot_seconds), "generate_audio": False}
        if self.photo is None:
            return footage.text_endpoint, arguments | {"aspect_ratio": _RATIOS[shape]} | footage.arguments
        # Image-to-video takes its shape from the photo.
        photo = encode(padded_jpeg(self.photo, shape.size()), "image/jpeg")
        return footage.image_endpoint, arguments | {footage.photo_field: photo} | footage.arguments

    def _prompt(self) -> str:
        if len(self.footage_prompt) > _LONGEST_PROMPT:
            raise RowError.to_mend(
                f"footage_prompt is longer than Kling's {_LONGEST_PROMPT:,} characters. Shorten it",
                f"ช่องคำสั่งภาพ (footage_prompt) ยาวเกิน {_LONGEST_PROMPT:,} ตัวอักษรที่ Kling รับได้ กรุณาตัดให้สั้นลง",
            )
        usual = [_LOOK, _MOVES[self.shot % len(_MOVES)], *([_FAITHFUL] if self.photo else [])]
        subject = f"\nThe product: {self.description}" if self.description else ""
        return ((self.footage_prompt or " ".join(usual)) + subject)[:_LONGEST_PROMPT]


def shot_requests(product: VideoProduct, shots: int) -> list[ShotRequest]:
    """List the shots to buy, using the photos in turn. The list is empty if Kling has nothing to go on."""
    prompt, description = product.footage_prompt.strip(), product.description.strip()
    if photos := product.photos:
        return [ShotRequest(shot, photos[shot % len(photos)], prompt, "") for shot in range(shots)]
    typed = product.as_typed().description.strip()
    return [
        ShotRequest(shot, None, prompt, description, typed) for shot in range(shots) if prompt or description
    ]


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
        jobs = self._jobs()
        bought = takes.reuse_or_order(
            quotes,
            Shot,
            lambda quote: jobs.submit(
                *requests[quotes.index(quote)].request(product.shapes[0], self._footage)
            ),
            lambda job: Shot(file=jobs.collect(job, scratch), kind="clip", generated=True),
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

        remedy = Text("Change the photo or footage_prompt", "กรุณาเปลี่ยนรูปหรือแก้ช่องคำสั่งภาพ (footage_prompt)")
        output = Output("clip", Text("Kling's footage", "คลิปจาก Kling"), redo="footage", remedy=remedy)
        return FalJobs(self._settings, self._clock, output)
