"""The commands and their options. Each imports its own module, so that --help loads no Dagster."""

import atexit
import gc
import io
import signal
import sys
from datetime import date, datetime
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from rs_factory.errors import FactoryError, SetupError, explained

COULD_NOT_START = 2

app = typer.Typer(
    help="Turns the rows of a spreadsheet into product videos and articles.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,  # the rich layout shows a flag as if it took a <bool>
)

Home = Annotated[
    Path | None,
    typer.Option(
        "--home", help="The factory folder. Default: RS_FACTORY_HOME, or ./factory.", show_default=False
    ),
]
Port = Annotated[int, typer.Option(min=1, max=65535, help="The Dagster UI's port on 127.0.0.1.")]


def _date_option(name: str, meaning: str) -> Any:
    return typer.Option(name, formats=["%Y-%m-%d"], metavar="YYYY-MM-DD", help=meaning, show_default=False)


def _day(typed: datetime | None) -> date | None:
    return typed.date() if typed else None


class RedoStep(StrEnum):
    SCRIPT = "script"
    VOICEOVER = "voiceover"
    FOOTAGE = "footage"
    VIDEO = "video"
    PICTURES = "pictures"
    RESEARCH = "research"
    DRAFT = "draft"
    ART = "art"


def main() -> None:
    # Searching all that Dagster imports for garbage would add over a second to the exit.
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        # Windows gives a file or a pipe the system's code page, which may have no Thai.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.default_int_handler)  # typer turns the interrupt into exit code 130
    try:
        with explained():
            app()
    except (FactoryError, OSError) as error:
        typer.echo(" ".join(str(error).split()), err=True)
        raise SystemExit(COULD_NOT_START) from None


@app.callback()
def _before_the_command(context: typer.Context, home: Home = None) -> None:
    context.obj = home


@app.command()
def init(
    context: typer.Context,
    folder: Annotated[Path | None, typer.Argument(metavar="DIR", help="Where to make it.")] = None,
    sheet: Annotated[str, typer.Option(metavar="LINK", help="A Google Sheet or Airtable base to use.")] = "",
    topics: Annotated[
        str, typer.Option(metavar="FILE|LINK", help="Turn articles on, with this table of topics.")
    ] = "",
    home: Home = None,
) -> None:
    """Make a factory folder from the sample. Nothing is overwritten."""
    from rs_factory.cli.init import init_factory

    init_factory(folder or home or context.obj, sheet, topics)


@app.command()
def brand(
    context: typer.Context,
    key: Annotated[str, typer.Argument(metavar="KEY", help="Its folder in brands/, such as my-shop.")],
    name: Annotated[str | None, typer.Option(metavar="TEXT", help="The shop's name.")] = None,
    phone: Annotated[
        str | None, typer.Option(metavar="NUMBER", help='Its phone. "" removes a contact.')
    ] = None,
    line: Annotated[str | None, typer.Option(metavar="ID", help="Its LINE id.")] = None,
    website: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Its website.")] = None,
    logo: Annotated[
        str | None, typer.Option(metavar="FILE", help="Its logo, which gives the colours.")
    ] = None,
    language: Annotated[
        str | None, typer.Option(metavar="th|en", help="Of the messages in the sheet.")
    ] = None,
    home: Home = None,
) -> None:
    """Set up your own brand in place of the sample, or change it. Asks for what is missing."""
    from rs_factory.cli.brand import set_up_brand

    options = {
        "name": name,
        "phone": phone,
        "line": line,
        "website": website,
        "logo": logo,
        "language": language,
    }
    set_up_brand(
        home or context.obj, key, {option: typed for option, typed in options.items() if typed is not None}
    )


@app.command()
def login(
    context: typer.Context,
    youtube: Annotated[
        str | None, typer.Option(metavar="BRAND", help="Sign in to this brand's YouTube channel instead.")
    ] = None,
    home: Home = None,
) -> None:
    """Sign the factory in to your own Google account, in a browser."""
    from rs_factory.cli.login import sign_in, sign_in_to_youtube

    if youtube is None:
        sign_in(home or context.obj)
    else:
        sign_in_to_youtube(home or context.obj, youtube)


