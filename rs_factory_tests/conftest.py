import os
from pathlib import Path

import pytest

from rs_factory_tests.guard import sitecustomize
from rs_factory_tests.support import VirtualClock

for name in list(os.environ):
    ours = name.startswith(("RS_FACTORY_", "DAGSTER_", "ANTHROPIC_", "ELEVENLABS_", "FAL_", "GOOGLE_"))
    if ours:
        del os.environ[name]
os.environ |= {
    "PYTHONPATH": str(Path(sitecustomize.__file__).parent),
    "NO_GCE_CHECK": "true",
    "DAGSTER_DISABLE_TELEMETRY": "1",
}


@pytest.fixture
def clock():
    return VirtualClock()
