"""Finds out what there is to spend, and what a video or a guide will cost."""

from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import date, timedelta

from rs_factory.engine.factory import Factory
from rs_factory.engine.ledger.budget import period_starts
from rs_factory.engine.sources import typed_ids
from rs_factory.errors import FactoryError, RowError
from rs_factory.planner.values import UNLIMITED, Broadcasts, Candidate, Funds
from rs_factory.services.line import LineApi
from rs_factory.settings import Settings, posting
from rs_factory.videos.estimates import usual_costs


def budget_for(
    factory: Factory, candidates: Mapping[str, Candidate], promised: Mapping[date, float], line: Broadcasts
) -> Funds:
    settings, spent = factory.settings, defaultdict(float, promised)
    zone, footage, video_usd = settings.shop.timezone, settings.footage, 0.0
    for purchase in factory.ledger.purchases.since(period_starts(factory.clock.now(), zone)[1]):
        spent[settings.local(purchase.made_at).date()] += purchase.usd
    if settings.script.provider != "template" or settings.voice.provider != "local" or settings.buys_cutouts:
        # The products with the most to say cost the most.
        wordy = sorted(candidates.values(), key=lambda each: -len(each.product.description))
        rows = [each.product.facts | {"voice": "", "format": ""} for each in wordy[:3]]
        own_photos = settings.changed(footage={"provider": "photos"})
        with suppress(RowError):  # their rows will fail for the same reason, before they buy
            video_usd = max(usual_costs(replace(factory, settings=own_photos), rows), default=0)
    seconds = 0 if footage.provider == "photos" else footage.shots * footage.shot_seconds
    costs = {"video_usd": video_usd, "footage_usd": seconds * footage.usd_per_second}
    return Funds(spent=spent, broadcasts=line, **costs, **settings.budget.model_dump())


def with_footage(factory: Factory) -> set[str]:
    """Return the ids of the products whose footage was bought, by their own row or by a variant of it."""
    purchases = factory.ledger.purchases.since(0)
    buyers = {each.lease.row_id for each in purchases if each.take.startswith("footage-")}
    records = factory.ledger.records.all() if buyers else {}
    sources = (records[each].made_from.get("made_from", "") for each in buyers & records.keys())
    return buyers.union(*map(typed_ids, sources))


def broadcasts(settings: Settings, account: posting.Line | None, today: date) -> Broadcasts:
    """Return how many broadcasts LINE has messages for, in the rest of this month and in a whole one."""
    # If LINE cannot say today, the next plan withdraws what does not fit.
    with suppress(FactoryError):
        if account and (quota := (api := LineApi(settings, account)).quota()):
            friends = api.audience(today - timedelta(1)).most
            return quota[0] // friends, quota[1] // friends
    return UNLIMITED
