"""Buys speech from Google Cloud Text-to-Speech, in one paid call for each line.

Its best voices give no timings and refuse long sentences, so lines are bought apart and joined here. That
times each line exactly, and mending one line buys only that line.
"""

import re
from collections.abc import Collection
from functools import partial
from pathlib import Path

from rs_factory.engine.takes import Quote, Takes, fingerprint
from rs_factory.errors import Language, NoAnswer, RowError, SetupError, Text
from rs_factory.services.google.text_to_speech import NoSuchVoice, TextToSpeech
from rs_factory.services.http import Rejected
from rs_factory.settings import Settings
from rs_factory.values import MediaFile, Value
from rs_factory.videos.values import Voiceover
from rs_factory.videos.voice import chosen_voices, usd_to_say
from rs_factory.videos.voice.track import Track, read_wav, stretches
from rs_factory.videos.voice.transcript import Transcript, is_sounded, phrases

_LOCALES: dict[Language, str] = {"th": "th-TH", "en": "en-US"}
_USUAL_VOICE = "Chirp3-HD-Kore"
_RATE = 24_000
_LONGEST_PHRASE = 200
# Kept on each side of the speech, so that a soft first or last sound is not clipped.
_MARGIN_SECONDS = 0.08
_PAUSE_SECONDS = 0.2


class Phrase(Value):
    """The take of one line: a WAV file as it came."""

    audio: MediaFile


def narrate(transcript: Transcript, settings: Settings, takes: Takes, scratch: Path) -> Voiceover:
    transcript.require_words()
    product = transcript.product
    voice = _voice_name(product.brand.voice_id or settings.voice.voice_id or _USUAL_VOICE, product.language)
    parts = phrases(transcript.text, product.language, _LONGEST_PHRASE)
    texts = [part.strip() for part in parts if any(map(is_sounded, part))]
    bought = {}
    for at, text in enumerate(texts):
        # Quoted with all the lines after it: an estimate stops at the first line that is not yet bought.
        usd = usd_to_say(sum(map(len, texts[at:])), settings)
        quote = Quote("google", usd, {"text": text, "google_voice": voice})
        bought[text] = takes.reuse_or_buy(quote, Phrase, partial(_buy, text, voice, settings, scratch)).audio
    track = Track(_RATE, pause=_PAUSE_SECONDS, margin=_MARGIN_SECONDS)
    for part in parts:
        track.say(part, read_wav(bought[part.strip()], _RATE) if part.strip() in bought else None)
    return transcript.voiceover(track.save(scratch / "voice.wav", f"Google {voice}"), synthetic=True)


def check(settings: Settings, languages: Collection[Language]) -> str:
    chosen = chosen_voices(settings, settings.voice.voice_id or _USUAL_VOICE, languages)
    names = sorted({_voice_name(*each) for each in chosen})
    with TextToSpeech(settings) as api:
        known = api.voices()
    for name in names:
        if name not in known:
            remedy = _no_such_voice(name)
            raise SetupError(f"{remedy.en}.", remedy.th)
    return f"Google Text-to-Speech accepts the key, and has {' and '.join(names)}"


def _buy(text: str, voice: str, settings: Settings, scratch: Path) -> tuple[Phrase, float]:
    file = scratch / f"{fingerprint(text)}.wav"
    try:
        with TextToSpeech(settings) as api:
            file.write_bytes(api.speak(text, voice, _RATE))
    except NoSuchVoice as error:
        remedy = _no_such_voice(voice)
        raise RowError.to_mend(f"{remedy.en}", f"{remedy.th}", detail=error.detail) from None
    except Rejected as error:
        raise RowError.to_mend(
            f'Google would not say "{text[:40]}". Reword it in the script cell',
            f'Google ไม่รับอ่านข้อความ "{text[:40]}" กรุณาแก้ในช่องบทพูด',
            detail=error.detail,
        ) from None
    # A silent take, once stored, would fail on every retry.
    if not stretches(read_wav(file, _RATE), _RATE):
        raise NoAnswer(
            "Google sent audio that is silent or does not play.", "ไฟล์เสียงที่ได้จาก Google เงียบหรือเปิดไม่ได้"
        )
    return Phrase(audio=file), usd_to_say(len(text), settings)


def _voice_name(voice_id: str, language: Language) -> str:
    """Return a voice's full name in the language. A locale that suits the language, such as en-GB, is kept."""
    name = re.sub("^[a-z]{2}-[A-Z]{2}-", "", voice_id)
    return voice_id if name != voice_id and voice_id.startswith(language) else f"{_LOCALES[language]}-{name}"


def _no_such_voice(name: str) -> Text:
    return Text(
        f'Google has no voice "{name}". Set voice_id, in factory.toml or the brand\'s brand.toml, '
        "to one such as Chirp3-HD-Kore",
        f'Google ไม่มีเสียงชื่อ "{name}" กรุณาตั้งค่า voice_id ใน factory.toml หรือ brand.toml ของแบรนด์ '
        "เป็นชื่อเสียง เช่น Chirp3-HD-Kore",
    )
