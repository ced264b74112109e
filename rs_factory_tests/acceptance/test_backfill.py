import pytest

from rs_factory_tests.acceptance.terminal import every_byte, typed
from rs_factory_tests.harness.command import Command, Up, eventually, finished
from rs_factory_tests.harness.history import History

pytestmark = pytest.mark.usefixtures("stock_videos")

OLD = {"status": "done", "voice": "voice.mp3", "drive_link": "https://example.com/old.mp4"}


def recorded(shop):
    """The one backfill's status, and its runs' statuses by product."""
    history = History(shop)
    (backfill,) = history.instance.get_backfills()
    runs = [run for run in history.runs() if run.tags.get("dagster/backfill") == backfill.backfill_id]
    return backfill.status.value, {run.tags["dagster/partition"]: run.status.value for run in runs}


@pytest.mark.parametrize(
    ("options", "chosen"),
    [
        ("", "abc"),
        ("--brand Gold-Line", "b"),
        ("--id a --id c", "ac"),
        ("--since 2026-03-01", "b"),
        ("--until 2026-02-28", "a"),
        ("--since 2026-02-28 --until 2026-03-01 --brand example", "a"),
    ],
)
def test_finished_rows_are_chosen_by_brand_date_or_id(shop, options, chosen):
    shop.add_brand("gold", name="Gold Line")
    shop.configure(shop={"default_brand": "example"})
    shop.add("a", **OLD, created_at="28 ก.พ. 2569")
    shop.add("b", **OLD, brand="gold", created_at="2026-01-01", finished_at="2026-03-01 00:00:00")
    shop.add("c", **OLD)
    shop.add("d")
    shop.add("e", **OLD, photos="")
    lines = typed(shop.home, "backfill", *options.split(), exit_code=2).splitlines()
    assert "".join(line.split()[1] for line in lines if line.startswith("$")) == chosen


def test_a_variant_is_of_its_sources_brand(shop):
    shop.add_brand("gold")
    shop.configure(shop={"default_brand": "example"})
    shop.add("cup", brand="gold", status="")
    shop.add("variant", **OLD, made_from="cup")
    assert "1 product to remake" in typed(shop.home, "backfill", "--brand", "gold", exit_code=2)


@pytest.mark.parametrize("options", ["--id nobody", "--id waiting", "--brand nobody"])
def test_a_choice_that_names_nothing_finished_is_one_line(shop, options):
    shop.add("waiting")
    (line,) = typed(shop.home, "backfill", "--yes", *options.split(), exit_code=2).splitlines()
    assert options.split()[1] in line


def test_the_price_counts_only_what_is_not_bought_and_without_a_yes_nothing_changes(quick_shop):
    shop = quick_shop
    shop.use_kling()
    shop.add("made", voice="voice.mp3")
    shop.works.run()
    shop.add("", **OLD, footage_prompt="Spin")
    shop.add("lost", **OLD, photos="photos/lost.png")
    before, requests = every_byte(shop.home), shop.fal.count()
    for answer in (None, "n", ""):
        said = typed(shop.home, "backfill", answer=answer, exit_code=2)
        assert "2 products to remake, for about $0.84." in said
        assert "skipped lost  Cup lost: Photo 1" in said
        assert ("Go ahead?" in said) == (answer is not None)
    assert (every_byte(shop.home), shop.fal.count()) == (before, requests)


@pytest.mark.sweep_only
def test_with_no_daemon_a_row_from_before_the_factory_is_remade_and_no_pending_row_starts(shop):
    shop.use_kling()
    shop.add("", **OLD)
    shop.add("waiting")
    said = finished(shop, "backfill", "--yes")
    old, waiting = shop.rows()
    assert (old["status"], old["cost"], waiting["status"]) == ("done", "0.84", "pending")
    assert (shop.home / old["drive_link"]).is_file()
    assert old["drive_link"] in said
    assert len(shop.fal.charges) == len(shop.published()) == 1
    assert recorded(shop) == ("COMPLETED_SUCCESS", {old["id"]: "SUCCESS"})

    typed(shop.home, "report")
    assert "| Editing | 1 |" in next(shop.home.glob("reports/*.md")).read_text()


@pytest.mark.sweep_only
def test_ctrl_c_cancels_the_backfill_and_leaves_its_rows_done(shop):
    shop.use_kling(render_seconds=600)
    shop.configure(queue={"max_active": 1})
    shop.add("first", **OLD)
    shop.add("second", **OLD)
    command = Command(shop, "backfill", "--yes")
    eventually(lambda: shop.fal.count("/status"))
    command.press_ctrl_c()
    assert command.wait() == 130, command.output
    eventually(lambda: not command.family())
    assert [row["status"] for row in shop.rows()] == ["done", "done"]
    status, runs = recorded(shop)
    assert (status, list(runs), shop.scratch()) == ("CANCELED", ["first"], [])


def test_a_running_daemon_is_handed_the_backfill_and_a_failed_row_is_exit_1(shop):
    shop.configure(queue={"poll_seconds": 10})
    shop.add("broken", **OLD, music="lost.mp3")
    up = Up(shop)
    eventually(lambda: "Watching" in up.output)
    said = finished(shop, "backfill", "--yes", exit_code=1)
    assert "`rs-factory up` will start it" in said
    assert "lost.mp3" in said
    assert (shop.row("broken")["status"], "lost.mp3" in shop.row("broken")["note"]) == ("done", True)
    listed = up.graphql(
        "{partitionBackfillsOrError {... on PartitionBackfills {results "
        "{partitionNames partitionSet {pipelineName} runs {status}}}}}"
    )
    assert listed["partitionBackfillsOrError"]["results"] == [
        {
            "partitionNames": ["broken"],
            "partitionSet": {"pipelineName": "product_video"},
            "runs": [{"status": "FAILURE"}],
        }
    ]
