"""An article tables sizes and quantities, in its own language, and passes the gate with them."""

from zoneinfo import ZoneInfo

from rs_factory.articles.draft.gate import run_gate
from rs_factory.articles.draft.guide import write_guide
from rs_factory.articles.values import Research, Topic
from rs_factory.catalogue.products import Product, read_product
from rs_factory.upgrades.text_prices import with_parsed_prices
from rs_factory_tests.support import make_brand

CUP = {
    "product": "Gold Cup",
    "price": "เล็ก 350 / กลาง 450 / ใหญ่ 550",
    "old_price": "400/500/550",
    "offer_ends": "15 Jan 2030 18:00",
    "product_url": "https://shop.example/p/ถ้วย_(2)",
}
MEDAL = {"product": "Medal", "price": "35 บาท (100 ชิ้นขึ้นไป 29 บาท)"}
TRAY = {"product": "Tray", "description": "A tray of pale oak for the whole team.", "price": "ชุดละ 1,200"}


def body(*rows, language="en"):
    items = [read_product(f"p{at}", cells, ZoneInfo("Asia/Bangkok")) for at, cells in enumerate(rows)]
    subject = "Choosing a cup" if language == "en" else "วิธีเลือกถ้วยรางวัล"
    topic = Topic(id="t", subject=subject, language=language, brand=make_brand(), items=items)
    draft = run_gate(write_guide(topic, Research()), topic, Research(), lambda *_: "")
    assert draft.problems == ()
    return draft.body


def test_sizes_on_sale_are_a_table_with_their_old_prices_and_their_end():
    text = body(CUP)
    assert "| Size | Price | Was |\n| --- | --- | --- |\n| Small | 350 baht | 400 baht |" in text
    assert "| Large | 550 baht |  |\n\nThese prices hold until 15 January 2030 at 18:00." in text
    assert "(https://shop.example/p/%E0%B8%96%E0%B9%89%E0%B8%A7%E0%B8%A2_%282%29)" in text


def test_several_products_are_compared_by_their_ranges_and_each_has_its_own_table():
    text = body(CUP, MEDAL, TRAY)
    assert "| 350-550 baht (was 400-550 baht, until 15 January 2030 at 18:00) |" in text
    assert "| 100 pieces or more | 29 baht |" in text
    assert "**Price: 1,200 baht/set**" in text
    assert "| จำนวน | ราคา |\n| --- | --- |\n| 1-99 ชิ้น | 35 บาท |" in body(CUP, MEDAL, language="th")


def test_a_product_stored_with_its_offer_in_words_opens():
    stored = {"id": "a", "name": "Cup", "price": "450 บาท", "offer": "จากปกติ 590 บาท ถึงวันที่ 15 มกราคม 2573"}
    assert Product(**with_parsed_prices(stored)).price.saving() == 140
