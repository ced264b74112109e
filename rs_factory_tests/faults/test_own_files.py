import pytest

from rs_factory_tests.media.cutouts.scenes import mug, photograph
from rs_factory_tests.media.making import make_clip, make_silence

pytestmark = pytest.mark.render


@pytest.mark.parametrize(
    ("cells", "said"),
    [
        ({"music": "fanfare"}, "The music was not found"),
        ({"music": "bad.mp3"}, "The music (bad.mp3) is damaged"),
        ({"voice": "bad.mp3"}, "The voice recording (bad.mp3) is damaged"),
        ({"voice": "silence.wav"}, "The voice recording (silence.wav) is silent"),
        ({"clips": "raw.h264"}, "Clip 1 (raw.h264) is in a format that is not supported"),
        ({"brand": "broken"}, "logo (logo.png) is damaged"),
    ],
)
def test_a_bad_file_is_named_before_anything_is_bought(paid_shop, cells, said):
    paid_shop.add_brand("broken")
    for name in ("bad.mp3", "brands/broken/logo.png"):
        (paid_shop.home / name).write_bytes(b"not what it seems")
    make_silence(paid_shop.home / "silence.wav", 1)
    make_clip(paid_shop.home / "raw.h264", seconds=0.2)
    paid_shop.add("cup", **{"brand": "example"} | cells)
    paid_shop.works.run()
    assert said in paid_shop.row("cup")["error_message"]
    assert paid_shop.charges == (0, 0, 0)


def test_a_row_that_would_be_silent_buys_no_footage(kling_shop):
    kling_shop.add("cup", language="th", music="none")
    kling_shop.works.run()
    assert ("would be silent" in kling_shop.row("cup")["error_message"], kling_shop.fal.count()) == (True, 0)


def test_a_logo_that_cannot_be_drawn_and_a_missing_model_each_leave_a_video_and_a_note(quick_shop):
    quick_shop.configure(video={"style": "story"}, cutouts={"model": "lost"})
    brand = quick_shop.home / "brands/example"
    (brand / "logo.png").unlink()
    (brand / "Logo.PDF").write_bytes(b"%PDF-1.7")
    photograph(mug(handle=True)).save(quick_shop.home / "photos/cup.png")
    quick_shop.add("cup", voice="voice.mp3", script="A fine cup.")
    quick_shop.works.run()
    row = quick_shop.row("cup")
    assert row["status"] == "done"
    assert "(Logo.PDF) was left out" in row["note"]
    assert "Some photos are shown whole" in row["note"]