@app.command()
def doctor(context: typer.Context, home: Home = None) -> None:
    """Check all that is configured, and say how to mend what fails. Spends nothing."""
    from rs_factory.cli.doctor import examine

    raise typer.Exit(examine(home or context.obj))


@app.command()
def run(context: typer.Context, home: Home = None) -> None:
    """Work through the queue. Exits with 0 all well, 1 a row failed or the queue is paused, 2 could not start."""
    from rs_factory.cli.run import work_through_queue

    raise typer.Exit(work_through_queue(home or context.obj))


@app.command()
def up(
    context: typer.Context,
    port: Port = 3000,
    log: Annotated[Path | None, typer.Option(metavar="FILE", help="Add what it prints to this file.")] = None,
    home: Home = None,
) -> None:
    """Run unattended: watch the sheet, and serve the Dagster UI."""
    if log:
        sys.stdout = sys.stderr = log.open("a", buffering=1, encoding="utf-8", errors="backslashreplace")
    from rs_factory.cli.up import stay_up

    stay_up(home or context.obj, port)


@app.command()
def autostart(
    context: typer.Context,
    remove: Annotated[bool, typer.Option("--remove", help="Stop it, and start it no more.")] = False,
    port: Port = 3000,
    home: Home = None,
) -> None:
    """Run `up` in the background, now and whenever the computer starts."""
    from rs_factory.cli.autostart import set_autostart

    set_autostart(home or context.obj, port, remove=remove)


@app.command()
def status(
    context: typer.Context,
    as_json: Annotated[bool, typer.Option("--json", help="One object a row, for programs.")] = False,
    home: Home = None,
) -> None:
    """Show rows and spending. Changes nothing."""
    from rs_factory.cli.status import show_status

    show_status(home or context.obj, as_json=as_json)


@app.command()
def plan(
    context: typer.Context,
    days: Annotated[
        int | None,
        typer.Option(min=1, max=92, metavar="N", help="Default: plan.days_ahead.", show_default=False),
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show the rows and their cost, and write nothing.")
    ] = False,
    home: Home = None,
) -> None:
    """Fill the coming days' free slots with rows, for each brand that has [plan]."""
    from rs_factory.cli.plan import plan_posts

    plan_posts(home or context.obj, days, dry_run=dry_run)


@app.command()
def calendar(context: typer.Context, home: Home = None) -> None:
    """Show the coming two weeks of posts, with the free slots. Changes nothing."""
    from rs_factory.cli.calendar import show_calendar

    raise typer.Exit(show_calendar(home or context.obj))


@app.command()
def themes(
    context: typer.Context,
    product: Annotated[str, typer.Argument(metavar="[ID]", help="Default: the first row with a photo.")] = "",
    home: Home = None,
) -> None:
    """Draw one product in every theme and format, on one picture. Spends nothing."""
    from rs_factory.cli.themes import show_themes

    show_themes(home or context.obj, product)


@app.command()
def redo(
    context: typer.Context,
    product: Annotated[str, typer.Argument(metavar="ID")],
    step: RedoStep,
    home: Home = None,
) -> None:
    """Make a new take of one step, and of what depends on it. This may cost money."""
    from rs_factory.cli.run import work_through_queue

    raise typer.Exit(work_through_queue(home or context.obj, redo=(product, (step.value,))))


