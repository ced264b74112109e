"""A photo is placed by its product's box, and by what else was found in it."""

import pytest
from PIL import Image, ImageDraw

from rs_factory.design import crops
from rs_factory.design.geometry import Box
from rs_factory.design.photos import Picture
from rs_factory.design.subject import Subject
from rs_factory.values import Shape
from rs_factory_tests.design.looks import TROPHY, over_trophy, style_of
from rs_factory_tests.media.making import GREEN, RED, trophy, where

MAGENTA = (240, 0, 240)
FRAME, UNDER_WORDS = Box(0, 0, 1080, 1920), Box(24, 800, 1056, 1896)


def with_sticker(box):
    image = trophy((1500, 2000))
    ImageDraw.Draw(image).rectangle(
        (box.left * 1500, box.top * 2000, box.right * 1500, box.bottom * 2000), MAGENTA
    )
    return {"image": image, "subject": TROPHY.model_copy(update={"overlays": (box,)})}


@pytest.mark.parametrize("shape", Shape)
def test_the_whole_product_is_shown_and_a_sticker_beside_it_is_not(shape):
    layout = over_trophy("Who won?", shape=shape, **with_sticker(Box(0.76, 0.3, 0.95, 0.5)))
    frame = layout.draw(shape.size(216))
    assert 0 < where(frame, RED)[1] < where(frame, GREEN)[3] < frame.height
    assert not where(frame, MAGENTA)


def test_a_close_up_goes_to_the_detail_that_has_no_sticker():
    layout = over_trophy(
        "Look", cover="panel", side="top", close=0, **with_sticker(Box(0.3, 0.2, 0.45, 0.25))
    )
    frame = layout.draw((216, 384))
    assert where(frame, GREEN)
    assert not where(frame, MAGENTA)


def test_a_photo_with_too_few_pixels_gets_no_close_up():
    assert over_trophy("Look", side="top", close=0, image=trophy((450, 600))) is None
    assert over_trophy("Look", side="top", close=0, image=trophy((1500, 2000)))


def test_a_small_product_is_cropped_in_on_but_not_until_it_is_soft():
    picture = Picture(lambda: Image.new("RGB", (2000, 2000)), Subject(box=Box(0.42, 0.42, 0.58, 0.58)))
    crop = crops.whole(picture, UNDER_WORDS, FRAME)
    assert (crop.zoom, crop.coverage(FRAME), UNDER_WORDS.holds(crop.product)) == (crops.SHARP, 1, True)


def test_a_wide_clip_whose_product_goes_everywhere_still_fills_a_tall_frame_under_its_words():
    picture = Picture(lambda: Image.new("RGB", (320, 180)), Subject(), clip_size=(1280, 720))
    assert crops.whole(picture, UNDER_WORDS, FRAME).coverage(UNDER_WORDS) > 0.9


@pytest.mark.parametrize(("wall", "ground"), [((240, 238, 232), "paper"), ((70, 80, 60), "ink")])
def test_a_light_wall_gets_dark_words_and_no_dark_scrim(wall, ground):
    layout = over_trophy("Who won?", style_of().on("ink"), side="top", image=trophy((900, 1600), wall))
    assert layout.backdrop.style.ground == ground
