"""What the paid voices share: their price, and the voices that `doctor` tries."""

from collections.abc import Collection
from contextlib import suppress

from rs_factory.errors import Language, RowError
from rs_factory.settings import Settings
from rs_factory.settings.brands import brand_folders, read_brand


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
