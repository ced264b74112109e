"""A small video on the Windows build under Wine, beside version 0.1.0, which started Python for every step."""

import argparse
import statistics
import subprocess
import sys
import tarfile
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from io import BytesIO
from pathlib import Path

import psutil

from rs_factory_tests.windows import wine

_RELEASE = "a0c1155"
_SMALL = {"RS_FACTORY_VIDEO__SHORT_SIDE": "240", "RS_FACTORY_CUTOUTS__MODEL": ""}
# On a busy machine, version 0.1.0 can take longer to start a run than its default lease lasts.
_PATIENT = {"RS_FACTORY_QUEUE__LEASE_SECONDS": "1800"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--cutouts", choices=("off", "local"), default="off", help="local keys, with no model"
    )
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, wine.running():
        old = Path(folder) / "old"
        archive = subprocess.check_output(["git", "archive", _RELEASE], cwd=wine.CHECKOUT)
        with tarfile.open(fileobj=BytesIO(archive)) as files:
            files.extractall(old, filter="data")
        subprocess.run([sys.executable, "-m", "compileall", "-q", old / "rs_factory"], check=True)
        # The first round only compiles what each version imports.
        _, *rounds = (
            [
                _measure(code, Path(tempfile.mkdtemp(dir=folder)), options.cutouts)
                for code in (old, wine.CHECKOUT)
            ]
            for _ in range(options.runs + 1)
        )
    then, now = ([*map(statistics.median, zip(*case, strict=True))] for case in zip(*rounds, strict=True))
    for name, (wall, cpu) in {"version 0.1.0": then, "now": now}.items():
        print(f"{name:<14} {wall:6.1f} s ({wall / then[0]:4.0%})   {cpu:6.1f} CPU s ({cpu / then[1]:4.0%})")


def _measure(code: Path, home: Path, cutouts: str) -> tuple[float, float]:
    """Make the Thai sample in a new folder, and return the seconds on the clock and on the processors."""
    # Dagster drops the first entry of sys.path to load a step. So the code is both the folder and PYTHONPATH.
    program = ["wine", wine.PYTHON, "-c", "from rs_factory.cli.app import main; main()"]
    variables = {"PYTHONPATH": wine.windows_path(code), "XDG_STATE_HOME": wine.windows_path(home / "record")}
    variables |= {"RS_FACTORY_HOME": wine.windows_path(home), "RS_FACTORY_CUTOUTS__PROVIDER": cutouts}
    environment = wine.environment() | variables | _SMALL | _PATIENT
    subprocess.run([*program, "init"], cwd=code, env=environment, input=b"", capture_output=True, check=True)
    sheet = home / "products.csv"
    sheet.write_bytes(sheet.read_bytes().replace(b"pending", b"", 1))  # the English row
    used_before, began = _cpu_seconds(), time.perf_counter()
    used = dict(used_before)
    streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with (
        subprocess.Popen([*program, "run"], cwd=code, env=environment, **streams) as run,
        ThreadPoolExecutor(1) as pool,
    ):
        said = pool.submit(run.stdout.read)
        while run.poll() is None:
            used |= _cpu_seconds()
            time.sleep(0.2)
    seconds = time.perf_counter() - began
    assert (run.returncode, len(list(home.glob("output/*/*.mp4")))) == (0, 1), said.result()[-3000:].decode(
        errors="replace"
    )
    return seconds, sum(used.values()) - sum(used_before.values())


def _cpu_seconds() -> dict[int, float]:
    """Sample every process of this Wine, its server included. Wine detaches them, so no parent counts their time."""
    used = {}
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if _is_ours(process):
                used[process.pid] = sum(process.cpu_times()[:2])
    return used


def _is_ours(process: psutil.Process) -> bool:
    return process.environ().get("WINEPREFIX") == str(wine.FOLDER / "prefix")


if __name__ == "__main__":
    main()
