"""Draws one product in every theme and format on one picture, with nothing that costs money or takes long."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import cast

import numpy as np
from PIL import Image

from rs_factory.catalogue.prices import read_price
from rs_factory.catalogue.testimonials import read_testimonial
from rs_factory.design.colours import INK
from rs_factory.design.drawing import draw_over
from rs_factory.design.finding import find_subject
from rs_factory.design.fonts import font_at
from rs_factory.design.parts import Element, TextRun
from rs_factory.design.theme import Theme, choose_theme, theme_names
from rs_factory.engine.takes import Takes, V
from rs_factory.errors import Text
from rs_factory.media.cutouts import cut_out
from rs_factory.media.cutouts.masks import Segment
from rs_factory.media.images import open_upright
from rs_factory.settings import Settings
from rs_factory.videos.ingredients import logo_of
from rs_factory.videos.render.ffmpeg import Ffmpeg
from rs_factory.videos.render.formats import NAMES
from rs_factory.videos.render.scenes.edit import FormatEdit
from rs_factory.videos.render.scenes.plan import plan_video
from rs_factory.videos.render.sources import sources_of
from rs_factory.videos.script import writer_for
from rs_factory.videos.values import Footage, Shot, VideoProduct
from rs_factory.videos.voice.local import captions_only

_SHORT_SIDE, _MARGIN, _LABEL = 360, 12, 44
_SIZES = Text("S 20 cm: 100, M 25 cm: 200, L 30 cm: 300", "เล็ก 20 ซม. 100 / กลาง 25 ซม. 200 / ใหญ่ 30 ซม. 300")
_QUOTE = Text("Their words go here - Customer ★★★★★", "คำชมจากลูกค้า - ชื่อลูกค้า ★★★★★")


class _Unstored:
    """A stand-in for `Takes` that stores nothing, with only what the template writer uses."""

    number = 1

    def reuse_or_make(self, _inputs: object, _kind: type[V], make: Callable[[], V]) -> V:
        return make()


class Sampler:
    """Draws single scenes from rows' videos. `segment` is the cut-out model, for callers that can wait for it."""

    def __init__(self, settings: Settings, scratch: Path, segment: Segment | None = None) -> None:
        self._settings = settings.changed(script={"provider": "template"})
        self._scratch, self._segment = scratch, segment
        self._shots: dict[Path, Shot] = {}

    def frames(
        self, product: VideoProduct, role: str, themes: Sequence[Theme], ground: int = 0
    ) -> list[Image.Image]:
        """Draw, in each theme, the first scene with that role, or else the opening. Each product needs a photo.

        `ground` numbers the theme's ground to draw it on, from 0 for its own.
        """
        settings, shape = self._settings, product.shapes[0]
        script = writer_for(settings).write(product, cast(Takes, _Unstored()))
        owners = [(None, product), *enumerate(product.items)]
        shots = (self._shot(each.photo).replace(item=item) for item, each in owners if each.photo)
        sources, voiceover = (
            sources_of(Footage(shots=tuple(shots))),
            captions_only(script, product, Text("", "")),
        )
        plan = plan_video(product, script.cues, voiceover, sources, None, 1, Ffmpeg(settings, self._scratch))
        index = next((index for index, scene in enumerate(plan.scenes) if scene.role == role), 0)
        alone = replace(plan, scenes=[replace(plan.scenes[index], parts=1)], castings=[plan.castings[index]])
        alone = replace(alone, take=plan.take - plan.start_of("ground") + ground)
        logo = logo_of(product, settings, self._scratch).file
        edits = (FormatEdit(alone, theme, shape, logo, settings.video) for theme in themes)
        return [edit.views[0].layout.draw(shape.size(_SHORT_SIDE)) for edit in edits]

    def _shot(self, file: Path) -> Shot:
        if file not in self._shots:
            target = self._scratch / f"cutout-{len(self._shots)}.png"
            cutout = cut_out(file, target, self._segment) if self._settings.makes_cutouts else None
            subject = find_subject(open_upright(file, longest_side=640))
            self._shots[file] = Shot(file=file, kind="still", cutout=cutout, subject=subject)
        return self._shots[file]


def draw_theme_sheet(settings: Settings, product: VideoProduct, scratch: Path) -> Image.Image:
    """Draw a row for each theme, with a frame of each format and of the two scenes that all formats share."""
    folder, sampler = settings.home / "brands" / product.brand.key, Sampler(settings, scratch)
    themes = [choose_theme(folder, name)[0] for name in theme_names(folder)]
    width, height = product.shapes[0].size(_SHORT_SIDE)
    across, down, columns = width + _MARGIN, height + _LABEL + _MARGIN, list(_columns(product))
    sheet = np.full((down * len(themes), across * len(columns) + _MARGIN, 4), 255, np.uint8)
    for column, (name, shown, role) in enumerate(columns):
        for row, (theme, frame) in enumerate(zip(themes, sampler.frames(shown, role, themes), strict=True)):
            left, top = _MARGIN + column * across, row * down + _LABEL
            label = TextRun(f"{theme.name}: {name}", font_at(theme.text_font), 22, (INK,), left, top - 12)
            draw_over(sheet, [Element.of("text", [label])], 1)
            sheet[top : top + height, left : left + width, :3] = np.asarray(frame)
    return Image.fromarray(sheet[..., :3])


def _columns(row: VideoProduct) -> Iterator[tuple[str, VideoProduct, str]]:
    """Yield each column's name, product and role. What a format needs and the row lacks is made up, and marked so."""
    one = row.model_copy(update={**dict(row.items[0]), "items": ()}) if row.items else row
    one = one.replace(testimonial=None, script="")
    needs = {
        "prices": (
            "price",
            row.price if row.price.rows(row.language) else None,
            read_price(_SIZES[row.language]),
        ),
        "testimonial": ("testimonial", row.testimonial, read_testimonial(_QUOTE[row.language])[0]),
        "countdown": ("items", row.items, (one,) * 3),
    }
    for name in sorted(NAMES, key=lambda name: name in needs):
        field, own, sample = needs.get(name, ("format", name, name))
        shown = one.model_copy(update={"format": name, field: own or sample})
        yield name if own else f"{name} (sample)", shown, "item" if name == "countdown" else "hook"
    if one.price.kind not in ("none", "ask"):
        yield "price scene", one, "offer"
    yield "end card", row.replace(post_code=row.post_code or "A1B2"), "ticket"
