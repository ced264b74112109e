"""The rs-factory command in the test's own process, for commands that start no other."""

import io
import os
import sys
from contextlib import redirect_stderr, redirect_stdout
from unittest.mock import patch

import pytest

from rs_factory.cli.app import main


class _Keyboard(io.StringIO):
    def isatty(self):
        return True


def typed(home, *arguments, exit_code=0, answer=None):
    """What the command printed. With an `answer`, a person is at the keyboard to give it."""
    printed = io.StringIO()
    with (
        patch.dict(os.environ, COLUMNS="200"),
        patch.object(sys, "argv", ["rs-factory", *map(str, arguments), "--home", str(home)]),
        patch.object(sys, "stdin", io.StringIO() if answer is None else _Keyboard(f"{answer}\n")),
        redirect_stdout(printed),
        redirect_stderr(printed),
        pytest.raises(SystemExit) as ending,
    ):
        main()
    assert ending.value.code == exit_code, printed.getvalue()
    return printed.getvalue()


def every_byte(home):
    return {path: path.is_file() and path.read_bytes() for path in home.rglob("*")}
