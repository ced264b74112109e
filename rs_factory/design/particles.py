"""Scatters sparkles, confetti or bubbles over a frame."""

import random
from collections.abc import Iterator

from rs_factory.design import outlines
from rs_factory.design.colours import WHITE, mixed
from rs_factory.design.geometry import Box
from rs_factory.design.motion import DRIFT, drift
from rs_factory.design.parts import Element, Figure
from rs_factory.design.style import Style


def scattered(style: Style, frame: Box, taken: list[Box]) -> list[Element]:
    """Scatter the theme's particles over the frame, clear of the `taken` boxes and the same every time."""
    if style.theme.particles == "none" or (style.theme.particles == "sparkles" and not style.palette.is_dark):
        return []
    chance, twinkles = random.Random(7), style.theme.particles == "sparkles"
    places = [(chance.uniform(0, frame.width), chance.uniform(0, frame.height)) for _ in range(36)]
    particles = [Element.of("particle", _particle(style, x, y, chance)) for x, y in places]
    # Each that moves costs a drawing for each of its poses, and the eye takes a third of them for all.
    particles[::3] = [one.moving(drift(one.box.middle, twinkles=twinkles)) for one in particles[::3]]
    return [one for one in particles if not any(map(one.box.grown(DRIFT + 12).overlaps, taken))]


def _particle(style: Style, x: float, y: float, chance: random.Random) -> Iterator[Figure]:
    kind, palette, size = style.theme.particles, style.palette, chance.uniform(0.4, 1)
    if kind == "sparkles":
        light = mixed(palette.accent, WHITE, 0.4)
        box = Box.centred(x, y, 44 * size**2, 44 * size**2)
        yield Figure(outlines.ellipse(box.grown(-box.width / 4)), (palette.accent,), 0.5, 3 + 4 * size)
        yield Figure(outlines.star(box, 4, 0.24 if size > 0.6 else 0.6), (light,), size)
    elif kind == "bubbles":
        ring = outlines.ellipse(Box.centred(x, y, 64 * size, 64 * size))
        yield Figure(ring, (WHITE,), 0.2)
        yield Figure(ring, (WHITE,), 0.7, line=3)
    else:
        strip = outlines.rounded(Box.centred(x, y, 20 + 26 * size, 16), 3)
        colour = chance.choice((palette.ribbon, palette.ribbon, WHITE))
        yield Figure(outlines.turned(strip, chance.uniform(0, 180), (x, y)), (colour,))
