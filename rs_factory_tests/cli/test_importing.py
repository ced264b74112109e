import shutil

import filelock
import pytest

from rs_factory.engine.ledger import database
from rs_factory_tests.acceptance.terminal import typed
from rs_factory_tests.harness.in_process import InProcess
from rs_factory_tests.videos.catalogue.exports import SHOPIFY, link, save, shopify

CUP = shopify("cup", "Gold Cup", "<p>Gold.</p>", "35.00", "50.00", link("cup"))
MEDAL = shopify("medal", "Medal", "Round.", "1250.50", photo=link("medal"))


def imported(shop, *lines, options=(), header=SHOPIFY, **more):
    return typed(shop.home, "import", save(shop.home / "export.csv", [header, *lines]), *options, **more)


def cells(shop, row_id, *columns):
    return tuple(shop.row(row_id)[column] for column in columns)


def content(shop):
    return (shop.home / "products.csv").read_bytes()


@pytest.mark.parametrize("in_google", [False, True])
def test_rows_arrive_as_drafts_and_a_second_import_changes_nothing(shop, in_google):
    if in_google:
        shop.use_google_sheet()
    lines = CUP, MEDAL, shopify("old", "Old", status="archived")
    said = imported(shop, *lines)
    assert "2 products found; 1 unpublished" in said
    assert "taken as baht" in said
    assert cells(shop, "shopify-cup", "product", "description", "price", "old_price", "brand", "status") == (
        *("Gold Cup", "Gold.", "35", "50"),
        *("", ""),
    )
    assert not InProcess(shop).make_a_pass(launch=True).opened
    before = shop.rows()
    assert "0 new, 0 updated, 2 unchanged" in imported(shop, *lines)
    assert shop.rows() == before


def test_a_formula_stays_text(shop):
    imported(shop, shopify("cup", "=1+1", "@SUM(A1)"))
    assert cells(shop, "shopify-cup", "product", "description") == ("'=1+1", "'@SUM(A1)")
    assert "1 unchanged" in imported(shop, shopify("cup", "=1+1", "@SUM(A1)"))


def test_the_shops_changes_are_taken_and_what_people_typed_is_kept(shop):
    imported(shop, CUP, MEDAL)
    shop.type("shopify-cup", description="Our words.", photos="", platform="line")
    shop.type("shopify-medal", product="Our name", price="1,250.5")  # the price as Excel saves it
    changed = (
        shopify("cup", "Gold Cup", "<p>Gold.</p>", "50", photo=link("cup")),
        shopify("medal", "Big", "", "9"),
    )
    said = imported(shop, *changed)
    assert cells(shop, "shopify-cup", "description", "photos", "platform", "price", "old_price") == (
        *("Our words.", "", "line"),
        *("50", ""),
    )
    assert cells(shop, "shopify-medal", "product", "price", "description") == ("Our name", "9", "")
    assert "shopify-medal  Our name: product" in said
    shop.type("shopify-medal", product="")
    imported(shop, *changed)
    assert shop.row("shopify-medal")["product"] == "Big"


def test_a_typed_price_never_gets_the_shops_old_price_beside_it(shop):
    imported(shop, MEDAL)
    shop.type("shopify-medal", price="700")
    for price in ("1250.50", "1000"):
        imported(shop, sale := shopify("medal", "Medal", "Round.", price, "2000"))
        assert cells(shop, "shopify-medal", "price", "old_price") == ("700", "")
    shop.type("shopify-medal", price="")
    imported(shop, sale)
    assert cells(shop, "shopify-medal", "price", "old_price") == ("1000", "2000")


def test_with_its_memory_lost_it_adds_no_row_and_overwrites_no_cell(shop):
    imported(shop, CUP, MEDAL)
    shop.type("shopify-cup", description="Our words.")
    before = content(shop)
    shutil.rmtree(shop.home / ".state")
    assert "shopify-cup  Gold Cup: description" in imported(shop, CUP, MEDAL)
    assert content(shop) == before
    imported(shop, CUP, shopify("medal", "Medal", "Round.", "9"))
    assert shop.row("shopify-medal")["price"] == "9"


def test_a_product_that_was_typed_in_before_keeps_its_row_even_when_renamed(shop):
    shop.append(id="T1", product="gold cup")
    shop.append(product="Medal")
    imported(shop, CUP, MEDAL)
    shop.type("T1", product="Our cup")
    imported(shop, CUP, shopify("other-medal", "Medal"))
    assert [(row["id"], row["price"]) for row in shop.rows()] == [
        ("T1", "35"),
        ("shopify-medal", "1250.50"),
        ("shopify-other-medal", ""),
    ]


def test_a_file_leaves_alone_the_columns_that_it_lacks_and_the_currency_is_remembered(shop):
    imported(shop, CUP, options=["--currency", "usd"])
    said = imported(shop, ["cup", "Gold Cup", "30"], header=["Handle", "Title", "Variant Price"])
    assert cells(shop, "shopify-cup", "price", "description", "photos") == ("$30", "Gold.", link("cup"))
    assert "baht" not in said


def test_naming_the_currency_afterwards_mends_the_prices(shop):
    imported(shop, CUP)
    imported(shop, CUP, options=["--currency", "GBP"])
    assert cells(shop, "shopify-cup", "price", "old_price") == ("£35", "£50")


