"""Compares posts by their views, and says when the numbers are too few to tell. Nothing here reads or writes."""

import math
from collections import defaultdict
from collections.abc import Callable, ItemsView, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import starmap
from statistics import fmean, median, variance
from typing import Generic, Literal, TypeVar

from rs_factory.posting.channels import Channel
from rs_factory.posting.results import known_sum

T = TypeVar("T")

LEAST_VIDEOS = 5
# Student's t at 95%, for two groups of five.
_STANDARD_ERRORS = 2.3
# A variant is one video, so there is no spread to measure. These are rules of thumb.
LEAST_DAYS, LEAST_VIEWS, _LEAST_LEAD = 3, 300, 1.5


@dataclass(frozen=True, kw_only=True)
class CountedPost:
    """A post whose views are known."""

    row_id: str
    name: str
    channel: Channel
    hour: int
    days_out: float
    views: int
    likes: int | None = None
    comments: int | None = None
    # The post's share of what the video cost.
    usd: float = 0
    code: str = ""
    link: str = ""
    traits: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Group:
    label: str
    posts: Sequence[CountedPost]

    @property
    def videos(self) -> int:
        return len({post.row_id for post in self.posts})

    @property
    def is_large(self) -> bool:
        return self.videos >= LEAST_VIDEOS

    @property
    def views(self) -> int:
        return sum(post.views for post in self.posts)

    @property
    def typical_views(self) -> int:
        """The median views, which one runaway video does not move."""
        return round(median(post.views for post in self.posts))

    def total(self, count: str) -> int | None:
        return known_sum(getattr(post, count) for post in self.posts)

    @property
    def usd_per_thousand(self) -> float | None:
        return sum(post.usd for post in self.posts) / self.views * 1000 if self.views else None


@dataclass(frozen=True)
class Comparison(Generic[T]):
    # The best first.
    groups: Sequence[T]
    verdict: Literal["leads", "too_close", "too_few"]
    leader: str = ""


def by_label(items: Iterable[T], label: Callable[[T], str]) -> ItemsView[str, list[T]]:
    """Sort items by their labels. Those with a blank one are left out."""
    found = defaultdict(list)
    for item in filter(label, items):
        found[label(item)].append(item)
    return found.items()


def grouped(posts: Iterable[CountedPost], label: Callable[[CountedPost], str]) -> list[Group]:
    """Group posts by a label, most views first."""
    return sorted(starmap(Group, by_label(posts, label)), key=lambda group: -group.views)


def compare(posts: Sequence[CountedPost], label: Callable[[CountedPost], str]) -> Comparison[Group]:
    """Rank groups of posts. Only a group of enough videos can lead, and only by more than chance would explain."""
    groups = sorted(grouped(posts, label), key=lambda group: -group.typical_views)
    large = [group for group in groups if group.is_large]
    if len(large) < 2:
        return Comparison(groups, "too_few")
    usual = {
        group.label: fmean(math.log1p(post.views) for post in group.posts)
        for group in grouped(posts, lambda post: post.channel)
    }
    leads = is_ahead(_scores(large[0], usual), _scores(large[1], usual))
    return Comparison(groups, "leads", large[0].label) if leads else Comparison(groups, "too_close")


def is_ahead(first: Sequence[float], second: Sequence[float]) -> bool:
    """Tell whether some scores, which are logarithms, beat others by a tenth and by more than chance."""
    error = math.sqrt(variance(first) / len(first) + variance(second) / len(second))
    return fmean(first) - fmean(second) > max(_STANDARD_ERRORS * error, math.log(1.1))


def _scores(group: Group, usual: Mapping[str, float]) -> list[float]:
    """Score each video against what is usual on its channels, so that a busy channel favours nobody."""
    return [
        fmean(math.log1p(post.views) - usual[post.channel] for post in video.posts)
        for video in grouped(group.posts, lambda post: post.row_id)
    ]


def compare_variants(posts: Sequence[CountedPost]) -> list[Comparison[Group]]:
    """Compare the videos of each product that has several, on the channels that they share."""
    products = grouped(posts, lambda post: post.traits.get("product", ""))
    return [_side_by_side(product.posts) for product in products if product.videos > 1]


def _side_by_side(posts: Sequence[CountedPost]) -> Comparison[Group]:
    videos = grouped(posts, lambda post: post.row_id)
    shared = set.intersection(*({post.channel for post in video.posts} for video in videos))
    if not shared:
        return Comparison(videos, "too_few")
    videos = grouped((post for post in posts if post.channel in shared), lambda post: post.row_id)
    youngest = min(post.days_out for video in videos for post in video.posts)
    if youngest < LEAST_DAYS or videos[0].views < LEAST_VIEWS:
        return Comparison(videos, "too_few")
    if videos[0].views < _LEAST_LEAD * videos[1].views:
        return Comparison(videos, "too_close")
    return Comparison(videos, "leads", videos[0].label)
