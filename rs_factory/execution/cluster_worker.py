"""Runs a Celery worker that executes each step in a process of its own, and sends heartbeats for it."""

import multiprocessing
import os
import signal
import socket
import threading
import time
import uuid
from collections.abc import Callable
from contextlib import suppress
from multiprocessing import forkserver

from celery import signals

from rs_factory.engine.factory import Shop
from rs_factory.errors import PassingError
from rs_factory.execution.cluster import TASK, app_args
from rs_factory.execution.dagster_compat import STEP_MODULES, celery_app
from rs_factory.execution.processes import GRACE_SECONDS
from rs_factory.execution.remote_step import BuildDefinitions, execute_step
from rs_factory.execution.step_messages import Answer, StepMessages
from rs_factory.polling import wait_for

# Slow imports, done once for all steps: what any step on a cluster needs.
_CLUSTER_MODULES = (
    *STEP_MODULES,
    "rs_factory.execution.remote_step",
    "rs_factory.services.google.drive",
    "rs_factory.services.google.bucket",
)
_EXIT_SECONDS = 5


class Worker:
    def __init__(self, shop: Shop, build: BuildDefinitions, say: Callable[[str], None]) -> None:
        self._factory, self._build, self._say = shop.main, build, say
        self._sdks = {step.provider(each.settings).sdk for each in shop for step in each.pipeline.steps}
        self._messages = StepMessages(self._factory.settings)
        self._name = f"{socket.gethostname()}-{os.getpid()}"
        self._stopping = threading.Event()

    def serve(self, at_once: int) -> None:
        """Take so many steps at once, until Ctrl-C or SIGTERM."""
        settings = self._factory.settings
        # typer, because multiprocessing runs the program's first lines again in every child.
        slow = [*_CLUSTER_MODULES, *filter(None, self._sdks), "typer", "rs_factory.execution.preloaded"]
        forkserver.set_forkserver_preload(slow)
        forkserver.ensure_running()
        app = celery_app(app_args(settings))

        @app.task(name=TASK)  # type: ignore[untyped-decorator]
        def step(task_id: str, run_id: str, step: str, known_state: str) -> None:
            self._take(task_id, run_id, step, known_state)

        signals.worker_shutting_down.connect(self._stop)
        signals.worker_ready.connect(
            lambda **_: self._say(f"{self._name} takes up to {at_once} steps at once. Ctrl-C stops."),
            weak=False,
        )
        threading.Thread(target=self._announce_and_sweep, daemon=True).start()
        app.Worker(
            hostname=self._name,
            pool="threads",
            concurrency=at_once,
            quiet=True,
            loglevel="WARNING",
            redirect_stdouts=False,
            without_gossip=True,
            without_mingle=True,
            without_heartbeat=True,
        ).start()

    def _stop(self, **_: object) -> None:
        self._stopping.set()
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # a second Ctrl-C exits at once

    def _take(self, task_id: str, run_id: str, step: str, known_state: str) -> None:
        """Execute a step and store its answer, unless another worker has it or its run has ended."""
        # A step that was sent twice may reach one worker twice, so the worker's name is not unique enough.
        holder, answer = f"{self._name}/{uuid.uuid4().hex[:6]}", None
        with suppress(PassingError):
            if self._messages.hold(task_id, holder) and not self._stopping.is_set():
                self._say(f"started {step} of run {run_id[:8]}")
                answer = self._execute(
                    lambda: self._messages.hold(task_id, holder), run_id, step, known_state
                )
                self._say(f"ended   {step} of run {run_id[:8]} {answer.crash}".strip())
                if answer.crash and self._stopping.is_set():
                    answer = None  # this worker interrupted it, so another may run it

        def release() -> bool:
            self._messages.release(task_id, holder, answer)
            return True

        with suppress(PassingError):  # the run then finds the step lost, which is safe
            wait_for(release, seconds=self._messages.lease_seconds, clock=self._factory.clock)

    def _execute(self, beat: Callable[[], bool], run_id: str, step: str, known_state: str) -> Answer:
        """Run the step in a child process, and interrupt it if `beat` returns False or the worker stops."""
        context = multiprocessing.get_context("forkserver")
        replies, reply = context.Pipe(duplex=False)
        arguments = (self._factory.settings, self._build, self._name, run_id, step, known_state, reply)
        process = context.Process(target=execute_step, args=arguments)
        wanted, over = threading.Event(), threading.Event()
        wanted.set()

        def keep_beating() -> None:
            refusals = 0
            while not over.wait(self._messages.beat_seconds):
                with suppress(PassingError):
                    refusals = 0 if beat() else refusals + 1
                if refusals > 1:  # after a restart of Redis, the run needs a moment to ask again
                    wanted.clear()

        # Heartbeats start first, since the first fork waits for the imports, which can take long.
        heartbeats = threading.Thread(target=keep_beating)
        heartbeats.start()
        try:
            with reply:
                process.start()
            while wanted.is_set() and not self._stopping.is_set() and not replies.poll(0.2):
                pass
            if not replies.poll():
                process.terminate()
            if not replies.poll(GRACE_SECONDS):
                process.kill()
            answer: Answer = replies.recv()
            process.join(_EXIT_SECONDS)
            return answer
        except (EOFError, OSError):
            return Answer(crash=f"The step's process on {self._name} died. It may have run out of memory.")
        finally:
            over.set()
            heartbeats.join()
            replies.close()
            if process.pid:
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)  # an ffmpeg that outlived its step

    def _announce_and_sweep(self) -> None:
        while True:
            with suppress(PassingError):
                self._messages.announce_worker(self._name)
                self._factory.sweep_scratch()
            time.sleep(self._messages.beat_seconds)
