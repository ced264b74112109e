"""A whole pass of the reconciler, on a real Dagster instance, over a sheet in which every row is done."""

import csv
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from datetime import UTC, datetime
from pathlib import Path

import dagster as dg

from rs_factory.defs.pipelines import open_shop
from rs_factory.engine.ledger.records import Changes
from rs_factory.engine.reconcile.models import PassOptions
from rs_factory.engine.reconcile.shell import reconcile
from rs_factory.engine.steps import version_of
from rs_factory.execution.instance import open_instance
from rs_factory.execution.runs import DagsterRuns
from rs_factory.posting.channels import Channel
from rs_factory.posting.schedule import status_cell
from rs_factory.sheet.google.sheet import _last_reads
from rs_factory_tests.harness.shop import Shop
from rs_factory_tests.support import products_sheet

SIZES = (10_000, 100_000)
ROUNDS = 5
CHANNELS = (Channel.YOUTUBE, Channel.INSTAGRAM, Channel.TIKTOK)


def main() -> None:
    print("sheet      rows   first pass   idle pass   nothing cached   requests")
    for kind in ("CSV", "Sheets"):
        with ExitStack() as stack:
            cases = [Case(kind, size, stack) for size in SIZES]
            # The sizes take turns, so that a busy minute slows them both alike.
            for case in cases * ROUNDS:
                case.measure()
            small, large = (case.report() for case in cases)
        print(
            f"{kind}: {small:.2f} s (under 1 s); ten times the rows take {large / small:.1f}x (at most 12x)"
        )
    with_posts()


def with_posts() -> None:
    """In CPU seconds, as the two differ by less than a busy machine varies."""
    for kind in ("CSV", "Sheets"):
        with ExitStack() as stack:
            cases = [Case(kind, SIZES[0], stack, posts=posts) for posts in (False, True)]
            seconds = [[case.cpu_seconds() for case in cases] for _ in range(ROUNDS)]
            assert all(_state(case.shop) == case.state for case in cases), "the pass was not idle"
        plain, posted = map(statistics.median, zip(*seconds, strict=True))
        print(f"{kind}: {plain:.2f} s, and {posted:.2f} s with posts: {posted / plain:.2f}x (at most 1.3x)")


class Case:
    def __init__(self, kind: str, size: int, stack: ExitStack, *, posts: bool = False) -> None:
        self.name = f"{kind:7}{size:8,}"
        self.shop = stack.enter_context(
            Shop(Path(stack.enter_context(tempfile.TemporaryDirectory())) / "shop")
        )
        _fill(self.shop, kind, list(_rows(size, posts=posts)))
        self.instance = stack.enter_context(open_instance(open_shop(self.shop.home).main))
        self.first_pass = _timed_pass(self.shop, self.instance)
        _remember_as_made(self.shop, size)
        for _ in range(1 + 2 * posts):  # until the records and plans have settled
            _timed_pass(self.shop, self.instance)
        self.state, self.requests = _state(self.shop), self._requests_so_far()
        self.passes: list[tuple[float, float]] = []

    def measure(self) -> None:
        """One pass as after an edit or a restart, then one as the daemon makes all day."""
        _last_reads.clear()
        self.passes.append((_timed_pass(self.shop, self.instance), _timed_pass(self.shop, self.instance)))

    def cpu_seconds(self) -> float:
        """Of the second of two passes, since only the last sheet that was read is kept."""
        _timed_pass(self.shop, self.instance)
        return _timed_pass(self.shop, self.instance, time.thread_time)

    def report(self) -> float:
        assert _state(self.shop) == self.state, "the pass was not idle"
        cold, idle = map(statistics.median, zip(*self.passes, strict=True))
        requests = (self._requests_so_far() - self.requests) / ROUNDS / 2
        print(f"{self.name}{self.first_pass:11.2f} s{idle:10.2f} s{cold:15.2f} s{requests:11.0f}", flush=True)
        return idle

    def _requests_so_far(self) -> int:
        return self.shop.sheets.count() if self.shop.sheets else 0


