"""A pytest plugin that marks each test by what it needs and by its measured time, and so chooses `make quick`."""

import inspect
import os
from collections import defaultdict
from pathlib import Path

import pytest

SLOW_LIST = Path(__file__).parents[1] / "slow_tests.txt"
# Two minutes on two cores, less what starting and collecting take.
QUICK_CPU_SECONDS = 200

# A test gets a marker if it uses one of its fixtures, parameters or harness names.
NEEDS = {
    "dagster": {"Command", "Up", "finished", "History", "build_definitions", "dg"},
    "wordpress": {"wordpress"},
    "postgres": {"postgres", "postgresql", "PostgresServer", "RedisServer"},
    "browser": {"open_page"},
    "render": {"studio", "Studio"},
}
SYSTEM_PACKAGES = {"wordpress", "postgres", "browser"}
# These are quick whatever they take, unless they need a system package.
ALWAYS_QUICK = (
    "engine/ledger/",
    "posting/test_planning.py",
    "posting/test_sender.py",
    "catalogue/",
    "truth/",
    "videos/render/test_render.py::test_each_distinct_shape_gets_one_checked_cut_and_a_cover",
    "acceptance/test_accounts.py",
)


class Tiers:
    def __init__(self):
        self._slow = {line for line in SLOW_LIST.read_text().splitlines() if not line.startswith("#")}
        self._cpu_so_far = 0
        self._seconds = defaultdict(lambda: defaultdict(float))

    def pytest_itemcollected(self, item):
        name, needs = _name(item.nodeid), needs_of(item)
        for marker in needs:
            item.add_marker(marker)
        if name in self._slow or name.partition("::")[0] in self._slow:
            item.add_marker("slow")
        if (
            not item.get_closest_marker("sweep_only")
            and _may_be_quick(name, needs)
            and (name.startswith(ALWAYS_QUICK) or not item.get_closest_marker("slow"))
        ):
            item.add_marker("quick")

    def pytest_collection_finish(self):
        self._cpu_so_far = _cpu_seconds()

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self):
        """Add CPU time to each report, since time on the clock depends on what the other workers do."""
        report, before, self._cpu_so_far = (yield), self._cpu_so_far, _cpu_seconds()
        report.cpu_seconds = self._cpu_so_far - before
        return report

    def pytest_runtest_logreport(self, report):
        name = _name(report.nodeid)
        if _may_be_quick(name, NEEDS.keys() & report.keywords):
            self._seconds[name][report.nodeid] += getattr(report, "cpu_seconds", 0)

    def pytest_sessionfinish(self, session):
        if os.environ.get("RS_RECORD_TIMES") and not hasattr(session.config, "workerinput"):
            slow = slow_tests({name: list(cases.values()) for name, cases in self._seconds.items()})
            heading = (
                "# The tests that do not fit into the time of `make quick`. `make times` writes this file."
            )
            SLOW_LIST.write_text("\n".join([heading, *slow, ""]))


def slow_tests(seconds, budget=QUICK_CPU_SECONDS):
    """Spend the budget on the tests whose cases are cheapest, and return the rest. `seconds` has each case's."""
    budget -= sum(sum(cases) for name, cases in seconds.items() if name.startswith(ALWAYS_QUICK))
    others = (name for name in seconds if not name.startswith(ALWAYS_QUICK))
    slow = []
    for name in sorted(others, key=lambda name: sum(seconds[name]) / len(seconds[name])):
        if (budget := budget - sum(seconds[name])) < 0:
            slow.append(name)
    return sorted(slow)


def needs_of(item):
    fixtures = (each.func for stack in item._fixtureinfo.name2fixturedefs.values() for each in stack[-1:])
    codes = [inspect.unwrap(function).__code__ for function in (item.function, *fixtures)]
    parameters = item.callspec.params.values() if hasattr(item, "callspec") else ()
    used = {*item.fixturenames, *(name for code in codes for name in code.co_names)}
    if "poster_for" in used:  # it asks for its server only when called, with a kind such as "wordpress video"
        parameters = [*parameters, *(constant for code in codes for constant in code.co_consts)]
    used |= {value.partition(" ")[0] for value in parameters if isinstance(value, str)}
    return {marker for marker, names in NEEDS.items() if names & used or item.get_closest_marker(marker)}


def _may_be_quick(name, needs):
    return not needs & SYSTEM_PACKAGES and ("dagster" not in needs or name.startswith(ALWAYS_QUICK))


def _name(nodeid):
    """Return a test's file and function, without the package and the parameters."""
    return nodeid.partition("/")[2].partition("[")[0]


def _cpu_seconds():
    return sum(os.times()[:4])
