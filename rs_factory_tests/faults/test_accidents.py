"""What ordinary people do to a sheet and a folder. None of it buys the same footage twice."""

import shutil
import time
from copy import copy

import pytest

from rs_factory.engine.cleaning import Cleaned, clean
from rs_factory.engine.outside_record import OutsideRecord
from rs_factory.engine.storage.files import FolderFiles
from rs_factory.errors import PassingError
from rs_factory.services.google.bucket import BucketFiles
from rs_factory_tests.acceptance.terminal import typed
from rs_factory_tests.faults.rows import SPOKEN, started, statuses
from rs_factory_tests.harness.in_process import InProcess
from rs_factory_tests.release.shop import unpack_release
from rs_factory_tests.servers.gcs import GcsServer
from rs_factory_tests.servers.postgres import PostgresServer


def made(shop, id="cup", **cells):
    shop.add(id, **SPOKEN | cells)
    shop.works.run()


def copy_of(shop):
    other = copy(shop)
    other.home = shutil.copytree(shop.home, shop.home.with_name("copy"))
    other.works = InProcess(other)
    return other


def backed_up(shop):
    """Backs the folder up, and returns the function that restores it."""
    backup = shutil.copytree(shop.home, shop.home.with_name("backup"))

    def restore():
        shutil.rmtree(shop.home)
        shutil.copytree(backup, shop.home, copy_function=shutil.copyfile)

    return restore


@pytest.mark.parametrize("row_id", ["cup", ""], ids=["with an id", "before it had an id"])
def test_a_restored_folder_buys_nothing_again_and_its_spending_still_counts(paid_shop, row_id):
    paid_shop.add(row_id, product="Cup")
    restore = backed_up(paid_shop)
    paid_shop.add("lost", **SPOKEN, footage_prompt="Spin")
    paid_shop.works.run()
    before, spent = paid_shop.rows()[0], paid_shop.works.factory.ledger.purchases.since(0)
    paid_shop.fal.jobs.clear()
    restore()
    assert paid_shop.works.run().trouble is None
    (row,) = paid_shop.rows()
    assert (row["status"], row["script"], paid_shop.charges) == ("done", before["script"], (1, 1, 2))
    assert row["cost"] == (before["cost"] if row_id else "0.00")
    recovered = paid_shop.works.factory.ledger.purchases.since(0)
    assert sorted(each.usd for each in recovered) == sorted(each.usd for each in spent)


def test_a_moved_folder_that_is_restored_collects_the_job_of_a_redo_that_it_forgot(kling_shop):
    made(kling_shop)
    kling_shop.type("cup", redo="footage")
    kling_shop.configure(footage={"deadline_seconds": 10})
    restore = backed_up(kling_shop)
    kling_shop.fal.render_seconds = 100
    kling_shop.works.run()
    assert statuses(kling_shop) == ["error"]
    restore()
    kling_shop.home = kling_shop.home.rename(kling_shop.home.with_name("moved"))
    kling_shop.clock.sleep(100)
    kling_shop.works.run()
    assert (statuses(kling_shop), kling_shop.row("cup")["cost"]) == (["done"], "1.68")
    assert len(kling_shop.fal.submits) == 2


def test_a_factory_that_init_makes_at_an_old_ones_path_starts_afresh(kling_shop):
    made(kling_shop)
    old = OutsideRecord(kling_shop.works.factory).folder
    shutil.rmtree(kling_shop.home)
    typed(kling_shop.home, "init")
    assert OutsideRecord(kling_shop.works.factory).folder != old


def test_a_state_directory_that_cannot_be_made_stops_nothing(kling_shop, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(kling_shop.home / "voice.mp3"))
    made(kling_shop)
    clean(kling_shop.works.factory, Cleaned(), unused_since=kling_shop.clock.now())
    assert statuses(kling_shop) == ["done"]


def test_an_older_copy_of_the_sheet_from_before_the_row_had_its_id(kling_shop):
    kling_shop.add("", **SPOKEN, price="100")
    older = (kling_shop.home / "products.csv").read_bytes()
    kling_shop.works.run()
    kling_shop.type(kling_shop.rows()[0]["id"], price="90")
    kling_shop.works.run()
    (kling_shop.home / "products.csv").write_bytes(older)
    kling_shop.works.run()
    assert (statuses(kling_shop), len(kling_shop.fal.charges)) == (["done"], 1)


def test_a_retyped_id_keeps_the_take_that_was_last_asked_for(kling_shop):
    made(kling_shop)
    kling_shop.type("cup", redo="footage")
    kling_shop.works.run()
    kling_shop.type("cup", id="sku-1", status="pending")
    kling_shop.works.run()
    assert (statuses(kling_shop), len(kling_shop.fal.charges)) == (["done"], 2)
    (shared, *_) = kling_shop.works.factory.ledger.purchases.of_take(
        "sku-1", next(kling_shop.home.glob(".state/media/sku-1/takes/footage-*")).stem, shared=True
    )
    assert shared.take.startswith("footage-2-")


