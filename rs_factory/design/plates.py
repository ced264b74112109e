"""Sets labels and logos on a plate (a filled, rounded box), and draws icons."""

from rs_factory.design import outlines, titles
from rs_factory.design.colours import WHITE, Colour, contrast, mixed, text_on
from rs_factory.design.geometry import Box
from rs_factory.design.parts import Bitmap, Element, Figure, Kind, Part
from rs_factory.design.photos import Picture
from rs_factory.design.style import Style

# Outlines on a disc of width 1, each with the width of its line, or 0 if it is filled.
_SIGNS: dict[str, list[tuple[outlines.Points, float]]] = {
    "tick": [(outlines.polygon((-0.22, 0.01), (-0.06, 0.17), (0.23, -0.15)), 0.11)],
    "phone": [
        (outlines.ellipse(Box.centred(0.17, -0.17, 0.72, 0.72), 90, 180), 0.11),
        (outlines.ellipse(Box.centred(-0.14, -0.17, 0.2, 0.2)), 0),
        (outlines.ellipse(Box.centred(0.17, 0.14, 0.2, 0.2)), 0),
    ],
    "line": [
        (outlines.ellipse(Box.centred(0, -0.03, 0.62, 0.48)), 0),
        (outlines.polygon((-0.05, 0), (-0.06, 0.32), (0.24, 0.1)), 0),
    ],
    "person": [
        (outlines.ellipse(Box.centred(0, -0.13, 0.3, 0.3)), 0),
        (outlines.ellipse(Box.centred(0, 0.29, 0.54, 0.44), 180, 360), 0),
    ],
}
_GLOBE = [
    *((outlines.ellipse(Box.centred(0, 0, wide, 0.6)), 0.045) for wide in (0.6, 0.26)),
    (outlines.polygon((-0.3, 0), (0.3, 0)), 0.045),
]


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
    parts: list[Part] = [run.on(colour, ink) for run in words.runs]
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


def icon(way: str, disc: Box, fill: Colour, ink: Colour) -> list[Figure]:
    """Draw the sign for a way to reach the shop, a tick or a person, on a disc."""
    signs = (
        Figure(points * disc.width + disc.centre, (ink,), line=line * disc.width)
        for points, line in _SIGNS.get(way, _GLOBE)
    )
    return [Figure(outlines.ellipse(disc), (fill,)), *signs]
