"""A run that wakes after its lease has gone to another."""

import pytest

from rs_factory.errors import LeaseLost
from rs_factory_tests.faults.rows import SPOKEN, made_up_to, started, statuses, videos


def taken_over(shop):
    shop.clock.sleep(shop.settings.queue.lease_seconds + 1)
    return started(shop)


@pytest.mark.parametrize("step", ["script", "voiceover", "footage"])
def test_a_run_that_lost_its_lease_cannot_buy(paid_shop, step):
    paid_shop.add("cup")
    sleeper = made_up_to(paid_shop, step)
    taken_over(paid_shop)
    before = paid_shop.charges
    assert isinstance(paid_shop.works.step(sleeper, step), LeaseLost)
    assert paid_shop.charges == before


def test_a_run_that_lost_its_lease_cannot_deliver_and_its_failure_leaves_the_row_alone(quick_shop):
    quick_shop.add("cup", **SPOKEN)
    sleeper = made_up_to(quick_shop, "drive_link")
    taken_over(quick_shop)
    quick_shop.works.execute(sleeper, ["drive_link"])
    quick_shop.works.make_a_pass()
    assert quick_shop.works.runs[sleeper.lease].phase == "failed"
    assert (statuses(quick_shop), quick_shop.row("cup")["error_message"]) == (["processing"], "")
    assert [path for path in quick_shop.home.glob("output/**/*") if path.is_file()] == []


def test_a_run_that_lost_its_lease_cannot_finish_though_its_files_are_already_there(quick_shop):
    quick_shop.add("cup", **SPOKEN)
    quick_shop.works.run()
    quick_shop.type("cup", status="pending")
    sleeper = made_up_to(quick_shop, "drive_link")
    taken_over(quick_shop)
    assert isinstance(quick_shop.works.step(sleeper, "drive_link"), LeaseLost)
    assert [assignment.result for assignment in quick_shop.works.factory.ledger.assignments.all()] == [None]


def test_a_run_that_loses_its_lease_during_the_submit_still_records_the_id(kling_shop):
    kling_shop.add("cup", **SPOKEN)
    sleeper, heirs = made_up_to(kling_shop, "footage"), []
    kling_shop.fal.render_seconds = 600
    kling_shop.fal.on_handled = lambda _: heirs or heirs.append(taken_over(kling_shop))
    assert isinstance(kling_shop.works.step(sleeper, "footage"), LeaseLost)
    assert kling_shop.fal.count("/status") == 1  # it did not go on waiting

    kling_shop.fal.finish()
    kling_shop.works.execute(heirs[0])
    kling_shop.works.make_a_pass()
    assert (statuses(kling_shop), len(kling_shop.fal.submits), len(videos(kling_shop))) == (["done"], 1, 1)
