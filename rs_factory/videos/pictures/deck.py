"""Defines what a row's slides are made from, and a slide before it is drawn."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from rs_factory.catalogue.products import Product
from rs_factory.design.colours import contrast
from rs_factory.design.geometry import Side
from rs_factory.design.headlines import Stress
from rs_factory.design.layout import Block, Canvas
from rs_factory.design.palette import Ground
from rs_factory.design.photos import Picture
from rs_factory.design.titles import breaks_well
from rs_factory.text import thai
from rs_factory.text.headlines import width
from rs_factory.text.names import short_name
from rs_factory.videos.pictures import blocks
from rs_factory.videos.pictures.layouts import Layouts
from rs_factory.videos.pictures.words import Line, Words
from rs_factory.videos.values import VideoProduct

_STRESSES: tuple[Stress, ...] = ("ribbon", "colour", "ribbon", "labels", "ribbon")
_LONGEST_TITLE = 42


class Draft(NamedTuple):
    """A slide before it is drawn: what it says, the ways to lay it out, and the item that it is about."""

    says: str
    layouts: Layouts
    item: Product | None = None
    in_series: bool = False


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
        # Beside a photo's own colours, any but the brand's looks like another shop's.
        return (grounds[0], *grounds)[self.seed % (len(grounds) + 1) * bool(self.lead.cutout)]

    @property
    def sides(self) -> list[Side]:
        """The sides on which the product's name may go. A narrow column could break it where it should not."""
        return ["top", "left"] if breaks_well(self.canvas.style, self.name) else ["top"]

    def on(self, ground: Ground, picture: Picture) -> Canvas:
        """Return the canvas on a ground, or on the dark one if the product is as pale as that."""
        palette = self.canvas.style.on(ground).palette
        is_lost = (
            picture.cutout and not palette.is_dark and contrast(picture.cutout.colour, palette.ground) < 1.6
        )
        return self.canvas.on("deep" if is_lost else ground)

    def opening(self, size: float, terms: Sequence[str] = ()) -> Block:
        """Set the hook and the product's name, one large and the other small, over any terms."""
        hook, name, stress = self.words.hook, self.name, _STRESSES[self.seed % len(_STRESSES)]
        if name.casefold() in hook.text.casefold():
            # Thai joins its words, and a row that breaks inside the name can say something else.
            spaced = hook.text.replace(name, f" {name} ") if thai.RUN.search(name) else hook.text
            key = hook.key if self.product.price.on_sale() and hook.key else name
            return blocks.title(Line(spaced, key), stress, size, below=terms)
        # A picture is seen for a moment, so it leads with what is sold, unless the shop chose its hook or has an offer.
        is_news = self.product.hook or self.product.price.on_sale() or width(name) > _LONGEST_TITLE
        if is_news and width(hook.text) <= max(_LONGEST_TITLE, width(name)):
            return blocks.title(hook, stress, size, below=[name, *terms])
        return blocks.title(Line(name), stress, size, above=hook.text, below=terms)
