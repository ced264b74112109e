"""Defines `Box`, a rectangle. Layouts are measured in a frame whose short side is 1080, and scaled when drawn."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

SHORT_SIDE = 1080

Side = Literal["left", "top", "right", "bottom"]
OPPOSITE: dict[Side, Side] = {"top": "bottom", "bottom": "top", "left": "right", "right": "left"}


@dataclass(frozen=True)
class Box:
    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def centred(cls, x: float, y: float, width: float, height: float) -> "Box":
        return cls(x - width / 2, y - height / 2, x + width / 2, y + height / 2)

    @classmethod
    def around(cls, boxes: Iterable["Box"]) -> "Box":
        lefts, tops, rights, bottoms = zip(*(box.edges for box in boxes), strict=True)
        return cls(min(lefts), min(tops), max(rights), max(bottoms))

    @property
    def edges(self) -> tuple[float, float, float, float]:
        return self.left, self.top, self.right, self.bottom

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def area(self) -> float:
        return max(self.width, 0) * max(self.height, 0)

    @property
    def middle(self) -> float:
        return (self.left + self.right) / 2

    @property
    def centre(self) -> tuple[float, float]:
        return self.middle, (self.top + self.bottom) / 2

    def span(self, axis: int) -> tuple[float, float]:
        """Return the two edges across (axis 0) or down (axis 1)."""
        return self.edges[axis], self.edges[axis + 2]

    def moved(self, across: float, down: float) -> "Box":
        return Box(self.left + across, self.top + down, self.right + across, self.bottom + down)

    def moved_inside(self, limits: "Box") -> "Box":
        across = max(limits.left - self.left, 0) + min(limits.right - self.right, 0)
        return self.moved(across, max(limits.top - self.top, 0) + min(limits.bottom - self.bottom, 0))

    def zoomed(self, factor: float) -> "Box":
        """Scale the box about its own centre."""
        return Box.centred(*self.centre, self.width * factor, self.height * factor)

    def grown(self, across: float, down: float | None = None) -> "Box":
        down = across if down is None else down
        return Box(self.left - across, self.top - down, self.right + across, self.bottom + down)

    def scaled(self, factor: float) -> "Box":
        return Box(*(edge * factor for edge in self.edges))

    def in_shares(self, width: float, height: float) -> "Box":
        """Measure the box in shares of a picture of this size."""
        return Box(self.left / width, self.top / height, self.right / width, self.bottom / height)

    def in_pixels(self, width: float, height: float) -> "Box":
        return Box(self.left * width, self.top * height, self.right * width, self.bottom * height)

    def intersection(self, other: "Box") -> "Box":
        """Return the part that the two boxes share. Its width or height is negative if they share none."""
        return Box(
            max(self.left, other.left),
            max(self.top, other.top),
            min(self.right, other.right),
            min(self.bottom, other.bottom),
        )

    def overlaps(self, other: "Box") -> bool:
        shared = self.intersection(other)
        return shared.width > 0.5 and shared.height > 0.5

    def holds(self, other: "Box") -> bool:
        region = self.grown(0.5)
        return other.intersection(region) == other
