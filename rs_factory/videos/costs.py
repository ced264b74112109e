"""Estimates what a product row still costs."""

from contextlib import suppress
from pathlib import Path

from rs_factory.engine.factory import Factory
from rs_factory.engine.planned import is_free
from rs_factory.engine.steps import Choices
from rs_factory.engine.stored_takes import NotBought, PricingTakes, StoredTakes
from rs_factory.errors import RowError
from rs_factory.settings import Settings
from rs_factory.sheet.cells import picture_format
from rs_factory.videos.footage import footage_for
from rs_factory.videos.footage.cutouts import Cutouts
from rs_factory.videos.footage.from_sources import from_sources
from rs_factory.videos.pictures.step import photos_of
from rs_factory.videos.previews import settings_of
from rs_factory.videos.script import writer_for
from rs_factory.videos.values import Footage, Script, Shot, VideoProduct
from rs_factory.videos.voice import Narrator


def price_to_finish(
    factory: Factory, product: VideoProduct, scratch: Path, script: Script | None = None
) -> float:
    """Return the most dollars still to be spent if the first draft passes."""
    settings, is_video = _settings(factory, product), not picture_format(product.facts)
    bill: list[float] = []

    def takes(step: str) -> PricingTakes:
        return PricingTakes(StoredTakes(factory, product.id, step, scratch), bill)

    pays_for_voice = settings.voice.provider != "local" and not product.voice
    if script is None and (settings.script.provider != "template" or pays_for_voice):
        with suppress(NotBought):
            last = factory.store.load(product.id, "script", Script, scratch)
            script = writer_for(settings).write(product, takes("script"), last)
    if pays_for_voice and script is None:
        bill.append(Narrator(settings).usual_usd(product))
    elif pays_for_voice and script is not None:
        with suppress(NotBought):
            Narrator(settings).narrate(script, product, takes("voiceover"), scratch)
    # Clips are free and slow to fetch, so they are left out. Only a row with none has nothing to show.
    with suppress(NotBought, RowError) if product.clips else suppress(NotBought):
        without_clips = product.replace(clips=())
        if is_video and not from_sources(factory, without_clips, scratch):
            footage_for(settings, factory.clock).shoot(without_clips, takes("footage"), scratch)
    photos = _photos(product) if is_video else photos_of(product)
    if settings.buys_cutouts:
        with suppress(NotBought):
            Cutouts(settings, factory.clock).add_to(photos, takes, scratch)
    return sum(bill)


def choices(factory: Factory, row_id: str, scratch: Path) -> Choices | None:
    """Price a preview's answers. Another take has a new look and, unless a person wrote them, new words."""
    product = factory.store.load(row_id, "product", VideoProduct, scratch)
    script = factory.store.load(row_id, "script", Script, scratch)
    if not (product and script):
        return None
    steps, bill = ["pictures" if picture_format(product.facts) else "video"], list[float]()
    if not product.script:
        steps.append("script")
        takes = PricingTakes(StoredTakes(factory, row_id, "script", scratch, ahead=1), bill)
        with suppress(NotBought):
            writer_for(_settings(factory, product)).write(product, takes, script)
    return Choices(price_to_finish(factory, product, scratch, script), tuple(steps), sum(bill))


def _settings(factory: Factory, product: VideoProduct) -> Settings:
    settings = factory.settings.for_free() if is_free(product.id, product.facts) else factory.settings
    return settings_of(settings, product.facts)


def _photos(product: VideoProduct) -> Footage:
    owners = [(None, product.photos), *enumerate(item.photos for item in product.items)]
    shots = (Shot(file=photo, kind="still", item=item) for item, photos in owners for photo in photos)
    return Footage(shots=tuple(shots))
