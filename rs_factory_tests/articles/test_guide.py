"""The draft that needs no account says what the shop said, and nothing private."""

import pytest

from rs_factory.articles.draft.gate import run_gate
from rs_factory.articles.draft.guide import write_guide
from rs_factory.articles.page.markdown import Body
from rs_factory.articles.research.own_facts import own_facts
from rs_factory.articles.values import Topic
from rs_factory.catalogue.products import Product
from rs_factory.errors import RowError
from rs_factory_tests.articles.topics import FACTS
from rs_factory_tests.support import make_brand, make_item

PUBLIC = """\
# Example Trophies
## Caring for a trophy
Dust it with a dry cloth, and keep it out of the sun.
## Delivery
Parcels leave on Mondays.
## FAQ
Q: Can I collect my order?
A: Yes, from the workshop.
## การดูแลถ้วย
เช็ดด้วยผ้าแห้งเนื้อนุ่ม และอย่าวางไว้กลางแดดเป็นเวลานาน
"""
PRIVATE = """\
## Ordering
We buy each cup from a potter for 120 baht.
If a customer haggles, go down to 300.
## Caring for an award (team only, not for the website)
Khun Somchai, 089-111-2222, still owes for his award.
## FAQ
Q: Can I haggle?
A: Yes, if you are caring.
## การดูแลถ้วย
รับถ้วยมาจากโรงงานใบละ 120 บาท
"""


def guide(subject="Choosing a cup", public="", language="en", **fields):
    brand = make_brand(public=public, knowledge=PRIVATE)
    topic = Topic(id="t", subject=subject, language=language, brand=brand, **fields)
    research = own_facts(topic, for_a_model=False)
    draft = run_gate(write_guide(topic, research), topic, research, lambda *_: "")
    assert draft.problems == ()
    return draft.body


def test_public_text_alone_is_enough_and_only_its_part_on_the_topic_is_used():
    body = guide("Caring for your award", PUBLIC)
    assert "## Caring for a trophy\n\nDust it with a dry cloth" in body
    assert "### Can I collect my order?\n\nYes, from the workshop." in body
    assert [word for word in ("potter", "haggle", "Somchai", "Mondays", "เช็ด") if word in body] == []


def test_thai_public_text_is_found_for_a_thai_topic():
    body = guide("วิธีดูแลถ้วยให้เงานาน", PUBLIC, "th")
    assert "เช็ดด้วยผ้าแห้ง" in body
    assert "Dust" not in body
    assert "120" not in body


def test_private_knowledge_gives_an_article_nothing_to_say():
    with pytest.raises(RowError, match=r"too little to say.*public\.md"):
        guide("Caring for your award")


@pytest.mark.parametrize("facts", ["", "Cups are nice.", "Is it heavy?", "<p></p> 🏆"])
def test_public_text_of_other_things_is_no_padding(facts):
    with pytest.raises(RowError, match="too little to say"):
        guide("Medals for a marathon", PUBLIC, facts=facts)


@pytest.mark.parametrize(
    "typed",
    [
        "Size:\nSmall cups suit desks.\nTall cups suit stages.\nIs it heavy?\nNo, a child can lift it.",
        "## Size\r\n\r\n- Small cups suit desks.\r\n- Tall cups suit stages.\r\n\r\n"
        "Is it heavy? No, a child can lift it.",
        "##\xa0Size\n-\xa0Small cups suit desks.\nTall cups suit stages.\nIs it heavy?\xa0No, a child can lift it.",
        "**Size**\n* Small cups suit desks.\n* Tall cups suit stages.\nQ: Is it heavy?\nA: No, a child can lift it.",
        "Size:\n• Small cups suit desks.\nIs it heavy?\nNo, a child can lift it.\n• Tall cups suit stages.",
        "<p>Size:</p><ul><li>Small cups suit desks.</li><li>Tall cups suit stages.</li></ul>"
        "Is it heavy?<br>No, a child can lift it.",
    ],
)
def test_facts_give_the_same_article_however_they_are_typed(typed):
    assert guide(facts=typed).startswith(
        "Choosing a cup: advice from Example Trophies.\n\n## Size\n\n- Small cups suit desks.\n- Tall cups suit stages."
        "\n\n## Common questions\n\n### Is it heavy?\n\nNo, a child can lift it.\n\n## Ordering"
    )