def test_two_rows_with_one_photo_share_a_clip_even_while_it_renders_and_redo_buys_another(kling_shop):
    works = kling_shop.works
    kling_shop.configure(footage={"deadline_seconds": 10})
    kling_shop.fal.render_seconds = 15
    kling_shop.add("a", **SPOKEN), kling_shop.add("b", **SPOKEN)
    works.run()
    assert (statuses(kling_shop), len(kling_shop.fal.submits)) == (["error", "done"], 1)
    kling_shop.fal.render_seconds = 0
    kling_shop.type("b", redo="footage")
    works.run()
    assert (len(kling_shop.fal.submits), kling_shop.row("b")["cost"]) == (2, "0.84")


@pytest.mark.parametrize("stamped", [True, False], ids=["this version", "an earlier version"])
def test_a_lost_state_folder_stops_the_factory_until_it_is_taken_over(kling_shop, stamped, state_directory):
    made(kling_shop)
    shutil.rmtree(kling_shop.home / ".state")
    if not stamped:
        shutil.rmtree(state_directory)
    for stamp in () if stamped else kling_shop.home.glob(".*stamp-*"):
        stamp.unlink()
    kling_shop.type("cup", status="pending")
    assert "rs-factory take-over" in str(kling_shop.works.run().trouble)
    assert "add --yes" in typed(kling_shop.home, "take-over", exit_code=2)
    assert (kling_shop.works.run().planned, len(kling_shop.fal.charges)) == (False, 1)
    lost = "0 of its rows is not here." if stamped else "1 of its rows is not here (cup)"
    assert lost in typed(kling_shop.home, "take-over", "--yes")
    kling_shop.works.run()
    assert (statuses(kling_shop), len(kling_shop.fal.charges)) == (["done"], 1 if stamped else 2)


def test_a_restored_ledger_is_noticed_and_takes_that_outlived_it_are_recovered(kling_shop):
    made(kling_shop)
    ledger = kling_shop.settings.ledger_file
    backup = ledger.read_bytes()
    kling_shop.type("cup", redo="footage")
    kling_shop.works.run()
    ledger.write_bytes(backup)
    kling_shop.type("cup", status="pending")
    assert "never heard of" in str(kling_shop.works.run().trouble)
    typed(kling_shop.home, "take-over", "--yes")
    kling_shop.works.run()
    assert (statuses(kling_shop), len(kling_shop.fal.charges)) == (["done"], 2)
    assert kling_shop.works.factory.ledger.takes.number("cup", "footage") == 2


@pytest.mark.parametrize("sheet", ["google", "a shared file"])
def test_of_two_copies_on_one_sheet_only_one_starts_rows_until_the_other_takes_over(kling_shop, sheet):
    kling_shop.clock.time = (
        time.time() - 3600
    )  # or the command, on the real clock, waits for the Sheets quota
    if sheet == "google":
        kling_shop.use_google_sheet()
    else:
        kling_shop.configure(sheet={"source": str(kling_shop.home / "products.csv")})
    made(kling_shop)
    other = copy_of(kling_shop)
    kling_shop.add("new", **SPOKEN, footage_prompt="Spin")
    assignment = started(kling_shop)
    assert "rs-factory take-over" in str(other.works.run().trouble)
    kling_shop.works.execute(assignment)
    kling_shop.works.run()
    assert (statuses(kling_shop), len(kling_shop.fal.charges)) == (["done", "done"], 2)
    typed(other.home, "take-over", "--yes")
    assert (other.works.run().trouble, kling_shop.works.run().planned) == (None, False)


def test_two_copies_that_read_the_sheet_at_the_same_moment_do_not_both_start(kling_shop):
    kling_shop.use_google_sheet()
    made(kling_shop)
    other, opened = copy_of(kling_shop), []
    kling_shop.add("new", **SPOKEN)

    def the_other_gets_in_first(_):
        kling_shop.sheets.on_handled = lambda _: None
        opened.extend(other.works.make_a_pass(launch=True).opened)

    kling_shop.sheets.on_handled = the_other_gets_in_first
    opened.extend(kling_shop.works.make_a_pass(launch=True).opened)
    assert len(opened) == 1


@pytest.mark.parametrize("vendor_has_it", [True, False])
def test_going_back_to_a_cleaned_take_gives_a_video_or_its_price(kling_shop, vendor_has_it):
    made(kling_shop, footage_prompt="First")
    kling_shop.type("cup", footage_prompt="Second", status="pending")
    kling_shop.works.run()
    kling_shop.clock.sleep(40 * 86_400)
    clean(kling_shop.works.factory, Cleaned(), unused_since=kling_shop.clock.now())
    if not vendor_has_it:
        kling_shop.fal.jobs.clear()
    kling_shop.type("cup", footage_prompt="First", status="pending")
    kling_shop.works.run()
    row = kling_shop.row("cup")
    assert (row["status"], row["cost"]) == ("done" if vendor_has_it else "error", "1.68")
    assert vendor_has_it or "Buying it again costs $0.84" in row["error_message"]


