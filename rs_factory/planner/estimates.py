"""Finds out what there is to spend, and what a video or a guide will cost."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date, datetime, timedelta

from rs_factory.articles.foresight import GuideCheck
from rs_factory.engine.factory import Factory
from rs_factory.engine.ledger.budget import period_starts
from rs_factory.engine.sources import typed_ids
from rs_factory.errors import FactoryError, RowError
from rs_factory.planner.budget import UNLIMITED, Funds
from rs_factory.planner.values import Candidate
from rs_factory.services.line import LineApi
from rs_factory.settings import Settings, posting
from rs_factory.videos.estimates import usual_costs

__all__ = ["GuideCheck", "broadcasts", "budget_for", "with_footage"]


def budget_for(
    factory: Factory,
    candidates: Mapping[str, Candidate],
    promised: Mapping[date, float],
    line: tuple[float, float],
) -> Funds:
    settings, spent = factory.settings, defaultdict(float, promised)
    zone, footage, video_usd = settings.shop.timezone, settings.footage, 0.0
    for purchase in factory.ledger.purchases.since(period_starts(factory.clock.now(), zone)[1]):
        spent[datetime.fromtimestamp(purchase.made_at, zone).date()] += purchase.usd
    if settings.script.provider != "template" or settings.voice.provider != "local" or settings.buys_cutouts:
        # The products with the most to say cost the most.
        wordy = sorted(
            (each.product for each in candidates.values()), key=lambda each: -len(each.description)
        )
        own_photos = settings.model_copy(
            update={"footage": footage.model_copy(update={"provider": "photos"})}
        )
        rows = [each.facts | {"voice": "", "format": ""} for each in wordy[:3]]
        with suppress(RowError):  # their rows will fail for the same reason, before they buy
            video_usd = max(usual_costs(replace(factory, settings=own_photos), rows), default=0)
    return Funds(
        video_usd=video_usd,
        footage_usd=footage.shots
        * footage.shot_seconds
        * footage.usd_per_second
        * (footage.provider != "photos"),
        spent=spent,
        broadcasts=line,
        **settings.budget.model_dump(),
    )


def with_footage(factory: Factory) -> set[str]:
    """Return the ids of the products whose footage was bought, by their own row or by a variant of it."""
    buyers = {
        each.lease.row_id for each in factory.ledger.purchases.since(0) if each.take.startswith("footage-")
    }
    records = factory.ledger.records.all() if buyers else {}
    sources: Sequence[str] = [
        records[each].made_from.get("made_from", "") for each in buyers & records.keys()
    ]
    return buyers.union(*map(typed_ids, sources))


def broadcasts(settings: Settings, account: posting.Line | None, today: date) -> tuple[float, float]:
    """Return how many broadcasts LINE has messages for, in the rest of this month and in a whole one."""
    # If LINE cannot say today, the next plan withdraws what does not fit.
    with suppress(FactoryError):
        if account and (quota := (api := LineApi(settings, account)).quota()):
            friends = api.audience(today - timedelta(1)).most
            return quota[0] // friends, quota[1] // friends
    return UNLIMITED
