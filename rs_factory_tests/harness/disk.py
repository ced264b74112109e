"""A real disk that is small, where this user may mount one."""

import os
import subprocess
from contextlib import contextmanager, suppress


class SmallDisk:
    def __init__(self, path):
        self.path = path

    def mount(self, options):
        command = ["mount", "-t", "tmpfs", "-o", options, "tmpfs", self.path]
        is_root = os.name == "posix" and os.geteuid() == 0
        return is_root and subprocess.run(command, capture_output=True).returncode == 0

    def unmount(self):
        subprocess.run(["umount", "--lazy", self.path], check=True)

    @contextmanager
    def filled(self):
        with (filler := self.path / "filler").open("wb", buffering=0) as file, suppress(OSError):
            while True:
                file.write(bytes(1 << 20))
        yield
        filler.unlink()
