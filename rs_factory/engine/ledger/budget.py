"""Checks that a cost fits the budgets per row, day and month."""

import math
from dataclasses import dataclass
from datetime import datetime
from zoneinfo import ZoneInfo

from rs_factory.errors import PauseError, RowError, Text
from rs_factory.settings import Settings

# Of the day's and the month's budget, for each pipeline, where both buy.
SHARE_SET_ASIDE = 0.25


@dataclass(frozen=True)
class Spent:
    row: float
    day: float
    month: float
    # What is set aside for the other pipeline, and not yet spent by it.
    kept_today: float = 0
    kept_this_month: float = 0


@dataclass(frozen=True)
class Limits:
    per_row: float
    per_day: float
    per_month: float
    zone: ZoneInfo
    # For the message: the key that sets `per_row`, and what a row becomes.
    setting: str
    noun: Text
    is_shared: bool = False

    @classmethod
    def of(cls, settings: Settings, setting: str, noun: Text) -> "Limits":
        budget, zone = settings.budget, settings.shop.timezone
        is_shared = settings.both_pipelines_buy
        return cls(getattr(budget, setting), budget.per_day, budget.per_month, zone, setting, noun, is_shared)


def period_starts(now: float, zone: ZoneInfo) -> tuple[float, float]:
    """Return the times at which the shop's day and month began."""
    midnight = datetime.fromtimestamp(now, zone).replace(hour=0, minute=0, second=0, microsecond=0)
    return midnight.timestamp(), midnight.replace(day=1).timestamp()


def set_aside(limit: float, *, theirs: float, share_of_period_left: float) -> float:
    """Return the sum reserved for the other pipeline. An unused share is released as the period passes."""
    share = limit * SHARE_SET_ASIDE if math.isfinite(limit) else 0
    return max(0, min(share - theirs, share * share_of_period_left))


def require_room(usd: float, spent: Spent, budget: Limits) -> None:
    def exceeds(already: float, limit: float) -> bool:
        return usd > 0 and round(already + usd, 6) > limit

    if exceeds(spent.row, budget.per_row):
        total, limit = f"${spent.row + usd:.2f}", f"${budget.per_row:.2f}"
        raise RowError.to_mend(
            f"This {budget.noun.en} would cost up to {total}, above the limit of {limit}. "
            f"Raise budget.{budget.setting} in factory.toml",
            f"{budget.noun.th}นี้อาจมีค่าใช้จ่ายถึง {total} ซึ่งเกินวงเงิน {limit} "
            f"กรุณาเพิ่ม budget.{budget.setting} ใน factory.toml",
        )
    if exceeds(spent.month, budget.per_month):
        raise PauseError(
            f"This month's budget of ${budget.per_month:.2f} has too little left. "
            "Wait for next month, or raise budget.per_month in factory.toml.",
            f"งบของเดือนนี้ ${budget.per_month:.2f} เหลือไม่พอ "
            "กรุณารอเดือนหน้า หรือเพิ่ม budget.per_month ใน factory.toml",
        )
    if exceeds(spent.day, budget.per_day):
        raise PauseError(
            f"Today's budget of ${budget.per_day:.2f} has too little left. "
            "Wait for tomorrow, or raise budget.per_day in factory.toml.",
            f"งบของวันนี้ ${budget.per_day:.2f} เหลือไม่พอ กรุณารอพรุ่งนี้ หรือเพิ่ม budget.per_day ใน factory.toml",
        )
    for key, promised, most in (
        ("per_month", spent.month + spent.kept_this_month, budget.per_month),
        ("per_day", spent.day + spent.kept_today, budget.per_day),
    ):
        if exceeds(promised, most):
            raise PauseError(
                f"What is left of budget.{key} (${most:.2f}) is set aside for the factory's other kind of work. "
                f"Wait, and this {budget.noun.en} goes on by itself, or raise it in factory.toml.",
                f"งบที่เหลือของ budget.{key} (${most:.2f}) ถูกกันไว้ให้งานอีกประเภทหนึ่งของโรงงาน "
                f"กรุณารอ ระบบจะทำ{budget.noun.th}นี้ต่อเอง หรือเพิ่มงบใน factory.toml",
            )
