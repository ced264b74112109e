"""The sections of brand.toml that name accounts: [post] and [shop]. The how-to pages explain each key."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from datetime import time
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import urlsplit

from pydantic import AfterValidator, BeforeValidator, Field, PositiveFloat, model_validator

from rs_factory.files import read_text
from rs_factory.settings.sections import Section
from rs_factory.values import Platform

_TIME = re.compile(r"(\d{1,2})(?:[:.](\d\d))?(?::00)?\s*(am|pm|น\.?)?", re.IGNORECASE)
_NOT_ON_ZERNIO = (Platform.REELS, Platform.SHORTS, Platform.LINE, Platform.SQUARE, Platform.WEBSITE)
# By Zernio's names, which have no underscore.
ZERNIO_NETWORKS = {each.replace("_", ""): each for each in Platform if each not in _NOT_ON_ZERNIO}


def _time_of_day(typed: Any) -> time:
    if found := _TIME.fullmatch(str(typed).strip()):
        hour, minute, half = int(found[1]), int(found[2] or 0), (found[3] or "").lower()
        if half in ("am", "pm") and 1 <= hour <= 12:
            return time(hour % 12 + 12 * (half == "pm"), minute)
        if found[2] and half not in ("am", "pm") and hour < 24:
            return time(hour, minute)
    raise ValueError('write each time in quotes, as "19:00"')


def _times(typed: Any) -> tuple[time, ...]:
    listed = typed if isinstance(typed, list | tuple) else str(typed).split(",")
    return tuple(sorted(set(map(_time_of_day, listed))))


def _variable(name: str) -> str:
    if not re.fullmatch(r"[A-Z][A-Z0-9_]{0,63}", name):
        raise ValueError("give the name of a variable in .env, in capitals, and put the secret itself there")
    return name


def _currency(typed: str) -> str:
    if not re.fullmatch("([A-Z]{3})?", code := typed.strip().upper()):
        raise ValueError('write a code of three letters, such as "THB" or "USD"')
    return code


def _address(typed: str) -> str:
    typed = typed.strip()
    parts = urlsplit(typed if "://" in typed else f"https://{typed}")
    if parts.scheme not in ("http", "https") or not parts.hostname or re.search(r"[@\s]", parts.netloc):
        raise ValueError("write an address such as https://shop.example, with no password in it")
    if parts.scheme == "http" and not re.fullmatch(r"localhost|127(\.\d+){3}|::1", parts.hostname):
        raise ValueError("the address must begin with https://")
    _ = parts.port  # raises for one that is no number
    return f"{parts.scheme}://{parts.netloc}{parts.path}".rstrip("/")


def site_address(typed: str) -> str:
    """Return a site's address without the admin path, which people copy while they are signed in."""
    return re.sub(r"/(wp-admin|wp-json|wp-login\.php|index\.php)(/.*)?$", "", _address(typed))


def _network(typed: str) -> Platform:
    name = re.sub("[ _-]", "", typed.lower())
    if network := ZERNIO_NETWORKS.get("twitter" if name == "x" else name):
        return network
    raise ValueError(f"Zernio posts to {', '.join(ZERNIO_NETWORKS.values())}")


Network = Annotated[Platform, BeforeValidator(_network)]
Times = Annotated[tuple[time, ...], BeforeValidator(_times)]
Variable = Annotated[str, AfterValidator(_variable)]
Address = Annotated[str, AfterValidator(_address)]
Id = Annotated[str, BeforeValidator(lambda typed: str(typed).strip()), Field(pattern=r"^[A-Za-z0-9_-]*$")]


class Account(Section):
    # Left out, the times of [post] hold.
    times: Times | None = None
    timeout_seconds: PositiveFloat = 120


class YouTube(Account):
    category_id: Id = "22"
    base_url: Address = "https://www.googleapis.com"


