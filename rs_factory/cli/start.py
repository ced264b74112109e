"""Checks the settings and the cluster before a command starts any run."""

import errno
import sys
import tempfile
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import urlsplit

import typer

from rs_factory.defs.pipelines import PIPELINES, open_shop
from rs_factory.engine.factory import Factory, Shop
from rs_factory.engine.ledger import Ledger
from rs_factory.errors import SetupError
from rs_factory.settings import Settings, load_settings
from rs_factory.settings.starter import home_or_sample
from rs_factory.sheet.table import Row

_NO_WORKER = "No worker is running, so steps will wait. Start one with: rs-factory worker"
# The longest path inside a factory folder, and the longest that Windows takes unless it is told otherwise.
LONGEST_INNER_PATH, _WINDOWS_PATH = 165, 259


def ready_shop(home_option: Path | None) -> Shop:
    shop = open_shop(home_or_sample(home_option))
    require_room_for_paths(shop.settings.home)
    if check_cluster(shop.settings) == _NO_WORKER:
        typer.echo(_NO_WORKER, err=True)
    return shop


def require_room_for_paths(home: Path) -> None:
    """Refuse a folder so deep that a file in it could not be saved, which might be one that was paid for."""
    if len(str(home)) + LONGEST_INNER_PATH <= _WINDOWS_PATH:
        return
    try:
        tempfile.TemporaryDirectory(prefix="." + "x" * (LONGEST_INNER_PATH - 10), dir=home).cleanup()
    except OSError as error:
        if error.errno in (errno.ENOENT, errno.ENAMETOOLONG):
            raise SetupError(
                f"The path of {home} is too long for the files inside it. Move the folder nearer the top of "
                "the disk, or turn on long paths in Windows."
            ) from None


def read_tables(
    shop: Shop, read: Callable[[Factory], list[Row]] = lambda each: each.open_sheet().read()
) -> list[tuple[Factory, list[Row]]]:
    """Read each pipeline's table with no pass, and give each factory the rows that its `made_from` names."""
    tables: list[tuple[Factory, list[Row]]] = []
    for factory in shop:
        for earlier in tables:
            factory = factory.with_source_rows(*earlier)
        tables.append((factory, read(factory)))
    return tables


def mistake_in_settings(home: Path) -> str:
    """Return the settings' mistake, or blank. Each run reloads them, so a mistake would kill every run."""
    try:
        load_settings(home)
    except SetupError as error:
        return str(error)
    return ""


def check_cluster(settings: Settings) -> str:
    """Return a line on how the work is shared out, or raise if the cluster's settings cannot work."""
    broker_url = settings.cluster.broker_url.get_secret_value()
    if broker_url:
        if sys.platform != "linux":
            raise SetupError(
                "A cluster runs only on Linux. Remove cluster.broker_url to work on this computer alone."
            )
        _require_nothing_local(settings)
        _require_address("cluster.broker_url", broker_url, "redis://:PASSWORD@HOST:6379/0")
        _require_extra("dagster_celery", "dagster_gcp", "redis")
    if not settings.database_url:
        return "One machine, with SQLite."
    address = settings.database_url.replace("postgresql+psycopg2://", "postgresql://", 1)
    _require_address("cluster.database_url", address, "postgresql://USER:PASSWORD@HOST:5432/DATABASE")
    _require_extra("dagster_postgres")
    Ledger.open(settings.ledger_url)
    if not broker_url:
        return "One machine, with PostgreSQL."
    from rs_factory.execution.step_messages import StepMessages

    workers = StepMessages(settings).workers()
    return f"PostgreSQL and Redis answer. Workers: {', '.join(workers)}." if workers else _NO_WORKER


def _require_nothing_local(settings: Settings) -> None:
    tables = (factory.table for factory in Shop.of(settings, PIPELINES))
    is_shared = {
        "cluster.database_url to a PostgreSQL address": bool(settings.database_url),
        **{f"{table.section}.source to a Google Sheet": table.is_google_sheet for table in tables},
        "storage.root to a gs:// bucket": settings.storage.root.startswith("gs://"),
        'delivery.provider to "drive"': settings.delivery.provider == "drive",
    }
    if missing := [remedy for remedy, shared in is_shared.items() if not shared]:
        raise SetupError(
            "With cluster.broker_url set, steps run on machines that cannot see this one's disk. "
            f"Set {', and '.join(missing)}."
        )


def _require_address(key: str, address: str, form: str) -> None:
    """Check an address's form, since a driver that misreads one quotes the password in its error."""
    try:
        parts = urlsplit(address)
        readable = parts.port != 0 and address.count("@") == parts.netloc.count("@") <= 1
    except ValueError:
        readable = False
    if not readable or parts.scheme != urlsplit(form).scheme:
        raise SetupError(f"{key} must look like {form}. In a password, write @ / # ? as %40 %2F %23 %3F.")


def _require_extra(*modules: str) -> None:
    if not all(map(find_spec, modules)):
        raise SetupError(
            "The [cluster] settings need the cluster extra. In rs_factory's folder, run: pip install '.[cluster]'"
        )
