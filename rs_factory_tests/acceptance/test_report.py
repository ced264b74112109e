import time
from datetime import date, datetime
from zoneinfo import ZoneInfo

import dagster as dg
import pytest
from dagster._core.execution.api import create_execution_plan
from dagster._utils.schedules import schedule_execution_time_iterator

from rs_factory.defs.build import build_definitions
from rs_factory.engine.factory import Shop
from rs_factory.report.day import gather_day
from rs_factory.values import Status
from rs_factory_tests.acceptance.terminal import typed
from rs_factory_tests.harness.history import History

BANGKOK = ZoneInfo("Asia/Bangkok")


def test_a_day_holds_its_own_videos_failures_and_spending(quick_shop, tmp_path):
    shop = quick_shop
    shop.use_kling()
    shop.add("noon", voice="voice.mp3", photos="photos/late.png")
    shop.works.run()
    shop.photo("late.png")
    shop.type("noon", status="pending")
    shop.add("lost", photos="photos/lost.png")
    shop.works.run()
    shop.clock.sleep(12 * 3600)
    shop.add("midnight", voice="voice.mp3", platform="tiktok, reels, youtube", footage_prompt="Spin")
    shop.works.run()
    shop.add("waiting")

    first, second = (gather_day(Shop([shop.works.factory]), date(2027, 1, day), tmp_path) for day in (15, 16))
    assert [(video.product, video.usd) for video in first.finished] == [("Cup noon", 0.84)]
    assert [failure.product for failure in first.failures] == ["Cup lost"]
    assert [(video.platforms, video.usd) for video in second.finished] == [
        (("tiktok", "reels"), 0.42),
        (("youtube",), 0.42),
    ]
    for video in second.finished:
        assert min(video.files).read_bytes() == (shop.home / video.link).read_bytes()
    assert (first.spent_this_month.total, second.spent_this_month.total) == (0.84, 1.68)
    assert (second.spent_today.by_provider, second.failures) == ({"kling": 0.84}, ())
    assert second.queue == {Status.DONE: 2, Status.ERROR: 1, Status.PENDING: 1}
    assert gather_day(Shop([shop.works.factory]), date(2027, 1, 10), tmp_path).queue == {}


def test_report_materializes_the_asset_and_updates_one_note_though_the_sheet_is_unreachable(quick_shop):
    shop = quick_shop
    shop.clock.time = time.time() - 86_400
    yesterday = datetime.fromtimestamp(shop.clock.time, BANGKOK).date()
    shop.use_google_sheet()
    shop.use_drive()
    shop.add("cup", voice="voice.mp3")
    shop.works.run()
    said = typed(shop.home, "report", "--date", yesterday)
    (note,) = shop.home.glob("reports/*.md")
    (doc,) = (word for word in said.split() if word.startswith("https://docs.google.com/document/"))
    assert str(note) in said
    assert "| done | 1 |" in note.read_text()

    shop.sheets.fail("500", times=100)
    assert doc in typed(shop.home, "report", "--date", yesterday)
    assert list(shop.home.glob("reports/*.md")) == [note]
    for words in (doc, shop.row("cup")["drive_link"], "Google Sheets is busy"):
        assert words in note.read_text()
    assert "data:video/mp4" in (note.with_suffix("") / "gallery.html").read_text()
    assert (
        len(History(shop).instance.fetch_materializations(dg.AssetKey("daily_report"), limit=9).records) == 2
    )

    shop.drive.role = "reader"
    assert "doc_problem" in typed(shop.home, "report", exit_code=1)


def test_the_report_can_be_materialized_as_the_ui_does_it(shop):
    job = build_definitions(shop.home).resolve_implicit_global_asset_job_def()
    plan = create_execution_plan(job.get_subset(asset_selection={dg.AssetKey("daily_report")}))
    # What the product's executor demands, since the UI's runs all use it.
    assert plan.artifacts_persisted


def test_a_report_that_cannot_be_saved_is_one_line(shop):
    shop.configure(report={"folder": "voice.mp3/reports"})
    (line,) = typed(shop.home, "report", exit_code=2).splitlines()
    assert "report.folder" in line


@pytest.mark.parametrize(
    ("hour", "ticks"),
    [
        (18, ["15 18:00 for 2027-01-15", "16 00:00 for 2027-01-15"]),
        (0, ["16 00:00 for 2027-01-15", "17 00:00 for 2027-01-16"]),
    ],
)
def test_the_schedule_runs_by_default_at_the_hour_and_again_for_the_evening(quick_shop, hour, ticks):
    quick_shop.configure(report={"hour": hour})
    definitions = build_definitions(quick_shop.home)
    schedule = definitions.resolve_schedule_def("report_schedule")
    assert schedule.default_status is dg.DefaultScheduleStatus.RUNNING
    assert (
        dg.AssetKey("daily_report")
        not in definitions.resolve_job_def("product_video").asset_layer.executable_asset_keys
    )
    times = schedule_execution_time_iterator(
        quick_shop.clock.now(), schedule.cron_schedule, schedule.execution_timezone
    )
    for expected, moment in zip(ticks, times, strict=False):
        (request,) = schedule.evaluate_tick(
            dg.build_schedule_context(scheduled_execution_time=moment)
        ).run_requests
        day = request.run_config["ops"]["daily_report"]["config"]["date"]
        assert f"{moment.astimezone(BANGKOK):%d %H:%M} for {day}" == expected
