"""The sensors, evaluated as the daemon would, on the shop's own Dagster instance."""

import dagster as dg
import pytest

from rs_factory.defs.build import build_definitions
from rs_factory.defs.pipelines import open_shop
from rs_factory_tests.harness.history import History


class Daemon:
    def __init__(self, shop):
        self.instance, self.definitions = History(shop).instance, build_definitions(shop.home)

    def tick(self, sensor="sheet_sensor", cursor=None):
        repository = self.definitions.get_repository_def()
        with dg.build_sensor_context(
            instance_ref=self.instance.get_ref(), repository_def=repository, cursor=cursor
        ) as context:
            return repository.get_sensor_def(sensor).evaluate_tick(context)

    def queue(self, request):
        job = self.definitions.resolve_job_def("product_video")
        return self.instance.create_run_for_job(job, tags=request.tags, status=dg.DagsterRunStatus.STARTING)


def statuses(shop):
    return [row["status"] for row in shop.rows()]


def test_a_pending_row_is_asked_for_once_and_only_while_there_is_room(shop):
    shop.configure(queue={"max_active": 1})
    shop.add("cup")
    shop.add("star")
    daemon = Daemon(shop)

    (request,) = daemon.tick().run_requests
    daemon.queue(request)
    again = daemon.tick()

    assert request.partition_key == "cup"
    assert (again.run_requests, again.skip_message) == ([], "1 rows are waiting.")
    assert statuses(shop) == ["processing", "pending"]


def test_a_sheet_that_cannot_be_read_is_the_reason_for_a_skip_and_the_next_tick_recovers(shop):
    shop.add("cup")
    daemon = Daemon(shop)
    hidden = (shop.home / "products.csv").rename(shop.home / "hidden.csv")

    skipped = daemon.tick()
    hidden.rename(shop.home / "products.csv")

    assert not skipped.run_requests
    assert "products.csv" in skipped.skip_message
    assert [request.partition_key for request in daemon.tick().run_requests] == ["cup"]


@pytest.mark.parametrize(
    ("sensor", "ending", "status"),
    [
        ("run_cancellation_sensor", "report_run_canceled", "error"),
        ("run_failure_sensor", "report_run_failed", "pending"),
    ],
)
def test_an_ending_sensor_writes_the_ending_and_starts_nothing(shop, sensor, ending, status):
    shop.add("cup")
    daemon = Daemon(shop)
    cursor = daemon.tick(sensor).cursor
    run = daemon.queue(*daemon.tick().run_requests)
    assignments = open_shop(shop.home).ledger.assignments
    (assignment,) = assignments.all()
    assignments.start(assignment.lease, run.run_id, assignment.expires_at)
    shop.add("star")
    getattr(daemon.instance, ending)(run)

    assert not daemon.tick(sensor, cursor).run_requests
    assert statuses(shop) == [status, "pending"]


@pytest.mark.parametrize(
    ("poll", "lease", "every"), [(10, 120, 10), (14, 120, 10), (5, 120, 5), (1, 120, 5), (600, 120, 40)]
)
def test_the_sheet_is_read_within_the_poll_time_and_three_times_a_lease(shop, poll, lease, every):
    from dagster._daemon.sensor import MIN_INTERVAL_LOOP_TIME as TURN

    shop.configure(queue={"poll_seconds": poll, "lease_seconds": lease})
    asked = build_definitions(shop.home).resolve_sensor_def("sheet_sensor").minimum_interval_seconds

    # The first turn of the daemon's loop at which the sensor is due, even if that turn comes a little early.
    assert next(turn for turn in range(TURN, 1000, TURN) if turn - 0.5 >= asked) == every
