"""However a command is stopped, a paid call that is under way finishes, and is not bought again."""

import threading
import time

import pytest

from rs_factory_tests.harness.command import Command, eventually, finished
from rs_factory_tests.harness.history import History


def close_its_window(command):
    """Windows kills the command outright then, as its Task Scheduler does."""
    command.process.kill()


@pytest.mark.parametrize("stop", [Command.press_ctrl_c, close_its_window])
def test_a_stop_lets_a_paid_call_finish_and_does_not_wait_for_a_vendors_render(shop, stop):
    shop.use_elevenlabs()
    shop.use_kling(render_seconds=3600)
    shop.add("cup")
    charged, answer = threading.Event(), threading.Event()
    shop.elevenlabs.on_handled = lambda _: shop.elevenlabs.charges and (charged.set(), answer.wait(120))
    command = Command(shop, "run")
    eventually(lambda: charged.is_set() and shop.fal.count("/status"))

    stop(command)
    time.sleep(3)
    assert command.family(), "the run waits for its voice"
    answer.set()

    eventually(lambda: not command.family(), seconds=60)
    assert (History(shop).slots_taken(), shop.scratch()) == (0, [])
    assert not list(shop.home.glob(".state/media/cup/voiceover.json")), "the step went no further"
    shop.fal.finish()
    said = finished(shop, "run")
    assert (shop.row("cup")["status"], len(shop.elevenlabs.charges), len(shop.fal.charges)) == ("done", 1, 1)
    assert {line.split()[0] for line in said.splitlines() if line[0] != " "} == {"started", "done"}
