"""Lays out the captions of a loop with no voice, and draws them as pictures for ffmpeg to overlay."""

import itertools
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import fontpkg_kanit
import numpy as np
from PIL import Image

from rs_factory.design import outlines
from rs_factory.design.colours import WHITE, readable
from rs_factory.design.drawing import draw, whole_pixels
from rs_factory.design.fonts import font_at
from rs_factory.design.geometry import Box
from rs_factory.design.palette import Palette
from rs_factory.design.parts import Element, Figure, TextRun
from rs_factory.design.pixels import over
from rs_factory.design.safe_area import SafeArea
from rs_factory.design.wrapping import Measure, break_cost, cut_to_fit, fit, row_width, wrap
from rs_factory.values import Shape
from rs_factory.videos.values import Word

FONT = font_at(fontpkg_kanit.ROOT / "files" / "Kanit-Bold.ttf")

_SIZE, _HOOK_SIZE, _SMALLEST_HOOK = 68, 84, 60
_PADDING = 26
_LINGER_SECONDS = 0.8
_YELLOW = (255, 214, 64)


@dataclass(frozen=True)
class CaptionPage:
    rows: tuple[tuple[Word, ...], ...]
    size: float

    @property
    def words(self) -> list[Word]:
        return [word for row in self.rows for word in row]


def paginate(words: Sequence[Word], width: float) -> list[CaptionPage]:
    """Split each line of the script into pages of two rows. The hook is one page if its type can stay large."""
    pages: list[CaptionPage] = []
    for _, group in itertools.groupby(words, key=lambda word: word.line):
        line = _cut_up(list(group), width / _SIZE, FONT.width)
        may_be_whole = not pages and len(line) < 30
        hooks = (_one_page(line, width, _HOOK_SIZE, FONT.width, rows) for rows in (2, 3) if may_be_whole)
        hook = next((page for page in hooks if page.size >= _SMALLEST_HOOK), None)
        pages += [hook] if hook else _pages_of(line, width, _SIZE, FONT.width)
    return pages


@dataclass(frozen=True)
class CaptionTrack:
    """The captions of a whole video, as files of one size that all go at `left`, `top`."""

    left: int
    top: int
    # The frame at which each file appears, in order. The first appears at frame 0.
    files: dict[int, str]

    def playlist(self, start: int, frames: int) -> str:
        """Return an ffconcat list for one scene. It counts a frame as a second, so that no time is rounded."""
        shown = max(frame for frame in self.files if frame <= start)
        changes = [frame for frame in self.files if shown <= frame < start + frames]
        return "".join(
            f"file {self.files[frame]}\nduration {end - max(frame, start)}\n"
            for frame, end in itertools.pairwise([*changes, start + frames])
        )


