import importlib
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import dagster as dg

from rs_factory.execution.dagster_compat import NO_COMPUTE_LOGS
from rs_factory.execution.executor import ThreadExecutor, _import_one_at_a_time

threads = dg.executor(name="threads")(lambda _: ThreadExecutor())
both_at_work = threading.Barrier(2, timeout=30)
faults = []


@dg.resource
def flaky():
    if faults:
        raise faults.pop()


@dg.op(retry_policy=dg.RetryPolicy(1), required_resource_keys={"flaky"})
def first():
    pass


@dg.op(ins={"after": dg.In(dg.Nothing)}, required_resource_keys={"flaky"})
def branch(context):
    both_at_work.wait()
    context.log.info(f"I am {context.op.name}")


@dg.job(executor_def=threads, resource_defs={"flaky": flaky})
def fork():
    done = first()
    branch.alias("left")(done)
    branch.alias("right")(done)


def test_a_step_whose_resource_fails_is_retried_and_branches_then_run_at_once(tmp_path):
    faults.append(OSError("the ledger is away"))
    no_capture = {"compute_logs": NO_COMPUTE_LOGS, "telemetry": {"enabled": False}}
    with (
        dg.DagsterInstance.local_temp(str(tmp_path), no_capture) as instance,
        dg.execute_job(dg.reconstructable(fork), instance) as result,
    ):
        log = instance.all_logs(result.run_id)
    assert result.success
    assert [event.step_key for event in result.all_events if event.is_step_up_for_retry] == ["first"]
    said = sorted((entry.step_key, entry.user_message) for entry in log if "I am" in entry.user_message)
    assert said == [("left", "I am left"), ("right", "I am right")]


def test_two_steps_can_enter_one_package_by_different_modules(tmp_path, monkeypatch):
    (package := tmp_path / "slow_sdk").mkdir()
    (package / "__init__.py").write_text(
        "import sys, time; sys.entered.set(); time.sleep(0.2); from .a import A"
    )
    (package / "a.py").write_text("import slow_sdk; A = 1")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "entered", threading.Event(), raising=False)
    _import_one_at_a_time()
    with ThreadPoolExecutor(2) as pool:
        whole = pool.submit(importlib.import_module, "slow_sdk")
        sys.entered.wait()
        part = pool.submit(importlib.import_module, "slow_sdk.a")
    assert whole.result().a is part.result()
