"""Draws any frame of a video. Each element is drawn once, and only what moves is drawn again."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

import cv2
import numpy as np
from PIL import Image

from rs_factory.design import outlines
from rs_factory.design.drawing import Sprite, coverage, draw, whole_pixels
from rs_factory.design.geometry import SHORT_SIDE, Box
from rs_factory.design.layout import Layout
from rs_factory.design.motion import AT_REST, ZOOM, Pose
from rs_factory.design.parts import Bitmap, Element
from rs_factory.design.photos import Picture
from rs_factory.design.pixels import Pixels
from rs_factory.videos.render.frames import transitions
from rs_factory.videos.render.frames.planes import Matrix, Patch, Stamp, split, to_rgb, to_yuv
from rs_factory.videos.render.sources import MediaSource

# What zooms is drawn larger and always shrunk, or its sharpness would ripple as it passes through full size.
_OVERSIZE = ZOOM * 1.15


@dataclass(frozen=True)
class Playing:
    """A clip that plays, from its frame `offset`, wherever a layout shows its picture."""

    source: MediaSource
    picture: Picture
    offset: int


@dataclass(frozen=True, eq=False)
class SceneView:
    """A scene as it is laid out in one shape, on screen from frame `start` to just before frame `end`."""

    layout: Layout
    start: int
    end: int
    # How long its words stay, which may be through several views.
    reading_seconds: float
    # How it takes over from the scene before.
    transition: transitions.Transition = "cut"
    playing: Playing | None = None

    @property
    def clip_windows(self) -> list[Bitmap]:
        windows = (element.window for element in self.layout.elements)
        return [one for one in windows if one and self.playing and one.picture is self.playing.picture]


# A scene's clip at so many frames into the scene, and the part of the clip's picture that it holds.
Playback = Callable[[SceneView, int], tuple[Patch, Box]]


class Compositor:
    """A renderer of a video's frames. With no playback, a clip stands still on its first frame."""

    def __init__(
        self, views: Sequence[SceneView], size: tuple[int, int], fps: int, playback: Playback | None = None
    ) -> None:
        self._views, self._size, self._fps, self._playback = views, size, fps, playback
        self._painter: _ScenePainter | None = None
        self._outgoing: tuple[int, Pixels] | None = None

    def image(self, number: int) -> Image.Image:
        return Image.fromarray(to_rgb(self.frame(number), self._size))

    def frame(self, number: int) -> Pixels:
        """Draw one frame, as the bytes of 4:2:0 video."""
        view = next(view for view in self._views if number < view.end)
        share = (number - view.start + 1) / (transitions.SECONDS * self._fps + 1)
        if share >= 1 or view.transition == "cut":
            return self._painted(view, number)
        if self._outgoing is None or self._outgoing[0] != view.start:
            self._outgoing = view.start, self.frame(view.start - 1)
        frame, band = self._painted(view, number).copy(), to_yuv(view.layout.backdrop.style.palette.ribbon)
        old, new = split(self._outgoing[1], self._size), split(frame, self._size)
        transitions.blend(view.transition, old, new, share, band)
        return frame

    def _painted(self, view: SceneView, number: int) -> Pixels:
        if self._painter is None or self._painter.view is not view:
            self._painter = _ScenePainter(view, self._size, self._fps, self._playback)
        return self._painter.frame(number - view.start)


