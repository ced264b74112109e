"""Sends each event's alert once. A failed alert is tried again for a while, and harms nothing."""

import tempfile
from contextlib import suppress
from pathlib import Path

from rs_factory.errors import FactoryError, Text
from rs_factory.factory import Factory
from rs_factory.ledger.events import Event, Kind
from rs_factory.models import Video
from rs_factory.report import alerts

_RETRY_SECONDS = 300
_GIVE_UP_SECONDS = 6 * 3600
# A sensor's tick is cut off at a minute. What is left goes out on the next pass.
_SECONDS_PER_PASS = 15

_TITLES: dict[Kind, Text] = {
    "done": Text("Video ready: {name}", "วิดีโอเสร็จแล้ว: {name}"),
    "review": Text("Waiting for review: {name}", "รออนุมัติ: {name}"),
    "failed": Text("Video failed: {name}", "ทำวิดีโอไม่สำเร็จ: {name}"),
    "paused": Text("The video factory is paused", "โรงงานวิดีโอหยุดชั่วคราว"),
    "resumed": Text("The video factory is working again", "โรงงานวิดีโอกลับมาทำงานแล้ว"),
}


def announce_events(factory: Factory) -> None:
    events, clock = factory.ledger.events, factory.clock
    stop_at = clock.now() + _SECONDS_PER_PASS
    while (now := clock.now()) < stop_at and (
        event := events.next_to_announce(now, again_at=now + _RETRY_SECONDS)
    ):
        if _send(factory, event) or now - event.at > _GIVE_UP_SECONDS:
            events.mark_announced(event)


def _send(factory: Factory, event: Event) -> bool:
    settings = factory.settings
    urls = settings.alerts.finished_urls if event.kind == "done" else settings.alerts.urls
    if not urls:
        return True
    name = " ".join(f"{event.name[:80]} ({event.product[:64]})".split())
    title = _TITLES[event.kind][settings.shop.language].format(name=name)
    if event.kind != "done":
        return alerts.send(urls, title, event.message or title)
    body = "\n".join([*(line.link for line in event.lines), event.message]).strip()
    with tempfile.TemporaryDirectory() as scratch:
        video = None
        with suppress(FactoryError):  # the link matters more than the cover
            video = factory.store.load(event.product, "video", Video, Path(scratch))
        return alerts.send(urls, title, body, video.cuts[0].cover if video else None)
