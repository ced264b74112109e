"""What a user waits for: `rs-factory run` on a new row with a clip and a recording, beside the plain recipe."""

import argparse
import csv
import os
import statistics
import subprocess
import tempfile
from functools import partial
from pathlib import Path

from benchmarks import render_inputs as inputs
from benchmarks.render import Bench, timed
from rs_factory.settings import Settings
from rs_factory.settings.starter import copy_sample
from rs_factory.videos.render.ffmpeg import find_binary
from rs_factory_tests.harness.command import PROGRAM

TARGETS = {"story": 2.5, "loop": 4}


def make_shop(folder: Path, clip: Path, recording: Path) -> Path:
    """A new factory for each run, so that nothing is stored yet."""
    home = Path(tempfile.mkdtemp(dir=folder))
    copy_sample(home)
    row = {"id": "cup", "product": inputs.PRODUCT.name, "price": "1,250 baht", "status": "pending"}
    row |= {"script": "\n".join(inputs.LINES), "clips": clip.name, "voice": recording.name}
    for file in (clip, recording):
        (home / file.name).hardlink_to(file)
    with (home / "products.csv").open("w", encoding="utf-8", newline="") as sheet:
        csv.writer(sheet).writerows([row, row.values()])
    return home


def run(home: Path, style: str) -> None:
    environment = os.environ | {"RS_FACTORY_VIDEO__STYLE": style, "XDG_STATE_HOME": str(home / "state")}
    subprocess.run([PROGRAM, "run", "--home", home], check=True, capture_output=True, env=environment)
    if ",done," not in (home / "products.csv").read_text(encoding="utf-8"):
        raise SystemExit(f"The {style} row was not made.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clip", type=Path, help="real footage, at least 5 s long")
    parser.add_argument("--runs", type=int, default=3)
    options, _ = parser.parse_known_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        bench = Bench(folder, find_binary(Settings(home=folder)), inputs.make_voiceover(folder))
        clip = inputs.make_clip(bench.binary, options.clip, folder)
        rounds = [
            [timed(partial(bench.plain, clip))]
            + [timed(partial(run, make_shop(folder, clip, bench.voiceover.audio), each)) for each in TARGETS]
            for _ in range(options.runs)
        ]
    plain, *ours = ([*map(statistics.median, zip(*case, strict=True))] for case in zip(*rounds, strict=True))
    print(f"{f'A whole run, median of {options.runs}':32}  wall s   CPU s  x wall   x CPU  target")
    print(f"{'plain recipe':32}{plain[0]:8.1f}{plain[1]:8.1f}")
    for (style, target), (wall, cpu, *_) in zip(TARGETS.items(), ours, strict=True):
        print(f"{style:32}{wall:8.1f}{cpu:8.1f}{plain[0] / wall:8.1f}{plain[1] / cpu:8.1f}{target:8.1f}")


if __name__ == "__main__":
    main()
