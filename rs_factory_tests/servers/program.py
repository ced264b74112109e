"""A real server program of a test's own: a free loopback port, a temporary folder, and never root."""

import os
import shutil
import signal
import subprocess
import tempfile
from contextlib import ExitStack
from pathlib import Path
from urllib.parse import quote

import pytest

from rs_factory_tests.harness.command import eventually, free_port

# It holds characters that an address, a format string and Alembic's settings each treat specially.
PASSWORD = "hush%hush@42"
QUOTED_PASSWORD = quote(PASSWORD, safe="")


def installed(program, package, *folders):
    path = shutil.which(program, path=os.pathsep.join([*map(str, folders), os.environ["PATH"]]))
    if path is None:
        missing(program, package)
    return Path(path)


def missing(program, package):
    """Skips the test, except in CI, which must run everything."""
    give_up = pytest.fail if os.environ.get("CI") else pytest.skip
    give_up(f"{program} is not installed (on Debian: apt-get install {package})")


class Program(ExitStack):
    """A subclass gives `prepare`, which returns the command, and `answers`."""

    def __enter__(self):
        # Not under pytest's tmp_path, which only its owner may enter.
        self.folder = Path(self.enter_context(tempfile.TemporaryDirectory(prefix="rs-factory-test-")))
        self.port, self.as_user = free_port(), {"cwd": self.folder}
        if os.geteuid() == 0:
            import pwd  # Windows has none, and imports this module too

            nobody = pwd.getpwnam("nobody")
            os.chown(self.folder, nobody.pw_uid, nobody.pw_gid)
            self.as_user |= {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
        self._command = self.prepare()
        self.start()
        self.callback(self.stop)
        return self

    def start(self):
        log = self.folder / "log"
        with log.open("w") as output:
            self._process = subprocess.Popen(self._command, stdout=output, stderr=output, **self.as_user)
        eventually(lambda: self._process.poll() is not None or self.answers())
        assert self._process.poll() is None, log.read_text()

    def stop(self):
        self._process.send_signal(signal.SIGINT)  # to PostgreSQL, SIGTERM means "wait for the clients"
        self._process.wait()
