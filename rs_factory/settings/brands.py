"""Finds a brand's folder from a cell, and reads its brand.toml."""

import difflib
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, PositiveInt, ValidationError

from rs_factory.errors import Language, RowError, Text
from rs_factory.files import read_text
from rs_factory.settings import Settings
from rs_factory.settings.mistakes import first_mistake
from rs_factory.settings.posting import Posting, WebShop
from rs_factory.settings.sample_brand import (
    is_sample_contact,
    is_sample_line,
    is_sample_logo,
    is_sample_name,
    without_sample,
)
from rs_factory.settings.sections import Section
from rs_factory.values import LONGEST_VIDEO, SHORTEST_VIDEO, Brand, Contacts

Colour = Annotated[str, Field(pattern=r"^#[0-9A-Fa-f]{6}$")]
_NO_BRAND = Brand(key="", name="")
# Best first. The last four cannot be drawn, and are found so that a note can say so.
_LOGO_SUFFIXES = "png webp jpg jpeg svg gif avif heic tif tiff bmp pdf ai eps psd"
_LEFT_BY_WINDOWS = ("desktop.ini", "thumbs.db")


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
    theme: str = ""
    video_seconds: Annotated[int, Field(ge=SHORTEST_VIDEO, le=LONGEST_VIDEO)] | None = None
    # Each is a path inside the brand's folder or a link. Left out, the usual file is used if it is there.
    knowledge: str = ""
    public: str = ""
    logo: str = ""
    music: str = ""
    background_colour: Colour = _NO_BRAND.background_colour
    accent_colour: Colour = _NO_BRAND.accent_colour
    banned_claims: tuple[str, ...] = ()
    unbroken_words: tuple[str, ...] = ()
    location_code: PositiveInt | None = None
    contacts: ContactsTable = ContactsTable()
    en: Wording = Wording()
    th: Wording = Wording()
    post: Posting = Posting()
    # These two are checked where they are used, so that a mistake in one stops no row.
    plan: Any = None
    shop: Any = None


@dataclass(frozen=True)
class BrandFolder:
    path: Path
    file: BrandFile
    # Notes for the row whose cell named this brand.
    notes: tuple[Text, ...] = ()

    @property
    def knowledge(self) -> str:
        return self.file.knowledge or self._if_there("knowledge.md", "knowledge.txt")

    @property
    def public(self) -> str:
        return self.file.public or self._if_there("public.md", "public.txt")

    @property
    def own_name(self) -> str:
        """A name that the brand goes by and that is not the sample's. Blank for the sample's brand."""
        return next((name for name in (self._name("en"), self._name("th")) if not is_sample_name(name)), "")

    @property
    def logos(self) -> list[str]:
        """Every logo that the folder names or holds, best first."""
        usual = self._all_there(*(f"logo.{suffix}" for suffix in _LOGO_SUFFIXES.split()))
        return [self.file.logo, *usual] if self.file.logo else usual

    @property
    def logo(self) -> str:
        """The logo to use. The sample's is used only beside the sample's name, and only if there is no other."""
        logos = self.logos
        own = (logo for logo in logos if not is_sample_logo(self.path / logo))
        return next(own, "") or ("" if self.own_name or not logos else logos[0])

    @property
    def music(self) -> str:
        return self.file.music or ("music" if self._tracks() else "")

    def read_web_shop(self) -> WebShop | None:
        """Read the [shop] section, which is checked only now, so that a mistake in it stops no row."""
        try:
            return None if self.file.shop is None else WebShop.model_validate(self.file.shop)
        except ValidationError as error:
            file, mistake = f"brands/{self.path.name}/brand.toml", first_mistake(error, WebShop, "shop")
            raise RowError(
                f"{file} has a mistake, so the shop is not read. {mistake}",
                f"ไฟล์ {file} มีข้อผิดพลาด ระบบจึงไม่อ่านข้อมูลร้าน กรุณาแก้ไข {mistake}",
            ) from None

    def track_called(self, typed: str) -> str:
        """Return the path of the track in music/ that a cell names, with or without its suffix, or else blank."""
        named = (
            track for track in self._tracks() if plain_key(typed) in map(plain_key, (track.name, track.stem))
        )
        return next((f"music/{track.name}" for track in named if typed), "")

    def in_language(self, language: Language, knowledge: str = "", public: str = "") -> Brand:
        """Return the brand in one language. If the shop has its own name, all that is the sample's is left out."""
        file = self.file
        wording = file.th if language == "th" else file.en
        brand = Brand(
            key=self.path.name,
            name=self._name(language),
            knowledge=knowledge,
            public=public,
            contacts=Contacts(**dict(file.contacts)),
            **wording.model_dump(exclude={"name"}),
            **file.model_dump(
                include={"background_colour", "accent_colour", "banned_claims", "unbroken_words"}
            ),
        )
        return without_sample(brand, own_name) if (own_name := self.own_name) else brand

    def _name(self, language: Language) -> str:
        file = self.file
        wording = file.th if language == "th" else file.en
        return wording.name or file.name or file.en.name or file.th.name or self.path.name

    def _if_there(self, *names: str) -> str:
        return next(iter(self._all_there(*names)), "")

    def _all_there(self, *names: str) -> list[str]:
        there = {file.name.casefold(): file.name for file in self.path.glob("*") if file.is_file()}
        return [there[name] for name in names if name in there]

    def _tracks(self) -> list[Path]:
        found = (file for file in (self.path / "music").glob("*") if not file.name.startswith("."))
        return sorted(file for file in found if file.name.casefold() not in _LEFT_BY_WINDOWS)


