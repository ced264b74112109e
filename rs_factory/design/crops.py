"""Chooses how large a picture is shown and where, so that its product lies in a region and it covers a window."""

import math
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
        return self.placed(self.picture.box)

    def placed(self, box: Box) -> Box:
        return box.scaled(self.zoom).moved(self.x, self.y)

    def moved(self, across: float, down: float) -> "Crop":
        return replace(self, x=self.x + across, y=self.y + down)

    def coverage(self, window: Box) -> float:
        return self.photo.intersection(window).area / window.area

    def bitmap(self, window: Box, outline: outlines.Points | None = None) -> Bitmap:
        """Return the part of the picture that lies in the window, clipped to `outline` or else to the window."""
        view = window.moved(-self.x, -self.y).scaled(1 / self.zoom)
        return Bitmap(self.picture, view, window, outlines.corners(window) if outline is None else outline)


def whole(picture: Picture, region: Box, window: Box) -> Crop:
    """Show all of the product in the region, with as much of the window covered as that allows."""
    content = _without_overlays(picture, picture.box)
    kept = _kept_of_a_clip(picture.box, content, region) if picture.filmed else picture.box.zoomed(ZOOM)
    fits = [region.width / kept.width, region.height / kept.height]
    fills = [window.width / content.width, window.height / content.height]
    # Where the region is as long as the window, a product that spans its photo may span the window too.
    spans = region.width > window.width * 0.9, region.height > window.height * 0.9
    largest = min(max(fit, fill * span) for fit, fill, span in zip(fits, fills, spans, strict=True))
    # A small product is cropped in on, but keeps some of its surroundings.
    least = max(max(fills) * 1.1, largest * 0.55)
    zoom = min(largest, max(min(least, _LARGEST_ZOOM), min(largest * 0.96, SHARP)))
    # However few its pixels, a photo is large enough to be seen.
    zoom = max(zoom, min(largest, min(fills) * 0.6))
    return _positioned(picture, content, zoom, kept, kept.centre, region, window)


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
    crop = whole(picture, window.zoomed(0.96), window)
    covers = max(window.width / crop.content.width, window.height / crop.content.height)
    if picture.transparent or crop.coverage(window) > 0.999:
        return crop
    return _positioned(
        picture, crop.content, max(crop.zoom, covers), crop.content, picture.box.centre, window, window
    )


def close(picture: Picture, region: Box, window: Box, turn: int, *, inside: Box | None = None) -> Crop | None:
    """Show the product's top large, or on odd turns a tall one's base. The product stays `inside` a box.

    Details are guesses, and a product that is cut at its head or its sides looks maimed, so it is cut at one end.
    Return None if the view would be too soft, hardly closer, or have a sticker in it.
    """
    wide, box = whole(picture, region, window), picture.box
    if picture.filmed:
        zoom = min(wide.zoom * _CLOSER_IN_A_CLIP, SHARP)
    else:
        zoom = min(region.width * 1.16 / box.width, region.height / 0.58 / box.height, SHARP)
    if zoom < wide.zoom * _LEAST_CLOSER:
        return None
    is_tall = box.height > box.width * 1.6
    has_a_plate = is_tall and any(y > box.bottom - box.height * 0.3 for _, y in picture.details)
    ends = [box.top, box.bottom] if has_a_plate and not inside else [box.top]
    for end in ends[:: -1 if turn % 2 else 1]:
        crop = _positioned(
            picture, wide.content, zoom, box.grown(0, box.height * 0.03), (box.middle, end), region, window
        )
        crop = crop.moved(0, max(region.top - crop.product.top, 0) * (end == box.top))
        if inside:
            held = crop.product.moved_inside(inside)
            crop = crop.moved(held.left - crop.product.left, held.top - crop.product.top)
        seen = crop.photo.intersection(window)
        # A box may take in scenery, and then its top is not the product's.
        in_view = replace(region, bottom=region.bottom - 0.12 * region.height)
        details = picture.details if is_tall else picture.details[:1]
        shows_a_detail = any(in_view.holds(crop.placed(Box(*at, *at))) for at in details)
        if shows_a_detail and not any(crop.placed(overlay).overlaps(seen) for overlay in picture.overlays):
            return crop
    return None


def _positioned(
    picture: Picture, content: Box, zoom: float, kept: Box, aim: tuple[float, float], region: Box, window: Box
) -> Crop:
    """Centre `aim` in the region, then slide the picture to cover the window, as far as `kept` allows."""
    offsets = []
    for axis in (0, 1):
        (low, high), (start, end) = region.span(axis), kept.scaled(zoom).span(axis)
        (near, far), (first, last) = window.span(axis), content.scaled(zoom).span(axis)
        offset = _between(region.centre[axis] - aim[axis] * zoom, low - start, high - end)
        if last - first < far - near:
            # The gap goes on the side that the region leaves free, where the words hide it.
            lean = (low - near) - (far - high)
            # A gap that is too large for that would part the words from the photo.
            is_hidden = abs(lean) > 100 and last - first > (high - low) * 0.82
            offset = math.copysign(math.inf, lean) if is_hidden else offset
        offset = _between(offset, near - first, far - last)
        # A product that is larger than its region need not keep to it.
        offsets.append(_between(offset, low - start, high - end) if end - start <= high - low + 1 else offset)
    return Crop(picture, content, zoom, *offsets)


def _between(value: float, one: float, other: float) -> float:
    return min(max(value, min(one, other)), max(one, other))


def _without_overlays(picture: Picture, kept: Box) -> Box:
    """Return a large part of the picture that holds `kept`, and none of the overlays that a crop can remove."""
    content = picture.whole
    for overlay in sorted(picture.overlays, key=lambda box: -box.area):
        if overlay.overlaps(content):
            edge = overlay.grown(0.004 * max(picture.size))
            cuts = {"left": edge.right, "top": edge.bottom, "right": edge.left, "bottom": edge.top}
            rests = (replace(content, **{side: at}) for side, at in cuts.items())
            whole_ones = (rest for rest in rests if rest.holds(kept.zoomed(0.95)))
            content = max(whole_ones, key=lambda rest: rest.area, default=content)
    return content
