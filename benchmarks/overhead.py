"""Dagster's overhead for one row, beside eight empty assets on Dagster's forking executor."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from rs_factory_tests.harness.command import PROGRAM
from rs_factory_tests.harness.in_process import GRAPH, InProcess
from rs_factory_tests.harness.shop import Shop

ROUNDS = 5
_LONGEST_BRANCH = ("product", "script", "voiceover", "video", "drive_link")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, Shop(Path(folder) / "shop") as shop:
        # A row that was made before: its steps only look up what is stored, so little is left to subtract.
        shop.add("cup", voice="voice.mp3")
        _seconds([PROGRAM, "run", "--home", shop.home])
        ours, own_work, empty = [], [], []
        for _ in range(ROUNDS):
            shop.type("cup", status="pending")
            ours.append(_seconds([PROGRAM, "run", "--home", shop.home]))
            own_work.append(_own_work(shop))
            program = "from benchmarks.empty_assets import run; run()"
            empty.append(
                _seconds([sys.executable, "-c", program], DAGSTER_HOME=str(shop.home / ".state/dagster"))
            )
    whole, work, baseline = map(statistics.median, (ours, own_work, empty))
    print(f"rs-factory run, one row    {whole:5.2f} s, of which the steps' own work {work:.2f} s")
    print(f"eight empty assets         {baseline:5.2f} s")
    print(f"overhead against that      {(whole - work) / baseline:5.2f}x (at most 1.5x)")


def _seconds(command: list[object], **environment: str) -> float:
    began = time.perf_counter()
    subprocess.run(list(map(str, command)), check=True, capture_output=True, env=os.environ | environment)
    return time.perf_counter() - began


def _own_work(shop: Shop) -> float:
    """The longest branch's steps, called directly with their imports done."""
    shop.type("cup", status="pending")
    works, seconds = InProcess(shop), 0.0
    (assignment,) = works.make_a_pass(launch=True).opened
    assignment = works.start(assignment)
    for step in GRAPH:
        began = time.perf_counter()
        assert works.step(assignment, step) is None
        seconds += time.perf_counter() - began if step in _LONGEST_BRANCH else 0
    works.execute(assignment, steps=())
    works.make_a_pass()
    return seconds


if __name__ == "__main__":
    main()