@pytest.mark.slow
def test_finished_videos_that_a_change_outdates_are_named_and_not_remade(quick_shop):
    shop = quick_shop
    imported(shop, *(shopify(name, name, price="5", photo="photos/cup.png") for name in ("cup", "medal")))
    shop.type("shopify-cup", status="pending", voice="voice.mp3")
    shop.type("shopify-medal", status="done")
    shop.append(id="again", made_from="shopify-cup", status="pending")
    shop.works.run()

    def outdated(price):
        said = imported(
            shop, *(shopify(name, name, price=price, photo="photos/cup.png") for name in ("cup", "medal"))
        )
        return [
            line.split()[0] for line in said.partition("out of date")[2].splitlines() if line.startswith("  ")
        ]

    assert outdated("6") == ["shopify-cup", "shopify-medal", "again"]
    assert outdated("5") == ["shopify-medal"]
    assert shop.row("shopify-cup")["status"] == "done"


def test_a_row_whose_product_is_withdrawn_is_named_and_stays(shop):
    imported(shop, CUP)
    before = content(shop)
    assert "no longer published:\n  shopify-cup" in imported(shop, shopify("cup", "Gold Cup", status="draft"))
    assert content(shop) == before


def test_a_dry_run_shows_the_changes_and_neither_writes_nor_remembers(shop):
    imported(shop, CUP)
    before, cheaper = content(shop), [*CUP[:5], "30", *CUP[6:]]
    said = imported(shop, cheaper, MEDAL, options=["--dry-run", "--queue"])
    assert 'price "35" -> "30"' in said
    assert "shopify-medal  Medal" in said
    assert content(shop) == before
    assert "1 updated" in imported(shop, cheaper)


@pytest.mark.slow
def test_queueing_shows_the_cost_and_waits_for_a_yes(shop):
    shop.use_kling()
    footage = shop.settings.footage
    imported(shop, CUP, shopify("plate", "Plate"))
    shop.type("shopify-plate", status="cancelled")
    before, lines = content(shop), (CUP, MEDAL, shopify("plate", "Plate"))
    for answer in (None, "n"):
        said = imported(shop, *lines, options=["--queue"], answer=answer, exit_code=2)
        usd = 2 * footage.shots * footage.shot_seconds * footage.usd_per_second
        assert f"2 videos to queue, for about ${usd:.2f}" in said
        assert content(shop) == before
    imported(shop, *lines, options=["--queue"], answer="y")
    assert [row["status"] for row in shop.rows()] == ["pending", "cancelled", "pending"]
    assert not shop.fal.charges


def test_a_product_with_nothing_to_show_is_not_queued(shop):
    imported(shop, CUP, shopify("plate", "Plate"), options=["--queue", "--yes"])
    assert [row["status"] for row in shop.rows()] == ["pending", ""]


def test_with_several_brands_rows_are_queued_only_for_one_that_is_named(shop):
    shop.add_brand("medals", name="Medal Works")
    assert "cannot be queued" in imported(shop, CUP, options=["--queue", "--yes"], exit_code=2)
    assert "no brand" in imported(shop, CUP, options=["--brand", "Acme"], exit_code=2)
    imported(shop, CUP, options=["--queue", "--yes", "--brand", "medal works"])
    assert cells(shop, "shopify-cup", "brand", "status") == ("medals", "pending")


def test_another_shops_export_with_the_same_ids_overwrites_no_row(shop):
    shop.add_brand("medals")
    header = ["ID", "Name", "Type", "Regular price"]
    imported(shop, ["11", "Cup", "simple", "35"], header=header, options=["--brand", "example"])
    before = content(shop)
    others = ["11", "Medal", "simple", "9"], ["12", "Pin", "simple", "5"]
    assert "woo-11" in imported(shop, *others, header=header, exit_code=2)
    namesake = ["11", "Cup", "simple", "50"]
    assert "woo-11" in imported(shop, namesake, header=header, options=["--brand", "medals"], exit_code=2)
    assert content(shop) == before


def test_it_writes_nothing_while_a_pass_holds_the_sheet(shop, monkeypatch):
    imported(shop, CUP)
    monkeypatch.setattr(database, "_WAIT_SECONDS", 0.05)
    with filelock.FileLock(f"{shop.settings.ledger_file}.lock"):
        assert "busy with the sheet" in imported(shop, MEDAL, exit_code=2)
    assert len(shop.rows()) == 1


@pytest.mark.slow
@pytest.mark.parametrize("lands", [False, True])
def test_a_failed_write_to_google_is_whole_or_absent_and_safe_to_repeat(shop, lands):
    shop.use_google_sheet()
    imported(shop, CUP)
    lines = [*CUP[:5], "30", *CUP[6:]], MEDAL
    shop.sheets.fail("500", "batchUpdate", after=lands)
    imported(shop, *lines, exit_code=2)
    assert [row["price"] for row in shop.rows()] == (["30", "1250.50"] if lands else ["35"])
    imported(shop, *lines)
    imported(shop, CUP)
    assert [row["price"] for row in shop.rows()] == ["35", "1250.50"]


@pytest.mark.slow
def test_the_requests_to_google_do_not_grow_with_the_catalogue(shop):
    shop.use_google_sheet()
    imported(shop, *(shopify(f"cup-{n}", f"Cup {n}", price="5") for n in range(1100)))
    assert len(shop.rows()) == 1100
    assert shop.sheets.count() <= 4
