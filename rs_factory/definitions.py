"""What workspace.yaml loads."""

import dagster as dg

from rs_factory.defs.build import build_definitions
from rs_factory.execution.code_server import fork_runs
from rs_factory.execution.storage_caches import cache_storages
from rs_factory.settings.starter import home_or_sample


@dg.definitions
def defs() -> dg.Definitions:
    cache_storages()
    fork_runs()
    return build_definitions(home_or_sample())
