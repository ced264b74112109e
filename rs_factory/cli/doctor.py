"""`rs-factory doctor`: tries all that is configured, and spends nothing. Each check says what it found, or raises."""

import io
import os
import shutil
import tempfile
import uuid
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import cast

from rich.console import Console
from rich.text import Text as Styled

from rs_factory.cli.start import check_cluster
from rs_factory.defs.pipelines import open_shop
from rs_factory.engine import bot
from rs_factory.engine.delivery import delivery_for
from rs_factory.engine.factory import Factory, Shop
from rs_factory.engine.live_shop import brands_with_shops, read_for_brand
from rs_factory.engine.outside_record import UNUSABLE, OutsideRecord
from rs_factory.engine.row_inputs import fetch_brand
from rs_factory.engine.sources import typed_ids
from rs_factory.errors import FactoryError, PauseError, RowError, SetupError, Text, explained
from rs_factory.files import write_whole
from rs_factory.media.fetch import Fetcher
from rs_factory.media.logos import read_logo
from rs_factory.media.probe import probe
from rs_factory.planner.settings import read_plan
from rs_factory.posting.destinations import account_checks
from rs_factory.posting.orders import recent_orders
from rs_factory.posting.schedule.brand_rules import rules_of
from rs_factory.posting.schedule.post_at import asks_for_no_post
from rs_factory.services import apprise
from rs_factory.settings import Settings
from rs_factory.settings.brands import BrandFolder, brand_folders, find_brand, read_brand, sample_parts
from rs_factory.settings.sample_brand import SAMPLE_KEY, is_sample_logo, left_out
from rs_factory.sheet.table import Row, Table
from rs_factory.values import Brand, Status

# Room for a few rows' inputs, working files and results at once.
_LEAST_FREE_BYTES = 1_000_000_000


def examine(home_option: Path | None) -> int:
    shop = open_shop(home_option)
    console, failures = Console(highlight=False, soft_wrap=True), 0
    for name, check in _checks(shop).items():
        passed, finding = _tried(check)
        failures += not passed
        verdict = ("ok      ", "green") if passed else ("FAILED  ", "red")
        if passed and "Warning:" in finding:
            verdict = ("warning ", "yellow")
        console.print(
            Styled.assemble(verdict, f"{name:<14} ", " ".join(shop.settings.redact(finding).split()))
        )
    console.print(
        f"{failures} failed. Nothing was bought." if failures else "All is well. Nothing was bought."
    )
    return int(failures > 0)


def _checks(shop: Shop) -> dict[str, Callable[[], str]]:
    settings, clock = shop.settings, shop.clock
    tables: dict[str, Callable[[], str]] = {}
    steps: dict[str, Callable[[], str]] = {}
    rows_of_tables: list[list[Row]] = []
    for each in shop:
        rows: list[Row] = []  # filled by the table's check, which comes first
        rows_of_tables.append(rows)
        tables[each.table.section] = partial(check_sheet, each, rows)
        steps |= each.pipeline.checks(each, rows)
    return {
        "machines": partial(check_cluster, settings),
        "google": partial(check_google_account, settings, [each.table for each in shop]),
        **tables,
        "brands": partial(check_default_brand, settings),
        **{
            f"brand {path.name}": partial(check_brand, settings, path, rows_of_tables)
            for path in brand_folders(settings)
        },
        **{
            f"shop {each.path.name}": partial(check_web_shop, shop.main, each)
            for each in brands_with_shops(settings)
        },
        **steps,
        "delivery": lambda: delivery_for(settings, shop.ledger.key_values, clock).check(),
        **account_checks(settings, clock),
        "media store": partial(check_store, shop.main),
        "ledger": partial(check_ledger, shop.main),
        "restores": partial(check_outside_record, shop.main),
        "alerts": partial(apprise.check, settings),
        "telegram": partial(bot.check, settings),
        "reports": partial(check_reports, settings),
        "disk": partial(check_disk, settings),
    }


