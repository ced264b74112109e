"""Removes old takes, media and run history, for `rs-factory clean` and once a day under `up` and `run`."""

from pathlib import Path

import dagster as dg
import typer

from rs_factory.defs.pipelines import open_shop
from rs_factory.engine.cleaning import Cleaned, clean
from rs_factory.engine.factory import Shop
from rs_factory.engine.outside_record import remove_abandoned_takes
from rs_factory.execution.history import remove_leftovers, remove_partitions, remove_runs
from rs_factory.execution.instance import open_instance

_DAY = 86_400
_DAILY_KEEP_DAYS = 30
_LAST_CLEANED_KEY = "cleaned-at"


def clean_up(home_option: Path | None, days: int) -> None:
    shop = open_shop(home_option)
    cutoff = shop.clock.now() - days * _DAY
    # The takes go first, since on a full disk Dagster's history cannot be changed.
    cleaned = _clean_store(shop, cutoff, keep_bought=False)
    typer.echo(f"Takes removed: {cleaned.takes}. Media files removed: {cleaned.files}.")
    with open_instance(shop.main) as instance:
        partitions, runs = _clean_history(instance, shop, cutoff)
    typer.echo(f"Partitions of deleted rows removed: {partitions}. Runs removed: {runs}.")
    if cleaned.being_made:
        typer.echo(f"Left alone while being made: {', '.join(cleaned.being_made)}.")


def clean_daily(instance: dg.DagsterInstance, shop: Shop) -> None:
    """Clean if a day has passed. Whatever was paid for stays, so that this never leads to a purchase."""
    ledger, now = shop.ledger, shop.clock.now()
    try:
        if abs(now - float(ledger.key_values.get(_LAST_CLEANED_KEY) or 0)) >= _DAY:
            ledger.key_values.put(_LAST_CLEANED_KEY, str(now))
            cutoff = now - _DAILY_KEEP_DAYS * _DAY
            _clean_store(shop, cutoff, keep_bought=True)
            _clean_history(instance, shop, cutoff)
    except Exception as error:  # noqa: BLE001  # the factory's work matters more, and tomorrow it tries again
        typer.echo(shop.settings.redact(f"Today's cleaning did not finish: {error}"), err=True)


def _clean_store(shop: Shop, cutoff: float, *, keep_bought: bool) -> Cleaned:
    cleaned = Cleaned()
    for factory in shop:
        clean(factory, cleaned, unused_since=cutoff, keep_bought=keep_bought)
    remove_abandoned_takes(shop.main)
    return cleaned


def _clean_history(instance: dg.DagsterInstance, shop: Shop, cutoff: float) -> tuple[int, int]:
    partitions = sum(remove_partitions(instance, factory, gone_before=cutoff) for factory in shop)
    runs = remove_runs(instance, shop, before=cutoff)
    remove_leftovers(instance)
    return partitions, runs
