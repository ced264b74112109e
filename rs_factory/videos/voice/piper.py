"""Speaks English with piper."""

from __future__ import annotations

import errno
import re
import sys
from difflib import SequenceMatcher
from importlib.metadata import distribution
from pathlib import Path
from typing import TYPE_CHECKING

from rs_factory.errors import PassingError, SetupError
from rs_factory.media.weights import from_hub
from rs_factory.settings import Settings
from rs_factory.videos.voice.estimate import spread
from rs_factory.videos.voice.runtime import loading
from rs_factory.videos.voice.track import Track
from rs_factory.videos.voice.transcript import Span, Speech, is_sounded, phrases

if TYPE_CHECKING:
    from piper import AudioChunk, PiperVoice

_REPOSITORY = "rhasspy/piper-voices"
_NAME = re.compile(r"(?P<locale>(?P<family>[a-z]{2,3})_[A-Z]{2})-(?P<speaker>\w+)-(?P<quality>\w+)")
_SETTING = "voice.english_model"
# Memory grows with a sentence's length: 1,500 characters with no full stop took 2 GB.
_LONGEST_PHRASE = 250


def speak(text: str, file: Path, settings: Settings) -> Speech:
    model, config = model_files(settings)
    espeak = _espeak_data()
    with loading(_SETTING):
        from piper import PiperVoice

        voice = PiperVoice.load(model, config, espeak_data_dir=espeak, include_alignments=True)
    track = Track(voice.config.sample_rate)
    # piper reads whatever stands in double brackets as phonemes.
    for phrase in phrases(re.sub(r"[\[\]]", " ", text), "en", _LONGEST_PHRASE):
        track.times += _say(phrase, voice, track)
    return track.save(file, f"piper {model.stem}")


def check(settings: Settings) -> str:
    is_here = model_files(settings, download=False)
    return f"piper {settings.voice.english_model}" + ("" if is_here else ", which is downloaded on first use")


def model_files(settings: Settings, *, download: bool = True) -> list[Path]:
    """Return the model and its config, or none if they are not here and are not to be downloaded."""
    name = settings.voice.english_model
    if parts := _NAME.fullmatch(name):
        model = "/".join([*parts.group("family", "locale", "speaker", "quality"), f"{name}.onnx"])
        return _published_voice([model, f"{model}.json"], name, download=download)
    file = settings.path(name)
    if not (file.is_file() and Path(f"{file}.json").is_file()):
        raise _no_such_voice(name)
    return [file, Path(f"{file}.json")]


def _espeak_data() -> str:
    """Name piper's own data folder. On Windows, espeak ends the process at a path with a Thai user's name in it."""
    folder = str(distribution("piper-tts").locate_file("piper/espeak-ng-data"))
    if sys.platform == "win32":
        import win32api

        if not (folder := win32api.GetShortPathName(folder)).isascii():
            raise SetupError(
                "The English voice needs rs_factory installed in a folder whose path has only English letters.",
                "เสียงพากย์ภาษาอังกฤษใช้ได้เมื่อติดตั้ง rs_factory ไว้ในโฟลเดอร์ที่ชื่อเป็นอักษรอังกฤษเท่านั้น",
                detail=folder,
            )
    return folder


def _published_voice(files: list[str], name: str, *, download: bool) -> list[Path]:
    from huggingface_hub.errors import RemoteEntryNotFoundError

    try:
        return from_hub(_REPOSITORY, files, download=download)
    except RemoteEntryNotFoundError:
        raise _no_such_voice(name) from None
    except Exception as error:  # which errors the hub raises depends on its version's HTTP library
        if getattr(error, "errno", None) == errno.ENOSPC:
            raise
        raise PassingError(
            "The English voice, which is downloaded once from Hugging Face, could not be fetched. "
            "Check the internet connection.",
            "ดาวน์โหลดเสียงพากย์ภาษาอังกฤษจาก Hugging Face ไม่สำเร็จ (ต้องดาวน์โหลดเพียงครั้งเดียว) "
            "กรุณาตรวจการเชื่อมต่ออินเทอร์เน็ต",
            detail=str(error)[:300],
        ) from error


def _no_such_voice(name: str) -> SetupError:
    return SetupError(
        f"There is no piper voice {name}. Set {_SETTING} to a name in {_REPOSITORY}, such as "
        "en_US-ljspeech-medium, or to an .onnx file that has its .onnx.json beside it.",
        f"ไม่พบเสียง piper ชื่อ {name} กรุณาตั้งค่า {_SETTING} เป็นชื่อใน {_REPOSITORY} เช่น en_US-ljspeech-medium "
        "หรือเป็นไฟล์ .onnx ที่มีไฟล์ .onnx.json อยู่คู่กัน",
    )


def _say(line: str, voice: PiperVoice, track: Track) -> list[Span]:
    """Add the line to the track, a sentence at a time, and return the time of each character."""
    from piper import SynthesisConfig

    began = track.seconds
    phonemes: list[tuple[str, Span]] = []
    heard: list[Span] = []
    sentences = voice.synthesize(line, SynthesisConfig(normalize_audio=False), include_alignments=True)
    for sentence in sentences if any(map(is_sounded, line)) else ():
        phonemes += _timed_phonemes(sentence, track.seconds)
        heard += track.add(sentence.audio_float_array)
    return _by_phonemes(line, phonemes, voice) if phonemes else spread(line, heard or [(began, began)])


def _timed_phonemes(sentence: AudioChunk, at: float) -> list[tuple[str, Span]]:
    """Return each phoneme with its span, or none if the onnx package is missing or the model gives no times."""
    timed = []
    for phoneme in sentence.phoneme_alignments or ():
        start, at = at, at + int(phoneme.num_samples) / sentence.sample_rate
        timed.append((phoneme.phoneme, (start, at)))
    return [(phoneme, span) for phoneme, span in timed if is_sounded(phoneme)]


def _by_phonemes(line: str, said: list[tuple[str, Span]], voice: PiperVoice) -> list[Span]:
    """Time each character by matching each word's phonemes, since a sentence runs words together ("of the")."""
    words = re.findall(r"\s*\S+\s*", line)
    alone = [[p for sentence in voice.phonemize(word) for p in sentence if is_sounded(p)] for word in words]
    owners = [number for number, phonemes in enumerate(alone) for _ in phonemes]
    matcher = SequenceMatcher(None, [p for word in alone for p in word], [p for p, _ in said], autojunk=False)
    spans: list[list[Span]] = [[] for _ in words]
    for _, first, after, first_said, after_said in matcher.get_opcodes() if owners else ():
        for step, (_, span) in enumerate(said[first_said:after_said]):
            index = first + step * (after - first) // (after_said - first_said)
            spans[owners[min(index, len(owners) - 1)]].append(span)
    times: list[Span] = []
    for word, own in zip(words, spans, strict=True):
        latest = times[-1][1] if times else said[0][1][0]
        times += spread(word, [(own[0][0], own[-1][1]) if own else (latest, latest)])
    return times
