"""Runs Dagster's daemon, patched to use little CPU time while idle. `up` starts this module."""

from rs_factory.execution.dagster_compat import keep_code_server, run_daemon, skip_migrations
from rs_factory.execution.processes import stop_with_parent
from rs_factory.settings import find_home


def settings_saved_at() -> list[float]:
    """Return the modification times of the files that the definitions are built from."""
    files = (find_home() / name for name in ("factory.toml", ".env"))
    return [file.stat().st_mtime for file in files if file.exists()]


if __name__ == "__main__":
    stop_with_parent()
    keep_code_server(settings_saved_at)
    skip_migrations()
    run_daemon()
