"""Composes what the sheet and the alerts say of a row's posts. Nothing here reads or writes."""

from collections.abc import Iterable
from dataclasses import dataclass

from rs_factory.engine.ledger.events import EventKind
from rs_factory.engine.reconcile.models import Observed
from rs_factory.engine.reconcile.requests import AT_REST
from rs_factory.posting import wording
from rs_factory.posting.channels import Channel
from rs_factory.posting.publish.publish_once import State
from rs_factory.posting.records import GIVEN_UP, LATE_SECONDS, OUT, PostRecord, Request, RowPosts
from rs_factory.posting.schedule import status_cell
from rs_factory.posting.schedule.row_plan import RowPlan
from rs_factory.posting.schedule.status_cell import ENDINGS, StatusWord

# An older time, seen for the first time, is from the shop's past and no missed post.
_MISSED_SECONDS = 14 * 86_400
_TOLD_WRONG = "wrong page"


@dataclass(frozen=True)
class AlertItem:
    """One item of an alert. A pass sends its items as one message, and each outage's as another."""

    words: str
    outage: str = ""
    kind: EventKind = "unposted"


def post_status(plan: RowPlan) -> str:
    lines = [
        line for channel in Channel if channel in plan.posts and (line := _line(plan, plan.posts[channel]))
    ]
    lines += filter(None, [_refusal_line(plan)])
    return status_cell.rewritten(plan.row["post_status"], lines)


def new_alerts(plan: RowPlan, before: RowPosts) -> list[AlertItem]:
    """Return a row's new alerts, and note each in its booking so that it is not sent twice."""
    alerts, now = [], plan.observed.now
    for channel, post in plan.posts.items():
        if post.is_own_page:
            alerts += _alerts_of_a_page(plan, post)
            continue
        # A post that has just been moved is overdue by the time that it had.
        old = before.posts.get(channel, post).booking
        promised = (
            old.promised if old.request == post.booking.request and old.redos == post.booking.redos else None
        )
        unsent = post.state is State.PUBLISHING or (
            post.state is State.PREPARING and channel in plan.channels
        )
        was_due = ""
        if post.state in GIVEN_UP:
            news = f"{post.state}/{post.booking.redos}"
        elif unsent and post.progress.outage:
            news = post.progress.outage
        elif plan.record.told:  # the guard's alert has named this row
            continue
        elif unsent and promised and now - promised >= LATE_SECONDS and post.leased_until <= now:
            news = f"overdue/{post.booking.request}"
            was_due = plan.observed.say(wording.overdue(plan.observed.settings.local(promised)))
        else:
            continue
        if news != post.booking.told:
            post.booking = post.booking.replace(told=news)
            words = f"{_heading(plan)}\n{_line(plan, post)} {was_due}".strip()
            alerts.append(AlertItem(words, post.progress.outage if unsent else ""))
    if (line := _refusal_line(plan)) and _has_just_been_dropped(plan, before):
        alerts.append(AlertItem(f"{_heading(plan)}\n{line}"))
    return alerts


def alerts_of_a_shared_id(
    observed: Observed, request: Request, unsent: Iterable[PostRecord]
) -> list[AlertItem]:
    """Return alerts for the overdue posts of a row with a shared id, whose cells cannot be written."""
    alerts = []
    for post in unsent:
        promised, news = post.booking.promised, f"overdue/{post.booking.request}"
        if promised and observed.now - promised >= LATE_SECONDS and post.booking.told != news:
            post.booking = post.booking.replace(told=news)
            was_due = wording.overdue(observed.settings.local(promised))
            said = map(observed.say, (wording.SHARED_ID, was_due))
            line = status_cell.line(post.channel, StatusWord.HELD, observed.settings.shop.language, *said)
            alerts.append(AlertItem(f"{request.name[:80]} ({post.row_id})\n{line}"))
    return alerts


