"""Google Cloud Text-to-Speech, against the loopback stand-in."""

import pytest

from rs_factory.errors import NoAnswer, PassingError, PauseError, RowError, SetupError
from rs_factory.videos.voice.track import stretches_in_file
from rs_factory_tests.servers.base import Reply
from rs_factory_tests.servers.google_tts import GoogleTtsServer, audio_reply, refusal
from rs_factory_tests.support import KEYS, make_brand

KEY = KEYS["GOOGLE_TTS_API_KEY"]
LINES = ("ใครจะได้รางวัลนี้ไป", "ราคา 890 บาท", "ทักมาสั่งได้เลย")


@pytest.fixture
def server():
    with GoogleTtsServer(characters_per_second=30) as server:
        yield server


@pytest.fixture
def voice(server):
    return server.settings


def test_each_thai_line_is_timed_on_its_own_speech_with_short_pauses(narrate, server):
    voiceover = narrate(*LINES, language="th")
    lines = [[word for word in voiceover.words if word.line == line] for line in range(3)]
    edges = [edge for words in lines for edge in (words[0].start, words[-1].end)]
    heard = [edge for span in stretches_in_file(voiceover.audio, 0) for edge in span]
    assert edges == pytest.approx(heard, abs=0.03)
    assert edges[0] < 0.1
    assert edges[2] - edges[1] < 0.4
    assert server.charges[1] == {"text": "ราคา แปดร้อยเก้าสิบบาท", "voice": "th-TH-Chirp3-HD-Kore"}


def test_a_mended_line_or_a_failure_midway_buys_only_what_is_missing(narrate, server, takes):
    server.on_handled = lambda _: server.fail("429") if len(server.requests) == 1 else None
    with pytest.raises(PassingError):
        narrate(*LINES, language="th")
    narrate(*LINES, language="th")
    assert takes.quotes[0].usd == pytest.approx(sum(takes.costs))
    narrate(LINES[0], "ราคา 790 บาท", LINES[2], language="th")
    assert len(server.charges) == 4
    assert sum(takes.costs) == pytest.approx(sum(len(each["text"]) for each in server.charges) * 30 / 1e6)


def test_thai_with_no_pause_in_it_is_sent_in_parts_that_google_takes(narrate, server):
    line = "ถ้วยสีทองเงางาม" * 25
    narrate(line, "—", language="th")
    assert "".join(each["text"] for each in server.charges) == line


@pytest.mark.parametrize(
    ("voice_id", "language", "name"),
    [
        ("Chirp3-HD-Charon", "en", "en-US-Chirp3-HD-Charon"),
        ("th-TH-Neural2-C", "th", "th-TH-Neural2-C"),
        ("en-GB-Chirp3-HD-Kore", "en", "en-GB-Chirp3-HD-Kore"),
        ("en-GB-Chirp3-HD-Kore", "th", "th-TH-Chirp3-HD-Kore"),
    ],
)
def test_a_brands_voice_speaks_the_rows_language(narrate, server, voice_id, language, name):
    narrate("Cup", brand=make_brand(voice_id=voice_id), language=language)
    assert server.charges[0]["voice"] == name


def test_a_voice_that_google_lacks_is_named_by_the_row_and_by_the_check(narrate, narrator, voice, server):
    voice["voice_id"] = "JBFqnCBsd6RMkjVDRZzb"
    with pytest.raises(RowError, match=r"JBFq.*voice_id"):
        narrate()
    with pytest.raises(SetupError, match=r"JBFq.*voice_id"):
        narrator().check(["th"])
    assert not server.charges


def test_the_check_tries_the_voices_that_the_brands_use(narrator, tmp_path):
    (tmp_path / "brands/a").mkdir(parents=True)
    (tmp_path / "brands/a/brand.toml").write_text('en.voice_id = "Nobody"')
    assert "th-TH-Chirp3-HD-Kore" in narrator().check(["th"])
    with pytest.raises(SetupError, match="en-US-Nobody"):
        narrator().check(["th", "en"])


@pytest.mark.parametrize(
    ("fault", "kind", "words"),
    [
        ("429", PassingError, "busy"),
        ("500", NoAnswer, "busy"),
        ("drop", NoAnswer, "did not arrive"),
        ("cut", NoAnswer, "did not arrive"),
        (Reply(200, b"<html>Sign in to the wifi</html>"), NoAnswer, "did not arrive"),
        (Reply(200, {"audioContent": "bm90IGEgd2F2"}), NoAnswer, "does not play"),
        (audio_reply(0), NoAnswer, "silent"),
        (refusal(400, f"API key {KEY} expired.", "API_KEY_INVALID"), PauseError, "GOOGLE_TTS_API_KEY"),
        (refusal(403, reason="API_KEY_SERVICE_BLOCKED"), PauseError, "GOOGLE_TTS_API_KEY"),
        (refusal(403, reason="BILLING_DISABLED"), PauseError, "enable billing"),
        (refusal(403, reason="SERVICE_DISABLED"), PauseError, "Text-to-Speech API"),
        (Reply(404, b"Not found"), PauseError, "base_url"),
        (refusal(400, "Request contains an invalid argument."), RowError, "Reword"),
    ],
)
def test_each_fault_is_of_the_right_kind_is_sent_once_and_is_not_kept(
    narrate, server, takes, fault, kind, words
):
    server.fail(fault)
    with pytest.raises(kind, match=words) as failure:
        narrate()
    assert type(failure.value) is kind
    assert KEY not in str(failure.value)
    assert (server.count(), takes.results) == (1, {})


@pytest.mark.parametrize("keys", [{}, {"GOOGLE_TTS_API_KEY": "AIza ๆ"}])
def test_a_missing_or_mistyped_key_is_never_sent(narrator, server, keys):
    with pytest.raises(PauseError, match="GOOGLE_TTS_API_KEY"):
        narrator(keys).check(["th"])
    assert server.requests == []
