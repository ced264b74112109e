"""Chooses how large a picture is shown and where, so that its product lies in a region and it covers a window."""

from dataclasses import dataclass, replace

from rs_factory.design import outlines
from rs_factory.design.geometry import Box, Side
from rs_factory.design.motion import ZOOM
from rs_factory.design.parts import Bitmap
from rs_factory.design.photos import Picture

# Enlarging by more than the first looks soft. The second is risked for a macro, and the third for an unfilled window.
SHARP, SOFT, _LARGEST_ZOOM = 2.1, 2.4, 3.2
# How much closer than the whole view a macro is: usually, and at least. Any less would pass for a careless crop.
_MACRO, _LEAST_MACRO, _LEAST_ON_WRITING = 1.85, 1.5, 1.35
# How much closer than the whole view a close-up is: the steps to try, and in a clip.
_CLOSER, _CLOSER_IN_A_CLIP = tuple(1.8 * 0.95**step for step in range(10)), 1.3
_LEAST_CLOSER = 1.12
# The space between the words and a close-up's product, which grows as the view pushes in.
_HEADROOM = 50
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

    def toward(self, side: Side, distance: float) -> "Crop":
        distance *= -1 if side in ("top", "left") else 1
        return self.moved(0, distance) if side in ("top", "bottom") else self.moved(distance, 0)

    def coverage(self, window: Box) -> float:
        return self.photo.intersection(window).area / window.area

    def covers(self, window: Box) -> bool:
        return self.photo.grown(1).holds(window)

    def is_clean(self, window: Box) -> bool:
        """Return whether no sticker shows in the window."""
        seen = self.photo.intersection(window)
        return not any(self.placed(overlay).overlaps(seen) for overlay in self.picture.overlays)

    def shows_all(self, window: Box) -> bool:
        """Return whether all of the product is in the window. Its box reaches a little past it."""
        return window.holds(self.product.zoomed(0.96))

    def cuts_no_lettering(self, window: Box) -> bool:
        lines = map(self.placed, self.picture.lettering)
        return all(window.holds(line.zoomed(0.92)) or not window.overlaps(line) for line in lines)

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
    elif covers < largest * 1.3 and region != window:
        # What it then falls short by is little enough to extend.
        zoom = max(zoom, min(largest * 0.92, SHARP))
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
    """Punch in, with the product clear of the words on `side`. Every other close-up holds back, so that two differ.

    Return None if the view would be too soft, would lose some of a photo's product, or would have a sticker in it.
    """
    wide, inward = whole(picture, region, window), 1 if side in ("top", "left") else -1
    clear = replace(region, **{side: getattr(region, side) + inward * _HEADROOM})
    first = len(_CLOSER) // 2 * (number % 2)
    for closer in [_CLOSER_IN_A_CLIP] if picture.filmed else (*_CLOSER[first:], *_CLOSER[:first][::-1]):
        crop = _from_its_top(
            wide, min(wide.zoom * closer, _LARGEST_ZOOM if picture.filmed else SHARP), clear, window
        )
        past = (getattr(clear, side) - getattr(crop.product, side)) * inward
        crop = crop.toward(side, -max(past, 0))
        is_good = crop.is_clean(window) and (picture.filmed or crop.shows_all(window))
        if is_good and crop.zoom >= wide.zoom * _LEAST_CLOSER:
            return crop
    return None


def macro(picture: Picture, window: Box, beside: float = 0) -> Crop | None:
    """Fill the window with the core of the product. Return None if that would be soft, or cut a word or a sticker.

    `beside` is the zoom of a whole view next to the window, which this view must clearly exceed.
    """
    if picture.filmed or picture.transparent or not picture.core:
        return None
    content = _without_overlays(picture, picture.box)
    box = picture.box.intersection(content)
    fits = min(window.width / box.width, window.height / box.height)
    least = max(beside * 1.75, window.width / content.width, window.height / content.height)
    zoom = min(max(fits * _MACRO, least * 1.05), SOFT)
    view = Box.centred(*picture.core, window.width / zoom, window.height / zoom)
    # What stands upright has its head at the top.
    if box.height > box.width * 1.4 and view.top - box.top < view.height * 0.6:
        view = view.moved(0, min(box.top - view.top, 0))
    # Writing is enlarged only as far as leaves its lines whole.
    if lines := [line for line in picture.lettering if line.overlaps(view)]:
        writing = Box.around(lines).zoomed(ZOOM * 1.12)
        zoom = min(zoom, window.width / writing.width, window.height / writing.height)
        view = Box.centred(*view.centre, window.width / zoom, window.height / zoom)
        held = writing.moved_inside(view)
        view = view.moved(writing.left - held.left, writing.top - held.top)
    crop = _positioned(picture, content, zoom, view, window, window)
    is_close = zoom >= max(least, fits * (_LEAST_ON_WRITING if lines else _LEAST_MACRO))
    is_product = crop.product.intersection(window).area > window.area * 0.55
    return (
        crop if is_close and is_product and crop.is_clean(window) and crop.cuts_no_lettering(window) else None
    )


def tight(picture: Picture, window: Box) -> Crop | None:
    """Fill the window with a photo, as close as shows all of its product. Return None if no view does."""
    filled, region = filling(picture, window), window.grown(-_MARGIN)
    fits = min(region.width / picture.box.width, region.height / picture.box.height)
    covers = max(window.width / filled.content.width, window.height / filled.content.height)
    crop = _positioned(picture, filled.content, max(min(fits, SHARP), covers), picture.box, region, window)
    return crop if crop.shows_all(window) else None


def _from_its_top(wide: Crop, zoom: float, region: Box, window: Box) -> Crop:
    """Centre the product in the region or, where it is too high for that, keep its top."""
    box = wide.picture.box.zoomed(ZOOM)
    seen = replace(box, bottom=min(box.bottom, box.top + region.height / zoom))
    return _positioned(wide.picture, wide.content, zoom, seen, region, window)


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
            whole_ones = (rest for rest in rests if rest.holds(kept.intersection(content).zoomed(0.9)))
            content = max(whole_ones, key=lambda rest: rest.area, default=content)
    return content
