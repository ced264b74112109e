"""The guard on people's words, as a pure function."""

from dataclasses import replace
from zoneinfo import ZoneInfo

import pytest

from rs_factory.catalogue.facts import BrandFacts, Facts
from rs_factory.catalogue.guard import objections
from rs_factory.catalogue.objections import ObjectionKind
from rs_factory.catalogue.typed_words import Words
from rs_factory.engine.reconcile.queue import fact_changes
from rs_factory.values import Contacts
from rs_factory.videos.pipeline import VIDEOS

NOW = 1_800_000_000  # 15 January 2027
SIZES = "S 400 / M 450"


def verdict(text, cells, former=None, sources=None, column="post_text"):
    facts = Facts(cells, sources or {}, column != "body", None, {}, NOW, ZoneInfo("Asia/Bangkok"))
    found = objections(None, facts, Words({column: text}, former_prices=former or {}))
    return (
        {ObjectionKind.UNTRUE: "untrue", ObjectionKind.DOUBTFUL: "doubtful"}[found[0].kind]
        if found
        else "true"
    )


@pytest.mark.parametrize(
    ("text", "price", "former", "expected"),
    [
        ("450 baht, delivery 40 baht", "450", "", "true"),
        ("ราคา 450 บาท ค่าส่ง 40 บาท", "450", "40", "true"),
        ("Was 450, now 400 baht", "400", "450", "true"),
        ("จากปกติ 450 บาท เหลือ 400 บาท", "400", "450", "true"),
        ("450 sold this year", "500", "450", "true"),
        ("Holds 450 ml", "500", "450", "true"),
        ("100% cotton, top 100.", "150", "", "true"),
        ("Under 500 baht", "450", "500", "true"),
        ("Ready in under 24 hours", "450", "", "true"),
        ("Only 450 baht", "", "", "true"),
        ("Medium is 450 baht", SIZES, "S 450 / M 650", "true"),
        ("From 400 baht", SIZES, "", "true"),
        ("Two for $15", "2 for $15", "", "true"),
        ("Only 450 baht", "590", "", "doubtful"),
        ("เพียง ๔๕๐.- เท่านั้น", "590", "", "doubtful"),
        ("Only four hundred and fifty baht", "590", "", "doubtful"),
        ("Only 450 baht", "ask", "", "doubtful"),
        ("Only $450", "450", "", "doubtful"),
        ("Small is 450 baht", SIZES, "", "doubtful"),
        ("ของขวัญไม่เกิน 500 บาท", "890", "", "doubtful"),
        ("Only 100 baht", "150", "100", "untrue"),
        ("Only 450 baht! 500 sold.", "500", "450", "untrue"),
        ("Only 450 baht. Or 500 baht.", "500", "450", "untrue"),
        ("Grab one at 450!", "500", "450", "untrue"),
        ("ใบละ450บาท", "500", "450", "untrue"),
        ("Only 450 baht", "", "450", "untrue"),
        ("Only $45", "€45", "$45", "untrue"),
        ("Small is 450 baht", SIZES, "S 450 / M 650", "untrue"),
    ],
)
def test_an_amount_is_judged_in_its_sense(text, price, former, expected):
    cells = {"product": "Cup", "description": "100% cotton", "price": price}
    assert verdict(text, cells, {"": [former]}) == expected


@pytest.mark.parametrize(
    ("text", "ends", "expected"),
    [
        ("Save 140 baht", "20 Jan 2027", "true"),
        ("Only 450 baht", "20 Jan 2027", "true"),
        ("Only 450 baht", "14 Jan 2027", "untrue"),
        ("Until 14 January 2027", "14 Jan 2027", "untrue"),
        ("Save 140 baht", "14 Jan 2027", "doubtful"),
        ("Only 590 baht", "14 Jan 2027", "true"),
    ],
)
def test_an_offer_is_true_until_it_ends(text, ends, expected):
    assert (
        verdict(text, {"product": "Cup", "price": "450", "old_price": "590", "offer_ends": ends}) == expected
    )


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("| Gold Cup | 890 baht |\n| Large Gold Cup | 450 baht |", "true"),
        ("Gold Cup and Large Gold Cup cost 890 baht and 450 baht.", "true"),
        ("| Gold Cup | 450 baht |\n| Large Gold Cup | 450 baht |", "untrue"),
        ("Large Gold Cup: 890 baht", "doubtful"),
        ("The Star Award is our favourite.", "untrue"),
    ],
)
def test_each_product_of_an_article_has_its_own_price_and_stock(body, expected):
    sources = {
        "a": {"product": "Gold Cup", "price": "890"},
        "b": {"product": "Large Gold Cup", "price": "450"},
        "c": {"product": "Star Award", "price": "120", "stock": "0"},
    }
    assert verdict(body, {"topic": "Cups"}, {"a": ["450"]}, sources, "body") == expected


