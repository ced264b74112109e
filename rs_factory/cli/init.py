"""`rs-factory init`: a factory folder, and optionally a Google Sheet made ready for it."""

from pathlib import Path

import tomlkit
import typer

from rs_factory.settings import find_home, load_settings
from rs_factory.starter import copy_sample


def init_factory(named: Path | None, sheet_link: str) -> None:
    home = find_home(named)
    added = copy_sample(home)
    typer.echo(f"Added {len(added)} files to {home}." if added else f"{home} already has every file.")
    if sheet_link:
        _use_sheet(home, sheet_link)
    typer.echo(f'Next: rs-factory run --home "{home}"')


def _use_sheet(home: Path, link: str) -> None:
    from rs_factory.sheet.google import prepare

    settings = load_settings(home)
    prepare(settings.model_copy(update={"sheet": settings.sheet.model_copy(update={"source": link})}))
    file = home / "factory.toml"
    document = tomlkit.parse(file.read_text(encoding="utf-8-sig"))
    document.setdefault("sheet", {})["source"] = link
    (unfinished := file.with_suffix(".part")).write_text(tomlkit.dumps(document), encoding="utf-8")
    unfinished.replace(file)
    typer.echo("The Google Sheet is ready, and factory.toml now names it.")
