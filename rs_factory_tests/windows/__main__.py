"""`make windows`: runs the Windows build under Wine. Arguments name parts; any after them go to pytest."""

import sys
from itertools import takewhile

from rs_factory_tests.local_voice import local_voice
from rs_factory_tests.windows import wine

_HERE, _ACCEPTANCE = "rs_factory_tests/windows/test_commands.py", "rs_factory_tests/acceptance"
PARTS = {
    "quick": ["-m", "quick"],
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
    local_voice()  # downloaded here, and read from the same cache there
    with wine.running():
        # The tests read their own files as UTF-8. The commands that they start are left in the code page.
        failed = [
            part
            for part in named or PARTS
            if wine.python("-X", "utf8", "-m", "pytest", "-q", *PARTS[part], *arguments[len(named) :])
        ]
    return f"Failed under Wine: {', '.join(failed)}" if failed else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
