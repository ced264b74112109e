"""Starts the command's child processes, and stops them the same way on every system.

Windows has no signal that a process may handle at leisure. So a child is stopped by closing its standard
input, which also happens when the command is killed or its window is closed. This module imports no Dagster.
"""

import _thread
import atexit
import functools
import gc
import json
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, TypeAlias

import psutil

Child: TypeAlias = subprocess.Popen[bytes]

# A step that is in the middle of a paid call finishes it first, so that it is not bought again.
GRACE_SECONDS = 200
_RUN_WORKER = "rs_factory.execution.run_worker"
_spare_workers: list[Child] = []


def start_child(
    module: str, *arguments: str, folder: Path | None = None, log: IO[bytes] | None = None
) -> Child:
    """Run a module that calls `stop_with_parent`. Its output goes to `log`, since the terminal is for progress."""
    return subprocess.Popen(
        # pythonw.exe has no console to share, so each ffmpeg would open a window.
        [sys.executable.replace("pythonw.exe", "python.exe"), "-P", "-m", module, *arguments],
        stdin=subprocess.PIPE,
        stdout=log or subprocess.DEVNULL,
        stderr=subprocess.STDOUT,
        cwd=folder,
        # Windows kills every process of a console that is closed, so the child gets a hidden one of its own.
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        env=os.environ | {"PYTHONUTF8": "1"},
    )


def stop_with_parent() -> None:
    """Interrupt this process, as Ctrl-C would, once its parent closes the pipe or dies."""
    # On Windows, whatever touches standard input hangs while a thread reads it, so the pipe is moved aside.
    pipe = os.dup(0)
    with Path(os.devnull).open("rb") as nothing:
        os.dup2(nothing.fileno(), 0)

    def watch() -> None:
        os.read(pipe, 1)
        _thread.interrupt_main()

    signal.signal(signal.SIGINT, signal.default_int_handler)
    if sys.platform != "win32":
        signal.signal(signal.SIGHUP, signal.SIG_IGN)  # the terminal was closed
    threading.Thread(target=watch, name="parent", daemon=True).start()


@contextmanager
def importing() -> Iterator[None]:
    """Speed up a block of many imports. All that they make stays, so the garbage collector need never search it."""
    # Python would look at each file twice, and at its folder again for each file, which is slow on Windows.
    machinery = vars(sys.modules["importlib._bootstrap_external"])
    stat = machinery.get("_path_stat", os.stat)
    machinery["_path_stat"] = functools.cache(stat)
    gc.disable()
    try:
        yield
    finally:
        machinery["_path_stat"] = stat
        gc.freeze()
        gc.enable()


def start_spare_worker() -> None:
    """Start the first run's process now, so that its imports overlap with the command's own."""
    _spare_workers.append(start_child(_RUN_WORKER))
    atexit.register(lambda: ProcessTree(_spare_workers).stop(grace_seconds=0))


def start_run(job: str, assets: Collection[str], tags: Mapping[str, str]) -> Child:
    """Hand a run to the spare worker, or to a new one."""
    worker = _spare_workers.pop() if _spare_workers else start_child(_RUN_WORKER)
    assert worker.stdin is not None
    # The spare worker was started before these were known.
    variables = {
        name: value for name, value in os.environ.items() if name.startswith(("RS_FACTORY", "DAGSTER"))
    }
    with suppress(OSError):  # the caller finds the worker dead, as after any crash
        worker.stdin.write(json.dumps([job, sorted(assets), tags, variables]).encode() + b"\n")
        worker.stdin.flush()
    return worker


class ProcessTree:
    """Some children and all their descendants, listed now: one whose parent has exited cannot be found later."""

    def __init__(self, children: Collection[Child]) -> None:
        self._children = children
        self._members: list[psutil.Process] = []
        for child in children:
            with suppress(psutil.Error):
                if child.poll() is None:
                    root = psutil.Process(child.pid)
                    self._members += [root, *root.children(recursive=True)]

    def stop(self, grace_seconds: float = GRACE_SECONDS) -> None:
        """Ask the children to stop, wait for the whole tree, and kill what is left after the grace time."""
        for child in self._children:
            assert child.stdin is not None
            with suppress(OSError):
                child.stdin.close()
        deadline = time.monotonic() + grace_seconds
        with suppress(KeyboardInterrupt):  # a second Ctrl-C kills at once
            while any(map(_is_alive, self._members)) and time.monotonic() < deadline:
                time.sleep(0.1)
        for process in self._members:
            with suppress(psutil.Error):
                process.kill()


def _is_alive(process: psutil.Process) -> bool:
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False
