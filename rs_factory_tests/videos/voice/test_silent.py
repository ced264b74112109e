import pytest

from rs_factory.videos.values import Cue, Script
from rs_factory_tests.support import make_product

LINES = (
    "ใครจะได้ไป",
    "ดาวสีทองเงางามในช่อใบไม้สีเงิน ตั้งบนฐานหินอ่อน",
    "เงางาม",
    "ราคา 1,250 บาท",
    "โทร 081-234-5678",
)


@pytest.fixture
def read(narrator, takes, tmp_path):
    cues = tuple(Cue(role=role) for role in ("hook", "feature", "feature", "offer", "call"))
    script = Script(lines=LINES, cues=cues, post_text="", author="test")
    return lambda **fields: narrator().narrate(script, make_product(language="th", **fields), takes, tmp_path)


def held(voiceover):
    starts = [min(word.start for word in voiceover.words if word.line == line) for line in range(len(LINES))]
    return [later - start for start, later in zip(starts, [*starts[1:], voiceover.seconds], strict=True)]


def test_with_no_voice_each_line_stays_long_enough_to_read_and_no_longer(read):
    hook, long, short, price, call = held(read())
    assert 1.5 < short < hook < long < 3
    assert short < call < price < 3.5


def test_reading_slows_a_little_to_reach_the_length_asked_for_but_never_hurries(read):
    usual, short, longer, far = (read(video_seconds=asked) for asked in (None, 6, 16, 90))
    assert short.seconds == usual.seconds
    assert longer.seconds + 3 == pytest.approx(16)
    assert far.seconds < 1.4 * usual.seconds
    assert held(far)[0] == held(usual)[0]
