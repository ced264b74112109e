"""The sections of factory.toml. docs/reference/settings.md explains each key."""

from typing import Annotated, Any, Literal
from zoneinfo import ZoneInfo

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    SecretStr,
    model_validator,
)

from rs_factory.errors import Language
from rs_factory.values import Platform

Fraction = Annotated[float, Field(ge=0, le=0.45)]


def _known_encoding(name: str) -> str:
    # Python knows windows-1252, but not windows-874.
    name = name.strip().lower().replace("windows-", "cp")
    try:
        "a".encode(name or "ascii")
    except LookupError:
        raise ValueError("name an encoding such as cp874 or cp1252, or leave it blank") from None
    return name


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Shop(Section):
    language: Language = "en"
    timezone: ZoneInfo = ZoneInfo("Asia/Bangkok")
    default_brand: str = ""
    default_platform: Platform = Platform.TIKTOK


class Sheet(Section):
    source: str = "products.csv"
    products_tab: str = "Products"
    published_tab: str = "Published"
    encoding: Annotated[str, AfterValidator(_known_encoding)] = ""
    columns: dict[str, str] = {}
    base_url: str = "https://sheets.googleapis.com"
    timeout_seconds: PositiveFloat = 20
    requests_per_minute: Annotated[int, Field(ge=8)] = 60


class Airtable(Section):
    calls_per_month: PositiveInt = 1000
    base_url: str = "https://api.airtable.com"
    timeout_seconds: PositiveFloat = 20


class Queue(Section):
    max_active: PositiveInt = 4
    lease_seconds: Annotated[float, Field(ge=1)] = 120
    poll_seconds: PositiveInt = 10
    pace_seconds: NonNegativeFloat = 0
    retry_seconds: NonNegativeFloat = 5
    pause_seconds: PositiveFloat = 300


class Script(Section):
    provider: Literal["template", "claude"] = "template"
    model: str = "claude-sonnet-5-5"
    workspace_id: Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]*$")] = ""
    usd_per_million_input_tokens: NonNegativeFloat = 2
    usd_per_million_output_tokens: NonNegativeFloat = 10
    max_drafts: Annotated[int, Field(ge=1, le=10)] = 3
    base_url: str = "https://api.anthropic.com"
    timeout_seconds: PositiveFloat = 120
    concurrency: PositiveInt = 4


class Voice(Section):
    provider: Literal["local", "elevenlabs", "google"] = "local"
    english_model: str = "en_US-ljspeech-medium"
    thai_model: str = ""
    model: str = "eleven_v3"
    voice_id: str = ""
    usd_per_thousand_characters: NonNegativeFloat = 0.10
    base_url: str = "https://api.elevenlabs.io"
    timeout_seconds: PositiveFloat = 180
    concurrency: PositiveInt = 2

    @model_validator(mode="before")
    @classmethod
    def _with_googles_defaults(cls, written: Any) -> Any:
        if isinstance(written, dict) and written.get("provider") == "google":
            return {
                "base_url": "https://texttospeech.googleapis.com",
                "usd_per_thousand_characters": 0.03,
            } | written
        return written


class Footage(Section):
    provider: Literal["photos", "kling"] = "photos"
    deadline_seconds: PositiveFloat = 1200
    shots: Annotated[int, Field(ge=1, le=8)] = 1
    shot_seconds: Annotated[int, Field(ge=3, le=30)] = 10
    image_endpoint: str = "fal-ai/kling-video/v3/standard/image-to-video"
    text_endpoint: str = "fal-ai/kling-video/v3/standard/text-to-video"
    photo_field: str = "start_image_url"
    arguments: dict[str, Any] = {}
    usd_per_second: NonNegativeFloat = 0.084
    base_url: str = "https://queue.fal.run"
    timeout_seconds: PositiveFloat = 60
    concurrency: PositiveInt = 2


