"""Tells the schedule when to plan, and alerts people to what a plan could not do."""

from rs_factory.engine.factory import Shop
from rs_factory.engine.live_shop import is_untried
from rs_factory.engine.planned import MINDED_KEY
from rs_factory.engine.takes import fingerprint
from rs_factory.errors import Text
from rs_factory.planner.values import PlannerResult
from rs_factory.settings.brands import readable_brands
from rs_factory.sheet.table import says_not_ready
from rs_factory.values import Status

_LAST_TRY_KEY = "planner/last-try"


def is_due(shop: Shop) -> bool:
    """Tell whether to plan: once a day, and when a plan, a product or a planned row's health has changed."""
    inputs, last_try = _inputs(shop), shop.ledger.key_values.get(_LAST_TRY_KEY) or ""
    return last_try not in (inputs, f"{inputs} {shop.clock.now() // 3600}") and not is_untried(shop.main)


def plan_unattended(shop: Shop) -> PlannerResult:
    """Plan, and queue an alert of each mistake, and of each cause of empty slots, once a month."""
    from rs_factory.planner.shell import run_planner  # late, so that `is_due` need not load `holidays`

    ledger, now = shop.ledger, shop.settings.local(shop.clock.now())
    # A run that fails is tried again in the next hour, since a sheet's calls may be rationed.
    ledger.key_values.put(_LAST_TRY_KEY, f"{_inputs(shop)} {now.timestamp() // 3600}")
    result = run_planner(shop)
    ledger.key_values.put(_LAST_TRY_KEY, _inputs(shop))
    said, language = (*result.decisions.notes, *result.mistakes), shop.settings.shop.language
    for cause in dict.fromkeys(map(_cause, said)):
        lines = (each[language] for each in said if _cause(each) == cause)
        shop.main.alert("plan", f"{now:%Y-%m}/{cause}", "\n".join(lines))
    return result


def _cause(trouble: Text) -> str:
    """Return a hash that leaves out which channel has empty slots, and how many."""
    return fingerprint(trouble.en.rpartition("asked for, as ")[2])


def _inputs(shop: Shop) -> str:
    """Return a hash of what a plan depends on, from the ledger and the brands alone. Blank if none has [plan]."""
    brands = [folder.file for folder in readable_brands(shop.settings)]
    if all(brand.plan is None for brand in brands):
        return ""
    minded = set((shop.ledger.key_values.get(MINDED_KEY) or "").split())
    rows = {
        row_id: (record.facts, record.gone_since, record.status in (Status.CANCELLED, Status.ERROR))
        + (says_not_ready(record.status_seen),)
        + ((record.changed, record.remake_tried) if row_id in minded else ())
        for factory in shop
        for row_id, record in sorted(factory.ledger.records.all().items())
        if row_id not in minded or record.changed or record.status is Status.ERROR
    }
    today = shop.settings.local(shop.clock.now()).date()
    return fingerprint(repr((today, brands, shop.settings.budget, rows)))
