from itertools import accumulate, pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rs_factory.videos.voice.estimate import spread
from rs_factory.videos.voice.track import stretches


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.text("ab1ก่ ,.\n", max_size=40), st.lists(st.floats(0.01, 3), min_size=2, max_size=12))
def test_every_character_gets_a_time_in_order_and_inside_the_speech(text, steps):
    edges = list(accumulate(steps))
    speech = list(zip(edges[::2], edges[1::2], strict=False))
    times = spread(text, speech)
    moments = [speech[0][0], *(moment for span in times for moment in span), speech[-1][1]]
    assert len(times) == len(text)
    assert all(earlier <= later + 1e-6 for earlier, later in pairwise(moments))


def test_a_pause_goes_to_the_break_near_it_and_not_inside_a_word():
    times = spread("aaaa bbbb, cccc", [(0, 1.6), (3, 4.4)])
    assert (times[8][1], times[11][0]) == pytest.approx((1.6, 3))


@pytest.mark.parametrize(("level", "hum"), [(0.5, 0), (0.01, 0), (0.3, 0.03)])
def test_speech_is_found_in_a_quiet_recording_and_over_a_rooms_noise(level, hum):
    time = np.arange(4 * 8000) / 8000
    speaking = ((time > 0.5) & (time < 1.5)) | ((time > 1.6) & (time < 2)) | ((time > 2.5) & (time < 3.5))
    samples = level * speaking * np.sin(1500 * time) + np.random.default_rng(0).normal(0, hum, len(time))
    assert np.ravel(stretches(samples, 8000)) == pytest.approx([0.5, 2, 2.5, 3.5], abs=0.02)
