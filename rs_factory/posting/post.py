"""Defines a post: its media and its text."""

import hashlib

from pydantic_core import to_json

from rs_factory.errors import Language
from rs_factory.files import sha256_of
from rs_factory.values import Contacts, MediaFile, Shape, Value


class PostVideo(Value):
    file: MediaFile
    cover: MediaFile
    shape: Shape
    seconds: float
    short_side: int = 1080


class PostPicture(Value):
    file: MediaFile
    alt: str
    # What a card shows under the picture, and where a tap on it leads.
    name: str = ""
    price: str = ""
    url: str = ""
    # It is one of a carousel's points or products, which are true and whole only together.
    in_series: bool = False


class PostArticle(Value):
    # Any words, in any language. Blank takes them from the title.
    slug: str = ""
    # WordPress blocks, already escaped. It shows one of the post's pictures with src="<its file's name>".
    html: str
    featured: PostPicture | None = None
    category: str = ""
    tags: tuple[str, ...] = ()
    # The addresses of all its products' videos that are up to date, whether or not `html` shows them.
    true_videos: tuple[str, ...] = ()


class Post(Value):
    """`title` and `text` are plain text. Each destination escapes them, and shortens the title to fit."""

    title: str
    # The caption, or an article's excerpt.
    text: str
    video: PostVideo | None = None
    pictures: tuple[PostPicture, ...] = ()
    article: PostArticle | None = None
    # Where a button or a pin leads.
    url: str = ""
    language: Language = "en"
    # Where the file was delivered, for a person who posts it by hand.
    link: str = ""
    # The footage or the voice is generated, so the platform's AI label goes on.
    synthetic: bool = False
    # A person asked for this very post, by typing its time or by approving the row.
    consented: bool = False
    # By this a site recognises the row's post.
    mark: str = ""
    # A web page makes links of these, where `text` gives them.
    contacts: Contacts = Contacts()
    # The row's code, and for a web page the tagged link behind each plain address.
    code: str = ""
    hrefs: dict[str, str] = {}

    def fingerprint(self) -> str:
        """Hash all that the public would see. Ledgers hold these hashes, so the names and their order stay."""
        seen = self.model_dump(mode="json", context={"put": sha256_of})
        words = {"title": self.title, "text": self.text, "synthetic": self.synthetic}
        pictures = [_without_blanks(picture) for picture in seen["pictures"]]
        if article := seen["article"]:
            shown = {"title": self.title, "slug": article["slug"], "excerpt": self.text}
            shown |= {"html": article["html"], "pictures": pictures}
            shown |= {"featured": article["featured"] and _without_blanks(article["featured"])}
            shown |= {"category": article["category"], "tags": article["tags"]}
        else:
            shown = (seen["video"] or {"pictures": pictures}) | words
        return hashlib.sha256(to_json(shown | ({"url": self.url} if self.url else {}))).hexdigest()


def _without_blanks(picture: dict[str, str]) -> dict[str, str]:
    return {name: value for name, value in picture.items() if value or name == "alt"}
