"""Turns a script into speech, with the time of every word."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Protocol, cast

from rs_factory.engine.takes import Takes
from rs_factory.errors import Language, RowError
from rs_factory.settings import Settings
from rs_factory.settings.brands import brand_folders, read_brand
from rs_factory.videos.values import Script, VideoProduct, Voiceover
from rs_factory.videos.voice.recording import own_recording
from rs_factory.videos.voice.transcript import Transcript

# About a minute of speech in either language, with its numbers spelled out.
_USUAL_CHARACTERS = 1000


class Provider(Protocol):
    """A module of this package, named as voice.provider names it. It is imported only when it is used."""

    def narrate(
        self, transcript: Transcript, settings: Settings, takes: Takes, scratch: Path
    ) -> Voiceover: ...

    def check(self, settings: Settings, languages: Collection[Language]) -> str:
        """Describe the provider's state at no cost, or raise an error that names the remedy."""


@dataclass(frozen=True)
class Narrator:
    """Uses the row's own recording if it has one, and otherwise the shop's provider."""

    settings: Settings

    def narrate(self, script: Script, product: VideoProduct, takes: Takes, scratch: Path) -> Voiceover:
        scratch.mkdir(parents=True, exist_ok=True)
        transcript = Transcript(script, product)
        if product.voice:
            return own_recording(transcript, self.settings, scratch)
        return self._provider().narrate(transcript, self.settings, takes, scratch)

    def usual_usd(self, product: VideoProduct) -> float:
        """Return the most that a script not yet written should cost to speak."""
        is_free = product.voice or self.settings.voice.provider == "local"
        return 0 if is_free else usd_to_say(_USUAL_CHARACTERS, self.settings)

    def check(self, languages: Collection[Language]) -> str:
        return self._provider().check(self.settings, languages)

    def _provider(self) -> Provider:
        return cast(Provider, import_module(f"{__name__}.{self.settings.voice.provider}"))


def usd_to_say(characters: int, settings: Settings) -> float:
    return characters * settings.voice.usd_per_thousand_characters / 1000


def chosen_voices(
    settings: Settings, shop_voice: str, languages: Collection[Language]
) -> list[tuple[str, Language]]:
    """List the voices that the shop's brands speak in."""
    chosen = set()
    for folder in brand_folders(settings):
        with suppress(RowError):  # the brand has a check of its own
            brand = read_brand(folder)
            chosen |= {(brand.in_language(each, "").voice_id or shop_voice, each) for each in languages}
    return sorted(chosen or {(shop_voice, each) for each in languages})
