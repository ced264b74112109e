"""Imports what every run needs, in a process that is still waiting for its work."""

import importlib
import sys

from rs_factory.execution.processes import importing

# httpx, Mako and structlog load a hundred modules to colour a terminal, but only if these can be imported.
_hidden = {"rich", "pygments"} - sys.modules.keys()
sys.modules.update(dict.fromkeys(_hidden))  # type: ignore[arg-type]
with importing():
    for module in ("rs_factory.defs.build", "av", "pi_heif"):
        importlib.import_module(module)
    from rs_factory.execution.dagster_compat import import_for_runs, skip_migrations

    import_for_runs()
    skip_migrations()
for module in _hidden:
    del sys.modules[module]
