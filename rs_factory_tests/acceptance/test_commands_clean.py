import time

import pytest

from rs_factory.cli.clean import clean_daily
from rs_factory.engine.factory import Shop
from rs_factory_tests.acceptance.terminal import typed
from rs_factory_tests.harness.history import History

DAY = 86_400
FIRST = "Made for winners, and made to last for years."


@pytest.fixture
def redone(quick_shop):
    """A product whose first voice, and the video made with it, were superseded ten days ago."""
    quick_shop.clock.time = time.time() - 10 * DAY
    quick_shop.use_elevenlabs()
    quick_shop.add("cup", script=FIRST)
    quick_shop.works.run()
    assert quick_shop.row("cup")["error_message"] == ""
    quick_shop.type("cup", script="Made for champions, and for their coaches. " * 4, status="pending")
    quick_shop.works.run()
    return quick_shop


def stored(shop, pattern):
    return len(list(shop.home.glob(f".state/media/cup/{pattern}")))


def test_clean_removes_superseded_takes_by_age_and_keeps_what_the_video_needs(redone):
    delivered = (redone.home / redone.row("cup")["drive_link"]).read_bytes()
    assert "Takes removed: 0. Media files removed: 0." in typed(redone.home, "clean")
    assert stored(redone, "takes/voiceover-*") == 2
    media = stored(redone, "media/*")
    typed(redone.home, "clean", "--days", 9)
    assert stored(redone, "takes/voiceover-*") == 1
    typed(redone.home, "clean", "--days", 0)
    assert stored(redone, "media/*") < media
    assert delivered in (file.read_bytes() for file in redone.home.glob(".state/media/cup/media/*"))
    redone.type("cup", status="pending")
    redone.works.run()
    assert (redone.row("cup")["status"], len(redone.elevenlabs.charges)) == ("done", 2)


def test_the_daily_cleaning_removes_old_renders_and_nothing_that_was_bought(redone):
    redone.type("cup", redo="video")
    redone.works.run()
    factory, instance = redone.works.factory, History(redone).instance
    clean_daily(instance, Shop([factory]))
    assert stored(redone, "takes/video-*") == 3
    redone.clock.sleep(31 * DAY)
    clean_daily(instance, Shop([factory]))
    assert (stored(redone, "takes/video-*"), stored(redone, "takes/voiceover-*")) == (1, 2)


def test_clean_keeps_both_the_delivered_take_and_a_newer_one_whose_run_failed(redone):
    redone.configure(video={"timeout_seconds": 0.001})
    redone.type("cup", script="A third script, for the very same trophy.", status="pending")
    redone.works.run()
    assert redone.row("cup")["status"] == "error"
    typed(redone.home, "clean", "--days", 0)
    assert stored(redone, "takes/voiceover-*") == 2
    redone.configure(video={"timeout_seconds": 900})
    redone.type("cup", status="pending")
    redone.works.run()
    assert (redone.row("cup")["status"], len(redone.elevenlabs.charges)) == ("done", 3)


def test_clean_leaves_a_live_run_its_takes_and_scratch_and_sweeps_a_dead_ones(redone):
    redone.type("cup", script=FIRST, status="pending")
    (assignment,) = redone.works.make_a_pass(launch=True).opened
    with redone.works.factory.scratch.folder("cup", assignment.lease.attempt) as live:
        (live.parent / "cup.1.killed").mkdir()
        assert "being made: cup" in typed(redone.home, "clean", "--days", 0)
        assert redone.scratch() == [live]
    redone.works.execute(redone.works.start(assignment))
    redone.works.run()
    assert (redone.row("cup")["status"], len(redone.elevenlabs.charges)) == ("done", 2)
