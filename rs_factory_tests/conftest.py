import gc
import os
import signal
import tempfile
from itertools import islice
from pathlib import Path

import pytest

from rs_factory_tests.guard import sitecustomize
from rs_factory_tests.harness import stored_renders as stored
from rs_factory_tests.harness import tiers
from rs_factory_tests.harness.in_process import InProcess
from rs_factory_tests.harness.memory_disk import keep_temporary_files_in_memory
from rs_factory_tests.harness.shop import Shop
from rs_factory_tests.servers.wordpress import WordPressServer
from rs_factory_tests.support import VirtualClock

for name in list(os.environ):
    ours = name.startswith(("RS_FACTORY_", "DAGSTER_", "ANTHROPIC_", "ELEVENLABS_", "FAL_", "GOOGLE_"))
    if ours or name.startswith(
        ("META_", "ZERNIO_", "LINE_", "WORDPRESS_", "GEMINI_", "DATAFORSEO_", "AIRTABLE_")
    ):
        del os.environ[name]
os.environ |= {
    "PYTHONPATH": str(Path(sitecustomize.__file__).parent),
    "NO_GCE_CHECK": "true",
    "DAGSTER_DISABLE_TELEMETRY": "1",
    # The workers keep every core busy, and these libraries' threads spin while they wait.
    "OPENBLAS_NUM_THREADS": "1",
    "OPENCV_FOR_THREADS_NUM": "1",
}
keep_temporary_files_in_memory()


def pytest_configure(config):
    config.pluginmanager.register(tiers.Tiers())


def pytest_collection():
    gc.disable()


def pytest_collection_finish():
    """What has been imported stays, and each search of it for garbage would take half a second."""
    gc.freeze()
    gc.enable()


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config, items):
    """Each worker is dealt an equal stretch of the list. Begin each with a share of the acceptance tests.

    They take longest and often wait, so at the end of a run they would leave the cores idle.
    """
    workers = getattr(config, "workerinput", {}).get("workercount", 1)
    long = [item for item in items if item.path.parent.name == "acceptance"]
    rest = (item for item in items if item.path.parent.name != "acceptance")
    dealt = []
    for worker in range(workers):
        share, stretch = long[worker::workers], (len(items) - len(dealt)) // (workers - worker)
        dealt += [*share, *islice(rest, max(0, stretch - len(share)))]
    items[:] = dealt


@pytest.fixture(autouse=True)
def _ordinary_signals():
    """A background job ignores SIGINT, Dagster copies that to SIGTERM, and a test's children inherit both."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)


@pytest.fixture(autouse=True)
def state_directory(monkeypatch):
    """Each test's factories keep their outside record in a directory of that test's own."""
    with tempfile.TemporaryDirectory() as directory:
        monkeypatch.setenv("XDG_STATE_HOME", directory)
        yield Path(directory) / "rs-factory"


@pytest.fixture(autouse=True, scope="module")
def _stored_renders():
    with stored.cutout_verdicts(), stored.sounds(), stored.pictures(), stored.checks():
        yield


@pytest.fixture
def stock_videos():
    """For a test of what happens around a video, and not of what is in it."""
    with stored.stock_videos():
        yield


@pytest.fixture
def clock():
    return VirtualClock()


@pytest.fixture
def shop(tmp_path):
    """On the real clock, for the real command. The folder's name is one that breaks careless quoting."""
    with Shop(tmp_path / "dad's ร้าน") as shop:
        yield shop


@pytest.fixture
def quick_shop(tmp_path, clock):
    """On the virtual clock, with `quick_shop.works` to run its factory in this process."""
    with Shop(tmp_path / "dad's ร้าน", clock) as shop:
        shop.works = InProcess(shop)
        yield shop


@pytest.fixture(scope="session")
def wordpress():
    with WordPressServer() as install:
        yield install
