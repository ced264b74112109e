import json
import shutil
import zlib

import filelock
import pytest

from rs_factory.engine.ledger import database
from rs_factory_tests.acceptance.terminal import typed
from rs_factory_tests.catalogue.imports.exports import SHOPIFY, link, save, shopify, table
from rs_factory_tests.harness.in_process import InProcess

pytestmark = pytest.mark.usefixtures("stock_videos")

CUP = shopify("cup", "Gold Cup", "<p>Gold.</p>", "35.00", "50.00", link("cup"))
MEDAL = shopify("medal", "Medal", "Round.", "1250.50", photo=link("medal"))


def imported(shop, *lines, options=(), header=SHOPIFY, currency="THB", **more):
    options = [*options, *(["--currency", currency] if currency else [])]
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
    assert "are in THB" in said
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
    imported(shop, CUP, currency="usd")
    said = imported(shop, ["cup", "Gold Cup", "30"], header=["Handle", "Title", "Variant Price"], currency="")
    assert cells(shop, "shopify-cup", "price", "description", "photos") == ("$30", "Gold.", link("cup"))
    assert "are in USD" in said


def test_naming_the_currency_afterwards_mends_the_prices(shop):
    imported(shop, CUP)
    imported(shop, CUP, currency="GBP")
    assert cells(shop, "shopify-cup", "price", "old_price") == ("£35", "£50")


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


def test_a_currency_is_never_guessed(shop):
    for options in ([], ["--queue", "--yes"]):
        assert "--currency THB" in imported(shop, CUP, options=options, currency="", exit_code=2)
    imported(shop, CUP, currency="", answer="y", exit_code=2)
    assert not shop.rows()
    imported(shop, CUP, currency="", answer="บาท")
    imported(shop, shopify("pin", "Pin", price="9"), currency="")
    assert [row["price"] for row in shop.rows()] == ["35", "9"]


def test_an_export_that_shows_its_currency_needs_none(shop):
    imported(shop, ["Cup", "35", ""], header=["Product", "Price (USD)", "Photo"], currency="")
    imported(shop, ["Cup", "30", ""], header=["Product", "Price", "Photo"], currency="")
    assert shop.rows()[0]["price"] == "$30"


def test_each_shop_keeps_its_own_currency(shop):
    shop.add_brand("medals")
    imported(shop, CUP, currency="USD")
    imported(shop, MEDAL, options=["--brand", "medals"], currency="", exit_code=2)
    imported(shop, MEDAL, options=["--brand", "medals"])
    imported(shop, shopify("cup", "Gold Cup", price="30"), currency="")
    assert [row["price"] for row in shop.rows()] == ["$30", "1250.50"]
    imported(shop, shopify("pin", "Pin", price="9"), currency="", exit_code=2)


def cups(*numbers):
    return [shopify(f"cup-{n}", f"Cup {n}", price="5") for n in numbers]


def withdrawn(shop):
    return [row["product"] for row in shop.rows() if row.get("stock") == "withdrawn"]


def test_a_product_that_is_unpublished_or_gone_is_withdrawn_until_it_returns(shop):
    imported(shop, *cups(1, 2, 3, 4))
    said = imported(shop, *cups(1, 2), shopify("cup-3", "Cup 3", status="draft"))
    assert "no longer published:\n  shopify-cup-3" in said
    assert withdrawn(shop) == ["Cup 3", "Cup 4"]
    assert "left as it is" in imported(shop, *cups(1, 2))
    imported(shop, *cups(1, 2, 3, 4))
    assert [row["stock"] for row in shop.rows()] == [""] * 4


def test_a_part_of_the_shop_withdraws_nothing_unasked(shop):
    imported(shop, *cups(1, 2, 3, 4, 5))
    imported(shop, MEDAL)
    assert "lacks 3 products" in imported(shop, *cups(1, 2), options=["--yes"])
    imported(shop, *cups(1, 2), answer="n")
    imported(shop, *cups(1, 2, 3, 4), options=["--partial"])
    assert not withdrawn(shop)
    imported(shop, *cups(1, 2, 3), answer="y")
    assert withdrawn(shop) == ["Cup 4", "Cup 5"]
    imported(shop, *cups(1), options=["--whole"])
    assert withdrawn(shop) == ["Cup 2", "Cup 3", "Cup 4", "Cup 5"]


