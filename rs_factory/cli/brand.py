"""`rs-factory brand`: makes a shop's own brand, or changes one. Nothing is written until all input is checked."""

import io
import itertools
import os
import re
import shutil
import sys
import tempfile
import unicodedata
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

import tomlkit
import typer
from PIL import Image

from rs_factory.design.logo_look import Look, look_of
from rs_factory.errors import RowError, SetupError, Text
from rs_factory.files import read_text, safe_name, write_whole
from rs_factory.media.images import MAX_MEGAPIXELS, open_upright
from rs_factory.media.logos import read_logo
from rs_factory.settings import Settings, find_home, load_settings
from rs_factory.settings.brand_editing import remove_sample_files, save, set_name, without_sample_values
from rs_factory.settings.brands import BrandFolder, brand_named, plain_key, read_brand
from rs_factory.settings.sample_brand import (
    SAMPLE_BRAND,
    SAMPLE_KEY,
    is_sample_contact,
    is_sample_logo,
    is_sample_name,
)
from rs_factory.settings.starter import copy_sample

# By the option's name. One that was not given is absent, and an empty one clears a contact.
Answers = dict[str, str]
CONTACTS = ("phone", "line", "website")
_QUESTIONS = {
    "language": "Language of the messages in the sheet / ภาษาของข้อความในชีต (th, en)",
    "name": "The shop's name / ชื่อร้าน",
    "phone": "Phone / เบอร์โทร",
    "line": "LINE id / ไอดีไลน์",
    "website": "Website / เว็บไซต์",
    "logo": "Logo file / ไฟล์โลโก้",
}
_FORMS = {
    "language": ("th|en", "th or en"),
    "name": (r".*\w.*", "the name that customers know"),
    "phone": (r"(?:\D*\d){4}.*", "a number such as 081-234-5678"),
    "line": (r".*\w.*", "an id such as @myshop"),
    "website": (
        r"(?i)(?:https?://)?[^\s/:@<>\"]+\.[^\s/:@<>\"]+(?::\d+)?(?:/\S*)?",
        "an address such as myshop.com",
    ),
}
_KEY = re.compile(r"[^\W_][\w\u0e31-\u0e4e-]{0,39}")
_LONGEST = 120
_LARGEST_LOGO_BYTES = 100_000_000
_LOGO_SIDE = 1000


def set_up_brand(home_option: Path | None, key: str, given: Answers) -> None:
    home = find_home(home_option)
    has_factory = (home / "factory.toml").exists()
    default = _own_default(load_settings(home)) if has_factory else ""
    before = _read(home / "brands" / _checked_key(home, key))
    folder, file = before.path, before.path / "brand.toml"
    is_new = not (file.exists() and before.own_name)
    answers = _checked_answers(given, before, is_new=is_new)
    logo = open_logo(Path(answers["logo"])) if answers.get("logo") else None
    if not has_factory:
        copy_sample(home)
        typer.echo(f"Made a factory in {home}.")

    written = read_text(file if file.exists() else SAMPLE_BRAND / "brand.toml")
    document = without_sample_values(written) if is_new else tomlkit.parse(written)
    if "name" in answers:
        set_name(document, answers["name"])
    for kind in CONTACTS:
        if kind in answers:
            document.setdefault("contacts", {})[kind] = answers[kind]
    sample = None if default or "post" in document else _sample_in_use(home, folder)
    if sample:
        document.update({key: sample[key] for key in ("review", "post") if sample.get(key)})
    old_logo = _own_logo(before)
    if shown := logo or (old_logo if is_new else None):
        _set_look(document, look_of(shown), old_logo)
    if is_new:
        remove_sample_files(folder)
    if logo:
        _save_logo(folder, document, logo)
    save(file, document)
    _update_shop(home, default or folder.name, answers.get("language", ""))
    if sample and "post" in sample:
        del sample["post"]
        save(_sample_file(home), sample)
        typer.echo(f"The accounts and times under [post] were moved here from brands/{SAMPLE_KEY}.")
    _say_what_is_set(read_brand(folder), load_settings(home), is_new=is_new)


