"""Sets prices, buttons, contacts and logos on a plate (a filled, rounded box) or beside an icon."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from rs_factory.design import outlines, titles
from rs_factory.design.colours import BLACK, WHITE, Colour, contrast, mixed, text_on
from rs_factory.design.geometry import Box
from rs_factory.design.parts import Bitmap, Element, Figure, Kind, Part, TextRun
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
    ink = text_on(colour) if colour else palette.on_plate
    words = titles.plain(style, text, width - size * (1.9 if arrow else 1.1), size, rows=rows, strong=True)
    if words is None:
        return None
    parts: list[Part] = [replace(run, colours=(ink,), outline=0, depth=0) for run in words.runs]
    size, box = words.runs[0].size, Box.around(part.bounds for part in parts)
    if arrow:
        x, y = box.right + size * 0.45, (words.runs[0].y + words.runs[-1].y) / 2 - size * 0.3
        tip = outlines.polygon((x, y - size * 0.22), (x + size * 0.22, y), (x, y + size * 0.22))
        parts.append(Figure(tip, (ink,), line=size * 0.11))
    return put_on_plate(style, kind, parts, size, colour or palette.plate, tall=0.3 if arrow else 0.2)


def icon_list(
    style: Style, entries: Sequence[tuple[str, str]], width: float, size: float, *, least: float
) -> list[Element]:
    """Set (icon, text) pairs as left-aligned rows. The icons are "phone", "line", "website" and "tick"."""
    strong = entries[0][0] == "tick"
    widest = max((style.font if strong else style.text_font).width(text) for _, text in entries)
    size, rows = max(min(size, width / (widest + 2.1)), least), []
    for way, text in entries:
        words = titles.plain(style, text, width - 1.6 * size, size, rows=2, strong=strong)
        if words:
            first, side = words.runs[0], size * (0.9 if way == "tick" else 1.1)
            disc = Box.centred(side / 2, first.y - 0.32 * first.size, side, side)
            runs = [run.moved(side + 0.3 * size - run.ink.left, 0) for run in words.runs]
            figures = [
                Figure(outlines.ellipse(disc), (style.palette.plate,)),
                *icon(way, disc, style.palette.on_plate),
            ]
            rows.append(Element.of("text", (*figures, *runs)))
    # One width, and one height where a row is not wrapped, so that Thai marks do not space them unevenly.
    level = [row.moved(0, -row.runs[0].y) for row in rows]
    right = max((row.upright.right for row in level), default=0)
    top = min((row.upright.top for row in level), default=0)
    low = max((row.upright.bottom for row in level if len(row.runs) == 1), default=0)
    return [replace(row, upright=Box(0, top, right, max(low, row.upright.bottom))) for row in level]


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


def put_on_plate(
    style: Style, kind: Kind, parts: list[Part], size: float, colour: Colour, tall: float = 0.17
) -> Element:
    """Put the parts on a plate of the theme's shape."""
    runs = [part for part in parts if isinstance(part, TextRun)]
    tall *= 0.6 if style.outlined else 1
    body = Box.around(Box(run.x, run.y - 0.78 * run.size, run.x, run.y + 0.12 * run.size) for run in runs)
    inked = Box.around(part.bounds for part in parts)
    box = Box.around((body.grown(0, size * tall), inked.grown(size * 0.3 + 12, size * 0.1)))
    # The gradient moves away from the colour of the text, so it costs no contrast.
    far = mixed(colour, BLACK, 0.18) if text_on(colour) == WHITE else mixed(colour, WHITE, 0.5)
    colours = (colour, far) if text_on(colour) == WHITE else (far, colour)
    radius = size * 0.26 if style.outlined or size > 100 or runs[0].y != runs[-1].y else box.height / 2
    under = []
    if style.outlined:
        edge = box.grown(2 + size * 0.035)
        edge = replace(edge, bottom=edge.bottom + size * 0.07)
        under.append(Figure(outlines.rounded(edge, radius * 1.2), (style.palette.deep,)))
    else:
        glow = colour if style.palette.is_dark else style.palette.deep
        under.append(Figure(outlines.rounded(box.moved(0, size * 0.08), radius), (glow,), 0.3, size * 0.13))
    lettered = [replace(part, behind=colours) if isinstance(part, TextRun) else part for part in parts]
    plate = Figure(outlines.rounded(box, radius), colours)
    return Element.of(kind, (*under, plate, *lettered), style.theme.tilt if size > 100 else 0)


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
