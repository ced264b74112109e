"""The commands and their options. Each imports its own module, so that --help loads no Dagster."""

import atexit
import gc
import io
import signal
import sys
from datetime import date, datetime
from pathlib import Path
from typing import Annotated, Any, Literal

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


def _or_given_earlier(context: typer.Context, home: Path | None) -> Path | None:
    """Let --home stand before the command's name as well as after it."""
    return home or (context.parent.params["home"] if context.parent else None)


def _flag(name: str, meaning: str) -> Any:
    return typer.Option(name, help=meaning)


def _value(metavar: str, meaning: str, *names: str, **options: Any) -> Any:
    return typer.Option(*names, metavar=metavar, help=meaning, show_default=False, **options)


def _date(name: str, meaning: str) -> Any:
    return _value("YYYY-MM-DD", meaning, name, formats=["%Y-%m-%d"])


def _day(typed: datetime | None) -> date | None:
    return typed.date() if typed else None


_HOME = "The factory folder. Default: RS_FACTORY_HOME, or ./factory."
Home = Annotated[Path | None, typer.Option("--home", help=_HOME, callback=_or_given_earlier)]
Port = Annotated[int, typer.Option(min=1, max=65535, help="The Dagster UI's port on 127.0.0.1.")]
Yes = Annotated[bool, _flag("--yes", "Do not ask first.")]
RedoStep = Literal["script", "voiceover", "footage", "video", "pictures", "research", "draft", "art"]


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
def _before_the_command(home: Home = None) -> None:
    pass


@app.command()
def init(
    folder: Annotated[Path | None, typer.Argument(metavar="DIR", help="Where to make it.")] = None,
    sheet: Annotated[str, _value("LINK", "A Google Sheet or Airtable base to use.")] = "",
    topics: Annotated[str, _value("FILE|LINK", "Turn articles on, with this table of topics.")] = "",
    home: Home = None,
) -> None:
    """Make a factory folder from the sample. Nothing is overwritten."""
    from rs_factory.cli.init import init_factory

    init_factory(folder or home, sheet, topics)


