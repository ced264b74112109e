"""Tells whether a post fits the money, and LINE's messages, that are left."""

import math
from calendar import monthrange
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date

# The month's money is spread over its days, but may be spent this far ahead.
_DAYS_OF_SLACK = 7
# How many LINE has messages for in what is left of this month, and in a whole one.
Broadcasts = tuple[float, float]
UNLIMITED = (math.inf, math.inf)


@dataclass(frozen=True, kw_only=True)
class Funds:
    # What a video's words cost, and the footage of a product that has none yet. Pictures cost nothing.
    video_usd: float = 0
    footage_usd: float = 0
    per_video: float = math.inf
    per_article: float = math.inf
    per_day: float = math.inf
    per_month: float = math.inf
    # What was spent on each day of this month, and what other brands' rows are going to spend.
    spent: Mapping[date, float] = field(default_factory=dict)
    broadcasts: Broadcasts = UNLIMITED

    def room(self, day: date, promised: Mapping[date, float], *, paced_from: date | None = None) -> float:
        """Return what may still be spent on a day. Paced, a short budget lasts until the month's end."""
        month = [day.replace(day=n + 1) for n in range(monthrange(day.year, day.month)[1])]
        used = [self.spent.get(each, 0) + promised.get(each, 0) for each in month]
        room = min(self.per_day - used[day.day - 1], self.per_month - sum(used))
        if paced_from:
            gone = sum(each < paced_from for each in month)
            share = (day.day - gone + _DAYS_OF_SLACK) / (len(month) - gone)
            room = min(room, (self.per_month - sum(used[:gone])) * share - sum(used[gone : day.day]))
        return max(0, round(room, 6))