class Cutouts(Section):
    provider: Literal["local", "fal", "off"] = "local"
    model: str = "onnx-community/ormbg-ONNX@034e2d884afbab897e10e78fc5bb566b29533fd6"
    finder: str = "facebook/dinov2-small@ed25f3a31f01632728cabb09d1542f84ab7b0056"
    endpoint: str = "fal-ai/bria/background/remove"
    usd_per_photo: NonNegativeFloat = 0.018


class SafeZone(Section):
    """The share of a 9:16 frame, from each edge, that an app's own buttons and text may cover."""

    top: Fraction = 270 / 1920
    bottom: Fraction = 672 / 1920
    sides: Fraction = 120 / 1080
    lower_right: Fraction = 300 / 1080


class Video(Section):
    style: Literal["story", "loop"] = "story"
    quality: Literal["fast", "small"] = "fast"
    short_side: Annotated[int, Field(ge=72, le=2160, multiple_of=2)] = 1080
    safe_zone: SafeZone = SafeZone()
    no_logo_on: tuple[Platform, ...] = ()
    ffmpeg: str = ""
    timeout_seconds: PositiveFloat = 900
    concurrency: NonNegativeInt = 0


class Delivery(Section):
    provider: Literal["folder", "drive"] = "folder"
    folder: str = "output"
    drive_folder: str = ""
    base_url: str = "https://www.googleapis.com"
    timeout_seconds: PositiveFloat = 60


class Google(Section):
    service_account: str = ""
    oauth_client: str = "google-client.json"


class Storage(Section):
    root: str = ".state/media"


class Budget(Section):
    per_video: NonNegativeFloat = 3
    per_article: NonNegativeFloat = 2
    per_day: NonNegativeFloat = 20
    per_month: NonNegativeFloat = 100


class Fetch(Section):
    allow_private: bool = False
    max_megabytes: PositiveFloat = 2000
    timeout_seconds: PositiveFloat = 600


class Alerts(Section):
    urls: tuple[SecretStr, ...] = ()
    finished_urls: tuple[SecretStr, ...] = ()


class Telegram(Section):
    people: tuple[PositiveInt, ...] = ()
    base_url: str = "https://api.telegram.org"
    timeout_seconds: PositiveFloat = 15


class Report(Section):
    folder: str = "reports"
    hour: Annotated[int, Field(ge=0, le=23)] = 18


class Cluster(Section):
    database_url: SecretStr = SecretStr("")
    broker_url: SecretStr = SecretStr("")


class Articles(Section):
    source: str = ""
    topics_tab: str = "Topics"
    columns: dict[str, str] = {}
    category: str = ""


class Research(Section):
    provider: Literal["facts", "dataforseo"] = "facts"
    location_code: PositiveInt = 2764
    usd_per_search: NonNegativeFloat = 0.002
    base_url: str = "https://api.dataforseo.com"
    timeout_seconds: PositiveFloat = 130
    concurrency: PositiveInt = 4


class Draft(Section):
    provider: Literal["template", "claude", "gemini"] = "template"
    review: bool = True
    max_drafts: Annotated[int, Field(ge=1, le=10)] = 3
    # Left out, these three are the provider's usual ones.
    model: str = ""
    usd_per_million_input_tokens: NonNegativeFloat | None = None
    usd_per_million_output_tokens: NonNegativeFloat | None = None
    # This is Gemini's address. Claude is reached as [script] says.
    base_url: str = "https://generativelanguage.googleapis.com"
    timeout_seconds: PositiveFloat = 180
    concurrency: PositiveInt = 4


class Art(Section):
    """The settings of articles' pictures. fal is reached as [footage] says."""

    provider: Literal["cover", "fal"] = "cover"
    photo_endpoint: str = "google/nano-banana-2.1/edit"
    text_endpoint: str = "google/nano-banana-2.1"
    arguments: dict[str, Any] = {}
    usd_per_picture: NonNegativeFloat = 0.05
