"""`rs-factory init`: a factory folder, and optionally a sheet or a table of topics made ready for it."""

import csv
import io
from dataclasses import replace
from pathlib import Path

import tomlkit
import typer

from rs_factory.articles.columns import topics_table
from rs_factory.defs.pipelines import PIPELINES
from rs_factory.engine.factory import Factory
from rs_factory.errors import SetupError
from rs_factory.files import read_text, write_whole
from rs_factory.settings import Settings, find_home, load_settings
from rs_factory.settings.brand_editing import save
from rs_factory.settings.starter import SAMPLE, SAMPLE_TOPICS, copy_sample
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
        _use(settings, topics, (_prepare if is_online else _write_sample_topics)(settings, topics))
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


def _write_sample_topics(settings: Settings, table: Table) -> str:
    """Write the sample topics unless the file exists, and return a sentence that says what was done."""
    file, products = settings.path(table.source), settings.path(settings.sheet.source)
    if file.resolve() == products.resolve() and file.suffix.lower() == ".csv":
        raise SetupError(f"{table.source} holds the products. Name another file, such as topics.csv.")
    if file.exists():
        return f"{table.source} is there already."
    if file.suffix.lower() not in (".csv", ".xlsx"):
        raise SetupError(
            f'"{table.source}" cannot hold topics. '
            "Name a .csv or an .xlsx file, or give the link of a Google Sheet or an Airtable base."
        )
    rows = list(csv.DictReader(io.StringIO(read_text(SAMPLE / SAMPLE_TOPICS), newline="")))
    can_be_made = _has_products(products, [row["made_from"] for row in rows])
    if not can_be_made:
        rows = [row | {"status": "", "brand": "", "made_from": ""} for row in rows]
    lines = [list(rows[0]), *(list(row.values()) for row in rows)]
    write_whole(file, _csv(lines) if file.suffix.lower() == ".csv" else _workbook(lines, table.tab))
    return f"Wrote {table.source}, with {len(rows)} sample topics{'' if can_be_made else ' as drafts'}."


def _has_products(sheet: Path, ids: list[str]) -> bool:
    """Return whether the sheet still has the sample products that the sample topics are about."""
    return sheet.is_file() and all(f"\n{each},".encode() in sheet.read_bytes() for each in ids)


def _csv(lines: list[list[str]]) -> bytes:
    csv.writer(text := io.StringIO()).writerows(lines)
    return text.getvalue().encode("utf-8-sig")


def _workbook(lines: list[list[str]], tab: str) -> bytes:
    import openpyxl

    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet(tab)
    for line in lines:
        sheet.append([cell or None for cell in line])
    book.save(content := io.BytesIO())
    return content.getvalue()
