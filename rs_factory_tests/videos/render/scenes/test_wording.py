from dataclasses import replace
from datetime import date

import pytest
from PIL import Image

from rs_factory.design.subject import Subject
from rs_factory.values import Shape
from rs_factory.videos.on_screen import says_more
from rs_factory.videos.render.scenes.wording import listed_phrases
from rs_factory.videos.script import wording
from rs_factory.videos.script.phrasing import Phrasing
from rs_factory.videos.values import Cue
from rs_factory_tests.support import make_product
from rs_factory_tests.videos.render.scenes.plans import CUP, edit_of, elements, runs, words

OFFER = make_product(
    price="299 baht", old_price="599 baht", saving="300 baht", saving_percent=50, offer_ends=date(2027, 1, 31)
)


@pytest.fixture
def scene_of(plans):
    return lambda line, product=CUP: plans.edit(product, ("Who won?", line, "Call.")).views[1]


@pytest.mark.parametrize("language", ["en", "th"])
def test_the_templates_own_lines_add_nothing_to_their_facts(language):
    facts = {"name": "Cup", "the_name": "Cup", "price": "$20", "old_price": "$30", "date": "May 1st"}
    kinds = "NAMINGS PRICES REDUCED_PRICES OLD_PRICES AFTER_THE_PRICE OFFER_ENDS ITEMS REDUCED_ITEMS"
    lines = [line[language].format(**facts) for kind in kinds.split() for line in getattr(wording, kind)]
    assert [line for line in lines if says_more(line, facts.values())] == []


@pytest.mark.parametrize("line", ["From 250 baht.", "250 baht each.", "เริ่มต้น 250 บาท", "It is 1,250 baht."])
def test_a_word_that_changes_a_price_is_something_more(line):
    assert says_more(line, ["250 baht", "250 บาท"])


def test_an_offer_is_on_the_first_frame(plans):
    assert words(plans.edit(OFFER).views[0], "price") == "-50%"


def test_the_terms_of_a_price_are_shown_with_it(scene_of):
    assert "without engraving" in words(scene_of("It is 1,250 baht without engraving."))


def test_a_headline_is_stressed_inside_its_line_and_no_word_is_shown_twice(scene_of):
    scene = scene_of("It stands on a solid walnut base.")
    sizes = {word: run.size for run in runs(scene) for word in run.text.split()}
    assert words(scene) == "It stands on a solid walnut base"
    assert sizes["walnut"] > sizes["stands"] * 1.3


def named(plans, product, line, name):
    plan = plans.plan(product, ("Only 3 left?", line, "Call."), voice=5)
    scenes = [replace(scene, cue=Cue(role="feature", headline=name)) for scene in plan.scenes]
    return edit_of(replace(plan, scenes=scenes)).views[1]


def test_a_line_that_only_names_the_product_shows_the_name_alone(plans):
    assert words(named(plans, CUP, "Take a look at the Champion Cup.", "Champion Cup")) == "Champion Cup"


@pytest.mark.parametrize("naming", wording.NAMINGS, ids=lambda naming: naming.en)
def test_a_name_of_several_phrases_is_not_ticked(plans, naming):
    name = "โล่ไม้ ทรงเพชร พิมพ์ลายสี"
    product = make_product(name=name, language="th")
    scene = named(plans, product, Phrasing(product, 0).fill(naming), name)
    assert words(scene, "title").replace(" ", "") == name.replace(" ", "")


def test_a_list_of_features_is_ticked(scene_of):
    scene = scene_of("Soft leather, long fringe and a block heel.")
    assert [run.text for run in runs(scene)] == ["Soft leather", "Long fringe", "Block heel"]
    assert listed_phrases("เต้นได้ มีไฟ ไม่ใช้ถ่าน") == ["เต้นได้", "มีไฟ", "ไม่ใช้ถ่าน"]


