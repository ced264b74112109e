"""`rs-factory doctor`: tries all that is configured, and spends nothing."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from rich.console import Console
from rich.text import Text

from rs_factory.cli import checkup
from rs_factory.cli.start import check_cluster
from rs_factory.defs.pipelines import open_shop
from rs_factory.engine import bot
from rs_factory.engine.delivery import delivery_for
from rs_factory.engine.factory import Shop
from rs_factory.engine.live_shop import brands_with_shops
from rs_factory.errors import FactoryError, explained
from rs_factory.posting.destinations import account_checks
from rs_factory.services import apprise
from rs_factory.settings import find_home
from rs_factory.settings.brands import brand_folders
from rs_factory.sheet.table import Row


def examine(home_option: Path | None) -> int:
    shop = open_shop(find_home(home_option))
    console, failures = Console(highlight=False, soft_wrap=True), 0
    for name, check in _checks(shop).items():
        passed, finding = _tried(check)
        failures += not passed
        verdict = ("ok      ", "green") if passed else ("FAILED  ", "red")
        if passed and "Warning:" in finding:
            verdict = ("warning ", "yellow")
        console.print(Text.assemble(verdict, f"{name:<14} ", " ".join(shop.settings.redact(finding).split())))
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
        tables[each.table.section] = partial(checkup.sheet, each, rows)
        steps |= each.pipeline.checks(each, rows)
    return {
        "machines": partial(check_cluster, settings),
        "google": partial(checkup.google_account, settings, [each.table for each in shop]),
        **tables,
        "brands": partial(checkup.default_brand, settings),
        **{
            f"brand {path.name}": partial(checkup.brand, settings, path, rows_of_tables)
            for path in brand_folders(settings)
        },
        **{
            f"shop {each.path.name}": partial(checkup.web_shop, shop.main, each)
            for each in brands_with_shops(settings)
        },
        **steps,
        "delivery": lambda: delivery_for(settings, shop.ledger.key_values, clock).check(),
        **account_checks(settings, clock),
        "media store": partial(checkup.store, shop.main),
        "ledger": partial(checkup.ledger, shop.main),
        "restores": partial(checkup.outside_record, shop.main),
        "alerts": partial(apprise.check, settings),
        "telegram": partial(bot.check, settings),
        "reports": partial(checkup.reports, settings),
        "disk": partial(checkup.disk, settings),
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
