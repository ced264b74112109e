"""Executes one run for a command. It does its imports first, and then reads what to run from its parent."""

import importlib
import json
import os
import sys
from contextlib import suppress

from rs_factory.execution.processes import importing, stop_with_parent


def main() -> None:
    importlib.import_module("rs_factory.execution.preloaded")
    with importing():
        importlib.import_module("cv2")  # every row is drawn with it, but a cluster must not fork its threads
    import dagster as dg

    from rs_factory.execution.dagster_compat import open_databases

    if order := sys.stdin.readline():
        stop_with_parent()
        name, assets, tags, variables = json.loads(order)
        os.environ.update(variables)
        job = dg.build_reconstructable_job("rs_factory.defs.build", "job_named", (name,))
        with open_databases(), dg.DagsterInstance.get() as instance:
            dg.execute_job(job, instance, tags=tags, asset_selection=list(map(dg.AssetKey, assets)))


if __name__ == "__main__":
    with suppress(KeyboardInterrupt):
        main()