def _alerts_of_a_page(plan: RowPlan, post: PostRecord) -> list[AlertItem]:
    """Return an alert when a page becomes wrong, and none while it stays wrong."""
    was_told, is_wrong = post.booking.told == _TOLD_WRONG, bool(post.progress.page_is_wrong)
    if is_wrong != was_told:
        post.booking = post.booking.replace(told=_TOLD_WRONG if is_wrong else "")
    if was_told or not is_wrong:
        return []
    return [AlertItem(f"{_heading(plan)}\n{_line(plan, post)}", post.progress.outage, "wrong_page")]


def _has_just_been_dropped(plan: RowPlan, before: RowPosts) -> bool:
    """Tell whether a refusal is new. It needs an alert now, as the row has no time to fall overdue."""
    request, when = plan.request, plan.request.when
    if plan.record.status in AT_REST or request.inherited or request.copied_status:
        return False
    if any(post.state is State.PREPARING and post.booking.at for post in before.posts.values()):
        return True
    # Its time came and went while the factory was off.
    is_new = not before.request or before.request.number != request.number
    return bool(is_new and request.passed and when and plan.observed.now - when.at < _MISSED_SECONDS)


def _heading(plan: RowPlan) -> str:
    return f"{plan.request.name[:80]} ({plan.row['id']})"


def _refusal_line(plan: RowPlan) -> str:
    posts = plan.posts.values()
    # A time that is long past is no news on a row that was posted then.
    if not plan.refusal or (posts and all(post.state in OUT for post in posts)):
        return ""
    return status_cell.not_planned(plan.refusal, plan.observed.settings.shop.language)


def _line(plan: RowPlan, post: PostRecord) -> str:
    if post.booking.found and post.booking.found.line:
        return post.booking.found.line
    if not (described := _described(plan, post)):
        return ""
    word, at, said = described
    settings = plan.observed.settings
    return status_cell.line(
        post.channel, word, settings.shop.language, *said, at=settings.local(at) if at else None
    )


def _described(plan: RowPlan, post: PostRecord) -> tuple[StatusWord, float | None, list[str]] | None:
    say, progress = plan.observed.say, post.progress
    abridged = [say(wording.ABRIDGED)] if progress.is_abridged else []
    if post.booking.found:
        return ENDINGS[post.state], None, [post.link or say(wording.LOST_TRACK)]
    if post.state in ENDINGS and progress.entry:
        note = plan.reasons.get(post.channel) or progress.entry.note
        if progress.page_is_wrong:
            note = wording.PAGE_IS_WRONG.format(
                progress.page_is_wrong, wording.TRIES_AGAIN if progress.trouble else ""
            )
        elif post.is_own_page and progress.objection:
            note = wording.NOT_UPDATED.format(progress.objection)
        elif post.is_own_page and post.booking.has_old_facts and not plan.reasons.get(post.channel):
            note = wording.PAGE_IS_WRONG.format(plan.obstacle or wording.LIVE_WITH_OLD_FACTS, "")
        is_old = post.booking.has_old_facts and not post.is_own_page
        said = (post.link, say(note) if note else "", say(wording.LIVE_WITH_OLD_FACTS) if is_old else "")
        return ENDINGS[post.state], post.sent_at, [*said, *abridged]
    trouble = [say(progress.trouble), say(wording.TRIES_AGAIN)] if progress.trouble else []
    if post.state is State.PUBLISHING:
        return StatusWord.SENDING, None, trouble
    if post.channel not in plan.channels:
        return None
    if reason := plan.reasons.get(post.channel):
        return StatusWord.HELD, None, [say(reason)]
    if progress.announced and post.leased_until > plan.observed.now:
        return StatusWord.SENDING, None, []
    at = post.booking.at
    if at is None or (not post.booking.ready and at <= plan.observed.now):
        return StatusWord.HELD, None, [say(wording.BEING_MADE)]
    if trouble:
        return StatusWord.WAITING, None, trouble
    return StatusWord.PLANNED, at, [say(wording.AS_REMINDER)] if plan.brand.is_by_hand(post) else abridged
