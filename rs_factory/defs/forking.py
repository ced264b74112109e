"""Workers and steps are forked from a process that has done their imports already."""

import multiprocessing

START_METHOD = "forkserver" if "forkserver" in multiprocessing.get_all_start_methods() else "spawn"
PRELOAD = ["rs_factory.defs.preloaded"]


def warm_up() -> None:
    """Start that process now, so that its imports run beside whatever comes before the first fork."""
    if START_METHOD == "forkserver":
        from multiprocessing import forkserver

        forkserver.set_forkserver_preload(PRELOAD)
        forkserver.ensure_running()
