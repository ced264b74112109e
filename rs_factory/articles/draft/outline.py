"""Defines an article's outline, and lays it out in Markdown with its prices, pictures and links."""

import re
from collections.abc import Iterator
from datetime import time
from itertools import compress, groupby
from urllib.parse import quote

from pydantic import BaseModel, Field

from rs_factory.articles.values import PRICE_HEADING, Topic, picture_name, thumbnail_name
from rs_factory.catalogue.prices import Price
from rs_factory.catalogue.products import Product
from rs_factory.errors import Language, Text
from rs_factory.text.months import long_date

_TABLE = Text("Prices at a glance", "เทียบแบบและราคา")
_NO_PRICES = Text("At a glance", "สินค้าที่แนะนำ")
_COLUMNS = (Text("Photo", "รูป"), Text("Product", "สินค้า"), PRICE_HEADING)
_PRICE = Text("Price:", "ราคา")
_SIZE, _QUANTITY = Text("Size", "ขนาด"), Text("Quantity", "จำนวน")
_USUALLY = Text("Was", "ราคาปกติ")
_WAS = Text("was {}", "จากปกติ {}")
_UNTIL = Text("until {}", "ถึงวันที่ {}")
_AT = Text(" at {:%H:%M}", " เวลา {:%H:%M} น.")
_HOLDS = Text("These prices hold {}.", "ราคานี้{}")
_SEE_IT = Text("See it in the shop", "ดูสินค้าในร้าน")
_ASK_US = Text("Ask us", "สอบถามราคา")
_QUESTIONS = Text("Common questions", "คำถามที่พบบ่อย")
_ORDERING = Text("Ordering from {}", "สั่งซื้อกับ{}")
_ALT = Text("{} from {}", "{} จาก{}")
_CONTACTS = {
    "line": Text("LINE", "LINE"),
    "phone": Text("Phone", "โทร"),
    "website": Text("Website", "เว็บไซต์"),
}
NUMBERED = re.compile(r"[0-9]{1,2}\. ")
_WEB_ADDRESS = re.compile(r"(?<!\S)(https?://[\w./?=&%#~+-]+[\w/])(?!\S)", re.ASCII)
_MARKUP = re.compile(r"[\\`*\[\]|]|<(?=\S)|~(?=~)|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)|^[#>+=-]|#$")


class Section(BaseModel):
    heading: str
    paragraphs: list[str]
    points: list[str] = Field(description="A list after the paragraphs. Often empty.")


class Blurb(BaseModel):
    id: str = Field(description="The product's id, as given.")
    paragraphs: list[str] = Field(description="What it is and whom it suits, without its price.")
    points: list[str] = Field(description="Its details as a list. Often empty.")


class Answer(BaseModel):
    question: str
    paragraphs: list[str]


class Outline(BaseModel):
    missing: str = Field(
        description="Blank. But if the facts cannot carry an article on the topic: what is missing."
    )
    title: str
    lead: str = Field(
        description="The opening paragraph, also shown in search results. Up to 160 characters."
    )
    sections: list[Section] = Field(description="Advice on the topic, which comes before the products.")
    products: list[Blurb]
    answers: list[Answer] = Field(description="Questions that people ask and that the facts answer.")
    ordering: list[str] = Field(description="Short points on ordering from this shop.")
    call_to_action: str


def as_markdown(outline: Outline, topic: Topic, footnote: str = "") -> str:
    photos = [_picture(topic.subject, name, topic) for name in topic.photo_names]
    blocks = [_escaped(outline.lead)]
    for section in outline.sections:
        blocks += [_heading(2, section.heading), *_prose(section.paragraphs, section.points), *photos[:1]]
        del photos[:1]
    blocks += [*photos, *_products(outline, topic)]
    if outline.answers:
        blocks.append(_heading(2, _QUESTIONS[topic.language]))
    for answer in outline.answers:
        blocks += [_heading(3, answer.question), *_prose(answer.paragraphs, [])]
    ordering = [*_prose([], outline.ordering), _bold(outline.call_to_action), _contacts(topic)]
    blocks += [_heading(2, _ORDERING[topic.language].format(spaced(topic.brand.name, topic))), *ordering]
    return "\n\n".join(filter(None, [*blocks, footnote and f"*{_escaped(footnote)}*"]))


def layout_of(topic: Topic) -> str:
    """Lay out an article with no words of a writer's, which leaves what the factory itself adds."""
    blurbs = [Blurb(id=item.id, paragraphs=["…"], points=[]) for item in topic.items]
    empty = Outline(
        missing="",
        title="",
        lead="",
        sections=[],
        products=blurbs,
        answers=[],
        ordering=[],
        call_to_action="",
    )
    return as_markdown(empty, topic)


def spaced(name: str, topic: Topic) -> str:
    """Return a name ready to follow a word. In Thai, only a name in other letters takes a space before it."""
    return f" {name}" if topic.language == "th" and not re.match("[ก-ไ]", name) else name


def _products(outline: Outline, topic: Topic) -> Iterator[str]:
    """Yield a table of the products, then a section on each. A lone product comes first, with its price below."""
    blurbs = {blurb.id: _prose(blurb.paragraphs, blurb.points) for blurb in outline.products}
    priced, language = _is_priced(topic), topic.language
    if len(topic.items) == 1:
        (item,) = topic.items
        yield from _product_section(item, 2, blurbs.get(item.id, []), topic)
        yield from _options(item, language) or [_table(topic, with_photos=False) if priced else ""]
        yield item.url and _linked_to(_SEE_IT[language], item.url)
    elif topic.items:
        yield _heading(2, (_TABLE if priced else _NO_PRICES)[language])
        yield _table(topic, with_photos=any(item.photo for item in topic.items))
        for item in topic.items:
            if any(prose := blurbs.get(item.id, [])) or _options(item, language):
                yield from _product_section(item, 3, prose, topic)
                yield from _options(item, language) or [_price_line(item, language)]