class Meta(Account):
    page_id: Annotated[Id, Field(min_length=1)]
    instagram_id: Id = ""
    token_env: Variable = "META_PAGE_TOKEN"
    user_token_env: Variable = "META_USER_TOKEN"
    base_url: Address = "https://graph.facebook.com/v27.0"


class ZernioKey(Account):
    key_env: Variable = "ZERNIO_API_KEY"
    base_url: Address = "https://zernio.com/api/v1"
    # Zernio answers only when the network has.
    timeout_seconds: PositiveFloat = 300


class ZernioAccount(ZernioKey):
    account_id: Annotated[Id, Field(min_length=1)]
    # Zernio's own settings for the network, such as Pinterest's boardId.
    options: dict[str, Any] = {}


class Zernio(ZernioKey):
    accounts: dict[Network, Annotated[Id, Field(min_length=1)]] = {}
    options: dict[Network, dict[str, Any]] = {}

    @model_validator(mode="before")
    @classmethod
    def _no_stray_account(cls, keys: Any) -> Any:
        if isinstance(keys, dict) and (strays := keys.keys() & set(ZERNIO_NETWORKS.values())):
            raise ValueError(f"put {min(strays)} under the heading [post.zernio.accounts]")
        return keys

    def account(self, network: Platform) -> ZernioAccount:
        shared = {name: getattr(self, name) for name in ZernioKey.model_fields}
        return ZernioAccount.model_construct(
            account_id=self.accounts[network], options=self.options.get(network, {}), **shared
        )


class PublicFolder(Section):
    # A folder that a web server shows at that address. Left out, the files go to the brand's WordPress.
    public_folder: str = ""
    public_url: Address | None = None


class Line(Account, PublicFolder):
    token_env: Variable = "LINE_CHANNEL_TOKEN"
    base_url: Address = "https://api.line.me/v2/bot"


class WordPress(Account):
    url: Annotated[str, AfterValidator(site_address)]
    user: Annotated[str, Field(min_length=1)]
    password_env: Variable = "WORDPRESS_PASSWORD"


class Posting(PublicFolder):
    times: Times = (time(11, 30), time(19))
    auto: bool = False
    youtube: YouTube | None = None
    meta: Meta | None = None
    zernio: Zernio | None = None
    tiktok: ZernioAccount | None = None
    line: Line | None = None
    wordpress: WordPress | None = None

    def accounts(self) -> Iterator[tuple[str, Account]]:
        """List each account with the channel that it reaches, those of [post.zernio] first."""
        if self.zernio:
            yield from ((network, self.zernio.account(network)) for network in self.zernio.accounts)
        sections = {
            "youtube": self.youtube,
            "facebook": self.meta,
            "instagram": self.meta if self.meta and self.meta.instagram_id else None,
            "tiktok": self.tiktok,
            "line": self.line,
            "website": self.wordpress,
        }
        yield from ((channel, section) for channel, section in sections.items() if section)


class WebShop(Section):
    """The [shop] section."""

    url: Annotated[str, AfterValidator(site_address)]
    # For a shop that does not say.
    currency: Annotated[str, AfterValidator(_currency)] = ""
    key_env: Variable = "WOOCOMMERCE_KEY"
    secret_env: Variable = "WOOCOMMERCE_SECRET"


def secret_variables(home: Path) -> set[str]:
    """Return every variable that holds a secret of some brand's account, whatever else is wrong with its file."""
    models = (Meta, Zernio, Line, WordPress, WebShop)
    names = {f.default for model in models for key, f in model.model_fields.items() if key.endswith("_env")}
    for file in home.glob("brands/*/brand.toml"):
        with suppress(OSError, ValueError, AttributeError):
            written = tomllib.loads(read_text(file))
            sections = (written.get("shop"), *written.get("post", {}).values())
            tables = (section for section in sections if isinstance(section, dict))
            names |= {str(name) for table in tables for key, name in table.items() if key.endswith("_env")}
    return names
