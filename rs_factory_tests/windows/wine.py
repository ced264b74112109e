"""Installs Python for Windows with the pinned wheels, and runs it under Wine. It needs Debian and micromamba."""

import hashlib
import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

CHECKOUT = Path(__file__).parents[2]
FOLDER = Path(os.environ.get("RS_WINE_FOLDER", CHECKOUT / ".wine")).absolute()
# Python lies under the user's name on Windows, and that may be Thai.
PYTHON = FOLDER / "สมชาย" / "python.exe"
_PACKAGES = PYTHON.parent / "Lib/site-packages"
_DEBIAN = ("wine", "wine64", "binutils-mingw-w64-x86-64")
# Wheels built with Rust need this function, which Wine 8 has only under an older name.
_RANDOM_BYTES = "LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n"


def environment():
    kept = {name: value for name, value in os.environ.items() if not name.startswith(("PYTHON", "TMP"))}
    return kept | {
        "WINEPREFIX": str(FOLDER / "prefix"),
        "WINEPATH": f"{windows_path(PYTHON.parent)};{windows_path(PYTHON.parent / 'Library/bin')}",
        "WINEDEBUG": "-all",
        # numpy needs conda's C runtime. mountmgr makes each stat of a file five times slower.
        # The others would open windows, or ask to be installed.
        "WINEDLLOVERRIDES": "ucrtbase=n,b;winedbg.exe=;mountmgr.sys=;mscoree=;mshtml=",
        "LOGNAME": "wine",  # so that pytest keeps these tests' temporary files apart from Linux's
        "LC_ALL": "C.UTF-8",
        "HF_HOME": windows_path(Path(os.environ.get("HF_HOME", Path.home() / ".cache/huggingface"))),
        "DAGSTER_DISABLE_TELEMETRY": "1",
    }


def windows_path(path):
    return "Z:" + str(path).replace("/", "\\")


def python(*arguments, cwd=CHECKOUT, **variables):
    """Run Windows' Python, pass on what it prints, and return its exit code. Wine wants a pipe for its output."""
    command = ["wine", PYTHON, *map(str, arguments)]
    streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, cwd=cwd, env=environment() | variables, **streams) as process:
        while chunk := process.stdout.read1():
            sys.stdout.buffer.write(chunk)
            sys.stdout.flush()
    return process.returncode


@contextmanager
def running():
    """Install what is missing and start Wine. Afterwards, end every process of this installation."""
    _install_wine()
    _install_python()
    quiet = {"env": environment(), "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    try:
        subprocess.run(["wineserver", "--persistent"], **quiet)
        subprocess.run(["wine", "wineboot"], check=True, **quiet)
        yield
    finally:
        subprocess.run(["wineserver", "--kill"], **quiet)


def _install_wine():
    if subprocess.run(["dpkg", "--status", *_DEBIAN], capture_output=True).returncode:
        apt = ["apt-get", "-qq"] if os.geteuid() == 0 else ["sudo", "apt-get", "-qq"]
        subprocess.run([*apt, "update"], check=True)
        subprocess.run([*apt, "install", "--no-install-recommends", *_DEBIAN], check=True)
    (FOLDER / "prefix").mkdir(parents=True, exist_ok=True)


def _install_python():
    if not PYTHON.exists():
        if not shutil.which("micromamba"):
            raise SystemExit("Install micromamba, which fetches Python for Windows from conda-forge.")
        create = ["micromamba", "create", "-yq", "--platform", "win-64", "-c", "conda-forge", "python=3.11"]
        subprocess.run([*create, "--prefix", PYTHON.parent], check=True)
    shutil.rmtree(PYTHON.parent / "lib", ignore_errors=True)  # Linux's layout, which Windows takes for Lib
    pins = [CHECKOUT / "pyproject.toml", CHECKOUT / "constraints.txt"]
    installed = FOLDER / f"installed-{hashlib.sha256(b''.join(map(Path.read_bytes, pins))).hexdigest()[:12]}"
    if installed.exists():
        return
    uv = [Path(sys.executable).with_name("uv"), "pip", "install", "--quiet"]
    for_windows = ["--python-platform", "windows", "--python-version", "3.11", "--target", _PACKAGES]
    subprocess.run([*uv, *for_windows, "-r", pins[0], "-c", pins[1], "--all-extras"], check=True)
    (_PACKAGES / "rs_factory.pth").write_text(f"import sys; sys.path.append({windows_path(CHECKOUT)!a})\n")
    (exports := FOLDER / "bcryptprimitives.def").write_text(_RANDOM_BYTES)
    library = PYTHON.with_name("bcryptprimitives.dll")
    subprocess.run(["x86_64-w64-mingw32-ld", "--shared", "--entry=0", "-o", library, exports], check=True)
    installed.touch()