def _is_priced(topic: Topic) -> bool:
    return any(item.price.kind != "none" for item in topic.items)


def _product_section(item: Product, level: int, prose: list[str], topic: Topic) -> list[str]:
    picture = _picture(item.name, picture_name(item), topic) if item.photo else ""
    return [_heading(level, item.name), picture, *prose]


def offer_of(item: Product, price: Price, language: Language) -> str:
    """Write what a product's price was, and until when it holds."""
    old = price.shown_old(language)
    parts = old and _WAS[language].format(old), _until(item, language)
    return Text(", ", " ")[language].join(filter(None, parts))


def _until(item: Product, language: Language) -> str:
    if not item.offer_ends or not item.last_day or item.price.kind in ("none", "ask"):
        return ""
    hour = "" if item.offer_ends.time() == time.min else _AT[language].format(item.offer_ends)
    return _UNTIL[language].format(long_date(item.last_day, language)) + hour


def _price_of(item: Product, language: Language) -> str:
    """Write the price in a few words, with its offer. Several sizes become a range."""
    span = item.price.span()
    shown, offer = span.shown(language), offer_of(item, span, language)
    return f"{shown} ({offer})" if offer else shown


def _price_line(item: Product, language: Language) -> str:
    price = _price_of(item, language)
    if item.price.options:
        return _bold(f"{_PRICE[language]} {price}")
    return _bold(price) if re.search(r"\d", item.price.typed) else ""


def _linked_to(words: str, url: str) -> str:
    # No character of the address may end the link, or a table's cell.
    address = quote(url, safe="%/:?#=&@+,;~!$*'")
    return f"[{_escaped(words)}]({address})" if url else _escaped(words)


def _table(topic: Topic, *, with_photos: bool) -> str:
    language = topic.language
    rows = [[column[language] for column in _COLUMNS]]
    for item in topic.items:
        photo = f"![{_escaped(item.name)}]({thumbnail_name(item)})" if item.photo else ""
        rows.append(
            [photo, _linked_to(item.name, item.url), _escaped(_price_of(item, language) or _ASK_US[language])]
        )
    return _grid(rows, shown=(with_photos, True, _is_priced(topic)))


def _options(item: Product, language: Language) -> list[str]:
    """Return a table of the sizes or quantities, and until when its prices hold. Other prices have none."""
    price = item.price
    if not (rows := price.rows(language, in_full=True)):
        return []
    first = _QUANTITY if price.kind == "tiers" else _SIZE
    cells = [[_escaped(row.label), _escaped(row.amount), _escaped(row.was)] for row in rows]
    header = [column[language] for column in (first, _COLUMNS[-1], _USUALLY)]
    ends = _until(item, language)
    return [
        _grid([header, *cells], shown=(bool(rows[0].label), True, price.on_sale())),
        ends and _escaped(_HOLDS[language].format(ends)),
    ]


def _grid(rows: list[list[str]], *, shown: tuple[bool, ...]) -> str:
    ruled = [rows[0], ["---"] * len(shown), *rows[1:]]
    return "\n".join(f"| {' | '.join(compress(row, shown))} |" for row in ruled)


def _contacts(topic: Topic) -> str:
    typed, links = dict(topic.brand.contacts), topic.brand.contacts.links()
    return "\n".join(
        f"{label[topic.language]}: "
        + (f"[{_escaped(typed[name])}]({links[name]})" if name in links else _escaped(typed[name]))
        for name, label in _CONTACTS.items()
        if typed[name]
    )


def _prose(paragraphs: list[str], points: list[str]) -> list[str]:
    """Lay out paragraphs and points as Markdown blocks. Lines that begin with a number become a numbered list."""
    lines = [(line, "paragraph") for line in paragraphs] + [(line, "point") for line in points]
    kinds = [(line, "step" if NUMBERED.match(line) else kind) for line, kind in lines if line.strip()]
    blocks = []
    for kind, run in groupby(kinds, key=lambda each: each[1]):
        said = [line for line, _ in run]
        if kind == "step":
            steps = (line.partition(" ") for line in said)
            blocks.append("\n".join(f"{number} {_autolinked(words)}" for number, _, words in steps))
        elif kind == "point" and len(said) > 1:
            blocks.append("\n".join(f"- {_autolinked(line)}" for line in said))
        else:
            blocks += map(_autolinked, said)
    return blocks


def _autolinked(words: str) -> str:
    parts = enumerate(_WEB_ADDRESS.split(words))
    return " ".join(filter(None, (f"<{part}>" if place % 2 else _escaped(part) for place, part in parts)))


def _picture(what: str, name: str, topic: Topic) -> str:
    return f"![{_escaped(_ALT[topic.language].format(what, spaced(topic.brand.name, topic)))}]({name})"


def _heading(level: int, words: str) -> str:
    return f"{'#' * level} {_escaped(words)}" if words.strip() else ""


def _bold(words: str) -> str:
    return f"**{_escaped(words)}**" if words.strip() else ""


def _escaped(words: str) -> str:
    """Escape text for Markdown, with as few backslashes as possible, since people edit the result."""
    return re.sub(r"^(\d+)([.)](?: |$))", r"\1\\\2", _MARKUP.sub(r"\\\g<0>", " ".join(words.split())))
