"""`rs-factory up`: keeps Dagster's daemon and UI running, and stops them cleanly."""

import multiprocessing
import os
import runpy
import signal
import socket
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from multiprocessing.process import BaseProcess
from pathlib import Path

import filelock
import typer

from rs_factory.cli.family import Family
from rs_factory.cli.start import ready_factory
from rs_factory.defs.instance import open_instance
from rs_factory.defs.processes import ending_with_parent
from rs_factory.defs.runs import DagsterRuns
from rs_factory.errors import SetupError
from rs_factory.factory import Factory
from rs_factory.reconcile.shell import reconcile
from rs_factory.reconcile.world import Wishes

# The UI has no login, so it is never offered to the network.
_HOST = "127.0.0.1"
_CODE = [
    "--module-name",
    "rs_factory.definitions",
    "--log-level",
    "warning",
    "--code-server-log-level",
    "warning",
]
_RESTART_SECONDS = 5


def stay_up(named: Path | None, port: int) -> None:
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.default_int_handler)
    factory = ready_factory(named)
    with open_instance(factory) as instance, _only_one(factory):
        _require_free(port)
        runs = DagsterRuns(instance)
        trouble = reconcile(factory, runs, Wishes(test_line_now=True)).trouble
        # Other trouble may pass, and an unattended factory must outlast it.
        if isinstance(trouble, SetupError):
            raise SetupError(factory.settings.redact(str(trouble)))
        typer.echo(
            f"Watching {factory.settings.sheet.source}. The UI is at http://{_HOST}:{port}. Ctrl-C stops."
        )
        _supervise(
            factory,
            runs,
            ["dagster._daemon", "run", *_CODE],
            ["dagster_webserver", "--host", _HOST, "--port", str(port), *_CODE],
        )


def _supervise(factory: Factory, runs: DagsterRuns, *commands: list[str]) -> None:
    def start(command: list[str]) -> BaseProcess:
        service = multiprocessing.get_context("spawn").Process(target=_serve, args=(command,))
        service.start()
        return service

    services: list[BaseProcess] = []
    try:
        with suppress(KeyboardInterrupt):
            services += map(start, commands)
            while True:
                time.sleep(_RESTART_SECONDS)
                for index, command in enumerate(commands):
                    if not services[index].is_alive():
                        typer.echo(f"{command[0]} stopped; starting it again.", err=True)
                        services[index] = start(command)
    finally:
        family = Family()
        _call_off_our_runs(factory, runs)
        family.let_go([service.pid for service in services if service.pid])
        _call_off_our_runs(factory, runs)  # the daemon may have claimed one more as it went
        reconcile(factory, runs, Wishes())


def _serve(command: list[str]) -> None:
    # Dagster loads the .env of its working folder into every process, where a key would go stale.
    os.chdir(os.environ["DAGSTER_HOME"])
    sys.argv = command
    with suppress(KeyboardInterrupt), ending_with_parent():
        runpy.run_module(command[0], run_name="__main__")


def _call_off_our_runs(factory: Factory, runs: DagsterRuns) -> None:
    for claim in factory.ledger.claims.all():
        # The runs of an `rs-factory run` beside us have no origin in a code location, and are left alone.
        if (run := runs.find(claim)) and run.remote_job_origin:
            factory.ledger.claims.stop(claim.lease)


@contextmanager
def _only_one(factory: Factory) -> Iterator[None]:
    try:
        held = filelock.FileLock(factory.settings.state / "up.lock").acquire(blocking=False)
    except filelock.Timeout:
        raise SetupError(f"`rs-factory up` is already running for {factory.settings.home}.") from None
    with held:
        yield


def _require_free(port: int) -> None:
    try:
        socket.create_server((_HOST, port)).close()
    except OSError as error:
        raise SetupError(
            f"Port {port} cannot be used ({error.strerror}). Choose another with --port."
        ) from None
