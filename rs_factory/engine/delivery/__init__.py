"""Puts a finished file where the shop will find it: a local folder, or Google Drive.

A file is known by its role, such as `cup/9x16`. The ledger's keys and Drive's marks spell that "slot", as stored.
"""

from collections.abc import Callable
from pathlib import Path
from typing import Protocol
from urllib.parse import quote

from rs_factory.engine.delivery.folder import FolderDelivery
from rs_factory.engine.ledger.key_values import KeyValues
from rs_factory.polling import Clock
from rs_factory.settings import Settings
from rs_factory.values import Location


class Delivery(Protocol):
    def deliver(
        self, file: Path, *, role: str, name: str, folder: str, still_ours: Callable[[], None]
    ) -> Location:
        """Deliver a file. A role's first delivery fixes its name, folder and link; later ones overwrite it.

        Safe to repeat after a failure at any point. `still_ours` is called before anything becomes visible.
        """

    def withdraw(self, role: str) -> bool:
        """Remove a role's file if it is still there, and return whether the role was ever delivered to."""

    def check(self) -> str:
        """Find out whether a file would be taken now, leaving nothing behind."""


def address_of(row_key: str, role: str) -> str:
    """Return the path, with no host or port, at which the UI serves a delivered file."""
    return quote(f"/delivered/{row_key}/{role}")


def delivery_for(settings: Settings, key_values: KeyValues, clock: Clock) -> Delivery:
    if settings.delivery.provider == "drive":
        from rs_factory.engine.delivery.drive import DriveDelivery

        return DriveDelivery(settings, key_values, clock)
    return FolderDelivery(settings, key_values)
