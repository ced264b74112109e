"""Draws one product in every theme on one picture, with nothing that costs money or takes long."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import cast

import numpy as np
from PIL import Image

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
from rs_factory.videos.render.scenes.edit import FormatEdit
from rs_factory.videos.render.scenes.plan import plan_video
from rs_factory.videos.render.sources import sources_of
from rs_factory.videos.script import writer_for
from rs_factory.videos.values import Footage, Shot, VideoProduct
from rs_factory.videos.voice.silent import captions_only

_SHORT_SIDE, _MARGIN, _LABEL = 360, 12, 44


class _Unstored:
    """A stand-in for `Takes` that stores nothing, with only what the template writer uses."""

    number = 1

    def reuse_or_make(self, _inputs: object, _kind: type[V], make: Callable[[], V]) -> V:
        return make()


def draw_theme_sheet(settings: Settings, product: VideoProduct, scratch: Path) -> Image.Image:
    """Draw a row of frames for each theme: hook, feature, offer and end card. Each product needs a photo."""
    rows = dict(frames_by_theme(settings, product, scratch))
    width, height = product.shapes[0].size(_SHORT_SIDE)
    across, down = width + _MARGIN, height + _LABEL + _MARGIN
    sheet = np.full((down * len(rows), across * max(map(len, rows.values())) + _MARGIN, 4), 255, np.uint8)
    for row, (theme, frames) in enumerate(rows.items()):
        top = row * down + _LABEL
        label = TextRun(theme.name, font_at(theme.text_font), 28, (INK,), _MARGIN, top - 12)
        draw_over(sheet, [Element.of("text", [label])], 1)
        for column, frame in enumerate(frames):
            sheet[top : top + height, _MARGIN + column * across :][:, :width, :3] = np.asarray(frame)
    return Image.fromarray(sheet[..., :3])


def frames_by_theme(
    settings: Settings, product: VideoProduct, scratch: Path, segment: Segment | None = None
) -> Iterator[tuple[Theme, list[Image.Image]]]:
    """Yield each theme with its sample frames. `segment` is the cut-out model, for callers that can wait for it."""
    free = settings.model_copy(update={"script": settings.script.model_copy(update={"provider": "template"})})
    script = writer_for(free).write(product, cast(Takes, _Unstored()))
    folder = settings.home / "brands" / product.brand.key
    voiceover = captions_only(script, product, Text("", ""))
    owners = [(None, product.photos[:3]), *enumerate(item.photos[:1] for item in product.items)]
    first, *others = (
        Shot(file=file, kind="still", item=item, subject=find_subject(open_upright(file, longest_side=640)))
        for item, photos in owners
        for file in photos
    )
    cutout = cut_out(first.file, scratch / "cutout.png", segment) if settings.makes_cutouts else None
    shots = first.model_copy(update={"cutout": cutout}), *others
    sources, logo = sources_of(Footage(shots=shots)), logo_of(product, settings, scratch).file
    themes = [choose_theme(folder, name)[0] for name in theme_names(folder)]
    plan = plan_video(product, script.cues, voiceover, sources, None, 1, Ffmpeg(settings, scratch))
    firsts = {scene.role: index for index, scene in reversed(list(enumerate(plan.scenes)))}
    shown = [firsts[role] for role in ("hook", "item", "feature", "offer", "ticket") if role in firsts]
    for theme in themes:
        views = FormatEdit(plan, theme, product.shapes[0], logo, settings.video).views
        yield theme, [views[index].layout.draw(product.shapes[0].size(_SHORT_SIDE)) for index in shown]
