import os
import subprocess
import sys
from functools import partial

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from rs_factory.design.finding import find_in_clip, find_subject
from rs_factory.design.geometry import Box
from rs_factory.media.cutouts import cut_out
from rs_factory.media.finder import Finder
from rs_factory.media.images import open_upright
from rs_factory.settings.sections import Cutouts
from rs_factory_tests.guard.sitecustomize import ALLOW
from rs_factory_tests.media.cutouts.scenes import SAMPLES
from rs_factory_tests.media.making import GOLD, save


def scene(left=0.4):
    """A cup on a wide base, in clutter. It reaches from `left` to 0.3 further, and from 0.2 to 0.85 down."""
    clutter = np.random.default_rng(1).integers(20, 130, (40, 40, 3), np.uint8)
    photo = Image.fromarray(clutter).resize((400, 400), Image.Resampling.BILINEAR)
    draw, x = ImageDraw.Draw(photo), left * 400
    draw.ellipse((x + 15, 80, x + 105, 200), GOLD)
    draw.rectangle((x + 53, 190, x + 67, 300), GOLD)
    draw.rectangle((x, 290, x + 120, 340), (235, 235, 225))
    return photo


def holds(outer, inner):
    return outer.scaled(1000).holds(inner.scaled(1000))


@pytest.fixture(scope="module")
def listing():
    photo = open_upright(SAMPLES / "gold-cup-whole.jpg", longest_side=640)
    draw, font = ImageDraw.Draw(photo), ImageFont.load_default(26)
    draw.rectangle((10, 10, 190, 90), (238, 77, 45))
    draw.text((100, 50), "SALE 50%", "white", font, "mm")
    draw.text((photo.width / 2, 610), "Call 081 234 5678", "white", font, "mm")
    return find_subject(photo), photo.size


def test_a_product_in_clutter_is_boxed_with_its_base_and_little_else():
    found = find_subject(scene(), read=False)
    assert holds(found.box, Box(0.4, 0.2, 0.7, 0.85))
    assert holds(Box(0.28, 0.08, 0.82, 0.97), found.box)
    assert not found.plain


def test_a_sticker_and_a_phone_number_are_overlays_and_an_engraved_plate_is_a_detail(listing):
    found, (width, height) = listing
    over = Box.around(box for box in found.overlays if box.top < 0.5)
    assert holds(over.grown(0.01), Box(10 / width, 10 / height, 190 / width, 90 / height))
    assert any(box.top > 0.9 for box in found.overlays)
    assert not any(box.scaled(1000).overlaps(found.box.scaled(1000)) for box in found.overlays)
    assert holds(found.box, Box(0.31, 0.23, 0.7, 0.78))
    assert any(abs(x - 0.49) < 0.08 and abs(y - 0.68) < 0.05 for x, y in found.details)
    assert found.plain


def test_a_see_through_disc_is_an_overlay_as_far_as_its_rim():
    photo = scene(0.55).resize((640, 640))
    draw = ImageDraw.Draw(photo, "RGBA")
    draw.ellipse((20, 20, 220, 220), (255, 255, 255, 190), "white", 4)
    draw.text((120, 120), "$150", "black", ImageFont.load_default(52), "mm")
    score = np.zeros((100, 100), np.float32)
    score[20:85, 55:85] = 1
    overlays = find_subject(photo, lambda: score).overlays
    assert holds(Box.around(overlays), Box(24, 24, 216, 216).scaled(1 / 640))


def test_a_solid_product_has_a_core_and_one_that_is_mostly_backdrop_has_none():
    solid, thin = np.zeros((2, 100, 100), np.float32)
    solid[20:85, 30:80] = thin[20:85, 50:60] = 1
    x, y = find_subject(scene(), lambda: solid, read=False).core
    assert 0.4 < x < 0.7
    assert 0.3 < y < 0.75
    assert find_subject(scene(), lambda: thin, read=False).core is None


