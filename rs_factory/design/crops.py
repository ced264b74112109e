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
_CLOSER, _LEAST_CLOSER, _CLOSER_IN_A_CLIP = (1.8, 1.55, 1.35, 1.22), 1.2, 1.3
# The space between the words and a close-up's product, which grows as the view pushes in.
_HEADROOM = 50
# With less of the product in view than this, a close-up does not show what it is.
_LEAST_SEEN, _LEAST_OF_A_TALL = 0.74, 0.55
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
        """Return whether no sticker shows in the window."""
        seen = self.photo.intersection(window)
        return not any(self.placed(overlay).overlaps(seen) for overlay in self.picture.overlays)

    def shows_the_best(self, window: Box) -> bool:
        """Return whether the window has much of the product and its best detail, and cuts no detail or lettering."""
        picture, side = self.picture, min(self.picture.box.width, self.picture.box.height) * 0.3
        spots = (*(Box.centred(x, y, side, side) for x, y in picture.details), *picture.lettering)
        best, *rest = (self.placed(box.zoomed(0.92)) for box in spots)
        # Only a tall product has a top that is worth seeing without its foot.
        is_tall = picture.box.height > picture.box.width * 1.5
        is_uncut = all(window.holds(box) or (is_tall and not window.overlaps(box)) for box in rest)
        return (
            window.holds(best)
            and is_uncut
            and self.share_in(window) > (_LEAST_OF_A_TALL if is_tall else _LEAST_SEEN)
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
    """Punch in. The product's edge toward the words on `side` stays in view, and what is plain of it runs off.

    Return None if the view would be too soft, would lose a detail, or would have a sticker in it.
    """
    wide, inward = whole(picture, region, window), 1 if side in ("top", "left") else -1
    clear = replace(region, **{side: getattr(region, side) + inward * _HEADROOM})
    for closer in [_CLOSER_IN_A_CLIP] if picture.filmed else _steps(number):
        zoom = min(wide.zoom * closer, _LARGEST_ZOOM)
        crop = _on_its_details(wide, zoom, clear, window)
        shift = inward * max((getattr(clear, side) - getattr(crop.product, side)) * inward, 0)
        crop = crop.moved(*((0, shift) if side in ("top", "bottom") else (shift, 0)))
        is_good = crop.is_clean(window) and (picture.filmed or crop.shows_the_best(window))
        if is_good and zoom >= wide.zoom * _LEAST_CLOSER:
            return crop
    return None


def detail(picture: Picture, window: Box, number: int) -> Crop | None:
    """Fill the window with the product. Return None if that would be too soft, lose a detail or show a sticker."""
    filled, box = filling(picture, window), picture.box
    fits = min(window.width / box.width, window.height / box.height)
    covers = max(window.width / filled.content.width, window.height / filled.content.height)
    for closer in () if picture.filmed else (*_steps(number), 1.1, 1):
        zoom = max(min(fits * closer, _LARGEST_ZOOM), covers)
        crop = _on_its_details(filled, zoom, window, window)
        if fits <= zoom <= _LARGEST_ZOOM and crop.is_clean(window) and crop.shows_the_best(window):
            return crop
    return None


def _steps(number: int) -> tuple[float, ...]:
    """List how much closer to try, closest first. Every other close-up holds back, so that the two differ."""
    return _CLOSER[2 * (number % 2) :]


def _on_its_details(wide: Crop, zoom: float, region: Box, window: Box) -> Crop:
    """Centre the product in the region. Where it is too large for that, keep its top, or else centre its details."""
    box, points = wide.picture.box.zoomed(1.08), wide.picture.details
    best = Box.around((*wide.picture.lettering, *(Box(*point, *point) for point in points)))
    width, height = region.width / zoom, region.height / zoom
    # An upright product that is off centre looks like a mistake.
    is_long = box.width > max(box.height * 1.3, width)
    x = _between(best.middle, box.left + width / 2, box.right - width / 2) if is_long else box.middle
    lowest = points[0][1] if box.height > box.width * 1.5 else best.bottom
    y = max(box.top + height / 2, min(lowest - height * 0.3, box.bottom - height / 2))
    y = y if height < box.height else box.centre[1]
    return _positioned(wide.picture, wide.content, zoom, Box(x, y, x, y), region, window)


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
