"""Measures a cluster's throughput with one worker and with two, beside the same rows on one machine.

PostgreSQL, Redis and Celery are real. The sheet, Drive and the bucket are loopback stand-ins in every case.
Each worker is held to a core of its own. Everything else shares the cores of the case, so that one worker
gets no help from an idle second core. The videos are small, so Dagster's share of the time is large.
"""

import argparse
import os
import shutil
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from types import SimpleNamespace
from typing import NamedTuple

import psutil

from rs_factory_tests.harness.command import Command, eventually, finished
from rs_factory_tests.harness.shop import Shop
from rs_factory_tests.servers.gcs import GcsServer
from rs_factory_tests.servers.postgres import PostgresServer
from rs_factory_tests.servers.redis import RedisServer

# Rows at once for each core, and steps at once for each worker. Both are the defaults for one machine.
_ROWS_PER_CORE = _STEPS_AT_ONCE = 4


class Timing(NamedTuple):
    seconds: float
    cpu_seconds: float


def main(arguments: Sequence[str] | None = ()) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=24)
    rows, allowed = parser.parse_args(arguments).rows, os.sched_getaffinity(0)
    if rows < 1 or len(allowed) < 2:
        parser.error("this needs at least one row, and two cores")
    cores, timings = sorted(allowed)[:2], {}
    print(f"{rows} rows, load {psutil.getloadavg()[0]:.1f}")
    for name, used, workers in (("one machine", 2, 0), ("one worker", 1, 1), ("two workers", 2, 2)):
        try:
            os.sched_setaffinity(0, cores[:used])  # inherited by the threads and processes that follow
            timings[workers] = seconds, cpu = _time_rows(rows, cores[:used], workers)
        finally:
            os.sched_setaffinity(0, allowed)
        print(
            f"{name:12} on {used} of the cores {seconds:6.1f} s {60 * rows / seconds:5.1f} rows a minute "
            f"{cpu / rows:5.1f} CPU s a row, cores {cpu / seconds / used:.0%} busy",
            flush=True,
        )
    local, one, two = (timings[workers][0] for workers in range(3))
    print(f"two workers against one           {one / two / 2:.0%} of linear (at least 85%)")
    print(f"two workers against one machine   {two / local:.2f}x the time")


def _time_rows(rows: int, cores: Sequence[int], workers: int) -> Timing:
    """Time `rs-factory run` from its start to its exit. Workers are ready beforehand, as in a shop."""
    with tempfile.TemporaryDirectory() as folder, Shop(Path(folder) / "shop") as shop:
        bucket = shop.enter_context(GcsServer())
        environment = bucket.env | {"XDG_STATE_HOME": folder}
        shop.use_google_sheet()
        shop.use_drive()
        shop.configure(
            storage={"root": bucket.root},
            queue={"max_active": _ROWS_PER_CORE * len(cores), "poll_seconds": 10},
            video={"style": "story", "short_side": 144},
        )
        if workers:
            postgres, redis = shop.enter_context(PostgresServer()), shop.enter_context(RedisServer())
            shop.configure(cluster={"database_url": postgres.url, "broker_url": redis.url})
        started = [_start_worker(shop, core, environment) for core in cores[:workers]]
        for worker in started:
            eventually(lambda worker=worker: "takes up to" in worker.output or worker.process.poll())
            assert worker.process.poll() is None, worker.output
        photo = shop.drive.add("cup.png", (shop.home / "photos/cup.png").read_bytes(), mime_type="image/png")
        voice = shop.drive.add("voice.mp3", (shop.home / "voice.mp3").read_bytes(), mime_type="audio/mpeg")
        for number in range(rows):
            shop.add(f"cup{number}", photos=photo.link, voice=voice.link)
        began, busy_before = time.perf_counter(), _busy_seconds(cores)
        finished(shop, "run", env=environment, seconds=1800)
        timing = Timing(time.perf_counter() - began, _busy_seconds(cores) - busy_before)
        assert [row["status"] for row in shop.rows()] == ["done"] * rows
        assert all("started" in worker.output for worker in started)
        return timing


def _start_worker(shop: Shop, core: int, environment: dict[str, str]) -> Command:
    """Start a worker on one core, in a copy of the factory folder."""
    home = shutil.copytree(shop.home, shop.home.with_name(f"worker{core}"))
    machine = SimpleNamespace(home=home, enter_context=shop.enter_context, callback=shop.callback)
    ours = os.sched_getaffinity(0)
    os.sched_setaffinity(0, [core])
    try:
        return Command(machine, "worker", "--slots", _STEPS_AT_ONCE, env=environment)
    finally:
        os.sched_setaffinity(0, ours)


def _busy_seconds(cores: Sequence[int]) -> float:
    """Return the cores' busy time, from any process, so the machine must be otherwise idle."""
    times = psutil.cpu_times(percpu=True)
    return sum(
        times[core].user + times[core].nice + times[core].system + times[core].softirq for core in cores
    )


if __name__ == "__main__":
    main(None)
