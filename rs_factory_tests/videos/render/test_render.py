import av
import numpy as np
import pytest
from PIL import Image

from rs_factory.errors import RowError
from rs_factory.values import Platform, Shape
from rs_factory.videos.render import encode
from rs_factory.videos.render.loop import edit
from rs_factory.videos.render.quality import CHECK_NAMES, LAYOUT_CHECKS
from rs_factory_tests.media.making import BUNDLED, RED, make_clip, make_tone, save, synthesize, where
from rs_factory_tests.support import make_product
from rs_factory_tests.videos.render.studio import SYSTEM, changes, failures, frames, on_both_ffmpegs

MAGENTA = (240, 0, 240)


@pytest.fixture
def logo(studio):
    return save(Image.new("RGB", (90, 60), MAGENTA), studio.folder / "logo.png")


@pytest.fixture
def encodes(monkeypatch):
    """The name of each scene that is encoded."""
    names, real = [], encode.encoded

    def counted(stream, name, *more, **options):
        names.append(name)
        return real(stream, name, *more, **options)

    monkeypatch.setattr(encode, "encoded", counted)
    return names


def test_each_distinct_shape_gets_one_checked_cut_and_a_cover(studio, logo):
    platforms = Platform.TIKTOK, Platform.YOUTUBE, Platform.REELS, Platform.SQUARE, Platform.FACEBOOK
    cuts = studio.render(product=make_product(platforms=platforms), logo=logo)
    assert [cut.shape for cut in cuts] == [Shape.TALL, Shape.WIDE, Shape.SQUARE, Shape.PORTRAIT]
    assert cuts[0].platforms == (Platform.TIKTOK, Platform.REELS)
    for cut in cuts:
        assert tuple(check.name for check in cut.checks if check.passed) == CHECK_NAMES + LAYOUT_CHECKS
        with Image.open(cut.cover) as cover:
            assert (cover.format, cover.size) == ("JPEG", cut.shape.size(108))
            assert where(cover, RED)


@pytest.mark.parametrize(("binary", "quality"), [(SYSTEM or BUNDLED, "fast"), (BUNDLED, "small")])
def test_clips_and_stills_join_into_one_stream_that_platforms_take(studio, logo, binary, quality):
    clip = make_clip(studio.folder / "clip.mp4")
    cut = studio.cut(clip, studio.photo, seconds=6.5, logo=logo, ffmpeg=binary, quality=quality)
    data = cut.file.read_bytes()
    assert data.index(b"moov") < data.index(b"mdat")
    assert b"edts" not in data[: data.index(b"mdat")]
    with av.open(str(cut.file)) as container:
        video = container.streams.video[0]
        assert (video.codec_context.colorspace, video.codec_context.color_trc) == (1, 1)
        times = [frame.time for frame in container.decode(video)]
    assert len(times) == round(cut.seconds * 24)
    assert np.diff(times) == pytest.approx(1 / 24, abs=1e-4)


@on_both_ffmpegs
def test_a_loop_encodes_one_cycle_and_goes_round_without_a_jump(studio, encodes, binary):
    brightening = "testsrc2=s=108x192:d=3:r=24,hue=s=0,lutyuv=y=val/4+20,eq=brightness=t/6:eval=frame"
    clip = synthesize(brightening, studio.folder / "clip.mp4")
    cut = studio.cut(clip, seconds=9, style="loop", ffmpeg=binary)
    first, *_, last = frames(clip)
    assert len(encodes) == 1
    assert changes(frames(cut.file)).max() < changes([last, first])[0] / 5


def test_other_music_reuses_the_picture(studio, encodes):
    first = studio.cut(music=make_tone(studio.folder / "a.wav", hertz=900))
    encodes.clear()
    second = studio.cut(music=make_tone(studio.folder / "b.wav", hertz=2000))
    assert encodes == []
    assert first.file.read_bytes() != second.file.read_bytes()


def test_another_logo_or_price_makes_the_picture_again(studio, logo):
    studio.cut()
    studio.cut(logo=logo)
    studio.cut(logo=logo, product=make_product(price="990"))
    assert len(studio.takes.results) == 3


@pytest.mark.parametrize("kept", [0, 0.5])
def test_a_stored_picture_that_has_gone_bad_is_made_again_and_left_as_it_is(studio, kept):
    studio.cut(style="loop")
    (stored,) = studio.takes.results.values()
    damaged = stored.file.read_bytes()[: int(stored.file.stat().st_size * kept)]
    stored.file.write_bytes(damaged)
    studio.cut(style="loop")
    assert stored.file.read_bytes() == damaged


def test_a_picture_that_failed_the_gate_is_reported_and_not_reused(studio, monkeypatch):
    black = synthesize("color=black:s=108x192:r=24:d=3", studio.folder / "black.mp4")
    with monkeypatch.context() as broken:
        broken.setattr(edit, "encode_picture", lambda *_: black)
        (cut,) = studio.render(style="loop")
    assert "no_black" in failures(cut.checks)
    studio.cut(style="loop")


def test_a_new_take_of_a_loop_opens_on_a_different_picture(studio):
    first = studio.cut(style="loop")
    studio.takes.number = 2
    one, other = (where(frames(cut.file)[0], RED) for cut in (first, studio.cut(style="loop")))
    assert other[2] - other[0] > (one[2] - one[0]) * 1.1


def test_the_logo_is_left_off_a_platform_that_forbids_it_end_card_included(studio, logo):
    product = make_product(platforms=(Platform.TIKTOK, Platform.SQUARE))
    cuts = studio.render(product=product, logo=logo, no_logo_on=["tiktok"])
    tall, square = ([bool(where(frame, MAGENTA)) for frame in frames(cut.file)] for cut in cuts)
    assert not any(tall)
    assert square[0]


def test_a_video_over_the_length_limit_is_refused(studio):
    with pytest.raises(RowError, match="longer than 5 minutes"):
        studio.render(seconds=301, voice=None)
