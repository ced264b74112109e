"""Places a cut-out on a mirror floor, on a podium, or as a sticker."""

from dataclasses import replace

import numpy as np

from rs_factory.design.colours import BLACK, WHITE, contrast, mixed
from rs_factory.design.geometry import Box
from rs_factory.design.motion import ZOOM
from rs_factory.design.outlines import Points, ellipse, rounded
from rs_factory.design.palette import Palette
from rs_factory.design.parts import Bitmap, Element, Figure
from rs_factory.design.photos import Picture
from rs_factory.design.style import Style

# A small cut-out is left small, rather than enlarged by more than this.
_LARGEST_ZOOM = 3.2


def floor_of(region: Box) -> float:
    return region.bottom - region.height * 0.09


def cut_out(style: Style, picture: Picture, region: Box) -> list[Element]:
    """Place a cut-out as large as the region allows, with space for the zoom, and with a shadow but no stand."""
    solid = picture.box
    zoom = min(region.width / solid.width, region.height / solid.height, _LARGEST_ZOOM) / ZOOM
    box = Box.centred(*region.centre, solid.width * zoom, solid.height * zoom)
    box = box.moved(0, box.height * (ZOOM - 1) / 2)
    base = box.left + (_base(picture) - solid.left) * zoom
    middle = (base.min() + base.max()) / 2
    floor = Box.centred(middle, box.bottom - 0.03 * box.width, np.ptp(base) * 1.2, box.width / 7)
    shadow = Element("decor", (Figure(ellipse(floor), (BLACK,), 0.4, 20),), floor)
    return [*[shadow] * _has_base(picture), body_at(style, picture, box)]


def body_at(style: Style, picture: Picture, box: Box, *, reflected: float = 0) -> Element:
    """Place a cut-out with its product in the box, set off from the ground by an outline, a glow or a shadow."""
    palette, margin = style.palette, max(picture.box.width, picture.box.height) * 0.015
    body = Bitmap(picture, picture.box.grown(margin), box.grown(margin * box.width / picture.box.width))
    halo = replace(body, effect="silhouette")
    if style.theme.stand == "sticker":
        behind = [
            replace(halo.moved(12, 16), colour=palette.deep, spread=14),
            replace(halo, colour=WHITE, spread=14),
        ]
    elif palette.is_dark:
        glow = replace(halo, colour=mixed(palette.glow, WHITE, 0.55), blur=32, opacity=0.8)
        behind = [glow] * (contrast(picture.colour, palette.glow) < 1.6)
    else:
        behind = [replace(halo.moved(8, 12), colour=palette.deep, blur=12, opacity=0.3)]
    behind += [replace(body, effect="reflection", spread=reflected, opacity=0.36)] * bool(reflected)
    grown = box.zoomed(ZOOM)
    return Element("product", (*behind, body), grown.moved(0, box.bottom - grown.bottom))


