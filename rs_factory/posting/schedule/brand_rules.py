"""Reads a brand's posting settings for the scheduling of posts."""

from dataclasses import dataclass, field
from functools import cached_property

from pydantic import ValidationError

from rs_factory.engine.takes import fingerprint
from rs_factory.errors import RowError, Text
from rs_factory.posting import wording
from rs_factory.posting.channels import Channel, accounts_for
from rs_factory.posting.records import PostRecord
from rs_factory.posting.schedule.days import QuietDays
from rs_factory.settings import Settings
from rs_factory.settings.brands import find_brand
from rs_factory.settings.mistakes import first_mistake
from rs_factory.settings.posting import Posting


@dataclass(frozen=True)
class BrandRules:
    key: str = ""
    post: Posting = field(default_factory=Posting)
    days: QuietDays = field(default_factory=QuietDays)
    # Why the brand cannot be read, if so.
    mistake: Text | None = None

    @cached_property
    def accounts(self) -> set[Channel]:
        return {channel for channel in Channel if accounts_for(self.post, channel)}

    def is_by_hand(self, post: PostRecord) -> bool:
        """Tell whether a post will be a reminder, since no account takes it."""
        is_taken = post.channel.limits.pictures or not post.progress.is_pictures
        return not (is_taken and post.channel in self.accounts)

    @cached_property
    def version(self) -> str:
        quiet = map(repr, self.days.quiet)
        return fingerprint([self.key, self.post.model_dump_json(), self.mistake and self.mistake.en, *quiet])


def rules_of(settings: Settings, typed: str) -> BrandRules:
    try:
        brand = find_brand(settings, typed)
        days = QuietDays.of(brand.file.plan)
    except ValidationError as error:
        return BrandRules(mistake=wording.QUIET_IS_UNREADABLE.format(first_mistake(error, QuietDays, "plan")))
    except RowError as error:
        return BrandRules(mistake=error.with_detail().map(settings.redact))
    return BrandRules(brand.path.name, brand.file.post, days)
