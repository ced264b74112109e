"""Builds a WordPress post's content, with links to the files in the site's media library."""

import html
import re
from itertools import accumulate

from rs_factory.errors import Text
from rs_factory.posting import blocks
from rs_factory.posting.post import Post
from rs_factory.services.wordpress import Media

_LONGEST_EXCERPT, _LONGEST_LABEL = 200, 32
_SEE_IT = Text("See it in the shop", "ดูสินค้าในร้าน")
_WEB_ADDRESS = r"https?://[\w.-]+(?::\d+)?(?:[/?#][!#-;=?-~]*)?(?<![.,;:!?)])"


def media_page(media: list[str], post: Post) -> str:
    """Put the blocks of a video or of slides above the post's text."""
    paragraphs = (each.strip() for each in re.split(r"\n\s*\n", post.text) if each.strip())
    said = (blocks.paragraph("<br>".join(_with_links(each, post).splitlines())) for each in paragraphs)
    return "\n\n".join([*media, *said])


def excerpt(post: Post) -> str:
    """Sum up the text for the site's lists, where WordPress's own summary would run its lines together."""
    left_out = [each for each in (*dict(post.contacts).values(), post.code, "://") if each]
    lines = [
        line
        for line in map(str.strip, post.text.splitlines())
        if line and line != post.title and line[0] != "#" and not any(each in line for each in left_out)
    ] or [post.title]
    # Whole lines only, since half of one can change its meaning.
    lengths = accumulate(len(line) + 3 for line in lines)
    kept = [line for line, length in zip(lines, lengths, strict=True) if length <= _LONGEST_EXCERPT]
    parts = kept or lines[:1]
    return "".join(f"{line} " if line[-1] in ".!?" else f"{line} · " for line in parts[:-1]) + parts[-1]


def _with_links(words: str, post: Post) -> str:
    """Escape the words, and make a link of each web address and each of the shop's contacts."""
    typed = dict(post.contacts)
    links = {typed[kind]: post.hrefs.get(url, url) for kind, url in post.contacts.links().items()}
    contacts = [rf"(?<![\w@./-]){re.escape(each)}(?![\w/-]|\.\w)" for each in links]
    in_thai = (re.escape(each) for each in sorted(post.hrefs, key=len, reverse=True) if not each.isascii())
    links = post.hrefs | links
    parts = re.split(f"({'|'.join([*in_thai, _WEB_ADDRESS, *contacts])})", words, flags=re.ASCII)
    return "".join(
        f'<a href="{blocks.attribute(links.get(part, part))}">{blocks.text(_label(part, links, post))}</a>'
        if number % 2
        else blocks.text(part)
        for number, part in enumerate(parts)
    )


def _label(address: str, links: dict[str, str], post: Post) -> str:
    """Return the words of a link. A long address cannot wrap, and would make a phone's page scroll sideways."""
    if links.get(address, address) == post.url:
        return _SEE_IT[post.language]
    return address if len(address) <= _LONGEST_LABEL else f"{address.split('://')[-1][:_LONGEST_LABEL]}…"


def with_picture(content: str, name: str, picture: Media) -> str:
    """Point a picture at the media library. With its id, WordPress serves a phone a smaller copy."""
    local, uploaded = f'src="{html.escape(name)}"', f'src="{html.escape(picture.source_url)}"'
    figure = r'\s*<figure class="wp-block-image">(?:<a [^<>]*>)?'
    block = rf'<!-- wp:image -->({figure}<img {re.escape(local)}(?: alt="[^"]*")?) ?/?>'
    known = rf'<!-- wp:image {{"id":{picture.id}}} -->\1 class="wp-image-{picture.id}"/>'
    return re.sub(block, known, content).replace(local, uploaded)
