"""`rs-factory init`: a factory folder, and optionally a sheet or a table of topics made ready for it."""

from dataclasses import replace
from pathlib import Path

import tomlkit
import typer

from rs_factory.articles.columns import topics_table
from rs_factory.articles.sample import write_sample_topics
from rs_factory.defs.pipelines import PIPELINES
from rs_factory.engine.factory import Factory
from rs_factory.errors import SetupError
from rs_factory.files import read_text
from rs_factory.settings import Settings, find_home, load_settings
from rs_factory.settings.brand_editing import save
from rs_factory.settings.starter import copy_sample
from rs_factory.sheet import Allowance
from rs_factory.sheet.table import Table


def init_factory(home_option: Path | None, sheet_link: str, topics_source: str = "") -> None:
    home, sheet_link, topics_source = find_home(home_option), sheet_link.strip(), topics_source.strip()
    # A shop that is only adding a table must not get back the sample brand that it deleted.
    only_tables = (sheet_link or topics_source) and (home / "factory.toml").exists()
    added = [] if only_tables else copy_sample(home)
    settings = load_settings(home)
    if added:
        typer.echo(f"Added {len(added)} of the sample's files to {home}.")
    if sheet_link:
        table = replace(PIPELINES[0].table(settings), source=sheet_link)
        _use(settings, table, _prepare(settings, table))
    topics = topics_table(settings)
    topics = replace(topics, source=topics_source or topics.source)
    is_online = topics.is_google_sheet or topics.is_airtable
    if topics_source or (topics.source and not is_online and not settings.path(topics.source).exists()):
        _use(settings, topics, (_prepare if is_online else write_sample_topics)(settings, topics))
    elif not added and not sheet_link:
        typer.echo(f"{home} already has every file.")
    typer.echo(f'Next: rs-factory {"doctor" if sheet_link or is_online else "run"} --home "{home}"')


def _prepare(settings: Settings, table: Table) -> str:
    if table.is_airtable:
        from rs_factory.sheet.airtable.preparing import prepare as prepare_base

        factory = Factory(settings, PIPELINES[0])
        allowance = Allowance(settings, factory.ledger.key_values, factory.clock)
        return prepare_base(allowance.api(table.source), settings, table)
    from rs_factory.sheet.google.preparing import prepare

    _require_sign_in(settings)
    return prepare(settings, table)


def _use(settings: Settings, table: Table, done: str) -> None:
    """Name a table in factory.toml. Call it once the table is ready, so that a failure changes nothing."""
    file = settings.home / "factory.toml"
    document = tomlkit.parse(read_text(file))
    document.setdefault(table.section, {})["source"] = table.source
    save(file, document)
    typer.echo(f"{done} factory.toml names this sheet.")
    if getattr(load_settings(settings.home), table.section).source != table.source:
        raise SetupError(
            f"RS_FACTORY_{table.section.upper()}__SOURCE names another sheet. "
            "Remove it from .env or the environment."
        )


def _require_sign_in(settings: Settings) -> None:
    from rs_factory.services.google.sign_in import account_name

    try:
        account_name(settings)
    except SetupError:
        if settings.google.service_account:
            raise
        raise SetupError(
            f"The sheet needs a Google sign-in first. Save your OAuth client as "
            f'{settings.path(settings.google.oauth_client)} and run: rs-factory login --home "{settings.home}" '
            "(or set google.service_account; docs/how-to/shared-sheet.md has both). Then repeat this command."
        ) from None