def on_stand(style: Style, picture: Picture, region: Box) -> list[Element]:
    """Place a cut-out on the theme's stand, with space above and beside it for the zoom."""
    kind, palette, solid = style.theme.stand, style.palette, picture.box
    # A mirror floor needs the dark, a podium needs a base, and a sticker needs no floor.
    if kind == "sticker" or not (palette.is_dark if kind == "mirror" else _has_base(picture)):
        return cut_out(style, picture, region.zoomed(0.95))
    floor, rests = floor_of(region), _has_base(picture)
    foot = floor if rests else floor - region.height * 0.06
    widest = region.width * (0.8 if kind == "podium" else 0.88)
    zoom = min(widest / solid.width, (foot - region.top - 16) / solid.height, _LARGEST_ZOOM) / ZOOM
    if rests:
        # The stand must reach beyond the base, and stay in the region.
        zoom = min(zoom, region.width * 0.74 / np.ptp(_base(picture)))
    width, height = solid.width * zoom, solid.height * zoom
    if not rests:
        foot = min(foot, (region.top + foot + height * ZOOM) / 2)
    elif (empty := foot - height * ZOOM - region.top - region.height * 0.12) > 0:
        # A low product takes its floor up with it, out from under the apps' captions.
        foot = floor = floor - min(empty, region.height * 0.1)
    box = Box(region.middle - width / 2, foot - height, region.middle + width / 2, foot)
    span = min(max(width * 1.25, min(region.width * 0.62, region.height * 0.75)), region.width * 0.96)
    # A base that is seen from above needs a deeper floor under it.
    rise = min(_rise(picture) * zoom, region.height * 0.09) * rests
    depth = max(min(span * 0.2, region.height * 0.13), rise * 2.1)
    pool = Box.centred(region.middle, floor - max(depth * 0.2, rise * 0.72), span, depth)
    # Handles and ribbons may be far wider than what touches the floor.
    touching = np.ptp(_base(picture)) * zoom * 1.1 if rests else width * 0.85
    contact = Box.centred(*pool.centre, min(touching, span * 0.8), max(depth * 0.4, rise * 1.4))
    shadow = Figure(ellipse(contact), (BLACK,), 0.36 if rests else 0.16, 14)
    if kind == "mirror":
        stand = [
            Figure(ellipse(pool), (mixed(palette.glow, WHITE, 0.55),), 0.4, 34),
            *_ring(pool, palette),
            shadow,
        ]
    else:
        side = min(region.width * 0.94, (floor - region.top) * 0.96)
        # A product of the accent's own colour would be lost on the full strength of it.
        tint = mixed(palette.accent, WHITE, 0.55 if contrast(picture.colour, palette.accent) < 2 else 0.15)
        # Behind a tall product in a narrow region, the disc is drawn up into an arch.
        high = height * 0.94 if height > side * 1.25 else side
        wall = Box.centred(region.middle, floor - side * 0.02 - high / 2, side, high)
        disc = Figure(rounded(wall, side / 2), (tint, mixed(tint, WHITE, 0.4)))
        stand = [disc, *_podium(pool, palette), shadow]
    reflected = region.height * 0.2 * (kind == "mirror" and rests)
    return [Element.of("decor", stand), body_at(style, picture, box, reflected=reflected)]


def _ring(pool: Box, palette: Palette) -> list[Figure]:
    colours = mixed(palette.accent, palette.glow, 0.5), palette.accent
    return [Figure(ellipse(pool), (palette.accent,), 0.6, 7, line=7), Figure(ellipse(pool), colours, line=3)]


def _podium(top: Box, palette: Palette) -> list[Figure]:
    foot, ground = top.moved(0, min(top.height * 0.45, 60)), palette.ground
    drum = np.vstack((ellipse(foot, 0, 180), ellipse(top, 180, 360)))
    return [
        Figure(ellipse(foot.moved(16, 18)), (palette.deep,), 0.25, 20),
        Figure(drum, (WHITE, mixed(ground, WHITE, 0.55), mixed(ground, palette.deep, 0.05))),
        Figure(ellipse(top), (mixed(ground, WHITE, 0.6), WHITE)),
    ]


def _has_base(picture: Picture) -> bool:
    """Return whether the product has a base to stand on. A watch or a medal floats."""
    base, middle = _base(picture), picture.points[:, 0].mean()
    return bool(base.min() < middle < base.max() and np.ptp(base) > picture.box.width * 0.25)


def _base(picture: Picture) -> Points:
    """Return the x of each of the product's lowest points."""
    (across, down), box = picture.points.T, picture.box
    return np.asarray(across[down >= box.bottom - box.height * 0.12])


def _rise(picture: Picture) -> float:
    """Return how far the ends of the product's base lie above its lowest point."""
    points, box = picture.points, picture.box
    across, down = points[points[:, 1] >= box.bottom - box.height * 0.2].T
    near = np.ptp(across) * 0.06
    ends = down[across <= across.min() + near].max(), down[across >= across.max() - near].max()
    return box.bottom - float(np.mean(ends))
