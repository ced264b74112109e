"""The loop of `run` and `redo`, with workers that do their work in this process. No row has its photo."""

import subprocess
import sys
from types import SimpleNamespace
from unittest import mock

import pytest

from rs_factory.cli import up
from rs_factory.cli.run_loop import PipelineQueue, RunLoop, RunWorkers
from rs_factory.engine.factory import Shop
from rs_factory.engine.ledger.assignments import Assignments, Lease
from rs_factory.engine.reconcile.models import PassOptions
from rs_factory.errors import PassingError, SetupError
from rs_factory_tests.faults.rows import started, statuses
from rs_factory_tests.harness.in_process import InProcess

pytestmark = pytest.mark.usefixtures("stock_videos")


@pytest.fixture
def loop(shop):
    shop.works = works = InProcess(shop)
    works.instance, works.fail_unassigned = None, lambda assignments: None
    (shop.home / "photos/cup.png").unlink()
    loop = RunLoop(works, [PipelineQueue(works.factory, PassOptions())])

    def work(options):
        loop.queues[0].options = options
        return loop.run()

    loop.work = work
    loop.workers.launch = lambda _, assignment, tags: loop.workers.workers.update({assignment.lease: None})
    loop.waits = 0

    def watch(seconds):
        loop.waits += 1
        assert loop.waits < 10, "the command would go on waiting"
        for assignment in loop.factory.ledger.assignments.all():
            if assignment.lease in loop.workers.workers:
                works.execute(works.start(assignment))
        loop.workers.workers.clear()
        loop.meanwhile()
        return True

    loop.workers.watch, loop.meanwhile = watch, lambda: None
    return loop


def test_redo_does_not_wait_for_rows_that_another_process_is_making(shop, loop):
    shop.add("other")
    started(shop)
    shop.add("queued")
    shop.add("cup", status="error")
    loop.work(PassOptions(launch=True, only="cup", redo=("cup", ("video",))))
    assert (statuses(shop), loop.waits) == (["processing", "pending", "error"], 1)


def test_redo_waits_for_room_when_every_slot_is_taken(shop, loop):
    for number in range(shop.settings.queue.max_active):
        shop.add(f"other-{number}")
        other = started(shop)
    shop.add("cup", status="error")
    loop.meanwhile = lambda: shop.works.execute(other)
    loop.work(PassOptions(launch=True, only="cup", redo=("cup", ("video",))))
    assert loop.factory.ledger.records.all()["cup"].attempt == 1


def test_redo_does_not_wait_for_the_pace(shop, loop):
    shop.configure(queue={"pace_seconds": 6 * 3600})
    shop.add("cup")
    shop.works.run()
    outcome = shop.works.make_a_pass(launch=True, only="cup", redo=("cup", ("video",)))
    assert [assignment.lease for assignment in outcome.opened] == [Lease("cup", 2)]


def test_a_mistake_saved_in_the_settings_starts_no_more_rows(shop, loop):
    for number in range(6):
        shop.add(f"cup-{number}")
    loop.meanwhile = lambda: shop.configure(budget={"per_dya": 5})
    with pytest.raises(SetupError, match="per_dya"):
        loop.work(PassOptions(launch=True))
    assert statuses(shop) == ["error"] * 4 + ["pending"] * 2


def test_workers_are_stopped_even_when_the_ledger_is_away(quick_shop):
    workers = RunWorkers(quick_shop.works.factory)
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as worker:
        workers.workers[Lease("cup", 1)] = worker
        with mock.patch.object(Assignments, "stop", side_effect=PassingError("The ledger is away.")):
            workers.stop()
        assert worker.poll() is not None


def test_up_stops_its_services_even_when_the_ledger_is_away(quick_shop):
    (quick_shop.home / ".state/dagster").mkdir(parents=True)
    (quick_shop.home / ".state/dagster/up.log").touch()
    with (
        mock.patch.object(up, "time", SimpleNamespace(sleep=mock.Mock(side_effect=KeyboardInterrupt))),
        mock.patch.object(up, "_keep_clean"),
        mock.patch.object(up, "ProcessTree") as tree,
        mock.patch.object(Assignments, "of_every_pipeline", side_effect=PassingError("The ledger is away.")),
    ):
        up._supervise(Shop([quick_shop.works.factory]), SimpleNamespace(instance=None), log=None)
    tree().stop.assert_called_once()
