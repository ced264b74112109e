"""Fills a template with a report's data, a `Day`. Every value is escaped unless the template says otherwise."""

import base64
import hashlib
import mimetypes
import os
import re
from collections.abc import Mapping
from contextlib import suppress
from functools import cache, partial
from importlib.resources import files
from pathlib import Path
from statistics import median
from typing import NamedTuple
from urllib.parse import quote

import fontpkg_kanit
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from rs_factory.errors import Language, RowError
from rs_factory.files import data_uri, safe_name
from rs_factory.media.images import small_jpeg
from rs_factory.posting.channels import Channel
from rs_factory.posting.schedule.post_at import show_day, show_weekday
from rs_factory.report.day import Day
from rs_factory.report.made import Finished
from rs_factory.report.words import WORDS, duration, state_of
from rs_factory.settings import Settings
from rs_factory.sheet.words import status_word
from rs_factory.text.months import long_date

THUMBNAIL_SIDE = 240
# A title, the heads of its columns, and its rows.
_Table = tuple[str, list[str], list[list[str]]]
# An item that would take the gallery past this gets only its cover.
GALLERY_BYTES = 50_000_000
# It is saved beside the gallery and shows the links to this computer's files. A gallery sent alone has none.
LOCAL_LINKS = "local-links.css", b"a.local { display: block; }\n"


def render(template: str, day: Day, settings: Settings, folder: Path, **more: object) -> str:
    """Return the page that is to be saved in `folder`."""
    language = settings.shop.language
    templates = _templates(language, markdown=template.endswith(".md.j2"))
    words = {key: text[language] for key, text in WORDS.items()}
    words["title"] = words["title" if len(day.nouns) == 1 else "title_of_several"]
    return templates.get_template(template).render(
        day=day,
        made={noun: [item for item in day.finished if item.noun == noun] for noun in day.nouns},
        address=partial(_address, home=settings.home, start=folder),
        all_channels=list(Channel),
        language=language,
        t=words,
        date=long_date(day.date, language),
        tables=_tables(day, language, words),
        **more,
    )


@cache
def _templates(language: Language, *, markdown: bool) -> Environment:
    templates = Environment(
        loader=PackageLoader("rs_factory.report"),
        undefined=StrictUndefined,
        autoescape=not markdown,
        finalize=_plain_in_markdown if markdown else None,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters |= {
        "usd": _usd,
        "thumbnail": lambda cover, side=THUMBNAIL_SIDE: data_uri(small_cover(cover, side), "image/jpeg"),
        "thousands": "{:,}".format,
        "weekday": partial(show_weekday, language=language),
        "day": partial(show_day, language=language, year=False),
        "state": lambda entry: state_of(entry.word, language, by_hand=entry.by_hand),
        "of": lambda words, noun: words.format(noun=noun[language]),
    }
    templates.globals["fonts"] = {} if markdown else _fonts()
    templates.tests["web"] = is_web
    return templates


def _fonts() -> dict[int, str]:
    return {
        weight: data_uri((fontpkg_kanit.ROOT / f"files/Kanit-{style}.ttf").read_bytes(), "font/ttf")
        for weight, style in ((300, "Light"), (500, "Medium"))
    }


def _address(link: str, home: Path, start: Path) -> str:
    """Return a link as a page in `start` must spell it, with nothing in it that could end a Markdown link."""
    if not link or is_web(link):
        return quote(link, safe=":/?&=#%+")
    try:
        return quote(Path(os.path.relpath(home / link, start)).as_posix())
    except ValueError:  # on another Windows drive
        return (home / link).as_uri()


def small_cover(path: Path | None, longest_side: int) -> bytes:
    """Return a small JPEG, or no bytes for a file that is gone or broken."""
    try:
        return small_jpeg(path, longest_side) if path else b""
    except (RowError, OSError):
        return b""


def is_web(link: str) -> bool:
    return bool(re.match("https?://", link))


def _tables(day: Day, language: Language, words: dict[str, str]) -> list[_Table]:
    spent = (day.spent_today, day.spent_this_month)
    providers = sorted({provider for period in spent for provider in period.by_provider})
    amounts = [(name, [period.by_provider.get(name, 0) for period in spent]) for name in providers]
    amounts.append((words["total"], [period.total for period in spent]))
    amounts.append((words["budget"], [period.budget for period in spent]))
    spending = [[name, *map(_usd, row)] for name, row in amounts]
    timing = [
        [step, str(len(runs)), duration(median(runs), language), duration(max(runs), language)]
        for step, runs in day.step_seconds.items()
        if runs
    ]
    queue = [
        [status_word(status, language) or words["draft"], f"{rows:,}"] for status, rows in day.queue.items()
    ]
    tables = [
        ("spending", ("provider", "day", "month"), spending),
        ("timing", ("step", "runs", "typical", "longest"), timing),
        ("queue", ("status", "rows"), queue),
    ]
    return [(words[title], [words[key] for key in head], rows) for title, head, rows in tables if rows]


def _usd(amount: float) -> str:
    return f"${amount:,.2f}"


def _plain_in_markdown(value: object) -> str:
    """Escape a value for Markdown, and for Obsidian's tags, maths, comments and highlights."""
    if isinstance(value, Markup):
        return value
    one_line = " ".join(str(value).split())
    escaped = re.sub(r"[\\`*_\[\]<>#|~$%=^&{}]|^[-+]", r"\\\g<0>", one_line)
    return re.sub(r"^(\d+)([.)] )", r"\1\\\2", escaped)


class Embedded(NamedTuple):
    name: str
    source: str
    alt: str


def gallery_page(day: Day, settings: Settings, folder: Path) -> str:
    """Build the gallery: one file that holds each item's full media, so that it can be sent to a phone."""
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