@app.command()
def backfill(
    context: typer.Context,
    brand: Annotated[str, typer.Option(metavar="NAME", help="Only this brand's rows.")] = "",
    since: Annotated[datetime | None, _date_option("--since", "Only rows finished on or after.")] = None,
    until: Annotated[datetime | None, _date_option("--until", "Only rows finished on or before.")] = None,
    ids: Annotated[
        list[str] | None, typer.Option("--id", metavar="ID", help="Only this row. Repeatable.")
    ] = None,
    out_of_date: Annotated[
        bool, typer.Option("--out-of-date", help="Only rows whose cells or files changed.")
    ] = False,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
    home: Home = None,
) -> None:
    """Remake rows that are done, as a Dagster backfill. Shows the count and the cost, and asks first."""
    from rs_factory.cli.backfill import backfill_rows
    from rs_factory.engine.remaking import Choice

    choice = Choice(ids or (), brand, _day(since), _day(until), out_of_date)
    raise typer.Exit(backfill_rows(home or context.obj, choice, agreed=yes))


@app.command("import")
def import_files(
    context: typer.Context,
    files: Annotated[
        list[str],
        typer.Argument(
            metavar="URL|FILE...", help="A WooCommerce or Shopify shop, or its export as CSV or xlsx."
        ),
    ],
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show what would change. Write nothing.")
    ] = False,
    queue: Annotated[
        bool, typer.Option("--queue", help="Set the rows to pending, after showing the cost.")
    ] = False,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask before queueing.")] = False,
    currency: Annotated[
        str, typer.Option(metavar="CODE", help="Of prices that name none, such as USD.")
    ] = "",
    brand: Annotated[str, typer.Option(metavar="NAME", help="The brand of the new rows.")] = "",
    whole: Annotated[
        bool | None,
        typer.Option("--whole/--partial", help="Whether products that the export lacks have left the shop."),
    ] = None,
    columns: Annotated[
        list[str] | None,
        typer.Option("--column", metavar="NAME=HEADER", help='As in "product=Item name". Repeatable.'),
    ] = None,
    home: Home = None,
) -> None:
    """Bring a shop's products into the sheet, from its address or from an export or a price list."""
    from rs_factory.cli.importing import ImportOptions, import_catalogue

    request = ImportOptions(files, columns or (), currency, brand, queue, dry_run, yes, whole)
    import_catalogue(home or context.obj, request)


@app.command()
def report(
    context: typer.Context,
    day: Annotated[datetime | None, _date_option("--date", "The day to report on. Default: today.")] = None,
    home: Home = None,
) -> None:
    """Write the day's note and gallery, and the weekly page, now."""
    from rs_factory.cli.report import write_report

    raise typer.Exit(write_report(home or context.obj, _day(day)))


@app.command()
def clean(
    context: typer.Context,
    days: Annotated[
        int, typer.Option(min=0, max=36_500, help="Keep what is newer than this many days.")
    ] = 30,
    home: Home = None,
) -> None:
    """Remove old takes, runs and partitions. What a current result needs is kept."""
    from rs_factory.cli.clean import clean_up

    clean_up(home or context.obj, days)


@app.command("take-over")
def take_over_sheet(
    context: typer.Context,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
    home: Home = None,
) -> None:
    """Make the sheet this factory's. For after a lost ledger, or in place of another factory."""
    from rs_factory.cli.take_over import take_over

    take_over(home or context.obj, agreed=yes)


@app.command()
def move(context: typer.Context, home: Home = None) -> None:
    """Copy the ledger and media store to their new places. Set those in the settings first."""
    from rs_factory.cli.start import ready_shop
    from rs_factory.cli.up import is_up
    from rs_factory.engine import moving
    from rs_factory.settings import find_home

    factory = ready_shop(find_home(home or context.obj)).main
    if is_up(factory.settings.state):
        raise SetupError("Stop `rs-factory up` first.")
    for line in moving.move(factory):
        typer.echo(line)
    typer.echo("All that was bought is where the settings say.")


@app.command()
def worker(
    context: typer.Context,
    slots: Annotated[int, typer.Option(min=1, help="Steps that this machine takes at once.")] = 4,
    home: Home = None,
) -> None:
    """Take steps from the cluster's queue. Needs the cluster extra and settings."""
    from rs_factory.cli.worker import take_steps

    take_steps(home or context.obj, slots)
