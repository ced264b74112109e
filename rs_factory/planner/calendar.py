"""Knows which occasions a day leads up to, and on which days a shop should not sell."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from importlib.resources import files
from zoneinfo import ZoneInfo

import holidays

from rs_factory.errors import Text
from rs_factory.planner.settings import OwnOccasion, PlanSettings
from rs_factory.posting.schedule.days import Span, read_span

# The holidays that people shop for, by the start of their names in the package: our name, the days of lead, and
# the words of a product that suits. Any other holiday is no reason to sell.
_SHOPPED_FOR = {
    "New Year's Day": (Text("the New Year", "ปีใหม่"), 10, "new year|ปีใหม่"),
    "Christmas Day": (Text("Christmas", "คริสต์มาส"), 21, "christmas|xmas|คริสต์มาส"),
    "Chinese New Year": (Text("Chinese New Year", "ตรุษจีน"), 10, "chinese new year|ตรุษจีน"),
    "Valentine's Day": (Text("Valentine's Day", "วาเลนไทน์"), 10, "valentine|วาเลนไทน์"),
    "Songkran": (Text("Songkran", "สงกรานต์"), 14, "songkran|สงกรานต์"),
    "Mother's Day": (Text("Mother's Day", "วันแม่"), 14, "mother|mum|mom|วันแม่|คุณแม่"),
    "Father's Day": (Text("Father's Day", "วันพ่อ"), 14, "father|dad|วันพ่อ|คุณพ่อ"),
    "Diwali": (Text("Diwali", "ดิวาลี"), 14, "diwali"),
    "Eid al-Fitr": (Text("Eid", "วันอีด"), 14, "eid"),
}
# These suit few products, so they pass unmarked in a shop that has none.
_FOR_SOME = {
    "Children's Day": (Text("Children's Day", "วันเด็ก"), 10, "child|children|kid|toy|เด็ก|ของเล่น"),
    "Teacher's Day": (Text("Teacher's Day", "วันครู"), 10, "teacher|ครู|อาจารย์"),
    "Loy Krathong": (Text("Loy Krathong", "ลอยกระทง"), 10, "krathong|กระทง|ชุดไทย"),
    "Easter Sunday": (Text("Easter", "อีสเตอร์"), 14, "easter|อีสเตอร์"),
    "Halloween": (Text("Halloween", "ฮาโลวีน"), 14, "halloween|costume|ฮาโลวีน"),
    "Thanksgiving": (Text("Thanksgiving", "วันขอบคุณพระเจ้า"), 10, "thanksgiving"),
}
_KEEP_DOUBLE_DAYS = ("TH", "SG", "MY", "ID", "PH", "VN", "CN", "HK", "TW")
_MOURNING = re.compile("Cremation|Mourning|Funeral")
_THAI_MOURNING = tuple(map(read_span, ("13 Oct", "23 Oct..24 Oct")))
_SOBER = re.compile(r"Bucha|Lent|^HM .*Birthday")


@dataclass(frozen=True, eq=False)
class Occasion:
    name: Text
    dates: Sequence[Span | set[date]]
    lead_days: int
    # A product suits it if it has one of these words. With none in the shop, any does, unless it `is_narrow`.
    words: Sequence[str] = ()
    is_narrow: bool = False
    theme: str = ""

    def days_from(self, day: date, earlier_by: int = 0) -> int | None:
        """Return how many days are left until it, or None if it is not yet time to lead up to it."""
        coming = range(self.lead_days + earlier_by + 1)
        return next((n for n in coming for dates in self.dates if day + timedelta(n) in dates), None)


class SalesCalendar:
    def __init__(self, plan: PlanSettings, zone: ZoneInfo, year: int) -> None:
        self._plan, self._country = plan, plan.country or _country_of(zone)
        years = (year, year + 1)
        self._holidays = _holidays(self._country, years)
        self._own = [_own_occasion(each) for each in plan.occasions]
        taken = {name.casefold() for each in self._own for name in (each.name.en, each.name.th)}
        built_in = self._shopping_days(years)
        self._general = [each for each in built_in if not taken & {each.name.en.casefold(), each.name.th}]

    def is_closed(self, day: date) -> bool:
        """Tell whether nothing is planned on a day, because it is quiet or a day of mourning."""
        is_royal = self._country == "TH" and any(day in span for span in _THAI_MOURNING)
        return is_royal or self._plan.is_quiet(day) or any(map(_MOURNING.search, self._holidays[day]))

    def is_sober(self, day: date) -> bool:
        """Tell whether it is a Buddhist day or a royal birthday, on which no offer or occasion is pressed."""
        return any(map(_SOBER.search, self._holidays[day]))

    def occasions(self, day: date) -> list[Occasion]:
        """List the occasions that a day leads up to: the brand's own, then holidays, the nearest first."""
        near = {each: n for each in (*self._own, *self._general) if (n := each.days_from(day)) is not None}
        return sorted(near, key=lambda each: (each not in self._own, not each.words, near[each]))

    def narrow_occasions(self, day: date, within: int) -> list[Occasion]:
        """List the occasions for few products whose lead-up has begun, or will within so many days."""
        narrow = (each for each in (*self._own, *self._general) if each.is_narrow)
        return [each for each in narrow if each.days_from(day, within) is not None]

    def _shopping_days(self, years: Sequence[int]) -> Iterator[Occasion]:
        for start, (name, lead_days, words) in (_SHOPPED_FOR | _FOR_SOME).items():
            days = {day for day, names in self._holidays.items() for each in names if each.startswith(start)}
            # On the day itself it is too late to shop for it.
            eves = {day - timedelta(1) for day in days}
            yield Occasion(name, [eves], lead_days, words.split("|"), is_narrow=start in _FOR_SOME)
        # The first of January is the New Year, and nothing else.
        for month in range(2, 13) if self._country in _KEEP_DOUBLE_DAYS else ():
            days, number = {date(year, month, month) for year in years}, f"{month}.{month}"
            yield Occasion(Text(number, f" {number} "), [days], 4 if month >= 9 else 1)
        thursdays = holidays.country_holidays("US", years=years).get_named("Thanksgiving")
        fridays = {day + timedelta(1) for day in thursdays}
        yield Occasion(Text("Black Friday", " Black Friday "), [fridays], 3)
        paydays = {date(year, month, 28) for year in years for month in range(1, 13)}
        yield Occasion(Text("payday", "วันเงินเดือนออก"), [paydays], 3)


