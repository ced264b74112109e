"""Builds the gallery: one file that holds each item's full media, so that it can be sent to a phone."""

import base64
import hashlib
import mimetypes
from collections.abc import Mapping
from contextlib import suppress
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

from rs_factory.files import safe_name
from rs_factory.report.day import Day, Finished
from rs_factory.report.pages import data_uri, is_web, render
from rs_factory.settings import Settings

# An item that would take the gallery past this gets only its cover.
GALLERY_BYTES = 50_000_000
# It is saved beside the gallery and shows the links to this computer's files. A gallery sent alone has none.
LOCAL_LINKS = "local-links.css", b"a.local { display: block; }\n"


class Embedded(NamedTuple):
    name: str
    source: str
    alt: str


def gallery_page(day: Day, settings: Settings, folder: Path) -> str:
    room = GALLERY_BYTES

    def is_here(item: Finished) -> bool:
        return not is_web(item.link) and (settings.home / item.link).is_file()

    def embed(item: Finished) -> list[Embedded]:
        nonlocal room
        alts = item.files or ({settings.home / item.link: ""} if is_here(item) else {})
        embedded = _embedded(item, alts, room)
        room -= sum(len(file.source) for file in embedded)
        return embedded

    script = (files(__package__) / "templates/gallery.js").read_text("utf-8")
    script_hash = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    more = {"embed": embed, "is_here": is_here, "script": script, "script_hash": script_hash}
    return render("gallery.html.j2", day, settings, folder, local_links=LOCAL_LINKS[0], **more)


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
