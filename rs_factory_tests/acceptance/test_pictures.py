"""Picture rows in real Dagster runs."""

import dagster as dg
from dagster._core.storage.partition_status_cache import AssetPartitionStatus

from rs_factory_tests.harness.command import finished
from rs_factory_tests.harness.history import History

OWN = {"product", "script", "logo", "pictures", "drive_link"}
OTHERS = {"voiceover", "footage", "music", "video"}


def shown_as_failed(instance):
    rows = dg.DynamicPartitionsDefinition(name="products")
    found = {
        name: instance.get_status_by_partition(dg.AssetKey(name), ["cup"], rows) for name in OWN | OTHERS
    }
    return {name for name, status in found.items() if status == {"cup": AssetPartitionStatus.FAILED}}


def test_a_picture_row_plans_only_its_own_assets_and_a_run_of_the_whole_job_skips_the_others(
    shop, monkeypatch
):
    shop.add("cup", format="carousel", price="350")
    finished(shop, "run")
    history = History(shop)
    instance, (run,) = history.instance, history.runs("cup")
    planned = instance.all_logs(run.run_id, of_type=dg.DagsterEventType.ASSET_MATERIALIZATION_PLANNED)
    assert {entry.dagster_event.asset_key.to_user_string() for entry in planned} == OWN
    checks = instance.all_logs(run.run_id, of_type=dg.DagsterEventType.ASSET_CHECK_EVALUATION)
    assert {entry.dagster_event.event_specific_data.check_name for entry in checks} == {
        "layout",
        "up_to_date",
    }
    assert {"picture", "slide 2", "slide 3"} <= history.metadata("cup", "pictures").keys()

    monkeypatch.setenv("RS_FACTORY_HOME", str(shop.home))
    job = dg.build_reconstructable_job("rs_factory.defs.build", "job_named", ("product_video",))
    with dg.execute_job(job, instance, tags={"dagster/partition": "cup"}) as result:
        assert {event.step_key for event in result.get_step_success_events()} == OWN
        assert {event.step_key for event in result.get_step_skipped_events()} == OTHERS

    video_checks = dg.AssetCheckKey(dg.AssetKey("video"), "picture")
    for edit in ({"photos": "gone.png"}, {"status": "cancelled"}):  # a step fails; the run is refused
        shop.type("cup", **edit)
        result = dg.execute_job(job, instance, tags={"dagster/partition": "cup"})
        assert (result.success, shown_as_failed(instance)) == (False, OWN)
        assert instance.event_log_storage.get_asset_check_execution_history(video_checks, 5) == []
