"""Builds LINE's Flex carousel: a card for each picture, with its name, its price and a button."""

from collections.abc import Sequence
from typing import Any

from rs_factory.errors import Text
from rs_factory.posting.limits import short_title
from rs_factory.posting.post import Post, PostPicture

_OPEN = Text("See details", "ดูรายละเอียด")
_ASK = Text("Ask about this", "สอบถามสินค้านี้")
_QUESTION = Text("I am interested in {name}", "สนใจ {name}")
# LINE counts an emoji as two, and takes 1,500 for the text that stands in for the cards and 300 for a message.
_ALT_LETTERS, _NAME_LETTERS = 750, 120
_LONGEST_URL = 1000


def carousel(post: Post, addresses: Sequence[str]) -> dict[str, Any]:
    """Build the message. `addresses` are where phones fetch the post's pictures."""
    described = " · ".join(dict.fromkeys((post.title, *(picture.alt for picture in post.pictures))))
    cards = [_card(post, *each) for each in zip(post.pictures, addresses, strict=True)]
    return {
        "type": "flex",
        "altText": short_title(described, _ALT_LETTERS),
        "contents": {"type": "carousel", "contents": cards},
    }


def _card(post: Post, picture: PostPicture, address: str) -> dict[str, Any]:
    from PIL import Image

    with Image.open(picture.file) as opened:
        ratio = f"{opened.width}:{opened.height}"
    name = short_title(picture.name or post.title, _NAME_LETTERS)
    if 0 < len(url := picture.url or post.url) <= _LONGEST_URL:
        action = {"type": "uri", "label": _OPEN[post.language], "uri": url}
    else:
        question = _QUESTION[post.language].format(name=f"{name} {post.code}".strip())
        action = {"type": "message", "label": _ASK[post.language], "text": question}
    lines = [
        {"type": "text", "text": words, "size": size, "weight": "bold", "wrap": True}
        for words, size in ((name, "md"), (picture.price, "xl"))
        if words
    ]
    return {
        "type": "bubble",
        "hero": {"type": "image", "url": address, "size": "full", "aspectRatio": ratio, "action": action},
        "body": _box(*lines),
        "footer": _box({"type": "button", "style": "primary", "action": action}),
    }


def _box(*contents: dict[str, Any]) -> dict[str, Any]:
    return {"type": "box", "layout": "vertical", "contents": list(contents)}
