import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from unittest import mock

from rs_factory.media import watchdog


def test_programs_that_start_at_the_same_moment_share_one_watchdog(monkeypatch):
    def watch(pid):
        with watchdog.watched(pid):
            pass

    start = mock.Mock(side_effect=lambda *_, **__: time.sleep(0.05) or mock.DEFAULT)
    monkeypatch.setattr(subprocess, "Popen", start)
    watchdog._watchdog.cache_clear()
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(watch, [1, 2]))
    watchdog._watchdog.cache_clear()
    assert start.call_count == 1