@pytest.mark.parametrize(
    ("title", "price", "expected"),
    [
        ("Gifts under 500", "650", "doubtful"),
        ("ของขวัญไม่เกิน 500 บาท", "650", "doubtful"),
        ("Gifts under 500", "400-650", "doubtful"),
        ("Gifts under 500", "500", "doubtful"),
        ("ของขวัญไม่เกิน 500", "500", "true"),
        ("Gifts under $9.99", "$9.50", "true"),
        ("Gifts under 500.", "450 baht for 1000", "true"),
    ],
)
def test_a_titles_ceiling_is_held_against_the_highest_price(title, price, expected):
    sources = {"mug": {"product": "Mug", "price": price}, "cup": {"product": "Cup", "price": "5"}}
    assert verdict("", {"product": title}, sources=sources) == expected


def found(cells, typed, *, used=None, sources=None, used_sources=None, written=None, brand=None):
    """Return each objection's kind and cell. `used` is the cells that differed a week ago, when it was made."""
    zone, is_product_row = ZoneInfo("Asia/Bangkok"), "topic" not in cells
    now = Facts(cells, sources or {}, is_product_row, brand, {}, NOW, zone)
    then = Facts(
        cells | (used or {}), used_sources or now.sources, is_product_row, brand, {}, NOW - 6e5, zone
    )
    made = objections(then if used is not None else None, now, Words(typed, written or {}))
    return [f"{each.kind.name} {each.subject.partition('/')[0]}" for each in made]


@pytest.mark.parametrize(
    "text", ["450฿", "ราคา 450 ส่งฟรี", "ใบละ450ค่ะ", "450/ชิ้น", "Just 450 with free delivery", "450 a piece"]
)
def test_an_old_price_is_known_as_shops_write_it(text):
    assert verdict(text, {"product": "Cup", "price": "550"}, {"": ["450"]}) == "untrue"


@pytest.mark.parametrize(
    "text",
    ["Room 450, Siam Tower", "รีวิว 450+", "450 คะแนน", "Kids under 12", "ส่งไม่เกิน 2-3 วัน", "Was 600 baht"],
)
def test_other_numbers_are_neither_prices_nor_ceilings(text):
    assert verdict(text, {"product": "Cup", "price": "550"}, {"": ["450", "600"]}) == "true"


def test_a_usual_price_that_has_since_risen_is_doubted():
    assert verdict("ราคาปกติ 450 บาท", {"product": "Cup", "price": "550"}, {"": ["450"]}) == "doubtful"


@pytest.mark.parametrize(
    "title",
    [
        "Gifts up to 500 baht",
        "Gifts for 500 baht or less",
        "ทุกชิ้น 450 บาท",
        "ของขวัญไม่เกินห้าร้อยบาท",
        "ไม่เกิน 500฿",
    ],
)
def test_a_ceiling_is_known_in_other_words(title):
    sources = {"mug": {"product": "Mug", "price": "450"}, "cup": {"product": "Cup", "price": "890"}}
    assert verdict("", {"product": title}, sources=sources) == "doubtful"


@pytest.mark.parametrize(
    ("text", "changes", "expected"),
    [
        ("ถึง 14 ม.ค. นี้", {}, "UNTRUE"),
        ("Ends 14/01/2027", {}, "UNTRUE"),
        ("Until Jan 14", {}, "UNTRUE"),
        ("ลด 25%", {}, "DOUBTFUL"),
        ("On sale now", {}, "DOUBTFUL"),
        ("25% off", {"price": "540", "offer_ends": "30 Jan 2027"}, "DOUBTFUL"),
        ("Until 14 January", {"price": "600", "old_price": "", "offer_ends": ""}, "DOUBTFUL"),
        ("25% off, on sale now", {"offer_ends": "30 Jan 2027"}, ""),
        ("10% off for members. 25% recycled. 14/1 ratio.", {}, ""),
    ],
)
def test_words_of_an_offer_do_not_outlast_it(text, changes, expected):
    sale = {"product": "Cup", "price": "450", "old_price": "600", "offer_ends": "14 Jan 2027"}
    about_words = [
        each for each in found(sale | changes, {"post_text": text}, used=sale) if "post_text" in each
    ]
    assert about_words == ([f"{expected} post_text"] if expected else [])


ITEMS = {"a": {"product": "Gold Cup", "price": "450"}, "b": {"product": "Star", "price": "890"}}


def test_a_collection_may_give_its_own_price():
    assert (
        found({"product": "Set", "price": "1200"}, {"post_text": "Both for 1,200 baht"}, sources=ITEMS) == []
    )


def test_a_collections_unreadable_end_is_held_and_breaks_no_pass():
    cells = {"product": "Set", "offer_ends": "soon"}
    assert found(cells, {"post_text": "Only 45 baht"}, used={}, sources=ITEMS) == ["HELD offer_ends"]


def test_an_item_that_was_left_out_has_no_say():
    before = ITEMS | {"b": {"product": "Star", "price": "890", "stock": "0"}}
    now = ITEMS | {"b": before["b"] | {"price": "1.299", "offer_ends": "soon"}}
    options = {"used": {}, "sources": now, "used_sources": before}
    assert found({"product": "Set"}, {"post_text": "Start the season"}, **options) == []
    assert found({"product": "Set"}, {"post_text": "Only 45 baht"}, **options) == ["DOUBTFUL post_text"]


