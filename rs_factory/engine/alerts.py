"""Sends each event's alert once. A failed alert is tried again for a while, and harms nothing."""

import tempfile
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from itertools import compress
from pathlib import Path

from rs_factory.engine.factory import Factory
from rs_factory.engine.ledger.events import Event, EventKind
from rs_factory.engine.steps import Display
from rs_factory.errors import FactoryError, Text
from rs_factory.services import apprise

_RETRY_SECONDS = 300
_GIVE_UP_SECONDS = 6 * 3600
# A sensor's tick is cut off at a minute. What is left goes out on the next pass.
_SECONDS_PER_PASS = 15

_TITLES: dict[EventKind, Text] = {
    "done": Text("{Noun} ready: {name}", "{noun}เสร็จแล้ว: {name}"),
    "review": Text("Waiting for review: {name}", "รออนุมัติ: {name}"),
    "failed": Text("{Noun} failed: {name}", "ทำ{noun}ไม่สำเร็จ: {name}"),
    "paused": Text("The {noun} factory is paused", "โรงงาน{noun}หยุดชั่วคราว"),
    "resumed": Text("The {noun} factory is working again", "โรงงาน{noun}กลับมาทำงานแล้ว"),
    "unposted": Text("Some posts have not gone out", "มีโพสต์ที่ยังไม่ได้เผยแพร่"),
    "outdated": Text("Some posts or pages need you", "มีโพสต์หรือหน้าเว็บที่ต้องแก้ไข"),
    "broken": Text("A part of the factory keeps failing", "ระบบบางส่วนของโรงงานขัดข้องต่อเนื่อง"),
    "shop": Text("Your web shop could not be read", "อ่านข้อมูลจากเว็บร้านไม่สำเร็จ"),
    "plan": Text("Some slots could not be planned", "วางแผนโพสต์ได้ไม่ครบ"),
    "wrong_page": Text("A page on your site is wrong", "มีหน้าเว็บของร้านที่แสดงข้อมูลไม่ถูกต้อง"),
}


def send_alerts(factory: Factory) -> None:
    events, clock = factory.ledger.events, factory.clock
    stop_at = clock.now() + _SECONDS_PER_PASS
    while (now := clock.now()) < stop_at and (
        event := events.next_to_announce(now, again_at=now + _RETRY_SECONDS)
    ):
        if _send(factory, event) or now - event.at > _GIVE_UP_SECONDS:
            events.mark_announced(event)


def _send(factory: Factory, event: Event) -> bool:
    """Send an alert to each address that has not had it, and return whether all have it now."""
    settings, key_values = factory.settings, factory.ledger.key_values
    urls = settings.alerts.finished_urls if event.kind == "done" else settings.alerts.urls
    # By position, since an address holds its password.
    keys = {f"alert/{event.key}/{number}": url for number, url in enumerate(urls)}
    waiting = {key: url for key, url in keys.items() if not key_values.get(key)}
    if not waiting:
        return True
    name = " ".join(f"{event.name[:80]} ({event.row_id[:64]})".split())
    noun = (event.noun or factory.pipeline.noun)[settings.shop.language]
    title = _TITLES[event.kind][settings.shop.language].format(name=name, noun=noun, Noun=noun.capitalize())
    links = [file.link for file in event.files] if event.kind == "done" else []
    body = "\n".join([*links, event.message]).strip()
    # All at once, so that several silent addresses cost one wait.
    with _cover(factory, event) as cover, ThreadPoolExecutor(len(waiting)) as pool:
        taken = list(pool.map(lambda url: apprise.send([url], title, body, cover), waiting.values()))
    if not all(taken):
        for key in compress(waiting, taken):
            key_values.remember(key, "sent")
    return all(taken)


@contextmanager
def _cover(factory: Factory, event: Event) -> Iterator[Path | None]:
    with ExitStack() as stack:
        displays: Mapping[str, Display] = {}
        if event.kind == "done":
            with suppress(FactoryError, OSError):  # the link matters more than the cover
                scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
                displays = factory.pipeline.displays(factory, event.row_id, scratch)
        yield next((display.cover for display in displays.values()), None)
