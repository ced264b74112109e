"""`rs-factory login`."""

from pathlib import Path

import typer

from rs_factory.errors import RowError, SetupError
from rs_factory.polling import SystemClock
from rs_factory.posting.channels import Channel
from rs_factory.posting.destinations.youtube import YouTube
from rs_factory.services.google.sign_in import login
from rs_factory.services.google.youtube import log_in_to_channel
from rs_factory.settings import find_home, load_settings
from rs_factory.settings.brands import brand_folders, brand_named


def sign_in(home_option: Path | None) -> None:
    account = login(load_settings(find_home(home_option)))
    typer.echo(f"Signed in as {account}. The factory can use whatever that account can open.")


def sign_in_to_youtube(home_option: Path | None, brand_name: str) -> None:
    settings, clock = load_settings(find_home(home_option)), SystemClock()
    try:
        brand = brand_named(settings, brand_name)
    except RowError as error:
        known = ", ".join(folder.name for folder in brand_folders(settings))
        raise SetupError(
            f"Name a brand whose brand.toml can be read: {known}.", detail=error.detail
        ) from None
    if not (section := brand.file.post.youtube):
        raise SetupError(f"First add the line [post.youtube] to the end of {brand.path / 'brand.toml'}.")
    log_in_to_channel(settings, brand.path.name, clock.now())
    typer.echo(f"Signed in to {YouTube(settings, brand, section, Channel.YOUTUBE, clock).check()}.")
