"""Lays a planned video out in one shape, checks it and encodes it."""

import functools
import itertools
import os
from collections import Counter, deque
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import closing
from dataclasses import asdict
from pathlib import Path
from typing import Any

import cv2
from PIL import Image

from rs_factory.design.checks import check_layouts
from rs_factory.design.geometry import SHORT_SIDE, Box
from rs_factory.design.layout import Canvas
from rs_factory.design.photos import Picture
from rs_factory.design.pixels import Pixels
from rs_factory.design.safe_area import safe_area
from rs_factory.design.style import Style
from rs_factory.design.theme import Theme
from rs_factory.errors import Text
from rs_factory.settings import sections
from rs_factory.text import without_emoji
from rs_factory.text.names import short_name
from rs_factory.values import Check, Shape
from rs_factory.videos.render import encode
from rs_factory.videos.render.encode import Content
from rs_factory.videos.render.ffmpeg import Ffmpeg
from rs_factory.videos.render.frames.compositor import Compositor
from rs_factory.videos.render.frames.playback import ClipPlayback
from rs_factory.videos.render.logo import open_logo
from rs_factory.videos.render.quality import Expected
from rs_factory.videos.render.scenes.choosing import unread
from rs_factory.videos.render.scenes.directing import direct
from rs_factory.videos.render.scenes.plan import Plan

# Raise this when a change to the code should make stored pictures out of date.
LOOK_VERSION = 12
_FRAMES_AHEAD = 24

_LISTED = dict.fromkeys(("name", "description", "price", "offer_ends", "url"), True)
_OWN = dict.fromkeys(("id", "language", "brand", "post_code", "testimonial"), True)
_SHOWN: dict[str, Any] = _LISTED | _OWN | {"items": {"__all__": _LISTED}}


class FormatEdit:
    def __init__(
        self, plan: Plan, theme: Theme, shape: Shape, logo: Path | None, settings: sections.Video
    ) -> None:
        self._plan, self._shape, self._logo, self._settings = plan, shape, logo, settings
        self._size, safe = shape.size(settings.short_side), safe_area(shape, settings.safe_zone)
        style = Style.of(theme, plan.product.brand, plan.product.language)
        self._canvas = Canvas(style, safe, Picture(lambda: open_logo(logo)) if logo else None)
        self.views = direct(plan, self._canvas)

    @property
    def expected(self) -> Expected:
        plan, frame = self._plan, self._canvas.frame
        # What all the clips cover, whatever their places.
        windows = [window.box.zoomed(0.8) for view in self.views for window in view.clip_windows]
        box = functools.reduce(Box.intersection, windows, frame)
        box = box if min(box.width, box.height) > 100 else frame
        window = box.in_shares(frame.width, frame.height)
        ticket_seconds = self.views[-1].reading_seconds
        filmed = all(view.clip_windows for view in self.views)
        return Expected(self._size, plan.seconds, ticket_seconds, window, filmed)

    def inputs(self) -> dict[str, object]:
        plan = self._plan
        return {
            "look": [LOOK_VERSION, plan.name, self._canvas.style.theme],
            "product": plan.product.model_dump(mode="json", include=_SHOWN, context={"put": lambda _: ""}),
            "scenes": [asdict(scene) for scene in plan.scenes],
            "sources": [asdict(source) for source in plan.sources],
            "castings": [(plan.sources.index(one.source), one.detail, one.offset) for one in plan.castings],
            "frame": [self._size, asdict(self._canvas.safe), plan.fps, self._settings.quality, plan.take],
            "logo": self._logo,
        }

    def checks(self) -> tuple[Check, ...]:
        hurried = (
            f"{element.label} at {view.start / self._plan.fps:.1f} s is gone too soon"
            for view in self.views
            if (element := unread(view.layout, view.reading_seconds))
        )
        fault = next(hurried, None)
        reading = Check(name="reading_time", passed=not fault, measured=fault or "all")
        return *check_layouts([view.layout for view in self.views], self._canvas.safe), reading

    def notes(self) -> tuple[Text, ...]:
        """Return notes for the person at the sheet on what the video could not show."""
        product, style, notes = self._plan.product, self._canvas.style, []
        contacts = dict(product.brand.contacts).values()
        listed = (f"{short_name(each.name)} {each.price.typed}" for each in (product, *product.items))
        everything = " ".join(
            (product.brand.name, *contacts, *listed, *(one.text for one in self._plan.scenes))
        )
        if letters := style.text_font.lacking(without_emoji(everything))[:20]:
            notes.append(
                Text(
                    f"The theme's fonts cannot show {letters}, so the video leaves that out. "
                    "Write it in Thai or English letters, or give the theme a font that has it.",
                    f"ฟอนต์ของธีมแสดง {letters} ไม่ได้ วิดีโอจึงไม่มีตัวอักษรนี้ "
                    "กรุณาเขียนเป็นอักษรไทยหรืออังกฤษ หรือใส่ฟอนต์ที่รองรับให้ธีม",
                )
            )
        on_card = _letters("".join(run.text for one in self.views[-1].layout.elements for run in one.runs))
        if missing := [f'"{fact[:30]}"' for fact in contacts if _letters(style.shown(fact)) not in on_card]:
            notes.append(
                Text(
                    f"The end card has no room for all of {', '.join(missing)}. Shorten that to have it shown whole.",
                    f"ฉากท้ายวิดีโอมีที่ไม่พอสำหรับ {', '.join(missing)} หากต้องการให้แสดงครบ กรุณาย่อให้สั้นลง",
                )
            )
        return tuple(notes)

    def stills(self) -> Compositor:
        return Compositor(self.views, self._size, self._plan.fps)

    def cover(self, video: Path) -> Image.Image:
        return self.views[0].layout.draw(self._size)

    def encode(self, runner: Ffmpeg) -> Path:
        fps, frames, name = self._plan.fps, self.views[-1].end, f"{self._shape}-picture.mp4"
        encoder = encode.FORMAT_ENCODERS[self._settings.quality, self._mostly()]
        raw = encode.from_ivf(frames, fps)
        graph = encode.encoded(raw, name, encoder, fps=fps, threads=min(os.cpu_count() or 1, 6) + 1)
        # The encoder wants the other cores, and OpenCV's threads spin while they wait.
        cv2.setNumThreads(1)
        with closing(ClipPlayback(self.views, min(self._size) / SHORT_SIDE, fps, runner)) as playback:
            compositor = Compositor(self.views, self._size, fps, playback)
            with runner.in_background(1) as drawer:
                drawn = (drawer.submit(compositor.frame, number) for number in range(frames))
                ready = (frame.result().data for frame in _ahead(drawn))
                runner.run(graph, stdin=encode.as_ivf(ready, self._size, fps))
        return runner.folder / name

    def _mostly(self) -> Content:
        frames: Counter[Content] = Counter()
        for view in self.views:
            is_photo = view.layout.backdrop.pattern == "flat"
            frames["clip" if view.clip_windows else "still" if is_photo else "stage"] += view.end - view.start
        return frames.most_common(1)[0][0]


def _ahead(frames: Iterator[Future[Pixels]]) -> Iterator[Future[Pixels]]:
    """Yield the frames with a second of them queued ahead, since a scene's first frames are slow to draw."""
    ready = deque(itertools.islice(frames, _FRAMES_AHEAD))
    while ready:
        ready.extend(itertools.islice(frames, 1))
        yield ready.popleft()


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.upper()))
