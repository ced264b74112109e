"""What a shop stored with the release opens whole, and an upgrade buys nothing."""

import json
import shutil
from collections import Counter

import av
import pytest

from rs_factory.engine.freshness import out_of_date
from rs_factory.text import spoken_words
from rs_factory.videos.voice import transcript
from rs_factory_tests.harness.command import finished
from rs_factory_tests.harness.history import History
from rs_factory_tests.harness.shop import Shop
from rs_factory_tests.release.rows import KEYED_ROWS, take_keys
from rs_factory_tests.release.shop import ARCHIVE, unpack_release


def statuses(shop):
    return {row["id"]: row["status"] for row in shop.rows()}


def test_the_command_finishes_the_releases_open_job_and_touches_nothing_else(shop):
    unpack_release(shop)
    rows, published, bought = shop.rows(), shop.published(), take_keys(shop.home)
    assert [row["status"] for row in rows] == ["done", "done", "review", "error", "processing"]

    finished(shop, "run")

    assert shop.charges == (0, 0, 0)
    assert take_keys(shop.home) == bought
    for before in rows[:-1]:
        assert shop.row(before["id"]).items() >= before.items()
    row = shop.row("open")
    assert (row["status"], row["error_message"]) == ("done", "")
    assert float(row["cost"]) > 0.84
    with av.open(shop.home / row["drive_link"]) as video:
        assert (len(video.streams.video), len(video.streams.audio)) == (1, 1)
    assert [line["link"] for line in shop.published()] == [
        *(line["link"] for line in published),
        row["drive_link"],
    ]
    history = History(shop)
    assert history.statuses() == ["SUCCESS", "SUCCESS", "SUCCESS", "FAILURE", "FAILURE", "SUCCESS"]
    assert history.metadata("done", "footage")["version"]
    assert history.slots_taken() == 0


@pytest.mark.parametrize(("row", "writer"), [("done", "claude"), ("template", "template")])
def test_remaking_a_row_that_the_release_finished_buys_nothing(quick_shop, row, writer):
    shop = unpack_release(quick_shop)
    shop.configure(script={"provider": writer})
    shop.delete("open")
    before = shop.row(row)
    (shop.home / before["drive_link"]).unlink()
    shop.type(row, status="pending")

    shop.works.run()

    after = shop.row(row)
    assert shop.charges == (0, 0, 0)
    assert (after["status"], after["script"], after["cost"]) == ("done", before["script"], before["cost"])
    assert (shop.home / after["drive_link"]).exists()


def test_the_releases_previewed_and_failed_rows_buy_only_what_they_lack(quick_shop):
    shop = unpack_release(quick_shop)
    shop.delete("open")
    previewed, bought = shop.row("review")["script"], take_keys(shop.home)
    shop.type("review", status="approved")
    shop.type("failed", status="pending")

    shop.works.run()

    assert set(statuses(shop).values()) == {"done"}
    assert shop.row("review")["script"] == previewed
    new = Counter(take_keys(shop.home)) - Counter(bought)
    assert {line.rpartition(" ")[0] for line in new} <= {"review elevenlabs", "review kling", "failed kling"}
    assert sum(shop.charges) == new.total()


def test_a_shops_own_column_with_a_new_name_outdates_no_row_until_it_is_changed(quick_shop):
    shop = unpack_release(quick_shop)
    shop.type("done", theme="Sports day")
    note = shop.row("done")["note"]
    assert out_of_date(shop.works.factory, shop.works.factory.open_sheet().read()) == {}
    shop.works.make_a_pass()
    assert shop.row("done")["note"] == note
    shop.type("done", theme="sale")
    shop.works.make_a_pass()
    assert out_of_date(shop.works.factory) == {"done": ["theme"]}


@pytest.mark.usefixtures("stock_videos")
def test_a_corrected_spoken_form_is_bought_only_when_its_row_is_remade(quick_shop, monkeypatch):
    shop = unpack_release(quick_shop)
    monkeypatch.setattr(
        transcript, "spoken_words", lambda *line: [(shown, f"{said}a") for shown, said in spoken_words(*line)]
    )
    shop.type("failed", status="pending")
    shop.works.run()
    assert [statuses(shop)[row] for row in ("open", "failed")] == ["done", "done"]
    assert "before the upgrade" in shop.row("failed")["note"]
    assert shop.elevenlabs.charges == []

    shop.type("failed", status="pending")
    shop.works.run()
    assert len(shop.elevenlabs.charges) == 1


@pytest.mark.usefixtures("stock_videos")
def test_the_same_cells_give_the_take_keys_that_the_release_gave(quick_shop, tmp_path):
    """A changed key makes every shop buy again."""
    shop = quick_shop
    with Shop(tmp_path / "release") as release:
        unpack_release(release)
    for folder in ("brands", "photos"):
        shutil.copytree(release.home / folder, shop.home / folder, dirs_exist_ok=True)
    shop.use_paid_providers()
    for row in KEYED_ROWS:
        shop.add(**row, brand="example")

    shop.works.run()
    # Its script gives an amount that is not its price, which a person must accept.
    shop.type("thai-typed", status="approved")
    shop.works.run()

    pinned = json.loads(ARCHIVE.with_name("take_keys.json").read_text())
    assert {line.split()[-1] for line in take_keys(shop.home)} == {line.split()[-1] for line in pinned}
