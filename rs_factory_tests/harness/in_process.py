"""Runs the real reconciler and steps in this process, on any clock, with a few lines in Dagster's place."""

from pathlib import Path

from rs_factory.defs.assets import build_assets
from rs_factory.engine.assets import load_asset, run_step, save_asset
from rs_factory.engine.factory import Factory
from rs_factory.engine.reconcile.models import PassOptions, Run, StepFailure, blame_for
from rs_factory.engine.reconcile.shell import reconcile
from rs_factory.engine.work import Work
from rs_factory.errors import FactoryError, PassingError, explained
from rs_factory.polling import SystemClock
from rs_factory.videos.pipeline import VIDEOS
from rs_factory_tests.support import make_settings

TRIES = 4


def graph_of(pipeline):
    """Each asset that the pipeline's usual row has in the Dagster job, with the names of its inputs."""
    assets = build_assets(Factory(make_settings(Path()), pipeline))
    return {
        asset.key.to_user_string(): {each.name for each in asset.op.input_defs}
        for asset in assets
        if asset.key.to_user_string() in pipeline.for_row({}).step_names
    }


GRAPH = graph_of(VIDEOS)


class InProcess:
    """Also the reconciler's `Runs`."""

    def __init__(self, shop, pipeline=VIDEOS):
        self.pipeline, self.graph = pipeline, GRAPH if pipeline is VIDEOS else graph_of(pipeline)
        self.shop, self.clock = shop, shop.clock or SystemClock()
        self.runs = {}

    @property
    def factory(self):
        return Factory(self.shop.settings, self.pipeline, self.clock)

    def make_a_pass(self, **options):
        return reconcile(self.factory, self, PassOptions(**options))

    def run(self):
        """Passes and runs until a pass finds nothing to start, as `rs-factory run` does."""
        outcome = self.make_a_pass(launch=True, test_pause_now=True)
        for _ in range(50):
            if not outcome.opened:
                return outcome
            for assignment in outcome.opened:
                self.execute(self.start(assignment))
            outcome = self.make_a_pass(launch=True)
        raise AssertionError("the queue never emptied")

    def start(self, assignment):
        assignments, run_id = self.factory.ledger.assignments, f"run {assignment.lease}"
        assert assignments.start(assignment.lease, run_id, assignment.expires_at)
        self.runs[assignment.lease] = Run("running")
        return assignments.of_run(run_id)

    def execute(self, assignment, steps=None):
        """As in Dagster, a failed step stops only what depends on it."""
        failures, stopped = [], set()
        route = [step.name for step in self.pipeline.for_row(assignment.order.cells).steps]
        for step in route if steps is None else [step for step in steps if step in route]:
            if stopped & self.pipeline.step(step).inputs.keys():
                stopped.add(step)
            elif error := self.step(assignment, step):
                stopped.add(step)
                failures.append(StepFailure(step, blame_for(error), error.text, error.detail))
        self.runs[assignment.lease] = Run("failed" if failures else "succeeded", tuple(failures))

    def step(self, assignment, step):
        """The error that the step ended with, after its retries."""
        factory = self.factory
        for tries_left in reversed(range(TRIES)):
            try:
                with (
                    explained(),
                    factory.scratch.folder(assignment.lease.key, assignment.lease.attempt) as scratch,
                ):
                    work = Work(factory, assignment, scratch)
                    inputs = {name: load_asset(work, name) for name in self.pipeline.step(step).inputs}
                    save_asset(work, step, run_step(work, self.pipeline.step(step), inputs))
            except FactoryError as error:
                if not isinstance(error, PassingError) or not tries_left:
                    return error
                self.clock.sleep(factory.settings.queue.retry_seconds)
            else:
                break
        return None

    def look(self, assignment):
        return self.runs.get(assignment.lease)

    def end_run(self, assignment):
        pass

    def count_waiting(self):
        return 0

    def add_partitions(self, name, products):
        pass
