"""Twelve rows that each wait a minute for footage: do the waits overlap?"""

import os
import tempfile
import time
from pathlib import Path

import psutil

from rs_factory_tests.harness.command import finished
from rs_factory_tests.harness.shop import Shop
from rs_factory_tests.servers.web import speech_like

ROWS, WAIT_SECONDS = 12, 60


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, Shop(Path(folder) / "shop") as shop:
        shop.use_kling(render_seconds=WAIT_SECONDS)
        shop.configure(
            queue={"max_active": ROWS, "poll_seconds": 10},
            footage={"concurrency": ROWS},
            video={"style": "story", "short_side": 1080},
        )
        (shop.home / "voice.mp3").write_bytes(speech_like(10))
        for number in range(ROWS):
            shop.add(f"cup{number}", voice="voice.mp3")
        began, busy_before = time.perf_counter(), _busy_seconds()
        finished(shop, "run", seconds=1800)
        total, cpu = time.perf_counter() - began, _busy_seconds() - busy_before
    ideal = WAIT_SECONDS + cpu / (os.cpu_count() or 1)
    print(f"{ROWS} rows, {WAIT_SECONDS} s of waiting each   {total:5.0f} s, with {cpu:.0f} CPU seconds")
    print(f"against one wait + CPU / cores   {total / ideal:5.2f}x (at most 1.3x)")


def _busy_seconds() -> float:
    """Of the whole machine, which must be otherwise idle: steps are not this process's children."""
    times = psutil.cpu_times()
    return times.user + times.nice + times.system


if __name__ == "__main__":
    main()
