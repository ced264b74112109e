"""The values that all pipelines share. A Value is stored as a JSON manifest beside its media files."""

import re
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Self
from urllib.parse import quote

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    PlainSerializer,
    SerializationInfo,
    ValidationInfo,
)

# The seconds that a row or a brand may ask for.
SHORTEST_VIDEO, LONGEST_VIDEO = 6, 180


def _to_stored_name(path: Path, info: SerializationInfo) -> str:
    return str(info.context["put"](path)) if info.context else str(path)


def _from_stored_name(name: str | Path, info: ValidationInfo) -> Path:
    return Path(info.context["get"](name) if info.context else name)


# A file on this machine. The store passes a context that swaps it for a stored name, and back.
MediaFile = Annotated[Path, BeforeValidator(_from_stored_name), PlainSerializer(_to_stored_name)]


class Value(BaseModel):
    model_config = ConfigDict(frozen=True)

    def replace(self, **changes: object) -> Self:
        return self.model_copy(update=changes)


class Status(StrEnum):
    DRAFT = ""
    PENDING = "pending"
    PROCESSING = "processing"
    REVIEW = "review"
    APPROVED = "approved"
    DONE = "done"
    ERROR = "error"
    CANCELLED = "cancelled"


class Shape(StrEnum):
    TALL = "9x16"
    PORTRAIT = "4x5"
    SQUARE = "1x1"
    WIDE = "16x9"

    def size(self, short_side: int = 1080) -> tuple[int, int]:
        """Return the width and height in pixels, both even, as H.264 needs."""
        across, down = map(int, self.value.split("x"))
        unit = short_side / min(across, down)
        return round(across * unit / 2) * 2, round(down * unit / 2) * 2


class Platform(StrEnum):
    TIKTOK = "tiktok"
    REELS = "reels"
    SHORTS = "shorts"
    LINE = "line"
    INSTAGRAM = "instagram"
    FACEBOOK = "facebook"
    SQUARE = "square"
    YOUTUBE = "youtube"
    WEBSITE = "website"
    THREADS = "threads"
    PINTEREST = "pinterest"
    GOOGLE_BUSINESS = "google_business"
    LINKEDIN = "linkedin"
    TWITTER = "twitter"
    BLUESKY = "bluesky"
    TELEGRAM = "telegram"
    REDDIT = "reddit"
    SNAPCHAT = "snapchat"
    DISCORD = "discord"
    SLACK = "slack"

    @property
    def shape(self) -> Shape:
        """Return the shape that fills most of a phone's screen there without being cropped."""
        match self:
            case "youtube" | "website":
                return Shape.WIDE
            case "square" | "google_business":
                return Shape.SQUARE
            case "instagram" | "facebook" | "threads" | "linkedin" | "twitter" | "bluesky" | "reddit":
                return Shape.PORTRAIT
        return Shape.TALL


class Contacts(Value):
    phone: str = ""
    line: str = ""
    website: str = ""

    def links(self) -> dict[str, str]:
        """Return a URL for each contact that holds exactly one phone number, LINE id or site."""
        phone, line, site = re.sub(r"[ ()-]", "", self.phone), self.line, self.website
        links = {"phone": f"tel:{phone}"} if re.fullmatch(r"\+?[0-9]{4,15}", phone) else {}
        if re.fullmatch(r"@[\w.-]+", line):
            links["line"] = f"https://line.me/R/ti/p/{quote(line)}"
        for name, typed in (("line", line if "/" in line else ""), ("website", site)):
            if re.fullmatch(r"(?i)(?:https?://)?[\w-]+(?:\.[\w-]+)+(?::\d+)?(?:/[^\s()<>]*)?", typed):
                links[name] = typed if "://" in typed else f"https://{typed}"
        return links


class Brand(Value):
    """A brand as it speaks in one product's language."""

    key: str
    name: str
    tagline: str = ""
    facts: tuple[str, ...] = ()
    call_to_action: str = ""
    hashtags: tuple[str, ...] = ()
    # Private notes that guide a model's tone, and are never published.
    knowledge: str = ""
    # The text of public.md, which may be published.
    public: str = ""
    contacts: Contacts = Contacts()
    background_colour: str = "#14213D"
    accent_colour: str = "#F2C14E"
    banned_claims: tuple[str, ...] = ()
    pronounce: dict[str, str] = {}
    unbroken_words: tuple[str, ...] = ()
    voice_id: str = ""
    # The same brand before the sample's leftovers were taken out, if it had any. Paid takes are keyed by it.
    as_written: "Brand | None" = None

    def for_take_key(self) -> "Brand":
        """Return the brand in the form that a draft's take key hashes.

        A model has always read the knowledge, so copying its lines into public.md buys no draft again.
        """
        brand = self.as_written or self
        known = {line.strip() for line in brand.knowledge.splitlines()}
        new = (line for line in map(str.strip, self.public.splitlines()) if line and line not in known)
        return brand.replace(public="\n".join(new))


class Check(Value):
    """One measure of a finished file."""

    name: str
    passed: bool
    measured: str


class Location(Value):
    link: str
    folder: str


class DeliveredFile(Value):
    id: str
    product: str
    brand: str
    platform: str
    folder: str
    link: str


class Links(Value):
    files: tuple[DeliveredFile, ...]
