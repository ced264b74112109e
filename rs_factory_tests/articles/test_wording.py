"""An article keeps the sense of the lines that it rearranges."""

import pytest

from rs_factory.catalogue.products import Product
from rs_factory.errors import RowError
from rs_factory_tests.articles.test_guide import guide
from rs_factory_tests.support import make_item


@pytest.mark.parametrize(
    ("language", "metal", "wood", "question", "yes", "rack", "no"),
    [
        (
            "en",
            "Metal cups",
            "Wooden cups",
            "Can it go in the dishwasher?",
            "Yes.",
            "Use the top rack.",
            "No.",
        ),
        ("th", "ถ้วยโลหะ", "ถ้วยไม้", "เข้าเครื่องล้างจานได้ไหม", "ได้", "วางชั้นบนเท่านั้น", "ไม่ได้"),
    ],
)
def test_a_question_keeps_its_heading_and_all_of_its_answer(language, metal, wood, question, yes, rack, no):
    care = "Wipe them with a dry cloth after use." if language == "en" else "เช็ดด้วยผ้าแห้งเนื้อนุ่มทุกครั้งหลังใช้งาน"
    facts = f"{metal}:\n{care}\n{question}\n{yes}\n{rack}\n{wood}:\n{question}\n{no}"
    body = guide(metal, language=language, facts=facts)
    assert f"### {metal}: {question}\n\n{yes}\n\n{rack}\n\n### {wood}: {question}\n\n{no}" in body


def test_a_code_after_a_hash_stays_in_its_sentence():
    item = Product(id="a", name="Pin", description="Item #AB1234 is a #steel pin. It suits shade #N21 #pins")
    assert "Item #AB1234 is a steel pin. It suits shade #N21\n" in guide(items=(item,))


@pytest.mark.parametrize(
    ("language", "fields", "facts", "named"),
    [
        ("en", {"name": "ถ้วยทอง", "description": "A gold cup."}, "", "the name of a"),
        ("en", {"description": "ตั้งบนฐานไม้"}, "", "the description of a"),
        ("en", {"price": "ฐานไม้ 350 / ฐานหิน 550"}, "", "the price of a"),
        ("en", {"price": "450"}, "Cups suit schools.\nขัดเงาด้วยมือ", "facts"),
        ("th", {"description": "A classic cup on a wooden base."}, "", "the description of a"),
    ],
)
def test_the_guide_stops_where_it_would_mix_languages(language, fields, facts, named):
    item = make_item(**{"id": "a", "name": "Gold Cup"} | fields)
    with pytest.raises(RowError, match=f"does not translate.*{named}"):
        guide("Cups" if language == "en" else "ถ้วยรางวัล", language=language, items=(item,), facts=facts)


def test_a_thai_guide_keeps_english_names_and_an_english_one_has_no_thai_line():
    item = Product(id="a", name="Gold Cup", description="A classic cup on wood.\nสูง 30 ซม.\nUSB Type-C")
    thai, english = (
        guide(topic, language=code, items=(item,)) for topic, code in (("ถ้วย", "th"), ("Cups", "en"))
    )
    assert ["Gold Cup" in thai, "USB Type-C" in thai, "classic" in thai] == [True, True, False]
    assert english.isascii()
