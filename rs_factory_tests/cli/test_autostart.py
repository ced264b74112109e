"""No test may install a service on this machine, so the system's commands are recorded in place of being run."""

import plistlib
import shutil
import subprocess
import sys
import threading
import xml.etree.ElementTree as ET

import filelock
import pytest

from rs_factory.cli import autostart
from rs_factory_tests.acceptance.terminal import typed
from rs_factory_tests.harness.command import eventually, free_port

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="`make windows` uses Wine's own schtasks")
FOLDER = 'ร้าน "A&B" 100% $HOME'


@pytest.fixture(autouse=True)
def _own_user(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))


def test_it_is_installed_once_however_often_it_is_asked_and_removing_it_stops_up(shop, tmp_path, monkeypatch):
    called, state = [], shop.home / ".state"

    def up():
        with filelock.FileLock(state / "up.lock"):
            eventually((state / "up.stop").exists)
            (state / "up.stop").unlink()

    def system(command):
        called.append(command[-1] if command[0] == "loginctl" else command[2])
        if "enable" in command:
            threading.Thread(target=up).start()

    monkeypatch.setattr(autostart, "_call", system)
    for _ in range(2):
        assert "is running" in typed(shop.home, "autostart", "--port", free_port())
    (unit,) = tmp_path.glob(".config/systemd/user/*")
    assert f'"--home" "{shop.home}"' in unit.read_text("utf-8")

    assert "Stopping" in typed(shop.home, "autostart", "--remove")

    assert called == ["enable-linger", "enable", "disable"] * 2
    assert not unit.exists()
    assert "Stopping" not in typed(shop.home, "autostart", "--remove")


def test_a_system_without_the_means_gives_one_line(shop, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "refused `loginctl enable-linger`" in typed(
        shop.home, "autostart", "--port", free_port(), exit_code=2
    )


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="needs systemd")
def test_systemd_reads_the_unit_with_the_folder_and_the_record_intact(tmp_path, state_directory):
    service = autostart.service_for("linux", tmp_path, ["up", "--home", FOLDER])
    (unit := tmp_path / service.file.name).write_bytes(service.content)
    read = subprocess.run(["systemd-analyze", "verify", unit], capture_output=True)
    assert (read.returncode, read.stderr) == (0, b"")
    assert '"ร้าน \\"A&B\\" 100%% $$HOME"' in service.content.decode()
    assert f'Environment="XDG_STATE_HOME={state_directory.parent}"' in service.content.decode()


def test_the_agent_and_the_task_hold_the_folder_as_it_is_and_allow_time_for_a_paid_call(tmp_path):
    agent, task = (autostart.service_for(each, tmp_path, ["--home", FOLDER]) for each in ("darwin", "win32"))
    agent, task = plistlib.loads(agent.content), ET.fromstring(task.content)
    assert (agent["ProgramArguments"][-1], agent["ExitTimeOut"] > 200) == (FOLDER, True)
    assert task.find(".//{*}Arguments").text.endswith('--home "ร้าน \\"A&B\\" 100% $HOME"')
