"""What every voice provider promises."""

import subprocess
import sys
from itertools import pairwise

import pytest

from rs_factory.errors import RowError, Text
from rs_factory.media.probe import probe
from rs_factory.videos.values import Script
from rs_factory.videos.voice import Narrator
from rs_factory_tests.local_voice import local_voice
from rs_factory_tests.servers.elevenlabs import ElevenLabsServer
from rs_factory_tests.servers.google_tts import GoogleTtsServer
from rs_factory_tests.servers.web import speech_like
from rs_factory_tests.support import MemoryTakes, make_product, make_settings

LINES = ("A cup — 30 cm tall.", "Call today!")


@pytest.fixture(params=["local", "elevenlabs", "google"])
def provider(request):
    return request.param


@pytest.fixture
def server(provider):
    with GoogleTtsServer() if provider == "google" else ElevenLabsServer() as server:
        yield server


@pytest.fixture
def narrator(provider, server, tmp_path):
    local_voice()
    return Narrator(make_settings(tmp_path, voice=server.settings | {"provider": provider}))


@pytest.fixture
def takes():
    return MemoryTakes()


@pytest.fixture
def narrate(narrator, takes, tmp_path):
    def narrate(lines=LINES, **fields):
        script = Script(lines=lines, post_text="", author="test")
        voiceover = narrator.narrate(script, make_product(**fields), takes, tmp_path / "scratch")
        shown = ["".join(word.text for word in voiceover.words if word.line == n) for n in range(len(lines))]
        assert shown == list(lines)
        assert all(0 <= word.start < word.end <= voiceover.seconds for word in voiceover.words)
        assert all(earlier.end <= later.start for earlier, later in pairwise(voiceover.words))
        return voiceover

    return narrate


def test_the_script_is_spoken_once_however_the_same_words_are_typed(narrate, narrator, takes):
    first = narrate()
    assert first.synthetic
    made = len(takes.results)
    assert probe(first.audio, Text("", ""), want="sound").seconds == pytest.approx(first.seconds, abs=0.05)
    again = narrate(("A cup — 30cm tall.", "Call today!"), name="Renamed", price="5")
    assert [word.start for word in again.words] == [word.start for word in first.words]
    assert len(takes.results) == made > 0
    assert sum(takes.costs) <= narrator.usual_usd(make_product())


def test_thai_words_are_timed_with_or_without_a_voice(narrate):
    voiceover = narrate(("ถ้วยรางวัล ราคา ฿๑,๒๕๐", "โทร 081-234-5678"), language="th")
    assert bool(voiceover.audio) != bool(voiceover.notes)


def test_a_recording_wins_costs_nothing_and_has_the_lines_on_its_speech(narrate, narrator, server, tmp_path):
    recording = speech_like(5, pauses=((0, 0.5), (2.8, 3.5), (4.5, 5)))
    (tmp_path / "เสียง.mp3").write_bytes(recording)
    voiceover = narrate(voice="เสียง.mp3", script="\n".join(LINES))
    assert (voiceover.audio.read_bytes(), voiceover.synthetic, voiceover.notes) == (recording, False, ())
    first, second = ([word for word in voiceover.words if word.line == line] for line in (0, 1))
    edges = [first[0].start, first[-1].end, second[0].start, second[-1].end]
    assert edges == pytest.approx([0.5, 2.8, 3.5, 4.5], abs=0.05)
    assert narrator.usual_usd(make_product(voice="เสียง.mp3")) == 0
    assert "script cell" in narrate(voice="เสียง.mp3").notes[0].en
    assert not server.requests


@pytest.mark.parametrize(
    ("cell", "cause"),
    [("no.mp3", "not found"), ("v/bad.mp3", "damaged"), ("v/silent.mp3", "is silent"), ("v", "several")],
)
def test_a_recording_that_cannot_be_used_is_never_replaced_by_a_voice(narrate, takes, tmp_path, cell, cause):
    (tmp_path / "v").mkdir()
    (tmp_path / "v/bad.mp3").write_bytes(b"not a sound")
    (tmp_path / "v/silent.mp3").write_bytes(speech_like(1, pauses=((0, 1),)))
    with pytest.raises(RowError, match=cause):
        narrate(voice=cell)
    assert not takes.results


def test_the_check_spends_nothing(narrator, server):
    found = narrator.check(["en", "th"])
    assert any(words in found for words in ("piper", "credits left", "th-TH-Chirp3-HD-Kore"))
    assert not server.charges


def test_choosing_a_provider_loads_no_sdk():
    slow = ["av", "elevenlabs", "fal_client", "httpx", "numpy", "onnxruntime", "piper", "pythainlp"]
    imports = "import sys, rs_factory.videos.voice, rs_factory.videos.footage"
    code = f"{imports}; print(sorted(set({slow}) & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"
