"""Each rule of the gate is broken in turn, in a real layout, and must fail alone."""

from dataclasses import replace

import pytest
from PIL import Image

from rs_factory.design import regions
from rs_factory.design.checks import check_layouts
from rs_factory.design.geometry import Box
from rs_factory.design.parts import Bitmap, Element
from rs_factory.design.photos import Picture
from rs_factory.design.safe_area import safe_area
from rs_factory.design.subject import Subject
from rs_factory.errors import RowError
from rs_factory.settings.sections import SafeZone
from rs_factory.values import Shape
from rs_factory.videos.finishing import require_passed
from rs_factory.videos.render.scenes.choosing import unread
from rs_factory.videos.values import Video
from rs_factory_tests.design.looks import over_trophy, style_of
from rs_factory_tests.videos.render.studio import failures


@pytest.fixture(scope="module")
def layout():
    photo = {
        "image": Image.new("RGB", (900, 1600), (70, 80, 60)),
        "subject": Subject(box=Box(0.3, 0.5, 0.7, 0.9)),
    }
    return over_trophy("ผู้ใหญ่สุดภูมิใจ ที่นี่ซื้อได้ทั้งนั้น", style_of("stage", "th").level(), side="top", **photo)


def failed(layout, *elements):
    changed = replace(layout, elements=elements)
    return failures(check_layouts([changed], safe_area(Shape.TALL, SafeZone())))


def with_runs(row, **changes):
    return Element.of("title", [replace(run, **changes) for run in row.runs])


def test_the_layout_as_it_was_made_passes_though_its_words_lie_on_the_photo(layout):
    photo, _, *rows = layout.elements
    assert failed(layout, *layout.elements) == {}
    assert photo.window.box.overlaps(rows[-1].box)


def test_words_that_reach_into_the_products_box_fail(layout):
    photo, scrim, *rows = layout.elements
    higher = replace(photo, upright=replace(photo.upright, top=rows[-1].box.bottom - 3))
    assert failed(layout, higher, scrim, *rows).keys() == {"product_clear"}


def test_contrast_is_measured_on_the_photo_itself(layout):
    photo, _, row, *_ = layout.elements

    def on(colour):
        picture = Picture(lambda: Image.new("RGB", (90, 160), colour))
        return replace(photo, parts=(Bitmap(picture, picture.whole, layout.backdrop.frame),))

    assert (failed(layout, on("black"), row), failed(layout, on("white"), row).keys()) == ({}, {"contrast"})


def test_a_tone_mark_that_touches_the_row_above_fails(layout):
    *under, above, below = layout.elements
    # The rows' letters are still apart: only the marks between them meet.
    raised = below.moved(0, above.box.bottom - below.box.top - 3)
    assert raised.runs[0].y - 0.75 * raised.runs[0].size > above.runs[0].y
    assert failed(layout, *under, above, raised).keys() == {"text_whole"}
    assert failed(layout, *under, Element.of("title", above.runs + raised.runs)).keys() == {"text_whole"}


def test_a_tone_mark_that_is_clipped_fails(layout):
    *under, row = layout.elements
    clipped = replace(row, upright=replace(row.upright, top=row.runs[0].ink.top + 6))
    assert failed(layout, *under, clipped).keys() == {"text_whole"}


@pytest.mark.parametrize(("text", "tip", "passes"), [("MM", 30, True), ("MM", 150, False), ("มม", 30, False)])
def test_a_product_may_hide_a_little_of_a_letter_but_nothing_of_a_thai_one(layout, text, tip, passes):
    style = style_of()
    word = Element.of("title", [style.run(text, style.font, 300).moved(200, 600)])
    picture, box = Picture(lambda: Image.new("RGB", (50, 50))), Box(210, 600 - tip, 290, 900)
    product = Element("product", (Bitmap(picture, picture.whole, box),), box)
    assert failed(layout, word, product).keys() == (set() if passes else {"text_whole"})


def test_text_that_is_lost_on_its_plate_fails(layout):
    *under, row = layout.elements
    assert failed(layout, *under, with_runs(row, behind=row.runs[0].colours)).keys() == {"contrast"}


def test_small_type_fails_and_is_named(layout):
    *under, row = layout.elements
    assert failed(layout, *under, with_runs(row, size=29).moved(20, 0)) == {
        "type_size": f"{row.label} is 29.0 px, in layout 1"
    }


@pytest.mark.parametrize("way", [(0, -100), (-60, 0)], ids=["top", "side"])
def test_words_under_the_apps_own_controls_fail(layout, way):
    photo, scrim, row, *_ = layout.elements
    assert failed(layout, photo, scrim, row.moved(*way)).keys() == {"safe_zone"}


def test_the_rows_of_a_headline_need_time_to_be_read_together(layout):
    assert (unread(layout, 0.6).kind, unread(layout, 2)) == ("title", None)


def test_a_video_whose_layout_fails_is_not_delivered(studio, monkeypatch):
    monkeypatch.setattr(regions, "_GAP", -300)
    cuts = studio.render()
    with pytest.raises(RowError, match=r"quality check \(product_clear"):
        require_passed(Video(cuts=cuts, facts={}, script="", post_text=""))