def _tried(check: Callable[[], str]) -> tuple[bool, str]:
    try:
        with explained():
            return True, check()
    except FactoryError as error:
        return False, str(error)
    except OSError as error:
        return (
            False,
            f"{error.filename} cannot be used ({error.strerror}). Check the path and its permissions.",
        )
    except Exception as error:  # noqa: BLE001  # the other checks must still be made
        return False, f"This check broke, which is a fault in rs_factory: {type(error).__name__}: {error}"


def check_google_account(settings: Settings, tables: Sequence[Table]) -> str:
    from rs_factory.services.google.sign_in import access_token, account_name, credentials, refusal_of_sign_in

    try:
        account = account_name(settings)
    except SetupError:
        online = any(table.is_google_sheet for table in tables)
        if settings.google.service_account or settings.delivery.provider == "drive" or online:
            raise
        return "not signed in, which only a Google Sheet, Drive or a bucket needs"
    access_token(credentials(settings), partial(refusal_of_sign_in, settings))
    return f"share sheets, folders and photos with {account}"


def check_sheet(factory: Factory, rows: list[Row]) -> str:
    settings, table, opened, calls = factory.settings, factory.table, factory.open_sheet(), ""
    rows += opened.read()
    if allowance := factory.allowance:
        from rs_factory.sheet.airtable.sheet import AirtableSheet

        cast(AirtableSheet, opened).try_writing()
        calls = f". {'' if allowance.spare() else 'Warning: '}{allowance.summary()}"
    elif table.is_google_sheet:
        _require_editor(settings, table)
    else:
        file = settings.path(table.source)
        if not (os.access(file, os.W_OK) and os.access(file.parent, os.W_OK)):
            raise SetupError(f"{file} is read-only. Let this user change it and its folder.")
    in_use = [column for column in table.columns.names if any(row[column] for row in rows)]
    return f"{table.source}; rows: {len(rows)}; columns in use: {', '.join(in_use) or 'none'}{calls}"


def check_default_brand(settings: Settings) -> str:
    folders = brand_folders(settings)
    if not folders:
        raise SetupError(
            f"There is no brand in {settings.home / 'brands'}. Make yours with: rs-factory brand my-shop"
        )
    if len(folders) > 1 and not settings.shop.default_brand:
        return "every row must name its brand, as shop.default_brand is not set"
    try:
        return f"a row that names no brand gets {find_brand(settings, '').path.name}"
    except RowError as error:
        if not settings.shop.default_brand:
            raise
        raise SetupError("Set shop.default_brand to a usable folder in brands/.", detail=str(error)) from None


def check_brand(settings: Settings, folder: Path, tables: Sequence[Sequence[Row]]) -> str:
    found, fetcher = read_brand(folder), Fetcher(settings)
    parts = []
    with tempfile.TemporaryDirectory() as scratch:
        into = Path(scratch)
        english = fetch_brand(settings, found, "en", into)
        pages = english.as_written or english
        thai = found.in_language("th", pages.knowledge, pages.public)
        parts += ["knowledge"] * bool(english.knowledge) + ["public text"] * bool(english.public)
        if found.logo:
            logo, *_ = fetcher.fetch(found.logo, _label("The logo"), into, kind="image", base=folder)
            picture, notes = read_logo(logo, _label("The logo"))
            if picture is None:
                raise SetupError(notes[0].en)
            parts.append("logo")
        if found.music:
            tracks = fetcher.fetch(found.music, _label("The music"), into, kind="sound", base=folder)
            for track in tracks:
                probe(track, _label(f"The track {track.name}"), want="sound")
            parts.append(f"music ({len(tracks)})")
    if found.file.plan is not None:
        parts.append(f"a plan of {sum(read_plan(settings, found).per_week.values())} a week")
    finding = f"{', '.join(parts) or 'no knowledge, logo or music'}; review is {'on' if found.file.review else 'off'}"
    if not (of_sample := _of_the_sample(found, english, thai)):
        return finding
    if _posts(settings, found, tables):
        raise SetupError(of_sample)
    return f"{finding}. {'Warning: ' if found.own_name else ''}{of_sample}"


def check_web_shop(factory: Factory, folder: BrandFolder) -> str:
    read, origin = read_for_brand(factory, folder)
    gap = f". Warning: {read.gap.text.en}" if read.gap else ""
    orders = recent_orders(factory, folder, datetime.now(UTC).date())
    counted = "no key, so orders are not counted" if orders is None else "orders are counted"
    return f"{read.layout.name}; products: {len(read.listings):,}, in {origin.currency}; {counted}{gap}"