def _read(folder: Path) -> BrandFolder:
    try:
        return read_brand(folder)
    except RowError as error:
        raise SetupError(
            f"{folder / 'brand.toml'} has a mistake. Mend it, then repeat this command.", detail=error.detail
        ) from None


def _own_default(settings: Settings) -> str:
    """Return the folder of the default brand, or blank if that is the sample."""
    try:
        usual = brand_named(settings, "")
    except RowError as error:
        # A mistake in the default brand's file must not hand its rows to another brand.
        return settings.shop.default_brand if error.detail else ""
    return usual.path.name if usual.own_name else ""


def _sample_file(home: Path) -> Path:
    return home / "brands" / SAMPLE_KEY / "brand.toml"


def _sample_in_use(home: Path, replacement: Path) -> tomlkit.TOMLDocument | None:
    """Read the sample's brand.toml, where a shop that tried the sample may have put its accounts."""
    file = _sample_file(home)
    with suppress(RowError):
        if file.parent != replacement and not read_brand(file.parent).own_name:
            return tomlkit.parse(read_text(file))
    return None


def _own_logo(brand: BrandFolder) -> Image.Image | None:
    with suppress(SetupError):
        return open_logo(brand.path / brand.logo)
    return None


def _set_look(document: tomlkit.TOMLDocument, look: Look, old_logo: Image.Image | None) -> None:
    """Keep a colour or a theme that a person chose: one that is neither the usual nor the old logo's."""
    unchosen = [asdict(Look()), *([asdict(look_of(old_logo))] if old_logo else [])]
    for key, value in asdict(look).items():
        if key not in document or any(document[key] == each[key] for each in unchosen):
            document[key] = value
        elif document[key] != value:
            typer.echo(f'Your own {key} is kept. The logo suggests "{value}".')


def _save_logo(folder: Path, document: tomlkit.TOMLDocument, logo: Image.Image) -> None:
    logo.save(content := io.BytesIO(), "PNG")
    file = folder / "logo.png"
    if file.exists() and file.read_bytes() != content.getvalue():
        names = (folder / f"old-logo-{number}.png" for number in itertools.count(1))
        kept = shutil.copyfile(file, next(name for name in names if not name.exists()))
        typer.echo(f"The logo that was there is kept as {kept.name}.")
    write_whole(file, content.getvalue())
    if (named := document.get("logo", file.name)) != file.name:
        document["logo"] = tomlkit.item(file.name).comment(f"was {str(named)!r}")


def _update_shop(home: Path, default_brand: str, language: str) -> None:
    document = tomlkit.parse(written := read_text(home / "factory.toml"))
    shop = document.setdefault("shop", {})
    for key, value in {"default_brand": default_brand, "language": language}.items():
        if value and shop.get(key) != value:
            shop[key] = value
    if tomlkit.dumps(document) != written:
        save(home / "factory.toml", document)


def _say_what_is_set(folder: BrandFolder, settings: Settings, *, is_new: bool) -> None:
    brand, key = folder.in_language(settings.shop.language), folder.path.name
    contacts = ", ".join(filter(None, dict(brand.contacts).values())) or "no contacts"
    look = f"colours {brand.background_colour} and {brand.accent_colour}"
    typer.echo(f"{brand.name} is in {folder.path}: {contacts}; {folder.logo or 'no logo'}; {look}.")
    if _own_default(settings) == key:
        typer.echo("A row with an empty brand cell is this brand's.")
    else:
        typer.echo(
            f"The default brand is {settings.shop.default_brand}. For this one, type {key} in the brand cell."
        )
    if not is_new:
        return
    if key == SAMPLE_KEY:
        typer.echo(
            "The sample's made-up products are now this brand's too. Delete their rows from the sheet."
        )
    elif (folder.path.with_name(SAMPLE_KEY)).is_dir():
        typer.echo(
            f'Rows whose brand cell says "{SAMPLE_KEY}" stay as they are. You may delete the sample\'s.'
        )
    typer.echo(
        "Put what may be published in its public.md. Its knowledge.md guides a model, and stays private."
    )
    typer.echo(f'Next: add a row to {settings.sheet.source}, then: rs-factory run --home "{settings.home}"')