def sample_parts(folder: BrandFolder, language: Language) -> list[Text]:
    """Name what of the sample's would go out in this brand's posts. It is nothing for a shop's own brand."""
    if folder.own_name:
        return []
    brand = folder.in_language(language)
    would_go_out = {
        Text("name", "ชื่อร้าน"): True,
        Text("contacts", "ช่องทางติดต่อ"): any(is_sample_contact(each) for _, each in brand.contacts),
        Text("facts", "ข้อมูลร้าน"): any(map(is_sample_line, (brand.tagline, *brand.facts))),
        Text("logo", "โลโก้"): is_sample_logo(folder.path / folder.logo),
    }
    return [part for part, goes_out in would_go_out.items() if goes_out]


def brand_folders(settings: Settings) -> list[Path]:
    found = (settings.home / "brands").glob("*")
    return sorted(path for path in found if path.is_dir() and not path.name.startswith("."))


def readable_brands(settings: Settings) -> Iterator[BrandFolder]:
    for path in brand_folders(settings):
        with suppress(RowError):  # its rows and `doctor` name the mistake
            yield read_brand(path)


def find_brand(settings: Settings, typed: str) -> BrandFolder:
    """Find the brand for a row's cell. A maker's name, which feeds put there, counts as blank, with a note."""
    folders = brand_folders(settings)
    if not typed or _folders_called(typed, folders) or not (len(folders) == 1 or settings.shop.default_brand):
        return brand_named(settings, typed)
    usual = brand_named(settings, "")
    if any(_may_mean(typed, folder) for folder in folders if folder != usual.path):
        return brand_named(settings, typed)
    name, used = " ".join(typed.split())[:60], usual.path.name
    note = Text(
        f'"{name}" is not one of the folders in brands/, so it was taken for the maker, and the brand is {used}.',
        f'"{name}" ไม่ใช่ชื่อโฟลเดอร์ใน brands/ ระบบจึงถือว่าเป็นชื่อผู้ผลิต และใช้แบรนด์ {used}',
    )
    return replace(usual, notes=(note,))


def _may_mean(typed: str, folder: Path) -> bool:
    """Return whether a typed name could be a slip for this brand's name, or a part of it."""
    names, plain = {plain_key(folder.name), *_names_in(folder)}, plain_key(typed)
    return any(plain in name or name in plain for name in names) or bool(
        difflib.get_close_matches(plain, names)
    )


def brand_named(settings: Settings, typed: str) -> BrandFolder:
    """Find a brand by its folder or by its name. Blank means the default brand, or the only one."""
    folders = brand_folders(settings)
    if not folders:
        raise RowError.to_mend(
            "The factory has no brand. Make yours with rs-factory brand",
            "ยังไม่มีแบรนด์ กรุณาสร้างด้วยคำสั่ง rs-factory brand",
        )
    named = typed or settings.shop.default_brand
    fitting = _folders_called(named, folders) if named else folders
    if len(fitting) == 1:
        return read_brand(fitting[0])
    if not named:
        wrong = Text("The brand cell is empty.", "ยังไม่ได้ระบุแบรนด์")
    elif fitting:
        wrong = Text(f'More than one brand is called "{named}".', f'มีหลายแบรนด์ที่ชื่อ "{named}"')
    else:
        wrong = Text(f'There is no brand "{named}".', f'ไม่พบแบรนด์ "{named}"')
    known = ", ".join(folder.name for folder in fitting or folders)
    raise RowError.to_mend(
        f"{wrong.en} Type one of the folders in brands/ ({known})",
        f"{wrong.th} กรุณาพิมพ์ชื่อโฟลเดอร์ใน brands/ ({known})",
    )


def _folders_called(name: str, folders: list[Path]) -> list[Path]:
    return (
        [folder for folder in folders if folder.name == name]
        or [folder for folder in folders if plain_key(folder.name) == plain_key(name)]
        or [folder for folder in folders if plain_key(name) in _names_in(folder)]
    )


def _names_in(folder: Path) -> set[str]:
    try:
        file = read_brand(folder).file
    except RowError:
        return set()  # one brand's mistake must not stop the others
    return {plain_key(name) for name in (file.name, file.en.name, file.th.name) if name}


def read_brand(folder: Path) -> BrandFolder:
    file = folder / "brand.toml"
    try:
        written = tomllib.loads(read_text(file)) if file.exists() else {}
        return BrandFolder(folder, BrandFile.model_validate(written))
    except (ValueError, OSError) as error:
        raise RowError.to_mend(
            f"brands/{folder.name}/brand.toml has a mistake. Mend it",
            f"ไฟล์ brands/{folder.name}/brand.toml มีข้อผิดพลาด กรุณาแก้ไข",
            detail=first_mistake(error, BrandFile) if isinstance(error, ValidationError) else str(error),
        ) from None


def plain_key(name: str) -> str:
    return "".join(name.casefold().replace("-", "").replace("_", "").split())
