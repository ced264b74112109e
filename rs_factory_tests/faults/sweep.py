"""One paid run, saved before each of its stages, so that any request in it can be spoiled cheaply."""

import copy
import re
import shutil
import socket
import sqlite3
from contextlib import closing, contextmanager, nullcontext
from dataclasses import dataclass
from functools import cached_property
from unittest import mock

from rs_factory.engine.outside_record import OutsideRecord, state_directory
from rs_factory_tests.harness.in_process import InProcess
from rs_factory_tests.servers.base import Fault

ROW = "cup"
# What a stand-in is made of, as against what it remembers.
_FIXTURES = {"lock", "clock", "tokens", "_now", "_http", "_crashes"}
_TIME = re.compile(r"\b1\d{9}\.\d+")


class Works(InProcess):
    """The settings never change here, so one factory serves, and SQLAlchemy compiles each query once."""

    factory = cached_property(InProcess.factory.fget)


@dataclass(frozen=True)
class Case:
    stage: str
    server: str
    # Its place among the requests to that server since the row was added.
    number: int
    request: str

    def __str__(self):
        return f"{self.server} request {self.number} ({self.request})"


class PaidRun:
    def __init__(self, shop, saves, table=None, vendors=("claude", "elevenlabs", "fal")):
        """`table` is the shop's Topics, for an article in place of a video."""
        self.shop, self.table, self._saves = shop, table or shop, saves
        self.works = Works(shop, table.works.pipeline) if table else Works(shop)
        self.servers = {name: getattr(shop, name) for name in ("tokens", "sheets", "drive")}
        self.servers |= {name: getattr(self.table, name) for name in vendors}
        self.stages = ("assigning", *self.works.graph, "reporting")
        self.cases, self._remembered, self._states = [], {}, {}
        self.table.add(ROW)
        for stage in self.stages:
            self._save(stage)
            before = {name: len(server.requests) for name, server in self.servers.items()}
            self._go_through(stage)
            for name, server in self.servers.items():
                made = enumerate(server.requests[before[name] :], before[name] + 1)
                self.cases += [Case(stage, name, number, str(request)) for number, request in made]

    def spoil(self, case, kind, *, after):
        """Go back to the start of the case's stage, and on to the row's ending with that one fault.

        False if it stopped early, because the stage left everything just as the unspoiled run did.
        """
        self._restore(case.stage)
        server = self.servers[case.server]
        sent = "drop" if kind == "hang" else kind
        fault = Fault(sent, lambda _: len(server.requests) == case.number, after)
        server.faults.append(fault)
        with silence(fault, self.shop.clock) if kind == "hang" else nullcontext():
            self._go_through(case.stage)
        assert not fault.times, "the request was never made"
        later = self.stages[self.stages.index(case.stage) + 1 :]
        if later and not self.works.runs[self._assignment.lease].failures:
            if self._state() == self._states[later[0]]:
                return False
            self.works.execute(self._assignment, later[:-1])
        if later:
            self.settle()
        return True

    def unspoiled(self):
        self._restore("reporting")
        self.settle()

    def settle(self):
        """Passes and runs, as under `up`, until the sheet tells an ending and nothing is left to write."""
        for outcome in self._passes():
            for assignment in outcome.opened:
                self.works.execute(self.works.start(assignment))
            ended = self.table.row(ROW)["status"] in ("done", "error")
            if ended and not (outcome.opened or outcome.trouble):
                return

    def _passes(self):
        for _ in range(10):
            yield self.works.make_a_pass(launch=True)
            self.shop.clock.sleep(self.works.factory.settings.queue.poll_seconds)
        raise AssertionError(f"the row is stranded: {self.table.row(ROW)}")

    def _go_through(self, stage):
        if stage == "assigning":
            (assignment,) = next(outcome.opened for outcome in self._passes() if outcome.opened)
            self._assignment = self.works.start(assignment)
        elif stage == "reporting":
            self.settle()
        else:
            self.works.execute(self._assignment, [stage])

    def _state(self):
        """All that the rest of a run depends on, but for the time."""
        shop, factory = self.shop, self.works.factory
        with closing(sqlite3.connect(factory.settings.ledger_file)) as ledger:
            lines = [_TIME.sub("", line) for line in ledger.iterdump() if "sheet-quota" not in line]
        stored = {name: factory.store.files.read(name) for name in factory.store.files.listing("")}
        return (
            sorted(lines),
            stored,
            self.table.rows(),
            shop.drive.paths(),
            self.table.charges,
            shop.scratch(),
        )

    def _save(self, stage):
        self.works.factory.ledger.assignments.all()  # so that there is a ledger to save
        self._states[stage] = self._state()
        shutil.copytree(self.shop.home / ".state", self._saves / stage)
        shutil.copytree(OutsideRecord(self.works.factory).folder.parent, self._saves / f"{stage} outside")
        memories = {name: _memory_of(vars(server)) for name, server in self.servers.items()}
        self._remembered[stage] = memories, dict(self.works.runs), self.shop.clock.time

    def _restore(self, stage):
        shutil.rmtree(self.shop.home / ".state")
        shutil.copytree(self._saves / stage, self.shop.home / ".state")
        # The whole world goes back, or the factory would take this for a restored backup.
        shutil.rmtree(state_directory(), ignore_errors=True)
        shutil.copytree(self._saves / f"{stage} outside", state_directory())
        memories, runs, self.shop.clock.time = self._remembered[stage]
        self.works.runs = dict(runs)
        for name, server in self.servers.items():
            vars(server).update(_memory_of(memories[name]))


def _memory_of(attributes):
    kept = {name: value for name, value in attributes.items() if name not in {*_FIXTURES, "requests"}}
    return copy.deepcopy(kept) | {"requests": list(attributes["requests"])}


@contextmanager
def silence(fault, clock):
    """A hang in virtual time: the dropped connection reaches its client as its own timeout running out.

    So every request keeps its real timeout, and none can fail because the machine is slow.
    """
    waited = []

    def patient(receive):
        def receive_or_time_out(connection, *arguments):
            received = receive(connection, *arguments)
            # The stand-ins' own sockets have no timeout.
            if not (received or fault.times or waited) and (seconds := connection.gettimeout()):
                waited.append(seconds)
                clock.sleep(seconds)
                raise TimeoutError("timed out")
            return received

        return receive_or_time_out

    readers = {name: patient(getattr(socket.socket, name)) for name in ("recv", "recv_into")}
    with mock.patch.multiple(socket.socket, **readers):
        yield
    assert waited, "the request has no timeout, so it would hang for ever"
