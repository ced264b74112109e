"""What a shop does on its office PC. `make windows` runs these; acceptance/ holds their like for Linux."""

import json
import subprocess
import xml.etree.ElementTree as ET
from contextlib import ExitStack

import av
import httpx
import pytest

from rs_factory_tests.harness.command import ON_WINDOWS, Command, Up, eventually, finished, free_port
from rs_factory_tests.posting.destinations.accounts import Accounts

pytestmark = pytest.mark.skipif(not ON_WINDOWS, reason="`make windows` runs these")


def test_both_samples_are_made_in_a_thai_folder_and_only_our_progress_is_printed(tmp_path):
    with ExitStack() as shop:
        shop.home = tmp_path / "ร้านถ้วย รางวัล"
        finished(shop, "init")
        said = finished(shop, "run", env={"RS_FACTORY_VIDEO__SHORT_SIDE": "240"}, seconds=280)
        english, thai = rows = json.loads(finished(shop, "status", "--json"))
    assert [line.split()[0] for line in said.splitlines() if line[0] != " "] == ["started"] * 2 + ["done"] * 2
    assert thai["product"] in said
    assert english["note"] == "", "it has its voice and its cut-outs"
    for row in rows:
        with av.open(shop.home / row["drive_link"]) as video:
            assert (video.streams.video[0].width, len(video.streams.audio)) == (240, 1)


def test_up_posts_once_though_the_sheet_is_held_open_and_ctrl_c_leaves_no_process(shop, clock):
    youtube = shop.enter_context(Accounts(shop.home, clock)).youtube()
    youtube.processing_seconds = 0
    shop.configure(queue={"poll_seconds": 3})
    shop.add("cup", product="ถ้วยทอง", voice="voice.mp3", platform="youtube", post_at="now")
    up = Up(shop)
    eventually(lambda: shop.row("cup")["status"] == "processing")
    with (shop.home / "products.csv").open("rb"):  # as in Excel, nothing can replace it now
        eventually(lambda: list(shop.home.glob("output/*/ถ้วยทอง*.mp4")) and not shop.scratch())
        assert shop.row("cup")["status"] == "processing"

    eventually(lambda: youtube.posts and youtube.posts[0].link in shop.row("cup")["post_status"])
    assert up.graphql("{version}")
    up.press_ctrl_c()

    assert (up.wait(), len(youtube.posts), shop.row("cup")["status"]) == (0, 1, "done")
    eventually(lambda: not up.family(), seconds=20)
    assert "Traceback" not in up.output


def test_the_scheduled_task_runs_up_with_no_window_until_it_is_removed(shop, state_directory):
    port = free_port()
    installing = Command(shop, "autostart", "--port", port)
    (file,) = eventually(lambda: list(state_directory.glob("*.xml")))
    task = ET.parse(file)
    # Wine stores a task, but never starts one.
    command = f"{task.find('.//{*}Command').text} {task.find('.//{*}Arguments').text}"
    up = subprocess.Popen(command, creationflags=subprocess.DETACHED_PROCESS)
    shop.callback(up.kill)
    assert installing.wait() == 0, installing.output
    eventually(lambda: _answers(port))

    finished(shop, "autostart", "--remove")

    assert (up.wait(30), _answers(port), file.exists()) == (0, False, False)
    assert "Watching" in (shop.home / ".state/autostart.log").read_text("utf-8")


def _answers(port):
    try:
        return httpx.get(f"http://127.0.0.1:{port}/server_info").is_success
    except httpx.TransportError:
        return False
