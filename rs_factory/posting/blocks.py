"""Writes WordPress blocks exactly as its editor saves them, since it calls any other form "invalid"."""

import html
import json
import re
from collections.abc import Iterable
from itertools import accumulate

from rs_factory.errors import Text
from rs_factory.posting.post import Post
from rs_factory.services.wordpress import Media, as_html

_LONGEST_EXCERPT, _LONGEST_LABEL = 200, 32
_SEE_IT = Text("See it in the shop", "ดูสินค้าในร้าน")
_WEB_ADDRESS = r"https?://[\w.-]+(?::\d+)?(?:[/?#][!#-;=?-~]*)?(?<![.,;:!?)])"


def block(name: str, inner: str, **attributes: object) -> str:
    # As WordPress writes them, so that no value can end the comment.
    written = f"{json.dumps(attributes, separators=(',', ':'))} " if attributes else ""
    written = written.replace("--", r"\u002d\u002d")
    for sign in "<>&":
        written = written.replace(sign, rf"\u{ord(sign):04x}")
    return f"<!-- wp:{name} {written}-->\n{inner}\n<!-- /wp:{name} -->"


def text(words: str) -> str:
    """Escape text, so that WordPress neither runs [shortcodes] nor turns a bare address into an embed."""
    return as_html(words).replace("://", "&#58;//")


def attribute(words: str) -> str:
    return html.escape(words).replace("[", "&#91;").replace("]", "&#93;")


def paragraph(inner: str) -> str:
    return block("paragraph", f"<p>{inner}</p>")


def heading(level: int, inner: str) -> str:
    return block("heading", f"<h{level}>{inner}</h{level}>", **({} if level == 2 else {"level": level}))


def listing(items: Iterable[str], *, ordered: bool = False, start: int = 1) -> str:
    inner = "\n".join(block("list-item", f"<li>{item}</li>") for item in items)
    if not ordered:
        return block("list", f"<ul>{inner}</ul>")
    if start == 1:
        return block("list", f"<ol>{inner}</ol>", ordered=True)
    return block("list", f'<ol start="{start}">{inner}</ol>', ordered=True, start=start)


def video(source: str, poster: str, caption: str = "", **attributes: object) -> str:
    player = f'<video controls poster="{attribute(poster)}" src="{attribute(source)}" playsinline></video>'
    return block(
        "video", f'<figure class="wp-block-video">{player}{_caption(caption)}</figure>', **attributes
    )


def image(source: str, alt: str, address: str, media_id: int) -> str:
    """Build a picture from the media library. With an `address`, a tap on it leads there."""
    shown = f'<img src="{attribute(source)}" alt="{attribute(alt)}" class="wp-image-{media_id}"/>'
    linked = f'<a href="{attribute(address)}">{shown}</a>' if address else shown
    figure = f'<figure class="wp-block-image">{linked}</figure>'
    return block("image", figure, id=media_id, linkDestination="custom" if address else "none")


def embed(address: str, caption: str) -> str:
    wrapper = f'<div class="wp-block-embed__wrapper">\n{attribute(address)}\n</div>'
    return block(
        "embed", f'<figure class="wp-block-embed">{wrapper}{_caption(caption)}</figure>', url=address
    )


def _caption(words: str) -> str:
    return words and f'<figcaption class="wp-element-caption">{text(words)}</figcaption>'


def media_page(media: list[str], post: Post) -> str:
    """Put the blocks of a video or of slides above the post's text."""
    paragraphs = (each.strip() for each in re.split(r"\n\s*\n", post.text) if each.strip())
    said = (paragraph("<br>".join(_with_links(each, post).splitlines())) for each in paragraphs)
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
        f'<a href="{attribute(links.get(part, part))}">{text(_label(part, links, post))}</a>'
        if number % 2
        else text(part)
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
