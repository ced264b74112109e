"""A step's output on its way to the bucket, and back to the UI, against the GCS emulator."""

import os
import subprocess
import time
from unittest import mock

import dagster as dg
import pytest

pytest.importorskip("dagster_gcp", reason="the cluster extra is not installed")

from rs_factory.engine.factory import Shop
from rs_factory.execution.history import remove_runs
from rs_factory.execution.remote_step import StepOutput
from rs_factory_tests.harness.history import History
from rs_factory_tests.servers.gcs import GcsServer
from rs_factory_tests.servers.program import PASSWORD, QUOTED_PASSWORD
from rs_factory_tests.support import KEYS

BROKER = f"redis://:{QUOTED_PASSWORD}@127.0.0.1:1/0"
SECRETS = [*KEYS.values(), BROKER, PASSWORD, QUOTED_PASSWORD]


@dg.op
def careless():
    os.write(1, f"ถ้วย {' '.join(SECRETS)} ".encode() + b"\xff")
    subprocess.run(["sh", "-c", 'echo child "$@" >&2', "sh", *SECRETS], check=True)


@dg.job
def job():
    careless()


@pytest.fixture
def instance(quick_shop, monkeypatch):
    shop = quick_shop
    shop.bucket = shop.enter_context(GcsServer())
    monkeypatch.setenv("STORAGE_EMULATOR_HOST", shop.bucket.url)
    monkeypatch.setattr("google.auth.default", mock.Mock(side_effect=AssertionError("default credentials")))
    shop.configure(cluster={"broker_url": BROKER}, storage={"root": shop.bucket.root})
    return History(shop).instance


def run_on_a_worker(instance):
    instance.compute_log_manager.captures = True
    result = job.execute_in_process(instance=instance)
    (capture,) = (event for event in result.all_events if event.event_type_value == "LOGS_CAPTURED")
    file_key = capture.logs_captured_data.file_key
    return result, instance.compute_log_manager.build_log_key_for_run(result.run_id, file_key)


def test_a_steps_output_reaches_the_ui_and_its_secrets_leave_no_machine(quick_shop, instance):
    _, log_key = run_on_a_worker(instance)

    ui = StepOutput(str(quick_shop.home))
    shown = ui.get_log_data(log_key)
    assert shown.stdout.decode() == f"ถ้วย {'*** ' * len(SECRETS)}\ufffd"
    assert f"child{' ***' * len(SECRETS)}\n" in shown.stderr.decode()
    assert ui.get_log_metadata(log_key).stderr_location.startswith(f"{quick_shop.bucket.root}/.step-output/")
    sent = b"".join(request.body for request in quick_shop.bucket.requests)
    assert b"child" in sent
    assert not [secret for secret in SECRETS if secret.encode() in sent]
    # A Storage Object Admin may ask about objects, and not about the bucket itself.
    assert all("/o" in request.path.partition("/b/trophies")[2] for request in quick_shop.bucket.requests)


def test_a_bucket_that_is_down_is_tried_once_and_fails_no_step(quick_shop, instance):
    quick_shop.bucket.fail("500", times=100)
    result, _ = run_on_a_worker(instance)
    assert (result.success, quick_shop.bucket.count()) == (True, 1)


def test_outside_a_worker_nothing_is_uploaded(quick_shop, instance):
    assert job.execute_in_process(instance=instance).success
    assert quick_shop.bucket.count() == 0


def test_the_output_is_deleted_with_its_run(quick_shop, instance):
    _, log_key = run_on_a_worker(instance)
    assert instance.compute_log_manager.get_log_data(log_key).stdout
    assert remove_runs(instance, Shop([quick_shop.works.factory]), before=time.time() + 60) == 1
    assert instance.compute_log_manager.get_log_data(log_key).stdout is None
