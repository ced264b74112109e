import pytest
from PIL import Image, ImageDraw, ImageOps

from rs_factory.design.geometry import Box
from rs_factory.videos.render.loop.framing import Subject, frame
from rs_factory_tests.design.test_finding import scene
from rs_factory_tests.media.making import GOLD, trophy


@pytest.mark.parametrize("size", [(1080, 1920), (1080, 1080), (1920, 1080)])
def test_the_widest_view_holds_all_of_a_product_on_a_plain_backdrop(size):
    assert frame(Subject.of(trophy((900, 1200))), size, 0, moving=False).holds(Box(306, 120, 594, 1080))


def test_bars_around_a_scene_are_no_part_of_it():
    box = Subject.of(ImageOps.expand(scene(), (0, 150), "black")).box
    assert box.edges == pytest.approx((0, 155, 400, 545), abs=8)


def test_a_plaques_straight_edges_are_not_taken_for_bars():
    photo = Image.new("RGB", (800, 800), "white")
    ImageDraw.Draw(photo).rectangle((220, 90, 580, 710), GOLD)
    assert Subject.of(photo).box.edges == pytest.approx((220, 90, 580, 710), abs=20)
