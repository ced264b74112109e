"""Speaks with the voices that run on this machine: piper for English and, on request, Kokoro for Thai."""

import re
from collections.abc import Collection
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType

from rs_factory.engine.takes import Takes
from rs_factory.errors import Language, Text
from rs_factory.settings import Settings
from rs_factory.videos.reading import line_seconds
from rs_factory.videos.values import Script, VideoProduct, Voiceover
from rs_factory.videos.voice.estimate import spread
from rs_factory.videos.voice.transcript import Span, Speech, Transcript, is_sounded

_THAI = re.compile("[ก-๛]")

_NO_THAI_VOICE = Text(
    "There is no Thai voice, so the script is shown as captions. For a voice, put a recording in the voice "
    'cell, or in factory.toml set voice.provider to "google" or "elevenlabs", or set voice.thai_model.',
    "ยังไม่มีเสียงพากย์ภาษาไทย วิดีโอจึงแสดงบทพูดเป็นคำบรรยาย หากต้องการเสียง ให้ใส่ไฟล์ที่อัดเองในช่องเสียงพากย์ "
    'หรือตั้งค่า voice.provider เป็น "google" หรือ "elevenlabs" หรือตั้งค่า voice.thai_model ใน factory.toml',
)
_NO_ENGLISH_VOICE = Text(
    "The English voice is not installed, so the script is shown as captions. For a voice, put a recording "
    'in the voice cell, or run: pip install "piper-tts[alignment]"',
    "ยังไม่ได้ติดตั้งเสียงพากย์ภาษาอังกฤษ วิดีโอจึงแสดงบทพูดเป็นคำบรรยาย หากต้องการเสียง "
    'ให้ใส่ไฟล์ที่อัดเองในช่องเสียงพากย์ หรือรันคำสั่ง pip install "piper-tts[alignment]"',
)
_THAI_LEFT_OUT = Text(
    "The English voice cannot say Thai words, so they are only shown. Write them in English letters, "
    "or set the row's language to th.",
    "เสียงพากย์ภาษาอังกฤษอ่านคำไทยไม่ได้ คำเหล่านั้นจึงมีเฉพาะในคำบรรยาย กรุณาเขียนเป็นตัวอักษรอังกฤษ หรือตั้งภาษาของแถวเป็น th",
)
_NOTHING_TO_SAY = Text(
    "The script has no words to speak, so it is only shown.", "บทพูดไม่มีคำที่อ่านออกเสียงได้ จึงแสดงเป็นคำบรรยายเท่านั้น"
)

_PAUSE_SECONDS = 0.3


def narrate(transcript: Transcript, settings: Settings, takes: Takes, scratch: Path) -> Voiceover:
    language = transcript.product.language
    # piper would hand Thai letters to espeak, whose Thai nobody can understand.
    text = _THAI.sub(" ", transcript.text) if language == "en" else transcript.text
    notes = () if text == transcript.text else (_THAI_LEFT_OUT,)
    if (why := why_silent(settings, language)) or not any(map(is_sounded, text)):
        return captions_only(transcript.script, transcript.product, why or next(iter(notes), _NOTHING_TO_SAY))
    model = settings.voice.english_model if language == "en" else settings.voice.thai_model
    speech = takes.reuse_or_make(
        {"text": text, "language": language, "local_voice": model},
        Speech,
        lambda: _engine(language).speak(text, scratch / "voice.wav", settings),
    )
    return transcript.voiceover(speech, synthetic=True, notes=notes)


def check(settings: Settings, languages: Collection[Language]) -> str:
    def found(language: Language) -> str:
        if not why_silent(settings, language):
            return str(_engine(language).check(settings))
        return "captions only, " + ("piper is not installed" if language == "en" else "no voice is set")

    return "; ".join(f"{language}: {found(language)}" for language in sorted(languages))


def why_silent(settings: Settings, language: Language) -> Text | None:
    if language == "th":
        return None if settings.voice.thai_model else _NO_THAI_VOICE
    return None if find_spec("piper") else _NO_ENGLISH_VOICE


def _engine(language: Language) -> ModuleType:
    from rs_factory.videos.voice import kokoro, piper

    return piper if language == "en" else kokoro


def captions_only(script: Script, product: VideoProduct, why: Text) -> Voiceover:
    transcript = Transcript(script, product)
    times: list[Span] = []
    start = 0.0
    for seconds, spoken in zip(line_seconds(script, product), transcript.text.split("\n"), strict=False):
        times += spread(spoken + "\n", [(start, start + seconds - _PAUSE_SECONDS)])
        start += seconds
    seconds = round(start, 3)
    words = transcript.words(times, seconds)
    return Voiceover(audio=None, seconds=seconds, words=words, speaker="captions only", notes=(why,))
