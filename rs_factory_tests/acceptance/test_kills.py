"""Real processes, really killed."""

import os
import signal
import threading

import psutil
import pytest

from rs_factory_tests.harness.command import Command, eventually, finished
from rs_factory_tests.harness.history import History
from rs_factory_tests.harness.moody_ffmpeg import set_ffmpeg_mood

# Long enough that a busy machine does not starve a healthy heartbeat.
LEASE_SECONDS = 6


@pytest.fixture
def shop(shop):
    shop.use_kling(render_seconds=3600)
    shop.configure(queue={"lease_seconds": LEASE_SECONDS, "poll_seconds": 2})
    return shop


def wait_for_polls(shop, more=1):
    wanted = shop.fal.count("/status") + more
    eventually(lambda: shop.fal.count("/status") >= wanted)


def assert_made_once(shop, product="cup"):
    assert (shop.row(product)["status"], shop.row(product)["error_message"]) == ("done", "")
    assert (len(shop.fal.submits), len(shop.published()), shop.scratch()) == (1, 1, [])
    assert len(list(shop.home.glob("output/*/*.mp4"))) == 1
    assert History(shop).slots_taken() == 0


def test_after_the_whole_tree_is_killed_the_next_run_reuses_the_voice_and_collects_the_job(shop):
    shop.use_elevenlabs()
    shop.add("cup")
    first = Command(shop, "run")
    eventually(lambda: list(shop.home.glob(".state/media/cup/voiceover.json")))
    wait_for_polls(shop)
    first.kill()
    assert shop.row("cup")["status"] == "processing"
    assert shop.scratch()

    shop.fal.finish()
    finished(shop, "run")

    assert_made_once(shop)
    assert len(shop.elevenlabs.charges) == 1
    assert History(shop).statuses() == ["FAILURE", "SUCCESS"]


@pytest.mark.sweep_only
def test_a_kill_between_the_submit_and_its_answer_is_an_honest_error_and_never_a_second_submit(shop):
    shop.add("cup", voice="voice.mp3")
    first, killed = Command(shop, "run"), threading.Event()
    shop.fal.on_handled = lambda request: (first.kill(), killed.set())
    assert killed.wait(180)
    shop.fal.on_handled = lambda request: None

    finished(shop, "run", exit_code=1)

    row = shop.row("cup")
    assert (row["status"], row["cost"], len(shop.fal.submits)) == ("error", "0.84", 1)
    assert "redo" in row["error_message"]


def test_a_killed_run_worker_is_replaced(shop):
    shop.add("cup", voice="voice.mp3")
    command, history = Command(shop, "run"), History(shop)
    wait_for_polls(shop)
    (run,) = history.runs()

    psutil.Process(history.pid(run)).kill()
    shop.fal.finish()

    assert command.wait() == 0
    assert_made_once(shop)
    assert history.statuses() == ["FAILURE", "SUCCESS"]


@pytest.mark.sweep_only
def test_a_second_command_leaves_a_slow_run_alone_but_takes_over_from_a_frozen_one(shop):
    shop.add("cup", voice="voice.mp3")
    first, second, history = Command(shop, "run"), Command(shop, "run"), History(shop)
    wait_for_polls(shop, more=9)  # well over a lease of waiting
    (run,) = history.runs()
    assert run.status.value == "STARTED"

    os.kill(frozen := history.pid(run), signal.SIGSTOP)
    shop.fal.finish()
    eventually(lambda: shop.row("cup")["status"] == "done")
    delivered = shop.row("cup"), [path.stat().st_mtime_ns for path in shop.home.glob("output/*/*")]
    os.kill(frozen, signal.SIGCONT)

    assert (first.wait(), second.wait()) == (0, 0)
    assert (shop.row("cup"), [path.stat().st_mtime_ns for path in shop.home.glob("output/*/*")]) == delivered
    assert_made_once(shop)


@pytest.mark.sweep_only
def test_a_row_that_keeps_killing_its_worker_is_an_error_after_three_tries(shop):
    shop.add("cup", voice="voice.mp3")
    set_ffmpeg_mood(shop, "kill its step")
    command, history = Command(shop, "run"), History(shop)
    wait_for_polls(shop)

    # Twice the run worker is killed while it waits, and the third time it is killed in the render.
    for tries in (1, 2):
        worker = eventually(lambda: len(runs := history.runs()) == tries and history.pid(runs[-1]))  # noqa: B023
        os.kill(worker, signal.SIGKILL)
    shop.fal.finish()

    assert command.wait() == 1
    assert "worker died" in shop.row("cup")["error_message"]
    assert (History(shop).statuses(), len(shop.fal.submits), shop.scratch()) == (["FAILURE"] * 3, 1, [])