@dataclass(frozen=True)
class Captions:
    words: tuple[Word, ...]
    safe: SafeArea
    palette: Palette

    def write(self, folder: Path, scale: float, fps: int) -> CaptionTrack:
        """Draw a picture for each word, and a blank one for the pauses."""
        # Of several that fall on one frame, the last is shown.
        elements = {round(seconds * fps): element for seconds, element in self.timed()}
        reach = Box.around(element.box for element in elements.values() if element)
        area = whole_pixels(reach, scale)
        left, top, files = int(area.left), int(area.top), {}
        for frame, element in sorted(elements.items()):
            canvas = np.zeros((int(area.height), int(area.width), 4), np.uint8)
            if element:
                sprite = draw(element, scale)
                over(canvas, sprite.pixels, sprite.left - left, sprite.top - top)
            files[frame] = f"{self.safe.shape}-caption-{frame}.png"
            picture = Image.frombytes("RGBa", canvas.shape[1::-1], canvas.tobytes()).convert("RGBA")
            picture.save(folder / files[frame], compress_level=1)
        return CaptionTrack(left, top, files)

    def timed(self) -> Iterator[tuple[float, Element | None]]:
        """Yield each second at which the captions change, with what is shown from then on."""
        pages = paginate(self.words, self._region.width - 2 * _PADDING)
        starts = [0, *(page.words[0].start for page in pages[1:]), float("inf")]
        for page, (start, next_start) in zip(pages, itertools.pairwise(starts), strict=True):
            for word in page.words:
                yield start if word is page.words[0] else word.start, self._element(page, word)
            if (stop := page.words[-1].end + _LINGER_SECONDS) + 0.4 <= next_start:
                yield stop, None

    @property
    def _region(self) -> Box:
        box = self.safe.box
        if self.safe.shape is Shape.WIDE:
            return box.grown(-120, 0)
        return Box(box.left, box.top, self.safe.right_above(box.bottom), box.bottom)

    def _element(self, page: CaptionPage, spoken: Word) -> Element:
        """Set a page on its plate: centred, or flush left where the apps' buttons take one side."""
        region, size, palette = self._region, page.size, self.palette
        centred = abs(region.middle - self.safe.box.middle) < 1
        # Thai stacks marks above its letters and hangs vowels below. Most of the extra height goes above.
        pitch = size * (1.42 if any(re.search(r"[\u0e00-\u0e7f]", word.text) for word in page.words) else 1.2)
        widths = [row_width([word.text for word in row], FONT.width) * size for row in page.rows]
        width = max(widths) + 2 * _PADDING
        left = region.middle - width / 2 if centred else region.left
        # The pixel taken off each side keeps the plate's soft edge inside the safe area.
        plate = Box(left, region.bottom - pitch * len(widths) - _PADDING, left + width, region.bottom).grown(
            -1
        )
        # A grey accent would not stand out from the white words beside it.
        accent = readable(palette.accent, on=palette.ground, ratio=7)
        accent = accent if max(accent) - min(accent) > 70 else _YELLOW
        runs, baseline = [], plate.top + _PADDING / 2 + pitch * 0.75
        for row, row_wide in zip(page.rows, widths, strict=True):
            x = region.middle - row_wide / 2 if centred else left + _PADDING
            for word in row:
                runs.append(
                    TextRun(word.text, FONT, size, (accent if word is spoken else WHITE,), x, baseline)
                )
                x += runs[-1].advance
            baseline += pitch
        return Element.of("caption", [Figure(outlines.rounded(plate, 26), (palette.ground,), 0.84), *runs])


def _cut_up(line: Sequence[Word], ems: float, measure: Measure) -> list[Word]:
    """Split each word that is far too wide for a row into several, which share its time."""
    found = []
    for word in line:
        parts = cut_to_fit(word.text, ems, measure)
        each = (word.end - word.start) / len(parts)
        found += [
            Word(text=part, line=word.line, start=word.start + each * n, end=word.start + each * (n + 1))
            for n, part in enumerate(parts)
        ]
    return found


def _pages_of(
    line: Sequence[Word], width: float, size: float, measure: Measure, rows: int = 2
) -> list[CaptionPage]:
    """Split a line into few pages, none too brief to read, that turn at the ends of phrases."""
    texts, ems = [word.text for word in line], width / size
    best: list[tuple[float, list[slice]]] = [(0, [])]
    for end in range(1, len(line) + 1):
        choice: tuple[float, list[slice]] = (math.inf, [])
        for start in reversed(range(end)):
            if len(wrap(texts[start:end], ems, measure)) > rows:
                break
            empty = 1 - min(row_width(texts[start:end], measure) / (rows * ems), 1)
            hurry = max(0.9 - (line[end - 1].end - line[start].start), 0)
            broken = break_cost(texts[start - 1], texts[start]) if start else 0
            cost = best[start][0] + 0.6 + empty**2 + 3 * hurry + 2 * broken
            if cost < choice[0]:
                choice = cost, [*best[start][1], slice(start, end)]
        best.append(choice)
    return [_one_page(line[part], width, size, measure, rows) for part in best[-1][1]]


def _one_page(words: Sequence[Word], width: float, size: float, measure: Measure, rows: int) -> CaptionPage:
    size, found = fit([word.text for word in words], width, measure, size=size, rows=rows)
    return CaptionPage(tuple(tuple(words[row.start : row.stop]) for row in found), size)