def _of_the_sample(folder: BrandFolder, *spoken: Brand) -> str:
    """Say what a brand still has of the sample's, and what to do about it. Blank if nothing."""
    if parts := sample_parts(folder, "en"):
        key = "my-shop" if folder.path.name == SAMPLE_KEY else folder.path.name
        return (
            f"It has the sample's made-up {', '.join(part.en for part in parts)}, so its rows are not posted. "
            f"Make your own brand with: rs-factory brand {key}"
        )
    gone = {file: lines for each in reversed(spoken) for file, lines in left_out(each).items()}
    leftovers = [
        f'{file} ("{lines[0][:60]}"{" and more" * (len(lines) > 1)})' for file, lines in gone.items()
    ]
    leftovers += dict.fromkeys(logo for logo in folder.logos if is_sample_logo(folder.path / logo))
    return (
        f"It still has the sample's made-up words or logo, which are not used: {'; '.join(leftovers)}. "
        "Delete them, or say in your own words what is true of your shop. `rs-factory brand` sets contacts and a logo."
        if leftovers
        else ""
    )


def _posts(settings: Settings, folder: BrandFolder, tables: Sequence[Sequence[Row]]) -> bool:
    post = folder.file.post
    if post.auto or any(post.accounts()):
        return True
    brands = {row["id"]: row["brand"] for row in tables[0]}
    # A row with no brand has that of the first row that it is made from.
    cells = {
        row["brand"] or next((brands.get(each, "") for each in typed_ids(row["made_from"])), "")
        for rows in tables
        for row in rows
        if not asks_for_no_post(row["post_at"]) and row.status is not Status.CANCELLED
    }
    return any(rules_of(settings, cell).key == folder.path.name for cell in cells)


def check_store(factory: Factory) -> str:
    # No id starts with a dot, so this is in no row's way.
    files, name = factory.store.files, f".rs-factory-check-{uuid.uuid4().hex}"
    try:
        with explained():
            files.put(name, io.BytesIO(b"0"))
            files.read(name)
            files.delete(name)
    except OSError as error:
        raise SetupError("Set storage.root to a folder that can be written to.", detail=str(error)) from None
    return f"{factory.settings.storage.root} takes files"


def check_ledger(factory: Factory) -> str:
    reason = factory.ledger.records.queue().pause_reason
    if reason:
        return f"the queue is paused, and goes on once this is mended: {reason}"
    return "the queue is not paused"


def check_outside_record(factory: Factory) -> str:
    try:
        folder = OutsideRecord(factory).folder
        write_whole(folder / "check", b"")
        (folder / "check").unlink()
    except UNUSABLE as error:
        return (
            f"Warning: no record can be kept outside the folder ({error}), so a restored backup would buy and "
            "post again. Set XDG_STATE_HOME to a folder that this user can change."
        )
    return f"what is bought and posted is also recorded in {folder}"


def check_reports(settings: Settings) -> str:
    folder = settings.path(settings.report.folder)
    nearest = next(path for path in (folder, *folder.parents) if os.path.lexists(path))
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        raise SetupError(f"Nothing can be saved in {folder}. Set report.folder to another folder.")
    return f"{folder}, daily at {settings.report.hour}:00 {settings.shop.timezone}"


def check_disk(settings: Settings) -> str:
    free = shutil.disk_usage(settings.home).free
    if free < _LEAST_FREE_BYTES:
        raise PauseError(
            f"Only {free / 1e6:.0f} MB are free. Free 1 GB; `rs-factory clean` removes old takes."
        )
    return f"{free / 1e9:.1f} GB free"


def _require_editor(settings: Settings, table: Table) -> None:
    """Check write access with an empty batch: an editor is told it is empty, and a viewer is refused."""
    from rs_factory.services.google.sheets import SheetsApi

    try:
        SheetsApi(settings, table.source, lambda: None).update([])
    except PauseError as error:
        if not error.detail.startswith("400"):
            raise


def _label(name: str) -> Text:
    return Text(name, name)
