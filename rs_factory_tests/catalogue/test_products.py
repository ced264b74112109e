"""A row is read into a product, which knows when its offer ends and whether it can be bought."""

from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from rs_factory.catalogue.products import read_offer_end, read_product
from rs_factory.catalogue.stock import is_available
from rs_factory.errors import RowError

ZONE = ZoneInfo("Asia/Bangkok")


def product(**cells):
    return read_product("P-1", {"product": "Cup", **cells}, ZONE)


@pytest.mark.parametrize(
    ("typed", "stops"),
    [
        ("31/12/2026", "2027-01-01 00:00"),
        *(
            (typed, "2028-01-01 00:00")
            for typed in ("Dec 31, 2027", "46752", "31-Dec-27", "until 31 Dec 2027", "หมดเขต 31/12/2570")
        ),
        ("31.12.2026", "2027-01-01 00:00"),
        ("ถึง 31 ธ.ค. 69", "2027-01-01 00:00"),
        ("2026-12-31 00:00:00", "2027-01-01 00:00"),
        ("31 Dec 2026 24:00", "2027-01-01 00:00"),
        ("31 Dec 2026 00:01", "2026-12-31 00:01"),
        ("31 Dec 2026 00:00", "2026-12-31 00:00"),
        ("2026-12-31 10:00", "2026-12-31 10:00"),
        ("2026-12-31T00:00:00Z", "2026-12-31 07:00"),
        ("31 Dec 2026 10:00-18:00", "2026-12-31 18:00"),
        ("23/12/2026 - 26/12/2026", "2026-12-27 00:00"),
        ("23/12/2026-26/12/2026", "2026-12-27 00:00"),
        ("2026-12-23 - 2026-12-26", "2026-12-27 00:00"),
        ("23-26 ธ.ค. 2569", "2026-12-27 00:00"),
        ("Dec 23-26, 2026", "2026-12-27 00:00"),
        ("วันนี้ - 26 ธ.ค. 69 หรือจนกว่าสินค้าจะหมด", "2026-12-27 00:00"),
        ("while stocks last", None),
        ("จนกว่าของจะหมด", None),
        ("none", None),
    ],
)
def test_an_offer_stops_when_its_cell_says(typed, stops):
    ends = read_offer_end(typed, ZONE)
    assert (ends and f"{ends:%Y-%m-%d %H:%M}") == stops


@pytest.mark.parametrize(
    "typed", ["26 Dec", "23-26/12", "1/12-26", "สิ้นเดือน", "31/02/2027", "12345", "-" * 9000 + "x"]
)
def test_an_end_in_doubt_stops_the_row(typed):
    with pytest.raises(RowError, match=r"offer_ends.*31/12/2027"):
        product(price="450", offer_ends=typed)


@pytest.mark.parametrize(
    ("price", "old", "after"),
    [
        ("450", "590", "590 baht"),
        ("S 350 / M 450", "M 500", "S 350 baht / M 500 baht"),
        ("35 USD/kg", "50", "50 USD/kg"),
        ("2 for $15", "$9", "$9"),
        ("450", "", "Ask for a price"),
        ("", "", ""),
    ],
)
def test_an_ended_offer_gives_way_to_the_old_price(price, old, after):
    read = product(price=price, old_price=old, offer_ends="30/12/2026")
    assert read.at(datetime(2026, 12, 30, 23, 59, tzinfo=ZONE)) == read
    later = read.at(datetime(2026, 12, 31, tzinfo=ZONE))
    assert (later.price.shown("en"), later.price.on_sale(), later.offer_ends) == (after, False, None)
    assert "ended on 2026-12-30" in later.notes[-1].en


@pytest.mark.parametrize(
    "typed", ["ของหมด รอเข้า 15 ม.ค.", "out of stock until May", "SOLD OUT ค่ะ", "ขาดสต็อก"]
)
def test_sold_out_with_a_remark_is_sold_out(typed):
    assert not is_available(typed)


@pytest.mark.parametrize(
    "url",
    ["https://drive.google.com/file/d/1/view", "https://a.example/cup.jpg", "a.example/wp-admin/post.php"],
)
def test_a_link_for_the_shops_own_use_is_not_the_products_page(url):
    read = product(product_url=url)
    assert (read.url, "product_url" in read.notes[0].en) == ("", True)


def test_stock_is_out_only_when_the_cell_says_so():
    assert not any(
        map(is_available, ["0", "๐", "0 ชิ้น", "-2", "out", "Sold Out!", "หมด", "สินค้าหมด", "withdrawn"])
    )
    assert all(
        map(is_available, ["", "8", "1,200", "in stock", "พร้อมส่ง", "ใกล้หมด", "shelf B", "หมดอายุ 2570"])
    )


@pytest.mark.parametrize(
    "typed", ["0", "0.00", "฿0", "0 บาท", "$0.00", "0.00 USD", "0.-", "0.000e+00", "<b>0</b>"]
)
def test_a_price_of_zero_is_no_price_and_earns_a_note(typed):
    read = product(price=typed)
    assert (read.price.kind, "price is 0" in read.notes[0].en) == ("none", True)


@pytest.mark.parametrize("typed", ["0.50", "1,250", "1.299,00 €", "Free", "350-500", ""])
def test_a_clear_price_earns_no_note(typed):
    assert product(price=typed).notes == ()


@pytest.mark.parametrize("typed", ["299", "", "2 for $15", "100-200"])
def test_an_old_price_that_shows_no_offer_earns_a_note(typed):
    assert 'old_price "250" was left out' in product(price=typed, old_price="250").notes[0].en


def test_a_price_of_sold_out_is_left_out_with_a_note():
    read = product(price="Sold out")
    assert (read.price.kind, read.available, len(read.notes)) == ("none", False, 1)


def test_a_column_of_the_shops_own_earns_a_note_and_changes_nothing():
    read = product(stock="shelf B", product_url="javascript:alert(1)", category="#N/A")
    assert read.model_copy(update={"notes": (), "facts": product().facts}) == product()
    assert [note.en.split()[0] for note in read.notes] == ["stock", "product_url", "category"]
    read = product(stock="8", product_url="shop.example/cup", category="ถ้วยรางวัล")
    assert (read.stock, read.url, read.category, read.notes) == (
        "8",
        "https://shop.example/cup",
        "ถ้วยรางวัล",
        (),
    )