@app.command()
def brand(
    key: Annotated[str, typer.Argument(metavar="KEY", help="Its folder in brands/, such as my-shop.")],
    name: Annotated[str | None, _value("TEXT", "The shop's name.")] = None,
    phone: Annotated[str | None, _value("NUMBER", 'Its phone. "" removes a contact.')] = None,
    line: Annotated[str | None, _value("ID", "Its LINE id.")] = None,
    website: Annotated[str | None, _value("ADDRESS", "Its website.")] = None,
    logo: Annotated[str | None, _value("FILE", "Its logo, which gives the colours.")] = None,
    language: Annotated[str | None, _value("th|en", "Of the messages in the sheet.")] = None,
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
    set_up_brand(home, key, {option: typed for option, typed in options.items() if typed is not None})


@app.command()
def login(
    youtube: Annotated[
        str | None, _value("BRAND", "Sign in to this brand's YouTube channel instead.")
    ] = None,
    home: Home = None,
) -> None:
    """Sign the factory in to your own Google account, in a browser."""
    from rs_factory.cli.login import sign_in, sign_in_to_youtube

    if youtube is None:
        sign_in(home)
    else:
        sign_in_to_youtube(home, youtube)


@app.command()
def doctor(home: Home = None) -> None:
    """Check all that is configured, and say how to mend what fails. Spends nothing."""
    from rs_factory.cli.doctor import examine

    raise typer.Exit(examine(home))


@app.command()
def run(home: Home = None) -> None:
    """Work through the queue. Exits with 0 all well, 1 a row failed or the queue is paused, 2 could not start."""
    from rs_factory.cli.run import work_through_queue

    raise typer.Exit(work_through_queue(home))


@app.command()
def up(
    port: Port = 3000,
    log: Annotated[Path | None, _value("FILE", "Add what it prints to this file.")] = None,
    home: Home = None,
) -> None:
    """Run unattended: watch the sheet, and serve the Dagster UI."""
    if log:
        sys.stdout = sys.stderr = log.open("a", buffering=1, encoding="utf-8", errors="backslashreplace")
    from rs_factory.cli.up import stay_up

    stay_up(home, port)


@app.command()
def autostart(
    remove: Annotated[bool, _flag("--remove", "Stop it, and start it no more.")] = False,
    port: Port = 3000,
    home: Home = None,
) -> None:
    """Run `up` in the background, now and whenever the computer starts."""
    from rs_factory.cli.autostart import set_autostart

    set_autostart(home, port, remove=remove)


@app.command()
def status(
    as_json: Annotated[bool, _flag("--json", "One object a row, for programs.")] = False,
    home: Home = None,
) -> None:
    """Show rows and spending. Changes nothing."""
    from rs_factory.cli.status import show_status

    show_status(home, as_json=as_json)


@app.command()
def plan(
    days: Annotated[int | None, _value("N", "Default: plan.days_ahead.", min=1, max=92)] = None,
    dry_run: Annotated[bool, _flag("--dry-run", "Show the rows and their cost, and write nothing.")] = False,
    home: Home = None,
) -> None:
    """Fill the coming days' free slots with rows, for each brand that has [plan]."""
    from rs_factory.cli.plan import plan_posts

    plan_posts(home, days, dry_run=dry_run)


@app.command()
def calendar(home: Home = None) -> None:
    """Show the coming two weeks of posts, with the free slots. Changes nothing."""
    from rs_factory.cli.calendar import show_calendar

    raise typer.Exit(show_calendar(home))


@app.command()
def themes(
    product: Annotated[str, typer.Argument(metavar="[ID]", help="Default: the first row with a photo.")] = "",
    home: Home = None,
) -> None:
    """Draw one product in every theme and format, on one picture. Spends nothing."""
    from rs_factory.cli.themes import show_themes

    show_themes(home, product)


@app.command()
def redo(
    product: Annotated[str, typer.Argument(metavar="ID")],
    step: RedoStep,
    home: Home = None,
) -> None:
    """Make a new take of one step, and of what depends on it. This may cost money."""
    from rs_factory.cli.run import work_through_queue

    raise typer.Exit(work_through_queue(home, redo=(product, (step,))))


@app.command()
def backfill(
    brand: Annotated[str, _value("NAME", "Only this brand's rows.")] = "",
    since: Annotated[datetime | None, _date("--since", "Only rows finished on or after.")] = None,
    until: Annotated[datetime | None, _date("--until", "Only rows finished on or before.")] = None,
    ids: Annotated[list[str] | None, _value("ID", "Only this row. Repeatable.", "--id")] = None,
    out_of_date: Annotated[bool, _flag("--out-of-date", "Only rows whose cells or files changed.")] = False,
    yes: Yes = False,
    home: Home = None,
) -> None:
    """Remake rows that are done, as a Dagster backfill. Shows the count and the cost, and asks first."""
    from rs_factory.cli.backfill import backfill_rows
    from rs_factory.engine.remaking import Choice

    choice = Choice(ids or (), brand, _day(since), _day(until), out_of_date)
    raise typer.Exit(backfill_rows(home, choice, agreed=yes))


@app.command("import")
def import_files(
    files: Annotated[
        list[str],
        typer.Argument(
            metavar="URL|FILE...", help="A WooCommerce or Shopify shop, or its export as CSV or xlsx."
        ),
    ],
    dry_run: Annotated[bool, _flag("--dry-run", "Show what would change. Write nothing.")] = False,
    queue: Annotated[bool, _flag("--queue", "Set the rows to pending, after showing the cost.")] = False,
    yes: Annotated[bool, _flag("--yes", "Do not ask before queueing.")] = False,
    currency: Annotated[str, _value("CODE", "Of prices that name none, such as USD.")] = "",
    brand: Annotated[str, _value("NAME", "The brand of the new rows.")] = "",
    whole: Annotated[
        bool | None, _flag("--whole/--partial", "Whether products that the export lacks have left the shop.")
    ] = None,
    columns: Annotated[
        list[str] | None, _value("NAME=HEADER", 'As in "product=Item name". Repeatable.', "--column")
    ] = None,
    home: Home = None,
) -> None:
    """Bring a shop's products into the sheet, from its address or from an export or a price list."""
    from rs_factory.cli.importing import ImportOptions, import_catalogue

    request = ImportOptions(files, columns or (), currency, brand, queue, dry_run, yes, whole)
    import_catalogue(home, request)


@app.command()
def report(
    day: Annotated[datetime | None, _date("--date", "The day to report on. Default: today.")] = None,
    home: Home = None,
) -> None:
    """Write the day's note and gallery, and the weekly page, now."""
    from rs_factory.cli.report import write_report

    raise typer.Exit(write_report(home, _day(day)))


@app.command()
def clean(
    days: Annotated[
        int, typer.Option(min=0, max=36_500, help="Keep what is newer than this many days.")
    ] = 30,
    home: Home = None,
) -> None:
    """Remove old takes, runs and partitions. What a current result needs is kept."""
    from rs_factory.cli.clean import clean_up

    clean_up(home, days)


@app.command("take-over")
def take_over_sheet(
    yes: Yes = False,
    home: Home = None,
) -> None:
    """Make the sheet this factory's. For after a lost ledger, or in place of another factory."""
    from rs_factory.cli.take_over import take_over

    take_over(home, agreed=yes)


@app.command()
def move(home: Home = None) -> None:
    """Copy the ledger and media store to their new places. Set those in the settings first."""
    from rs_factory.cli.start import ready_shop
    from rs_factory.cli.up import is_up
    from rs_factory.engine import moving
    from rs_factory.settings import find_home
    from rs_factory.upgrades.first_store import find_store

    factory = ready_shop(find_home(home)).main
    if is_up(factory.settings.state):
        raise SetupError("Stop `rs-factory up` first.")
    find_store(factory, moving.old_ledger(factory))
    for line in moving.move(factory):
        typer.echo(line)
    typer.echo("All that was bought is where the settings say.")


@app.command()
def worker(
    slots: Annotated[int, typer.Option(min=1, help="Steps that this machine takes at once.")] = 4,
    home: Home = None,
) -> None:
    """Take steps from the cluster's queue. Needs the cluster extra and settings."""
    from rs_factory.cli.worker import take_steps

    take_steps(home, slots)
