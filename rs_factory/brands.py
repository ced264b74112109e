"""A brand's folder: finding it from a cell, and reading its brand.toml."""

import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from pydantic import Field, ValidationError

from rs_factory.errors import Language, RowError
from rs_factory.models import Brand, Contacts
from rs_factory.settings import Settings
from rs_factory.settings.mistakes import first_mistake
from rs_factory.settings.sections import Section

Colour = Annotated[str, Field(pattern=r"^#[0-9A-Fa-f]{6}$")]
_NO_BRAND = Brand(key="", name="")


class ContactsTable(Section):
    phone: str = ""
    line: str = ""
    website: str = ""


class Wording(Section):
    name: str = ""
    tagline: str = ""
    facts: tuple[str, ...] = ()
    call_to_action: str = ""
    hashtags: tuple[str, ...] = ()
    pronounce: dict[str, str] = {}
    voice_id: str = ""


class BrandFile(Section):
    name: str = ""
    review: bool = False
    # Each is a path inside the brand's folder or a link. Left out, the usual file is used if it is there.
    knowledge: str = ""
    logo: str = ""
    music: str = ""
    background_colour: Colour = _NO_BRAND.background_colour
    accent_colour: Colour = _NO_BRAND.accent_colour
    banned_claims: tuple[str, ...] = ()
    unbroken_words: tuple[str, ...] = ()
    contacts: ContactsTable = ContactsTable()
    en: Wording = Wording()
    th: Wording = Wording()


@dataclass(frozen=True)
class BrandFolder:
    path: Path
    file: BrandFile

    @property
    def knowledge(self) -> str:
        return self.file.knowledge or self._if_there("knowledge.md")

    @property
    def logo(self) -> str:
        return self.file.logo or self._if_there("logo.png")

    @property
    def music(self) -> str:
        has_tracks = any(not track.name.startswith(".") for track in (self.path / "music").glob("*"))
        return self.file.music or ("music" if has_tracks else "")

    def speaking(self, language: Language, knowledge: str) -> Brand:
        file = self.file
        wording = file.th if language == "th" else file.en
        return Brand(
            key=self.path.name,
            name=wording.name or file.name or file.en.name or file.th.name or self.path.name,
            knowledge=knowledge,
            contacts=Contacts(**dict(file.contacts)),
            **wording.model_dump(exclude={"name"}),
            **file.model_dump(
                include={"background_colour", "accent_colour", "banned_claims", "unbroken_words"}
            ),
        )

    def _if_there(self, name: str) -> str:
        return name if (self.path / name).is_file() else ""


def brand_folders(settings: Settings) -> list[Path]:
    found = (settings.home / "brands").glob("*")
    return sorted(path for path in found if path.is_dir() and not path.name.startswith("."))


def find_brand(settings: Settings, typed: str) -> BrandFolder:
    """The brand that a cell names, by its folder or by its name. Blank means the default, or the only one."""
    folders = brand_folders(settings)
    wanted = _plain(typed or settings.shop.default_brand)
    if not wanted and len(folders) == 1:
        return read_brand(folders[0])
    for folder in folders:
        if _plain(folder.name) == wanted:
            return read_brand(folder)
    for folder in folders if wanted else ():
        try:
            brand = read_brand(folder)
        except RowError:
            continue  # one brand's mistake must not stop the others
        if wanted in map(_plain, (brand.file.name, brand.file.en.name, brand.file.th.name)):
            return brand
    known = ", ".join(folder.name for folder in folders) or "-"
    named = typed or settings.shop.default_brand
    raise RowError(
        (f'There is no brand "{named}". ' if named else "The brand cell is empty. ")
        + f"Type one of the folders in brands/ ({known}), then set the status to pending.",
        (f'ไม่พบแบรนด์ "{named}" ' if named else "ยังไม่ได้ระบุแบรนด์ ")
        + f"กรุณาพิมพ์ชื่อโฟลเดอร์ใน brands/ ({known}) แล้วตั้งสถานะเป็น รอทำ",
    )


def read_brand(folder: Path) -> BrandFolder:
    file = folder / "brand.toml"
    try:
        written = tomllib.loads(file.read_text(encoding="utf-8-sig")) if file.exists() else {}
        return BrandFolder(folder, BrandFile.model_validate(written))
    except (ValueError, OSError) as error:
        raise RowError(
            f"brands/{folder.name}/brand.toml has a mistake. Mend it, then set the status to pending.",
            f"ไฟล์ brands/{folder.name}/brand.toml มีข้อผิดพลาด กรุณาแก้ไข แล้วตั้งสถานะเป็น รอทำ",
            detail=first_mistake(error, BrandFile) if isinstance(error, ValidationError) else str(error),
        ) from None


def _plain(name: str) -> str:
    return "".join(name.casefold().replace("-", "").replace("_", "").split())
