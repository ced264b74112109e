"""Imported only by the process that workers and steps are forked from: all that each of them would import."""

import gc
import importlib

from rs_factory.execution.forking import DAGSTER_MODULES

_MEDIA_MODULES = ("av", "PIL.Image", "pi_heif")

gc.disable()
# typer, because multiprocessing runs the program's first lines again in every child.
for _module in ("rs_factory.defs.build", "typer", *DAGSTER_MODULES, *_MEDIA_MODULES):
    importlib.import_module(_module)
importlib.import_module("rs_factory.execution.storage_caches").cache_storages()
# No child should spend its short life collecting, and so copying, what it inherited.
gc.freeze()
gc.enable()
