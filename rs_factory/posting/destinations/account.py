"""Holds what every destination that posts to a brand's account is made from."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Generic, TypeVar

from rs_factory.errors import Text
from rs_factory.polling import Clock, wait_for
from rs_factory.posting.channels import Channel
from rs_factory.posting.destinations.public_files import PublicFiles
from rs_factory.posting.limits import Limits
from rs_factory.posting.post import Post
from rs_factory.settings import Settings
from rs_factory.settings.brands import BrandFolder
from rs_factory.settings.posting import Account

A = TypeVar("A", bound=Account)

_PROCESSING_SECONDS = 360


@dataclass
class AccountDestination(Generic[A]):
    settings: Settings
    brand: BrandFolder
    section: A
    channel: Channel
    clock: Clock

    @property
    def limits(self) -> Limits:
        return self.channel.limits

    def objections(self, post: Post) -> list[Text]:
        return list(self.limits.objections(self.channel.label, post))

    def _wait_until(self, is_processed: Callable[[], bool]) -> None:
        """Wait for the service to process an upload. Overdue asks for `prepare` to be called again."""
        wait_for(
            lambda: is_processed() or None, seconds=_PROCESSING_SECONDS, clock=self.clock, longest_pause=20
        )

    @cached_property
    def _public(self) -> PublicFiles:
        return PublicFiles(self.settings, self.brand.file.post)

    def _day_of(self, moment: float) -> date:
        return self.settings.local(moment).date()
