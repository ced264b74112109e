"""The values that pass between steps. Each is stored as a JSON manifest beside its media files."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Literal

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    PlainSerializer,
    SerializationInfo,
    ValidationInfo,
)

from rs_factory.errors import Language, Text


def _to_stored_name(path: Path, info: SerializationInfo) -> str:
    return str(info.context["put"](path)) if info.context else str(path)


def _from_stored_name(name: str | Path, info: ValidationInfo) -> Path:
    return Path(info.context["get"](name) if info.context else name)


# A file on this machine. The store passes a context that swaps it for a stored name, and back.
MediaFile = Annotated[Path, BeforeValidator(_from_stored_name), PlainSerializer(_to_stored_name)]


class Value(BaseModel):
    model_config = ConfigDict(frozen=True)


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
        """Width and height in pixels, both even, as H.264 needs."""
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

    @property
    def shape(self) -> Shape:
        return {
            Platform.INSTAGRAM: Shape.PORTRAIT,
            Platform.FACEBOOK: Shape.PORTRAIT,
            Platform.SQUARE: Shape.SQUARE,
            Platform.YOUTUBE: Shape.WIDE,
        }.get(self, Shape.TALL)


class Contacts(Value):
    phone: str = ""
    line: str = ""
    website: str = ""


class Brand(Value):
    """A brand as it speaks in one product's language."""

    key: str
    name: str
    tagline: str = ""
    facts: tuple[str, ...] = ()
    call_to_action: str = ""
    hashtags: tuple[str, ...] = ()
    knowledge: str = ""
    contacts: Contacts = Contacts()
    background_colour: str = "#14213D"
    accent_colour: str = "#F2C14E"
    banned_claims: tuple[str, ...] = ()
    pronounce: dict[str, str] = {}
    unbroken_words: tuple[str, ...] = ()
    voice_id: str = ""


class Product(Value):
    """A row, its brand and its photos, as they stood when the run began."""

    id: str
    name: str
    description: str = ""
    price: str = ""
    language: Language
    brand: Brand
    platforms: tuple[Platform, ...]
    photos: tuple[MediaFile, ...] = ()
    footage_prompt: str = ""
    # Paths or links as typed; the step that needs one fetches it.
    clips: tuple[str, ...] = ()
    voice: str = ""
    music: str = ""
    # Text that must be used as it stands. Blank when the factory is to write it.
    script: str = ""
    post_text: str = ""
    # The cells that all this was read from, to tell later whether the row has changed.
    facts: dict[str, str] = {}

    @property
    def shapes(self) -> tuple[Shape, ...]:
        return tuple(dict.fromkeys(platform.shape for platform in self.platforms))


class Script(Value):
    """What is shown and said, free of markup and emoji: the hook first, the call to action last."""

    lines: tuple[str, ...]
    post_text: str
    author: str
    notes: tuple[Text, ...] = ()

    @property
    def text(self) -> str:
        return "\n".join(self.lines)


class Word(Value):
    """An unbreakable piece of a line as it is shown, with any space after it, and when it is said."""

    text: str
    line: int
    start: float
    end: float


class Voiceover(Value):
    """The script in time. With no audio, the words are timed for reading."""

    audio: MediaFile | None
    seconds: float
    words: tuple[Word, ...]
    speaker: str
    synthetic: bool = False
    notes: tuple[Text, ...] = ()


class Shot(Value):
    file: MediaFile
    kind: Literal["still", "clip"]
    generated: bool = False


class Footage(Value):
    """All the material, best first: generated shots, the row's clips, then its photos."""

    shots: tuple[Shot, ...]


class Music(Value):
    file: MediaFile | None
    title: str = ""


class Logo(Value):
    file: MediaFile | None


class Check(Value):
    """One measure of a finished file."""

    name: str
    passed: bool
    measured: str


class Cut(Value):
    """The video in one shape."""

    shape: Shape
    platforms: tuple[Platform, ...]
    file: MediaFile
    cover: MediaFile
    seconds: float
    checks: tuple[Check, ...]


class Video(Value):
    cuts: tuple[Cut, ...]
    # What the row is told once these are delivered.
    facts: dict[str, str]
    script: str
    post_text: str
    notes: tuple[Text, ...] = ()


class Delivered(Value):
    link: str
    folder: str


class PublishedLine(Value):
    id: str
    product: str
    brand: str
    platform: str
    folder: str
    link: str


class Links(Value):
    lines: tuple[PublishedLine, ...]
