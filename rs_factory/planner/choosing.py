"""Chooses what one slot shows: its hour, its product and its format."""

import re
import zlib
from collections import defaultdict
from collections.abc import Callable, Container, Hashable, Iterable, Iterator, Sequence
from datetime import date, datetime, timedelta
from decimal import Decimal
from functools import cache
from operator import attrgetter

from rs_factory.engine.planned import MADE_AHEAD
from rs_factory.errors import Language, Text
from rs_factory.planner import titles, wording
from rs_factory.planner.calendar import Occasion
from rs_factory.planner.learning import MOST_WEIGHT, Tastes
from rs_factory.planner.values import Candidate, KnownPost, Situation, Standing
from rs_factory.posting.channels import Channel

PICTURES = ("carousel", "poster")
# How much each kind of reason lifts a product. The first two outweigh all else, since they cannot wait.
_FAVOURS = {"deadline": 1e12, "occasion": 1e6, "new": 8, "offer": 5, "testimonial": 3, "": 1}
# A product that is wanted for a coming occasion goes last.
_KEPT_BACK = 1e-4
# A channel's posts on two days running never have the same kind of reason, so that it is not all offers.
_FAVOURS_APART = timedelta(hours=40)
# How long a product is left alone after its row failed.
_WEEK = timedelta(7)
_SAME_TITLE_APART = timedelta(21)
# Beyond this many posts, a longer wait makes a format or a category no more due.
_LONGEST_WAIT = 60
# Followers tire of a format or a category that comes again within this many posts.
_SHORTEST_WAIT = 3
# After this many posts without it, what did badly is tried again.
_POSTS_TO_FORGIVE = 24
_MOST_IN_A_GUIDE = 5
# Where a network takes fewer pictures, a carousel goes without its products.
_SLIDES = 10


