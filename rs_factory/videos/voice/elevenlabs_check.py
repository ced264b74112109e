"""Finds which voices an ElevenLabs account can use, for `doctor` and for a shop that has chosen none."""

from collections.abc import Collection

from rs_factory.errors import Language, SetupError
from rs_factory.services.elevenlabs import Api, NoSuchVoice, Subscription, VoiceInfo
from rs_factory.settings import Settings
from rs_factory.videos.voice.paid import chosen_voices

_HOW = "To choose one, set voice.voice_id in factory.toml, or voice_id in a brand.toml, to its id."
_NONE = "The account has no voice that it can use: design or add one under Voices at elevenlabs.io."
_HIDDEN = (
    "Allow the key to read Voices, and they are listed here; or copy an id from Voices at elevenlabs.io."
)


def sole_voice(api: Api) -> str:
    """Return the id of the account's only voice of its own, or nothing: among several, a person chooses."""
    voices = api.voices() or []
    plan = api.plan() if any(voice.from_library for voice in voices) else None
    own = [voice.id for voice in voices if not voice.is_default and _is_usable(voice, plan)]
    return own[0] if len(own) == 1 else ""


def check_voices(api: Api, settings: Settings, languages: Collection[Language]) -> str:
    plan, voices = api.plan(), api.voices()
    listed = ", ".join(f"{_name(voice)} = {voice.id}" for voice in voices or () if _is_usable(voice, plan))
    choices = _HIDDEN if voices is None else f"The account's voices: {listed}." if listed else _NONE
    found = [f"ElevenLabs {settings.voice.model}"]
    for chosen in dict(chosen_voices(settings, settings.voice.voice_id, languages)):
        if not (voice_id := chosen or sole_voice(api)):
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
