"""Executes one step of another machine's run, and stores what it prints in the bucket, from where the UI shows it."""

import io
import os
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from multiprocessing.connection import Connection
from pathlib import Path
from typing import IO, Any, cast

import dagster as dg
from dagster_gcp.gcs import GCSComputeLogManager, GCSResource

from rs_factory.engine.storage import gcs_project
from rs_factory.execution.dagster_compat import (
    CapturedLogContext,
    ComputeIOType,
    capture_interrupts,
    execute_one_step,
    gcs_log_name,
    init_gcs_log_manager,
    reuse_event_connection,
)
from rs_factory.execution.failures import as_dagster_failure
from rs_factory.execution.step_messages import Answer
from rs_factory.services.google.bucket import BucketFiles
from rs_factory.settings import Settings, load_settings

# Inside storage.root. No row's id begins with a dot.
_FOLDER = ".step-output"
_MOST_CHARACTERS = 1_000_000
BuildDefinitions = Callable[[Path], dg.Definitions]


class StepOutput(GCSComputeLogManager):
    """dagster-gcp's log manager, changed to redact secrets and to need only the media store's rights."""

    def __init__(self, home: str, inst_data: Any = None) -> None:
        # Only a worker sets this. Elsewhere the output belongs on the console, or in up.log.
        self.captures = False
        self._settings = settings = load_settings(Path(home))
        client = GCSResource(project=gcs_project(settings)).get_client()
        bucket, _, root = settings.storage.root.removeprefix("gs://").partition("/")
        self._files = BucketFiles(client, f"gs://{bucket}")
        downloads = settings.state / "dagster" / "step-output"
        init_gcs_log_manager(self, client, bucket, f"{root}/{_FOLDER}", downloads, inst_data)

    @classmethod
    def config_type(cls) -> Any:
        return {"home": str}

    @contextmanager
    def capture_logs(self, log_key: Sequence[str]) -> Iterator[CapturedLogContext]:
        """Collect a step's output in nameless files, and upload it, redacted, when the step ends."""
        if not self.captures:
            yield CapturedLogContext(log_key)
            return
        with tempfile.TemporaryFile() as stdout, tempfile.TemporaryFile() as stderr:
            with _redirect_output(stdout, stderr):
                yield CapturedLogContext(log_key)
            # If an upload fails, Dagster logs the failure, and the step's own result stands.
            with as_dagster_failure(self._settings):
                for kind, file in ((ComputeIOType.STDOUT, stdout), (ComputeIOType.STDERR, stderr)):
                    file.seek(0)
                    text = self._settings.redact(file.read().decode(errors="replace"))[-_MOST_CHARACTERS:]
                    self._files.put(gcs_log_name(self, log_key, kind), io.BytesIO(text.encode()))

    @contextmanager
    def open_log_stream(self, log_key: Sequence[str], io_type: ComputeIOType) -> Iterator[None]:
        """Store no log of a sensor's ticks, so that a bucket that is down cannot stall the sensors."""
        yield None


@contextmanager
def _redirect_output(stdout: IO[Any], stderr: IO[Any]) -> Iterator[None]:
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
    with Path(os.devnull).open("wb") as nowhere, _redirect_output(nowhere, nowhere):
        yield


def _point_at(stdout: int, stderr: int) -> None:
    sys.stdout.flush()
    sys.stderr.flush()
    os.dup2(stdout, 1)
    os.dup2(stderr, 2)


def execute_step(
    settings: Settings,
    build: BuildDefinitions,
    worker: str,
    run_id: str,
    step: str,
    known_state: str,
    reply: Connection,
) -> None:
    """Execute the step, and send its answer through `reply`. This is the main function of a step's process."""
    # Leave the terminal's group. The worker passes Ctrl-C on, and a second one would cut a paid call short.
    os.setpgid(0, 0)
    with discard_output(), capture_interrupts():
        try:
            reply.send(Answer(events=_execute(build(settings.home), worker, run_id, step, known_state)))
        except BaseException as error:  # noqa: BLE001  # whatever it was, the run is waiting to hear
            cause = error.__cause__ or error
            reply.send(Answer(crash=settings.redact(f"On {worker}: {type(cause).__name__}: {cause}")))


def _execute(
    definitions: dg.Definitions, worker: str, run_id: str, step: str, known_state: str
) -> tuple[str, ...]:
    with dg.DagsterInstance.get() as instance:
        reuse_event_connection(instance)
        cast(StepOutput, instance.compute_log_manager).captures = True
        run = instance.get_run_by_id(run_id)
        if run is None:
            raise LookupError("the run is not in this worker's database. Compare cluster.database_url.")
        events = execute_one_step(
            definitions, instance, run, step=step, known_state=known_state, worker=worker
        )
        return tuple(map(dg.serialize_value, events))
