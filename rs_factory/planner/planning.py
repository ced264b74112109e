"""Plans one brand: it reviews the planner's own rows, then fills the free slots. Nothing here reads or writes."""

import math
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import date, datetime, timedelta

from rs_factory.engine.planned import MADE_AHEAD
from rs_factory.errors import Text
from rs_factory.planner import titles, wording
from rs_factory.planner.choosing import Chooser
from rs_factory.planner.learning import learn
from rs_factory.planner.settings import ARTICLES, channel_for
from rs_factory.planner.values import Decisions, KnownPost, Situation, Standing
from rs_factory.posting.channels import Channel
from rs_factory.posting.records import TOO_LATE_SECONDS
from rs_factory.posting.schedule.slots import GAP_SECONDS

# A slot whose rows keep failing is left alone after this many.
_MOST_TRIES = 3
_DAYS_OF_A_FULL_START = 14
_TIME_TO_MAKE = timedelta(minutes=20)
_TOO_LATE = timedelta(seconds=TOO_LATE_SECONDS)
_UNPAID = (Standing.WAITING, Standing.OUTDATED)


def decide(situation: Situation) -> Decisions:
    return _Planner(situation).run()


def spending(posts: Sequence[KnownPost], today: date) -> dict[date, float]:
    """Return what the planner's rows that are still to be made will cost, by the day of their making."""
    promised: dict[date, float] = defaultdict(float)
    for post in posts:
        if post.standing in _UNPAID:
            promised[_made_on(post, today)] += post.usd
    return promised


