"""Reads the [plan] section of brand.toml. docs/how-to/planner.md explains each key."""

import re
from typing import Annotated, Any

import holidays
from pydantic import AfterValidator, BeforeValidator, Field, ValidationError, field_validator

from rs_factory.design.theme import choose_theme, theme_names
from rs_factory.errors import RowError, SetupError
from rs_factory.posting.channels import channel_of
from rs_factory.posting.schedule.days import Days, QuietDays, as_list, with_strays
from rs_factory.settings import Settings
from rs_factory.settings.brands import BrandFolder
from rs_factory.settings.mistakes import first_mistake
from rs_factory.settings.sections import Section
from rs_factory.sheet.cells import key, parse_platforms
from rs_factory.text import clean_line
from rs_factory.values import Platform

ARTICLES = "articles"


def _platform(typed: str) -> str:
    if key(typed) in (ARTICLES, "article", "บทความ"):
        return ARTICLES
    try:
        (platform,) = parse_platforms(typed)
    except (RowError, ValueError):
        raise ValueError(f"name one of {', '.join(Platform)} or {ARTICLES}") from None
    return platform.value


def _country(typed: str) -> str:
    """Return the code of two letters, since the calendar does not know a country by its others."""
    if (code := typed.strip().upper()) and code not in holidays.list_supported_countries():
        raise ValueError('write a country\'s code, such as "TH" or "US"')
    return code and holidays.country_holidays(code).country


def _count(typed: Any) -> int:
    if not str(typed).strip().removesuffix(".0").isdecimal():
        raise ValueError("write a whole number, such as 3")
    return int(float(typed))


def _listed(typed: Any) -> list[str]:
    """Split words at commas, and Thai ones at spaces too."""
    words = (word for each in as_list(typed) for word in re.split(",|(?<=[ก-๎]) (?=[ก-๎])", str(each)))
    return [word for word in words if word.strip()]


Count = Annotated[int, BeforeValidator(_count)]
Words = Annotated[
    str, BeforeValidator(lambda typed: clean_line(str(typed))), Field(min_length=1, max_length=40)
]


class OwnOccasion(Section):
    name: Words
    name_th: Annotated[str, Field(max_length=40), AfterValidator(clean_line)] = ""
    dates: Annotated[Days, Field(min_length=1)]
    lead_days: Annotated[Count, Field(le=120)] = 14
    categories: Annotated[tuple[Words, ...], BeforeValidator(_listed)] = ()
    theme: str = ""


class PlanSettings(QuietDays):
    per_week: dict[Annotated[str, AfterValidator(_platform)], Annotated[Count, Field(le=70)]] = {}
    days_ahead: Annotated[Count, Field(ge=1, le=92)] = 14
    rest_days: Annotated[Count, Field(le=365)] = 30
    country: Annotated[str, AfterValidator(_country)] = ""
    occasions: Annotated[tuple[OwnOccasion, ...], BeforeValidator(as_list)] = ()

    @field_validator("per_week", mode="wrap")
    @classmethod
    def _each_once(cls, typed: Any, read: Any) -> Any:
        if len(counts := read(typed)) < len(typed):
            raise ValueError("name each platform once")
        return counts

    def platforms(self, channel: str) -> list[str]:
        """List a week's posts on a channel by platform, mixed where two share it, as reels and instagram do."""
        counts = ((name, count) for name, count in self.per_week.items() if channel_for(name) == channel)
        return [name for _, name in sorted((n / count, name) for name, count in counts for n in range(count))]


def channel_for(platform: str) -> str:
    """Return the channel whose posts are counted together. Articles are counted apart from the website's videos."""
    return platform if platform == ARTICLES else channel_of(Platform(platform)).value


def read_plan(settings: Settings, brand: BrandFolder) -> PlanSettings:
    """Read a brand's [plan], or raise SetupError with the key that is wrong."""
    try:
        plan = PlanSettings.model_validate(with_strays(brand.file.plan, PlanSettings.model_fields))
    except ValidationError as error:
        raise _mistake(brand, first_mistake(error, PlanSettings, "plan").replace(".[key]", "")) from None
    if plan.per_week.get(ARTICLES) and not settings.articles.source:
        raise _mistake(brand, "plan.per_week.articles: first turn articles on with rs-factory init --topics.")
    for number, occasion in enumerate(plan.occasions):
        if occasion.theme and choose_theme(brand.path, occasion.theme)[1]:
            known = ", ".join(theme_names(brand.path))
            raise _mistake(brand, f"plan.occasions.{number}.theme: name one of {known}.")
    return plan


def _mistake(brand: BrandFolder, detail: str) -> SetupError:
    return SetupError(
        f"brands/{brand.path.name}/brand.toml has a mistake, so nothing is planned for that brand. {detail}",
        f"ไฟล์ brands/{brand.path.name}/brand.toml มีข้อผิดพลาด จึงไม่ได้วางแผนให้แบรนด์นี้ กรุณาแก้ไข: {detail}",
    )