def test_a_product_that_touches_the_edges_of_a_white_picture_is_on_a_plain_backdrop():
    photo = Image.new("RGB", (300, 600), "white")
    photo.paste(Image.effect_noise((30, 20), 40).resize((290, 140)).point(lambda v: v // 3), (5, 460))
    photo.paste(GOLD, (110, 4, 190, 460))
    found = find_subject(photo, read=False)
    assert found.plain
    assert holds(found.box, Box(0.05, 0.02, 0.95, 0.98))


def test_letters_that_stand_on_the_product_are_a_part_of_it():
    word = Image.new("RGB", (340, 90), (40, 40, 40))
    ImageDraw.Draw(word).text((170, 45), "Champion", "red", ImageFont.load_default(70), "mm")
    photo = Image.new("RGB", (640, 640), (40, 40, 40))
    photo.paste(word.rotate(90, expand=True), (275, 40))
    photo.paste(GOLD, (230, 375, 410, 560))
    found = find_subject(photo)
    assert not found.overlays
    assert found.box.top < 0.1


def test_the_model_picks_the_product_out_of_two():
    photo = scene(0.1)
    photo.paste(scene(0.6).crop((200, 0, 400, 400)), (200, 0))
    score = np.zeros((100, 100), np.float32)
    score[20:85, 60:90] = 1
    assert find_subject(photo, read=False).box.left < 0.1
    assert find_subject(photo, lambda: score, read=False).box.left > 0.5


def test_a_faint_base_is_in_the_box_and_a_faint_prop_beside_the_product_is_not():
    score = np.zeros((100, 100), np.float32)
    score[45:55, 5:95], score[70:85, 40:70], score[20:70, 40:70] = 0.3, 0.3, 1
    box = find_subject(scene(), lambda: score, read=False).box
    assert holds(box, Box(0.42, 0.22, 0.68, 0.83))
    assert holds(Box(0.33, 0.13, 0.77, 0.92), box)


def test_the_real_model_finds_the_cup_that_two_photos_share_and_not_the_star_beside_it(tmp_path):
    fetch = f"import {Finder.__module__} as m, pathlib, sys; m.Finder(sys.argv[1], pathlib.Path()).files()"
    subprocess.run([sys.executable, "-c", fetch, Cutouts().finder], env=os.environ | {ALLOW: "1"}, check=True)
    clutter = Image.fromarray(np.random.default_rng(1).integers(0, 255, (8, 8, 3), np.uint8))
    both, alone = (clutter.resize((640, 640), Image.Resampling.BICUBIC).effect_spread(30) for _ in range(2))
    cup = Image.open(cut_out(SAMPLES / "gold-cup-angled.jpg", tmp_path / "cup.png"))
    cup.thumbnail((340, 340))
    both.paste(cup, (60, 170), cup)
    alone.paste(cup, (200, 100), cup)
    star = Image.open(cut_out(SAMPLES / "star-award-angled.jpg", tmp_path / "star.png"))
    star.thumbnail((340, 340))
    top = star.crop((0, 0, star.width, star.height // 2))
    both.paste(top, (350, 240), top)
    files, finder = (
        (save(both, tmp_path / "both.png"), save(alone, tmp_path / "alone.png")),
        Finder(Cutouts().finder, tmp_path),
    )
    by_itself, shared = (
        find_subject(both, partial(finder.score, files[0], others), read=False).box
        for others in ((), files[1:])
    )
    true = Box(60, 170, 60 + cup.width, 170 + cup.height).scaled(1 / 640)
    assert holds(shared, true.grown(-0.02))
    assert holds(true.grown(0.08), shared)
    assert by_itself.right > 0.8


@pytest.mark.parametrize("size", [(300, 300), (1, 1), (640, 3)])
@pytest.mark.parametrize("colour", ["white", "black", (0, 0, 0, 0)])
def test_a_picture_of_nothing_is_shown_whole(size, colour):
    found = find_subject(Image.new("RGBA", size, colour), read=size[1] < 9)
    assert (found.box, found.details) == (Box(0, 0, 1, 1), ())


def test_a_clips_box_holds_the_product_wherever_it_goes_and_ignores_a_fade_from_black():
    found = find_in_clip([Image.new("RGB", (400, 400)), scene(0.15), scene(0.3), scene(0.5)])
    assert holds(found.box, Box(0.15, 0.2, 0.8, 0.85))
    assert found.box.top > 0.05
    assert not found.details
