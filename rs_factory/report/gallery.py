"""Builds the gallery: one file that holds each item's full media, so that it can be sent to a phone."""

import base64
import hashlib
import mimetypes
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

from rs_factory.files import safe_name
from rs_factory.report.day import Day, Finished
from rs_factory.report.pages import Card, address, data_uri, is_web, render, small_cover
from rs_factory.settings import Settings

# An item that would take the gallery past this gets only its cover.
GALLERY_BYTES = 50_000_000
# It is saved beside the gallery and shows the links to this computer's files. A gallery sent alone has none.
LOCAL_LINKS = "local-links.css", b"a.local { display: block; }\n"
_COVER_SIDE = 480


@dataclass(frozen=True)
class Embedded:
    name: str
    source: str
    alt: str


def gallery_page(day: Day, settings: Settings, folder: Path) -> str:
    room, cards, media = GALLERY_BYTES, [], []
    for item in (*day.previews, *day.finished):
        delivered = settings.home / item.link
        is_here = not is_web(item.link) and delivered.is_file()
        embedded = _embedded(item, item.files or ({delivered: ""} if is_here else {}), room)
        room -= sum(len(file.source) for file in embedded)
        media.append(embedded)
        link = address(item.link, settings.home, folder) if is_here or is_web(item.link) else ""
        cards.append(Card(item, link, data_uri(small_cover(item.cover, _COVER_SIDE), "image/jpeg")))
    script = (files(__package__) / "templates/gallery.js").read_text("utf-8")
    return render(
        "gallery.html.j2",
        day,
        settings.shop.language,
        cards[len(day.previews) :],
        previews=cards[: len(day.previews)],
        media=dict(zip(cards, media, strict=True)),
        local_links=LOCAL_LINKS[0],
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _embedded(item: Finished, alts: Mapping[Path, str], room: int) -> list[Embedded]:
    """Return all of an item's files, or none if they do not fit or one is gone."""
    with suppress(OSError):
        if sum(file.stat().st_size for file in alts) * 4 / 3 <= room:
            name = safe_name(f"{item.product[:40].strip()} {item.row_id}")
            return [
                Embedded(
                    f"{name} {number:02}{file.suffix}" if len(alts) > 1 else name + file.suffix,
                    data_uri(file.read_bytes(), mimetypes.guess_type(file)[0] or "application/octet-stream"),
                    alt,
                )
                for number, (file, alt) in enumerate(alts.items(), 1)
            ]
    return []
