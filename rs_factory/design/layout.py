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
from rs_factory.design.style import Style

# Sets some words inside a box, in a style's colours. It returns no elements if they do not fit.
Block = Callable[[Style, Box], list[Element]]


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

    def pixels(self, size: tuple[int, int]) -> Pixels:
        canvas = self.backdrop.draw(size)
        draw_over(canvas, self.elements, size[0] / self.backdrop.frame.width)
        return canvas

    def draw(self, size: tuple[int, int]) -> Image.Image:
        """Draw the layout in RGB, with every element at rest."""
        return Image.fromarray(self.pixels(size)[..., :3])
