from datetime import UTC

import pytest

from rs_factory.catalogue.heights import heights_of
from rs_factory.catalogue.products import read_product
from rs_factory.catalogue.testimonials import read_testimonial


@pytest.mark.parametrize(
    ("cell", "words", "name", "stars"),
    [
        ("Lovely cup. - Ann", "Lovely cup.", "Ann", 0),
        ("Lovely cup — Mary-Jane Lee, Head of PE ★★★★★", "Lovely cup", "Mary-Jane Lee, Head of PE", 5),
        ('⭐️⭐️⭐️⭐️ "Came in 3-5 days" – ann', "Came in 3-5 days", "ann", 4),
        ("“It arrived on Monday.” Ann B. (5 stars)", "It arrived on Monday.", "Ann B.", 5),
        ("Lovely cup - Ann 5/5", "Lovely cup", "Ann", 5),
        ("Lovely cup - Ann, 4.5 out of 5", "Lovely cup", "Ann", 4.5),
        ("Lovely cup - Ann - five stars", "Lovely cup", "Ann", 5),
        ("Lovely cup -- Ann *****", "Lovely cup", "Ann", 5),
        ("Lovely cup\r\n- Ann\r\n★★★☆☆", "Lovely cup", "Ann", 3),
        ("Lovely cup - Ann 4.8⭐", "Lovely cup", "Ann", 4.8),
        ("5 stars. Lovely cup - Ann", "Lovely cup", "Ann", 5),
        ("Great cup - would buy again", "Great cup - would buy again", "", 0),
        ("Great cup - fast delivery - Bob", "Great cup - fast delivery", "Bob", 0),
        ("Good value - 350 baht", "Good value - 350 baht", "", 0),
        ("Arrived quickly - no damage", "Arrived quickly - no damage", "", 0),
        ("Lovely cup.\n\nAnn", "Lovely cup.", "Ann", 0),
        ("Lovely cup - Ann - 12/05/2026", "Lovely cup", "Ann", 0),
        ("Lovely cup - Ann 081-234-5678", "Lovely cup", "Ann", 0),
        ("คุณเมย์ - สวยมากค่ะ", "สวยมากค่ะ", "คุณเมย์", 0),
        ("ชอบมากค่ะ ~ น้องฟ้า (ลูกค้า Shopee)", "ชอบมากค่ะ", "น้องฟ้า (ลูกค้า Shopee)", 0),
        ("It still looks new. - Anna 5 stars", "It still looks new.", "Anna", 5),
        ("It still looks new - Anna Lee four stars.", "It still looks new", "Anna Lee", 4),
        ("Lovely, I give it 5 stars", "Lovely, I give it 5 stars", "", 0),
        ("I give it 5 stars - Ann", "I give it 5 stars", "Ann", 0),
        ("Lovely, it came on 4/5 as promised - Ann", "Lovely, it came on 4/5 as promised", "Ann", 0),
        ("Love it ⭐ - Ann", "Love it", "Ann", 0),
        ("Cup ★★★★★ box ★★★ - Ann", "Cup box", "Ann", 0),
        ('Ann: "Just what we wanted"', "Just what we wanted", "Ann", 0),
        ('Great, it says "Champion" In Gold', 'Great, it says "Champion" In Gold', "", 0),
        ("สวยกว่าในรูปอีก - คุณเมย์ ⭐⭐⭐⭐⭐", "สวยกว่าในรูปอีก", "คุณเมย์", 5),
        ("ส่งไว แพ็กดีมาก-ครูอ้อย ๕ ดาว", "ส่งไว แพ็กดีมาก", "ครูอ้อย", 5),
        ("งานสวยมากค่ะ 5 ดาว — เมย์", "งานสวยมากค่ะ", "เมย์", 5),
        ("งานสวยมาก ให้ 5 ดาว - เมย์", "งานสวยมาก ให้ 5 ดาว", "เมย์", 0),
        ("สวยมาก - คุณภาพดี", "สวยมาก - คุณภาพดี", "", 0),
        ("สวยมาก 😍\nเด็กๆ ชอบ\nครูอ้อย โรงเรียนบ้านนา", "สวยมาก เด็กๆ ชอบ", "ครูอ้อย โรงเรียนบ้านนา", 0),
        ("สวยมาก (คุณเมย์)", "สวยมาก", "คุณเมย์", 0),
        ("สวยมาก จากคุณเมย์", "สวยมาก", "คุณเมย์", 0),
        ("คุณเมย์: ได้ของแล้วค่ะ", "ได้ของแล้วค่ะ", "คุณเมย์", 0),
    ],
)
def test_a_testimonial_is_read_word_for_word_with_only_the_stars_typed(cell, words, name, stars):
    found, notes = read_testimonial(cell)
    assert (found.words, found.name, found.stars, notes) == (words, name, stars, ())


