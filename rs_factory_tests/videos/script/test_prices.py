"""Every kind of price is said and posted properly, and reading more kinds buys no script or voice again."""

from zoneinfo import ZoneInfo

import pytest

from rs_factory.catalogue.products import read_product
from rs_factory.engine.takes import fingerprint
from rs_factory.upgrades.text_prices import with_parsed_prices
from rs_factory.videos.script.brief import Brief
from rs_factory.videos.script.draft import ScriptReply, _omissions
from rs_factory.videos.script.template import TemplateWriter, _inputs
from rs_factory.videos.values import Script, VideoProduct
from rs_factory_tests.support import MemoryTakes, make_product

SIZES = "เล็ก 350 / กลาง 450 / ใหญ่ 550"
TIERS = "35 บาท (100 ชิ้นขึ้นไป 29 บาท)"


def listed(price, old_price="", offer_ends="", description="It stands on a walnut base."):
    cells = {"product": "Gold Cup", "description": description}
    cells |= {"price": price, "old_price": old_price, "offer_ends": offer_ends}
    return read_product("cup", cells, ZoneInfo("Asia/Bangkok"))


def row(*cells, language="en", **more):
    return make_product(**dict(listed(*cells, **more)), language=language)


def write(product, takes=None):
    return TemplateWriter().write(product, takes or MemoryTakes())


@pytest.mark.parametrize(
    ("language", "price", "old", "said", "posted"),
    [
        ("th", SIZES, "", "เล็ก 350 บาท\nกลาง 450 บาท\nใหญ่ 550 บาท", "ราคา\nเล็ก 350 บาท\nกลาง 450 บาท"),
        ("th", SIZES, "400/500/550", "กลาง จาก 500 เหลือ 450 บาท\nใหญ่ 550 บาท", "กลาง 450 บาท (ปกติ 500 บาท)"),
        ("en", SIZES, "400/500/600", "Small, was 400, now 350 baht.", "Small: 350 baht (was 400 baht)"),
        ("en", "S $5, M $6", "", "Size S, $5.\nSize M, $6.", "Prices:\nS $5\nM $6"),
        ("en", "350/450/550", "", "350, 450 or 550 baht.", "Price: 350 / 450 / 550 baht"),
        ("en", "XS 1, S 2, M 3, L 4, XL 5", "", " 1-5 baht.", "XL 5 baht"),
        ("th", TIERS, "", "1-99 ชิ้น 35 บาท\n100 ชิ้นขึ้นไป 29 บาท", "100 ชิ้นขึ้นไป 29 บาท"),
        ("en", TIERS, "40", "For 1-99 pieces, was 40, now 35 baht.", "100 pieces or more: 29 baht"),
        ("en", "350-550", "400-600", "400-600 baht", "Price: 350-550 baht (was 400-600 baht)"),
        ("th", "from 350", "400", "ตอนนี้เริ่มต้น 350 บาท จากปกติ 400 บาท", "ราคาเริ่มต้น 350 บาท"),
        ("th", "ชุดละ 1,200 บาท", "1,500", "1,500 บาท/ชุด", "ราคา 1,200 บาท/ชุด (ปกติ 1,500 บาท/ชุด)"),
        ("en", "สอบถาม", "", "\nAsk us for a price.\n", "\nAsk for a price\n"),
        ("en", "2 for $15", "", "\n2 for $15.\n", "\n2 for $15\n"),
        ("en", "40% OFF", "", "\n40% OFF.\n", "\n40% OFF\n"),
    ],
)
def test_each_kind_of_price_is_said_and_posted(language, price, old, said, posted):
    script = write(row(price, old, language=language))
    assert said in script.text
    assert posted in script.post_text
    assert any(cue.role == "offer" for cue in script.cues) == (price != "สอบถาม")


def test_a_collection_gives_each_item_its_price_in_a_few_words():
    items = [
        listed(*cells, description="") for cells in ((SIZES, "400/500/600"), ("2 for $15",), ("from 90",))
    ]
    text = write(make_product(name="Gifts", items=items)).text
    assert (
        "Gold Cup, was 400-600 baht, now 350-550 baht.\nGold Cup.\n2 for $15.\nGold Cup, from 90 baht."
        in text
    )


@pytest.mark.parametrize("price", ["", "POA", SIZES, "350-550", "from 350"])
def test_no_offer_is_said_to_end_where_none_is_shown(price):
    script = write(row(price, "", "15/1/2030"))
    assert "offer" not in f"{script.text} {script.post_text}".lower()
    assert ("These prices hold until January 15th." in script.lines) == (price not in ("", "POA"))


@pytest.mark.parametrize("price", ["450", "ชุดละ 1,200 บาท", "450 baht (VAT included)"])
def test_a_single_price_with_an_end_is_not_called_an_offer(price):
    script = write(row(price, "", "15/1/2030"))
    assert "offer" not in f"{script.text} {script.post_text}".lower()
    assert "until January 15th" in script.text
    assert "This price holds until January 15th." in script.post_text


