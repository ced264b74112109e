"""Learns from results which formats, hours, categories and products to lean toward."""

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping
from datetime import timedelta
from statistics import fmean, median, pstdev

from rs_factory.planner.values import KnownPost, Situation, Standing

# A post's worth is counted in enquiries. Views count by the channel's usual, and never reach one enquiry.
_ORDER, _USUAL_VIEWS, _MOST_VIEWS = 3, 0.3, 3
_YOUNGEST, _OLDEST = timedelta(2), timedelta(180)
# A kind of post is believed only by what it leads or lags beyond this many standard errors.
_STANDARD_ERRORS = 1
# It leans with this power once some kind, by this many posts and standard errors, shows that tastes differ at all.
_POWER, _TELLING_POSTS, _TELLING_ERRORS = 10, 8, 2
# No weight is further than this from 1, so every choice still gets its turn.
_MOST_WEIGHT = 7
# From this weight up, people are told that something has done well.
DID_WELL = 3

# A trait and its value, such as ("format", "reel").
Weights = Mapping[tuple[str, Hashable], float]


def learn(situation: Situation) -> Weights:
    """Return a weight for whatever has done better or worse than the rest. With no results there are none."""
    traits: dict[str, Callable[[KnownPost], Hashable]] = {
        "format": lambda post: post.format,
        "hour": lambda post: post.at.hour,
        "category": situation.category_of,
        "channel's format": lambda post: post.format and (post.channel, post.format),
        "channel's hour": lambda post: (post.channel, post.at.hour),
        "product": lambda post: post.lead,
    }
    past = (post for post in situation.posts if _YOUNGEST <= situation.now - post.at <= _OLDEST)
    channels = _grouped((post for post in past if post.standing is Standing.FIXED), lambda post: post.channel)
    scored = [pair for posts in channels.values() for pair in _scores(posts)]
    effects, power = {}, 1
    # Each trait is judged on what the earlier ones leave unexplained, so that none takes another's credit.
    left = {id(post): score - 1 for post, score in scored}
    for trait, value_of in traits.items() if scored else ():
        spread = pstdev(left.values())
        for value, group in _grouped((post for post, _ in scored), value_of).items():
            lead = fmean(left[id(post)] for post in group)
            error = spread / math.sqrt(len(group))
            sure = abs(lead) - _STANDARD_ERRORS * error
            # Without its most telling post it must still point the same way.
            others = sorted(left[id(post)] * lead for post in group)[:-1]
            if value != "" and sure > 1e-9 and sum(others) > 0:
                effect = effects[trait, value] = math.copysign(sure, lead)
                if len(group) >= _TELLING_POSTS and abs(lead) >= _TELLING_ERRORS * error:
                    power = _POWER
                left |= {id(post): left[id(post)] - effect for post in group}
    return {each: max(0, 1 + effect) ** power for each, effect in effects.items()}


def weight_of(weights: Weights, trait: str, value: Hashable, channel: str = "") -> float:
    weight = weights.get((trait, value), 1) * weights.get((f"channel's {trait}", (channel, value)), 1)
    return min(max(weight, 1 / _MOST_WEIGHT), _MOST_WEIGHT)


def _scores(posts: list[KnownPost]) -> list[tuple[KnownPost, float]]:
    """Score one channel's posts, with 1 for its usual. The luckiest count for no more than the next."""
    usual_views = median([post.views for post in posts if post.views] or [1])
    worths = [
        _ORDER * post.orders
        + post.enquiries
        + _USUAL_VIEWS * (1 if post.views is None else min(post.views / usual_views, _MOST_VIEWS))
        for post in posts
    ]
    most = sorted(worths)[max(0, len(worths) - 2 - len(worths) // 100)]
    usual = fmean(min(worth, most) for worth in worths)
    return [(post, min(worth, most) / usual) for post, worth in zip(posts, worths, strict=True) if usual]


def _grouped(
    posts: Iterable[KnownPost], value_of: Callable[[KnownPost], Hashable]
) -> dict[Hashable, list[KnownPost]]:
    groups = defaultdict(list)
    for post in posts:
        groups[value_of(post)].append(post)
    return groups
