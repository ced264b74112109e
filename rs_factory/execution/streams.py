"""Redirects a process's standard output and error, including what its libraries and children print."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any


@contextmanager
def redirect_output(stdout: IO[Any], stderr: IO[Any]) -> Iterator[None]:
    originals = os.dup(1), os.dup(2)
    _point_at(stdout.fileno(), stderr.fileno())
    try:
        yield
    finally:
        _point_at(*originals)
        for descriptor in originals:
            os.close(descriptor)


@contextmanager
def discard_output() -> Iterator[None]:
    with Path(os.devnull).open("wb") as nowhere, redirect_output(nowhere, nowhere):
        yield


def _point_at(stdout: int, stderr: int) -> None:
    sys.stdout.flush()
    sys.stderr.flush()
    os.dup2(stdout, 1)
    os.dup2(stderr, 2)
