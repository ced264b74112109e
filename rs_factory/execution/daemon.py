"""Dagster's daemon, less two habits that would keep an idle office PC busy. `up` runs this module."""

import time

from dagster._daemon.cli import main
from dagster._daemon.controller import RELOAD_WORKSPACE_INTERVAL, DagsterDaemonController

from rs_factory.execution.storage_caches import cache_storages
from rs_factory.settings import find_home


def keep_the_code_server() -> None:
    """Dagster starts a new one every minute. Let it only when the settings changed or the old one fails."""
    restart, loaded = DagsterDaemonController.check_workspace_freshness, _settings_saved_at()

    def refresh(controller: DagsterDaemonController, last_time: float) -> float:
        nonlocal loaded
        if time.time() - last_time <= RELOAD_WORKSPACE_INTERVAL:
            return last_time
        workspace = controller._workspace_process_context
        workspace.refresh_workspace()
        locations = workspace.create_request_context().get_code_location_entries().values()
        if (saved := _settings_saved_at()) == loaded and not any(each.load_error for each in locations):
            return time.time()
        loaded = saved
        return restart(controller, last_time)

    DagsterDaemonController.check_workspace_freshness = refresh  # type: ignore[method-assign,assignment]


def _settings_saved_at() -> list[float]:
    files = (find_home() / name for name in ("factory.toml", ".env"))
    return [file.stat().st_mtime for file in files if file.exists()]


if __name__ == "__main__":
    keep_the_code_server()
    cache_storages()
    main()
