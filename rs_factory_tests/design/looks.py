"""Themes and styles for tests."""

from pathlib import Path

from rs_factory.design.compositions import over_photo
from rs_factory.design.geometry import Box
from rs_factory.design.headlines import headline
from rs_factory.design.layout import Canvas
from rs_factory.design.photos import Picture
from rs_factory.design.safe_area import safe_area
from rs_factory.design.style import Style
from rs_factory.design.subject import Subject
from rs_factory.design.theme import choose_theme
from rs_factory.settings.sections import SafeZone
from rs_factory.values import Shape
from rs_factory_tests.media.making import trophy
from rs_factory_tests.support import make_brand

SHIPPED = ("stage", "studio", "sale")
# Of `trophy`: its ball is the first detail and its base the second.
TROPHY = Subject(box=Box(0.28, 0.1, 0.72, 0.9), details=((0.5, 0.16), (0.5, 0.85)), core=(0.5, 0.3))


def shipped(name):
    return choose_theme(Path(__file__).parents[2] / "assets/brands/example", name)[0]


def style_of(name="stage", language="en", **brand):
    return Style.of(shipped(name), make_brand(**brand), language)


def over_trophy(text, style=None, *, shape=Shape.TALL, image=None, subject=TROPHY, **options):
    """Lay a headline out over a photo, by default that of `trophy`."""
    canvas = Canvas(style or style_of(), safe_area(shape, SafeZone()))
    picture = Picture(lambda: image or trophy((900, 1600)), subject)
    return over_photo(
        canvas, picture, lambda style, box: headline(style, text, box, stress="colour"), **options
    )
