import pytest
from PIL import Image, ImageChops, ImageDraw

from rs_factory.media.cutouts import cut_out
from rs_factory.media.margins import with_margin
from rs_factory_tests.media.making import RED, save, trophy


def on_white(shape, box):
    photo = Image.new("RGB", (400, 400), "white")
    getattr(ImageDraw.Draw(photo), shape)(box, RED)
    return photo


def test_a_product_that_only_touches_the_edges_can_be_cut_out(tmp_path):
    photo = save(on_white("ellipse", (0, 0, 399, 399)), tmp_path / "ball.jpg")
    with Image.open(cut_out(photo, tmp_path / "ball.png")) as cutout:
        left, top, right, bottom = cutout.getchannel("A").getbbox()
    assert (right - left, bottom - top) == pytest.approx((400, 400), abs=6)


@pytest.mark.parametrize("backdrop", ["white", (250, 240, 225)])
@pytest.mark.parametrize("spare", [0, 2, 12])
def test_a_trophy_trimmed_to_its_flat_base_gets_room_all_round(backdrop, spare):
    trimmed = trophy((900, 1200), backdrop).crop((306 - spare, 120 - spare, 595 + spare, 1081 + spare))
    photo = with_margin(trimmed)
    left, top, right, bottom = ImageChops.difference(photo, Image.new("RGB", photo.size, backdrop)).getbbox()
    assert (right - left, bottom - top) == (289, 961)
    assert min(left, top, photo.width - right, photo.height - bottom) > 60
    assert photo.width > photo.height * 0.55


@pytest.mark.parametrize(
    "photo",
    [
        on_white("rectangle", (150, 60, 250, 400)),
        on_white("polygon", (100, 0, 300, 0, 300, 90, 399, 200, 200, 399, 0, 200, 100, 90)),
        trophy(),
        Image.effect_noise((200, 200), 60).convert("RGB"),
    ],
    ids=["cut off", "trimmed, and cut off at the top", "roomy", "busy"],
)
def test_any_other_photo_is_left_alone(photo):
    assert with_margin(photo) is photo
