"""Buys speech from ElevenLabs, in one paid call for the whole script, and finds the voices that an account can use."""

from collections.abc import Collection
from pathlib import Path

from rs_factory.engine.takes import Quote, Takes
from rs_factory.errors import FactoryError, Language, NoAnswer, RowError, SetupError, Text
from rs_factory.media.probe import probe
from rs_factory.services.elevenlabs import (
    Api,
    NeedsPaidPlan,
    NoSuchVoice,
    Subscription,
    TooLong,
    VoiceInfo,
    connect,
)
from rs_factory.services.http import Rejected
from rs_factory.settings import Settings
from rs_factory.videos.values import Voiceover
from rs_factory.videos.voice import chosen_voices, usd_to_say
from rs_factory.videos.voice.estimate import character_times, spread
from rs_factory.videos.voice.track import stretches_in_file
from rs_factory.videos.voice.transcript import Speech, Transcript

# A withdrawn voice. A blank voice.voice_id once meant it, so it stands for "blank" in the keys of takes.
_FORMER_DEFAULT = "JBFqnCBsd6RMkjVDRZzb"
_KEPT = Text(
    "The voiceover that was already bought is kept. For the voice now chosen, type voiceover in the redo cell.",
    "ระบบใช้เสียงพากย์เดิมที่ซื้อไว้แล้ว หากต้องการเสียงที่เลือกใหม่ ให้พิมพ์ voiceover ในช่องทำใหม่ (redo)",
)
_LANGUAGES = {"th": Text("Thai", "ภาษาไทย"), "en": Text("English", "ภาษาอังกฤษ")}

_HOW = "To choose one, set voice.voice_id in factory.toml, or voice_id in a brand.toml, to its id."
_NONE = "The account has no voice that it can use: design or add one under Voices at elevenlabs.io."
_HIDDEN = (
    "Allow the key to read Voices, and they are listed here; or copy an id from Voices at elevenlabs.io."
)


class _NotStored(Exception):
    pass


def narrate(transcript: Transcript, settings: Settings, takes: Takes, scratch: Path) -> Voiceover:
    transcript.require_words()
    text, language, brand = transcript.text, transcript.product.language, transcript.product.brand
    voice_id = brand.voice_id or settings.voice.voice_id
    inputs = {"text": text, "language": language, "voice_id": voice_id or _FORMER_DEFAULT}
    # Every shop has to leave the former default, which must not make it buy its catalogue again.
    former = inputs | {"voice_id": _FORMER_DEFAULT}
    has_left_it = not brand.voice_id and inputs != former
    is_kept = has_left_it and not _is_stored(inputs, takes) and _is_stored(former, takes)
    quote = Quote("elevenlabs", usd_to_say(len(text), settings), former if is_kept else inputs)
    speech = takes.reuse_or_buy(
        quote, Speech, lambda: (_buy(text, language, voice_id, settings, scratch / "voice.mp3"), quote.usd)
    )
    return transcript.voiceover(speech, synthetic=True, notes=(_KEPT,) if is_kept else ())


def check(settings: Settings, languages: Collection[Language]) -> str:
    with connect(settings) as api:
        spoken, _ = api.model()
        for language in languages:
            if language not in spoken:
                remedy = _lacks(settings.voice.model, language)
                raise SetupError(f"{remedy.en}.", remedy.th)
        return _check_voices(api, settings, languages)


def _buy(text: str, language: Language, voice_id: str, settings: Settings, file: Path) -> Speech:
    """Buy the speech. A refusal becomes an error that names the cell or the setting to change."""
    try:
        with connect(settings) as api:
            spoken, longest = api.model()
            # The service would not refuse: it would charge for nonsense.
            if language not in spoken:
                remedy = _lacks(settings.voice.model, language)
                raise RowError.to_mend(f"{remedy.en}", f"{remedy.th}")
            if longest and len(text) > longest:
                raise TooLong("", detail=f"{len(text)} characters, and the model takes {longest}")
            if not (chosen := voice_id or _sole_voice(api)):
                raise _no_voice("", settings)
            audio, alignment = api.speak(text, language, chosen)
    except NoSuchVoice as error:
        raise _no_voice(voice_id, settings, error.detail, unpaid=isinstance(error, NeedsPaidPlan)) from None
    except TooLong as error:
        raise RowError.to_mend(
            "The script is too long for ElevenLabs. Shorten it",
            "บทพูดยาวเกินกว่าที่ ElevenLabs รับได้ กรุณาตัดให้สั้นลง",
            detail=error.detail,
        ) from None
    except Rejected as error:
        raise RowError.to_mend(
            "ElevenLabs would not speak this script. Change it",
            "ElevenLabs ไม่รับบทพูดนี้ กรุณาแก้บทพูด",
            detail=error.detail,
        ) from None
    file.write_bytes(audio)
    return _timed(file, text, alignment, f"ElevenLabs {settings.voice.model} {chosen}")


