"""Defines `Format`, and the `Scene` that it gives to each of its layouts."""

import itertools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from rs_factory.design.backdrops import Pattern
from rs_factory.design.compositions import Cover, in_a_collage, on_stage, over_photo
from rs_factory.design.geometry import Box, Side
from rs_factory.design.headlines import Stress, headline
from rs_factory.design.layout import Block, Canvas, Layout, stacked
from rs_factory.design.parts import Element
from rs_factory.design.photos import Picture
from rs_factory.design.regions import CARD_HEIGHTS, usual_side
from rs_factory.design.style import Style
from rs_factory.design.titles import breaks_well
from rs_factory.text.headlines import is_qualified
from rs_factory.text.names import short_name
from rs_factory.values import Shape
from rs_factory.videos.on_screen import reading_seconds
from rs_factory.videos.render.frames.transitions import Transition
from rs_factory.videos.render.scenes.header import under_header
from rs_factory.videos.render.scenes.timing import TimedScene
from rs_factory.videos.render.scenes.wording import ticked, words_of
from rs_factory.videos.values import VideoProduct


@dataclass(frozen=True)
class Scene:
    """All that a layout needs to know of one scene, in one shape."""

    # On the ground whose turn it is.
    canvas: Canvas
    product: VideoProduct
    timed: TimedScene
    # How long its words stay, through all its parts.
    seconds: float
    picture: Picture
    # The picture that the video opens on, which shows the whole product.
    lead: Picture
    # For a collection, the first picture of each item, by the item's index. Else the row's pictures, in order.
    pictures: Mapping[int, Picture]
    # Differs from scene to scene and from row to row, for choosing among equals.
    turn: int
    # If it is time to go closer, how many close-ups the picture has had.
    detail: int | None
    # Whether a product with a cut-out goes on the stage, rather than stay in its photo.
    is_staged: bool

    @property
    def style(self) -> Style:
        return self.canvas.style

    @property
    def together(self) -> list[Picture]:
        """The pictures to show side by side, in a collection's scene that is about no one item."""
        is_of_all = self.product.items and self.timed.cue.item is None and len(self.pictures) > 1
        return list(self.pictures.values()) if is_of_all else []

    @property
    def cutout(self) -> Picture | None:
        return None if self.together else self.picture.cutout

    @property
    def is_a_photo(self) -> bool:
        """Whether the scene shows one product, in a photo that can be cropped."""
        return not (self.together or self.picture.filmed or self.picture.transparent)

    @property
    def others(self) -> list[Picture]:
        """The product's other photos, of which the opening's is first."""
        own = [] if self.product.items else list(self.pictures.values())
        first = self.turn % (len(own) or 1)
        pictures = own and [self.lead, *own[first:], *own[:first]]
        photos = (one for one in dict.fromkeys(pictures) if not (one.filmed or one.transparent))
        return [one for one in photos if one is not self.picture]

    @property
    def unsigned(self) -> "Scene":
        """The scene with no brand's mark over its words, for a layout that needs the room."""
        return replace(self, timed=replace(self.timed, role="feature"))

    @property
    def level(self) -> "Scene":
        """The scene with upright type."""
        return replace(self, canvas=replace(self.canvas, style=self.style.level()))

    @property
    def text(self) -> tuple[str, str]:
        """The words to show, and the key words among them."""
        name = self.timed.name
        return (name, name) if name else words_of(self.timed, self.product, self.style)

    @property
    def suits_a_column(self) -> bool:
        """Whether the words can be large in a narrow column, without a doubtful break."""
        return self.canvas.safe.shape is Shape.WIDE or breaks_well(self.style, self.text[0])

    def words(
        self,
        stress: Stress = "ribbon",
        *,
        centred: bool = False,
        size: float = 230,
        key: str = "",
        signed: bool = True,
    ) -> Block:
        """Return a block of what is said, set large. The opening and the call have the brand's mark above it."""
        text, own_key = self.text
        # Words that a voice hurries through cannot stay any longer, so they count as its captions.
        is_hurried = self.timed.words and reading_seconds(text) > self.seconds
        # An offer's tag goes with the mark, and the cover must have it.
        is_signed = (
            (signed or self.product.price.on_sale())
            and self.timed.role in ("hook", "call")
            and not self.timed.part
        )

        def block(style: Style, region: Box) -> list[Element]:
            # Outside a tall frame, the words take back most of the height that the mark took from them.
            if is_signed and self.canvas.safe.shape is not Shape.TALL and region.height < 400:
                region = replace(region, bottom=region.bottom + 70)
            # The phrases of a name, and those around it, are no list of features.
            rows = [] if short_name(self.product.name) in text else ticked(style, region, text)
            # Cut short, a line with a condition would promise too much.
            cut = not is_qualified(text)
            rows = rows or headline(
                style, text, region, key=key or own_key, stress=stress, centred=centred, size=size, cut=cut
            )
            return [replace(row, kind="caption") for row in rows] if is_hurried else rows

        def kicker(style: Style, region: Box) -> list[Element]:
            rows = headline(style, self.timed.text, region, stress="labels", centred=centred, size=60)
            return [replace(row, kind="caption") for row in rows]

        words = stacked((kicker, 0.36), (block, 1), gap=24) if self.timed.name else block
        return self.signed(words, centred=centred) if is_signed else words

    def signed(self, block: Block, *, centred: bool = False) -> Block:
        """Return the block under the brand's mark and, in the opening, any offer's price."""
        offer = self.product if self.timed.role == "hook" and "%" not in self.timed.text else None
        return under_header(block, self.canvas.logo, offer, centred=centred)

    @property
    def card_sides(self) -> tuple[Side, ...]:
        """The sides on which cards can go, the best first."""
        shape, box = self.canvas.safe.shape, self.picture.box
        if shape is Shape.SQUARE:
            return ("top", "left") if self.together or box.width > box.height * 1.1 else ("left", "top")
        if shape is Shape.PORTRAIT and not self.together and box.height > box.width * 1.7:
            return "left", "top"
        return ("left",) if shape is Shape.WIDE else ("top",)

    def in_a_collage(self, block: Block, height: float | None = None) -> Layout | None:
        """Show the whole product with its other photos or its macro, clear of the block."""
        if not self.is_a_photo:
            return None
        pictures, side = [self.picture, *self.others], usual_side(self.canvas.safe)
        return in_a_collage(self.canvas, pictures, block, side, height, mirrored=bool(self.turn % 2))

    def show_cards(self, block: Block, cover: Cover = "fade") -> Layout | None:
        """Show the whole product, clear of a block that may need more height than words do."""
        height = CARD_HEIGHTS[self.canvas.safe.shape]
        ways = itertools.product((1, 1.5), self.card_sides)
        tries = (self.show(block, height * more, side, cover=cover) for more, side in ways)
        return next(filter(None, tries), None)

    def show(
        self,
        block: Block,
        height: float | None = None,
        side: Side | None = None,
        pattern: Pattern = "",
        cover: Cover = "fade",
    ) -> Layout | None:
        """Show the product, whole unless a detail is due, clear of a block that is at most `height` high."""
        if self.together or self.picture.transparent or (self.is_staged and self.cutout):
            return on_stage(
                self.canvas, self.together or self.picture, block, height=height, side=side, pattern=pattern
            )
        # Beside a column, a square has too little of the photo left to fade.
        cover = "panel" if side == "left" and self.canvas.safe.shape is Shape.SQUARE else cover
        views = dict.fromkeys((self.detail, None))
        tries = (
            over_photo(
                self.canvas,
                self.picture,
                block,
                height=height,
                side=side,
                cover=cover,
                close=view,
                others=self.others,
            )
            for view in views
        )
        return next(filter(None, tries), None)


# Composes a scene, or returns None if it does not suit the scene's words or picture.
SceneLayout = Callable[[Scene], Layout | None]
Timing = Callable[[list[TimedScene], VideoProduct, int], list[TimedScene]]


@dataclass(frozen=True)
class Format:
    """A kind of video: its scenes, their layouts and their timing. Any theme dresses it."""

    # For each role, the layouts that take turns. What they cannot show is left to `reel` or `showcase`.
    layouts: Mapping[str, Sequence[SceneLayout]]
    # Splits, merges, adds or renames the script's scenes, given the product and the frame rate.
    timing: Timing = lambda scenes, _product, _fps: scenes
    transitions: Sequence[Transition] = ("wipe", "whip")
    # Whether cut-outs are used even where the material would suit `reel`.
    is_staged: bool = False
