"""`rs-factory up`, with the real daemon, driven through the sheet and through the UI's own API."""

import av
import pytest

from rs_factory_tests.harness.command import Up, eventually, finished
from rs_factory_tests.harness.history import History

LAUNCH = """mutation ($params: ExecutionParams!) {
  launchRun(executionParams: $params) { __typename ... on LaunchRunSuccess { run { runId } } } }"""
BACKFILL = """mutation ($params: LaunchBackfillParams!) {
  launchPartitionBackfill(backfillParams: $params) { __typename } }"""
TERMINATE = "mutation ($id: String!) { terminateRun(runId: $id) { __typename } }"

pytestmark = pytest.mark.timeout(600)


def test_rows_end_as_done_or_error_and_a_backfill_brings_a_new_logo_to_the_same_script_and_voice(shop):
    shop.use_elevenlabs()
    shop.configure(queue={"poll_seconds": 3})
    (shop.home / "broken.mp4").write_bytes(b"not a film" * 500)
    shop.add("old")
    up, history = Up(shop), History(shop)
    eventually(lambda: shop.row("old")["status"] == "done")

    shop.append(id="new", product="Star", photos="photos/cup.png", status="pending")
    shop.add("broken", clips="broken.mp4", voice="voice.mp3")
    eventually(lambda: [row["status"] for row in shop.rows()] == ["done", "done", "error"])

    assert "[footage]" in shop.row("broken")["error_message"]
    assert "Invalid data found" in shop.row("broken")["error_message"]
    assert sorted(line["id"] for line in shop.published()) == ["new", "old"]
    assert history.metadata("new", "script")["script"] == shop.row("new")["script"]
    assert history.metadata("new", "video")["picture"].startswith("![")
    before = {product: shop.row(product) for product in ("old", "new")}
    assert not any(_shows_green(shop, product) for product in before)

    shop.add_brand("example", logo="lime")
    assets = [{"path": [name]} for name in ("logo", "video", "drive_link")]
    launched = up.graphql(BACKFILL, params={"assetSelection": assets, "partitionNames": list(before)})
    assert launched["launchPartitionBackfill"]["__typename"] == "LaunchBackfillSuccess"
    eventually(lambda: all(_was_remade(shop, product, row) for product, row in before.items()))

    for product, row in before.items():
        assert _shows_green(shop, product)
        assert (shop.row(product)["script"], shop.row(product)["drive_link"]) == (
            row["script"],
            row["drive_link"],
        )
    assert (len(shop.elevenlabs.charges), len(shop.published()), shop.scratch()) == (2, 2, [])


@pytest.mark.sweep_only
def test_runs_from_the_ui_lease_their_row_and_stopping_up_returns_rows_to_the_queue(shop):
    shop.use_kling(render_seconds=3600)
    shop.configure(queue={"poll_seconds": 3})
    shop.add("cup", voice="voice.mp3")
    up, history = Up(shop), History(shop)
    eventually(lambda: shop.fal.charges)
    (holder,) = history.runs("cup")

    intruder = _launch(up, "cup", "footage", new_take=True)
    eventually(lambda: history.instance.get_run_by_id(intruder).is_finished)
    assert (history.statuses("cup"), shop.row("cup")["status"]) == (["STARTED", "FAILURE"], "processing")

    up.graphql(TERMINATE, id=holder.run_id)
    eventually(lambda: shop.row("cup")["status"] == "error")
    assert "cancelled" in shop.row("cup")["error_message"]

    shop.fal.render_seconds = 0
    new_take = _launch(up, "cup", "footage", new_take=True)
    eventually(lambda: shop.row("cup")["cost"] == "1.68")
    assert history.instance.get_run_by_id(new_take).is_success
    assert (history.metadata("cup", "footage")["take"], shop.row("cup")["status"]) == (2, "error")

    shop.fal.render_seconds = 3600
    shop.type("cup", redo="footage")
    eventually(lambda: len(shop.fal.charges) == 3)
    up.press_ctrl_c()
    assert up.wait() == 0
    eventually(lambda: not up.family(), seconds=20)
    assert (shop.row("cup")["status"], shop.scratch(), history.slots_taken()) == ("pending", [], 0)

    shop.fal.finish()
    finished(shop, "run")
    assert (shop.row("cup")["status"], len(shop.fal.charges)) == ("done", 3)
    assert history.metadata("cup", "footage")["origin"].startswith("collected, bought on")


def _launch(up, product, asset, **config):
    selector = {
        "repositoryLocationName": "rs_factory.definitions",
        "repositoryName": "__repository__",
        "jobName": "__ASSET_JOB",
        "assetSelection": [{"path": [asset]}],
        "assetCheckSelection": [],
    }
    params = {
        "selector": selector,
        "runConfigData": {"ops": {asset: {"config": config}}},
        "executionMetadata": {"tags": [{"key": "dagster/partition", "value": product}]},
    }
    return up.graphql(LAUNCH, params=params)["launchRun"]["run"]["runId"]


def _was_remade(shop, product, before):
    row = shop.row(product)
    return row["status"] == "done" and row["finished_at"] != before["finished_at"]


def _shows_green(shop, product):
    with av.open(shop.home / shop.row(product)["drive_link"]) as video:
        pixels = next(video.decode(video=0)).to_ndarray(format="rgb24").astype(int)
    return bool((pixels[..., 1] - pixels[..., 0] > 120).any())