class Chooser:
    """Chooses by turns, weighted by results: what has waited longest, times its weight, goes next."""

    def __init__(self, situation: Situation, tastes: Tastes) -> None:
        self._situation, self._tastes = situation, tastes
        # In an order of no meaning, so that neighbours in the sheet are not neighbours in the month.
        self._all = sorted(
            situation.candidates.values(), key=lambda each: zlib.crc32(each.product.id.encode())
        )
        self._by_id, self._never_shown = situation.candidates, dict.fromkeys(self._all, timedelta.max)
        self._offer_ends = {
            key: ends for key, each in self._by_id.items() if (ends := each.product.offer_ends)
        }
        self._kinds: dict[tuple[str, Language], list[Candidate]] = defaultdict(list)
        for each in self._all:
            self._kinds[each.product.category, each.language].append(each)
        self._on_sale = {each for each in self._all if each.product.price.on_sale()}
        self._newsworthy = [each for each in self._all if each.is_new or "testimonial" in each.formats]
        self._suiting = cache(self._find_suiting)

    def hour(self, channel: str, times: Sequence[datetime], posts: Sequence[KnownPost]) -> datetime:
        turn = _turns(_on(channel, posts), times[0], lambda post: post.at.hour)
        return max(times, key=lambda at: turn(at.hour) * self._weight(turn(at.hour), channel, hour=at.hour))

    def _weight(self, turn: float, channel: str, **traits: Hashable) -> float:
        """Return the weight of what has waited so many posts. Only proven tastes may spoil the mix."""
        if turn < _SHORTEST_WAIT and "hour" not in traits and not self._tastes.are_proven:
            return 1 / MOST_WEIGHT
        return max(self._tastes.weight(channel, **traits), turn > _POSTS_TO_FORGIVE)

    def post(self, slot: KnownPost, posts: Sequence[KnownPost], room: float) -> KnownPost | Text:
        """Fill a slot for at most `room` dollars, or say why nothing can."""
        own, reason = _on(slot.channel, posts), wording.TOO_FEW if self._all else wording.NO_PRODUCTS
        turn, anywhere = (_turns(each, slot.at, lambda post: post.format) for each in (own, posts))
        usable = self._usable(slot.at, posts)
        for lead, favour, occasion in self._ranked(slot, own, usable):
            earlier = [post for post in own if post.lead == lead.product.id]
            last = min(earlier, key=lambda post: abs(post.at - slot.at), default=None)
            options = sorted(
                self._options(slot, lead, own, self._collection(slot, lead, own, usable, occasion)),
                key=lambda post: (
                    bool(last and last.format == post.format),
                    favour == "testimonial" != post.format,
                    -turn(post.format) * self._weight(turn(post.format), slot.channel, format=post.format),
                    -anywhere(post.format),
                ),
            )
            room = min(room, self._situation.budget.per_video)
            if not (post := next((each for each in options if each.usd <= room), None)):
                reason = wording.NO_MONEY
                continue
            reasons = [*self._reasons(post, lead, favour, occasion, last)]
            reason = wording.joined(reasons if post is options[0] else [*reasons, wording.FREE])
            cells = dict(post.cells)
            if occasion:
                said = sum(each.favour == "occasion" for each in own)
                cells |= {"hook": titles.opening(occasion.name, lead.language, said), "theme": occasion.theme}
            return post.replace(cells=cells, favour=favour, reason=reason)
        return reason

    def guide(self, slot: KnownPost, posts: Sequence[KnownPost], room: float) -> KnownPost | Text:
        """Choose a guide to products that no other guide has, from the category whose turn it is."""
        own, usable = _on(slot.channel, posts), self._usable(slot.at, posts)
        written = {product for post in own for product in post.products}
        turn = _turns(own, slot.at, lambda post: post.category)
        suiting = set().union(*map(self._suiting, self._situation.calendar.occasions(slot.at.date())))
        kinds = sorted(self._kinds.items(), key=lambda kind: (-turn(kind[0][0]), suiting.isdisjoint(kind[1])))
        for (category, language), members in kinds:
            left = (each.product.id for each in members if each in usable and not each.is_in_a_guide)
            ids = tuple(each for each in left if each not in written)[:_MOST_IN_A_GUIDE]
            if len(ids) < 2 or not titles.can_title(category, language):
                continue
            title = titles.guide_title(category, language, 1 + sum(post.category == category for post in own))
            cells = {"topic": title, "language": language, "made_from": ", ".join(ids)}
            usd = self._situation.price_guide(cells, [each.cells for each in own if each.is_own])
            if usd is not None:
                if usd > min(room, self._situation.budget.per_article):
                    return wording.NO_MONEY
                made = {"products": ids, "cells": cells, "name": title, "category": category, "usd": usd}
                return slot.replace(**made, reason=wording.GUIDE)
        return wording.NO_GUIDE

    def _usable(self, at: datetime, posts: Sequence[KnownPost]) -> dict[Candidate, timedelta]:
        """Map each product that may be shown at a time to how far that is from its nearest post on any channel."""
        apart: dict[str, timedelta] = {}
        failed: set[str] = set()
        for post in posts:
            gap = abs(post.at - at)
            failed.update(post.products if post.standing is Standing.GIVEN_UP and gap < _WEEK else ())
            apart |= {each: min(gap, apart.get(each, gap)) for each in post.products if post.is_live}
        # A price must not change between the making and the posting.
        start, end = max(at - MADE_AHEAD, self._situation.now), at + timedelta(hours=1)
        usable = self._never_shown | {self._by_id[each]: apart[each] for each in apart if each in self._by_id}
        failed.update(row_id for row_id, ends in self._offer_ends.items() if start < ends <= end)
        for each in failed & self._by_id.keys():
            del usable[self._by_id[each]]
        return usable

    def _ranked(
        self, slot: KnownPost, own: Sequence[KnownPost], usable: dict[Candidate, timedelta]
    ) -> Iterator[tuple[Candidate, str, Occasion | None]]:
        """Yield the products that have rested, the most deserving first, each with its kind of reason."""
        calendar, day = self._situation.calendar, slot.at.date()
        rest = timedelta(self._situation.settings.rest_days)
        waited = dict(sorted(((post.lead, abs(post.at - slot.at)) for post in own), reverse=True))
        rested = usable.keys() - {self._by_id.get(lead) for lead, wait in waited.items() if wait < rest}
        barred = {post.favour for post in own if abs(post.at - slot.at) < _FAVOURS_APART}
        barred |= {"offer", "deadline"} if barred & {"offer", "deadline"} else set()
        barred |= {"offer", "deadline", "occasion"} if calendar.is_sober(day) else set()
        near = () if "occasion" in barred else calendar.occasions(day)
        occasion = next((each for each in near if not self._suiting(each).isdisjoint(rested)), None)
        offers = {each for each in self._on_sale if not each.product.offer_has_ended(slot.at)}
        favours = self._favours(offers, occasion, waited, barred)
        turn, kept = _turns(own, slot.at, self._situation.category_of), self._kept_back(day, occasion)

        @cache
        def merit(category: str, favour: str, shown: str) -> float:
            # One that is favoured does not wait for its category's turn, unless that has only just been.
            due = turn(category) + _LONGEST_WAIT * bool(favour and turn(category) > 1)
            # An occasion may suit every category, and so must keep to the mix.
            wait = turn(category) if favour == "occasion" else due
            weight = self._weight(wait, slot.channel, category=category, product=shown)
            return _FAVOURS[favour] * due * weight

        def score(each: Candidate) -> tuple[float, bool, timedelta]:
            product, favour = each.product, favours.get(each, "")
            # One that has just rested gives way to one that has waited longer, or was never shown.
            wait = waited.get(product.id)
            freshness = 1 if wait is None else wait / (wait + 2 * max(rest, _WEEK))
            shown = "" if (apart := usable[each]) is timedelta.max else product.id
            worth = merit(product.category, favour, shown) * freshness * (_KEPT_BACK if each in kept else 1)
            return worth, bool(favour) and each in offers, apart

        for each in sorted(filter(rested.__contains__, usable), key=score, reverse=True):
            yield each, favours.get(each, ""), occasion if favours.get(each) == "occasion" else None

    def _kept_back(self, day: date, occasion: Occasion | None) -> set[Candidate]:
        """Return the few products that suit a coming occasion. Shown now, they would be resting then."""
        coming = self._situation.calendar.narrow_occasions(day, self._situation.settings.rest_days)
        few = (
            each for each in coming if each is not occasion and 2 * len(self._suiting(each)) <= each.lead_days
        )
        return set().union(*map(self._suiting, few))

    def _favours(
        self, offers: set[Candidate], occasion: Occasion | None, shown: Container[str], barred: set[str]
    ) -> dict[Candidate, str]:
        """Map each product that has a reason to come first to the strongest one."""
        horizon = self._situation.now + timedelta(self._situation.settings.days_ahead + 1)
        unseen = [each for each in (*self._on_sale, *self._newsworthy) if each.product.id not in shown]
        having: dict[str, Iterable[Candidate]] = {
            "testimonial": (each for each in unseen if "testimonial" in each.formats),
            "offer": offers,
            "new": (each for each in unseen if each.is_new),
            "occasion": self._suiting(occasion) if occasion else (),
            "deadline": (each for each in unseen if each in offers and each.product.offer_has_ended(horizon)),
        }
        return {each: favour for favour in having if favour not in barred for each in having[favour]}

    def _options(
        self, slot: KnownPost, lead: Candidate, own: Sequence[KnownPost], collection: KnownPost | None
    ) -> Iterator[KnownPost]:
        """Yield a post for each format that the product has the material for and the channel takes."""
        budget, limits, product = self._situation.budget, Channel(slot.channel).limits, lead.product
        is_video_only = slot.cells["platform"] == "reels" or not limits.pictures
        takes = {"poster": not is_video_only, "carousel": not is_video_only and limits.pictures >= _SLIDES}
        carousels = [post for post in own if post.format == "carousel"]
        cells = slot.cells | ({"language": lead.language} if lead.is_bare else {})
        alone = slot.replace(products=(product.id,), name=product.name, cells=cells)
        # Every other carousel is a collection.
        several = {"countdown": collection, "carousel": collection if len(carousels) % 2 else None}
        for name in (*lead.formats, *["countdown"] * bool(collection)):
            post = several.get(name) or alone
            usd = budget.video_usd + budget.footage_usd * (post is alone and not lead.has_footage)
            usd *= name not in PICTURES
            cells = post.cells | {"made_from": ", ".join(post.products), "format": name}
            if takes.get(name, limits.video):
                yield post.replace(format=name, cells=cells, usd=usd)

    def _collection(
        self,
        slot: KnownPost,
        lead: Candidate,
        own: Sequence[KnownPost],
        usable: dict[Candidate, timedelta],
        occasion: Occasion | None,
    ) -> KnownPost | None:
        """Join a product with the two of its kind that were shown least lately, under a title that is true."""
        category, language = lead.product.category, lead.language
        others = [each for each in self._kinds[category, language] if each in usable and each is not lead]
        others = [each for each in others if not occasion or each in self._suiting(occasion)]
        # Near in price, so that one dear product does not set the title's amount.
        cost = _dearest(lead)
        others.sort(key=lambda each: (usable[each], -abs(_dearest(each) - cost)), reverse=True)
        members = [lead, *others][: titles.COLLECTION_SIZE]
        ids = tuple(each.product.id for each in members)
        if len(ids) < titles.COLLECTION_SIZE or any(set(post.products) == set(ids) for post in own):
            return None
        ceiling = titles.ceiling_of(prices := [each.product.at(slot.at).price for each in members])
        under = prices[0].money(ceiling[0], language) if ceiling else ""
        title = titles.collection_title(category, language, under)
        if any(post.name == title and abs(post.at - slot.at) < _SAME_TITLE_APART for post in own):
            return None
        cells = slot.cells | {"product": title, "language": language}
        return slot.replace(products=ids, cells=cells, name=title, category=category, ceiling=ceiling)

    def _reasons(
        self, post: KnownPost, lead: Candidate, favour: str, occasion: Occasion | None, last: KnownPost | None
    ) -> Iterator[Text]:
        offer, new = (wording.OFFER, wording.NEW) if len(post.products) == 1 else wording.OF_THE_FIRST
        said = {"deadline": offer, "offer": offer, "new": new}
        usual = (
            wording.RESTED.format((post.at - last.at).days) if last and last.at < post.at else wording.IN_TURN
        )
        usual = wording.TESTIMONIAL if post.format == "testimonial" else usual
        yield wording.leads_up_to(occasion.name) if occasion else said.get(favour, usual)
        kind, hour = lead.product.category, post.at.hour
        traits = {"product": post.lead, "format": post.format, "category": kind, "hour": hour}
        well = [each for each in traits.items() if self._tastes.did_well(post.channel, *each)]
        yield from (wording.did_well(*each) for each in well[:1])

    def _find_suiting(self, occasion: Occasion) -> set[Candidate]:
        words = "|".join(map(re.escape, occasion.words))
        pattern = re.compile(rf"(?i)(?<![a-z])(?:{words})(?:e?s)?(?![a-z])")
        said = attrgetter("product.category", "product.name", "product.description")
        named = {each for each in self._all if words and any(map(pattern.search, said(each)))}
        return named if named or occasion.is_narrow else set(self._all)


def _dearest(candidate: Candidate) -> Decimal:
    return max((option.amount for option in candidate.product.price.options), default=Decimal(0))


def _on(channel: str, posts: Sequence[KnownPost]) -> list[KnownPost]:
    """Return a channel's posts, with those that a person struck out: their products are not pressed again."""
    return [post for post in posts if post.channel == channel and post.has_slot]


def _turns(
    posts: Sequence[KnownPost], at: datetime, value_of: Callable[[KnownPost], Hashable]
) -> Callable[[Hashable], float]:
    """Return how due each value is at a time, by how many posts lie between it and its nearest use."""
    waits: dict[Hashable, int] = {}
    nearest_first = sorted(posts, key=lambda post: abs(post.at - at))
    for is_later in (False, True):
        side = [post for post in nearest_first if (post.at > at) is is_later]
        for between, post in enumerate(side[:_LONGEST_WAIT]):
            waits[value_of(post)] = min(between, waits.get(value_of(post), between))
    # Only a strong lead in results puts the same thing twice in a row.
    return lambda value: waits.get(value, _LONGEST_WAIT) + 0.25
