"""A worker can die after Dagster has recorded its run, and before the run has taken its assignment."""

import dagster as dg
import pytest

from rs_factory.engine.reconcile.models import PassOptions
from rs_factory.engine.reconcile.shell import reconcile
from rs_factory.execution.runs import DagsterRuns, tags_for


@dg.job
def job():
    pass


@pytest.mark.parametrize("status", [dg.DagsterRunStatus.NOT_STARTED, dg.DagsterRunStatus.STARTED], ids=str)
@pytest.mark.parametrize("daemon_is_up", [False, True])
def test_a_run_that_died_before_taking_its_lease_is_failed_at_once(quick_shop, status, daemon_is_up):
    quick_shop.add("cup")
    factory = quick_shop.works.factory
    with dg.DagsterInstance.ephemeral() as instance:
        runs = DagsterRuns(instance, daemon_is_up)
        (assignment,) = reconcile(factory, runs, PassOptions(launch=True)).opened
        run = instance.create_run_for_job(job, status=status, tags=tags_for(assignment.lease))
        factory.ledger.assignments.expire(assignment.lease)

        reconcile(factory, runs, PassOptions())

        assert instance.get_run_by_id(run.run_id).is_failure
    assert (quick_shop.row("cup")["status"], factory.ledger.records.all()["cup"].deaths) == ("pending", 1)
