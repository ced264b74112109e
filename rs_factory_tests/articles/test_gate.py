"""Each rule of the gate fails a draft that breaks it, in English and in Thai."""

import pytest

from rs_factory.articles.draft.gate import run_gate, similarity, sketch_of
from rs_factory.articles.values import ArticleDraft, Research, Search, Topic
from rs_factory.sheet.cells import key
from rs_factory_tests.articles.topics import FACTS, THAI_FACTS
from rs_factory_tests.support import make_brand, make_item

SNIPPETS = (
    "Rival Awards has supplied gleaming cups to champions across the whole country.",
    "ร้านของเราจำหน่ายโล่และเหรียญคุณภาพดีให้หน่วยงานทั่วประเทศมายาวนาน",
    "A cup with handles is easy for two children to lift together.",
)
PUBLIC = "## Facts\nEngraving is free. See cups.example/care.\nWe do not give refunds.\nไม่มีส่วนลด\nIt takes 4-6 days."
KNOWLEDGE = (
    "## What not to say\nThat we give a 5 year warranty.\n"
    "## Internal\nThe bases come from a workshop behind the old market.\nฐานทุกชิ้นรับมาจากโรงงานหลังตลาดเก่าในราคาส่ง"
)
ITEMS = (
    make_item(id="a", name="Gold Cup", description="On walnut.", price="1,250 baht"),
    make_item(id="b", name="Star", price="890 baht"),
)


def failures(extra, language="en", twin="", title=None):
    facts, keyword = (FACTS, "school trophy") if language == "en" else (THAI_FACTS, "ถ้วยกีฬาสี")
    brand = make_brand(banned_claims=("solid brass", "ทองเหลืองล้วน"), knowledge=KNOWLEDGE, public=PUBLIC)
    topic = Topic(id="t", subject=keyword, language=language, brand=brand, facts=facts, items=ITEMS)
    draft = ArticleDraft(title=title or keyword, body=f"{facts}\n\n{extra}", author="a model")
    found = run_gate(draft, topic, Research(search=Search(snippets=SNIPPETS)), lambda *_: twin)
    assert len(found.problems) == sum(not check.passed for check in found.checks)
    return [check.name for check in found.checks if not check.passed]


@pytest.mark.parametrize(
    ("extra", "language"),
    [
        ("The Gold Cup is 1250 baht, and engraving is free. Feel free to ask.", "en"),
        ("Call [us](tel:0812345678) on 081 234 5678, add @example, or see https://cups.example/care.", "en"),
        ("### Star\n\nIt costs 890 baht.", "en"),
        ("There are no refunds. Allow 4 to 6 working days.", "en"),
        ("Brass is heavier than resin.\n\n### Gold Cup\n\nIts base is walnut.", "en"),
        ("ร้านไม่รับคืนเงิน ใช้เวลา 6 วัน", "th"),
        ("A school trophy should last. " * 3, "en"),
        ("ราคา ๘๙๐ บาท สลักฟรี สามารถสั่งได้เลย", "th"),
    ],
)
def test_what_the_inputs_give_passes(extra, language):
    assert failures(extra, language) == []


@pytest.mark.parametrize(
    ("rule", "extra", "language"),
    [
        ("numbers", "It is 30 cm tall.", "en"),
        ("numbers", "We have made trophies for twenty years.", "en"),
        ("numbers", "### Star\n\nIt costs 1,250 baht.", "en"),
        ("numbers", "![A cup, 5 kg](a.jpg)", "en"),
        ("numbers", "เปิดมานานกว่ายี่สิบปี", "th"),
        ("numbers", "สูง๓๐ซม.", "th"),
        ("numbers", "It is ready in 3 days.", "en"),
        ("numbers", "Save 3% today.", "en"),
        ("numbers", "ร้านเปิดมาแล้ว3ปี", "th"),
        ("claims", "Ask for a refund at any time.", "en"),
        ("claims", "สั่งวันนี้รับส่วนลด", "th"),
        ("claims", "### Star\n\nIts base is walnut.", "en"),
        ("claims", "### Gold Cup\n\nตัวถ้วยทำจากทองเหลือง", "th"),
        ("privacy", "Our bases come from a workshop behind the old market.", "en"),
        ("privacy", "ฐานทุกชิ้นรับมาจากโรงงานหลังตลาดเก่าในราคาส่ง", "th"),
        ("claims", "It is Solid-Brass.", "en"),
        ("claims", "It has a warranty.", "en"),
        ("claims", "Our best-selling cup.", "en"),
        ("claims", "With free shipping.", "en"),
        ("claims", "ทำจากทองเหลืองล้วน", "th"),
        ("claims", "ทางร้านรับประกันทุกชิ้น", "th"),
        ("links", "See [more](https://rival.example/cups).", "en"),
        ("links", "See cups.example/sale or www.rival.com.", "en"),
        ("links", "Write to sales@rival.example", "en"),
        ("links", "ดูเพิ่มที่rival.co.thได้เลย", "th"),
        ("links", "แอดไลน์@rivalได้เลย", "th"),
        ("copying", "We have supplied gleaming cups to champions, across the whole land.", "en"),
        ("copying", "เราจำหน่ายโล่และเหรียญ คุณภาพดีให้หน่วยงานทั่วประเทศ", "th"),
        ("keyword", "A School Trophy is best. " * 7, "en"),
        ("keyword", "ถ้วยกีฬาสีสวยถ้วยกีฬาสีทนถ้วย กีฬาสีเงา" * 3, "th"),
        ("language", "ถ้วยใบนี้สวยและทนทานมาก เหมาะกับงานของโรงเรียนและบริษัท", "en"),
        ("length", "Cups are good. " * 1100, "en"),
    ],
    ids=lambda value: value[:20],
)
def test_a_draft_that_breaks_a_rule_fails_that_rule(rule, extra, language):
    assert failures(extra, language) == [rule]


def test_the_title_is_measured_too():
    assert failures("", title="10 tips for a school trophy") == ["numbers"]


def test_a_twin_fails_the_draft():
    assert failures("", twin="t0") == ["duplicate"]


@pytest.mark.parametrize(
    ("text", "old", "new", "other"),
    [(FACTS, "heavy", "stone", SNIPPETS[0]), (THAI_FACTS, "หิน", "ไม้", SNIPPETS[1])],
)
def test_a_changed_word_or_order_leaves_a_text_its_twin(text, old, new, other):
    def alike(changed):
        return similarity(sketch_of(key(text)), sketch_of(key(changed)))

    assert alike("\n".join(reversed(text.replace(old, new).splitlines()))) > 0.55 > alike(other)
