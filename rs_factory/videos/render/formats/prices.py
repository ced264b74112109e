"""Defines `prices`: the sizes stand side by side at true scale, or the price steps down as the quantity rises."""

import itertools
from dataclasses import replace

from rs_factory.catalogue.heights import comes_in_sizes
from rs_factory.catalogue.money import figure_of
from rs_factory.design.layout import Block, Layout, stacked
from rs_factory.design.lineups import multiplied, to_scale
from rs_factory.design.price_table import entries_of, price_boxes, price_rows
from rs_factory.errors import Text
from rs_factory.text import banned_claims, numbers
from rs_factory.videos.render.scenes.price import TABLE_GAP, deadline, framed_by_turns, heading
from rs_factory.videos.render.scenes.scene import Format, Scene
from rs_factory.videos.render.scenes.timing import LEAD_SECONDS, TimedScene, text_of
from rs_factory.videos.values import Cue, VideoProduct

_CHOOSE, _BY_QUANTITY = Text("Pick your size", "เลือกขนาด"), Text("Prices by quantity", "ราคาตามจำนวน")
_CHEAPER = Text("Cheaper in bulk", "สั่งเยอะ ยิ่งถูก")
_OFF, _UP_TO = Text("{}% off", "ลด {}%"), Text("Up to {}% off", "ลดสูงสุด {}%")
_MOST_STEPS = 4
_SHORTEST_STEP = 0.8


def step_by_step(scenes: list[TimedScene], product: VideoProduct, fps: int) -> list[TimedScene]:
    """Split the offer into a step for each size or quantity, on the lines that say them or else evenly."""
    amounts, found = product.price.amounts(), []
    for scene in scenes:
        count, length = len(product.price.rows(product.language)), scene.end - scene.start
        if (
            scene.role != "offer"
            or product.items
            or not 2 <= count <= min(_MOST_STEPS, length / fps / _SHORTEST_STEP)
        ):
            found.append(scene)
            continue
        lines = scene.lines[:count]
        is_said = len(lines) == count and all(
            numbers(figure_of(amount)) <= numbers(text_of(line))
            for amount, line in zip(amounts, lines, strict=True)
        )
        starts = [
            round((lines[n][0].start - LEAD_SECONDS) * fps) if is_said else scene.start + length * n // count
            for n in range(1, count)
        ]
        for step, (start, end) in enumerate(itertools.pairwise([scene.start, *starts, scene.end])):
            found.append(replace(scene, cue=Cue(role="offer", item=step), start=start, end=end))
    return found


def opening(scene: Scene) -> Layout | None:
    """Open on the hook and all the prices, or, with a ladder, on its first step."""
    words = scene.unsigned.words("colour", centred=True, size=190)
    is_ladder = scene.product.price.kind == "tiers"
    # With no cut-out to stand in sizes, the table would only be shown twice.
    if not (is_ladder or scene.cutout):
        return None
    return _with_prices(scene, [(words, 0.38)], 0 if is_ladder else None)


def step(scene: Scene) -> Layout | None:
    if scene.timed.cue.item is not None:
        # The steps stay on one ground, which is dark for the light to move on.
        scene = replace(scene, canvas=scene.canvas.on("own" if scene.style.outlined else "ink"))
    return _with_prices(
        scene,
        [(heading(scene, _title(scene.product), size=190), 0.3), *deadline(scene)],
        scene.timed.cue.item,
    )


def _with_prices(scene: Scene, above: list[tuple[Block, float]], lit: int | None) -> Layout | None:
    product, is_ladder = scene.product, scene.product.price.kind == "tiers"
    if not (entries := entries_of(product, product.language)):
        return None
    boxes = stacked(
        *above,
        (lambda style, region: price_boxes(style, entries, region, lit, steps=is_ladder), 1),
        gap=TABLE_GAP,
    )
    rows = stacked(*above, (lambda style, region: price_rows(style, entries, region, lit), 1), gap=TABLE_GAP)
    if is_ladder and lit and not scene.picture.filmed:
        across = min(lit + 2 + (len(entries) == 2), 4)
        if layout := multiplied(scene.canvas, scene.picture, boxes, across):
            return layout
    if (
        scene.cutout
        and entries[0].scale
        and (layout := to_scale(scene.canvas, scene.cutout, boxes, [each.scale for each in entries], lit))
    ):
        return layout
    return (scene.show_cards(boxes) if is_ladder else None) or framed_by_turns(
        scene, rows, (lit or 0) + scene.timed.part
    )


def _title(product: VideoProduct) -> str:
    price, language = product.price, product.language
    if percent := price.saving_percent():
        title = (_OFF if price.saves_alike() else _UP_TO)[language].format(percent)
    elif price.kind == "tiers":
        falls = all(more < fewer for fewer, more in itertools.pairwise(price.amounts()))
        title = (_CHEAPER if falls else _BY_QUANTITY)[language]
    else:
        title = _CHOOSE[language] if comes_in_sizes(product) else ""
    return "" if banned_claims(title, product.brand) else title


FORMAT = Format({"hook": (opening,), "offer": (step,)}, step_by_step, is_staged=True)