def test_an_export_that_lacks_just_one_category_is_taken_for_a_part(shop):
    header = ["Handle", "Title", "Type"]
    lines = [[f"p{n}", f"P {n}", "Medals" if n < 2 else "Cups"] for n in range(12)]
    imported(shop, *lines, header=header)
    assert "lacks 2 products" in imported(shop, *lines[2:], header=header)
    imported(shop, *lines[:10], header=header)
    assert withdrawn(shop) == ["P 10", "P 11"]


def test_a_typed_stock_is_kept_and_listed(shop):
    imported(shop, CUP)
    shop.type("shopify-cup", stock="3")
    assert "Gold Cup: stock" in imported(shop, shopify("cup", "Gold Cup", status="draft"))
    assert shop.row("shopify-cup")["stock"] == "3"


SIZED, *SIZES = table("""sku | name | price | photo
A1-S | Cup S | 350 | a.jpg
A1-M | Cup M | 450 | a.jpg
A1-L | Cup L | 550 | a.jpg""")


def test_a_model_keeps_its_row_as_its_sizes_come_and_go(shop):
    for lines, row in [
        (SIZES[1:2], ("Cup M", "450")),
        (SIZES, ("Cup", "S: 350 / M: 450 / L: 550")),
        (SIZES[2:], ("Cup L", "550")),
        (SIZES[:2], ("Cup", "S: 350 / M: 450")),
    ]:
        imported(shop, *lines, header=SIZED)
        assert [(each["product"], each["price"]) for each in shop.rows()] == [row]
        assert not withdrawn(shop)


def imported_by_the_last_release(shop, *lines):
    stored = {"currency": "", "cells": {}, "rows": {}}
    for code, name, price, photo in lines:
        shop.append(id=code, product=name, price=price, photos=photo)
        texts = {"product": name, "price": f"{price}.00 ", "photos": photo}
        stored["cells"][code] = {column: zlib.crc32(text.encode()) for column, text in texts.items()}
    InProcess(shop).factory.ledger.key_values.put("import/table", json.dumps(stored))


def test_two_lists_that_the_last_release_imported_are_not_taken_for_one(shop):
    imported_by_the_last_release(shop, *SIZES, pin := ["P", "Pin", "5", "p.jpg"])
    assert "lacks 1 product" in imported(shop, *SIZES, header=SIZED)
    imported(shop, pin, header=SIZED, currency="", exit_code=2)
    imported(shop, pin, header=SIZED, currency="USD")
    assert "lacks" not in imported(shop, *SIZES, header=SIZED, currency="")
    assert ([row["price"] for row in shop.rows()], withdrawn(shop)) == (["350", "450", "550", "$5"], [])


def test_sizes_that_the_last_release_gave_rows_of_their_own_keep_them(shop):
    imported_by_the_last_release(shop, *SIZES)
    lines = [*SIZES[:2], ["A1-L", "Cup L", "600", "a.jpg"], ["B1-S", "Pin S", "5"], ["B1-L", "Pin L", "9"]]
    imported(shop, *lines, header=SIZED, currency="", exit_code=2)
    for _ in range(2):
        imported(shop, *lines, header=SIZED)
        assert [(row["id"], row["price"]) for row in shop.rows()] == [
            *(("A1-S", "350"), ("A1-M", "450"), ("A1-L", "600")),
            ("B1", "S: 5 / L: 9"),
        ]


def test_a_dry_run_shows_the_changes_and_neither_writes_nor_remembers(shop):
    imported(shop, CUP)
    before, cheaper = content(shop), [*CUP[:5], "30", *CUP[6:]]
    said = imported(shop, cheaper, MEDAL, options=["--dry-run", "--queue"])
    assert 'price "35" -> "30"' in said
    assert "shopify-medal  Medal" in said
    assert content(shop) == before
    assert "1 updated" in imported(shop, cheaper)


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


def test_the_requests_to_google_do_not_grow_with_the_catalogue(shop):
    shop.use_google_sheet()
    imported(shop, *(shopify(f"cup-{n}", f"Cup {n}", price="5") for n in range(1100)))
    assert len(shop.rows()) == 1100
    assert shop.sheets.count() <= 4