def _checked_key(home: Path, key: str) -> str:
    """Return the folder's name. A key that differs from one only in case or dashes means that folder."""
    folders = sorted(path.name for path in (home / "brands").glob("[!.]*") if path.is_dir())
    if key in folders:
        return key
    if not _KEY.fullmatch(key) or safe_name(key) != key:
        raise SetupError(
            "KEY names the brand's folder. Use up to 40 letters, digits and dashes, such as my-shop."
        )
    if (home / "brands" / key).is_file():
        raise SetupError(f"brands/{key} is a file. Move it, or choose another KEY.")
    return next((name for name in folders if plain_key(name) == plain_key(key)), key)


def _checked_answers(given: Answers, brand: BrandFolder, *, is_new: bool) -> Answers:
    """Check the options, and ask for what is missing. An existing brand is asked only if none is given."""
    answers = {option: _checked(option, typed) for option, typed in given.items()}
    if sys.stdin and sys.stdin.isatty() and (is_new or not given):
        has = {kind for kind, each in brand.file.contacts if each and not is_sample_contact(each)}
        has |= {"logo"} if brand.logo and not is_sample_logo(brand.path / brand.logo) else set()
        has |= set() if is_new else {"language", "name"}
        missing = [option for option in _QUESTIONS if option not in answers and option not in has]
        answers |= {option: answer for option in missing if (answer := _ask(option))}
    if is_new and "name" not in answers:
        raise SetupError(f'Give the shop\'s name: rs-factory brand {brand.path.name} --name "My Shop"')
    return answers


def _ask(option: str) -> str:
    question = _QUESTIONS[option] + ("" if option == "name" else " [Enter skips]")
    while True:
        typed = typer.prompt(question, default="", show_default=False)
        try:
            answer = _checked(option, typed)
            if option == "logo" and answer:
                open_logo(Path(answer))
        except SetupError as error:
            typer.echo(error, err=True)
        else:
            return answer


def _checked(option: str, typed: str) -> str:
    typed = typed.strip()
    if option == "logo":
        # A file that is dragged onto a terminal arrives in quotes, or with its spaces escaped.
        forms = (typed, typed.strip("'\""), typed.replace("\\ ", " "))
        return next(filter(os.path.isfile, map(os.path.expanduser, forms)), typed)
    if len(typed) > _LONGEST or any(unicodedata.category(each) in ("Cc", "Cs", "Zl", "Zp") for each in typed):
        raise SetupError(f"--{option} must be one line of plain text, of up to {_LONGEST} characters.")
    form, example = _FORMS[option]
    if (typed or option == "name") and not re.fullmatch(form, typed):
        raise SetupError(f'"{typed}" will not do for --{option}. Give {example}.')
    if is_sample_name(typed) or is_sample_contact(typed):
        raise SetupError(f'"{typed}" is the sample\'s, and is made up. Give your own for --{option}.')
    return typed


def open_logo(file: Path) -> Image.Image:
    """Open a logo as a video will show it, or raise SetupError."""
    if not file.is_file():
        raise SetupError(f"There is no logo file at {file}.")
    if is_sample_logo(file):
        raise SetupError(f"{file} is the sample's logo. Give your own.")
    if file.stat().st_size > _LARGEST_LOGO_BYTES:
        raise SetupError(
            f"The logo {file} is over {_LARGEST_LOGO_BYTES // 1_000_000} MB. Save a smaller copy."
        )
    unreadable = (
        f"The logo {file} cannot be read. Save it as PNG, JPEG or SVG, up to {MAX_MEGAPIXELS} megapixels."
    )
    with tempfile.TemporaryDirectory() as scratch:
        try:
            picture, notes = read_logo(shutil.copyfile(file, Path(scratch, "logo")), Text("The logo", "โลโก้"))
        except RowError:
            raise SetupError(unreadable) from None
        if picture is None:
            raise SetupError(unreadable)
        logo = open_upright(picture, longest_side=_LOGO_SIDE)
    if logo.mode == "RGBA" and not logo.getbbox():
        raise SetupError(f"The logo {file} is blank.")
    if notes:
        typer.echo("The logo's text was drawn in another typeface. Give a PNG to keep its own.")
    return logo
