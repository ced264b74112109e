"""One shop's settings: factory.toml, overridden by .env, overridden by the environment."""

import io
import os
import re
import tomllib
from datetime import datetime
from pathlib import Path
from typing import Any, Literal, get_args
from urllib.parse import quote, unquote

from dotenv import dotenv_values
from pydantic import Field, SecretStr, ValidationError
from pydantic_settings import BaseSettings, EnvSettingsSource, SettingsError

from rs_factory.errors import PauseError, SetupError
from rs_factory.files import path_from, read_text
from rs_factory.settings import sections
from rs_factory.settings.mistakes import first_mistake
from rs_factory.settings.posting import secret_variables

HOME_VARIABLE = "RS_FACTORY_HOME"
DEFAULT_HOME = Path("factory")
KeyName = Literal[
    "ANTHROPIC_API_KEY",
    "ELEVENLABS_API_KEY",
    "GOOGLE_TTS_API_KEY",
    "FAL_KEY",
    "GEMINI_API_KEY",
    "DATAFORSEO_LOGIN",
    "DATAFORSEO_PASSWORD",
    "AIRTABLE_API_KEY",
    "TELEGRAM_BOT_TOKEN",
]
_PREFIX = "RS_FACTORY_"
_PASSWORD_IN_URL = re.compile(r"://[^:/]*:(.+)@")
_ORDINARY_WORD = re.compile(r"[^\W\d_]{1,14}|.{1,5}")
# What comes just before a password in a driver's message: password=, "password": ", AUTH
_PASSWORD_LABEL = r"""(?i:(?:password|passwd|pwd|auth)(?:["']?\s*[=:]\s*|\s+)b?["']?)"""


class Settings(sections.Section):
    home: Path = Field(exclude=True)
    keys: dict[str, SecretStr] = Field(default={}, exclude=True)

    shop: sections.Shop = sections.Shop()
    sheet: sections.Sheet = sections.Sheet()
    airtable: sections.Airtable = sections.Airtable()
    queue: sections.Queue = sections.Queue()
    script: sections.Script = sections.Script()
    voice: sections.Voice = sections.Voice()
    footage: sections.Footage = sections.Footage()
    cutouts: sections.Cutouts = sections.Cutouts()
    video: sections.Video = sections.Video()
    articles: sections.Articles = sections.Articles()
    research: sections.Research = sections.Research()
    draft: sections.Draft = sections.Draft()
    art: sections.Art = sections.Art()
    delivery: sections.Delivery = sections.Delivery()
    google: sections.Google = sections.Google()
    storage: sections.Storage = sections.Storage()
    budget: sections.Budget = sections.Budget()
    fetch: sections.Fetch = sections.Fetch()
    alerts: sections.Alerts = sections.Alerts()
    telegram: sections.Telegram = sections.Telegram()
    report: sections.Report = sections.Report()
    cluster: sections.Cluster = sections.Cluster()

    @property
    def state(self) -> Path:
        return self.home / ".state"

    @property
    def database_url(self) -> str:
        """The cluster's database URL, or blank. It names the driver, since Dagster does not install the default one."""
        url = self.cluster.database_url.get_secret_value()
        return re.sub(r"^postgres(ql)?://", "postgresql+psycopg2://", url)

    @property
    def ledger_file(self) -> Path:
        return self.state / "ledger.db"

    @property
    def ledger_url(self) -> str:
        return self.database_url or self.sqlite_url

    @property
    def sqlite_url(self) -> str:
        return f"sqlite:///{quote(str(self.ledger_file))}"

    @property
    def makes_cutouts(self) -> bool:
        return self.video.style == "story" and self.cutouts.provider != "off"

    @property
    def finder(self) -> str:
        """The model that finds products, or blank for a shop that has turned the cut-out model off."""
        return self.cutouts.finder if self.makes_cutouts and self.cutouts.model else ""

    @property
    def buys_cutouts(self) -> bool:
        return self.makes_cutouts and self.cutouts.provider == "fal"

    def path(self, setting: str) -> Path:
        return path_from(self.home, setting)

    def changed(self, **keys: dict[str, object]) -> "Settings":
        """Return these settings with other values for some keys, which are given by section."""
        return self.model_copy(
            update={name: getattr(self, name).model_copy(update=keys[name]) for name in keys}
        )

    def for_free(self) -> "Settings":
        """Return these settings with the free providers of a script and of cut-outs."""
        cutouts = "local" if self.buys_cutouts else self.cutouts.provider
        return self.changed(script={"provider": "template"}, cutouts={"provider": cutouts})

    @property
    def needed_keys(self) -> list[KeyName]:
        """The API keys that the chosen video providers need."""
        chosen: dict[KeyName, bool] = {
            "ANTHROPIC_API_KEY": self.script.provider == "claude",
            "ELEVENLABS_API_KEY": self.voice.provider == "elevenlabs",
            "GOOGLE_TTS_API_KEY": self.voice.provider == "google",
            "FAL_KEY": self.footage.provider == "kling" or self.buys_cutouts,
        }
        return [name for name, needed in chosen.items() if needed]

    @property
    def both_pipelines_buy(self) -> bool:
        providers = (self.research.provider, self.draft.provider, self.art.provider)
        articles_buy = bool(self.articles.source) and providers != ("facts", "template", "cover")
        return articles_buy and bool(self.needed_keys)

    def local(self, moment: float) -> datetime:
        """Return seconds since 1970 as the time on the shop's clock."""
        return datetime.fromtimestamp(moment, self.shop.timezone)

    def key(self, name: str) -> str:
        if name not in self.keys:
            raise PauseError(
                f"{name} is not set. Add it to the .env file in the factory folder.",
                f"ยังไม่ได้ตั้งค่า {name} กรุณาเพิ่มในไฟล์ .env ในโฟลเดอร์โรงงาน",
            )
        return self.keys[name].get_secret_value()

    def redact(self, text: str) -> str:
        """Blank out every secret, in case a vendor's reply or a library's error repeats one."""
        urls = (*self.alerts.urls, *self.alerts.finished_urls, *dict(self.cluster).values())
        secrets = [secret.get_secret_value() for secret in (*self.keys.values(), *urls)]
        for secret in filter(None, secrets):
            text = text.replace(secret, "***")
        for url in dict(self.cluster).values():
            text = _without_password(text, url.get_secret_value())
        return text


