"""Writes WordPress blocks exactly as its editor saves them, since it calls any other form "invalid"."""

import html
import json
from collections.abc import Iterable


def block(name: str, inner: str, **attributes: object) -> str:
    # As WordPress writes them, so that no value can end the comment.
    written = f"{json.dumps(attributes, separators=(',', ':'))} " if attributes else ""
    written = written.replace("--", r"\u002d\u002d")
    for sign in "<>&":
        written = written.replace(sign, rf"\u{ord(sign):04x}")
    return f"<!-- wp:{name} {written}-->\n{inner}\n<!-- /wp:{name} -->"


def text(words: str) -> str:
    """Escape text, so that WordPress neither runs [shortcodes] nor turns a bare address into an embed."""
    return (
        html.escape(words, quote=False).replace("[", "&#91;").replace("]", "&#93;").replace("://", "&#58;//")
    )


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
