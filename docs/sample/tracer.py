"""A small ray marcher: follows rays through a product's parts, reflection after reflection."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from docs.sample import studio
from docs.sample.finishes import Finish
from docs.sample.solids import CELL, Solid
from docs.sample.vectors import Array, dot, mix, ramp, turned, unit, vector

TOUCHING = 2e-4
MOST_STEPS = 90
BOUNCES = 3


@dataclass(frozen=True)
class Part:
    solid: Solid
    finish: Finish


def _crossing(low: Array, high: Array, origin: Array, inverse: Array) -> tuple[Array, Array]:
    """Where rays enter and leave a box, given the reciprocals of their directions."""
    ends = (low - 0.002 - origin) * inverse, (high + 0.002 - origin) * inverse
    return np.maximum(np.minimum(*ends).max(axis=0), 0), np.maximum(*ends).min(axis=0)


def _march(solid: Solid, origin: Array, direction: Array, enter: Array, leave: Array) -> Array:
    """How far each ray goes before it meets the solid; infinite if it leaves first."""
    found = np.full_like(enter, np.inf)
    rays = np.flatnonzero(enter < leave)
    gone = enter[rays]
    for _ in range(MOST_STEPS):
        if not rays.size:
            break
        gap = solid.distance(origin.take(rays, axis=1) + direction.take(rays, axis=1) * gone)
        gone = gone + gap
        met = gap < TOUCHING
        found[rays[met]] = gone[met]
        going = ~met & (gone < leave[rays])
        rays, gone = rays[going], gone[going]
    # Rays that are still creeping along the surface are as good as on it.
    found[rays] = gone
    return found


def _normal(solid: Solid, p: Array) -> Array:
    steps = [vector(CELL, 0, 0), vector(0, CELL, 0), vector(0, 0, CELL)]
    return unit(np.stack([solid.distance(p + step) - solid.distance(p - step) for step in steps]))


@dataclass(frozen=True)
class Scene:
    """A product on a turntable. Points and rays are in the product's own axes."""

    parts: Sequence[Part]
    turn: float

    def openness(self, p: Array, direction: Array, spread: float) -> Array:
        """How much of a cone of light reaches each point, from 0 to 1."""
        blocked = np.zeros_like(p[0])
        reaches = np.geomspace(0.02, 2.4, 9).tolist()
        for reach in reaches:
            gap = np.min([part.solid.distance(p + direction * reach) for part in self.parts], axis=0)
            blocked += ramp(spread * reach, -0.3 * spread * reach, gap)
        share: Array = np.exp(-3.2 * blocked / len(reaches))
        return share

    def trace(self, origin: Array, direction: Array, bounces: int = BOUNCES) -> tuple[Array, Array]:
        """The colour of the part that each ray meets, and the distance to it: infinite for a miss."""
        nearest, which = self._first_met(origin, direction)
        colour = np.zeros_like(direction)
        rays = np.flatnonzero(which >= 0)
        if rays.size:
            heading = direction.take(rays, axis=1)
            p = origin.take(rays, axis=1) + heading * nearest[rays]
            colour[:, rays] = self._shade(p, heading, which[rays], bounces)
        return colour, nearest

    def _first_met(self, origin: Array, direction: Array) -> tuple[Array, Array]:
        """The distance to the first part on each ray, and that part's index: -1 for a miss."""
        nearest, which = np.full_like(direction[0], np.inf), np.full(direction[0].shape, -1)
        inverse = 1 / np.where(direction == 0, 1e-9, direction)
        low = np.min([part.solid.low for part in self.parts], axis=0)
        high = np.max([part.solid.high for part in self.parts], axis=0)
        # Most rays pass wide of the whole product.
        rays = np.flatnonzero(np.less(*_crossing(low, high, origin, inverse)))
        origin, direction, inverse = (batch.take(rays, axis=1) for batch in (origin, direction, inverse))
        best = nearest[rays]
        for index, part in enumerate(self.parts):
            enter, leave = _crossing(part.solid.low, part.solid.high, origin, inverse)
            reach = _march(part.solid, origin, direction, enter, np.minimum(leave, best))
            which[rays[reach < best]] = index
            best = np.minimum(best, reach)
        nearest[rays] = best
        return nearest, which

    def _shade(self, p: Array, direction: Array, which: Array, bounces: int) -> Array:
        outward, normal, mirror, matte = (np.empty_like(p) for _ in range(4))
        blur = np.empty_like(p[0])
        for index in np.unique(which):
            part, on = self.parts[index], np.flatnonzero(which == index)
            points = p.take(on, axis=1)
            outward[:, on] = _normal(part.solid, points)
            surface = part.finish(points, outward.take(on, axis=1))
            normal[:, on], mirror[:, on], matte[:, on] = surface.normal, surface.mirror, surface.matte
            blur[on] = surface.blur

        facing = np.clip(-dot(direction, normal), 0, 1)
        onward = unit(direction + 2 * facing * normal)
        incoming = studio.surroundings(turned(p, self.turn), turned(onward, self.turn), blur)
        if bounces:
            mirrored, reach = self.trace(p + 0.004 * outward, onward, bounces - 1)
            incoming = mix(incoming, mirrored, np.isfinite(reach) * ramp(0.4, 0.1, blur))
        light = studio.scattered(turned(normal, self.turn))
        if bounces == BOUNCES:
            dull = np.flatnonzero(mirror[0] < 0.1)
            light[dull] *= self.openness(p.take(dull, axis=1), outward.take(dull, axis=1), 0.8)
        fresnel = mix(mirror, 1, (0.25 + 0.4 * mirror[0]) * (1 - facing) ** 5)
        colour: Array = fresnel * incoming + matte * light
        return colour
