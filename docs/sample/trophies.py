"""The two products, part by part, and the views taken of them."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from docs.sample import artwork
from docs.sample.camera import View
from docs.sample.finishes import GOLD, SILVER, black_marble, brushed, engraved, fluted, polished, walnut
from docs.sample.solids import Solid, block, casting, lathe, leaf, profile, star, stroke
from docs.sample.studio import Paper
from docs.sample.tracer import Part
from docs.sample.vectors import vector

# fmt: off
STEM = [
    (0, 0.84), (0.43, 0.84), (0.45, 0.85), (0.45, 0.89), (0.40, 0.90), (0.39, 0.91), (0.38, 0.96),
    (0.27, 1.00), (0.13, 1.05), (0.075, 1.17), (0.07, 1.25), (0.11, 1.26), (0.11, 1.28), (0.08, 1.29),
    (0.15, 1.32), (0.16, 1.38), (0.08, 1.42), (0.065, 1.46), (0.09, 1.51), (0.18, 1.53), (0.18, 1.57),
    (0, 1.58),
]
BOWL = [
    (0, 1.55), (0.16, 1.55), (0.38, 1.65), (0.55, 1.87), (0.60, 2.10), (0.60, 2.11), (0.625, 2.12),
    (0.625, 2.15), (0.60, 2.16), (0.60, 2.17), (0.62, 2.40), (0.61, 2.68), (0.65, 2.88), (0.71, 2.95),
    (0.75, 2.96), (0.75, 3.01), (0.69, 3.01), (0.62, 2.90), (0.57, 2.68), (0.57, 2.15), (0.45, 1.80),
    (0, 1.65),
]
HANDLE = [
    (0.60, 2.66, 0.04), (0.70, 2.70, 0.03), (0.80, 2.90, 0.036), (1.02, 2.92, 0.046), (1.12, 2.66, 0.048),
    (0.98, 2.34, 0.04), (0.72, 2.14, 0.034), (0.58, 1.98, 0.03), (0.62, 1.84, 0.026), (0.75, 1.84, 0.024),
    (0.77, 1.95, 0.024), (0.70, 1.96, 0.036),
]
COLLAR = [
    (0, 0.72), (0.36, 0.72), (0.38, 0.73), (0.38, 0.77), (0.33, 0.78), (0.31, 0.83), (0.19, 0.86),
    (0.15, 0.93), (0.19, 0.95), (0.19, 0.99), (0, 1.0),
]
SPIRE = [(0, 0.9), (0.13, 0.9), (0.06, 1.1), (0.045, 1.5), (0.04, 2.2), (0, 2.2)]
# fmt: on


def _plate(title: str, subtitle: str, *, height: float, front: float) -> Part:
    art = artwork.plate(title, subtitle)
    finish = engraved(brushed(GOLD), art, height=height, width=0.9, fill=vector(0.012, 0.008, 0.005))
    return Part(block(0.9, 0.36, 0.03, 0.008).moved(0, height, front), finish)


def gold_cup() -> list[Part]:
    gold, wood = polished(GOLD), walnut(seed=3)
    bowl = engraved(gold, artwork.wreath(), height=2.52, width=0.68, fill=vector(0.002, 0.009, 0.045))
    handle = casting(stroke(HANDLE), 0.05, 0.035)
    return [
        Part(block(1.34, 0.14, 1.34, 0.03).moved(0, 0.07, 0), wood),
        Part(block(1.21, 0.04, 1.21, 0.015).moved(0, 0.15, 0), gold),
        Part(block(1.14, 0.62, 1.14, 0.02).moved(0, 0.46, 0), wood),
        Part(block(1.24, 0.09, 1.24, 0.035).moved(0, 0.795, 0), wood),
        _plate("CHAMPION", "EXAMPLE TROPHY HOUSE", height=0.45, front=0.57),
        Part(lathe(profile(STEM)), gold),
        Part(lathe(profile(BOWL)), fluted(bowl, low=1.56, high=2.0, flutes=26)),
        Part(handle, gold),
        Part(handle.mirrored(), gold),
    ]


def _laurel(*, centre: float, radius: float) -> list[Solid]:
    """Two branches that rise from the spire along a circle."""
    angles = [math.radians(-75 + 15.5 * k) for k in range(8)]
    joints = [(radius * math.cos(angle), centre + radius * math.sin(angle)) for angle in angles]
    twig = stroke([(0.02, 1.0, 0.028), (0.05, 1.24, 0.025), *((x, y, 0.017) for x, y in joints)])
    branch = [casting(twig, 0.018, 0.016), leaf(0.32, -angles[-1]).moved(*joints[-1], 0)]
    for angle, (x, y) in zip(angles[:-1], joints[:-1], strict=True):
        branch += [leaf(0.35, 0.42 - angle).moved(x, y, 0.01), leaf(0.29, -0.72 - angle).moved(x, y, 0.01)]
    return [side.moved(0, 0, -0.03) for solid in branch for side in (solid, solid.mirrored())]


def star_award() -> list[Part]:
    gold, silver, marble = polished(GOLD), polished(SILVER), black_marble(seed=5)
    return [
        Part(block(1.44, 0.12, 1.04, 0.02).moved(0, 0.06, 0), marble),
        Part(block(1.33, 0.04, 0.93, 0.015).moved(0, 0.13, 0), silver),
        Part(block(1.28, 0.58, 0.88, 0.025).moved(0, 0.43, 0), marble),
        _plate("พนักงานดีเด่น", "บ้านถ้วยรางวัลตัวอย่าง", height=0.435, front=0.44),
        Part(lathe(profile(COLLAR)), silver),
        Part(lathe(profile(SPIRE)), gold),
        *(Part(solid, silver) for solid in _laurel(centre=2.1, radius=0.8)),
        Part(star(0.72, 0.24).moved(0, 2.3, 0.1), gold),
    ]


@dataclass(frozen=True)
class Sitting:
    build: Callable[[], list[Part]]
    paper: Paper
    views: dict[str, View]


# The whole view is square, so that both a tall and a wide frame can be cut from it with the product intact.
SQUARE = (2000, 2000)
SITTINGS = {
    "gold-cup": Sitting(
        gold_cup,
        Paper(dark=vector(0.002, 0.004, 0.011), lit=vector(0.016, 0.04, 0.105)),
        {
            "whole": View(turn=-9, tilt=8, aim=1.44, span=5.9, size=SQUARE),
            "angled": View(turn=30, tilt=19, aim=1.5, span=4.5),
            "close": View(turn=-22, tilt=13, aim=2.15, span=3.2),
        },
    ),
    "star-award": Sitting(
        star_award,
        Paper(dark=vector(0.001, 0.006, 0.008), lit=vector(0.008, 0.062, 0.07)),
        {
            "whole": View(turn=-9, tilt=8, aim=1.44, span=5.9, size=SQUARE),
            "angled": View(turn=28, tilt=15, aim=1.5, span=4.4),
            "close": View(turn=-18, tilt=5, aim=2.1, span=3.0),
        },
    ),
}
