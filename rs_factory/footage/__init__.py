"""The shots that a video is cut from: the row's own photos and clips, and Kling's."""

from pathlib import Path
from typing import Protocol

from rs_factory.footage.kling import KlingCamera
from rs_factory.footage.own import OwnCamera
from rs_factory.models import Footage, Product
from rs_factory.polling import Clock
from rs_factory.settings import Settings
from rs_factory.takes import RemoteJob, Takes


class Camera(Protocol):
    def shoot(self, product: Product, takes: Takes, scratch: Path) -> Footage: ...

    def check(self) -> str:
        """Spends nothing. Says what it found, or raises an error that names the remedy."""

    def cancel(self, job: RemoteJob) -> None:
        """Asks for a job to be stopped. One that has already ended is left as it is."""


def camera_for(settings: Settings, clock: Clock) -> Camera:
    return KlingCamera(settings, clock) if settings.footage.provider == "kling" else OwnCamera(settings)
