"""`rs-factory plan`: fills the free slots with rows, and shows them with their cost."""

from contextlib import suppress
from pathlib import Path

import typer

from rs_factory.cli.terminal import counted
from rs_factory.defs.pipelines import open_shop
from rs_factory.engine import live_shop
from rs_factory.engine.factory import Shop
from rs_factory.errors import FactoryError, SetupError
from rs_factory.planner.unattended import is_due, plan_unattended
from rs_factory.posting.schedule.post_at import show_day, show_weekday

_DRY, _WRITTEN = "This was a dry run: nothing was written.", "Each is made three days before its post."
_OFF = """No brand has per_week under [plan], so nothing is planned. To begin, add this to brands/<brand>/brand.toml:

[plan]
per_week = { facebook = 7, tiktok = 4, line = 1 }"""


def catch_up(shop: Shop) -> None:
    """Read the shops and plan, as `run` and `up` start, so that nothing goes out at a price from before a stop."""
    with suppress(FactoryError):  # the first pass says what is wrong with the sheet
        if live_shop.is_due(shop.main, fresh=True):
            _read_shops(shop)
        for mistake in plan_unattended(shop).mistakes if is_due(shop) else ():
            typer.echo(mistake[shop.settings.shop.language], err=True)


def _read_shops(shop: Shop) -> None:
    for trouble in live_shop.read_shops(shop.main)[1]:
        typer.echo(trouble, err=True)


def plan_posts(home_option: Path | None, days: int | None, *, dry_run: bool) -> None:
    from rs_factory.planner.shell import run_planner  # late, so that `run` need not load `holidays`

    shop = open_shop(home_option)
    if not dry_run:
        _read_shops(shop)
    outcome, language = run_planner(shop, days, dry_run=dry_run), shop.settings.shop.language
    decided = outcome.decisions
    for post in sorted(decided.new, key=lambda post: post.at):
        day = f"{show_weekday(post.at, language)} {show_day(post.at, language, year=False):>6}"
        brand = f"[{post.brand}] " if len(outcome.brands) > 1 else ""
        hook = f' "{post.cells["hook"]}"' if "hook" in post.cells else ""
        what = f"{post.cells.get('platform', post.channel):<9} {post.format or 'guide':<11} ${post.usd:.2f}"
        typer.echo(f"{day} {post.at:%H:%M}  {what}  {brand}{post.why(language)}{hook}")
    for post in decided.withdrawn:
        typer.echo(f"{post.row_id}  {post.why(language)}")
    for note in decided.notes:
        typer.echo(note[language])
    if outcome.brands:
        usd, again = sum(post.usd for post in (*decided.new, *decided.remade)), len(decided.remade)
        rows = counted(len(decided.new), "new row") + (f" and {counted(again, 'remake')}" if again else "")
        typer.echo(f"{rows}, for about ${usd:.2f}. {_DRY if dry_run else _WRITTEN}")
    if outcome.mistakes:
        raise SetupError(" ".join(mistake[language] for mistake in outcome.mistakes))
    if not outcome.brands:
        typer.echo(_OFF)
