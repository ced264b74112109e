"""Runs the real rs-factory command, and makes sure that nothing it starts outlives the test."""

import os
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import httpx
import psutil

PROGRAM = Path(sys.executable).with_name("rs-factory")
ON_WINDOWS = sys.platform == "win32"
# Windows sends Ctrl-C only to the sender's own console, so a process of ours joins the command's.
_CTRL_C = """
import ctypes, sys
windows = ctypes.windll.kernel32
windows.FreeConsole()
joined = windows.AttachConsole(int(sys.argv[1])) and windows.SetConsoleCtrlHandler(None, True)
sys.exit(not (joined and windows.GenerateConsoleCtrlEvent(0, 0)))
"""


class Command:
    def __init__(self, shop, *arguments, env=None):
        folder = shop.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
        self._log = Path(folder) / "output"
        program = [sys.executable, "-m", "rs_factory"] if ON_WINDOWS else [PROGRAM]
        # A shop's Python is not in UTF-8 mode, as the tests' own is on Windows.
        variables = {"COLUMNS": "200", "PYTHONUTF8": "0", "TESTS_COMMAND": folder}
        with self._log.open("wb") as log:
            self.process = subprocess.Popen(
                [*program, *map(str, arguments), "--home", shop.home],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=subprocess.STDOUT,
                env=os.environ | variables | (env or {}),
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
        shop.callback(self.kill)

    @property
    def output(self):
        return self._log.read_text("utf-8")

    def wait(self, seconds=240):
        return self.process.wait(seconds)

    def press_ctrl_c(self):
        if ON_WINDOWS:
            subprocess.run([sys.executable, "-c", _CTRL_C, str(self.process.pid)], check=True)
        else:
            os.killpg(self.process.pid, signal.SIGINT)

    def family(self):
        """Every live process that the command started, orphans included."""
        return list(filter(self._started, psutil.process_iter()))

    def _started(self, process):
        with suppress(OSError, psutil.Error):
            if ON_WINDOWS:
                return process.environ().get("TESTS_COMMAND") == str(self._log.parent)
            return os.getsid(process.pid) == self.process.pid and process.status() != psutil.STATUS_ZOMBIE

    def kill(self):
        """kill -9 of the whole tree."""
        if not ON_WINDOWS:
            with suppress(ProcessLookupError):
                os.killpg(self.process.pid, signal.SIGKILL)
        # The youngest first, so that none sees its parent die and stops in good order.
        for member in sorted(self.family(), key=psutil.Process.create_time, reverse=True):
            with suppress(psutil.Error):
                member.kill()
        self.process.wait()


class Up(Command):
    def __init__(self, shop, env=None):
        self.port = free_port()
        self.address = f"http://127.0.0.1:{self.port}"
        super().__init__(shop, "up", "--port", self.port, env=env)

    def graphql(self, query, **variables):
        """What the UI itself would ask."""

        def answer():
            with suppress(httpx.TransportError):
                body = {"query": query, "variables": variables}
                return httpx.post(f"{self.address}/graphql", json=body, timeout=60).json()

        reply = eventually(answer)
        assert "errors" not in reply, reply
        return reply["data"]


def finished(shop, *arguments, exit_code=0, env=None, seconds=240):
    """Run a command to its end, and return what it printed."""
    command = Command(shop, *arguments, env=env)
    assert command.wait(seconds) == exit_code, command.output
    return command.output


def eventually(look, seconds=150):
    deadline = time.monotonic() + seconds
    while not (found := look()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.1)
    return found


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]
