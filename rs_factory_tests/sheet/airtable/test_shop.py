"""A shop on Airtable, with its real steps and commands."""

from datetime import UTC, date, datetime, timedelta

import pytest

from rs_factory.articles import art
from rs_factory.articles.pipeline import ARTICLES
from rs_factory.engine import row_inputs
from rs_factory.engine.factory import Shop
from rs_factory.engine.freshness import out_of_date
from rs_factory.errors import RowError
from rs_factory.posting.publish.post_run import Sender
from rs_factory.report.day import gather_day
from rs_factory.sheet.airtable import allowance
from rs_factory.values import Status
from rs_factory_tests.acceptance.terminal import typed
from rs_factory_tests.articles.topics import FACTS
from rs_factory_tests.catalogue.imports.exports import SHOPIFY, link, save, shopify
from rs_factory_tests.harness.in_process import InProcess
from rs_factory_tests.servers.airtable import LINK_SECONDS

pytestmark = pytest.mark.usefixtures("stock_videos")


@pytest.fixture
def shop(quick_shop, monkeypatch):
    """Commands and downloads keep the real time, but here the virtual one, in which a pause between calls is free."""
    monkeypatch.setattr(
        allowance.Allowance, "clock", property(lambda _: quick_shop.clock, lambda *_: None), False
    )
    quick_shop.use_airtable()
    quick_shop.sheets.tables.clear()
    assert "Set up in Airtable: Products and Published" in typed(
        quick_shop.home, "init", "--sheet", quick_shop.sheets.link
    )
    yield quick_shop
    assert not quick_shop.sheets.lock_outs


def attached(shop, name="ถ้วย ทอง.png", file="photos/cup.png"):
    return shop.sheets.attachment(name, (shop.home / file).read_bytes())


def test_attachments_serve_a_row_and_their_new_links_neither_outdate_it_nor_buy_again(shop):
    shop.use_claude()
    shop.use_kling()
    shop.add("cup", photos=[attached(shop)], platform=["tiktok"])
    shop.sheets.tables["Products"].add_field("voice", "multipleAttachments")
    shop.type("cup", voice=[attached(shop, "me.mp3", "voice.mp3")])
    shop.works.run()
    first, charges = shop.row("cup"), (len(shop.claude.charges), len(shop.fal.charges))
    assert (first["status"], first["error_message"], charges[1]) == ("done", "", 1)

    shop.clock.sleep(LINK_SECONDS + 1)
    shop.works.run()
    assert (out_of_date(shop.works.factory), shop.row("cup")) == ({}, first)
    shop.type("cup", status="pending")
    shop.clock.sleep(10)
    shop.works.run()
    assert [shop.row("cup")[name] for name in ("status", "cost")] == ["done", first["cost"]]
    assert (len(shop.claude.charges), len(shop.fal.charges)) == charges

    shop.type("cup", photos=[attached(shop, file=shop.photo("silver.png", (200, 200, 200)))])
    shop.works.make_a_pass()
    assert out_of_date(shop.works.factory) == {"cup": ["photos"]}


def test_expired_links_are_renewed_with_one_call_and_a_removed_attachment_is_named(shop, tmp_path):
    shop.add("cup", photos=[attached(shop), attached(shop, "no suffix")])
    cell = shop.works.factory.open_sheet().read()[0]["photos"]
    for wait, calls in ((0, 0), (LINK_SECONDS + 1, 1)):
        shop.clock.sleep(wait)
        before = shop.sheets.calls
        photos = row_inputs.fetch_photos(shop.settings, cell, tmp_path)
        assert [photo.read_bytes() for photo in photos] == [(shop.home / "photos/cup.png").read_bytes()] * 2
        assert shop.sheets.calls - before == calls
    shop.clock.sleep(LINK_SECONDS + 1)
    shop.delete("cup")
    with pytest.raises(RowError, match="Photo 1 is no longer attached"):
        row_inputs.fetch_photos(shop.settings, cell, tmp_path)


