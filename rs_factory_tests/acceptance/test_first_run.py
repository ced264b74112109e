"""What a newcomer meets: an empty folder, the sample, and Ctrl-C."""

import csv
import json
import os
import subprocess
import sys
import zipfile
from contextlib import suppress
from pathlib import Path

import av
import psutil
import pytest
import yaml

from rs_factory.execution.instance import instance_settings
from rs_factory_tests.harness.command import Command, eventually, finished
from rs_factory_tests.harness.history import History
from rs_factory_tests.harness.moody_ffmpeg import set_ffmpeg_mood
from rs_factory_tests.local_voice import local_voice
from rs_factory_tests.support import make_settings

CHECKOUT = Path(__file__).parents[2]


def test_the_wheel_makes_the_samples_videos_in_an_empty_folder_with_no_system_ffmpeg(tmp_path):
    local_voice()
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", tmp_path]
    subprocess.run(build, cwd=CHECKOUT, check=True, capture_output=True)
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(installed := tmp_path / "installed")
    (empty := tmp_path / "empty").mkdir()
    environment = os.environ | {
        "PYTHONPATH": os.pathsep.join([str(installed), os.environ["PYTHONPATH"]]),
        "PATH": str(empty),
        "RS_FACTORY_VIDEO__SHORT_SIDE": "108",
    }

    def rs_factory(*arguments):
        program = f"import rs_factory.cli.app as app; assert {str(installed)!r} in app.__file__; app.main()"
        command = [sys.executable, "-c", program, *arguments]
        ended = subprocess.run(command, cwd=empty, env=environment, capture_output=True, text=True)
        assert (ended.returncode, ended.stderr) == (0, ""), ended.stdout
        return ended.stdout

    rs_factory("run")

    english, thai = rows = json.loads(rs_factory("status", "--json"))
    assert [row["status"] for row in rows] == ["done", "done"]
    assert "1,250" in english["script"]
    assert "no Thai voice" in thai["note"]
    for row in rows:
        with av.open(empty / "factory" / row["drive_link"]) as video:
            assert (video.streams.video[0].width, video.streams.video[0].height) == (108, 192)
            assert video.duration / av.time_base > 10
    with (empty / "factory/published.csv").open(encoding="utf-8-sig") as published:
        assert {line["link"] for line in csv.DictReader(published)} == {row["drive_link"] for row in rows}
    assert not list(empty.glob("factory/.state/scratch/*"))


@pytest.mark.sweep_only
def test_ctrl_c_leaves_no_process_and_a_row_that_then_fails_shows_ffmpegs_own_words(shop):
    shop.add("cup", voice="voice.mp3")
    set_ffmpeg_mood(shop, "stall")
    command = Command(shop, "run")
    eventually(lambda: any(map(_is_stalled_ffmpeg, command.family())))
    assert shop.row("cup")["status"] == "processing"

    command.press_ctrl_c()

    assert command.wait() == 130
    assert "Traceback" not in command.output
    eventually(lambda: not command.family(), seconds=20)
    assert (shop.row("cup")["status"], shop.scratch()) == ("pending", [])

    set_ffmpeg_mood(shop, "complain")
    finished(shop, "run", exit_code=1)

    message = shop.row("cup")["error_message"]
    assert "[video]" in message
    assert "not divisible by 2" in message
    assert shop.scratch() == []
    assert History(shop).slots_taken() == 0


def test_the_checkouts_dagster_yaml_is_the_one_that_a_default_factory_gets(tmp_path):
    assert yaml.safe_load((CHECKOUT / "dagster.yaml").read_text()) == instance_settings(
        make_settings(tmp_path)
    )


def _is_stalled_ffmpeg(process):
    with suppress(psutil.Error):
        return "-re" in process.cmdline()
