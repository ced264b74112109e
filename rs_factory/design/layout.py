"""Defines a layout, which is one still frame, and the canvas that it is composed on."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from PIL import Image

from rs_factory.design.backdrops import Backdrop
from rs_factory.design.drawing import draw_over
from rs_factory.design.geometry import Box
from rs_factory.design.palette import Ground
from rs_factory.design.parts import Element
from rs_factory.design.photos import Picture
from rs_factory.design.pixels import Pixels
from rs_factory.design.safe_area import SafeArea
from rs_factory.design.style import SMALLEST, Style

# Sets some words inside a box, in a style's colours. It returns no elements if they do not fit.
Block = Callable[[Style, Box], list[Element]]


def stacked(*parts: tuple[Block, float], gap: float = 22) -> Block:
    """Return one block of several, one under another. Each takes at most its share of the whole height."""

    def block(style: Style, region: Box) -> list[Element]:
        elements, top = [], region.top
        for part, share in parts:
            bottom = min(top + share * region.height, region.bottom)
            if bottom - top < SMALLEST or not (found := part(style, replace(region, top=top, bottom=bottom))):
                return []
            elements += found
            top = max(element.box.bottom for element in found) + gap
        return elements

    return block


@dataclass(frozen=True)
class Canvas:
    """What a layout is composed on: a frame with its safe area, in a style."""

    style: Style
    safe: SafeArea
    logo: Picture | None = None

    @property
    def frame(self) -> Box:
        return self.safe.frame

    def on(self, ground: Ground) -> "Canvas":
        return replace(self, style=self.style.on(ground))


@dataclass(frozen=True, eq=False)
class Layout:
    backdrop: Backdrop
    # From back to front.
    elements: Sequence[Element]

    @property
    def share_shown(self) -> float:
        """The share of the frame that its products take."""
        return sum(one.box.area for one in self.elements if one.kind == "product") / self.backdrop.frame.area

    def pixels(self, size: tuple[int, int]) -> Pixels:
        canvas = self.backdrop.draw(size)
        draw_over(canvas, self.elements, size[0] / self.backdrop.frame.width)
        return canvas

    def draw(self, size: tuple[int, int]) -> Image.Image:
        """Draw the layout in RGB, with every element at rest."""
        return Image.fromarray(self.pixels(size)[..., :3])