def test_a_sale_on_sizes_leaves_time_for_their_heights():
    description = "ถ้วยโลหะชุบทองเงางาม มีหูจับสองข้าง\nฐานไม้ยางพารา พร้อมป้ายสลักชื่อ\nสูง 35 / 42 / 50 ซม."
    product = row(
        "S 1,350 / M 1,750 / L 2,250",
        "1,590/1,990/2,590",
        "15/1/2030",
        language="th",
        description=description,
    )
    assert "สูง 35, 42 และ 50 ซม." in write(product).lines


def test_a_figure_for_each_size_is_said():
    assert "สูง 35, 42 และ 50 ซม." in write(row(SIZES, language="th", description="สูง 35 / 42 / 50 ซม.")).lines


def test_claude_is_told_of_a_sale_on_sizes_and_only_a_draft_that_was_told_must_say_it(tmp_path):
    product = row("S 350, M 450", "400/500")
    assert Brief.of(product, tmp_path).product["old_price"] == "S 400 baht / M 500 baht"
    outcome = ScriptReply(text="", stop_reason="end_turn", model="claude")
    assert not list(_omissions(("Hello.", "S is 350 baht."), (), product, outcome))
    told = outcome.model_copy(update={"told_every_offer": True})
    assert list(_omissions(("Hello.", "S is 350 baht."), (), product, told))


# The keys are those that version 0.1 gave these cells.
@pytest.mark.parametrize(
    ("price", "old", "ends", "template", "claude"),
    [
        ("450", "1,500", "15/1/2030", "0f763f465c636aae6d6503fd", "d9155cb00ff3e6a8cc3fcf69"),
        ("$45.00", "50", "", "365cac1d0150ef4cf2cb7d2b", "d98d83132ad62ffc06bfacd8"),
        ("RM 45", "50", "", "622756d79aae6e05971ad4ef", "ea32582f680832bbe82246b6"),
        ("350-550", "400-600", "", "c625003131297535edf81cfa", "e1cfeca57963194caa3b6588"),
        ("ราคา 450 บาท", "1,500", "15/1/2030", "1b886ab96a9cbc80bf69b175", "6eb7fd8a49f5e59d3c3f3bc0"),
        ("from 350", "1,500", "15/1/2030", "5b423d01f4aa7fd02928fb3d", "3aa5af34c8ecaccecdb9d500"),
        (
            "เล็ก 350 / กลาง 450 / ใหญ่ 550",
            "400/500/600",
            "1-15 Jan 2030",
            "a1ef377a8fa7d3037f24f951",
            "1e5d005c48f2d02783a7872f",
        ),
        ("35 บาท (100 ชิ้นขึ้นไป 29 บาท)", "50", "", "0aafaae65108a726255ca127", "8f06aad370a89b578f6fc172"),
        ("<s>500</s> 350", "", "", "1cd272091e9e349d1b46e7bf", "8002cb571a9ba8b4d3ea8337"),
        ("2 for $15", "", "until 15 Jan 2030", "025e77516865ee4c0f8d3320", "189689236e8c6973fec0b22d"),
        ("POA", "", "", "ab9f8cca8fcf955ccc45ad5c", "1db177845e362a6ef0171d91"),
        ("2 990", "", "", "2efa89ab10b72b803feac8ae", "c76b2d5eeb75c09022f9bde5"),
    ],
)
def test_a_row_keeps_the_keys_that_it_had(tmp_path, price, old, ends, template, claude):
    product = row(price, old, ends)
    assert fingerprint(_inputs(product)) == template
    assert fingerprint({"brief": Brief.for_take_key(product, tmp_path, {}), "draft": 1}) == claude


def test_a_stored_script_stands_until_an_old_price_that_it_left_out_is_changed():
    takes, product = MemoryTakes(), row(SIZES, "400/500/600")
    stored = Script(lines=("Hello.", f"Price: {SIZES}"), post_text="", author="template")
    takes.reuse_or_make(_inputs(product), Script, lambda: stored)
    assert write(product, takes).lines == stored.lines
    assert "was 420" in write(row(SIZES, "420/500/600"), takes).text
    assert "was" not in write(row(SIZES), takes).text


def test_a_product_stored_with_its_price_as_text_opens():
    fields = row("").model_dump(mode="json", exclude={"price_cells"})
    item = {"id": "a", "name": "Mug", "price": "1.299", "old_price": "", "saving_percent": 0}
    old = {"price": "450 baht", "old_price": "590 baht", "offer_ends": "2030-01-15", "items": [item]}
    product = VideoProduct.model_validate(with_parsed_prices(fields | old))
    assert (product.price.saving(), str(product.last_day)) == (140, "2030-01-15")
    assert product.items[0].price.shown("en") == "1.299"
