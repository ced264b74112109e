"""What `doctor` says of an ElevenLabs account: whether the chosen voices work, and which others would."""

from collections.abc import Collection

from rs_factory.errors import Language, SetupError
from rs_factory.services.elevenlabs import Api, NoSuchVoice, Voice
from rs_factory.settings import Settings
from rs_factory.videos.voice.chosen import chosen_voices

_HOW = "To choose one, set voice.voice_id in factory.toml, or voice_id in a brand.toml, to its id."
_NONE = "The account has no voice that it can use: design or add one under Voices at elevenlabs.io."
_HIDDEN = (
    "Allow the key to read Voices, and they are listed here; or copy an id from Voices at elevenlabs.io."
)


def check_voices(api: Api, settings: Settings, shop_voice: str, languages: Collection[Language]) -> str:
    plan, voices = api.plan(), api.voices()

    def is_usable(voice: Voice) -> bool:
        return not (voice.from_library and plan and plan.is_free)

    listed = ", ".join(f"{_name(voice)} = {voice.id}" for voice in voices or () if is_usable(voice))
    choices = _HIDDEN if voices is None else f"The account's voices: {listed}." if listed else _NONE
    found = [f"ElevenLabs {settings.voice.model}"]
    for voice_id in dict(chosen_voices(settings, shop_voice, languages)):
        try:
            voice = api.voice(voice_id)
        except NoSuchVoice:
            is_unset = voice_id == shop_voice and not settings.voice.voice_id
            fault = (
                "No voice is chosen." if is_unset else f"ElevenLabs has no voice {voice_id} for this account."
            )
            raise SetupError(f"{fault} {choices} {_HOW}") from None
        if voice and not is_usable(voice):
            raise SetupError(
                f"{voice.name} is from the Voice Library, which needs a paid plan. {choices} {_HOW}"
            )
        found += [f"voice {_name(voice)}"] if voice else []
    found += [f"{plan.credits_left:,} credits left"] if plan else []
    return f"{', '.join(found)}. {choices} {_HOW}"


def _name(voice: Voice) -> str:
    return f"{voice.name} (a Default voice, removed on 2026-12-31)" if voice.is_default else voice.name
