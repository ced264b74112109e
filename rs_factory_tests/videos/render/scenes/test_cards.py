"""Prices, testimonials, countdowns and the ticket say what the row says, and pass the layout gate in every shape."""

from dataclasses import replace

import av
import cv2
import pytest

from rs_factory.catalogue.testimonials import read_testimonial
from rs_factory.design.parts import Figure
from rs_factory.values import Contacts, Shape
from rs_factory.videos.render.ffmpeg import Ffmpeg
from rs_factory.videos.script.template import TemplateWriter
from rs_factory_tests.support import MemoryTakes, make_brand, make_product, make_settings
from rs_factory_tests.videos.render.scenes.plans import edit_of, elements, runs, words

SIZES = "S 35 cm: 350, M 42 cm: 450, L 50 cm: 550"
LONG = (
    "We ordered forty of them for sports day at very short notice, and they arrived on the Monday. "
    "The engraving was perfect. The children were so proud that two of them slept with theirs!"
)


def planned(plans, sources=None, **fields):
    product = make_product(**fields)
    return plans.plan(product, TemplateWriter().write(product, MemoryTakes()).lines, sources=sources)


def views_of(plan, *roles, shape=Shape.TALL, theme="stage"):
    """Lay out the first part of each scene that has one of the roles."""
    kept = [n for n, scene in enumerate(plan.scenes) if scene.role in roles and not scene.part]
    scenes = [
        replace(plan.scenes[n], parts=1, end=plan.scenes[n + plan.scenes[n].parts - 1].end) for n in kept
    ]
    edit = edit_of(replace(plan, scenes=scenes, castings=[plan.castings[n] for n in kept]), shape, theme)
    assert [check for check in edit.checks() if not check.passed] == []
    return edit.views


@pytest.mark.parametrize("shape", Shape)
@pytest.mark.parametrize(
    ("theme", "language", "price", "old_price", "shown"),
    [
        ("sale", "th", "เล็ก 350 / กลาง 450", "400/450", "เล็ก 400 ฿ 350 กลาง ฿ 450"),
        ("stage", "en", "1-99: 35, 100+: 29", "", "1-99 ฿ 35 100+ ฿ 29"),
    ],
)
def test_each_option_has_a_place_of_the_same_size(plans, shape, theme, language, price, old_price, shown):
    (view,) = views_of(
        planned(plans, language=language, price=price, old_price=old_price), "offer", shape=shape, theme=theme
    )
    assert words(view, "price") == shown
    assert len({(round(one.box.width), round(one.box.height)) for one in elements(view, "price")}) == 1


@pytest.mark.parametrize(
    ("fields", "shown"),
    [
        ({"price": "from 350"}, "From 350 baht"),
        ({"price": "$45/month"}, "$ 45 /month"),
        ({"price": "350", "old_price": "500", "offer_ends": "2099-01-15"}, "Until 15 Jan ฿ 500 ฿ 350"),
        ({"price": "1,250-12,500"}, "1,250-12,500"),
        ({"price": "2 for $15"}, "2 for $15"),
        ({"price": "\n".join(f"Size {n}: {n}0" for n in range(10, 40))}, "100-390 baht"),
    ],
)
def test_a_price_keeps_the_words_that_change_its_meaning(plans, fields, shown):
    assert shown in words(views_of(planned(plans, **fields), "offer")[0])


@pytest.mark.parametrize("shape", Shape)
def test_sizes_stand_on_one_floor_at_their_true_scale(plans, shape):
    (view,) = views_of(planned(plans, [plans.cut_out], price=SIZES, format="prices"), "hook", shape=shape)
    boxes = [one.box for one in elements(view, "product")]
    assert [box.height / boxes[-1].height for box in boxes] == pytest.approx([35 / 50, 42 / 50, 1])
    assert len({box.bottom for box in boxes}) == 1
    assert "size" in words(view, "title")


def test_without_a_cut_out_the_bars_are_to_scale_and_without_heights_nothing_is(plans):
    view, *_ = views_of(planned(plans, price=SIZES, format="prices"), "offer")
    bars = [
        [part for part in row.parts if isinstance(part, Figure)][-1].bounds.width
        for row in elements(view, "price")
    ]
    assert [bar / bars[-1] for bar in bars] == pytest.approx([35 / 50, 42 / 50, 1])
    (view,) = views_of(planned(plans, [plans.cut_out], price="Gold 350, Silver 450", format="prices"), "hook")
    assert len(elements(view, "product")) == 1
    assert "size" not in words(view)


