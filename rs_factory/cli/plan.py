"""`rs-factory plan`: fills the free slots with rows, and shows them with their cost."""

from pathlib import Path

import typer

from rs_factory.cli.terminal import counted
from rs_factory.defs.pipelines import open_shop
from rs_factory.engine import live_shop
from rs_factory.errors import SetupError
from rs_factory.planner.shell import run_planner
from rs_factory.posting.schedule.post_at import show_day, show_weekday

_OFF = """No brand has [plan], so nothing is planned. To begin, add this to brands/<brand>/brand.toml:

[plan]
per_week = { facebook = 7, tiktok = 4, line = 1 }"""


def plan_posts(home_option: Path | None, days: int | None, *, dry_run: bool) -> None:
    shop = open_shop(home_option)
    if not dry_run and live_shop.is_due(shop.main):
        for trouble in live_shop.read_shops(shop.main)[1]:
            typer.echo(trouble, err=True)
    outcome, language = run_planner(shop, days, dry_run=dry_run), shop.settings.shop.language
    decided = outcome.decisions
    for post in sorted(decided.new, key=lambda post: post.at):
        when = (
            f"{show_weekday(post.at, language)} {show_day(post.at, language, year=False):>6} {post.at:%H:%M}"
        )
        brand = f"[{post.brand}] " if len(outcome.brands) > 1 else ""
        hook = f' "{post.cells["hook"]}"' if "hook" in post.cells else ""
        what = f"{post.cells.get('platform', post.channel):<9} {post.format or 'guide':<11} ${post.usd:.2f}"
        typer.echo(f"{when}  {what}  {brand}{post.why(language)}{hook}")
    for post in decided.withdrawn:
        typer.echo(f"{post.row_id}  {post.why(language)}")
    for note in decided.notes:
        typer.echo(note[language])
    if outcome.brands:
        usd, again = sum(post.usd for post in (*decided.new, *decided.remade)), len(decided.remade)
        rows = counted(len(decided.new), "new row") + (f" and {counted(again, 'remake')}" if again else "")
        ending = (
            "This was a dry run: nothing was written."
            if dry_run
            else "Each is made three days before its post."
        )
        typer.echo(f"{rows}, for about ${usd:.2f}. {ending}")
    if outcome.mistakes:
        raise SetupError(" ".join(mistake[language] for mistake in outcome.mistakes))
    if not outcome.brands:
        typer.echo(_OFF)
