"""Provides the free providers and picture that stand in for paid ones in a preview, which buys only its script."""

from collections.abc import Mapping
from pathlib import Path

from rs_factory.engine.work import Work
from rs_factory.settings import Settings
from rs_factory.sheet.cells import picture_format
from rs_factory.values import Brand


def settings_for(work: Work) -> Settings:
    return settings_of(work.settings, work.order.cells, preview=work.preview)


def settings_of(settings: Settings, cells: Mapping[str, str], *, preview: bool = False) -> Settings:
    """Return the settings with free providers for all that a preview, or a picture row, does not buy."""
    if settings.buys_cutouts and preview:
        settings = settings.changed(cutouts={"provider": "local", "model": ""})
    free = settings.changed(voice={"provider": "local"}, footage={"provider": "photos"})
    return free if preview or picture_format(cells) else settings


def backdrop(brand: Brand, scratch: Path) -> Path:
    from PIL import Image, ImageDraw

    picture = Image.new("RGB", (1920, 1920), "#808080")
    canvas = ImageDraw.Draw(picture)
    for ring, radius in enumerate(range(1400, 0, -70)):
        colour = brand.accent_colour if ring % 4 == 0 else brand.background_colour
        canvas.circle((960, 960), radius, fill=colour)
    path = scratch / "backdrop.png"
    Image.blend(picture, Image.new("RGB", picture.size, "#808080"), 0.4).save(path)
    return path
