import itertools

import pytest

from rs_factory.design import titles
from rs_factory.design.drawing import draw
from rs_factory.design.geometry import Box
from rs_factory.design.headlines import headline
from rs_factory.design.parts import Element
from rs_factory_tests.design.looks import SHIPPED, style_of


def set_in(style, text, width, size):
    found = headline(style, text, Box(0, 0, width, 900 if width < 600 else 440), stress="colour", size=size)
    return Element(
        "title", tuple(run for row in found for run in row.runs), Box.around(row.box for row in found)
    )


def rows(text, language="en", size=124):
    return [run.text for run in set_in(style_of("stage", language), text, 840, size).runs]


def test_rows_break_between_phrases_and_not_inside_a_name():
    assert rows("กันความชื้นได้ดี ล้างง่าย", "th") == ["กันความชื้นได้ดี", "ล้างง่าย"]
    assert any("Chiang Mai" in row for row in rows("Made in Chiang Mai from natural soy wax"))


@pytest.mark.parametrize("theme", SHIPPED)
def test_stacked_thai_marks_clear_the_row_above(theme):
    title = set_in(style_of(theme, "th").level(), "ผู้ใหญ่สุดๆ ที่นี่ซื้อได้ทั้งนั้น", 840, 150)
    assert len(title.runs) > 1
    assert all(above.ink.bottom < below.ink.top for above, below in itertools.pairwise(title.runs))


def test_the_ink_that_the_gate_measures_is_where_the_pixels_are():
    text = titles.plain(style_of("stage", "th"), "ปั้นที่สุด Jig", 800, 120)
    sprite = draw(text, 1)
    down, across = (sprite.pixels[..., 3] > 40).nonzero()
    drawn = Box(across.min(), down.min(), across.max() + 1, down.max() + 1).moved(sprite.left, sprite.top)
    assert drawn.edges == pytest.approx(text.runs[0].ink.edges, abs=1.5)


def test_capitals_leave_units_and_addresses_alone():
    title = set_in(style_of("sale"), "500ml in 40 hours @myShop", 840, 120)
    assert " ".join(run.text for run in title.runs) == "500ml IN 40 HOURS @myShop"


def test_the_stressed_row_is_not_one_word_torn_from_its_phrase():
    assert rows("A red column with a gold star")[-1] == "with a gold star"
    assert "เทียม" not in rows("เก้าอี้สนามหวายเทียม", "th", size=400)


@pytest.mark.parametrize("text", ["Clear acrylic with a steel ring", "A loud ring and a silent sweep"])
def test_one_short_word_does_not_stand_alone_among_longer_rows(text):
    assert min(map(len, rows(text, size=230))) > 5


@pytest.mark.parametrize("width", [428, 498, 528])
def test_a_tall_tilted_title_keeps_to_its_column(width):
    title = set_in(style_of("sale", "th"), "ปีนี้ใครจะได้ถ้วยใบนี้", width, 170)
    assert width * 0.8 < title.box.width <= width


def test_a_thai_measure_keeps_its_number():
    assert rows("โลหะพ่นทราย สูง 65 ซม.", "th", size=300)[-1] == "สูง 65 ซม."


def test_a_space_in_the_tightest_font_still_parts_two_numbers():
    font = style_of("sale").font
    assert font.width("1 2") - font.width("12") > 0.25


def test_a_decimal_point_keeps_its_own_room():
    font = style_of().font
    assert font.width("1.4") == pytest.approx(sum(map(font.width, "1.4")))


@pytest.mark.parametrize("width", [428, 528, 840])
def test_no_row_ends_on_a_thai_negation(width):
    title = set_in(style_of("stage", "th"), "ยังหาที่ถูกใจไม่เจอใช่ไหม", width, 170)
    assert any("ไม่เจอ" in run.text for run in title.runs)