@pytest.mark.parametrize("price", ["Sold out", "~~450~~ sold out", "<b>หมด</b>", "❌Sold out❌"])
def test_a_price_that_says_sold_out_holds_the_row_in_any_markup(price):
    assert found({"product": "Cup", "price": price}, {}) == ["HELD stock"]


def test_a_topic_may_name_the_kind_that_a_sold_out_product_is_named_for():
    sources = {"a": {"product": "ถ้วยรางวัลทอง"}, "b": {"product": "ถ้วยรางวัล", "stock": "หมด"}}
    assert found({"topic": "วิธีเลือกถ้วยรางวัล"}, {}, sources=sources) == []


def test_an_article_follows_its_products_links():
    old, new = ({"a": ITEMS["a"] | {"product_url": f"https://shop.example/{page}"}} for page in "ab")
    assert found({"topic": "Cups"}, {}, used={}, sources=new, used_sources=old) == [
        "CHANGED product_url of a"
    ]


def test_an_articles_facts_may_not_offer_what_is_sold_out():
    sources = ITEMS | {"b": ITEMS["b"] | {"stock": "0"}}
    assert found({"topic": "Cups", "facts": "The Star suits teachers."}, {}, sources=sources) == [
        "UNTRUE facts"
    ]


def test_the_factorys_title_over_a_persons_body_keeps_no_old_price():
    old = ITEMS | {"a": ITEMS["a"] | {"price": "400"}}
    options = {"used": {}, "sources": ITEMS, "used_sources": old, "written": {"title": "Cups from 400 baht"}}
    assert "UNTRUE title" in found({"topic": "Cups"}, {"body": "Fine cups."}, **options)


@pytest.mark.parametrize(
    ("old", "new"), [("Solid walnut base.", "Plastic."), ("ฐานไม้สักแท้", "พลาสติก น้ำหนักเบา")]
)
def test_a_script_that_quotes_a_description_is_doubted_when_that_is_written_anew(old, new):
    made = found({"product": "Cup", "description": new}, {"script": old}, used={"description": old})
    assert made == ["CHANGED description", "DOUBTFUL script"]


@pytest.mark.parametrize(
    ("used", "typed", "is_doubted"),
    [
        ({"price": "450"}, {}, True),
        ({"description": "Old"}, {}, False),
        ({"price": "450", "script": "Only 450 baht"}, {"script": "Only 590 baht"}, True),
        ({"price": "450", "script": "A fine cup"}, {"script": "A fine cup"}, False),
        ({"price": "450", "voice": "old.mp3"}, {"script": "Only 590 baht"}, False),
        ({"script": "A fnie cup"}, {"script": "A fine cup"}, False),
    ],
)
def test_a_recording_from_before_a_new_price_is_doubted_unless_its_captions_vouch_for_it(
    used, typed, is_doubted
):
    cells = {"product": "Cup", "price": "590", "voice": "cup.mp3"}
    assert ("DOUBTFUL voice" in found(cells, typed, used=used)) == is_doubted


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("โทร 089-999-9999", ["DOUBTFUL post_text"]),
        ("Call +66 81 111 1111", []),
        ("Call 0811111111 or 089-999-9999", []),
    ],
)
def test_a_caption_whose_phones_are_all_strange_is_doubted(text, expected):
    brand = BrandFacts(key="cups", language="en", name="Cups", contacts=Contacts(phone="081-111-1111"))
    assert found({"product": "Cup"}, {"post_text": text}, brand=brand) == expected


@pytest.mark.parametrize(
    ("cells", "expected"),
    [({"price": "350"}, "true"), ({"price": "450"}, "untrue"), ({"price": "450", "format": "reel"}, "true")],
)
def test_a_testimonial_that_goes_out_may_not_give_an_old_price(cells, expected):
    row = {"product": "Cup", "testimonial": "Lovely, and only 350 baht. - Ann"} | cells
    assert verdict("Hello", row, {"": ["350"]}) == expected


def test_a_withdrawn_testimonial_holds_the_post_and_a_typed_script_that_still_quotes_it():
    cells = {"product": "Cup", "testimonial": "The children loved their shiny cups. - Ann"}
    used, now = (Facts(row, {}, True, None, {}, NOW, ZoneInfo("UTC")) for row in (cells, {"product": "Cup"}))
    changed, doubt = objections(used, now, Words({"script": "The children loved their shiny cups."}))
    assert (changed.kind, changed.subject, changed.is_stated) == (ObjectionKind.CHANGED, "testimonial", True)
    assert doubt.kind is ObjectionKind.DOUBTFUL


def test_a_source_whose_id_is_a_columns_name_is_still_a_fact():
    cells, zone = {"product": "Two cups", "made_from": "script, cup"}, ZoneInfo("Asia/Bangkok")
    used = Facts(cells, {"script": {"product": "Pen"}, "cup": {"product": "Cup"}}, True, None, {}, NOW, zone)
    found = objections(used, replace(used, sources={"cup": {"product": "Cup"}}))
    assert [change.subject for change in fact_changes(VIDEOS, found)] == ["script"]
