"""Dagster's code server, which starts the runs that the daemon launches."""

import multiprocessing
from types import SimpleNamespace

from dagster._grpc.server import DagsterApiServer

from rs_factory.execution.forking import START_METHOD, forked


def fork_runs() -> None:
    """Dagster would spawn each run, to import everything twice: for itself, and for its steps' warm process."""
    usual = multiprocessing.get_context(START_METHOD)
    forking = SimpleNamespace(Queue=usual.Queue, Event=usual.Event, Process=forked)
    # The server has set its own by the time that it loads our code, and only a property overrides that.
    DagsterApiServer._mp_ctx = property(lambda _: forking, lambda *_: None)  # type: ignore[assignment]