class _ScenePainter:
    def __init__(self, view: SceneView, size: tuple[int, int], fps: int, playback: Playback | None) -> None:
        self.view, self._size, self._fps = view, size, fps
        self._scale, self._playback = min(size) / SHORT_SIDE, playback if view.playing else None
        planes = Patch.of(Sprite(view.layout.backdrop.draw(size), 0, 0)).planes[:3]
        self._backdrop = np.concatenate([plane.ravel() for plane in planes])
        self._patches: dict[Element, Patch] = {}
        self._masks: dict[Element, Pixels] = {}
        self._stamps: dict[Element, dict[Pose, Stamp]] = {}
        # The last frame, and the back of it that has stopped moving, each with the elements that are in it.
        self._last = self._settled = list[tuple[Element, Pose]](), self._backdrop

    def frame(self, number: int) -> Pixels:
        elements = self.view.layout.elements
        poses = [element.motion(number / self._fps) if element.motion else AT_REST for element in elements]
        # Particles lie clear of all else, so those that drift go on last.
        posed = sorted(
            (pair for pair in zip(elements, poses, strict=True) if pair[1].opacity > 0), key=_drifts
        )
        if self._playback:
            return self._laid(self._backdrop, posed, number)
        if posed != self._last[0]:
            pairs = zip(posed, self._last[0], strict=False)
            same = [now for now, _ in takewhile(lambda two: two[0] == two[1] and not _drifts(two[0]), pairs)]
            kept, under = (
                self._settled if same[: len(self._settled[0])] == self._settled[0] else ([], self._backdrop)
            )
            self._settled = same, self._laid(under, same[len(kept) :], number) if same != kept else under
            self._last = posed, self._laid(self._settled[1], posed[len(same) :], number)
        return self._last[1]

    def _laid(self, under: Pixels, posed: list[tuple[Element, Pose]], number: int) -> Pixels:
        frame = under.copy()
        planes = split(frame, self._size)
        for element, pose in posed:
            self._lay(element, pose, number, planes)
        return frame

    def _lay(self, element: Element, pose: Pose, number: int, planes: Sequence[Pixels]) -> None:
        window, stamps = element.window, self._stamps.setdefault(element, {})
        if (
            window
            and window.is_rectangle
            and not window.picture.transparent
            and replace(pose, zoom=1) == AT_REST
        ):
            # Most of a reel's work is this, so the photo goes straight into the frame.
            content, matrix = self._content(element, window, pose.zoom, number)
            content.warp_into(planes, matrix, _even(window.box.scaled(self._scale)))
            return
        if pose not in stamps or (self._playback and window in self.view.clip_windows):
            # A particle goes through its poses again and again. Nothing else comes back to one.
            if element.kind != "particle":
                stamps.clear()
            stamps[pose] = Stamp(self._posed(element, pose, number), self._size)
        stamps[pose].lay(planes)

    def _posed(self, element: Element, pose: Pose, number: int) -> Patch:
        scale, box = self._scale, element.upright.scaled(self._scale)
        matrix = np.asarray(cv2.getRotationMatrix2D(box.centre, pose.degrees, pose.scale), np.float64)
        matrix[:, 2] += (pose.across * scale, pose.down * scale)
        if window := element.window:
            area = whole_pixels(window.box, scale)
            if element not in self._masks:
                assert window.outline is not None
                self._masks[element] = coverage(window.outline, area, scale)
            content, zoomed = self._content(element, window, pose.zoom, number)
            patch = content.warped(zoomed, area, cv2.BORDER_REPLICATE).masked(self._masks[element])
        elif element.kind == "product":
            patch = self._patch(element, element, scale * _OVERSIZE)
            matrix = matrix @ np.vstack((_zoom(pose.zoom, (box.middle, box.bottom), _OVERSIZE), (0, 0, 1)))
        else:
            patch = self._patch(element, element, scale)
        if abs(matrix - np.eye(2, 3)).max() > 1e-6:
            reach = outlines.bounds(outlines.corners(patch.box) @ matrix[:, :2].T + matrix[:, 2])
            seen = reach.intersection(Box(0, 0, *self._size))
            patch = patch.warped(matrix, whole_pixels(seen if seen.area else Box(-9, -9, -8, -8), 1))
        if pose.opacity < 1:
            patch = patch.masked(np.full_like(patch.planes[3], round(255 * pose.opacity)))
        return patch.lit(pose.shine) if pose.shine else patch

    def _content(self, element: Element, window: Bitmap, zoom: float, number: int) -> tuple[Patch, Matrix]:
        """Return the photo or the clip's frame that shows in a window, and its transform into the video's frame."""
        centre = element.upright.intersection(window.box).scaled(self._scale).centre
        if self._playback and window in self.view.clip_windows:
            content, part = self._playback(self.view, number)
            fills = part.moved(-window.view.left, -window.view.top).scaled(
                window.box.width / window.view.width
            )
            fills = fills.moved(window.box.left, window.box.top).scaled(self._scale)
            across, down = fills.width / content.box.width, fills.height / content.box.height
            return content, _zoom(zoom, centre, 1) @ np.array(
                [[across, 0, fills.left], [0, down, fills.top], [0, 0, 1]]
            )
        bare = replace(element, parts=(replace(window, outline=None),))
        content = self._patch(element, bare, self._scale * _OVERSIZE)
        content = content if window.picture.transparent else replace(content, planes=content.planes[:3])
        return content, _zoom(zoom, centre, _OVERSIZE)

    def _patch(self, element: Element, drawn: Element, scale: float) -> Patch:
        if element not in self._patches:
            self._patches[element] = Patch.of(draw(drawn, scale))
        return self._patches[element]


def _drifts(posed: tuple[Element, Pose]) -> bool:
    return posed[0].kind == "particle" and posed[1] != AT_REST


def _zoom(zoom: float, about: tuple[float, float], oversize: float) -> Matrix:
    return np.column_stack((np.eye(2) * zoom / oversize, np.array(about) * (1 - zoom)))


def _even(box: Box) -> Box:
    return Box(*(2 * round(edge / 2) for edge in box.edges))
