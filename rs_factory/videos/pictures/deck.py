"""Defines what a row's slides are made from, and a slide before it is drawn."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from rs_factory.catalogue.products import Product
from rs_factory.design.headlines import Stress
from rs_factory.design.layout import Block, Canvas
from rs_factory.design.palette import Ground
from rs_factory.design.photos import Picture
from rs_factory.text.headlines import width
from rs_factory.text.names import short_name
from rs_factory.videos.pictures import blocks
from rs_factory.videos.pictures.layouts import Layouts
from rs_factory.videos.pictures.words import Line, Words
from rs_factory.videos.values import VideoProduct

_STRESSES: tuple[Stress, ...] = ("ribbon", "colour", "ribbon", "labels", "ribbon")
# A longer hook is a sentence, which goes under the product's name and not over it.
_LONGEST_TITLE = 34


class Draft(NamedTuple):
    """A slide before it is drawn: what it says, the ways to lay it out, and the item that it is about."""

    says: str
    layouts: Layouts
    item: Product | None = None


@dataclass(frozen=True)
class Deck:
    canvas: Canvas
    product: VideoProduct
    words: Words
    # The row's own photos, and one for each item of a collection.
    photos: Sequence[Picture]
    item_photos: Sequence[Picture]
    # It differs from row to row and from take to take.
    seed: int

    @property
    def name(self) -> str:
        return short_name(self.product.name)

    @property
    def lead(self) -> Picture:
        return (*self.photos, *self.item_photos)[0]

    @property
    def ground(self) -> Ground:
        grounds = [one for one in self.canvas.style.grounds if one in ("own", "second", "third")]
        return (grounds[0], *grounds)[self.seed % (len(grounds) + 1)]

    def opening(self, size: float, terms: Sequence[str] = ()) -> Block:
        """Set the hook with the product's name, one large and the other small, over any terms."""
        hook, name = self.words.hook, self.name
        if name.casefold() in hook.text.casefold():
            line, below = Line(hook.text, name), []
        elif width(hook.text) > max(_LONGEST_TITLE, width(name)):
            line, below = Line(name), [hook.text]
        else:
            line, below = hook, [name]
        return blocks.title(line, _STRESSES[self.seed % len(_STRESSES)], size, below=[*below, *terms])
