"""Defines where text and logo may go, clear of the apps' own controls, in a frame whose short side is 1080."""

from dataclasses import dataclass

from rs_factory.design.geometry import Box
from rs_factory.settings.sections import SafeZone
from rs_factory.values import Shape

# How far down a 9:16 frame the apps' column of buttons begins.
_BUTTONS_BEGIN = 840 / 1920


@dataclass(frozen=True)
class SafeArea:
    shape: Shape
    box: Box
    # Below `buttons_top`, nothing may reach further right than `buttons_left`.
    buttons_top: float
    buttons_left: float

    @property
    def frame(self) -> Box:
        return Box(0, 0, *self.shape.size())

    def right_above(self, y: float) -> float:
        return self.buttons_left if y > self.buttons_top + 0.5 else self.box.right

    def holds(self, box: Box) -> bool:
        return self.box.holds(box) and box.right <= self.right_above(box.bottom) + 0.5


def safe_area(shape: Shape, zone: SafeZone) -> SafeArea:
    width, height = shape.size()
    if shape is not Shape.TALL:
        # Feeds draw nothing over the picture but a player's bar along the bottom.
        box = Box(72, 64, width - 72, height - 88)
        return SafeArea(shape, box, height, box.right)
    box = Box(width * zone.sides, height * zone.top, width * (1 - zone.sides), height * (1 - zone.bottom))
    return SafeArea(shape, box, height * _BUTTONS_BEGIN, min(box.right, width * (1 - zone.lower_right)))
