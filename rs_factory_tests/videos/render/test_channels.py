import av
import numpy as np
import pytest

from rs_factory.media.sound import centred
from rs_factory.videos.render.audio import make_sound
from rs_factory.videos.render.ffmpeg import Ffmpeg
from rs_factory.videos.values import Music
from rs_factory.videos.voice.recording import fetch_recording
from rs_factory_tests.media.making import BUNDLED, make_tone
from rs_factory_tests.support import make_product, make_settings


@pytest.mark.parametrize("right", ["0*c0", "-1*c0", "-0.9*c0"])
def test_a_one_sided_or_out_of_phase_recording_is_heard_centred_and_in_mono(tmp_path, right):
    settings = make_settings(tmp_path, video={"ffmpeg": BUNDLED})
    make_tone(tmp_path / "voice.wav", "-af", f"pan=stereo|c0=c0|c1={right}", seconds=1)
    file, _, stretches = fetch_recording(make_product(voice="voice.wav"), tmp_path / "scratch", settings)
    assert stretches == [pytest.approx((0, 1), abs=0.05)]
    with av.open(str(make_sound(file, Music(file=None), 1, Ffmpeg(settings, tmp_path), duck=False))) as sound:
        stereo = np.concatenate([frame.to_ndarray() for frame in sound.decode(audio=0)], axis=1)
    assert stereo.mean(axis=0).std() == pytest.approx(stereo[0].std(), rel=0.02)
    assert stereo[0].std() > 0.1


def test_real_stereo_is_left_as_it_is():
    stereo = np.random.default_rng(1).normal(0, (0.1, 0.07), (48_000, 2)).astype(np.float32)
    assert centred(stereo) is stereo
