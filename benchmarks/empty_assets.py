"""The product's graph with nothing in it, on Dagster's own executor at its fastest: forked from a warm process."""

import gc

import dagster as dg

from rs_factory.execution.dagster_compat import skip_migrations

_PARENTS = {
    "product": [],
    "script": ["product"],
    "voiceover": ["product", "script"],
    "footage": ["product"],
    "music": ["product"],
    "logo": ["product"],
    "video": ["product", "script", "voiceover", "footage", "music", "logo"],
    "drive_link": ["product", "script", "video"],
}

skip_migrations()
gc.freeze()


def job() -> dg.JobDefinition:
    rows = dg.DynamicPartitionsDefinition(name="products")
    assets = [
        dg.asset(
            _nothing,
            name=f"empty_{name}",
            deps=[f"empty_{parent}" for parent in parents],
            partitions_def=rows,
        )
        for name, parents in _PARENTS.items()
    ]
    processes = {
        "max_concurrent": 4,
        "start_method": {"forkserver": {"preload_modules": [__name__, "dagster._utils.test"]}},
    }
    executor = dg.multiprocess_executor.configured(processes)
    return dg.Definitions(assets, jobs=[dg.define_asset_job("empty")], executor=executor).resolve_job_def(
        "empty"
    )


def run() -> None:
    with dg.DagsterInstance.get() as instance:
        dg.execute_job(
            dg.reconstructable(job), instance, tags={"dagster/partition": "cup"}, raise_on_error=True
        )


def _nothing() -> None:
    pass
