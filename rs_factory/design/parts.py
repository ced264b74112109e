"""Defines the parts and elements of a layout, which are plain geometry until they are drawn."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal, Self

import cv2
import numpy as np

from rs_factory.design import outlines
from rs_factory.design.colours import Colour
from rs_factory.design.fonts import Font
from rs_factory.design.geometry import Box
from rs_factory.design.motion import Motion
from rs_factory.design.outlines import Points
from rs_factory.design.photos import Picture
from rs_factory.design.pixels import Pixels


@dataclass(frozen=True, eq=False)
class Figure:
    """A filled polygon, or a line along its points. Several colours make a gradient from top to bottom."""

    points: Points
    colours: tuple[Colour, ...]
    opacity: float = 1
    blur: float = 0
    line: float = 0

    @property
    def bounds(self) -> Box:
        return outlines.bounds(self.points).grown(self.line / 2 + 2.5 * self.blur)

    def moved(self, across: float, down: float) -> Self:
        return replace(self, points=self.points + (across, down))  # noqa: RUF005  # an array, not a tuple


@dataclass(frozen=True)
class TextRun:
    """A piece of text in one style. `x` and `y` are the start of its baseline."""

    text: str
    font: Font
    size: float
    colours: tuple[Colour, ...]
    x: float = 0
    y: float = 0
    # The colours of its plate or its outline. With none it stands on the backdrop.
    behind: tuple[Colour, ...] = ()
    outline: float = 0
    # How far the outline extends downward, like a solid shadow.
    depth: float = 0
    opacity: float = 1

    @property
    def ink(self) -> Box:
        return self.font.shape(self.text).ink.scaled(self.size).moved(self.x, self.y)

    @property
    def advance(self) -> float:
        return self.font.width(self.text) * self.size

    @property
    def bounds(self) -> Box:
        edged = self.ink.grown(self.outline)
        return replace(edged, bottom=edged.bottom + self.depth)

    def on(self, plate: Colour, ink: Colour) -> Self:
        """Return the run in plain ink, for a plate of that colour."""
        return replace(self, colours=(ink,), behind=(plate,), outline=0, depth=0)

    def moved(self, across: float, down: float) -> Self:
        return replace(self, x=self.x + across, y=self.y + down)


@dataclass(frozen=True, eq=False)
class Bitmap:
    """The part `view` of a picture, in the picture's pixels, drawn over `box` and clipped to any `outline`."""

    picture: Picture
    view: Box
    box: Box
    outline: Points | None = None
    effect: Literal["reflection", "silhouette"] | None = None
    # A silhouette's colour, how far it reaches past the picture, and how soft it is.
    colour: Colour = (0, 0, 0)
    spread: float = 0
    blur: float = 0
    opacity: float = 1

    @property
    def product(self) -> Box:
        """Where the picture's product lies, with any of it that is out of view."""
        zoom = self.box.width / self.view.width
        return self.picture.box.moved(-self.view.left, -self.view.top).scaled(zoom).moved(*self.box.edges[:2])

    @property
    def is_rectangle(self) -> bool:
        """Whether it is a photo that fills its box, and so needs no mask."""
        return self.outline is not None and np.array_equal(self.outline, outlines.corners(self.box))

    @property
    def bounds(self) -> Box:
        if self.effect == "reflection":
            return replace(self.box, bottom=self.box.bottom + self.spread)
        return self.box.grown(self.spread + 2.5 * self.blur)

    def moved(self, across: float, down: float) -> Self:
        outline = None if self.outline is None else self.outline + (across, down)  # noqa: RUF005
        return replace(self, box=self.box.moved(across, down), outline=outline)


@dataclass(frozen=True, eq=False)
class Wash:
    """Smooth colour, as coarse RGBA that is stretched over `bounds`."""

    pixels: Pixels
    bounds: Box

    def moved(self, across: float, down: float) -> Self:
        return replace(self, bounds=self.bounds.moved(across, down))


Part = Figure | TextRun | Bitmap | Wash
Kind = Literal[
    "title", "text", "caption", "price", "button", "ticket", "logo", "product", "decor", "particle"
]


@dataclass(frozen=True, eq=False)
class Element:
    """A group of parts that move as one. `upright` bounds them before the tilt, without soft shadows."""

    kind: Kind
    parts: tuple[Part, ...]
    upright: Box
    tilt: float = 0
    # How it moves in a video. With none, it moves as is usual for its kind.
    motion: Motion | None = None

    @classmethod
    def of(cls, kind: Kind, parts: Iterable[Part], tilt: float = 0) -> Self:
        parts = tuple(parts)
        solid = (part.bounds for part in parts if isinstance(part, TextRun | Wash) or not part.blur)
        return cls(kind, parts, Box.around(solid), tilt)

    @property
    def box(self) -> Box:
        return self.tilted(self.upright)

    @property
    def runs(self) -> list[TextRun]:
        return [part for part in self.parts if isinstance(part, TextRun)]

    @property
    def is_mark(self) -> bool:
        """Whether the element is there to be read: words, their plate or a logo."""
        return self.kind not in ("product", "decor", "particle")

    @property
    def label(self) -> str:
        return f'{self.kind} "{" ".join(run.text for run in self.runs)[:40]}"'

    @property
    def window(self) -> Bitmap | None:
        """The element's photo if it is seen through an outline, or else None."""
        first = self.parts[0]
        return first if isinstance(first, Bitmap) and first.outline is not None else None

    def overlaps(self, other: "Element") -> bool:
        if not self.box.overlaps(other.box):
            return False
        mine, theirs = (
            outlines.turned(outlines.corners(one.upright.grown(-0.5)), one.tilt, one.upright.centre)
            for one in (self, other)
        )
        return cv2.intersectConvexConvex(mine.astype(np.float32), theirs.astype(np.float32))[0] > 0

    def moving(self, motion: Motion) -> Self:
        return replace(self, motion=motion)

    def tilted(self, box: Box) -> Box:
        if not self.tilt:
            return box
        return outlines.bounds(outlines.turned(outlines.corners(box), self.tilt, self.upright.centre))

    def moved(self, across: float, down: float) -> Self:
        parts = tuple(part.moved(across, down) for part in self.parts)
        return replace(self, parts=parts, upright=self.upright.moved(across, down))

    def at(self, left: float, top: float) -> Self:
        return self.moved(left - self.box.left, top - self.box.top)

    def centred(self, x: float, y: float) -> Self:
        return self.moved(x - self.upright.centre[0], y - self.upright.centre[1])
