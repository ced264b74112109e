"""Kills ffmpeg if the process that started it dies. Systems share no way to ask for that, so a process watches.

The watchdog is this file, run by its path. It is sent each program's id when that starts and when it ends.
"""

import functools
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

_running: set[int] = set()
# Two watchdogs would each hear half of the ids, and later kill whatever had been given one of them.
_starting = threading.Lock()


@contextmanager
def watched(pid: int) -> Iterator[None]:
    """Have a process killed if this one dies inside the block."""
    _toggle(pid)
    try:
        yield
    finally:
        _toggle(pid)


def kill_watched() -> None:
    for pid in list(_running):
        kill_tree(pid)


def kill_tree(pid: int) -> None:
    """Kill a process and its descendants. ffmpeg may be behind a wrapper, as Snap's and Chocolatey's are."""
    import psutil

    with suppress(psutil.Error):
        for process in (*psutil.Process(pid).children(recursive=True), psutil.Process(pid)):
            with suppress(psutil.Error):
                process.kill()


def _toggle(pid: int) -> None:
    _running.symmetric_difference_update({pid})
    with _starting:
        pipe = _watchdog().stdin
    assert pipe is not None
    with suppress(OSError):  # a render can do without its watchdog
        pipe.write(b"%d\n" % pid)


@functools.cache
def _watchdog() -> subprocess.Popen[bytes]:
    nowhere = subprocess.DEVNULL
    command = [sys.executable, "-P", __file__]
    return subprocess.Popen(command, bufsize=0, stdin=subprocess.PIPE, stdout=nowhere, stderr=nowhere)


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    for line in sys.stdin:
        _running ^= {int(line)}
    kill_watched()
