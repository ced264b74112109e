"""Learns from results which formats, hours, categories and products to lean toward."""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from statistics import fmean, median

import numpy as np

from rs_factory.planner.values import KnownPost, Situation, Standing

# A post's worth is counted in enquiries. Its views never reach one.
_ORDER = 3
_YOUNGEST, _OLDEST, _MOST_POSTS = timedelta(2), timedelta(180), 600
# How much each trait is expected to matter, as a variance beside that of one post's luck.
_VARIANCES = {
    "format": 0.2,
    "hour": 0.1,
    "category": 0.15,
    "product": 0.15,
    "channel's format": 0.03,
    "channel's hour": 0.03,
}
# How many times likelier the results must be with tastes than by chance alone, for tastes to be proven.
_PROOF = 100
# No trait's weight gets as far from 1 as the first. The second is the effect that takes it halfway there.
MOST_WEIGHT, _HALFWAY = 20, 0.1
# From this weight up, people are told that something has done well.
_DID_WELL = 7

# A trait and its value, such as ("format", "reel").
Trait = tuple[str, Hashable]


@dataclass(frozen=True)
class Tastes:
    # What each trait adds to a post's score, in standard deviations.
    effects: Mapping[Trait, float] = field(default_factory=dict)
    # Whether chance is ruled out as the cause of them all.
    are_proven: bool = False

    def weight(self, channel: str, **traits: Hashable) -> float:
        """Return how many turns a post with these traits deserves, for each one of a usual post's."""
        weight = 1.0
        for name, value in traits.items():
            effect = sum(self.effects.get(each, 0) for each in _on_channel(channel, {name: value}))
            weight *= MOST_WEIGHT ** (effect / (abs(effect) + _HALFWAY))
        return weight

    def did_well(self, channel: str, trait: str, value: Hashable) -> bool:
        """Tell whether to say so. Of a product that is a plain fact, but of a kind of post it is advice."""
        return (self.are_proven or trait == "product") and self.weight(channel, **{trait: value}) >= _DID_WELL


def learn(situation: Situation) -> Tastes:
    """Fit all traits at once by Bayesian regression, so that none takes another's credit and few posts prove little."""
    past = (post for post in situation.posts if _YOUNGEST <= situation.now - post.at <= _OLDEST)
    posts = sorted((post for post in past if post.standing is Standing.FIXED), key=lambda post: post.at)
    channels = defaultdict(list)
    for post in posts[-_MOST_POSTS:]:
        channels[post.channel].append(post)
    scored = [pair for own in channels.values() for pair in _scores(own)]
    if not scored:
        return Tastes()
    rows = [set(_traits(situation, post)) for post, _ in scored]
    traits = sorted(set().union(*rows), key=repr)
    has = np.array([[trait in row for trait in traits] for row in rows], float)
    scores = np.array([score for _, score in scored])
    covariances = has * [_VARIANCES[name] for name, _ in traits]
    between_posts = covariances @ has.T + np.eye(len(scores))
    luck = np.linalg.solve(between_posts, scores)
    # The logarithm of the Bayes factor. Looking at it every day does not make a false proof likelier than 1 / _PROOF.
    explained = math.log(scores @ scores / (scores @ luck))
    evidence = (len(scores) * explained - np.linalg.slogdet(between_posts)[1]) / 2
    effects = (luck @ covariances / scores.std()).round(6).tolist()
    return Tastes(dict(zip(traits, effects, strict=True)), bool(evidence > math.log(_PROOF)))


def _traits(situation: Situation, post: KnownPost) -> Iterator[Trait]:
    own = {"format": post.format, "hour": post.at.hour, "product": post.lead}
    return _on_channel(post.channel, own | {"category": situation.category_of(post)})


def _on_channel(channel: str, traits: Mapping[str, Hashable]) -> Iterator[Trait]:
    for name, value in traits.items():
        if value != "":
            yield name, value
            if (own := f"channel's {name}") in _VARIANCES:
                yield own, (channel, value)


def _scores(posts: Sequence[KnownPost]) -> list[tuple[KnownPost, float]]:
    """Score one channel's posts, with 0 for its usual. The luckiest counts for no more than the next."""
    usual_views = median([post.views for post in posts if post.views] or [1])
    seen = (0.5 if post.views is None else post.views / (post.views + usual_views) for post in posts)
    worths = [_ORDER * post.orders + post.enquiries + views for post, views in zip(posts, seen, strict=True)]
    most = sorted(worths)[max(0, len(worths) - 2)]
    if most == min(worths):
        return []
    scores = [math.log1p(min(worth, most)) for worth in worths]
    usual = fmean(scores)
    return [(post, score - usual) for post, score in zip(posts, scores, strict=True)]
