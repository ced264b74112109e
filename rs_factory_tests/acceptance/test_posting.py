"""Posting, through the real command and daemon."""

import os
from datetime import datetime, timedelta

import httpx
import pytest

from rs_factory_tests.acceptance.test_daemon import BACKFILL
from rs_factory_tests.harness.command import Up, eventually, finished
from rs_factory_tests.harness.history import History
from rs_factory_tests.posting.destinations.accounts import Accounts

MARKUP = "Cup <script>alert(1)</script> & [gallery] 1<2"


@pytest.mark.sweep_only
def test_run_sends_what_is_due_and_does_not_wait_for_later_slots(shop, wordpress, clock):
    accounts = shop.enter_context(Accounts(shop.home, clock))
    site, youtube = accounts.wordpress(wordpress), accounts.youtube()
    youtube.processing_seconds = 0
    shop.add("cup", product=MARKUP, voice="voice.mp3", platform="website, youtube", post_at="now")

    said = finished(shop, "run")

    (page,), (video,), row = site.posts, youtube.posts, shop.row("cup")
    assert page.file == video.file == (shop.home / row["drive_link"]).read_bytes()
    assert all(post.link in row["post_status"] and post.link in said for post in (page, video))
    assert (row["status"], row["post_views"]) == ("done", "1200")
    rendered = str(site.api("GET", "posts"))
    assert ("<script" not in rendered, "1&lt;2" in rendered) == (True, True)
    assert History(shop).metadata("cup", "video_posts")["YouTube"] == video.link


def test_under_up_a_due_post_goes_while_renders_wait_and_a_backfill_repeats_nothing(quick_shop, tmp_path):
    """On a version of Dagster that was not tested, so that none of the speed patches is applied."""
    shop = quick_shop
    youtube = shop.enter_context(Accounts(shop.home, shop.clock)).youtube()
    youtube.processing_seconds = 0
    shop.add("cup", voice="voice.mp3", platform="shorts")
    shop.works.run()
    shop.use_kling(render_seconds=3600)
    shop.configure(queue={"max_active": 1, "poll_seconds": 5})
    shop.add("slow", voice="voice.mp3")
    up, history = Up(shop, env=_another_dagster_version(tmp_path)), History(shop)
    eventually(lambda: shop.fal.charges)
    assert up.graphql("{version}")
    foreign = httpx.post(f"{up.address}/graphql", headers={"Origin": "https://shop.example"}, timeout=60)
    assert foreign.status_code == 403

    due = datetime.now(shop.settings.shop.timezone) + timedelta(seconds=1)
    shop.type("cup", post_at=f"{due:%Y-%m-%d %H:%M:%S}")
    eventually(lambda: "posted" in shop.row("cup")["post_status"].split()[1:2])

    first = history.instance.get_run_record_by_id(history.runs("cup")[0].run_id)
    assert first.create_timestamp.timestamp() - due.timestamp() < 60
    up.graphql(BACKFILL, params={"assetSelection": [{"path": ["video_posts"]}], "partitionNames": ["cup"]})
    eventually(lambda: any("dagster/backfill" in run.tags and run.is_success for run in history.runs("cup")))
    assert (len(youtube.posts), shop.row("cup")["status"], shop.row("slow")["status"]) == (
        1,
        "done",
        "processing",
    )


def _another_dagster_version(folder):
    """Return an environment in which the installed Dagster is listed as version 9.0.0."""
    (record := folder / "site/dagster-9.0.0.dist-info").mkdir(parents=True)
    (record / "METADATA").write_text("Name: dagster\nVersion: 9.0.0\n")
    return {"PYTHONPATH": os.pathsep.join([str(record.parent), os.environ["PYTHONPATH"]])}
