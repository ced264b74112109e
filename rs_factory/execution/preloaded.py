"""Imported only by the process that workers and steps are forked from: all that each of them would import."""

import gc
import importlib

from rs_factory.execution.forking import DAGSTER_MODULES


def _preload() -> None:
    from PIL import Image

    from rs_factory.execution.storage_caches import cache_storages

    # typer, because multiprocessing runs the program's first lines again in every child.
    for module in ("rs_factory.defs.build", "typer", *DAGSTER_MODULES, "av", "pi_heif"):
        importlib.import_module(module)
    Image.init()
    cache_storages()


gc.disable()
_preload()
# No child should spend its short life collecting, and so copying, what it inherited.
gc.freeze()
gc.enable()
