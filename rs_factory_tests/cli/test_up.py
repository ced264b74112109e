import dagster as dg
import pytest

from rs_factory.cli import up
from rs_factory.engine.reconcile.models import PassOptions
from rs_factory.engine.reconcile.shell import reconcile
from rs_factory.execution.runs import DagsterRuns, tags_for


@dg.job
def job():
    pass


@pytest.mark.parametrize(("run_by_a_command", "status"), [(False, "pending"), (True, "processing")])
def test_stopping_returns_a_row_whose_run_was_never_launched(quick_shop, run_by_a_command, status):
    quick_shop.add("cup")
    factory = quick_shop.works.factory
    with dg.DagsterInstance.ephemeral() as instance:
        runs = DagsterRuns(instance)
        (assignment,) = reconcile(factory, runs, PassOptions(launch=True)).opened
        if run_by_a_command:
            instance.create_run_for_job(
                job, status=dg.DagsterRunStatus.STARTED, tags=tags_for(assignment.lease)
            )

        up._stop_our_runs(factory, runs)
        reconcile(factory, runs, PassOptions())

    assert (quick_shop.row("cup")["status"], factory.ledger.records.all()["cup"].deaths) == (status, 0)
