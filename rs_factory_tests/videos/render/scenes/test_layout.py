"""Whatever the row, the brand and the settings, the layout passes its gate."""

from dataclasses import replace
from datetime import date

import numpy as np
import pytest
from PIL import Image

from rs_factory.design.geometry import Box
from rs_factory.values import Contacts, Shape
from rs_factory_tests.design.looks import SHIPPED, shipped
from rs_factory_tests.media.making import save, trophy
from rs_factory_tests.support import make_brand, make_item, make_product
from rs_factory_tests.videos.render.scenes.plans import edit_of, elements, runs, words
from rs_factory_tests.videos.render.studio import failures

WORDY_BRAND = make_brand(
    name="The Bangkok Trophy, Medal & Engraving Company",
    contacts=Contacts(
        phone="+66 81 234 5678", line="@bangkok.trophy", website="www.trophy-medal.example.co.th"
    ),
)
OFFER = {"saving_percent": 37, "offer_ends": date(2027, 1, 31), "brand": WORDY_BRAND}
ROWS = {
    "thai offer": (
        make_product(
            name="ถ้วยรางวัลโลหะชุบทองพร้อมฐานไม้สักแท้สลักชื่อฟรีสำหรับงานกีฬาสี",
            language="th",
            price="12,500 บาท",
            old_price="19,900 บาท",
            saving="7,400 บาท",
            **OFFER,
        ),
        ("ปีนี้ใครจะได้ถ้วยใบนี้", "แข็งแรง เงางาม น้ำหนักดี", "เหลือ 12,500 บาท เมื่อสั่ง 2 ชิ้นขึ้นไป", "ทักไลน์มาได้เลย"),
    ),
    "long name, no price": (
        make_product(name="Extraordinarily Magnificent Championship Presentation Trophy Cup 45cm"),
        (
            "Mornings are better when the cup on your shelf makes you smile before the coffee does.",
            "Call us.",
        ),
    ),
}


@pytest.mark.parametrize("shape", Shape)
@pytest.mark.parametrize("kind", ["photo", "cut_out"])
@pytest.mark.parametrize("row", ROWS)
def test_every_shape_passes_with_a_large_hook_and_the_whole_product(plans, row, kind, shape):
    theme = SHIPPED[(list(Shape).index(shape) + len(row) + len(kind)) % 3]
    plan = plans.plan(*ROWS[row], sources=[getattr(plans, kind)])
    edit, frame = edit_of(plan, shape, theme), Box(0, 0, *shape.size())
    assert failures(edit.checks()) == {}
    assert max(run.size for run in runs(edit.views[0], "title")) >= 54
    for scene, view in zip(plan.scenes, edit.views, strict=True):
        if scene.role in ("hook", "offer") and not scene.part:
            (product,) = elements(view, "product")
            assert frame.holds(product.box)
            assert product.box.height > 1080 * 0.4


@pytest.mark.parametrize("theme", SHIPPED)
@pytest.mark.parametrize(
    ("background", "accent"),
    [
        ("#FFFFFF", "#FFFFFF"),
        ("#000000", "#000000"),
        ("#777777", "#787878"),
        ("#FFFF00", "#FFFFE0"),
        ("#00FF00", "#0000FF"),
        ("#FF00FF", "#FF0000"),
    ],
)
def test_text_can_be_read_in_any_colours(plans, theme, background, accent):
    brand = make_brand(background_colour=background, accent_colour=accent)
    product = make_product(
        price="1,250 baht", old_price="2,000 baht", saving="750 baht", **OFFER | {"brand": brand}
    )
    own = shipped(theme).model_copy(update={"background": background, "accent": accent})
    for look, source in ((shipped(theme), plans.cut_out), (own, plans.photo)):
        edit = plans.edit(product, ("Who won?", "Now 1,250 baht.", "Call."), theme=look, sources=[source])
        assert failures(edit.checks()) == {}


@pytest.mark.parametrize("shape", [Shape.SQUARE, Shape.WIDE])
@pytest.mark.parametrize("kind", ["photo", "cut_out"])
def test_a_thin_product_stands_beside_the_words_at_the_frames_height(plans, shape, kind):
    edit = plans.edit(sources=[getattr(plans, kind)], shape=shape)
    assert elements(edit.views[1], "product")[0].box.height > 1080 * 0.65


def test_a_busy_backdrop_is_faded_behind_the_text(plans, tmp_path):
    squares = (np.indices((8, 8)).sum(axis=0) % 2 * 255).astype(np.uint8)
    picture = save(Image.fromarray(squares).resize((400, 400), Image.Resampling.NEAREST), tmp_path / "a.png")
    edit = plans.edit(
        theme=shipped("stage").model_copy(update={"backdrop_image": picture}), sources=[plans.cut_out]
    )
    assert failures(edit.checks()) == {}
    assert np.asarray(edit.cover(None))[-8:].max() > 240


@pytest.mark.parametrize(
    "zone",
    [
        {"bottom": 0.2, "lower_right": 0},
        {"top": 0, "bottom": 0, "sides": 0, "lower_right": 0},
        {"top": 0.3, "bottom": 0.4, "sides": 0.2, "lower_right": 0.4},
    ],
)
def test_a_shops_own_safe_zone_is_kept(plans, zone):
    edit = plans.edit(video={"safe_zone": zone})
    assert failures(edit.checks()) == {}
    assert all(one.box.top >= zone.get("top", 270 / 1920) * 1920 - 1 for one in elements(edit.views[0]))


@pytest.mark.parametrize("count", [2, 7])
def test_a_collection_gives_each_product_its_own_photo_name_and_price(plans, count):
    items = tuple(
        make_item(id=str(n), name=f"Medal {'ABCDEFGH'[n]}", price=f"{n + 1}00 baht") for n in range(count)
    )
    sources = [replace(plans.source(trophy(), f"{n}.png"), item=n) for n in range(count)]
    lines = ("Gifts for the team.", *(f"{item.name}, {item.price.typed}." for item in items), "Message us.")
    plan = plans.plan(make_product(name="Gifts", items=items, format="reel"), lines, sources=sources)
    firsts = [n for n, scene in enumerate(plan.scenes) if scene.role == "item" and not scene.part]
    assert [plan.castings[n].source for n in firsts] == sources
    for shape in (Shape.TALL, Shape.SQUARE):
        edit = edit_of(plan, shape, "sale")
        assert failures(edit.checks()) == {}
        assert len(elements(edit.views[0], "product")) == min(count, 6)
        for item, index in zip(items, firsts, strict=True):
            assert {*item.name.upper().split(), str(item.price.lowest())} <= {
                *words(edit.views[index]).upper().split()
            }