def test_a_ladder_gives_one_more_price_at_each_step(plans):
    steps = views_of(planned(plans, price="1-49: 35, 50-99: 32, 100+: 29", format="prices"), "offer")
    assert [words(view, "price").count("?") for view in steps] == [2, 1, 0]


@pytest.mark.parametrize("shape", Shape)
def test_a_long_testimonial_is_shown_word_for_word_over_several_cards(plans, shape):
    plan = planned(plans, testimonial=read_testimonial(f"{LONG} - Ann")[0])
    hook, *cards = views_of(plan, "hook", "quote", shape=shape, theme="sale")
    assert words(hook, "title") == "“The engraving was perfect”"
    assert len(cards) > 1
    assert (
        "".join(run.text.replace("”", " ").strip("“") for card in cards for run in runs(card)[:-1]).strip()
        == LONG
    )


@pytest.mark.parametrize(("typed", "stars"), [("", 0), ("★★★☆☆", 3), ("5/5", 5)])
def test_only_the_stars_that_were_typed_are_gold(plans, typed, stars):
    for view in views_of(
        planned(plans, testimonial=read_testimonial(f"Lovely - Ann {typed}")[0]), "hook", "quote"
    ):
        figures = [part for one in elements(view) for part in one.parts if isinstance(part, Figure)]
        assert sum(len(figure.points) == 120 for figure in figures) == stars


@pytest.mark.parametrize(
    ("title", "banners"),
    [
        ("Three gifts", ["of 3 1 Cup", "of 3 2 Mug", "of 3 3 Pin"]),
        ("Top 4", ["of 3 1 Cup", "of 3 2 Mug", "of 3 3 Pin"]),
        ("Our top 3", ["No. 3 Pin", "No. 2 Mug", "No. 1 Cup"]),
    ],
)
def test_a_collection_is_ranked_only_if_its_title_ranks_it(plans, title, banners):
    items = tuple(make_product(name=name) for name in ("Cup", "Mug", "Pin"))
    sources = [replace(plans.photo, item=index) for index in range(3)]
    hook, *scenes = views_of(planned(plans, sources, name=title, items=items), "hook", "item")
    assert list(map(words, scenes)) == banners
    assert ("?" in words(hook, "decor")) == ("top" in title)


@pytest.mark.parametrize(
    ("shape", "contacts", "url", "opens"),
    [
        (Shape.TALL, Contacts(line="@cups"), "", "https://line.me/R/oaMessage/%40cups/?K7P2"),
        (
            Shape.SQUARE,
            Contacts(phone="02 123 4567"),
            "https://cups.example/ถ้วยรางวัลทอง",
            "&utm_content=K7P2",
        ),
    ],
)
def test_the_qr_code_can_be_scanned_from_the_encoded_video(plans, tmp_path, shape, contacts, url, opens):
    plan = planned(plans, brand=make_brand(contacts=contacts), url=url, post_code="K7P2")
    ticket = replace(plan, scenes=[replace(plan.scenes[-1], start=0, end=8)], castings=plan.castings[-1:])
    edit = edit_of(ticket, shape, short_side=1080)
    assert "K7P2" in words(edit.views[0]).split()
    with av.open(str(edit.encode(Ffmpeg(make_settings(tmp_path), tmp_path)))) as video:
        *_, last = video.decode(video=0)
    frame = last.to_ndarray(format="gray")
    # A camera that is held back from another phone's screen sees far fewer pixels than the video has.
    for seen in (frame, cv2.resize(frame, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)):
        assert cv2.QRCodeDetectorAruco().detectAndDecode(seen)[0].endswith(opens)


@pytest.mark.parametrize("url", ["", "https://cups.example/" + "ก" * 200])
def test_with_no_link_that_could_be_scanned_the_ticket_still_has_the_code_and_contacts(plans, url):
    plan = planned(plans, brand=make_brand(contacts=Contacts(phone="02 123 4567")), url=url, post_code="K7P2")
    assert "K7P2 Example Trophies 02 123 4567" in words(views_of(plan, "ticket")[0])


def test_a_video_that_opens_on_its_prices_still_shows_the_name(plans):
    plan = planned(plans, format="prices", price="1-49: $2.50, 50+: $1.80")
    hook, naming, *rest = plan.scenes
    naming = replace(naming, cue=naming.cue.model_copy(update={"headline": "Champion Cup"}))
    _, second, *_ = views_of(replace(plan, scenes=[hook, naming, *rest]), "hook", "feature")
    assert words(second, "title") == "Champion Cup"
