"""The pixels that come of a layout."""

import numpy as np
import pytest

from rs_factory.design.geometry import Box
from rs_factory.design.subject import Subject
from rs_factory_tests.design.looks import SHIPPED
from rs_factory_tests.media.making import GREEN, trophy, where
from rs_factory_tests.videos.render.scenes.plans import elements


@pytest.mark.parametrize("theme", SHIPPED)
@pytest.mark.parametrize("kind", ["photo", "cut_out"])
def test_the_product_is_drawn_where_the_gate_believes_and_it_moves(plans, theme, kind):
    edit = plans.edit(theme=theme, sources=[getattr(plans, kind)])
    stills, ticket = edit.stills(), edit.views[-1]
    region = elements(ticket, "product")[0].box.scaled(216 / 1080).grown(1.5)
    bases = [where(stills.image(number), GREEN, 20) for number in (ticket.start + 7, ticket.end - 1)]
    assert all(region.holds(Box(*base)) for base in bases)
    assert bases[0] != bases[1]


@pytest.mark.parametrize("kind", ["photo", "cut_out"])
def test_the_first_frame_is_whole_and_is_the_cover(plans, kind):
    edit = plans.edit(sources=[getattr(plans, kind)])
    assert np.abs(np.asarray(edit.cover(None), int) - edit.stills().image(0)).mean() < 4


def test_a_long_scene_moves_its_photo_though_the_product_has_no_room_to_grow(plans):
    tight = plans.source(trophy((1200, 1200)), "tight.jpg", Subject())
    edit = plans.edit(lines=("Who won the cup this year?", "Call."), sources=[tight], voice=4.4)
    view = edit.views[0]
    assert (view.end - view.start) / 24 >= 2.5
    (photo,) = elements(view, "product")
    assert (photo.motion(0).zoom, max(photo.motion(n / 24).zoom for n in range(view.end))) == (
        1,
        pytest.approx(1.03, 0.01),
    )


def test_later_words_slam_in_and_are_at_rest_within_half_a_second(plans):
    view = plans.edit().views[1]
    first, *_ = rows = elements(view, "title")
    assert first.motion(0).scale == 1.3
    assert {(pose.scale, pose.across, pose.opacity) for row in rows for pose in [row.motion(0.55)]} == {
        (1, 0, 1)
    }


def test_a_frame_is_the_same_whether_or_not_those_before_it_were_drawn(plans):
    edit = plans.edit(theme="sale", sources=[plans.cut_out], video={"short_side": 108})
    in_turn, cuts = edit.stills(), {view.start + 1 for view in edit.views}
    assert {view.transition for view in edit.views[1:3]} - {"cut"}
    for number in range(edit.views[2].start + 20):
        frame = in_turn.frame(number)
        if number % 37 == 0 or number in cuts:
            assert np.array_equal(frame, edit.stills().frame(number))
