"""Products and situations for the pure planner."""

from collections import defaultdict
from datetime import datetime, time
from functools import cache
from zoneinfo import ZoneInfo

from rs_factory.catalogue.products import read_product
from rs_factory.planner.calendar import SalesCalendar
from rs_factory.planner.settings import PlanSettings
from rs_factory.planner.values import Candidate, Situation

ZONE = ZoneInfo("Asia/Bangkok")
# A Sunday, with no holiday in the two weeks after it.
NOW = datetime(2027, 6, 6, 9, tzinfo=ZONE)
CATEGORIES = ("Cups", "Medals", "Plaques", "Shields", "Ribbons", "Awards")


def candidate(row_id, marks=None, **cells):
    product = read_product(row_id, {"product": f"Model {row_id}", "price": "450"} | cells, ZONE)
    return Candidate(product, **marks or {})


def products(count):
    return [
        candidate(f"p{n}", category=CATEGORIES[n % 6], price=str(120 + n * 7 % 300)) for n in range(count)
    ]


def situation(candidates=None, *, now=NOW, days=14, plan=None, **others):
    settings = PlanSettings.model_validate({"per_week": {"facebook": 7}} | (plan or {}))
    return Situation(
        now=now,
        days=days,
        settings=settings,
        calendar=_calendar(settings.model_dump_json(include={"country"}), now.year)
        if not (settings.quiet or settings.occasions)
        else SalesCalendar(settings, ZONE, now.year),
        times=others.pop("times", defaultdict(lambda: (time(11, 30), time(19)))),
        candidates={each.product.id: each for each in (products(60) if candidates is None else candidates)},
        **others,
    )


@cache
def _calendar(country, year):
    return SalesCalendar(PlanSettings.model_validate_json(country.replace('"country":""', "")), ZONE, year)
