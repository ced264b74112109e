"""Renders an article's body as WordPress blocks."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from rs_factory.articles.page.markdown import Body, is_safe_link, picture_name, words_of
from rs_factory.articles.values import PRICE_HEADING, thumbnail_name
from rs_factory.articles.values import picture_name as photo_name
from rs_factory.catalogue.links import RowLinks
from rs_factory.posting.blocks import attribute, block, heading, listing, paragraph, text

if TYPE_CHECKING:
    from markdown_it.tree import SyntaxTreeNode as Node

_THUMBNAIL_WIDTH = 88
_PRICE_LINE = re.compile(r"<strong>[^<>\d]*\d[^<>]*</strong>")
_INLINE_TAGS = {"strong": "strong", "em": "em", "s": "s"}


def link(address: str, inner: str) -> str:
    return f'<a href="{attribute(address)}">{inner}</a>' if is_safe_link(address) else inner


@dataclass
class Blocks:
    """A renderer of blocks. `sources` maps each picture's name to its src, and any other picture is left out.

    Products' names, photos and prices become links here and not in the body, which people edit and a cell must hold.
    """

    sources: Mapping[str, str]
    links: RowLinks = field(default_factory=RowLinks)
    # The page of the product whose section is being rendered.
    _page: str = field(default="", init=False)

    def of(self, body: Body) -> list[str]:
        nodes = body.tree.children
        # The site's theme shows the title.
        if nodes and nodes[0].type == "heading" and nodes[0].tag == "h1":
            nodes = nodes[1:]
        return [each for node in nodes if (each := self._block(node))]

    def _block(self, node: "Node") -> str:
        match node.type:
            case "heading":
                self._page = self._pages.get(words_of(node), "")
                return heading(max(int(node.tag[1]), 2), self._leading_to(self._page, self._inline(node)))
            case "bullet_list" | "ordered_list":
                start = int(node.attrs.get("start", 1))
                return listing(map(self._item, node.children), ordered=node.tag == "ol", start=start)
            case "blockquote":
                inner = "\n".join(map(self._block, node.children))
                return block("quote", f'<blockquote class="wp-block-quote">{inner}</blockquote>')
            case "table":
                return block("table", f'<figure class="wp-block-table">{self._table(node)}</figure>')
            case "fence":
                return block(
                    "code", f'<pre class="wp-block-code"><code>{text(node.content.rstrip())}</code></pre>'
                )
            case "hr":
                return block("separator", '<hr class="wp-block-separator has-alpha-channel-opacity"/>')
        return self._paragraph(node)

    def _paragraph(self, node: "Node") -> str:
        """Render a paragraph. Its pictures become blocks of their own, after its words."""
        inner = self._inline(node, pictures=False).strip().removeprefix("<br>").removesuffix("<br>")
        if _PRICE_LINE.fullmatch(inner):
            inner = self._leading_to(self._page, inner)
        pictures = (self._picture(each) for each in node.walk() if each.type == "image")
        figures = [
            block("image", f'<figure class="wp-block-image">{each}</figure>') for each in pictures if each
        ]
        return "\n\n".join([paragraph(inner), *figures] if inner else figures)

    def _item(self, node: "Node") -> str:
        lists = [each for each in node.children if each.type.endswith("_list")]
        words = "<br>".join(self._inline(each) for each in node.children if each not in lists)
        return words + "".join(map(self._block, lists))

    def _table(self, node: "Node") -> str:
        head, *rows = (row.children for part in node.children for row in part.children)
        is_price = [words_of(cell) in (PRICE_HEADING.en, PRICE_HEADING.th) for cell in head]

        def row(cells: list["Node"]) -> str:
            page = next(filter(None, (self._pages.get(words_of(cell)) for cell in cells)), self._page)
            inner = (
                self._leading_to(page if priced or words_of(cell) in self._pages else "", self._inline(cell))
                for cell, priced in zip(cells, is_price, strict=True)
            )
            return f"<tr>{''.join(f'<td>{each}</td>' for each in inner)}</tr>"

        headings = "".join(f"<th>{self._inline(cell)}</th>" for cell in head)
        body = f"<tbody>{''.join(map(row, rows))}</tbody>" if rows else ""
        return f"<table><thead><tr>{headings}</tr></thead>{body}</table>"

    def _leading_to(self, page: str, inner: str) -> str:
        """Make a link to a product's page, unless there is no page, or a link there already."""
        return (
            link(self.links.carried(page, "website"), inner)
            if page and inner and "<a " not in inner
            else inner
        )

    @cached_property
    def _pages(self) -> dict[str, str]:
        """Map the names of each product and of its pictures to its page. Namesakes are known by their pictures."""
        names = Counter(each.name for each in self.links.products)
        return {
            name: each.url
            for each in self.links.products
            for name in (photo_name(each), thumbnail_name(each), each.name)
            if names[name] < 2
        }

    def _inline(self, node: "Node", *, pictures: bool = True) -> str:
        if node.type == "image":
            return self._picture(node, f' style="width:{_THUMBNAIL_WIDTH}px"') if pictures else ""
        if node.type in ("softbreak", "hardbreak"):
            return "<br>"
        if node.type == "code_inline":
            return f"<code>{text(node.content)}</code>"
        if not node.children:
            return text(words_of(node))
        inner = "".join(self._inline(each, pictures=pictures) for each in node.children)
        if node.type == "link":
            return inner and link(self.links.carried(str(node.attrs["href"]), "website"), inner)
        return f"<{tag}>{inner}</{tag}>" if (tag := _INLINE_TAGS.get(node.type)) else inner

    def _picture(self, node: "Node", style: str = "") -> str:
        if not (source := self.sources.get(name := picture_name(node))):
            return ""
        picture = f'<img{style} src="{attribute(source)}" alt="{attribute(words_of(node))}"/>'
        is_in_a_link = node.parent and node.parent.type == "link" and style
        return picture if is_in_a_link else self._leading_to(self._pages.get(name, ""), picture)
