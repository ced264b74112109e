"""Defines the values that pass between a video's steps."""

import re
from typing import Literal, Self

from rs_factory.catalogue import products
from rs_factory.catalogue.testimonials import Testimonial
from rs_factory.design.subject import Subject
from rs_factory.errors import Language, Text
from rs_factory.posting.post import PostPicture
from rs_factory.sheet.cells import key
from rs_factory.values import Brand, Check, DeliveredFile, Location, MediaFile, Platform, Shape, Value

# The end card stays this long after the last word.
END_CARD_SECONDS = 3
_COUNTS = {2: "two", 3: "three", 4: "four", 5: "five", 10: "ten"}

Role = Literal["hook", "feature", "offer", "item", "quote", "call"]


class VideoProduct(products.Product):
    """A row's product, with its brand and the directions for its video, as they stood when the run began."""

    language: Language
    brand: Brand
    platforms: tuple[Platform, ...]
    # What its links carry and customers quote. Blank when no row is being made, as in an estimate.
    post_code: str = ""
    footage_prompt: str = ""
    # Paths or links as typed; the step that needs one fetches it.
    clips: tuple[str, ...] = ()
    voice: str = ""
    music: str = ""
    # Text that must be used as it stands. Blank when the factory is to write it.
    script: str = ""
    post_text: str = ""
    hook: str = ""
    # A video is built around its testimonial. A picture row's is `quote`, which leaves the script as it is.
    testimonial: Testimonial | None = None
    quote: Testimonial | None = None
    # The name of the format that the row asks for. Blank leaves the choice to the factory.
    format: str = ""
    # As typed: it may name no theme.
    theme: str = ""
    # The length to aim for, if the row or its brand names one.
    video_seconds: int | None = None
    # For a variant, the id of the row that it is made from, and its number among that row's variants.
    variant_of: str = ""
    variant: int = 0
    # Empty unless the row is a collection.
    items: tuple[products.Product, ...] = ()
    # What the rows that it is made from give to its blank cells.
    inherited: dict[str, str] = {}

    @property
    def is_ranked(self) -> bool:
        """Whether a collection's title ranks its items, of which the first is then number one."""
        # With an item left out of a "top 3", the places of the others are not known.
        count = rf"(?:{len(self.items)}|{_COUNTS.get(len(self.items), len(self.items))})"
        ranks = rf"(?i)(?:\btop|ท็อป)[ -]?{count}(?![\da-z%])|(?<!\d){count} ?อันดับ"
        return bool(self.items and re.search(ranks, self.name))

    @property
    def shapes(self) -> tuple[Shape, ...]:
        return tuple(dict.fromkeys(platform.shape for platform in self.platforms))

    def as_typed(self) -> Self:
        """Return the product with its cells as typed, for take keys, so that a change to the cleaning buys nothing."""
        cells = self.inherited | self.facts
        typed = {
            "name": " ".join(cells.get("product", "").split()),
            "description": cells.get("description", ""),
        }
        given = {field: text for field, text in typed.items() if text}
        return self.replace(**given, brand=self.brand.for_take_key())

    def is_the_brands(self, line: str) -> bool:
        """Return whether a line is one of the brand's facts or its tagline, and so not about this product."""
        return key(line) in key(" ".join((*self.brand.facts, self.brand.tagline)))

    def delivered(self, place: Location, platforms: tuple[Platform, ...]) -> DeliveredFile:
        names = {"id": self.id, "product": self.name, "brand": self.brand.key}
        return DeliveredFile(**names, platform=", ".join(platforms), folder=place.folder, link=place.link)


class Cue(Value):
    """The role of one line of a script, and the few words of it to show large."""

    role: Role
    # A hook's title, a feature's heading, the words over an offer's price, an item's name or a call's button.
    # Blank for a feature with no short phrase that is true alone.
    headline: str = ""
    # An index into the product's items.
    item: int | None = None


class Script(Value):
    """What is shown and said, free of markup and emoji: the hook first, the call to action last."""

    lines: tuple[str, ...]
    post_text: str
    author: str
    notes: tuple[Text, ...] = ()
    # One for each line, or none in a script stored before there were cues. Read them through `cues_for`.
    cues: tuple[Cue, ...] = ()

    @property
    def text(self) -> str:
        return "\n".join(self.lines)


class Word(Value):
    """An unbreakable piece of a line as it is shown, with any space after it, and when it is said."""

    text: str
    line: int
    start: float
    end: float


class Voiceover(Value):
    """The spoken script, with the time of each word. With no audio, the words are timed for reading."""

    audio: MediaFile | None
    seconds: float
    words: tuple[Word, ...]
    speaker: str
    synthetic: bool = False
    notes: tuple[Text, ...] = ()


class Shot(Value):
    file: MediaFile
    kind: Literal["still", "clip"]
    generated: bool = False
    # In a collection, an index into the product's items.
    item: int | None = None
    # The product alone on transparency, where a good one could be made.
    cutout: MediaFile | None = None
    subject: Subject = Subject()


class Footage(Value):
    """The shots to cut from, best first: generated shots, the row's clips, then its photos."""

    shots: tuple[Shot, ...]
    notes: tuple[Text, ...] = ()


class Music(Value):
    file: MediaFile | None
    title: str = ""
    # The seconds from one beat to the next, or None if the track has no steady beat.
    beat: float | None = None
    # Where in the track the video starts. That is on a beat, so the video's beats are the multiples of `beat`.
    start: float = 0


class Logo(Value):
    file: MediaFile | None
    notes: tuple[Text, ...] = ()


class Cut(Value):
    """The video in one shape."""

    shape: Shape
    platforms: tuple[Platform, ...]
    file: MediaFile
    cover: MediaFile
    seconds: float
    checks: tuple[Check, ...]


class Made(Value):
    """What a video and a set of pictures have in common."""

    theme: str = ""
    format: str = ""
    # Written to the row once the files are delivered.
    facts: dict[str, str]
    script: str
    post_text: str
    notes: tuple[Text, ...] = ()


class Video(Made):
    cuts: tuple[Cut, ...]
    # The voice or some footage is generated.
    synthetic: bool = False


class Pictures(Made):
    """A carousel's slides in order, or a poster. The same files serve every platform."""

    slides: tuple[PostPicture, ...]
    language: Language
    platforms: tuple[Platform, ...]
    checks: tuple[Check, ...]