def _own_occasion(typed: OwnOccasion) -> Occasion:
    name, words = Text(typed.name, typed.name_th or typed.name), typed.categories
    return Occasion(name, typed.dates, typed.lead_days, words, is_narrow=bool(words), theme=typed.theme)


def _holidays(country: str, years: Sequence[int]) -> dict[date, list[str]]:
    """Map days to their English names: the country's own, and those that its shops keep from abroad."""
    named: dict[date, list[str]] = defaultdict(list)

    def add(code: str, only: str = "") -> None:
        categories = holidays.country_holidays(code).supported_categories
        found = holidays.country_holidays(code, years=years, categories=categories, language="en_US")
        for day in found:
            names = (name for name in found.get_list(day) if not re.search("in lieu|observed", name))
            named[day] += [name.removeprefix("National ") for name in names if re.match(only, name)]

    if country in holidays.list_supported_countries():
        add(country)
    if country == "TH":
        add("CN", r"Chinese New Year \(")
        for year in years:  # the package has these under royal names in some years
            named[date(year, 8, 12)].append("Mother's Day")
            named[date(year, 12, 5)].append("Father's Day")
    if country in ("TH", "") or any("Christmas Day" in names for names in named.values()):
        add("US", "New Year's Day|Christmas Day|Valentine|Easter|Halloween")
    return named


def _country_of(zone: ZoneInfo) -> str:
    table = files("tzdata").joinpath("zoneinfo/zone.tab").read_text("utf-8")
    found = re.search(rf"(?m)^(\w\w)\t\S+\t{re.escape(zone.key)}\s", table)
    return found[1] if found else ""
