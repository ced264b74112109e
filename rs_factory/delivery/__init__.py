"""Puts a finished video where the shop will find it: a local folder, or Google Drive."""

from collections.abc import Callable
from pathlib import Path
from typing import Protocol

from rs_factory.ledger.places import Places
from rs_factory.models import Delivered
from rs_factory.polling import Clock
from rs_factory.settings import Settings


class Courier(Protocol):
    def deliver(
        self, file: Path, *, slot: str, name: str, folder: str, still_ours: Callable[[], None]
    ) -> Delivered:
        """A slot's first delivery fixes its name, folder and link; later ones replace the content.

        Safe to repeat after a failure at any point. `still_ours` is called before anything becomes visible.
        """

    def check(self) -> str:
        """Find out whether a file would be taken now, leaving nothing behind."""


def courier_for(settings: Settings, places: Places, clock: Clock) -> Courier:
    if settings.delivery.provider == "drive":
        from rs_factory.delivery.drive import DriveCourier

        return DriveCourier(settings, places, clock)
    from rs_factory.delivery.folder import FolderCourier

    return FolderCourier(settings, places)
