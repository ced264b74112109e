import pytest

from rs_factory.engine.remaking import Choice, estimate
from rs_factory.videos.footage.cutouts import Cutouts
from rs_factory.videos.values import Footage
from rs_factory_tests.media.cutouts.scenes import BLUE, mug, photograph

pytestmark = pytest.mark.render


@pytest.fixture
def shop(kling_shop):
    """One row, with a busy photo and a plain one."""
    kling_shop.configure(
        footage={"provider": "photos"}, cutouts={"provider": "fal"}, video={"style": "story"}
    )
    photograph(mug(), clutter=True).save(kling_shop.home / "photos/busy.png")
    photograph(mug(), BLUE).save(kling_shop.home / "photos/plain.png")
    kling_shop.add("mug", photos="photos/busy.png, photos/plain.png", voice="voice.mp3")
    return kling_shop


def test_only_the_photo_that_cannot_be_keyed_is_bought_and_only_once(shop):
    for _ in range(2):
        shop.type("mug", status="pending")
        shop.works.run()
        assert (shop.row("mug")["status"], len(shop.fal.charges)) == ("done", 1)
    assert float(shop.row("mug")["cost"].lstrip("$")) == pytest.approx(0.018, abs=0.003)
    footage = shop.works.factory.store.load("mug", "footage", Footage, shop.home)
    assert all(shot.cutout for shot in footage.shots)


def test_a_preview_buys_none_and_says_what_they_will_cost(shop):
    shop.add_brand("example", review=True)
    shop.works.run()
    assert (shop.row("mug")["status"], shop.fal.submits) == ("review", [])
    assert "$0.02" in shop.row("mug")["note"]


def test_a_refusal_is_told_and_not_hidden_by_a_frame(shop):
    shop.fal.next_failures = ["policy"]
    shop.works.run()
    assert "fal would not make a cut-out" in shop.row("mug")["error_message"]


def test_doctor_tries_the_key_and_buys_nothing(shop):
    assert "up to $0.054 a video" in Cutouts(shop.settings, shop.clock).check()
    assert shop.fal.requests
    assert not shop.fal.submits


def test_a_poster_buys_its_script_and_cut_out_within_its_estimate_and_never_a_voice_or_a_clip(shop):
    shop.type("mug", format="poster")
    shop.works.run()
    assert (len(shop.fal.charges), shop.row("mug")["status"]) == (1, "done")
    shop.use_claude()
    shop.use_elevenlabs()
    shop.configure(footage={"provider": "kling"}, budget={"per_video": 0.02})
    photograph(mug(), clutter=True).rotate(90).save(shop.home / "photos/busy.png")
    factory = shop.works.factory
    ((_, estimated),) = estimate(factory, factory.open_sheet().read(), Choice()).priced
    shop.type("mug", voice="", status="pending")
    shop.works.run()
    assert f"This poster would cost up to ${estimated:.2f}" in shop.row("mug")["error_message"]
    shop.configure(budget={"per_video": 3})
    shop.type("mug", status="pending")
    shop.works.run()
    shop.type("mug", redo="pictures")
    shop.works.run()
    _, *bought = factory.ledger.purchases.since(0)
    assert (sorted(each.provider for each in bought), shop.elevenlabs.charges) == (["claude", "fal"], [])
    assert (len(shop.fal.charges), 0.018 < sum(each.usd for each in bought) <= estimated) == (2, True)


def test_a_picture_row_whose_cut_out_fal_withholds_can_buy_it_again_as_its_message_says(shop):
    shop.type("mug", format="poster")
    shop.fal.withholds = (500, "Gone")
    shop.works.run()
    assert "type footage in the redo cell" in shop.row("mug")["error_message"]
    shop.fal.withholds = None
    shop.type("mug", redo="footage", status="pending")
    shop.works.run()
    assert (shop.row("mug")["status"], shop.row("mug")["redo"], len(shop.fal.submits)) == ("done", "", 2)
