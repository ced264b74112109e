"""Draws the backdrop: a theme's spotlight, wall or rays, or a shop's own picture."""

import functools
from dataclasses import dataclass
from typing import Literal

import cv2
import numpy as np
from PIL import ImageOps

from rs_factory.design import outlines
from rs_factory.design.colours import READABLE, WHITE, Colour, mixed
from rs_factory.design.geometry import Box
from rs_factory.design.pixels import (
    COARSE,
    Pixels,
    from_image,
    grid,
    least_contrast,
    over,
    smoothstep,
    tinted,
)
from rs_factory.design.stands import floor_of
from rs_factory.design.style import Style
from rs_factory.media.images import open_upright

# Blank for the theme's own backdrop. "flat" is one colour, for a layout that covers it.
Pattern = Literal["", "spotlight", "wall", "rays", "plain", "beam", "flat"]


@dataclass(frozen=True, eq=False)
class Backdrop:
    style: Style
    frame: Box
    # Where the product is.
    region: Box
    pattern: Pattern = ""
    # Where the words are. The backdrop is faded there if they could not be read on it.
    text: Box | None = None

    def draw(self, size: tuple[int, int]) -> Pixels:
        """Draw the backdrop as RGBA pixels."""
        return self._washed(self._painted(size), self._wash)

    @functools.cached_property
    def _wash(self) -> float:
        """Return the least opacity of plain colour behind the text that makes the text readable."""
        if not self.text or not (colours := self.style.colours_on_backdrop):
            return 0
        painted = self._painted((round(self.frame.width * COARSE), round(self.frame.height * COARSE)))
        for share in (step / 10 for step in range(10)):
            if least_contrast(self._washed(painted.copy(), share), colours, self.text) >= READABLE:
                return share
        return 1

    def _washed(self, canvas: Pixels, share: float) -> Pixels:
        if share and self.text:
            x, y = grid(self.frame)
            near = self.text.grown(24)
            away = np.hypot(
                np.maximum(abs(x - near.middle) - near.width / 2, 0),
                np.maximum(abs(y - near.centre[1]) - near.height / 2, 0),
            )
            self._lay(canvas, self.style.palette.ground, share * smoothstep(1 - away / 260))
        return canvas

    def _painted(self, size: tuple[int, int]) -> Pixels:
        theme, pattern = self.style.theme, self.pattern or self.style.theme.backdrop
        if theme.backdrop_image and self.style.ground == "own" and pattern != "flat":
            canvas = tinted(np.full(size[::-1], 255, np.uint8), self.style.palette.ground)
            picture = open_upright(theme.backdrop_image, longest_side=2 * max(size))
            over(canvas, from_image(ImageOps.fit(picture, size)), 0, 0)
            return canvas
        canvas = np.asarray(cv2.resize(self._lit(pattern), size))
        if pattern == "rays":
            self._rays(canvas)
        return canvas

    def _lit(self, pattern: Pattern) -> Pixels:
        """Draw the ground and the light on it, coarsely."""
        palette, region, (x, y) = self.style.palette, self.region, grid(self.frame)
        canvas = tinted(np.full((y.size, x.size), 255, np.uint8), palette.ground)
        (middle, centre), floor, reach = region.centre, floor_of(region), max(region.width, region.height)
        distance = np.hypot(x - middle, (y - centre) * 0.85) / reach
        if pattern == "spotlight" and palette.is_dark:
            light = np.exp(-1.8 * distance**2) * (1 - 0.6 * smoothstep((y - floor + 120) / 300))
            self._lay(canvas, palette.glow, light)
            for source in (-0.5, 0.5):
                along = np.clip((y + 200) / (floor + 200), 0.01, None)
                off = (x - middle - source * self.frame.width * 0.9 * (1 - along)) / (
                    30 + along * reach * 0.36
                )
                beam = (
                    smoothstep((1.15 - abs(off)) / 0.5)
                    * smoothstep((1.12 - along) / 0.6)
                    * (1.1 - 0.5 * along)
                )
                self._lay(canvas, mixed(palette.glow, WHITE, 0.42), 0.2 * beam)
        elif pattern == "wall":
            self._lay(canvas, palette.glow, smoothstep(1.1 - y / floor) + 0 * x)
            horizon = floor - region.height * 0.12
            shade = (y > horizon) * smoothstep(1 - (y - horizon) / 520) + 0 * x
            self._lay(canvas, mixed(palette.ground, palette.deep, 0.1), shade)
        elif pattern == "beam":
            self._lay(canvas, palette.glow, np.exp(-(((x - middle + (y - centre) * 0.55 + 200) / 380) ** 2)))
        elif pattern != "flat":
            self._lay(canvas, palette.glow, np.exp(-1.5 * distance**2))
        return canvas

    def _rays(self, canvas: Pixels) -> None:
        centre = np.array(self.region.centre) * canvas.shape[1] / self.frame.width
        angles = np.linspace(0, 2 * np.pi, 32, endpoint=False) + np.pi / 32
        tips = centre + 2 * max(canvas.shape) * np.column_stack((np.sin(angles), np.cos(angles)))
        wedges = [
            np.round([centre, one, other]).astype(np.int32)
            for one, other in zip(tips[::2], tips[1::2], strict=True)
        ]
        mask = np.zeros(canvas.shape[:2], np.uint8)
        cv2.fillPoly(mask, wedges, 30 if self.style.palette.is_dark else 90, cv2.LINE_AA)
        over(canvas, tinted(mask, mixed(self.style.palette.glow, WHITE, 0.5)), 0, 0)

    @staticmethod
    def _lay(canvas: Pixels, colour: Colour, strength: outlines.Points) -> None:
        mask = cv2.resize((strength * 255).astype(np.float32), canvas.shape[1::-1])
        over(canvas, tinted(np.asarray(cv2.convertScaleAbs(mask)), colour), 0, 0)
