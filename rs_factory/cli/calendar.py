"""`rs-factory calendar` prints the coming two weeks of posts, in the shop's language."""

from pathlib import Path

from rich.console import Console
from rich.text import Text

from rs_factory.defs.pipelines import open_shop
from rs_factory.engine.reconcile.read_schedule import rows_to_show
from rs_factory.errors import Language
from rs_factory.posting.schedule.post_at import show_day, show_weekday
from rs_factory.posting.schedule.status_cell import StatusWord
from rs_factory.report.calendar import CalendarEntry, gather_calendar
from rs_factory.report.words import WORDS, state_of

_STYLES = {
    StatusWord.POSTED: "green",
    StatusWord.HANDED_OVER: "green",
    StatusWord.PLANNED: "blue",
    StatusWord.SENDING: "blue",
}


def show_calendar(home_option: Path | None) -> int:
    """Print the calendar, and return the exit code."""
    shop = open_shop(home_option)
    for factory in (each for each in shop if each.allowance):
        rows_to_show(factory)  # Airtable's calls are rationed, so its rows are cached: this refreshes them
    calendar, language = gather_calendar(shop), shop.settings.shop.language
    console = Console(highlight=False, markup=False, emoji=False, soft_wrap=True)
    several_brands = calendar.has_several_brands
    for day, entries in calendar.days.items():
        console.print(f"{show_weekday(day, language)} {show_day(day, language)}", style="bold")
        for entry in entries:
            console.print(_line(entry, language, entry.brand if several_brands else ""))
    if calendar.hindrances:
        console.print(f"\n{WORDS['hindered'][language]}", style="bold yellow")
    for each in calendar.hindrances:
        channels = ", ".join(channel.label for channel in each.channels)
        console.print(f"  {each.name} ({each.row_id})  {channels}".rstrip() + f"\n    {each.reason}")
    if calendar.trouble:
        console.print(f"\n{WORDS['stale'][language]}: {calendar.trouble}", style="red")
    return int(bool(calendar.trouble))


def _line(entry: CalendarEntry, language: Language, brand: str) -> Text:
    channels = ", ".join(channel.label for channel in entry.channels) + (f" [{brand}]" if brand else "")
    if entry.word is None:
        return Text(f"  {entry.at:%H:%M}  {WORDS['free'][language]}: {channels}", "dim")
    name = " ".join(entry.name.split())
    return Text.assemble(
        f"  {entry.at:%H:%M}  {name} ({entry.row_id}): {channels}  ",
        (state_of(entry.word, language, by_hand=entry.by_hand), _STYLES.get(entry.word, "yellow")),
    )