@pytest.mark.parametrize(
    "broken",
    [
        "เลนส์กัน UV400 /กรอบโลหะ",
        "ผ้าโพลีเอสเตอร์กันน้ำ",
        "ใส่โลโก้งานได้",
        "ไม้แท้ /แกะลายตามสั่ง",
        "รองเท้าผ้าใบ/สีพาสเทล",
        "โล่แก้ว/ประกาศเกียรติคุณ",
        "หาของขวัญ/วันเกษียณอยู่ไหม",
        "หูจับฉลุลาย /พร้อมริบบิ้น",
        "มีดแคมป์ปิ้งด้ามไม้/พร้อมแท่งจุดไฟ",
        "990 บาท /ถึง 31 มกราคมนี้",
        "เค้กแต่งงานสี่ชั้น/ลายเถาทอง",
        "แผ่นโล่สีน้ำเงินเข้ม/ลายหินอ่อน",
        "งานไม้ทำมือสีธรรมชาติ",
        "ใส่โลโก้รายการแข่งขันได้",
        "ลายสองข้าง/ไม่ซ้ำกัน",
        "พวงกุญแจไม้สลักลาย",
        "แคคตัสแอสโตรสโนว์บอล /ไม้กราฟ",
    ],
)
def test_a_thai_hook_breaks_where_it_would_be_paused(broken):
    title = set_in(style_of("stage", "th"), broken.replace("/", ""), 840, 170)
    assert [run.text for run in title.runs] == [row.strip() for row in broken.split("/")]


@pytest.mark.parametrize("width", [428, 528, 840])
@pytest.mark.parametrize(
    "name",
    [
        "สั่งกล่อง/ทิชชู่/ลายช้าง",
        "กางเกง/เลกกิ้ง/เอวสูง",
        "ตลับแป้ง/คุชชั่น/คุมมันดี",
        "ขวด/เซรั่ม/หน้าใส",
        "ขนม/บราวนี่/หนึบ",
        "ถ้วยรางวัล/คริกเก็ต/ยอดลูกโลก",
        "ของขวัญ/ฟลามิงโก้/ขนาดใหญ่",
    ],
)
def test_a_loanword_that_the_dictionary_lacks_is_not_broken(name, width):
    title = set_in(style_of("stage", "th"), name.replace("/", ""), width, 170)
    assert any(name.split("/")[1] in run.text for run in title.runs)


def test_a_name_keeps_an_owner_or_an_adjective_with_its_noun():
    assert rows("Noah's Ark Birthday Cake", size=170)[0] == "Noah's Ark"
    assert any("Old Man" in row for row in rows("Crested Old Man Cactus", size=170))


def test_a_thai_name_is_set_smaller_rather_than_broken_between_syllables():
    title = set_in(style_of("stage", "th"), "แคคตัสแอสโตรกระดองเต่า", 700, 170)
    assert any("แอสโตรกระดอง" in run.text for run in title.runs)


def test_a_word_is_never_cut_to_make_it_larger():
    text = "Fancy the Hagstone Sculpture?"
    found = headline(style_of(), text, Box(0, 0, 440, 1200), key="Hagstone Sculpture")
    assert " ".join(run.text for row in found for run in row.runs) == text


def test_small_print_does_not_strand_the_words_before_a_comma():
    text = titles.plain(style_of(), "A low, rounded teapot in a glossy blue glaze", 860, 46, rows=4)
    assert text.runs[0].text != "A low,"


def test_no_row_begins_with_the_torn_end_of_a_long_loanword():
    assert rows("โล่วงรีรุ่นเอ็กเซลเลนซ์", "th")[-1] != "ลเลนซ์"


@pytest.mark.parametrize(
    ("text", "language", "stressed"),
    [("จานเพ้นท์ลายลาเวนเดอร์ 8 นิ้ว", "th", "ลาเวนเดอร์"), ("Everything engraved is free!", "en", "free!")],
)
def test_the_ribbon_is_not_spent_on_a_size_that_is_left_over(text, language, stressed):
    found = headline(style_of("stage", language), text, Box(0, 0, 936, 260), size=190)
    (ribbon,) = (row for row in found if len(row.parts) > 1)
    assert stressed in ribbon.runs[0].text


def test_no_row_before_the_key_ends_on_a_word_that_leads_into_it():
    found = headline(
        style_of(), "A matte black cup with a bright silver rim", Box(0, 0, 840, 570), key="bright silver rim"
    )
    assert found[0].runs[0].text == "A matte black cup"
