"""Writes a day's report: a Markdown note, a gallery, the weekly page, and with Drive a Google Doc."""

from dataclasses import dataclass
from pathlib import Path

from rs_factory.engine.ledger.key_values import KeyValues
from rs_factory.errors import FactoryError, SetupError, is_disk_full
from rs_factory.files import write_whole
from rs_factory.polling import Clock
from rs_factory.report.day import Day
from rs_factory.report.pages import LOCAL_LINKS, THUMBNAIL_SIDE, gallery_page, render, small_cover
from rs_factory.report.words import WORDS
from rs_factory.services import apprise
from rs_factory.settings import Settings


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
    folder = settings.path(settings.report.folder)
    note, gallery, week = folder / f"{name}.md", folder / name / "gallery.html", folder / name / "week.html"
    _write(gallery, gallery_page(day, settings, gallery.parent).encode())
    _write(gallery.with_name(LOCAL_LINKS[0]), LOCAL_LINKS[1])
    _write(week, render("week.html.j2", day, settings, week.parent, **day.week.figures()).encode())
    link_key, covers = f"report/link/{name}", _save_covers(day, gallery.parent)
    pages = {"gallery": f"{name}/{gallery.name}", "week": f"{name}/{week.name}"}

    def write_note(problem: str = "") -> WrittenReport:
        link = key_values.get(link_key) if settings.delivery.provider == "drive" else None
        page = render("note.md.j2", day, settings, folder, covers=covers, problem=problem, doc=link, **pages)
        _write(note, page.encode())
        return WrittenReport(note, gallery, week, link, problem)

    # The note does not wait the minutes that the Doc may take.
    written = write_note()
    if settings.delivery.provider != "drive":
        return written
    from rs_factory.report import doc  # late, since Google's client is slow to load

    try:
        link = doc.export(name, render("doc.html.j2", day, settings, folder), settings, key_values, clock)
    except FactoryError as error:
        problem = settings.redact(f"{error.text[language]} {error.detail}".strip())
        apprise.send(settings.alerts.urls, WORDS["no_doc"][language], f"{problem}\n{note}")
        return write_note(problem)
    key_values.put(link_key, link)
    return write_note()


def _save_covers(day: Day, folder: Path) -> dict[Path | None, str]:
    """Save a small copy of each cover, remove stale ones, and return each cover's address from the note."""
    saved: dict[Path | None, Path] = {}
    for number, item in enumerate(day.finished, 1):
        if jpeg := small_cover(item.cover, THUMBNAIL_SIDE):
            saved[item.cover] = folder / f"cover-{number}.jpg"
            _write(saved[item.cover], jpeg)
    for stale in set(folder.glob("cover-[0-9]*.jpg")).difference(saved.values()):
        stale.unlink(missing_ok=True)
    return {cover: f"{folder.name}/{file.name}" for cover, file in saved.items()}


def _write(path: Path, content: bytes) -> None:
    try:
        write_whole(path, content)
    except OSError as error:
        if is_disk_full(error):
            raise
        raise SetupError(
            f"The report cannot be saved in {path.parent}. Set report.folder to one that can be written to.",
            f"บันทึกรายงานลงใน {path.parent} ไม่ได้ กรุณาตั้งค่า report.folder เป็นโฟลเดอร์ที่เขียนได้",
            detail=str(error),
        ) from error