def _timed_pass(
    shop: Shop, instance: dg.DagsterInstance, clock: Callable[[], float] = time.perf_counter
) -> float:
    """As a sensor's tick does it."""
    began = clock()
    outcome = reconcile(
        open_shop(shop.home).main, DagsterRuns(instance, daemon_is_up=True), PassOptions(launch=True)
    )
    if outcome.trouble:
        raise outcome.trouble
    return clock() - began


def _rows(size: int, *, posts: bool = False) -> Iterator[dict[str, str]]:
    """With `posts`, one row in fifty is planned, and the rest have gone out on three channels."""
    for number in range(size):
        yield {
            "id": f"CUP-{number:06}",
            "product": f"ถ้วยรางวัลแชมป์ รุ่น {number}",
            "description": "ถ้วยโลหะสีทอง ฐานไม้ สูง 35 ซม. สลักชื่อฟรี",
            "price": "1,250",
            "brand": "example",
            "platform": "shorts, reels, tiktok",
            "photos": f"photos/{number}.jpg",
            "created_at": "2026-12-01",
            "status": "done",
            "script": f"ถ้วยรางวัลแชมป์ รุ่น {number}\n"
            + "ถ้วยโลหะสีทองบนฐานไม้ สลักชื่อฟรี สั่งได้เลยวันนี้\n" * 5
            + "โทรเลย",
            "post_text": f"ถ้วยรางวัลแชมป์ รุ่น {number} ราคา 1,250 บาท #ถ้วยรางวัล",
            "drive_link": f"output/2026-12-01/CUP-{number:06} 9x16.mp4",
            "finished_at": "2026-12-01 10:00:00",
            "cost": "0.00",
        } | (_posting_cells(number) if posts else {})


def _posting_cells(number: int) -> dict[str, str]:
    if number % 50 == 0:
        return {"post_at": "next", "post_status": "", "post_views": ""}
    at = datetime(2026, 12, 1, 19, tzinfo=UTC)
    lines = (
        status_cell.line(
            channel, status_cell.StatusWord.POSTED, "en", f"https://{channel}.example/{number:019}", at=at
        )
        for channel in CHANNELS
    )
    return {"post_at": "next", "post_status": "\n".join(lines), "post_views": str(number)}


def _fill(shop: Shop, kind: str, rows: list[dict[str, str]]) -> None:
    if kind == "Sheets":
        shop.use_google_sheet()
        shop.configure(sheet={"timeout_seconds": 600})
        shop.sheets.set_rows(rows)
        # The stand-in keeps its reply, so from here on the time is the factory's.
        products_sheet(shop.settings).read()
        return
    with (shop.home / "products.csv").open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)


def _remember_as_made(shop: Shop, size: int) -> None:
    """The ledger holds far more for a row that the factory made than for one that it adopted."""
    records = open_shop(shop.home).ledger.records
    made = records.all()
    logo = version_of([shop.home / "brands/example/logo.png"])
    for row in _rows(size):
        record = made[row["id"]]
        (photo := shop.home / row["photos"]).write_text(row["id"])
        none = version_of([])
        record.watched = {"product": version_of([photo]), "voiceover": none, "footage": none, "logo": logo}
        record.attempt = record.last_delivered_attempt = 1
        record.made_from = record.facts | {"script": row["script"]}
        record.written = {
            name: row[name] for name in ("script", "post_text", "drive_link", "finished_at", "cost")
        }
    records.commit(Changes(records.queue(), made))


def _state(shop: Shop) -> int:
    """Something that any write to the sheet changes."""
    return (
        shop.sheets.count("batchUpdate") if shop.sheets else (shop.home / "products.csv").stat().st_mtime_ns
    )


if __name__ == "__main__":
    with_posts() if sys.argv[1:] == ["posts"] else main()
