import pytest

from rs_factory.text import numbers, speaking_seconds
from rs_factory.videos.script.claims import public_facts
from rs_factory.videos.script.occasions import occasion_openings
from rs_factory_tests.support import make_brand, make_product
from rs_factory_tests.videos.script.test_template import OFFER

WEEK = {
    "en": {
        "Gold Cup": "A classic cup with a mirror gold finish. For golf tournaments.",
        "Star Award": "Cast in solid brass. Made for the employee of the year.",
        "Crystal Plaque": "Cut and polished by hand. A retirement keepsake.",
        "Finisher Medal": "Heavy zinc alloy on a woven ribbon.",
        "Walnut Shield": "It has room for twelve names.",
        "Acrylic Block": "Printed in full colour.",
        "Pewter Tray": "",
    },
    "th": {
        "ถ้วยทองคลาสสิก": "ผิวทองเงาเหมือนกระจก เหมาะกับการแข่งขันกอล์ฟ",
        "รางวัลดาวทอง": "หล่อจากทองเหลืองทั้งชิ้น เหมาะมอบให้พนักงานดีเด่น",
        "โล่คริสตัล": "เจียระไนด้วยมือทุกเหลี่ยม เป็นที่ระลึกวันเกษียณ",
        "เหรียญงานวิ่ง": "ซิงค์อัลลอยพร้อมสายคล้องคอ",
        "โล่ไม้สัก": "สลักชื่อได้สิบสองคน",
        "แท่นอะคริลิค": "พิมพ์สีสวยคมชัด",
        "ถาดพิวเตอร์": "",
    },
}


@pytest.mark.parametrize("language", WEEK)
def test_a_week_of_products_does_not_open_alike_and_claims_no_number(write, language):
    titles = set()
    for name, description in WEEK[language].items():
        row = {"language": language, "name": name, "description": description, "price": "500 baht"}
        script = write(**row)
        titles.add(script.cues[0].headline.replace(name, ""))
        assert name in " ".join(script.lines[:2])
        assert public_facts(make_product(**row)).unfounded(script.text) == ([], [])
    assert len(titles) >= 6


@pytest.mark.parametrize("language", WEEK)
def test_each_new_take_and_each_variant_opens_in_a_new_way(write, language):
    name, description = next(iter(WEEK[language].items()))
    row = {"language": language, "name": name, "description": description}
    assert len({write(take, **row).lines[0] for take in range(1, 7)}) == 6
    assert len({write(variant=number, **row).lines[0] for number in range(6)}) == 6


@pytest.mark.parametrize("language", WEEK)
@pytest.mark.parametrize("take", range(1, 6))
def test_an_offer_is_the_title_and_is_heard_within_three_seconds(write, language, take):
    script = write(take, language=language, **OFFER)
    (amount,) = numbers(script.cues[0].headline)
    assert amount in {33, 99, 200}
    assert speaking_seconds(script.lines[0].partition(str(amount))[0], language, make_brand()) < 2


@pytest.mark.parametrize(
    "sentence",
    [
        "Not meant for weddings.",
        "It has won three awards.",
        "In a gift box.",
        "ได้รับเหรียญรางวัลระดับโลก",
        "ไม่เหมาะกับงานแต่ง",
    ],
)
def test_an_occasion_that_the_row_does_not_offer_is_not_used(sentence):
    assert occasion_openings([sentence]) == ()
    assert occasion_openings([sentence, "For a birthday."])[0].en == "A birthday coming up?"


def test_what_the_brand_gives_free_opens_only_a_few_of_its_videos(write):
    brand = make_brand(facts=("We engrave your name for free.",))
    hooks = [write(name=f"Tray {number}", price="500 baht", brand=brand).lines[0] for number in range(40)]
    assert 0 < hooks.count(brand.facts[0]) <= 10


@pytest.mark.parametrize(
    ("language", "sentence"),
    [("en", "Order two days ahead."), ("en", "Wipe clean with a cloth."), ("th", "สั่งล่วงหน้าสามวันนะ")],
)
def test_how_to_order_or_care_for_it_is_no_opening(write, language, sentence):
    scripts = [write(name=f"Cake {n}", description=sentence, language=language) for n in range(6)]
    assert all(sentence in script.lines[1:] for script in scripts)


@pytest.mark.parametrize("sentence", ["Black square base.", "Amber glass border."])
def test_a_lesser_part_is_no_opening(write, sentence):
    assert all(write(take, description=sentence).lines[0] != sentence for take in range(1, 9))
