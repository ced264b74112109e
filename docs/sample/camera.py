"""Photographs a product on a glossy table, and develops the picture."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
from PIL import Image, ImageChops, ImageFilter

from docs.sample import studio
from docs.sample.tracer import Part, Scene
from docs.sample.vectors import Array, bearing, mix, ramp, sample, turned, unit, vector

DISTANCE = 10
BATCH = 60_000
TABLE_REACH, TABLE_CELLS = 3.0, 360


@dataclass(frozen=True)
class View:
    """The camera looks down by `tilt` degrees at a height `aim`, and its frame is `span` high there."""

    turn: float
    tilt: float
    aim: float
    span: float
    size: tuple[int, int] = (1600, 2000)


class Camera:
    def __init__(self, parts: Sequence[Part], paper: studio.Paper, view: View) -> None:
        self.scene, self.paper, self.view = Scene(parts, view.turn), paper, view
        self.eye = vector(0, view.aim, 0) + DISTANCE * bearing(0, view.tilt)
        self.shadows = self._shadows()

    def photograph(self) -> Image.Image:
        width, height = self.view.size
        row, column = np.indices((height, width), dtype=np.float32).reshape(2, -1)
        picture = self._expose(column, row)
        # Only edges need more than one ray a pixel.
        edges = np.flatnonzero(_edges(picture.reshape(3, height, width)))
        for across, down in product((-1 / 3, 0, 1 / 3), repeat=2):
            if across or down:
                picture[:, edges] += self._expose(column[edges] + across, row[edges] + down)
        picture[:, edges] /= 9
        return _develop(picture.reshape(3, height, width))

    def _shadows(self) -> Array:
        line = np.linspace(-TABLE_REACH, TABLE_REACH, TABLE_CELLS, dtype=np.float32)
        x, z = (axis.ravel() for axis in np.meshgrid(line, line))
        table = np.stack([x, 0 * x, z])
        from_above = self.scene.openness(table, vector(0, 1, 0), 1.6)
        from_key = self.scene.openness(table, turned(studio.KEY, -self.view.turn), 0.5)
        shadows = mix(from_above * from_key**0.6, 1, ramp(1.2, TABLE_REACH, np.hypot(x, z)))
        return shadows.reshape(TABLE_CELLS, TABLE_CELLS)

    def _expose(self, column: Array, row: Array) -> Array:
        width, height = self.view.size
        pixel = self.view.span / height
        ahead, up = -DISTANCE * bearing(0, self.view.tilt), bearing(0, self.view.tilt + 90)
        picture = np.empty((3, column.size), dtype=np.float32)
        for start in range(0, column.size, BATCH):
            batch = slice(start, start + BATCH)
            x, y = (column[batch] - width / 2) * pixel, (height / 2 - row[batch]) * pixel
            light = self._light(unit(ahead + x * vector(1, 0, 0) + y * up))
            # Highlights roll off as they do on film, and before edges are averaged, or those stay jagged.
            picture[:, batch] = 1 - np.exp(-1.5 * light)
        return picture

    def _light(self, ray: Array) -> Array:
        backdrop = self.paper.colour(self.eye, ray)
        eye, ray = turned(self.eye, -self.view.turn), turned(ray, -self.view.turn)
        table = eye + ray * (-eye[1] / np.minimum(ray[1], -1e-3))
        column, _, row = (table / TABLE_REACH + 1) * (TABLE_CELLS - 1) / 2
        reflection, reach = self.scene.trace(table, ray * vector(1, -1, 1), bounces=1)
        sheen = np.exp(-reach * np.maximum(-ray[1], 1e-3) / 0.24) * (ray[1] < -1e-3)
        backdrop = mix(backdrop, 0.3 * reflection, 0.6 * sheen) * sample(self.shadows, column, row)
        colour, reach = self.scene.trace(eye + np.zeros_like(ray), ray)
        return np.where(np.isfinite(reach), colour, backdrop)


def _edges(picture: Array) -> Array:
    tones = np.pad(np.sqrt(np.maximum(picture, 0)), ((0, 0), (1, 1), (1, 1)), mode="edge")
    around = tones[:, :-2, 1:-1] + tones[:, 2:, 1:-1] + tones[:, 1:-1, :-2] + tones[:, 1:-1, 2:]
    edges: Array = np.abs(around - 4 * tones[:, 1:-1, 1:-1]).max(axis=0) > 0.03
    return edges


def _develop(picture: Array) -> Image.Image:
    light = np.clip(picture.transpose(1, 2, 0), 0, 1)
    srgb = np.where(light < 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)
    # A little grain keeps the backdrop's gradient from breaking into bands.
    grain = np.random.default_rng(0).normal(0, 0.8, (*srgb.shape[:2], 1))
    image = Image.fromarray(np.clip(srgb * 255 + grain, 0, 255).round().astype(np.uint8))
    highlights = Image.fromarray((light**4 * 50).astype(np.uint8))
    return ImageChops.screen(image, highlights.filter(ImageFilter.GaussianBlur(image.height / 160)))