@pytest.mark.parametrize("line", ["สายสะพายทำจากผ้าไหม", "ราคาไม่แพงเท่าไหร่", "ใช้เวลาทำไม่กี่วัน"])
def test_a_thai_statement_that_ends_like_a_question_is_none(line):
    assert "###" not in guide("ถ้วย", language="th", facts=f"{line}\nฐานหินมีน้ำหนัก วางแล้วมั่นคง ไม่ล้มง่าย")


@pytest.mark.parametrize(
    "name", ["A | B", "*Star* _cup_", "[gallery] <b>x", "1. Cup", "# Cup #", "R&amp;D \\ `x`"]
)
def test_a_products_name_stays_text(name):
    sections = Body(
        guide(items=(make_item(id="a", name=name, description="It shines.", price="5 baht"),))
    ).sections
    assert sections[1] == (name, f"It shines.\nProduct\nPrice\n{name}\n5 baht")


@pytest.mark.parametrize(
    "prices", [("$5", "900 baht"), ("5 baht", ""), ("5 baht each", "9 baht"), ("from 5", "9")]
)
def test_prices_that_do_not_compare_give_no_range(prices):
    items = tuple(make_item(id=f"p{at}", name="Cup", price=price) for at, price in enumerate(prices))
    assert "Prices run" not in guide(items=items)


def test_twenty_long_products_fit_a_cell_in_whole_sentences():
    description = "This trophy has a fine finish and a firm base. " * 200
    items = tuple(Product(id=f"p{at}", name=f"Trophy {at}", description=description) for at in range(20))
    body = guide("Trophy", items=items, facts=FACTS)
    assert len(body) <= 16_000
    assert body.count("firm base.\n") == 20


def test_of_a_description_in_two_languages_the_articles_own_is_used():
    item = Product(
        id="a", name="Cup", description="ถ้วยทรงคลาสสิก ตั้งบนฐานไม้\nA classic cup on a wooden base.\n32 cm"
    )
    assert "## Cup\n\nA classic cup on a wooden base.\n\n32 cm" in guide(items=(item,))


def test_a_list_is_not_split_for_an_opening():
    assert guide("Which cup is best?", facts=FACTS).startswith(
        "Which cup is best? Here is advice from Example Trophies.\n\n## What to know\n\n- A cup with handles"
    )


@pytest.mark.parametrize(
    ("facts", "shown"),
    [
        (
            "1) Pick a design\n2) Send the names\nMore at https://cups.example/how_to",
            "1. Pick a design\n2. Send the names\n\nMore at <https://cups.example/how_to>",
        ),
        (
            "5 cm for kids; 6 cm for schools; ribbons in any colour",
            "- 5 cm for kids\n- 6 cm for schools\n- Ribbons in",
        ),
        (
            "Plaques last for decades. Most firms choose wood.",
            "Plaques last for decades. Most firms choose wood.",
        ),
    ],
)
def test_steps_lists_and_a_lone_paragraph_keep_their_form_under_a_heading(facts, shown):
    assert f"## What to know\n\n{shown}" in guide(facts=facts)


def test_a_marketplaces_notices_emoji_and_hashtags_stay_out():
    description = "🏆 A resin golfer on a black base. Please follow our shop!\n#golf #trophy\nกดติดตามร้านรับโค้ด"
    body = guide(items=(Product(id="a", name="Golfer", description=description),))
    assert "## Golfer\n\nA resin golfer on a black base.\n\n## Ordering" in body


def test_the_shops_own_trade_is_a_topic_for_its_general_facts():
    public = "## Facts\n- Every piece is polished by hand.\n- There is no minimum order."
    assert "## What to know\n\n- Every piece is polished" in guide("How to choose a trophy", public)
