"""Picture rows in real Dagster runs."""

import dagster as dg

from rs_factory_tests.harness.command import finished
from rs_factory_tests.harness.history import History


def test_each_row_runs_its_own_branch_of_the_graph_and_the_other_shows_as_skipped(shop):
    shop.add("slides", format="carousel", price="350")
    shop.add("film", voice="voice.mp3")
    finished(shop, "run")
    history = History(shop)
    skipped = {
        row: {
            step.step_key
            for step in history.instance.get_run_step_stats(run.run_id)
            if step.status.value == "SKIPPED"
        }
        for row in ("slides", "film")
        for run in history.runs(row)
    }
    assert skipped == {"slides": {"voiceover", "footage", "music", "video"}, "film": {"pictures"}}
    made = {
        asset: history.instance.get_materialized_partitions(dg.AssetKey(asset))
        for asset in ("pictures", "video", "drive_link")
    }
    assert made == {"pictures": {"slides"}, "video": {"film"}, "drive_link": {"slides", "film"}}
    assert {"picture", "slide 2", "slide 3"} <= history.metadata("slides", "pictures").keys()
