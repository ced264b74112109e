"""`rs-factory status`: the rows as the sheet has them, and what has been spent."""

import json
import sys
import time
from collections import Counter
from contextlib import suppress
from datetime import datetime
from pathlib import Path

import typer
from rich.console import Console
from rich.table import Table
from rich.text import Text

from rs_factory.catalogue.prices import Price, read_price
from rs_factory.cli.start import read_tables
from rs_factory.defs.pipelines import open_shop
from rs_factory.engine.factory import Factory, Shop
from rs_factory.engine.freshness import out_of_date
from rs_factory.engine.ledger.purchases import period_starts
from rs_factory.engine.reconcile.read_schedule import last_rows, rows_to_show
from rs_factory.errors import RowError
from rs_factory.sheet.cells import parse_platforms
from rs_factory.sheet.table import Row
from rs_factory.sheet.times import parse_time

_STYLES = {"done": "green", "error": "red", "processing": "blue", "review": "cyan"}


def show_status(home_option: Path | None, *, as_json: bool) -> None:
    tables = read_tables(open_shop(home_option), rows_to_show)
    shop = Shop(factory for factory, _ in tables)
    has_ledger = shop[0].has_ledger
    # A file or a pipe has no edge, and a link that is wrapped cannot be copied or searched for.
    width = None if sys.stdout.isatty() else 100_000
    console, objects = Console(highlight=False, markup=False, width=width), []
    for factory, rows in tables:
        changed = out_of_date(factory, rows) if has_ledger else {}
        if as_json:
            objects += [
                _as_object(row, factory) | {"out_of_date": changed.get(row["id"], [])} for row in rows
            ]
            continue
        console.print(_rows_table(rows, factory, changed))
        counts = Counter(row["status"] or "draft" for row in rows) + Counter({"out of date": len(changed)})
        console.print(", ".join(f"{count} {status}" for status, count in counts.items()) or "No rows.")
        if (allowance := factory.allowance) and (known := last_rows(factory)):
            read_at = factory.settings.local(known.at)
            console.print(f"As read on {read_at:%d %b at %H:%M}. {allowance.summary()}")
    if as_json:
        typer.echo(json.dumps(objects, ensure_ascii=False, indent=1))
    elif has_ledger:
        _show_spending(console, shop)


def _as_object(row: Row, factory: Factory) -> dict[str, object]:
    """Convert a row for --json. A cell that cannot be parsed is given as typed."""
    fields: dict[str, object] = {column: row[column] for column in factory.pipeline.columns.names}
    fields["status"] = row["status"] if row.status is None else row.status
    for column in ("created_at", "finished_at"):
        if moment := parse_time(row[column], factory.settings.shop.timezone):
            fields[column] = moment.isoformat()
    if "platform" in fields:
        fields["platform"] = [row["platform"]]
        with suppress(RowError):
            fields["platform"] = list(parse_platforms(row["platform"]))
    if "price" in fields:
        fields["price_read"] = None
        with suppress(RowError):
            fields["price_read"] = _price_object(read_price(row["price"], row["old_price"]))
    return fields


def _price_object(price: Price) -> dict[str, object]:
    options = [option.model_dump(mode="json") for option in price.options]
    return {"kind": price.kind, "currency": price.currency or None, "unit": price.unit, "options": options}


def _rows_table(rows: list[Row], factory: Factory, changed: dict[str, list[str]]) -> Table:
    columns, sources = factory.pipeline.columns, factory.source_rows(rows)
    table = Table("id", columns.title, "status", "cost", "link or message", box=None)
    table.columns[-1].overflow = "fold"
    for row in rows:
        said = row["error_message"].partition("\n")[0] if row["status"] == "error" else row[columns.link]
        if row["id"] in changed:
            said += f"\nout of date: {', '.join(changed[row['id']])}"
        status = Text(row["status"] or "draft", _STYLES.get(row["status"], ""))
        name = sources.name_of(row, columns.title)
        table.add_row(Text(row["id"]), Text(name), status, Text(row["cost"]), Text(said or row["note"]))
    return table


def _show_spending(console: Console, shop: Shop) -> None:
    settings, ledger = shop.settings, shop.ledger
    zone, budget = settings.shop.timezone, settings.budget
    day_start, month_start = period_starts(time.time(), zone)
    purchases = ledger.purchases.since(min(month_start, day_start - 6 * 86400))
    if purchases:
        import pandas as pd

        days = pd.Series([datetime.fromtimestamp(p.made_at, zone).date() for p in purchases])
        spent = pd.DataFrame(purchases).pivot_table("usd", days, "provider", "sum", fill_value=0)
        table = spent.assign(total=spent.sum(axis=1)).rename_axis(columns="spent on")
        console.print("\n" + table.map("${:.2f}".format).to_string())
    today, month = (sum(p.usd for p in purchases if p.made_at >= start) for start in (day_start, month_start))
    console.print(
        f"Today ${today:.2f} of ${budget.per_day:.2f}. This month ${month:.2f} of ${budget.per_month:.2f}."
    )
    for reason in filter(None, (factory.ledger.records.queue().pause_reason for factory in shop)):
        console.print(f"Paused: {reason}", style="yellow")
