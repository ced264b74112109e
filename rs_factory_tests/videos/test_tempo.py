from pathlib import Path

import numpy as np
import pytest

from rs_factory.media.probe import mono_samples
from rs_factory.videos.music import SHIPPED
from rs_factory.videos.music.tempo import RATE, find_beat


@pytest.mark.parametrize(("name", "tempo"), [("winners-lap.opus", 124), ("golden-hour.mp3", 84)])
def test_the_beat_is_found_in_a_track_that_starts_late_and_in_mid_bar(name, tempo):
    samples = mono_samples(SHIPPED[0].with_name(name), RATE, 20)
    beat, start = find_beat(np.concatenate([np.zeros(2 * RATE, np.float32), samples[round(1.3 * RATE) :]]))
    assert 60 / beat == pytest.approx(tempo, abs=0.2)
    beats = (start - 2 + 1.3) / beat
    assert start >= 2
    assert abs(beats - round(beats)) * beat < 0.03


def test_speech_noise_silence_and_a_short_jingle_have_no_beat():
    speech = mono_samples(Path(__file__).parent / "render/local_voice.flac", RATE, 20)
    noise = np.random.default_rng(0).normal(size=10 * RATE)
    jingle = mono_samples(SHIPPED[0], RATE, 3)
    assert [find_beat(each) for each in (speech, noise, noise * 0, noise[:0], jingle)] == [None] * 5
