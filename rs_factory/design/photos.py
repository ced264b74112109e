"""Loads a photo, a cut-out or a logo for layout and drawing."""

import functools
from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from rs_factory.design import outlines
from rs_factory.design.colours import Colour
from rs_factory.design.geometry import Box
from rs_factory.design.pixels import Pixels, from_image, resized
from rs_factory.design.subject import Subject
from rs_factory.media.images import open_upright

_THUMBNAIL = 320
_DETAILED_SIDE = 2600
_UNKNOWN = Subject()


class Picture:
    """An image, measured in `size` pixels. Only its thumbnail is kept, so a video may have any number of photos."""

    def __init__(
        self,
        load: Callable[[], Image.Image],
        subject: Subject = _UNKNOWN,
        *,
        clip_size: tuple[int, int] | None = None,
    ) -> None:
        self._load = load
        pixels = _pixels(self)
        self.size = clip_size or (pixels.shape[1], pixels.shape[0])
        self.filmed = clip_size is not None
        shrink = min(_THUMBNAIL / max(pixels.shape), 1)
        self.thumbnail = resized(pixels, pixels.shape[1] * shrink, pixels.shape[0] * shrink)
        solid = self.thumbnail[..., 3] > 128
        self.transparent = bool(0 < solid.mean() < 0.98)
        self.plain = subject.plain or self.transparent
        self.shows_all = subject.shows_all or self.transparent
        # The product alone on transparency, if there is such a picture.
        self.cutout = self if self.transparent else None
        self.box = outlines.bounds(self.points) if self.transparent else subject.box.in_pixels(*self.size)
        self.overlays = [overlay.in_pixels(*self.size) for overlay in subject.overlays]
        self.lettering = [line.in_pixels(*self.size) for line in subject.lettering]
        self.core = subject.core and (subject.core[0] * self.size[0], subject.core[1] * self.size[1])
        # As shares of the product's box, so that they hold for its cut-out too.
        box = subject.box
        self._details = [((x - box.left) / box.width, (y - box.top) / box.height) for x, y in subject.details]

    @classmethod
    def open(cls, file: Path, subject: Subject = _UNKNOWN, cutout: Path | None = None) -> "Picture":
        picture = cls(lambda: _lit(open_upright(file, longest_side=_DETAILED_SIDE), subject.gain), subject)
        if cutout and not picture.transparent:
            picture.cutout = cls.open(cutout)
            picture.cutout._details = picture._details
        return picture

    @property
    def whole(self) -> Box:
        return Box(0, 0, *self.size)

    @functools.cached_property
    def inside_bars(self) -> Box:
        """The picture without any bars of one colour along its edges."""
        rows = self.thumbnail[..., :3].astype(np.int16)
        columns = rows.swapaxes(0, 1)
        left, top, right, bottom = map(_bar, (columns, rows, columns[::-1], rows[::-1]))
        inside = Box(left, top, 1 - right, 1 - bottom).in_pixels(*self.size)
        return inside if not self.transparent and inside.holds(self.box.zoomed(0.6)) else self.whole

    @property
    def details(self) -> list[tuple[float, float]]:
        """The points that are worth a close-up, best first. With none known, the product's upper part is."""
        box = self.box
        return [
            (box.left + x * box.width, box.top + y * box.height) for x, y in self._details or [(0.5, 0.35)]
        ]

    @functools.cached_property
    def points(self) -> outlines.Points:
        """Two corners of each opaque pixel of the thumbnail, in the picture's pixels."""
        solid = np.argwhere(self.thumbnail[..., 3] > 128)[:, ::-1]
        return np.asarray(np.vstack((solid, solid + 1)) * np.divide(self.size, self.thumbnail.shape[1::-1]))

    @functools.cached_property
    def colour(self) -> Colour:
        """The mean colour of the opaque pixels."""
        *sums, weight = self.thumbnail.sum(axis=(0, 1))
        red, green, blue = (min(round(255 * int(part) / max(int(weight), 1)), 255) for part in sums)
        return red, green, blue

    def share_filled(self, box: Box) -> float:
        """Return the share of a box, in the picture's pixels, that is opaque."""
        left, top, right, bottom = box.scaled(self.thumbnail.shape[1] / self.size[0]).edges
        part = self.thumbnail[max(int(top), 0) : int(bottom), max(int(left), 0) : int(right), 3]
        return float(part.sum() / 255 / ((right - left) * (bottom - top)))

    def placed(self, view: Box, target: Box, shape: tuple[int, int]) -> Pixels:
        """Return RGBA of `shape` rows and columns, in which the picture's `view` lies over `target`."""
        zoom = target.width / view.width
        pixels = self.thumbnail if zoom * self.size[0] <= self.thumbnail.shape[1] else _pixels(self)
        density = pixels.shape[1] / self.size[0]
        seen = view.grown(3 / min(zoom, 1) / density).intersection(self.whole).scaled(density)
        left, top = min(int(seen.left), pixels.shape[1] - 1), min(int(seen.top), len(pixels) - 1)
        part = pixels[top : max(round(seen.bottom), top + 1), left : max(round(seen.right), left + 1)]
        part = resized(part, part.shape[1] * zoom / density, part.shape[0] * zoom / density)
        x = round(target.left + (left / density - view.left) * zoom)
        y = round(target.top + (top / density - view.top) * zoom)
        # Rounding may leave a photo a pixel short of its frame.
        border = cv2.BORDER_CONSTANT if self.transparent or part[0, 0, 3] < 255 else cv2.BORDER_REPLICATE
        shift = np.array([[1, 0, x], [0, 1, y]], np.float32)
        return np.asarray(
            cv2.warpAffine(part, shift, shape[::-1], flags=cv2.INTER_NEAREST, borderMode=border)
        )


def _lit(image: Image.Image, gain: float) -> Image.Image:
    """Brighten a photo as a longer exposure would, except that its highlights are not burnt out."""
    if gain == 1 or image.mode != "RGB":
        return image
    levels = np.arange(256) / 255
    curve = levels * gain / (1 + (gain**3 - 1) * levels**3) ** (1 / 3)
    return image.point((curve * 255).round().astype(int).tolist() * 3)


def _bar(lines: NDArray[np.int16]) -> float:
    """Return the share of the lines that are of one colour, if they end on a straight edge."""
    unlike = (np.abs(lines - np.median(lines[0], axis=0)).max(axis=2) > 12).mean(axis=1)
    end = int((unlike > 0.1).argmax())
    return (end + 3) / len(lines) if 0 < end < len(lines) / 3 and unlike[end:][:4].max() > 0.8 else 0


@functools.lru_cache(maxsize=7)
def _pixels(picture: Picture) -> Pixels:
    return from_image(picture._load())
