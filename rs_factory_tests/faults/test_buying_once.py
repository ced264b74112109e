"""Retries, slow jobs and lost answers, through the whole row."""

import pytest

from rs_factory.engine.storage.files import FolderFiles
from rs_factory.errors import PassingError
from rs_factory_tests.faults.rows import SPOKEN, made_up_to, statuses, videos
from rs_factory_tests.harness.in_process import GRAPH
from rs_factory_tests.windows.permissions import needs_symlinks


@needs_symlinks
def test_a_retry_after_a_failure_in_any_step_buys_nothing_again(paid_shop, monkeypatch):
    def failing(function):
        def do_the_work_and_fail(work, **inputs):
            function(work, **inputs)
            raise PassingError("The power went.")

        return do_the_work_and_fail

    paid_shop.add("cup")
    for step in list(GRAPH)[:-1]:
        real = paid_shop.works.pipeline.step(step)
        with monkeypatch.context() as broken:
            broken.setitem(vars(real), "run", failing(real.run))
            broken.setattr("rs_factory_tests.harness.in_process.TRIES", 1)
            paid_shop.works.run()
        assert f"at the step {step}." in paid_shop.row("cup")["error_message"]
        paid_shop.type("cup", status="pending")
    (paid_shop.home / "output").symlink_to(paid_shop.home / "unplugged")
    paid_shop.works.run()
    assert statuses(paid_shop) == ["pending"]
    (paid_shop.home / "unplugged").mkdir()
    paid_shop.works.run()
    assert (statuses(paid_shop), paid_shop.charges, len(videos(paid_shop))) == (["done"], (1, 1, 1), 1)


@pytest.mark.parametrize(("step", "write"), [("script", "/takes/"), ("voiceover", "/media/")])
def test_a_paid_result_is_held_through_an_outage_of_the_store(paid_shop, monkeypatch, step, write):
    paid_shop.add("cup")
    assignment, put, hung = made_up_to(paid_shop, step), FolderFiles.put, []

    def put_after_two_hangs(files, name, content):
        if write in name and len(hung) < 2:
            hung.append(name)
            paid_shop.clock.sleep(120)
            raise PassingError("The store did not answer.")
        put(files, name, content)

    monkeypatch.setattr(FolderFiles, "put", put_after_two_hangs)
    assert paid_shop.works.step(assignment, step) is None
    assert (len(hung), paid_shop.charges) == (2, (1, int(step == "voiceover"), 0))


@pytest.mark.parametrize("seconds", [5, 4 * 60, 7 * 60])
def test_a_job_is_collected_within_seconds_of_being_ready(kling_shop, seconds):
    kling_shop.fal.render_seconds, began = seconds, kling_shop.clock.now()
    kling_shop.add("cup", **SPOKEN)
    kling_shop.works.run()
    assert (statuses(kling_shop), len(kling_shop.fal.submits)) == (["done"], 1)
    assert seconds <= kling_shop.clock.now() - began <= seconds + 3


def test_a_job_that_outlives_the_deadline_fails_there_and_is_later_collected_free(kling_shop):
    kling_shop.configure(footage={"deadline_seconds": 480})
    kling_shop.fal.render_seconds, began = float("inf"), kling_shop.clock.now()
    kling_shop.add("cup", **SPOKEN)
    kling_shop.works.run()
    assert kling_shop.clock.now() - began == pytest.approx(480, abs=1)
    assert statuses(kling_shop) == ["error"]
    assert "pending to collect the same job at no cost" in kling_shop.row("cup")["error_message"]

    kling_shop.fal.finish()
    kling_shop.type("cup", status="pending")
    kling_shop.works.run()
    assert (statuses(kling_shop), len(kling_shop.fal.submits)) == (["done"], 1)
    assert kling_shop.row("cup")["cost"] == "0.84"


def test_an_unanswered_submit_is_not_sent_again_until_redo(kling_shop):
    kling_shop.fal.fail("drop", "POST", after=True)
    kling_shop.add("cup", **SPOKEN)
    for _ in range(2):
        kling_shop.type("cup", status="pending")
        kling_shop.works.run()
        assert (statuses(kling_shop), kling_shop.fal.count("POST")) == (["error"], 1)
        assert "type footage in the redo cell" in kling_shop.row("cup")["error_message"]
    kling_shop.type("cup", redo="footage")
    kling_shop.works.run()
    assert (statuses(kling_shop), kling_shop.fal.count("POST")) == (["done"], 2)
    assert kling_shop.row("cup")["cost"] == "1.68"


def test_a_job_that_failed_at_the_vendor_costs_nothing_and_is_sent_again(kling_shop):
    kling_shop.fal.next_failures = ["infrastructure"]
    kling_shop.add("cup", **SPOKEN)
    kling_shop.works.run()
    assert (statuses(kling_shop), len(kling_shop.fal.submits)) == (["done"], 2)
    assert kling_shop.row("cup")["cost"] == "0.84"


def test_a_stored_clip_that_is_damaged_is_collected_again_not_bought(kling_shop):
    kling_shop.add("cup", **SPOKEN)
    kling_shop.works.run()
    for clip in kling_shop.home.glob(".state/media/cup/media/*.mp4"):
        clip.write_bytes(clip.read_bytes()[:1000])
    kling_shop.type("cup", status="pending")
    kling_shop.works.run()
    assert (statuses(kling_shop), kling_shop.fal.count("POST"), kling_shop.fal.count("/files/")) == (
        ["done"],
        1,
        2,
    )
