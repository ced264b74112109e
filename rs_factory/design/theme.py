"""Reads themes, which are folders with a theme.toml. Three ship, and a brand may add its own in themes/."""

import re
import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal

import fontpkg_kanit
import fontpkg_prompt
from pydantic import AfterValidator, ConfigDict, Field, ValidationError

from rs_factory.errors import RowError, Text
from rs_factory.files import read_text
from rs_factory.settings.brands import read_brand
from rs_factory.settings.mistakes import first_mistake
from rs_factory.values import MediaFile, Value

DEFAULT, FOR_OFFERS = "stage", "sale"

_SHIPPED = Path(__file__).parent / "themes"
_FONT_FOLDERS = (fontpkg_prompt.ROOT / "files", fontpkg_kanit.ROOT / "files")


def _colour(written: str) -> str:
    if not re.fullmatch(r"#[0-9A-Fa-f]{6}|brand\.background|brand\.accent", written):
        raise ValueError('it must be a colour such as "#00A8E8", or "brand.background" or "brand.accent"')
    return written


_ThemeColour = Annotated[str, AfterValidator(_colour)]


class Theme(Value):
    """docs/reference/settings.md explains each key."""

    model_config = ConfigDict(extra="forbid")

    name: str
    tone: Literal["dark", "light", "vivid"]
    background: _ThemeColour
    accent: _ThemeColour
    backdrop: Literal["spotlight", "wall", "rays", "plain"]
    backdrop_image: MediaFile | None = None
    particles: Literal["sparkles", "confetti", "bubbles", "none"]
    font: MediaFile
    text_font: MediaFile
    lettering: Literal["foil", "marker", "poster"]
    capitals: bool
    tilt: Annotated[float, Field(ge=-6, le=6)]
    frame: Literal["arch", "card", "sticker"]
    stand: Literal["mirror", "podium", "sticker"]


def theme_names(brand_folder: Path) -> list[str]:
    return list(_folders(brand_folder))


def default_theme() -> Theme:
    """Return the default theme as it ships, whatever themes a brand has of its own."""
    return _read(_SHIPPED / DEFAULT, {})


def choose_theme(
    brand_folder: Path, name: str = "", *, on_offer: bool = False
) -> tuple[Theme, tuple[Text, ...]]:
    """Return the named theme, else the one for offers, else the brand's, with a note for each unknown name."""
    folders, notes = _folders(brand_folder), []
    for wanted in (name, FOR_OFFERS if on_offer else "", read_brand(brand_folder).file.theme, DEFAULT):
        if _key(wanted) in folders:
            break
        if wanted.strip():
            notes.append(wanted.strip()[:40])
    chosen, known = _key(wanted), ", ".join(folders)
    return _read(folders[chosen], folders), tuple(
        Text(
            f'There is no theme "{unknown}", so {chosen} was used. The themes are: {known}.',
            f'ไม่มีธีม "{unknown}" จึงใช้ธีม {chosen} แทน ธีมที่มีคือ {known}',
        )
        for unknown in dict.fromkeys(notes)
    )


def _folders(brand_folder: Path) -> dict[str, Path]:
    own = sorted((brand_folder / "themes").glob("*/theme.toml"))
    shipped = {name: _SHIPPED / name for name in (DEFAULT, "studio", FOR_OFFERS)}
    return shipped | {_key(file.parent.name): file.parent for file in own}


def _key(name: str) -> str:
    return "-".join(name.casefold().replace("_", " ").replace("-", " ").split())


def _read(folder: Path, folders: dict[str, Path]) -> Theme:
    try:
        return Theme.model_validate(_keys(folder, folders) | {"name": _key(folder.name)})
    except (ValueError, OSError) as error:
        file = "/".join((*folder.parts[-4:], "theme.toml"))
        raise RowError.to_mend(
            f"{file} has a mistake. Mend it",
            f"ไฟล์ {file} มีข้อผิดพลาด กรุณาแก้ไข",
            detail=first_mistake(error, Theme) if isinstance(error, ValidationError) else str(error),
        ) from None


def _keys(folder: Path, folders: dict[str, Path]) -> dict[str, Any]:
    """Read a folder's theme.toml, and fill its missing keys from the theme that it extends."""
    keys = tomllib.loads(read_text(folder / "theme.toml"))
    for key in keys.keys() & {"font", "text_font"}:
        keys[key] = _font(str(keys[key]), folder)
    if "backdrop_image" in keys:
        keys["backdrop_image"] = _picture(str(keys["backdrop_image"]), folder)
    if folder.parent == _SHIPPED:
        return keys
    # With itself left out, a theme may extend the shipped one that it replaces, and a circle ends.
    others = _folders(_SHIPPED) | {name: other for name, other in folders.items() if other != folder}
    own_name = _key(folder.name)
    parent = _key(str(keys.pop("extends", own_name if own_name in others else DEFAULT)))
    if parent not in others:
        raise ValueError(f"extends: it must be one of {', '.join(others)}.")
    return dict(_read(others[parent], others)) | keys


def _font(name: str, folder: Path) -> Path:
    for file in (folder / name, *(fonts / f"{name}.ttf" for fonts in _FONT_FOLDERS)):
        if file.is_file():
            from rs_factory.design.fonts import font_at

            if not font_at(file).has_glyphs:
                raise ValueError(f"{name} is not a TrueType or OpenType font.")
            return file
    raise ValueError(f"{name} is neither a file in the theme's folder nor a font such as Prompt-Bold.")


def _picture(name: str, folder: Path) -> Path | None:
    from rs_factory.media.images import check_image

    if not name:
        return None
    if not (folder / name).is_file():
        raise ValueError(f"backdrop_image: the theme's folder has no {name}.")
    check_image(
        folder / name, Text(f"The backdrop of the theme {folder.name}", f"ภาพพื้นหลังของธีม {folder.name}")
    )
    return folder / name