@pytest.mark.parametrize(
    "cell",
    ["yes", "12", "4.8", "★★★★★", "ask Ann next week", "รอลูกค้าส่งมา", "https://a.example/good", "Good. " * 99],
)
def test_a_cell_that_is_no_testimonial_earns_a_note(cell):
    found, (note,) = read_testimonial(cell)
    assert found is None
    assert cell[:8] in note.th


def test_of_several_testimonials_the_first_is_used():
    found, (note,) = read_testimonial("Lovely cup - Ann ★★★★\nCame quickly - Bob ★★★★★")
    assert (found.words, found.name, found.stars) == ("Lovely cup", "Ann", 4)
    assert "first" in note.en


@pytest.mark.parametrize(
    ("words", "highlight"),
    [
        ("We ordered forty for sports day. The children loved them!", "The children loved them!"),
        ("I would not call it cheap, beautiful, or quick to arrive at all", ""),
        ("สั่งไปงานกีฬาสีของโรงเรียน 40 ใบ งานสวยกว่าในรูปอีก ได้ของวันจันทร์", "งานสวยกว่าในรูปอีก"),
    ],
)
def test_the_words_shown_large_are_a_whole_phrase_that_keeps_its_sense(words, highlight):
    assert read_testimonial(f"{words} - Ann")[0].highlight == highlight


@pytest.mark.parametrize(
    ("price", "description", "heights"),
    [
        ("เล็ก 35 ซม. 350 / ใหญ่ 50 ซม. 550", "", [35, 50]),
        ("10 inch: 350, 20 inch: 550", "", [25.4, 50.8]),
        ("S 350, M 450, L 550", "It comes 35, 42 and 50 cm tall.", [35, 42, 50]),
        ("350/450/550", "มี 3 ขนาด สูง 35, 42 และ 50 ซม.", [35, 42, 50]),
        ("ใหญ่ 550 / เล็ก 350", "เล็ก สูง 35 ซม.\nใหญ่ สูง 50 ซม.", [50, 35]),
        ("L 550, S 350", "Sizes: 35 and 50 cm.", []),
        ("S 350, M 450, L 550", "Sizes: 35 and 50 cm.", []),
        ("S 350, L 550", "The base comes in sizes of 8 and 10 cm.", []),
        ("10x15 cm: 350, 20x30 cm: 550", "", []),
        ("S 36 mm: 350, L 42 mm: 550", "", []),
        ("S 350, L 550", "", []),
    ],
)
def test_sizes_have_heights_only_when_each_is_beyond_doubt(price, description, heights):
    product = read_product("a", {"price": price, "description": description}, UTC)
    assert product.price.kind == "sizes"
    assert [height.centimetres for height in heights_of(product, "en")] == heights


@pytest.mark.parametrize(
    ("cell", "highlight"),
    [
        (
            "My son takes it everywhere, and it still looks new after ten washes. - Ann 5/5",
            "My son takes it everywhere",
        ),
        ("The box came dented, but the cup inside did not have a single mark. - Ann 5/5", ""),
    ],
)
def test_a_phrase_without_praise_is_shown_large_only_if_the_rest_takes_nothing_back(cell, highlight):
    assert read_testimonial(cell)[0].highlight == highlight
