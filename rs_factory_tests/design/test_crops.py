"""A photo is placed by its product's box, and by what else was found in it."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw

from rs_factory.design import crops
from rs_factory.design.checks import faults
from rs_factory.design.compositions import over_photo
from rs_factory.design.geometry import Box
from rs_factory.design.headlines import headline
from rs_factory.design.layout import Canvas
from rs_factory.design.photos import Picture
from rs_factory.design.safe_area import safe_area
from rs_factory.design.subject import Subject
from rs_factory.errors import Text
from rs_factory.settings.sections import SafeZone
from rs_factory.values import Shape
from rs_factory.videos.render.scenes.casting import cast
from rs_factory.videos.render.scenes.timing import TimedScene
from rs_factory.videos.render.sources import MediaSource
from rs_factory.videos.values import Cue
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


def macro(subject=TROPHY, image=None):
    return crops.macro(Picture(lambda: image or trophy((1500, 2000)), subject), UNDER_WORDS)


def test_a_macro_of_an_upright_product_is_much_closer_and_keeps_its_top():
    crop = macro(TROPHY.replace(core=(0.5, 0.45)))
    assert crop.zoom > 1.5 * crops.whole(crop.picture, UNDER_WORDS, UNDER_WORDS).zoom
    assert crop.covers(UNDER_WORDS)
    assert UNDER_WORDS.top - 1 <= crop.product.top < UNDER_WORDS.top + 100


def test_there_is_no_macro_with_a_sticker_in_it_or_of_too_few_pixels_or_of_a_product_with_no_core():
    assert macro(**with_sticker(Box(0.3, 0.2, 0.45, 0.25))) is None
    assert macro(image=trophy((300, 400))) is None
    assert macro(TROPHY.replace(core=None)) is None


def test_a_macro_cuts_no_line_of_the_products_lettering():
    free = macro()
    edge = (UNDER_WORDS.bottom - free.y) / free.zoom / 2000
    line = Box(0.37, edge - 0.02, 0.63, edge + 0.02)
    assert UNDER_WORDS.holds(macro(TROPHY.replace(lettering=(line,))).placed(line.in_pixels(1500, 2000)))


@pytest.mark.parametrize("number", [0, 1])
@pytest.mark.parametrize("box", [Box(0.3, 0.44, 0.7, 0.56), Box(0.3, 0.3, 0.7, 0.62)])
def test_a_punch_in_is_closer_and_takes_no_slice_off_the_product(box, number):
    picture = Picture(lambda: Image.new("RGB", (2000, 2600)), Subject(box=box))
    crop = crops.close(picture, UNDER_WORDS, FRAME, "top", number)
    assert crop.zoom > 1.1 * crops.whole(picture, UNDER_WORDS, FRAME).zoom
    assert replace(FRAME, top=UNDER_WORDS.top).holds(crop.product.zoomed(0.96))


def test_a_wide_photo_is_a_band_above_the_apps_captions():
    noise = Image.effect_noise((90, 60), 80).resize((1800, 1200)).convert("RGB")
    photo, *_ = over_trophy("Look", image=noise, subject=Subject(), side="top").elements
    assert (round(photo.window.box.width), round(photo.window.box.bottom)) == (1080, 1520)


def test_a_square_photo_is_extended_over_a_tall_frame_with_its_backdrop_and_none_of_its_product():
    image = Image.new("RGB", (1500, 1500), "white")
    image.paste(RED, (450, 300, 1050, 1350))
    subject = Subject(box=Box(0.29, 0.19, 0.71, 0.91))
    layout = over_trophy("Look", image=image, subject=subject, side="top")
    photo, extension, *_ = layout.elements
    assert photo.window.box.top > 150
    frame = replace(layout, elements=[photo, extension]).draw((216, 384))
    assert photo.box.scaled(0.2).holds(Box(*where(frame, RED)))
    assert np.asarray(frame)[: int(photo.box.top * 0.2)].min() > 200


@pytest.mark.parametrize("shape", Shape)
@pytest.mark.parametrize("size", [(1600, 900), (1200, 1200), (700, 1600)])
@pytest.mark.parametrize("box", [Box(0.3, 0.3, 0.6, 0.7), Box(0.02, 0, 0.98, 1), Box(0.7, 0.5, 0.98, 0.99)])
def test_only_a_photos_own_pixels_are_shown_and_they_hold_all_of_the_product(shape, size, box):
    layout = over_trophy("Who won?", shape=shape, image=Image.new("RGB", size), subject=Subject(box=box))
    (view,) = (one.window.view for one in layout.elements if one.kind == "product")
    assert Box(0, 0, *size).grown(2).holds(view)
    assert view.grown(2).holds(box.in_pixels(*size))


def test_a_product_at_the_top_of_a_busy_photo_is_not_extended_and_loses_nothing_to_the_panel():
    subject = Subject(box=Box(0.3, 0, 0.7, 0.9))
    noise = Image.effect_noise((60, 60), 80).resize((1500, 1500)).convert("RGB")
    photo, panel, *_ = over_trophy("Look", image=noise, subject=subject, side="top").elements
    assert panel.box.bottom < photo.window.product.top + 12
    assert photo.window.box.width == 1080


@pytest.mark.parametrize("side", ["left", "right"])
def test_words_never_lie_on_a_clip_whose_product_goes_everywhere(side):
    canvas = Canvas(style_of(), safe_area(Shape.WIDE, SafeZone()))
    clip = Picture(lambda: Image.new("RGB", (320, 180)), Subject(), clip_size=(1920, 1080))
    layout = over_photo(canvas, clip, lambda style, box: headline(style, "Who won?", box), side=side)
    assert not faults(layout, canvas.safe)


def test_a_photos_own_side_bars_are_cropped_off():
    image = Image.new("RGB", (1000, 1000), MAGENTA)
    image.paste(trophy((800, 1000)), (100, 0))
    assert not where(over_trophy("Look", image=image, side="top").draw((216, 384)), MAGENTA)


def test_a_small_product_is_cropped_in_on_but_not_until_it_is_soft():
    picture = Picture(lambda: Image.new("RGB", (2000, 2000)), Subject(box=Box(0.42, 0.42, 0.58, 0.58)))
    crop = crops.whole(picture, UNDER_WORDS, FRAME)
    assert (crop.zoom, crop.coverage(FRAME), UNDER_WORDS.holds(crop.product)) == (crops.SHARP, 1, True)


@pytest.mark.parametrize("size", [(1280, 720), (720, 1280)])
def test_a_clip_whose_product_goes_everywhere_still_fills_a_tall_frame_under_its_words(size):
    picture = Picture(lambda: Image.new("RGB", size), Subject(), clip_size=size)
    assert crops.whole(picture, UNDER_WORDS, UNDER_WORDS.grown(24)).coverage(UNDER_WORDS) > 0.99


@pytest.mark.parametrize(("wall", "ground"), [((240, 238, 232), "paper"), ((70, 80, 60), "own")])
def test_a_light_wall_gets_dark_words_and_no_dark_scrim(wall, ground):
    photo = {"image": Image.new("RGB", (900, 1600), wall), "subject": Subject(box=Box(0.3, 0.5, 0.7, 0.9))}
    layout = over_trophy("Who won?", style_of().on("own"), side="top", **photo)
    assert layout.backdrop.style.ground == ground


def test_the_shops_first_photo_opens_even_if_its_product_reaches_the_edges():
    first, second = (
        MediaSource(Path(name), Text("", ""), subject=Subject(box=Box.centred(0.5, 0.5, side, side)))
        for name, side in (("first", 1), ("second", 0.7))
    )
    opening = [TimedScene("hook", Cue(role="hook"), (), 0, 48)]
    assert cast(opening, [first, second], 24, staged=False, main=first)[0].source == first
    assert cast(opening, [first, second], 24, staged=False, main=second)[0].source == second


def test_the_opening_passes_over_a_photo_in_which_the_product_is_far_away():
    far, near = (
        MediaSource(Path(name), Text("", ""), subject=Subject(box=Box.centred(0.5, 0.5, side, side)))
        for name, side in (("far", 0.3), ("near", 0.7))
    )
    opening = TimedScene("hook", Cue(role="hook"), (), 0, 48)
    assert cast([opening], [far, near], 24, staged=False)[0].source == near