class _Planner:
    def __init__(self, situation: Situation) -> None:
        self.situation, self.now, self.today = situation, situation.now, situation.now.date()
        self.tastes = learn(situation)
        self.chooser, self.decisions = Chooser(situation, self.tastes), Decisions()
        self.posts = [post for post in situation.posts if not post.is_own]

    def run(self) -> Decisions:
        for post in sorted((post for post in self.situation.posts if post.is_own), key=lambda post: post.at):
            reason = self._objection(post)
            self.posts.append(post)
            if reason:
                self._withdraw(post, reason)
        self._withdraw_surplus()
        self._make_room_for_offers()
        # A channel that takes no pictures has no free format to fall back on, so it has first call on the money.
        channels = dict.fromkeys(map(channel_for, self.situation.settings.per_week))
        for channel in sorted(channels, key=_takes_pictures):
            reasons = [self._fill(channel, *slot) for slot in self._free_slots(channel)]
            unfilled = Counter(filter(None, reasons))
            self.decisions.notes += (wording.left_empty(channel, n, reason) for reason, n in unfilled.items())
        self.decisions.new.sort(key=lambda post: post.at)
        self.decisions.remade = [post for post in self.posts if post.standing is Standing.OUTDATED]
        self.decisions.lessons = [
            wording.did_well(*trait)
            for trait in self.tastes.effects
            if trait[0] in ("format", "hour", "category") and self.tastes.did_well("", *trait)
        ]
        return self.decisions

    def _objection(self, post: KnownPost) -> Text | None:
        """Say why a planned post should no longer go. `self.posts` has only those that come before it."""
        is_late = post.standing is Standing.WAITING and self.now - post.at > _TOO_LATE
        checks = {
            wording.GONE: not self._is_still_true(post),
            wording.FAILED: post.standing is Standing.FAILED,
            wording.CLOSED: self.situation.calendar.is_closed(post.at.date()),
            wording.MISSED: is_late or (post.favour == "occasion" and not self._is_in_season(post)),
            wording.NO_MONEY: post.standing in _UNPAID and post.usd > self._room(post),
            wording.NO_MESSAGES: not self._has_messages(post),
        }
        return next((reason for reason, holds in checks.items() if holds), None)

    def _is_still_true(self, post: KnownPost) -> bool:
        found = [each for product in post.products if (each := self.situation.candidates.get(product))]
        if len(found) < len(post.products):
            return False
        if len(found) == 1:
            return post.format in found[0].formats
        ceiling = titles.ceiling_of([each.product.at(post.at).price for each in found])
        if (said := post.ceiling) and not (ceiling and ceiling[1] == said[1] and ceiling <= said):
            return False
        return all(each.product.category == post.category for each in found)

    def _is_in_season(self, post: KnownPost) -> bool:
        near = self.situation.calendar.occasions(post.at.date())
        return bool(post.reason and any(wording.leads_up_to(each.name).en in post.reason.en for each in near))

    def _withdraw(self, post: KnownPost, reason: Text) -> None:
        standing = Standing.GIVEN_UP if reason is wording.FAILED else Standing.WITHDRAWN
        left = post.replace(standing=standing, reason=wording.WITHDRAWN.format(reason))
        self.posts[self.posts.index(post)] = left
        self.decisions.withdrawn.append(left)

    def _withdraw_surplus(self) -> None:
        """Give way to the rows that people have added, from the days with most posts."""
        weeks: dict[tuple[str, date], list[KnownPost]] = defaultdict(list)
        for post in self.posts:
            weeks[post.channel, _monday(post.day)] += [post] * post.is_live
        for (channel, _), posts in weeks.items():
            on_day = Counter(post.day for post in posts)
            unmade = [post for post in posts if post.standing is Standing.WAITING]
            unmade.sort(key=lambda post: (on_day[post.day], post.at), reverse=True)
            for post in unmade[: max(0, len(posts) - len(self.situation.settings.platforms(channel)))]:
                self._withdraw(post, wording.SURPLUS)

    def _make_room_for_offers(self) -> None:
        """Put an offer in place of a routine post, if it would end before the next free slot came."""
        products = (each.product for each in self.situation.candidates.values())
        end = max((each.offer_ends for each in products if each.offer_ends), default=self.now)
        routine = [post for post in self.posts if post.standing is Standing.WAITING and not post.favour]
        for post in (post for post in routine if self.now + _TIME_TO_MAKE < post.at < end and post.format):
            others = [each for each in self.posts if each is not post]
            slot = _slot(post.channel, post.at, post.cells["platform"])
            chosen = self.chooser.post(slot, others, self._room(slot) + post.usd)
            if isinstance(chosen, KnownPost) and chosen.favour == "deadline":
                self._withdraw(post, wording.FOR_AN_OFFER)
                self._add(chosen)

    def _free_slots(self, channel: str) -> Iterator[tuple[date, str]]:
        """Yield the day and platform of each free slot. A week's slots are spread evenly, and alike in every week."""
        platforms, is_closed = self.situation.settings.platforms(channel), self.situation.calendar.is_closed
        # Today is planned only to replace a row, so that people have a day in which to overrule the rest.
        freed = {(post.channel, post.at.date()) for post in self.decisions.withdrawn}
        first = self.today + timedelta((channel, self.today) not in freed)
        last, shift = self.today + timedelta(self.situation.days), zlib.crc32(channel.encode())
        for week in range((last - _monday(first)).days // 7 + 1):
            monday = _monday(first) + timedelta(weeks=week)
            days = (monday + timedelta((n * 7 // len(platforms) + shift) % 7) for n in range(len(platforms)))
            slots, taken = sorted(zip(days, platforms, strict=True)), self._days_taken(channel, monday)
            # Each post takes the slot nearest to it, the nearest pairs first.
            while slots and taken:
                _, slot, day = min((abs(slot[0] - day), slot, day) for slot in slots for day in taken)
                slots.remove(slot)
                taken.remove(day)
            yield from ((day, each) for day, each in slots if first <= day <= last and not is_closed(day))

    def _days_taken(self, channel: str, monday: date) -> list[date]:
        posts = [post for post in self.posts if post.channel == channel and _monday(post.day) == monday]
        # A row that a person moved within the week counts once, in the slot that it left.
        taken = {post.row_id or id(post): post.day for post in posts if post.is_live}
        taken |= {post.row_id: post.at.date() for post in posts if post.standing is Standing.EMPTIED}
        tries = Counter(post.at.date() for post in posts if post.standing is Standing.GIVEN_UP)
        return [*taken.values(), *(day for day, count in tries.items() if count >= _MOST_TRIES)]

    def _fill(self, channel: str, day: date, platform: str) -> Text | None:
        """Plan a post, or return why there can be none."""
        sharing = {ARTICLES, Channel.WEBSITE} if channel in (ARTICLES, Channel.WEBSITE) else {channel}
        taken = [post.at for post in self.posts if post.channel in sharing and post.has_slot]
        times = [
            at
            for at in (datetime.combine(day, each, self.now.tzinfo) for each in self.situation.times[channel])
            if at > self.now + _TIME_TO_MAKE
            and all(abs(at - each).total_seconds() >= GAP_SECONDS for each in taken)
        ]
        if not times:
            return wording.NO_TIME if day > self.today else None
        slot = _slot(channel, self.chooser.hour(channel, times, self.posts), platform)
        if not self._has_messages(slot):
            return wording.NO_MESSAGES
        if channel != ARTICLES and self._outruns_the_products(slot):
            return wording.TOO_FEW
        choose = self.chooser.guide if channel == ARTICLES else self.chooser.post
        if isinstance(chosen := choose(slot, self.posts, self._room(slot, paced_from=self.today)), Text):
            return chosen
        self._add(chosen)
        return None

    def _outruns_the_products(self, slot: KnownPost) -> bool:
        """Spread too few products evenly, once a channel has had a full start, so that it never falls silent."""
        own = (post.at for post in self.posts if post.channel == slot.channel and post.is_live)
        ago = sorted((slot.at.date() - at.date()).days for at in own if at < slot.at)
        apart = self.situation.settings.rest_days / (len(self.situation.candidates) or math.inf)
        is_early = any(days < int(n * apart) for n, days in enumerate(ago[:7], 1))
        return is_early and ago[-1] >= _DAYS_OF_A_FULL_START

    def _add(self, post: KnownPost) -> None:
        self.posts.append(post)
        self.decisions.new.append(post)

    def _room(self, post: KnownPost, paced_from: date | None = None) -> float:
        promised = spending(self.posts, self.today)
        return self.situation.budget.room(_made_on(post, self.today), promised, paced_from=paced_from)

    def _has_messages(self, post: KnownPost) -> bool:
        month = post.at.date().replace(day=1)
        own = (each.at for each in self.posts if each.channel == Channel.LINE and each.is_live)
        booked = sum(at > self.now and at.date().replace(day=1) == month for at in own)
        return post.channel != Channel.LINE or booked < self.situation.budget.broadcasts[month > self.today]


def _slot(channel: str, at: datetime, platform: str) -> KnownPost:
    return KnownPost(channel=channel, at=at, standing=Standing.WAITING, cells={"platform": platform})


def _takes_pictures(channel: str) -> bool:
    return channel != ARTICLES and Channel(channel).limits.pictures > 0


def _made_on(post: KnownPost, today: date) -> date:
    return max(today, (post.at - MADE_AHEAD).date())


def _monday(day: date) -> date:
    return day - timedelta(day.weekday())
