"""Chooses how large a picture is shown and where, so that its product lies in a region and it covers a window."""

from dataclasses import dataclass, replace

from rs_factory.design import outlines
from rs_factory.design.geometry import Box, Side
from rs_factory.design.motion import ZOOM
from rs_factory.design.parts import Bitmap
from rs_factory.design.photos import Picture

# Enlarging by more than the first looks soft. The second is risked for an unfilled window or a tiny product.
SHARP, _LARGEST_ZOOM = 2.1, 3.2
# How much closer than the whole view a close-up is: the steps to try, the least, and in a clip.
_CLOSER, _LEAST_CLOSER, _CLOSER_IN_A_CLIP = (1.9, 1.65, 1.45, 1.3), 1.25, 1.3
# The space between the words and a close-up's product, which grows as the view pushes in.
_HEADROOM = 50
# With less of the product in view than this, a close-up does not show what it is.
_LEAST_SEEN = 0.5
# The share of its region that a whole product takes, and the widest margin that a region may give up to its window.
_USUAL_SHARE, _MARGIN = 0.87, 30


@dataclass(frozen=True)
class Crop:
    """A picture's place in a frame: enlarged by `zoom`, with its top left corner at `x`, `y`."""

    picture: Picture
    # The part of the picture that may be shown, in its pixels.
    content: Box
    zoom: float
    x: float
    y: float

    @property
    def photo(self) -> Box:
        return self.placed(self.content)

    @property
    def product(self) -> Box:
        return self.placed(self.picture.box.intersection(self.content))

    def placed(self, box: Box) -> Box:
        return box.scaled(self.zoom).moved(self.x, self.y)

    def moved(self, across: float, down: float) -> "Crop":
        return replace(self, x=self.x + across, y=self.y + down)

    def coverage(self, window: Box) -> float:
        return self.photo.intersection(window).area / window.area

    def share_in(self, window: Box) -> float:
        """Return the share of the product's box that is in the window."""
        return self.product.intersection(window).area / self.product.area

    def covers(self, window: Box) -> bool:
        return self.photo.grown(1).holds(window)

    def is_clean(self, window: Box) -> bool:
        """Return whether no sticker shows in the window, and no line of the product's lettering runs off a side."""
        seen = self.photo.intersection(window)
        lines = (line for line in map(self.placed, self.picture.lettering) if line.overlaps(seen))
        is_cut = any(line.intersection(seen).width < line.width * 0.92 for line in lines)
        return not is_cut and not any(
            self.placed(overlay).overlaps(seen) for overlay in self.picture.overlays
        )

    def bitmap(self, window: Box, outline: outlines.Points | None = None) -> Bitmap:
        """Return the part of the picture that lies in the window, clipped to `outline` or else to the window."""
        view = window.moved(-self.x, -self.y).scaled(1 / self.zoom)
        return Bitmap(self.picture, view, window, outlines.corners(window) if outline is None else outline)


def whole(picture: Picture, region: Box, window: Box) -> Crop:
    """Show all of the product in the region, with as much of the window covered as that allows."""
    content = _without_overlays(picture, picture.box)
    box = picture.box.intersection(content)
    box = _kept_of_a_clip(box, content, region) if picture.filmed else box
    pairs = zip(region.edges, window.edges, strict=True)
    room = Box(*(outer if abs(outer - own) < _MARGIN else own for own, outer in pairs))
    largest = min(room.width / box.width, room.height / box.height)
    usual = _USUAL_SHARE * min(region.width / box.width, region.height / box.height)
    spans, covers = sorted((window.width / content.width, window.height / content.height))
    # A product near a side of its photo comes to the middle only in a closer view.
    centres = region.width / 2 / min(box.middle - content.left, content.right - box.middle)
    zoom = max(min(usual, SHARP), min(max(usual * 0.7, min(centres, usual)), _LARGEST_ZOOM))
    # A clip's box is wherever its product goes, so it may lose some of that.
    if covers <= min(largest * (1.45 if picture.filmed else 0.97), _LARGEST_ZOOM):
        zoom = max(zoom, covers)
    # However few its pixels, a photo is large enough to be seen.
    zoom = max(zoom, min(largest, spans, max(_LARGEST_ZOOM, spans * 0.6)))
    crop = _positioned(picture, content, zoom, box, region, window)
    # The margin is kept unless that would leave a gap beside the photo.
    for kept, limits in ((box.zoomed(ZOOM * 1.04), region), (box, room)):
        placed = crop.placed(kept)
        held = placed.moved_inside(limits)
        moved = crop.moved(held.left - placed.left, held.top - placed.top)
        if limits.holds(held) and moved.coverage(window) >= crop.coverage(window) - 1e-6:
            break
    if picture.filmed and not room.holds(held):
        return crop.moved(0, max(room.top - crop.product.top, 0))
    return moved


def _kept_of_a_clip(box: Box, content: Box, region: Box) -> Box:
    """Narrow a clip's box to its region's shape where it spans the clip, and so is more likely motion than product."""
    aspect = region.width / region.height
    if box.width > content.width * 0.75:
        box = Box.centred(
            *box.centre, min(box.width, max(box.height * aspect, content.width * 0.55)), box.height
        )
    # What already runs off the bottom of the clip may run off a little sooner.
    if box.bottom > content.bottom * 0.98:
        box = replace(box, bottom=box.top + min(box.height, max(content.width / aspect, box.height * 0.72)))
    return box


