"""`rs-factory brand`: makes a shop's own brand, or changes one. Nothing is written until all input is checked."""

import io
import itertools
import shutil
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

import tomlkit
import typer
from PIL import Image

from rs_factory.cli.brand_answers import CONTACTS, Answers, checked_answers, checked_key, open_logo
from rs_factory.design.logo_look import Look, look_of
from rs_factory.errors import RowError, SetupError
from rs_factory.files import read_text, write_whole
from rs_factory.settings import Settings, find_home, load_settings
from rs_factory.settings.brand_editing import remove_sample_files, save, set_name, without_sample_values
from rs_factory.settings.brands import BrandFolder, brand_named, read_brand
from rs_factory.settings.sample_brand import SAMPLE_BRAND, SAMPLE_KEY
from rs_factory.settings.starter import copy_sample


def set_up_brand(home_option: Path | None, key: str, given: Answers) -> None:
    home = find_home(home_option)
    has_factory = (home / "factory.toml").exists()
    default = _own_default(load_settings(home)) if has_factory else ""
    before = _read(home / "brands" / checked_key(home, key))
    folder, file = before.path, before.path / "brand.toml"
    is_new = not (file.exists() and before.own_name)
    answers = checked_answers(given, before, is_new=is_new)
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
