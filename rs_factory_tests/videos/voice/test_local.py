import sys
from unittest import mock

import pytest
from huggingface_hub.errors import LocalEntryNotFoundError, RemoteEntryNotFoundError

from rs_factory.errors import PassingError, SetupError
from rs_factory.videos.voice.track import stretches_in_file
from rs_factory_tests.local_voice import local_voice


@pytest.mark.parametrize("aligned", [True, False], ids=["aligned", "without onnx"])
def test_a_cached_voice_needs_no_network_and_its_words_are_where_the_sound_is(narrate, monkeypatch, aligned):
    model = local_voice()
    monkeypatch.setattr("huggingface_hub.hf_hub_download", None)
    if not aligned:
        monkeypatch.setitem(sys.modules, "onnx", None)
    voiceover = narrate("King of the ถ้วย cups. Gold!", "...", "Order now.")
    assert model.stem in voiceover.speaker
    assert "cannot say Thai" in voiceover.notes[0].en
    words = {word.text.strip(): word for word in voiceover.words}
    assert words.pop("ถ้วย").end <= words["cups."].start
    del words["..."]
    assert all(word.end - word.start > 0.02 for word in words.values())
    starts = [start for start, _ in stretches_in_file(voiceover.audio, 0)]
    for first in ("King", "Gold!", "Order"):
        assert min(abs(words[first].start - start) for start in starts) < 0.2


def test_thai_with_no_voice_is_timed_for_reading_and_says_how_to_get_one(narrate, narrator):
    voiceover = narrate("ใหม่", "โล่รางวัลคริสตัลพร้อมสลักชื่อฟรี", language="th")
    assert (voiceover.audio, voiceover.synthetic) == (None, False)
    assert voiceover.words[0].end >= 1
    assert 2 < voiceover.words[-1].end - voiceover.words[1].start < 6
    assert all("voice.thai_model" in voiceover.notes[0][language] for language in ("en", "th"))
    assert narrator().check(["th"]) == "th: captions only, no voice is set"


def test_without_piper_english_is_shown_as_captions(narrate, monkeypatch):
    monkeypatch.setitem(sys.modules, "piper", None)
    voiceover = narrate()
    assert voiceover.audio is None
    assert "pip install" in voiceover.notes[0].en


def test_thai_text_is_never_given_to_the_english_voice(narrate, takes):
    voiceover = narrate("ถ้วยรางวัล", language="en")
    assert (voiceover.audio, takes.results) == (None, {})
    assert "language to th" in voiceover.notes[0].en


def test_a_model_path_that_is_missing_or_damaged_names_the_setting(narrate, narrator, voice, tmp_path):
    voice["english_model"] = "mine.onnx"
    with pytest.raises(SetupError, match=r"no piper voice mine\.onnx.*voice\.english_model"):
        narrator().check(["en"])
    (tmp_path / "mine.onnx").write_bytes(b"not a model")
    (tmp_path / "mine.onnx.json").write_text("{}")
    with pytest.raises(SetupError, match=r"voice\.english_model names cannot be loaded"):
        narrate()


@pytest.mark.parametrize("missing", [True, False])
def test_a_wrong_name_is_told_from_a_failed_download(narrate, narrator, voice, monkeypatch, missing):
    def download(*_, **__):
        if missing:
            raise RemoteEntryNotFoundError("404", response=mock.MagicMock(headers={}))
        raise LocalEntryNotFoundError("no connection")

    monkeypatch.setattr("huggingface_hub.hf_hub_download", download)
    voice["english_model"] = "en_US-nobody-low"
    assert "downloaded on first use" in narrator().check(["en"])
    with pytest.raises(SetupError if missing else PassingError, match="voice"):
        narrate()