def filling(picture: Picture, window: Box) -> Crop:
    """Cover the window, with as much of the product in it as there is room for."""
    crop = whole(picture, window, window)
    covers = max(window.width / crop.content.width, window.height / crop.content.height)
    if picture.transparent or crop.covers(window):
        return crop
    return _positioned(picture, crop.content, max(crop.zoom, covers), picture.box, window, window)


def close(picture: Picture, region: Box, window: Box, side: Side, number: int) -> Crop | None:
    """Punch in on a detail. The product's edge toward the words on `side` stays in view, and the rest runs off.

    Return None if the view would be too soft, would show no detail, or would have a sticker in it.
    """
    wide, inward = whole(picture, region, window), 1 if side in ("top", "left") else -1
    clear = replace(region, **{side: getattr(region, side) + inward * _HEADROOM})
    for closer in [_CLOSER_IN_A_CLIP] if picture.filmed else _CLOSER:
        zoom = min(wide.zoom * closer, _LARGEST_ZOOM)
        if zoom < wide.zoom * _LEAST_CLOSER or _is_too_wide(picture, zoom, region):
            continue
        for x, y in _in_turn(picture.details, number):
            crop = _on_point(wide, zoom, (x, y), clear, window)
            shift = inward * max((getattr(clear, side) - getattr(crop.product, side)) * inward, 0)
            crop = crop.moved(*((0, shift) if side in ("top", "bottom") else (shift, 0)))
            shows_it = region.zoomed(0.62).holds(crop.placed(Box(x, y, x, y)))
            if shows_it and (picture.filmed or crop.share_in(window) > _LEAST_SEEN) and crop.is_clean(window):
                return crop
    return None


def detail(picture: Picture, window: Box, number: int) -> Crop | None:
    """Fill the window with a part of the product. Return None if that would be too soft, or have a sticker in it.

    An even `number` keeps the product's top and its shape, and an odd one goes in to its surface.
    """
    filled, box = filling(picture, window), picture.box
    fits = min(window.width / box.width, window.height / box.height)
    covers = max(window.width / filled.content.width, window.height / filled.content.height)
    zooms = [max(min(fits * closer, _LARGEST_ZOOM), covers) for closer in (*_CLOSER, 1.15)]
    zooms = [one for one in zooms if not _is_too_wide(picture, one, window)] or zooms[-1:]
    points = _in_turn(picture.details, number // 2)
    if number % 2:
        views = [
            (zoom, point) for zoom in (max(zooms[0], min(zooms[0] * 1.3, SHARP)), *zooms) for point in points
        ]
    else:
        # The view begins at the product's top, unless that would leave its best detail at the foot or out of sight.
        x, y = points[0] if _is_long(box) else (box.middle, points[0][1])
        views = [(zoom, (x, box.top if (y - box.top) * zoom < window.height * 0.62 else y)) for zoom in zooms]
    crops = (
        _on_point(filled, zoom, at, window, window)
        for zoom, at in views
        if fits * 1.1 <= zoom <= _LARGEST_ZOOM
    )
    least = _LEAST_SEEN / (1 + number % 2)
    good = (crop for crop in crops if crop.share_in(window) > least and crop.is_clean(window))
    return None if picture.filmed else next(good, None)


def _is_too_wide(picture: Picture, zoom: float, region: Box) -> bool:
    """Return whether an upright product would lose so much of both sides that it could not be told."""
    return not picture.filmed and not _is_long(picture.box) and picture.box.width * zoom > region.width * 1.3


def _is_long(box: Box) -> bool:
    return box.width > box.height * 1.3


def _in_turn(points: list[tuple[float, float]], number: int) -> list[tuple[float, float]]:
    return points[number % len(points) :] + points[: number % len(points)]


def _on_point(wide: Crop, zoom: float, point: tuple[float, float], region: Box, window: Box) -> Crop:
    """Centre a point of the product in the region, as far as that shows product and not backdrop."""
    box = wide.picture.box.zoomed(1.12)
    centre = []
    for axis, seen in enumerate((region.width / zoom, region.height / zoom)):
        first, last = box.span(axis)
        ends = first + seen / 2, last - seen / 2
        # An upright product that is off centre looks like a mistake.
        may_move = seen < (last - first) * (0.9 if axis or _is_long(box) else 0.6)
        centre.append(_between(point[axis], *ends) if may_move else box.centre[axis])
    return _positioned(wide.picture, wide.content, zoom, Box(*centre, *centre), region, window)


def _positioned(picture: Picture, content: Box, zoom: float, box: Box, region: Box, window: Box) -> Crop:
    """Centre the box in the region, then slide the picture to cover as much of the window as it can."""
    offsets = []
    for axis in (0, 1):
        (near, far), (first, last) = window.span(axis), content.scaled(zoom).span(axis)
        offsets.append(_between(region.centre[axis] - box.centre[axis] * zoom, near - first, far - last))
    return Crop(picture, content, zoom, *offsets)


def _between(value: float, one: float, other: float) -> float:
    return min(max(value, min(one, other)), max(one, other))


def _without_overlays(picture: Picture, kept: Box) -> Box:
    """Return a large part of the picture that holds `kept`, and none of the overlays that a crop can remove."""
    content = picture.inside_bars
    for overlay in sorted(picture.overlays, key=lambda box: -box.area):
        if overlay.overlaps(content):
            edge = overlay.grown(0.004 * max(picture.size))
            cuts = {"left": edge.right, "top": edge.bottom, "right": edge.left, "bottom": edge.top}
            rests = (replace(content, **{side: at}) for side, at in cuts.items())
            whole_ones = (rest for rest in rests if rest.holds(kept.intersection(content).zoomed(0.95)))
            content = max(whole_ones, key=lambda rest: rest.area, default=content)
    return content