def test_a_shared_take_is_found_in_any_row_that_still_has_it(kling_shop):
    made(kling_shop, "buyer")
    made(kling_shop, "sharer")
    kling_shop.type("buyer", footage_prompt="Second", status="pending")
    kling_shop.works.run()
    clean(kling_shop.works.factory, Cleaned(), unused_since=kling_shop.clock.now())
    kling_shop.fal.jobs.clear()
    kling_shop.type("sharer", id="sku-1", status="pending")
    kling_shop.works.run()
    assert (statuses(kling_shop), len(kling_shop.fal.charges)) == (["done", "done"], 2)


def test_no_row_starts_on_a_media_store_that_is_half_moved(kling_shop, monkeypatch):
    made(kling_shop, "a")
    made(kling_shop, "b", footage_prompt="Spin")
    kling_shop.configure(storage={"root": "elsewhere"})
    put = FolderFiles.put

    def put_until_the_first_take(files, name, content):
        put(files, name, content)
        if "takes/footage" in name:
            raise PassingError("The power went.")

    with monkeypatch.context() as crashing:
        crashing.setattr(FolderFiles, "put", put_until_the_first_take)
        typed(kling_shop.home, "move", exit_code=2)
    assert "rs-factory move" in str(kling_shop.works.run().trouble)
    typed(kling_shop.home, "move")
    assert len(list(kling_shop.home.glob("elsewhere/*/takes/footage-*"))) == 2
    assert kling_shop.works.run().trouble is None


def test_a_shop_that_has_bought_nothing_is_moved_too(quick_shop):
    made(quick_shop)
    quick_shop.configure(storage={"root": "elsewhere"})
    assert "rs-factory move" in str(quick_shop.works.run().trouble)
    typed(quick_shop.home, "move")
    assert (quick_shop.home / "elsewhere/cup/delivered.json").exists()


def test_a_move_that_cannot_find_the_releases_store_says_so_and_starts_nothing(quick_shop):
    shop = unpack_release(quick_shop)
    (shop.home / ".state/media").rename(shop.home / "mine")
    shop.configure(storage={"root": "elsewhere"})
    assert "is not in" in typed(shop.home, "move", exit_code=2)
    assert not shop.works.run().planned
    (shop.home / "mine").rename(shop.home / "elsewhere")
    typed(shop.home, "move")
    assert shop.works.make_a_pass().trouble is None


def test_a_changed_media_store_buys_nothing_until_it_is_moved(kling_shop):
    made(kling_shop)
    kling_shop.configure(storage={"root": "elsewhere"})
    kling_shop.type("cup", status="pending")
    assert "rs-factory move" in str(kling_shop.works.run().trouble)
    typed(kling_shop.home, "move")
    kling_shop.fal.jobs.clear()
    kling_shop.works.run()
    assert (statuses(kling_shop), len(kling_shop.fal.charges)) == (["done"], 1)


def test_a_move_to_postgresql_and_a_bucket_survives_a_crash_and_buys_nothing(paid_shop, monkeypatch):
    shop = paid_shop
    shop.add("done")
    shop.works.run()
    shop.add("open", footage_prompt="Spin")
    shop.configure(footage={"deadline_seconds": 1})
    shop.fal.render_seconds = 100
    shop.works.run()
    charges = shop.charges[:2], len(shop.fal.submits)
    gcs, postgres = shop.enter_context(GcsServer()), shop.enter_context(PostgresServer())
    for name, value in gcs.env.items():
        monkeypatch.setenv(name, value)
    shop.configure(storage={"root": gcs.root}, cluster={"database_url": postgres.url})
    shop.type("done", status="pending"), shop.type("open", status="pending")
    assert "rs-factory move" in str(shop.works.run().trouble)

    put, calls = BucketFiles.put, []

    def put_three(*arguments):
        calls.append(put(*arguments))
        if len(calls) == 3:
            raise PassingError("The power went.")

    with monkeypatch.context() as crashing:
        crashing.setattr(BucketFiles, "put", put_three)
        typed(shop.home, "move", exit_code=2)
    assert not shop.works.run().planned
    typed(shop.home, "move"), typed(shop.home, "move")
    shutil.rmtree(shop.home / ".state/media")
    shop.clock.sleep(100)
    shop.works.run()
    assert (statuses(shop), (shop.charges[:2], len(shop.fal.submits))) == (["done", "done"], charges)
    shop.fal.render_seconds = 0
    shop.type("done", redo="footage")
    shop.works.run()
    assert len(shop.fal.submits) == charges[1] + 1


@pytest.mark.parametrize("has_a_folder_named_so", [False, True])
def test_a_tilde_means_the_users_folder_unless_the_store_is_already_under_that_name(
    quick_shop, tmp_path, monkeypatch, has_a_folder_named_so
):
    shop = quick_shop
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    shop.add("cup", voice="voice.mp3")
    (shop.home / "products.csv").rename(tmp_path / "mine.csv")
    store = (shop.home / "~" if has_a_folder_named_so else tmp_path) / "media"
    store.mkdir(parents=True)
    shop.configure(sheet={"source": "~/mine.csv"}, storage={"root": "~/media"})

    shop.works.run()

    assert ",done" in (tmp_path / "mine.csv").read_text("utf-8")
    assert (store / "cup/video.json").is_file()
