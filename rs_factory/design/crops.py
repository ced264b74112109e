"""Chooses how large a picture is shown and where, so that its product lies in a region and it covers a window."""

from dataclasses import dataclass, replace

from rs_factory.design import outlines
from rs_factory.design.geometry import Box
from rs_factory.design.motion import ZOOM
from rs_factory.design.parts import Bitmap
from rs_factory.design.photos import Picture

# Enlarging by more than the first looks soft. The second is risked for an unfilled window or a tiny product.
SHARP, _LARGEST_ZOOM = 2.1, 3.2
# How much closer than the whole view a close-up is: at least, and in a clip, whose product moves.
_LEAST_CLOSER, _CLOSER_IN_A_CLIP = 1.18, 1.3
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

    def covers(self, window: Box) -> bool:
        return self.photo.grown(1).holds(window)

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


def close(picture: Picture, region: Box, window: Box) -> Crop | None:
    """Show the product large, with its top and its full width, and cut well down its body or not at all.

    Return None if the view would be too soft, hardly closer, short of its window, or have a sticker in it.
    """
    wide, box = whole(picture, region, window), picture.box
    region = replace(region, top=region.top + region.height * (ZOOM - 1) / 2)
    zoom = min(region.width / ZOOM / box.width, region.height / 0.6 / box.height, SHARP)
    if picture.filmed:
        zoom = min(wide.zoom * _CLOSER_IN_A_CLIP, SHARP)
    elif region.height > box.height * zoom * 0.76:
        # A cut near the product's foot looks like an accident.
        zoom = min(zoom, region.height / ZOOM / box.height)
    crop = _positioned(picture, wide.content, zoom, box, region, window)
    crop = crop.moved(0, max(region.top - crop.product.top, 0))
    is_clean = not any(crop.placed(overlay).overlaps(window) for overlay in picture.overlays)
    # A box may take in scenery, and then its top is not the product's.
    shows_the_best = crop.y + picture.details[0][1] * zoom < region.bottom - region.height * 0.25
    is_closer = zoom >= wide.zoom * _LEAST_CLOSER
    return crop if is_closer and is_clean and shows_the_best and crop.covers(window) else None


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
