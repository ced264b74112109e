"""A simulated audience, with tastes that the planner cannot see and counts that are noisy."""

import zlib
from datetime import timedelta
from functools import cache

import numpy as np

from rs_factory.planner.planning import decide
from rs_factory.planner.values import Standing
from rs_factory_tests.planner.situations import NOW, products, situation

DAYS, PER_WEEK, PRODUCTS = 90, {"facebook": 7, "tiktok": 4, "line": 1}, products(120)
CATEGORY = {each.product.id: each.product.category for each in PRODUCTS}
# The standard deviations of the logarithms of its tastes, and of one post's luck.
TASTES, LUCK = {"format": 0.5, "hour": 0.3, "category": 0.4, "product": 0.4}, 0.5
ENQUIRIES, VIEWS, ORDERS_AN_ENQUIRY = 1.5, 400, 0.2
# One post in fifty takes off. A post does less well for each of the last three that had its format or its category.
RUNAWAY_CHANCE, RUNAWAY, FATIGUE = 0.02, 8, 0.95


class Audience:
    def __init__(self, seed, *, has_tastes):
        self.seed, self.has_tastes = seed, has_tastes

    def receive(self, post, earlier):
        """The post with its counts. Luck belongs to the slot, so two planners meet the same."""
        luck = self._random(post.channel, post.at.date())
        traits = _traits(post)
        appeal = np.prod([self._taste(*trait) for trait in traits.items()]) if self.has_tastes else 1
        appeal *= _freshness(post, earlier)
        appeal *= luck.lognormal(-(LUCK**2) / 2, LUCK) * (RUNAWAY if luck.random() < RUNAWAY_CHANCE else 1)
        views = round(VIEWS * appeal**0.5 * luck.lognormal(0, 0.7))
        # By the gaps between arrivals, so that more appeal never gives fewer.
        enquiries = int((luck.exponential(size=400).cumsum() < ENQUIRIES * appeal).sum())
        orders = int(luck.binomial(enquiries, ORDERS_AN_ENQUIRY))
        return post.model_copy(update={"views": views, "enquiries": enquiries, "orders": orders})

    def _taste(self, trait, value):
        return self._random(trait, value).lognormal(-(TASTES[trait] ** 2) / 2, TASTES[trait])

    def _random(self, *about):
        return np.random.default_rng([self.seed, zlib.crc32(repr(about).encode())])


def _freshness(post, earlier):
    recent = [each for each in earlier if each.channel == post.channel][-3:]
    return FATIGUE ** sum(
        _traits(each)[k] == _traits(post)[k] for each in recent for k in ("format", "category")
    )


def enquiries_when_learning(audience, every=1):
    return sum(post.enquiries for post in _live(audience.receive, every))


def enquiries_by_rotation(audience, every=1):
    """The same planner, shown no results."""
    posts = _rotation(every)
    return sum(audience.receive(post, posts[:n]).enquiries for n, post in enumerate(posts))


@cache
def _rotation(every):
    return _live(lambda post, _: post, every)


def _live(receive, every):
    """Plan every so many days, and return the posts that went out."""
    out, coming = [], []
    for day in range(0, DAYS + 1, every):
        now = NOW + timedelta(day)
        for post in sorted((post for post in coming if post.at < now), key=lambda post: post.at):
            out.append(receive(post.model_copy(update={"standing": Standing.FIXED}), out))
        coming = [post for post in coming if post.at >= now]
        decided = decide(situation(PRODUCTS, now=now, plan={"per_week": PER_WEEK}, posts=[*out, *coming]))
        assert (decided.withdrawn, decided.notes) == ([], [])
        coming += decided.new
    return out


def _traits(post):
    lead = post.products[0]
    return {"format": post.format, "hour": post.at.hour, "category": CATEGORY[lead], "product": lead}
