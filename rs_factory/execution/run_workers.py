"""Starts and watches the processes in which a command executes a pipeline's job, one for each assignment."""

import time
from collections.abc import Mapping
from contextlib import suppress

from rs_factory.engine.factory import Factory, Pipeline
from rs_factory.engine.ledger.assignments import Assignment, Lease
from rs_factory.errors import PassingError
from rs_factory.execution.processes import Child, ProcessTree, start_run
from rs_factory.execution.runs import PARTITION_TAG, tags_for


class RunWorkers:
    def __init__(self, factory: Factory) -> None:
        self._factory = factory
        self.workers: dict[Lease, Child] = {}

    def launch(self, pipeline: Pipeline, assignment: Assignment, tags: Mapping[str, str]) -> None:
        lease, assets = assignment.lease, pipeline.for_row(assignment.order.cells).step_names
        self.workers[lease] = start_run(
            pipeline.job, assets, {PARTITION_TAG: lease.row_id, **tags_for(lease), **tags}
        )

    def watch(self, seconds: float) -> bool:
        """Wait up to `seconds`, renew or expire the assignments, and return whether a run's process has ended."""
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline and all(each.poll() is None for each in self.workers.values()):
            time.sleep(0.05)
        assignments, ended = self._factory.ledger.assignments, False
        unstarted = {
            assignment.lease for assignment in assignments.of_every_pipeline() if assignment.run_id is None
        }
        for lease, worker in list(self.workers.items()):
            if worker.poll() is not None:
                del self.workers[lease]
                assignments.expire(lease)
                ended = True
            elif lease in unstarted:
                assignments.renew(lease, self._factory.lease_expiry())
        return ended

    def stop(self) -> None:
        tree = ProcessTree(self.workers.values())
        with suppress(PassingError):  # the workers must stop even if the ledger is unreachable
            for lease in self.workers:
                self._factory.ledger.assignments.stop(lease)
        tree.stop()
