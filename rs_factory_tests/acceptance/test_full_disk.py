"""The whole factory folder on a disk that fills, under the ledger and Dagster too."""

import pytest

from rs_factory_tests.harness.command import Up, eventually, finished
from rs_factory_tests.harness.disk import SmallDisk
from rs_factory_tests.harness.shop import Shop


@pytest.fixture
def disk(tmp_path):
    if not (disk := SmallDisk(tmp_path)).mount("size=400m"):
        pytest.skip("only root can mount a small disk")
    yield disk
    disk.unmount()


@pytest.mark.timeout(600)
@pytest.mark.sweep_only
def test_up_says_that_the_disk_is_full_and_goes_on_once_there_is_room(disk):
    with Shop(disk.path / "shop") as shop:
        shop.use_kling(render_seconds=3600)
        shop.configure(queue={"lease_seconds": 15, "pause_seconds": 3})
        shop.add("cup", voice="voice.mp3")
        up = Up(shop)
        eventually(lambda: shop.fal.charges)
        with disk.filled():
            shop.fal.finish()
            eventually(lambda: "The disk is full" in up.output)
            said = finished(shop, "run", exit_code=2)
            assert (said.startswith("The disk is full"), "Traceback" in said) == (True, False)
        eventually(lambda: shop.row("cup")["status"] == "done", seconds=240)
        assert (len(shop.fal.charges), "Traceback" in up.output) == (1, False)
