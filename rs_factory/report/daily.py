"""Writes a day's report: a Markdown note, a gallery, the weekly page, and with Drive a Google Doc."""

import errno
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from rs_factory.engine.ledger.key_values import KeyValues
from rs_factory.errors import FactoryError, SetupError
from rs_factory.files import write_whole
from rs_factory.polling import Clock
from rs_factory.report.comparing import Group, compare, compare_variants, grouped
from rs_factory.report.customers import Tally, by_format, by_product
from rs_factory.report.day import Day
from rs_factory.report.gallery import LOCAL_LINKS, gallery_page
from rs_factory.report.pages import Card, address, data_uri, is_web, render, small_cover
from rs_factory.report.words import WORDS
from rs_factory.services import apprise
from rs_factory.settings import Settings

_THUMBNAIL_SIDE = 240


@dataclass(frozen=True)
class WrittenReport:
    note: Path
    gallery: Path
    week: Path
    doc_link: str | None = None
    # Why there is no Doc, when there should be one. An alert has said the same.
    doc_problem: str = ""


def publish(day: Day, settings: Settings, key_values: KeyValues, clock: Clock) -> WrittenReport:
    """Write a day's note, gallery, weekly page and Doc. A repeat brings the same ones up to date."""
    language = settings.shop.language
    # Not the bare date, which in an Obsidian vault is the owner's own daily note.
    name = f"video-report-{day.date.isoformat()}"
    folder = settings.home / Path(settings.report.folder).expanduser()
    note, gallery = folder / f"{name}.md", folder / name / "gallery.html"
    thumbnails = [small_cover(item.cover, _THUMBNAIL_SIDE) for item in day.finished]
    _write(gallery, gallery_page(day, settings, gallery.parent).encode())
    _write(gallery.with_name(LOCAL_LINKS[0]), LOCAL_LINKS[1])
    _write(week := gallery.with_name("week.html"), _week_page(day, settings, gallery.parent).encode())
    covers = _save_covers(thumbnails, gallery.parent)
    cards = [
        Card(item, address(item.link, settings.home, folder), cover)
        for item, cover in zip(day.finished, covers, strict=True)
    ]
    link_key = f"report/link/{name}"

    def write_note(problem: str = "") -> WrittenReport:
        link = key_values.get(link_key) if settings.delivery.provider == "drive" else None
        links = {
            "gallery": f"{name}/{gallery.name}",
            "week": f"{name}/{week.name}",
            "doc": address(link or "", settings.home, folder),
        }
        _write(note, render("note.md.j2", day, language, cards, problem=problem, **links).encode())
        return WrittenReport(note, gallery, week, link, problem)

    # The note does not wait the minutes that the Doc may take.
    written = write_note()
    if settings.delivery.provider != "drive":
        return written
    try:
        link = _export_doc(name, day, thumbnails, settings, key_values, clock)
    except FactoryError as error:
        problem = settings.redact(f"{error.text[language]} {error.detail}".strip())
        apprise.send(settings.alerts.urls, WORDS["no_doc"][language], f"{problem}\n{note}")
        return write_note(problem)
    key_values.put(link_key, link)
    return write_note()


def _week_page(day: Day, settings: Settings, folder: Path) -> str:
    week = day.week
    covers = {
        row_id: data_uri(small_cover(cover, _THUMBNAIL_SIDE), "image/jpeg")
        for row_id, cover in week.covers.items()
    }
    return render(
        "week.html.j2",
        day,
        settings.shop.language,
        [],
        covers=covers,
        address=partial(address, home=settings.home, start=folder),
        brought=Tally("", week.outcomes),
        rankings={"by_product": by_product(week.outcomes), "by_format": by_format(week.outcomes)},
        whole=Group("", week.counted),
        channels=grouped(week.counted, lambda post: post.channel),
        comparisons={
            "by_theme": compare(week.compared, lambda post: post.traits.get("theme", "")),
            "by_hook": compare(week.compared, lambda post: post.traits.get("hook", "")),
            "by_hour": compare(week.compared, lambda post: f"{post.hour:02}:00–{post.hour:02}:59"),
        },
        variants=compare_variants(week.compared),
    )


def _export_doc(
    name: str, day: Day, thumbnails: list[bytes], settings: Settings, key_values: KeyValues, clock: Clock
) -> str:
    from rs_factory.report import doc

    cards = [
        Card(item, item.link if is_web(item.link) else "", data_uri(thumbnail, "image/jpeg"))
        for item, thumbnail in zip(day.finished, thumbnails, strict=True)
    ]
    return doc.export(
        name, render("doc.html.j2", day, settings.shop.language, cards), settings, key_values, clock
    )


def _save_covers(thumbnails: list[bytes], folder: Path) -> list[str]:
    """Save the covers, remove stale ones, and return each cover's address from the note."""
    files = [folder / f"cover-{n}.jpg" if jpeg else None for n, jpeg in enumerate(thumbnails, 1)]
    for file, jpeg in zip(files, thumbnails, strict=True):
        if file:
            _write(file, jpeg)
    for stale in set(folder.glob("cover-[0-9]*.jpg")).difference(files):
        stale.unlink(missing_ok=True)
    return [f"{folder.name}/{file.name}" if file else "" for file in files]


def _write(path: Path, content: bytes) -> None:
    try:
        write_whole(path, content)
    except OSError as error:
        if error.errno == errno.ENOSPC:
            raise
        raise SetupError(
            f"The report cannot be saved in {path.parent}. Set report.folder to one that can be written to.",
            f"บันทึกรายงานลงใน {path.parent} ไม่ได้ กรุณาตั้งค่า report.folder เป็นโฟลเดอร์ที่เขียนได้",
            detail=str(error),
        ) from error