def test_a_topic_is_written_and_posted_only_from_its_product_as_it_is_now(shop, monkeypatch):
    def turn():
        for works in (shop.works, articles):
            for assignment in works.make_a_pass(launch=True, routine=True).opened:
                works.execute(works.start(assignment))
        return shop.sheets.rows("Topics")[0]

    monkeypatch.setattr(art, "_SIZE", (320, 180))
    assert "Set up in Airtable: Topics" in typed(shop.home, "init", "--topics", shop.sheets.link)
    assert "a new row may wait 3.0 hours" in typed(shop.home, "doctor")
    articles = InProcess(shop, ARTICLES)
    shop.add("cup", product="Gold Cup", price="1250", photos=[attached(shop)], status=None)
    shop.works.make_a_pass()
    shop.clock.sleep(3600)
    shop.type("cup", price="990")
    cells = {"topic": "Choosing a cup", "facts": FACTS, "made_from": "cup", "post_at": "15/1/2027 14:00"}
    shop.sheets.append("Topics", id="t", status="pending", **cells)
    assert [turn()["status"] for _ in range(3)] == ["pending", "processing", "done"]
    assert "990" in turn()["body"]
    assert len(list((shop.home / turn()["link"]).parent.glob("*.jpg"))) == 2

    sender = Sender(articles.factory, ARTICLES.follow_up.source, articles, "t", shop.home)
    assert len(sender.run()) == 1  # its check
    assert "planned" in turn()["post_status"]
    shop.type("cup", price="1100")
    shop.clock.sleep(3600)
    assert sender.run() == []
    assert "held" in turn()["post_status"]
    shop.clock.sleep(60)
    assert len(sender.run()) == 1  # it was remade meanwhile, which costs nothing
    row = turn()
    assert ("1,100" in row["body"], "990" in row["body"], "handed over" in row["post_status"]) == (
        True,
        False,
        True,
    )


def test_doctor_tells_the_wait_and_finds_a_token_that_may_not_write(shop):
    shop.add("cup", photos=None)
    before = shop.rows()
    said = typed(shop.home, "doctor")
    assert "6 of this month's 1,000 calls" in said
    assert "a new row may wait 89 minutes" in said
    assert (shop.sheets.calls, shop.rows()) == (6, before)
    shop.sheets.scopes.remove("data.records:write")
    assert "data.records:write" in typed(shop.home, "doctor", exit_code=1)


def test_status_shows_the_last_rows_when_no_call_is_left(shop):
    shop.add("cup", photos=None)
    assert "Cup cup" in typed(shop.home, "status")
    shop.configure(airtable={"calls_per_month": shop.sheets.calls})
    said = typed(shop.home, "status")
    assert "Cup cup" in said
    assert "calls to Airtable have run out" in said


def test_the_report_makes_do_with_the_last_poll_and_the_calendar_reads_afresh(shop):
    shop.add("cup", photos=None, status="done")
    shop.works.make_a_pass()
    shop.type("cup", post_at="next")
    before = shop.sheets.calls
    day = gather_day(Shop([shop.works.factory]), date(2027, 1, 15), shop.home)
    assert (day.queue, shop.sheets.calls) == ({Status.DONE: 1}, before)
    assert "Cup cup" in typed(shop.home, "calendar")


def test_an_import_that_was_cut_off_is_finished_by_the_next_and_adds_no_row_twice(shop):
    lines = [shopify(f"cup{n}", f"Cup {n}", "Gold.", "35", "50", link(n)) for n in range(25)]
    export = save(shop.home / "export.csv", [SHOPIFY, *lines])
    shop.sheets.fail("drop", "POST /v0/app", after=True)
    assert "Run it again" in typed(shop.home, "import", export, "--currency=THB", exit_code=2)
    assert len(shop.rows()) == 10
    assert "15 new" in typed(shop.home, "import", export, "--currency=THB")
    assert [row["product"] for row in shop.rows()] == [f"Cup {n}" for n in range(25)]
    assert shop.row("shopify-cup7")["photos"][0]["filename"] == "7.jpg"
    before = shop.sheets.calls
    said = typed(shop.home, "import", export, "--currency=THB")
    assert "0 new, 0 updated, 25 unchanged" in said
    assert "Kept as typed" not in said
    assert shop.sheets.calls - before == 2


def test_a_field_of_numbers_or_of_days_takes_an_import_and_follows_the_next(shop):
    table = shop.sheets.tables["Products"]
    table.add_field("stock", "number", {"precision": 0})
    table.add_field("offer_ends", "date")
    header = ["ID", "Type", "Name", "Regular price", "Sale price", "Date sale price ends", "Stock"]
    today = datetime.now(UTC).date()
    for days, stock in ((9, 0), (5, 7)):
        line = ["1", "simple", "Cup", "200", "100", f"{today + timedelta(days)} 18:00:00", str(stock)]
        said = typed(shop.home, "import", save(shop.home / "export.csv", [header, line]), "--currency=THB")
        (row,) = shop.rows()
        assert (row["stock"], row["offer_ends"]) == (stock, str(today + timedelta(days - 1))), said
