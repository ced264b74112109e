"""Defines the resources: `work`, which gives a step its assignment and factory, and the IO managers."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import dagster as dg

from rs_factory.defs.pipelines import open_shop
from rs_factory.engine.assets import load_asset, save_asset
from rs_factory.engine.factory import Pipeline
from rs_factory.engine.work import Work
from rs_factory.execution.failures import as_dagster_failure
from rs_factory.values import Value


def work_resource(home: Path, pipelines: Sequence[Pipeline]) -> dg.ResourceDefinition:
    @dg.resource(description="The run's assignment, the ledger, the media store and a scratch folder.")
    def work(context: dg.InitResourceContext) -> Iterator[Work]:
        assert context.run is not None
        shop = open_shop(home, pipelines)
        assignment = shop.ledger.assignments.of_run(context.run.run_id)
        (factory,) = (each for each in shop if each.pipeline.namespace == assignment.lease.namespace)
        factory.sweep_scratch()
        with factory.scratch.folder(assignment.lease.key, assignment.lease.attempt) as scratch:
            yield Work(factory, assignment, scratch)

    return work


class MediaIOManager(dg.IOManager):
    """Serves a bucket too, since dagster-gcp's IO managers pickle: no player opens that, and loading runs code."""

    def __init__(self, work: Work) -> None:
        self._work = work

    def handle_output(self, context: dg.OutputContext, obj: Value) -> None:
        asset, settings = context.asset_key.to_user_string(), self._work.settings
        with as_dagster_failure(settings):
            save_asset(self._work, asset, obj)
        context.add_output_metadata(
            {"manifest": f"{settings.storage.root}/{self._work.lease.key}/{asset}.json"}
        )

    def load_input(self, context: dg.InputContext) -> Value | None:
        with as_dagster_failure(self._work.settings):
            return load_asset(self._work, context.asset_key.to_user_string())


@dg.io_manager(
    required_resource_keys={"work"},
    description="Hands assets to and from the media store: playable files and a JSON manifest, never a pickle.",
)
def media_io_manager(context: dg.InitResourceContext) -> MediaIOManager:
    return MediaIOManager(context.resources.work)


class NothingToStore(dg.IOManager):
    """Stores nothing, for assets that run without an assignment. Dagster's in-memory manager needs one process."""

    def handle_output(self, context: dg.OutputContext, obj: object) -> None:
        pass

    def load_input(self, context: dg.InputContext) -> None:
        pass