def find_home(home_option: Path | None = None) -> Path:
    return (home_option or Path(os.environ.get(HOME_VARIABLE) or DEFAULT_HOME)).expanduser().resolve()


def load_settings(home: Path) -> Settings:
    """Read a factory's settings, afresh on every call, so that a mended key takes effect with no restart."""
    file, env = home / "factory.toml", home / ".env"
    try:
        written = tomllib.loads(read_text(file))
        saved = dotenv_values(stream=io.StringIO(read_text(env) if env.is_file() else ""))
    except FileNotFoundError:
        raise SetupError(f"There is no factory in {home}. Make one with: rs-factory init {home}") from None
    except (tomllib.TOMLDecodeError, UnicodeDecodeError, OSError) as error:
        raise SetupError(f"The settings in {home} cannot be read: {error}") from None
    # A key that is exported blank must not hide the one in .env, which is where our message asks for it.
    names = (*get_args(KeyName), *secret_variables(home))
    keys = {name: key for name in names if (key := (os.getenv(name) or saved.get(name) or "").strip())}
    variables = {**saved, **os.environ}
    try:
        return Settings.model_validate(_merged(written, _overrides(variables)) | {"home": home, "keys": keys})
    except ValidationError as error:
        is_a_brands = error.errors()[0]["loc"] in (("plan",), ("shop", "url"), ("shop", "currency"))
        moved = "[plan], and url and currency under [shop], belong in brands/<brand>/brand.toml."
        raise SetupError(f"{file.name}: {moved if is_a_brands else first_mistake(error, Settings)}") from None
    except SettingsError as error:
        raise SetupError(f"An {_PREFIX} variable is wrong: {error}. Write lists as JSON.") from None


class _Overridable(BaseSettings, Settings):  # type: ignore[misc]  # the two configs differ only in type
    """Gives pydantic-settings the field types that it needs to parse variables."""


def _overrides(variables: dict[str, str | None]) -> dict[str, Any]:
    ours = {name.lower(): value for name, value in variables.items() if name.upper().startswith(_PREFIX)}
    if not any("__" in name for name in ours):
        return {}
    source = EnvSettingsSource(_Overridable, env_prefix=_PREFIX, env_nested_delimiter="__")
    source.env_vars = {name: value for name, value in ours.items() if "__" in name}
    # The source skips a section that it does not know; validation must see it to name the mistake.
    named = (name.removeprefix(_PREFIX.lower()).partition("__")[0] for name in source.env_vars)
    return {section: {} for section in named} | source()


def _merged(base: dict[str, Any], over: dict[str, Any]) -> dict[str, Any]:
    return base | {
        key: _merged(base[key], value)
        if isinstance(value, dict) and isinstance(base.get(key), dict)
        else value
        for key, value in over.items()
    }


def _without_password(text: str, url: str) -> str:
    """Blank out the password of a database or a broker, which may be an ordinary word."""
    for typed in _PASSWORD_IN_URL.findall(url):
        for password in dict.fromkeys((typed, unquote(typed))):
            if _ORDINARY_WORD.fullmatch(password):
                # Blanked in a sentence, it would spoil the message, and the gap would give it away.
                word = re.escape(password)
                text = re.sub(rf"(?<=:){word}(?=@)|({_PASSWORD_LABEL}){word}(?!\w)", r"\1***", text)
            else:
                text = text.replace(password, "***")
    return text
