from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageOps

from rs_factory.media.cutouts import cut_out, masks
from rs_factory.media.cutouts.pixels import filled
from rs_factory_tests.media.cutouts.scenes import (
    BLUE,
    GREEN_SCREEN,
    SAMPLES,
    WHITE,
    alpha_of,
    error,
    find_red,
    mug,
    photograph,
)
from rs_factory_tests.media.making import GOLD, RED, save


def never(picture):
    pytest.fail("the model was asked")


@pytest.fixture
def cut(tmp_path):
    def cut(photo, segment=None):
        file = photo if isinstance(photo, Path) else save(photo, tmp_path / "photo.png", compress_level=0)
        result = cut_out(file, tmp_path / "cutout.png", segment)
        return result and Image.open(result)

    return cut


def test_transparency_is_used_as_it_is_and_trimmed_past_a_shadow_that_lies_apart(cut):
    product = mug((200, 220, 255, 60), lid=RED)
    photo = product.copy()
    ImageDraw.Draw(photo).ellipse((40, 580, 280, 600), (0, 0, 0, 40))
    assert np.array_equal(cut(photo, never), product.crop(product.getbbox()))


def test_rounded_corners_do_not_make_a_photo_a_cutout(cut):
    photo, corners = photograph(mug(), clutter=True), Image.new("L", mug().size)
    ImageDraw.Draw(corners).rounded_rectangle((0, 0, *photo.size), 30, 255)
    photo.putalpha(corners)
    assert cut(photo) is None


@pytest.mark.parametrize("backdrop", [WHITE, (10, 10, 10), BLUE])
def test_a_plain_backdrop_is_keyed_out_with_its_soft_shadow_and_no_model(cut, backdrop):
    assert error(cut(photograph(mug(), backdrop, shadow=0.3), never), mug()) < 0.002


@pytest.mark.parametrize("backdrop", [WHITE, GREEN_SCREEN])
def test_the_edge_keeps_none_of_the_backdrops_colour(cut, backdrop):
    pixels = np.asarray(cut(photograph(mug(RED), backdrop), never)).astype(int)
    edge = pixels[(pixels[..., 3] > 30) & (pixels[..., 3] < 255)]
    assert len(edge) > 500
    assert edge[:, 1].mean() < RED[1] + (backdrop[1] - RED[1]) * 0.2


def test_a_coloured_backdrop_is_keyed_out_of_a_handle_too(cut):
    product = mug(handle=True, label=WHITE)
    assert error(cut(photograph(product, BLUE), never), product) < 0.002


def test_on_white_only_the_model_can_tell_a_gap_from_a_white_label(cut):
    product = mug(handle=True, label=WHITE)
    photo = photograph(product)
    assert cut(photo) is None
    assert error(cut(photo, lambda _: alpha_of(product)), product) < 0.002
    assert cut(photo, lambda _: alpha_of(product) * 0.5) is None


def test_pale_print_that_the_model_takes_for_a_gap_is_never_cut_away(cut):
    holed = alpha_of(mug(handle=True, label=(0, 0, 0, 0)))
    assert cut(photograph(mug(handle=True, label=(225, 225, 225))), lambda _: holed) is None


def test_the_models_holes_in_metal_do_not_reach_a_keyed_product(cut):
    product = mug(handle=True)
    holed = alpha_of(mug(handle=True, label=(0, 0, 0, 0)))
    assert error(cut(photograph(product), lambda _: holed), product) < 0.002


@pytest.mark.parametrize(
    ("body", "backdrop"), [((244, 244, 244), WHITE), ((0, 0, 0, 8), WHITE), ((255, 255, 255, 14), BLUE)]
)
def test_a_white_or_glass_jar_is_never_reduced_to_its_lid(cut, body, backdrop):
    lid = alpha_of(mug((0, 0, 0, 0), lid=GOLD))
    assert cut(photograph(mug(body, lid=GOLD), backdrop), lambda _: lid) is None


def test_a_product_with_the_backdrops_hue_along_its_edge_is_not_keyed(cut, caplog):
    caplog.set_level("INFO")
    assert cut(photograph(mug((60, 110, 215)), BLUE), never) is None
    assert "the backdrop's hue" in caplog.text


def test_a_product_with_the_backdrops_hue_along_a_twentieth_of_its_edge_is_not_keyed(cut):
    product = mug()
    edge = (50, 300, 70, 370)
    product.paste((60, 110, 215, 255), edge, product.crop(edge))
    assert cut(photograph(mug(), BLUE), never)
    assert cut(photograph(product, BLUE), never) is None


def test_a_close_up_that_runs_off_a_plain_backdrop_is_refused_without_the_model(cut):
    assert cut(photograph(mug(), BLUE).crop((0, 0, 320, 400)), never) is None


def test_a_photo_padded_with_white_is_not_taken_for_a_product(cut):
    assert cut(ImageOps.expand(photograph(mug(), clutter=True), 60, "white")) is None


@pytest.mark.parametrize("size", [(1, 1), (200, 200), (3000, 40), (600, 600)])
def test_a_tiny_thin_or_empty_picture_is_refused_without_the_model(cut, size):
    assert cut(Image.new("RGB", size, "white"), never) is None
    assert cut(Image.new("RGBA", size), never) is None


def test_a_busy_photo_keeps_its_background_and_the_model_is_not_asked(cut):
    assert cut(photograph(mug(handle=True), clutter=True), never) is None


@pytest.fixture
def unkeyed(monkeypatch):
    monkeypatch.setattr(masks, "key_fault", lambda *_: "its edge is lost in the backdrop")


def test_a_plain_backdrop_that_cannot_be_keyed_takes_the_models_mask(cut, unkeyed):
    product = mug(handle=True)
    assert cut(photograph(product, BLUE)) is None
    assert error(cut(photograph(product, BLUE), find_red), product) < 0.002
    closed = filled(alpha_of(product) > 0.5).astype(np.float32)
    assert cut(photograph(product, BLUE), lambda _: closed) is None


def spoiled(box, alpha):
    mask = mug().getchannel("A")
    ImageDraw.Draw(mask).rectangle(box, alpha)
    return np.asarray(mask, np.float32) / 255


@pytest.mark.parametrize(
    ("alpha", "reason"),
    [
        (spoiled((0, 480, 320, 640), 255), "runs off the photo"),
        (spoiled((0, 300, 320, 330), 0), "in pieces"),
        (spoiled((220, 100, 300, 400), 70), "haze"),
        (spoiled((80, 200, 160, 400), 170), "see-through"),
        (spoiled((105, 250, 135, 280), 0), "holes"),
        (spoiled((0, 0, 320, 640), 0), "too small"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_spoiled_mask_is_rejected(cut, unkeyed, caplog, alpha, reason):
    caplog.set_level("INFO")
    assert cut(photograph(mug(), BLUE), lambda _: alpha) is None
    assert reason in caplog.text


def test_a_silver_and_marble_trophy_is_keyed_whole_without_its_reflection(cut):
    cutout = cut(SAMPLES / "star-award-whole.jpg", never)
    assert cutout.width / cutout.height == pytest.approx(0.63, abs=0.02)
    solid = alpha_of(cutout.resize((100, 100))) > 0.9
    assert solid[5:90, 49].all()
