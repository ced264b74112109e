"""Defines `Subject`: where the product is in a photo or a clip, and what else a crop should know about."""

from rs_factory.design.geometry import Box
from rs_factory.values import Value


class Subject(Value):
    """Every measure is a share of the upright picture's width or height, from its top left corner."""

    # The whole product. In a clip, wherever it goes.
    box: Box = Box(0, 0, 1, 1)
    # Points on the product that are worth a close-up, best first. There may be none.
    details: tuple[tuple[float, float], ...] = ()
    # The middle of a close view that is mostly product. A thin or open product has none.
    core: tuple[float, float] | None = None
    # Stickers, watermarks and burnt-in text, which are no part of the product.
    overlays: tuple[Box, ...] = ()
    # The longer lines of writing on the product.
    lettering: tuple[Box, ...] = ()
    # Whether the backdrop is a plain one, and not a scene.
    plain: bool = False
    # How much brighter a dim photo is shown.
    gain: float = 1

    @property
    def shows_all(self) -> bool:
        """Whether all of the product is in view, as it is not in a close-up that runs off two edges."""
        left, top, right, bottom = self.box.edges
        return sorted((left, top, 1 - right, 1 - bottom))[1] > 0.02
