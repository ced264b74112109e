"""`make windows`: runs the Windows build under Wine. Arguments name parts; any after them go to pytest."""

import os
import sys
from itertools import takewhile
from unittest import mock

from rs_factory.media.cutouts.model import Model
from rs_factory.media.finder import Finder
from rs_factory_tests.guard.sitecustomize import ALLOW
from rs_factory_tests.local_voice import local_voice
from rs_factory_tests.support import make_settings
from rs_factory_tests.windows import wine

_HERE, _ACCEPTANCE = "rs_factory_tests/windows/test_commands.py", "rs_factory_tests/acceptance"
PARTS = {
    "quick": ["-m", "quick", "-n", "2", "--dist", "worksteal"],
    "samples": [_HERE, "-k", "samples"],
    "kill": [
        f"{_ACCEPTANCE}/test_stopping.py",
        f"{_ACCEPTANCE}/test_kills.py",
        "rs_factory_tests/videos/render/test_ffmpeg.py",
        *("-k", "a_stop or whole_tree or killed_run_worker or killed_outright"),
    ],
    "up": [_HERE, "-k", "not samples"],
}


def main(arguments):
    named = list(takewhile(PARTS.__contains__, arguments))
    # The models are downloaded here, and read from the same cache there.
    local_voice()
    with mock.patch.dict(os.environ, {ALLOW: "1"}):
        chosen = make_settings(wine.FOLDER).cutouts
        Model(chosen.model, wine.FOLDER, wine.FOLDER / "lock").files()
        Finder(chosen.finder, wine.FOLDER).files()
    with wine.running():
        # The tests read their own files as UTF-8. The commands that they start are left in the code page.
        failed = [
            part
            for part in named or PARTS
            if wine.python("-m", "pytest", "-q", *PARTS[part], *arguments[len(named) :], PYTHONUTF8="1")
        ]
    return f"Failed under Wine: {', '.join(failed)}" if failed else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
