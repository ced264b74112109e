from collections import Counter

import pytest

from rs_factory.text.headlines import width
from rs_factory.videos.reading import for_reading, line_seconds
from rs_factory.videos.script import writer_for
from rs_factory.videos.values import END_CARD_SECONDS, Cue, Script
from rs_factory_tests.support import MemoryTakes, make_brand, make_product, make_settings
from rs_factory_tests.videos.script.test_openings import WEEK

FACTS = {
    "en": ("We engrave your name for free.", "Every trophy is polished by hand.", "Family run since 1990."),
    "th": ("สลักชื่อให้ฟรีทุกชิ้น", "ขัดเงาด้วยมืออย่างประณีต", "ร้านของครอบครัวเราเอง"),
}
PRICES = [{}, {"price": "450 baht"}, {"price": "S 350, M 450, L 550"}, {"price": "200", "old_price": "299"}]


@pytest.fixture(scope="module", params=WEEK)
def month(request, tmp_path_factory):
    language, writer = request.param, writer_for(make_settings(tmp_path_factory.mktemp("factory")))
    brand, rows = make_brand(facts=FACTS[language]), list(WEEK[language].items())
    products = [
        make_product(
            name=f"{name} {day}", description=description, language=language, brand=brand, **PRICES[day % 4]
        )
        for day in range(30)
        for name, description in [rows[day % 7]]
    ]
    return [(product, writer.write(product, MemoryTakes())) for product in products]


def test_with_no_voice_a_video_lasts_twelve_to_eighteen_seconds_and_keeps_its_name_and_price(month):
    for product, written in month:
        script = for_reading(written, product)
        assert 12 <= sum(line_seconds(script, product)) + END_CARD_SECONDS <= 17.01
        assert product.name in script.text
        offer = [line for line, cue in zip(written.lines, written.cues, strict=True) if cue.role == "offer"]
        assert set(offer) <= set(script.lines)
        assert max(width(line) for line in script.lines if line not in offer) <= 48


@pytest.mark.parametrize("read", [False, True])
def test_thirty_rows_differ_in_their_openings_and_in_the_brand_facts_that_they_use(month, read):
    scripts = [for_reading(script, product) if read else script for product, script in month]
    openings = Counter(script.lines[0] for script in scripts)
    assert len(openings) >= 18
    assert max(openings.values()) <= 4
    for fact in month[0][0].brand.facts:
        assert 0 < sum(fact[:-1] in script.text for script in scripts) <= 15


@pytest.mark.parametrize("before", range(6))
def test_a_claim_is_never_shown_without_the_condition_on_the_next_line(before):
    middle = [*["Walnut base"] * before, "We deliver it today.", "Only on orders of ten."]
    cues = Cue(role="hook"), *(Cue(role="feature", headline=line[:11]) for line in middle), Cue(role="call")
    script = Script(lines=("Look!", *middle, "Order now"), cues=cues, post_text="", author="claude")
    text = for_reading(script, make_product()).text
    assert ("We deliver" in text) == ("\n".join(middle[-2:]) in text) == ("Only" in text) == (before < 4)


def test_when_time_is_short_what_the_photos_cannot_show_is_kept():
    middle = [*["A walnut base"] * 6, "With your name"]
    cues = Cue(role="hook"), *(Cue(role="feature", headline=line) for line in middle), Cue(role="call")
    script = Script(lines=("Look!", *middle, "Order now"), cues=cues, post_text="", author="claude")
    lines = for_reading(script, make_product()).lines
    assert (len(lines) < len(script.lines), "With your name" in lines) == (True, True)


def test_the_contents_of_a_set_are_shown_all_or_not_at_all():
    contents = "ผืนใหญ่ 1 ผืน ผืนเล็ก 3 ผืน"
    cues = Cue(role="hook"), Cue(role="feature", headline="ผืนใหญ่ 1 ผืน"), Cue(role="call")
    script = Script(lines=("ดูเลย", contents, "ทักมา"), cues=cues, post_text="", author="test")
    assert contents in for_reading(script, make_product(language="th")).lines
