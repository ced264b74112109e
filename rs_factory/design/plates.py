"""Sets labels and logos on a plate (a filled, rounded box), and draws icons."""

from dataclasses import replace

import numpy as np

from rs_factory.design import outlines, titles
from rs_factory.design.colours import WHITE, Colour, contrast, mixed, text_on
from rs_factory.design.geometry import Box
from rs_factory.design.parts import Bitmap, Element, Figure, Kind, Part
from rs_factory.design.photos import Picture
from rs_factory.design.style import Style


def label(
    style: Style,
    text: str,
    width: float,
    size: float,
    *,
    rows: int = 1,
    colour: Colour | None = None,
    kind: Kind = "price",
) -> Element | None:
    palette, arrow = style.palette, kind == "button"
    colour, ink = (colour, text_on(colour)) if colour else (palette.plate, palette.on_plate)
    words = titles.plain(style, text, width - size * (1.9 if arrow else 1.1), size, rows=rows, strong=True)
    if words is None:
        return None
    parts: list[Part] = [
        replace(run, colours=(ink,), behind=(colour,), outline=0, depth=0) for run in words.runs
    ]
    size, box = words.runs[0].size, Box.around(part.bounds for part in parts)
    if arrow:
        x, y = box.right + size * 0.45, (words.runs[0].y + words.runs[-1].y) / 2 - size * 0.3
        tip = outlines.polygon((x, y - size * 0.22), (x + size * 0.22, y), (x, y + size * 0.22))
        parts.append(Figure(tip, (ink,), line=size * 0.11))
    body = Box(box.left, words.runs[0].y - 0.78 * size, box.right, words.runs[-1].y + 0.12 * size)
    box = Box.around(
        (body.grown(0, size * 0.2), Box.around(one.bounds for one in parts).grown(size * 0.45, size * 0.1))
    )
    plate = Figure(outlines.rounded(box, size * 0.7 if len(words.runs) == 1 else size * 0.26), (colour,))
    return Element.of(kind, (plate, *parts))


def logo(style: Style, picture: Picture, width: float, height: float) -> Element:
    """Fit a logo to a size, on a plate if it would be hard to see on the backdrop."""
    view, solid = picture.whole, picture.thumbnail[..., 3] > 200
    samples = picture.thumbnail[solid][:: int(solid.sum()) // 200 + 1, :3].tolist()

    def visible_on(*grounds: Colour) -> int:
        return sum(all(contrast(tuple(sample), ground) > 2 for ground in grounds) for sample in samples)

    visible = visible_on(style.palette.ground, mixed(style.palette.ground, style.palette.glow, 0.6))
    # Most logos are drawn for white paper.
    colour = WHITE if visible_on(WHITE) > len(samples) * 0.25 else text_on(picture.colour)
    # A logo that fills its rectangle brings its own ground.
    lost = visible < len(samples) * (0.08 if solid.mean() > 0.75 else 0.7) and visible < visible_on(colour)
    margin = height * 0.12 * lost
    zoom = min((width - 3 * margin) / view.width, (height - 2 * margin) / view.height)
    box = Box.centred(0, 0, view.width * zoom, view.height * zoom)
    plate = Figure(outlines.rounded(box.grown(1.5 * margin, margin), height * 0.2), (colour,))
    return Element.of("logo", (*[plate] * lost, Bitmap(picture, view, box)))


def icon(way: str, disc: Box, colour: Colour) -> list[Figure]:
    (x, y), unit = disc.centre, disc.width
    if way == "tick":
        tick = outlines.polygon((-0.22, 0.01), (-0.06, 0.17), (0.23, -0.15)) * unit + np.array((x, y))
        return [Figure(tick, (colour,), line=unit * 0.11)]
    if way == "phone":
        ends = [
            outlines.ellipse(Box.centred(x + a * unit, y + b * unit, unit * 0.2, unit * 0.2))
            for a, b in ((-0.14, -0.17), (0.17, 0.14))
        ]
        grip = outlines.ellipse(
            Box.centred(x + unit * 0.17, y - unit * 0.17, unit * 0.72, unit * 0.72), 90, 180
        )
        return [Figure(grip, (colour,), line=unit * 0.11), *(Figure(end, (colour,)) for end in ends)]
    if way == "line":
        bubble = outlines.ellipse(Box.centred(x, y - unit * 0.03, unit * 0.62, unit * 0.48))
        tail = outlines.polygon(
            (x - unit * 0.05, y), (x - unit * 0.06, y + unit * 0.32), (x + unit * 0.24, y + unit * 0.1)
        )
        return [Figure(bubble, (colour,)), Figure(tail, (colour,))]
    rings = (outlines.ellipse(Box.centred(x, y, unit * wide, unit * 0.6)) for wide in (0.6, 0.26))
    equator = outlines.polygon((x - unit * 0.3, y), (x + unit * 0.3, y))
    return [Figure(points, (colour,), line=unit * 0.045) for points in (*rings, equator)]
