"""Puts a photo in a frame. The frame takes the shape of the crop, so a photo is never padded."""

import math
from dataclasses import dataclass

import numpy as np

from rs_factory.design import crops, outlines
from rs_factory.design.colours import WHITE, contrast, mixed
from rs_factory.design.geometry import Box
from rs_factory.design.motion import ZOOM, punch
from rs_factory.design.palette import Palette
from rs_factory.design.parts import Element, Figure
from rs_factory.design.photos import Picture
from rs_factory.design.style import Style

# The width of the rim, and the radius of the corners.
_MEASURES = {"arch": (20, 22), "card": (16, 44), "sticker": (16, 30)}


@dataclass(frozen=True)
class _FrameShape:
    box: Box
    radius: float
    top_radius: float
    tilt: float

    def edge(self, grown: float = 0, across: float = 0, down: float = 0) -> outlines.Points:
        points = outlines.rounded(self.box.grown(grown), self.radius + grown, self.top_radius + grown)
        return np.asarray(outlines.turned(points, self.tilt, self.box.centre) + np.array((across, down)))


def framed(
    style: Style, picture: Picture, region: Box, turn: int = 0, *, alone: bool = True
) -> list[Element]:
    """Frame a photo in its region. `turn` counts the photos before it, so that frames tilt each way in turn."""
    kind, palette, way = style.theme.frame, style.palette, (-1, 1)[turn % 2]
    rim, radius = (measure * (1 if alone else 0.6) for measure in _MEASURES[kind])
    tilt, mat_tilt = style.theme.tilt * 0.7 * way * (kind != "arch"), -3.2 * way * (kind == "card" and alone)
    lean = math.sin(math.radians(max(abs(tilt), abs(mat_tilt) * 0.7))) / 2
    inner = region.grown(-rim - lean * region.height, -rim - lean * region.width)
    crop = crops.whole(picture, inner, inner) if alone else crops.filling(picture, inner)
    # A tilted frame holds an upright photo, which must reach its corners.
    tilt *= crop.covers(inner.grown(lean * inner.height, lean * inner.width)) or picture.transparent
    box = inner if picture.transparent else crop.photo.intersection(inner)
    # A product to one side of its photo is centred by a narrower frame.
    half = max(
        min(crop.product.middle - box.left, box.right - crop.product.middle), crop.product.width * 0.75
    )
    if alone and not picture.transparent and half > box.height * 0.27:
        box = box.intersection(Box.centred(crop.product.middle, box.centre[1], 2 * half, box.height))
    across, down = inner.middle - box.middle, inner.centre[1] - box.centre[1]
    box, crop = box.moved(across, down), crop.moved(across, down)
    # An arch is only as round as the space above the product allows.
    above, beside = (
        crop.product.top - box.top,
        min(crop.product.left - box.left, box.right - crop.product.right),
    )
    headroom = max(above, 0) + max(beside, 0)
    arch = min(box.width / 2, headroom * 1.6) if kind == "arch" and alone else 0
    opening = _FrameShape(box, radius, max(arch, radius), tilt)
    figures = [Figure(outlines.turned(opening.edge(rim * 0.6), mat_tilt, box.centre), (palette.accent,))]
    figures = figures * bool(mat_tilt) + _rim(kind, opening, rim, palette)
    if picture.transparent:
        pale = (WHITE, mixed(palette.accent, WHITE, 0.72))
        dark = (mixed(palette.deep, WHITE, 0.25), palette.deep)
        figures.append(Figure(opening.edge(), pale if contrast(picture.colour, WHITE) > 1.6 else dark))
    seen = outlines.bounds(opening.edge())
    photo = Element("product", (crop.bitmap(seen, opening.edge()),), seen)
    # A push in would cut a product that reaches the frame.
    photo = photo if box.holds(crop.product.zoomed(ZOOM)) else photo.moving(punch)
    return [Element("decor", tuple(figures), seen.grown(rim)), photo]


def _rim(kind: str, opening: _FrameShape, rim: float, palette: Palette) -> list[Figure]:
    edge, accent = opening.edge, palette.accent
    if kind == "card":
        return [
            Figure(edge(rim * 0.5, 0, rim * 1.6), (palette.deep,), 0.3, rim * 1.5),
            Figure(edge(rim), (WHITE,)),
        ]
    if kind == "sticker":
        return [Figure(edge(rim, rim * 0.7, rim), (palette.deep,)), Figure(edge(rim), (WHITE,))]
    foil = (mixed(accent, WHITE, 0.6), accent, mixed(accent, palette.ground, 0.45), accent)
    keyline = edge(rim - 1)
    return [
        Figure(edge(rim), (accent,), 0.26, 2 * rim),
        Figure(edge(rim), (palette.ground,)),
        Figure(np.vstack((keyline, keyline[:1])), foil, 0.75, line=2),
        Figure(edge(rim * 0.3), foil),
    ]
