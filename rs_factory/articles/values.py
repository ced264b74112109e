"""Defines the values that pass between an article's steps."""

from datetime import date

from rs_factory.catalogue.products import Product
from rs_factory.errors import Language, Text
from rs_factory.values import Brand, Check, DeliveredFile, MediaFile, Value

PRICE_HEADING = Text("Price", "ราคา")


def picture_name(item: Product) -> str:
    """Name the picture in a product's own section, which is its last photo."""
    return f"{item.id}.jpg"


def thumbnail_name(item: Product) -> str:
    """Name the picture in the table, which is the product's first photo."""
    return f"{item.id}.small.jpg"


class Topic(Value):
    id: str
    subject: str
    language: Language
    brand: Brand
    post_code: str = ""
    keyword: str = ""
    facts: str = ""
    items: tuple[Product, ...] = ()
    photos: tuple[MediaFile, ...] = ()
    # Blank unless they are to be used as they stand.
    title: str = ""
    body: str = ""
    # The row's facts as typed.
    cells: dict[str, str] = {}
    notes: tuple[Text, ...] = ()

    @property
    def query(self) -> str:
        return self.keyword or self.subject

    @property
    def photo_names(self) -> list[str]:
        # No id has a dot, so these are no product's.
        return [f"photo.{number}.jpg" for number in range(1, len(self.photos) + 1)]


class Passage(Value):
    """Lines that the shop wrote, under the heading or the question that it gave them."""

    heading: str = ""
    lines: tuple[str, ...] = ()


class Search(Value):
    """What a search engine shows for the topic. These are other people's words, and no source of facts."""

    questions: tuple[str, ...] = ()
    related: tuple[str, ...] = ()
    titles: tuple[str, ...] = ()
    snippets: tuple[str, ...] = ()


class Research(Value):
    passages: tuple[Passage, ...] = ()
    answers: tuple[Passage, ...] = ()
    # What is true of the shop, whatever the topic.
    shop_facts: tuple[str, ...] = ()
    search: Search = Search()
    notes: tuple[Text, ...] = ()


class ArticleDraft(Value):
    title: str
    # Markdown. Its first paragraph is also the article's description.
    body: str
    author: str
    checks: tuple[Check, ...] = ()
    # Why the failed checks failed.
    problems: tuple[Text, ...] = ()
    notes: tuple[Text, ...] = ()


class Art(Value):
    file: MediaFile
    alt: str
    generated: bool = False
    notes: tuple[Text, ...] = ()


class Article(Value):
    """A delivered article, with all that a post needs."""

    title: str
    body: str
    language: Language
    brand: str
    # The words of its address, and its tags.
    slug: str = ""
    tags: tuple[str, ...] = ()
    # The last day of the earliest offer that it tells of.
    offer_ends: date | None = None
    art: Art
    # By the names that the body gives them.
    pictures: dict[str, MediaFile] = {}
    # Each product's name, by its id.
    products: dict[str, str] = {}
    made_from: dict[str, str] = {}
    files: tuple[DeliveredFile, ...] = ()
