import errno
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import ffmpeg
import psutil
import pytest

from rs_factory.errors import PassingError, PauseError, RowError
from rs_factory.videos.render.ffmpeg import Ffmpeg, check, find_binary
from rs_factory_tests.harness.command import eventually
from rs_factory_tests.media.making import BUNDLED
from rs_factory_tests.support import make_settings

ENDLESS = ffmpeg.input("anullsrc", f="lavfi", re=None).output("-", f="null")


def runner(folder, **video):
    return Ffmpeg(make_settings(folder, video={"ffmpeg": BUNDLED} | video), folder)


def script(path, body):
    if sys.platform == "win32":
        pytest.skip("it needs a shell script")
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return str(path)


def running_ffmpeg(parent=None):
    """Waits for the one that `parent` is starting."""
    while True:
        for child in psutil.Process(parent).children(recursive=True):
            with suppress(psutil.Error):
                if "anullsrc" in child.cmdline() and "ffmpeg" in Path(child.cmdline()[0]).name:
                    time.sleep(0.2)  # Wine changes a process's start time while it starts
                    return psutil.Process(child.pid)
        time.sleep(0.01)


def has_ended(process):
    deadline = time.monotonic() + 5
    try:
        while process.status() != psutil.STATUS_ZOMBIE and time.monotonic() < deadline:
            time.sleep(0.01)
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_failure_is_the_rows_and_carries_the_end_of_stderr(tmp_path):
    (tmp_path / "a.mp4").write_bytes(bytes(100))
    with pytest.raises(RowError) as caught:
        runner(tmp_path).run(ffmpeg.input("a.mp4").output("b.mp4"))
    assert "moov atom not found" in caught.value.detail


def test_an_ffmpeg_that_fails_while_it_is_fed_frames_gives_its_own_words(tmp_path):
    graph = ffmpeg.input("pipe:", f="rawvideo", s="15x15", pix_fmt="gray").output("a.mp4", pix_fmt="yuv420p")
    with pytest.raises(RowError) as caught:
        runner(tmp_path).run(graph, stdin=[memoryview(bytes(1 << 20))] * 200)
    assert "not divisible by 2" in caught.value.detail


@pytest.mark.parametrize("wrapped", [False, True])
def test_a_hung_ffmpeg_is_killed_at_the_time_limit(tmp_path, wrapped):
    binary = script(tmp_path / "wrapper", f'"{BUNDLED}" "$@"\nexit') if wrapped else BUNDLED
    hung = runner(tmp_path, timeout_seconds=1, ffmpeg=binary)
    with hung.in_background(1) as pool:
        job, process = pool.submit(hung.run, ENDLESS), running_ffmpeg()
        with pytest.raises(PassingError, match="not finished after 1 seconds"):
            job.result()
    assert has_ended(process)


@pytest.mark.parametrize("end", [psutil.Process.kill, psutil.Process.terminate])
def test_an_ffmpeg_killed_from_outside_is_a_passing_fault(tmp_path, end):
    victim = runner(tmp_path)
    with victim.in_background(1) as pool:
        job = pool.submit(victim.run, ENDLESS)
        end(running_ffmpeg())
        with pytest.raises(PassingError, match="stopped from outside"):
            job.result()


def test_ctrl_c_leaves_no_ffmpeg_running_and_starts_none_that_was_waiting(tmp_path):
    busy, started = runner(tmp_path), []

    def interrupted():
        with busy.in_background(1) as pool:
            for _ in range(3):
                pool.submit(busy.run, ENDLESS)
            started.append(running_ffmpeg())
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        interrupted()
    assert not started[0].is_running()


def test_ffmpeg_dies_with_a_parent_that_is_killed_outright(tmp_path):
    code = f"from {__name__} import *; runner(Path({str(tmp_path)!r})).run(ENDLESS)"
    with subprocess.Popen([sys.executable, "-c", code], cwd=Path(__file__).parents[3]) as parent:
        orphan = running_ffmpeg(parent.pid)
        eventually(lambda: len(psutil.Process(parent.pid).children()) == 2)
        time.sleep(0.1)  # until the watchdog has been told
        parent.kill()
    assert has_ended(orphan)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_is_reported_as_one(tmp_path):
    with pytest.raises(OSError, match="No space") as caught:
        runner(tmp_path).run(ffmpeg.input("sine=d=1", f="lavfi").output("/dev/full", f="wav"))
    assert caught.value.errno == errno.ENOSPC


@pytest.mark.parametrize(
    ("libraries", "chosen"),
    [("--enable-libx264 --enable-libzimg", True), ("--enable-libx264", False)],
)
def test_the_systems_ffmpeg_is_used_only_if_it_can_do_everything(tmp_path, monkeypatch, libraries, chosen):
    system = script(tmp_path / "ffmpeg", f"echo configuration: {libraries}")
    monkeypatch.setenv("PATH", str(tmp_path))
    assert find_binary(make_settings(tmp_path)) == (system if chosen else BUNDLED)


def test_with_no_system_ffmpeg_the_bundled_one_passes_the_check(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert BUNDLED in check(make_settings(tmp_path))


@pytest.mark.parametrize(
    ("name", "message"), [("missing", "no program at missing"), ("poor", "lacks libx264")]
)
def test_the_check_names_the_remedy_for_a_wrong_setting(tmp_path, name, message):
    script(tmp_path / "poor", "echo --enable-libzimg")
    with pytest.raises(PauseError, match=f"{message}.*video.ffmpeg"):
        check(make_settings(tmp_path, video={"ffmpeg": name}))
