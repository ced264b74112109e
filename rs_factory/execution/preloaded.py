"""Imports what every run needs, in a process that is still waiting for its work."""

import gc
import importlib

# All that is imported stays, so searching it for garbage, now or later, would only waste time.
gc.disable()
for module in ("rs_factory.defs.build", "av", "pi_heif"):
    importlib.import_module(module)
importlib.import_module("PIL.Image").init()
importlib.import_module("rs_factory.execution.dagster_compat").cache_migrations()
gc.freeze()
gc.enable()