def _no_voice(voice_id: str, settings: Settings, detail: str = "", *, unpaid: bool = False) -> FactoryError:
    en = f"ElevenLabs has no voice {voice_id} for this account."
    th = f"บัญชี ElevenLabs นี้ไม่มีเสียง {voice_id}"
    if not voice_id:
        en, th = "No ElevenLabs voice is chosen.", "ยังไม่ได้เลือกเสียงของ ElevenLabs"
    elif unpaid:
        en = f"The voice {voice_id} needs a paid ElevenLabs plan."
        th = f"เสียง {voice_id} ใช้ได้เฉพาะแพ็กเกจเสียเงินของ ElevenLabs"
    if voice_id == settings.voice.voice_id:
        return SetupError(
            f"{en} Set voice.voice_id in factory.toml to one that rs-factory doctor lists.",
            f"{th} กรุณารันคำสั่ง rs-factory doctor เพื่อดูรายชื่อเสียง แล้วตั้ง voice.voice_id ใน factory.toml",
            detail=detail,
        )
    # One brand's mistake must not pause the others.
    return RowError.to_mend(
        f"{en} Correct voice_id in the brand's brand.toml",
        f"{th} กรุณาแก้ voice_id ใน brand.toml ของแบรนด์นี้",
        detail=detail,
    )


def _lacks(model: str, language: Language) -> Text:
    name = _LANGUAGES[language]
    return Text(
        f"The ElevenLabs model {model} does not speak {name.en}. "
        "Set voice.model to one that does, such as eleven_v3",
        f"โมเดล {model} ของ ElevenLabs พูด{name.th}ไม่ได้ กรุณาตั้งค่า voice.model เป็นโมเดลที่พูดได้ เช่น eleven_v3",
    )


def _is_stored(inputs: object, takes: Takes) -> bool:
    def missing() -> Speech:
        raise _NotStored

    try:
        takes.reuse_or_make(inputs, Speech, missing)
    except _NotStored:
        return False
    return True


def _timed(file: Path, text: str, alignment: object, speaker: str) -> Speech:
    try:
        sound = probe(file, Text("The voice", "เสียงพากย์"), want="sound")
    except RowError as error:
        raise _unplayable(error.detail) from None
    stretches = stretches_in_file(file, sound.stream)
    # A silent take, once stored, would fail the quality gate on every retry.
    if not stretches:
        raise _unplayable("it is silent")
    times = character_times(text, alignment, stretches) or spread(text, stretches)
    return Speech(audio=file, seconds=sound.seconds, times=tuple(times), speaker=speaker)


def _unplayable(detail: str) -> NoAnswer:
    return NoAnswer(
        "ElevenLabs sent audio that does not play.", "ไฟล์เสียงที่ได้จาก ElevenLabs เปิดไม่ได้", detail=detail
    )


def _sole_voice(api: Api) -> str:
    """Return the id of the account's only voice of its own, or nothing: among several, a person chooses."""
    voices = api.voices() or []
    plan = api.plan() if any(voice.from_library for voice in voices) else None
    own = [voice.id for voice in voices if not voice.is_default and _is_usable(voice, plan)]
    return own[0] if len(own) == 1 else ""


def _check_voices(api: Api, settings: Settings, languages: Collection[Language]) -> str:
    plan, voices = api.plan(), api.voices()
    listed = ", ".join(f"{_name(voice)} = {voice.id}" for voice in voices or () if _is_usable(voice, plan))
    choices = _HIDDEN if voices is None else f"The account's voices: {listed}." if listed else _NONE
    found = [f"ElevenLabs {settings.voice.model}"]
    for chosen in dict(chosen_voices(settings, settings.voice.voice_id, languages)):
        if not (voice_id := chosen or _sole_voice(api)):
            raise SetupError(f"No voice is chosen. {choices} {_HOW}")
        try:
            voice = api.voice(voice_id)
        except NoSuchVoice:
            raise SetupError(
                f"ElevenLabs has no voice {voice_id} for this account. {choices} {_HOW}"
            ) from None
        if voice and not _is_usable(voice, plan):
            raise SetupError(
                f"{voice.name} is from the Voice Library, which needs a paid plan. {choices} {_HOW}"
            )
        found += [f"voice {_name(voice)}"] if voice else []
    found += [f"{plan.credits_left:,} credits left"] if plan else []
    return f"{', '.join(found)}. {choices} {_HOW}"


def _is_usable(voice: VoiceInfo, plan: Subscription | None) -> bool:
    return not (voice.from_library and plan and plan.is_free)


def _name(voice: VoiceInfo) -> str:
    return f"{voice.name} (a Default voice, removed on 2026-12-31)" if voice.is_default else voice.name
