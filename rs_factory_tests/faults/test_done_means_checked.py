"""What may reach the shop's folder: nothing that failed a check, is damaged, or was made for a preview."""

import pytest
from PIL import Image

from rs_factory_tests.faults.rows import SPOKEN, run_only, statuses, videos
from rs_factory_tests.media.making import synthesize

pytestmark = pytest.mark.render


def test_a_black_photo_stops_its_row(quick_shop):
    Image.new("RGB", (400, 400)).save(quick_shop.home / "photos/cup.png")
    quick_shop.add("cup", **SPOKEN)
    quick_shop.works.run()
    assert (statuses(quick_shop), videos(quick_shop)) == (["error"], [])
    assert "A photo is all black" in quick_shop.row("cup")["error_message"]


def test_a_video_that_fails_a_check_is_not_delivered_even_by_a_run_of_that_step_alone(quick_shop):
    synthesize("color=black:s=108x192:r=24:d=3", quick_shop.home / "black.mp4")
    (quick_shop.home / "brands/example/logo.png").unlink()
    quick_shop.add("cup", **SPOKEN | {"photos": "", "clips": "black.mp4"})
    quick_shop.works.run()
    quick_shop.type("cup", error_message="")
    run_only(quick_shop, "cup", "drive_link")
    assert (statuses(quick_shop), videos(quick_shop), quick_shop.published()) == (["error"], [], [])
    assert "failed its quality check (no_black" in quick_shop.row("cup")["error_message"]


def test_a_stored_video_that_is_damaged_does_not_replace_the_delivered_one(quick_shop):
    quick_shop.add("cup", **SPOKEN)
    quick_shop.works.run()
    (delivered,) = videos(quick_shop)
    good = delivered.read_bytes()
    for stored in quick_shop.home.glob(".state/media/cup/media/*.mp4"):
        stored.write_bytes(stored.read_bytes()[:-100])
    run_only(quick_shop, "cup", "drive_link")
    assert (statuses(quick_shop), "damaged" in quick_shop.row("cup")["note"]) == (["done"], True)
    assert delivered.read_bytes() == good
    quick_shop.type("cup", status="pending")
    quick_shop.works.run()
    assert statuses(quick_shop) == ["done"]


def test_a_new_script_is_never_delivered_with_the_voice_of_the_old_one(quick_shop):
    quick_shop.add("cup", **SPOKEN)
    quick_shop.works.run()
    quick_shop.type("cup", script="A finer cup.", voice="lost.mp3", status="pending")
    quick_shop.works.run()
    run_only(quick_shop, "cup", "logo", "video", "drive_link")
    assert "no longer agree with the row: voiceover" in quick_shop.row("cup")["error_message"]


def test_a_previews_stand_ins_never_reach_a_real_delivery(kling_shop):
    kling_shop.add_brand("example", review=True)
    kling_shop.add("cup", **SPOKEN)
    kling_shop.works.run()
    assert (statuses(kling_shop), kling_shop.fal.count()) == (["review"], 0)
    assert "about $0.84" in kling_shop.row("cup")["note"]
    (preview,) = videos(kling_shop)
    kling_shop.type("cup", status="approved")
    for steps in (["drive_link"], ["video", "drive_link"]):
        (failure,) = run_only(kling_shop, "cup", *steps).failures
        assert "must be made first" in failure.text.en
        assert (videos(kling_shop), kling_shop.published()) == ([preview], [])
    kling_shop.works.run()
    assert (statuses(kling_shop), len(kling_shop.fal.submits)) == (["done"], 1)
    assert (kling_shop.home / kling_shop.row("cup")["drive_link"]).read_bytes() != preview.read_bytes()


def test_a_thai_row_whose_picture_and_sound_are_all_still_to_be_bought_has_a_preview(paid_shop):
    paid_shop.add_brand("example", review=True)
    paid_shop.add("cup", photos="", description="ถ้วยสีทอง", script="ถ้วยรางวัล", music="none")
    paid_shop.works.run()
    assert (paid_shop.row("cup")["error_message"], statuses(paid_shop)) == ("", ["review"])
    assert (paid_shop.charges, [video.parent.name for video in videos(paid_shop)]) == (
        (0, 0, 0),
        ["previews"],
    )


def test_a_preview_does_not_wait_for_money_that_it_will_not_spend(kling_shop):
    kling_shop.configure(budget={"per_day": 0.5})
    kling_shop.add_brand("example", review=True)
    kling_shop.add("cup", **SPOKEN)
    kling_shop.works.run()
    assert statuses(kling_shop) == ["review"]


def test_a_cover_joins_its_video_when_a_delivery_is_finished_on_another_day(quick_shop):
    quick_shop.use_drive()
    drive = quick_shop.drive

    def midnight_comes_with_an_outage(request):
        if request.method == "PUT" and drive.uploads == 1:
            drive.fail("500", "generateIds")
            quick_shop.clock.sleep(24 * 3600)

    drive.on_handled = midnight_comes_with_an_outage
    quick_shop.add("cup", **SPOKEN)
    quick_shop.works.run()
    assert [path.partition("/")[0] for path in drive.paths()] == ["2027-01-15"] * 3
