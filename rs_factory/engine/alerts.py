"""Sends each event's alert once. A failed alert is tried again for a while, and harms nothing."""

import tempfile
from concurrent.futures import ThreadPoolExecutor
from itertools import compress
from pathlib import Path

from pydantic import SecretStr

from rs_factory.engine import bot
from rs_factory.engine.alert_content import alert_for
from rs_factory.engine.factory import Factory
from rs_factory.engine.ledger.events import Event
from rs_factory.services import apprise
from rs_factory.values import Status

_RETRY_SECONDS = 300
# A row waits for its review, so that alert outlasts a weekend with no connection.
_GIVE_UP_SECONDS, _GIVE_UP_REVIEW_SECONDS = 6 * 3600, 72 * 3600
# A sensor's tick is cut off at a minute. What is left goes out on the next pass.
_SECONDS_PER_PASS = 15


def send_alerts(factory: Factory) -> None:
    events, clock = factory.ledger.events, factory.clock
    stop_at = clock.now() + _SECONDS_PER_PASS
    while (now := clock.now()) < stop_at and (
        event := events.next_to_announce(now, again_at=now + _RETRY_SECONDS)
    ):
        patience = _GIVE_UP_REVIEW_SECONDS if event.review else _GIVE_UP_SECONDS
        if _send(factory, event) or now - event.at > patience:
            events.mark_announced(event)


def _send(factory: Factory, event: Event) -> bool:
    """Send an alert, or a tap's answer, to whoever has not had it. Return whether nothing is left to send."""
    if event.tap:
        return bot.answer_tap(factory, event.tap, event.message)
    settings, key_values = factory.settings, factory.ledger.key_values
    urls = settings.alerts.finished_urls if event.kind == "done" else settings.alerts.urls
    to_telegram = bool(settings.telegram.people) and event.kind != "done"
    # By position, since an address holds its password.
    keys = {f"alert/{event.key}/{number}": url for number, url in enumerate(urls)}
    waiting = {key: url for key, url in keys.items() if not key_values.get(key)}
    if not (waiting or to_telegram) or _is_overtaken(factory, event):
        return True
    is_a_retry = factory.clock.now() - event.at >= _RETRY_SECONDS

    def send_to(url: SecretStr) -> bool:
        body, files = alert.within(apprise.MOST_BYTES)
        if apprise.send([url], alert.title, body, *files):
            return True
        # It may be the files that the service refuses.
        return bool(files) and is_a_retry and apprise.send([url], alert.title, alert.within(0)[0])

    # All at once, so that several silent addresses cost one wait.
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(len(waiting) or 1) as pool:
        alert = alert_for(factory, event, Path(scratch))
        taken = list(pool.map(send_to, waiting.values()))
        if to_telegram or not all(taken):
            for key in compress(waiting, taken):
                key_values.remember(key, "sent")
        return (not to_telegram or bot.send(factory, event, alert)) and all(taken)


def _is_overtaken(factory: Factory, event: Event) -> bool:
    """Tell whether a review is over. The store may then hold a later preview than the event's."""
    if not event.review:
        return False
    record = factory.ledger.records.one(event.row_id)
    return (record.status, record.attempt) != (Status.REVIEW, event.review.attempt)
