"""Draws a still cover of any size in a theme: a title, the brand's name and up to three photos."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from PIL import Image

from rs_factory.design import products, titles
from rs_factory.design.backdrops import Backdrop
from rs_factory.design.geometry import SHORT_SIDE, Box
from rs_factory.design.headlines import headline
from rs_factory.design.layout import Layout
from rs_factory.design.particles import scattered
from rs_factory.design.parts import Element
from rs_factory.design.photos import Picture
from rs_factory.design.style import Style
from rs_factory.design.theme import Theme
from rs_factory.errors import Language
from rs_factory.values import Brand

_MARGIN, _GAP = 80, 44
# On a phone, a site's theme may crop a cover to this shape.
_NARROWEST = 6 / 5


def draw_cover(
    theme: Theme,
    brand: Brand,
    title: str,
    language: Language,
    size: tuple[int, int],
    photos: Sequence[Path] = (),
) -> Image.Image:
    """Draw the cover in RGB. A lone cut-out stands on the theme's stand, and any other photo is framed."""
    style, scale = Style.of(theme, brand, language), min(size) / SHORT_SIDE
    frame = Box(0, 0, *size).scaled(1 / scale)
    is_wide = frame.width > frame.height * _NARROWEST
    # Sites also crop a wide cover at its top and bottom.
    side = max(_MARGIN, (frame.width - frame.height * _NARROWEST) / 2 + _GAP / 2)
    text = region = frame.grown(-side, -_MARGIN * (1.75 if is_wide else 1))
    if photos and is_wide:
        # A crop may graze a photo, but no word, so the photos lie further out.
        text = Box(region.left, region.top, frame.middle + _MARGIN, region.bottom)
        region = Box(text.right + _GAP, region.top, region.right + _MARGIN, region.bottom)
    elif photos:
        text = Box(region.left, region.top, region.right, frame.height * 0.38)
        region = Box(region.left, text.bottom + _GAP, region.right, region.bottom)
    pictures = [Picture.open(photo) for photo in photos[:3]]
    elements = _words(style.level(), title, text)
    if len(pictures) == 1:
        elements += products.show(style, pictures[0], region)
    elif pictures:
        elements += products.together(style, pictures, region)
    particles = scattered(style, frame, [element.box for element in elements])
    return Layout(Backdrop(style, frame, region, text=text), [*particles, *elements]).draw(size)


def _words(style: Style, title: str, region: Box) -> list[Element]:
    """Set the brand's name over the title, in the middle of the region."""
    name = titles.plain(style, style.brand.name, region.width, 48)
    words = [name.centred(region.middle, region.top + name.box.height / 2)] if name else []
    rest = replace(region, top=name.box.height + region.top + _GAP) if name else region
    words += headline(style, title, rest, centred=True, size=140, cut=True)
    spare = region.bottom - max((element.box.bottom for element in words), default=0)
    return [element.moved(0, spare / 2) for element in words]