@pytest.mark.parametrize(
    "line",
    [
        "Red, blue and green ribbons.",
        "Not for hot ovens, open grills, deep freezers.",
        "No added sugar, palm oil, food colouring.",
        "Palm oil, added sugar and animal fat free.",
        "ไม่ใส่สารกันเสีย สีผสมอาหาร น้ำตาล",
        "ปลอดสารตะกั่ว ปรอท แคดเมียม",
        "มาดูโล่ไม้ทรงเพชร พิมพ์ลายสี กัน",
        "สวยมาก ทนมาก นะคะ",
    ],
)
def test_a_list_whose_parts_do_not_stand_alone_stays_a_sentence(line):
    assert listed_phrases(line) == []


def test_letters_that_no_font_has_are_left_out_with_a_note(plans):
    (note,) = plans.edit(make_product(name="Cup 奖杯")).notes()
    assert "cannot show 奖杯" in note.en


@pytest.mark.parametrize("shape", Shape)
@pytest.mark.parametrize("name", ["หุ่นชักชายชรา", "มาการองกล่องเล็ก", "ชุดเดรสลายดอก"])
def test_a_thai_hook_breaks_before_the_products_name(plans, name, shape):
    product = make_product(name=name, language="th")
    scene = plans.edit(product, (f"ทำไมต้อง{name}", "ทักมาได้เลย"), shape=shape).views[0]
    assert runs(scene, "title")[0].text == "ทำไมต้อง"


def test_a_name_that_is_part_of_another_word_leaves_that_word_whole(plans):
    scene = plans.edit(make_product(name="กา", language="th"), ("ของฝากจากเกาะ", "ทักมาได้เลย")).views[0]
    assert "เกาะ" in words(scene, "title")


def test_a_ticked_thai_unit_keeps_its_dot():
    assert listed_phrases("กันแมลง ระบายอากาศดี กว้าง 35 ซม.") == ["กันแมลง", "ระบายอากาศดี", "กว้าง 35 ซม."]


def test_the_cover_leads_with_the_name_under_a_smaller_hook_unless_the_hook_was_typed(plans):
    lines = ("Found it!", "Call.")
    own, typed = (plans.edit(one, lines).views[0] for one in (CUP, CUP.model_copy(update={"hook": lines[0]})))
    assert (words(own, "caption"), words(own, "title")) == ("Found it!", CUP.name)
    assert runs(own, "title")[-1].size > runs(own, "caption")[0].size * 1.3
    assert words(typed, "title", "caption") == "Found it!"


@pytest.mark.parametrize("theme", ["sale", "stage"])
@pytest.mark.parametrize("shape", Shape)
def test_a_condition_is_never_cut_off_to_make_room_for_a_photo(plans, shape, theme):
    line = "Free engraving with your company logo, only on orders of ten or more pieces"
    noise = Image.effect_noise((45, 60), 80).resize((900, 1200)).convert("RGB")
    sources = [plans.source(noise, "full.jpg", Subject())]
    edit = plans.edit(CUP, ("Who won?", line, "Call."), sources=sources, shape=shape, theme=theme, voice=7)
    shown = [words(view).lower() for view in edit.views if "free" in words(view).lower()]
    assert shown
    assert all("only on orders" in text and "…" not in text for text in shown)


def test_a_cover_that_has_the_name_is_not_followed_by_the_name_again(plans):
    plan = plans.plan(CUP, ("Found it!", f"Check out the {CUP.name}.", "It shines.", "Call."))
    pairs = zip(plan.scenes, edit_of(plan).views, strict=True)
    assert [words(view, "title") for one, view in pairs if not one.part][:2] == [CUP.name, "It shines"]


def test_under_a_slow_voice_a_line_moves_on_and_the_price_keeps_its_place(plans):
    lines = (
        "Who won?",
        "Crocheted by hand from cotton yarn.",
        "Unbreakable.",
        "Yours for 1,250 baht.",
        "Call.",
    )
    plan = plans.plan(CUP, lines, voice=34)
    pairs = zip(plan.scenes, edit_of(plan).views, strict=True)
    shown = [(one.role, words(view), elements(view, "product")[0].window.product) for one, view in pairs]
    said = [text for role, text, _ in shown if role == "feature"]
    assert {"Crocheted by hand", "from cotton yarn", "Unbreakable", ""} <= set(said)
    first, *later = (one for one in shown if one[0] == "offer")
    assert set(later) == {first}
